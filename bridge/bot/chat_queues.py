"""A queue and a thread for each group, so that its messages keep their order and a slow one holds up no other."""

import threading
from collections import deque
from collections.abc import Callable


class ChatQueues:
    def __init__(self, most_waiting: int) -> None:
        self._most_waiting = most_waiting
        self._queues: dict[str, deque[Callable[[], None]]] = {}
        self._lock = threading.Lock()

    def submit(self, chat_id: str, work: Callable[[], None]) -> bool:
        """Queue the work. Returns False if the queue is full."""
        with self._lock:
            if chat_id not in self._queues:
                self._queues[chat_id] = deque()
                threading.Thread(target=self._run, args=[chat_id], daemon=True, name="bot-queue").start()
            if has_room := len(self._queues[chat_id]) < self._most_waiting:
                self._queues[chat_id].append(work)
            return has_room

    def _run(self, chat_id: str) -> None:
        while work := self._next(chat_id):
            work()

    def _next(self, chat_id: str) -> Callable[[], None] | None:
        with self._lock:
            if self._queues[chat_id]:
                return self._queues[chat_id].popleft()
            del self._queues[chat_id]
            return None
