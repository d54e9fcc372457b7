"""Deleting rows and columns: those that are named, those that meet a condition, and the empty ones."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import chain

from bridge.cells.address import EVERY_CELL, OPEN, Area, column_letters
from bridge.cells.region import Region, consecutive
from bridge.cells.values import as_text
from bridge.editing.context import EditContext
from bridge.editing.structure import lines
from bridge.editing.structure.lines import Layout, Places
from bridge.editing.structure.new_rows import formulas_of_records, insert_filled, joining
from bridge.editing.structure.side_effects import shift_and_warn
from bridge.editing.table import Table
from bridge.editing.typed_totals import TypedTotals
from bridge.formulas.insertion import Insertion
from bridge.formulas.shift import Shift
from bridge.language import Text
from bridge.notes import note
from bridge.workbook.workbook import Workbook


def delete_rows(edit: EditContext, places: Places | None) -> None:
    if not places:
        raise lines.Missing(what=Text("range, such as 3:4, or else where or empty", "range（如 3:4），或 where、empty"))
    rows = set(chain(*lines.rows_given(edit, places)))
    _delete(edit, lines.table_if_any(edit), rows, EVERY_CELL)
    _tell_of_rows(edit, rows)


def delete_matching_rows(
    edit: EditContext, place: Places | None, condition: str | None, empty: bool, header: bool | None
) -> None:
    from bridge.editing.conditions import names_in_sql, rows_where

    cells = lines.one_range(place)
    table = edit.records(cells, names_in_sql(condition), header) if condition else edit.table(cells, (), header)
    rows = set(rows_where(edit, table, condition, with_empty_rows=True) if condition else ())
    rows.update(_empty_rows(edit.current(), table) if empty else ())
    delete_records(edit, table, rows)
    _tell_of_rows(edit, rows)


def delete_records(edit: EditContext, table: Table, rows: Collection[int]) -> None:
    """Whole rows, unless something stands beside the table in one of them. The step tells how many itself."""
    edit.sheet = table.sheet
    if not rows:
        edit.changes(table.sheet)  # The edit succeeds, as a condition that no row meets is no mistake.
        return
    band = _band(edit.current(), table, rows)
    _delete(edit, table, set(rows), band)
    if band != EVERY_CELL:
        en = "Only columns {first} to {last} moved up, to keep what stands beside the table."
        zh = "为保留表格旁边的内容，只有 {first} 至 {last} 列上移。"
        edit.notes.append(
            note("only_columns", en, zh, first=column_letters(band.left), last=column_letters(band.right))
        )


def delete_columns(edit: EditContext, places: Places | None, empty: bool) -> None:
    if not (places or empty):
        raise lines.Missing(
            what=Text("range, as letters or headings, or else empty", "range（列字母或列标题），或 empty")
        )
    columns = set(chain(*lines.columns_given(edit, places))) if places else set()
    if empty:
        filled = {column for _, column in _filled(edit.current(), edit.sheet, EVERY_CELL)}
        columns = (columns or set(range(min(filled, default=1), max(filled, default=1)))) - filled
    if not columns:
        lines.tell_of_no_change(
            edit, note("deleted", "No column is empty, so none was deleted.", "没有空列，未删除任何列。")
        )
        return
    shift_and_warn(edit, shift := Shift.deleting(edit.sheet, "columns", columns))
    en, zh = "Deleted {count:column} of {sheet}: {places}.", "已删除 {sheet} 中的 {count:,} 列：{places}。"
    edit.notes.append(
        note(
            "deleted",
            en,
            zh,
            count=len(columns),
            sheet=edit.sheet,
            places=lines.listed_blocks(shift.deleted, "columns"),
        )
    )


def _delete(edit: EditContext, table: Table | None, rows: set[int], band: Area) -> None:
    totals = TypedTotals(edit, table, rows) if table and not rows.isdisjoint(table.rows) else None
    spare = _spare_rows(edit, rows, band)
    shift = Shift.deleting(edit.sheet, "rows", map(spare.nearest, rows)).only_in(band)
    shift_and_warn(edit, shift)
    if totals:
        totals.renew(lambda row: shift.nearest(spare.nearest(row)))


def _spare_rows(edit: EditContext, rows: set[int], band: Area) -> Shift:
    """An Excel table that loses all its records keeps one empty row, as in Excel. Gives how that moved the others."""
    emptied = [
        Layout.of_excel_table(table)
        for table in edit.current().names.tables_on(edit.sheet)
        if band.contains(table.area)
        and table.area.top not in rows
        and rows.issuperset(range(table.body.top, table.body.bottom + 1))
    ]
    blocks = list({each.body.top: joining(each.body.top, 1, [each]) for each in emptied}.values())
    if not blocks:
        return Shift.inserting(edit.sheet, "rows", {})
    runs = [run for run in formulas_of_records(edit, blocks) if any(each.body.overlaps(run.area) for each in emptied)]
    insert_filled(edit, insertion := Insertion.of(edit.sheet, "rows", blocks).only_in(band), runs)
    return insertion


def _band(workbook: Workbook, table: Table, rows: Collection[int]) -> Area:
    """What adjoins the table belongs to its records, unless it is an Excel table."""
    sheet, body, beside = table.sheet, table.whole.body, Region()
    wanted = Region((sheet, row, 1) for row in rows).rows(sheet)
    beside.add(sheet, 1, body.left - 1, wanted)
    beside.add(sheet, body.right + 1, OPEN, wanted)
    others = [
        each.area
        for each in workbook.names.tables_on(sheet)
        if not each.area.overlaps(body) and beside.rows_in(sheet, each.area)
    ]
    # A table that was found on the whole sheet has every column that its records fill, which saves a pass.
    if not (others or table.reference.area) and set(rows) <= set(table.rows):
        return EVERY_CELL
    filled = {column for (_, _, column), _ in workbook.read(beside)}
    own = filled.difference(*(range(each.left, each.right + 1) for each in others))
    left, right = body.left, body.right
    while left - 1 in own:
        left -= 1
    while right + 1 in own:
        right += 1
    is_alone = not others and all(left <= column <= right for column in filled)
    return EVERY_CELL if is_alone else replace(EVERY_CELL, left=left, right=right)


def _empty_rows(workbook: Workbook, table: Table) -> set[int]:
    """From its header to its last total, or in the range that was given. One that a merged cell spans is not empty."""
    body, asked = table.whole.body, table.asked
    top, bottom = table.area.top, max(body.bottom, *table.total_rows, 0)
    if asked and asked.top <= (last_row := workbook.formulas[table.sheet].last_row):
        top, bottom = asked.top, bottom if asked.bottom == OPEN else min(asked.bottom, last_row)
    cells = Area(top, max(body.left - 1, 1), bottom, body.right + 1)  # What adjoins it would be deleted too.
    filled = {row for row, _ in _filled(workbook, table.sheet, cells)}
    spanned = (
        range(each.top, each.bottom + 1)
        for each in workbook.layout(table.sheet).merges
        if each.top in filled and each.overlaps(cells)
    )
    return set(range(top, bottom + 1)).difference(filled, *spanned)


def _filled(workbook: Workbook, sheet: str, area: Area) -> Iterable[tuple[int, int]]:
    """A cell of spaces is not, but a formula is, whatever it shows."""
    formulas = workbook.formulas[sheet]
    cells = Region.of_area(sheet, replace(area, bottom=min(area.bottom, formulas.last_row)))
    yield from (
        (row, column) for (_, row, column), value in workbook.read(cells, as_stored=True) if as_text(value).strip()
    )
    yield from ((row, column) for row, column, _ in formulas.within(area))


def _tell_of_rows(edit: EditContext, rows: Collection[int]) -> None:
    if not rows:
        edit.notes.append(note("deleted", "No row matched, so none was deleted.", "没有符合条件的行，未删除任何行。"))
        return
    en, zh = "Deleted {rows:row} of {sheet}: {places}.", "已删除 {sheet} 中的 {rows:,} 行：{places}。"
    edit.notes.append(
        note(
            "deleted",
            en,
            zh,
            rows=len(rows),
            sheet=edit.sheet,
            places=lines.listed_blocks(consecutive(sorted(rows)), "rows"),
        )
    )
