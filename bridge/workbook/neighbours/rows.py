"""Rows that are written directly under a table: more records, or its totals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, takewhile

from bridge.cells.address import Area
from bridge.cells.number_formats import is_date
from bridge.cells.values import NUMBER
from bridge.formulas.runs import Formula
from bridge.workbook.changes import Content
from bridge.workbook.neighbours.columns import NewColumns
from bridge.workbook.neighbours.number_formats import COUNTS
from bridge.workbook.neighbours.surroundings import OldCell, Surroundings
from bridge.workbook.restyling import look_of
from bridge.workbook.rows import Row
from bridge.workbook.styles import TEXT, Styles

_MOST_TABLES = 20


@dataclass(frozen=True)
class NewRows:
    cells: Area
    models: dict[int, OldCell]
    """By column, the cells of the table's last row."""
    row_look: dict[str, str]

    def style_for(self, column: int, content: Content, styles: Styles) -> int:
        """Its column's number format would show a count as money, or a number as a date."""
        model = self.models[column]
        code = styles.number_format(model.style)
        if isinstance(content, Formula):
            suits = model.has_formula and not content.text.startswith(COUNTS) and code != TEXT
        else:
            suits = not (isinstance(content, NUMBER) and (code == TEXT or is_date(code)))
        return model.style if suits else styles.with_number_format_of(model.style, 0)


def new_rows(around: Surroundings, columns: Sequence[NewColumns]) -> Iterator[NewRows]:
    """`columns` are those that the same tables gain."""
    written = around.changes.contents.items()
    firsts = {(row, min(filled)) for row, cells in written if (filled := [at for at in cells if cells[at] != ""])}
    empty = firsts - around.filled_among(firsts)
    starts = sorted(cell for cell in empty if (cell[0] - 1, cell[1]) not in empty)[-_MOST_TABLES:]
    around.read_rows((row - 3, row) for row, _ in starts)
    last, unused = 0, {row for row, _ in empty}
    for top, column in starts:
        if top > last and (span := _columns_of_table(around, top, column, columns)):
            rows = list(takewhile(partial(_belongs, around, span), takewhile(unused.__contains__, count(top))))
            if rows:
                models = {each: _model(around, top - 1, each, span, columns) for each in span}
                look = look_of(around.rows.get(top - 1) or Row(0))
                yield NewRows(Area(top, span[0], last := rows[-1], span[-1]), models, look)


def _columns_of_table(around: Surroundings, row: int, column: int, added: Sequence[NewColumns]) -> range | None:
    """Of the table that ends above this cell, unless the row is in use or the table has only its header."""

    def is_in_table(at: int) -> bool:
        is_added = any(each.cells.holds(row - 1, at) for each in added)
        return is_added or around.is_used(row - 1, at) or around.is_used(row - 2, at)

    if not is_in_table(column):
        return None
    left = min(takewhile(is_in_table, count(column, -1)))
    span = range(left, max(takewhile(lambda at: at < left + 1000 and is_in_table(at), count(column))) + 1)
    own, last, before = ([around.old(each, at) for at in span] for each in (row, row - 1, row - 2))
    last, before = ([cell for cell in cells if cell.is_filled] for cells in (last, before))
    if any(cell.is_filled for cell in own) or min(len(last), len(before)) < min(2, len(span)):
        return None
    is_a_header = not any(cell.is_number for cell in last) and any(
        around.styles.stands_out(cell.style) for cell in last
    )
    return None if is_a_header and [cell.style for cell in last] != [cell.style for cell in before] else span


def _belongs(around: Surroundings, span: range, row: int) -> bool:
    """A footnote or a line of signatures has a few texts, and no figure."""
    contents = [content for column in span if (content := around.new(row, column)) != ""]
    return 2 * len(contents) > len(span) or any(not isinstance(each, str) for each in contents)


def _model(around: Surroundings, row: int, column: int, span: range, added: Sequence[NewColumns]) -> OldCell:
    """The cell, unless it alone in its row is marked out from the cells above."""
    for each in added:
        if (style := each.styles.get(column, {}).get(row)) is not None:
            return OldCell(style)

    def differs(at: int) -> bool:
        return around.old(row, at).style != around.old(row - 1, at).style

    has_a_record_above = not around.styles.stands_out(around.old(row - 1, column).style)
    is_marked = differs(column) and has_a_record_above and 2 * sum(map(differs, span)) <= len(span)
    return around.old(row - 1 if is_marked else row, column)
