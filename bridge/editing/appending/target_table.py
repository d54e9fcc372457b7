"""Which of a sheet's tables some new records are for."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area
from bridge.editing.context import EditContext
from bridge.editing.table_finder import NoTable, first_excel_table, table_across
from bridge.formulas.runs import Run
from bridge.formulas.tokens import tokens_of
from bridge.tables.formats.detect import open_sheet
from bridge.tables.sheet import Sheet


@dataclass(frozen=True)
class TargetTable:
    sheet: str
    source: Sheet
    headings: dict[int, str]
    """By column."""
    body: Area
    """Its records are all in here, and so may totals be, or another table that is stacked under it."""
    is_marked: bool = False
    """Whether it is an Excel table."""
    bare_totals: Collection[int] = ()
    """The rows under its records that have figures but no label."""

    @property
    def filled_columns(self) -> Area:
        return replace(self.body, left=min(self.headings), right=max(self.headings))

    def spans(self, area: Area) -> bool:
        """Whether any of the area's columns is the table's."""
        return area.left <= self.body.right and self.body.left <= area.right


def table_for(edit: EditContext, headings: Collection[str]) -> TargetTable | None:
    """The first Excel table that has these headings, or else the first, or else the table that is found, if any."""
    workbook, sheet = edit.current(), edit.sheet
    source = open_sheet(workbook.path, workbook.job, sheet)
    if marked := first_excel_table([each for each in workbook.names.tables_on(sheet) if each.has_header], headings):
        return TargetTable(
            sheet, source, dict(enumerate(marked.columns, marked.area.left)), marked.body, is_marked=True
        )
    try:
        table = table_across(source, edit.reference(sheet), headings)
    except NoTable:
        return None
    found = table.found
    bare = {line.number for line in found.totals if line.number > found.last_row and line.values == line.filled}
    body = Area(found.header.body_start, 1, found.last_row, MAX_COLUMNS)
    return TargetTable(sheet, source, table.headings, body, bare_totals=bare)


def without_neighbours(table: TargetTable, given: Collection[int], runs: Sequence[Run]) -> TargetTable:
    """An empty column parts two tables, unless values are given, or formulas read their own row, across it."""
    body, columns = table.body, sorted(table.headings)
    own = replace(body, left=min(given), right=max(given))
    if not table.is_marked:
        gaps = [left + 1 for left, right in pairwise(columns) if right > left + 1]
        left = max((gap + 1 for gap in gaps if gap < own.left), default=1)
        right = min((gap - 1 for gap in gaps if gap > own.right), default=MAX_COLUMNS)
        if (left, right) != (body.left, body.right):
            # Where the records were found to end is true only of the tables together.
            body = Area(body.top, left, MAX_ROWS, right)
    joined = [body.left, body.right, *given]
    joined += [run.column for run in runs if run.top < run.bottom and any(map(body.overlaps, _in_its_row(run)))]
    body = replace(body, left=min(joined), right=max(joined))
    return replace(
        table, body=body, headings={at: name for at, name in table.headings.items() if body.left <= at <= body.right}
    )


def _in_its_row(run: Run) -> Iterator[Area]:
    areas = (Area.parse(token.text) for token in tokens_of(run.text) if token.kind == "area" and not token.prefix)
    return (area for area in areas if area.top == area.bottom == run.top)
