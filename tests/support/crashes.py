"""Killing a process at each step of its work on the disk."""

import gc
import os
import signal
import sqlite3
import sys
import traceback
from itertools import count

from bridge.workspace import file_operations
from tests.support import flushing

_DISK_CALLS = {"rename", "replace", "unlink", "mkdir", "rmdir", "chmod", "symlink", "utime", "open"}


def _is_a_step(frame, event, function):
    """Just after each call that changes the disk, and each commit of the journal."""
    if event == "return":
        return frame.f_code in (file_operations.rename_to_unused.__code__, flushing.fsync.__code__)
    if event != "c_return":
        return False
    if isinstance(owner := getattr(function, "__self__", None), sqlite3.Connection):
        is_write = frame.f_code.co_name == "transaction" or frame.f_locals.get("sql", "").startswith("REPLACE")
        return is_write and not owner.in_transaction
    return function.__name__ in _DISK_CALLS and function.__module__ == "posix"


def is_killed(at_step, work):
    """Do `work` in a child that gets SIGKILL at that step. False if it had fewer steps, and finished."""
    if (child := os.fork()) == 0:
        gc.freeze()  # Earlier tests' garbage may own native threads, which a forked child lacks.
        steps = count(1)
        try:
            sys.setprofile(lambda *call: _is_a_step(*call) and next(steps) == at_step and os.kill(os.getpid(), 9))
            work()
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0
