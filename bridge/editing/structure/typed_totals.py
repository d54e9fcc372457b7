"""Totals that were typed rather than calculated, which would go on counting the rows that are deleted."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection
from decimal import Decimal

from bridge.cells.address import address
from bridge.cells.region import Region
from bridge.cells.values import NUMBER
from bridge.editing.context import EditContext
from bridge.editing.table import Table
from bridge.notes import listed, note, warning

_HALF_A_CENT = Decimal("0.005")
_ALL = -1


class TypedTotals:
    """Reads them before the rows are deleted. One that is the sum of its records then loses what those had."""

    def __init__(self, edit: EditContext, table: Table, deleted: Collection[int]) -> None:
        self._edit, self._table = edit, table
        self._right: dict[tuple[int, int], Decimal] = {}
        self._doubtful: list[tuple[int, int]] = []
        if any(row in deleted for row in table.rows) and (typed := self._typed(deleted)):
            self._work_out(typed, deleted)

    def renew(self, new_row: Callable[[int], int]) -> None:
        edit = self._edit
        for (row, column), total in self._right.items():
            edit.changes(self._table.sheet).put(new_row(row), column, [[float(total)]])
        if renewed := [address(new_row(row), column) for row, column in self._right]:
            en = "These totals were typed, and were reduced by the deleted rows: {cells}."
            edit.notes.append(
                note("typed_totals", en, "以下合计为手工输入，已减去被删除的行：{cells}。", cells=listed(renewed))
            )
        if doubtful := [address(new_row(row), column) for row, column in self._doubtful]:
            en = "These totals were typed, and may still count the deleted rows: {cells}."
            edit.notes.append(
                warning(
                    "typed_totals", en, "以下合计为手工输入，可能仍包含被删除的行：{cells}。", cells=listed(doubtful)
                )
            )

    def _typed(self, deleted: Collection[int]) -> dict[tuple[int, int], Decimal]:
        table, workbook = self._table, self._edit.current()
        rows = [row for row in table.total_rows if row not in deleted]
        cells = [(table.sheet, row, column) for row in rows for column in table.whole.headings]
        return self._numbers(Region(cells) - Region(workbook.formulas_of(cells)))

    def _work_out(self, typed: dict[tuple[int, int], Decimal], deleted: Collection[int]) -> None:
        """A total may be of the records above it or under it, as far as the next total, or of all."""
        table, totals = self._table, self._table.total_rows
        records, rows = Region(), Region((table.sheet, row, 1) for row in table.rows).rows(table.sheet)
        for column in {column for _, column in typed}:
            records.add(table.sheet, column, column, rows)
        sums, lost = defaultdict[tuple[int, int], Decimal](Decimal), defaultdict[tuple[int, int], Decimal](Decimal)
        for (row, column), number in self._numbers(records).items():
            for group in (bisect_left(totals, row), _ALL):
                sums[group, column] += number
                lost[group, column] += number if row in deleted else 0
        for (row, column), total in typed.items():
            above = bisect_left(totals, row)
            groups = [(group, column) for group in (above, _ALL, above + 1)]
            if summed := next(
                (each for each in groups if each in sums and abs(sums[each] - total) < _HALF_A_CENT), None
            ):
                if lost[summed]:
                    self._right[row, column] = sums[summed] - lost[summed]
            elif lost[groups[0]] or (row > table.body.bottom and lost[_ALL, column]):
                self._doubtful.append((row, column))

    def _numbers(self, cells: Region) -> dict[tuple[int, int], Decimal]:
        return {
            (row, column): Decimal(f"{value:.15g}")
            for (_, row, column), value in self._edit.current().read(cells, as_stored=True)
            if isinstance(value, NUMBER) and not isinstance(value, bool)
        }
