"""Where each row and column of an old sheet is in the new one."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping

from bridge.comparison.alignment import Alignment, Pair, Row, shared_cells
from bridge.comparison.likeness import namesakes
from bridge.comparison.page import Page
from bridge.job import Job


class Pairing:
    def __init__(self, old: Page, new: Page, job: Job) -> None:
        self.old, self.new = old, new
        self.columns = dict(sorted(_paired_columns(old, new)))
        before, after = _typed_in(old, list(self.columns)), _typed_in(new, list(self.columns.values()))
        alignment, old_numbers, new_numbers = Alignment(before, after, job), list(old.rows), list(new.rows)
        self._in_order = [
            (old_numbers[at], new_numbers[to])
            for at, to in alignment.in_order
            # Rows with nothing in common are one row only if they stand in the same place.
            if old_numbers[at] == new_numbers[to] or before[at] == after[to] or shared_cells(before[at], after[to])
        ]
        self.moved = {old_numbers[at]: new_numbers[to] for at, to in alignment.moved}
        self.rows = dict(self._in_order) | self.moved

    def row_now(self, row: int, *, is_end: bool) -> int:
        """For the start or the end of a range, which shrinks when that row is removed."""
        if row in self.rows:
            return self.rows[row]
        was, now = _last_before(row, self._in_order) or (0, 0)
        return now + (not is_end) if row in self.old.rows else row + now - was

    def column_now(self, column: int, *, is_end: bool) -> int:
        if column in self.columns:
            return self.columns[column]
        was, now = _last_before(column, list(self.columns.items())) or (-1, -1)
        return now + (not is_end) if column < self.old.width else column + now - was


def _last_before(place: int, pairs: list[Pair]) -> Pair | None:
    return pairs[count - 1] if (count := bisect_left(pairs, (place, 0))) else None


def _paired_columns(old: Page, new: Page) -> Iterator[Pair]:
    """By heading. Any other follows its left neighbour, so a renamed column is still the same one."""
    named = namesakes(old.headings.items(), new.headings.items())
    taken, last = set(named.values()), -1
    for at in range(max(old.width, new.width)):
        to = named.get(at, last + 1)
        is_one_sided = (at in old.headings and to >= new.width) or (to in new.headings and at >= old.width)
        if at in named or not (to in taken or is_one_sided):
            taken.add(last := to)
            yield at, to


def _typed_in(page: Page, columns: list[int]) -> list[Row]:
    """What tells a row from the others. Formulas don't: one inserted row can change the result of them all."""
    none: Mapping[int, str] = {}
    rows = []
    for number, cells in page.rows.items():
        formulas, order = page.formulas.get(number, none), columns if number >= page.header_row else range(len(columns))
        rows.append(tuple([cells[at] if at < len(cells) and at not in formulas else None for at in order]))
    return rows
