"""Reading a planned file's bytes in flat memory, wherever they come from."""

import io
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from bridge.job import Job
from bridge.workspace import archives, errors
from bridge.workspace.organizing.contents import Content, Member, OnDisk, Packed

_CHUNK_BYTES = 2**20
_MOST_OPEN_ARCHIVES = 16
_EARLIEST, _LATEST = (1980, 1, 1, 0, 0, 0), (2107, 12, 31, 23, 59, 58)
_COMPRESSED_ALREADY = frozenset(
    {".zip", ".7z", ".rar", ".gz", ".jpg", ".jpeg", ".png", ".heic", ".mp3", ".mp4", ".mov"}
)


class Streams:
    """Keeps the last few archives open. Close it before any file moves, since Windows won't move an open one."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._open: dict[Content, tuple[ZipFile, ExitStack]] = {}

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1][1].close()

    def chunks(self, content: Content) -> Iterator[bytes]:
        for chunk in self._read(content):
            self._job.check()
            yield chunk

    def write_to(self, content: Content, file: IO[bytes], advance: Callable[[int], None] = lambda _: None) -> None:
        if isinstance(content, Packed):
            self._pack(content, file, advance)
            return
        for chunk in self.chunks(content):
            file.write(chunk)
            advance(len(chunk))

    def archive(self, content: Content, name: str) -> ZipFile:
        if content not in self._open:
            with ExitStack() as stack:
                file = stack.enter_context(
                    io.FileIO(content.path) if isinstance(content, OnDisk) else self._spool(content)
                )
                opened = stack.enter_context(archives.open_zip(file, name))
                if isinstance(content, OnDisk):
                    archives.unlock(opened, content.path)
                self._open[content] = opened, stack.pop_all()
        self._open[content] = self._open.pop(content)
        if len(self._open) > _MOST_OPEN_ARCHIVES:
            self._open.pop(next(iter(self._open)))[1].close()
        return self._open[content][0]

    def _read(self, content: Content) -> Iterator[bytes]:
        if isinstance(content, Member):
            name = content.archive_name
            yield from archives.chunks(self.archive(content.archive, name), content.info, name)
            return
        with content.path.open("rb") if isinstance(content, OnDisk) else self._spool(content) as file:
            got = 0
            while chunk := file.read(_CHUNK_BYTES):
                got += len(chunk)
                yield chunk
        if isinstance(content, OnDisk) and got < content.size:
            raise errors.IncompleteRead(path=content.path.name, got=got, expected=content.size)

    @contextmanager
    def _spool(self, content: Content) -> Iterator[io.FileIO]:
        """An archive that is not on disk yet, such as one inside another, has to be somewhere to be sought in."""
        with tempfile.TemporaryFile() as file:
            self.write_to(content, file)
            file.flush()
            file.seek(0)
            with io.FileIO(file.fileno(), closefd=False) as raw:
                yield raw

    def _pack(self, packed: Packed, file: IO[bytes], advance: Callable[[int], None]) -> None:
        with ZipFile(file, "w") as archive:
            for name, content in packed.members.items():
                seconds = max((content or packed).modified_ns // 10**9, 0)
                info = ZipInfo(name, min(max(time.localtime(seconds)[:6], _EARLIEST), _LATEST))
                if content is None:
                    info.external_attr = 0o40755 << 16 | 0x10
                    archive.writestr(info, b"")
                    continue
                is_dense = PurePosixPath(name).suffix.lower() in _COMPRESSED_ALREADY
                info.compress_type = ZIP_STORED if is_dense else ZIP_DEFLATED
                info.external_attr = 0o100644 << 16
                info.file_size = content.size  # From this, zipfile knows when it needs Zip64.
                with archive.open(info, "w") as member:
                    for chunk in self.chunks(content):
                        member.write(chunk)
                        advance(len(chunk))
