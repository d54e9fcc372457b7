"""Formats, sizes and hiding, for ranges, for whole rows and columns, and for chosen rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, OPEN, Area
from bridge.cells.region import span
from bridge.editing.context import EditContext
from bridge.editing.looks.errors import NotWholeLines
from bridge.editing.looks.formulas import recalculate_subtotals
from bridge.editing.looks.places import Place, last_row, sheet_to_change
from bridge.ooxml import xml
from bridge.workbook.errors import PastTheEdge
from bridge.workbook.features.ranges import range_name
from bridge.workbook.features.views import set_row_attributes, set_row_heights
from bridge.workbook.restyling import look_of, restyle, restyle_empty_cells, without_look
from bridge.workbook.rows import Row
from bridge.workbook.sizes import fitting_heights, fitting_widths
from bridge.workbook.styles import SIDES, Border, Format

Size = float | Literal["auto"]


def format_area(edit: EditContext, sheet: str, area: Area, change: Format) -> None:
    worksheet, changes = sheet_to_change(edit, sheet), edit.changes(sheet)
    if area.bottom != OPEN:
        changes.check_room(area.height * (area.left if area.right == OPEN else area.width))
    if area.is_open:
        restyle_empty_cells(worksheet, area, change, edit.editor.writer.styles, last_row(edit, sheet))
    changes.formats.append((area, change))


def format_rows(edit: EditContext, sheet: str, rows: Sequence[int], columns: Area, change: Format) -> None:
    """For any number of scattered rows. No other change may be waiting, since this one is made before those."""
    worksheet, styles = sheet_to_change(edit, sheet), edit.editor.writer.styles
    column_styles, numbers = worksheet.column_styles(), range(columns.left, columns.right + 1)
    worksheet.change_rows(rows, lambda row: restyle(row, numbers, change, styles, column_styles))


def borders(area: Area, border: Border, sides: str) -> Iterator[tuple[Area, Format]]:
    """The part of the area that gets each line."""
    if sides == "all":
        yield area, Format().ruled(border)
        return
    if sides == "inside":
        parts = {
            "left": replace(area, left=area.left + 1),
            "right": area if area.right == OPEN else replace(area, right=area.right - 1),
            "top": replace(area, top=area.top + 1),
            "bottom": area if area.bottom == OPEN else replace(area, bottom=area.bottom - 1),
        }
    else:
        parts = {
            "left": replace(area, right=area.left),
            "right": replace(area, left=area.right),
            "top": replace(area, bottom=area.top),
            "bottom": replace(area, top=area.bottom),
        }
    for side, part in parts.items():
        if (
            (sides == side or sides not in SIDES)
            and min(part.height, part.width) > 0
            and OPEN not in (part.top, part.left)
        ):
            yield part, Format(**{side: border})  # type: ignore[arg-type]


def copy_look(edit: EditContext, model: Place, sheet: str, area: Area, rows: Sequence[int] | None) -> None:
    """As the format painter does: the model is repeated over the area, or over only these rows of it."""
    workbook, source = edit.current(), model.areas[0]
    theirs, worksheet = edit.editor.writer.worksheet(model.sheet), sheet_to_change(edit, sheet)
    their_styles, own_styles = theirs.column_styles(), worksheet.column_styles()
    if area.is_one_cell:
        bottom = OPEN if source.bottom == OPEN else min(area.top + source.height - 1, MAX_ROWS)
        right = OPEN if source.right == OPEN else min(area.left + source.width - 1, MAX_COLUMNS)
        area = replace(area, bottom=bottom, right=right)
    bottom = min(source.bottom, last_row(edit, model.sheet))
    models = {row.number: row for row in workbook.stored_rows(model.sheet, span(source.top, bottom))}
    widest = area.left + max((max(row.cells, default=0) for row in models.values()), default=0) - source.left
    if rows is None:
        rows = _rows_in(area, max(last_row(edit, sheet), area.top + bottom - source.top))
    edit.changes(sheet).check_room(len(rows) * ((widest if area.right == OPEN else area.right) - area.left + 1))

    def model_column(column: int) -> int:
        return source.left + (column - area.left) % source.width

    def paint(row: Row) -> None:
        like = models.get(source.top + (row.number - area.top) % source.height) or Row(0)
        for column in range(area.left, (max([widest, *row.cells]) if area.right == OPEN else area.right) + 1):
            style = their_styles.style_in(like, model_column(column))
            if style != own_styles.style_in(row, column) or area.bottom == OPEN:
                own_styles.cell_in(row, column).restyle(style)
        if source.right == OPEN:
            row.attributes = without_look(row) | look_of(like)

    worksheet.change_rows(rows, paint)
    if source.bottom == OPEN and area.right != OPEN:
        for column in range(area.left, area.right + 1):
            worksheet.set_widths({column: theirs.width_of(model_column(column))})
            if area.bottom == OPEN:
                worksheet.columns(column, column)[0].set("style", str(their_styles.of_column(model_column(column))))


def set_widths(edit: EditContext, sheet: str, area: Area, width: Size) -> None:
    if width == "auto":
        workbook = edit.calculated()
        widths = fitting_widths(workbook, edit.editor.writer.styles, sheet_to_change(edit, sheet), area)
    elif area.right == OPEN:
        raise PastTheEdge(cells=range_name(area))
    else:
        widths = dict.fromkeys(range(area.left, area.right + 1), width)
    edit.changes(sheet).widths |= widths


def set_heights(edit: EditContext, sheet: str, area: Area, rows: Sequence[int] | None, height: Size) -> None:
    """Of these rows, or else of the area's."""
    workbook = edit.calculated() if height == "auto" or area.bottom == OPEN else edit.editor.workbook
    worksheet = sheet_to_change(edit, sheet)
    rows = _rows_in(area, last_row(edit, sheet)) if rows is None else rows
    if height != "auto":
        set_row_heights(worksheet, dict.fromkeys(rows, height), are_fixed=True)
        return
    heights = fitting_heights(workbook, edit.editor.writer.styles, worksheet, set(rows))
    # Excel would shrink these again, since it fits no row to a merged cell.
    merged = {row for each in worksheet.merges() for row in range(each.top, each.bottom + 1)}
    set_row_attributes(worksheet, rows, ht=None, customHeight=None)
    set_row_heights(worksheet, {row: heights[row] for row in heights.keys() - merged}, are_fixed=False)
    set_row_heights(worksheet, {row: heights[row] for row in heights.keys() & merged}, are_fixed=True)


def hide_lines(edit: EditContext, sheet: str, area: Area, *, is_hidden: bool) -> None:
    """Whole rows or whole columns. All the cells mean both."""
    if not area.is_open:
        raise NotWholeLines(cells=area)
    if area.right == OPEN:
        hide_rows(edit, sheet, _rows_in(area, last_row(edit, sheet)), is_hidden=is_hidden)
    if area.bottom == OPEN and not (is_hidden and area.right == OPEN):
        worksheet = sheet_to_change(edit, sheet)
        for element in worksheet.columns(area.left, area.right):
            xml.set_attributes(
                element, hidden=int(is_hidden), width=float(element.get("width", 0)) or worksheet.usual_width
            )


def hide_rows(edit: EditContext, sheet: str, rows: Sequence[int], *, is_hidden: bool) -> None:
    set_row_attributes(sheet_to_change(edit, sheet), rows, hidden=int(is_hidden))
    recalculate_subtotals(edit)


def _rows_in(area: Area, last: int) -> range:
    return range(area.top, (last if area.bottom == OPEN else area.bottom) + 1)
