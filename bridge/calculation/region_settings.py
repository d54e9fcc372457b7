"""Which Excel the engine imitates. LENB, CHAR, DOLLAR, TEXT and dates in text all differ between regions."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain

from bridge.calculation.messages import Profile
from bridge.calculation.source import Source
from bridge.cells.address import MAX_ROWS
from bridge.cells.region import Position, Region, span
from bridge.cells.values import Cell
from bridge.language import system_language

CHINESE: Profile = "win-365-zh_CN"
AMERICAN: Profile = "win-365-en_US"
# The engine has no British profile. This is the nearest, with day-first dates and a decimal point.
DAY_FIRST: Profile = "win-365-es_MX"

_CHINESE_TEXT = re.compile("[\u3000-\u9fff¥￥]")
_CHINESE_FORMAT = re.compile(r'(?i)\[DBNum|\[\$-0?804\]|"[^"]*\baaaa?\b|\b(?:RMB|NUMBERSTRING)\(')
_DATE = re.compile(r"\b([0-3]?\d)([-/])([0-3]?\d)\2(?:\d\d){1,2}\b")


def is_chinese(formulas: Iterable[str], texts: Iterable[object]) -> bool:
    """On a Chinese PC, or for a Chinese workbook on any."""
    return (
        system_language() == "zh"
        or any(_CHINESE_TEXT.search(text) or _CHINESE_FORMAT.search(text) for text in formulas)
        or any(isinstance(text, str) and _CHINESE_TEXT.search(text) for text in texts)
    )


def day_first_dates(values: Mapping[Position, Cell], source: Source) -> Region:
    """The texts such as 3/4/2025, if their columns have one like 14/4/2025, which an American Excel does not take."""
    dates, columns = Region(at for at, value in values.items() if _date_in(value)), Region()
    for sheet in dates.sheets:
        for column in dates.columns(sheet):
            columns.add(sheet, column, column, span(1, MAX_ROWS))
    neighbours = chain(values.values(), (value for _, value in source.stored(columns))) if dates else ()
    is_day_first = any(int(found[1]) > 12 >= int(found[3]) for found in map(_date_in, neighbours) if found)
    return dates if is_day_first else Region()


def _date_in(value: Cell) -> re.Match[str] | None:
    return _DATE.search(value) if isinstance(value, str) else None
