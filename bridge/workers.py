"""Runs Deskhand's own modules as worker processes. Every worker imports this, so it stays light."""

import json
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from bridge.program import AS_WORKER, CONSOLE_PROGRAM, IS_PORTABLE, PROGRAM_FOLDER


def worker_command(module: str) -> list[str]:
    """The command line that runs a module, from source or a portable folder. The current folder is not on its path."""
    if IS_PORTABLE:
        return [str(CONSOLE_PROGRAM), AS_WORKER, module]
    start = "import runpy, sys; sys.path[:0] = [sys.argv.pop(1)]; runpy.run_module(sys.argv.pop(1), None, __name__)"
    python = sys.executable.replace("pythonw.exe", "python.exe")  # The first has no console for a command to share.
    return [python, "-P", "-c", start, str(PROGRAM_FOLDER), module]


def start_worker(
    module: str,
    *arguments: str,
    log: Path = Path(os.devnull),
    environment: Mapping[str, str] | None = None,
    own_session: bool = False,
) -> "subprocess.Popen[bytes]":
    """Start a worker with a pipe each way. With `own_session`, the terminal's Ctrl+C does not reach it."""
    with log.open("wb") as native_output:
        return subprocess.Popen(
            [*worker_command(module), *arguments],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=native_output,
            start_new_session=own_session,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def open_pipe_to_parent() -> Callable[[object], None]:
    """In a worker, returns a function that sends a line of JSON. Anything else that is printed goes to the log."""
    pipe, lock = os.fdopen(os.dup(1), "wb"), threading.Lock()
    os.dup2(2, 1)

    def send(message: object) -> None:
        with lock:
            pipe.write(json.dumps(message).encode() + b"\n")
            pipe.flush()

    return send


def serve(reply_to: Callable[[Any], object]) -> None:
    """In a worker, answers pickled requests until the pipe closes. Anything that is printed goes to the log."""
    with os.fdopen(os.dup(1), "wb") as replies, suppress(EOFError):
        os.dup2(2, 1)
        while True:
            pickle.dump(reply_to(pickle.load(sys.stdin.buffer)), replies)
            replies.flush()
