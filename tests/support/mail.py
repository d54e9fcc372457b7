"""Mail as programs save it: .eml, Outlook's .msg, and winmail.dat."""

import struct
from email.message import EmailMessage

_END, _FREE, _SECTOR, _MINI_SECTOR, _MINI_CUTOFF = 0xFFFFFFFE, 0xFFFFFFFF, 512, 64, 4096


def eml(attachments=(), sender="张三 <zhang@example.cn>", subject="报表", body="请查收。", day=4, html=None):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, "caiwu@example.cn", subject
    mail["Date"] = f"{day} Mar 2025 09:30:00 +0800"
    mail.set_content(body, cte="base64")
    if html:
        mail.add_alternative(html, subtype="html")
    for name, content in attachments.items() if isinstance(attachments, dict) else attachments:
        data = content if isinstance(content, bytes) else content.encode()
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    return mail.as_bytes()


def msg(properties, recipients=(), attachments=(), codec=None, named=()):
    """Properties are by id. With a `codec`, texts are ANSI. `named` are the ids that 0x8000 and on stand for."""
    entries = b"".join(struct.pack("<IHH", name, 6, index) for index, name in enumerate(named))
    tree = _storage(properties, codec, 32) | {"__nameid_version1.0": {"__substg1.0_00030102": entries}}
    return compound_file(tree | _children(recipients, attachments, codec))


def attached_msg(properties, attachments=()):
    return {0x3705: 5, 0x3701: _storage(properties, None, 24) | _children((), attachments, None)}


def _children(recipients, attachments, codec):
    lists = (("recip", recipients), ("attach", attachments))
    return {
        f"__{kind}_version1.0_#{at:08X}": _storage(each, codec, 8)
        for kind, some in lists
        for at, each in enumerate(some)
    }


def _storage(properties, codec, header_bytes):
    rows, streams = bytes(header_bytes), {}
    for key, value in properties.items():
        if isinstance(value, int):
            rows += struct.pack("<HHIQ", 0x40 if value > 2**32 else 0x03, key, 6, value)
        elif isinstance(value, str):
            streams[f"__substg1.0_{key:04X}{'001E' if codec else '001F'}"] = value.encode(codec or "utf-16-le")
        else:
            streams[f"__substg1.0_{key:04X}{'000D' if isinstance(value, dict) else '0102'}"] = value
    return streams | {"__properties_version1.0": rows}


def compound_file(tree):
    """Of nested dicts, whose bytes are streams."""
    sectors, fat, mini, mini_fat, entries = bytearray(), [], bytearray(), [], []

    def store(data, space, table, size):
        first, count = len(table), -(-len(data) // size)
        space += data.ljust(count * size, b"\0")
        table += [*range(first + 1, first + count), _END][:count]
        return first if count else _END

    def add(name, value):
        entries.append(entry := {"name": name, "kind": 1, "next": _FREE, "child": _FREE, "start": 0, "size": 0})
        number = len(entries) - 1
        if isinstance(value, bytes):
            place = (mini, mini_fat, _MINI_SECTOR) if len(value) < _MINI_CUTOFF else (sectors, fat, _SECTOR)
            entry.update(kind=2, start=store(value, *place), size=len(value))
            return number
        for child in sorted(value, key=lambda child: (len(child), child.upper()), reverse=True):
            at = add(child, value[child])
            entries[at]["next"], entry["child"] = entry["child"], at
        return number

    def numbers(values):
        return struct.pack(f"<{len(values)}I", *values).ljust(-(-len(values) // 128) * _SECTOR, b"\xff")

    add("Root Entry", tree)
    entries[0].update(kind=5, start=store(bytes(mini), sectors, fat, _SECTOR), size=len(mini))
    first_mini_fat = store(numbers(mini_fat), sectors, fat, _SECTOR)
    directory = b""
    for each in entries:
        name = f"{each['name']}\0".encode("utf-16-le")
        links = (_FREE, each["next"], each["child"])
        directory += struct.pack(
            "<64sHBB3I36xIQ", name, len(name), each["kind"], 1, *links, each["start"], each["size"]
        )
    first_entry, fat_sectors = store(directory, sectors, fat, _SECTOR), len(fat) // 127 + 1
    counts = (fat_sectors, first_entry, 0, _MINI_CUTOFF, first_mini_fat, -(-len(mini_fat) // 128), _END, 0)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x8I", 0x3E, 3, 0xFFFE, 9, 6, *counts)
    header += struct.pack(f"<{fat_sectors}I", *range(len(fat), len(fat) + fat_sectors))
    return header.ljust(_SECTOR, b"\xff") + sectors + numbers(fat + [0xFFFFFFFD] * fat_sectors)


def winmail(body, attachments):
    """From a Chinese Outlook, which gives each file a short name, and its real one among its properties."""

    def attribute(level, key, value):
        return struct.pack("<BII", level, key, len(value)) + value + struct.pack("<H", sum(value) % 2**16)

    data = b"\x78\x9f\x3e\x22\0\0" + attribute(1, 0x69007, struct.pack("<II", 936, 0))
    data += attribute(1, 0x2800C, body.encode("gbk"))
    for name, content in attachments.items():
        long_name = f"{name}\0".encode("gbk")
        properties = struct.pack("<IHHIHHII", 2, 3, 0x3705, 1, 0x1E, 0x3707, 1, len(long_name)) + long_name
        data += attribute(2, 0x69002, bytes(14)) + attribute(2, 0x18010, b"FILE~1.DAT\0")
        data += attribute(2, 0x6800F, content) + attribute(2, 0x69005, properties + bytes(-len(long_name) % 4))
    return data
