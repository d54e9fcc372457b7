"""The cells that a pivot table draws on, as Excel reads them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import time, timedelta

from bridge.cells.address import Area
from bridge.cells.display import label_text
from bridge.cells.number_formats import epoch
from bridge.cells.region import Region
from bridge.cells.values import NUMBER, Cell, format_of, plain_type, with_format
from bridge.editing.pivots.items import Item
from bridge.workbook.rows import DATE_FORMATS, as_stored
from bridge.workbook.workbook import Workbook


@dataclass(frozen=True)
class Source:
    sheet: str
    area: Area
    """Its first row has the headings."""
    headings: list[str]
    """Empty for a column that has none."""
    columns: list[list[Item]]

    def narrowed(self, left: int, right: int) -> "Source":
        kept = slice(left - self.area.left, right - self.area.left + 1)
        return Source(self.sheet, replace(self.area, left=left, right=right), self.headings[kept], self.columns[kept])

    def cells(self, column: int) -> list[Item]:
        """By its number on the sheet."""
        return self.columns[column - self.area.left]

    def rows_of(self, column: int) -> Iterable[tuple[int, Item]]:
        return enumerate(self.cells(column), self.area.top + 1)

    def field_names(self) -> list[str]:
        names: list[str] = []
        for heading in self.headings:
            names.append(unused_name(heading, names))
        return names


def read_source(workbook: Workbook, sheet: str, area: Area) -> Source:
    """The empty rows at its end, of which whole columns have a million, count as one record, as they do in Excel."""
    found: list[list[Item]] = [[] for _ in range(area.width)]
    for (_, row, column), cell in workbook.read(Region.of_area(sheet, area)):
        cells = found[column - area.left]
        if gap := row - area.top - len(cells):
            cells += [None] * gap
        cells.append(cell if type(cell) is str else _as_item(cell, workbook))
    height = min(max(*map(len, found), 1) + 1, area.height)
    headings = ["" if not cells or cells[0] is None else label_text(cells[0]) for cells in found]
    return Source(sheet, area, headings, [(cells + [None] * (height - len(cells)))[1:] for cells in found])


def unused_name(name: str, taken: Sequence[str]) -> str:
    """Excel numbers a repeated heading from 2."""
    known = {each.casefold() for each in taken}
    names = (name, *(f"{name}{number}" for number in range(2, len(taken) + 2)))
    return next(each for each in names if each.casefold() not in known)


def _as_item(cell: Cell, workbook: Workbook) -> Item:
    if isinstance(cell, time | timedelta):
        days = as_stored(cell, epoch(workbook.is_1904))
        code = format_of(cell) or DATE_FORMATS[plain_type(type(cell))]
        if not isinstance(days, NUMBER):  # It is negative.
            days = cell / timedelta(1) if isinstance(cell, timedelta) else 0
        return with_format(float(days), code)
    return float(cell) if isinstance(cell, NUMBER) and not isinstance(cell, float | bool) else cell
