"""What a caller has settled about a table, by options after its name."""

from dataclasses import dataclass
from typing import Literal

from bridge.cells.dates import DAY_FIRST, MONTH_FIRST, YEAR_FIRST
from bridge.cells.numerals import DECIMAL_COMMA, DECIMAL_POINT
from bridge.cells.units import Unit
from bridge.cells.values import heading_key

CONVENTIONS = {
    "dates=dmy": DAY_FIRST,
    "dates=mdy": MONTH_FIRST,
    "dates=ymd": YEAR_FIRST,
    "decimal=comma": DECIMAL_COMMA,
    "decimal=point": DECIMAL_POINT,
}


@dataclass(frozen=True)
class Choices:
    totals: Literal["keep", "drop"] | None = None
    """By default they are dropped, except from a copy of the whole table."""
    skip_rows: tuple[int, ...] = ()
    keep_rows: tuple[int, ...] = ()
    fill_down: tuple[str, ...] = ()
    unit: Unit | None = None
    conventions: tuple[str, ...] = ()
    """For cells such as 01/02/2024 and 1.234."""
    swaps_dates: bool = False
    negative: str | None = None
    """Which of CR and DR."""
    as_is: tuple[str, ...] = ()
    """Columns to take as they are read, whatever is doubted of them."""

    def takes_as_is(self, column: str) -> bool:
        return "*" in self.as_is or heading_key(column) in map(heading_key, self.as_is)
