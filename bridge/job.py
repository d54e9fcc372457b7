"""Long work that shows its progress and can be stopped from another thread."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from bridge.language import Text


class Stopped(BaseException):
    """The user pressed Stop. Like KeyboardInterrupt it is no error, so `except Exception` lets it pass."""


@dataclass(frozen=True)
class Job:
    on_progress: Callable[[Text, int, int], None] = lambda label, done, total: None
    stop: threading.Event = field(default_factory=threading.Event)
    on_output: Callable[[str], None] = lambda text_so_far: None
    keep: Callable[[Callable[[Path], None]], str | None] = lambda write: None
    """Have a result's rows written to a file, and get its name. Outside a chat none could look, so none is made."""

    def check(self) -> None:
        if self.stop.is_set():
            raise Stopped

    def sleep(self, seconds: float) -> None:
        if self.stop.wait(seconds):
            raise Stopped

    def quietly(self) -> "Job":
        return Job(stop=self.stop)

    def progress(self, label: Text, done: int, total: int) -> None:
        """Report bytes done, as often as is handy: listeners thin the reports out. Also a point to stop at."""
        self.check()
        self.on_progress(label, done, total)

    def progress_as_share(self, label: Text, share: float) -> None:
        """Report a share from 0 to 1, for work counted in rows or documents: the page shows a large total as bytes."""
        self.progress(label, int(share * 1000), 1000)


class Meter:
    """One bar for work that comes in many pieces."""

    def __init__(self, job: Job, label: Text, total: int) -> None:
        self.job, self._label, self._total, self._done = job, label, total, 0

    def advance(self, amount: int) -> None:
        self._done = min(self._done + amount, self._total)
        self.job.progress(self._label, self._done, self._total)

    def finish(self) -> None:
        """Report 100%, without checking for Stop: the work is already done."""
        self.job.on_progress(self._label, self._total, self._total)


def reading(path: Path) -> Text:
    """The label of a progress report."""
    return Text(f"Reading {path.name}", f"正在读取 {path.name}")
