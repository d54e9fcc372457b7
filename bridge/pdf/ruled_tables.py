"""Tables whose cells are marked out by rules."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import reduce

from bridge.passages.text import continued, row_of, run_on
from bridge.pdf.geometry import Box, Line, Piece, around, lines_of
from bridge.pdf.graphics import THIN
from bridge.pdf.layout import Block, flow

Cell = tuple[int, int]  # Its row and column.

_AMOUNT_OR_DATE = re.compile(r"[-(]?[$¥￥€£]?\d[\d,.]*[.,]\d\d\)?|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}")
_CODE = re.compile(r"[\dA-Z,.-]*\d[,.-]?")
_PADDING = 16  # Points, on both sides of a cell together.


class Grid:
    def __init__(self, rules: list[Box]) -> None:
        self.box = around(rules)
        self._xs, self._walls = _tracks([rule for rule in rules if is_wall(rule)], self.box)
        self._ys, self._floors = _tracks([_flipped(rule) for rule in rules if not is_wall(rule)], _flipped(self.box))

    @property
    def is_table(self) -> bool:
        return len(self._xs) > 2 and len(self._ys) > 1

    def blocks(self, pieces: list[Piece]) -> Iterator[Block]:
        rows: dict[int, dict[int, list[Piece]]] = {}
        for piece in pieces:
            row, column = self._cell_at(piece.box.x, piece.box.y)
            rows.setdefault(row, {}).setdefault(column, []).append(piece)
        texts: dict[Cell, str] = {}
        for row, held in sorted(rows.items()):
            cells = {column: lines_of(within) for column, within in held.items()}
            if _holds_records(cells):
                yield from flow([piece for within in held.values() for piece in within], self.box.right)
                continue
            texts |= {(row, column): self._text(lines, column) for column, lines in cells.items()}
            box = Box(self.box.left, self._ys[row], self.box.right, self._ys[row + 1])
            yield Block(row_of(self._shown(texts, row, column) for column in range(len(self._xs) - 1)), box)

    def _shown(self, texts: dict[Cell, str], row: int, column: int) -> str:
        top, left = self._cell_at(sum(self._xs[column : column + 2]) / 2, sum(self._ys[row : row + 2]) / 2)
        return texts.get((row, column)) or (continued(texts.get((top, left), "")) if left == column else "")

    def _cell_at(self, x: float, y: float) -> Cell:
        """A merged cell goes by its top left corner."""
        return _last_crossed(self._ys, self._floors, y, x), _last_crossed(self._xs, self._walls, x, y)

    def _text(self, lines: list[Line], column: int) -> str:
        """A number that is too long for its cell is broken anywhere."""
        texts, room = [line.text for line in lines], self._xs[column + 1] - self._xs[column] - _PADDING
        is_broken = all(_CODE.fullmatch(line.text) and line.box.width + line.box.height > room for line in lines[:-1])
        return "".join(texts) if is_broken and not re.search("[a-z ]", texts[-1]) else reduce(run_on, texts)


def grids_of(rules: list[Box]) -> list[Grid]:
    """Rules that meet belong to one table. The smallest come first, since one may lie inside another."""
    groups: list[tuple[Box, list[Box]]] = []
    for rule in sorted(rules, key=lambda rule: rule.top):
        met = [group for group in groups if _meet(group[0], rule) and any(_meet(rule, one) for one in group[1][::-1])]
        groups = [group for group in groups if not any(group is one for one in met)]
        groups.append((around([rule, *(box for box, _ in met)]), [*(one for _, held in met for one in held), rule]))
    grids = (Grid(held) for _, held in groups if len(held) > 2)
    return sorted((grid for grid in grids if grid.is_table), key=lambda grid: grid.box.width * grid.box.height)


def is_wall(rule: Box) -> bool:
    return rule.height > rule.width


def _holds_records(cells: dict[int, list[Line]]) -> bool:
    """Invoices and statements rule off their columns, or nothing, but not each item."""
    if len(cells) == 1:
        return any(len(line.pieces) > 2 for lines in cells.values() for line in lines)
    figures = [line.pieces[0] for lines in cells.values() for line in lines if _AMOUNT_OR_DATE.fullmatch(line.text)]
    return len(lines_of(figures)) > 1 and sum(len(lines) > 1 for lines in cells.values()) > 1


def _tracks(walls: Iterable[Box], whole: Box) -> tuple[list[float], list[list[Box]]]:
    """Where upright rules stand, from left to right, and those at each place. A table's sides need none."""
    places: list[float] = []
    tracks: list[list[Box]] = []
    for wall in sorted([whole._replace(right=whole.left), *walls, whole._replace(left=whole.right)]):
        if not places or wall.x - places[-1] > 2 * THIN:
            places.append(wall.x)
            tracks.append([])
        tracks[-1].append(wall)
    return places, tracks


def _last_crossed(places: list[float], tracks: list[list[Box]], along: float, across: float) -> int:
    at = min(bisect(places, along), len(places) - 1) - 1
    while at > 0 and not any(rule.top - THIN <= across <= rule.bottom + THIN for rule in tracks[at]):
        at -= 1
    return max(at, 0)


def _flipped(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)


def _meet(one: Box, other: Box) -> bool:
    is_beside = one.left - THIN <= other.right and other.left - THIN <= one.right
    return is_beside and one.top - THIN <= other.bottom and other.top - THIN <= one.bottom
