"""What a cell can hold, and how that is spelled in JSON."""

import math
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from typing import ClassVar, Literal, TypeVar, cast

EXACT_DIGITS = 15  # All that a spreadsheet keeps of a number.
LONGEST_TEXT = 32_767


@dataclass(frozen=True)
class Fault:
    """A cell that shows an error, such as #DIV/0!, where its value should be."""

    text: str


class Percent(float):
    """A number that the sheet shows multiplied by 100."""

    __slots__ = ()


class Formatted:
    """Mixed into a number's or a date's class where its cell has a number format, which so travels with the value."""

    __slots__ = ()
    code: ClassVar[str]
    base: ClassVar[type]


PICTURE = "[picture]"  # What a cell that holds one reads as.
NOT_CALCULATED = Fault("not yet calculated")
ERROR_CODES = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}
SPILL_ERROR, CALC_ERROR = Fault("#SPILL!"), Fault("#CALC!")
NEWER_ERRORS = (SPILL_ERROR, CALC_ERROR)
ERRORS = (*ERROR_CODES.values(), *(error.text for error in NEWER_ERRORS))

# An empty cell is "", as the parsers give it.
Cell = str | bool | int | float | Decimal | date | time | timedelta | Fault
NUMBER = int | float | Decimal
Value = str | bool | int | float | None
Kind = Literal["text", "number", "boolean", "date", "datetime", "time", "duration", "error"]

KINDS: dict[type, Kind] = {
    str: "text",
    bool: "boolean",
    int: "number",
    float: "number",
    Percent: "number",
    Decimal: "number",
    date: "date",
    datetime: "datetime",
    time: "time",
    timedelta: "duration",
    Fault: "error",
}


AnyCell = TypeVar("AnyCell", bound=Cell)


@cache
def formatted_type(base: type, code: str) -> type:
    made = type(base.__name__, (Formatted, base), {"__slots__": (), "code": code, "base": base})
    KINDS[made] = KINDS[base]
    return made


def plain_type(cell_type: type) -> type:
    return cell_type.base if issubclass(cell_type, Formatted) else cell_type


def format_of(cell: Cell) -> str:
    return cell.code if isinstance(cell, Formatted) else ""


def with_format(cell: AnyCell, code: str) -> AnyCell:
    """The same value in another format, or in none. Only numbers, dates and times can have one."""
    if isinstance(cell, str | bool | Fault) or code == format_of(cell):
        return cell
    base = plain_type(type(cell))
    arguments = cell.__reduce__()[1] if isinstance(cell, date | time | timedelta) else (cell,)
    return cast(AnyCell, (formatted_type(base, code) if code else base)(*arguments))


def family(kind: Kind) -> Kind:
    """Dates mix freely with date-times, and times with durations."""
    if kind == "datetime":
        return "date"
    return "time" if kind == "duration" else kind


def spell(cell: Cell) -> Value:
    """The cell as a JSON value. A number that a float can't hold exactly becomes text."""
    match cell:
        case str():
            return cell or None
        case bool():
            return cell
        case int() | Decimal():
            nearest = float(Decimal(cell))
            exact = Decimal(repr(nearest)) == cell and abs(nearest) < 2**53
            return spell(nearest) if exact else f"{Decimal(cell):f}"
        case float():
            if not math.isfinite(cell):
                return "#NUM!"
            return int(cell) if cell.is_integer() and abs(cell) <= 2**53 else float(cell)
        case datetime() | time():
            return cell.isoformat(
                timespec="milliseconds" if cell.microsecond and not cell.microsecond % 1000 else "auto"
            )
        case date():
            return cell.isoformat()
        case timedelta():
            return _spell_duration(cell)
        case Fault():
            return cell.text


def as_shown(number: float | Decimal) -> float:
    """To the digits that a spreadsheet shows, so 0.1 + 0.2 is 0.3."""
    return float(f"{number:.{EXACT_DIGITS}g}")


def without_midnight(moment: datetime) -> date:
    """A workbook can't tell a date from its midnight."""
    return moment.date() if moment.time() == time() else moment


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else str(spell(cell))


def _spell_duration(duration: timedelta) -> str:
    seconds, milliseconds = divmod(round(abs(duration) / timedelta(milliseconds=1)), 1000)
    sign = "-" if duration < timedelta() else ""
    fraction = f".{milliseconds:03}" if milliseconds else ""
    return f"{sign}{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{fraction}"


def heading_key(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())
