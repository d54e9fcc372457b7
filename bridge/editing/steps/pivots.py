"""The steps that add and remove a pivot table."""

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
    Later edits refresh it. A few numbers or dates stored as text are converted. A source that Excel would misread, as
    one with subtotals or merged labels, is first copied to a new sheet. Such as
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

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.pivots import request
        from bridge.editing.pivots.adding import add_pivot
        from bridge.editing.pivots.errors import NoRecords
        from bridge.editing.pivots.preparing import prepare

        edit.calculated()
        table = edit.table(self.range, request.headings_in([*self.rows, *self.columns, *self.values, *self.filters]))
        if not (table.header_row and table.rows):
            raise NoRecords(sheet=table.sheet)
        asked = request.parse(table, self.rows, self.columns, self.values, self.filters)
        add_pivot(edit, *prepare(edit, table, asked), *edit.destination(self.at))


class DeletePivot(BaseStep):
    """Remove a pivot table, and empty its cells."""

    action: Literal["delete_pivot"]
    at: Annotated[str | None, Holds.RANGE] = Field(
        default=None, description="One of its cells, if the sheet has several"
    )

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.pivots.removing import remove_pivot

        remove_pivot(edit, *(edit.place(self.at) if self.at else (edit.sheet, EVERY_CELL)))
