"""From the table that a step names to a source that Excel reads rightly, and a request with nothing left open."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import takewhile

from bridge.cells.address import Area, column_letters
from bridge.cells.values import Cell
from bridge.editing.context import EditContext
from bridge.editing.pivots import errors, fitness
from bridge.editing.pivots.items import Item
from bridge.editing.pivots.request import Grouping, PivotRequest, Value
from bridge.editing.pivots.source import Source, read_source
from bridge.editing.table import Table
from bridge.notes import warning
from bridge.workbook.changes import LiteralText
from bridge.workbook.sheet_names import legal_sheet_name
from bridge.workbook.styles import Format


def source_of(edit: EditContext, table: Table, used: Sequence[int]) -> Source:
    """Columns without a heading are left off its sides, since Excel would refuse them."""
    whole = read_source(edit.current(), table.sheet, table.area)
    named = {column for column, heading in enumerate(whole.headings, whole.area.left) if heading.strip()}
    before = takewhile(named.__contains__, range(min(used) - 1, 0, -1))
    after = takewhile(named.__contains__, range(max(used) + 1, whole.area.right + 1))
    return whole.narrowed(min(before, default=min(used)), max(after, default=max(used)))


def completed(request: PivotRequest, table: Table, source: Source) -> PivotRequest:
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


def check_source(edit: EditContext, table: Table, source: Source, request: PivotRequest, *, is_a_copy: bool) -> None:
    merges = edit.editor.writer.worksheet(table.sheet).merges()
    for flaw in (*fitness.layout_flaws(table, source, request, merges), *fitness.cell_flaws(source, request)):
        if is_a_copy or not flaw.is_mended_by_a_copy:
            raise errors.UnfitCells(cause=flaw.cause, mend=flaw.mend)
        name = "透视数据" if not "".join(source.headings).isascii() else "Pivot data"
        raise errors.UnfitSource(
            cause=flaw.cause, mend=flaw.mend, copy=legal_sheet_name(name, edit.editor.names.sheets, name)
        )


def check_doubts(edit: EditContext, table: Table, request: PivotRequest, *, as_is: bool) -> None:
    for doubt in fitness.doubts_about(table, request):
        if not as_is:
            raise errors.DoubtfulSource(cause=doubt.cause)
        edit.notes.append(doubt.as_note("warning"))


def copy_records(edit: EditContext, table: Table, name: str) -> Table:
    """To a new sheet, under one row of headings and in the same columns, with numbers and dates as such."""
    if edit.editor.names.sheets_meant(name.strip()):
        raise errors.CopyNeedsNewSheet(sheet=name)
    sheet, area = edit.choose_sheet(name, may_add=True, is_meant_as_new=True), table.area
    columns, changes = range(area.left, area.right + 1), edit.changes(sheet)
    changes.check_room(len(table.rows) * area.width)
    changes.put(
        1, area.left, [[LiteralText(table.headings.get(column) or column_letters(column)) for column in columns]]
    )
    changes.put(2, area.left, _typed_records(table, columns))
    changes.formats.append((Area(1, area.left, 1, area.right), Format(bold=True)))
    en = "The pivot table reads a copy of the records, on {copy}. Later changes on {sheet} will not reach it."
    zh = "数据透视表读取的是 {copy} 中的记录副本，以后在 {sheet} 中的修改不会反映到其中。"
    edit.notes.append(warning("pivot_of_a_copy", en, zh, copy=sheet, sheet=table.sheet))
    body = Area(2, area.left, len(table.rows) + 1, area.right)
    return replace(table, sheet=sheet, header_row=1, rows=range(2, body.bottom + 1), body=body, excel_table=None)


def _is_a_month_as_text(cell: Item) -> bool:
    """Such as 2025年4月, which needs no grouping."""
    return cell is None or (isinstance(cell, str) and bool(re.fullmatch(r"\D*\d{1,4}(?:\D+\d{1,2})?\D*", cell)))


def _typed_records(table: Table, columns: range) -> Iterator[list[Cell]]:
    wanted, found = set(table.rows), table.found
    for row, record in zip(found.record_rows(), found.records(), strict=True):
        if row in wanted:
            cells = {column.index + 1: cell for column, cell in zip(found.columns, record, strict=True)}
            yield [LiteralText(cell) if isinstance(cell := cells.get(column, ""), str) else cell for column in columns]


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
