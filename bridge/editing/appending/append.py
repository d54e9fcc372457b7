"""Rows added after a table's last record. A total or notes under it move down, and the total takes them in."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any

from bridge.cells.address import OPEN, Area
from bridge.cells.region import Region
from bridge.editing import errors
from bridge.editing.appending.formulas import extend_formulas
from bridge.editing.appending.last_record import find_table_end
from bridge.editing.appending.target_table import TargetTable, table_for, without_neighbours
from bridge.editing.context import EditContext
from bridge.editing.table import column_headed
from bridge.editing.typed_totals import extend_typed_totals
from bridge.formulas.shift import Shift
from bridge.language import some
from bridge.notes import note
from bridge.workbook.changes import NewRecords
from bridge.workbook.errors import CannotShift

Record = Mapping[str, Any] | Sequence[Any]
"""By heading, or in the order of the columns."""


def append(edit: EditContext, records: Sequence[Record]) -> None:
    sheet, first_note = edit.sheet, len(edit.notes)
    if not records:
        edit.changes(sheet)  # The edit succeeds, as a query with no rows is no mistake.
        return
    headings = list(dict.fromkeys(chain(*(each for each in records if isinstance(each, Mapping)))))
    is_blank = sheet not in edit.editor.workbook.sheets and edit.changes(sheet).is_empty
    table = None if is_blank else table_for(edit, headings)
    if table:
        by_column = _by_column(edit, records, table.headings)
        rows = _make_ready(edit, table, by_column)
    else:
        by_column = _by_column(edit, records, dict(enumerate(headings, 1)))
        edit.changes(sheet).put(1, 1, [headings])
        rows = range(first := 2 if headings else 1, first + len(records))
    edit.claim(sheet, Area(rows.start, 1, OPEN, OPEN))
    for row, record in zip(rows, by_column, strict=True):
        for column, value in record.items():
            if (content := edit.content(value, sheet, row, column)) != "":
                edit.changes(sheet).put(row, column, [[content]])
    en, zh = "Appended {rows:row} to {sheet}, from row {first}.", "已在 {sheet} 中从第 {first} 行起追加 {rows:,} 行。"
    edit.notes.insert(first_note, note("appended", en, zh, rows=len(rows), sheet=sheet, first=rows.start))


def _by_column(edit: EditContext, records: Sequence[Record], headings: dict[int, str]) -> list[dict[int, Any]]:
    first = min(headings, default=1)

    @cache
    def columns_of(names: tuple[str, ...]) -> list[int]:
        """A shortened heading must not take the column that another key names in full."""
        found = {name: column_headed(headings, name) for name in names}
        counts = Counter(found.values())
        if wrong := [name for name, at in found.items() if not at or (counts[at] > 1 and name != headings[at])]:
            columns, sheets = some(headings.values(), 50), some(edit.editor.workbook.worksheets, 20)
            raise errors.NoSuchHeading(sheet=edit.sheet, column=wrong[0], columns=columns, sheets=sheets)
        return list(filter(None, found.values()))

    return [
        dict(zip(columns_of(tuple(record)), record.values(), strict=True))
        if isinstance(record, Mapping)
        else dict(enumerate(record, first))
        for record in records
    ]


def _make_ready(edit: EditContext, table: TargetTable, records: Sequence[Mapping[int, Any]]) -> range:
    """Gives the rows for the records, once there is room and the formulas and totals take them in."""
    workbook = edit.editor.workbook
    filled: Collection[int] = set(chain(*records)) or set(table.headings)
    table = without_neighbours(table, filled, workbook.formulas[table.sheet].runs)
    end = find_table_end(workbook, table, filled, records, edit.notes)
    rows = range(end.records.stop, end.records.stop + len(records))
    typed_totals = end.typed_totals
    if (missing := rows.stop - end.next_used_row) > 0:
        _insert_rows(edit, table, shift := Shift.inserting(table.sheet, "rows", {end.next_used_row: missing}))
        typed_totals = [cell for each in typed_totals if (cell := shift.cell(*each))]
    cells = replace(table.body, top=rows.start, bottom=rows[-1])
    edit.changes(table.sheet).new_records = NewRecords(cells, end.records[-1] if end.records else None)
    extend_formulas(edit, table, end, rows)
    extend_typed_totals(edit, typed_totals, end.records, rows)
    return rows


def _insert_rows(edit: EditContext, table: TargetTable, shift: Shift) -> None:
    sheet, row = table.sheet, shift.start
    beside = Region.of_area(sheet, Area(row, 1, row, OPEN)) - Region.of_area(
        sheet, replace(table.body, top=row, bottom=row)
    )
    has_neighbours = any(edit.editor.workbook.read(beside))
    try:
        edit.shift(shift)
    except CannotShift as error:
        raise errors.NoRoomToAppend(sheet=sheet, reason=error.reason, row=row - 1) from None
    en = "Row {row} and those under it moved down by {rows}, and references follow them."
    zh = "第 {row} 行及以下各行下移了 {rows} 行，引用已随之调整。"
    edit.notes.append(note("moved", en, zh, row=row, rows=len(shift.inserted[0])))
    if has_neighbours:
        en = "Whole rows moved, so what stands beside the table has a gap there."
        edit.notes.append(note("gap_beside", en, "移动的是整行，因此表格旁边的内容在该处出现空行。"))
