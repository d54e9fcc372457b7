"""A form's tick box or drop-down list, as a .doc stores it (FFData in [MS-DOC]). Word's HTML and XML copy that."""

import struct

_SIGNATURE = b"\xff" * 4
_TICK_BOX, _DROP_DOWN = 1, 2
_AS_DEFAULT = 25
_TEXTS_BEFORE_CHOICES = 5  # A format, two kinds of help and two macros.


def form_field_text(data: bytes | memoryview) -> str:
    """What it shows. Empty if it is of another kind, or damaged."""
    try:
        signature, bits = struct.unpack_from("<4sH", data)
        kind, chosen = bits & 3, bits >> 2 & 31
        if signature != _SIGNATURE or kind not in (_TICK_BOX, _DROP_DOWN):
            return ""
        at = _end_of_text(data, 10) + 2  # Its name, and the zero that ends it.
        chosen = _number(data, at) if chosen == _AS_DEFAULT else chosen
        if kind == _TICK_BOX:
            return "☑" if chosen else "☐"
        at += 2
        for _ in range(_TEXTS_BEFORE_CHOICES):
            at = _end_of_text(data, at) + 2
        if chosen >= _number(data, at + 2):
            return ""
        at += 6
        for _ in range(chosen):
            at = _end_of_text(data, at)
        return bytes(data[at + 2 : _end_of_text(data, at)]).decode("utf-16-le", "replace")
    except struct.error:
        return ""


def _end_of_text(data: bytes | memoryview, start: int) -> int:
    return start + 2 + 2 * _number(data, start)


def _number(data: bytes | memoryview, at: int) -> int:
    return int(struct.unpack_from("<H", data, at)[0])
