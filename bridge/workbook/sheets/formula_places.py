"""Where a copied sheet has formulas. `references` can't reach them, since it goes by the workbook as it was saved."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from html import escape, unescape
from typing import NamedTuple

from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID, Package
from bridge.ooxml.xml import Element
from bridge.workbook.references.drawings import change_legacy_drawings
from bridge.workbook.shared_strings import unescape_xml
from bridge.workbook.sheet_xml import FORMULA
from bridge.workbook.writer import WorkbookWriter

Change = Callable[[str], str]

_IN_A_CELL = re.compile(FORMULA)
_IN_VML = re.compile(r"<((?:\w+:)?Fmla(?:Link|Range|Txbx|Group|Pict))>([^<]+)</\1>")
_FORMULA_ELEMENTS = ("formula", "formula1", "formula2", "f", "calculatedColumnFormula", "totalsRowFormula")
_FORMULA_ATTRIBUTES = {
    "cfvo": ["val"],
    "hyperlink": ["location"],
    "controlPr": ["linkedCell", "listFillRange"],
    "formControlPr": ["fmlaLink", "fmlaRange", "fmlaTxbx", "fmlaGroup"],
    "sp": ["textlink"],
    "cameraTool": ["cellRange"],
}
_PARTS_WITH_FORMULAS = ("table", "ctrlProp", "drawing", "chart", "chartEx", "chartUserShapes")


class Place(NamedTuple):
    element: Element
    attribute: str = ""
    """Without one, the formula is the element's text."""

    @property
    def formula(self) -> str:
        return self.element.get(self.attribute, "") if self.attribute else self.element.text or ""

    def put(self, formula: str) -> None:
        if self.attribute:
            self.element.set(self.attribute, formula)
        else:
            self.element.text = formula


def change_formulas(writer: WorkbookWriter, sheet: str, change: Change) -> None:
    for place in places_on(writer, sheet):
        place.put(change(place.formula))
    change_vml(writer, sheet, change)
    worksheet = writer.worksheet(sheet)
    worksheet.rows = _with_formulas_changed(worksheet.rows, change)


def places_on(writer: WorkbookWriter, sheet: str) -> list[Place]:
    """All but those in its cells and in VML."""
    roots = [
        writer.sheet_root(sheet),
        *map(writer.package.xml, parts_with_formulas(writer.package, writer.part_of(sheet))),
    ]
    return [place for root in roots for place in _places_in(root) if place.formula]


def parts_with_formulas(package: Package, owner: str) -> Iterator[str]:
    for link in package.links(owner):
        if link.kind in _PARTS_WITH_FORMULAS and link.part in package:
            yield link.part
            yield from parts_with_formulas(package, link.part)


def _with_formulas_changed(rows: Iterable[str], change: Change) -> Iterator[str]:
    @lru_cache(maxsize=4096)
    def changed(stored: str) -> str:
        old = unescape_xml(stored)
        return stored if (new := change(old)) == old else escape(new, quote=False)

    for chunk in rows:
        yield _IN_A_CELL.sub(lambda found: f"<f{found[1]}>{changed(found[2])}</f>" if found[2] else found[0], chunk)


def change_vml(writer: WorkbookWriter, sheet: str, change: Change) -> None:
    """The cells that its older controls read and set. A formula that is changed to nothing is taken out."""

    def changed(found: re.Match[str]) -> str:
        if (new := change(old := unescape(found[2]))) == old:
            return found[0]
        return new and f"<{found[1]}>{escape(new, quote=False)}</{found[1]}>"

    change_legacy_drawings(writer, writer.worksheet(sheet), lambda vml: _IN_VML.sub(changed, vml))


def _places_in(root: Element) -> Iterator[Place]:
    yield from (Place(each) for each in root.iter(*(f"{{*}}{name}" for name in _FORMULA_ELEMENTS)) if not len(each))
    if xml.local_name(root) == "chartSpace":  # Elsewhere, these name cells of their own sheet.
        yield from map(Place, root.iter("{*}sqref", "{*}nf"))
    for name, attributes in _FORMULA_ATTRIBUTES.items():
        for element in root.iter(f"{{*}}{name}"):
            if LINK_ID not in element.attrib or name != "hyperlink":
                yield from (Place(element, attribute) for attribute in attributes)
