"""The look that a deck keeps on its slides rather than in its layouts: backgrounds, bands, logos, formatted titles."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.shapes.base import BaseShape
from pptx.slide import Slide, SlideLayout

from bridge.ooxml import xml
from bridge.ooxml.package import RELATIONSHIPS
from bridge.ooxml.xml import Element
from bridge.slides.measuring.inheritance import TextStyle, setting
from bridge.slides.shapes import FOOTERS, TITLES, placeholder_mark
from bridge.slides.writing.geometry import Box
from bridge.slides.writing.markup import A, P, Slot, append, next_id

_ARTWORK = ("sp", "pic", "cxnSp", "grpSp")
_BACKDROP = 0.6  # Of the slide. A shape this large lies behind the content.


@dataclass(frozen=True)
class Look:
    """What new slides copy from one sample."""

    sample: Slide
    background: Element | None
    shapes: Sequence[BaseShape]

    @property
    def own_colours(self) -> list[Element]:
        """Those of its shapes that are not the theme's, and are no greys."""
        fills = (each for shape in self.shapes for each in xml.find_all(shape.element, "spPr", "solidFill", "srgbClr"))
        codes = (code for each in fills if re.fullmatch("[0-9A-Fa-f]{6}", code := each.get("val", "")))
        return [A("srgbClr", val=code) for code in codes if max(bytes.fromhex(code)) - min(bytes.fromhex(code)) > 40]

    def apply_to(self, slide: Slide) -> None:
        if self.background is not None:
            xml.find_all(slide.element, "cSld")[0].insert(0, self._copied(self.background, slide))
        for shape in self.shapes:
            copy = self._copied(shape.element, slide)
            for number, name in enumerate(copy.iter(P.tag("cNvPr")), next_id(slide)):
                name.set("id", str(number))
            append(slide, copy)
        for mapping in xml.find_all(self.sample.element, "clrMapOvr", "overrideClrMapping"):
            for own in xml.find_all(slide.element, "clrMapOvr"):
                own[:] = [xml.copy(mapping)]
        if self.sample.element.get("showMasterSp") == "0":
            slide.element.set("showMasterSp", "0")

    def _copied(self, element: Element, slide: Slide) -> Element:
        """With its pictures, and without whatever else ties it to the sample."""
        copy = xml.copy(element)
        ties = ("hlinkClick", "hlinkHover", "stCxn", "endCxn", "custDataLst", "extLst", "videoFile", "audioFile")
        xml.remove(list(copy.iter(*(f"{{*}}{name}" for name in ties))))
        for each in copy.iter():
            for name, link_id in each.items():
                if str(name).startswith(f"{{{RELATIONSHIPS}}}"):
                    del each.attrib[name]
                    link = self.sample.part.rels.get(str(link_id))
                    if link and link.reltype == RELATIONSHIP_TYPE.IMAGE and not link.is_external:
                        each.set(name, slide.part.relate_to(link.target_part, link.reltype))
        return copy


def cover_look(sample: Slide) -> Look | None:
    """Where the layout has artwork of its own, the sample's is taken for content."""
    shapes = [shape for shape in artwork_of(sample) if not text_of(shape)]
    background = _background(sample)
    return _look(
        sample, background, shapes if background is not None or not layout_artwork(sample.slide_layout) else []
    )


def content_look(samples: Sequence[Slide], page: Box) -> Look | None:
    """What most of them share around their edges. Of a lone sample, only its bands and logos."""
    if not samples:
        return None
    middle = Box(page.width // 7, page.height // 4, page.width * 5 // 7, page.height * 3 // 5)
    seen = Counter(key for slide in samples for key in {*map(_identity, artwork_of(slide)), _background_key(slide)})

    def is_shared(shape: BaseShape) -> bool:
        box = Box.of(shape)
        if box.touches(middle) and (box.area < page.area * _BACKDROP or text_of(shape)):
            return False
        if len(samples) == 1:
            is_a_frame = (
                box.width > page.width / 2 or box.bottom < middle.top or box.grown(1).within(page) != box.grown(1)
            )
            is_artwork = not text_of(shape) and (is_a_frame or xml.local_name(shape.element) == "pic")
            return is_artwork and not layout_artwork(samples[0].slide_layout)
        return 2 * seen[_identity(shape)] > len(samples)

    def shared_on(slide: Slide) -> list[BaseShape]:
        return [each for each in artwork_of(slide) if is_shared(each)]

    def has_usual_background(slide: Slide) -> bool:
        return 2 * seen[_background_key(slide)] > len(samples)

    sample = max(samples, key=lambda slide: (has_usual_background(slide), len(shared_on(slide))))
    titles = [each.element for each in texts_by_size(sample)[:1]]
    shapes = [each for each in shared_on(sample) if each.element not in titles]
    return _look(sample, _background(sample) if has_usual_background(sample) else None, shapes)


def texts_by_size(slide: Slide) -> list[BaseShape]:
    """Its title first: the placeholder, or else the largest type."""

    def prominence(shape: BaseShape) -> tuple[bool, float, int]:
        size = TextStyle.of(shape).paragraph(_first_paragraph(shape)).size
        return kind_of(shape) in TITLES, size, -Box.of(shape).top

    texts = [shape for shape in slide.shapes if shape.has_text_frame and kind_of(shape) not in FOOTERS]
    return sorted((shape for shape in texts if text_of(shape) and not has_field(shape)), key=prominence, reverse=True)


def formatted_like(shape: BaseShape, slot: Slot) -> Slot:
    """The slot, at the place of a sample's title and in the type of its first words."""
    first, style = _first_paragraph(shape), TextStyle.of(shape)
    run = [*xml.find_all(first, "r", "rPr"), A("rPr")][0]
    looks = {str(name): str(value) for name, value in run.items() if name in ("sz", "b", "i", "cap", "spc")}
    alignment = {"algn": side} if (side := setting(xml.find_all(first, "pPr"), "algn")) else {}
    plain = {"algn": "l", "marL": 0, "indent": 0} if kind_of(shape) is None else {}
    own = A("lvl1pPr", *_type_of(first, looks), *xml.find_all(xml.copy(first), "pPr", "defRPr"), **alignment)
    lists = [A("lstStyle", own), *style.lists, A("lstStyle", A("lvl1pPr", A("buNone"), **plain))]
    frames = [*style.frames, A("bodyPr", anchor="t")]
    return replace(slot, box=Box.of(shape), style=TextStyle(frames, lists, style.theme), is_as_inherited=False)


def coloured_like(shape: BaseShape, slot: Slot) -> Slot:
    """The slot, with the colour and the font of a sample's text on every level."""
    first = _first_paragraph(shape)
    if not len(_type_of(first, {})[0]):
        return slot
    levels = (A(f"lvl{level}pPr", *_type_of(first, {})) for level in range(1, 10))
    style = replace(slot.style, lists=[A("lstStyle", *levels), *slot.style.lists])
    return replace(slot, style=style, is_as_inherited=False)


def artwork_of(page: Any) -> list[BaseShape]:
    """The shapes of a slide, a layout or a master that are no placeholders, tables or charts."""
    shapes = (shape for shape in page.shapes if xml.local_name(shape.element) in _ARTWORK and not shape.is_placeholder)
    return [shape for shape in shapes if shape.element.find(".//{*}graphicFrame") is None]


def layout_artwork(layout: SlideLayout) -> list[BaseShape]:
    shows_master = layout.element.get("showMasterSp") not in ("0", "false")
    return [*(artwork_of(layout.slide_master) if shows_master else []), *artwork_of(layout)]


def kind_of(shape: BaseShape) -> str | None:
    """A placeholder's type."""
    return None if (mark := placeholder_mark(shape.element)) is None else mark.get("type", "obj")


def text_of(shape: BaseShape) -> str:
    """Without its fields, such as the slide's number."""
    return "".join(text.text or "" for text in shape.element.iterfind(".//{*}r/{*}t")).strip()


def has_field(shape: BaseShape) -> bool:
    return shape.element.find(".//{*}fld") is not None


def _look(sample: Slide, background: Element | None, shapes: Sequence[BaseShape]) -> Look | None:
    return Look(sample, background, shapes) if shapes or background is not None else None


def _type_of(paragraph: Element, looks: dict[str, str]) -> list[Element]:
    holders = [*xml.find_all(paragraph, "r", "rPr")[:1], *xml.find_all(paragraph, "pPr", "defRPr")]
    kept = (child for each in holders for child in each if xml.local_name(child) in ("solidFill", "latin", "ea"))
    return [A("defRPr", *map(xml.copy, kept), **looks)]


def _first_paragraph(shape: BaseShape) -> Element:
    paragraphs = xml.find_all(shape.element, "txBody", "p")
    return next((each for each in paragraphs if xml.find_all(each, "r")), paragraphs[0])


def _background(slide: Slide) -> Element | None:
    return next(iter(xml.find_all(slide.element, "cSld", "bg")), None)


def _background_key(slide: Slide) -> object:
    background = _background(slide)
    if background is None:
        return None
    return _pictures(background, slide.part) or xml.canonical(background)


def _identity(shape: BaseShape) -> object:
    return Box.of(shape), text_of(shape), _pictures(shape.element, shape.part)


def _pictures(element: Element, part: Any) -> tuple[int, ...]:
    links = (part.rels.get(each.get(f"{{{RELATIONSHIPS}}}embed")) for each in element.iter(A.tag("blip")))
    return tuple(hash(link.target_part.blob) for link in links if link and not link.is_external)
