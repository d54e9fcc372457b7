"""The saved contents of files, each under its SHA-256. One that has its name is whole and on the disk."""

import hashlib
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Set
from contextlib import suppress
from functools import partial
from pathlib import Path

from bridge.workspace.errors import IncompleteRead
from bridge.workspace.journal.errors import SavedCopyDamaged
from bridge.workspace.journal.steps import Version

Advance = Callable[[int], None]

_CHUNK_BYTES = 2**20
_MOST_SINGLE_FLUSHES = 64


class Store:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        self._folder = folder
        self._unflushed: dict[str, Path] = {}

    def path_of(self, version: Version) -> Path:
        assert version.content
        return self._unflushed.get(version.content) or self._folder / version.content

    def can_restore(self, version: Version) -> bool:
        if version.kind != "file":
            return version.kind != "special"
        try:
            return bool(version.content) and self.path_of(version).stat().st_size == version.size
        except FileNotFoundError:
            return False

    def save(self, source: Path, version: Version, advance: Advance) -> Version:
        """Copy a file in, and return its version with the digest. The copy counts once `flush` has returned."""
        expected, copy = source.stat().st_size, self._folder / f"{secrets.token_hex(8)}.tmp"
        try:
            digest, size = _copy_and_hash(source, copy, advance)
            if size < expected:  # A cloud placeholder reports its full size and may read as empty.
                raise IncompleteRead(path=source.name, got=size, expected=expected)
            if not self.can_restore(saved := version._replace(size=size, content=digest)):
                self._unflushed[digest] = copy
                return saved
        except BaseException:
            copy.unlink(missing_ok=True)
            raise
        copy.unlink()
        return saved

    def flush(self) -> None:
        if not self._unflushed:
            return
        if sys.platform == "linux" and len(self._unflushed) > _MOST_SINGLE_FLUSHES:
            os.sync()  # Five times as fast as a flush for each of many small files.
        else:
            for copy in self._unflushed.values():
                _flush(copy, os.O_RDWR)
        while self._unflushed:
            digest, copy = self._unflushed.popitem()
            copy.replace(self._folder / digest)
        if sys.platform != "win32":
            _flush(self._folder, os.O_RDONLY)

    def discard_unflushed(self) -> None:
        while self._unflushed:
            self._unflushed.popitem()[1].unlink(missing_ok=True)

    def extract(self, version: Version, target: Path, name: str, advance: Advance) -> None:
        """Make `version` at a free path, with its permissions and its time."""
        assert version.content
        if version.kind == "link":
            target.symlink_to(version.content)
            return
        saved = self.path_of(version)
        if _copy_and_hash(saved, target, advance)[0] != version.content:
            saved.replace(saved.with_suffix(".damaged"))
            raise SavedCopyDamaged(name=name)
        os.utime(target, ns=(version.modified_ns, version.modified_ns))
        with suppress(OSError):  # Shares and USB drives often keep no permissions.
            target.chmod(version.mode)

    def modified_ns(self) -> int:
        return self._folder.stat().st_mtime_ns

    def free_bytes(self) -> int:
        return shutil.disk_usage(self._folder).free

    def sizes(self) -> dict[str, int]:
        sizes = {}
        for entry in os.scandir(self._folder):
            with suppress(FileNotFoundError):
                sizes[entry.name] = entry.stat().st_size
        return sizes

    def used_bytes(self, only: Set[str] | None = None) -> int:
        return sum(size for digest, size in self.sizes().items() if only is None or digest in only)

    def keep_only(self, digests: Set[str]) -> None:
        for path in list(self._folder.iterdir()):
            if path.stem not in digests:
                path.unlink()


def _copy_and_hash(source: Path, target: Path, advance: Advance) -> tuple[str, int]:
    digest = hashlib.sha256()
    with source.open("rb") as reader, open(target, "xb", opener=partial(os.open, mode=0o600)) as writer:
        while chunk := reader.read(_CHUNK_BYTES):
            digest.update(chunk)
            advance(writer.write(chunk))
        return digest.hexdigest(), writer.tell()


def _flush(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
