"""Putting an existing document into a house style. Only looks and white space change, never a word."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from bridge.job import Job
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, local_name
from bridge.word.house_styles.house_style import HouseStyle
from bridge.word.house_styles.layout import Layout, StyledLine, leave_room_for_pictures
from bridge.word.house_styles.lines import BodyBlock, blocks_in, body_blocks, look_of, shown_text
from bridge.word.house_styles.looks import Look, StyleSheet, merge, set_paragraph
from bridge.word.house_styles.parts import Page, Parts, has_page_break, has_picture, narrow_table
from bridge.word.house_styles.roles import HEADINGS, Role, is_date
from bridge.word.markup import W, ancestor, find, find_every, is_on, value_of, w
from bridge.word.paragraphs import Paragraph
from bridge.word.properties import properties_of, remove_properties, set_properties

_SET_BY_THE_STYLE = (
    *("spacing", "ind", "jc", "outlineLvl", "snapToGrid", "contextualSpacing", "textAlignment"),
    *("widowControl", "adjustRightInd", "autoSpaceDE", "autoSpaceDN", "wordWrap"),
)
_OF_THE_FONT = ("sz", "szCs", "spacing", "w", "kern", "snapToGrid")
_EMPHASIS = ("b", "bCs", "i", "iCs", "color", "u", "shd")
_SYMBOL_FONT = re.compile(r"(?i)wingdings|webdings|symbol|math|emoji|ms gothic|barcode|consolas|courier")
_NO_COLOUR = re.compile(r"(?i)auto|([0-4][0-9a-f])\1\1")
_ENDS_A_PARAGRAPH = re.compile(r"[。：！？；]\s*\n")
_NOTHING = ("pPr", "rPr", "proofErr", "lastRenderedPageBreak", "r", "t", "tab")
_RUNNING_TEXT = (Role.BODY, Role.UNINDENTED, Role.ATTACHMENTS, Role.ATTACHMENTS_CONTINUED)


def restyle(parts: Parts, style: HouseStyle, job: Job) -> list[BodyBlock]:
    """Gives what it took each line for."""
    styles = parts.file().styles
    for paragraph in [each for each in blocks_in(parts.body) if each.tag == f"{W}p"]:
        _split_at_line_breaks(Paragraph(paragraph, styles))
    lines = body_blocks(parts, job)
    _Restyling(parts, style, lines, job).run()
    return lines


class _Restyling:
    def __init__(self, parts: Parts, style: HouseStyle, lines: Sequence[BodyBlock], job: Job) -> None:
        self._parts, self._style, self._lines, self._job = parts, style, lines, job
        self._styles, old = parts.file().styles, parts.style_sheet()
        within = (each for table in parts.body.iter(f"{W}tbl", f"{W}txbxContent") for each in table.iter(f"{W}p"))
        self._old_looks = {each: look_of(Paragraph(each, self._styles), old) for each in dict.fromkeys(within)}
        self._old = StyleSheet(xml.copy(old.root))
        self._sheet = style.install(parts, "".join(each.line.text for each in lines if each.role is Role.TITLE))

    def run(self) -> None:
        self._remove_empty_paragraphs()
        pages, placed = dict(self._pages()), []
        for each in self._lines:
            self._job.check()
            if each.element.tag == f"{W}tbl":
                self._table(each.element, pages[each.element])
            elif each.role:
                placed.append(StyledLine(each.element, self._paragraph(each, each.role), each.line.text, each.label))
            elif has_picture(each.element) and find(each.element, "pPr/framePr") is None:
                self._figure(each, pages[each.element])
        self._deleted_paragraphs()
        for paragraph, look in self._old_looks.items():
            if ancestor(paragraph, "txbxContent") is not None:
                _keep_size(paragraph, look)
        if placed:
            Layout(self._style, self._sheet, pages[placed[0].element]).finish(placed)
        if self._style.is_shipped:
            self._style.number_pages(self._parts, self._sheet)

    def _pages(self) -> Iterator[tuple[Element, Page]]:
        page = Page.of(self._parts.sections()[-1])
        for block in reversed(list(blocks_in(self._parts.body))):
            if (section := find(block, "pPr/sectPr")) is not None:
                page = Page.of(section)
            yield block, page

    def _remove_empty_paragraphs(self) -> None:
        """The styles have the spacing. One that only breaks the page gives way to a break before the next."""
        lines = {each.element for each in self._lines}
        for paragraph in [each for each in self._parts.body.iterchildren(f"{W}p") if each not in lines]:
            above, below = paragraph.getprevious(), paragraph.getnext()
            is_followed = below is not None and below.tag == f"{W}p"
            breaks = has_page_break(paragraph)
            if not _is_empty(paragraph) or (breaks and not is_followed):
                continue
            if (above is not None and above.tag == f"{W}tbl") or not lines:  # Word joins tables that touch.
                self._set_style(paragraph, "Gap")
                if not breaks:
                    continue
            if below is not None and (breaks or is_on(value_of(paragraph, "pPr/pageBreakBefore"))) and is_followed:
                set_paragraph(below, w("pageBreakBefore"))
            for mark in list(paragraph.iterchildren(f"{W}bookmarkStart", f"{W}bookmarkEnd")):
                paragraph.addprevious(mark)
            xml.remove([paragraph])

    def _deleted_paragraphs(self) -> None:
        """So that they suit the rest if their deletion is rejected."""
        lines = {each.element for each in self._lines}
        for paragraph in self._parts.body.iterchildren(f"{W}p"):
            if paragraph not in lines and find(paragraph, "del") is not None:
                old = Paragraph(paragraph, self._styles)
                if not (old.heading_level or old.setting("pPr/numPr/numId")):
                    self._set_style(paragraph, self._style.name_of(Role.BODY))
                self._runs(paragraph, keeps_emphasis=True)

    def _set_style(self, paragraph: Element, name: str) -> Look:
        properties = properties_of(paragraph)
        remove_properties(properties, *_SET_BY_THE_STYLE)
        set_properties(properties, w("pStyle", val=self._sheet.id(name)))
        return self._sheet.look(name)

    def _paragraph(self, typed: BodyBlock, role: Role) -> Role:
        paragraph, is_listed = typed.element, typed.item is not None and role in _RUNNING_TEXT[:2]
        indent = typed.look.indent("left"), typed.look.indent("hanging")
        look = self._set_style(paragraph, "List Paragraph" if is_listed else self._style.name_of(role))
        if role not in _RUNNING_TEXT:
            remove_properties(properties_of(paragraph), "pBdr", "shd", "framePr")
        if typed.item:
            set_paragraph(paragraph, typed.item.mark(), *self._indent_of_item(role, look, is_listed=is_listed))
        elif find(look.paragraph, "numPr") is not None:
            set_paragraph(paragraph, w("numPr", w("numId", val=0)))
        elif role is Role.BODY and all(indent) and "\t" in typed.line.text:  # A list that was typed with tabs.
            set_paragraph(paragraph, w("ind", left=indent[0], hanging=indent[1], firstLineChars=0))
        if role is Role.UNINDENTED and typed.line.alignment:
            set_paragraph(paragraph, w("jc", val=typed.line.alignment))
        _trim(Paragraph(paragraph, self._styles))
        self._runs(paragraph, keeps_emphasis=role in _RUNNING_TEXT)
        if role in _RUNNING_TEXT:
            self._keep_emphasis_of_style(paragraph, typed.style)
        return role

    def _indent_of_item(self, role: Role, look: Look, *, is_listed: bool) -> list[Element]:
        """Its numbering's own indent would count before the style's."""
        body = self._sheet.look(self._style.name_of(Role.BODY))
        if is_listed and not (self._style.is_official or (body.indent("firstLine") and not self._style.is_shipped)):
            return []
        first = (body if is_listed else look).indent("firstLine")
        if role in HEADINGS and not first:
            return []
        return [w("ind", left=0 if is_listed else look.indent("left"), leftChars=0, firstLine=first)]

    def _runs(self, paragraph: Element, *, keeps_emphasis: bool) -> None:
        """In a title or a heading, what all of its words share is its old look, and the rest is emphasis."""
        runs = [run for run in paragraph.iter(f"{W}r") if ancestor(run, "p") is paragraph]
        worded = [run for run in runs if "".join(each.text or "" for each in find_every(run, "t")).strip()]
        for run in runs:
            self._dissolve_character_style(run)
        shared = Counter(each.tag for run in worded for each in find_every(run, "rPr/*"))
        old_look = [] if keeps_emphasis else [name for name in _EMPHASIS if shared[W + name] == len(worded)]
        for properties in (each for owner in (*runs, properties_of(paragraph)) for each in find_every(owner, "rPr")):
            remove_properties(properties, *_OF_THE_FONT, *old_look)
            _clear_font(properties)

    def _dissolve_character_style(self, run: Element) -> None:
        """Text from a web page has styles that only set a font. Their emphasis stays."""
        if style_id := value_of(run, "rPr/rStyle"):
            name = self._old.name(style_id)
            own = [each for style in reversed(self._old.with_bases(name)) for each in find_every(style, "rPr/*")]
            if name.startswith("run-in"):
                remove_properties(properties_of(run), "rStyle")
            elif any(local_name(each) in ("rFonts", "sz") for each in own) and not re.search("code|reference", name):
                properties = properties_of(run)
                remove_properties(properties, "rStyle")
                merge(properties, [each for each in own if properties.find(each.tag) is None])

    def _keep_emphasis_of_style(self, paragraph: Element, old_style: str) -> None:
        """As of a warning that its style set in bold."""
        old, normal = self._old.look(old_style).run, self._old.look("normal").run
        added = [name for name in ("b", "i", "vanish") if is_on(value_of(old, name)) > is_on(value_of(normal, name))]
        for run in paragraph.iter(f"{W}r") if added else ():
            merge(properties_of(run), [w(name) for name in added if value_of(run, f"rPr/{name}") is None])

    def _figure(self, typed: BodyBlock, page: Page) -> None:
        self._set_style(typed.element, "Figure")
        if typed.line.alignment == "right":
            set_paragraph(typed.element, w("jc", val="right"))
        for picture in typed.element.iter("{*}inline"):
            _shrink(picture, page.text_width)

    def _table(self, table: Element, page: Page) -> None:
        """It keeps its rules and any alignment that it was given, and its text is never made larger."""
        for paragraph in table.iter(f"{W}p"):
            if ancestor(paragraph, "txbxContent") is None:
                old, kept = self._old_looks[paragraph], find_every(paragraph, "pPr/jc")
                name, item = self._old.name(value_of(paragraph, "pPr/pStyle")), find_every(old.paragraph, "numPr")
                look = self._set_style(paragraph, "Table Text")
                set_paragraph(paragraph, *item, *(kept or [w("jc", val=old.alignment)]))
                self._runs(paragraph, keeps_emphasis=True)
                self._keep_emphasis_of_style(paragraph, name)
                if old.size < look.size:
                    _keep_size(paragraph, old)
                if has_picture(paragraph):
                    leave_room_for_pictures(paragraph, look)
        narrow_table(table, page.text_width)
        if self._style.is_official and all(find(table, f"tblPr/{name}") is None for name in ("jc", "tblpPr")):
            for properties in find_every(table, "tblPr"):
                remove_properties(properties, "tblInd")
                set_properties(properties, w("jc", val="center"))


def _split_at_line_breaks(paragraph: Paragraph) -> None:
    """Text from a web page or a message has them between its paragraphs."""
    element = paragraph.element
    breaks = [each for each in find_every(element, "r/br") if each.get(f"{W}type", "textWrapping") == "textWrapping"]
    is_tied = any(
        find(element, path) is not None
        for path in (".//fldChar", "pPr/rPr/ins", "pPr/rPr/del", ".//pPrChange", ".//rPrChange")
    )
    if not breaks or is_tied or paragraph.heading_level or paragraph.setting("pPr/numPr/numId"):
        return
    text = shown_text(paragraph)
    if not (_ENDS_A_PARAGRAPH.search(text) or any(is_date(line.strip()) for line in text.split("\n"))):
        return
    for each in breaks:
        run = next(each.iterancestors())
        properties = [xml.copy(own) for own in find_every(element, "pPr")]
        xml.remove(section for own in properties for section in find_every(own, "sectPr"))
        earlier = [one for one in reversed(list(run.itersiblings(preceding=True))) if one.tag != f"{W}pPr"]
        start = [one for one in reversed(list(each.itersiblings(preceding=True))) if one.tag != f"{W}rPr"]
        element.addprevious(w("p", *properties, *earlier, w("r", *map(xml.copy, find_every(run, "rPr")), *start)))
        xml.remove([each, *find_every(element, "pPr/pageBreakBefore")])


def _is_empty(paragraph: Element) -> bool:
    inside = {local_name(each) for own in paragraph if own.tag != f"{W}pPr" for each in (own, *own)}
    is_marked = any(
        find(paragraph, path) is not None
        for path in ("pPr/sectPr", "pPr/pBdr", "pPr/rPr/ins", "pPr/rPr/del", ".//pPrChange", "r/rPr/u")
    )
    words = "".join(each.text or "" for each in paragraph.iter(f"{W}t"))
    return inside <= {*_NOTHING, "br", "bookmarkStart", "bookmarkEnd"} and not is_marked and not words.strip()


def _trim(paragraph: Paragraph) -> None:
    """Of the spaces and tabs at its ends. Underlined ones are a blank, and tracked ones someone's change."""
    segments = [each for each in paragraph.segments() if each.text and each.visibility == "shown"]
    for ordered, strip in ((segments, str.lstrip), (segments[::-1], str.rstrip)):
        for each in takewhile(lambda each: each.kind in ("t", "tab") and each.run is not None, ordered):
            if (each.run and each.run.setting("u") not in (None, "none")) or ancestor(each.element, "ins") is not None:
                break
            if each.kind == "t" and (words := strip(each.element.text or "")):
                each.element.text = words
                break
            xml.remove([each.element])


def _clear_font(properties: Element) -> None:
    """A symbol is only itself in its own font. Near-black and a white ground come with text from a web page."""
    for fonts in find_every(properties, "rFonts"):
        if not _SYMBOL_FONT.search(fonts.get(f"{W}ascii", "")):
            properties.remove(fonts)
    xml.remove(each for each in find_every(properties, "color") if _NO_COLOUR.fullmatch(each.get(f"{W}val", "")))
    xml.remove(each for each in find_every(properties, "shd") if each.get(f"{W}fill", "").upper() == "FFFFFF")
    xml.remove(each for each in find_every(properties, "b") if not is_on(each.get(f"{W}val", "1")))


def _keep_size(paragraph: Element, old: Look) -> None:
    for owner in (*paragraph.iter(f"{W}r"), properties_of(paragraph)):
        if value_of(owner, "rPr/sz") is None:
            set_properties(properties_of(owner), w("sz", val=old.size))
    set_paragraph(paragraph, w("snapToGrid", val=0))


def _shrink(picture: Element, room: int) -> None:
    sizes = [each for each in picture.iter("{*}extent", "{*}ext") if each.get("cx", "").isdecimal()]
    scale = room * 635 / max(1, int(sizes[0].attrib["cx"])) if sizes else 1  # A drawing's units are 635 times finer.
    for each in sizes[:2] if scale < 1 else ():
        xml.set_attributes(each, cx=int(int(each.attrib["cx"]) * scale), cy=int(int(each.attrib["cy"]) * scale))
