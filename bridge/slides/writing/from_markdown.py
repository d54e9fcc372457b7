"""Adding the slides of some Markdown to a deck."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.presentation import Presentation
from pptx.shapes.base import BaseShape
from pptx.slide import Slide

from bridge.job import Job
from bridge.language import Text, has_chinese
from bridge.ooxml import xml
from bridge.render.structure import Span, Spans, plain_text
from bridge.slides.measuring.fitting import fit_text
from bridge.slides.writing import errors
from bridge.slides.writing.arrangement import Arranger, Page, Unplaceable
from bridge.slides.writing.layouts import Design, Designs
from bridge.slides.writing.markup import A, Slot, linker, paragraph, storable
from bridge.slides.writing.outline import Content, Prose, Sources, Topic, topics_of
from bridge.slides.writing.parts import Canvas

MOST_SLIDES, MOST_CHARACTERS, MOST_LINES = 300, 200_000, 10_000

_LEAST_TITLE_SCALE = 0.3
_MAKING = Text("Making the slides", "正在生成幻灯片")


@dataclass
class Added:
    slides: list[Slide] = field(default_factory=list)
    continued: list[Slide] = field(default_factory=list)
    """Those that take what did not fit the one before."""
    title: str = ""
    """Of the first."""


def add_slides(
    presentation: Presentation, markdown: str, sources: Sources, job: Job, *, has_cover: bool = False
) -> Added:
    """At the end, in the look of the slides that are there. With `has_cover`, even the first # is a section's."""
    if len(markdown) > MOST_CHARACTERS:
        raise errors.TooMuch(most=MOST_CHARACTERS, what=Text("characters of Markdown", "个 Markdown 字符"))
    if markdown.count("\n") > MOST_LINES:
        raise errors.TooMuch(most=MOST_LINES, what=Text("lines of Markdown", "行 Markdown"))
    if not (topics := topics_of(markdown, sources, has_cover=has_cover)):
        raise errors.NoSlides
    writer = _Writer(presentation, Designs(presentation), Added(title=plain_text(topics[0].title)))
    for number, topic in enumerate(topics, 1):
        job.progress_as_share(_MAKING, (number - 1) / len(topics))
        try:
            for at, slide in enumerate(writer.slides_of(topic, number)):
                job.check()
                if at:
                    writer.added.continued.append(slide)
                elif topic.notes:
                    _write_notes(slide, topic.notes)
        except Unplaceable:
            raise errors.DoesNotFit(number=number) from None
    return writer.added


@dataclass
class _Writer:
    presentation: Presentation
    designs: Designs
    added: Added

    def slides_of(self, topic: Topic, number: int) -> Iterator[Slide]:
        if topic.kind != "content":
            design = self.designs.cover if topic.kind == "cover" else self.designs.divider
            slide = self._new_slide(design, topic.title, number)
            topic = replace(topic, contents=self._subtitled(slide, design.bodies, topic))
            yield self._with_footers(slide, design)
            if not topic.contents:
                return
        for at, page in enumerate(Arranger(self.designs).pages(topic)):
            mark = (
                [Span("（续）" if has_chinese(plain_text(topic.title)) else " (continued)")]
                if at and topic.title
                else []
            )
            yield self._content_slide(page, [*topic.title, *mark], number)

    def _content_slide(self, page: Page, title: Spans, number: int) -> Slide:
        slide, design = self._new_slide(page.design, title, number), page.design
        for slot, heading in page.headings:
            self._add_title(slide, slot, heading, "Heading", number)
        canvas = Canvas(slide, design.colours, design.bodies[0], page.squeeze)
        page.content.draw(canvas, design.area.top, design.area.height)
        return self._with_footers(slide, design)

    def _new_slide(self, design: Design, title: Spans, number: int) -> Slide:
        """A placeholder is made only once there is something to put in it."""
        if len(self.added.slides) == MOST_SLIDES:
            raise errors.TooMuch(most=MOST_SLIDES, what=Text("slides", "张幻灯片"))
        slide: Slide = self.presentation.slides.add_slide(design.layout)
        self.added.slides.append(slide)
        xml.remove([shape.element for shape in slide.shapes])
        if design.look:
            design.look.apply_to(slide)
        self._add_title(slide, design.title, title, "Title", number)
        return slide

    def _add_title(self, slide: Slide, slot: Slot, title: Spans, name: str, number: int) -> None:
        if title and not fit_text(_add_text(slide, slot, [title], name), least_scale=_LEAST_TITLE_SCALE):
            raise errors.TitleTooLong(number=number)

    def _subtitled(self, slide: Slide, slots: Sequence[Slot], topic: Topic) -> list[Content]:
        """Gives what a title slide has no room for."""
        lines = [line.spans for each in topic.contents if isinstance(each, Prose) for line in each.lines]
        for slot in slots if lines else ():
            if fit_text(shape := _add_text(slide, slot, lines, "Subtitle")):
                return [each for each in topic.contents if not isinstance(each, Prose)]
            xml.remove([shape.element])
        return topic.contents

    def _with_footers(self, slide: Slide, design: Design) -> Slide:
        for slot, paragraphs in design.footers:
            copies = list(map(xml.copy, paragraphs))
            xml.remove([link for each in copies for link in each.iter(A.tag("hlinkClick"))])
            slot.add_to(slide, copies, "Footer")
        return slide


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
