"""Waiting for a socket or a process on another thread, so that Stop returns at once even when that one is stalled."""

import math
import queue
import subprocess
import threading
import time
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from typing import TypeVar

from bridge.job import Job

Item = TypeVar("Item")

_POLL_SECONDS = 0.1
_READ_AHEAD = 64


def stoppable(items: Generator[Item, None, None], job: Job) -> Generator[Item, None, None]:
    """Iterate over `items`, which are produced on another thread. Stop abandons that thread."""
    arrivals: queue.Queue[tuple[Item] | Exception | None] = queue.Queue(_READ_AHEAD)
    abandoned = threading.Event()

    def deliver(arrival: tuple[Item] | Exception | None) -> bool:
        while not abandoned.is_set():
            with suppress(queue.Full):
                arrivals.put(arrival, timeout=_POLL_SECONDS)
                return True
        return False

    def read() -> None:
        try:
            with closing(items):
                for item in items:
                    if not deliver((item,)):
                        return
            deliver(None)
        except Exception as error:
            deliver(error)

    threading.Thread(target=read, daemon=True, name="stoppable").start()
    try:
        while True:
            job.check()
            try:
                arrival = arrivals.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if arrival is None:
                return
            if isinstance(arrival, Exception):
                raise arrival
            yield arrival[0]
    finally:
        abandoned.set()


def communicate(
    process: "subprocess.Popen[bytes]", given: bytes, job: Job, most_seconds: float = math.inf
) -> tuple[bytes, bytes]:
    """Like `Popen.communicate`, but Stop or the time limit kills the process."""
    # Not communicate(timeout=…), which sends no more of a long input after its first timeout.
    with process, ThreadPoolExecutor(1, "communicating") as other_thread:
        talk, deadline = other_thread.submit(process.communicate, given), time.monotonic() + most_seconds
        try:
            while not talk.done() and time.monotonic() < deadline:
                job.sleep(0.01)
        finally:
            process.kill()
        return talk.result()
