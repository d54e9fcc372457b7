"""What the texts of a pivot step mean, such as month(Date) and sum(Amount) as Sales."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bridge.editing.pivots.errors import BadValue
from bridge.editing.table import Table

_PERIODS = {"year": "years", "quarter": "quarters", "month": "months", "day": "days", "date": "days"}
_FUNCTIONS = {
    **dict.fromkeys(("sum", "total", "求和"), "sum"),
    **dict.fromkeys(("count", "counta", "计数"), "count"),
    **dict.fromkeys(("average", "avg", "mean", "平均值", "平均"), "average"),
    **dict.fromkeys(("min", "最小值"), "min"),
    **dict.fromkeys(("max", "最大值"), "max"),
}
_CALL = re.compile(r"(?is)\s*(\w+)\s*[(（](.*?)[)）]\s*(?:as\s+(.+))?")


@dataclass(frozen=True)
class Grouping:
    column: int
    period: str = ""
    """As a file names it, if the column's dates are grouped."""


@dataclass(frozen=True)
class Value:
    function: str
    """Empty where the column decides."""
    column: int | None
    """None counts the records."""
    caption: str = ""


@dataclass(frozen=True)
class PivotRequest:
    rows: Sequence[Grouping]
    columns: Sequence[Grouping]
    filters: Mapping[Grouping, Sequence[Any]]
    """With the items that each lets through, or none for all."""
    values: Sequence[Value]

    @property
    def groupings(self) -> list[Grouping]:
        return [*self.rows, *self.columns, *self.filters]

    @property
    def dated_columns(self) -> list[int]:
        """Those whose dates are grouped."""
        return sorted({each.column for each in self.groupings if each.period})

    @property
    def used_columns(self) -> list[int]:
        columns = [*(each.column for each in self.groupings), *(each.column for each in self.values)]
        return sorted({column for column in columns if column})


def headings_in(texts: Sequence[str]) -> list[str]:
    """Those that the texts may name."""
    return [*texts, *(call[2] for text in texts if (call := _CALL.fullmatch(text)))]


def parse(
    table: Table, rows: Sequence[str], columns: Sequence[str], values: Sequence[str], filters: Mapping[str, Any]
) -> PivotRequest:
    down, across = ([_grouping(text, table) for text in axis] for axis in (rows, columns))
    pages = {
        _grouping(text, table): [] if items is None else items if isinstance(items, list) else [items]
        for text, items in filters.items()
    }
    return PivotRequest(down, across, pages, [_value(text, table) for text in values])


def _grouping(text: str, table: Table) -> Grouping:
    call = _CALL.fullmatch(text)
    if call and text not in table.headings.values() and (period := _PERIODS.get(call[1].lower().removesuffix("s"))):
        return Grouping(table.column(call[2].strip()), period)
    return Grouping(table.column(text))


def _value(text: str, table: Table) -> Value:
    call = _CALL.fullmatch(text)
    if not call or text in table.headings.values():
        return Value("", table.column(text))
    if not (function := _FUNCTIONS.get(call[1].lower())):
        raise BadValue(value=text)
    named = Value(function, None, (call[3] or "").strip().strip("\"'"))
    return (
        named
        if function == "count" and call[2].strip() in ("*", "", "1")
        else replace(named, column=table.column(call[2].strip()))
    )
