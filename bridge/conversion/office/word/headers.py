"""A Word file's headers and footers. The converter knows far less of them than of the text between them."""

import posixpath
import re
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from bridge.conversion.office.print_copy import Draw
from bridge.conversion.office.word.measures import (
    CELL_MARGIN,
    Measures,
    SectionPage,
    number,
    room_in,
    setting,
    whole_number,
)
from bridge.conversion.office.word.tables import float_at
from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.package import LINK_ID, links_part
from bridge.ooxml.xml import Element
from bridge.word.fields import fields_in
from bridge.word.file import WordFile
from bridge.word.markup import (
    VALUE,
    W,
    ancestor,
    content_type,
    find,
    find_every,
    is_on,
    text_element,
    value_of,
    w,
)
from bridge.word.properties import properties_of, set_property
from bridge.word.stories import WordTable

_References = list[tuple[Element | None, Element]]
"""To headers and footers, each with its section."""

_PAGE_FIELDS = ("PAGE", "NUMPAGES", "SECTIONPAGES")
_ONE_LINE = 600  # Twips, at the most.
_LEADING = 45  # Twips. A frame's text starts this much higher than other text.


class Placing(NamedTuple):
    """Where a header or a footer is used."""

    page: SectionPage
    is_for_even_pages: bool
    number_format: str | None


def give_each_its_placing(file: WordFile, package: EditablePackage) -> dict[str, Placing]:
    """By part. A header that serves pages of several kinds, such as upright and landscape, is copied for each."""
    parts = file.linked("header", "footer")
    latest: dict[tuple[str, str], str] = {}  # A section without its own has those of the one before.
    links: dict[tuple[str, Placing], str] = {}
    placings: dict[str, Placing] = {}
    for section in file.body.root.iter(f"{W}sectPr"):
        own = [*section.iterchildren(f"{W}headerReference", f"{W}footerReference")]
        latest |= {(xml.local_name(each), each.get(f"{W}type", "default")): each.get(LINK_ID, "") for each in own}
        xml.remove(own)
        for (name, kind), link in latest.items():
            if (part := parts.get(link)) is None:
                continue
            placing = Placing(SectionPage.of(section), kind == "even", setting([section], "pgNumType", "fmt"))
            if (part, placing) not in links:
                used, links[part, placing] = _copy_of(part, package, file.main) if part in placings else (part, link)
                placings[used] = placing
            section.insert(0, w(name, type=kind))
            section[0].set(LINK_ID, links[part, placing])
    file.reread_links()
    return placings


def _copy_of(part: str, package: EditablePackage, main: str) -> tuple[str, str]:
    kind = "header" if xml.local_name(package.xml(part)) == "hdr" else "footer"
    pattern = posixpath.join(posixpath.dirname(part), f"{kind}{{}}.xml")
    copy, link = package.add(main, kind, pattern, content_type(kind), xml.copy(package.xml(part)))
    if links_part(part) in package:
        package.put(links_part(copy), package.read(links_part(part)))
    return copy, link


def restate_page_fields(header: Element, placing: Placing) -> None:
    """In runs of their own, since beside a table the converter misses a simple field. It prints - 1 - as 1, too."""
    for field in (each for each in fields_in(header) if each.kind in _PAGE_FIELDS and not each.outer):
        instruction, texts = w("instrText"), field.unlink()
        instruction.text = field.instruction
        begin, separate, end = (w("fldChar", fldCharType=kind) for kind in ("begin", "separate", "end"))
        pieces = [begin, instruction, separate, text_element("1"), end]
        if field.kind == "PAGE" and placing.number_format == "numberInDash":
            pieces = [text_element("- "), *pieces, text_element(" -")]
        for run in list(texts[0].iterancestors(f"{W}r"))[:1]:
            looks = find_every(run, "rPr")
            later = w("r", *map(xml.copy, looks), *texts[0].itersiblings())
            for new in reversed([*(w("r", *map(xml.copy, looks), piece) for piece in pieces), later]):
                run.addnext(new)
        xml.remove(texts)


def lay_out(header: Element, page: SectionPage, measures: Measures) -> int:
    """Gives its height. The converter would draw a table over the paragraphs, so with one each is given its place."""
    blocks = [
        each for each in header.iter(f"{W}p", f"{W}tbl") if next(each.iterancestors(f"{W}p", f"{W}tbl"), None) is None
    ]
    blocks = [each for each in blocks if find(each, "pPr/framePr") is None and find(each, "tblPr/tblpPr") is None]
    if all(each.tag == f"{W}p" for each in blocks):
        return sum(measures.height_of(each, page.text_width) for each in blocks if _shows_something(each))
    heights = [measures.height_of(each, page.text_width) for each in blocks]
    start = page.header if header.tag == f"{W}hdr" else page.height - page.footer - sum(heights)
    for block, top in zip(blocks, accumulate(heights, initial=start), strict=False):
        if block.tag == f"{W}tbl":
            float_at(block, top)
            _lift_page_numbers(block, top, page, measures)
        elif _shows_something(block):
            _put_in_a_frame(block, page.left, top, page.text_width)
    return sum(heights)


def _lift_page_numbers(table: Element, top: int, page: SectionPage, measures: Measures) -> None:
    """In a table the converter prints the same number on every page, so the paragraph is laid over its cell."""
    edges = list(accumulate((number([each], ".", "w") for each in find_every(table, "tblGrid/gridCol")), initial=0))
    spare = page.text_width - edges[-1]
    left = page.left + {"center": spare // 2, "right": spare}.get(value_of(table, "tblPr/jc") or "", 0)
    for row, cells in zip(find_every(table, "tr"), WordTable(table).rows(), strict=False):
        height = measures.height_of_row(row)
        set_property(properties_of(row), w("trHeight", val=height, hRule="exact"))
        for cell, column, span, _ in cells:
            start, end = (edges[min(at, len(edges) - 1)] for at in (column, column + span))
            share = {"center": 0.5, "bottom": 1}.get(value_of(cell, "tcPr/vAlign") or "", 0)
            down = top + round(max(height - measures.height_of_cell(cell), 0) * share)
            for paragraph in find_every(cell, "p"):
                if any(field.kind in _PAGE_FIELDS for field in fields_in(paragraph)):
                    table.addnext(lifted := xml.copy(paragraph))
                    _put_in_a_frame(lifted, left + start + CELL_MARGIN, down, max(end - start - 2 * CELL_MARGIN, 1000))
                    xml.remove(each for each in paragraph if each.tag != f"{W}pPr")
                down += measures.height_of(paragraph, room_in(cell))
        top += height


def _put_in_a_frame(paragraph: Element, left: int, top: int, width: int) -> None:
    set_property(
        properties_of(paragraph), w("framePr", w=width, hAnchor="page", vAnchor="page", x=left, y=top + _LEADING)
    )


def _shows_something(paragraph: Element) -> bool:
    return next(paragraph.iter(f"{W}t", "{*}inline"), None) is not None


def make_room(file: WordFile, heights: dict[str, int]) -> None:
    """Word moves the text down under a tall header, such as one with a logo. `heights` are by part."""
    parts = file.linked("header", "footer")
    for section in file.body.root.iter(f"{W}sectPr"):
        for edge, kind in (("top", "header"), ("bottom", "footer")):
            own = (parts.get(each.get(LINK_ID, ""), "") for each in find_every(section, f"{kind}Reference"))
            height = max((heights.get(part, 0) for part in own), default=0)
            for margins in find_every(section, "pgMar"):
                needed = whole_number(margins.get(W + kind)) + height
                if height > _ONE_LINE and 0 <= whole_number(margins.get(W + edge)) < needed:
                    margins.set(W + edge, str(needed))


def take_out_of_boxes(header: Element, *, is_for_even_pages: bool) -> None:
    """WPS puts a page number in a text box, which the converter drops from a header or a footer."""
    for box in list(header.iter(f"{W}txbxContent")):
        drawing = next(box.iterancestors(f"{W}drawing", f"{W}pict"), None)
        if drawing is None or (host := ancestor(drawing, "p")) is None:
            continue
        in_older_form = re.search(r"mso-position-horizontal:(\w+)", " ".join(each.get("style", "") for each in drawing))
        side = drawing.findtext(".//{*}positionH/{*}align") or (in_older_form and in_older_form[1])
        if side in ("inside", "outside"):
            side = "left" if (side == "outside") == is_for_even_pages else "right"
        for paragraph in find_every(box, "p"):
            if side in ("left", "center", "right"):
                set_property(properties_of(paragraph), w("jc", val=side))
            host.addprevious(paragraph)
        xml.remove([drawing])
        if next(host.iter(f"{W}t", f"{W}drawing", f"{W}pict"), None) is None:
            xml.remove([host])


def take_out_even_headers(file: WordFile, package: EditablePackage, draw: Draw) -> Callable[[], bytes | None]:
    """The converter gives every page the odd pages' header, so even pages come from a second copy.
    Gives what draws that copy, if one is needed."""
    references = list(file.body.root.iter(f"{W}headerReference", f"{W}footerReference"))
    even = [(each.getparent(), each) for each in references if each.get(f"{W}type") == "even"]
    switches = find_every(file.settings, "evenAndOddHeaders")
    is_used = any(is_on(each.get(VALUE, "1")) for each in switches)
    xml.remove([*switches, *(reference for _, reference in even)])
    usual = [(each.getparent(), each) for each in references if each.get(f"{W}type") == "default"]

    def draw_with_them() -> bytes | None:
        if not (is_used and even):
            return None
        _exchange(usual, even)
        pdf = draw(package, "docx")
        _exchange(even, usual)
        return pdf

    return draw_with_them


def first_page_number(file: WordFile) -> int:
    starts = (
        each.get(f"{W}start") for each in next(file.body.root.iter(f"{W}sectPr"), w("sectPr")).iter(f"{W}pgNumType")
    )
    return whole_number(next(starts, None) or "1")


def _exchange(old: _References, new: _References) -> None:
    xml.remove(reference for _, reference in old)
    for section, reference in new:
        reference.set(f"{W}type", "default")
        if section is not None:
            section.insert(0, reference)


def parts_sure_to_print(file: WordFile) -> set[str]:
    """A header for even pages, or for all but the first, may have no page to go on."""
    parts = {file.main, *file.linked("footnotes", "endnotes").values()}
    margins = file.linked("header", "footer")
    for section in file.body.root.iter(f"{W}sectPr"):
        kind = "first" if is_on(value_of(section, "titlePg")) else "default"
        parts |= {margins.get(each.get(LINK_ID, ""), "") for each in section if each.get(f"{W}type") == kind}
    return parts
