"""Adding the slides of some Markdown to a deck."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.presentation import Presentation
from pptx.shapes.base import BaseShape
from pptx.slide import Slide

from bridge.job import Job
from bridge.language import Text, has_chinese
from bridge.notes import Note, note
from bridge.ooxml import xml
from bridge.render.structure import Span, Spans, plain_text
from bridge.slides.measuring.fitting import LEAST_SIZE, fit_text, height_of
from bridge.slides.measuring.inheritance import POINT
from bridge.slides.writing import errors
from bridge.slides.writing.arrangement import Arranger, Page
from bridge.slides.writing.designs import Design, Designs
from bridge.slides.writing.markup import A, Slot, linker, paragraph, storable
from bridge.slides.writing.outline import Content, Line, Prose, Sources, Topic, topics_of
from bridge.slides.writing.parts import Canvas, add_panel

MOST_SLIDES, MOST_CHARACTERS, MOST_LINES = 300, 200_000, 10_000

_MOST_SUBTITLE_BULLETS = 4
_SHORTENED_TITLE_SIZE = 18  # In points.
_MAKING = Text("Making the slides", "正在生成幻灯片")


@dataclass
class Added:
    slides: list[Slide] = field(default_factory=list)
    continued: list[Slide] = field(default_factory=list)
    """Those that take what did not fit the one before."""
    notes: list[Note] = field(default_factory=list)
    title: str = ""
    """Of the first."""


def add_slides(
    presentation: Presentation, markdown: str, sources: Sources, job: Job, *, is_new: bool, has_cover: bool = False
) -> Added:
    """At the end, in the look of the slides that are there, which in a new deck are only a template's samples.
    With `has_cover`, even the first # is a section's."""
    if len(markdown) > MOST_CHARACTERS:
        raise errors.TooMuch(most=MOST_CHARACTERS, what=Text("characters of Markdown", "个 Markdown 字符"))
    if markdown.count("\n") > MOST_LINES:
        raise errors.TooMuch(most=MOST_LINES, what=Text("lines of Markdown", "行 Markdown"))
    if not (topics := topics_of(markdown, sources, has_cover=has_cover)):
        raise errors.NoSlides
    writer = _Writer(presentation, Designs(presentation, is_new=is_new), Added(title=plain_text(topics[0].title)))
    for done, topic in enumerate(topics):
        job.progress_as_share(_MAKING, done / len(topics))
        for at, slide in enumerate(writer.slides_of(topic)):
            job.check()
            if at:
                writer.added.continued.append(slide)
            elif topic.notes:
                _write_notes(slide, topic.notes)
    return writer.added


@dataclass
class _Writer:
    presentation: Presentation
    designs: Designs
    added: Added

    def slides_of(self, topic: Topic) -> Iterator[Slide]:
        design = {"cover": self.designs.cover, "divider": self.designs.divider}.get(topic.kind, self.designs.content)
        if short := _shortened(topic.title, design.title):
            en = "A title was too long for its place. It was shortened, and stands in full in the text below it."
            self.added.notes.append(note("long_title", en, "有标题过长，已缩短，全文放在其下方的正文中。"))
            topic = replace(topic, title=short, contents=[Prose([Line(topic.title)]), *topic.contents])
        if topic.kind != "content":
            slide = self._new_slide(design, topic.title)
            topic = replace(topic, contents=_add_subtitle(slide, design.bodies, topic))
            yield _with_footers(slide, design)
            if not topic.contents:
                return
        arranger = Arranger(self.designs)
        if not (pages := arranger.pages(topic)):
            pages = arranger.pages_of_text(topic)
            en = "A row or a figure was too large for a slide, so it was written as a list with those beside it."
            self.added.notes.append(note("as_text", en, "有表格行或数字在一页内放不下，已连同同页的表格改写成列表。"))
        mark = [Span("（续）" if has_chinese(plain_text(topic.title)) else " (continued)")] if topic.title else []
        for at, page in enumerate(pages):
            yield self._content_slide(page, [*topic.title, *mark] if at else topic.title)

    def _content_slide(self, page: Page, title: Spans) -> Slide:
        slide, design = self._new_slide(page.design, title), page.design
        if design.colours.panel is not None:
            add_panel(slide, design.area.grown(self.designs.gap // 2).within(self.designs.page), design.colours.panel)
        for slot, heading in page.headings:
            _add_title(slide, slot, heading, "Heading")
        air = 0 if page.squeeze else page.content.air(design.area.height, page.squeeze)
        canvas = Canvas(slide, design.colours, design.bodies[0], page.squeeze, air)
        page.content.draw(canvas, design.area.top, design.area.height)
        return _with_footers(slide, design)

    def _new_slide(self, design: Design, title: Spans) -> Slide:
        """A placeholder is made only once there is something to put in it."""
        if len(self.added.slides) == MOST_SLIDES:
            raise errors.TooMuch(most=MOST_SLIDES, what=Text("slides", "张幻灯片"))
        slide: Slide = self.presentation.slides.add_slide(design.layout)
        self.added.slides.append(slide)
        xml.remove([shape.element for shape in slide.shapes])
        if design.look:
            design.look.apply_to(slide)
        _add_title(slide, design.title, title, "Title")
        return slide


def _add_subtitle(slide: Slide, slots: Sequence[Slot], topic: Topic) -> list[Content]:
    """Gives what is left for another slide. A subtitle has no bullets, so it takes only a list of a few plain ones."""
    lines = [line for each in topic.contents if isinstance(each, Prose) for line in each.lines]
    listed = [line for line in lines if line.marker or line.level]
    if len(listed) > _MOST_SUBTITLE_BULLETS or any(line.marker != "bullet" or line.level for line in listed):
        lines = list(takewhile(lambda line: not line.marker, lines))
    taken = set(map(id, lines))
    for slot in slots if lines else ():
        if fit_text(shape := _add_text(slide, slot, [line.spans for line in lines], "Subtitle")):
            return [each for each in topic.contents if not (isinstance(each, Prose) and id(each.lines[0]) in taken)]
        xml.remove([shape.element])
    return topic.contents


def _with_footers(slide: Slide, design: Design) -> Slide:
    for slot, paragraphs in design.footers:
        copies = list(map(xml.copy, paragraphs))
        xml.remove([link for each in copies for link in each.iter(A.tag("hlinkClick"))])
        slot.add_to(slide, copies, "Footer")
    return slide


def _shortened(title: Spans, slot: Slot) -> Spans | None:
    """Its first words, if it would overflow even in the smallest type."""
    measured, (across, down) = slot.style.paragraph(paragraph(title)), slot.style.insets
    width, height = slot.box.width - across, slot.box.height - down
    smallest = min(LEAST_SIZE / measured.size, 1)
    if len(measured.line_ends(width / POINT, smallest)) <= 2 or height_of([measured], width, smallest) <= height:
        return None
    end = measured.line_ends(width / POINT, min(_SHORTENED_TITLE_SIZE / measured.size, 1))[0]
    return [Span(storable(plain_text(title))[:end].rstrip() + "…")]


def _add_title(slide: Slide, slot: Slot, title: Spans, name: str) -> None:
    if title:
        fit_text(_add_text(slide, slot, [title], name), least_scale=0)


def _add_text(slide: Slide, slot: Slot, lines: Sequence[Spans], name: str) -> BaseShape:
    """Without a bullet, where the placeholder is one for lists."""
    has_bullet = any(xml.find_all(level, "buChar") for level in slot.style.levels(0))
    plain = A("pPr", A("buNone"), marL=0, indent=0) if has_bullet else A("pPr")
    return slot.add_to(slide, [paragraph(spans, xml.copy(plain), linker(slide)) for spans in lines], name)


def _write_notes(slide: Slide, notes: str) -> None:
    """A template's notes master may lack the placeholder for them."""
    page = slide.notes_slide
    if page.notes_placeholder is None:
        page.shapes.element.add_placeholder(len(page.shapes) + 2, "Notes", PP_PLACEHOLDER.BODY, "horz", "full", 1)
    if frame := page.notes_text_frame:
        frame.text = storable(notes)
