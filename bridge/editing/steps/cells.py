"""Steps that fill cells or empty them."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from bridge.cells.address import Area
from bridge.editing.errors import BlockDoesNotFit
from bridge.editing.steps.base import BaseStep
from bridge.formulas.runs import Formula
from bridge.formulas.tokens import filler
from bridge.traits import Holds
from bridge.workbook.errors import PastTheEdge

if TYPE_CHECKING:
    from bridge.editing.context import EditContext


class Clear(BaseStep):
    """Empty cells of their values and formulas. Their formats stay, and nothing moves."""

    action: Literal["clear"]
    range: Annotated[str, Holds.CLEARED_RANGE]

    def apply(self, edit: "EditContext") -> None:
        sheet, area = edit.place(self.range)
        edit.changes(sheet).clear(area)


class SetCells(BaseStep):
    """Write values and formulas. A range takes one value for all its cells, a formula as for its first cell, a list of
    rows, or null to empty it. Such as {"cells": {"B2": 5, "Q2!A1": [["a", 1]], "D2:D99": {"formula": "=B2*C2"}}}"""

    may_add_sheet = True

    action: Literal["set_cells"]
    cells: Annotated[dict[str, Any], Holds.CELLS]

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.looks.headings import rename_headings

        # An object's keys have no order, so a range that is given null is emptied before the others are filled.
        for place, given in sorted(self.cells.items(), key=lambda each: each[1] is not None):
            sheet, area = edit.place(place)
            if given is None:
                edit.changes(sheet).clear(area)
            elif area.is_open:
                raise PastTheEdge(cells=place)
            elif isinstance(given, list):
                _put_block(edit, sheet, area, given)
            else:
                _fill(edit, sheet, area, given)
        rename_headings(edit)


def check_fits(area: Area, rows: int, columns: int) -> None:
    """A single cell says only where to start."""
    if not area.is_one_cell and (rows > area.height or columns > area.width):
        raise BlockDoesNotFit(rows=rows, columns=columns, cells=area)


def _put_block(edit: "EditContext", sheet: str, area: Area, given: list[Any]) -> None:
    """A flat list goes across one row, or else down."""
    if area.height == 1 and not any(isinstance(each, list) for each in given):
        rows = [given]
    else:
        rows = [each if isinstance(each, list) else [each] for each in given]
    width = max(map(len, rows), default=0)
    check_fits(area, len(rows), width)
    edit.claim(sheet, Area(area.top, area.left, area.top + len(rows) - 1, area.left + width - 1))
    for row, cells in enumerate(rows, area.top):
        contents = [edit.content(each, sheet, row, column) for column, each in enumerate(cells, area.left)]
        edit.changes(sheet).put(row, area.left, [contents])


def _fill(edit: "EditContext", sheet: str, area: Area, given: object) -> None:
    """A formula is as for the first cell."""
    changes = edit.changes(sheet)
    changes.check_room(area.height * area.width)
    first = edit.content(given, sheet, area.top, area.left)
    if not isinstance(first, Formula):
        changes.put(area.top, area.left, [[first] * area.width] * area.height)
        return
    for right in range(area.width):
        filled = filler(first.text, right)
        changes.put(area.top, area.left + right, ([Formula(filled(down), first.kind)] for down in range(area.height)))
