"""Outlook's .msg file: a compound file with a stream for each long property (MS-OXMSG)."""

import re
import struct
from io import BytesIO
from typing import Any

from bridge.mail.outlook import BINARY, NAMED, Id, Item

_VALUE = re.compile(r"__substg1\.0_([0-9A-F]{4})([0-9A-F]{4})", re.IGNORECASE)
_PROPERTIES = "__properties_version1.0"
_NAME_ENTRIES = ["__nameid_version1.0", "__substg1.0_00030102"]
_EMBEDDED = "__substg1.0_3701000D"
_NEEDED = frozenset(Id)
_INTEGER, _TIME = 0x03, 0x40
_BEFORE_PROPERTIES = {"file": 32, "attached mail": 24, "other": 8}  # Bytes.


def read_msg(data: bytes) -> Item:
    import olefile

    with olefile.OleFileIO(BytesIO(data)) as file:
        if not file.exists(_PROPERTIES):
            raise ValueError("some other compound file")
        return _Reader(file).item(file.root, [], _BEFORE_PROPERTIES["file"])


class _Reader:
    def __init__(self, file: Any) -> None:
        self._file = file
        entries = self._read(_NAME_ENTRIES) if file.exists("/".join(_NAME_ENTRIES)) else b""
        named = struct.iter_unpack("<IHH", entries[: len(entries) // 8 * 8])
        self._ids = {0x8000 + index: NAMED + name for name, kind, index in named if not kind & 1}  # Odd ones are words.

    def item(self, storage: Any, path: list[str], header_bytes: int = _BEFORE_PROPERTIES["other"]) -> Item:
        item = Item()
        for child in sorted(storage.kids, key=lambda child: child.name.upper()):
            name, inside = child.name, [*path, child.name]
            if name == _PROPERTIES:
                rows = self._read(inside)[header_bytes:]
                for kind, key, value in struct.iter_unpack("<HH4x8s", rows[: len(rows) // 16 * 16]):
                    if kind in (_INTEGER, _TIME):
                        item.values[self._ids.get(key, key)] = kind, value
            elif name.startswith("__recip_version1.0_"):
                item.recipients.append(self.item(child, inside))
            elif name.startswith("__attach_version1.0_"):
                item.attachments.append(self.item(child, inside))
            elif name == _EMBEDDED and any(each.name == _PROPERTIES for each in child.kids):
                item.message = self.item(child, inside, _BEFORE_PROPERTIES["attached mail"])
            elif name == _EMBEDDED:  # An object in the body. A picture or a newer Office file is whole in one stream.
                whole = [each.name for each in child.kids if each.name.lower() in ("contents", "package")]
                item.values[Id.DATA] = BINARY, self._read([*inside, whole[0]]) if whole else b""
            elif found := _VALUE.fullmatch(name):
                kind, key = int(found[2], 16), int(found[1], 16)
                if (key := self._ids.get(key, key)) in _NEEDED:  # Damage to any other does no harm.
                    item.values[key] = kind, self._read(inside)
        return item

    def _read(self, path: list[str]) -> bytes:
        stream = self._file.openstream(path)
        data: bytes = stream.read()
        if len(data) < self._file.get_size(path):
            raise ValueError("the file is cut short")
        return data
