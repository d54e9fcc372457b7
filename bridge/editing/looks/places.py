"""The cells that a step about looks means, which it may give by their addresses or by a column's heading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bridge.cells.address import (
    MAX_COLUMNS,
    MAX_ROWS,
    OPEN,
    Area,
    BadRange,
    prefix_for,
    sheet_and_cells,
)
from bridge.cells.values import heading_key
from bridge.editing.conditions import names_in_sql, rows_where
from bridge.editing.context import EditContext
from bridge.editing.looks.errors import SeveralSheets
from bridge.editing.table import Table
from bridge.editing.table_finder import NoTable
from bridge.notes import Phrase, listed
from bridge.workbook.features.ranges import first_cell, range_name
from bridge.workbook.guards import check_unprotected
from bridge.workbook.worksheet import Worksheet

_PART = re.compile(r"(?:'[^']*'|[^,，;'])+")
_LIKE_A_HEADING = re.compile(r"[A-Za-z]{1,3}")  # Qty and ID are also the letters of columns.


@dataclass(frozen=True)
class Place:
    sheet: str
    areas: list[Area]
    table: Table | None = None
    """If the cells were given as its columns, or not at all."""
    rows: Sequence[int] | None = None
    """If only these rows of the areas are meant."""

    def holds(self, row: int, column: int) -> bool:
        return any(area.holds(row, column) for area in self.areas)

    @property
    def named(self) -> Phrase:
        return listed(map(range_name, self.areas))

    @property
    def whole_columns(self) -> list[Area]:
        """Where headings were given. Addresses stay as they are."""
        return [replace(area, top=1, bottom=OPEN) for area in self.areas] if self.table else self.areas


def place_of(edit: EditContext, given: str | None) -> Place:
    """Ranges or headings, with commas between them. A heading means its column's records. None means them all."""
    named = (each.name.casefold() for each in edit.editor.names.tables)
    if given is None or given.casefold() in named:
        table = edit.table(given)
        return Place(table.sheet, [_records(table)], table)
    parts = [each.strip() for each in _PART.findall(given)] or [given]
    if all(map(is_an_address, parts)):
        return _by_addresses(edit, given, parts)
    try:
        table = edit.table(None, parts)
    except NoTable:
        return _by_addresses(edit, given, parts)
    headings = set(map(heading_key, table.headings.values()))
    if heading_key(given) in headings:
        parts = [given]
    elif all(heading_key(each) not in headings and (_is_a_range(each) or ":" in each) for each in parts):
        return _by_addresses(edit, given, parts)
    found = map(table.column, parts)
    return Place(table.sheet, [replace(_records(table), left=each, right=each) for each in found], table)


def place_where(edit: EditContext, given: str | None, condition: str) -> Place:
    """Only the records that meet the condition. Whole rows are as wide as their table."""
    place = place_of(edit, given) if given else None
    if place and not place.table:
        table = edit.table(prefix_for(place.sheet) + range_name(_around(place.areas)))
    else:
        table = place.table if place and place.table else edit.table(None, names_in_sql(condition))
    rows = rows_where(edit, table, condition)
    if not place:
        return Place(table.sheet, [table.body], table, rows)
    areas = [replace(area, right=table.body.right) if area.right == OPEN else area for area in place.areas]
    return replace(
        place, areas=areas, rows=[row for row in rows if any(each.top <= row <= each.bottom for each in areas)]
    )


def is_an_address(given: str) -> bool:
    return _is_a_range(given) and not _LIKE_A_HEADING.fullmatch(given)


def sheet_to_change(edit: EditContext, sheet: str) -> Worksheet:
    """Refuses one that is protected. Get it anew once the workbook has been read."""
    check_unprotected(worksheet := edit.worksheet(sheet))
    return worksheet


def last_row(edit: EditContext, sheet: str) -> int:
    """As it was last written."""
    formulas = edit.editor.workbook.formulas
    return formulas[sheet].last_row if sheet in formulas else 0


def _is_a_range(given: str) -> bool:
    try:
        Area.parse(sheet_and_cells(given)[1])
    except BadRange:
        return False
    return True


def _by_addresses(edit: EditContext, given: str, parts: list[str]) -> Place:
    places = [edit.place(each) for each in parts]
    sheet = places[0][0]
    if any(other != sheet for (other, _), part in zip(places, parts, strict=True) if "!" in part):
        raise SeveralSheets(cells=given)
    return Place(sheet, [_opened(area) for _, area in places])


def _around(areas: Sequence[Area]) -> Area:
    return Area(*first_cell(areas), max(each.bottom for each in areas), max(each.right for each in areas))


def _opened(area: Area) -> Area:
    """A2:A1048576 is the rest of its column, and costs no more than that."""
    bottom = OPEN if area.bottom >= MAX_ROWS > area.top else area.bottom
    return replace(area, bottom=bottom, right=OPEN if area.right >= MAX_COLUMNS > area.left else area.right)


def _records(table: Table) -> Area:
    """A table that has none yet is to be filled in, so all the cells under its header are meant."""
    return table.body if table.rows else replace(table.body, bottom=OPEN)
