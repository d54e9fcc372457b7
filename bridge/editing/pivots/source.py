"""The cells that a pivot table draws on, as Excel reads them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, time, timedelta
from itertools import islice
from statistics import mode

from bridge.cells.address import Area
from bridge.cells.display import label_text
from bridge.cells.number_formats import epoch
from bridge.cells.region import Region
from bridge.cells.values import NUMBER, Cell, format_of, plain_type, with_format
from bridge.editing.pivots.items import Item
from bridge.editing.table import Table
from bridge.workbook.rows import DATE_FORMATS, as_stored
from bridge.workbook.workbook import Workbook

_SAMPLE = 100


@dataclass(frozen=True)
class Source:
    sheet: str
    area: Area
    """Its first row has the headings."""
    headings: list[str]
    """Empty for a column that has none."""
    columns: list[list[Item]]
    table_name: str | None = None
    """That of the Excel table which it is the whole of."""

    def narrowed(self, left: int, right: int) -> "Source":
        kept = slice(left - self.area.left, right - self.area.left + 1)
        return Source(self.sheet, replace(self.area, left=left, right=right), self.headings[kept], self.columns[kept])

    def cells(self, column: int) -> list[Item]:
        """By its number on the sheet."""
        return self.columns[column - self.area.left]

    def cell(self, row: int, column: int) -> Item:
        cells, index = self.cells(column), row - self.area.top - 1
        return cells[index] if index < len(cells) else None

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


def typed_records(table: Table) -> Iterator[tuple[int, dict[int, Cell]]]:
    """Each record's row, and by column its cells as a query reads them."""
    wanted, columns = set(table.rows), [each.index + 1 for each in table.found.columns]
    for row, record in zip(table.found.record_rows(), table.found.records(), strict=True):
        if row in wanted:
            yield row, dict(zip(columns, record, strict=True))


def usual_styles(workbook: Workbook, source: Source, columns: Iterable[int]) -> dict[int, int]:
    """For each of the columns that has numbers or dates, the style that most of its first ones have."""
    cells = Region(
        (source.sheet, row, column)
        for column in columns
        for row in islice((row for row, cell in source.rows_of(column) if isinstance(cell, float | date)), _SAMPLE)
    )
    found: dict[int, list[int]] = defaultdict(list)
    for (_, _, column), style in workbook.styles_of(cells):
        found[column].append(style)
    return {column: mode(styles) for column, styles in found.items()}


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
