"""Totals that were typed rather than calculated, which new rows would leave wrong."""

from collections import defaultdict
from collections.abc import Sequence

from bridge.cells.address import Area, address
from bridge.cells.region import Region
from bridge.cells.values import NUMBER
from bridge.editing.context import EditContext
from bridge.formulas.runs import Formula
from bridge.notes import listed, note

_HALF_A_CENT = 0.005


def renew_typed_totals(edit: EditContext, totals: Sequence[tuple[int, int]], records: range, new_rows: range) -> None:
    """One that is the sum of its records becomes a formula. Only the caller can know what any other is to be."""
    sheet, renewed = edit.sheet, []
    typed, sums = _totals_and_sums(edit, totals, records)
    formulas = edit.editor.workbook.formulas_of((sheet, *total) for total in totals)
    for row, column in totals:
        if (row, column) in typed and abs(typed[row, column] - sums[column]) < _HALF_A_CENT:
            formula = Formula(f"SUM({address(records.start, column)}:{address(new_rows[-1], column)})")
            edit.changes(sheet).put(row, column, [[formula]])
            renewed.append(address(row, column))
        elif (sheet, row, column) not in formulas:
            edit.mark_outdated((sheet, row, column))
    if renewed:
        en = "These totals were typed, and are now formulas that take in the new rows: {cells}."
        zh = "以下合计原为手工输入，现已改为包含新行的公式：{cells}。"
        edit.notes.append(note("typed_totals", en, zh, cells=listed(renewed)))


def _totals_and_sums(
    edit: EditContext, totals: Sequence[tuple[int, int]], records: range
) -> tuple[dict[tuple[int, int], float], dict[int, float]]:
    """The number in each total, and the sum of the records in each of their columns, from one reading."""
    cells = Region((edit.sheet, *total) for total in totals)
    for _, column in totals:
        cells.add_area(edit.sheet, Area(records.start, column, records.stop - 1, column))
    typed, sums = {}, defaultdict[int, float](float)
    for (_, row, column), value in edit.editor.workbook.read(cells):
        if isinstance(value, NUMBER) and not isinstance(value, bool):
            if row in records:
                sums[column] += float(value)
            else:
                typed[row, column] = float(value)
    return typed, sums
