"""The values that label a pivot table's rows and columns: which of them are the same, and their order."""

import re
from collections.abc import Hashable, Sequence
from datetime import date, datetime, time

from bridge.cells.dates import MONTH_NAMES, WEEKDAY_NAMES
from bridge.cells.values import Fault, as_shown

Item = str | bool | float | date | Fault | None
"""None is an empty cell, and "" a formula's empty text."""

_DIGITS = "一二三四五六七八九"
_NUMERAL = re.compile(f"[{_DIGITS}]?十[{_DIGITS}]?|[{_DIGITS}]")
_SEQUENCES = (
    *([name[:length].lower() for name in names] for names in (MONTH_NAMES, WEEKDAY_NAMES) for length in (3, None)),
    *([f"{week}{day}" for day in "一二三四五六日天"] for week in ("星期", "周")),
)


def key_of(item: Item) -> Hashable:
    """The same for those that Excel takes for one item. It ignores letter case, but not spaces."""
    if isinstance(item, str):
        return item.casefold()
    if isinstance(item, bool):
        return (item,)  # Or TRUE would be 1.
    if isinstance(item, float):
        return as_shown(item)
    # A cache keeps whole seconds, and its items must all differ.
    return moment_of(item).replace(microsecond=0) if isinstance(item, date) else item


def moment_of(day: date) -> datetime:
    return day if isinstance(day, datetime) else datetime.combine(day, time())


def in_order(items: Sequence[Item]) -> list[int]:
    """Their indexes. As in Excel, numbers and dates come before texts, and the blank is last."""
    ranks = {text: rank for rank, text in enumerate(_sorted_texts([each for each in items if isinstance(each, str)]))}

    def place(index: int) -> tuple[int, object]:
        match items[index]:
            case bool() as flag:
                return 3, flag
            case float() as number:
                return 0, number
            case date() as day:
                return 1, moment_of(day)
            case str() as text:
                return 2, ranks[text]
            case Fault(text):
                return 4, text
        return 5, 0

    return sorted(range(len(items)), key=place)


def _sorted_texts(texts: list[str]) -> list[str]:
    """Months and weekdays go by the calendar, 2月 before 10月, 一班 before 二班, and other Chinese by pinyin."""
    from bridge.queries.collation import alphabetical

    for sequence in _SEQUENCES:
        if all(text.lower() in sequence for text in texts):
            return sorted(texts, key=lambda text: sequence.index(text.lower()))
    # Only where others differ by the numeral alone, since 张三 is no number.
    shapes = [_NUMERAL.sub("0", text) for text in texts]
    is_numbered = len(set(shapes)) * 2 <= len(texts) + 1
    counted = (_NUMERAL.sub(_in_digits, text) for text in texts) if is_numbered else texts
    padded = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), text) for text in counted]
    return [texts[index] for index in alphabetical(padded)]


def _in_digits(numeral: re.Match[str]) -> str:
    tens, ten, ones = numeral[0].rpartition("十")
    worth = {digit: number for number, digit in enumerate(_DIGITS, 1)}
    return str((10 * worth.get(tens, 1) if ten else 0) + worth.get(ones, 0))
