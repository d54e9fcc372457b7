"""HTML, alone or with its pictures as MHT. No script is run, and nothing is fetched."""

import codecs
import email
import re
from base64 import b64decode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from bridge.encoding import SAMPLE_BYTES, decoded
from bridge.old_formats.builder import DEPTHS, Level, WordBuilder
from bridge.old_formats.grid import Cell, with_covered_cells
from bridge.old_formats.html.css import Style, StyleSheet, is_hidden, restyled
from bridge.old_formats.html.from_word import TEXT_BOX, Note, as_word_shows, change_of, note_id, take_notes
from bridge.old_formats.looks import Look
from bridge.old_formats.values import color_of, count_of, length_of
from bridge.ooxml.xml import Element
from bridge.word.markup import w
from bridge.word.numbering import ListItem

_BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|footer|form"
    "|h[1-6r]|header|legend|li|main|nav|[ou]l|p|pre|section|summary|table|t[dhr]"
)
_NUMBER_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_NUMBER_STYLES |= {
    f"{case}-{name}": case + style
    for case in ("lower", "upper")
    for name, style in (("alpha", "Letter"), ("latin", "Letter"), ("roman", "Roman"))
}
_NUMBER_STYLES |= dict.fromkeys(("cjk-ideographic", "simp-chinese-informal"), "chineseCountingThousand")
_PASSED_OVER = re.compile(r"(?i)</(?:body|html)\s*>|<\?xml[^>]*>|\x00")  # A browser reads on past the page's end.
_CHARSET = re.compile(rb"(?i)charset\s*=\s*[\"']?(?!utf-16)([\w-]+)")
_SPACES = re.compile(r"[ \t\r\n\f]+")


def html_blocks(text: str, builder: WordBuilder, pictures: Mapping[str, bytes] | None = None) -> list[Element]:
    """`pictures` go by the last part of their addresses."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_PASSED_OVER.sub("", as_word_shows(text)).encode(errors="replace") or b" ", parser)
    if any("depth" in error.message for error in parser.error_log):
        raise RecursionError
    if root is None:
        return []
    sheet = StyleSheet("\n".join(each.text or "" for each in root.iter("style")))
    _set_page(builder, sheet.page)
    return _Reader(builder, sheet, pictures or {}, take_notes(root)).blocks(root, _Context())


def mht_blocks(content: bytes, builder: WordBuilder) -> list[Element]:
    pages, pictures = [], {}
    for part in email.message_from_bytes(content.removeprefix(codecs.BOM_UTF8).lstrip()).walk():
        if not isinstance(data := part.get_payload(decode=True), bytes):
            continue
        if part.get_content_type() == "text/html":  # Word keeps headers and footers in a second one.
            pages.append(page_text(data, part.get_content_charset()))
        for name in ("Content-Location", "Content-ID"):
            pictures[_last_part(str(part.get(name, "")).strip("<> "))] = data
    if not pages:
        raise ValueError("it holds no page")
    return [block for page in pages for block in html_blocks(page, builder, pictures)]


def page_text(content: bytes, label: str | None = None) -> str:
    """A page that calls itself UTF-16 in letters that can be read here is not."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    declared = found[1].decode() if (found := _CHARSET.search(content[:SAMPLE_BYTES])) else None
    return decoded(content, label or declared).removeprefix("\ufeff")


class _Context(NamedTuple):
    """What an element inherits."""

    look: Look = Look()
    keeps_spaces: bool = False
    list_depth: int = -1


@dataclass
class _Flow:
    """The blocks of a page or a cell, and the paragraph that is still open."""

    builder: WordBuilder
    blocks: list[Element] = field(default_factory=list)
    runs: list[Element] = field(default_factory=list)
    look: Look = field(default_factory=Look)
    item: ListItem | None = None
    """That the next paragraph is."""
    lists: list[ListItem | None] = field(default_factory=list)
    follows_space: bool = True

    def add_text(self, text: str | None, context: _Context) -> None:
        if context.keeps_spaces:
            for at, line in enumerate((text or "").split("\n")):
                if at:
                    self.end_paragraph()
                self.add(self.builder.run(line, context.look))
        elif text := _SPACES.sub(" ", text or "").removeprefix(" " if self.follows_space else ""):
            self.add(self.builder.run(text, context.look))
            self.follows_space = text.endswith(" ")

    def add(self, run: Element) -> None:
        self.runs.append(run)
        self.follows_space = False

    def end_paragraph(self) -> None:
        if self.runs:
            self.blocks.append(self.builder.paragraph(self.runs, self.look, self.item))
            self.runs, self.item, self.follows_space = [], None, True
            self.look = self.look._replace(new_page=False)


@dataclass
class _Reader:
    builder: WordBuilder
    sheet: StyleSheet
    pictures: Mapping[str, bytes]
    notes: dict[str, Note]

    def blocks(self, container: Element, context: _Context) -> list[Element]:
        self._children(container, context, flow := _Flow(self.builder, look=context.look))
        flow.end_paragraph()
        return flow.blocks

    def _children(self, element: Element, context: _Context, flow: _Flow) -> None:
        flow.add_text(element.text, context)
        for child in element:
            self._element(child, context, flow)
            flow.add_text(child.tail, context)

    def _element(self, element: Element, outer: _Context, flow: _Flow) -> None:
        if (style := self._style_if_shown(element)) is None:
            return
        context, tag = _within(outer, element, style), element.tag
        if (role := style.get("mso-element", "")) in ("header", "footer"):
            self.builder.margin(role, self.blocks(element, context))
        elif tag == TEXT_BOX:
            flow.add(self.builder.text_box(self.blocks(element, _Context())))
        elif note := self.notes.pop(note_id(element), None):
            flow.add(self.builder.note(note.kind, self.blocks(note.content, _Context()), note.author))
        elif tag == "br":
            _line_break(flow, context.look)
        elif tag == "img":
            flow.add(self._picture(element.get("src", ""), style))
        elif tag in ("input", "select"):
            flow.add_text(_value_of(element), context)
        elif _BLOCK.fullmatch(str(tag)) or style.get("display") == "block":
            flow.end_paragraph()
            flow.look, around = context.look, flow.look
            if tag in ("ol", "ul"):
                flow.lists.append(self._new_list(element, style, context.list_depth))
            elif tag == "li" and flow.lists:
                flow.item = self._item(element, flow.lists)
            if tag == "table" and not _is_for_layout(element):
                self._table(element, context, flow)
            else:
                self._children(element, context, flow)
            if tag in ("ol", "ul"):
                flow.lists.pop()
            flow.end_paragraph()
            flow.look, flow.item = around, None if tag == "li" else flow.item
        else:
            self._children(element, context, flow)

    def _style_if_shown(self, element: Element) -> Style | None:
        style = self.sheet.style_of(element) if isinstance(element.tag, str) else None
        return None if style is None or is_hidden(style) or "hidden" in element.attrib else style

    def _new_list(self, element: Element, style: Style, depth: int) -> ListItem | None:
        if (kind := style.get("list-style-type") or style.get("list-style") or element.get("type", "")) == "none":
            return None
        depth = min(depth, DEPTHS[-1])
        numbered = Level(_NUMBER_STYLES.get(kind, "decimal"), f"%{depth + 1}.", count_of(element.get("start")))
        return ListItem(
            self.builder.new_list([*[Level()] * depth, numbered if element.tag == "ol" else Level()]), depth
        )

    def _item(self, element: Element, lists: list[ListItem | None]) -> ListItem | None:
        if (item := lists[-1]) and (start := count_of(element.get("value"), 0)):
            lists[-1] = item._replace(list_id=self.builder.restarted(item.list_id, {item.depth: start}))
        return lists[-1]

    def _table(self, table: Element, context: _Context, flow: _Flow) -> None:
        rows: list[list[Cell]] = []
        self._rows(table, context._replace(look=context.look._replace(align="", left=0, first_line=0)), flow, rows)
        flow.end_paragraph()
        if any(rows):
            rows = with_covered_cells(rows)
            widths = [cell.width for cell in max(rows, key=len)]
            if sum(widths) > self.builder.text_width:  # It was made for a screen.
                widths = [width * self.builder.text_width // sum(widths) for width in widths]
            flow.blocks.append(self.builder.table(rows, widths, is_ruled=table.get("border") != "0"))

    def _rows(self, parent: Element, outer: _Context, flow: _Flow, rows: list[list[Cell]]) -> None:
        """Whatever is in no cell, such as a caption, comes before the table."""
        flow.add_text(parent.text, outer)
        for element in sorted(parent, key=lambda each: each.tag == "tfoot"):
            if (style := self._style_if_shown(element)) is not None:
                context = _within(outer, element, style)
                if element.tag == "tr" or not rows:
                    rows.append([])
                if element.tag in ("td", "th"):
                    fill = color_of(style.get("background-color") or style.get("background"))
                    spans = (count_of(element.get(name)) for name in ("colspan", "rowspan"))
                    rows[-1].append(Cell(self.blocks(element, context), next(spans), next(spans), fill))
                    rows[-1][-1].width = length_of(style.get("width"))
                elif element.tag == "tr" or (element.tag != "table" and _holds_cells(element)):
                    self._rows(element, context, flow, rows)
                else:
                    self._element(element, outer, flow)
            flow.add_text(element.tail, outer)

    def _picture(self, address: str, style: Style) -> Element:
        data = self.pictures.get(_last_part(address), b"") if address else b""
        if address.startswith("data:"):
            with suppress(ValueError):
                data = b64decode(unquote(address.partition(",")[2]) + "==")
        return self.builder.picture(data, length_of(style.get("width")), length_of(style.get("height")))


def _within(outer: _Context, element: Element, style: Style) -> _Context:
    look, tag = outer.look, str(element.tag)
    if _BLOCK.fullmatch(tag):
        look = look._replace(before=0, after=0, new_page=False)
    if re.fullmatch("h[1-6]", tag):
        look = look._replace(heading=int(tag[1]))
    if tag == "a":
        look = look._replace(link=element.get("href", ""))
    keeps_spaces = style["white-space"].startswith("pre") if "white-space" in style else outer.keeps_spaces
    look = restyled(look, style)
    if change := change_of(element):
        look = look._replace(change=change, strike=False, underline=False, color="")
    return _Context(look, keeps_spaces, outer.list_depth + (tag in ("ol", "ul")))


def _line_break(flow: _Flow, look: Look) -> None:
    """Mail has no other way to end a paragraph. A heading or a list's item stays one."""
    if look.new_page and not flow.look.new_page:
        flow.add(w("r", w("br", type="page")))
    elif flow.item or flow.look.heading:
        flow.add(w("r", w("br")))
    else:
        flow.add(w("r"))
        flow.end_paragraph()


def _value_of(control: Element) -> str:
    if control.tag == "select":
        options = list(control.iter("option"))
        return " ".join(
            each.text or "" for each in [each for each in options if "selected" in each.attrib] or options[:1]
        )
    if (kind := control.get("type", "").lower()) in ("checkbox", "radio"):
        return "☑" if "checked" in control.attrib else "☐"
    return "" if kind in ("hidden", "password", "button", "submit", "reset") else control.get("value", "")


def _holds_cells(element: Element) -> bool:
    cell = next(element.iter("td", "th", "table"), None)
    return cell is not None and cell.tag != "table"


def _is_for_layout(table: Element) -> bool:
    """Whether it only places things on the page."""
    if table.get("role") == "presentation":
        return True
    cells = [cell for cell in table.iter("td", "th") if next(cell.iterancestors("table")) is table]
    rows = len({cell.getparent() for cell in cells})
    has_rules = count_of(table.get("border"), 0) or any("solid" in cell.get("style", "") for cell in cells)
    if has_rules or any(cell.tag == "th" for cell in cells):
        return len(cells) == 1
    return rows in (1, len(cells)) or table.find(".//table") is not None


def _set_page(builder: WordBuilder, page: Style) -> None:
    size, margins = ([length_of(each) for each in page.get(name, "").split()] for name in ("size", "margin"))
    if len(size) == 2 and min(size) > 0:
        builder.page |= {"width": size[0], "height": size[1]}
    if len(margins) in (1, 2, 4):
        builder.page |= zip(("top", "right", "bottom", "left"), margins * 4, strict=False)


def _last_part(address: str) -> str:
    return re.split(r"[/\\:]", unquote(address))[-1]
