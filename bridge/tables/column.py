"""A typed column, and the conversion of its cells."""

from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal

from bridge.cells.dates import read_compact_date, read_date_near, swapped
from bridge.cells.number_formats import unit_in
from bridge.cells.numerals import side_of, unit_of
from bridge.cells.recognition import recognise
from bridge.cells.units import Unit, unit_named
from bridge.cells.values import EXACT_DIGITS, Cell, Kind, as_text, family, format_of


@dataclass(frozen=True)
class Column:
    name: str
    index: int
    """Its place in a row of the sheet, from 0."""
    kind: Kind
    convention: str | None = None
    """How to read a cell such as 1,500 or 01/02/2024. With none, such a cell stays text."""
    holds_codes: bool = False
    code_suffix: str = ""
    """What an export added to the codes, such as the .0 of 13800138000.0."""
    is_percent: bool = False
    unit: Unit | None = None
    """Of its numbers, once they are converted."""
    unit_is_stated: bool = False
    """For the whole column, as by its heading."""
    rescales: bool = False
    """Whether any of them is written in another, such as 3万 among 元."""
    bare_power: int = 0
    """The power of ten of those that state no unit."""
    mixes_units: bool = False
    """Some that don't convert to each other, such as two currencies."""
    negative: str | None = None
    """Which of CR and DR. With neither, a cell that has one stays text."""
    days: tuple[date, date] | None = None
    """Its first and last, where they are needed to make dates of cells such as 4月5日."""
    swaps_dates: bool = False

    def convert(self, cell: Cell) -> Cell:
        """The cell as the column's kind. One that does not fit comes back as it is, and is never dropped."""
        if self.kind == "text":
            return as_text(cell).removesuffix(self.code_suffix) if self.holds_codes else cell
        if self.kind == "number":
            return self._number(cell)
        if self.swaps_dates and isinstance(cell, date):
            cell = swapped(cell)
        if self.kind in ("date", "datetime") and isinstance(cell, str | int | float):
            text = as_text(cell)
            cell = read_compact_date(text) or (self.days and read_date_near(text, *self.days)) or cell
        if isinstance(cell, str):
            cell = self._read(cell)
        if self.kind == "datetime" and isinstance(cell, date) and not isinstance(cell, datetime):
            return datetime.combine(cell, time())
        if self.kind == "duration" and isinstance(cell, time):
            return datetime.combine(date.min, cell.replace(tzinfo=None)) - datetime.min
        return cell

    def _number(self, cell: Cell) -> Cell:
        number = self._read(cell) if isinstance(cell, str) else cell
        if isinstance(cell, str) and isinstance(number, Decimal) and (side := side_of(cell)):
            if not self.negative:
                return cell
            number = -number if side == self.negative else number
        if not (self.rescales and isinstance(number, float | Decimal)):
            return number
        own = written_unit(cell)
        # Reading text has multiplied its 万 out already. A format only shows it.
        power = self.bare_power if not own or own.power is None else 0 if isinstance(cell, str) else own.power
        exact = number if isinstance(number, Decimal) else Decimal(f"{number:.{EXACT_DIGITS}g}")
        return exact.scaleb(power - ((self.unit and self.unit.power) or 0))

    def _read(self, text: str) -> Cell:
        meaning = recognise(text)
        if meaning is None or family(meaning.kind) not in (family(self.kind), "error"):
            return text
        if meaning.is_ambiguous:
            return meaning.readings.get(self.convention or "", text)
        return next(iter(meaning.readings.values()))


def written_unit(cell: Cell) -> Unit | None:
    """The one in a number's text, or in its format."""
    if isinstance(cell, str):
        return unit_named(written) if (written := unit_of(cell)) else None
    return unit_in(format_of(cell))
