"""A query's values as a letter would spell them. Nothing is rounded, except as its own cell shows it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction

from bridge.cells.dates import MONTH_NAMES
from bridge.cells.display import displayed, plain, rounded_as_displayed
from bridge.cells.numerals import DECIMAL_POINT, read_numeral, unit_of
from bridge.cells.units import NAMES_MONEY, NAMES_NO_MONEY, unit_named
from bridge.cells.values import NUMBER, Cell, as_text, format_of
from bridge.language import Language, Text
from bridge.workbook.looks import Look

_MOST_PADDED_DECIMALS = 6
_MONEY_BESIDE_MONEY = re.compile(
    r"(?i)[合总小]计|实际|差异|逾期|(?<![a-z])(?:total|subtotal|sum|actual|variance|difference|overdue)s?(?![a-z])"
)
_LEAST_GROUPED, _LEAST_PHONE_NUMBER = 10_000, 10**10
_NAMES_A_LABEL = re.compile(
    r"(?i)(?<![a-z])(?:id|no|nr|ref|zip|sku|pin|tel|ext|fax|po)\.?$"
    r"|^(?:order|invoice|account|employee|customer)$"
    r"|(?-i:[a-z]I[Dd])$|(?:code|number|#)$|phone|mobile|postal|serial|[号码]$|邮编|电话|手机|传真|账户|科目|订单$"
)
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?")
_ANSWERS = {True: Text("Yes", "是"), False: Text("No", "否")}
_CAPITALS = "零壹贰叁肆伍陆柒捌玖"
_UNITS = ((10**8, "亿"), (10**4, "万"), (1000, "仟"), (100, "佰"), (10, "拾"))


@dataclass(frozen=True)
class NumberForm:
    """How a column's numbers are spelled. It adds separators and zeros, and never takes a digit away."""

    places: int = 0
    is_grouped: bool = True
    is_percent: bool = False

    @property
    def is_unrounded(self) -> bool:
        return self.places > _MOST_PADDED_DECIMALS

    def spell(self, number: Decimal) -> str:
        shown = Decimal(f"{number:f}e2") if self.is_percent else number
        whole, _, fraction = format(shown or shown.copy_abs(), ",f" if self.is_grouped else "f").partition(".")
        fraction = fraction.rstrip("0").ljust(0 if self.is_unrounded else self.places, "0")
        digits = f"{whole}.{fraction}" if fraction else whole
        return f"{digits}%" if self.is_percent else digits


def forms_of(looks: Sequence[Look], *, groups_counts: bool = False) -> list[NumberForm]:
    """If any sum of money has cents, all show them. With `groups_counts`, other large numbers get separators too."""
    amounts = [look for look in looks if not (look.is_percent or NAMES_NO_MONEY.search(look.name))]
    money = [look for look in amounts if NAMES_MONEY.search(look.name)]
    money += [look for look in amounts if money and _MONEY_BESIDE_MONEY.search(look.name)]
    cents = 2 if any(look.has_point for look in money) else 0
    return [
        NumberForm(max(look.decimals, cents)) if look in money else _form_by_values(look, groups_counts)
        for look in looks
    ]


def _form_by_values(look: Look, groups_counts: bool) -> NumberForm:
    """A mark of 90 beside one of 87.5 stays 90. A whole number may be a year or an id."""
    if look.is_percent:
        return NumberForm(max(look.decimals - 2, 0), is_percent=True)
    if look.decimals >= 2 or (look.has_point and look.largest >= 1000):
        return NumberForm(max(look.decimals, 2))
    return NumberForm(is_grouped=groups_counts and _is_a_large_count(look))


def _is_a_large_count(look: Look) -> bool:
    """Not a year, a code, a phone number, or a date such as 202504."""
    if not _LEAST_GROUPED <= look.largest < _LEAST_PHONE_NUMBER:
        return False
    ends = (str(int(each)) for each in (look.smallest, look.largest))
    return not _NAMES_A_LABEL.search(look.name) and not all(map(_COMPACT_DATE.fullmatch, ends))


def value_text(cell: Cell, form: NumberForm, language: Language, *, is_listed: bool) -> str:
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
    if has_part_of_a_fen(amount):
        return f"{amount:f}"
    in_fen = int(abs(Fraction(amount)) * 100)
    yuan, jiao, fen = in_fen // 100, in_fen // 10 % 10, in_fen % 10
    words = f"{_whole_capitals(yuan)}元" if yuan or not in_fen else ""
    if jiao:
        words += f"{_CAPITALS[jiao]}角"
    elif yuan and fen:
        words += "零"
    words += f"{_CAPITALS[fen]}分" if fen else "整"
    return f"负{words}" if amount < 0 else words


def has_part_of_a_fen(cell: Cell) -> bool:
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
            words = _whole_capitals(many) + name
            if 0 < rest < unit // 10:
                words += "零"
            return words + _whole_capitals(rest) if rest else words
    return _CAPITALS[number]


def _day(day: date, language: Language, is_listed: bool) -> str:
    if is_listed:
        return day.isoformat()
    if language == "zh":
        return f"{day.year}年{day.month}月{day.day}日"
    return f"{day.day} {MONTH_NAMES[day.month - 1]} {day.year}"


def _clock(moment: time) -> str:
    return moment.isoformat("auto" if moment.second or moment.microsecond else "minutes")
