"""Characters that XML forbids. A workbook spells them like _x000D_, and a document does without them."""

import re
from html import escape

_ESCAPE = re.compile(r"_x(?![Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_NOT_IN_XML = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c]")


def storable(text: str) -> str:
    """With every kind of line break as a plain one."""
    return _LINE_BREAK.sub("\n", _NOT_IN_XML.sub("", text))


def escaped(text: str) -> str:
    return escape(escape_controls(text), quote=False)


def escape_controls(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def unescape_controls(text: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text
