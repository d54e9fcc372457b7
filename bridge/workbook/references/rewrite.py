"""What the holders of references work with: one relocation of one workbook."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from bridge.cells.region import Region
from bridge.formulas.relocation import BROKEN_REFERENCE, Relocation, is_newly_broken
from bridge.formulas.shift import Shift
from bridge.language import Text
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.workbook.worksheet import Worksheet
from bridge.workbook.writer import WorkbookWriter


@dataclass
class Broken:
    """What gets a new #REF!."""

    cells: Region = field(default_factory=Region)
    """At their old addresses."""
    names: list[str] = field(default_factory=list)
    others: list[tuple[Text, str]] = field(default_factory=list)
    """What each is, such as a chart, with its sheet if that is known."""

    def __bool__(self) -> bool:
        return bool(self.cells or self.names or self.others)


@dataclass
class Rewrite:
    writer: WorkbookWriter
    relocation: Relocation
    broken: Broken = field(default_factory=Broken)

    @property
    def sheets(self) -> list[Worksheet]:
        """Those that are not deleted, by their old names."""
        names = self.writer.source.worksheets
        return [self.writer.worksheet(name) for name in names if self.relocation.sheet_name(name)]

    def linked(self, sheet: Worksheet, *kinds: str) -> list[Element]:
        package = self.writer.package
        return [package.xml(part) for kind in kinds for part in package.linked(sheet.part, kind)]

    def formula(self, text: str, sheet: str, holder: Text) -> str:
        """The new text of a formula that stands on `sheet`."""
        new = self.relocation.formula(text, sheet)
        if is_newly_broken(text, new) and (holder, sheet) not in self.broken.others:
            self.broken.others.append((holder, sheet))
        return new

    def formulas(self, elements: Iterable[Element], sheet: str, holder: Text, attribute: str = "") -> None:
        """For elements whose text, or else that attribute, is a formula."""
        change_texts(elements, lambda text: self.formula(text, sheet, holder), attribute)


class Move(Rewrite):
    """For what is tied to places on the sheet whose cells move."""

    def __init__(self, writer: WorkbookWriter, shift: Shift) -> None:
        super().__init__(writer, shift)
        self.shift = shift

    @property
    def sheet(self) -> Worksheet:
        return self.writer.worksheet(self.shift.sheet)

    def ranges(self, listed: str) -> str:
        """What is left of a list such as A1:B2 D4."""
        moved = (self.shift.formula(each, self.shift.sheet) for each in listed.split())
        return " ".join(each for each in moved if each != BROKEN_REFERENCE)

    def follow(self, elements: Iterable[Element], attribute: str) -> None:
        """For elements that belong to the cells in that attribute, and go when those do."""
        for element in list(elements):
            if cells := self.ranges(xml.required(element, attribute)):
                element.set(attribute, cells)
            else:
                remove(element)


def change_texts(elements: Iterable[Element], change: Callable[[str], str], attribute: str = "") -> None:
    for element in elements:
        if not attribute and element.text:
            element.text = change(element.text)
        elif attribute and (text := element.get(attribute)):
            element.set(attribute, change(text))


def remove(element: Element) -> None:
    """Also its list, once that is empty, since Excel refuses an empty one."""
    parent = element.getparent()
    xml.remove([element])
    if parent is None or parent.getparent() is None:
        return
    if not len(parent) and "ref" not in parent.attrib:
        remove(parent)
    elif "count" in parent.attrib:
        parent.set("count", str(len(parent)))
