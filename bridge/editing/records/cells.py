"""The cells that a step on contents means, and writing what it makes of them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bridge.cells.address import EVERY_CELL, Area, address, column_letters
from bridge.cells.region import Region
from bridge.editing.context import EditContext
from bridge.editing.errors import check_texts_fit
from bridge.editing.structure.new_columns import insert_columns
from bridge.editing.table import Table
from bridge.notes import listed, note
from bridge.workbook.changes import Content, LiteralText
from bridge.workbook.guards import check_unprotected
from bridge.workbook.pivot_parts import pivot_tables
from bridge.workbook.rows import Row
from bridge.workbook.scan import FoundCell, scan_cells
from bridge.workbook.styles import Format

_LIKE_A_RANGE = re.compile(r"[:：]|[0-9]$")

Place = tuple[int, int]
"""A cell's row and column."""


def range_and_columns(place: str | None, columns: Sequence[str]) -> tuple[str | None, Sequence[str]]:
    """A range may be a heading, as it may in the steps about looks."""
    return (None, [place]) if place and not columns and not _LIKE_A_RANGE.search(place) else (place, columns)


def cells_meant(edit: EditContext, place: str | None, columns: Sequence[str]) -> tuple[str, Iterator[FoundCell]]:
    """The records' cells in those columns, or else all in the range, or else all on the sheet. With their sheet."""
    place, columns = range_and_columns(place, columns)
    if not columns:
        workbook = edit.current()
        sheet, area = edit.place(place) if place else (edit.sheet, EVERY_CELL)
        edit.changes(sheet)  # The edit succeeds though no cell should change.
        return sheet, scan_cells(workbook, sheet, area)
    table = edit.records(place, columns)
    wanted, rows = set(table.columns(columns)), {*table.rows, *table.total_rows}
    area = replace(table.body, left=min(wanted), right=max(wanted))
    if not table.asked:
        area = replace(area, bottom=max(rows, default=area.bottom))
    cells = scan_cells(edit.editor.workbook, table.sheet, area)
    edit.changes(table.sheet)
    return table.sheet, (cell for cell in cells if cell.column in wanted and cell.row in rows)


def write_cells(edit: EditContext, sheet: str, contents: Mapping[Place, Content]) -> None:
    changes = edit.changes(sheet)
    changes.check_room(len(contents))
    edit.claim(sheet, EVERY_CELL)
    for (row, column), content in contents.items():
        check_texts_fit([content], address(row, column))
        changes.put(row, column, [[content]])


def rewrite_cells(edit: EditContext, sheet: str, contents: Mapping[Place, Content]) -> dict[Place, Content]:
    """For a step that goes through many cells. It passes over those that can't be changed, and gives the others."""
    write_cells(edit, sheet, contents)
    workbook, changes = edit.editor.workbook, edit.changes(sheet)
    if not contents:
        return {}
    worksheet = edit.worksheet(sheet)
    headers = [replace(each.area, bottom=each.area.top) for each in workbook.names.tables_on(sheet) if each.has_header]
    pivots = [each.area for each in pivot_tables(workbook, sheet)]
    fixed = {cell for area in (*headers, *pivots) for cell in changes.given_in(area)}
    # Some programs leave values in the cells that a merge hides.
    hidden = {cell for area in worksheet.merges() for cell in changes.given_in(area) if cell != (area.top, area.left)}
    for cell in (left := fixed | hidden):
        changes.withdraw(*cell)
    if fixed:
        en = "Headings of Excel tables and cells of pivot tables were left as they are: {cells}."
        zh = "Excel 表格的列标题和数据透视表的单元格未作改动：{cells}。"
        edit.notes.append(note("fixed_cells", en, zh, cells=listed(address(*cell) for cell in sorted(fixed))))
    return {cell: content for cell, content in contents.items() if cell not in left}


def format_cells(edit: EditContext, sheet: str, formats: Mapping[Place, Format]) -> None:
    """Each cell by itself, and ahead of its new content, since the format decides how that is stored."""
    if not formats:
        return
    worksheet, styles, by_row = edit.worksheet(sheet), edit.editor.writer.styles, dict[int, dict[int, Format]]()
    check_unprotected(worksheet)
    column_styles = worksheet.column_styles()
    for (row, column), change in formats.items():
        by_row.setdefault(row, {})[column] = change

    def restyle(row: Row) -> None:
        for column, change in by_row[row.number].items():
            cell = column_styles.cell_in(row, column)
            cell.restyle(styles.changed(cell.style, change))

    worksheet.change_rows(sorted(by_row), restyle)


def add_columns(edit: EditContext, table: Table, after: int, headings: Sequence[str]) -> range:
    """To the right of `after`. They are inserted, unless they are empty and a heading is all that they need."""
    whole, columns = table.whole, range(after + 1, after + 1 + len(headings))
    # An empty column still has to part the table from whatever stands beside it.
    right = columns[-1] + (after >= whole.body.right)
    cells = Area(whole.area.top, columns.start, max([whole.body.bottom, *whole.total_rows]), right)
    workbook, edit.sheet = edit.editor.workbook, table.sheet
    is_merged = any(map(cells.overlaps, workbook.layout(table.sheet).merges))
    if is_merged or len(table.found.header.lines) > 1 or any(workbook.read(Region.of_area(table.sheet, cells))):
        letters = f"{column_letters(columns.start)}:{column_letters(columns[-1])}"
        # A heading that is merged across the place serves for the new columns too.
        row = table.header_row or 0
        is_spanned = any(each.holds(row, after) and each.right > after for each in table.found.sheet.merges)
        insert_columns(edit, letters, None, None, headings if row and not is_spanned else [])
    elif table.header_row:
        edit.changes(table.sheet).put(table.header_row, columns.start, [list(map(LiteralText, headings))])
    return columns
