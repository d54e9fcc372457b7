"""A pivot table's figures. They are worked out in decimals, so that sums are exact."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Context, Decimal

from bridge.cells.values import EXACT_DIGITS, Cell, Fault
from bridge.editing.pivots.errors import NotRefreshable
from bridge.editing.pivots.items import Item
from bridge.workbook.rows import as_stored

FUNCTIONS = ("sum", "count", "countNums", "average", "min", "max")

_EXACT, _AS_A_CELL = Context(prec=700), Context(prec=EXACT_DIGITS, rounding=ROUND_HALF_UP)

Path = tuple[int, ...]
"""An item of each field on one axis, by its position, from the outermost as far in as it goes."""


@dataclass(frozen=True)
class Measure:
    caption: str
    function: str
    cells: Sequence[Item]


@dataclass(slots=True)
class _Tally:
    filled: int = 0
    numbers: int = 0
    total: Decimal = Decimal()
    least: Decimal = Decimal("Infinity")
    most: Decimal = Decimal("-Infinity")

    def add(self, other: "_Tally") -> None:
        self.filled, self.numbers = self.filled + other.filled, self.numbers + other.numbers
        self.total = _EXACT.add(self.total, other.total)
        self.least, self.most = min(self.least, other.least), max(self.most, other.most)

    def result(self, function: str) -> Cell:
        if not self.filled:
            return ""
        if function.startswith("count"):
            return self.filled if function == "count" else self.numbers
        if function == "average":
            return _AS_A_CELL.divide(self.total, self.numbers) if self.numbers else Fault("#DIV/0!")
        return (
            _AS_A_CELL.plus({"sum": self.total, "min": self.least, "max": self.most}[function]) if self.numbers else 0
        )


class Figures:
    def __init__(
        self, measures: Sequence[Measure], groups: dict[tuple[Path, Path], list[int]], epoch: datetime
    ) -> None:
        """`groups` has the records of each innermost row and column."""
        self._measures, self._epoch = measures, epoch
        self._tallies: dict[tuple[Path, Path], list[_Tally]] = defaultdict(lambda: [_Tally() for _ in measures])
        for (row, column), records in groups.items():
            own = [self._tally(measure, records) for measure in measures]
            for totals in (self._tallies[down, across] for down in _outwards(row) for across in _outwards(column)):
                for total, part in zip(totals, own, strict=True):
                    total.add(part)

    def at(self, row: Path, column: Path, measure: int) -> Cell:
        tallies = self._tallies.get((row, column))
        return tallies[measure].result(self._measures[measure].function) if tallies else ""

    def _tally(self, measure: Measure, records: list[int]) -> _Tally:
        cells = [cell for record in records if (cell := measure.cells[record]) is not None]
        tally = _Tally(len(cells))
        if measure.function == "count":
            return tally
        for cell in cells:
            if isinstance(cell, Fault):
                raise NotRefreshable
            if isinstance(
                stored := as_stored(cell, self._epoch) if isinstance(cell, date) else cell, str | bool | None
            ):
                continue
            number = Decimal(f"{stored:.{EXACT_DIGITS}g}")
            tally.add(_Tally(0, 1, number, number, number))
        return tally


def _outwards(path: Path) -> Iterable[Path]:
    """Itself, and those of its subtotals and of the grand total."""
    return (path[:depth] for depth in range(len(path) + 1))
