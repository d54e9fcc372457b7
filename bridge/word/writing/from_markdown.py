"""From Markdown to a Word document."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from bridge.job import Job
from bridge.ooxml.pictures import Picture
from bridge.ooxml.xml import Element
from bridge.passages.text import language_of
from bridge.render.structure import (
    Block,
    Break,
    Code,
    Listing,
    Paragraph,
    Quote,
    Span,
    Spans,
    Table,
    blocks_of,
    plain_text,
)
from bridge.word import limits
from bridge.word.markup import run_content, w
from bridge.word.numbering import ListItem
from bridge.word.writing.blank_document import INDENT, LANDSCAPE, PORTRAIT, BlankDocument
from bridge.word.writing.pictures import width_within
from bridge.word.writing.table_columns import columns_of, widths

FindPicture = Callable[[str], Picture | None]
"""By its path. Where it gives none, the picture's description stands in."""

_EMPHASIS = {"strong": "b", "em": "i", "s": "strike"}
_TALLEST_PICTURE = 0.8  # Of a page, which leaves room for its heading.


def compose(markdown: str, find_picture: FindPicture, job: Job, sample: Callable[[str], str] = str) -> bytes:
    """Tables are laid out for their cells as `sample` gives them."""
    limits.MARKDOWN.check(len(markdown))
    blocks = blocks_of(markdown)
    tables = (columns_of(block, sample) for block in blocks if isinstance(block, Table))
    is_wide = any(sum(column.least for column in columns) > PORTRAIT.text_width for columns in tables)
    document = BlankDocument(LANDSCAPE if is_wide else PORTRAIT, language_of(markdown), _title_of(blocks))
    _Composer(document, find_picture, sample, job).write(blocks, _Context())
    return document.saved()


def _title_of(blocks: Sequence[Block]) -> str:
    """A heading with a placeholder would name every copy wrongly."""
    headings = (plain_text(block.spans) for block in blocks[:2] if isinstance(block, Paragraph) and block.heading)
    return next((text for text in headings if set(text).isdisjoint("{｛«")), "")


@dataclass(frozen=True)
class _Context:
    """What a block takes from the quotes and lists around it."""

    style: str = "BodyText"
    depth: int = 0
    """In lists."""


@dataclass
class _Composer:
    document: BlankDocument
    find_picture: FindPicture
    sample: Callable[[str], str]
    job: Job
    starts_page: bool = False

    def write(self, blocks: Sequence[Block], context: _Context) -> None:
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            self.job.check()
            match block:
                case Paragraph(spans):
                    style = _style_of(block, context)
                    self._paragraph(style, spans, context.depth, keeps_with_next=isinstance(following, Listing | Table))
                case Listing():
                    self._list(block, context)
                case Quote(inner):
                    self.write(inner, replace(context, style="Quote"))
                case Code(text):
                    self._paragraph("CodeBlock", [Span(text)], context.depth)
                case Table():
                    self._table(block, context.depth * INDENT)
                case Break("page"):
                    self.starts_page = True
                case Break():
                    self._paragraph("Rule")

    def _paragraph(
        self,
        style: str,
        spans: Spans = (),
        depth: int = 0,
        *,
        keeps_with_next: bool = False,
        item: ListItem | None = None,
    ) -> None:
        """A break in a paragraph of its own would leave a blank page after a full one."""
        properties = w(
            "pPr",
            w("pStyle", val=style),
            w("keepNext") if keeps_with_next else None,
            w("pageBreakBefore") if self.starts_page else None,
            item.mark() if item else None,
            w("ind", left=depth * INDENT) if depth else None,
        )
        self.starts_page = False
        self.document.add(w("p", properties, *self._runs(spans, self.document.page.text_width - depth * INDENT)))

    def _list(self, listing: Listing, outer: _Context) -> None:
        item = self.document.new_list(listing.marker, outer.depth, listing.start)
        inner = _Context("Quote" if outer.style == "Quote" else "ListParagraph", outer.depth + 1)
        for blocks in listing.items:
            first = blocks[0] if blocks and isinstance(blocks[0], Paragraph) else None
            rest = blocks[1:] if first else blocks
            style = "ListLead" if rest and inner == _Context("ListParagraph", 1) else inner.style
            self._paragraph(style, first.spans if first else (), keeps_with_next=bool(rest), item=item)
            self.write(rest, inner)

    def _table(self, table: Table, indent: int) -> None:
        if self.starts_page:
            self._paragraph("Gap", keeps_with_next=True)
        columns = columns_of(table, self.sample)
        fitted = widths(columns, self.document.page.text_width - indent)
        has_header = any(table.rows[0]) or not table.rows[1:]
        properties = w(
            "tblPr",
            w("tblStyle", val="Ruled"),
            w("tblW", w=sum(fitted), type="dxa"),
            w("tblInd", w=indent, type="dxa"),
            w("tblLayout", type="fixed"),
            w("tblLook", val="0620" if has_header else "0600", firstRow=int(has_header)),
        )
        element = w("tbl", properties, w("tblGrid", *(w("gridCol", w=width) for width in fitted)))
        for at, row in enumerate(table.rows if has_header else table.rows[1:]):
            self.job.check()
            is_header = has_header and at == 0
            cells = (
                self._cell(spans, "TableHeading" if is_header else "TableText", column.alignment, width)
                for spans, column, width in zip(row, columns, fitted, strict=True)
            )
            element.append(w("tr", w("trPr", w("cantSplit"), w("tblHeader") if is_header else None), *cells))
        self.document.add(element)
        self._paragraph("Gap")  # Word joins tables that touch, and ends no document with one.

    def _cell(self, spans: Spans, style: str, alignment: str, width: int) -> Element:
        paragraph = w(
            "p", w("pPr", w("pStyle", val=style), w("jc", val=alignment)), *self._runs(spans, width * 9 // 10)
        )
        return w("tc", w("tcPr", w("tcW", w=width, type="dxa"), w("vAlign", val="center")), paragraph)

    def _runs(self, spans: Spans, room: int) -> Iterator[Element]:
        for span in spans:
            if span.picture and (picture := self.find_picture(span.picture)):
                width = width_within(picture, room, int(self.document.page.text_height * _TALLEST_PICTURE))
                yield w("r", self.document.drawing(picture, span.text, width))
            elif span.link:
                yield self.document.hyperlink(span.link, _run(span))
            else:
                yield _run(span)


def _style_of(paragraph: Paragraph, context: _Context) -> str:
    if paragraph.heading:
        return f"Heading{paragraph.heading}"
    is_figure = len(paragraph.spans) == 1 and paragraph.spans[0].picture is not None
    return "Figure" if is_figure else context.style


def _run(span: Span) -> Element:
    style = "CodeSpan" if "code" in span.marks else "Hyperlink" if span.link else None
    properties = [w("rStyle", val=style)] if style else []
    properties += [w(name) for mark, name in _EMPHASIS.items() if mark in span.marks]
    return w("r", w("rPr", *properties) if properties else None, *run_content(span.text))
