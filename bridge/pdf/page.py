"""One page, from what is drawn on it to its passages."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import pypdfium2 as pdfium

from bridge.passages.text import hyphenated_ends
from bridge.pdf.annotations import annotations_of
from bridge.pdf.characters import characters_by_angle, fragments_of, is_garbled
from bridge.pdf.geometry import Box, Fragment, upright
from bridge.pdf.graphics import graphics_of
from bridge.pdf.layout import Block, blocks_of
from bridge.pdf.ruled_tables import is_vertical, ruled_tables_of

_STAMP_CHARACTERS = 60  # A scanner may add its name, a date or a page number as text.
_WATERMARK_CHARACTERS = 300
_OUTLINED_CHARACTERS = 20
_USUAL_MARGIN = 0.2  # The widest, as a share of the page.


@dataclass(frozen=True)
class Page:
    box: Box
    blocks: list[Block]
    comments: list[str]
    is_scan: bool
    line_ends: list[str]


def read_page(page: pdfium.PdfPage) -> Page:
    with closing(page.get_textpage()) as text:
        is_unreadable = is_garbled(text)
        characters = {} if is_unreadable else characters_by_angle(text)
    # A watermark may have more characters than a cover or a scan.
    angles = [angle for angle in characters if angle % 90 == 0 or len(characters[angle]) > _WATERMARK_CHARACTERS]
    angle = max(angles, key=lambda angle: len(characters[angle]), default=0)
    box, graphics = upright(page.get_bbox(), angle), graphics_of(page, angle)
    annotations, written = list(annotations_of(page, angle)), characters.pop(angle, [])
    fragments = list(fragments_of(written, list(filter(is_vertical, graphics.rules))))
    fragments += [Fragment(each.text, each.box, len(written)) for each in annotations if not each.is_comment]
    blocks = list(_blocks(fragments, graphics.rules, box.right - box.width * _USUAL_MARGIN))
    # Watermarks and text up the side, which would otherwise fall among the lines that they cross.
    slanted = (fragment.text for others in characters.values() for fragment in fragments_of(others, []))
    blocks += [Block(text, box) for text in dict.fromkeys(slanted)]
    is_mostly_picture = graphics.picture_area > box.width * box.height / 4 and len(written) < _STAMP_CHARACTERS
    is_only_graphics = not written and (graphics.picture_area > 0 or graphics.shapes > _OUTLINED_CHARACTERS)
    comments = [each.text for each in annotations if each.is_comment]
    line_ends = hyphenated_ends(fragment.text for fragment in fragments)
    return Page(box, blocks, comments, is_unreadable or is_mostly_picture or is_only_graphics, line_ends)


def _blocks(fragments: list[Fragment], rules: list[Box], margin: float) -> Iterator[Block]:
    tables = []
    for table in ruled_tables_of(rules):
        tables.append((table, [fragment for fragment in fragments if table.box.holds_centre_of(fragment.box)]))
        fragments = [fragment for fragment in fragments if not table.box.holds_centre_of(fragment.box)]
    for table, within in sorted(tables, key=lambda pair: pair[0].box.top):
        yield from blocks_of([fragment for fragment in fragments if fragment.box.y < table.box.top], margin)
        yield from table.blocks(within)
        fragments = [fragment for fragment in fragments if fragment.box.y >= table.box.top]
    yield from blocks_of(fragments, margin)
