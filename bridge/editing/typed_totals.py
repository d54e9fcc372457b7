"""Totals that were typed rather than calculated, which new rows would leave wrong."""

from decimal import Decimal
from typing import TypeGuard

from bridge.cells.address import Area, address
from bridge.cells.region import Region
from bridge.cells.values import Cell
from bridge.editing import errors
from bridge.editing.editor import Editor
from bridge.editing.edits import Formula
from bridge.editing.ending import End
from bridge.formulas.insertion import Insertion
from bridge.notes import listed, note

_HALF_A_CENT = 0.005


def renew_typed_totals(editor: Editor, sheet: str, end: End, insertion: Insertion, rows: range) -> None:
    """One that is the sum of its records becomes a formula. Only the caller can know what any other is to be."""
    edits, renewed = editor.edits[sheet], list[str]()
    for row, column in end.typed_totals:
        place = insertion.moved(row), column
        records = Area(end.records.start, column, end.records.stop - 1, column)
        typed = _numbers(editor, sheet, Area(row, column, row, column))
        if typed and abs(typed[0] - sum(_numbers(editor, sheet, records) if end.records else ())) < _HALF_A_CENT:
            edits.put(*place, [[Formula(f"SUM({address(records.top, column)}:{address(rows[-1], column)})")]])
            renewed.append(address(*place))
        else:
            edits.outdated.append(place)
    if renewed:
        en = "These totals were typed, and are now formulas that take in the new rows: {cells}."
        zh = "以下合计原为手工输入，现已改为包含新行的公式：{cells}。"
        editor.notes.append(note("typed_totals", en, zh, cells=listed(renewed)))


def check_none_outdated(editor: Editor) -> None:
    for edits in editor.edits.values():
        if cells := [address(*place) for place in edits.outdated if not edits.replaces(*place)]:
            raise errors.TypedTotals(cells=listed(cells, 20))


def _numbers(editor: Editor, sheet: str, area: Area) -> list[float]:
    cells = Region()
    cells.add_area(sheet, area)
    return [float(value) for _, value in editor.book.read(cells) if _is_number(value)]


def _is_number(value: Cell) -> TypeGuard[int | float | Decimal]:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)
