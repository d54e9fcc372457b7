"""An edit as it is asked for: an ordered list of steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, ValidationError

from bridge.cells.address import sheet_and_cells
from bridge.editing import errors
from bridge.editing.steps import structure
from bridge.editing.steps.annotations import Comment, Link, Name
from bridge.editing.steps.append import Append
from bridge.editing.steps.base import BaseStep
from bridge.editing.steps.cells import Clear, SetCells
from bridge.editing.steps.contents import Convert, CopyRange, FillDown, JoinColumns, Replace, SplitColumn, Trim
from bridge.editing.steps.drawings import AddChart, AddPicture, DeleteChart, DeletePicture
from bridge.editing.steps.formats import FormatCells
from bridge.editing.steps.layout import Filter, Freeze, Group, MakeTable, Merge, Protect, Unmerge, View
from bridge.editing.steps.pivots import AddPivot, DeletePivot
from bridge.editing.steps.printing import PageSetup
from bridge.editing.steps.query import WriteQuery
from bridge.editing.steps.records import RemoveDuplicates, Sort, UpdateRows
from bridge.editing.steps.rules import Highlight, Validate
from bridge.editing.steps.sheets import AddSheet, ColourTab, CopySheet, DeleteSheet, HideSheet, MoveSheet, RenameSheet
from bridge.steps import by_action
from bridge.workbook.sheet_names import is_same_sheet

# In the order in which a model reads of them.
_AnyStep = (
    # Contents
    SetCells
    | Clear
    | Append
    | WriteQuery
    # Rows, columns and cells
    | structure.InsertRows
    | structure.InsertColumns
    | structure.InsertCells
    | structure.DeleteRows
    | structure.DeleteColumns
    | structure.DeleteCells
    | structure.MoveRows
    | structure.MoveColumns
    | structure.MoveCells
    # Records
    | Sort
    | RemoveDuplicates
    | UpdateRows
    | FillDown
    | Replace
    | Trim
    | Convert
    | CopyRange
    | SplitColumn
    | JoinColumns
    # Sheets
    | AddSheet
    | CopySheet
    | RenameSheet
    | MoveSheet
    | HideSheet
    | ColourTab
    | DeleteSheet
    # Looks
    | FormatCells
    | Highlight
    | Validate
    | Merge
    | Unmerge
    | Freeze
    | View
    | Filter
    | Group
    | MakeTable
    | Name
    | Comment
    | Link
    | PageSetup
    | Protect
    # Pivot tables, charts and pictures
    | AddPivot
    | DeletePivot
    | AddChart
    | DeleteChart
    | AddPicture
    | DeletePicture
)
Step = Annotated[_AnyStep, Field(discriminator="action")]
STEPS = by_action(_AnyStep)


@dataclass(frozen=True)
class Request:
    sheet: str | None
    """That of a step which names none."""
    new_sheet: bool
    shorthand: Sequence[BaseStep]
    """The steps that the tool's other arguments stand for. They come first, and have no numbers."""
    steps: Sequence[BaseStep]

    @property
    def may_add_sheet(self) -> bool:
        """Whether `sheet` is added if it is missing. A sheet to sort or to delete must be there."""
        steps = (step for _, step in self.numbered() if not step.sheet)
        return self.new_sheet or bool(self.shorthand) or next((step.may_add_sheet for step in steps), True)

    def numbered(self) -> list[tuple[int | None, BaseStep]]:
        return [*((None, step) for step in self.shorthand), *enumerate(self.steps, 1)]


def shorthand_steps(
    sheet: str | None,
    *,
    clear: Sequence[str] | str | None,
    append: list[Any] | None,
    sql: str | None,
    at: str | None,
    header: bool | None,
    cells: dict[str, Any] | None,
    formats: Mapping[str, object] | None,
) -> list[BaseStep]:
    """Arguments have no order, so they get one: ranges are cleared, rows go in, then cells, then formats."""
    if at and not sql:
        raise errors.NowhereToPut
    ranges = [clear] if isinstance(clear, str) else clear or []
    steps: list[BaseStep] = [Clear(action="clear", range=each) for each in ranges]
    query = WriteQuery(action="write_query", sql=sql, at=at, header=header) if sql else None
    appends = bool(append or (query and query.appends))
    if appends and any(not name or is_same_sheet(name, sheet) for name, _ in map(sheet_and_cells, ranges)):
        raise errors.ClearedAndAppended
    if append:
        steps.append(Append(action="append", rows=append))
    if query:
        steps.append(query)
    if cells:
        steps.append(SetCells(action="set_cells", cells=cells))
    return steps + [_format_step(place, given) for place, given in (formats or {}).items()]


def _format_step(place: str, given: object) -> FormatCells:
    if not isinstance(given, dict) or given.keys() & {"action", "sheet", "range"}:
        raise errors.BadFormat(cells=place)
    try:
        return FormatCells(action="format", range=place, **given)
    except ValidationError:
        raise errors.BadFormat(cells=place) from None
