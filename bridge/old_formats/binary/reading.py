"""Asking the worker for a .doc or a .ppt."""

import tempfile
from pathlib import Path

from bridge.job import Job
from bridge.language import Text
from bridge.notes import Quote
from bridge.old_formats.upgraded import Upgraded
from bridge.passages.errors import Damaged
from bridge.passwords.unlocking import private_folder
from bridge.worker_process import SharedWorker, WorkerEnded, time_limit

MOST_SECONDS = 120

_WORKER = SharedWorker("bridge.old_formats.binary.worker")
_LONGEST_REASON = 200
_CRASHED = Text("its reader stopped unexpectedly", "读取程序意外退出")
_TOO_SLOW = Text(f"reading it took over {MOST_SECONDS} seconds", f"读取用时超过 {MOST_SECONDS} 秒")


def from_binary(content: bytes, ending: str, name: str, job: Job) -> Upgraded:
    check = time_limit(job, MOST_SECONDS, Damaged(name=name, reason=_TOO_SLOW))
    # The libraries work on files. The folder is this process's, so it goes even if the worker is ended.
    with tempfile.TemporaryDirectory(dir=private_folder()) as folder:
        (source := Path(folder, f"old.{ending}")).write_bytes(content)
        try:
            reply: Upgraded | str = _WORKER.ask(source, check)
        except WorkerEnded:
            raise Damaged(name=name, reason=_CRASHED) from None
    if isinstance(reply, str):
        raise Damaged(name=name, reason=Quote(reply[:_LONGEST_REASON], "derived"))
    return reply
