"""The steps that add and remove a pivot table."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from bridge.cells.address import EVERY_CELL
from bridge.editing.steps.base import BaseStep
from bridge.editing.steps.records import Columns
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.editing.context import EditContext


def _as_filters(given: Any) -> Any:
    """Headings alone make filters that let everything through."""
    headings = [given] if isinstance(given, str) else given
    return dict.fromkeys(map(str, headings)) if isinstance(headings, list) else given


class AddPivot(BaseStep):
    """Add a pivot table that Excel can refresh, with its figures, subtotals and totals in the cells, ready to print.
    Later edits refresh it. Such as
    {"rows": ["team"], "columns": ["month(date)"], "values": ["sum(amount)"], "at": "Pivot!A1"}"""

    may_add_sheet = True

    action: Literal["pivot"]
    rows: Columns = Field(
        min_length=1,
        description="Headings, outermost first. Dates go by month within their year, or as year(heading), quarter(…) "
        "or day(…) says",
    )
    columns: Columns = Field(default=[], description="As rows")
    values: Columns = Field(
        min_length=1,
        description="Each is sum, count, average, min or max(heading), or count(*). “sum(amount) as Sales” names it",
    )
    at: Annotated[str, Holds.RANGE] = Field(description="Its top left cell. A sheet that is missing is added")
    range: Annotated[str | None, Holds.RANGE] = Field(default=None, description="The source, with its headings")
    filters: Annotated[dict[str, Any], BeforeValidator(_as_filters), Holds.TEXT] = Field(
        default={}, description='By heading, a value or a list to show, or null for all: {"year(date)": 2025}'
    )
    copy_to: Annotated[str | None, Holds.SHEET] = Field(
        default=None,
        description="A new sheet for a tidy copy of the records, which it then reads. For a source with subtotals, "
        "merged cells, or numbers or dates stored as text",
    )
    as_is: bool = Field(default=False, description="Overrule a doubt about the source, once an error has named it")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.pivots import errors, fitness, preparing, request
        from bridge.editing.pivots.adding import add_pivot

        table = edit.table(self.range, request.headings_in([*self.rows, *self.columns, *self.values, *self.filters]))
        if not (table.header_row and table.rows):
            raise errors.NoRecords(sheet=table.sheet)
        asked = request.parse(table, self.rows, self.columns, self.values, self.filters)
        if self.copy_to:
            table = preparing.copy_records(edit, table, self.copy_to)
        source = preparing.source_of(edit, table, asked.used_columns)
        asked = preparing.completed(asked, table, source)
        preparing.check_source(edit, table, source, asked, is_a_copy=bool(self.copy_to))
        preparing.check_doubts(edit, table, asked, as_is=self.as_is)
        edit.notes += fitness.remarks(source, asked)
        marked = table.excel_table
        is_whole = marked and source.area == replace(marked.area, bottom=marked.body.bottom)
        add_pivot(edit, source, marked.name if marked and is_whole else None, asked, *edit.destination(self.at))


class DeletePivot(BaseStep):
    """Remove a pivot table, and empty its cells."""

    action: Literal["delete_pivot"]
    at: Annotated[str | None, Holds.RANGE] = Field(
        default=None, description="One of its cells, if the sheet has several"
    )

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.pivots.removing import remove_pivot

        remove_pivot(edit, *(edit.place(self.at) if self.at else (edit.sheet, EVERY_CELL)))
