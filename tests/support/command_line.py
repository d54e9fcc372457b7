"""Deskhand's command line, run in the test's process or in one of its own. Both give a CompletedProcess."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner

from bridge.cli import deskhand

PROJECT = Path(__file__).resolve().parents[2]
DESKHAND = [sys.executable, str(PROJECT / "main.py")]


def run_in_this_process(arguments, folder, stdin, variables):
    """Spares the half second that Python needs to load Deskhand."""
    assert arguments[:1] not in ((), ("doctor",)), "A window ends its process, so it needs one of its own."
    assert not any(name.startswith("PYTHON") for name in variables), "Only a new process reads Python's variables."
    # pytest's own hook would keep a thread's traceback out of standard error.
    with chdir(folder), _signal_handlers_restored(), patch("threading.excepthook", threading.__excepthook__):
        result = CliRunner().invoke(deskhand, arguments, stdin, variables, catch_exceptions=False, prog_name="deskhand")
    return subprocess.CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)


def run_in_a_new_process(arguments, folder, stdin, variables):
    return subprocess.run(
        [*DESKHAND, *arguments],
        cwd=folder,
        env=os.environ | variables,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=100,
    )


@contextmanager
def _signal_handlers_restored():
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    handlers = {number: signal.getsignal(number) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
