"""Steps that insert, delete and move rows, columns and cells."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from bridge.editing.steps.base import BaseStep
from bridge.editing.steps.records import HasHeader
from bridge.language import Text
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.editing.context import EditContext

Places = str | list[str]


class InsertRows(BaseStep):
    """Insert empty rows that look like the records next to them. What is below moves down and every reference follows.
    A total takes in rows that are inserted just above it or just under the header. Such as {"range": "3:4"}"""

    action: Literal["insert_rows"]
    range: Annotated[Places | None, Holds.RANGE] = Field(
        default=None,
        description="The numbers that the new rows get, such as 3:4 or 3,7,11. With where or between, the table.",
    )
    where: Annotated[str | None, Holds.CONDITION] = Field(
        default=None, description="An SQL condition on the headings: insert above each record that meets it."
    )
    below: bool = Field(default=False, description="With where: under each such record instead.")
    between: Annotated[str | None, Holds.COLUMN] = Field(
        default=None, description="A column: insert wherever its value changes."
    )
    count: int | None = Field(default=None, ge=1, le=100_000, description="How many in each place.")
    formulas: bool | None = Field(
        default=None, description="Fill in the records' formulas. By default only in an Excel table."
    )
    in_totals: bool = Field(
        default=True, description="false for rows that are no records, such as a new group or a total: as in Excel."
    )

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.structure import lines, new_rows

        if self.between and self.where:
            raise lines.Missing(what=Text("either where or between", "where 或 between 之一"))
        wanted = new_rows.NewRows(self.count, self.formulas, self.in_totals)
        if self.between:
            new_rows.insert_between(edit, self.range, self.between, wanted)
        elif self.where:
            new_rows.insert_where(edit, self.range, self.where, wanted, below=self.below)
        else:
            new_rows.insert_at(edit, self.range, wanted)


class InsertColumns(BaseStep):
    """Insert empty columns that look like their neighbour. What is to the right moves along and every reference
    follows. Fill them with set_cells. Such as {"range": "D:D", "headings": ["Tax"]}"""

    action: Literal["insert_columns"]
    range: Annotated[Places | None, Holds.RANGE] = Field(
        default=None, description="The letters that the new columns get, such as C:D or C,F."
    )
    before: Annotated[str | None, Holds.COLUMN] = Field(default=None, description="Instead of range: a column.")
    after: Annotated[str | None, Holds.COLUMN] = Field(default=None, description="Instead of range: a column.")
    headings: Annotated[Places | None, Holds.TEXT] = Field(default=None, description="For the table's header row.")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.structure.new_columns import insert_columns

        headings = [self.headings] if isinstance(self.headings, str) else self.headings or []
        insert_columns(edit, self.range, self.before, self.after, headings)


class InsertCells(BaseStep):
    """Insert empty cells. Only the cells under them, or to their right, move."""

    action: Literal["insert_cells"]
    range: Annotated[Places, Holds.RANGE]
    shift: Literal["down", "right"] = "down"

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.structure.cells import insert_cells

        insert_cells(edit, self.range, "rows" if self.shift == "down" else "columns")


class DeleteRows(BaseStep):
    """Delete rows. What is below moves up, and totals and every other reference follow. With where or empty, what
    stands beside the table stays in place. Such as {"where": "status = 'cancelled'"}"""

    action: Literal["delete_rows"]
    range: Annotated[Places | None, Holds.RANGE] = Field(
        default=None, description="The rows, such as 3:4 or 3,7,11. With where or empty, the table or a part of it."
    )
    where: Annotated[str | None, Holds.CONDITION] = Field(
        default=None, description="An SQL condition on the headings. A subquery may name other sheets or files."
    )
    empty: bool = Field(default=False, description="Delete the table's empty rows.")
    header: HasHeader = None

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.structure import deleting

        if self.where or self.empty:
            deleting.delete_matching_rows(edit, self.range, self.where, self.empty, self.header)
        else:
            deleting.delete_rows(edit, self.range)


class DeleteColumns(BaseStep):
    """Delete columns. What is to the right moves left, and every reference follows."""

    action: Literal["delete_columns"]
    range: Annotated[Places | None, Holds.RANGE] = Field(
        default=None, description='Letters or headings, such as C:D or ["Notes", "F"]. In a heading, * is any text.'
    )
    empty: bool = Field(default=False, description="Delete only the empty ones, of the range or else of the sheet.")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.structure.deleting import delete_columns

        delete_columns(edit, self.range, self.empty)


class DeleteCells(BaseStep):
    """Delete cells. Only the cells under them, or to their right, move. To empty cells, use clear."""

    action: Literal["delete_cells"]
    range: Annotated[Places, Holds.RANGE]
    shift: Literal["up", "left"] = "up"

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.structure.cells import delete_cells

        delete_cells(edit, self.range, "rows" if self.shift == "up" else "columns")


class MoveRows(BaseStep):
    """Cut rows and insert them before or after another, overwriting nothing. Such as {"range": "8:9", "before": 3}"""

    action: Literal["move_rows"]
    range: Annotated[Places, Holds.RANGE] = Field(description="In the order that they are to have, such as 9,5:6.")
    before: int | None = Field(default=None, ge=1, description="A row, by its present number.")
    after: int | None = Field(default=None, ge=0)

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.structure.moving import move_rows

        move_rows(edit, self.range, self.before, self.after)


class MoveColumns(BaseStep):
    """Cut columns and insert them before or after another. Nothing is overwritten. To put all in a new order, list
    them in that order. Such as {"range": ["Name", "Date"], "before": "A"}"""

    action: Literal["move_columns"]
    range: Annotated[Places, Holds.RANGE] = Field(
        description="Letters or headings, in the order that they are to have."
    )
    before: Annotated[str | None, Holds.COLUMN] = Field(default=None, description="A heading, or its present letter.")
    after: Annotated[str | None, Holds.COLUMN] = None

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.structure.moving import move_columns

        move_columns(edit, self.range, self.before, self.after)


class MoveCells(BaseStep):
    """Cut cells and paste them on the same sheet, with their formats and comments. References follow them, and their
    old place is left empty. Such as {"range": "A1:C9", "to": "F1"}"""

    action: Literal["move_cells"]
    range: Annotated[str, Holds.RANGE]
    to: Annotated[str, Holds.RANGE] = Field(description="Where the first cell goes.")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.structure.moving import move_cells

        move_cells(edit, self.range, self.to)
