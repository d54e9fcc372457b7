"""Calls about the workspace's history, and the audit log."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.chats.service import Chats
from bridge.desktop.tasks import Tasks
from bridge.desktop.window import Window
from bridge.disk import replacing
from bridge.language import Text
from bridge.protocol.changes import ChangeSummary, Difference, HistoryPage

if TYPE_CHECKING:
    from bridge.changes.history import History


class ChangeCalls:
    def __init__(self, chats: Chats, window: Window, tasks: Tasks) -> None:
        self._chats, self._window, self._tasks = chats, window, tasks

    def list_changes(self, chat_id: str, most: int) -> HistoryPage:
        with self._history(chat_id) as history:
            return history.page(most, most_files=0)

    def change_of_turn(self, chat_id: str, turn_id: str) -> ChangeSummary | None:
        with self._history(chat_id) as history:
            return history.of_turn(turn_id, most_files=0)

    def get_change(self, chat_id: str, change_id: int, most_files: int) -> ChangeSummary:
        with self._history(chat_id) as history:
            return history.summary(change_id, most_files)

    def get_difference(self, chat_id: str, change_id: int, file_id: int) -> Difference:
        with self._history(chat_id) as history:
            return history.differences(change_id, [file_id])[file_id]

    def reverse_change(
        self, chat_id: str, change_id: int, undo: bool, file_id: int | None = None, everything: bool = False
    ) -> list[Text]:
        with self._tasks.running("undo") as job, self._history(chat_id) as history:
            return history.reverse(
                change_id, None if file_id is None else [file_id], undo=undo, job=job, everything=everything
            )

    def forget_change(self, chat_id: str, change_id: int) -> None:
        with self._tasks.running("undo") as job, self._history(chat_id) as history:
            history.forget(change_id, job)

    def export_audit_log(self) -> str | None:
        """Ask where to save, and return the path."""
        if (path := self._window.pick_destination(Path.home(), "deskhand-audit.csv")) is None:
            return None
        with replacing(path) as file:
            self._chats.workspaces.audit.export(file, as_csv=path.suffix.lower() != ".jsonl")
        return str(path)

    @contextmanager
    def _history(self, chat_id: str) -> Iterator["History"]:
        with self._chats.workspaces.history(self._chats.store.get(chat_id).workspace, chat_id) as history:
            yield history
