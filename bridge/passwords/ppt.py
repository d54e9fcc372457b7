"""Decrypting a .ppt. msoffcrypto garbles slides that are stored out of order, and leaves pictures encrypted."""

import struct
from collections.abc import Callable
from io import BytesIO
from typing import Any

import olefile
from msoffcrypto.format.ppt97 import construct_persistobjectdirectory
from msoffcrypto.method.rc4_cryptoapi import DocumentRC4CryptoAPI

_HEADER = struct.Struct("<HHI")  # Of a record: its version and instance, its type, and its length.
_NOT_ENCRYPTED = 0xE391C05F
_PLAIN_EDIT_LENGTH = 0x1C  # Without the field that names the record of the encryption.
_ENCRYPTION = 0x2F14
_METAFILES = (0xF01A, 0xF01B, 0xF01C)


def decrypted_presentation(content: bytes, office: Any) -> bytes:
    """`office` is msoffcrypto's file, which has accepted the password."""

    def decrypt(data: bytes | bytearray, block: int = 0) -> bytes:
        key = office.key, office.salt, office.keySize
        return bytes(DocumentRC4CryptoAPI.decrypt(*key, BytesIO(data), len(data), block).read())

    streams = olefile.OleFileIO(file := BytesIO(content), write_mode=True)
    user, records = (bytearray(streams.openstream(name).read()) for name in ("Current User", "PowerPoint Document"))
    for number, at in construct_persistobjectdirectory(office.data).items():
        version, kind, length = _HEADER.unpack_from(records, at)
        if (version, kind) == (0xF, _ENCRYPTION):
            _HEADER.pack_into(records, at, 0, 0, length)
        else:
            end = at + _HEADER.size + _HEADER.unpack(decrypt(records[at : at + _HEADER.size], number))[2]
            records[at:end] = decrypt(records[at:end], number)
    (last_edit,) = struct.unpack_from("<I", user, 16)
    struct.pack_into("<I", records, last_edit + 4, _PLAIN_EDIT_LENGTH)
    struct.pack_into("<I", user, 12, _NOT_ENCRYPTED)
    streams.write_stream("Current User", bytes(user))
    streams.write_stream("PowerPoint Document", bytes(records))
    if streams.exists("Pictures") and streams.get_size("Pictures"):
        streams.write_stream("Pictures", decrypted_pictures(streams.openstream("Pictures").read(), decrypt))
    return file.getvalue()


def decrypted_pictures(stream: bytes, decrypt: Callable[[bytes], bytes]) -> bytes:
    """Each field of a picture's record is encrypted by itself."""
    source, plain = BytesIO(stream), bytearray()
    while len(header := source.read(_HEADER.size)) == _HEADER.size:
        plain += (header := decrypt(header))
        instance, kind, length = _HEADER.unpack(header)
        record, ids = BytesIO(source.read(length)), [16, 16] if instance & 0x10 else [16]
        for size in (*ids, 34 if kind in _METAFILES else 1, length):
            plain += decrypt(record.read(size))
    return bytes(plain + header)
