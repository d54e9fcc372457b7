"""Where a sheet has formulas outside its cells. To teach Deskhand another such place, add it to `_KINDS`."""

import re
from collections.abc import Callable, Iterator
from html import escape, unescape
from typing import NamedTuple

from bridge.language import Text
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID, Package
from bridge.ooxml.xml import Element
from bridge.workbook import vml
from bridge.workbook.writer import WorkbookWriter

CONDITIONAL_FORMAT = Text("a conditional format", "条件格式")
VALIDATION = Text("a validation rule", "数据验证")
TABLE_FORMULA = Text("a table's formula", "表格中的公式")
CHART = Text("a chart", "图表")
CONTROL = Text("a control or text box", "控件或文本框")


class _Kind(NamedTuple):
    holder: Text
    """What the user knows it as."""
    owner: str
    texts: tuple[str, ...] = ()
    """The elements within the owner whose text is a formula."""
    attributes: tuple[str, ...] = ()
    """The owner's that are formulas."""


_KINDS = (
    _Kind(TABLE_FORMULA, "tableColumn", texts=("calculatedColumnFormula", "totalsRowFormula")),
    _Kind(CONDITIONAL_FORMAT, "cfRule", texts=("formula", "f")),
    _Kind(CONDITIONAL_FORMAT, "cfvo", attributes=("val",)),
    _Kind(VALIDATION, "dataValidation", texts=("formula1", "formula2", "f")),
    _Kind(Text("a link", "超链接"), "hyperlink", attributes=("location",)),
    _Kind(Text("a sparkline", "迷你图"), "sparklineGroup", texts=("f",)),
    _Kind(CHART, "chartSpace", texts=("f", "nf", "sqref")),
    _Kind(CONTROL, "sp", attributes=("textlink",)),
    _Kind(CONTROL, "cameraTool", attributes=("cellRange",)),
    _Kind(CONTROL, "controlPr", attributes=("linkedCell", "listFillRange")),
    _Kind(CONTROL, "formControlPr", attributes=("fmlaLink", "fmlaRange", "fmlaTxbx", "fmlaGroup")),
)
_BY_OWNER = {kind.owner: kind for kind in _KINDS}
_PARTS_WITH_FORMULAS = ("table", "ctrlProp", "drawing", "chart", "chartEx", "chartUserShapes")
_IN_VML = re.compile(r"<((?:\w+:)?Fmla(?:Link|Range|Txbx|Group|Pict))>([^<]+)</\1>")


class Place(NamedTuple):
    holder: Text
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


def places_on(writer: WorkbookWriter, sheet: str) -> list[Place]:
    """Of a sheet of any kind, with its tables and drawings. Only those in VML are left to `change_vml_formulas`."""
    parts = parts_with_formulas(writer.package, writer.part_of(sheet))
    return [place for root in (writer.sheet_root(sheet), *map(writer.package.xml, parts)) for place in places_in(root)]


def places_in(root: Element) -> list[Place]:
    """In any piece of XML, such as one rule."""
    owners = root.iter(*(f"{{*}}{name}" for name in _BY_OWNER))
    return [place for owner in owners for place in _places_of(owner) if place.formula]


def parts_with_formulas(package: Package, owner: str) -> Iterator[str]:
    for link in package.links(owner):
        if link.kind in _PARTS_WITH_FORMULAS and link.part in package:
            yield link.part
            yield from parts_with_formulas(package, link.part)


def change_vml_formulas(writer: WorkbookWriter, sheet: str, change: Callable[[str], str]) -> None:
    """The cells that its older controls read and set. A formula that is changed to nothing is taken out."""

    def changed(found: re.Match[str]) -> str:
        if (new := change(old := unescape(found[2]))) == old:
            return found[0]
        return new and f"<{found[1]}>{escape(new, quote=False)}</{found[1]}>"

    vml.substitute(writer.package, writer.part_of(sheet), _IN_VML, changed)


def _places_of(owner: Element) -> Iterator[Place]:
    kind = _BY_OWNER[xml.local_name(owner)]
    if LINK_ID in owner.attrib and kind.owner == "hyperlink":
        return  # It leads to a place in another file.
    yield from (Place(kind.holder, owner, attribute) for attribute in kind.attributes)
    for name in kind.texts:
        yield from (Place(kind.holder, each) for each in owner.iter(f"{{*}}{name}") if not len(each))
