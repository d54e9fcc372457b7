"""The steps that add and remove charts and pictures."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, model_validator

from bridge.editing.steps.base import BaseStep
from bridge.editing.steps.records import Columns
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.editing.context import EditContext

_PIXELS_PER_CM = 96 / 2.54
_OTHER_KINDS = {
    "": "column",
    "col": "column",
    "barh": "bar",
    "horizontalbar": "bar",
    "columnline": "combo",
    "xy": "scatter",
}


class AddChart(BaseStep):
    """Add a chart of cells that are already in the workbook, which follows them. Each row is a point, so sum records up
    first. Total rows are left out. Such as {"kind": "line", "x": "month", "y": ["plan", "actual"], "title": "Sales"}"""

    other_names = {"type": "kind", "chart_type": "kind", "data_labels": "labels"}

    rare_fields = ("by_rows", "stacked")

    action: Literal["chart"]
    kind: Literal["column", "bar", "line", "area", "pie", "scatter", "combo"] = Field(
        default="column", description="bar is horizontal. combo is columns, with the last y as a line on a second axis"
    )
    range: Annotated[str | None, Holds.RANGE] = Field(default=None, description="The figures, with their headings")
    x: Annotated[str | None, Holds.COLUMN] = Field(
        default=None, description="The labels; by default the first text or dates"
    )
    y: Columns = Field(default=[], description="The series; by default the columns of numbers, without totals")
    by_rows: bool = Field(default=False, description="Make each row a series, and the headings the labels")
    stacked: bool = Field(default=False, description="For columns and bars. Several areas always are")
    title: Annotated[str | None, Holds.TEXT] = Field(default=None, max_length=255)
    labels: bool | None = Field(default=None, description="Show each point's value; by default if there is room")
    at: Annotated[str | None, Holds.RANGE] = Field(
        default=None,
        description="Its top left cell, or a range to fill; a missing sheet is added. By default a free place",
    )

    @model_validator(mode="before")
    @classmethod
    def _with_plain_kind(cls, given: Any) -> Any:
        """Such as "type": "stacked_column"."""
        if not isinstance(given, dict):
            return given
        fields = {cls.other_names.get(name, name): each for name, each in given.items()}
        if isinstance(kind := fields.get("kind"), str):
            plain = re.sub(r"stacked|clustered|chart|[\W_]", "", kind.lower())
            fields["kind"] = _OTHER_KINDS.get(plain, plain)
            if "stacked" in kind.lower():
                fields["stacked"] = True
        return fields

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.drawings.charts import ChartRequest, add_chart_of

        add_chart_of(edit, ChartRequest(**self.model_dump(exclude={"action", "sheet"})))


class AddPicture(BaseStep):
    """Add a picture from a PNG, JPEG, GIF, WebP or BMP file. It keeps its proportions."""

    other_names = {"path": "file", "range": "at"}

    action: Literal["picture"]
    file: Annotated[str, Holds.TEMPLATE]
    at: Annotated[str, Holds.RANGE] = Field(
        description="Its top left cell. A range, merged cells or a tall cell is a frame that it is fitted into",
    )
    width: float | None = Field(default=None, gt=0, le=100, description="In centimetres, instead of fitting it")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.drawings.pictures import place_picture

        place_picture(edit, self.file, self.at, self.width and self.width * _PIXELS_PER_CM)


class _DeleteDrawing(BaseStep):
    name: Annotated[str | None, Holds.TEXT] = Field(default=None, description="Or its title, if the sheet has several")
    at: Annotated[str | None, Holds.RANGE] = Field(
        default=None, description="A cell that it covers; a range means all there"
    )

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.drawings.removing import remove

        remove(edit, self.action.removeprefix("delete_"), self.name, self.at)


class DeleteChart(_DeleteDrawing):
    """Remove a chart. Its cells stay."""

    action: Literal["delete_chart"]


class DeletePicture(_DeleteDrawing):
    """Remove a picture."""

    action: Literal["delete_picture"]
