"""A sheet's formulas. One that is filled down a column is held once, however far it goes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bridge.cells.address import Area
from bridge.formulas.tokens import filler

WHAT_IF_TABLE = "TABLE()"

FormulaKind = Literal["plain", "array", "dynamic"]
"""An array formula fills the cells that it was entered in. A dynamic one spills over as many as its result needs."""


@dataclass(frozen=True, slots=True)
class Formula:
    text: str
    """As a file stores it."""
    kind: FormulaKind = "plain"


@dataclass(slots=True)
class Run:
    column: int
    top: int
    bottom: int
    text: str
    """As it reads in the top cell."""
    array: Area | None = None
    """All the cells that an array formula fills, if there are several."""
    kind: FormulaKind = "plain"

    @property
    def area(self) -> Area:
        return self.array or Area(self.top, self.column, self.bottom, self.column)

    def at(self, row: int) -> str:
        return self.text if row == self.top else filler(self.text)(row - self.top)


class SharedFormula(NamedTuple):
    """A formula that the file stores once, in the first of the cells that share it."""

    row: int
    column: int
    text: str
    area: Area

    def at(self, row: int, column: int) -> str:
        return filler(self.text, column - self.column)(row - self.row)


@dataclass
class SheetFormulas:
    runs: list[Run] = field(default_factory=list)
    shared: dict[str, SharedFormula] = field(default_factory=dict)
    last_row: int = 0
    without_results: list[tuple[int, int]] = field(default_factory=list)
    """By row and column."""
    distrusted: list[tuple[int, int]] = field(default_factory=list)
    """Those whose results were taken out because the engine did not reproduce them."""

    def within(self, area: Area) -> Iterator[tuple[int, int, str]]:
        """The row, column and formula of each cell."""
        for run in self.runs:
            if area.left <= run.column <= area.right:
                for row in range(max(run.top, area.top), min(run.bottom, area.bottom) + 1):
                    yield row, run.column, run.at(row)
