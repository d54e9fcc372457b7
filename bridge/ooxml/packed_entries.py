"""Copying an entry from one zip to another as it is packed, which zipfile has no call for."""

import struct
from zipfile import BadZipFile, ZipFile, ZipInfo

from bridge.signatures import ZIP

_LOCAL_HEADER = struct.Struct("<4s22xHH")  # Its signature, and the lengths of the name and the extras that follow it.


def copy_packed(source: ZipFile, name: str, target: ZipFile) -> None:
    """No entry of the target may be open."""
    assert source.fp
    assert target.fp
    old = source.getinfo(name)
    source.fp.seek(old.header_offset)
    signature, *lengths = _LOCAL_HEADER.unpack(source.fp.read(_LOCAL_HEADER.size))
    source.fp.seek(sum(lengths), 1)
    packed = source.fp.read(old.compress_size)
    if signature != ZIP or len(packed) != old.compress_size:
        raise BadZipFile(f"{name} is cut off")

    new = ZipInfo(name)
    new.compress_type, new.CRC = old.compress_type, old.CRC
    new.compress_size, new.file_size = old.compress_size, old.file_size
    new.header_offset = target.fp.seek(target.start_dir)
    target.fp.write(new.FileHeader() + packed)
    target.start_dir = target.fp.tell()
    target.filelist.append(new)
    target.NameToInfo[new.filename] = new
