"""The files that a new assistant's folder starts with."""

from bridge.assistant.home import ROLES, Home
from bridge.language import Language, Text
from bridge.protocol.assistant import Role
from bridge.workspace.actions import Write

STARTERS: dict[Role, Text] = {
    "rules": Text(
        """\
# Rules

- Say so when you are unsure, instead of guessing.
- Keep new notes in this folder, as Markdown.
- Offer to remember what will matter again. Never keep a password or a key.
""",
        """\
# 规则

- 没有把握时如实说明，不要猜测。
- 新的笔记用 Markdown 保存在这个文件夹中。
- 以后还用得上的事，主动提出记下来。绝不记录密码或密钥。
""",
    ),
    "persona": Text("# Persona\n", "# 助手人设\n"),
    "profile": Text("# Profile\n", "# 用户档案\n"),
    "memory": Text("# Memory\n", "# 长期记忆\n"),
}


def missing_files(home: Home, language: Language) -> list[Write[int]]:
    notes = {role: home.note_for(role) for role in ROLES if not home.has(home.name_of(role))}
    state = home.state()
    files = [note.rewritten(STARTERS[role][language]) for role, note in notes.items()]
    return files if state.file.exists else [*files, state.written()]


def is_untouched(role: Role, text: str) -> bool:
    return text.strip() in ("", STARTERS[role].en.strip(), STARTERS[role].zh.strip())
