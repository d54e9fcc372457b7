"""Places on a sheet. Rows and columns count from 1, as users count them."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import product

from bridge.errors import Invalid

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
OPEN = sys.maxsize  # The far edge of A:C or 2:5.

_CORNER = re.compile(r"([A-Z]{1,3})?([1-9][0-9]{0,9})?")


class BadRange(Invalid):
    en = "{cell_range} is not a range of cells. Write it like A1:C3, B2, A:C or 2:5."
    zh = "{cell_range} 不是有效的单元格区域。请写成 A1:C3、B2、A:C 或 2:5 的形式。"


@dataclass(frozen=True)
class Area:
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, cell_range: str) -> "Area":
        """From A1:C3, B2, A:C, A2:C or 2:5."""
        ends = re.split("[:：]", re.sub(r"[\s$]", "", cell_range).upper())
        first, last = _CORNER.fullmatch(ends[0]), _CORNER.fullmatch(ends[-1])
        if len(ends) > 2 or not (all(ends) and first and last):
            raise BadRange(cell_range=cell_range)
        top, bottom = sorted((int(first[2] or 1), int(last[2] or OPEN)))
        left, right = sorted((column_number(first[1] or "A"), column_number(last[1]) if last[1] else OPEN))
        return cls(top, left, bottom, right)

    def __str__(self) -> str:
        return ":".join(dict.fromkeys([address(self.top, self.left), address(self.bottom, self.right)]))

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def is_one_cell(self) -> bool:
        return self.height == self.width == 1

    @property
    def is_open(self) -> bool:
        """Whether it is whole rows or whole columns."""
        return OPEN in (self.bottom, self.right)

    def overlaps(self, other: "Area") -> bool:
        meets_across = self.left <= other.right and other.left <= self.right
        return meets_across and self.top <= other.bottom and other.top <= self.bottom

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def contains(self, other: "Area") -> bool:
        return self.holds(other.top, other.left) and self.holds(other.bottom, other.right)

    def within(self, other: "Area") -> "Area | None":
        """The cells that both have."""
        top, left = max(self.top, other.top), max(self.left, other.left)
        return (
            Area(top, left, min(self.bottom, other.bottom), min(self.right, other.right))
            if self.overlaps(other)
            else None
        )

    def without(self, other: "Area") -> list["Area"]:
        """What is above the other, on either side of it and under it."""
        if not (cut := self.within(other)):
            return [self]
        around = (
            replace(self, bottom=cut.top - 1),
            replace(cut, left=self.left, right=cut.left - 1),
            replace(cut, left=cut.right + 1, right=self.right),
            replace(self, top=cut.bottom + 1),
        )
        return [each for each in around if each.height > 0 and each.width > 0]

    def moved(self, down: int, right: int) -> "Area":
        """An open edge stays open."""
        bottom, far = (edge if edge == OPEN else edge + by for edge, by in ((self.bottom, down), (self.right, right)))
        return Area(self.top + down, self.left + right, bottom, far)

    def cells(self) -> Iterator[tuple[int, int]]:
        """The row and column of each, in reading order."""
        return product(range(self.top, self.bottom + 1), range(self.left, self.right + 1))


EVERY_CELL = Area(1, 1, OPEN, OPEN)


@cache
def column_letters(number: int) -> str:
    letters = ""
    while number > 0:
        number, last = divmod(number - 1, 26)
        letters = chr(ord("A") + last) + letters
    return letters


@cache
def column_number(letters: str) -> int:
    return reduce(lambda number, letter: number * 26 + ord(letter) - ord("A") + 1, letters, 0)


def address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row}"


def row_and_column(cell: str) -> tuple[int, int]:
    """Of an address as a file has it, such as B2."""
    letters = cell.rstrip("0123456789")
    return int(cell[len(letters) :]), column_number(letters)


def prefix_for(sheet: str) -> str:
    """What goes before an address on that sheet."""
    return "'" + sheet.replace("'", "''") + "'!"


def sheet_and_cells(place: str) -> tuple[str, str]:
    """The two parts of 'Q 2'!A1:C3. The sheet is empty if none is named."""
    sheet, _, cells = place.rpartition("!")
    return sheet.strip("'").replace("''", "'"), cells
