"""What a cell's number format adds to its number: that it is a date, a percentage or a zero-padded code."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cache, partial

from bridge.tables.values import Cell, Percent, without_midnight

Repair = Callable[[Cell], Cell]

_EAST_ASIAN_DATES = (*range(27, 37), *range(50, 59))
# Formats that a file names by number alone, each with a code of the same meaning.
BUILT_IN = {
    **dict.fromkeys((9, 10), "0%"),
    **dict.fromkeys((*range(14, 23), 45, 47, *_EAST_ASIAN_DATES), "y-m-d"),
    46: "[h]:mm:ss",
}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?!h+\]|m+\]|s+\])[^\]]*\]|general|g/通用格式|e[-+]')


def epoch(is_1904: bool) -> datetime:
    return datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30)


def symbols(format_code: str) -> str:
    """The format for positive numbers, without its literal text, colours and locale."""
    return _LITERALS.sub("", format_code.lower()).partition(";")[0]


def is_date(format_code: str) -> bool:
    return bool(re.search("[ymdhs]", symbols(format_code)))


@cache
def repair_for(format_code: str, is_1904: bool) -> Repair | None:
    """How to turn a bare number in this format into what the user sees, if the two differ in meaning."""
    code = symbols(format_code)
    meaning: Callable[[float], Cell]
    if "[" in code:
        meaning = _duration
    elif is_date(format_code):
        meaning = partial(_moment, is_1904=is_1904)
    elif "%" in code:
        meaning = Percent
    elif re.fullmatch("00+", format_code):
        meaning = partial(_padded, digits=len(code))
    else:
        return None
    return lambda cell: meaning(float(cell)) if type(cell) is float or type(cell) is int else cell


def repairs_after_calamine(styles: Sequence[int], custom: Mapping[int, str], is_1904: bool) -> dict[int, Repair]:
    """By style, given each style's format number. calamine sees to all dates but the East Asian built-in ones."""
    repairs = {}
    for style, number in enumerate(styles):
        code = custom.get(number, BUILT_IN.get(number, ""))
        is_seen_to = is_date(code) and (number in custom or number not in _EAST_ASIAN_DATES)
        if not is_seen_to and (repair := repair_for(code, is_1904)):
            repairs[style] = repair
    return repairs


def _padded(number: float, digits: int) -> Cell:
    return f"{number:0{digits}.0f}" if number.is_integer() and number >= 0 else number


def _duration(days: float) -> Cell:
    return timedelta(milliseconds=round(days * 86_400_000)) if abs(days) < timedelta.max.days else days


def _moment(serial: float, is_1904: bool) -> Cell:
    elapsed = _duration(serial)
    if not isinstance(elapsed, timedelta) or not timedelta() <= elapsed < datetime.max - epoch(is_1904):
        return serial
    if not is_1904 and 1 <= serial < 60:
        elapsed += timedelta(days=1)  # Excel counts a 29 February 1900, which never was.
    moment = epoch(is_1904) + elapsed
    return moment.time() if serial < 1 else without_midnight(moment)
