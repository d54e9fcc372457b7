"""What the Markdown of a deck says: its slides, and what stands on each."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from pptx.shapes.graphfrm import GraphicFrame
from pptx.slide import Slide

from bridge.ooxml.pictures import Picture
from bridge.render import structure
from bridge.render.structure import Block, Marker, Span, Spans, blocks_of, plain_text
from bridge.slides.writing.geometry import Box
from bridge.slides.writing.splitting import split_into_slides

DEEPEST_LEVEL = 4

_KINDS = {"图表": "chart", "表格": "table", "指标": "figures", "数字": "figures", "graph": "chart"}
_KINDS |= dict.fromkeys(("figure", "kpi", "kpis", "metrics", "stats", "numbers"), "figures")
_DATA_KINDS = ("chart", "table", "figures")


@dataclass(frozen=True)
class Line:
    """One paragraph."""

    spans: Spans
    marker: Marker | None = None
    level: int = 0
    number: int = 1
    is_heading: bool = False


@dataclass(frozen=True)
class Prose:
    lines: Sequence[Line]


@dataclass(frozen=True)
class Illustration:
    picture: Picture
    description: str


@dataclass(frozen=True)
class SlideChart:
    add_to: Callable[[Slide, Box], GraphicFrame]


@dataclass(frozen=True)
class Figure:
    value: str
    label: str
    remark: str = ""


@dataclass(frozen=True)
class Figures:
    figures: Sequence[Figure]


Content = Prose | structure.Table | Illustration | SlideChart | Figures


@dataclass(frozen=True)
class DataBlock:
    """A fenced block such as ```chart column sales."""

    kind: str
    """chart, table or figures."""
    heading: str
    """The rest of its first line."""
    body: str


class Sources(Protocol):
    """Whatever the Markdown takes from outside itself."""

    def picture(self, path: str) -> Picture: ...

    def filled(self, spans: Spans) -> Spans:
        """With a value for each placeholder."""

    def rows(self, cells: Sequence[Spans]) -> Sequence[Sequence[Spans]]:
        """The rows that one row of a table becomes."""

    def contents(self, block: DataBlock) -> Sequence[Content]: ...


@dataclass
class Section:
    """What follows a ### heading."""

    heading: Spans
    contents: list[Content] = field(default_factory=list)


@dataclass
class Topic:
    """What follows a # or ## heading: one slide, unless it must continue on another."""

    kind: Literal["cover", "divider", "content"]
    title: Spans
    contents: list[Content] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    notes: str = ""


def topics_of(markdown: str, sources: Sources, *, has_cover: bool = False) -> list[Topic]:
    """`has_cover` says that the deck has one already."""
    topics: list[Topic] = []
    for source in split_into_slides(markdown, has_cover=has_cover):
        title = [span for block in blocks_of(f"# {source.title}") for span in _spans_of(block)]
        kind: Literal["cover", "divider"] = "divider" if topics or has_cover else "cover"
        topic = Topic(kind if source.level == 1 else "content", sources.filled(title))
        for block in blocks_of("\n".join(source.body)):
            if isinstance(block, structure.Paragraph) and block.heading == 3 and topic.kind == "content":
                topic.sections.append(Section(sources.filled(block.spans)))
            else:
                (topic.sections[-1] if topic.sections else topic).contents.extend(_contents(block, sources))
        notes = (line for block in blocks_of("\n".join(source.notes)) for line in _lines(block))
        topic.notes = "\n".join(plain_text(sources.filled(line.spans)) for line in notes)
        topics.append(topic)
    return topics


def _contents(block: Block, sources: Sources) -> Iterator[Content]:
    if isinstance(block, structure.Table):
        header, *body = block.rows
        rows = [list(map(sources.filled, header)), *(row for cells in body for row in sources.rows(cells))]
        yield structure.Table(rows, block.alignments)
    elif data := _data_block(block):
        yield from sources.contents(data)
    elif isinstance(block, structure.Listing):
        for line, inner in _items(block):
            if inner:
                yield from _contents(inner, sources)
            elif line:
                yield from _text_and_pictures(line, sources)
    else:
        for line in _lines(block):
            yield from _text_and_pictures(line, sources)


def _text_and_pictures(line: Line, sources: Sources) -> Iterator[Content]:
    words = [span for span in line.spans if not span.picture]
    while words and not words[-1].text.strip():
        words.pop()
    if words := words[1:] if words and words[0].text == "\n" else words:
        yield Prose([Line(sources.filled(words), line.marker, line.level, line.number, line.is_heading)])
    for span in line.spans:
        if span.picture:
            yield Illustration(sources.picture(span.picture), span.text)


def _data_block(block: Block) -> DataBlock | None:
    match block:
        case structure.Code(text, info):
            first_line, body = info, text
        case structure.Paragraph([Span(text, marks)]) if "code" in marks:  # Both fences were put on one line.
            first_line, body = text, ""
        case _:
            return None
    word, heading = [*re.split(r"[\s:：-]+", first_line.strip(), maxsplit=1), ""][:2]
    kind = _KINDS.get(word.lower(), word.lower())
    return DataBlock(kind, heading, body) if kind in _DATA_KINDS else None


def _lines(block: Block) -> Iterator[Line]:
    match block:
        case structure.Paragraph(spans, heading):
            yield Line(spans, is_heading=bool(heading))
        case structure.Listing():
            for line, inner in _items(block):
                yield from _lines(inner) if inner else filter(None, [line])
        case structure.Quote(blocks):
            for line in (line for inner in blocks for line in _lines(inner)):
                spans = [Span(each.text, each.marks | {"em"}, each.link, each.picture) for each in line.spans]
                yield Line(spans, line.marker, line.level, line.number)
        case structure.Code(text):
            yield from (Line([Span(each, frozenset({"code"}))]) for each in text.split("\n"))
        case structure.Table(rows):
            yield from (Line([Span(" | ".join(map(plain_text, row)))]) for row in rows)


def _items(listing: structure.Listing, level: int = 0) -> Iterator[tuple[Line | None, Block | None]]:
    """Each paragraph as a line, and any other block in an item as it is."""
    for number, blocks in enumerate(listing.items, listing.start):
        for at, block in enumerate(blocks):
            if isinstance(block, structure.Listing):
                yield from _items(block, min(level + 1, DEEPEST_LEVEL))
            elif not isinstance(block, structure.Paragraph):
                yield None, block
            elif at:
                yield Line(block.spans, level=min(level + 1, DEEPEST_LEVEL)), None
            else:
                has_tick_box = (
                    listing.marker == "bullet" and not level and plain_text(block.spans).startswith(("☐", "☑"))
                )
                yield Line(block.spans, None if has_tick_box else listing.marker, level, number), None


def _spans_of(block: Block) -> Spans:
    return block.spans if isinstance(block, structure.Paragraph) else []
