"""A statement prints its year once, in the period above its table, and leaves it off each row's date."""

import re
from collections.abc import Sequence
from datetime import date

from bridge.cells.dates import day_of, lacks_year, read_date, read_date_near

_WHOLE_DATE = re.compile(
    r"(?<!\d)(?:\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
    r"|\d\d?(?:st|nd|rd|th)?[- ][A-Za-z]{3,9}[- ]\d{4}|[A-Za-z]{3,9} \d\d?, ?\d{4})(?!\d)"
)

Period = tuple[date, date]


def period_in(lines: Sequence[str]) -> Period | None:
    """From the first line that has two dates, and only one way to read them."""
    for line in lines:
        if len(ends := [each for each in map(read_date, _WHOLE_DATE.findall(line)) if each]) >= 2:
            first, last = ends[:2]
            readings = {(day_of(first[order]), day_of(last[order])) for order in first.keys() & last.keys()}
            if len(readings) == 1:
                return readings.pop()
    return None


def add_years(rows: Sequence[list[str]], period: Period) -> bool:
    """To each column of dates in which the period settles every year. Returns whether there was any."""
    is_changed = False
    for at in range(max(map(len, rows))):
        filled = [row for row in rows if row[at:] and row[at]]
        yearless = [row for row in filled if lacks_year(row[at])]
        days = [read_date_near(row[at], *period) for row in yearless]
        if 2 * len(yearless) >= len(filled) > 1 and all(days):
            is_changed = True
            for row, day in zip(yearless, days, strict=True):
                row[at] = str(day)
    return is_changed
