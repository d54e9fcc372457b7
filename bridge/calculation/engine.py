"""Asking the engine's process, which is started at the first question and ended when the work is done."""

import os
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from bridge.calculation import causes
from bridge.calculation.messages import FormatRequest, Reply, Request
from bridge.job import Job
from bridge.language import Text
from bridge.program import IS_PORTABLE
from bridge.settings.folders import data_folder
from bridge.worker_process import Worker, WorkerEnded

MOST_SECONDS = 60
_CALCULATING = Text("Calculating formulas", "正在计算公式")


class Engine:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._worker = Worker("bridge.calculation.worker", str(_cache_folder()))
        self._seconds_used = 0.0

    def calculate(self, request: Request) -> Reply:
        started = time.monotonic()

        def check() -> None:
            if (used := self._seconds_used + time.monotonic() - started) >= MOST_SECONDS:
                raise causes.GaveUp(causes.too_slow(MOST_SECONDS))
            self._job.progress_as_share(_CALCULATING, used / MOST_SECONDS)

        reply: Reply = self._ask(request, check)
        self._seconds_used += time.monotonic() - started
        return reply

    def format(self, request: FormatRequest) -> list[str | None]:
        """Each value as Excel shows it, or None where its format is not understood."""
        texts: list[str | None] = self._ask(request, self._job.check)
        return texts

    def close(self) -> None:
        self._worker.close()

    def _ask(self, request: object, check: Callable[[], None]) -> Any:
        try:
            return self._worker.ask(request, check)
        except WorkerEnded:
            raise causes.GaveUp(causes.ENGINE_FAILED) from None


def _cache_folder() -> Path:
    """The engine's compiled code is kept where Python keeps its own, if that can be written to."""
    engine = None if IS_PORTABLE else find_spec("formulon")
    if engine and engine.origin and os.access(folder := Path(engine.origin).parent, os.W_OK):
        return folder / "__pycache__"
    return data_folder() / "cache"
