"""Work in order within each group, so that a slow one holds up no other."""

import threading
from collections import deque
from collections.abc import Callable


class ChatQueues:
    def __init__(self, most_waiting: int) -> None:
        self._most_waiting = most_waiting
        self._lanes: dict[str, deque[Callable[[], None]]] = {}
        self._lock = threading.Lock()

    def join(self, name: str, work: Callable[[], None]) -> bool:
        """Whether there was room."""
        with self._lock:
            if name not in self._lanes:
                self._lanes[name] = deque()
                threading.Thread(target=self._run, args=[name], daemon=True, name="bot-lane").start()
            if has_room := len(self._lanes[name]) < self._most_waiting:
                self._lanes[name].append(work)
            return has_room

    def _run(self, name: str) -> None:
        while work := self._next(name):
            work()

    def _next(self, name: str) -> Callable[[], None] | None:
        with self._lock:
            if self._lanes[name]:
                return self._lanes[name].popleft()
            del self._lanes[name]
            return None
