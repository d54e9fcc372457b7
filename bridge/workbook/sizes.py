"""The widths and heights that fit what cells show. No font is at hand, so they are estimated, on the generous side."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from datetime import date
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter

from bridge.cells.address import Area, column_number
from bridge.cells.display import displayed, text_width
from bridge.cells.values import Cell, Fault, as_text, format_of
from bridge.workbook.looks import WIDEST
from bridge.workbook.sheet_xml import FILLED_CELL, attributes_of
from bridge.workbook.styles import Styles
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import Worksheet, area_of

TALLEST = 409
BUTTON_WIDTH = 2.5
"""Of a filter, in a heading."""

_WIDEST_WRAPPED, _NARROWEST, _MARGIN = 40, 4, 1.5
_LINE_SPACING, _PADDING = 1.35, 2

_Found = tuple[str, str, str, str]
"""A cell's attributes, value, text and content, as FILLED_CELL gives them."""


def width_needed(cell: Cell, style: int, styles: Styles) -> float:
    """On one line, counted as a column's width is: in digits of the workbook's usual font."""
    layout, text = styles.text_layout(style), _shown(cell)
    capitals = max(sum(map(str.isupper, line)) for line in text.split("\n"))
    scale = layout.size / styles.text_layout(0).size * (1.12 if layout.is_bold else 1.06)
    return (text_width(text) + capitals / 4) * scale + 1.5 * layout.indent + _MARGIN


def fitting_widths(workbook: Workbook, styles: Styles, sheet: Worksheet, area: Area) -> dict[int, float]:
    """For the texts in the area, and for all the numbers in its columns, which would show as #### otherwise.

    A title or a footnote, which is merged or alone in its row, is left out."""
    wide_merges = {(each.top, each.left) for each in sheet.merges() if each.width > 1}
    buttons = [area_of(each) for each in sheet.find("autoFilter") if each.get("ref")]
    buttons += [table.area for table in workbook.names.tables_on(sheet.name) if table.has_header]
    button_rows = {each.top for each in buttons}
    widths: dict[tuple[int, bool], float] = defaultdict(float)
    counts, numbers = Counter[tuple[int, bool]](), dict[object, float]()

    @lru_cache(maxsize=2**14)
    def measure(found: _Found) -> float:
        cell, style = workbook.cell_reader.cell(*found), _style_of(found)
        wraps = isinstance(cell, str) and styles.text_layout(style).wraps
        return min(width_needed(cell, style, styles), _WIDEST_WRAPPED if wraps else WIDEST)

    for row, cells in _filled_rows(workbook, sheet.name):
        for column, found in cells.items():
            if not area.left <= column <= area.right or (row, column) in wide_merges:
                continue
            if is_number := attributes_of(found[0]).get("t", "n") == "n":
                # Numbers seldom repeat, but those that are stored alike are equally wide.
                digits = found[1] or found[3].rpartition("<v>")[2]
                shape = found[0], len(digits), digits.find("."), digits.startswith("-")
                width = numbers.get(shape) or numbers.setdefault(shape, measure(found))
            elif area.holds(row, column):
                has_button = row in button_rows and any(each.top == row and each.holds(row, column) for each in buttons)
                width = measure(found) + (BUTTON_WIDTH if has_button else 0)
            else:
                continue
            key = column, len(cells) == 1 and not is_number
            widths[key], counts[key] = max(widths[key], width), counts[key] + 1
    for column, is_alone in list(widths):
        if is_alone and counts[column, True] > counts[column, False]:
            widths[column, False] = max(widths[column, False], widths[column, True])
    return {column: round(max(width, _NARROWEST), 1) for (column, alone), width in sorted(widths.items()) if not alone}


def fitting_heights(workbook: Workbook, styles: Styles, sheet: Worksheet, rows: Collection[int]) -> dict[int, float]:
    """For those of the rows that hold anything. A merged cell's text is shared out over its rows."""
    merges, width_of = {(each.top, each.left): each for each in sheet.merges()}, cache(sheet.width_of)
    heights: dict[int, float] = {}
    for row, cells in _filled_rows(workbook, sheet.name):
        for column, found in cells.items() if row in rows else ():
            area, style = merges.get((row, column)) or Area(row, column, row, column), _style_of(found)
            text = workbook.cell_reader.cell(*found) if styles.text_layout(style).wraps else ""
            width = sum(map(width_of, range(area.left, area.right + 1)))
            height = height_needed(text if isinstance(text, str) else "", style, styles, width) / area.height
            for each in range(area.top, area.bottom + 1):
                heights[each] = min(max(heights.get(each, sheet.usual_height), math.ceil(height)), TALLEST)
    return {row: height for row, height in heights.items() if row in rows}


def height_needed(text: str, style: int, styles: Styles, width: float) -> float:
    """In points, in a cell of that width."""
    layout, room, lines = styles.text_layout(style), max(width - _MARGIN / 2, 1), 1
    if layout.wraps and text:
        lines = sum(_lines(line, width_needed(line, style, styles) - _MARGIN, room) for line in text.split("\n"))
    return lines * layout.size * _LINE_SPACING + (_PADDING if lines > 1 else 0)


def _lines(text: str, width: float, room: float) -> int:
    """A line that breaks between words ends about half a word early."""
    if width <= room:
        return 1
    words = text.split()
    lost = len(text) / len(words) / 2 if text.isascii() and words else 1
    return math.ceil(width / max(room - lost, room / 2))


def _shown(cell: Cell) -> str:
    if isinstance(cell, date):
        cell = cell.replace(month=12, day=28)  # Any other day will fit too.
    if (text := displayed(cell)) is not None:
        return text + " " * min(format_of(cell).partition(";")[0].count("_"), 2)
    if isinstance(cell, float):
        return f"{cell:.10g}"
    return cell.text if isinstance(cell, Fault) else as_text(cell)


def _style_of(found: _Found) -> int:
    return int(attributes_of(found[0]).get("s", 0))


def _filled_rows(workbook: Workbook, sheet: str) -> Iterator[tuple[int, dict[int, _Found]]]:
    for chunk in workbook.chunks(sheet):
        for row, cells in groupby(FILLED_CELL.findall(chunk), itemgetter(1)):
            yield int(row), {column_number(cell[0]): cell[2:] for cell in cells if any(cell[3:])}
