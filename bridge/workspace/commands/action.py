"""A command as an action: judged, described on its card, and watched so that it can be undone."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, Self

from bridge.job import Job
from bridge.language import Text
from bridge.protocol.events import Choice
from bridge.settings.store import SettingsStore
from bridge.workspace import errors
from bridge.workspace.actions import Preview
from bridge.workspace.commands import confinement
from bridge.workspace.commands.runner import Finished, run
from bridge.workspace.external_action import HAS_ALL_RIGHTS, ExternalAction
from bridge.workspace.journal.change import Change
from bridge.workspace.journal.journal import Journal

_SHELL: Literal["bash", "powershell"] = "powershell" if sys.platform == "win32" else "bash"
_CONFINED = Text(
    "It is confined: it can write only in this folder, and has no network and no home folder.",
    "命令受到隔离：只能写入此文件夹，不能联网，也无法访问用户主目录。",
)


@dataclass(frozen=True)
class Run(ExternalAction[Finished]):
    command: str
    seconds: int
    is_confined: bool

    @classmethod
    def planned(cls, journal: Journal, command: str, seconds: int, job: Job) -> Self:
        from bridge.workspace.commands.danger import harm_of

        _check_commands_are_on(journal)
        if "\0" in command:
            raise errors.BadCommand
        if harm := harm_of(command, _SHELL, journal.workspace.root):
            raise errors.DangerousCommand(harm=harm)
        return cls(journal, journal.unsavable_by_snapshot(job), command, seconds, not confinement.why_unavailable())

    def preview(self) -> Preview:
        reason, title = confinement.why_unavailable(), Text("Run this command?", "运行这条命令？")
        warnings, notes = ([reason, HAS_ALL_RIGHTS], []) if reason else ([], [_CONFINED])
        shown = Text(self.command, self.command)
        return self.with_undo_notice(Preview(title, shown, warnings, notes=notes, always_asks=True))

    def alternatives(self) -> Mapping[Choice, Self]:
        return {"unconfined": replace(self, is_confined=False)} if self.is_confined else {}

    def perform(self, job: Job, change: Change) -> Finished:
        from bridge.workspace.commands.mentions import mentions_of

        _check_commands_are_on(self.journal)
        with change.watching(self.unsaved, mentions_of(self.command, _SHELL), job):
            return run(self.command, self.journal.workspace, confined=self.is_confined, seconds=self.seconds, job=job)


def _check_commands_are_on(journal: Journal) -> None:
    """The settings are read afresh, since strict mode may have been turned on, in any window, since the turn began."""
    if SettingsStore(journal.workspace.data_folder, {}).current.strict_mode:
        raise errors.CommandsOff
