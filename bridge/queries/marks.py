"""A mark follows a value in a table's plain copy, and holds what the value alone would lose of its cell."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Literal

from bridge.cells.values import KINDS, Cell, Fault, as_text, format_of, with_format

DIVIDER = "\ufdd0"  # Unicode keeps it out of all text.

Reason = Literal["!", "~", "="]
ODD: Reason = "!"
"""It does not fit its column, as 缺考 among marks, or it is an error."""
TEXT: Reason = "~"
"""It is a number or a time that a workbook stores as text."""
OWN: Reason = "="
"""Its format, its unit or its type is not its column's."""


def marked(value: str, reason: Reason, cell: Cell, unit: str = "") -> str:
    return DIVIDER.join([value, reason + KINDS[type(cell)], as_text(cell).replace(DIVIDER, ""), format_of(cell), unit])


def split(column: str) -> tuple[str, str]:
    """SQL for the value and for the mark, given SQL for a field that may have one."""
    mark = f"CASE WHEN contains({column}, '{DIVIDER}') THEN {column}[strpos({column}, '{DIVIDER}') + 1:] END"
    return f"nullif(split_part({column}, '{DIVIDER}', 1), '')", mark


def only(mark: str, *reasons: Reason) -> str:
    return f"CASE WHEN contains('{''.join(reasons)}', ({mark})[1]) THEN {mark} END"


def text_in(mark: str) -> str:
    return f"split_part({mark}, '{DIVIDER}', 2)"


def unit_in(mark: str) -> str:
    return f"nullif(split_part({mark}, '{DIVIDER}', 4), '')"


def cell_in(mark: str) -> Cell:
    kind, text, code, _ = mark[1:].split(DIVIDER)
    match kind:
        case "error":
            return Fault(text)
        case "boolean":
            return text == "True"
        case "number" if text != "#NUM!":
            return with_format(Decimal(text), code)
        case "date":
            return with_format(date.fromisoformat(text), code)
        case "datetime":
            return with_format(datetime.fromisoformat(text), code)
        case "time":
            return with_format(time.fromisoformat(text), code)
        case "duration":
            hours, minutes, seconds = map(float, text.lstrip("-").split(":"))
            length = timedelta(hours=hours, minutes=minutes, seconds=seconds)
            return with_format(-length if text.startswith("-") else length, code)
    return text
