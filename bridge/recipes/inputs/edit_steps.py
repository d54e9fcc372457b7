"""What in the steps of an edit holds only for the workbook that they were written for."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, cast

from bridge.cells.address import OPEN, Area, sheet_and_cells
from bridge.cells.values import heading_key
from bridge.errors import DeskhandError
from bridge.language import some
from bridge.queries.sql import assignments_in, code_tokens, literal
from bridge.recipes import errors
from bridge.recipes.inputs.row_options import without_row_options
from bridge.recipes.inputs.tables import TableReader
from bridge.recipes.recipe import Step
from bridge.traits import Argument, Arguments, Holds
from bridge.workspace.kinds import is_table

_REMOVING = ("delete_rows", "delete_cells", "move_rows")
_CHANGING_THE_ROWS = (
    *(*_REMOVING, "insert_rows", "insert_cells", "move_cells", "remove_duplicates", "copy_range"),
    *("append", "write_query", "add_sheet", "copy_sheet", "rename_sheet", "pivot"),
)
_ADDING = ("insert_rows", "insert_columns", "insert_cells", "split_column", "join_columns", "chart", "picture")
_CUMULATIVE_IN_DOCUMENTS = (
    *("insert", "comment", "add_slides", "copy_slide", "move_slides", "delete_slides"),
    *("rotate", "number_pages", "watermark", "stamp", "add_pages", "delete_pages", "move_pages"),
)
_DISPLACING = (*_REMOVING, "delete_columns", "move_columns", "move_cells")
_ROW = re.compile(r"\d+")


@dataclass(frozen=True)
class NumberedRows:
    """Rows that an edit names by their numbers."""

    table: str
    """As a query names it."""
    area: Area
    given: str
    is_removed: bool
    is_in_the_result: bool
    """An earlier step of the same edit changes the rows, so the numbers are those of the workbook that it saves."""


def last_rows_in(step: Step, tables: TableReader) -> dict[str, int]:
    """Where each table ends of which it names rows by number."""
    spans = {rows.table: _records_of(rows.table, tables) for rows in _numbered_rows(step)}
    return {table: span[1] for table, span in spans.items() if span}


def kept_columns_in(step: Step, tables: TableReader) -> dict[str, list[str]]:
    """What is left of each table from which it deletes columns."""
    return {after: _headings_of(after, tables) for _, after in _tables_losing_columns(step)}


@dataclass(frozen=True)
class EditCheck:
    """Of one step on new data, against what the saved job found."""

    step: Step
    saved: Step
    last_rows: Mapping[str, int]
    kept_columns: Mapping[str, list[str]]
    tables: TableReader

    @contextmanager
    def around_the_step(self) -> Iterator[None]:
        self._check_rows(has_run=False)
        pairs = zip(_tables_losing_columns(self.step), _tables_losing_columns(self.saved), strict=False)
        wanted = [
            (after, set(self.kept_columns.get(saved, ())).intersection(_headings_of(before, self.tables)))
            for (before, after), (_, saved) in pairs
        ]
        yield
        self._check_rows(has_run=True)
        for table, headings in wanted:
            left = _headings_of(table, self.tables)  # Empty if a later step renamed the sheet.
            if left and (lost := headings.difference(left)):
                raise errors.OtherColumnsDeleted(columns=some(sorted(lost)), table=table)

    def _check_rows(self, *, has_run: bool) -> None:
        """A range must take in all the records or none, unless the table ends where it did."""
        for rows, as_saved in zip(_numbered_rows(self.step), _numbered_rows(self.saved), strict=False):
            if rows.is_in_the_result != has_run or as_saved.table not in self.last_rows:
                continue
            if not (span := _records_of(rows.table, self.tables)) or rows.area.bottom < span[0]:
                continue
            (first, last), saved_last, area = span, self.last_rows[as_saved.table], rows.area
            takes_all = area.top <= first and area.bottom >= last
            if rows.is_removed and area.top <= last and not (takes_all and area.bottom >= saved_last):
                raise errors.RecordsByNumber(cells=rows.given, table=rows.table)
            if not takes_all and last != saved_last:
                raise errors.RangeOutgrown(cells=rows.given, table=rows.table, first=first, last=last)


def with_doubts_unsettled(step: Step) -> Step:
    """What overruled a doubt about the old rows says nothing about the new ones."""

    def unsettled(argument: Argument) -> Any:
        if argument.holds is Holds.RANGE and isinstance(argument.value, str):
            return without_row_options(argument.value)
        return argument.value

    return step.changed(unsettled)


def builds_on_itself(step: Step) -> bool:
    """Whether making the edit twice differs from making it once, as a raise of 5% does."""
    is_a_document = not is_table(step.given.get(Holds.EDITED) or "")
    for group in step.given.groups():
        action = group.values.get("action")
        if action in _ADDING or (action in _DISPLACING and group.get(Holds.RANGE)):
            return True
        if is_a_document and action in _CUMULATIVE_IN_DOCUMENTS:
            return True
        for target, expression in assignments_in(group.get(Holds.ASSIGNMENTS) or "").items():
            if heading_key(target) in (heading_key(token.value) for token in code_tokens(expression)):
                return True
    return False


def _numbered_rows(step: Step) -> Iterator[NumberedRows]:
    if not (edited := step.given.get(Holds.EDITED)):
        return
    have_changed = False
    for group in step.given.groups():
        action = group.values.get("action")
        file = next(iter(step.outputs), edited) if have_changed else edited
        for place in _places_in(group):
            sheet, cells = sheet_and_cells(place.partition("?")[0])
            table = "#".join(filter(None, (file, sheet or group.inherited(Holds.SHEET))))
            for area in _areas_in(cells):
                # One cell stands for the table around it, and one with a formula keeps its address.
                if area.height * area.width > 1 or action in _REMOVING:
                    yield NumberedRows(table, area, place, action in _REMOVING, have_changed)
        have_changed |= action in _CHANGING_THE_ROWS or bool(group.get(Holds.QUERY) or group.get(Holds.APPENDED_ROWS))


def _tables_losing_columns(step: Step) -> Iterator[tuple[str, str]]:
    """Each by its name before the edit and after."""
    edited = step.given.get(Holds.EDITED)
    for group in step.given.groups():
        if edited and group.values.get("action") == "delete_columns" and group.get(Holds.RANGE):
            sheet = f"#{name}" if (name := group.inherited(Holds.SHEET)) else ""
            yield edited + sheet, next(iter(step.outputs), edited) + sheet


def _headings_of(table: str, tables: TableReader) -> list[str]:
    with suppress(DeskhandError):
        return tables.common_columns(table)
    return []


def _places_in(group: Arguments) -> Iterator[str]:
    """Those that a step works on, or that a formula is filled through. Not where something is put."""
    if group.outer and group.get(Holds.RANGE):
        for given in filter(None, map(group.values.get, ("range", "print_area"))):
            yield from map(str, given if isinstance(given, list) else [given])
    cells = group.get(Holds.CELLS) or {}
    yield from (place for place, content in cells.items() if isinstance(content, dict) and "formula" in content)


def _areas_in(cells: str) -> Iterator[Area]:
    """Headings, whole columns and the names of tables fit any number of rows."""
    for part in map(str.strip, cells.split(",")):
        with suppress(DeskhandError):
            area = Area.parse(f"{part}:{part}" if _ROW.fullmatch(part) else part)
            if area.bottom != OPEN:
                yield area


def _records_of(table: str, tables: TableReader) -> tuple[int, int] | None:
    """The rows of its first and its last."""
    with suppress(DeskhandError):
        sql = f"SELECT min(source_row), max(source_row) FROM {literal(table + '?as_is=*')} HAVING count(*)"
        for first, last in tables.ask(sql).rows.read():
            return cast(int, first), cast(int, last)
    return None
