"""A worksheet's XML with new cells in it. What floats above the cells, and the page setup, stay."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from bridge.cells.address import address
from bridge.language import Text
from bridge.notes import Note, joined, note
from bridge.ooxml.package import Link, Package
from bridge.ooxml.xml_part import XmlPart, children, is_on, remove
from bridge.workbook.errors import UnsafeSheet
from bridge.workbook.grid_rows import SheetCells

MAIN_NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
BLANK = f'<worksheet xmlns="{MAIN_NAMESPACE}"><sheetData/></worksheet>'.encode()
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
ONLY_LINK = "rId1"
# It prints one page wide, so that no page break cuts the chart.
BLANK_WITH_DRAWING = (
    f'<worksheet xmlns="{MAIN_NAMESPACE}" xmlns:r="{RELATIONSHIPS}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>'
    f'<sheetData/><pageSetup orientation="landscape" fitToHeight="0"/><drawing r:id="{ONLY_LINK}"/></worksheet>'
).encode()

ORDER = (
    *("sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols", "sheetData"),
    *("sheetCalcPr", "sheetProtection", "protectedRanges", "scenarios", "autoFilter", "sortState"),
    *("dataConsolidate", "customSheetViews", "mergeCells", "phoneticPr", "conditionalFormatting"),
    *("dataValidations", "hyperlinks", "printOptions", "pageMargins", "pageSetup", "headerFooter", "rowBreaks"),
    *("colBreaks", "customProperties", "cellWatches", "ignoredErrors"),
)
_LAYOUT = (
    *("dimension", "sheetViews", "sheetFormatPr", "cols", "autoFilter", "sortState"),
    *("customSheetViews", "rowBreaks", "colBreaks", "ignoredErrors"),
)
_TIED_TO_CELLS = {
    "mergeCells": Text("merged cells", "合并单元格"),
    **dict.fromkeys(("conditionalFormatting", "conditionalFormattings"), Text("conditional formats", "条件格式")),
    "dataValidations": Text("validation rules", "数据验证"),
    "hyperlinks": Text("links", "链接"),
    "sparklineGroups": Text("sparklines", "迷你图"),
}
_KEPT = {"drawing": Text("charts and pictures", "图表和图片"), "comments": Text("comments", "批注")}
_OBSTACLES = {
    "pivotTable": Text("it holds a pivot table", "其中有数据透视表"),
    "table": Text("it holds an Excel table, whose columns formulas may use", "其中有 Excel 表格，公式可能引用了它的列"),
    "queryTable": Text("it is filled by a data connection", "其内容来自数据连接"),
    "tableSingleCells": Text("its cells are mapped to XML", "其单元格映射到了 XML"),
}
_CELLS_START = re.compile(rb"<((?:\w+:)?sheetData)\b[^>]*(?<!/)>")
_NO_CELLS = re.compile(rb"<(?:\w+:)?sheetData\b[^>]*/>")
_CHUNK_BYTES = 2**20


class Worksheet:
    def __init__(self, name: str, source: bytes, links: list[Link]) -> None:
        """`source` is the sheet's XML without its cells."""
        self._part = XmlPart(source)
        self._kinds = {link.kind for link in links}
        for kind, reason in _OBSTACLES.items():
            if kind in self._kinds:
                raise UnsafeSheet(sheet=name, reason=reason)
        if is_on(self._part.find("sheetProtection"), "sheet"):
            raise UnsafeSheet(sheet=name, reason=Text("it is protected", "它已受保护"))

    def clear(self) -> list[Note]:
        """Remove what belonged to the old cells, and say what went and what stayed."""
        part = self._part
        tied = [each for each in children(part.root) if each.localName in _TIED_TO_CELLS]
        gone = [_TIED_TO_CELLS[each.localName or ""] for each in tied]
        for extension in part.find("extLst", "ext"):
            if names := [
                _TIED_TO_CELLS[name] for each in children(extension) if (name := each.localName) in _TIED_TO_CELLS
            ]:
                tied.append(extension)
                gone += names
        remove(tied)
        remove([each for each in part.find("extLst") if not children(each)])
        for properties in part.find("sheetPr"):
            if properties.hasAttribute("filterMode"):
                properties.removeAttribute("filterMode")
        en, zh = "Removed with the old cells: {things}.", "随旧单元格一并移除：{things}。"
        notes = [note("removed", en, zh, things=joined(dict.fromkeys(gone), ", ", "、"))] if gone else []
        if kept := [words for kind, words in _KEPT.items() if kind in self._kinds]:
            en = "The sheet's {things} stay where they were; check that they suit the new cells."
            zh = "工作表的{things}仍在原位，请检查是否适合新内容。"
            notes.append(note("kept", en, zh, things=joined(kept, " and ", "、")))
        return notes

    def filled_with(self, cells: SheetCells) -> Iterator[bytes]:
        part, new = self._part, self._part.new
        extent = f"A1:{address(cells.height, cells.width)}"
        selected = is_on(part.find("sheetViews", "sheetView"), "tabSelected")
        frozen = new("pane", ySplit=1, topLeftCell="A2", activePane="bottomLeft", state="frozen")
        columns = [new("col", min=at, max=at, width=width, customWidth=1) for at, width in enumerate(cells.widths(), 1)]
        remove([each for each in children(part.root) if each.localName in (*_LAYOUT, "sheetData")])
        for element in (
            new("dimension", ref=extent),
            new("sheetViews", new("sheetView", frozen, tabSelected=int(selected), workbookViewId=0)),
            new("cols", *columns),
            new("sheetData"),
            new("autoFilter", ref=extent),
            # Or Excel flags every code, and offers to turn it into a number.
            new("ignoredErrors", new("ignoredError", sqref=extent, numberStoredAsText=1)),
        ):
            part.insert(element, ORDER)
        return around_rows(part, cells.rows())


def around_rows(frame: XmlPart, rows: Iterable[str]) -> Iterator[bytes]:
    """A sheet's whole XML, from that without its cells."""
    before, after = _NO_CELLS.split(bytes(frame), maxsplit=1)
    # The rows have no prefix, so a sheet that uses one needs the namespace declared for them.
    namespace = f' xmlns="{MAIN_NAMESPACE}"' if frame.prefix else ""
    yield before + f"<sheetData{namespace}>".encode()
    yield from map(str.encode, rows)
    yield b"</sheetData>" + after


def without_cells(package: Package, part: str) -> bytes:
    """The XML around a sheet's cells, which may be far too many to hold."""
    with package.archive.open(package.stored_name(part)) as sheet:
        return _without_cells(sheet)


def _without_cells(sheet: IO[bytes]) -> bytes:
    head = b""
    while not (start := _CELLS_START.search(head)):
        if not (chunk := sheet.read(_CHUNK_BYTES)):
            return head
        head += chunk
    end, rest = b"</%s>" % start[1], head[start.end() :]
    while end not in rest:
        if not (chunk := sheet.read(_CHUNK_BYTES)):
            raise EOFError("the cells never end")
        rest = rest[-len(end) :] + chunk
    return head[: start.start()] + b"<%s/>" % start[1] + rest.partition(end)[2] + sheet.read()
