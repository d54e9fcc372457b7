"""Running a command with no input, a time limit and a bounded output, and ending everything that it started."""

import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from bridge.job import Job
from bridge.workspace import errors
from bridge.workspace.commands import confinement, powershell
from bridge.workspace.commands.output import Output
from bridge.workspace.folder import Workspace
from bridge.workspace.processes import Process, descendants, end_tree, marked_environment, start

_REPORT_SECONDS = 0.2
# Says that the sandbox is ready, waits for a go-ahead, and ends the command if Deskhand's end of standard input closes.
# Seatbelt has no --die-with-parent, and bubblewrap's misses a death while the sandbox is being set up.
_HOLD_LIFELINE = """
echo >&0 && read -r _ || exit 1
exec 3<&0 </dev/null
( (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & )
exec "$@" 3<&-
"""


@dataclass(frozen=True)
class Finished:
    exit_code: int
    output: str


def run(command: str, workspace: Workspace, *, confined: bool, seconds: int, job: Job) -> Finished:
    """Returns or raises only once the whole process tree has ended. The job is told all the output so far."""
    job.check()
    started = _confined if confined else _unconfined
    shown = ""
    with started(command, workspace, marked_environment()) as process:
        assert process.stdout
        output = Output(process.stdout)
        deadline, next_report = time.monotonic() + seconds, 0.0
        while (exit_code := process.poll()) is None and (now := time.monotonic()) < deadline:
            if now >= next_report:
                if (text := output.so_far()) != shown:
                    job.on_output(shown := text)
                next_report = time.monotonic() + _REPORT_SECONDS
            job.sleep(0.02)
    if (text := output.text()) != shown:
        job.on_output(text)
    if exit_code is None:
        raise errors.CommandTimedOut(seconds=seconds, output=text)
    return Finished(exit_code, text)


@contextmanager
def _unconfined(command: str, workspace: Workspace, environment: dict[str, str]) -> Iterator[Process]:
    process = start(_shell_line(command, workspace.root), workspace.root, environment, subprocess.DEVNULL)
    try:
        yield process
    finally:
        end_tree(process, environment)


@contextmanager
def _confined(command: str, workspace: Workspace, environment: dict[str, str]) -> Iterator[Process]:
    """Bubblewrap dies with the thread that started it, so that thread must stay here until the command is over."""
    lifeline, far_end = socket.socketpair()
    with lifeline, far_end, confinement.sandbox(workspace, environment) as sandbox:
        shell = shutil.which("bash", path="/bin:/usr/bin") or "/bin/sh"
        line = [*sandbox.prefix, "/bin/sh", "-c", _HOLD_LIFELINE, "sh", shell, "-c", command]
        process = start(line, workspace.root, sandbox.environment, far_end.fileno())
        first_processes = []
        try:
            far_end.close()
            with suppress(ConnectionError):
                if lifeline.recv(1):
                    # Bubblewrap exits before the sandbox is empty. The sandbox's first process is the last to end.
                    first_processes = descendants(process)
                    lifeline.sendall(b"\n")
            yield process
        finally:
            end_tree(process, environment, first_processes)


def _shell_line(command: str, folder: Path) -> list[str]:
    if powershell.PROGRAM:
        return powershell.command_line(powershell.PROGRAM, command, folder)
    return [shutil.which("bash") or "/bin/sh", "-c", command]
