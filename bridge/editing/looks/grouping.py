"""Groups of rows or columns, which the buttons in the margin fold away."""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, OPEN, Area
from bridge.cells.region import span
from bridge.editing.context import EditContext
from bridge.editing.looks.errors import GroupTooDeep, NotWholeLines
from bridge.editing.looks.formatting import hide_lines
from bridge.editing.looks.places import sheet_to_change
from bridge.ooxml import xml
from bridge.workbook.features.ranges import range_name
from bridge.workbook.features.views import DEEPEST_GROUP, set_row_attributes
from bridge.workbook.worksheet import Worksheet, columns_of


def group(edit: EditContext, sheet: str, areas: Sequence[Area], *, is_collapsed: bool | None, removes: bool) -> None:
    """A range that is a group already is only folded or unfolded."""
    workbook = edit.current()
    worksheet = sheet_to_change(edit, sheet)
    wanted = reduce(or_, (span(area.top - 1 or 1, area.bottom + 1) for area in areas if area.bottom != OPEN), 0)
    of_rows = {row.number: int(row.attributes.get("outlineLevel", 0)) for row in workbook.stored_rows(sheet, wanted)}
    elements = worksheet.find("cols", "col")
    of_columns = {column: int(each.get("outlineLevel", 0)) for each in elements for column in columns_of(each)}
    for area in areas:
        if (are_rows := area.right == OPEN) == (area.bottom == OPEN):
            raise NotWholeLines(cells=range_name(area))
        lines = range(area.top, area.bottom + 1) if are_rows else range(area.left, area.right + 1)
        old = of_rows if are_rows else of_columns
        is_a_group = min(old.get(line, 0) for line in lines) > max(old.get(lines[0] - 1, 0), old.get(lines.stop, 0))
        levels = {line: 0 if removes else old.get(line, 0) + (not is_a_group) for line in lines}
        if max(levels.values()) > DEEPEST_GROUP:
            raise GroupTooDeep
        old |= levels
        _set_levels(worksheet, levels, are_rows=are_rows)
        if removes or is_collapsed is not None:
            is_hidden = bool(is_collapsed) and not removes
            hide_lines(edit, sheet, area, is_hidden=is_hidden)
            _mark_summary(worksheet, lines, are_rows=are_rows, is_collapsed=is_hidden)


def _set_levels(sheet: Worksheet, levels: Mapping[int, int], *, are_rows: bool) -> None:
    if are_rows:
        for level in set(levels.values()):
            set_row_attributes(sheet, [row for row in levels if levels[row] == level], outlineLevel=level)
    else:
        for column, level in levels.items():
            sheet.columns(column, column)[0].set("outlineLevel", str(level))
    # By this Excel makes room for the buttons.
    settings, name = sheet.section("sheetFormatPr"), "outlineLevelRow" if are_rows else "outlineLevelCol"
    deepest = max(int(settings.get(name, 0)), *levels.values())
    xml.set_attributes(settings, defaultRowHeight=f"{sheet.usual_height:g}", **{name: deepest})


def _mark_summary(sheet: Worksheet, lines: range, *, are_rows: bool, is_collapsed: bool) -> None:
    """The button stands at the line after the group, unless the sheet has its summaries before."""
    side = "summaryBelow" if are_rows else "summaryRight"
    is_before = any(each.get(side) in ("0", "false") for each in sheet.find("sheetPr", "outlinePr"))
    line = lines[0] - 1 if is_before else lines.stop
    if are_rows and 1 <= line <= MAX_ROWS:
        set_row_attributes(sheet, [line], collapsed=int(is_collapsed))
    elif not are_rows and 1 <= line <= MAX_COLUMNS:
        sheet.columns(line, line)[0].set("collapsed", f"{is_collapsed:d}")
