"""The charts that float above a sheet's cells."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bridge.errors import DeskhandError
from bridge.ooxml.package import LINK_ID, RELATIONSHIPS
from bridge.workbook.workbook import open_workbook
from bridge.workbook.worksheet import LINKING, Worksheet
from bridge.workbook.writer import WorkbookWriter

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
    f'<c:chart xmlns:c="{_DRAWING_ML}/chart" xmlns:r="{RELATIONSHIPS}" r:id="{{link}}"/>'
    "</a:graphicData></a:graphic></xdr:graphicFrame><xdr:clientData/></xdr:oneCellAnchor></xdr:wsDr>"
)


def add_chart(
    writer: WorkbookWriter, sheet: Worksheet, chart: bytes, corner: tuple[int, int], pixels: tuple[int, int]
) -> None:
    """To a sheet that has no drawing yet. `corner` is the row and column of the cell at its top left."""
    drawing, drawing_link = writer.add_part(sheet.part, "drawing", "drawings/drawing{}.xml", b"", "drawing")
    _, chart_link = writer.add_part(drawing, "chart", "charts/chart{}.xml", chart, "drawingml.chart")
    (row, column), (width, height) = corner, (length * _EMU_PER_PIXEL for length in pixels)
    anchor = _DRAWING.format(row=row - 1, column=column - 1, width=width, height=height, link=chart_link)
    writer.package.put(drawing, anchor.encode())
    sheet.insert(LINKING("drawing", **{LINK_ID: drawing_link}))


def rewrite_chart_references(writer: WorkbookWriter, change: Callable[[str], str]) -> None:
    """The ranges that each chart draws on. It reads their cells again when it is opened."""
    package = writer.package
    for part in package.parts:
        if "/charts/" in package.key(part) and part.endswith(".xml"):
            for reference in package.xml(part).iter("{*}f", "{*}sqref"):
                if reference.text:
                    reference.text = change(reference.text)


def began_as_chart(path: Path) -> bool:
    """Whether its first sheet has a chart that Deskhand made, and so is a result rather than a source."""
    with suppress(DeskhandError), open_workbook(path) as workbook:
        package, first = workbook.package, list(workbook.sheets.values())[:1]
        drawings = [part for sheet in first for part in package.linked(sheet.part, "drawing")]
        return any(_FRAME_NAME.encode() in package.read(part) for part in drawings)
    return False
