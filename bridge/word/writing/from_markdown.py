"""From Markdown to a Word document."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from bridge.cells.display import text_width
from bridge.job import Job
from bridge.language import Language
from bridge.ooxml import xml
from bridge.ooxml.pictures import Picture
from bridge.ooxml.xml import Element
from bridge.render.structure import Block, Break, Code, Listing, Paragraph, Quote, Span, Spans, Table, plain_text
from bridge.word import limits
from bridge.word.house_styles.contents import (
    begin_text_on_a_new_page,
    contents,
    entries_of,
    leave_out_page_numbers,
    says_contents,
)
from bridge.word.house_styles.grid import Grid
from bridge.word.house_styles.house_style import HouseStyle
from bridge.word.house_styles.layout import Layout, StyledLine, leave_room_for_pictures
from bridge.word.house_styles.looks import Look, set_paragraph
from bridge.word.house_styles.parts import Page
from bridge.word.house_styles.roles import HEADINGS, Line, Role
from bridge.word.house_styles.shipped import LIST_INDENT, shipped_style
from bridge.word.markup import EMPHASIS, find, find_every, run_content, value_of, w
from bridge.word.numbering import ListItem
from bridge.word.properties import properties_of, set_properties
from bridge.word.writing.blank_document import BlankDocument
from bridge.word.writing.cards import CardLine, card_lines, card_looks
from bridge.word.writing.line_roles import PieceWithRole, is_running_text, with_letterhead, with_roles
from bridge.word.writing.page_marks import Contents, Piece, TextLine, language_of_words, pieces_of
from bridge.word.writing.pictures import width_within
from bridge.word.writing.table_columns import columns_of, widths

FindPicture = Callable[[str], Picture | None]
"""By its path. Where it gives none, the picture's description stands in."""

_OFFICIAL_LEVELS = 4
_WIDEST_LEAD_IN = 200  # In half characters. A longer paragraph that clung to its list would leave a gap on the page.
_TALLEST_PICTURE = 0.8  # Of a page, which leaves room for its heading.


def compose(
    markdown: str,
    find_picture: FindPicture,
    job: Job,
    sample: Callable[[str], str] = str,
    style: HouseStyle | None = None,
    per_page: int = 1,
    *,
    has_fixed_pages: bool = False,
) -> bytes:
    """It is laid out for its text as `sample` gives it, and for its share of a page.
    With `has_fixed_pages`, any contents get places for page numbers, which the caller must fill in."""
    limits.MARKDOWN.check(len(markdown))
    language, (settings, pieces) = language_of_words(markdown), pieces_of(markdown)
    tables = [piece for piece in pieces if isinstance(piece, Table)]
    grid = Grid.of(per_page, has_table=bool(tables))
    if per_page > 1:
        settings = replace(settings, page_numbers=bool(settings.page_numbers))
    if grid.columns > 1:
        settings = replace(settings, indent=bool(settings.indent))
    style = style or shipped_style(None, language)
    if style.is_shipped and style.keeps_heading_levels and any(isinstance(piece, Contents) for piece in pieces):
        style = shipped_style("business", language)  # A title that is a heading would be listed in them.
    items = with_roles(pieces, style, sample)
    if settings.letterhead and per_page == 1:
        items = with_letterhead(items, style)
    if settings.indent is None and style.is_shipped and not style.is_official and not is_running_text(items):
        settings = replace(settings, indent=False)
    document = BlankDocument(style, settings, _title_of(pieces))
    size = document.sheet.look("Table Text").size
    if any(sum(each.least for each in columns_of(table, sample, size)) > document.page.text_width for table in tables):
        document.turn_sideways()
    composer = _Composer(document, grid.share_of(document.page), find_picture, sample, job)
    if per_page > 1 and style.is_shipped and not style.is_official and (card := card_lines(items)):
        composer.write_card(card)
    else:
        composer.write_all(items)
    composer.fill_contents(language)
    if not has_fixed_pages:
        leave_out_page_numbers(document.parts.body)
    return document.parts.saved()


def _title_of(pieces: Sequence[Piece]) -> str:
    """A heading with a placeholder would name every copy wrongly."""
    headings = (plain_text(piece.spans) for piece in pieces[:4] if isinstance(piece, TextLine) and piece.heading)
    return next((text for text in headings if set(text).isdisjoint("{｛«")), "")


@dataclass(frozen=True)
class _Context:
    """What a block takes from the quotes and lists around it."""

    style: str = "Body Text"
    depth: int = 0
    """In lists."""


@dataclass
class _Composer:
    document: BlankDocument
    page: Page
    find_picture: FindPicture
    sample: Callable[[str], str]
    job: Job
    starts_page: bool = False
    placed: list[StyledLine] = field(default_factory=list)
    contents_place: Element | None = None

    def write_all(self, items: Sequence[PieceWithRole]) -> None:
        for (piece, role, text), following in zip(items, [*(each.piece for each in items[1:]), None], strict=False):
            self.job.check()
            if isinstance(piece, TextLine):
                self._text_line(piece, text, role, leads_on=isinstance(following, Listing | Table))
            elif isinstance(piece, Contents):
                self.contents_place = self._paragraph("Gap")
            else:
                self.write([piece], _Context())
        self._number_headings()
        Layout(self.document.style, self.document.sheet, self.page).finish(self.placed)

    def write_card(self, lines: Sequence[CardLine]) -> None:
        sheet = self.document.sheet
        title, body = (sheet.look(self.document.style.name_of(role)) for role in (Role.TITLE, Role.BODY))
        for name, look in card_looks(lines, self.page, title, body).items():
            sheet.define(name, look)
        for line in lines:
            self._paragraph(line.style, _unindented(line.spans))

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
                    self._paragraph("Code Block", [Span(text)], context.depth)
                case Table():
                    self._table(block, context.depth * LIST_INDENT)
                case Break("page"):
                    self.starts_page = True
                case Break():
                    self._paragraph("Rule")

    def fill_contents(self, language: Language) -> None:
        if (place := self.contents_place) is None:
            return
        parts, titles = self.document.parts, [line.element for line in self.placed if line.role is Role.TITLE]
        if entries := entries_of(parts, without=titles):
            above = next((line for line in self.placed if line.element is place.getprevious()), None)
            has_heading = bool(above and says_contents(above.text))
            if above and has_heading:
                set_properties(properties_of(above.element), self._style_mark("TOC Heading"))
            place.addprevious(table := contents(parts, entries, None if has_heading else language))
            set_paragraph(find_every(table, "sdtContent/p")[0], *find_every(place, "pPr/pageBreakBefore"))
            xml.remove([place])
            begin_text_on_a_new_page(table)

    def _text_line(self, line: TextLine, text: str, role: Role, *, leads_on: bool) -> None:
        style, sheet = self.document.style, self.document.sheet
        last = self.placed[-1] if self.placed else None
        if role is Role.SUBTITLE and not (last and last.role in (Role.TITLE, Role.SUBTITLE)):
            role = Role.UNINDENTED
        name = style.name_of(role)
        if line.heading and (role is Role.BODY or (style.keeps_heading_levels and role in (Role.TITLE, *HEADINGS))):
            name = f"heading {line.heading}"
        elif _is_figure(line.spans):
            name = "Figure"
        look = sheet.look(name)
        spans = _unindented(line.spans) if look.indent("firstLine") or role is not Role.BODY else line.spans
        runs_on = role in (Role.BODY, Role.UNINDENTED) and not look.indent("firstLine")
        if last and line.continues and runs_on and last.role is role and name != "Figure":
            paragraph = last.element
            paragraph.extend(self._runs([Span("\n"), *spans], self.page.text_width))
            _leave_ragged(paragraph, look)
        else:
            paragraph = self._paragraph(name, spans)
            self.placed.append(StyledLine(paragraph, role, text or plain_text(spans)))
        if leads_on and text_width(text) <= _WIDEST_LEAD_IN:
            set_paragraph(paragraph, w("keepNext"))
        is_placed_by_style = role in (Role.SIGNATURE, Role.DATE) and line.alignment in ("center", look.alignment)
        if line.alignment and not is_placed_by_style:
            set_paragraph(paragraph, w("jc", val=line.alignment), w("ind", firstLine=0, firstLineChars=0))

    def _number_headings(self) -> None:
        """Numbers that were typed stand in for the style's own. An official document's headings always have some."""
        style, sheet = self.document.style, self.document.sheet
        headings = [line for line in self.placed if line.role in HEADINGS and not says_contents(line.text)]
        typed = [line for line in headings if Line(line.text).numbering]
        numbered = {
            line.element
            for line in headings
            if find(sheet.look(sheet.name(value_of(line.element, "pPr/pStyle"))).paragraph, "numPr") is not None
        }
        for line in typed:
            if line.element in numbered:
                set_paragraph(line.element, w("numPr", w("numId", val=0)))
        if style.is_official and headings and not typed and not numbered:
            outline = self.document.new_official_outline()
            for line in headings:
                if (depth := HEADINGS.index(line.role)) < _OFFICIAL_LEVELS:
                    set_paragraph(line.element, outline._replace(depth=depth).mark())

    def _style_mark(self, name: str) -> Element:
        return w("pStyle", val=self.document.sheet.id(name))

    def _paragraph(
        self,
        style: str,
        spans: Spans = (),
        depth: int = 0,
        *,
        keeps_with_next: bool = False,
        item: ListItem | None = None,
    ) -> Element:
        """A break in a paragraph of its own would leave a blank page after a full one."""
        properties = w(
            "pPr",
            self._style_mark(style),
            w("keepNext") if keeps_with_next else None,
            w("pageBreakBefore") if self.starts_page else None,
            item.mark() if item else None,
            w("ind", left=depth * LIST_INDENT) if depth else None,
        )
        self.starts_page = False
        paragraph = w("p", properties, *self._runs(spans, self.page.text_width - depth * LIST_INDENT))
        if any(span.picture for span in spans):
            leave_room_for_pictures(paragraph, self.document.sheet.look(style))
        if any("\n" in span.text for span in spans):
            _leave_ragged(paragraph, self.document.sheet.look(style))
        self.document.add(paragraph)
        return paragraph

    def _list(self, listing: Listing, outer: _Context) -> None:
        item = self.document.new_list(listing.marker, outer.depth, listing.start)
        inner = _Context("Quote" if outer.style == "Quote" else "List Paragraph", outer.depth + 1)
        for blocks in listing.items:
            first = blocks[0] if blocks and isinstance(blocks[0], Paragraph) else None
            rest = blocks[1:] if first else blocks
            style = "List Lead" if rest and inner == _Context("List Paragraph", 1) else inner.style
            self._paragraph(style, first.spans if first else (), keeps_with_next=bool(rest), item=item)
            self.write(rest, inner)

    def _table(self, table: Table, indent: int) -> None:
        if self.starts_page:
            self._paragraph("Gap", keeps_with_next=True)
        columns = columns_of(table, self.sample, self.document.sheet.look("Table Text").size)
        fitted = widths(columns, self.page.text_width - indent)
        has_header = any(table.rows[0]) or not table.rows[1:]
        properties = w(
            "tblPr",
            w("tblStyle", val=self.document.sheet.id("Ruled")),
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
                self._cell(spans, "Table Heading" if is_header else "Table Text", column.alignment, width)
                for spans, column, width in zip(row, columns, fitted, strict=True)
            )
            element.append(w("tr", w("trPr", w("cantSplit"), w("tblHeader") if is_header else None), *cells))
        self.document.add(element)
        self._paragraph("Gap")  # Word joins tables that touch, and ends no document with one.

    def _cell(self, spans: Spans, style: str, alignment: str, width: int) -> Element:
        if self.document.sheet.look(style).alignment == "center":
            alignment = "center"
        properties = w("pPr", self._style_mark(style), w("jc", val=alignment))
        paragraph = w("p", properties, *self._runs(spans, width * 9 // 10))
        if any(span.picture for span in spans):
            leave_room_for_pictures(paragraph, self.document.sheet.look(style))
        return w("tc", w("tcPr", w("tcW", w=width, type="dxa"), w("vAlign", val="center")), paragraph)

    def _runs(self, spans: Spans, room: int) -> Iterator[Element]:
        for span in spans:
            if span.picture and (picture := self.find_picture(span.picture)):
                width = width_within(picture, room, int(self.page.text_height * _TALLEST_PICTURE))
                yield w("r", self.document.drawing(picture, span.text, width))
            elif span.link:
                yield self.document.hyperlink(span.link, self._run(span))
            else:
                yield self._run(span)

    def _run(self, span: Span) -> Element:
        style = "Code Span" if "code" in span.marks else "Hyperlink" if span.link else None
        properties = [w("rStyle", val=self.document.sheet.id(style))] if style else []
        properties += [w(name) for mark, name in EMPHASIS.items() if mark in span.marks]
        return w("r", w("rPr", *properties) if properties else None, *run_content(span.text))


def _style_of(paragraph: Paragraph, context: _Context) -> str:
    if paragraph.heading:
        return f"heading {paragraph.heading}"
    return "Figure" if _is_figure(paragraph.spans) else context.style


def _leave_ragged(paragraph: Element, look: Look) -> None:
    """In justified text, a line that ends in a break is stretched from margin to margin."""
    if look.alignment == "both" and find(paragraph, "pPr/jc") is None:
        set_paragraph(paragraph, w("jc", val="left"))


def _is_figure(spans: Spans) -> bool:
    return len(spans) == 1 and spans[0].picture is not None


def _unindented(spans: Spans) -> Spans:
    """Models indent with full-width spaces, which would add to the style's indent."""
    return [replace(spans[0], text=spans[0].text.lstrip()), *spans[1:]]
