"""Where cells go when whole rows or columns are inserted or deleted, and what becomes of the references to them."""

from dataclasses import dataclass, replace
from typing import Literal

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area
from bridge.cells.region import Region, span
from bridge.formulas.tokens import Token, edges_of, spelled, tokens_of, with_edges

BROKEN_REFERENCE = "#REF!"


@dataclass(frozen=True)
class Shift:
    """The mapping from each old address to a new one, or to none. A line is a row or a column, as `axis` says."""

    sheet: str
    axis: Literal["rows", "columns"]
    start: int
    """The first line that is new, or the first that is deleted."""
    count: int
    """How many are inserted. It is negative for a deletion."""

    @property
    def inverse(self) -> "Shift":
        """Maps a new address to the old one. A new line has none."""
        return replace(self, count=-self.count)

    @property
    def last_line(self) -> int:
        return MAX_ROWS if self.axis == "rows" else MAX_COLUMNS

    def line(self, number: int) -> int | None:
        if number < self.start:
            return number
        moved = number + self.count
        return moved if self.start <= moved <= self.last_line else None

    def lines(self, first: int, last: int) -> tuple[int, int] | None:
        """A range grows with what is inserted inside it, and shrinks to what is left of it.

        As in Excel, one that reaches the sheet's far edge still does, and one of every line stays as it is."""
        reaches_edge = first < last and last >= self.last_line
        if reaches_edge and first == 1:
            return first, last
        new_first = first if first < self.start else max(first + self.count, self.start)
        new_last = last if last < self.start or reaches_edge else max(last + self.count, self.start - 1)
        if new_first > min(new_last, self.last_line):
            return None
        return new_first, last if reaches_edge else min(new_last, self.last_line)

    def cell(self, row: int, column: int) -> tuple[int, int] | None:
        moved = self.area(Area(row, column, row, column))
        return (moved.top, moved.left) if moved else None

    def area(self, area: Area) -> Area | None:
        if not (lines := self.lines(*self.extent(area))):
            return None
        if self.axis == "rows":
            return replace(area, top=lines[0], bottom=lines[1])
        return replace(area, left=lines[0], right=lines[1])

    def extent(self, area: Area) -> tuple[int, int]:
        """Its first and last line."""
        return (area.top, area.bottom) if self.axis == "rows" else (area.left, area.right)

    def resizes(self, area: Area) -> bool:
        """Whether it gains or loses lines, rather than moving or going as a whole."""
        moved = self.area(area)
        return moved is not None and (moved.height, moved.width) != (area.height, area.width)

    def region(self, cells: Region) -> Region:
        moved = Region()
        for sheet in cells.sheets:
            for column, rows in cells.columns(sheet).items():
                if sheet != self.sheet:
                    moved.add(sheet, column, column, rows)
                elif self.axis == "rows":
                    moved.add(sheet, column, column, self._rows(rows))
                elif new_column := self.line(column):
                    moved.add(sheet, new_column, new_column, rows)
        return moved

    def formula(self, text: str, sheet: str) -> str:
        """`sheet` is the one that the formula stands on, to which a reference without a sheet belongs."""
        return spelled(self._reference(token) if token.is_on(self.sheet, sheet) else token for token in tokens_of(text))

    def _reference(self, token: Token) -> Token:
        edges = edges_of(token.text, self.axis)
        if not edges:  # A:C has no rows to move, and 2:5 no columns.
            return token
        if not (moved := self.lines(min(edges), max(edges))):
            return Token("error", BROKEN_REFERENCE, token.prefix)
        # Filling a formula can turn a range such as B$5:B6 into B$5:B4.
        return token._replace(text=with_edges(token.text, self.axis, sorted(moved, reverse=edges[0] > edges[-1])))

    def _rows(self, rows: int) -> int:
        first_moved = self.start - min(self.count, 0)
        moved = rows >> first_moved << (first_moved + self.count)
        return rows & span(1, self.start - 1) | moved & span(1, MAX_ROWS)
