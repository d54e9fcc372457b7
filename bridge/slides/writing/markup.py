"""The XML of paragraphs and text shapes."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.shapes.base import BaseShape
from pptx.slide import Slide

from bridge.language import has_chinese
from bridge.ooxml import escapes, xml
from bridge.ooxml.xml import Element
from bridge.render.structure import Span, Spans
from bridge.slides.measuring.inheritance import TextStyle
from bridge.slides.writing.geometry import Box
from bridge.slides.writing.outline import DEEPEST_LEVEL

A = xml.Namespace("http://schemas.openxmlformats.org/drawingml/2006/main", "a")
P = xml.Namespace("http://schemas.openxmlformats.org/presentationml/2006/main", "p")

NO_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
USUAL_TABLE_STYLE = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"

Linker = Callable[[str], str]
"""Gives the id of a slide's link to a web address."""

_EMPHASIS = {"strong": ("b", 1), "em": ("i", 1), "s": ("strike", "sngStrike")}
# The children of a level's settings and of a run's, in the schema's order. Those of a group exclude each other.
_OF_A_LEVEL = ("lnSpc", "spcBef", "spcAft", "buClr.*", "buSz.*", "buFont.*", "buNone|buAutoNum|buChar")
_OF_A_RUN = ("noFill|solidFill|gradFill", "latin", "ea", "cs")
_FRAME_SETTINGS = ("lIns", "tIns", "rIns", "bIns", "anchor")


@dataclass(frozen=True)
class Slot:
    """A place for text: a layout's placeholder, or else a text box that looks like one."""

    box: Box
    style: TextStyle
    mark: Element | None = None
    """The placeholder's p:ph."""
    is_as_inherited: bool = True
    """Whether the layout gives the placeholder this box and style."""

    @property
    def kind(self) -> str | None:
        return None if self.mark is None else self.mark.get("type", "obj")

    @property
    def index(self) -> str | None:
        return None if self.mark is None else self.mark.get("idx")

    @property
    def as_text_box(self) -> "Slot":
        return replace(self, mark=None)

    def add_to(self, slide: Slide, paragraphs: Sequence[Element], name: str, box: Box | None = None) -> BaseShape:
        """In another `box` than its own, text starts at the top."""
        inherits = self.mark is not None and self.is_as_inherited
        is_moved = box is not None and box != self.box
        settings = {} if inherits else {each: self.style.frame_setting(each) for each in _FRAME_SETTINGS}
        if not inherits or self.style.frame_setting("wrap") == "none":
            settings["wrap"] = "square"
        if self.style.frame_setting("numCol") not in (None, "1"):
            settings["numCol"] = "1"
        if is_moved:
            settings["anchor"] = "t"
        text = P(
            "txBody",
            A("bodyPr", **{each: value for each, value in settings.items() if value}),
            A("lstStyle") if inherits else _list_style(self.style),
            *paragraphs,
        )
        place = P("spPr") if inherits and not is_moved else outline_of(box or self.box)
        if self.mark is None:
            return add_shape(slide, name, P("cNvSpPr", txBox=1), P("nvPr"), place, text)
        return add_shape(slide, name, P("cNvSpPr", A("spLocks", noGrp=1)), P("nvPr", self.new_mark()), place, text)

    def new_mark(self) -> Element:
        given = {} if self.mark is None else dict(self.mark.items())
        return P("ph", **{name: given[name] for name in ("type", "sz", "idx") if name in given})

    def adopt(self, shape: BaseShape, kind: str) -> None:
        """Make a table, a chart or a picture the content of the placeholder, if that takes its kind."""
        if self.kind in ("obj", kind):
            shape.element.findall("./*/{*}nvPr")[0].insert(0, self.new_mark())


def add_shape(slide: Slide, name: str, kind: Element, role: Element, *content: Element) -> BaseShape:
    number = next_id(slide)
    return append(slide, P("sp", P("nvSpPr", P("cNvPr", id=number, name=f"{name} {number}"), kind, role), *content))


def append(slide: Slide, shape: Element) -> BaseShape:
    slide.shapes.element.append(parse_xml(xml.serialize(shape)))  # Parsed anew, to get python-pptx's classes.
    return slide.shapes[-1]


def next_id(slide: Slide) -> int:
    return max(int(each.get("id", 0)) for each in slide.element.iter(P.tag("cNvPr"))) + 1


def outline_of(box: Box, *looks: Element) -> Element:
    place = A("xfrm", A("off", x=box.left, y=box.top), A("ext", cx=box.width, cy=box.height))
    return P("spPr", place, A("prstGeom", A("avLst"), prst="rect"), *looks)


def linker(slide: Slide) -> Linker:
    return lambda address: slide.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)


def paragraph(
    spans: Spans,
    settings: Element | None = None,
    link: Linker | None = None,
    colour: Element | None = None,
    **look: object,
) -> Element:
    """`look` are attributes for every run, such as sz. Without `link` it is only good for measuring."""
    pieces = [piece for span in spans for piece in _runs(span, link, colour, look)]
    own = [] if settings is None else [settings]
    return A("p", *own, *(pieces or [A("endParaRPr", **look)]))


def storable(text: str) -> str:
    return escapes.storable(text).replace("\t", "    ")


def _runs(span: Span, link: Linker | None, colour: Element | None, look: dict[str, object]) -> Iterator[Element]:
    emphasis = dict(_EMPHASIS[mark] for mark in sorted(span.marks) if mark in _EMPHASIS)
    for at, text in enumerate(storable(span.text).split("\n")):
        if at:
            yield A("br", A("rPr", **look))
        if not text:
            continue
        settings = A("rPr", lang="zh-CN" if has_chinese(text) else "en-US", **(look | emphasis))
        if colour is not None:
            settings.append(A("solidFill", xml.copy(colour)))
        if "code" in span.marks:
            settings.append(A("latin", typeface="Courier New"))
        if span.link and link:
            settings.append(A("hlinkClick", **{qn("r:id"): link(span.link)}))
        yield A("r", settings, A("t", text))


def _list_style(style: TextStyle) -> Element:
    """All that it inherits, spelled out."""
    levels = []
    for level in range(DEEPEST_LEVEL + 1):
        settings = style.levels(level)
        merged = _merged(f"lvl{level + 1}pPr", settings, _OF_A_LEVEL)
        merged.append(_merged("defRPr", [run for each in settings for run in xml.find_all(each, "defRPr")], _OF_A_RUN))
        levels.append(merged)
    return A("lstStyle", *levels)


def _merged(name: str, elements: Sequence[Element], groups: Sequence[str]) -> Element:
    attributes = {str(key): value for each in reversed(elements) for key, value in each.items()}
    children = [child for each in elements for child in each]
    firsts = ([child for child in children if re.fullmatch(group, xml.local_name(child))][:1] for group in groups)
    return A(name, *(xml.copy(child) for first in firsts for child in first), **attributes)
