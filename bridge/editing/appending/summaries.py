"""What a table's formulas are for: each record's own figure, or a summary of the records above."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bridge.cells.address import Area
from bridge.editing.appending.target_table import TargetTable
from bridge.formulas.runs import Run
from bridge.formulas.tokens import Token, coordinates, filler, is_a_sum, tokens_of
from bridge.workbook.workbook import Workbook


def is_per_record(run: Run) -> bool:
    """Whether it can be filled down. A lone =3+4 is an amount that someone typed."""
    if run.array or run.top < run.bottom:
        return not run.array
    names_a_column = any(token.kind == "table" for token in tokens_of(run.text))
    return (filler(run.text)(1) != run.text or names_a_column) and not would_slip(run)


def would_slip(run: Run) -> bool:
    """Whether it stands alone, with a range of several rows that no $ holds in place."""
    return run.top == run.bottom and any(map(_is_loose_range, tokens_of(run.text)))


def _is_loose_range(token: Token) -> bool:
    return token.kind == "area" and len({part for part in coordinates(token.text) if part.isdecimal()}) == 2


def _passes_a_figure_on(formula: str) -> bool:
    """It is a sum, or nothing but a cell of its own sheet."""
    first, *rest = tokens_of(formula)
    return is_a_sum(formula) or (first.kind == "area" and not (rest or first.prefix or ":" in first.text))


@dataclass
class Summaries:
    reach: dict[int, int] = field(default_factory=dict)
    """For each row that may sum up those above it, the highest that it reads."""
    sure: set[int] = field(default_factory=set)
    """Those that read several rows. The others pass one figure on, as a record may too."""
    looking_down: set[int] = field(default_factory=set)
    """The rows that read others further down, as a total does that stands over its records."""


def summaries_in(workbook: Workbook, table: TargetTable) -> Summaries:
    found = Summaries()
    for run in sorted(workbook.formulas[table.sheet].runs, key=lambda run: run.top):
        if run.top < table.body.top or not table.spans(run.area):
            continue
        # The last cell of a running total reads the run's own rows, which a summary's never does.
        areas = list(_read_by_last(workbook, table, run))
        if any(area.bottom > run.bottom for area in areas):
            found.looking_down.add(run.top)
        is_about_its_row = any(area.bottom >= run.top and area.left != run.column for area in areas)
        above = [area for area in areas if area.bottom < run.top]
        if is_about_its_row:
            above = [area for area in above if area.left <= run.column <= area.right]
        edges, rows = {row for area in above for row in (area.top, area.bottom)}, range(run.top, run.bottom + 1)
        is_alone = len(rows) == 1 and not is_about_its_row
        if len(edges) > 1:
            found.sure.update(rows)
        elif not (edges and is_alone and (_passes_a_figure_on(run.text) or min(edges) in found.reach)):
            continue
        found.reach |= {row: min(*edges, found.reach.get(row, row)) for row in rows}
    return found


def _read_by_last(workbook: Workbook, table: TargetTable, run: Run) -> Iterator[Area]:
    for token in workbook.names.resolved(run.at(run.bottom), table.sheet, run.bottom, run.column):
        if token.kind == "area" and token.sheet == table.sheet:
            area = Area.parse(token.text)
            if table.spans(area) and area.bottom >= table.body.top:
                yield area
