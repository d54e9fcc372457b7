"""A sheet that is being written: its rows, which stream, and the XML around them, which is held as a tree."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import IO

from bridge.cells.address import Area
from bridge.ooxml import xml
from bridge.ooxml.package import RELATIONSHIPS
from bridge.ooxml.xml import Element, Namespace
from bridge.workbook.rows import Row, with_rows_changed

MAIN = Namespace("http://schemas.openxmlformats.org/spreadsheetml/2006/main")
LINKING = Namespace(MAIN.uri, r=RELATIONSHIPS)
"""For an element that names a link. Some readers know that attribute only by the prefix r."""

_ORDER = (
    *("sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols", "sheetData"),
    *("sheetCalcPr", "sheetProtection", "protectedRanges", "scenarios", "autoFilter", "sortState"),
    *("dataConsolidate", "customSheetViews", "mergeCells", "phoneticPr", "conditionalFormatting"),
    *("dataValidations", "hyperlinks", "printOptions", "pageMargins", "pageSetup", "headerFooter", "rowBreaks"),
    *("colBreaks", "customProperties", "cellWatches", "ignoredErrors", "smartTags", "drawing", "legacyDrawing"),
    # Excel wraps embedded objects and controls in AlternateContent.
    *("legacyDrawingHF", "drawingHF", "picture", "oleObjects", "controls", "AlternateContent", "webPublishItems"),
    *("tableParts", "extLst"),
)
_USUAL_WIDTH = 9.140625
_ROWS_START = re.compile(rb"<((?:\w+:)?sheetData)\b[^>]*(?<!/)>")
_NO_ROWS = re.compile(rb"<(?:\w+:)?sheetData\b[^>]*/>")
_CHUNK_BYTES = 2**20


class Worksheet:
    def __init__(self, name: str, part: str, root: Element, rows: Iterable[str]) -> None:
        """`root` has an empty sheetData, and `rows` is the XML that goes there, many rows at a time."""
        self.name, self.part, self.root, self.rows = name, part, root, rows
        self._as_loaded = xml.serialize(root), rows

    @classmethod
    def blank(cls, name: str, part: str) -> "Worksheet":
        return cls(name, part, MAIN("worksheet", MAIN("sheetData")), ())

    @classmethod
    def load(cls, name: str, part: str, source: IO[bytes], rows: Iterable[str]) -> "Worksheet":
        return cls(name, part, xml.parse(_without_rows(source)), rows)

    @property
    def is_changed(self) -> bool:
        return (xml.serialize(self.root), self.rows) != self._as_loaded

    def pieces(self) -> Iterator[bytes]:
        """Its whole XML. The rows can be read only once."""
        before, after = _NO_ROWS.split(xml.serialize(self.root), maxsplit=1)
        # The rows have no prefix, so a sheet that uses one needs the namespace declared for them.
        namespace = f' xmlns="{MAIN.uri}"' if self.root.prefix else ""
        yield before + f"<sheetData{namespace}>".encode()
        yield from map(str.encode, self.rows)
        yield b"</sheetData>" + after

    def change_rows(self, numbers: Iterable[int], change: Callable[[Row], None]) -> None:
        """`change` is called with each of them in order, when the sheet is saved."""
        self.rows = with_rows_changed(self.rows, numbers, change)

    def find(self, *path: str) -> list[Element]:
        return xml.find_all(self.root, *path)

    def insert(self, element: Element) -> None:
        """Where the schema wants it, after any others of its name."""
        xml.insert_in_order(self.root, element, _ORDER)

    def section(self, name: str) -> Element:
        """The child of that name, which is added if it is missing."""
        return xml.find_or_insert(self.root, name, _ORDER)

    @property
    def is_protected(self) -> bool:
        return xml.is_on(self.find("sheetProtection"), "sheet")

    def merges(self) -> list[Area]:
        return [area_of(each) for each in self.find("mergeCells", "mergeCell")]

    def merge(self, areas: Iterable[Area]) -> None:
        for area in areas:
            self.section("mergeCells").append(MAIN("mergeCell", ref=area))

    def extend_dimension(self, cells: Area) -> None:
        """Some readers trust the stated extent, and would not see cells beyond it."""
        for dimension in self.find("dimension"):
            old = Area.parse(dimension.get("ref") or "A1")
            top, left = min(old.top, cells.top), min(old.left, cells.left)
            dimension.set("ref", str(Area(top, left, max(old.bottom, cells.bottom), max(old.right, cells.right))))

    def column_styles(self) -> list[tuple[range, int]]:
        return [(columns_of(each), int(each.get("style") or 0)) for each in self.find("cols", "col")]

    def set_widths(self, widths: Mapping[int, float]) -> None:
        for column, width in widths.items():
            xml.set_attributes(self._own_element(column), width=f"{width:g}", customWidth=1)

    def widen(self, needed: Mapping[int, float]) -> None:
        """As Excel does on typing: only columns whose width nobody chose."""
        chosen = [columns_of(each) for each in self.find("cols", "col") if xml.is_on([each], "customWidth")]
        stated = (each.get("defaultColWidth") for each in self.find("sheetFormatPr"))
        usual = float(next(filter(None, stated), _USUAL_WIDTH))
        free = {column: width for column, width in needed.items() if not any(column in each for each in chosen)}
        self.set_widths({column: width for column, width in free.items() if width > usual})

    def print_one_page_wide(self, orientation: str) -> None:
        properties = self.section("sheetPr")
        xml.find_or_insert(properties, "pageSetUpPr", ("tabColor", "outlinePr", "pageSetUpPr")).set("fitToPage", "1")
        setup = self.section("pageSetup")
        xml.set_attributes(setup, orientation=orientation, fitToHeight=0)

    def _own_element(self, column: int) -> Element:
        """A column's, split from the one that it shares with its neighbours, if it does."""
        section = self.section("cols")
        if not len(section) or column >= columns_of(section[-1]).stop:
            section.append(own := MAIN("col", min=column, max=column))
            return own
        element = next(each for each in section if columns_of(each).stop > column)
        shared = columns_of(element)
        if column not in shared:
            element.addprevious(own := MAIN("col", min=column, max=column))
            return own
        if shared[0] < column:
            element.addprevious(xml.copy(element, max=column - 1))
        if column < shared[-1]:
            element.addnext(xml.copy(element, min=column + 1))
        xml.set_attributes(element, min=column, max=column)
        return element


def area_of(element: Element) -> Area:
    return Area.parse(xml.required(element, "ref"))


def columns_of(element: Element) -> range:
    """Those that a col element describes."""
    return range(int(xml.required(element, "min")), int(xml.required(element, "max")) + 1)


def _without_rows(sheet: IO[bytes]) -> bytes:
    """The XML around a sheet's rows, which may be far too many to hold."""
    head = b""
    while not (start := _ROWS_START.search(head)):
        if not (chunk := sheet.read(_CHUNK_BYTES)):
            return head
        head += chunk
    end, rest = b"</%s>" % start[1], head[start.end() :]
    while end not in rest:
        if not (chunk := sheet.read(_CHUNK_BYTES)):
            raise EOFError("the cells never end")
        rest = rest[-len(end) :] + chunk
    return head[: start.start()] + b"<%s/>" % start[1] + rest.partition(end)[2] + sheet.read()
