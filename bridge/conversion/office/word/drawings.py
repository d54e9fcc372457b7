"""Shapes, lines and objects in a Word file that the converter drops."""

import re
from collections.abc import Iterator

from bridge.conversion.office.word.measures import (
    whole_number,
)
from bridge.notes import Phrase, phrase
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.word.file import WordFile
from bridge.word.markup import VALUE, W, ancestor, find_every, w
from bridge.word.properties import properties_of, property_of

_LINE_ENDS = re.compile(r"[-\d.]+[a-z]*,([-\d.]+)[a-z]*")
_OBJECTS = phrase("embedded objects", "嵌入的对象")
_SHAPES = phrase("shapes, WordArt or watermarks of Word's older kind", "旧式的形状、艺术字或水印")
_IMPORTED = phrase("a part that Word imports on opening the file", "Word 打开文件时才导入的内容")
_VERTICAL = phrase("the direction of vertical text", "竖排文字的方向")
_RULES_IN_CELLS = phrase("lines around paragraphs in cells", "单元格内段落的框线")
_DIAGONALS = phrase("diagonal lines in cells", "单元格中的斜线")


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
    if any(each.get(VALUE) not in ("nil", "none") for each in root.iter(f"{W}tl2br", f"{W}tr2bl")):
        yield _DIAGONALS
    if any(each.get(VALUE) not in ("nil", "none") for each in find_every(root, ".//tc/p/pPr/pBdr/*")):
        yield _RULES_IN_CELLS
    if next(root.iter(f"{W}altChunk"), None) is not None:
        yield _IMPORTED


def _is_a_fallback(element: Element) -> bool:
    return next(element.iterancestors("{*}Fallback"), None) is not None
