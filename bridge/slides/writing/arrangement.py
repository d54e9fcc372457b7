"""Where a topic's contents go: above or beside each other, on which layout, and on how many slides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from bridge.render.structure import Spans, Table
from bridge.slides.measuring.inheritance import TextStyle
from bridge.slides.writing.figures_part import figure_rows
from bridge.slides.writing.geometry import Strip
from bridge.slides.writing.layouts import Design, Designs
from bridge.slides.writing.markup import Slot
from bridge.slides.writing.outline import Chart, Content, Figures, Illustration, Line, Prose, Section, Topic
from bridge.slides.writing.parts import Columns, Part, Stack, Visual
from bridge.slides.writing.samples import layout_artwork
from bridge.slides.writing.table_part import comfortable_width, table_parts
from bridge.slides.writing.text_part import TextPart

_SQUEEZES = (0, 0.2, 0.4, 0.6, 0.8, 1)
_WHEN_CONTINUED = 0.4
_MOST_COLUMNS = 3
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


class Unplaceable(Exception):
    """Something that can't be split is taller than a slide."""


class Arranger:
    def __init__(self, designs: Designs) -> None:
        self._designs, self._gap = designs, designs.gap
        self._plain_style = TextStyle.on(designs.content.layout)

    def pages(self, topic: Topic) -> Iterator[Page]:
        contents, sections = _joined(topic.contents), topic.sections
        within = [each for section in sections for each in section.contents]
        if 2 <= len(sections) <= _MOST_COLUMNS and all(self._is_narrow(each, 1.4 / len(sections)) for each in within):
            yield from self._in_sections(contents, sections)
            return
        runs = [contents]
        for section in sections:  # One with a chart or a table of its own needs a slide of its own.
            if any(map(_is_an_exhibit, runs[-1])) and any(map(_is_an_exhibit, section.contents)):
                runs.append([])
            runs[-1] += _headed(section)
        for group in (group for run in runs for group in _groups(_joined(run))):
            yield from self._pages_of(group)

    def _in_sections(self, lead: Sequence[Content], sections: Sequence[Section]) -> Iterator[Page]:
        design = self._designs.comparison
        if not design or lead or len(sections) != 2:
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
        exhibits = [at for at, each in enumerate(contents) if _is_an_exhibit(each)]
        if len(exhibits) > 1:
            first, last = exhibits[0], exhibits[-1]
            row = contents[first : last + 1]
            if len(row) == len(exhibits) and all(self._is_narrow(each, 1 / len(row)) for each in row):
                return self._side_by_side(contents[:first], [[each] for each in row], contents[last + 1 :])
        elif exhibits and self._is_narrow(exhibit := contents[at := exhibits[0]], 1 - _TEXT_SHARE):
            before, after = contents[:at], contents[at + 1 :]
            if before and self._is_long(before[-1]):
                return self._side_by_side(before[:-1], [before[-1:], [exhibit]], after, _TEXT_SHARE)
            if after and self._is_long(after[0]):
                return self._side_by_side(before, [[exhibit], after[:1]], after[1:], 1 - _TEXT_SHARE)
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


def _paginated(design: Design, content: Part) -> Iterator[Page]:
    """On one slide if it can shrink to fit. If not, on slides that are about equally full."""
    height = design.area.height
    for squeeze in _SQUEEZES:
        if content.split(height, squeeze)[1] is None:
            return iter([Page(design, content, squeeze)])
    for squeeze in (_WHEN_CONTINUED, 1):
        if pieces := _pieces(content, height, squeeze):
            for share in (0.92, 0.84, 0.76, 0.68, 0.6) if len(pieces) <= _MOST_EVENED else ():
                if len(evener := _pieces(content, int(height * share), squeeze)) != len(pieces):
                    break
                pieces = evener
            return (Page(design, piece, squeeze) for piece in pieces)
    raise Unplaceable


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
        visuals = [each for each in (*group, content) if isinstance(each, Chart | Illustration)]
        if len(visuals) > (3 if all(isinstance(each, Illustration) for each in visuals) else 2):
            yield group
            group = []
        group.append(content)
    yield group


def _is_an_exhibit(content: Content) -> bool:
    return isinstance(content, Table | Chart | Illustration)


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
