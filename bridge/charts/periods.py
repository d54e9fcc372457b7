"""Dates along an axis: which period they stand for, and how one is named."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from bridge.cells.values import Cell
from bridge.protocol.charts import Grain

MONTHS_IN: dict[str, int] = {"year": 12, "quarter": 3, "month": 1}
_MONTH = re.compile(r"(\d{4})(?:[-/](\d\d?)|年(\d\d?)月)")
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d)?)?")


def as_moment(cell: Cell) -> datetime | None:
    """Text counts too, since models get months with strftime."""
    if isinstance(cell, date):
        return cell if isinstance(cell, datetime) else datetime.combine(cell, time())
    if isinstance(cell, str):
        with suppress(ValueError):
            if month := _MONTH.fullmatch(cell):
                return datetime(int(month[1]), int(month[2] or month[3]), 1)
            if _ISO.fullmatch(cell):
                return datetime.fromisoformat(cell)
    return None


def grain_of(moments: Sequence[datetime]) -> Grain:
    """The longest period of which each is the start."""
    if any(moment.time() != time() for moment in moments):
        return "moment"
    if any(moment.day != 1 for moment in moments):
        return "day"
    months = {moment.month for moment in moments}
    if months == {1} and len(set(moments)) > 1:
        return "year"
    return "quarter" if len(months) > 2 and months <= {1, 4, 7, 10} else "month"


def unbroken(moments: Sequence[datetime], grain: Grain) -> Sequence[datetime]:
    """In order, and with any months, quarters or years that are missing, unless most are."""
    if grain in MONTHS_IN:
        numbers = range(month_number(min(moments)), month_number(max(moments)) + 1, MONTHS_IN[grain])
        if len(numbers) <= 2 * len(moments):
            return list(map(month_start, numbers))
    return sorted(moments)


def month_number(moment: datetime) -> int:
    return moment.year * 12 + moment.month - 1


def month_start(number: int) -> datetime:
    return datetime(number // 12, number % 12 + 1, 1)


def in_periods(moment: datetime, grain: str) -> float:
    """Its place on an axis. Months are all as wide, or February's bar would crowd March's."""
    if grain in MONTHS_IN:
        return month_number(moment) / MONTHS_IN[grain]
    return (moment - datetime.min) / timedelta(days=1)


def period_name(moment: datetime, grain: str) -> str:
    if grain == "quarter":
        return f"{moment.year} Q{(moment.month + 2) // 3}"
    return moment.isoformat(" ")[: {"year": 4, "month": 7, "day": 10}.get(grain)]
