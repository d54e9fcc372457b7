"""Whether the text of a shape or a table fits, and shrinking it until it does. Lengths are in EMU.

A smaller size is written on each run, since programs disagree about PowerPoint's own "shrink on overflow".
"""

from collections.abc import Iterator, Sequence
from math import ceil, floor, inf

from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.slides.measuring.inheritance import POINT, TextStyle
from bridge.slides.measuring.lines import Paragraph
from bridge.slides.text import pieces_of

LEAST_SCALE = 0.6
LEAST_SIZE = 10  # In points. Nothing smaller can be read across a room.

_STEP = 0.05
_CELL_MARGINS = {"marL": 91_440, "marR": 91_440, "marT": 45_720, "marB": 45_720}


def text_size(shape: BaseShape, scale: float = 1) -> tuple[int, int]:
    """The width and height that its text needs, with the insets. Text that wraps is as wide as its longest word."""
    style = TextStyle.of(shape)
    return _size(style, _paragraphs(style, shape.element), _room(shape, style)[0], scale)


def fit_text(shape: BaseShape, room: tuple[int, int] | None = None, least_scale: float = LEAST_SCALE) -> bool:
    """Shrink its text no more than it must to fit the shape, or else this width and height.

    False if it overflows even at the smallest reasonable size, at which it is then left.
    """
    style = TextStyle.of(shape)
    paragraphs = _paragraphs(style, shape.element)
    width, height = room or _room(shape, style)
    fits, scale = True, 1.0
    for scale in scales(paragraphs, least_scale):
        needed_width, needed_height = _size(style, paragraphs, width, scale)
        if fits := needed_width <= width and needed_height <= height:
            break
    for paragraph in xml.find_all(shape.element, "txBody", "p"):
        resize(paragraph, style, scale)
    return fits


def row_heights(frame: GraphicFrame, scale: float = 1) -> list[int]:
    """What each row of a table needs for its text, whatever height it has now."""
    style = TextStyle.of(frame)
    widths = [int(column.get("w", 0)) for column in frame.element.findall(".//{*}gridCol")]
    heights = [0] * len(frame.table.rows)
    for row, column, cell, is_bold in _cells(frame):
        settings = {name: value for each in xml.find_all(cell, "tcPr") for name, value in each.items()}
        left, right, top, bottom = (int(settings.get(name, usual)) for name, usual in _CELL_MARGINS.items())
        width = sum(widths[column : column + int(cell.get("gridSpan", 1))]) - left - right
        needed = height_of(_paragraphs(style, cell, is_bold=is_bold), width, scale) + top + bottom
        spanned = range(len(heights))[row : row + int(cell.get("rowSpan", 1))]
        for at in spanned:
            heights[at] = max(heights[at], ceil(needed / len(spanned)))
    return heights


def fit_table(frame: GraphicFrame, height: int, least_scale: float = LEAST_SCALE) -> bool:
    """Give each row the height that its text needs. To keep the table within `height`, rows first lose their spare
    room, and then the text shrinks. False if it is too tall even so."""
    style, rows = TextStyle.of(frame), list(frame.table.rows)
    paragraphs = [each for _, _, cell, _ in _cells(frame) for each in _paragraphs(style, cell) if each.text]
    needed: list[int] = []
    scale = 1.0
    for scale in scales(paragraphs, least_scale):
        if sum(needed := row_heights(frame, scale)) <= height:
            break
    spare = [max(row.height - least, 0) for row, least in zip(rows, needed, strict=True)]
    kept = min(max(height - sum(needed), 0) / (sum(spare) or 1), 1)
    for row, least, extra in zip(rows, needed, spare, strict=True):
        if (fitted := least + floor(extra * kept)) != row.height:
            row.height = fitted
    for paragraph in frame.element.findall(".//{*}tc/{*}txBody/{*}p"):
        resize(paragraph, style, scale)
    return sum(needed) <= height


def height_of(paragraphs: Sequence[Paragraph], width: float, scale: float = 1) -> int:
    """PowerPoint leaves out the space before the first."""
    points = sum(paragraph.height(width / POINT, scale) for paragraph in paragraphs)
    return ceil((points - sum(first.before.at(first.size * scale) for first in paragraphs[:1])) * POINT)


def scales(paragraphs: Sequence[Paragraph], least_scale: float) -> list[float]:
    """Those to try, from 1 down."""
    least = max(least_scale, LEAST_SIZE / max((paragraph.size for paragraph in paragraphs), default=LEAST_SIZE))
    return [1 - step * _STEP for step in range(max(floor(round((1 - least) / _STEP, 6)), 0) + 1)]


def resize(paragraph: Element, style: TextStyle, scale: float) -> None:
    """To half a point, and never above what was measured."""
    if scale == 1:
        return
    unscaled = TextStyle([], style.lists, style.theme)  # The frame's own fontScale goes on applying.
    drawing = xml.Namespace(xml.namespace_of(paragraph), "a")
    pieces = pieces_of(paragraph)
    runs = unscaled.paragraph(paragraph).runs
    for piece in pieces:
        if not xml.find_all(piece, "rPr"):
            piece.insert(0, drawing("rPr"))
    if not pieces and not xml.find_all(paragraph, "endParaRPr"):
        paragraph.append(drawing("endParaRPr"))
    settings = [*(piece[0] for piece in pieces), *xml.find_all(paragraph, "endParaRPr")]
    for each, run in zip(settings, [*runs, runs[-1]], strict=False):
        each.set("sz", str(max(floor(round(run.size * scale * 2, 6)) * 50, 100)))


def _paragraphs(style: TextStyle, holder: Element, *, is_bold: bool = False) -> list[Paragraph]:
    return [style.paragraph(each, is_bold=is_bold) for each in xml.find_all(holder, "txBody", "p")]


def _room(shape: BaseShape, style: TextStyle) -> tuple[int, int]:
    """Along the lines, and across them."""
    width, height = int(shape.width or 0), int(shape.height or 0)
    return (width, height) if style.frame_setting("vert") in (None, "horz") else (height, width)


def _size(style: TextStyle, paragraphs: Sequence[Paragraph], width: int, scale: float) -> tuple[int, int]:
    across, down = style.insets
    if style.frame_setting("wrap") == "none":
        widest = max((paragraph.width(scale) for paragraph in paragraphs), default=0)
        return ceil(widest * POINT) + across, height_of(paragraphs, inf, scale) + down
    columns = int(style.frame_setting("numCol") or 1)
    room = (width - across - int(style.frame_setting("spcCol") or 0) * (columns - 1)) / columns
    widest = max((paragraph.widest_word(scale) for paragraph in paragraphs), default=0) * POINT
    # A word that is far too long, such as a web address, may as well be cut.
    widest = room if widest * LEAST_SCALE / scale > room else widest
    return floor(widest) + across, ceil(height_of(paragraphs, room, scale) / columns) + down


def _cells(frame: GraphicFrame) -> Iterator[tuple[int, int, Element, bool]]:
    """Each that is not merged away, with its row and column, and whether the table's style may make it bold."""
    table, rows = frame.table, frame.element.findall(".//{*}tr")
    for row, cells in enumerate(xml.find_all(each, "tc") for each in rows):
        is_bold_row = (table.first_row and row == 0) or (table.last_row and row == len(rows) - 1)
        for column, cell in enumerate(cells):
            if not (xml.is_on([cell], "hMerge") or xml.is_on([cell], "vMerge")):
                yield row, column, cell, is_bold_row or (table.first_col and column == 0)
