"""Long work outside a turn, such as a download: one of each kind at a time, with progress and Cancel."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.language import Text
from bridge.protocol.page import Push, Task, TaskName
from bridge.protocol.progress import progress_events


class AlreadyRunning(DeskhandError):
    en = "That is already under way."
    zh = "该操作正在进行中。"


class Tasks:
    def __init__(self, push: Callable[[Push], None]) -> None:
        self._push = push
        self._running: dict[TaskName, tuple[Job, Task]] = {}
        self._changed = threading.Condition()

    @contextmanager
    def running(self, name: TaskName) -> Iterator[Job]:
        job = Job(progress_events(lambda progress: self._update(name, progress=progress)))
        with self._changed:
            if name in self._running:
                raise AlreadyRunning
            self._running[name] = job, Task(name=name)
        try:
            self._update(name)
            yield job
        finally:
            with self._changed:
                self._push(self._running.pop(name)[1].but(running=False))
                self._changed.notify_all()

    def say(self, name: TaskName, note: Text) -> None:
        self._update(name, notes=[*self._running[name][1].notes, note])

    def cancel(self, name: TaskName) -> None:
        if found := self._running.get(name):
            found[0].stop.set()

    def repeat(self) -> None:
        """Push the running tasks again, for a page that has just loaded."""
        with self._changed:
            for name in self._running:
                self._update(name)

    def close(self) -> None:
        with self._changed:
            for name in self._running:
                self.cancel(name)
            self._changed.wait_for(lambda: not self._running, timeout=3)

    def _update(self, name: TaskName, **changes: object) -> None:
        with self._changed:
            job, task = self._running[name]
            self._running[name] = job, task.but(**changes)
            self._push(self._running[name][1])
