"""From the table that a step names to a source that Excel reads rightly, and a request with nothing left open."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import takewhile

from bridge.cells.address import column_letters
from bridge.editing.context import EditContext
from bridge.editing.pivots import errors, fitness
from bridge.editing.pivots.items import Item
from bridge.editing.pivots.request import Grouping, PivotRequest, Value
from bridge.editing.pivots.source import Source, read_source
from bridge.editing.pivots.tidying import tidied
from bridge.editing.table import Table


def prepare(edit: EditContext, table: Table, asked: PivotRequest) -> tuple[Source, PivotRequest]:
    source = _source_of(edit, table, asked.used_columns)
    request = _completed(asked, table, source)
    table.check(fitness.doubts_about(table, request))
    if flaws := fitness.flaws_of(table, source, request):
        table = tidied(edit, table, source, request, flaws)
        source = _source_of(edit, table, asked.used_columns)
        request = _completed(asked, table, source)
        for flaw in fitness.cell_flaws(source, request):
            raise errors.UnfitSource(cause=flaw.cause, mend=flaw.mend)
    edit.notes += fitness.remarks(source, request)
    return source, request


def _source_of(edit: EditContext, table: Table, used: Sequence[int]) -> Source:
    """Columns without a heading are left off its sides, since Excel would refuse them."""
    whole = read_source(edit.current(), table.sheet, table.area)
    named = {column for column, heading in enumerate(whole.headings, whole.area.left) if heading.strip()}
    before = takewhile(named.__contains__, range(min(used) - 1, 0, -1))
    after = takewhile(named.__contains__, range(max(used) + 1, whole.area.right + 1))
    source = whole.narrowed(min(before, default=min(used)), max(after, default=max(used)))
    marked = table.excel_table
    if marked and source.area == replace(marked.area, bottom=marked.body.bottom):
        return replace(source, table_name=marked.name)
    return source


def _completed(request: PivotRequest, table: Table, source: Source) -> PivotRequest:
    """Dates go by month unless a period is given, and always within their year."""
    dated = {each.index + 1 for each in table.found.columns if each.kind in ("date", "datetime")}

    def with_period(each: Grouping) -> Grouping:
        if each.period or each.column not in dated or all(map(_is_a_month_as_text, source.cells(each.column))):
            return each
        return replace(each, period="months")

    rows, columns = (list(map(with_period, axis)) for axis in (request.rows, request.columns))
    filters = {with_period(each): items for each, items in request.filters.items()}
    for axis in (rows, columns):
        for each in list(axis):
            if each.period and (year := replace(each, period="years")) not in (*rows, *columns, *filters):
                axis.insert(axis.index(each), year)
    groupings = [*rows, *columns, *filters]
    for each in groupings:
        heading, year = table.headings.get(each.column, ""), replace(each, period="years")
        if groupings.count(each) > 1 or (each.period and Grouping(each.column) in groupings):
            raise errors.UsedTwice(field=heading)
        is_within_a_year = year in (*rows, *columns) or len(filters.get(year, ())) == 1
        years = {cell.year for cell in source.cells(each.column) if isinstance(cell, date)}
        if each.period and each != year and not is_within_a_year and len(years) > 1:
            raise errors.NeedsTheYear(column=heading)
    grouped = {each.column for each in groupings if each.period}
    return PivotRequest(rows, columns, filters, [_settled(each, table, source, grouped) for each in request.values])


def _is_a_month_as_text(cell: Item) -> bool:
    """Such as 2025年4月, which needs no grouping."""
    return cell is None or (isinstance(cell, str) and bool(re.fullmatch(r"\D*\d{1,4}(?:\D+\d{1,2})?\D*", cell)))


def _settled(value: Value, table: Table, source: Source, grouped: set[int]) -> Value:
    """Records are counted by a column that each of them fills."""
    if value.column is None:

        def rank(column: int) -> tuple[int, bool]:
            return sum(cell is None or cell == "" for cell in source.cells(column)), column in grouped

        column = min(range(source.area.left, source.area.right + 1), key=rank)
        if sum(cell is not None for cell in source.cells(column)) < len(table.rows):
            raise errors.NothingToCountBy
        return replace(value, column=column)
    kinds = {each.index + 1: each.kind for each in table.found.columns}
    function = value.function or ("sum" if kinds.get(value.column) in ("number", "duration") else "count")
    if value.column in grouped and function != "count":
        raise errors.GroupedAndMeasured(column=table.headings[value.column])
    if (
        function != "count"
        and kinds.get(value.column) in ("text", "boolean", None)
        and not any(isinstance(cell, float) or fitness.is_number_as_text(cell) for cell in source.cells(value.column))
    ):
        raise errors.NoNumbers(column=table.headings.get(value.column) or column_letters(value.column))
    return replace(value, function=function)
