"""A sheet held whole for comparing: its settled cells, its formulas and its headings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

from bridge.cells.address import EVERY_CELL, column_number
from bridge.cells.values import Value
from bridge.comparison.likeness import settler
from bridge.comparison.sources import Source
from bridge.ooxml.package import is_xlsx_inside
from bridge.tables.lines import every_line
from bridge.tables.sheet import Sheet

_ADDRESS = re.compile(r"([A-Z]+)(\d+)")


@dataclass(frozen=True, eq=False)
class Page:
    """Rows count from 1, as on the sheet, and columns from 0. Empty rows are left out."""

    name: str | None
    rows: dict[int, tuple[Value, ...]]
    formulas: dict[int, dict[int, str]]
    headings: dict[int, str]
    header_row: int
    """The first of the header's rows. Above it stand titles, which do not move with the columns."""

    @cached_property
    def width(self) -> int:
        return max(map(len, self.rows.values()), default=0)

    def value(self, row: int, column: int | None) -> Value:
        cells = self.rows[row]
        return cells[column] if column is not None and column < len(cells) else None

    def formula(self, row: int, column: int | None) -> str | None:
        return self.formulas[row].get(column) if column is not None and row in self.formulas else None


def has_formulas(source: Source) -> bool:
    """Whether the reader can see them in this kind of file."""
    return is_xlsx_inside(source.reference.file.path)


def pages_of(source: Source, *, with_formulas: bool) -> Iterator[Page]:
    first = source.open(source.reference.sheet)
    names: Sequence[str | None] = first.siblings if source.reference.sheet is None else ()
    for name in names or [first.name]:
        sheet = first if name == first.name else source.open(name)
        yield _page(sheet, source, sheet.formulas(source.reference.area or EVERY_CELL) if with_formulas else {})


def _page(sheet: Sheet, source: Source, by_address: Mapping[str, str]) -> Page:
    table = source.table(sheet)
    typed = {column.index: settler(column, is_workbook=bool(sheet.name)) for column in table.columns}
    loose = settler(is_workbook=bool(sheet.name))
    rows: dict[int, tuple[Value, ...]] = {}
    with closing(every_line(source.reference.table_in(sheet).rows())) as lines:
        for line in lines:
            settlers = typed if line.number >= table.header.body_start else {}
            rows[line.number] = tuple([settlers.get(at, loose)(cell) for at, cell in enumerate(line.cells)])
            source.hold(max(len(line.cells) - len(typed), 0))
    formulas: dict[int, dict[int, str]] = {}
    for place, formula in by_address.items():
        [(letters, digits)] = _ADDRESS.findall(place)
        row, column = int(digits), column_number(letters)
        formulas.setdefault(row, {})[column - 1] = formula
        if column > len(cells := rows.get(row, ())):  # Its result is empty text.
            rows[row] = cells + (None,) * (column - len(cells))
    header_row = table.header.lines[0].number if table.header.lines else 0
    return Page(sheet.name, dict(sorted(rows.items())), formulas, table.header.labels, header_row)
