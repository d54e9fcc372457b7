"""The cells of one new sheet."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Generic, TypeVar

from bridge.cells.address import Area
from bridge.export.copies.placement import Placement
from bridge.workbook.rows import Row
from bridge.workbook.worksheet import Worksheet

Item = TypeVar("Item")

_TALL = 500


@dataclass
class Copy:
    placements: list[Placement] = field(default_factory=list)
    """One for each time that rows of the original stand on the sheet."""
    rows: list[str] = field(default_factory=list)
    """As XML."""
    merges: list[Area] = field(default_factory=list)
    """Besides the original's."""
    to_calculate: set[tuple[int, int]] = field(default_factory=set)
    """The row and column of each formula that has no result yet."""
    reading_other_sheets: set[tuple[int, int]] = field(default_factory=set)
    """Those among them that give way to their results where those sheets are not at hand."""
    header: tuple[int, int] | None = None
    """The rows to repeat on each page, if the original names none."""
    finish: Callable[[Worksheet], None] | None = None
    """Makes the last changes to the sheet."""

    @property
    def is_stack(self) -> bool:
        """Whether the original's rows may stand on it several times."""
        return self.placements[0].rows.end is None

    def add(self, row: Row, placement: Placement) -> None:
        """A row of the original, in its new place."""
        cells = {new: cell for column, cell in row.cells.items() if (new := placement.columns.line(column))}
        self.rows.append(Row(placement.rows.nearest(row.number), row.attributes, cells).xml())


class ByRow(Generic[Item]):
    """Things that belong to cells. Those of a few rows are found without going through them all."""

    def __init__(self, items: Iterable[tuple[Area, Item]], last_row: int) -> None:
        self._items = list(items)
        self._short: dict[int, list[int]] = {}
        self._others: list[int] = []
        for at, (area, _) in enumerate(self._items):
            if area.height > _TALL or area.bottom > last_row:
                self._others.append(at)
            else:
                for row in range(area.top, area.bottom + 1):
                    self._short.setdefault(row, []).append(at)

    def within(self, placement: Placement) -> Iterator[tuple[Area, Area, Item]]:
        """Those of which a cell is kept, in their order, each with its old area and its new."""
        near = chain(self._others, *(self._short.get(row, ()) for row in placement.rows.kept if self._short))
        for at in sorted(set(near)):
            old, item = self._items[at]
            if new := placement.area(old):
                yield old, new, item
