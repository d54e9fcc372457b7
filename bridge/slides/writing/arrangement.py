"""Where a topic's contents go: above or beside each other, on which layout, and on how many slides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, groupby

from bridge.render.structure import Span, Spans, Table, plain_text
from bridge.slides.measuring.inheritance import TextStyle
from bridge.slides.writing.designs import Design, Designs
from bridge.slides.writing.errors import NoRoom
from bridge.slides.writing.figures_part import figure_rows
from bridge.slides.writing.geometry import Strip
from bridge.slides.writing.markup import Slot
from bridge.slides.writing.outline import Content, Figures, Illustration, Line, Prose, Section, SlideChart, Topic
from bridge.slides.writing.parts import CARD_INSET, Card, Columns, Part, Stack, Visual
from bridge.slides.writing.samples import layout_artwork
from bridge.slides.writing.table_part import comfortable_width, table_parts
from bridge.slides.writing.text_part import TextPart

_SQUEEZES = (0, 0.2, 0.4, 0.6, 0.75, 0.88, 1)
_WHEN_CONTINUED = 0.4
_MOST_COLUMNS = 3
_CARDS_ACROSS = {3: 3, 4: 2, 5: 3, 6: 3}
_LONGEST_HEADING = 60  # Characters, in a layout's placeholder for the heading of a column.
_MOST_EVENED = 12  # Slides.
_BESIDE_OTHERS = 20  # The largest type for text that shares its slide, in points.
_LEAD = 0.2  # Of the height. Text that is no taller stands above a chart, and longer text beside it.
_TEXT_SHARE = 0.37


@dataclass(frozen=True)
class Page:
    design: Design
    content: Part
    squeeze: float = 0
    headings: Sequence[tuple[Slot, Spans]] = ()


class _TooTall(Exception):
    """Something that can't be split is taller than a slide."""


class Arranger:
    def __init__(self, designs: Designs) -> None:
        self._designs, self._gap = designs, designs.gap
        self._plain_style = TextStyle.on(designs.content.layout)

    def pages(self, topic: Topic) -> list[Page]:
        """Empty, if something that can't be split is taller than a slide."""
        try:
            return list(self._pages(_joined(topic.contents), topic.sections))
        except _TooTall:
            return []

    def pages_of_text(self, topic: Topic) -> list[Page]:
        """With its tables and figures as text, which can continue anywhere."""
        contents = [*topic.contents, *(each for section in topic.sections for each in _headed(section))]
        if pages := self.pages(replace(topic, contents=list(map(_as_text, contents)), sections=[])):
            return pages
        raise NoRoom

    def _pages(self, contents: Sequence[Content], sections: Sequence[Section]) -> Iterator[Page]:
        within = [each for section in sections for each in section.contents]
        is_text = all(section.contents for section in sections) and all(isinstance(each, Prose) for each in within)
        if is_text and len(sections) in _CARDS_ACROSS and (page := self._on_cards(contents, sections)):
            yield page
            return
        if 2 <= len(sections) <= _MOST_COLUMNS and all(self._is_narrow(each, 1.4 / len(sections)) for each in within):
            yield from self._in_sections(contents, sections)
            return
        runs = [list(contents)]
        for section in sections:  # One with a chart or a table of its own needs a slide of its own.
            if any(map(_is_a_table_or_visual, runs[-1])) and any(map(_is_a_table_or_visual, section.contents)):
                runs.append([])
            runs[-1] += _headed(section)
        for group in (group for run in runs for group in _groups(_joined(run))):
            yield from self._pages_of(group)

    def _on_cards(self, lead: Sequence[Content], sections: Sequence[Section]) -> Page | None:
        """If they fit one slide."""
        design, across = self._designs.content, _CARDS_ACROSS[len(sections)]
        whole, text_box = design.area.strip, design.bodies[0].as_text_box
        cards: list[Card] = []
        for section, strip in zip(sections, cycle(whole.divided([1] * across, self._gap))):
            inner = Strip(strip.left + CARD_INSET, strip.width - 2 * CARD_INSET)
            slot = text_box if cards else design.bodies[0]
            cards.append(Card(self._stack(_joined(_headed(section)), slot, inner, is_shared=True), strip))
        rows = [Columns(cards[at : at + across]) for at in range(0, len(cards), across)]
        above = self._stack(lead, text_box, whole, is_shared=True).parts
        return _on_one_page(design, Stack([*above, *rows], text_box, self._gap))

    def _in_sections(self, lead: Sequence[Content], sections: Sequence[Section]) -> Iterator[Page]:
        design = self._designs.comparison
        is_wordy = any(len(plain_text(section.heading)) > _LONGEST_HEADING for section in sections)
        if not design or lead or len(sections) != 2 or is_wordy:
            yield from self._side_by_side(lead, list(map(_headed, sections)), [])
            return
        bodies = list(zip(sections, design.bodies, strict=True))
        stacks = [self._stack(_joined(section.contents), slot, slot.box.strip) for section, slot in bodies]
        headings = [(slot, section.heading) for slot, section in zip(design.headings, sections, strict=True)]
        for page in _paginated(design, Columns(stacks)):
            continuing = page.content.stacks if isinstance(page.content, Columns) else []
            slots = [stack.slot for stack in continuing if isinstance(stack, Stack)]
            shown = [each for each, body in zip(headings, design.bodies, strict=True) if body in slots]
            yield replace(page, headings=shown)

    def _pages_of(self, contents: Sequence[Content]) -> Iterator[Page]:
        design = self._designs.content
        places = [at for at, each in enumerate(contents) if _is_a_table_or_visual(each)]
        if len(places) > 1:
            first, last = places[0], places[-1]
            row = contents[first : last + 1]
            if len(row) == len(places) and all(self._is_narrow(each, 1 / len(row)) for each in row):
                return self._side_by_side(contents[:first], [[each] for each in row], contents[last + 1 :])
        elif places and self._is_narrow(shown := contents[at := places[0]], 1 - _TEXT_SHARE):
            before, after = contents[:at], contents[at + 1 :]
            if before and self._is_long(before[-1]):
                return self._side_by_side(before[:-1], [before[-1:], [shown]], after, _TEXT_SHARE)
            if after and self._is_long(after[0]):
                return self._side_by_side(before, [[shown], after[:1]], after[1:], 1 - _TEXT_SHARE)
        return _paginated(design, self._stack(contents, design.bodies[0], design.area.strip))

    def _side_by_side(
        self,
        above: Sequence[Content],
        columns: Sequence[Sequence[Content]],
        below: Sequence[Content],
        left_share: float | None = None,
    ) -> Iterator[Page]:
        design = (len(columns) == 2 and self._designs.two_columns) or self._designs.content
        whole, body = design.area.strip, design.bodies[0]
        slots = [*design.bodies, *[body.as_text_box] * len(columns)][: len(columns)]
        # A layout's own artwork, such as a line between its columns, holds them in place.
        is_fixed = len(layout_artwork(design.layout)) > len(layout_artwork(self._designs.content.layout))
        if len(design.bodies) == len(columns) and (left_share is None or is_fixed):
            strips = [slot.box.strip for slot in slots]
        else:
            strips = whole.divided([left_share, 1 - left_share] if left_share else [1] * len(columns), 2 * self._gap)
        stacks = [
            self._stack(_joined(contents), slot, strip, is_shared=True)
            for contents, slot, strip in zip(columns, slots, strips, strict=True)
        ]
        before, after = (self._stack(each, body.as_text_box, whole, is_shared=True).parts for each in (above, below))
        return _paginated(design, Stack([*before, Columns(stacks), *after], body.as_text_box, self._gap))

    def _stack(self, contents: Sequence[Content], slot: Slot, strip: Strip, *, is_shared: bool = False) -> Stack:
        is_alone = len(contents) == 1 and not is_shared
        parts: list[Part] = []
        for content in contents:
            match content:
                case Prose(lines):
                    parts.append(
                        TextPart.of(lines, slot, strip) if is_alone else TextPart.of(lines, slot, strip, _BESIDE_OTHERS)
                    )
                case Table():
                    parts += table_parts(content, self._plain_style, strip, self._designs.table_style)
                case Figures(figures):
                    parts += figure_rows(figures, self._plain_style, strip, self._gap, is_alone=is_alone)
                case _:
                    parts.append(Visual(content, strip, slot.box.height * 3 // 5))
        return Stack(parts, slot, self._gap)

    def _is_long(self, content: Content) -> bool:
        if not isinstance(content, Prose):
            return False
        body = self._designs.content.bodies[0]
        is_a_list = sum(bool(line.marker) for line in content.lines) > 1
        text = TextPart.of(content.lines, body, body.box.strip, _BESIDE_OTHERS)
        return is_a_list or text.split(int(body.box.height * _LEAD), 0)[1] is not None

    def _is_narrow(self, content: Content, share: float) -> bool:
        """Whether it looks well in this share of the width."""
        if not isinstance(content, Table):
            return True
        width = self._designs.content.area.width * share - 2 * self._gap
        return len(content.rows) <= 13 and comfortable_width(content, self._plain_style) <= width


def _on_one_page(design: Design, content: Part) -> Page | None:
    """Shrunk no more than it must be."""
    fitting = (squeeze for squeeze in _SQUEEZES if content.split(design.area.height, squeeze)[1] is None)
    return next((Page(design, content, squeeze) for squeeze in fitting), None)


def _paginated(design: Design, content: Part) -> Iterator[Page]:
    """On one slide if it can shrink to fit. If not, on slides that are about equally full."""
    if page := _on_one_page(design, content):
        return iter([page])
    height = design.area.height
    for squeeze in (_WHEN_CONTINUED, 1):
        if pieces := _pieces(content, height, squeeze):
            for share in (0.92, 0.84, 0.76, 0.68, 0.6) if len(pieces) <= _MOST_EVENED else ():
                if len(evener := _pieces(content, int(height * share), squeeze)) != len(pieces):
                    break
                pieces = evener
            return (Page(design, piece, squeeze) for piece in pieces)
    raise _TooTall


def _pieces(content: Part, height: int, squeeze: float) -> list[Part]:
    """Empty, if something fits nowhere."""
    pieces: list[Part] = []
    rest: Part | None = content
    while rest:
        first, rest = rest.split(height, squeeze)
        if first is None:
            return []
        pieces.append(first)
    return pieces


def _groups(contents: Sequence[Content]) -> Iterator[Sequence[Content]]:
    """A slide takes two charts or three pictures at most."""
    group: list[Content] = []
    for content in contents:
        visuals = [each for each in (*group, content) if isinstance(each, SlideChart | Illustration)]
        if len(visuals) > (3 if all(isinstance(each, Illustration) for each in visuals) else 2):
            yield group
            group = []
        group.append(content)
    yield group


def _is_a_table_or_visual(content: Content) -> bool:
    return isinstance(content, Table | SlideChart | Illustration)


def _as_text(content: Content) -> Content:
    """A row becomes a bullet for its first cell, with the others under it. Each follows its column's heading."""
    if isinstance(content, Figures):
        texts = (" · ".join(filter(None, (each.label, each.value, each.remark))) for each in content.figures)
        return Prose([Line([Span(text)], "bullet") for text in texts])
    if not isinstance(content, Table):
        return content
    header, *rows = content.rows
    labels = [[Span(f"{plain_text(cell)}: ", frozenset({"strong"}))] if cell and rows else [] for cell in header]
    cells = ((at, cell) for row in rows or [header] for at, cell in enumerate(row) if cell or not at)
    return Prose([Line([*labels[at], *cell], "bullet", min(at, 1)) for at, cell in cells])


def _headed(section: Section) -> list[Content]:
    return [Prose([Line(section.heading, is_heading=True)]), *section.contents]


def _joined(contents: Sequence[Content]) -> list[Content]:
    """Neighbouring paragraphs make one text."""
    joined: list[Content] = []
    for is_prose, run in groupby(contents, lambda each: isinstance(each, Prose)):
        together = list(run)
        lines = [line for each in together if isinstance(each, Prose) for line in each.lines]
        joined += [Prose(lines)] if is_prose else together
    return joined
