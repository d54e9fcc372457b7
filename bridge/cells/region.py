"""Any set of a workbook's cells. A column's rows are the bits of one integer, so a million cost little."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area

Position = tuple[str, int, int]
"""A cell's sheet, row and column."""


def span(top: int, bottom: int) -> int:
    bottom = min(bottom, MAX_ROWS)
    return (2 << bottom) - (1 << top) if top <= bottom else 0


def flags(bits: int) -> str:
    """A 0 or a 1 for each row. Unlike a bit of a long integer, one is looked up at once."""
    return bin(bits)[:1:-1]


def consecutive(numbers: Iterable[int]) -> list[range]:
    """Rising numbers, such as those of rows, in the stretches that have no gap."""
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    return [range(run[0], run[-1] + 1) for run in ([number for _, number in group] for _, group in groups)]


def rows_of(bits: int) -> Iterator[int]:
    skipped = (bits & -bits).bit_length() - 1
    digits, at = flags(bits >> skipped) if bits else "", -1
    while (at := digits.find("1", at + 1)) >= 0:
        yield skipped + at


class Region:
    def __init__(self, positions: Iterable[Position] = ()) -> None:
        listed: dict[tuple[str, int], list[int]] = defaultdict(list)
        for sheet, row, column in positions:
            listed[sheet, column].append(row)
        self._sheets: dict[str, dict[int, int]] = defaultdict(dict)
        for (sheet, column), rows in listed.items():
            bits = bytearray(max(rows) // 8 + 1)
            for row in rows:
                bits[row // 8] |= 1 << row % 8
            self._sheets[sheet][column] = int.from_bytes(bits, "little")

    @classmethod
    def of_area(cls, sheet: str, area: Area) -> "Region":
        region = cls()
        region.add_area(sheet, area)
        return region

    def add(self, sheet: str, left: int, right: int, rows: int) -> None:
        if not rows:
            return
        columns = self._sheets[sheet]
        for column in range(left, min(right, MAX_COLUMNS) + 1):
            # Columns with the same rows share one integer.
            columns[column] = columns[column] | rows if column in columns else rows

    def add_area(self, sheet: str, area: Area) -> None:
        self.add(sheet, area.left, area.right, span(area.top, area.bottom))

    def rows(self, sheet: str, left: int = 1, right: int = MAX_COLUMNS) -> int:
        """Those that it has in any of these columns."""
        columns, union, last = self._sheets[sheet], 0, 0
        if left == right:
            return columns.get(left, 0)
        for column in range(left, right + 1) if right - left < len(columns) else columns:
            if left <= column <= right and (rows := columns.get(column, last)) is not last:
                union, last = union | rows, rows
        return union

    def rows_in(self, sheet: str, area: Area) -> int:
        rows = self.rows(sheet, area.left, area.right)
        return rows and rows & span(area.top, area.bottom)

    def columns(self, sheet: str) -> dict[int, int]:
        return self._sheets[sheet]

    def flags(self, sheet: str) -> dict[int, str]:
        spelled: dict[int, str] = {}  # Whole rows are one integer in 16,384 columns.
        for rows in self._sheets[sheet].values():
            spelled[id(rows)] = spelled.get(id(rows)) or flags(rows)
        return {column: spelled[id(rows)] for column, rows in self._sheets[sheet].items()}

    @property
    def sheets(self) -> list[str]:
        return [sheet for sheet, columns in self._sheets.items() if columns]

    def __or__(self, other: "Region") -> "Region":
        union = Region()
        for sheet, column, rows in (*self._entries(), *other._entries()):
            union.add(sheet, column, column, rows)
        return union

    def __sub__(self, other: "Region") -> "Region":
        rest = Region()
        for sheet, column, rows in self._entries():
            rest.add(sheet, column, column, rows & ~other.rows(sheet, column, column))
        return rest

    def __and__(self, other: "Region") -> "Region":
        return self - (self - other)

    def __contains__(self, position: Position) -> bool:
        sheet, row, column = position
        return bool(self.rows(sheet, column, column) >> row & 1)

    def __bool__(self) -> bool:
        """Counting the cells of a whole sheet takes long."""
        return any(self._sheets.values())

    def __len__(self) -> int:
        return sum(rows.bit_count() for _, _, rows in self._entries())

    def __iter__(self) -> Iterator[Position]:
        return ((sheet, row, column) for sheet, column, rows in self._entries() for row in rows_of(rows))

    def _entries(self) -> Iterator[tuple[str, int, int]]:
        return ((sheet, *entry) for sheet, columns in list(self._sheets.items()) for entry in columns.items())
