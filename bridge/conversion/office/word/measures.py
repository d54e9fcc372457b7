"""Reading lengths from a Word file, and estimating the room that its text takes. Lengths are in twips."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from bridge.cells.display import text_width
from bridge.ooxml.xml import Element
from bridge.word.markup import W, find, find_every

Holders = list[Element]
"""What may hold a setting, from the run or the paragraph itself to the document's defaults."""

EMU_PER_TWIP = 635
CELL_MARGIN = 108

_A4, _USUAL_CELL = (11906, 16838), 4000


@dataclass(frozen=True)
class SectionPage:
    width: int
    height: int
    left: int
    right: int
    bottom: int
    header: int
    footer: int
    """The last five are margins."""

    @classmethod
    def of(cls, section: Element) -> Self:
        width, height = (number([section], "pgSz", side) or usual for side, usual in zip("wh", _A4, strict=True))
        sides = ("left", "right", "bottom", "header", "footer")
        return cls(width, height, *(abs(number([section], "pgMar", side)) for side in sides))

    @property
    def text_width(self) -> int:
        return self.width - self.left - self.right


class Lines(NamedTuple):
    """How a paragraph's lines are set."""

    half_points: int = 21
    height: int = 260
    before: int = 0
    after: int = 0
    """The space around the paragraph."""


class Measures:
    def __init__(self) -> None:
        self.lines: dict[Element, Lines] = {}
        """By paragraph."""

    def line_count(self, paragraph: Element, width: int) -> int:
        half_characters = text_width("".join(each.text or "" for each in paragraph.iter(f"{W}t")))
        needed = half_characters * self.lines.get(paragraph, Lines()).half_points * 5
        return max(math.ceil(needed / max(width, 1)), 1) + len(find_every(paragraph, "r/br"))

    def height_of(self, block: Element, width: int) -> int:
        if block.tag == f"{W}tbl":
            return sum(map(self.height_of_row, find_every(block, "tr")))
        lines = self.lines.get(block, Lines())
        pictures = (whole_number(each.get("cy")) // EMU_PER_TWIP for each in block.iterfind(".//{*}inline/{*}extent"))
        first = max(lines.height, round(max(pictures, default=0) * 1.1))
        return first + (self.line_count(block, width) - 1) * lines.height + lines.before + lines.after

    def height_of_cell(self, cell: Element) -> int:
        return sum(self.height_of(each, room_in(cell)) for each in cell.iterchildren(f"{W}p", f"{W}tbl"))

    def height_of_row(self, row: Element) -> int:
        return max([number([row], "trPr/trHeight", "val"), *map(self.height_of_cell, unmerged_cells(row))])


def unmerged_cells(row: Element) -> list[Element]:
    return [cell for cell in find_every(row, "tc") if find(cell, "tcPr/vMerge") is None]


def room_in(cell: Element) -> int:
    is_stated = setting([cell], "tcPr/tcW", "type") == "dxa"
    return ((is_stated and number([cell], "tcPr/tcW", "w")) or _USUAL_CELL) - 2 * CELL_MARGIN


def settings(holders: Holders, path: str) -> Iterator[Element]:
    return (found for holder in holders if (found := find(holder, path)) is not None)


def setting(holders: Holders, path: str, attribute: str) -> str | None:
    """From the first that has it."""
    return next(filter(None, (each.get(W + attribute) for each in settings(holders, path))), None)


def number(holders: Holders, path: str, attribute: str) -> int:
    return whole_number(setting(holders, path, attribute))


def whole_number(text: str | None) -> int:
    """0 if there is none, or if it has a unit, as 12pt has."""
    try:
        return round(float((text or "0").removesuffix("%")))
    except ValueError:
        return 0
