"""What a second look at a sheet finds that calamine drops in silence."""

from dataclasses import dataclass, field
from functools import lru_cache

from bridge.cells.address import MAX_COLUMNS, Area
from bridge.cells.number_formats import Repair
from bridge.cells.values import Cell


@dataclass
class Repairs:
    merges: list[Area] = field(default_factory=list)
    hidden_columns: set[int] = field(default_factory=set)
    last_row: int = 0
    _repairs: dict[int, dict[int, Repair]] = field(default_factory=dict)  # By column, as that takes fewer dicts.

    def repair(self, row: int, column: int, repair: Repair) -> None:
        self._repairs.setdefault(column, {})[row] = repair
        self.last_row = max(self.last_row, row)

    def hide(self, columns: range) -> None:
        self.hidden_columns.update(columns[:MAX_COLUMNS])

    def replace(self, row: int, column: int, cell: Cell) -> None:
        self.repair(row, column, _always(cell))

    def repaired(self, row: int, cells: list[Cell]) -> list[Cell]:
        for column, repairs in self._repairs.items():
            if repair := repairs.get(row):
                cells += [""] * (column - len(cells))
                cells[column - 1] = repair(cells[column - 1])
        return cells


@lru_cache(maxsize=64, typed=True)
def _always(cell: Cell) -> Repair:
    return lambda _: cell
