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

DEEPEST_LEVEL = 4

_FENCE = re.compile(r" {0,3}(?:```|~~~)[^`]*$")
_SLIDE_HEADING = re.compile(r" {0,3}(#{1,2})(?:[ \t\u3000]+|(?=[\u3400-\u9fff])|$)(.*)")
_RULE = re.compile(r"(?i) {0,3}(?:-{3,}|\*{3,}|_{3,}|\\newpage|\\pagebreak)\s*")
_NOTES_WORD = r"(?:(?:speaker|presenter)(?:['’]?s)? notes?|notes|(?:演讲者?|讲者)?备注|讲稿|演讲词)"
_NOTES = re.compile(
    rf"(?i) {{0,3}}(?:(?:> *|<!--\s*)?[*_]*{_NOTES_WORD}[*_]* *[:：][*_]*"
    rf"|(?:#{{3,}}|:::) *{_NOTES_WORD}[:：]? *$|\?\?\?$)"
)
_COMMENT = re.compile(r"(?s)<!--(.*?)-->")
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n)+---\n")
_TYPED_BULLET = re.compile(r"^( *)[•●▪] *")
_TYPED_NUMBER = re.compile(r"^( *\d{1,2})(?:[、）]|．(?!\d)) *")
_UNSPACED_HEADING = re.compile(r"^(#{3,})(?=[\u3400-\u9fff])")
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
class Chart:
    add_to: Callable[[Slide, Box], GraphicFrame]


@dataclass(frozen=True)
class Figure:
    value: str
    label: str
    remark: str = ""


@dataclass(frozen=True)
class Figures:
    figures: Sequence[Figure]


Content = Prose | structure.Table | Illustration | Chart | Figures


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


@dataclass
class _Source:
    """The Markdown of one topic."""

    level: int
    title: str
    body: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def topics_of(markdown: str, sources: Sources, *, has_cover: bool = False) -> list[Topic]:
    """`has_cover` says that the deck has one already."""
    topics: list[Topic] = []
    for source in _split(markdown):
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


def _split(markdown: str) -> list[_Source]:
    """By lines, since Markdown would take “Notes:” for more of the bullet or the table above it."""
    found = [_Source(2, "")]
    lines, is_fenced, is_after_rule, is_comment = found[0].body, False, False, False
    for line in _FRONT_MATTER.sub("", markdown.replace("\r\n", "\n").removeprefix("\ufeff")).split("\n"):
        if is_fenced:
            lines.append(line)
        elif is_comment:
            found[-1].notes.append(line.replace("-->", ""))
            is_comment = "-->" not in line
        elif heading := _SLIDE_HEADING.fullmatch(line):
            found.append(_Source(len(heading[1]), heading[2]))
            lines, is_after_rule = found[-1].body, False
        elif _RULE.fullmatch(line):
            is_after_rule = True
        elif line.lstrip().startswith("<!--"):
            found[-1].notes.append(re.sub("<!--|-->", "", _NOTES.sub("", line, count=1)).strip())
            is_comment = "-->" not in line
        elif notes := _NOTES.match(line):
            lines = found[-1].notes
            lines.append(line[notes.end() :].strip())
        elif not line.startswith(":::"):
            if is_after_rule and line.strip():
                found.append(_Source(2, found[-1].title))
                lines, is_after_rule = found[-1].body, False
            lines.append(_as_markdown(line))
        is_fenced ^= bool(_FENCE.match(line))
    return found if "".join(found[0].body).strip() else found[1:]


def _as_markdown(line: str) -> str:
    """People type • and 1、 for lists, and no space after ### in Chinese."""
    line = _TYPED_BULLET.sub(r"\1- ", _COMMENT.sub("", line))
    return _UNSPACED_HEADING.sub(r"\1 ", _TYPED_NUMBER.sub(r"\1. ", line))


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
                yield Line(block.spans, listing.marker, level, number), None


def _spans_of(block: Block) -> Spans:
    return block.spans if isinstance(block, structure.Paragraph) else []
