"""Zips with the traditional kind of password (ZipCrypto), as Alipay and banks send their bills."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.job import Job
from bridge.passwords.spellings import in_bytes

if TYPE_CHECKING:
    from zipfile import ZipInfo

_CHUNK_BYTES = 2**18


def is_encrypted(member: "ZipInfo") -> bool:
    return bool(member.flag_bits & 0x1)


def key_for(path: Path, password: str, job: Job) -> bytes | None:
    """The password in the encoding that opens the zip. None if it is wrong.

    One wrong password in 256 passes the zip's own check, so its smallest file is read through to its checksum."""
    from zipfile import BadZipFile, ZipFile

    with ZipFile(path) as archive:
        smallest = min(filter(is_encrypted, archive.infolist()), key=lambda each: (not each.file_size, each.file_size))
        for key in in_bytes(password):
            with suppress(BadZipFile, EOFError, RuntimeError, zlib.error), archive.open(smallest, pwd=key) as member:
                while member.read(_CHUNK_BYTES):
                    job.check()
                return key
    return None
