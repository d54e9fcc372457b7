"""Checking a table that has no running balance against the figures that its document states."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from operator import mul

from bridge.notes import Note, cell_text, listed, phrase, warning
from bridge.tables.columns.column import Column
from bridge.tables.statements.entries import Entry, date_column
from bridge.tables.statements.rule import side_columns, sign_of, spelled
from bridge.tables.statements.stated import Stated
from bridge.tables.totals.rows import MILLIONTHS, is_same, is_telling

_MOST_COLUMNS = 8

Sum = tuple[int, set[tuple[int, int]]]
"""With the cells that it adds up, by row and by column from 0."""


class StatedTotals:
    def __init__(self, records: Sequence[Entry], columns: Sequence[Column], stated: Sequence[Stated]) -> None:
        self._records, self._columns, self._stated = records, columns, stated
        self._sums = list(self._possible_sums()) if stated and records[1:] else []

    def confirmed_cells(self) -> set[tuple[int, int]]:
        sizes = {size for _, each in self._claims() for size in each if is_telling(size)}
        return {cell for amount, cells in self._sums if abs(amount) in sizes for cell in cells}

    def notes(self) -> Iterator[Note]:
        """A plain total may be of anything, but what went in and out belongs to a list of dated amounts."""
        sums = {abs(amount) for amount, _ in self._sums if amount}
        agreed = [figure for claim, sizes in self._claims() if sums & sizes for figure in claim]
        differing = [each for claim, sizes in self._claims() if not sums & sizes for each in claim if each.size]
        if agreed:
            en, zh = "Checked: the rows agree with the stated {figures}.", "已核对：各行与文中的 {figures} 一致。"
            yield Note(
                "stated",
                "check",
                phrase(en, zh, figures=listed(dict.fromkeys(cell_text(each.text) for each in agreed))),
            )
        if sums and date_column(self._columns) and (doubted := [each for each in differing if each.kind != "total"]):
            en = "The rows do not bear out the stated balances or totals ({figures}). Some may be missing."
            zh = "各行与文中的余额或合计（{figures}）对不上，可能有行缺失或读错。"
            yield warning("stated", en, zh, figures=listed(dict.fromkeys(cell_text(each.text) for each in doubted)))

    def difference_from(self, total: Sequence[Stated]) -> Iterator[Note]:
        """`total` are the readings of one that can only be of these rows."""
        held = {at for entry in self._records for at in entry.figures}
        sums = {each.name: self._added(each.index) for each in self._columns if each.index in held}
        possible = [
            len(self._records) * MILLIONTHS,
            *(amount for amount, _ in self._sums),
            *(self._added(*pair) for pair in combinations(sorted(held)[-_MOST_COLUMNS:], 2)),
        ]
        if not self._sums or any(is_same(each.size, abs(amount)) for each in total for amount in possible):
            return
        name = min(sums, key=lambda name: abs(abs(sums[name]) - total[0].size))
        yield warning(
            "stated",
            "The stated total is {stated}, but the rows of “{name}” add up to {added}.",
            "文中的合计是 {stated}，但“{name}”列各行相加是 {added}。",
            stated=cell_text(total[0].text, name),
            name=name,
            added=spelled(sums[name], name),
        )

    def _added(self, at: int, times: int | None = None) -> int:
        """A column's sum, or that of its products with another, as of a price and a quantity."""
        factors = (MILLIONTHS if times is None else entry.figures.get(times, 0) for entry in self._records)
        return sum(map(mul, (entry.figures.get(at, 0) for entry in self._records), factors)) // MILLIONTHS

    def _claims(self) -> Iterator[tuple[list[Stated], set[int]]]:
        """Each with the sums that would bear it out. Either balance may be an overdraft."""
        yield from (([each], {each.size}) for each in self._stated if each.kind in ("total", "movement"))
        opening, closing = (
            {each.size: each for each in self._stated if each.kind == kind} for kind in ("opening", "closing")
        )
        if len(opening) == len(closing) == 1:
            first, last = *opening.values(), *closing.values()
            yield [first, last], {abs(last.size - first.size), last.size + first.size}

    def _possible_sums(self) -> Iterator[Sum]:
        """Of each column: all of it, each direction, and what is left of one after another."""
        wholes, sides = [], side_columns(self._records, self._columns)
        for at in sorted({at for entry in self._records for at in entry.figures}):
            filled = [entry for entry in self._records if at in entry.figures]
            wholes.append(_sum(filled, at))
            yield from (_sum([each for each in filled if each.figures[at] * sign > 0], at) for sign in (1, -1))
            for side in sides:
                ways = [_sum([each for each in filled if sign_of(each.cell(side)) == sign], at) for sign in (1, -1)]
                yield from (*ways, _difference(*ways))
        yield from wholes
        yield from (_difference(one, other) for one, other in combinations(wholes[-_MOST_COLUMNS:], 2))


def _sum(records: Sequence[Entry], at: int) -> Sum:
    return sum(each.figures[at] for each in records), {(each.line.number, at) for each in records}


def _difference(one: Sum, other: Sum) -> Sum:
    return abs(one[0]) - abs(other[0]), one[1] | other[1]
