"""Running harmless commands, confined and not."""

import shlex
import sys
from dataclasses import replace

import psutil
import pytest

from bridge.job import Job
from bridge.workspace.commands import confinement, runner

UNAVAILABLE = confinement.why_unavailable()
needs_sandbox = pytest.mark.skipif(bool(UNAVAILABLE), reason=f"NOT TESTED: {UNAVAILABLE and UNAVAILABLE.en}")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="NOT TESTED: this is about bubblewrap")
needs_bash = pytest.mark.skipif(sys.platform == "win32", reason="the commands are bash")
either_way = pytest.mark.parametrize(
    "confined", [pytest.param(True, marks=needs_sandbox), pytest.param(False, marks=needs_bash)]
)
UNTIL_TOLD = "until [ -e told ]; do sleep 0.01; done"


def run(workspace, command, *, confined=True, seconds=60, job=None, on_output=lambda text: None):
    job = replace(job or Job(), on_output=on_output)
    return runner.run(command, workspace, confined=confined, seconds=seconds, job=job)


def python(source):
    return shlex.join(["python3", "-c", source])


def processes_in(workspace):
    """Found by folder, because a process has another id inside a sandbox."""
    return [one for one in psutil.process_iter(["cwd"]) if one.info["cwd"] == str(workspace.root)]


def writers(count):
    """Orphans, in sessions of their own and with no environment, that write for a while."""
    source = (
        f"import os, time\nfor _ in range({count}):\n if not os.fork():\n  os.setsid(); log = open('log', 'ab', 0)\n"
        "  for _ in range(6000): log.write(b'x'); time.sleep(0.01)\n  break"
    )
    return f"env -i PATH=$PATH {python(source)}; until [ -s log ]; do sleep 0.01; done"
