"""What was said to the bot and by it. It is never written to disk."""

import threading
from collections.abc import Callable

from bridge.protocol.bot import GroupMessage
from bridge.settings.store import SettingsStore


class GroupHistory:
    def __init__(self, settings: SettingsStore, on_change: Callable[[], None]) -> None:
        self._settings, self._on_change = settings, on_change
        self._remarks: list[GroupMessage] = []
        self._awaited: dict[str, GroupMessage] = {}  # By chat, the questions that are being answered.
        self._lock = threading.Lock()

    def all(self) -> list[GroupMessage]:
        return list(self._remarks)

    def ask(self, question: GroupMessage) -> list[GroupMessage]:
        """Add it, and return what its group may know, which ends with it."""
        with self._lock:
            self._awaited[question.chat_id] = question
            self._add(question)
            return [remark for remark in self._remarks if self._is_shared(remark, question.chat_id)]

    def answer(self, reply: GroupMessage) -> None:
        """One that was begun before a clearing would bring back what was cleared."""
        with self._lock:
            if self._awaited.pop(reply.chat_id, None):
                self._add(reply)

    def clear(self, chat_id: str | None = None) -> None:
        """All that this chat shares in, or all."""
        with self._lock:
            self._remarks = [one for one in self._remarks if not self._is_shared(one, chat_id)]
            self._awaited = {chat: one for chat, one in self._awaited.items() if not self._is_shared(one, chat_id)}
        self._on_change()

    def _add(self, remark: GroupMessage) -> None:
        shared = [one for one in self._remarks if self._is_shared(one, remark.chat_id)]
        excess = {id(one) for one in shared[: max(0, len(shared) + 1 - self._settings.current.bot_history_limit)]}
        self._remarks = [*(one for one in self._remarks if id(one) not in excess), remark]
        self._on_change()

    def _is_shared(self, remark: GroupMessage, chat_id: str | None) -> bool:
        return chat_id in (None, remark.chat_id) or not self._settings.current.bot_groups_apart
