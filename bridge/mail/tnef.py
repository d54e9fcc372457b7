"""winmail.dat, in which Outlook sends a rich text mail with its attachments (MS-OXTNEF)."""

from io import BytesIO

from bridge.mail.outlook import ANSI, BINARY, NAMED, OBJECT, UNICODE, Id, Item

SIGNATURE = b"\x78\x9f\x3e\x22"
_NEXT_ATTACHMENT, _PROPERTY_LISTS = 0x9002, (0x9003, 0x9005)
_ATTRIBUTES = {0x8004: Id.SUBJECT, 0x800C: Id.BODY, 0x800F: Id.DATA, 0x8010: Id.SHORT_FILE_NAME, 0x9007: Id.CODE_PAGE}
_SIZES = {0x05: 8, 0x06: 8, 0x07: 8, 0x14: 8, 0x40: 8, 0x48: 16}  # By type. Other fixed values take four bytes.
_SEVERAL, _GUID_BYTES = 0x1000, 16


class _Stream(BytesIO):
    def take(self, length: int) -> bytes:
        if len(data := self.read(length)) < length:
            raise ValueError("it is cut short")
        return data

    def number(self, length: int = 4) -> int:
        return int.from_bytes(self.take(length), "little")

    def counted(self) -> bytes:
        """A value that follows its length, and is padded to four bytes."""
        data = self.take(self.number())
        self.read(-len(data) % 4)
        return data


def read_tnef(data: bytes) -> Item:
    stream, message = _Stream(data), Item()
    stream.take(len(SIGNATURE) + 2)
    while (level := stream.read(1)) in (b"\x01", b"\x02"):
        attribute, value, _checksum = stream.number() & 0xFFFF, stream.take(stream.number()), stream.take(2)
        if attribute == _NEXT_ATTACHMENT:
            message.attachments.append(Item())
        item = message if level == b"\x01" else message.attachments[-1]
        if attribute in _ATTRIBUTES:
            item.values[_ATTRIBUTES[attribute]] = ANSI, value
        elif attribute in _PROPERTY_LISTS:
            _read_properties(_Stream(value), item)
    return message


def _read_properties(stream: _Stream, item: Item) -> None:
    for _ in range(stream.number()):
        kind, key = stream.number(2), stream.number(2)
        if key >= 0x8000:
            stream.take(_GUID_BYTES)
            if stream.number():  # It is named by a word, as none of those that are read is.
                stream.counted()
            else:
                key = NAMED + stream.number()
        is_counted = kind & ~_SEVERAL in (ANSI, UNICODE, BINARY, OBJECT)
        for _ in range(stream.number() if is_counted or kind & _SEVERAL else 1):
            value = stream.counted() if is_counted else stream.take(_SIZES.get(kind & ~_SEVERAL, 4))
            if kind == OBJECT and value.startswith(SIGNATURE, _GUID_BYTES):
                item.message = read_tnef(value[_GUID_BYTES:])
            item.values[key] = kind, value[_GUID_BYTES:] if kind == OBJECT else value
