"""Which formulas of a workbook depend on which cells. In doubt, a formula is taken to depend on more."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area
from bridge.cells.region import Region, span
from bridge.formulas.names import Names
from bridge.formulas.runs import WHAT_IF_TABLE, Run, SheetFormulas
from bridge.formulas.tokens import Token, calls_in, coordinates
from bridge.job import Job

_WHOLE_SHEET = Area(1, 1, MAX_ROWS, MAX_COLUMNS)
_ROUNDS_BEFORE_ALL = 3  # A running balance would otherwise be followed a row at a time.


class Precedent(NamedTuple):
    """The cells that one reference reads."""

    sheet: str
    area: Area
    slides: bool
    """If so, `area` is that of the run's first cell, and moves down with the formula. Otherwise it covers the run."""


@dataclass(frozen=True, eq=False)
class Dependent:
    """A run of formulas, with the cells that it reads."""

    sheet: str
    run: Run
    precedents: list[Precedent]
    functions: frozenset[str]
    """With those in the defined names that it uses."""

    def rows_in(self, region: Region) -> int:
        return region.rows_in(self.sheet, self.run.area)

    def add_to(self, region: Region, rows: int) -> None:
        """An array formula's cells go together."""
        area = self.run.area
        region.add(self.sheet, area.left, area.right, span(area.top, area.bottom) if self.run.array else rows)

    def rows_reading(self, region: Region) -> int:
        own, found = self.run.area, 0
        for sheet, area, slides in self.precedents:
            if not (rows := region.rows(sheet, area.left, area.right)):
                continue
            if slides:
                found |= _with_rows_after(rows, area.height - 1) >> area.bottom << own.top
            elif rows & span(area.top, area.bottom):
                return span(own.top, own.bottom)
        return found & span(own.top, own.bottom) if found else 0


class Dependencies:
    def __init__(self, names: Names, sheets: Mapping[str, SheetFormulas], job: Job) -> None:
        self._names, self._sheets, self._job = names, sheets, job
        self._formulas = [self._dependent(sheet, run) for sheet, found in sheets.items() for run in found.runs]

    def formulas_in(self, cells: Region) -> Iterator[tuple[Dependent, int]]:
        """Each with its rows that are among these cells."""
        return ((formula, rows) for formula in self._formulas if (rows := formula.rows_in(cells)))

    def affected_by(self, cells: Region) -> Region:
        """The formulas among these cells, and all that depend on them, however indirectly."""
        reached, found = cells | Region(), Region()

        def mark(formula: Dependent, rows: int) -> None:
            formula.add_to(reached, rows)
            formula.add_to(found, rows)

        if cells:
            self._settle(self._formulas, lambda formula: formula.rows_in(cells) | formula.rows_reading(reached), mark)
        return found

    def inputs_of(
        self, cells: Region, also_read: Region, is_constant: Callable[[Dependent], bool]
    ) -> tuple[Region, Region]:
        """The formulas to calculate for these cells, and every cell that is read.

        A constant formula is followed only where it is one of `cells`."""
        read, formulas = cells | also_read, Region()

        def rows_due(formula: Dependent) -> int:
            rows = formula.rows_in(read)
            return formula.rows_in(cells) if rows and is_constant(formula) else rows

        def mark(formula: Dependent, rows: int) -> None:
            formula.add_to(formulas, rows)
            for sheet, area, slides in formula.precedents:
                if slides:
                    wanted = _with_rows_after(rows >> formula.run.top << area.top, area.height - 1)
                else:
                    wanted = span(area.top, area.bottom)
                last_row = self._sheets[sheet].last_row if sheet in self._sheets else 0
                read.add(sheet, area.left, area.right, wanted & span(1, last_row))

        self._settle(self._formulas[::-1], rows_due, mark)
        return formulas, read

    def _settle(
        self,
        formulas: Sequence[Dependent],
        rows_due: Callable[[Dependent], int],
        mark: Callable[[Dependent, int], None],
    ) -> None:
        """Sweep to and fro, marking the rows of formulas that have become due, until there are no more."""
        waiting, rounds, marked = list(formulas), Counter[Dependent](), dict[Dependent, int]()
        is_settled = False
        while not is_settled:
            is_settled = True
            for formula in waiting:
                self._job.check()
                own = formula.run.area
                while rows := rows_due(formula) & ~(marked.get(formula, 0) << own.top):
                    rounds[formula] += 1
                    if formula.run.array or rounds[formula] > _ROUNDS_BEFORE_ALL:
                        rows = span(own.top, own.bottom)
                    marked[formula], is_settled = marked.get(formula, 0) | rows >> own.top, False
                    mark(formula, rows)
            waiting.reverse()

    def _dependent(self, sheet: str, run: Run) -> Dependent:
        self._job.check()
        tokens = list(self._names.resolved(run.text, sheet, run.top, run.column))
        functions = frozenset(token.function for token in tokens if token.function)
        precedents = list(_precedents(tokens, run))
        calls_a_name = any(self._names.is_defined(function, sheet) for function in functions)
        if "INDIRECT" in functions or calls_a_name or run.text == WHAT_IF_TABLE:
            precedents = [Precedent(each, _WHOLE_SHEET, False) for each in self._sheets]
        elif "OFFSET" in functions or Token("sign", ":") in tokens or _stretches_a_range(tokens):
            precedents = [Precedent(each, _WHOLE_SHEET, False) for each in {each.sheet for each in precedents}]
        return Dependent(sheet, run, precedents, functions)


def _precedents(tokens: Sequence[Token], run: Run) -> Iterator[Precedent]:
    for token in tokens:
        if token.kind == "area" and not token.is_external:
            area, depth = Area.parse(token.text), run.bottom - run.top
            moving = [part.isdecimal() for part in coordinates(token.text) if part[-1].isdecimal()]
            slides = bool(depth and moving and all(moving))
            bottom = area.bottom + depth if any(moving) and not slides else area.bottom
            cells = Area(area.top, area.left, min(bottom, MAX_ROWS), min(area.right, MAX_COLUMNS))
            yield Precedent(token.sheet or "", cells, slides)


def _stretches_a_range(tokens: Sequence[Token]) -> bool:
    """SUMIF(A1:A9, "x", B1) adds from B1:B9."""
    sizes: dict[int, tuple[int, int]] = {}
    for token, calls in calls_in(tokens):
        if token.kind == "area" and calls and calls[-1][0] in ("SUMIF", "AVERAGEIF"):
            area, position = Area.parse(token.text), calls[-1][1]
            if position == 0:
                sizes[len(calls)] = area.height, area.width
            elif position == 2 and sizes.get(len(calls)) != (area.height, area.width):
                return True
    return False


def _with_rows_after(rows: int, count: int) -> int:
    """With so many more rows after each."""
    done = 0
    while done < count:
        step = min(done + 1, count - done)
        rows, done = rows | rows << step, done + step
    return rows
