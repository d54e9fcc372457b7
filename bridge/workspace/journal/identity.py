"""Telling a folder from others by what the disk says of it, so that nothing has to be written into it."""

import ctypes
import os
import struct
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from bridge.disk import is_scratch
from bridge.workspace.file_status import is_link_status
from bridge.workspace.folder import Workspace

Item = TypeVar("Item")
Sample = dict[str, tuple[int, int]]
"""The size and the time modified of some of a folder's files, by name."""

_SAMPLE_SIZE = 64
_MOST_LISTED = 1000
_FAT_TICK_NS, _FAT_FINEST_NS = 2 * 10**9, 10**7
_ZONE_STEP_NS = 15 * 60 * 10**9


class Identity(NamedTuple):
    """A folder's inode and creation time, which a rename keeps. Inodes are reused, and some copies keep the time."""

    inode: int
    created_ns: int  # 0 where the disk does not say.

    @classmethod
    def of(cls, folder: Path) -> Self | None:
        try:
            status = folder.stat()
        except OSError:
            return None
        return cls(status.st_ino, _created_ns(folder, status))


def _created_ns(folder: Path, status: os.stat_result) -> int:
    if sys.platform == "win32":
        return getattr(status, "st_birthtime_ns", status.st_ctime_ns)
    if sys.platform != "linux":
        return max(0, int(getattr(status, "st_birthtime", 0) * 10**9))
    # Python has no statx, which is the only call that gives this time on Linux.
    statx, answer = getattr(ctypes.CDLL(None), "statx", None), ctypes.create_string_buffer(256)
    current_folder, statx_btime, btime_offset = -100, 0x800, 0x50
    if statx is None or statx(current_folder, bytes(folder), 0, statx_btime, answer) != 0:
        return 0
    [given], (seconds, nanoseconds) = struct.unpack_from("I", answer), struct.unpack_from("qI", answer, btime_offset)
    return seconds * 10**9 + nanoseconds if given & statx_btime else 0


def is_same_time(then_ns: int, now_ns: int) -> bool:
    """Disks round times differently. FAT is coarse, and its times shift with the time zone."""
    gap = abs(then_ns - now_ns)
    if then_ns % _FAT_FINEST_NS and now_ns % _FAT_FINEST_NS:
        return gap < 1000
    return gap < 96 * _ZONE_STEP_NS and min(gap % _ZONE_STEP_NS, -gap % _ZONE_STEP_NS) <= _FAT_TICK_NS


def sample_of(workspace: Workspace) -> Sample:
    """A sample of the files nearest the top. If there is none, the folder itself is sampled, as `.`."""
    names = sorted(name for name, is_file in islice(_nearest_first(workspace), _MOST_LISTED) if is_file)
    return {name: found for name in spread(names) or ["."] if (found := size_and_time(workspace.root, name))}


def spread(items: list[Item]) -> list[Item]:
    return items[:: len(items) // _SAMPLE_SIZE + 1]


def size_and_time(root: Path, name: str) -> tuple[int, int] | None:
    try:
        status = (root / name).lstat()
    except OSError:
        return None
    return 0 if name == "." else status.st_size, status.st_mtime_ns


def _nearest_first(workspace: Workspace) -> Iterator[tuple[str, bool]]:
    """Each name, and whether it is a file's."""
    pending = deque([""])
    while pending:
        prefix = pending.popleft()
        with suppress(OSError), os.scandir(workspace.root / prefix) as entries:
            for entry in entries:
                yield prefix + entry.name, entry.is_file(follow_symlinks=False)
                is_folder = entry.is_dir(follow_symlinks=False) and not is_link_status(
                    entry.stat(follow_symlinks=False)
                )
                if is_folder and not is_scratch(entry.name) and workspace.holds(Path(entry.path)):
                    pending.append(f"{prefix}{entry.name}/")
