"""From Markdown to a Word document."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from io import BytesIO
from itertools import count

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.shared import Twips

from bridge.job import Job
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
from bridge.word.markup import LINK_ID, Element, storable, w, written
from bridge.word.writing.blank_document import SIDEWAYS, UPRIGHT, Paper
from bridge.word.writing.lists import INDENT, Numbering
from bridge.word.writing.pictures import Picture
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
    is_wide = any(sum(column.least for column in columns) > UPRIGHT.text_width for columns in tables)
    paper, numbering = Paper(SIDEWAYS if is_wide else UPRIGHT, language_of(markdown)), Numbering()
    _Composer(paper, numbering, find_picture, sample, job).write(blocks, _Setting())
    return paper.saved(_title_of(blocks), numbering.root)


def _title_of(blocks: Sequence[Block]) -> str:
    """A heading with a placeholder would name every copy wrongly."""
    headings = (plain_text(block.spans) for block in blocks[:2] if isinstance(block, Paragraph) and block.heading)
    return next((text for text in headings if set(text).isdisjoint("{｛«")), "")


@dataclass(frozen=True)
class _Setting:
    style: str = "BodyText"
    depth: int = 0
    """In lists."""


@dataclass
class _Composer:
    paper: Paper
    numbering: Numbering
    find_picture: FindPicture
    sample: Callable[[str], str]
    job: Job
    starts_page: bool = False
    drawing_ids: Iterator[int] = field(default_factory=lambda: count(1))

    def write(self, blocks: Sequence[Block], setting: _Setting) -> None:
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            self.job.check()
            match block:
                case Paragraph(spans, heading):
                    is_figure = len(spans) == 1 and spans[0].picture is not None
                    style = f"Heading{heading}" if heading else "Figure" if is_figure else setting.style
                    self._paragraph(style, spans, setting.depth, leads_in=isinstance(following, Listing | Table))
                case Listing():
                    self._list(block, setting)
                case Quote(inner):
                    self.write(inner, replace(setting, style="Quote"))
                case Code(text):
                    self._paragraph("CodeBlock", [Span(text)], setting.depth)
                case Table():
                    self._table(block, setting.depth * INDENT)
                case Break("page"):
                    self.starts_page = True
                case Break():
                    self._paragraph("Rule")

    def _paragraph(
        self, style: str, spans: Spans = (), depth: int = 0, *, leads_in: bool = False, item: Element | None = None
    ) -> None:
        """A break in a paragraph of its own would leave a blank page after a full one."""
        properties = w(
            "pPr",
            w("pStyle", val=style),
            w("keepNext") if leads_in else None,
            w("pageBreakBefore") if self.starts_page else None,
            item,
            w("ind", left=depth * INDENT) if depth else None,
        )
        self.starts_page = False
        self.paper.add(w("p", properties, *self._runs(spans, self.paper.page.text_width - depth * INDENT)))

    def _list(self, listing: Listing, outer: _Setting) -> None:
        mark = self.numbering.begin(listing.marker, outer.depth, listing.start)
        inner = _Setting("Quote" if outer.style == "Quote" else "ListParagraph", outer.depth + 1)
        for blocks in listing.items:
            first = blocks[0] if blocks and isinstance(blocks[0], Paragraph) else None
            rest = blocks[1:] if first else blocks
            style = "ListLead" if rest and inner == _Setting("ListParagraph", 1) else inner.style
            self._paragraph(style, first.spans if first else (), leads_in=bool(rest), item=deepcopy(mark))
            self.write(rest, inner)

    def _table(self, table: Table, indent: int) -> None:
        if self.starts_page:
            self._paragraph("Gap", leads_in=True)
        columns = columns_of(table, self.sample)
        fitted = widths(columns, self.paper.page.text_width - indent)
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
            is_header = has_header and not at
            cells = (
                self._cell(spans, "TableHeading" if is_header else "TableText", column.alignment, width)
                for spans, column, width in zip(row, columns, fitted, strict=True)
            )
            element.append(w("tr", w("trPr", w("cantSplit"), w("tblHeader") if is_header else None), *cells))
        self.paper.add(element)
        self._paragraph("Gap")  # Word joins tables that touch, and ends no document with one.

    def _cell(self, spans: Spans, style: str, alignment: str, width: int) -> Element:
        paragraph = w(
            "p", w("pPr", w("pStyle", val=style), w("jc", val=alignment)), *self._runs(spans, width * 9 // 10)
        )
        return w("tc", w("tcPr", w("tcW", w=width, type="dxa"), w("vAlign", val="center")), paragraph)

    def _runs(self, spans: Spans, room: int) -> Iterator[Element]:
        for span in spans:
            if span.picture and (picture := self.find_picture(span.picture)):
                yield self._drawing(picture, span.text, room)
            elif span.link:
                link = w("hyperlink", _run(span))
                link.set(LINK_ID, self.paper.part.relate_to(span.link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
                yield link
            else:
                yield _run(span)

    def _drawing(self, picture: Picture, description: str, room: int) -> Element:
        width = picture.width_within(room, int(self.paper.page.text_height * _TALLEST_PICTURE))
        inline = self.paper.part.new_pic_inline(BytesIO(picture.data), Twips(width))
        inline.attrib.update(dict.fromkeys(("distT", "distB", "distL", "distR"), "0"))
        inline.docPr.set("id", str(next(self.drawing_ids)))
        inline.docPr.set("descr", " ".join(storable(description).split()))
        return w("r", w("drawing", inline))


def _run(span: Span) -> Element:
    style = "CodeSpan" if "code" in span.marks else "Hyperlink" if span.link else None
    properties = [w("rStyle", val=style)] if style else []
    properties += [w(name) for mark, name in _EMPHASIS.items() if mark in span.marks]
    return w("r", w("rPr", *properties) if properties else None, *written(span.text))
