"""Drawing a workbook's printouts as one PDF.

The converter's memory grows with the cells that it is given, so many are drawn in pieces, which are then joined. Only
then are the page numbers known, so the headers and footers are drawn last, and laid over the pages.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from io import BytesIO
from operator import itemgetter

from pypdf import PageObject, PdfReader, PdfWriter

from bridge.conversion import errors
from bridge.conversion.office.sheets.drawings import drawn_areas
from bridge.conversion.office.sheets.headers import NOTHING, has_plain_headers, headers_by_page, with_headers
from bridge.conversion.office.sheets.printout import CELLS_AT_A_TIME, PrintedCell, Printout
from bridge.conversion.office.sheets.writer import PrintedSheet
from bridge.language import Text
from bridge.ooxml import xml
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import Worksheet

DrawSheets = Callable[[Sequence[PrintedSheet]], bytes]

_MOST_CELLS_ON_A_PAGE = 40_000
_HEADERS_AT_A_TIME = 200
_DRAWING = Text("Laying out the pages", "正在排版")


def pdf_of_sheets(sheets: Sequence[PrintedSheet], workbook: Workbook, draw: DrawSheets) -> bytes:
    size = sum(each.printout.size for each in sheets if each.printout)
    if size <= CELLS_AT_A_TIME and all(has_plain_headers(each.settings) for each in sheets):
        return draw(sheets)
    pdf, counts = PdfWriter(), []
    for sheet, pieces in [(each, _pieces(each, workbook)) for each in sheets]:
        pages: list[tuple[int, PageObject]] = []
        for done, piece in enumerate(pieces):
            workbook.job.progress_as_share(_DRAWING, done / len(pieces))
            pages += _with_strips(_pages(draw([piece])), piece)
        for _, page in sorted(pages, key=itemgetter(0)):
            pdf.add_page(page)
        counts.append((sheet.settings, len(pages)))
    headers = [(page, own) for page, own in zip(pdf.pages, headers_by_page(counts), strict=True) if own]
    for at in range(0, len(headers), _HEADERS_AT_A_TIME):
        batch = headers[at : at + _HEADERS_AT_A_TIME]
        for (page, _), header in zip(batch, _pages(draw([_empty_page(own) for _, own in batch])), strict=True):
            page.merge_page(header)
            page.compress_content_streams()
    pdf.write(file := BytesIO())
    return file.getvalue()


def _pieces(sheet: PrintedSheet, workbook: Workbook) -> list[PrintedSheet]:
    """Without headers and footers."""
    bare = replace(sheet, settings=with_headers(sheet.settings))
    if not (sheet.printout and sheet.original):
        return [bare]
    pieces = list(sheet.printout.pieces(drawn_areas(workbook.package, sheet.original)))
    if any(each.size > _MOST_CELLS_ON_A_PAGE for each in pieces):
        raise errors.TooManyCellsOnAPage(name=workbook.path.name, limit=_MOST_CELLS_ON_A_PAGE)
    return [replace(bare, printout=each) for each in pieces]


def _with_strips(pages: list[PageObject], piece: PrintedSheet) -> list[tuple[int, PageObject]]:
    """A sheet that is several pages wide is printed in strips, from the left. Gives each page its strip's number."""
    down = len(piece.printout.row_breaks) + 1 if piece.printout else 1
    has_strips = len(pages) % down == 0 and piece.settings.section("pageSetup").get("pageOrder") != "overThenDown"
    return [(at // down if has_strips else 0, page) for at, page in enumerate(pages)]


def _empty_page(settings: Worksheet) -> PrintedSheet:
    xml.remove(settings.find("printOptions"))  # Such as grid lines.
    cells = {(1, 1): PrintedCell(0, text=NOTHING)}
    return PrintedSheet(settings, Printout(settings.name, [1], [1], is_bounded=True, cells=cells, widths={1: 10}))


def _pages(pdf: bytes) -> list[PageObject]:
    return list(PdfReader(BytesIO(pdf)).pages)
