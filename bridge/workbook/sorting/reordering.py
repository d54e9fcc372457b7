"""Where each cell goes when the rows of a range change places."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from bridge.cells.address import Area
from bridge.cells.region import Position, Region, rows_of
from bridge.formulas.relocation import Relocation
from bridge.formulas.tokens import Token


@dataclass(frozen=True)
class Reordering(Relocation):
    """As in Excel, references from elsewhere do not follow the cells: a total still adds up the same range."""

    sheet: str
    area: Area
    new_rows: Mapping[int, int]
    """By the old row of each record, in order. The area's other rows, such as subtotals, stay as they are."""
    fixed_columns: frozenset[int] = frozenset()
    """Those of the area whose cells stay too."""

    @cached_property
    def inverse(self) -> "Reordering":
        return replace(self, new_rows=dict(sorted(zip(self.new_rows.values(), self.new_rows, strict=True))))

    def moves(self, column: int) -> bool:
        return self.area.left <= column <= self.area.right and column not in self.fixed_columns

    def row(self, row: int, column: int) -> int:
        """The new one of that cell."""
        return self.new_rows.get(row, row) if self.moves(column) else row

    def keeps_within(self, top: int, bottom: int) -> bool:
        """Whether no record leaves or enters these rows."""
        return top - 1 not in self._crossed and bottom not in self._crossed

    def position(self, position: Position) -> Position:
        sheet, row, column = position
        return (sheet, self.row(row, column), column) if sheet == self.sheet else position

    def region(self, cells: Region) -> Region:
        moving = Region()
        for column, rows in cells.columns(self.sheet).items():
            if self.moves(column):
                moving.add(self.sheet, column, column, rows)
        return (cells - moving) | Region(
            (self.sheet, self.new_rows.get(row, row), column)
            for column, rows in moving.columns(self.sheet).items()
            for row in rows_of(rows)
        )

    def alters(self, tokens: list[Token], sheet: str) -> bool:
        """That depends on where a formula stands, so `formulas.altered_by` says it."""
        return False

    @cached_property
    def _crossed(self) -> set[int]:
        """The rows over whose lower edge a record moves."""
        crossed, lowest = set(), 0
        for row in range(self.area.top, self.area.bottom + 1):
            if (lowest := max(lowest, self.new_rows.get(row, row))) > row:
                crossed.add(row)
        return crossed
