"""Where a table stands on its sheet, and what stands around it."""

from collections.abc import Sequence
from contextlib import closing
from itertools import islice

from bridge.cells.address import OPEN, Area, column_letters
from bridge.tables.blocks import BLOCK_ROWS, Line
from bridge.tables.describing.grid import Facts, given, grid_of, lines_in, look_alikes
from bridge.tables.describing.ranges import rows_named
from bridge.tables.find import FoundTable
from bridge.tables.sheet import Sheet

_MOST_ROWS_OUTSIDE, _MOST_CELLS_OUTSIDE = 20, 120
_MOST_ROW_RANGES = 200


def area_of(table: FoundTable) -> Area | None:
    """Its header and its records."""
    if not table.columns:
        return None
    top = table.header.lines[0].number if table.header.lines else table.header.body_start
    return Area(top, table.columns[0].index + 1, max(table.last_row, top), table.columns[-1].index + 1)


def places_of(table: FoundTable, sheet: Sheet, page: Sequence[Line], *, is_first_page: bool) -> Facts:
    """`sheet` is the whole sheet, of which the table may have been found in a part."""
    others = _lines_outside(table, sheet) if is_first_page else []
    shown, cells = list[Line](), 0
    for line in others[:_MOST_ROWS_OUTSIDE]:
        if (cells := cells + len(line.filled)) > _MOST_CELLS_OUTSIDE:
            break
        shown.append(line)
    return given(
        table=str(area_of(table) or ""),
        header_row=table.header.lines[-1].number if table.header.lines else None,
        letters={column_letters(column.index + 1): column.name for column in table.columns},
        row_numbers=rows_named((line.number for line in page), _MOST_ROW_RANGES),
        outside=grid_of(shown),
        more_rows_outside=rows_named(line.number for line in others[len(shown) :]),
    ) | look_alikes(sheet, [*page, *shown])


def _lines_outside(table: FoundTable, sheet: Sheet) -> list[Line]:
    """A long table is not read again for its footnotes, which its notes quote."""
    header = {line.number for line in table.header.lines}
    if table.total_rows > BLOCK_ROWS:
        above = Area(1, 1, min(header, default=table.header.body_start) - 1, OPEN)
        return [*lines_in(sheet, above), *table.totals] if above.bottom else list(table.totals)
    with closing(table.lines()) as records:
        inside = header | {line.number for line in records}
    with closing(lines_in(sheet, Area(1, 1, OPEN, OPEN))) as lines:
        others = (line for line in lines if line.number not in inside and any(map(_shows, line.cells)))
        return list(islice(others, BLOCK_ROWS))


def _shows(cell: object) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())
