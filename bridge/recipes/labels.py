"""A step that fills cells of a workbook names no month, but the row, the column or the sheet that it fills may."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from typing import Literal

from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.notes import quoted
from bridge.recipes import errors
from bridge.recipes.finding import spots_in
from bridge.recipes.periods import Period
from bridge.recipes.recipe import Step
from bridge.recipes.tables import Tables
from bridge.tables.address import Area, address, sheet_and_cells
from bridge.tables.formats.detect import open_sheet
from bridge.tables.values import Cell, as_text
from bridge.workspace.folder import Workspace

_MOST_ROWS = 2000
_TITLE_ROWS = 2


@dataclass(frozen=True)
class Label:
    heads: Literal["row", "column", "sheet"]
    text: str
    period: Period
    row: int = 0
    column: int = 0


@dataclass(frozen=True)
class Target:
    """The cells that a query's result goes to, with every period that their sheet names."""

    area: Area
    named: list[Label]
    height: int = 1
    width: int = 1
    """Of the result."""

    @property
    def labels(self) -> list[Label]:
        """Those of its own row and column, or else those of the sheet's name and title."""
        area = self.area
        beside = [replace(each, heads="row") for each in self.named if each.row == area.top and each.column < area.left]
        above = [each for each in self.named if each.column == area.left and each.row < area.top]
        over = [replace(each, heads="column") for each in above[-1:]]
        titles = [each for each in self.named if each.row <= _TITLE_ROWS and not area.holds(each.row, each.column)]
        labels = [*beside, *over]
        return [label for label in labels if not self._covers_others(label)] if labels else titles

    def _covers_others(self, label: Label) -> bool:
        """A result with a row for each month starts at January's, and is no more January's than the rest."""
        if label.heads == "row":
            return any(each.column == label.column and 0 < each.row - label.row < self.height for each in self.named)
        return any(each.row == label.row and 0 < each.column - label.column < self.width for each in self.named)


def target_of(step: Step, steps: Sequence[Step], workspace: Workspace, job: Job) -> Target | None:
    given = step.arguments
    if step.tool != "edit_excel" or not given.get("sql") or given.get("at", "end") == "end":
        return None
    rewritten = {sheet_and_cells(at)[1].upper() for each in steps for at in each.arguments.get("cells") or ()}
    with suppress(DeskhandError):  # An earlier step may be the one that makes the workbook or the sheet.
        name, cells = sheet_and_cells(given["at"])
        sheet = open_sheet(workspace.file(given["path"]).path, job, name or given.get("sheet"))
        area = Area.parse(cells)
        with closing(sheet.rows()) as rows:
            named = list(_named_in(list(islice(rows, _MOST_ROWS)), area, rewritten))
        named += [Label("sheet", sheet.name or "", period) for period in _periods_in(sheet.name or "")]
        target = Target(area, named)
        with suppress(DeskhandError):
            if target.labels:
                answer = Tables(steps, workspace, job).ask(given["sql"])
                return replace(target, height=answer.rows.total, width=len(answer.columns))
        return target
    return None


def placed(step: Step, target: Target, saved: Period, period: Period) -> Step:
    """In the row or the column of the run's period, if it was in that of the saved one."""
    own = [each for each in target.labels if each.period.grain == saved.grain and each.period.overlaps(saved)]
    if not own or any(each.period.grain == period.grain and each.period.overlaps(period) for each in target.labels):
        return step
    label, area = own[0], target.area
    others = [
        each
        for each in target.named
        if each.period.grain == period.grain and each.period.overlaps(period)
        if (label.heads == "row" and each.column == label.column) or (label.heads == "column" and each.row == label.row)
    ]
    if len(others) != 1:
        where = f"{step.arguments['path']} {step.arguments['at']}"
        raise errors.UnderAnotherLabel(cells=where, label=quoted(label.text), period=period)
    down, across = others[0].row - label.row, others[0].column - label.column
    sheet, mark, cells = step.arguments["at"].rpartition("!")
    first, last = address(area.top + down, area.left + across), address(area.bottom + down, area.right + across)
    return Step(
        tool=step.tool, **step.arguments | {"at": sheet + mark + (f"{first}:{last}" if ":" in cells else first)}
    )


def _named_in(rows: Sequence[Sequence[Cell]], area: Area, rewritten: Collection[str]) -> Iterator[Label]:
    """Above the area, or to its left."""
    for row, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells if row < area.top else cells[: area.left - 1], 1):
            if cell != "" and address(row, column) not in rewritten:
                yield from (Label("sheet", as_text(cell), period, row, column) for period in _periods_in(cell))


def _periods_in(cell: Cell) -> list[Period]:
    """A cell that shows Apr-25 holds the month's first day."""
    if isinstance(cell, date):
        return [Period("month", date(cell.year, cell.month, 1))] if cell.day == 1 else []
    spots = spots_in("text", cell) if isinstance(cell, str) else []
    return [spot.period for spot in spots if spot.period.grain not in ("day", "year")]
