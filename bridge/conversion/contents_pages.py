"""The page numbers of a Word document's table of contents, which Word does not work out when it opens the file.

They come from laying the document out. No two programs break pages at quite the same line, so a heading that falls
near a break is tied to the text under it, which takes it to the later page in all of them.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice, takewhile
from math import ceil
from typing import NamedTuple

from bridge.cells.display import text_width
from bridge.conversion import errors
from bridge.conversion.office.converter import Converter
from bridge.job import Job
from bridge.notes import Note, note
from bridge.ooxml import xml
from bridge.ooxml.list_numbers import spelled
from bridge.ooxml.xml import Element
from bridge.pdf.file import open_content
from bridge.word.fields import fields_in
from bridge.word.house_styles.contents import leave_out_page_numbers, unnumbered_entries
from bridge.word.house_styles.lines import blocks_in
from bridge.word.house_styles.looks import length, set_paragraph
from bridge.word.house_styles.margins import words_in
from bridge.word.house_styles.parts import Page, Parts
from bridge.word.markup import W, ancestor, find, find_every, text_element, value_of, w

_TAG = re.compile(r"ZQ(\d+)QZ")
_SQUEEZED = re.compile("[，。、；：（）《》]")  # The converter sets these closer, as Word does only on request.
_FIRST_LINE, _NEAR_THE_TOP, _NEAR_THE_FOOT, _TIED = 0.06, 0.12, 0.82, 0.3  # Shares of a page's height.
_MOST_PAGES_LAID_OUT = 1000
_NUMBERED = note(
    "contents",
    "The contents' page numbers are from Deskhand's layout. After changes or with other fonts, F9 updates them.",
    "目录页码按 Deskhand 的排版得出。修改文档或更换字体后，可在 Word 中的目录上按 F9 更新。",
)
_UNNUMBERED = note(
    "contents",
    "The contents have links but no page numbers, which could not be known for sure. F9 on them in Word adds those.",
    "无法确定页码，因此目录只有链接。在 Word 中的目录上按 F9 并更新整个目录，即可加上页码。",
)


class _Place(NamedTuple):
    page: int
    depth: float
    """From 0 at the top of the text to 1 at its foot."""


def number_contents(parts: Parts, job: Job) -> list[Note]:
    """Give each entry of a new table of contents its page, or else none of them."""
    if not (entries := unnumbered_entries(parts.body)):
        return []
    headings, sections = [heading for _, heading in entries], _section_starts(parts)
    try:
        with closing(Converter(job)) as converter:
            places = _settled_places(headings, list(sections), parts, converter)
    except (errors.NotDrawn, errors.NoChineseFont):
        places = {}
    if not places:
        leave_out_page_numbers(parts.body)
        return [_UNNUMBERED]
    by_first_page = {places[first].page: section for first, section in sections.items() if first in places}
    for text, heading in entries:
        text.text = _printed_number(places[heading].page, by_first_page)
    for heading in headings:
        if places[heading].depth < _NEAR_THE_TOP and places[heading].page > 1:
            _tie_to_what_follows(heading, places[heading].depth, parts)
    return [_NUMBERED]


def _settled_places(
    headings: Sequence[Element], others: Sequence[Element], parts: Parts, converter: Converter
) -> dict[Element, _Place]:
    """With no heading near the foot of a page. Empty if that takes too long."""
    moved, laid_out = set[Element](), 0
    while laid_out < _MOST_PAGES_LAID_OUT:
        places = _places(list(dict.fromkeys([*headings, *others])), moved, parts, converter)
        if not all(heading in places for heading in headings):
            break
        low = next((each for each in headings if places[each].depth > _NEAR_THE_FOOT and each not in moved), None)
        if low is None:
            return places
        run_of_headings = takewhile(headings.__contains__, low.itersiblings(preceding=True))
        moved.add([low, *(each for each in run_of_headings if places[each].page == places[low].page)][-1])
        laid_out += max(place.page for place in places.values())
    return {}


def _places(
    paragraphs: list[Element], moved: set[Element], parts: Parts, converter: Converter
) -> dict[Element, _Place]:
    """A heading's words may be anywhere, so each is found by a tag too small to move anything."""
    tags = [w("r", w("rPr", w("sz", val=2)), text_element(f"ZQ{at}QZ")) for at in range(len(paragraphs))]
    for paragraph, tag in zip(paragraphs, tags, strict=True):
        paragraph.append(tag)
    copy = Parts.opened(parts.saved())
    xml.remove(tags)
    _make_as_in_word(copy, {f"ZQ{at}QZ" for at, each in enumerate(paragraphs) if each in moved})
    section, places = parts.sections()[-1], {}
    top, height = length(find(section, "pgMar"), "top") / 20, Page.of(section).text_height / 20
    with open_content("contents", converter.pdf_of_document(copy.saved(), "contents").content, converter.job) as pages:
        for number, page in enumerate(pages, 1):
            text = page.get_textpage()
            for found in _TAG.finditer(text.get_text_range()):
                if (at := int(found[1])) < len(paragraphs):
                    depth = page.get_height() - text.get_charbox(found.start() + 1)[1] - top
                    places[paragraphs[at]] = _Place(number, depth / height)
    return places


def _make_as_in_word(copy: Parts, on_new_pages: set[str]) -> None:
    """The converter would make contents of its own, of another height."""
    body = copy.body
    squeezes = (value_of(copy.root("settings"), "characterSpacingControl") or "").startswith("compress")
    for field in fields_in(body):
        if field.kind == "TOC":
            lines = (line for text in field.result for line in text.iterancestors(f"{W}p"))
            xml.remove(tab for line in lines for tab in find_every(line, ".//r/tab"))
            field.unlink()
    for text in list(body.iter(f"{W}t")):
        if text.text in on_new_pages and (heading := ancestor(text, "p")) is not None:
            set_paragraph(heading, w("pageBreakBefore"))
        if not squeezes:
            text.text = _SQUEEZED.sub("口", text.text or "")


def _tie_to_what_follows(heading: Element, depth: float, parts: Parts) -> None:
    """Enough of it that they can't fit at the foot of the page before. Unlike a page break, this leaves no empty page
    when the text is edited."""
    sheet, page = parts.style_sheet(), Page.of(parts.sections()[-1])
    height = 0
    for block in (
        (heading, *heading.itersiblings(f"{W}p", f"{W}tbl")) if find(heading, "pPr/pageBreakBefore") is None else ()
    ):
        for line in [block] if block.tag == f"{W}p" else _first_of_each_row(block):
            look = sheet.look(sheet.name(value_of(line, "pPr/pStyle")))
            lines = ceil(text_width(words_in(line)) * look.character / 2 / page.text_width)
            height += max(1, lines) * look.line + length(find(look.paragraph, "spacing"), "after")
            if height > page.text_height * (1 - _NEAR_THE_TOP):  # Kept whole, it might not fit under the heading.
                if depth < _FIRST_LINE:
                    set_paragraph(heading, w("pageBreakBefore"))
                return
            set_paragraph(line, w("keepLines"))
            if height > page.text_height * _TIED:
                return
            set_paragraph(line, w("keepNext"))


def _first_of_each_row(table: Element) -> Iterator[Element]:
    for row in find_every(table, "tr"):
        yield from islice(row.iter(f"{W}p"), 1)


def _section_starts(parts: Parts) -> dict[Element, Element]:
    """The first paragraph of each section, with the section's properties."""
    blocks, starts = list(blocks_in(parts.body)), list[Element]()
    for before, block in zip([None, *blocks], blocks, strict=False):
        if before is None or find(before, "pPr/sectPr") is not None:
            starts += islice(block.iter(f"{W}p"), 1)
    return dict(zip(starts, parts.sections(), strict=False))


def _printed_number(page: int, sections: dict[int, Element]) -> str:
    """`sections` go by their first pages. One may count from a number of its own, and in letters."""
    offset, form = 0, "decimal"
    for first, section in sorted(sections.items()):
        if first <= page:
            numbers = find(section, "pgNumType")
            form = "decimal" if numbers is None else numbers.get(f"{W}fmt", "decimal")
            if numbers is not None and numbers.get(f"{W}start"):
                offset = length(numbers, "start") - first
    return spelled(page + offset, form)
