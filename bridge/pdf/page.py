"""What is drawn on one page of a PDF."""

from contextlib import closing

import pypdfium2 as pdfium

from bridge.layout.geometry import Fragment, is_vertical, upright
from bridge.layout.page import Page
from bridge.pdf.annotations import annotations_of, struck_out_on
from bridge.pdf.characters import characters_by_angle, fragments_of, is_garbled
from bridge.pdf.graphics import graphics_of
from bridge.pdf.strikes import mark_struck

_STAMP_CHARACTERS = 60  # A scanner may add its name, a date or a page number as text.
_WATERMARK_CHARACTERS = 300
_OUTLINED_CHARACTERS = 20


def read_page(page: pdfium.PdfPage) -> Page:
    with closing(page.get_textpage()) as text:
        is_unreadable = is_garbled(text)
        characters = {} if is_unreadable else characters_by_angle(text)
    # A watermark may have more characters than a cover or a scan.
    angles = [angle for angle in characters if angle % 90 == 0 or len(characters[angle]) > _WATERMARK_CHARACTERS]
    angle = max(angles, key=lambda angle: len(characters[angle]), default=0)
    box, graphics = upright(page.get_bbox(), angle), graphics_of(page, angle)
    annotations, written = list(annotations_of(page, angle)), characters.pop(angle, [])
    rules = mark_struck(written, graphics.rules, list(struck_out_on(page, angle)))
    fragments = list(fragments_of(written, list(filter(is_vertical, rules))))
    fragments += [Fragment(each.text, each.box, len(written)) for each in annotations if not each.is_comment]
    slanted = (fragment.text for others in characters.values() for fragment in fragments_of(others, []))
    share = graphics.picture_area / (box.width * box.height or 1)
    is_mostly_picture = share > 1 / 4 and len(written) < _STAMP_CHARACTERS
    is_only_graphics = not written and (graphics.picture_area > 0 or graphics.shapes > _OUTLINED_CHARACTERS)
    comments = [each.text for each in annotations if each.is_comment]
    is_scan = is_unreadable or is_mostly_picture or is_only_graphics
    asides = list(dict.fromkeys(slanted))
    return Page(box, fragments, rules, asides, comments, is_scan, picture_share=share, shading=graphics.shading)
