"""One block of a sheet as it is printed. Hidden rows and columns are gone, and the rest are numbered anew from 1."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from bridge.cells.address import OPEN, Area
from bridge.cells.values import Cell
from bridge.ooxml.xml import Element

Place = tuple[int, int]

CELLS_AT_A_TIME = 6_000  # The converter takes over 50 KB of memory for each.


@dataclass(slots=True)
class PrintedCell:
    style: int
    value: Cell = ""
    """As it is stored, so a date is its number."""
    text: str = ""
    runs: Element | None = None
    """Its text, if that is in several fonts or colours."""
    has_a_bar_or_icon: bool = False


@dataclass
class Printout:
    sheet: str
    rows: list[int]
    columns: list[int]
    """Their numbers on the sheet."""
    is_bounded: bool
    """Whether its edges were chosen, so that no text may run over them."""
    cells: dict[Place, PrintedCell] = field(default_factory=dict)
    merges: dict[Place, Area] = field(default_factory=dict)
    """By their first cells."""
    widths: dict[int, float] = field(default_factory=dict)
    heights: dict[int, float] = field(default_factory=dict)
    """Both in points. A row without a height fits its text."""
    row_breaks: list[int] = field(default_factory=list)
    """The first of each later page, in order."""
    titles: list[Area] = field(default_factory=list)
    """The whole rows and the whole columns of the sheet that are repeated on each page."""

    def part_of(self, area: Area) -> Area | None:
        """Where that area of the sheet is here."""
        top, left = bisect_left(self.rows, area.top) + 1, bisect_left(self.columns, area.left) + 1
        bottom, right = bisect_right(self.rows, area.bottom), bisect_right(self.columns, area.right)
        return Area(top, left, bottom, right) if top <= bottom and left <= right else None

    def origin_of(self, place: Place) -> Place:
        return self.rows[place[0] - 1], self.columns[place[1] - 1]

    def area_of(self, place: Place) -> Area:
        return self.merges.get(place) or Area(*place, *place)

    def width_of(self, area: Area) -> float:
        return sum(self.widths[column] for column in range(area.left, area.right + 1))

    @property
    def width(self) -> float:
        return sum(self.widths.values())

    @property
    def title_rows(self) -> range:
        part = next((self.part_of(each) for each in self.titles if each.right == OPEN), None)
        return range(part.top, part.bottom + 1) if part else range(0)

    @property
    def size(self) -> int:
        """In cells, filled or not."""
        return len(self.rows) * len(self.widths)

    def pieces(self, kept_whole: Iterable[Area]) -> Iterator["Printout"]:
        """Runs of whole pages, each small enough to be drawn at once. None ends inside those areas of the sheet."""
        parts = filter(None, map(self.part_of, kept_whole))
        inside = {row for part in parts for row in range(part.top + 1, part.bottom + 1)}
        first = 1
        for start, end in pairwise([*(at for at in self.row_breaks if at not in inside), len(self.rows) + 1]):
            if (end - first) * len(self.widths) > CELLS_AT_A_TIME:
                yield self._only(range(first, start))
                first = start
        yield self if first == 1 else self._only(range(first, len(self.rows) + 1))

    def _only(self, own: range) -> "Printout":
        """Those rows, under the titles."""
        kept = [*(row for row in self.title_rows if row < own.start), *own]
        new = {row: at for at, row in enumerate(kept, 1)}
        places = [(row, column) for row in kept for column in self.widths]
        piece = replace(
            self,
            rows=[self.rows[row - 1] for row in kept],
            cells={
                (new[row], column): self.cells[row, column] for row, column in places if (row, column) in self.cells
            },
            merges={},
            heights={new[row]: self.heights[row] for row in kept if row in self.heights},
            row_breaks=[new[row] for row in self.row_breaks if row in own[1:]],
        )
        for area in filter(None, map(self.merges.get, places)):
            top, bottom = new[area.top], bisect_right(kept, area.bottom)
            piece.merges[top, area.left] = replace(area, top=top, bottom=bottom)
        return piece
