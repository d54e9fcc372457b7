"""The step that writes a query's result into cells."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from bridge.cells.address import Area
from bridge.cells.region import Region
from bridge.editing import errors
from bridge.editing.steps.base import BaseStep
from bridge.editing.steps.cells import check_fits
from bridge.notes import note, phrase
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.editing.context import EditContext
    from bridge.editing.inputs import QueryResult


class WriteQuery(BaseStep):
    """Write a query's rows as values. The query sees the workbook as the earlier steps left it."""

    may_add_sheet = True

    action: Literal["write_query"]
    sql: Annotated[str, Holds.QUERY] = Field(description="A SELECT, as for query_tables")
    at: Annotated[str | None, Holds.QUERY_TARGET] = Field(
        None, description="A first cell, a range to empty and fill, or end to append by heading. On a new sheet, A1"
    )
    header: Annotated[bool | None, Holds.WITH_HEADER] = Field(
        None, description="Also write the column names, as is the default on a new sheet"
    )
    transpose: Annotated[bool, Holds.TRANSPOSED] = Field(default=False, description="Write each row as a column")

    @property
    def appends(self) -> bool:
        return (self.at or "").lower() == "end"

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.appending.append import append

        result = edit.query(self.sql)
        if self.appends and not self.transpose:
            append(edit, [dict(zip(result.columns, row, strict=True)) for row in result.rows])
        elif not self.appends and (self.at or edit.sheet in edit.editor.added_sheets):
            (self._put_transposed if self.transpose else self._put)(edit, result, *edit.place(self.at or "A1"))
        else:
            raise errors.NowhereToPut
        if not (result.rows or self.appends):
            en, zh = "The query gave no rows, so none were written.", "查询没有结果，因此没有写入。"
            edit.notes.append(note("no_rows", en, zh))

    def _put_transposed(self, edit: "EditContext", result: "QueryResult", sheet: str, area: Area) -> None:
        changes, is_new = edit.changes(sheet), sheet in edit.editor.added_sheets
        has_header = is_new if self.header is None else self.header
        lines = [result.columns, *result.rows] if has_header else result.rows
        check_fits(area, len(result.columns), len(lines))
        edit.claim(sheet, replace(area, bottom=area.top + len(result.columns) - 1, right=area.left + len(lines) - 1))
        if not area.is_one_cell:
            changes.clear(area)
        for row, cells in enumerate(zip(*lines, strict=True), area.top):
            errors.check_texts_fit(cells, f"{row}:{row}")
            changes.put(row, area.left, [cells])

    def _put(self, edit: "EditContext", result: "QueryResult", sheet: str, area: Area) -> None:
        from bridge.queries.figures import measure_result
        from bridge.workbook.finish import finish_table

        changes, is_new = edit.changes(sheet), sheet in edit.editor.added_sheets
        has_header = is_new if self.header is None else self.header
        changes.check_room(len(result.rows) * len(result.columns))
        top = area.top + 1 if has_header else area.top
        rows = _rows_for(edit, result, sheet, top)
        written = replace(area, bottom=rows[-1] if rows else top - 1, right=area.left + len(result.columns) - 1)
        check_fits(area, written.height, written.width)
        edit.claim(sheet, written)
        if not area.is_one_cell:
            changes.clear(area)
        elif not (is_new or written.is_one_cell):  # A single figure is no list.
            edit.check_before_writing(lambda: _check_no_leftovers(edit, sheet, written))
        if has_header:
            changes.put(area.top, area.left, [result.columns])
        for row, cells in zip(rows, result.rows, strict=True):
            errors.check_texts_fit(cells, f"{row}:{row}")
            changes.put(row, area.left, [cells])
        if len(result.rows) > 1:
            en, zh = "Wrote the query's {rows:row} to {cells}.", "已把查询的 {rows:,} 行写入 {cells}。"
            edit.notes.append(note("query_written", en, zh, rows=len(result.rows), cells=replace(written, top=top)))
        if result.rows and is_new and (has_header or not written.is_one_cell):
            looks = measure_result(result.answer, result.rows)
            edit.notes += finish_table(edit.editor.writer, sheet, changes, written, looks, has_header=has_header)


def _rows_for(edit: "EditContext", result: "QueryResult", sheet: str, top: int) -> Sequence[int]:
    """A row for each of the sheet's own records goes beside it, passing over subtotals and empty rows."""
    from bridge.tables.find import find_table
    from bridge.tables.formats.detect import open_sheet

    count = len(result.rows)
    for part in result.own_sources:
        if (part.table.sheet, part.table.rows_read) == (sheet, count) and count > 1:
            source = part.reference.table_in(open_sheet(part.reference.file.path, edit.editor.original.job, sheet))
            if (rows := find_table(source, part.reference.header_row).record_rows())[0] == top:
                return rows
    return range(top, top + count)


def _check_no_leftovers(edit: "EditContext", sheet: str, written: Area) -> None:
    """A result may be shorter than the one it is written over. Only the user knows whose the cells under it are."""
    filled = list(_rows_of_old_result(edit, sheet, written))
    if filled and filled[-1] > written.bottom:
        left = replace(written, top=written.bottom + 1, bottom=filled[-1])
        keep = phrase(" As {area}, it keeps them.", "写 {area} 则保留。", area=written) if written.height else ""
        raise errors.LeftOver(cells=f"{sheet}!{left}", whole=replace(left, top=written.top), keep=keep)


def _rows_of_old_result(edit: "EditContext", sheet: str, written: Area) -> Iterator[int]:
    """The rows that held values, from the result's last on, until one is empty or has a formula, as a total does."""
    workbook, changes = edit.editor.workbook, edit.changes(sheet)
    formulas, first = workbook.formulas[sheet], max(written.top, written.bottom)
    below = replace(written, top=written.bottom + 1, bottom=formulas.last_row)
    ends = (max(run.top, below.top) - 1 for run in formulas.runs if run.area.overlaps(below))
    cells = Region.of_area(sheet, replace(written, top=first, bottom=min(ends, default=formulas.last_row)))
    positions = (position for position, value in workbook.read(cells) if value != "")
    for expected, (row, found) in enumerate(groupby(positions, lambda position: position[1]), first):
        if row != expected or (row > written.bottom and all(changes.replaces(row, column) for *_, column in found)):
            return
        yield row
