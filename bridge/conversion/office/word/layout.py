"""Room on the page, where the converter would draw one thing over another."""

import math
import re
from collections.abc import Iterator

from bridge.cells.display import text_width
from bridge.conversion.office.word.formats import whole_number
from bridge.notes import Phrase, phrase
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.word.file import WordFile
from bridge.word.markup import VALUE, W, ancestor, find, find_every, w
from bridge.word.properties import properties_of, property_of

_EMU_PER_TWIP = 635
_LINE, _HALF_CHARACTER = 260, 105  # Twips, of text in the usual size.
_LINE_ENDS = re.compile(r"[-\d.]+[a-z]*,([-\d.]+)[a-z]*")
_OBJECTS = phrase("embedded objects", "嵌入的对象")
_SHAPES = phrase("shapes, WordArt or watermarks of Word's older kind", "旧式的形状、艺术字或水印")
_VERTICAL = phrase("the direction of vertical text", "竖排文字的方向")


def make_room_for_headers(file: WordFile) -> None:
    """Word moves the text down under a tall header, such as one with a logo."""
    parts = file.linked("header", "footer")
    heights = {"top": 0, "bottom": 0}  # A section without its own has those of the one before.
    for section in file.body.root.iter(f"{W}sectPr"):
        for edge, kind in (("top", "header"), ("bottom", "footer")):
            own = [
                parts[link] for each in find_every(section, f"{kind}Reference") if (link := each.get(LINK_ID)) in parts
            ]
            heights[edge] = max((_height_of(file.package.xml(part)) for part in own), default=heights[edge])
            for margins in find_every(section, "pgMar"):
                needed = whole_number(margins.get(W + kind)) + heights[edge]
                if heights[edge] > _LINE and 0 <= whole_number(margins.get(W + edge)) < needed:
                    margins.set(W + edge, str(needed))


def let_full_rows_grow(root: Element) -> None:
    """Word cuts off what does not fit in a row of exact height."""
    for height in root.iter(f"{W}trHeight"):
        if height.get(f"{W}hRule") == "exact" and (row := ancestor(height, "tr")) is not None:
            cells = (cell for cell in find_every(row, "tc") if find(cell, "tcPr/vMerge") is None)
            if (lines := max(map(_lines_in, cells), default=0)) > 1 and lines * _LINE > whole_number(height.get(VALUE)):
                height.set(f"{W}hRule", "atLeast")


def draw_lines_as_borders(root: Element) -> None:
    """A level line in Word's older kind of drawing, such as the red one under a letterhead, would be dropped."""
    for line in list(root.iter("{urn:schemas-microsoft-com:vml}line")):
        ends = [_LINE_ENDS.fullmatch(line.get(name, "")) for name in ("from", "to")]
        paragraph, drawing = ancestor(line, "p"), line.getparent()
        if paragraph is None or drawing is None or drawing.tag != f"{W}pict" or _is_a_fallback(drawing):
            continue
        if ends[0] and ends[1] and abs(float(ends[0][1]) - float(ends[1][1])) < 2:
            colour = line.get("strokecolor", "").replace("red", "#FF0000").split(" ")[0].lstrip("#")
            eighths = whole_number(line.get("strokeweight", "1").removesuffix("pt")) * 8 or 6
            border = w("bottom", val="single", sz=eighths, color=colour if len(colour) == 6 else "auto")
            property_of(properties_of(paragraph), "pBdr").append(border)
            xml.remove([drawing])


def not_drawn(root: Element, file: WordFile, part: str) -> Iterator[Phrase]:
    """What the converter drops without a word."""
    pictures = {link.id for link in file.package.links(part) if link.part.lower().endswith((".png", ".jpg", ".jpeg"))}
    for drawing in (each for each in root.iter(f"{W}object", f"{W}pict") if not _is_a_fallback(each)):
        shown = [each.get(LINK_ID) in pictures for each in drawing.iter("{*}imagedata")]
        if not any(shown) and next(drawing.iter(f"{W}txbxContent"), None) is None:
            yield _OBJECTS if drawing.tag == f"{W}object" else _SHAPES
    if any(each.get(VALUE, "lrTb") not in ("lrTb", "lrTbV", "tb") for each in root.iter(f"{W}textDirection")):
        yield _VERTICAL


def _is_a_fallback(element: Element) -> bool:
    return next(element.iterancestors("{*}Fallback"), None) is not None


def _height_of(header: Element) -> int:
    """The converter gives a picture a line of its own."""
    height = 0
    for paragraph in find_every(header, "p"):
        pictures = [int(each.get("cy", 0)) // _EMU_PER_TWIP for each in paragraph.iterfind(".//{*}inline/{*}extent")]
        has_text = any(each.text for each in paragraph.iterfind(f"{W}r/{W}t"))
        height += sum(pictures) + _LINE * (has_text + bool(pictures))
    return height


def _lines_in(cell: Element) -> int:
    widths = (each for each in find_every(cell, "tcPr/tcW") if each.get(f"{W}type") == "dxa")
    room = next((whole_number(each.get(f"{W}w")) for each in widths), 0) or math.inf
    texts = ("".join(each.text or "" for each in paragraph.iter(f"{W}t")) for paragraph in find_every(cell, "p"))
    return sum(max(math.ceil(text_width(text) * _HALF_CHARACTER / room), 1) for text in texts if text)
