"""Columns that are written directly to the right of a table."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, takewhile

from bridge.cells.address import Area
from bridge.cells.display import plain
from bridge.cells.number_formats import is_date, symbols
from bridge.cells.values import NUMBER, Cell
from bridge.formulas.runs import Formula
from bridge.workbook.neighbours.surroundings import Surroundings
from bridge.workbook.styles import Format

_NEAR, _MOST_TABLES = 3, 20


@dataclass(frozen=True)
class NewColumns:
    cells: Area
    """From the table's header to its last row."""
    heading_row: int
    styles: dict[int, dict[int, int]]
    """By column and row, for the cells that have no look of their own."""


def new_columns(around: Surroundings) -> Iterator[NewColumns]:
    tops: dict[int, int] = {}
    for row in sorted(around.changes.contents):
        for column, content in around.changes.contents[row].items():
            if content != "":
                tops.setdefault(column, row)
    around.read_rows((top - 1, top + _NEAR) for top in sorted(set(tops.values()))[:_MOST_TABLES])
    last = 1
    for column, top in sorted(tops.items()):
        near = range(top - 1, top + _NEAR + 1)
        may_be_new = not any(around.old(row, column).is_filled for row in near[1:])
        used = sum(around.is_used(row, column - 1) or around.is_used(row, column - 2) for row in near)
        is_beside = around.is_used(top, column - 1) or top in around.merges_in_column(column - 1)
        if column > last and may_be_new and used > 1 and is_beside:
            written = list(takewhile(tops.__contains__, count(column)))
            around.read_columns([column - 2, column - 1, *written])
            if found := _Edge(around, column - 1, top).extended_by(written):
                last = found.cells.right
                yield found


class _Edge:
    """A table's last column, around a row."""

    def __init__(self, around: Surroundings, column: int, row: int) -> None:
        self._around, self._styles, self._column, self._row = around, around.styles, column, row
        self._merges, self._merges_before = around.merges_in_column(column), around.merges_in_column(column - 1)
        above = list(takewhile(self._is_in_table, range(row, 0, -1)))
        below = takewhile(lambda each: self._goes_on_in(each) or around.new(each, column + 1) != "", count(row + 1))
        rows = [*reversed(above), *below] if above else []
        while rows and not self._goes_on_in(rows[-1]):
            rows.pop()
        # A unit or a date may stand alone above the header.
        self._top = next((each for each in rows[:_NEAR] if self._has_a_cell_before(each)), rows[0] if rows else row)
        self._rows = range(min(self._top, row), rows[-1] + 1 if rows else 0)

    def extended_by(self, written: list[int]) -> NewColumns | None:
        around, rows = self._around, self._rows
        if len(rows) < 2 or (heading_row := self._heading_row()) is None:
            return None
        body = range(heading_row + 1, rows.stop)
        columns = list(takewhile(lambda column: not any(around.old(row, column).is_filled for row in body), written))
        if not (columns and body):
            return None
        usual, usual_before = (self._usual_style(body, column) for column in (self._column, self._column - 1))
        if not self._has_a_cell_before(body[0]) and self._styles.stands_out(usual):  # These are a form's labels.
            return None
        models = {row: self._style_at(row) for row in rows}
        for row in body:
            # A look that one cell has and the cell before it lacks is a mark on that value, not the row's look.
            if self._has_a_cell_before(row) and around.old(row, self._column - 1).style == usual_before:
                models[row] = (
                    usual if self._styles.ruled_sides(usual) == self._styles.ruled_sides(models[row]) else models[row]
                )
        styles = {column: self._styles_for(column, models, body) for column in columns}
        return NewColumns(Area(rows[0], columns[0], rows[-1], columns[-1]), heading_row, styles)

    def _heading_row(self) -> int | None:
        """The header's last. None if what is written is only a remark beside a record."""
        around, row, rows = self._around, self._row, self._rows
        if isinstance(around.new(row, self._column + 1), str) and (row == rows[0] or self._is_in_header(row)):
            return self._merges[row].bottom if row in self._merges else row
        filled = sum(around.new(each, self._column + 1) != "" for each in rows)
        return row - 1 if 2 * filled >= max(len(rows), 3) and self._has_a_cell_before(row) else None

    def _is_in_header(self, row: int) -> bool:
        style, is_number = self._style_at(row), self._around.old(row, self._column).is_number
        is_unlike_the_last = style != self._style_at(self._rows[-1])
        return row < self._rows[0] + _NEAR and not is_number and self._styles.stands_out(style) and is_unlike_the_last

    def _styles_for(self, column: int, models: dict[int, int], body: range) -> dict[int, int]:
        around, styles = self._around, self._styles
        values = [content for row in body if (content := around.new(row, column)) != ""]
        sample = next((old for row in body if (old := around.old(row, self._column)).is_filled), None)
        is_text = bool(values) and isinstance(values[0], str)
        constants = [each for each in values if not isinstance(each, Formula)]
        keeps_format = bool(sample) and _are_amounts_like(
            constants, styles.number_format(sample.style if sample else 0)
        )
        for_body: dict[int, int] = {}
        for style in {models[row] for row in body}:
            own = style if keeps_format else styles.with_number_format_of(style, 0)
            is_misaligned = (
                sample and sample.is_text != is_text and styles.text_layout(style).align in ("left", "right")
            )
            for_body[style] = styles.changed(own, Format(align="general")) if is_misaligned else own
        return {
            row: for_body[style] if row in body else styles.with_number_format_of(style, 0)
            for row, style in models.items()
            if styles.is_bare(around.old(row, column).style)
        }

    def _is_in_table(self, row: int) -> bool:
        """A merge across the whole table is its title or a footnote."""
        if merge := self._merges.get(row):
            return merge.width == 1 or (merge.right == self._column and self._starts_within_table(merge))
        return self._around.is_used(row, self._column)

    def _goes_on_in(self, row: int) -> bool:
        """A last column of remarks is empty in most rows."""
        return self._is_in_table(row) or (row not in self._merges and self._around.is_used(row, self._column - 1))

    def _starts_within_table(self, merge: Area) -> bool:
        before = replace(merge, left=merge.left - 1, right=merge.left - 1)
        self._around.read_columns([before.left])
        return self._around.is_used(merge.top, before.left) or any(map(before.overlaps, self._around.merges))

    def _has_a_cell_before(self, row: int) -> bool:
        return row in self._merges_before or self._around.is_used(row, self._column - 1)

    def _style_at(self, row: int) -> int:
        merge = self._merges.get(row)
        if merge and merge.width > 1:
            self._around.read_columns([merge.left])
        return self._around.old(*((merge.top, merge.left) if merge else (row, self._column))).style

    def _usual_style(self, rows: range, column: int) -> int:
        return Counter(self._around.old(row, column).style for row in rows).most_common(1)[0][0]


def _are_amounts_like(values: list[Cell], code: str) -> bool:
    """Whether they have decimals, which that format shows in full."""
    if is_date(code) or "%" in code or '"' in code or not all(isinstance(each, NUMBER) for each in values):
        return False
    decimals = (len(plain(each).partition(".")[2].rstrip("0")) for each in values if isinstance(each, NUMBER))
    return 0 < max(decimals, default=0) <= symbols(code).partition(".")[2].count("0")
