"""What is to change on one sheet."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area, address
from bridge.cells.display import text_width
from bridge.cells.values import Cell, as_text
from bridge.editing import errors
from bridge.formulas.insertion import Insertion
from bridge.workbook.looks import WIDEST
from bridge.workbook.styles import Format

MOST_CELLS = 1_000_000
_NARROWEST, _FOR_A_RESULT, _MARGIN = 10, 14, 4


@dataclass(frozen=True, slots=True)
class Formula:
    text: str
    """As a file stores it."""


Content = Cell | Formula


@dataclass
class Edits:
    """Rows are inserted first, then ranges are cleared, then contents and formats are put in."""

    insertion: Insertion | None = None
    cleared: list[Area] = field(default_factory=list)
    contents: dict[int, dict[int, Content]] = field(default_factory=lambda: defaultdict(dict))
    formats: list[tuple[Area, Format]] = field(default_factory=list)
    widths: dict[int, float] = field(default_factory=dict)
    appended: range = range(0)
    appended_columns: range = range(0)
    model_row: int | None = None
    """The appended rows are to look like it."""
    outdated: list[tuple[int, int]] = field(default_factory=list)
    """Cells that the appended rows make wrong, unless they are given too."""
    keeps_text: bool = False
    """Even if it is spelled like a date."""
    merges: list[Area] = field(default_factory=list)
    _count: int = 0

    def put(self, top: int, left: int, rows: Iterable[Iterable[Content]]) -> None:
        for row, contents in enumerate(rows, top):
            for column, content in enumerate(contents, left):
                if row > MAX_ROWS or column > MAX_COLUMNS:
                    raise errors.PastTheEdge(cells=address(row, column))
                self.contents[row][column] = content
                self._count += 1
            self.check_room(0)

    def check_room(self, more: int) -> None:
        if self._count + more > MOST_CELLS:
            raise errors.TooManyCells(limit=MOST_CELLS)

    def fit_columns(self) -> None:
        """For a new sheet. A width that was asked for stays."""
        widths: dict[int, float] = defaultdict(lambda: _NARROWEST)
        for row in self.contents.values():
            for column, content in row.items():
                needed = _FOR_A_RESULT if isinstance(content, Formula) else text_width(as_text(content)) + _MARGIN
                widths[column] = min(max(widths[column], needed), WIDEST)
        self.widths = dict(widths) | self.widths

    def replaces(self, row: int, column: int) -> bool:
        return column in self.contents.get(row, ()) or any(area.holds(row, column) for area in self.cleared)
