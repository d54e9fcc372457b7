"""Text that can be searched and copied but not seen, laid over a picture of the same words."""

import math
from collections.abc import Iterable

from pypdf import Transformation
from pypdf.generic import DictionaryObject

from bridge.ocr.result import PlacedText
from bridge.pdf.writing.canvas import Area, Canvas
from bridge.pdf.writing.fonts import ASCENT, DESCENT, Font


def add_text_layer(page: DictionaryObject, lines: Iterable[PlacedText], font: Font, area: Area | None = None) -> None:
    """The corners are shares of the picture, which fills `area` or else the page."""
    canvas = Canvas(page)
    area = area or canvas.area
    for text, corners in lines:
        top, _, end, start = ((area.left + x * area.width, area.top - y * area.height) for x, y in corners)
        length, height = math.dist(start, end), math.dist(start, top)
        if not (length and height and (width := font.width(text, size := height / (ASCENT + DESCENT)))):
            continue
        angle = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
        with canvas.transformed(Transformation().scale(length / width, 1).rotate(angle).translate(*start)):
            canvas.invisible_text(text, DESCENT * size, font, size)
    canvas.finish()
