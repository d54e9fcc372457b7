"""Paragraphs and lists on a slide."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import ceil, inf
from typing import Self

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.render.structure import Span, Spans
from bridge.slides.measuring.fitting import height_of, resize
from bridge.slides.measuring.inheritance import POINT, setting
from bridge.slides.measuring.lines import Paragraph
from bridge.slides.writing.geometry import Strip
from bridge.slides.writing.markup import A, Linker, Slot, linker, paragraph, storable
from bridge.slides.writing.outline import Line
from bridge.slides.writing.parts import Canvas, Part, Split

_LEAST_SIZE = 15  # Of the first level, in points.
_FILLED = 0.85  # Of its place, by a list that is spread out.
_MOST_AIR = 1.7  # In ems.
_NUMBERINGS = {"number": "arabicPeriod", "letter": "alphaUcPeriod"}
_BULLETS = ("buNone", "buChar", "buBlip", "buAutoNum")
_LONGEST_ON_A_SLIDE = 12_000  # Characters. No more of a paragraph need be measured to find where it is cut.


@dataclass(frozen=True)
class TextPart(Part):
    claim_to_slot = 2

    lines: Sequence[Line]
    slot: Slot
    strip: Strip
    largest_size: float
    highest_number: int
    """In the whole text, before it was split."""
    _measured: dict[int, tuple[Line, Paragraph]] = field(default_factory=dict)
    """By the id of the line, and shared with the parts that are split from this one."""

    @classmethod
    def of(cls, lines: Sequence[Line], slot: Slot, strip: Strip, largest_size: float = inf) -> Self:
        numbers = (max(line.number, 1) for line in lines if line.marker in _NUMBERINGS)
        return cls(lines, slot, strip, largest_size, max(numbers, default=0))

    def height(self, squeeze: float) -> int:
        paragraphs = list(map(self._measure, self.lines))
        return height_of(paragraphs, self._width, self._scale(squeeze)) + self.slot.style.insets[1]

    def split(self, height: int, squeeze: float) -> Split:
        scale, first = self._scale(squeeze), self._measure(self.lines[0])
        room = (height - self.slot.style.insets[1] - 1) / POINT + first.before.at(first.size * scale)
        left = room
        for at, line in enumerate(self.lines):
            needed = self._measure(line).height(self._width / POINT, scale)
            if needed > left:
                return self._within(at, left, scale) if needed > room * 0.6 else self._before(at)
            left -= needed
        return self, None

    def air(self, height: int, squeeze: float) -> int:
        if not (gaps := len(self._later_points())):
            return super().air(height, squeeze)
        spare = height * _FILLED - self.height(squeeze)
        return max(int(min(spare / gaps, _MOST_AIR * self._size(0) * self._scale(squeeze) * POINT)), 0)

    def draw(self, canvas: Canvas, top: int, height: int) -> None:
        link, paragraphs, scale = linker(canvas.slide), [], self._scale(canvas.squeeze)
        points = self._later_points()
        for line, start in zip(self.lines, _list_starts(self.lines), strict=True):
            colour = canvas.colours.strong_text if line.is_heading else None
            paragraphs.append(self._paragraph(line, start, link, colour))
            resize(paragraphs[-1], self.slot.style, scale)
            if canvas.air and len(paragraphs) - 1 in points:
                measured = self._measure(line)
                before = measured.before.at(measured.size * scale) + canvas.air / POINT
                paragraphs[-1][0].insert(0, A("spcBef", A("spcPts", val=int(before) * 100)))
        slot = self.slot if canvas.slot.mark is not None else self.slot.as_text_box
        slot.add_to(canvas.slide, paragraphs, "Text", self.strip.box(top, height))

    def _later_points(self) -> set[int]:
        """Where a new point starts: at each heading but the first, or else at each outer bullet but the first."""
        headings = {at for at, line in enumerate(self.lines) if line.is_heading}
        bullets = {at for at, line in enumerate(self.lines) if line.marker and not line.level}
        return headings - {0} or {at for at in bullets - {0} if at - 1 not in headings}

    @property
    def _width(self) -> int:
        return self.strip.width - self.slot.style.insets[0]

    def _size(self, level: int) -> float:
        return self.slot.style.paragraph(A("p", A("pPr", lvl=level))).size

    def _scale(self, squeeze: float) -> float:
        size = self._size(0)
        most = min(size, self.largest_size)
        least = min(max(most / 2, _LEAST_SIZE), most * 0.9)
        return min(ceil(most - (most - least) * squeeze) / size, 1)

    def _before(self, at: int) -> Split:
        """A heading stays with what follows it, and a point with its few details."""
        for earlier in range(at, max(at - 4, 0), -1):
            if not self.lines[earlier].level and not self.lines[earlier - 1].is_heading:
                at = earlier
                break
        if all(line.is_heading for line in self.lines[:at]) and at < 3:
            return None, self
        return replace(self, lines=self.lines[:at]), replace(self, lines=self.lines[at:])

    def _within(self, at: int, room: float, scale: float) -> Split:
        """A long paragraph is cut at the end of a line."""
        line, measured = self.lines[at], self._measure(self.lines[at])
        ends = measured.line_ends(self._width / POINT, scale)
        fitting = sum(measured.height_of(lines, scale) <= room for lines in range(1, len(ends) - 1))
        if fitting < 2:
            return self._before(at)
        head, tail = _cut(line.spans, ends[fitting - 1])
        rest = replace(line, spans=tail, marker=None, level=line.level + bool(line.marker))
        before, after = [*self.lines[:at], replace(line, spans=head)], [rest, *self.lines[at + 1 :]]
        return replace(self, lines=before), replace(self, lines=after)

    def _measure(self, line: Line) -> Paragraph:
        if id(line) not in self._measured:
            shortened = replace(line, spans=_cut(line.spans, _LONGEST_ON_A_SLIDE)[0])
            self._measured[id(line)] = line, self.slot.style.paragraph(self._paragraph(shortened))
        return self._measured[id(line)][1]

    def _paragraph(
        self, line: Line, start: int = 1, link: Linker | None = None, colour: Element | None = None
    ) -> Element:
        look = {"b": 1} if line.is_heading else {}
        return paragraph(line.spans, self._settings(line, start), link, colour, **look)

    def _settings(self, line: Line, start: int) -> Element:
        """The layout's own bullets and indents, wherever it has any."""
        if not line.marker:  # Within a list, it lines up with the text of its item.
            level = max(line.level - 1, 0)
            margin = self._bullet_edges(level)[1] if line.level else 0
            return A("pPr", A("buNone"), marL=margin, indent=0, lvl=level)
        edge, margin = self._bullet_edges(line.level)
        indents = {"marL": margin, "indent": edge - margin, "lvl": line.level}
        if line.marker in _NUMBERINGS:
            numbering = A("buAutoNum", type=_NUMBERINGS[line.marker], **({"startAt": start} if start > 1 else {}))
            font = A("buFont", typeface="+mn-lt")
            return A("pPr", A("buSzTx"), font, numbering, **indents)
        if _has_bullet(self.slot.style.levels(line.level)):
            return A("pPr", **indents) if self.highest_number else A("pPr", lvl=line.level)
        bullet = [A("buFont", typeface="Arial"), A("buChar", char="•")]
        return A("pPr", *bullet, **indents)

    def _bullet_edges(self, level: int) -> tuple[int, int]:
        """Where the bullet starts, and where the text does."""
        settings = self.slot.style.levels(level)
        if self.highest_number or not _has_bullet(settings):  # A number needs more room than a bullet.
            ems = 0.85 + 0.6 * len(str(self.highest_number)) if self.highest_number else 1.1
            step = int(min(self._size(0), self.largest_size) * POINT * ems)
            return level * step, (level + 1) * step
        margin, indent = (int(setting(settings, name) or 0) for name in ("marL", "indent"))
        return max(margin + indent, 0), margin


def _has_bullet(settings: Sequence[Element]) -> bool:
    kinds = (name for each in settings for name in map(xml.local_name, each) if name in _BULLETS)
    return next(kinds, "buNone") == "buChar"


def _list_starts(lines: Sequence[Line]) -> Iterator[int]:
    """PowerPoint counts on while paragraphs of one level name the same start."""
    starts: dict[int, int] = {}
    for line in lines:
        level = line.level if line.marker else max(line.level - 1, 0)
        is_numbered = line.marker in _NUMBERINGS
        starts = {each: start for each, start in starts.items() if each < level or (each == level and is_numbered)}
        yield starts.setdefault(level, min(max(line.number, 1), 32_767)) if is_numbered else 1


def _cut(spans: Spans, at: int) -> tuple[list[Span], list[Span]]:
    head, tail = [], []
    for span in spans:
        text = storable(span.text)
        head += [replace(span, text=text[:at])] if at > 0 else []
        tail += [replace(span, text=text[max(at, 0) :])] if at < len(text) else []
        at -= len(text)
    if tail and head:
        head[-1] = replace(head[-1], text=head[-1].text.removesuffix("\n"))
    return head, tail
