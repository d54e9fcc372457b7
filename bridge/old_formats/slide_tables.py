"""A table on a slide. Lengths are in EMU."""

from collections.abc import Sequence

from bridge.old_formats.grid import Cell
from bridge.ooxml.xml import Element
from bridge.slides.writing.geometry import Box
from bridge.slides.writing.markup import A, P

_RULED = "{5940675A-B579-460E-94D1-54222C63F5DA}"  # PowerPoint's "No Style, Table Grid".
_TABLE = "http://schemas.openxmlformats.org/drawingml/2006/table"


def table_frame(rows: Sequence[Sequence[Cell]], box: Box, widths: Sequence[int], shape_id: int) -> Element:
    columns = max(sum(cell.columns for cell in row) for row in rows)
    widths = widths if len(widths) == columns and all(widths) else [box.width // columns] * columns
    table = A("tbl", A("tblPr", A("tableStyleId", _RULED)), A("tblGrid", *(A("gridCol", w=each) for each in widths)))
    for row in rows:
        cells = [_cell(cell, at) for cell in row for at in range(cell.columns)]
        table.append(A("tr", *cells, *(_cell(Cell(), 0) for _ in widths[len(cells) :]), h=box.height // len(rows)))
    return P(
        "graphicFrame",
        P("nvGraphicFramePr", P("cNvPr", id=shape_id, name="Table"), P("cNvGraphicFramePr"), P("nvPr")),
        P("xfrm", A("off", x=box.left, y=box.top), A("ext", cx=box.width, cy=box.height)),
        A("graphic", A("graphicData", table, uri=_TABLE)),
    )


def _cell(cell: Cell, at: int) -> Element:
    """`at` counts the columns that it spans, each of which has an element."""
    spans = {"hMerge": 1} if at else {"gridSpan": cell.columns}
    spans |= {"vMerge": 1} if cell.merge == "continue" else {"rowSpan": cell.rows}
    fill = [A("solidFill", A("srgbClr", val=cell.fill))] if cell.fill else []
    return A(
        "tc",
        A("txBody", A("bodyPr"), *(cell.blocks if cell.blocks and not at else [A("p")])),
        A("tcPr", *fill),
        **spans,
    )
