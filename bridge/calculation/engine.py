"""Asking the engine's process, which is started at the first question and ended when the work is done."""

import os
import pickle
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, wait
from importlib.util import find_spec
from pathlib import Path

from bridge.calculation import causes
from bridge.calculation.messages import Reply, Request
from bridge.job import Job
from bridge.language import Text
from bridge.program import IS_PORTABLE
from bridge.settings.folders import data_folder
from bridge.workers import start_worker

MOST_SECONDS = 60
_CALCULATING = Text("Calculating formulas", "正在计算公式")


class Engine:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._worker: subprocess.Popen[bytes] | None = None
        self._seconds_used = 0.0

    def calculate(self, request: Request) -> Reply:
        worker = self._worker = self._worker or start_worker("bridge.calculation.worker", str(_cache_folder()))
        started = time.monotonic()
        with ThreadPoolExecutor(1, "calculating") as other_thread:
            reply = other_thread.submit(_ask, worker, request)
            try:
                while not reply.done():
                    if (used := self._seconds_used + time.monotonic() - started) >= MOST_SECONDS:
                        raise causes.GaveUp(causes.too_slow(MOST_SECONDS))
                    self._job.progress_as_share(_CALCULATING, used / MOST_SECONDS)
                    wait([reply], timeout=0.1)
            finally:
                if not reply.done():
                    worker.kill()
        self._seconds_used += time.monotonic() - started
        return reply.result()

    def close(self) -> None:
        if self._worker:
            self._worker.kill()
            self._worker.communicate()


def _ask(worker: "subprocess.Popen[bytes]", request: Request) -> Reply:
    assert worker.stdin
    assert worker.stdout
    try:
        pickle.dump(request, worker.stdin)
        worker.stdin.flush()
        reply: Reply = pickle.load(worker.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        raise causes.GaveUp(causes.ENGINE_FAILED) from None
    return reply


def _cache_folder() -> Path:
    """The engine's compiled code is kept where Python keeps its own, if that can be written to."""
    engine = None if IS_PORTABLE else find_spec("formulon")
    if engine and engine.origin and os.access(folder := Path(engine.origin).parent, os.W_OK):
        return folder / "__pycache__"
    return data_folder() / "cache"
