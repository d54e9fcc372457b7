"""A value as a workbook stores it."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from html import escape

from bridge.cells.values import ERRORS, EXACT_DIGITS, Cell, Fault

LONGEST_TEXT = 32_767
DATE_FORMATS: dict[type, str] = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_FIRST_DAY = datetime(1900, 3, 1)  # Programs disagree about earlier ones.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def as_stored(cell: Cell, day_zero: datetime) -> Cell | None:
    """A date is its number. None for what a cell would alter."""
    match cell:
        case str() | bool():
            return cell
        case Fault():
            return cell if cell.text in ERRORS else None
        case date() | time() | timedelta():
            return _serial(cell, day_zero)
    return cell if is_held_exactly(cell) else None


def value_xml(stored: Cell) -> tuple[str, str]:
    """A cell's content and its type."""
    match stored:
        case "":
            return "", ""
        case str():
            return f'<is><t xml:space="preserve">{escaped(stored)}</t></is>', "inlineStr"
        case bool():
            return f"<v>{stored:d}</v>", "b"
        case Fault():
            return f"<v>{stored.text}</v>", "e"
    return f"<v>{str(stored).removesuffix('.0')}</v>", ""


def escaped(text: str) -> str:
    return escape(_NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text), quote=False)


def is_held_exactly(number: int | float | Decimal) -> bool:
    if isinstance(number, int):
        return len(str(abs(number))) <= EXACT_DIGITS
    return isinstance(number, float) or Decimal(f"{float(number):.{EXACT_DIGITS}g}") == number


def _serial(cell: date | time | timedelta, day_zero: datetime) -> float | None:
    if isinstance(cell, datetime | time) and cell.tzinfo:
        return None
    if isinstance(cell, time):
        cell = datetime.combine(day_zero, cell) - day_zero
    elif isinstance(cell, date):
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        if moment < max(_FIRST_DAY, day_zero + timedelta(days=1)):
            return None
        cell = moment - day_zero
    days = cell / timedelta(days=1)
    return None if days < 0 else int(days) if days.is_integer() else days
