"""Putting a pivot table into a sheet's cells."""

from collections.abc import Callable, Iterator, Sequence

from bridge.cells.address import Area, address
from bridge.cells.region import Region
from bridge.cells.values import NUMBER, Cell, with_format
from bridge.editing.context import EditContext
from bridge.notes import Phrase, phrase
from bridge.workbook.changes import LiteralText
from bridge.workbook.geometry import PIXELS_PER_CHARACTER, column_ruler
from bridge.workbook.looks import WIDEST
from bridge.workbook.pivot_parts import pivot_tables
from bridge.workbook.rows import Row, StoredCell
from bridge.workbook.sizes import width_needed
from bridge.workbook.styles import Styles

_NARROWEST, _MARGIN = 9, 1.5

StyleAt = Callable[[int, int], int]
"""The style of the cell in a row and a column of an area, both from 0."""


def obstacles(edit: EditContext, sheet: str, area: Area, own: Area | None = None) -> Iterator[Phrase]:
    """What stands in the area, apart from the pivot table that is in `own`. The workbook must be up to date."""
    workbook, worksheet = edit.editor.workbook, edit.editor.writer.worksheet(sheet)
    if worksheet.is_protected:
        yield phrase("the sheet is protected", "该工作表已受保护")
    for pivot in pivot_tables(workbook, sheet):
        if pivot.area != own and pivot.area.overlaps(area):
            yield phrase("the pivot table {pivot} is there", "那里已有数据透视表 {pivot}", pivot=pivot.label)
    for taken in (*worksheet.merges(), *(table.area for table in workbook.names.tables_on(sheet))):
        if taken.overlaps(area):
            yield phrase("{cells} is merged, or an Excel table", "{cells} 是合并单元格或表格", cells=taken)
    cells = Region.of_area(sheet, area) - (Region.of_area(sheet, own) if own else Region())
    for (_, row, column), _ in workbook.read(cells):
        yield phrase("{cell} is not empty", "{cell} 不是空的", cell=address(row, column))


def put(edit: EditContext, sheet: str, area: Area, cells: Sequence[Sequence[Cell]], style_at: StyleAt) -> None:
    """Columns are widened to fit, but never narrowed."""
    rows = ([LiteralText(cell) if isinstance(cell, str) else cell for cell in row] for row in cells)
    changes, styles = edit.changes(sheet), edit.editor.writer.styles
    changes.put(area.top, area.left, rows)
    _set_styles(edit, sheet, area, style_at)
    ruler = column_ruler(edit.worksheet(sheet))
    for at, column in enumerate(range(area.left, area.right + 1)):
        widest = max(_width(row[at], style_at(down, at), styles) for down, row in enumerate(cells))
        present = changes.widths.get(column) or ruler.length(column, column) / PIXELS_PER_CHARACTER
        if changes.fits_columns or 0 < present < widest:
            changes.widths[column] = max(min(max(round(widest + _MARGIN), _NARROWEST), WIDEST), present)


def _set_styles(edit: EditContext, sheet: str, area: Area, style_at: StyleAt) -> None:
    def change(row: Row) -> None:
        for column in range(area.left, area.right + 1):
            if (style := style_at(row.number - area.top, column - area.left)) or column in row.cells:
                row.cells.setdefault(column, StoredCell()).restyle(style)

    edit.worksheet(sheet).change_rows(range(area.top, area.bottom + 1), change)


def vacate(edit: EditContext, sheet: str, area: Area) -> None:
    """Empty the cells of a pivot table, which are otherwise guarded."""
    changes = edit.changes(sheet)
    changes.rewritten_pivots.append(area)
    changes.clear(area)
    _set_styles(edit, sheet, area, lambda *_: 0)


def _width(cell: Cell, style: int, styles: Styles) -> float:
    is_figure = isinstance(cell, NUMBER) and not isinstance(cell, bool)
    return width_needed(with_format(cell, styles.number_format(style)) if is_figure else cell, style, styles)
