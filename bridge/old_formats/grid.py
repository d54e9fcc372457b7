"""Tables with merged cells, which each format describes in its own way."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from bridge.ooxml.xml import Element

MOST_COLUMNS = 63


@dataclass
class Cell:
    blocks: list[Element] = field(default_factory=list)
    columns: int = 1
    rows: int = 1
    fill: str = ""
    width: int = 0
    merge: Literal["restart", "continue"] | None = None
    """Whether it is the top of cells that are merged downward, or lies below that."""


def with_covered_cells(rows: Iterable[Iterable[Cell]]) -> list[list[Cell]]:
    """Given rows that leave out what a cell from above covers, as HTML's do."""
    placed_rows: list[list[Cell]] = []
    tall: dict[int, tuple[Cell, int]] = {}  # By column: a cell of several rows, and the row before which it ends.
    for number, row in enumerate(rows):
        tall = {column: each for column, each in tall.items() if each[1] > number}
        waiting, placed, column = list(row)[::-1], [], 0
        while waiting or any(later >= column and ends > number for later, (_, ends) in tall.items()):
            if column in tall:
                cell = replace(tall[column][0], blocks=[], rows=1, merge="continue")
            elif (cell := waiting.pop() if waiting else Cell()).rows > 1:
                cell.merge, tall[column] = "restart", (cell, number + cell.rows)
            cell.columns = max(1, min(cell.columns, MOST_COLUMNS))
            placed.append(cell)
            column += cell.columns
        placed_rows.append(placed)
    return placed_rows


class Edges:
    """The lines of a grid, where cells give only their positions. Those that nearly agree are one."""

    def __init__(self, positions: Iterable[int], tolerance: int) -> None:
        self.lines: list[int] = []
        self._tolerance = tolerance
        for position in sorted(positions):
            if not self.lines or position - self.lines[-1] > tolerance:
                self.lines.append(position)

    def index(self, position: int) -> int:
        return bisect_left(self.lines, position - self._tolerance)

    @property
    def gaps(self) -> Sequence[int]:
        return [after - before for before, after in zip(self.lines, self.lines[1:], strict=False)]
