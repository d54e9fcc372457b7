"""What is printed on which page: the print area, the repeated titles and the breaks."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from bridge.cells.address import OPEN
from bridge.cells.region import Region
from bridge.editing.context import EditContext
from bridge.editing.looks.errors import NotWholeLines, OverExcelsLimit, SeveralSheets
from bridge.editing.looks.places import is_an_address, place_of, sheet_to_change
from bridge.formulas.shift import Axis
from bridge.language import Text
from bridge.workbook.features import printing
from bridge.workbook.features.defined_names import PRINT_AREA, define, undefine
from bridge.workbook.features.ranges import reference_to


def set_print_area(edit: EditContext, given: str) -> None:
    if not given:
        undefine(edit.editor.writer, PRINT_AREA, edit.sheet)
        return
    if (place := place_of(edit, given)).sheet != edit.sheet:
        raise SeveralSheets(cells=given)
    define(edit.editor.writer, PRINT_AREA, edit.sheet, ",".join(reference_to(edit.sheet, each) for each in place.areas))


def set_print_titles(edit: EditContext, axis: Axis, given: str) -> None:
    lines = None
    if given:
        _, area = edit.place(given)
        if (area.bottom if axis == "rows" else area.right) == OPEN:
            raise NotWholeLines(cells=given)
        lines = replace(area, left=1, right=OPEN) if axis == "rows" else replace(area, top=1, bottom=OPEN)
    printing.set_titles(edit.editor.writer, edit.sheet, axis, lines)


def set_page_breaks(edit: EditContext, given: Sequence[str]) -> None:
    """A cell breaks both above it and to its left."""
    rows, columns = set[int](), set[int]()
    for each in filter(None, given):
        if is_an_address(each) or not (place := place_of(edit, each)).table:
            _, area = edit.place(each)
            rows.add(area.top)
            columns.add(area.left)
        else:
            rows.update(_first_rows_of_values(edit, place.table.rows, place.areas[0].left))
    if max(len(rows), len(columns)) > printing.MOST_BREAKS:
        raise OverExcelsLimit(limit=printing.MOST_BREAKS, things=Text("page breaks", "个分页符"))
    printing.set_breaks(sheet_to_change(edit, edit.sheet), rows, columns)


def _first_rows_of_values(edit: EditContext, records: Sequence[int], column: int) -> list[int]:
    """Of each but the first. An empty cell, as in a merge, goes with the value above it."""
    cells = edit.calculated().read(Region((edit.sheet, row, column) for row in records))
    filled = ((value, row) for (_, row, _), value in cells if value != "")
    return [next(run)[1] for _, run in groupby(filled, lambda each: each[0])][1:]
