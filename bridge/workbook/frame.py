"""A worksheet's XML around its rows: columns, merges, protection and the rules that name cells."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from xml.dom.minidom import Element

from bridge.cells.address import Area
from bridge.formulas.insertion import Insertion
from bridge.ooxml.xml_part import XmlPart, children, is_on, remove
from bridge.workbook.worksheet import ORDER, RELATIONSHIPS, around_rows

_USUAL_WIDTH = 9.140625
_HOLDING_REFERENCES = ("formula", "formula1", "formula2", "f", "sqref")


@dataclass(frozen=True)
class Hyperlink:
    element: Element
    row: int
    column: int
    """Of its first cell."""
    id: str
    words: str


class Frame:
    def __init__(self, source: bytes) -> None:
        self._part = XmlPart(source)
        self.is_protected = is_on(self._part.find("sheetProtection"), "sheet")
        self._column_styles = [(*_extent(each), int(each.getAttribute("style") or 0)) for each in self._columns()]

    @cached_property
    def merges(self) -> list[Area]:
        return [Area.parse(each.getAttribute("ref")) for each in self._part.find("mergeCells", "mergeCell")]

    def links(self) -> Iterator[Hyperlink]:
        for each in self._part.find("hyperlinks", "hyperlink"):
            area, words = Area.parse(each.getAttribute("ref")), " ".join(map(each.getAttribute, ("display", "tooltip")))
            yield Hyperlink(each, area.top, area.left, each.getAttributeNS(RELATIONSHIPS, "id"), words)

    def drop_empty_links(self) -> None:
        """Excel refuses a list with none in it."""
        remove([each for each in self._part.find("hyperlinks") if not children(each)])

    def column_style(self, column: int) -> int:
        return next((style for first, last, style in self._column_styles if first <= column <= last), 0)

    def with_rows(self, rows: Iterable[str]) -> Iterator[bytes]:
        return around_rows(self._part, rows)

    def take_in(self, cells: Area) -> None:
        """Some readers trust the stated extent, and would not see cells beyond it."""
        for extent in self._part.find("dimension"):
            old = Area.parse(extent.getAttribute("ref") or "A1")
            corners = (
                min(old.top, cells.top),
                min(old.left, cells.left),
                max(old.bottom, cells.bottom),
                max(old.right, cells.right),
            )
            extent.setAttribute("ref", str(Area(*corners)))

    def merge(self, areas: Iterable[Area]) -> None:
        for area in areas:
            self._part.section("mergeCells", ORDER).appendChild(self._part.new("mergeCell", ref=area))

    def set_widths(self, widths: Mapping[int, float]) -> None:
        for column, width in widths.items():
            own = self._own_element(column)
            own.setAttribute("width", f"{width:g}")
            own.setAttribute("customWidth", "1")

    def widen(self, needed: Mapping[int, float]) -> None:
        """As Excel does on typing: only columns whose width nobody chose."""
        chosen = [_extent(each) for each in self._columns() if is_on([each], "customWidth")]
        usual = [each.getAttribute("defaultColWidth") for each in self._part.find("sheetFormatPr")]
        least = float(next(filter(None, usual), _USUAL_WIDTH))
        free = {column: width for column, width in needed.items() if not any(a <= column <= b for a, b in chosen)}
        self.set_widths({column: width for column, width in free.items() if width > least})

    def move_references(self, insertion: Insertion) -> None:
        move_references(self._part, insertion)
        for row_break in self._part.find("rowBreaks", "brk"):
            row_break.setAttribute("id", str(insertion.moved(int(row_break.getAttribute("id") or 0))))

    def _columns(self) -> list[Element]:
        return self._part.find("cols", "col")

    def _own_element(self, column: int) -> Element:
        """Split from the one that it shares with its neighbours, if it does."""
        section = self._part.section("cols", ORDER)
        later = next((each for each in self._columns() if _extent(each)[1] >= column), None)
        if later is None or _extent(later)[0] > column:
            section.insertBefore(own := self._part.new("col", min=column, max=column), later)
            return own
        first, last = _extent(later)
        pieces = {
            low: self._part.copy(later, min=low, max=high)
            for low, high in ((first, column - 1), (column, column), (column + 1, last))
            if low <= high
        }
        for piece in pieces.values():
            section.insertBefore(piece, later)
        section.removeChild(later)
        return pieces[column]


def move_references(part: XmlPart, insertion: Insertion) -> None:
    """In a part that belongs to the sheet which gains the rows."""
    for element in (part.root, *part.root.getElementsByTagName("*")):
        for name in filter(element.hasAttribute, ("ref", "sqref")):
            element.setAttribute(name, insertion.formula(element.getAttribute(name), insertion.sheet))
        if element.localName in _HOLDING_REFERENCES:
            part.reword(element, lambda text: insertion.formula(text, insertion.sheet))


def _extent(columns: Element) -> tuple[int, int]:
    return int(columns.getAttribute("min")), int(columns.getAttribute("max"))
