"""A table of contents: Word's own field, with its entries already in it, so that nothing asks to be updated."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count, takewhile
from typing import NamedTuple

from bridge.language import Language, Text
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.fields import Field, fields_in
from bridge.word.house_styles.lines import blocks_in, shown_text
from bridge.word.house_styles.looks import StyleSheet, length, set_paragraph
from bridge.word.house_styles.margins import words_in
from bridge.word.house_styles.parts import Page, Parts, has_page_break
from bridge.word.markup import W, ancestor, find, find_every, run_content, text_element, value_of, w
from bridge.word.numbering import ListCounter
from bridge.word.structure import remove_keeping_ranges

_HEADING = Text("Contents", "目录")
_SAYS_CONTENTS = re.compile(r"(?i)目\s*[录次]|(?:table of )?contents")
_OF_CAPTIONS = re.compile(r"\\[ac]\b")
_GALLERY = "Table of Contents"
_LEVELS = 3
_MOST_ABOVE_TEXT = 6


class Entry(NamedTuple):
    heading: Element
    level: int
    text: str


def says_contents(text: str) -> bool:
    return bool(_SAYS_CONTENTS.fullmatch(text.strip()))


def entries_of(parts: Parts, *, without: Sequence[Element] = ()) -> list[Entry]:
    """The headings of the three highest levels that there are."""
    file, sheet, found = parts.file(), parts.style_sheet(), []
    counter, blocks = ListCounter(file.numbering), set(blocks_in(parts.body)) - set(without)
    for paragraph in file.body.every_paragraph():
        label, is_title = counter.next_label(paragraph), "title" in sheet.name(paragraph.style)
        if paragraph.heading_level and paragraph.element in blocks and not is_title:
            text = " ".join(shown_text(paragraph).split())
            if text and not says_contents(text):
                found.append(
                    Entry(paragraph.element, paragraph.heading_level, f"{label}{' ' * label.isascii()}{text}".strip())
                )
    top = min((entry.level for entry in found), default=0)
    return [entry for entry in found if entry.level < top + _LEVELS]


def contents(parts: Parts, entries: Sequence[Entry], language: Language | None) -> Element:
    """Its page numbers are still to be found. Without a language, it has no heading of its own."""
    sheet, top = parts.style_sheet(), min(entry.level for entry in entries)
    _define_missing_styles(sheet)
    stop = w("tab", val="right", leader="dot", pos=Page.of(parts.sections()[-1]).text_width)
    paragraphs = []
    for entry, name in zip(entries, _bookmarks(parts, entries), strict=True):
        page = [_mark("begin"), _code(f"PAGEREF {name} \\h"), _mark("separate"), w("r", text_element("")), _mark("end")]
        link = w("hyperlink", w("r", *run_content(entry.text)), w("r", w("tab")), *page, anchor=name, history=1)
        style = w("pStyle", val=sheet.id(f"toc {entry.level - top + 1}"))
        paragraphs.append(w("p", w("pPr", style, w("tabs", xml.copy(stop))), link))
    paragraphs[0][1:1] = [_mark("begin"), _code(f'TOC \\o "{top}-{top + _LEVELS - 1}" \\h \\z \\u'), _mark("separate")]
    paragraphs[-1].append(_mark("end"))
    if language:
        heading = w("r", *run_content(_HEADING[language]))
        paragraphs.insert(0, w("p", w("pPr", w("pStyle", val=sheet.id("TOC Heading"))), heading))
    gallery = w("docPartObj", w("docPartGallery", val=_GALLERY), w("docPartUnique"))
    return w("sdt", w("sdtPr", gallery), w("sdtContent", *paragraphs))


def begin_text_on_a_new_page(table: Element) -> None:
    """After contents of some length, as is usual. Their height then has no effect on the pages that they give."""
    following = table.getnext()
    is_long = len(find_every(table, "sdtContent/p")) > _MOST_ABOVE_TEXT
    if not is_long or following is None or following.tag != f"{W}p":
        return
    if not has_page_break(following) and find(following, "pPr/sectPr") is None:
        set_paragraph(following, w("pageBreakBefore"))


def take_out_contents(body: Element) -> Element | None:
    """The document's table of contents, if it has one of headings. Gives the block that followed it."""
    field = next(
        (each for each in fields_in(body) if each.kind == "TOC" and not _OF_CAPTIONS.search(each.instruction)), None
    )
    if field is None or not (blocks := _blocks_of(field)):
        return None
    following = blocks[-1].getnext()
    for block in reversed(blocks):
        breaks = [w("p", w("pPr", section)) for section in find_every(block, ".//pPr/sectPr")]
        for kept in breaks or ([w("p", w("r", w("br", type="page")))] if has_page_break(block) else []):
            block.addnext(following := kept)
        remove_keeping_ranges(block)
    return following


def unnumbered_entries(body: Element) -> list[tuple[Element, Element]]:
    """For each entry that has no page yet, the text that is to show it, and its heading."""
    marks = {mark.get(f"{W}name"): ancestor(mark, "p") for mark in body.iter(f"{W}bookmarkStart")}
    pending = (
        each for each in fields_in(body) if each.kind == "PAGEREF" and [t.text or "" for t in each.result] == [""]
    )
    pairs = ((each.result[0], marks.get(each.instruction.split()[1])) for each in pending)
    return [(text, heading) for text, heading in pairs if heading is not None]


def leave_out_page_numbers(body: Element) -> None:
    """Where they can't be known. The entries still lead to their headings, and updating them adds the numbers."""
    for text, _ in unnumbered_entries(body):
        if (link := ancestor(text, "hyperlink")) is not None:
            xml.remove(list(link)[1:])


def _blocks_of(field: Field) -> list[Element]:
    """Word's own control around it, or its paragraphs. One that has other words too only loses the field's part."""
    for control in field.start.iterancestors(f"{W}sdt"):
        if value_of(control, "sdtPr/docPartObj/docPartGallery") == _GALLERY:
            return [control]
    start, end = (ancestor(mark, "r") for mark in (field.start, (field.code or [field.start])[-1]))
    first, last = (None if run is None else run.getparent() for run in (start, end))
    if start is None or end is None or first is None or last is None or first.getparent() is not last.getparent():
        return []
    if any(words_in(each) for each in end.itersiblings()):
        last.addnext(w("p", *map(xml.copy, find_every(last, "pPr")), *end.itersiblings()))
        xml.remove(find_every(last, "pPr/sectPr"))
    if any(words_in(each) for each in start.itersiblings(preceding=True)):
        first.addprevious(w("p", *reversed(list(start.itersiblings(preceding=True)))))
    between = takewhile(lambda each: each is not last, chain([first], first.itersiblings()))
    return [*between, last]


def _define_missing_styles(sheet: StyleSheet) -> None:
    usual = sheet.look("normal")
    for level in range(_LEVELS):
        if (name := f"toc {level + 1}") not in sheet:
            indent = w("ind", left=2 * level * usual.character, firstLine=0, firstLineChars=0)
            sheet.define(name, usual.changed([w("spacing", before=60, after=60), indent]))
    if "TOC Heading" not in sheet:
        spacing, size = w("spacing", before=240, after=120), w("sz", val=usual.size + 6)
        sheet.define("TOC Heading", usual.changed([w("keepNext"), spacing], [w("b"), size]))


def _bookmarks(parts: Parts, entries: Sequence[Entry]) -> Iterator[str]:
    marks = list(parts.body.iter(f"{W}bookmarkStart"))
    names = {mark.get(f"{W}name") for mark in marks}
    numbers = (each for each in count(1 + max((length(mark, "id") for mark in parts.body.iter()), default=0)))
    for entry in entries:
        number = next(each for each in numbers if f"_Toc9{each:08}" not in names)
        start = w("bookmarkStart", id=number, name=f"_Toc9{number:08}")
        entry.heading.insert(int(find(entry.heading, "pPr") is not None), start)
        entry.heading.append(w("bookmarkEnd", id=number))
        yield f"_Toc9{number:08}"


def _mark(kind: str) -> Element:
    return w("r", w("fldChar", fldCharType=kind))


def _code(instruction: str) -> Element:
    code = text_element(f" {instruction} ")
    code.tag = f"{W}instrText"
    return w("r", code)
