"""Which files of the folder define the assistant. Nothing here lists the folder, which may hold a whole vault."""

import os
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Self

from bridge.assistant import errors
from bridge.assistant.markdown_file import MarkdownFile
from bridge.assistant.state import State
from bridge.language import Language, Text
from bridge.protocol.assistant import Role
from bridge.workspace.actions import Write
from bridge.workspace.folder import Workspace
from bridge.workspace.kinds import ASSISTANT_FILES, DAILY_NOTES, STATE_FILE

ROLES = tuple(ASSISTANT_FILES)
_NEW_NAMES: dict[Role, str] = {"rules": "claude.md", "persona": "soul.md", "profile": "user.md", "memory": "memory.md"}
_DAILY_NOTE = re.compile(r"\d{4}-\d\d-\d\d\.md")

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


@dataclass(frozen=True)
class Home:
    workspace: Workspace

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        if not workspace.is_assistant_home:
            raise errors.NotInAssistantFolder
        return cls(workspace)

    @property
    def is_set_up(self) -> bool:
        return self.has(STATE_FILE) or any(self.has(self.name_of(role)) for role in ROLES)

    def has(self, name: str) -> bool:
        return os.path.lexists(self.workspace.root / name)

    def name_of(self, role: Role) -> str:
        return next(filter(self.has, ASSISTANT_FILES[role]), _NEW_NAMES[role])

    def daily_notes(self) -> list[str]:
        """The paths of the daily notes, newest first."""
        with suppress(FileNotFoundError, NotADirectoryError):
            names = filter(_DAILY_NOTE.fullmatch, os.listdir(self.workspace.root / DAILY_NOTES))  # noqa: PTH208
            return [f"{DAILY_NOTES}/{name}" for name in sorted(names, reverse=True)]
        return []

    def note(self, name: str) -> MarkdownFile:
        return MarkdownFile.at(self.workspace.exactly(name))

    def note_for(self, role: Role) -> MarkdownFile:
        return self.note(self.name_of(role))

    def note_of_the_day(self, day: date) -> MarkdownFile:
        return self.note(f"{DAILY_NOTES}/{day}.md")

    def state(self) -> State:
        return State.at(self.workspace.exactly(STATE_FILE))

    def check_writable(self) -> None:
        root = self.workspace.root
        # Windows marks a folder read-only merely to say that it has an icon of its own.
        is_marked = sys.platform != "win32" and not root.stat().st_mode & 0o222
        if is_marked or not os.access(root, os.W_OK):
            raise errors.HomeReadOnly(path=root)


def missing_files(home: Home, language: Language) -> list[Write[int]]:
    """The writes that give a new folder its starter files and its state."""
    notes = {role: home.note_for(role) for role in ROLES if not home.has(home.name_of(role))}
    state = home.state()
    files = [note.rewritten(STARTERS[role][language]) for role, note in notes.items()]
    return files if state.file.exists else [*files, state.written()]


def is_untouched(role: Role, text: str) -> bool:
    return text.strip() in ("", STARTERS[role].en.strip(), STARTERS[role].zh.strip())
