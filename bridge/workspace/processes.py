"""Starting a program that is not Deskhand's without the user's secrets, and ending everything that it started."""

import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from bridge.program import users_environment

if TYPE_CHECKING:
    import psutil

Process: TypeAlias = "subprocess.Popen[bytes]"

_SECRET_VARIABLE = re.compile(
    r"((^|_|API)KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS|WEBHOOKS?)($|_)", re.IGNORECASE
)
_MARK = "DESKHAND_COMMAND"
_NO_WINDOW, _SUSPENDED = 0x08000000, 0x4  # Windows' flags for creating a process.
_ends_of_jobs: dict[int, Callable[[], None]] = {}  # On Windows, by process.


def marked_environment() -> dict[str, str]:
    """The user's environment without secrets, and with a unique mark by which `end_tree` finds descendants."""
    environment = {name: value for name, value in users_environment().items() if not _SECRET_VARIABLE.search(name)}
    return environment | {_MARK: secrets.token_hex(8)}


def start(
    line: Sequence[str], folder: Path, environment: Mapping[str, str], stdin: int, stderr: int = subprocess.STDOUT
) -> Process:
    process = subprocess.Popen(
        line,
        cwd=folder,
        env=environment,
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=stderr,
        bufsize=0,
        start_new_session=True,  # No terminal, so a password prompt fails instead of waiting.
        creationflags=_NO_WINDOW | _SUSPENDED if sys.platform == "win32" else 0,
    )
    if sys.platform == "win32":
        from bridge.workspace.job_object import JobObject

        _ends_of_jobs[process.pid] = JobObject(process.pid).end
    return process


def descendants(process: Process) -> "list[psutil.Process]":
    import psutil

    if process.poll() is None:
        with suppress(psutil.Error):
            return psutil.Process(process.pid).children(recursive=True)
    return []


def end_tree(process: Process, environment: Mapping[str, str], known: "Sequence[psutil.Process]" = ()) -> None:
    """A child that left the process group, or lost its parent, still carries the mark in its environment."""
    import psutil

    remaining, mark = [*known, *descendants(process)], environment[_MARK]
    if sys.platform == "win32":
        _ends_of_jobs.pop(process.pid)()
    else:
        import signal

        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
    while True:
        for one in psutil.process_iter(["environ"]):
            if (one.info["environ"] or {}).get(_MARK) == mark or _is_in_group(one.pid, process.pid):
                remaining.append(one)
        if not (remaining := [one for one in set(remaining) if _kill(one)]):
            return
        time.sleep(0.01)


def _is_in_group(pid: int, group: int) -> bool:
    if sys.platform != "win32":
        with suppress(OSError):
            return pid > 0 and os.getpgid(pid) == group
    return False


def _kill(process: "psutil.Process") -> bool:
    """Kill the process, and return whether it was still running."""
    import psutil

    with suppress(psutil.Error):
        if process.status() != psutil.STATUS_ZOMBIE:
            process.kill()
            return True
    return False
