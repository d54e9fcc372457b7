"""Round numbers and round dates to mark along an axis."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from math import ceil, floor

from bridge.cells.dates import MONTH_NAMES
from bridge.charts.periods import MONTHS_IN, month_number, month_start

_MONTH_NAMES = [name[:3] for name in MONTH_NAMES]
_MINUTE, _HOUR, _DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
_CLOCK_STEPS = (
    *(timedelta(seconds=number) for number in (1, 5, 15, 30)),
    *(_MINUTE * number for number in (1, 5, 15, 30)),
    *(_HOUR * number for number in (1, 2, 3, 6, 12)),
)
_DAY_STEPS = tuple(_DAY * number for number in (1, 2, 7, 14))
_MONTH_STEPS = (1, 2, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)))
_LONGEST_NUMBER = 20


def round_numbers(values: Sequence[Decimal], most_steps: int, *, from_zero: bool) -> list[Decimal]:
    """Even steps that cover the values. Zero is left out only where it would flatten them."""
    low, high = min(values), max(values)
    if from_zero or low == high or high - low > max(abs(low), abs(high)) / 2:
        low, high = min(low, Decimal(0)), max(high, Decimal(0))
    rough = ((high - low) or Decimal(1)) / most_steps
    if all(value == int(value) for value in values):
        rough = max(rough, Decimal(1))
    step = next(step for digit in (1, 2, 5, 10) if (step := Decimal(digit).scaleb(rough.adjusted())) >= rough)
    first = floor(low / step)
    return [number * step for number in range(first, max(ceil(high / step), first + 1) + 1)]


def number_names(ticks: Sequence[Decimal], *, grouped: bool = True) -> list[str]:
    places = max(0, -(ticks[1] - ticks[0]).normalize().adjusted())
    names = [f"{tick:,.{places}f}" if grouped else f"{tick:.{places}f}" for tick in ticks]
    if max(map(len, names)) > _LONGEST_NUMBER:
        return [f"{tick.normalize():E}" if tick else "0" for tick in ticks]
    return names


def round_dates(first: datetime, last: datetime, grain: str, most: int, chinese: bool) -> dict[datetime, list[str]]:
    """Each with its name, and the year or day that it is in."""
    steps = {"moment": _CLOCK_STEPS + _DAY_STEPS, "day": _DAY_STEPS}.get(grain, ())
    if step := next((step for step in steps if (last - first) / step < most), None):
        # The calendar begins on a Monday, and so these weeks do.
        numbers = range(-((datetime.min - first) // step), (last - datetime.min) // step + 1)
        moments = [datetime.min + number * step for number in numbers] or [first]
        if step < _DAY:
            clock = "%H:%M:%S" if step < _MINUTE else "%H:%M"
            return {moment: [moment.strftime(clock), moment.date().isoformat()] for moment in moments}
        return {moment: [_day(moment, chinese), _year(moment, chinese)] for moment in moments}
    start, end = month_number(first), month_number(last)
    if first > month_start(start):
        start += 1
    usable = [months for months in _MONTH_STEPS if months % MONTHS_IN.get(grain, 1) == 0]
    months = next((months for months in usable if (end - start) / months < most), usable[-1])
    moments = [month_start(number) for number in range(ceil(start / months) * months, end + 1, months)] or [first]
    if months >= 12:
        return {moment: [str(moment.year), ""] for moment in moments}
    return {moment: [_month(moment, grain, chinese), _year(moment, chinese)] for moment in moments}


def _day(moment: datetime, chinese: bool) -> str:
    return f"{moment.month}月{moment.day}日" if chinese else f"{moment.day} {_MONTH_NAMES[moment.month - 1]}"


def _month(moment: datetime, grain: str, chinese: bool) -> str:
    if grain == "quarter":
        return f"Q{(moment.month + 2) // 3}"
    return f"{moment.month}月" if chinese else _MONTH_NAMES[moment.month - 1]


def _year(moment: datetime, chinese: bool) -> str:
    return f"{moment.year}年" if chinese else str(moment.year)
