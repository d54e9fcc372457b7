"""Room on the page, where the converter would draw one thing over another."""

import math
import re
from collections.abc import Iterator
from itertools import accumulate, groupby

from bridge.cells.display import text_width
from bridge.conversion.office.word.formats import whole_number
from bridge.notes import Phrase, phrase
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.word.file import WordFile
from bridge.word.markup import VALUE, W, ancestor, find, find_every, replace, w
from bridge.word.properties import properties_of, property_of, remove_properties, set_property

_EMU_PER_TWIP = 635
_LINE, _HALF_CHARACTER = 260, 105  # Twips, of text in the usual size.
_USUAL_CELL = 4000
_LONGEST_ROW, _PORTION = 20, 5  # Lines.
_LINE_ENDS = re.compile(r"[-\d.]+[a-z]*,([-\d.]+)[a-z]*")
_OBJECTS = phrase("embedded objects", "嵌入的对象")
_SHAPES = phrase("shapes, WordArt or watermarks of Word's older kind", "旧式的形状、艺术字或水印")
_IMPORTED = phrase("a part that Word imports on opening the file", "Word 打开文件时才导入的内容")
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


def let_full_rows_grow(root: Element) -> None:
    """Word cuts off what does not fit in a row of exact height."""
    for height in root.iter(f"{W}trHeight"):
        if height.get(f"{W}hRule") == "exact" and (row := ancestor(height, "tr")) is not None:
            cells = (cell for cell in find_every(row, "tc") if find(cell, "tcPr/vMerge") is None)
            if (lines := max(map(_lines_in, cells), default=0)) > 1 and lines * _LINE > whole_number(height.get(VALUE)):
                height.set(f"{W}hRule", "atLeast")


def split_long_rows(root: Element) -> None:
    """The converter can't continue a row on the next page. Several rows with no lines between them look the same."""
    for row in list(root.iter(f"{W}tr")):
        cells = find_every(row, "tc")
        if max(map(_lines_in, cells), default=0) <= _LONGEST_ROW or row.find(f".//{W}tbl") is not None:
            continue
        remove_properties(properties_of(row), "trHeight", "tblHeader")
        portions = [_portions(cell) for cell in cells]
        xml.remove(paragraph for cell in cells for paragraph in find_every(cell, "p"))
        rows = [xml.copy(row) for _ in range(max(map(len, portions)))]
        for at, new in enumerate(rows):
            for cell, own in zip(find_every(new, "tc"), portions, strict=True):
                cell.extend(own[at] if at < len(own) else [w("p")])
                _continue(cell, is_first=at == 0, is_last=at == len(rows) - 1)
        replace(row, *rows)


def _portions(cell: Element) -> list[list[Element]]:
    paragraphs = find_every(cell, "p")
    starts = accumulate((_lines_of(each, cell) for each in paragraphs), initial=0)
    groups = groupby(zip(starts, paragraphs, strict=False), lambda pair: pair[0] // _PORTION)
    return [[paragraph for _, paragraph in group] for _, group in groups]


def _continue(cell: Element, *, is_first: bool, is_last: bool) -> None:
    properties = properties_of(cell)
    remove_properties(properties, "vAlign")
    for side in ["top"] * (not is_first) + ["bottom"] * (not is_last):
        xml.remove(find_every(borders := property_of(properties, "tcBorders"), side))
        borders.append(w(side, val="nil"))
    for merged in () if is_first else find_every(properties, "vMerge"):
        merged.set(VALUE, "continue")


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
    if next(root.iter(f"{W}altChunk"), None) is not None:
        yield _IMPORTED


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
    return sum(_lines_of(paragraph, cell) for paragraph in find_every(cell, "p"))


def _lines_of(paragraph: Element, cell: Element) -> int:
    widths = (each for each in find_every(cell, "tcPr/tcW") if each.get(f"{W}type") == "dxa")
    room = next((whole_number(each.get(f"{W}w")) for each in widths), 0) or _USUAL_CELL
    return math.ceil(text_width("".join(each.text or "" for each in paragraph.iter(f"{W}t"))) * _HALF_CHARACTER / room)
