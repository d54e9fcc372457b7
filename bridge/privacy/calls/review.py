"""Running text can't be masked reliably, so it leaves only after the user has seen it, masked, and allowed it."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bridge.errors import Denied
from bridge.language import Text, some, visible
from bridge.models.prompt import Json
from bridge.privacy.store import PrivacyStore
from bridge.privacy.text.masker import Masker
from bridge.protocol.entries import DELEGATE, ToolRun, new_id
from bridge.protocol.events import Answer, ApprovalRequired
from bridge.protocol.views import ReviewedText, ReviewView
from bridge.traits import Fact, Traits
from bridge.workspace.kinds import is_table

Ask = Callable[[ApprovalRequired], Answer]

NOT_ALLOWED = "[The user has not allowed this text to be sent. Do not guess what it says.]"
_MOST_CHARACTERS_ON_A_CARD = 2_000_000
_CAUTION = Text("Masking can miss a name or a detail in running text.", "正文中的姓名或细节可能没有被识别。")


class TextNotAllowed(Denied):
    en = "The user did not allow the files' text to be sent to the model, so nothing was done."
    zh = "未允许把文件的文字发送给模型，因此没有执行。"


@dataclass(frozen=True)
class Excerpt:
    """Text that waits to be allowed."""

    key: str
    masked: Sequence[ReviewedText]


class Review:
    def __init__(self, store: PrivacyStore, masker: Masker, ask: Ask) -> None:
        self._store, self._masker, self._ask = store, masker, ask
        self._answers = store.reviews()
        masker.mark(store.marked_words())

    def is_allowed(self, key: str) -> bool:
        return self._answers.get(key, False)

    def is_answered(self, key: str) -> bool:
        return key in self._answers

    def note_refusal(self, key: str) -> None:
        self._note(key, is_allowed=False)

    def ask_about(self, excerpts: Sequence[Excerpt]) -> bool:
        """All on one card, unless they are very long. False, once the user refuses."""
        for batch in _batches(excerpts):
            answer = self._ask(_request([text for excerpt in batch for text in excerpt.masked]))
            words = [self._masker.tokens.restored(word).strip() for word in answer.marked]
            self._store.add_marked_words(words)
            self._masker.mark(words)
            if answer.choice != "allow":
                return False
            for excerpt in batch:
                self._note(excerpt.key, is_allowed=True)
        return True

    def _note(self, key: str, *, is_allowed: bool) -> None:
        self._store.set_review(key, is_allowed=is_allowed)
        self._answers[key] = is_allowed


def key_of_texts(texts: Sequence[str]) -> str:
    """Identifies texts, so that what was allowed once is not asked about again in that chat."""
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()


def running_texts(run: ToolRun, traits: Traits, facts: Json) -> list[ReviewedText]:
    found = []

    def collect(source: str, text: Any) -> Any:
        shown = text if isinstance(text, str) else json.dumps(text, ensure_ascii=False, indent=1)
        found.append(ReviewedText(source=source, text=shown))
        return text

    with_running_text(run, traits, facts, collect)
    return found


def with_running_text(run: ToolRun, traits: Traits, facts: Json, change: Callable[[str, Any], Any]) -> Json:
    """The result with each piece of a document, or of a program's output, changed. `change` is told its source."""
    files = ", ".join(run.files_read)

    def changed(item: Json, source: str, *names: str) -> Json:
        return item | {name: change(source, item[name]) for name in names if item.get(name) not in (None, "")}

    def of_match(match: Json) -> Json:
        return changed(match, match["path"], "place", "text") if quotes_a_document(match) else match

    def of_difference(difference: Json) -> Json:
        texts = ("place", "was_at", "before", "after", "text", "on")
        return changed(difference, files, *texts) if "place" in difference else difference

    for key, value in list(facts.items()):
        match traits.fact(key):
            case Fact.TEXT if not reads_a_table(run):
                facts = changed(facts, files, key)
            case Fact.MATCHES:
                facts = facts | {key: list(map(of_match, value))}
            case Fact.DIFFERENCES:
                facts = facts | {key: list(map(of_difference, value))}
            case Fact.OUTPUT if run.name != DELEGATE:  # A role reports in the model's own words.
                facts = changed(facts, run.name, key)
    return facts


def reads_a_table(run: ToolRun) -> bool:
    return any(map(is_table, run.files_read))


def quotes_a_document(match: Json) -> bool:
    return match["place"] != "file name" and not is_table(match["path"])


def _batches(excerpts: Sequence[Excerpt]) -> Iterator[list[Excerpt]]:
    batch, size = list[Excerpt](), 0
    for excerpt in excerpts:
        batch.append(excerpt)
        size += sum(len(each.text) for each in excerpt.masked)
        if size > _MOST_CHARACTERS_ON_A_CARD or excerpt is excerpts[-1]:
            yield batch
            batch, size = [], 0


def _request(texts: Sequence[ReviewedText]) -> ApprovalRequired:
    by_source: dict[str, list[str]] = {}
    for each in texts:
        by_source.setdefault(visible(each.source), []).append(each.text.replace("\r\n", "\n").rstrip("\n"))
    names = some(by_source)
    command = Text(f"send the text of {names.en}", f"发送 {names.zh} 的文字")
    shown = [ReviewedText(source=source, text=visible("\n".join(parts))) for source, parts in by_source.items()]
    return ApprovalRequired(
        approval_id=new_id(),
        tool_call_id="",
        command=command.en,
        shown=command,
        assistant_message="",
        title=_title(len(shown)),
        warnings=[_CAUTION],
        notes=[],
        detail=ReviewView(texts=shown),
        choices=["deny", "allow"],
    )


def _title(files: int) -> Text:
    if files == 1:
        return Text("Send this text to the model?", "把这些文字发送给模型？")
    return Text(f"Send the text of these {files:,} files to the model?", f"把这 {files:,} 个文件的文字发送给模型？")
