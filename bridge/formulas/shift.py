"""Where cells go when rows or columns are inserted, deleted or put in another order."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from typing import Literal, NamedTuple, Self

from bridge.cells.address import EVERY_CELL, MAX_COLUMNS, MAX_ROWS, OPEN, Area
from bridge.cells.region import Region, flags, span
from bridge.formulas.cell_move import CellMove
from bridge.formulas.runs import Run
from bridge.formulas.tokens import edges_of, fixed_rows, tokens_of

Axis = Literal["rows", "columns"]


class Stretch(NamedTuple):
    """Lines that stay together, by their old numbers."""

    first: int
    last: int
    distance: int


@dataclass(frozen=True)
class Shift(CellMove):
    """Any number of insertions or deletions on one sheet. A line is a row or a column, as `axis` says."""

    axis: Axis
    stretches: tuple[Stretch, ...]
    """In order. A line that is in none is deleted. The last has no end."""
    band: Area = EVERY_CELL
    """The columns in which cells move up or down, or the rows in which they move sideways."""

    @classmethod
    def inserting(cls, sheet: str, axis: Axis, counts: Mapping[int, int]) -> Self:
        """So many new lines before each of these, which are given by their present numbers."""
        stretches, first, distance = [], 1, 0
        for line, count in sorted(counts.items()):
            stretches.append(Stretch(first, line - 1, distance))
            first, distance = line, distance + count
        return cls(sheet, axis, _without_empty([*stretches, Stretch(first, OPEN, distance)]))

    @classmethod
    def deleting(cls, sheet: str, axis: Axis, lines: Iterable[int]) -> Self:
        gaps = enumerate(pairwise([0, *sorted(set(lines)), OPEN + 1]))
        return cls(sheet, axis, _without_empty(Stretch(above + 1, below - 1, -gone) for gone, (above, below) in gaps))

    def only_in(self, area: Area) -> Self:
        """Cells move only in the area's columns, if they move up or down, or else only in its rows."""
        return replace(self, band=self.with_extent(area, 1, OPEN))

    @cached_property
    def inverse(self) -> Self:
        moved = (Stretch(first + by, last if last == OPEN else last + by, -by) for first, last, by in self.stretches)
        return replace(self, stretches=tuple(sorted(moved)))

    @property
    def moves_whole_lines(self) -> bool:
        return self.band == EVERY_CELL

    @property
    def last_line(self) -> int:
        return MAX_ROWS if self.axis == "rows" else MAX_COLUMNS

    @cached_property
    def deleted(self) -> list[range]:
        pairs = pairwise([Stretch(0, 0, 0), *self.stretches])
        return [gap for above, below in pairs if (gap := range(above.last + 1, below.first))]

    @property
    def deletes_cells(self) -> bool:
        return bool(self.deleted)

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

    def images(self, first: int, last: int) -> list[tuple[int, int]]:
        """Where these lines are afterwards, without any new ones."""
        parts = _joined(self._parts(first, last).values())
        return [(start, min(end, self.last_line)) for start, end in parts if start <= self.last_line]

    def cell(self, row: int, column: int) -> tuple[int, int] | None:
        if not self.band.holds(row, column):
            return row, column
        if self.axis == "rows":
            return (line, column) if (line := self.line(row)) else None
        return (row, line) if (line := self.line(column)) else None

    def area(self, area: Area) -> Area | None:
        """As in Excel, one that is only partly in the band stays as it is."""
        if not self.band.contains(area):
            return area
        return self.with_extent(area, *lines) if (lines := self.lines(*self.extent(area))) else None

    def pieces(self, area: Area) -> list[Area]:
        part = area.within(self.band)
        moved = part and self.area(part)
        return [area] if moved == part else [*area.without(self.band), *([moved] if moved else [])]

    def disturbs(self, area: Area) -> bool:
        first, last = self.extent(area)
        if not self.band.contains(area):
            return last >= self.start and area.overlaps(self.band)
        stretch = self.stretches[bisect_left(self._lasts, first)]
        if stretch.distance and last >= self.last_line:
            return True  # Its cells slide along within it, since it can't follow them past the sheet's edge.
        return not stretch.first <= first <= last <= stretch.last or self.line(first) is None

    def extent(self, area: Area) -> tuple[int, int]:
        """Its first and last line."""
        return (area.top, area.bottom) if self.axis == "rows" else (area.left, area.right)

    def with_extent(self, area: Area, first: int, last: int) -> Area:
        if self.axis == "rows":
            return Area(first, area.left, last, area.right)
        return Area(area.top, first, area.bottom, last)

    def region(self, cells: Region) -> Region:
        band, moved = self.band, Region()
        moved_rows = cache(self._rows)  # Whole rows are one integer in 16,384 columns.
        in_band = span(band.top, band.bottom)
        for sheet in cells.sheets:
            for column, rows in cells.columns(sheet).items():
                if sheet != self.sheet or not band.left <= column <= band.right:
                    moved.add(sheet, column, column, rows)
                elif self.axis == "rows":
                    moved.add(sheet, column, column, moved_rows(rows))
                else:
                    moved.add(sheet, column, column, rows & ~in_band)
                    if new_column := self.line(column):
                        moved.add(sheet, new_column, new_column, rows & in_band)
        return moved

    def treats_alike(self, run: Run, sheet: str) -> bool:
        """So it does where each reference keeps its rows, or moves with the formula because it is to its own row."""
        if self.axis == "columns":
            return self.moves_whole_lines or super().treats_alike(run, sheet)
        run_moves = sheet == self.sheet and self.band.holds(run.top, run.column)
        for token in tokens_of(run.text):
            if token.kind != "area" or all(fixed := fixed_rows(token.text)):
                continue
            if ":" in token.prefix:
                return False
            area = Area.parse(token.text)
            is_own_row = not any(fixed) and set(edges_of(token.text, "rows")) == {run.top}
            if token.is_on(self.sheet, sheet) and area.overlaps(self.band):
                if not (run_moves and is_own_row and self.band.contains(area)):
                    return False
            elif run_moves:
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

    def _parts(self, first: int, last: int) -> dict[int, tuple[int, int]]:
        """By the first line of each stretch, the new first and last of those that it has of these lines."""
        met = self.stretches[bisect_left(self._lasts, first) : bisect_right(self._firsts, last)]
        return {start: (max(first, start) + by, min(last, end) + by) for start, end, by in met}

    def _rows(self, rows: int) -> int:
        old, pieces, length = flags(rows), [], 0
        for first, last, back in self.inverse.stretches:
            if piece := old[first + back : min(last, MAX_ROWS) + back + 1]:
                pieces += ["0" * (first - length), piece]
                length = first + len(piece)
        return int("".join(pieces)[::-1] or "0", 2) & span(1, MAX_ROWS)


@dataclass(frozen=True)
class Reorder(Shift):
    """Lines that are cut and inserted elsewhere. None is deleted, and none is new."""

    cut: frozenset[int] = frozenset()
    """The first line of each stretch that was cut."""

    @classmethod
    def moving(cls, sheet: str, axis: Axis, blocks: Sequence[range], before: int) -> Self:
        """The blocks, which must not overlap, then stand in that order before the line that is now `before`."""
        edges = sorted({1, before, *(each.start for each in blocks), *(each.stop for each in blocks)})
        cut = [range(start, stop) for each in blocks for start, stop in _split(each, before)]
        starts = frozenset(each.start for each in cut)
        rest = [range(start, stop) for start, stop in pairwise(edges) if start not in starts]
        order = [
            *(each for each in rest if each.start < before),
            *cut,
            *(each for each in rest if each.start >= before),
        ]
        stretches, line = [Stretch(edges[-1], OPEN, 0)], 1
        for each in order:
            stretches.append(Stretch(each.start, each[-1], line - each.start))
            line += len(each)
        return cls(sheet, axis, tuple(sorted(stretches)), cut=starts)

    @property
    def changes_nothing(self) -> bool:
        return not any(each.distance for each in self.stretches)

    def pieces(self, area: Area) -> list[Area]:
        parts = _joined(self._parts(*self.extent(area)).values())
        return [self.with_extent(area, *each) for each in parts]

    def _ends(self, first: int, last: int) -> tuple[int, int]:
        """A range whose lines are still together has them all. Any other lets go of those that were cut."""
        parts = self._parts(first, last)
        kept = [lines for start, lines in parts.items() if start not in self.cut]
        if not kept or len(_joined(parts.values())) == 1:
            kept = list(parts.values())
        return min(kept)[0], max(kept)[1]


def _joined(parts: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for first, last in sorted(parts):
        joined.append((joined.pop()[0] if joined and joined[-1][1] + 1 == first else first, last))
    return joined


def _split(lines: range, at: int) -> Iterable[tuple[int, int]]:
    return pairwise([lines.start, *([at] if lines.start < at < lines.stop else []), lines.stop])


def _without_empty(stretches: Iterable[Stretch]) -> tuple[Stretch, ...]:
    return tuple(each for each in stretches if each.first <= each.last)
