"""What a turn in the assistant's folder starts from."""

from collections.abc import Sequence

from bridge.agent.gate import for_the_card
from bridge.agent.instructions import Background
from bridge.assistant.errors import StateDamaged
from bridge.assistant.home import Home
from bridge.assistant.system_prompt import PromptFile, prompt_files, prompt_section
from bridge.assistant.trusted_files import TrustedFiles, changes_between
from bridge.audit import AuditLog
from bridge.chats.turn import Turn
from bridge.language import Text
from bridge.protocol.entries import Notice, new_id
from bridge.protocol.events import ApprovalRequired, EntryChanged
from bridge.protocol.views import TextView

_TITLE = Text("Load the assistant's changed files?", "加载已被改动的助手文件？")
_LOADING = Text("load the assistant's files", "加载助手文件")
_WARNING = Text(
    "A command or plugin changed them, and they steer the assistant in every chat here.",
    "命令或插件改动了这些文件，而它们会影响助手在此处每个对话中的行为。",
)
_NOT_LOADED = Text(
    "The assistant goes by its files as they were before. Undo the change under Changes, or you will be asked again.",
    "助手仍按改动之前的文件行事。请在“改动记录”中撤销该改动，否则下次还会询问。",
)


def background_of(home: Home, context_tokens: int, turn: Turn, audit: AuditLog) -> Background:
    pages, problems = prompt_files(home)
    try:
        home.state()
    except StateDamaged as error:
        problems.append(error.text)
    for problem in problems:
        turn.emit(EntryChanged(entry=Notice(level="error", text=problem)))
    vetted = _vetted(pages, TrustedFiles(home), turn, audit)
    return Background(prompt_section(vetted, context_tokens), [page.name for page in vetted])


def _vetted(pages: Sequence[PromptFile], vetting: TrustedFiles, turn: Turn, audit: AuditLog) -> Sequence[PromptFile]:
    if (trusted := vetting.trusted()) is None:
        return pages
    if changes := changes_between(trusted, pages):
        answer = turn.approve(_request(changes))
        audit.record("approval", call="", command=_LOADING.en, choice=answer.choice, by=answer.by)
        if answer.choice != "allow":
            turn.emit(EntryChanged(entry=Notice(text=_NOT_LOADED)))
            return trusted
    vetting.accept_changes()
    return pages


def _request(changes: str) -> ApprovalRequired:
    return ApprovalRequired(
        approval_id=new_id(),
        tool_call_id="",
        command=_LOADING.en,
        shown=_LOADING,
        assistant_message="",
        title=_TITLE,
        warnings=[_WARNING],
        notes=[],
        detail=for_the_card(TextView(kind="diff", text=changes)),
        choices=["deny", "allow"],
    )
