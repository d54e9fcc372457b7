"""A typed column, the conversion of its cells, and patterns for the spellings that need none."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal

from bridge.cells.dates import read_compact_date, read_date_near, swapped
from bridge.cells.number_formats import unit_in
from bridge.cells.numerals import side_of, unit_of
from bridge.cells.recognition import recognise
from bridge.cells.units import Unit, unit_named
from bridge.cells.values import EXACT_DIGITS, Cell, Kind, as_text, family, format_of

WHOLE = r"-?(?:0|[1-9][0-9]{0,14})"
# 1.234 is left out, as its point may separate thousands.
SURE_NUMBER = rf"(?!-?[1-9][0-9]{{0,2}}\.[0-9]{{3}}$){WHOLE}(?:\.[0-9]{{1,20}})?"
CLOCK = r"(?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9])?"

_LEAP_YEAR = r"(?:(?:19|20)(?:[02468][48]|[2468]0|[13579][26])|2000)"
_MONTH_AND_DAY = (
    r"(?:(?:1[0-2]|0?[1-9])_(?:1[0-9]|2[0-8]|0?[1-9])|(?:1[0-2]|0?[13-9])_(?:29|30)|(?:1[02]|0?[13578])_31)"
)
DASHED_DATE, SLASHED_DATE = (
    rf"(?:[12][0-9]{{3}}_{_MONTH_AND_DAY}|{_LEAP_YEAR}_0?2_29)".replace("_", mark) for mark in "-/"
)
# By the kind of the column.
MOMENTS = {
    "date": [rf"{day}(?:[ T]00:00:00)?" for day in (DASHED_DATE, SLASHED_DATE)],
    "datetime": [rf"{day}(?:[ T]{CLOCK})?" for day in (DASHED_DATE, SLASHED_DATE)],
    "time": [CLOCK],
}

# Odd spaces, invisible marks and full-width forms, with which one text is typed in several ways.
VARYING = "\xa0\xad\u0300-\u036f\u2000-\u200f\u202f\u2060\u3000\ufeff\uff01-\uff5e"
HAN = "\u3400-\u9fff"
MAY_VARY = re.compile(f"[{VARYING}]| [ {HAN}]|x(?<=[0-9]{{17}}x)")

_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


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


def most_digits(numbers: Iterable[str]) -> tuple[int, int]:
    """Before the point and after it. Many numbers come in few shapes, so only the shapes are looked at."""
    shapes = set(" ".join(numbers).encode().translate(_DIGITS_AS_ZEROS, b"-").split())
    parts = [shape.partition(b".") for shape in shapes | {b""}]
    return max(len(whole) for whole, _, _ in parts), max(len(fraction) for _, _, fraction in parts)
