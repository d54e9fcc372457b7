"""The older kind of drawing, which has the boxes of comments and the form controls.

It is handled as text, since Excel does not always write it as well-formed XML.
"""

import re
from collections.abc import Callable

from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.package import Package

SHAPE = re.compile(r"(?s)<(\w+:|)shape\b[^>]*(?<!/)>.*?</\1shape>")

_ROW, _COLUMN = (re.compile(rf"(<(?:\w+:)?{name}>)\s*(\d+)") for name in ("Row", "Column"))


def read(package: Package, part: str) -> str:
    return package.read(part).decode(errors="surrogateescape")


def write(package: EditablePackage, part: str, text: str) -> None:
    package.put(part, text.encode(errors="surrogateescape"))


def substitute(
    package: EditablePackage, sheet_part: str, pattern: re.Pattern[str], change: Callable[[re.Match[str]], str]
) -> None:
    """In each such drawing of a sheet."""
    for part in package.linked(sheet_part, "vmlDrawing"):
        if (new := pattern.sub(change, old := read(package, part))) != old:
            write(package, part, new)


def cell_of(shape: str) -> tuple[int, int] | None:
    """The row and column of the comment whose box it is. A control has none."""
    row, column = _ROW.search(shape), _COLUMN.search(shape)
    return (int(row[2]) + 1, int(column[2]) + 1) if row and column else None


def with_cell(shape: str, row: int, column: int) -> str:
    return _COLUMN.sub(rf"\g<1>{column - 1}", _ROW.sub(rf"\g<1>{row - 1}", shape))
