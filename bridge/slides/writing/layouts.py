"""A layout's placeholders: where each is, how its text looks, and what it is good for."""

from dataclasses import replace
from typing import Any

from pptx.shapes.base import BaseShape
from pptx.slide import SlideLayout

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.slides.measuring.inheritance import TextStyle, placeholders_of, setting
from bridge.slides.shapes import FOOTERS, TITLES, placeholder_mark
from bridge.slides.writing.geometry import Box
from bridge.slides.writing.markup import A, Slot
from bridge.slides.writing.outline import DEEPEST_LEVEL
from bridge.slides.writing.samples import kind_of

_TEXTS = ("obj", "body", "subTitle")
_LARGE = 0.3  # Of the slide's height. A smaller placeholder is for a heading or a caption.
_TOP = 0.28  # Of the slide's height. A title whose middle is lower is that of a cover or a section.


class Layout:
    def __init__(self, layout: SlideLayout, page: Box) -> None:
        self.layout, self.type = layout, layout.element.get("type")
        placed = [each for each in placeholders_of(layout) if Box.of(each).area and kind_of(each) not in FOOTERS]
        self.kinds = [kind_of(each) for each in placed]
        slots = [_from_master(each) or slot_of(each) if len(placed) <= 2 else slot_of(each) for each in placed]
        upright = [each for each in slots if each.style.frame_setting("vert") in (None, "horz")]
        self.texts = sorted((each for each in upright if each.kind in _TEXTS), key=lambda each: each.box.top)
        self.title = next((each for each in upright if each.kind in TITLES), None)
        if self.title is None and self.texts and self.texts[0].box.height < page.height / 4:
            self.title = self.texts.pop(0)  # Many designers make the title of a plain text placeholder.
        large = [each for each in self.texts if each.box.height > page.height * _LARGE]
        self.bodies = sorted((each for each in large if each.kind != "subTitle"), key=lambda each: each.box.left)
        self.others = len(placed) - len(self.bodies) - (self.title is not None)
        self.has_title_on_top = self.title is not None and is_on_top(self.title.box, page)
        # A small subtitle under a title at the top belongs to an ordinary slide.
        has_subtitle = "subTitle" in self.kinds and (not self.has_title_on_top or len(large) > len(self.bodies))
        self.is_cover = self.type == "title" or "ctrTitle" in self.kinds or has_subtitle

    @property
    def has_styled_body(self) -> bool:
        """LibreOffice saves a master for each layout in use, and only some say how a body looks."""
        has_styles = bool(xml.find_all(self.layout.slide_master.element, "txStyles"))
        return has_styles or not all(each.is_as_inherited for each in self.bodies)

    @property
    def has_two_columns(self) -> bool:
        """A slide tells them apart by their index, which LibreOffice leaves out."""
        if len(self.bodies) != 2 or not self.has_title_on_top or self.bodies[0].index == self.bodies[1].index:
            return False
        left, right = (each.box for each in self.bodies)
        is_level = abs(left.top - right.top) < left.height / 20
        return is_level and left.right <= right.left and 0.75 < left.width / right.width < 1.33

    @property
    def headings(self) -> list[Slot]:
        """One just above each body, or none."""

        def above(body: Box) -> list[Slot]:
            zone = replace(body, top=body.top - body.height // 3, height=body.height // 3)
            small = (each for each in self.texts if each not in self.bodies and each.box.width < body.width * 1.2)
            return [each for each in small if each.box.touches(zone)][-1:]

        found = [each for body in self.bodies for each in above(body.box)]
        return found if len(found) == len(self.bodies) else []


def is_on_top(title: Box, page: Box) -> bool:
    return title.top + title.height / 2 < page.height * _TOP


def slot_of(placeholder: BaseShape) -> Slot:
    return Slot(Box.of(placeholder), TextStyle.of(placeholder), placeholder_mark(placeholder.element))


def _from_master(placeholder: BaseShape) -> Slot | None:
    """LibreOffice saves no text styles. It formats the prompts on each master instead, and may give the layouts the
    places of another master. Nothing inherits from a prompt, so the slide must spell it all out."""
    part: Any = placeholder.part
    master, kind = part.slide_master, kind_of(placeholder)
    if xml.find_all(master.element, "txStyles") or kind not in (*TITLES, *_TEXTS):
        return None
    prompts = {kind_of(each): each for each in reversed(placeholders_of(master)) if Box.of(each).area}
    if (prompt := prompts.get("title" if kind in TITLES else "body")) is None:
        return None
    levels = _levels_of(prompt)
    if kind == "subTitle" and levels and "title" in prompts:
        levels[0].set("algn", setting(xml.find_all(prompts["title"].element, "txBody", "p", "pPr"), "algn") or "l")
    style = TextStyle.of(prompt)
    style = replace(style, lists=[A("lstStyle", *levels), *style.lists])
    return Slot(Box.of(prompt), style, placeholder_mark(placeholder.element), is_as_inherited=False)


def _levels_of(prompt: BaseShape) -> list[Element]:
    """A level that is missing, or larger than the one above it, is made from that one."""
    given = list(map(_as_level, xml.find_all(prompt.element, "txBody", "p")))
    levels = given[:1]
    for depth in range(1, DEEPEST_LEVEL + 1) if given else ():
        above = levels[-1]
        if depth < len(given) and _size(given[depth]) <= _size(above):
            levels.append(given[depth])
            continue
        level = xml.copy(above, marL=str(int(above.get("marL", 0)) - int(above.get("indent", 0))))
        level.tag = A.tag(f"lvl{depth + 1}pPr")
        level[-1].set("sz", str(max(_size(above) - 400, min(_size(above), 1600))))
        levels.append(level)
    return levels


def _size(level: Element) -> int:
    return int(level[-1].get("sz", 1800))


def _as_level(paragraph: Element) -> Element:
    settings = xml.copy([*xml.find_all(paragraph, "pPr"), A("pPr")][0])
    run = xml.copy([*xml.find_all(paragraph, "r", "rPr"), *xml.find_all(paragraph, "endParaRPr"), A("rPr")][0])
    settings.tag, run.tag = A.tag(f"lvl{int(settings.attrib.pop('lvl', '0')) + 1}pPr"), A.tag("defRPr")
    settings.append(run)
    return settings
