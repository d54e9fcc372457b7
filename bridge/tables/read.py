"""Reading a sheet as a table of typed columns, or as plain cells."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path

from bridge.job import Job
from bridge.tables.address import OPEN, Area, address, sheet_and_cells
from bridge.tables.column import Column
from bridge.tables.errors import BadPage, RangeTooLarge
from bridge.tables.formats.detect import open_sheet
from bridge.tables.notes import percent_note, quote
from bridge.tables.sheet import Sheet
from bridge.tables.survey import survey
from bridge.tables.values import Cell, Percent, Value, spell

MAX_RANGE_CELLS = 200_000
_CELLS_NAMED = 30


@dataclass(frozen=True)
class Table:
    sheet: str | None
    sheets: list[str]
    columns: list[str]
    types: list[str]
    total_rows: int
    rows: list[list[Value]]
    notes: list[str]
    encoding: str | None


@dataclass(frozen=True)
class Cells:
    sheet: str | None
    sheets: list[str]
    cells: list[list[Value]]
    notes: list[str]
    encoding: str | None


def read_table(
    path: Path,
    job: Job,
    *,
    sheet: str | None = None,
    limit: int = 200,
    offset: int = 0,
    header_row: int | None = None,
    encoding: str | None = None,
) -> Table:
    """A page of the table's records. The types, the count and the notes come from all of them."""
    if limit < 0 or offset < 0:
        raise BadPage
    source = open_sheet(path, job, sheet, encoding)
    table = survey(source, header_row)
    start, stop = min(offset, table.total_rows), min(offset + limit, table.total_rows)
    with closing(table.records(start, stop)) as records:
        page = list(records)
    rows = [[spell(cell) for cell in record] for record in page]
    notes = [*table.notes, *_long_number_notes(table.columns, page)]
    if sheet is None and len(source.siblings) > 1 and (len(table.columns) < 2 or not table.total_rows):
        notes.append(f"The first sheet, {source.name}, holds little. The table may be on another.")
    if len(rows) < table.total_rows:
        shown = f"rows {start + 1:,} to {stop:,}" if rows else "none"
        notes.append(f"This is {shown} of {table.total_rows:,} rows. For a total, use query_tables; add none up.")
    return Table(
        sheet=source.name,
        sheets=list(source.siblings),
        columns=[column.name for column in table.columns],
        types=[column.kind for column in table.columns],
        total_rows=table.total_rows,
        rows=rows,
        notes=notes,
        encoding=source.encoding,
    )


def read_range(
    path: Path, job: Job, cell_range: str, *, sheet: str | None = None, encoding: str | None = None
) -> Cells:
    """The cells of a range such as A1:C3 as they stand: nothing is skipped, trimmed or converted."""
    sheet_name, cells_only = sheet_and_cells(cell_range)
    area = Area.parse(cells_only)
    source = open_sheet(path, job, sheet_name or sheet, encoding)
    with closing(source.rows()) as rows:
        grid = _cut(rows, area, cell_range)
    cells = [[spell(cell) for cell in row] for row in grid]
    notes = [*source.notes, *_range_notes(source, area, grid)]
    return Cells(source.name, list(source.siblings), cells, notes, source.encoding)


def every_row(path: Path, job: Job) -> Iterator[tuple[str | None, list[Value]]]:
    """The rows of all the sheets as they stand, each with its sheet's name."""
    names: Sequence[str | None] = open_sheet(path, job, None, None).siblings
    for name in names or [None]:
        with closing(open_sheet(path, job, name, None).rows()) as rows:
            yield from ((name, [spell(cell) for cell in row]) for row in rows)


def _cut(rows: Iterator[Sequence[Cell]], area: Area, cell_range: str) -> list[list[Cell]]:
    """The area as a full rectangle. An open side, as in A:C, ends with the sheet."""
    height = 0 if area.bottom == OPEN else area.bottom - area.top + 1
    width = 0 if area.right == OPEN else area.right - area.left + 1
    grid: list[list[Cell]] = []
    for row in islice(rows, area.top - 1, area.bottom):
        grid.append(list(row[area.left - 1 : area.right]))
        height, width = max(height, len(grid)), max(width, len(grid[-1]))
        if height * width > MAX_RANGE_CELLS:
            break
    if height * max(width, 1) > MAX_RANGE_CELLS:
        raise RangeTooLarge(cell_range=cell_range, limit=MAX_RANGE_CELLS)
    grid += [[] for _ in range(height - len(grid))]
    return [row + [""] * (width - len(row)) for row in grid]


def _long_number_notes(columns: Sequence[Column], page: list[list[Cell]]) -> Iterator[str]:
    for column, cells in zip(columns, zip(*page, strict=True), strict=False):
        if any(isinstance(cell, Decimal) and isinstance(spell(cell), str) for cell in cells):
            yield f"Column {quote(column.name)}: numbers with many digits are given as text, so that none is rounded."


def _range_notes(source: Sheet, area: Area, grid: list[list[Cell]]) -> Iterator[str]:
    percents = {
        address(row, column): cell
        for row, cells in enumerate(grid, area.top)
        for column, cell in enumerate(cells, area.left)
        if isinstance(cell, Percent)
    }
    if percents:
        yield f"{_some(list(percents))}: {percent_note(next(iter(percents.values())))}"
    if formulas := source.formulas(area):
        yield f"Formulas: {_some([f'{place} {formula}' for place, formula in formulas.items()], '; ')}"


def _some(items: list[str], separator: str = ", ") -> str:
    more = len(items) - _CELLS_NAMED
    return separator.join(items[:_CELLS_NAMED]) + (f" and {more:,} more" if more > 0 else "")
