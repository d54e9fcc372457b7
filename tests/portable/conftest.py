"""The portable folder as a user gets it: unpacked from its archive, with no rights, no Python and no network."""

import ctypes
import os
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.command_line import PROJECT
from tests.support.locked_down import LockedDownPc
from tests.support.model_server import ModelServer

_NEW_NETWORK, _SET_FLAGS, _UP = 0x40000000, 0x8914, 1


@pytest.fixture(scope="session")
def as_root():
    if sys.platform != "linux" or os.geteuid():
        pytest.skip("NOT TESTED as another user and with no network, which needs root on Linux")


@pytest.fixture(scope="session")
def archive():
    """DESKHAND_ARCHIVE names one that is built already."""
    if built := os.environ.get("DESKHAND_ARCHIVE"):
        yield Path(built)
        return
    with tempfile.TemporaryDirectory() as out:
        line = [sys.executable, PROJECT / "build/portable.py", "--out", out]
        yield Path(subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout.strip())


@pytest.fixture(scope="session")
def unpacked(archive):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as top:
        Path(top).chmod(0o755)
        if archive.suffix == ".zip":
            shutil.unpack_archive(archive, top)
        else:
            subprocess.run(["tar", "xf", archive, "-C", top, "--no-same-owner"], check=True)
        yield Path(top, "Deskhand")


@pytest.fixture
def loopback_only():
    """For this thread, and all that it starts."""
    import fcntl

    libc = ctypes.CDLL(None)
    with Path("/proc/thread-self/ns/net").open() as usual:
        assert libc.unshare(_NEW_NETWORK) == 0
        with socket.socket() as handle:
            fcntl.ioctl(handle, _SET_FLAGS, struct.pack("16sH14x", b"lo", _UP))
        yield
        assert libc.setns(usual.fileno(), _NEW_NETWORK) == 0


@pytest.fixture
def pc(as_root, unpacked, _display, loopback_only):
    top = Path(tempfile.mkdtemp(dir=unpacked.parent))
    with ModelServer() as model:
        yield (made := LockedDownPc(top, unpacked, _display, model))
    made.switch_off()
    shutil.rmtree(top)
