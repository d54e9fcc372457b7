"""How large a sheet's columns and rows are in pixels, for placing things above its cells."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area
from bridge.ooxml import xml
from bridge.workbook.sheet_xml import attributes_of, row_start
from bridge.workbook.worksheet import Worksheet, columns_of

PIXELS_PER_CHARACTER = 7  # Of the usual fonts, at their usual size.

_PIXELS_PER_POINT = 96 / 72
_SIZED_ROW = re.compile(rf"{row_start()}([^>]*\s(?:ht|hidden)=[^>]*)>")


class Ruler:
    """Measures along a sheet's rows or its columns, either of which is a line."""

    def __init__(self, usual: float, sizes: Mapping[int, float], last: int) -> None:
        self._usual, self._last, self._lines = usual, last, sorted(sizes)
        self._extras = list(accumulate((sizes[line] - usual for line in self._lines), initial=0.0))

    def start(self, line: int) -> float:
        return (line - 1) * self._usual + self._extras[bisect_left(self._lines, line)]

    def length(self, first: int, last: int) -> float:
        return self.start(last + 1) - self.start(first)

    def line_at(self, pixels: float) -> int:
        return max(bisect_right(range(1, self._last + 1), pixels, key=self.start), 1)


@dataclass(frozen=True)
class Box:
    """From the sheet's top left corner."""

    top: float
    left: float
    width: float
    height: float

    @classmethod
    def of(cls, cells: Area, rows: Ruler, columns: Ruler) -> "Box":
        width, height = columns.length(cells.left, cells.right), rows.length(cells.top, cells.bottom)
        return cls(rows.start(cells.top), columns.start(cells.left), width, height)

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def right(self) -> float:
        return self.left + self.width

    def cells(self, rows: Ruler, columns: Ruler) -> Area:
        """Those that it covers, by more than a hair."""
        top, left = rows.line_at(self.top + 1), columns.line_at(self.left + 1)
        return Area(top, left, max(rows.line_at(self.bottom - 1), top), max(columns.line_at(self.right - 1), left))


def column_ruler(sheet: Worksheet) -> Ruler:
    usual, sizes = sheet.usual_width, dict[int, float]()
    for each in sheet.find("cols", "col"):
        width = 0 if xml.is_on([each], "hidden") else float(each.get("width") or usual)
        sizes |= dict.fromkeys(columns_of(each), width * PIXELS_PER_CHARACTER)
    return Ruler(usual * PIXELS_PER_CHARACTER, sizes, MAX_COLUMNS)


def row_ruler(sheet: Worksheet, chunks: Iterable[str]) -> Ruler:
    usual, sizes = sheet.usual_height, {}
    for row, text in (found for chunk in chunks for found in _SIZED_ROW.findall(chunk)):
        given = attributes_of(text)
        height = 0 if given.get("hidden") in ("1", "true") else float(given.get("ht") or usual)
        sizes[int(row)] = height * _PIXELS_PER_POINT
    return Ruler(usual * _PIXELS_PER_POINT, sizes, MAX_ROWS)
