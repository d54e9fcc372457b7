"""Tables whose cells are marked out by rules."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import reduce

from bridge.layout.blocks import Block, blocks_of
from bridge.layout.geometry import THIN, Box, Fragment, Line, bounding_box, lines_of
from bridge.passages.text import continued, row_of, run_on

Cell = tuple[int, int]  # Its row and column.

_AMOUNT_OR_DATE = re.compile(r"[-(]?[$¥￥€£]?\d[\d,.]*[.,]\d\d\)?|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}")
_CODE = re.compile(r"[\dA-Z,.-]*\d[,.-]?")
_PADDING = 16  # Points, on both sides of a cell together.


class RuledTable:
    def __init__(self, rules: list[Box]) -> None:
        self.box = bounding_box(rules)
        self._xs, self._verticals = _edges([rule for rule in rules if is_vertical(rule)], self.box)
        horizontals = [_transposed(rule) for rule in rules if not is_vertical(rule)]
        self._ys, self._horizontals = _edges(horizontals, _transposed(self.box))

    @property
    def has_columns(self) -> bool:
        return len(self._xs) > 2 and len(self._ys) > 1

    def blocks(self, fragments: list[Fragment]) -> Iterator[Block]:
        rows: dict[int, dict[int, list[Fragment]]] = {}
        for fragment in fragments:
            row, column = self._cell_at(fragment.box.x, fragment.box.y)
            rows.setdefault(row, {}).setdefault(column, []).append(fragment)
        texts: dict[Cell, str] = {}
        for row, held in sorted(rows.items()):
            cells = {column: lines_of(within) for column, within in held.items()}
            if _holds_records(cells):
                yield from blocks_of([fragment for within in held.values() for fragment in within], self.box.right)
                continue
            texts |= {(row, column): self._text(lines, column) for column, lines in cells.items()}
            box = Box(self.box.left, self._ys[row], self.box.right, self._ys[row + 1])
            yield Block(row_of(self._shown(texts, row, column) for column in range(len(self._xs) - 1)), box)

    def _shown(self, texts: dict[Cell, str], row: int, column: int) -> str:
        top, left = self._cell_at(sum(self._xs[column : column + 2]) / 2, sum(self._ys[row : row + 2]) / 2)
        return texts.get((row, column)) or (continued(texts.get((top, left), "")) if left == column else "")

    def _cell_at(self, x: float, y: float) -> Cell:
        """A merged cell goes by its top left corner."""
        row = _ruled_edge_before(self._ys, self._horizontals, y, x)
        return row, _ruled_edge_before(self._xs, self._verticals, x, y)

    def _text(self, lines: list[Line], column: int) -> str:
        """A number that is too long for its cell is broken anywhere."""
        texts, room = [line.text for line in lines], self._xs[column + 1] - self._xs[column] - _PADDING
        is_broken = all(_CODE.fullmatch(line.text) and line.box.width + line.box.height > room for line in lines[:-1])
        return "".join(texts) if is_broken and not re.search("[a-z ]", texts[-1]) else reduce(run_on, texts)


def ruled_tables_of(rules: list[Box]) -> list[RuledTable]:
    """Rules that meet belong to one table. The smallest come first, since one may lie inside another."""
    groups: list[tuple[Box, list[Box]]] = []
    for rule in sorted(rules, key=lambda rule: rule.top):
        met = [group for group in groups if _meet(group[0], rule) and any(_meet(rule, one) for one in group[1][::-1])]
        groups = [group for group in groups if not any(group is one for one in met)]
        box = bounding_box([rule, *(box for box, _ in met)])
        groups.append((box, [*(one for _, held in met for one in held), rule]))
    tables = [table for _, held in groups if len(held) > 2 and (table := RuledTable(held)).has_columns]
    return sorted(tables, key=lambda table: table.box.width * table.box.height)


def is_vertical(rule: Box) -> bool:
    return rule.height > rule.width


def _holds_records(cells: dict[int, list[Line]]) -> bool:
    """Invoices and statements rule off their columns, or nothing, but not each item."""
    if len(cells) == 1:
        return any(len(line.fragments) > 2 for lines in cells.values() for line in lines)
    figures = [line.fragments[0] for lines in cells.values() for line in lines if _AMOUNT_OR_DATE.fullmatch(line.text)]
    return len(lines_of(figures)) > 1 and sum(len(lines) > 1 for lines in cells.values()) > 1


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
