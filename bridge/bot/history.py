"""What was said to the bot and by it. It is never written to disk."""

import threading
from collections.abc import Callable

from bridge.protocol.bot import GroupMessage
from bridge.settings.store import SettingsStore


class GroupHistory:
    def __init__(self, settings: SettingsStore, on_change: Callable[[], None]) -> None:
        self._settings, self._on_change = settings, on_change
        self._messages: list[GroupMessage] = []
        self._awaited: dict[str, GroupMessage] = {}  # By chat, the questions that are being answered.
        self._lock = threading.Lock()

    def all(self) -> list[GroupMessage]:
        return list(self._messages)

    def ask(self, question: GroupMessage) -> list[GroupMessage]:
        """Add a question, and return the history that its group may see, which ends with it."""
        with self._lock:
            self._awaited[question.chat_id] = question
            self._add(question)
            return [message for message in self._messages if self._is_shared(message, question.chat_id)]

    def answer(self, reply: GroupMessage) -> None:
        """Add a reply, unless the history was cleared meanwhile: the reply could repeat what was cleared."""
        with self._lock:
            if self._awaited.pop(reply.chat_id, None):
                self._add(reply)

    def clear(self, chat_id: str | None = None) -> None:
        """Clear the history that this chat can see, or with no chat, everything."""
        with self._lock:
            self._messages = [one for one in self._messages if not self._is_shared(one, chat_id)]
            self._awaited = {chat: one for chat, one in self._awaited.items() if not self._is_shared(one, chat_id)}
        self._on_change()

    def _add(self, message: GroupMessage) -> None:
        shared = [one for one in self._messages if self._is_shared(one, message.chat_id)]
        excess = {id(one) for one in shared[: max(0, len(shared) + 1 - self._settings.current.bot_history_limit)]}
        self._messages = [*(one for one in self._messages if id(one) not in excess), message]
        self._on_change()

    def _is_shared(self, message: GroupMessage, chat_id: str | None) -> bool:
        return chat_id in (None, message.chat_id) or not self._settings.current.bot_groups_apart
