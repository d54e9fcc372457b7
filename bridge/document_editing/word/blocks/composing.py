"""From Markdown to paragraphs and tables that look like those around the place where they go."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from bridge.document_editing.word.blocks.choosing import Chooser
from bridge.document_editing.word.blocks.definitions import new_list, paragraph_style, room_at
from bridge.document_editing.word.blocks.new_table import new_table
from bridge.document_editing.word.blocks.pictures import figure, picture_run
from bridge.document_editing.word.edit import WordEdit
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.render import structure
from bridge.render.structure import Block, Span, Spans, blocks_of, plain_text
from bridge.word import limits
from bridge.word.blocks.likeness import Likeness, Surroundings
from bridge.word.blocks.outline import OutlineLine, Rank, is_phrase, is_sentence, typed_label
from bridge.word.blocks.placing import PARAGRAPH, TABLE, Spot, blocks_in, container_of, is_blank, neighbour
from bridge.word.markup import EMPHASIS, W, run_content, w
from bridge.word.properties import remove_properties, set_property

_LINK_BLUE = "0563C1"
# Blanks to write on, and products such as 3*4*5, which Markdown would take for emphasis.
_NOT_MARKUP = re.compile(r"_{3,}|(?<=\d)\*+(?=\d)")
_NUMBERED_LINE = re.compile(r"(?m)^( {0,2}\d+)([.)])(?= )")


def parsed(markdown: str) -> list[Block]:
    """Numbers that do not make a list from 1 stay as they are typed, since they are those of clauses."""
    limits.MARKDOWN.check(len(markdown))
    markdown = _NOT_MARKUP.sub(lambda found: "".join(f"\\{each}" for each in found[0]), markdown)
    numbers = [int(number) for number, _ in _NUMBERED_LINE.findall(markdown)]
    if len(numbers) < 2 or any(now not in (1, last + 1) for last, now in zip([0, *numbers], numbers, strict=False)):
        markdown = _NUMBERED_LINE.sub(r"\1\\\2", markdown)
    return blocks_of(markdown)


def rank_of(first: Block, surroundings: Surroundings) -> Rank | None:
    """That of a text which begins with this block, if it is a heading or gets a number."""
    if not isinstance(first, structure.Paragraph):
        return None
    label = typed_label(plain_text(first.spans))
    line = surroundings.for_label(label.text) if label else None
    line = line or (surroundings.for_heading(first.heading) if first.heading else None)
    if not (label or first.heading) and (like := surroundings.for_text(plain_text(first.spans))) and like.placed.label:
        return like.rank
    return line.rank if line else None


def surroundings_of(chooser: Chooser, spot: Spot, *, is_quoted: bool = True) -> Surroundings:
    container = container_of(spot.block)
    blocks, lines = blocks_in(spot.story, container), chooser.lines_in(container)
    earlier = set(blocks[: blocks.index(spot.block) + spot.is_after])
    quoted = next((line for line in lines if is_quoted and spot.block in line.placed.paragraph.elements), None)
    return Surroundings(lines, sum(line.placed.paragraph.elements[-1] in earlier for line in lines), quoted)


def paragraph_like(like: Likeness, text: str) -> Element:
    """Of plain text."""
    return w("p", xml.copy(like.paragraph), _run(like.run, Span(text)) if text else None)


class Composer:
    def __init__(self, edit: WordEdit, spot: Spot, surroundings: Surroundings, style: str | None = None) -> None:
        self._edit, self._spot, self._around = edit, spot, surroundings
        self._style = style and paragraph_style(edit, style)
        self._has_structure = False  # After a heading or a list of its own, text no longer follows the quoted line.
        self._under: OutlineLine | None = None  # What the document has under a heading like the last one written.

    def compose(self, blocks: Sequence[Block]) -> list[Element]:
        groups = [list(self._block(block)) for block in blocks]
        if not self._is_spaced_by_empty_lines():
            return _with_gaps([element for group in groups for element in group])
        spaced = ([self._empty(), *group] if self._spot.is_after else [*group, self._empty()] for group in groups)
        return [element for group in spaced for element in group]

    def table(self, table: structure.Table, *, is_filled: bool = False) -> Element:
        if not is_filled:
            table = replace(table, rows=[[self._filled(cell) for cell in row] for row in table.rows])
        others = [each for each in blocks_in(self._spot.story, container_of(self._spot.block)) if each.tag == TABLE]
        room = room_at(self._edit, self._spot.block).text_width
        return new_table(table, others, self._like(self._around.body), room, self._paragraph)

    def _block(self, block: Block, depth: int = 0) -> Iterator[Element]:
        self._edit.job.check()
        match block:
            case structure.Paragraph(spans, heading) if heading:
                yield self._heading(self._filled(spans), heading)
            case structure.Paragraph(spans):
                for is_break, line in groupby(spans, lambda span: span.text == "\n"):
                    if not is_break:
                        yield self._text(list(line))
            case structure.Listing():
                yield from self._list(block, depth)
            case structure.Quote(inner):
                yield from (element for each in inner for element in self._block(each, depth))
            case structure.Code(text):
                yield from (self._text([Span(line)]) for line in text.splitlines())
            case structure.Table():
                self._has_structure = True
                yield self.table(block)
            case structure.Break("page"):
                yield w("p", w("r", w("br", type="page")))
            case structure.Break():
                yield w("p", w("pPr", w("pBdr", w("bottom", val="single", sz=6, space=1, color="auto"))))

    def _heading(self, spans: Spans, level: int) -> Element:
        label = typed_label(plain_text(spans))
        line = (label and self._around.for_label(label.text, is_heading=True)) or self._around.for_heading(level)
        self._begin_section(line)
        if line is None:
            return self._paragraph(Likeness.plain(paragraph_style(self._edit, f"heading {level}")), spans)
        return self._numbered(line, spans)

    def _text(self, written: Spans) -> Element:
        if len(written) == 1 and written[0].picture:
            return figure(self._picture(written[0]))
        # A value that looks like a number of a clause is still only text.
        label, spans = typed_label(text := plain_text(written)), self._filled(written)
        if self._style:
            return self._paragraph(Likeness.plain(self._style), spans)
        if label:
            line = self._around.for_label(label.text, is_heading=None if is_phrase(text) else False)
            if line and line.is_heading:
                self._begin_section(line)
            return self._numbered(line, spans) if line else self._paragraph(self._like(self._around.body), spans)
        line = (self._under or self._around.body) if self._has_structure else self._around.for_text(text)
        return self._paragraph(replace(self._like(line), lead=None) if line and line.typed else self._like(line), spans)

    def _numbered(self, line: OutlineLine, spans: Spans) -> Element:
        """Where Word gives the number, the typed one is left out."""
        if (label := typed_label(plain_text(spans))) and line.placed.label:
            spans = _cut(spans, label.end)[1]
        return self._paragraph(Likeness.of(line), spans)

    def _begin_section(self, heading: OutlineLine | None) -> None:
        lines = self._around.lines
        following = next(iter(lines[lines.index(heading) + 1 :]), None) if heading else None
        is_text = following and not (following.is_heading or following.typed) and is_sentence(following.text)
        self._has_structure, self._under = True, following if is_text else None

    def _list(self, listing: structure.Listing, depth: int) -> Iterator[Element]:
        like = self._item(listing, depth)
        for blocks in listing.items:
            first = blocks[0] if blocks and isinstance(blocks[0], structure.Paragraph) else None
            yield self._paragraph(like, self._filled(first.spans if first else ()))
            self._has_structure = True
            for block in blocks[1:] if first else blocks:
                yield from self._block(block, depth + 1)

    def _item(self, listing: structure.Listing, depth: int) -> Likeness:
        if listing.marker == "bullet":
            line = self._around.for_bullet(depth)
        else:
            line = (
                None
                if depth or self._has_structure
                else self._around.for_label("1." if listing.marker == "number" else "A.")
            )
        if line and line.placed.label and not line.is_heading:
            return Likeness.of(line)
        like = replace(self._like(self._around.body), lead=None, indent="")
        remove_properties(like.paragraph, "ind")
        item = new_list(self._edit, listing.marker, depth, listing.start, _first_line_indent(self._around.body))
        set_property(like.paragraph, item.mark())
        if len(like.run):  # The number looks like the paragraph's mark.
            set_property(like.paragraph, xml.copy(like.run))
        return like

    def _paragraph(self, like: Likeness, spans: Spans) -> Element:
        lead, rest = _cut(spans, like.length_of_lead(plain_text(spans)))
        runs = [self._inline(like.run if like.lead is None else like.lead, span) for span in lead]
        runs += [self._inline(like.run, span) for span in rest]
        indent = _run(like.run, Span(like.indent)) if like.indent else None
        return w("p", xml.copy(like.paragraph) if len(like.paragraph) else None, indent, *runs)

    def _inline(self, look: Element, span: Span) -> Element:
        if span.picture:
            return self._picture(span)
        run = _run(look, span)
        if not span.link:
            return run
        link = w("hyperlink", run)
        link.set(LINK_ID, self._edit.package.link(self._spot.story.part, "hyperlink", span.link, is_external=True))
        return link

    def _picture(self, span: Span) -> Element:
        return picture_run(self._edit, self._spot, self._edit.filled(span.picture or ""), span.text)

    def _filled(self, spans: Spans) -> Spans:
        return [replace(span, text=self._edit.filled(span.text)) for span in spans]

    def _like(self, line: OutlineLine | None) -> Likeness:
        if line:
            return Likeness.of(line)
        is_empty = self._spot.block.tag == PARAGRAPH and not self._around.lines
        return Likeness.of_paragraph(self._spot.block) if is_empty else Likeness.plain()

    def _empty(self) -> Element:
        return paragraph_like(self._like(self._around.body), "")

    def _is_spaced_by_empty_lines(self) -> bool:
        lines = [line for line in self._around.lines[:-1] if not line.form]
        spaced = sum(is_blank(neighbour(line.placed.element)) for line in lines)
        is_spaced_here = is_blank(neighbour(self._spot.block, before=not self._spot.is_after))
        return is_spaced_here and spaced > 2 and 3 * spaced > 2 * len(lines)


def _run(look: Element, span: Span) -> Element:
    properties = xml.copy(look)
    for mark in span.marks & EMPHASIS.keys():
        set_property(properties, w(EMPHASIS[mark]))
    if span.link:
        set_property(properties, w("color", val=_LINK_BLUE))
        set_property(properties, w("u", val="single"))
    return w("r", properties if len(properties) else None, *run_content(span.text))


def _cut(spans: Spans, offset: int) -> tuple[list[Span], list[Span]]:
    head, tail = [], []
    for span in spans:
        if offset > 0:
            head.append(replace(span, text=span.text[:offset]))
        if offset < len(span.text) or offset <= 0:
            tail.append(replace(span, text=span.text[max(offset, 0) :]))
        offset -= len(span.text)
    return head, tail


def _with_gaps(blocks: Sequence[Element]) -> list[Element]:
    """Word joins tables that touch."""
    spaced: list[Element] = []
    for block in blocks:
        spaced += [w("p"), block] if spaced and spaced[-1].tag == block.tag == TABLE else [block]
    return spaced


def _first_line_indent(line: OutlineLine | None) -> int:
    indents = Likeness.of(line).paragraph.findall(f"{W}ind") if line else []
    given = next((each.get(f"{W}firstLine", "") for each in indents), "")
    return int(given) if given.isdecimal() else 0
