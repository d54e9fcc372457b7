"""Which of a deck's layouts serves each kind of slide. They are judged by what they hold, since their names are in any
language."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.presentation import Presentation
from pptx.slide import Slide, SlideLayout

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.slides.measuring.inheritance import TextStyle, placeholders_of, setting
from bridge.slides.shapes import FOOTERS
from bridge.slides.writing import samples
from bridge.slides.writing.colours import Colours
from bridge.slides.writing.errors import NoLayouts
from bridge.slides.writing.geometry import Box
from bridge.slides.writing.layouts import Layout, is_on_top, slot_of
from bridge.slides.writing.markup import NO_TABLE_STYLE, USUAL_TABLE_STYLE, A, P, Slot
from bridge.slides.writing.samples import Look, has_field, kind_of, layout_artwork, text_of, texts_by_size

_MOST_SAMPLES = 30
_USUAL_SIZE = 22  # Of text, in points.
_BARE_TABLE_STYLES = (NO_TABLE_STYLE, "{5940675A-B579-460E-94D1-54222C63F5DA}")  # The second has only a grid.
_FOOTER_PROMPT = re.compile(r"(?i)<.*>|footer|页脚|presentation title|演示文稿标题")


@dataclass(frozen=True)
class Design:
    """A layout, and where things go on it."""

    layout: SlideLayout
    title: Slot
    bodies: Sequence[Slot]
    """From left to right. On a cover, the places to try for the subtitle."""
    headings: Sequence[Slot] = ()
    """One above each body."""
    footers: Sequence[tuple[Slot, Sequence[Element]]] = ()
    """Each with its paragraphs."""
    look: Look | None = None

    @cached_property
    def colours(self) -> Colours:
        return Colours.of(self.layout, self.bodies[0], self.look)

    @property
    def area(self) -> Box:
        first, last = self.bodies[0].box, self.bodies[-1].box
        return replace(first, width=last.right - first.left)


class Designs:
    """Those of one deck. Its slides are taken as samples, so make this before removing them."""

    def __init__(self, presentation: Presentation, *, is_new: bool) -> None:
        self.page = page = Box(0, 0, presentation.slide_width or 9_144_000, presentation.slide_height or 6_858_000)
        self.gap = page.height // 36
        self._every = [Layout(each, page) for master in presentation.slide_masters for each in master.slide_layouts]
        if not self._every:
            raise NoLayouts
        slides = list(presentation.slides)[:_MOST_SAMPLES]
        self._cover_sample = next(filter(self._is_a_title_slide, slides[:1]), None)
        self._samples = [each for each in slides if not self._is_a_title_slide(each)]
        if any(len(each.shapes) for each in self._samples):
            self._samples = [each for each in self._samples if len(each.shapes)]
        self._has_own_footers = not is_new and bool(self._samples)
        self._uses = Counter(each.slide_layout.part for each in self._samples)
        self._look = samples.content_look(self._samples, page)
        self._main = max(self._every, key=self._merit_for_content)
        self._is_hand_made = False
        if self._look and not (drawn_on := Layout(self._look.sample.slide_layout, page)).bodies:
            self._main, self._is_hand_made = drawn_on, True
        master = self._main.layout.slide_master.part
        self._family = [each for each in self._every if each.layout.slide_master.part is master]

        self.table_style = _own_table_style(presentation, self._samples)
        if not is_new:
            self.table_style = next(
                (each for each in _table_styles_on(self._samples) if each not in _BARE_TABLE_STYLES), self.table_style
            )
        self.content = self._for_content(self._main)
        self.cover = self._for_cover()
        self.divider = self._for_divider()
        pairs = sorted((each for each in self._family if each.has_two_columns), key=lambda each: each.others)
        self.two_columns = self._first_for_content(each for each in pairs if not each.others)
        self.comparison = self._first_for_content(each for each in pairs if each.headings and each.others == 2)

    def _first_for_content(self, layouts: Iterable[Layout]) -> Design | None:
        """Slides that were drawn by hand on an empty layout owe nothing to the others."""
        return None if self._is_hand_made else next(map(self._for_content, layouts), None)

    def _is_a_title_slide(self, slide: Slide) -> bool:
        layout = Layout(slide.slide_layout, self.page)
        if layout.is_cover or layout.type == "secHead":
            return True
        titles = [Box.of(each) for each in texts_by_size(slide)[:1]]
        has_data = bool(xml.find_all(slide.shapes.element, "graphicFrame"))
        return not has_data and not all(is_on_top(box, self.page) for box in titles)

    def _merit_for_content(self, each: Layout) -> tuple[object, ...]:
        is_titled = each.has_title_on_top and not each.is_cover
        is_wide = len(each.bodies) == 1 and each.bodies[0].box.width > self.page.width * 0.55
        uses_of_master = sum(self._uses[layout.part] for layout in each.layout.slide_master.slide_layouts)
        return (
            each.type != "secHead" and not each.is_cover and (is_titled or not each.kinds),
            uses_of_master > 0,
            is_titled and is_wide and not self._is_cluttered(each),
            each.has_styled_body,
            uses_of_master,
            is_titled and is_wide,
            not each.bodies or is_wide,
            is_titled,
            self._uses[each.layout.part],
            -each.others,
            "obj" in each.kinds,
        )

    def _is_cluttered(self, each: Layout) -> bool:
        """Whether artwork covers much of its body, as on a layout for a table of contents."""
        body = each.bodies[0].box
        overlaps = (Box.of(shape).within(body).area for shape in layout_artwork(each.layout))
        return sum(area for area in overlaps if area < body.area * 0.8) > body.area / 10

    def _for_content(self, source: Layout) -> Design:
        layout, page = source.layout, self.page
        sample = self._look.sample if self._look else None
        texts = texts_by_size(sample) if sample is not None else []
        usual = Box(page.width // 18, page.height // 20, page.width * 8 // 9, page.height // 7)
        title = source.title if source.title and source.has_title_on_top else _like_master(layout, "title", usual)
        if texts and Box.of(texts[0]).bottom < page.height / 3:
            title = samples.formatted_like(texts[0], title)
        artwork = [Box.of(each) for each in (self._look.shapes if self._look else ())]
        if title is not source.title:
            wide = replace(title.box, width=max(title.box.width, page.width - 2 * title.box.left))
            title = replace(title, box=self._clear(wide, [each for each in artwork if each.left > title.box.right]))

        if source.has_title_on_top and (len(source.bodies) == 1 or source.has_two_columns):
            bodies = source.bodies
            if not bodies[0].is_as_inherited:  # LibreOffice's own templates let the body run over their pictures.
                pictures = list(map(Box.of, layout_artwork(layout)))
                artwork += (box for box in pictures if _is_low(box, page))
                bodies = [_no_larger_than(_USUAL_SIZE, _on_its_panel(each, pictures, self.gap)) for each in bodies]
                bands = (box for box in pictures if is_on_top(box, page) and box.width > 3 * box.height)
                beside = [box for box in bands if box.left < title.box.left and box.right < page.width // 2]
                title = _moved(title, self._clear(title.box, beside))
        else:
            top, left = title.box.bottom + self.gap, min(title.box.left, page.width // 10)
            bodies = [_like_master(layout, "body", Box(left, top, page.width - 2 * left, page.height * 9 // 10 - top))]
            bodies = [_no_larger_than(_USUAL_SIZE, bodies[0])]
            artwork += map(Box.of, layout_artwork(layout))
        footers = self._footers(layout, self._samples, is_numbered=not (self._is_hand_made or self._has_own_footers))
        obstacles = [title.box, *(each.grown(self.gap // 2) for each in artwork), *(slot.box for slot, _ in footers)]
        bodies = [_moved(each, self._clear(each.box.within(page), obstacles)) for each in bodies]
        if words := [each for each in texts[1:] if self._look and each not in self._look.shapes]:
            bodies = [samples.coloured_like(max(words, key=lambda each: len(text_of(each))), body) for body in bodies]
        elif texts and self._look and self._look.background is not None:
            bodies = [samples.coloured_like(texts[0], body) for body in bodies]
        headings = source.headings if source.has_two_columns else []
        return Design(layout, title, bodies, headings, footers, self._look)

    def _for_cover(self) -> Design:
        if (sample := self._cover_sample) is not None:
            source, look = Layout(sample.slide_layout, self.page), samples.cover_look(sample)
            if look or source.title is not None:
                return self._for_title(source, look, [sample])
        every = [] if self._is_hand_made else [*self._family, *self._every]
        covers = [each for each in every if each.is_cover and each.title is not None]
        covers.sort(key=lambda each: "pic" in each.kinds)  # There is no picture to put in it.
        covers += [each for each in every if each.title is not None and not each.has_title_on_top and not each.bodies]
        return self._for_title(covers[0], None) if covers else self._in_the_middle()

    def _for_divider(self) -> Design:
        titled = [each for each in self._family if each.title is not None and not each.is_cover]
        found = [each for each in titled if each.type == "secHead"]
        found += [each for each in titled if not (each.has_title_on_top or each.bodies or each.others > 1)]
        found = [each for each in found if each.layout.part is not self.cover.layout.part]
        return self._for_title(found[0], None) if found and not (self.cover.look or self._is_hand_made) else self.cover

    def _for_title(self, source: Layout, look: Look | None, shown_on: Sequence[Slide] = ()) -> Design:
        layout, page = source.layout, self.page
        usual = Box(page.width // 10, page.height // 4, page.width * 4 // 5, page.height // 4)
        title = source.title or _like_master(layout, "title", usual)
        texts = texts_by_size(shown_on[0]) if shown_on else []
        is_formatted_by_hand = bool(texts) and (
            bool(look) or not title.is_as_inherited or Box.of(texts[0]) != title.box
        )
        if is_formatted_by_hand:
            title = samples.formatted_like(texts[0], title)

        def is_clear(box: Box) -> bool:
            return box.within(title.box).area <= title.box.area / 4

        subtitles = sorted(source.texts, key=lambda each: (each.kind != "subTitle", -each.box.area))
        below = title.box.strip.box(title.box.bottom + self.gap, page.height // 6).within(page)
        subtitle = subtitles[0] if subtitles else _below(title, below)
        if is_formatted_by_hand and texts[1:] and is_clear(Box.of(texts[1])):
            subtitle = samples.formatted_like(texts[1], subtitle)
        elif not is_formatted_by_hand:
            subtitle = _aligned_with(title, subtitle)
        places = [each for each in (subtitle, _below(title, below)) if is_clear(each.box)]
        return Design(layout, title, places, (), self._footers(layout, shown_on, is_numbered=False), look)

    def _in_the_middle(self) -> Design:
        """A cover for a template that has none."""
        design, area = self.content, self.content.area
        box = replace(area, top=area.top + area.height // 8, height=area.height // 3)
        large = A("lvl1pPr", A("defRPr", A("solidFill", xml.copy(design.colours.strong_text)), sz=4000), algn="ctr")
        style = design.title.style
        style = TextStyle([A("bodyPr", anchor="b")], [A("lstStyle", large), *style.lists], style.theme)
        title = Slot(box, style, design.title.mark, is_as_inherited=False)
        return replace(design, title=title, bodies=[_below(title, replace(box, top=box.bottom + self.gap))], footers=())

    def _clear(self, box: Box, obstacles: Iterable[Box]) -> Box:
        """Artwork that would take half of it is a backdrop."""
        for obstacle in obstacles:
            if (rest := box.clear_of(obstacle, self.gap)).area > box.area / 2:
                box = rest
        return box

    def _footers(
        self, layout: SlideLayout, shown_on: Sequence[Slide], *, is_numbered: bool
    ) -> list[tuple[Slot, Sequence[Element]]]:
        """A layout's footers show only where a slide has them too."""
        switches = [*xml.find_all(layout.element, "hf"), *xml.find_all(layout.slide_master.element, "hf")][:1]
        has_number = any(map(has_field, self._look.shapes if self._look else ()))
        has_number |= any(map(has_field, layout_artwork(layout)))
        footers: list[tuple[Slot, Sequence[Element]]] = []
        for own in (each for each in placeholders_of(layout) if kind_of(each) in FOOTERS and Box.of(each).area):
            kind = str(kind_of(own))
            shown = [each for slide in shown_on for each in slide.placeholders if kind_of(each) == kind]
            is_off = any(each.get(kind) in ("0", "false") for each in switches)
            inherited = [own, *(each for each in placeholders_of(layout.slide_master) if kind_of(each) == kind)]
            is_wanted = is_numbered and not is_off and (kind != "dt" or bool(switches))
            candidates = [*(shown if 2 * len(shown) >= len(shown_on) else []), *(inherited if is_wanted else [])]
            if kind == "sldNum":
                candidates = [] if has_number else [each for each in candidates if has_field(each)]
            elif kind == "dt":  # A date that was typed is that of the sample.
                candidates = [each for each in candidates if has_field(each)]
            else:
                candidates = [
                    each for each in candidates if text_of(each) and not _FOOTER_PROMPT.fullmatch(text_of(each))
                ]
            footers += [(slot_of(own), xml.find_all(each.element, "txBody", "p")) for each in candidates[:1]]
        return footers


def _own_table_style(presentation: Presentation, shown_on: Sequence[Slide]) -> str | None:
    """The id of one that the template defines and uses, unless it is merely PowerPoint's default."""
    links = (link for link in presentation.part.rels.values() if link.reltype == RELATIONSHIP_TYPE.TABLE_STYLES)
    for styles in (xml.parse(link.target_part.blob) for link in links):
        defined = {style.get("styleId") for style in styles if xml.find_all(style, "firstRow")} - {USUAL_TABLE_STYLE}
        return next((each for each in (styles.get("def"), *_table_styles_on(shown_on)) if each in defined), None)
    return None


def _table_styles_on(slides: Sequence[Slide]) -> list[str]:
    return [each.text for slide in slides for each in slide.element.iter(A.tag("tableStyleId")) if each.text]


def _moved(slot: Slot, box: Box) -> Slot:
    return slot if box == slot.box else replace(slot, box=box, is_as_inherited=False)


def _is_low(artwork: Box, page: Box) -> bool:
    """Whether it lies along the bottom, or rises from it at one side."""
    rises = artwork.bottom > page.height * 0.98 and artwork.width < page.width // 5
    return rises or artwork.top > page.height * 2 // 3


def _on_its_panel(body: Slot, artwork: Sequence[Box], margin: int) -> Slot:
    """Within a shape that lies behind most of it, but not all."""
    panels = (each for each in artwork if 0.7 < each.within(body.box).area / body.box.area < 0.98)
    return next((_moved(body, each.grown(-margin).within(body.box)) for each in panels), body)


def _like_master(layout: SlideLayout, kind: str, box: Box) -> Slot:
    """For a layout that lacks the placeholder. A title is made one all the same, so that outlines list it."""
    mark = P("ph", type=kind)
    style = TextStyle.on(layout, P("sp", P("nvSpPr", P("nvPr", mark))))
    return Slot(box, style, mark if kind == "title" else None, is_as_inherited=False)


def _no_larger_than(size: int, slot: Slot) -> Slot:
    """A master that no slide uses often still has the 32 points that it came with."""
    if slot.style.paragraph(A("p")).size <= size:
        return slot
    levels = (A(f"lvl{level + 1}pPr", A("defRPr", sz=100 * (size - 2 * min(level, 2)))) for level in range(9))
    return replace(slot, style=replace(slot.style, lists=[A("lstStyle", *levels), *slot.style.lists]))


def _aligned_with(title: Slot, subtitle: Slot) -> Slot:
    """A master whose titles were set flush left often still has the centred subtitle that it came with."""
    sides = [setting(each.style.levels(0), "algn") or "l" for each in (title, subtitle)]
    is_under = title.box.left <= subtitle.box.left and subtitle.box.right <= title.box.right
    if sides != ["l", "ctr"] or not is_under or subtitle.box.top < title.box.top:
        return subtitle
    style = replace(subtitle.style, lists=[A("lstStyle", A("lvl1pPr", algn="l")), *subtitle.style.lists])
    box = title.box.strip.box(subtitle.box.top, subtitle.box.height)
    return replace(subtitle, box=box, style=style, is_as_inherited=False)


def _below(title: Slot, box: Box) -> Slot:
    """A subtitle in the colour of the title."""
    small = A("lstStyle", A("lvl1pPr", A("defRPr", sz=2000, b=0, cap="none")))
    style = TextStyle([A("bodyPr", anchor="t"), *title.style.frames], [small, *title.style.lists], title.style.theme)
    return Slot(box, style, is_as_inherited=False)
