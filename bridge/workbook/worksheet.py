"""A sheet that is being written: its rows, which stream, and the XML around them, which is held as a tree."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO

from bridge.cells.address import MAX_COLUMNS, Area
from bridge.ooxml import xml
from bridge.ooxml.package import RELATIONSHIPS
from bridge.ooxml.xml import Element, Namespace
from bridge.workbook.rows import Row, StoredCell, with_rows_changed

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
_USUAL_WIDTH, _USUAL_HEIGHT = 9.140625, 15.0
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
        if elements := [MAIN("mergeCell", ref=area) for area in areas]:
            (section := self.section("mergeCells")).extend(elements)
            section.set("count", str(len(section)))

    def unmerge(self, areas: Iterable[Area]) -> None:
        gone = set(areas)
        xml.remove_from_lists(each for each in self.find("mergeCells", "mergeCell") if area_of(each) in gone)

    def extend_dimension(self, cells: Area) -> None:
        """Some readers trust the stated extent, and would not see cells beyond it."""
        for dimension in self.find("dimension"):
            old = Area.parse(dimension.get("ref") or "A1")
            top, left = min(old.top, cells.top), min(old.left, cells.left)
            dimension.set("ref", str(Area(top, left, max(old.bottom, cells.bottom), max(old.right, cells.right))))

    def column_styles(self) -> "ColumnStyles":
        """As they are now."""
        return ColumnStyles([(columns_of(each), int(each.get("style") or 0)) for each in self.find("cols", "col")])

    @property
    def usual_width(self) -> float:
        stated = (each.get("defaultColWidth") for each in self.find("sheetFormatPr"))
        return float(next(filter(None, stated), _USUAL_WIDTH))

    @property
    def usual_height(self) -> float:
        stated = (each.get("defaultRowHeight") for each in self.find("sheetFormatPr"))
        return float(next(filter(None, stated), 0)) or _USUAL_HEIGHT

    def width_of(self, column: int) -> float:
        stated = (each.get("width") for each in self.find("cols", "col") if column in columns_of(each))
        return float(next(filter(None, stated), self.usual_width))

    def set_widths(self, widths: Mapping[int, float]) -> None:
        for column, width in widths.items():
            xml.set_attributes(self.columns(column, column)[0], width=f"{width:g}", customWidth=1)

    def widen(self, needed: Mapping[int, float]) -> None:
        """As Excel does on typing: only columns whose width nobody chose."""
        chosen = [columns_of(each) for each in self.find("cols", "col") if xml.is_on([each], "customWidth")]
        free = {column: width for column, width in needed.items() if not any(column in each for each in chosen)}
        self.set_widths({column: width for column, width in free.items() if width > self.usual_width})

    def properties(self, name: str) -> Element:
        """A child of sheetPr, which is added if it is missing."""
        return xml.find_or_insert(self.section("sheetPr"), name, ("tabColor", "outlinePr", "pageSetUpPr"))

    def columns(self, left: int, right: int) -> list[Element]:
        """Elements that describe all these columns and no others, split from those that they shared."""
        section, right = self.section("cols"), min(right, MAX_COLUMNS)

        def new(first: int, last: int) -> Element:
            return MAIN("col", min=first, max=last, width=self.usual_width)  # Without a width, Excel hides it.

        last = next(section.iterchildren(reversed=True), None)
        is_past_all = last is None or left >= columns_of(last).stop
        own = []
        for element in [] if is_past_all else list(section):
            shared = columns_of(element)
            if shared.stop <= left or left > right:
                continue
            if left < shared.start:
                element.addprevious(gap := new(left, min(shared.start - 1, right)))
                own.append(gap)
                left = shared.start
            if left <= right:
                if shared.start < left:
                    element.addprevious(xml.copy(element, max=left - 1))
                if right < shared[-1]:
                    element.addnext(xml.copy(element, min=right + 1))
                xml.set_attributes(element, min=left, max=min(right, shared[-1]))
                own.append(element)
                left = shared.stop
        if left <= right:
            section.append(rest := new(left, right))
            own.append(rest)
        return own


@dataclass(frozen=True)
class ColumnStyles:
    """A cell that the file leaves out shows in its row's style, or else in its column's."""

    spans: list[tuple[range, int]]

    def of_column(self, column: int) -> int:
        return next((style for columns, style in self.spans if column in columns), 0)

    def style_in(self, row: Row, column: int) -> int:
        if column in row.cells:
            return row.cells[column].style
        return int(row.attributes.get("s", 0)) if has_own_style(row) else self.of_column(column)

    def cell_in(self, row: Row, column: int) -> StoredCell:
        """It is added if it is missing, and looks as it did."""
        if column not in row.cells:
            (cell := StoredCell()).restyle(self.style_in(row, column))
            row.cells[column] = cell
        return row.cells[column]


def has_own_style(row: Row) -> bool:
    return row.attributes.get("customFormat") in ("1", "true")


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
