"""One block of a sheet as it is printed. Hidden rows and columns are gone, and the rest are numbered anew from 1."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

from bridge.cells.address import Area
from bridge.cells.values import Cell
from bridge.ooxml.xml import Element

Place = tuple[int, int]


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
