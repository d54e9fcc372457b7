"""Adding a sheet of cells with a chart on it. No sheet that is already there is replaced."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from bridge.errors import DeskhandError
from bridge.notes import Note
from bridge.ooxml.package import open_package
from bridge.workbook.assembly import assemble
from bridge.workbook.grid import Grid
from bridge.workbook.grid_rows import SheetCells
from bridge.workbook.sheet_names import legal_sheet_name
from bridge.workbook.splice import open_or_blank
from bridge.workbook.styles import Styles
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import BLANK_WITH_DRAWING, ONLY_LINK, RELATIONSHIPS, Worksheet

ChartPart = Callable[[str, bool], bytes]
"""The chart's XML, given its sheet's name and whether dates count from 1904."""

_EMU_PER_PIXEL = 9525
_FRAME_NAME = "Deskhand chart"
_DRAWING_ML = "http://schemas.openxmlformats.org/drawingml/2006"
_DRAWING = (
    f'<xdr:wsDr xmlns:xdr="{_DRAWING_ML}/spreadsheetDrawing" xmlns:a="{_DRAWING_ML}/main"><xdr:oneCellAnchor><xdr:from>'
    "<xdr:col>{column}</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>{row}</xdr:row><xdr:rowOff>0</xdr:rowOff>"
    '</xdr:from><xdr:ext cx="{width}" cy="{height}"/><xdr:graphicFrame macro=""><xdr:nvGraphicFramePr>'
    f'<xdr:cNvPr id="2" name="{_FRAME_NAME}"/><xdr:cNvGraphicFramePr/></xdr:nvGraphicFramePr>'
    '<xdr:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></xdr:xfrm>'
    f'<a:graphic><a:graphicData uri="{_DRAWING_ML}/chart">'
    f'<c:chart xmlns:c="{_DRAWING_ML}/chart" xmlns:r="{RELATIONSHIPS}" r:id="{ONLY_LINK}"/>'
    "</a:graphicData></a:graphic></xdr:graphicFrame><xdr:clientData/></xdr:oneCellAnchor></xdr:wsDr>"
)


def write_chart_sheet(
    target: BinaryIO, grid: Grid, chart: ChartPart, *, pixels: tuple[int, int], name: str, title: str, onto: Path | None
) -> tuple[str, list[Note]]:
    """The name that the sheet got from `title`, and notes."""
    sheet = legal_sheet_name(title, [], "Chart")
    with open_or_blank(onto, name, sheet) as package:
        book = Workbook(package, name)
        if onto:
            sheet = legal_sheet_name(title, package.sheets(), "Chart")
        part = book.add_sheet(sheet) if onto else package.sheets()[sheet].part
        cells = SheetCells(grid, Styles(book.styles), is_1904=book.is_1904)
        book.set_filter(sheet, cells.height, cells.width)
        # Beside the cells, unless it would be in view only below them.
        column, row = (0, cells.height + 1) if cells.width > 6 and cells.height < 16 else (cells.width + 1, 1)
        width, height = (length * _EMU_PER_PIXEL for length in pixels)
        drawing = _DRAWING.format(column=column, row=row, width=width, height=height)
        book.add_chart(part, drawing.encode(), chart(sheet, book.is_1904))
        assemble(target, package, book, {part: Worksheet(sheet, BLANK_WITH_DRAWING, []).filled_with(cells)})
    return sheet, cells.notes


def began_as_chart(workbook: Path) -> bool:
    """Whether its first sheet is one of these, and so a result rather than a source."""
    with suppress(DeskhandError), open_package(workbook, workbook.name) as package:
        drawings = [
            part for first in list(package.sheets().values())[:1] for part in package.linked(first.part, "drawing")
        ]
        return any(_FRAME_NAME.encode() in package.read(part) for part in drawings)
    return False
