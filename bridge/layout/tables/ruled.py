"""Tables whose cells are marked out by rules."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from bridge.layout.geometry import (
    THIN,
    Box,
    Fragment,
    Line,
    bounding_box,
    heights_across,
    is_vertical,
    levels_of,
    lines_of,
)
from bridge.layout.tables.cells import AMOUNTS, amounts_in, as_cells, kind_of, text_of, usual_kind
from bridge.layout.tables.columns import placed
from bridge.layout.tables.grid import LABELLED, Column, Grid, Row, read_alike
from bridge.layout.tables.records import Cells, rows_of
from bridge.passages.text import continued

Cell = tuple[int, int]  # Its row and column.

_PADDING = 16  # Points, on both sides of a cell together.
_MOST_HEADER_ROWS = 4


class RuledTable:
    def __init__(self, rules: list[Box], shaded: list[Box]) -> None:
        self.box = bounding_box(rules)
        self._xs, self._verticals = _edges([rule for rule in rules if is_vertical(rule)], self.box)
        horizontals = [_transposed(rule) for rule in rules if not is_vertical(rule)]
        across, box = heights_across(shaded, self.box), self.box
        horizontals += [_transposed(edge) for edge in shaded if round(edge.y) in across and box.holds_centre_of(edge)]
        self._ys, self._horizontals = _edges(horizontals, _transposed(self.box))

    @property
    def has_columns(self) -> bool:
        return len(self._xs) > 2 and len(self._ys) > 1

    def parts(self, fragments: list[Fragment]) -> Iterator[Grid | list[Fragment]]:
        """From top to bottom: its grids, and the text of any wide cell that has columns of its own."""
        bands: dict[int, Cells] = {}
        for fragment in fragments:
            row, column = self._cell_at(fragment.box.x, fragment.box.y)
            bands.setdefault(row, {}).setdefault(column, []).append(fragment)
        lines = {row: self._lines(cells) for row, cells in bands.items()}
        texts: dict[Cell, str] = {}
        for is_open, rows in groupby(sorted(bands), key=lambda row: _has_own_columns(lines[row])):
            if is_open:
                yield [fragment for row in rows for cell in bands[row].values() for fragment in cell]
            else:
                yield self._grid([each for row in rows for each in self._rows(row, lines[row], texts)])

    def _lines(self, band: Cells) -> dict[int, list[Line]]:
        """By column. A row may keep to the columns that only other rows have rules between."""
        cells: dict[int, list[Line]] = {}
        for column, cell in band.items():
            lines = list(map(as_cells, lines_of(cell)))
            by_column: Cells = {}
            for fragment in (each for line in lines for each in line.fragments):
                by_column.setdefault(self._column_at(fragment.box.x), []).append(fragment)
            first = lines[0].box
            is_indented = len(band) == 1 and first.left - self._xs[self._column_at(first.x)] < _PADDING / 2
            is_divided = by_column.keys() - {column} and (is_indented or any(line.fragments[1:] for line in lines))
            if is_divided and all(self._keeps_to(at, each.box) for at, held in by_column.items() for each in held):
                for at, held in by_column.items():
                    cells.setdefault(at, []).extend(lines_of(held))
            else:
                cells.setdefault(column, []).extend(lines)
        return cells

    def _column_at(self, x: float) -> int:
        return max(0, min(bisect(self._xs, x), len(self._xs) - 1) - 1)

    def _keeps_to(self, column: int, box: Box) -> bool:
        return self._xs[column] - THIN < box.left and box.right < self._xs[column + 1] + THIN

    def _rows(self, row: int, cells: dict[int, list[Line]], texts: dict[Cell, str]) -> list[Row]:
        if _holds_records(cells, is_only_band=len(self._ys) <= 4):
            column_of = {each.box: at for at, lines in cells.items() for line in lines for each in line.fragments}
            levels: list[Cells] = []
            for level in levels_of(each for lines in cells.values() for line in lines for each in line.fragments):
                levels.append({})
                for fragment in sorted(level, key=lambda fragment: fragment.box.left):
                    levels[-1].setdefault(column_of[fragment.box], []).append(fragment)
            return rows_of(levels, [Column(a + _PADDING / 2, b - _PADDING / 2) for a, b in pairwise(self._xs)], [])
        for at, lines in cells.items():
            room = self._xs[at + 1] - self._xs[at] - _PADDING
            texts[row, at] = text_of([fragment for line in lines for fragment in line.fragments], room)
        box = Box(self.box.left, self._ys[row], self.box.right, self._ys[row + 1])
        return [Row([self._shown(texts, row, column) for column in range(len(self._xs) - 1)], box)]

    def _grid(self, rows: list[Row]) -> Grid:
        kinds = [usual_kind(cells) for cells in zip(*(row.cells for row in rows[1:] or rows), strict=True)]
        header = list(
            takewhile(lambda row: not any(kind_of(cell) in AMOUNTS for cell in row.cells), rows[:_MOST_HEADER_ROWS])
        )
        kinds = [usual_kind(row.cells[at] for row in rows[len(header) :]) or kind for at, kind in enumerate(kinds)]
        while header and not _names_figures(header[-1], kinds):
            header.pop()
        columns = [Column(a + THIN, b - THIN, kind) for (a, b), kind in zip(pairwise(self._xs), kinds, strict=True)]
        return Grid(columns, header, rows[len(header) :], is_ruled=True)

    def _shown(self, texts: dict[Cell, str], row: int, column: int) -> str:
        top, left = self._cell_at(sum(self._xs[column : column + 2]) / 2, sum(self._ys[row : row + 2]) / 2)
        return texts.get((row, column)) or (continued(texts.get((top, left), "")) if left == column else "")

    def _cell_at(self, x: float, y: float) -> Cell:
        """A merged cell goes by its top left corner."""
        row = _ruled_edge_before(self._ys, self._horizontals, y, x)
        return row, _ruled_edge_before(self._xs, self._verticals, x, y)


def ruled_tables_of(rules: list[Box], shaded: list[Box]) -> list[RuledTable]:
    """Rules that meet belong to one table. The smallest come first, since one may lie inside another.

    The edges of `shaded` bands divide its rows as rules would.
    """
    groups: list[tuple[Box, list[Box]]] = []
    for rule in sorted(rules, key=lambda rule: rule.top):
        met = [group for group in groups if _meet(group[0], rule) and any(_meet(rule, one) for one in group[1][::-1])]
        groups = [group for group in groups if not any(group is one for one in met)]
        box = bounding_box([rule, *(box for box, _ in met)])
        groups.append((box, [*(one for _, held in met for one in held), rule]))
    tables = [table for _, held in groups if len(held) > 2 and (table := RuledTable(held, shaded)).has_columns]
    return sorted(tables, key=lambda table: table.box.width * table.box.height)


def _names_figures(row: Row, kinds: Sequence[str]) -> bool:
    cells = zip(row.cells, kinds, strict=True)
    named = (
        kind in AMOUNTS or (kind == "date" and re.search(r"[^\W\d年月日]", cell))
        for cell, kind in cells
        if kind_of(cell) not in ("", kind)
    )
    return any(named)


def with_header(grid: Grid, line: Line) -> Grid | None:
    """The header may stand just above the rules."""
    cells = placed(line, grid.columns)
    is_near = grid.box.top - line.box.bottom < line.box.height * 1.2
    if grid.header or not is_near or len(cells) != len(line.fragments) or len(cells) < len(grid.columns) * 0.75:
        return None
    row = Row([cells[at][0].text if at in cells else "" for at in range(len(grid.columns))], line.box)
    is_words = not any(LABELLED.search(cell) or kind_of(cell) in AMOUNTS for cell in row.cells)
    is_header = is_words and _names_figures(row, [column.kind for column in grid.columns])
    return Grid(grid.columns, [row], grid.body, is_ruled=True) if is_header else None


def may_continue(grid: Grid, earlier: Grid, is_recognized: bool) -> bool:
    """It has the same header, or none and columns that are as wide or hold the same kinds of thing."""
    if len(grid.columns) != len(earlier.columns):
        return False
    if (grid.header or grid.is_lone_header) and read_alike(grid.headings, earlier.headings, is_recognized):
        return True
    if grid.rows[0].cells == earlier.rows[0].cells:
        return True
    widths = [[column.right - column.left for column in each.columns] for each in (grid, earlier)]
    scale = sum(widths[0]) / sum(widths[1])
    is_as_wide = 0.9 < scale < 1.1 and all(abs(now - was * scale) < 2 * THIN for now, was in zip(*widths, strict=True))
    kinds = [
        (now.kind, was.kind) for now, was in zip(grid.columns, earlier.columns, strict=True) if now.kind and was.kind
    ]
    is_alike = ("money", "money") in kinds and all(now == was or {now, was} == {*AMOUNTS} for now, was in kinds)
    is_unlike = ("text", "money") in kinds and len(grid.body) > 1
    return not grid.header and (is_alike or (is_as_wide and not is_unlike))


def _has_own_columns(cells: dict[int, list[Line]]) -> bool:
    """An invoice's items stand in one wide cell."""
    lines = [line for held in cells.values() for line in held]
    if len(cells) == 1:
        return any(len(line.fragments) > 2 or (line.fragments[1:] and amounts_in(line) and lines[2:]) for line in lines)
    return sum(len(amounts_in(line)) > 1 for line in lines) > 1


def _holds_records(cells: dict[int, list[Line]], is_only_band: bool) -> bool:
    """Invoices and statements rule off their columns, but not each item."""
    kinds = [[kind_of(line.text) for line in lines] for lines in cells.values()]
    money = [line.fragments[0] for lines in cells.values() for line in lines if kind_of(line.text) == "money"]
    if sum(len(each) > 1 for each in kinds) < 2:
        return False
    stacked = [max(each.count("money"), each.count("number"), each.count("date")) for each in kinds]
    has_levels = len(lines_of(money)) > 1 and (is_only_band or any(each.count("date") > 1 for each in kinds))
    return has_levels or max(stacked) > 3 or sum(each.count("money") > 1 for each in kinds) > 1


def _edges(verticals: Iterable[Box], whole: Box) -> tuple[list[float], list[list[Box]]]:
    """The x of each column's edge, and the rules along it. The table's sides count, whether ruled or not."""
    positions: list[float] = []
    rules: list[list[Box]] = []
    for rule in sorted([whole._replace(right=whole.left), *verticals, whole._replace(left=whole.right)]):
        if not positions or rule.x - positions[-1] > 2 * THIN:
            positions.append(rule.x)
            rules.append([])
        rules[-1].append(rule)
    return positions, rules


def _ruled_edge_before(positions: list[float], rules: list[list[Box]], along: float, across: float) -> int:
    """The index of the nearest edge before a point that is really ruled there, and not open for a merged cell."""
    at = min(bisect(positions, along), len(positions) - 1) - 1
    while at > 0 and not any(rule.top - THIN <= across <= rule.bottom + THIN for rule in rules[at]):
        at -= 1
    return max(at, 0)


def _transposed(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)


def _meet(one: Box, other: Box) -> bool:
    is_beside = one.left - THIN <= other.right and other.left - THIN <= one.right
    return is_beside and one.top - THIN <= other.bottom and other.top - THIN <= one.bottom
