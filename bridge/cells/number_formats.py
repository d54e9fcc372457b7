"""What a cell's number format adds to its number: that it is a date, a percentage or a code, and its unit."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cache, partial
from typing import NamedTuple

from bridge.cells.units import Unit, unit_named
from bridge.cells.values import Cell, Percent, formatted_type, with_format, without_midnight

Repair = Callable[[Cell], Cell]

_EAST_ASIAN_DATES = (*range(27, 37), *range(50, 59))
# Formats that a file names by number alone. What follows the PC's region, as a currency sign does, is left out.
BUILT_IN = {
    1: "0",
    2: "0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    **dict.fromkeys((3, 5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((4, 7, 8, 39, 40, 43, 44), "#,##0.00"),
    14: "yyyy-mm-dd",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    22: "yyyy-mm-dd hh:mm:ss",
    30: "m-d-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    **dict.fromkeys((27, 36, 50, 52, 57), 'yyyy"年"m"月"'),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), 'm"月"d"日"'),
    31: 'yyyy"年"m"月"d"日"',
    **dict.fromkeys((32, 34, 55), 'h"时"mm"分"'),
    **dict.fromkeys((33, 35, 56), 'h"时"mm"分"ss"秒"'),
}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?!h+\]|m+\]|s+\])[^\]]*\]|general|g/通用格式|e[-+]')
_TOKEN = re.compile(
    r'(?is)"(?P<quoted>[^"]*)"|[\\!](?P<escaped>.)|\[\$(?P<currency>[^-\]]*)[^\]]*\]|[_*].'
    r"|(?P<symbol>\[[^\]]*\]|general|g/通用格式|am/pm|上午/下午|e[-+]|y+|m+|d+|h+|s+|a{3,4}|[0#?.,%;@])|(?P<bare>.)"
)
# These say nothing that the value does not: no format, or the spelling that Deskhand writes anyway.
_PLAIN_FORMAT = re.compile(r"(?i)general|g/通用格式|@|(?:yyyy\\?-mm\\?-dd)?(?:\\? ?h?h:mm:ss)?(?:;@)?|\[hh?\]:mm:ss")
_DIGITS = ("0", "#", "?")


class Token(NamedTuple):
    text: str
    is_literal: bool


def epoch(is_1904: bool) -> datetime:
    return datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30)


def symbols(format_code: str) -> str:
    """The format for positive numbers, without its literal text, colours and locale."""
    return _LITERALS.sub("", format_code.lower()).partition(";")[0]


def is_date(format_code: str) -> bool:
    return bool(re.search("[ymdhs]", symbols(format_code)))


@cache
def sections(format_code: str) -> list[list[Token]]:
    """For positive numbers, then negative ones and zero, as far as it has them. Padding is left out."""
    found: list[list[Token]] = [[]]
    for token in _TOKEN.finditer(format_code):
        if token["symbol"] == ";":
            found.append([])
        elif token.lastgroup and token[token.lastgroup]:
            found[-1].append(Token(token[token.lastgroup], is_literal=not token["symbol"]))
    return found


@cache
def unit_in(format_code: str) -> Unit | None:
    """A format that scales its number, as #,##0,"K" does, shows a unit that the number is not in."""
    unit = unit_named("".join(token.text for token in sections(format_code)[0] if token.is_literal))
    return None if re.search(r"[0#],+(?![0#?])", symbols(format_code)) else unit


@cache
def number_type(format_code: str) -> type | None:
    """Of a cell that is still a number in this format."""
    code = symbols(format_code)
    if "[" in code or is_date(format_code) or _code_patterns(format_code):
        return None
    return (
        float
        if _PLAIN_FORMAT.fullmatch(format_code)
        else formatted_type(Percent if "%" in code else float, format_code)
    )


@cache
def repair_for(format_code: str, is_1904: bool) -> Repair | None:
    """How to turn a bare number in this format into what the user sees."""
    meaning: Callable[[float], Cell]
    if cell_type := number_type(format_code):
        if cell_type is float:
            return None
        meaning = cell_type
    elif patterns := _code_patterns(format_code):
        meaning = partial(_as_code, patterns=patterns)
    else:
        meaning = partial(_dated, format_code=format_code, is_1904=is_1904)
    return lambda cell: meaning(float(cell)) if type(cell) is float or type(cell) is int else cell


def repairs_after_calamine(styles: Sequence[int], custom: Mapping[int, str], is_1904: bool) -> dict[int, Repair]:
    """By style, given each style's format number. calamine converts all dates but the East Asian built-in ones."""
    repairs = {}
    for style, number in enumerate(styles):
        code = custom.get(number, BUILT_IN.get(number, ""))
        is_converted = is_date(code) and (number in custom or number not in _EAST_ASIAN_DATES)
        if not is_converted and (repair := repair_for(code, is_1904)):
            repairs[style] = repair
    return repairs


def makes_codes(format_code: str) -> bool:
    return bool(_code_patterns(format_code))


def _code_patterns(format_code: str) -> list[list[Token]]:
    """Its sections, if it makes a code of a whole number: 00000, "PO-"0000, or a phone's 000-0000-0000."""
    patterns = [
        [token for token in section if token.is_literal or token.text[0] != "["] for section in sections(format_code)
    ]
    shape = "".join(token.text.replace("0", "o") if token.is_literal else token.text for token in patterns[0])
    if any(not token.is_literal and token.text not in _DIGITS for token in patterns[0]) or unit_in(format_code):
        return []
    is_code = re.fullmatch(r"[^0#]*(?:00+|[^\W\d][-/#]0)[^0#]*|\(?[0#]+(?:[-) ]*-[0#]+)+|\([0#]+\) .*", shape)
    return (patterns if "[<" in format_code else patterns[:1]) if is_code else []


def _as_code(number: float, patterns: list[list[Token]]) -> Cell:
    if not number.is_integer() or number < 0:
        return number
    digits = f"{number:.0f}"
    fitting = (each for each in patterns if sum(not token.is_literal for token in each) >= len(digits))
    pattern, written = next(fitting, patterns[-1]), ""
    first = next((at for at, token in enumerate(pattern) if not token.is_literal), 0)
    for at, token in reversed(list(enumerate(pattern))):
        if token.is_literal:
            written = token.text + written
        else:
            taken, digits = (digits, "") if at == first else (digits[-1:], digits[:-1])
            written = (taken or token.text.strip("#?")) + written
    return written.strip()


def _dated(serial: float, format_code: str, is_1904: bool) -> Cell:
    cell = _duration(serial) if "[" in symbols(format_code) else _moment(serial, is_1904)
    return cell if isinstance(cell, float) or _PLAIN_FORMAT.fullmatch(format_code) else with_format(cell, format_code)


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
