"""Copying and renaming on disk: in flat memory, with progress, and never over something unawares."""

import ctypes
import errno
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from io import FileIO
from pathlib import Path

from bridge.disk import is_scratch
from bridge.workspace import errors
from bridge.workspace.file_status import is_folder, is_link

_CHUNK_BYTES = 8 * 2**20


def walk(top: Path) -> Iterator[Path]:
    """`top` and everything under it, each folder before its contents. Links and scratch folders are not entered."""
    pending = [top]
    while pending:
        path = pending.pop()
        yield path
        if is_folder(path):
            pending.extend(sorted((child for child in path.iterdir() if not is_scratch(child.name)), reverse=True))


def copy_file(source: Path, copy: Path, advance: Callable[[int], None], *, flush: bool) -> None:
    """A file with its times and permissions, or a link as a link. `flush` is for a copy that will be the only one."""
    advance(0)
    if is_link(source):
        copy.symlink_to(source.readlink(), target_is_directory=source.is_dir())
        return
    if not source.is_file():
        raise errors.NotAFile(path=source.name)
    expected, copied = source.stat().st_size, 0
    with FileIO(source) as reader, FileIO(copy, "x") as writer:
        for byte_count in _copy_chunks(reader, writer):
            copied += byte_count
            advance(byte_count)
        if flush:
            os.fsync(writer.fileno())
    # A cloud placeholder reports its full size and may read as empty.
    if copied < expected:
        raise errors.IncompleteRead(path=source.name, got=copied, expected=expected)
    with suppress(OSError):  # Shares and USB drives often keep no permissions.
        shutil.copystat(source, copy)


def _copy_chunks(reader: FileIO, writer: FileIO) -> Iterator[int]:
    if sys.platform == "linux":
        # The kernel's copy is as fast as cp. Where a file system refuses it, the loop below carries on from there.
        with suppress(OSError):
            while byte_count := os.copy_file_range(reader.fileno(), writer.fileno(), _CHUNK_BYTES):
                yield byte_count
    while chunk := memoryview(reader.read(2**20)):
        yield len(chunk)
        while chunk:
            chunk = chunk[writer.write(chunk) :]


def rename_to_unused(source: Path, target: Path) -> None:
    """Rename, raising FileExistsError rather than replacing anything."""
    if sys.platform == "linux" and (renameat2 := _renameat2()):
        current_folder, no_replace = -100, 1
        if renameat2(current_folder, bytes(source), current_folder, bytes(target), no_replace) == 0:
            return
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
    source.rename(target)


@cache
def _renameat2() -> Callable[..., int] | None:
    return getattr(ctypes.CDLL(None), "renameat2", None)


def remove_tree(top: Path) -> None:
    paths = list(walk(top)) if os.path.lexists(top) else []
    for path in paths:
        if not is_link(path) and not os.access(path, os.W_OK):
            path.chmod(stat.S_IRWXU)
    for path in reversed(paths):
        if is_folder(path):
            path.rmdir()
        else:
            path.unlink()
