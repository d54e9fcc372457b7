"""A step that fills cells of a workbook names no month, but the row, the column or the sheet that it fills may."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from typing import Any, Literal

from bridge.cells.address import Area, address, sheet_and_cells
from bridge.cells.values import Cell, as_text
from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.notes import quoted
from bridge.recipes import errors
from bridge.recipes.inputs.tables import TableReader, appends_its_query
from bridge.recipes.marks.period_mentions import HEADINGS, spots_in
from bridge.recipes.periods import GRAINS, Period, numbered
from bridge.recipes.recipe import Step
from bridge.tables.formats.detect import open_sheet
from bridge.traits import Argument, Arguments, Holds
from bridge.workspace.folder import Workspace

_MOST_ROWS = 2000
_TITLE_ROWS = 2
_ON_ITS_OWN_SHEET = re.compile(r"(?<![\w!:$'])\$?[A-Z]{1,3}\$?\d+(?![\w(!'])")


@dataclass(frozen=True)
class Label:
    heads: Literal["row", "column", "sheet"]
    text: str
    period: Period
    row: int = 0
    column: int = 0
    is_direct: bool = False
    """It is in the very row or column that is filled."""


@dataclass(frozen=True)
class Target:
    """The cells that a query's result or a formula goes to, with every period that their sheet names."""

    area: Area
    named: list[Label]
    rows: Sequence[Sequence[Cell]]
    height: int = 1
    width: int = 1
    """Of the result."""

    @property
    def labels(self) -> list[Label]:
        """The closest for each length of period, shortest first."""
        closest = (self._closest([each for each in self.named if each.period.grain == grain]) for grain in GRAINS)
        return [label for labels in closest for label in labels if not self._covers_others(label)]

    def text_at(self, row: int, column: int) -> str:
        """Empty for a figure."""
        cells = self.rows[row - 1] if 0 < row <= len(self.rows) else ()
        cell = cells[column - 1] if 0 < column <= len(cells) else ""
        return cell.strip().casefold() if isinstance(cell, str) else ""

    def _closest(self, named: list[Label]) -> list[Label]:
        """Those of its own row and column, else the one over its group of columns or block of rows, else titles."""
        area = self.area
        above = [each for each in named if 0 < each.row < area.top and each.column <= area.left]
        beside = [replace(each, heads="row") for each in named if each.row == area.top and each.column < area.left]
        over = [replace(each, heads="column") for each in above if each.column == area.left][-1:]
        if beside or over:
            return [replace(each, is_direct=True) for each in (*beside, *over)]
        if not above:
            return [each for each in named if each.row <= _TITLE_ROWS and not area.holds(each.row, each.column)]
        last = above[-1]
        is_one_of_a_row = any(each.row == last.row and each.column != last.column for each in named)
        return [replace(last, heads="column" if is_one_of_a_row else "row")]

    def _covers_others(self, label: Label) -> bool:
        """A result with a row for each month starts at January's, and is no more January's than the rest."""
        top, left = self.area.top, self.area.left
        alike = [each for each in self.named if each.period.grain == label.period.grain]
        if label.heads == "row":
            return any(each.column == label.column and 0 < each.row - top < self.height for each in alike)
        return label.heads == "column" and any(
            each.row == label.row and 0 < each.column - left < self.width for each in alike
        )


def target_of(group: Arguments, steps: Sequence[Step], workspace: Workspace, job: Job) -> Target | None:
    """Where the query among these arguments puts its rows, if that is a fixed place."""
    sql, at = group.get(Holds.QUERY), group.get(Holds.QUERY_TARGET)
    if not (sql and at) or appends_its_query(group):
        return None
    target = _target_at(at, group, steps, workspace, job)
    with suppress(DeskhandError):
        if target and target.labels:
            answer = TableReader(steps, workspace, job).ask(sql)
            height, width = answer.rows.total, len(answer.columns)
            if group.get(Holds.TRANSPOSED):
                height, width = width, height
            return replace(target, height=height, width=width)
    return target


def placed(
    step: Step, as_saved: Step, steps: Sequence[Step], periods: tuple[Period, Period], workspace: Workspace, job: Job
) -> Step:
    """The step, moved from the saved period's row or column to this run's. `periods` are those two."""
    saved_contents = [content for cells in as_saved.given.all(Holds.CELLS) for content in cells.values()]

    def moved(at: str, target: Target | None) -> str:
        return _moved(at, target, step.given.get(Holds.EDITED), *periods) if target else at

    def follows(content: object) -> bool:
        """One that refers to cells around it would mean something else in another place."""
        formula = content.get("formula") if isinstance(content, dict) else None
        return isinstance(formula, str) and content not in saved_contents and not _ON_ITS_OWN_SHEET.search(formula)

    def in_its_place(argument: Argument) -> Any:
        group, value = argument.group, argument.value
        if argument.holds is Holds.QUERY_TARGET:
            return moved(value, target_of(group, steps, workspace, job))
        if argument.holds is Holds.CELLS and value:
            places = [
                moved(at, _target_at(at, group, steps, workspace, job)) if follows(content) else at
                for at, content in value.items()
            ]
            if len(set(places)) == len(value):
                return dict(zip(places, value.values(), strict=True))
        return value

    return step.changed(in_its_place)


def _target_at(at: str, group: Arguments, steps: Sequence[Step], workspace: Workspace, job: Job) -> Target | None:
    typed = (cells for step in steps for cells in step.given.all(Holds.CELLS))
    rewritten = {sheet_and_cells(place)[1].upper() for cells in typed for place in cells}
    with suppress(DeskhandError):  # An earlier step may be the one that makes the workbook or the sheet.
        name, cells = sheet_and_cells(at)
        file = workspace.file(group.inherited(Holds.EDITED))
        sheet = open_sheet(file.path, job, name or group.inherited(Holds.SHEET))
        area = Area.parse(cells)
        with closing(sheet.rows()) as reading:
            rows = list(islice(reading, _MOST_ROWS))
        named = _with_days_as_months(list(_named_in(rows, area, rewritten)))
        named += [Label("sheet", sheet.name or "", period) for period in _periods_in(sheet.name or "")]
        return Target(area, named, rows)
    return None


def _moved(at: str, target: Target, file: str, saved: Period, period: Period) -> str:
    def names(label: Label, wanted: Period) -> bool:
        return label.period.grain == wanted.grain and label.period.overlaps(wanted)

    own = [each for each in target.labels if names(each, saved)]
    if not own or any(names(each, period) for each in target.labels):
        return at
    label, area = own[0], target.area
    others = [
        (each.row - label.row, each.column - label.column)
        for each in target.named
        if names(each, period)
        if (label.heads == "row" and each.column == label.column) or (label.heads == "column" and each.row == label.row)
    ]
    if len(others) != 1 or not (label.is_direct or _is_laid_out_alike(target, label, *others[0])):
        raise errors.UnderAnotherLabel(cells=f"{file} {at}", label=quoted(label.text), period=period)
    [(down, across)] = others
    sheet, mark, cells = at.rpartition("!")
    first, last = address(area.top + down, area.left + across), address(area.bottom + down, area.right + across)
    return sheet + mark + (f"{first}:{last}" if ":" in cells else first)


def _is_laid_out_alike(target: Target, label: Label, down: int, across: int) -> bool:
    """The other period's group has the same caption in that place, such as Actual."""
    area = target.area
    if label.heads == "column":
        captions = [(label.row + 1, area.left)]
    else:
        captions = [(area.top, column) for column in range(1, area.left)]
    texts = [(target.text_at(row, column), target.text_at(row + down, column + across)) for row, column in captions]
    return any(old for old, _ in texts) and all(old == new for old, new in texts)


def _named_in(rows: Sequence[Sequence[Cell]], area: Area, rewritten: Collection[str]) -> Iterator[Label]:
    """Above the area, or to its left. A bare number is a month or a year in a row or a column that is headed so."""
    headed: dict[tuple[str, int], str] = {}
    for row, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells if row < area.top else cells[: area.left - 1], 1):
            if cell == "" or address(row, column) in rewritten:
                continue
            text, periods = as_text(cell).strip(), _periods_in(cell)
            for grain in (grain for grain, heading in HEADINGS.items() if re.fullmatch(f"(?i){heading}", text)):
                headed["row", row] = headed["column", column] = grain
            grains = (headed.get(("row", row)), headed.get(("column", column)))
            if "month" in grains and re.fullmatch("0?[1-9]|1[0-2]", text):
                periods = [numbered("month", int(text))]
            elif "year" in grains and text.isdecimal():
                periods = _periods_in(text)
            yield from (Label("sheet", text, period, row, column) for period in periods)


def _with_days_as_months(labels: list[Label]) -> list[Label]:
    """A cell that shows Apr-25 holds the month's first day or its last. In a list of days, it is a day."""
    days = [label for label in labels if label.period.grain == "day"]
    inner = [each for each in days if 1 not in (each.period.first.day, each.period.plus(1).first.day)]
    rows, columns = {each.row for each in inner}, {each.column for each in inner if each.row > _TITLE_ROWS}
    return [
        replace(each, period=each.period.at("month"))
        if each.period.grain == "day" and each.row not in rows and each.column not in columns
        else each
        for each in labels
    ]


def _periods_in(cell: Cell) -> list[Period]:
    if isinstance(cell, date):
        return [Period("day", date(cell.year, cell.month, cell.day))]
    return [spot.period for spot in spots_in("text", cell)] if isinstance(cell, str) else []
