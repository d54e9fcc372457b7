"""The fonts that are compiled into office2pdf's library.

One, the regular weight of New Computer Modern's text face, is under the GPL. Equations are set in other fonts of that
family, and the library passes over a font that it can't read, so the build overwrites that one with zeros.
"""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from fontTools.ttLib import TTFont

LIBRARY = "office2pdf/_native*"

# A font starts with its flavour and its number of tables, and then has a tag, a sum, a start and a length for each.
_HEADER = re.compile(rb"(?:OTTO|\x00\x01\x00\x00)\x00([\x08-\x20]).{6}(?=[A-Z][A-Z/2 ]{3})", re.DOTALL)
_TABLE = struct.Struct(">4s4xII")
_COPYRIGHT, _FULL_NAME, _LICENCE = 0, 4, 13  # The numbers of those entries in a font's table of names.


@dataclass(frozen=True)
class EmbeddedFont:
    name: str
    notice: str
    start: int
    length: int


def fonts_in(library: bytes) -> Iterator[EmbeddedFont]:
    for header in _HEADER.finditer(library):
        tables = _TABLE.iter_unpack(library[header.end() : header.end() + ord(header[1]) * _TABLE.size])
        ends = {tag: start + length for tag, start, length in tables}
        if b"name" in ends:
            length = max(ends.values())
            names = TTFont(BytesIO(library[header.start() : header.start() + length]))["name"]
            notice = "\n".join(filter(None, map(names.getDebugName, (_COPYRIGHT, _LICENCE))))
            yield EmbeddedFont(names.getDebugName(_FULL_NAME), notice, header.start(), length)


def copy_without_gpl_fonts(library: Path, folder: Path) -> Path:
    content = bytearray(original := library.read_bytes())
    for font in fonts_in(original):
        if "GPL" in font.notice:
            content[font.start : font.start + font.length] = bytes(font.length)
    (copy := folder / library.name).write_bytes(content)
    return copy
