"""Where cells go when rows or columns are inserted or deleted, and what becomes of the references to them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple, Self

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, OPEN, Area
from bridge.cells.region import Position, Region, flags, span
from bridge.formulas.relocation import BROKEN_REFERENCE, Relocation
from bridge.formulas.runs import Run
from bridge.formulas.tokens import Token, edges_of, fixed_rows, tokens_of, with_edges

Axis = Literal["rows", "columns"]

_READS_ADDRESSES = ("ROW", "COLUMN", "OFFSET", "CELL", "FORMULATEXT", "ANCHORARRAY")


class Stretch(NamedTuple):
    """Lines that stay together, by their old numbers."""

    first: int
    last: int
    distance: int


@dataclass(frozen=True)
class Shift(Relocation):
    """Any number of insertions or deletions on one sheet. A line is a row or a column, as `axis` says."""

    sheet: str
    axis: Axis
    stretches: tuple[Stretch, ...]
    """In order. A line that is in none is deleted. The last has no end."""

    @classmethod
    def inserting(cls, sheet: str, axis: Axis, counts: Mapping[int, int]) -> Self:
        """So many new lines before each of these, which are given by their present numbers."""
        stretches, first, distance = [], 1, 0
        for line, count in sorted(counts.items()):
            stretches.append(Stretch(first, line - 1, distance))
            first, distance = line, distance + count
        return cls._of(sheet, axis, [*stretches, Stretch(first, OPEN, distance)])

    @classmethod
    def deleting(cls, sheet: str, axis: Axis, lines: Iterable[int]) -> Self:
        gaps = pairwise([0, *sorted(set(lines)), OPEN + 1])
        return cls._of(
            sheet, axis, [Stretch(above + 1, below - 1, -count) for count, (above, below) in enumerate(gaps)]
        )

    @classmethod
    def _of(cls, sheet: str, axis: Axis, stretches: list[Stretch]) -> Self:
        return cls(sheet, axis, tuple(each for each in stretches if each.first <= each.last))

    @cached_property
    def inverse(self) -> Self:
        moved = (Stretch(first + by, last if last == OPEN else last + by, -by) for first, last, by in self.stretches)
        return replace(self, stretches=tuple(sorted(moved)))

    @property
    def last_line(self) -> int:
        return MAX_ROWS if self.axis == "rows" else MAX_COLUMNS

    @cached_property
    def deleted(self) -> list[range]:
        pairs = pairwise([Stretch(0, 0, 0), *self.stretches])
        return [gap for above, below in pairs if (gap := range(above.last + 1, below.first))]

    @property
    def inserted(self) -> list[range]:
        """By their new numbers."""
        return self.inverse.deleted

    @cached_property
    def start(self) -> int:
        """The first line that does not stay where it is."""
        first = self.stretches[0]
        return first.last + 1 if first.first == 1 and not first.distance else 1

    def line(self, number: int) -> int | None:
        first, _, distance = self.stretches[bisect_left(self._lasts, number)]
        return number + distance if first <= number <= self.last_line - distance else None

    def nearest(self, number: int) -> int:
        """Where a line goes, or if it is deleted, the one that takes its place."""
        first, _, distance = self.stretches[bisect_left(self._lasts, number)]
        return min(max(number, first) + distance, self.last_line)

    def lines(self, first: int, last: int) -> tuple[int, int] | None:
        """A range grows with what is inserted inside it, and shrinks to what is left of it.

        As in Excel, one that reaches the sheet's far edge still does, and one of every line stays as it is."""
        reaches_edge = first < last and last >= self.last_line
        if reaches_edge and first == 1:
            return first, last
        if not (left := self._ends(first, last)) or left[0] > self.last_line:
            return None
        return left[0], last if reaches_edge else min(left[1], self.last_line)

    def cell(self, row: int, column: int) -> tuple[int, int] | None:
        moved = self.area(Area(row, column, row, column))
        return (moved.top, moved.left) if moved else None

    def area(self, area: Area) -> Area | None:
        if not (lines := self.lines(*self.extent(area))):
            return None
        if self.axis == "rows":
            return Area(lines[0], area.left, lines[1], area.right)
        return Area(area.top, lines[0], area.bottom, lines[1])

    def extent(self, area: Area) -> tuple[int, int]:
        """Its first and last line."""
        return (area.top, area.bottom) if self.axis == "rows" else (area.left, area.right)

    def resizes(self, area: Area) -> bool:
        """Whether it gains or loses lines, rather than moving or going as a whole."""
        return self.area(area) is not None and not self._keeps_together(*self.extent(area))

    def position(self, position: Position) -> Position | None:
        sheet, row, column = position
        if sheet != self.sheet:
            return position
        return (sheet, *cell) if (cell := self.cell(row, column)) else None

    def region(self, cells: Region) -> Region:
        moved, known = Region(), dict[int, int]()  # Whole rows are one integer in 16,384 columns.
        for sheet in cells.sheets:
            for column, rows in cells.columns(sheet).items():
                if sheet != self.sheet:
                    moved.add(sheet, column, column, rows)
                elif self.axis == "rows":
                    if id(rows) not in known:
                        known[id(rows)] = self._rows(rows)
                    moved.add(sheet, column, column, known[id(rows)])
                elif new_column := self.line(column):
                    moved.add(sheet, new_column, new_column, rows)
        return moved

    def reference(self, token: Token, sheet: str) -> Token:
        # A:C has no rows to move, and 2:5 no columns.
        if not (token.is_on(self.sheet, sheet) and (edges := edges_of(token.text, self.axis))):
            return token
        if not (moved := self.lines(min(edges), max(edges))):
            return Token("error", BROKEN_REFERENCE, token.prefix)
        # Filling a formula can turn a range such as B$5:B6 into B$5:B4.
        return token._replace(text=with_edges(token.text, self.axis, sorted(moved, reverse=edges[0] > edges[-1])))

    def alters(self, tokens: list[Token], sheet: str) -> bool:
        own = [edges_of(token.text, self.axis) or [1, OPEN] for token in tokens if token.is_on(self.sheet, sheet)]
        if not all(self._keeps_together(min(edges), max(edges)) for edges in own):
            return True
        is_concerned = bool(own) or sheet == self.sheet
        # A colon of its own makes a range of what stands on either side, as in A1:INDEX(A:A,9).
        return any(
            token.function == "INDIRECT" or (is_concerned and (token.function in _READS_ADDRESSES or token.text == ":"))
            for token in tokens
        )

    def treats_alike(self, run: Run, sheet: str) -> bool:
        if self.axis == "columns":
            return True
        stands_here = sheet == self.sheet
        for token in tokens_of(run.text):
            fixed = fixed_rows(token.text) if token.kind == "area" else []
            if all(fixed):
                continue
            is_own_row = not any(fixed) and set(edges_of(token.text, "rows")) == {run.top}
            if token.is_on(self.sheet, sheet) != stands_here or (stands_here and not is_own_row):
                return False
        return True

    @cached_property
    def _firsts(self) -> list[int]:
        return [each.first for each in self.stretches]

    @cached_property
    def _lasts(self) -> list[int]:
        return [each.last for each in self.stretches]

    def _ends(self, first: int, last: int) -> tuple[int, int] | None:
        """The new numbers of the first and the last of these lines that are left."""
        at_first, at_last = bisect_left(self._lasts, first), bisect_right(self._firsts, last) - 1
        if at_first > at_last:
            return None
        upper, lower = self.stretches[at_first], self.stretches[at_last]
        return max(first, upper.first) + upper.distance, min(last, lower.last) + lower.distance

    def _keeps_together(self, first: int, last: int) -> bool:
        stretch = self.stretches[bisect_left(self._lasts, first)]
        return stretch.first <= first and last <= stretch.last

    def _rows(self, rows: int) -> int:
        old, pieces, length = flags(rows), [], 0
        for first, last, back in self.inverse.stretches:
            if piece := old[first + back : min(last, MAX_ROWS) + back + 1]:
                pieces += ["0" * (first - length), piece]
                length = first + len(piece)
        return int("".join(pieces)[::-1] or "0", 2) & span(1, MAX_ROWS)
