"""What a zip archive holds, under names that are safe to write, and whether it may be unpacked."""

import io
import re
import stat
import struct
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from bridge.encoding import detect_encoding
from bridge.language import Text, size
from bridge.passwords.unlocking import zip_key
from bridge.passwords.zips import is_encrypted
from bridge.workspace import errors

MOST_BYTES = 20 * 10**9
MOST_MEMBERS = 50_000
_MOST_INDEX_BYTES = 16 * 2**20
_MEMBER_LIMIT = Text(f"{MOST_MEMBERS:,} files", f"{MOST_MEMBERS:,} 个文件")
_CHUNK_BYTES = 2**20
_UTF8_NAME, _STRONGLY_ENCRYPTED = 0x800, 0x40
_AES = 99  # In place of the method of compression.
_UNICODE_PATH_FIELD = 0x7075
_INDEX_ENTRY = b"PK\x01\x02"
_OTHER_KINDS = {b"Rar!": "RAR", b"7z\xbc\xaf": "7z", b"\x1f\x8b": "gzip"}
_CONSOLE_PAGES = {"windows-1252": "cp850", "windows-1251": "cp866"}
_ESCAPES = re.compile(r"^/.|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    info: ZipInfo
    is_folder: bool

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.info.external_attr >> 16)


class UnpackBudget:
    """The limits on unpacking, for a whole plan, so that archives inside archives can't multiply them."""

    def __init__(self) -> None:
        self._bytes = self._members = 0

    def spend(self, archive: ZipFile, name: str) -> None:
        self._bytes += sum(info.file_size for info in archive.infolist())
        self._members += len(archive.infolist())
        if self._bytes > MOST_BYTES:
            raise errors.ArchiveTooLarge(path=name, limit=size(MOST_BYTES))
        if self._members > MOST_MEMBERS:
            raise errors.ArchiveTooLarge(path=name, limit=_MEMBER_LIMIT)


class _IndexTooLong(Exception):
    pass


class _SmallReads(io.BufferedReader):
    """zipfile reads the whole index in one call and parses it before its members can be counted."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MOST_INDEX_BYTES:
            raise _IndexTooLong
        return super().read(size)


def open_zip(raw: io.FileIO, name: str) -> ZipFile:
    file = _SmallReads(raw)
    start = file.read(4)
    for signature, kind in _OTHER_KINDS.items():
        if start.startswith(signature):
            raise errors.OtherArchive(path=name, kind=kind)
    try:
        return ZipFile(file)
    except _IndexTooLong:
        raise errors.ArchiveTooLarge(path=name, limit=_MEMBER_LIMIT) from None
    except (BadZipFile, NotImplementedError, ValueError, struct.error):
        was_zip = start.startswith(b"PK") or (not start and name.lower().endswith(".zip"))
        raise (errors.ArchiveDamaged if was_zip else errors.NotAZip)(path=name) from None


def guess_encoding(archive: ZipFile) -> str:
    """Guess the encoding of the names for which the archive states none, from all of them together."""
    names = b"\n".join(
        name for name in map(_stated_name, archive.infolist()) if isinstance(name, bytes) and not name.isascii()
    )
    detected = ((detect_encoding(names) if names else None) or "utf-8").lower()
    if detected not in _CONSOLE_PAGES:
        return detected
    # No archiver writes these pages. Windows uses the console's, and one short Chinese name can pass for either.
    return "gb18030" if "\ufffd" not in names.decode("gb2312", "replace") else _CONSOLE_PAGES[detected]


def entries(archive: ZipFile, name: str, encoding: str) -> list[Entry]:
    """Everything but what macOS adds for itself."""
    found = []
    for info in archive.infolist():
        # A wrong length makes one entry swallow the next, and zipfile would lose that file without a word.
        if info.header_offset < 0 or _INDEX_ENTRY in info.extra + info.comment:
            raise errors.ArchiveDamaged(path=name)
        written = _name(info, name, encoding)
        # Only once decoded: in GBK the second byte of a character may be that of a backslash.
        path = written.replace("\\", "/")
        if _ESCAPES.search(path):
            raise errors.ArchiveEscapes(path=name, member=written[:200])
        parts = tuple(part for part in path.split("/") if part not in ("", "."))
        if parts and "__MACOSX" not in parts and parts[-1] != ".DS_Store":
            _check_readable(info, name)
            found.append(Entry(parts, info, is_folder=path.endswith("/")))
    return found


def modified(info: ZipInfo) -> float:
    return time.mktime((*info.date_time, 0, 0, -1))


def unlock(archive: ZipFile, path: Path) -> None:
    """It may wait for the user to type the password."""
    if encrypted := list(filter(is_encrypted, archive.infolist())):
        for info in encrypted:
            _check_readable(info, path.name)
        archive.setpassword(zip_key(path))


def chunks(archive: ZipFile, info: ZipInfo, name: str) -> Iterator[bytes]:
    got = 0
    try:
        with archive.open(info) as member:
            while chunk := member.read(_CHUNK_BYTES):
                got += len(chunk)
                yield chunk
    except (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error):
        raise errors.ArchiveDamaged(path=name) from None
    except RuntimeError:  # This member has a password of its own.
        raise errors.ArchiveLocked(path=name) from None
    if got != info.file_size:  # zipfile stops at the declared size, so only too few bytes can pass its checksum.
        raise errors.ArchiveDamaged(path=name)


def _check_readable(info: ZipInfo, name: str) -> None:
    if info.compress_type == _AES or info.flag_bits & _STRONGLY_ENCRYPTED:
        raise errors.ArchiveLocked(path=name)
    # zipfile expands bzip2 and LZMA with no bound on memory, whatever size is declared.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise errors.UnusualCompression(path=name)


def _name(info: ZipInfo, archive_name: str, encoding: str) -> str:
    stated = _stated_name(info)
    try:
        return stated.decode(encoding) if isinstance(stated, bytes) else stated
    except (ValueError, LookupError):
        raise errors.NamesUnreadable(path=archive_name, encoding=encoding) from None


def _stated_name(info: ZipInfo) -> str | bytes:
    """The name, or its bytes where the archive does not say how to read them."""
    if info.flag_bits & _UTF8_NAME:
        return info.orig_filename
    raw, extra = info.orig_filename.encode("cp437"), info.extra
    while len(extra) >= 4:
        kind, length = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + length], extra[4 + length :]
        # The checksum shows that no program has renamed the member since the field was written.
        if kind == _UNICODE_PATH_FIELD and field[:5] == struct.pack("<BI", 1, zlib.crc32(raw)) and field[5:]:
            return field[5:].decode(errors="replace")
    return raw
