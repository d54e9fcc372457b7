"""Giving styles to cells as their rows stream by, and to whole rows and columns, whose empty cells then show them."""

from collections.abc import Iterable

from bridge.cells.address import OPEN, Area
from bridge.workbook.rows import Row
from bridge.workbook.styles import Format, Styles
from bridge.workbook.worksheet import ColumnStyles, Worksheet, has_own_style

_ROW_LOOK = ("ht", "customHeight", "s", "customFormat")
_FEW_COLUMNS = 256


def restyle(row: Row, columns: Iterable[int], change: Format, styles: Styles, column_styles: ColumnStyles) -> None:
    for column in columns:
        cell = column_styles.cell_in(row, column)
        cell.restyle(styles.changed(cell.style, change))
    if (change.wrap or change.size or change.rotation) and row.attributes.get("customHeight") not in ("1", "true"):
        row.attributes.pop("ht", "")  # Excel then fits the row to its text on opening.


def look_of(row: Row) -> dict[str, str]:
    """The attributes that give its height and its style."""
    return {name: value for name, value in row.attributes.items() if name in _ROW_LOOK}


def without_look(row: Row) -> dict[str, str]:
    return {name: value for name, value in row.attributes.items() if name not in _ROW_LOOK}


def restyle_empty_cells(sheet: Worksheet, area: Area, change: Format, styles: Styles, last_row: int) -> None:
    """Of whole rows or columns. Where a style of the row meets one of the column, a cell is added to have both.

    The cells that are there, those included, are left for `restyle`."""
    before = sheet.column_styles()

    def change_row(row: Row) -> None:
        for columns, style in before.spans:
            for column in columns if style and len(columns) <= _FEW_COLUMNS else ():
                before.cell_in(row, column)
        for column in range(1, area.left):
            before.cell_in(row, column)
        style = styles.changed(before.style_in(row, OPEN), change)
        row.attributes |= {"s": str(style), "customFormat": "1"}

    def keep_or_meet(row: Row) -> None:
        if area.right == OPEN and has_own_style(row) and row.number >= area.top:
            row.attributes["s"] = str(styles.changed(before.style_in(row, OPEN), change))
        elif area.width <= _FEW_COLUMNS and (row.number < area.top) != has_own_style(row):
            for column in range(area.left, area.right + 1):
                before.cell_in(row, column)

    if area.bottom != OPEN:
        sheet.change_rows(range(area.top, area.bottom + 1), change_row)
        return
    sheet.change_rows(range(1, max(last_row + 1, area.top)), keep_or_meet)
    for element in sheet.columns(area.left, area.right):
        element.set("style", str(styles.changed(int(element.get("style") or 0), change)))
