import subprocess
import sys

import pytest
from filelock import FileLock

from bridge.workspace import processes
from tests.support.waiting import eventually

# Holds a lock for as long as it lives. It has lost its parent, and the mark in its environment.
ORPHAN = "import filelock, time; (lock := filelock.FileLock('held')).acquire(); print(flush=True); time.sleep(100)"
PARENT = f"""
import os, subprocess, sys
del os.environ["DESKHAND_COMMAND"]
subprocess.Popen([sys.executable, "-c", {ORPHAN!r}], env=os.environ, stdout=sys.stdout)
"""
DYING_DESKHAND = f"""
import os, subprocess, sys
from bridge.workspace import processes
process = processes.start([sys.executable, "-c", {PARENT!r}], ".", processes.marked_environment(), subprocess.DEVNULL)
process.stdout.readline()
os._exit(7)
"""


def is_held(folder):
    try:
        with FileLock(folder / "held", timeout=0):
            return False
    except TimeoutError:
        return True


def test_an_orphan_with_no_mark_ends_with_the_program_that_started_it(tmp_path):
    environment = processes.marked_environment()
    with processes.start([sys.executable, "-c", PARENT], tmp_path, environment, subprocess.DEVNULL) as process:
        process.stdout.readline()
        assert (process.wait(), is_held(tmp_path)) == (0, True)
        processes.end_tree(process, environment)
    assert eventually(lambda: not is_held(tmp_path))


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows has Job Objects")
def test_it_also_ends_when_deskhand_dies(tmp_path):
    assert subprocess.run([sys.executable, "-c", DYING_DESKHAND], cwd=tmp_path).returncode == 7
    assert (tmp_path / "held").exists()
    assert eventually(lambda: not is_held(tmp_path))
