"""A query's values as a letter would spell them. Nothing is rounded, except as its own cell shows it."""

import re
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction

from bridge.cells.dates import MONTH_NAMES
from bridge.cells.display import displayed, rounded_as_displayed
from bridge.cells.numerals import DECIMAL_POINT, read_numeral, unit_of
from bridge.cells.units import unit_named
from bridge.cells.values import Cell, as_text, format_of
from bridge.documents.writing.number_forms import NumberForm
from bridge.language import Language, Text
from bridge.workbook.looks import NUMBER, plain

_HAN, _LATIN_WORD = re.compile("[\u3400-\u9fff]"), re.compile("[A-Za-z]+")
_ANSWERS = {True: Text("Yes", "是"), False: Text("No", "否")}
_CAPITALS = "零壹贰叁肆伍陆柒捌玖"
_UNITS = ((10**8, "亿"), (10**4, "万"), (1000, "仟"), (100, "佰"), (10, "拾"))


def language_of(text: str) -> Language:
    """An English letter may name a Chinese firm."""
    return "zh" if len(_HAN.findall(text)) > len(_LATIN_WORD.findall(text)) else "en"


def worded(cell: Cell, form: NumberForm, language: Language, *, is_listed: bool) -> str:
    """In a list, dates are short and line up."""
    if as_in_its_cell := displayed(cell):
        return as_in_its_cell
    match cell:
        case bool():
            return _ANSWERS[cell][language]
        case datetime():
            return f"{_day(cell.date(), language, is_listed)} {_clock(cell.time())}"
        case date():
            return _day(cell, language, is_listed)
        case time():
            return _clock(cell)
    return form.spell(Decimal(plain(cell))) if isinstance(cell, NUMBER) else as_text(cell)


def in_capitals(cell: Cell) -> str:
    """Yuan as a Chinese cheque has them. What is no whole number of fen stays in figures."""
    if (amount := _amount(cell)) is None:
        return as_text(cell)
    if splits_a_fen(amount):
        return f"{amount:f}"
    in_fen = int(abs(Fraction(amount)) * 100)
    yuan, jiao, fen = in_fen // 100, in_fen // 10 % 10, in_fen % 10
    words = f"{_whole_capitals(yuan)}元" if yuan or not in_fen else ""
    words += f"{_CAPITALS[jiao]}角" if jiao else "零" * bool(yuan and fen)
    return "负" * (amount < 0) + words + (f"{_CAPITALS[fen]}分" if fen else "整")


def splits_a_fen(cell: Cell) -> bool:
    return (amount := _amount(cell)) is not None and (Fraction(amount) * 100).denominator > 1


def _amount(cell: Cell) -> Decimal | None:
    """A query may have made text of it, such as 1,005.20."""
    if isinstance(cell, str):
        unit = unit_named(written) if (written := unit_of(cell)) else None
        return read_numeral(cell).get(DECIMAL_POINT) if not unit or unit.measure in ("", "¥") else None
    return rounded_as_displayed(Decimal(plain(cell)), format_of(cell)) if isinstance(cell, NUMBER) else None


def _whole_capitals(number: int) -> str:
    for unit, name in _UNITS:
        if number >= unit:
            many, rest = divmod(number, unit)
            after = "零" * (rest < unit // 10) + _whole_capitals(rest) if rest else ""
            return _whole_capitals(many) + name + after
    return _CAPITALS[number]


def _day(day: date, language: Language, is_listed: bool) -> str:
    if is_listed:
        return day.isoformat()
    if language == "zh":
        return f"{day.year}年{day.month}月{day.day}日"
    return f"{day.day} {MONTH_NAMES[day.month - 1]} {day.year}"


def _clock(moment: time) -> str:
    return moment.isoformat("auto" if moment.second or moment.microsecond else "minutes")
