"""What inserting rows does to the references to a sheet's cells."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from bridge.cells.address import MAX_ROWS, Area
from bridge.formulas.tokens import Token, spelled, tokens_of

_DIGITS = re.compile("[0-9]+")


@dataclass(frozen=True)
class Insertion:
    sheet: str
    row: int
    """The first that moves down."""
    count: int

    def moved(self, row: int) -> int:
        return min(row + self.count, MAX_ROWS) if row >= self.row else row

    def origin(self, row: int) -> int | None:
        """Where a row was before, unless it is new."""
        return row if row < self.row else row - self.count if row >= self.row + self.count else None

    def area(self, area: Area) -> Area:
        return replace(area, top=self.moved(area.top), bottom=self.moved(area.bottom))

    def formula(self, text: str, sheet: str) -> str:
        """`sheet` is the one that the formula stands on."""
        return _with_rows(text, sheet, self.sheet, lambda _, rows: list(map(self.moved, rows)))


def stretched(text: str, sheet: str, new_rows: range, *, only_fixed: bool = False) -> str:
    """With each range that ends just above its sheet's new rows, or among them, taking them all in.

    A range is fixed if its last row has a $, so that it ends there whichever row the formula is filled into."""

    def stretch(area: str, rows: list[int]) -> list[int]:
        is_due = rows[1:] and rows[0] <= new_rows.start <= rows[1] + 1 <= new_rows.stop
        return [rows[0], new_rows[-1]] if is_due and (not only_fixed or area.endswith(f"${rows[1]}")) else rows

    return _with_rows(text, sheet, sheet, stretch)


def lengthened(text: str, sheet: str, target: str, records: Area, last_row: int, *, only_fixed: bool = False) -> str:
    """For a formula that stands apart from a table on `target`: each range of all its `records` ends at `last_row`."""

    def is_due(cells: str) -> bool:
        area = Area.parse(cells)
        has_all = area.top <= records.top and records.bottom <= area.bottom < last_row
        is_fixed = cells.endswith(f"${area.bottom}")
        return ":" in cells and has_all and area.overlaps(records) and (is_fixed or not only_fixed)

    heights: dict[bool, set[int]] = {True: set(), False: set()}
    for token in (token for token in tokens_of(text) if token.kind == "area"):
        is_on_target = (token.sheet or sheet).lower() == target.lower()
        heights[is_on_target and is_due(token.text)].add(Area.parse(token.text).height)
    if heights[True] & heights[False]:
        return text  # SUMPRODUCT and the like pair ranges row by row, so one can't grow without the other.
    return _with_rows(text, sheet, target, lambda cells, rows: [rows[0], last_row] if is_due(cells) else rows)


def _with_rows(text: str, sheet: str, target: str, change: Callable[[str, list[int]], list[int]]) -> str:
    def changed(token: Token) -> Token:
        if token.kind != "area" or (token.sheet or sheet).lower() != target.lower():
            return token
        rows = iter(change(token.text, list(map(int, _DIGITS.findall(token.text)))))
        return token._replace(text=_DIGITS.sub(lambda _: str(next(rows)), token.text))

    return spelled(map(changed, tokens_of(text)))
