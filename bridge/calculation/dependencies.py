"""Which formulas of a workbook depend on which cells. In doubt, a formula is taken to depend on more.

As in a Region, a set of rows is the bits of one integer."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from typing import NamedTuple

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area
from bridge.cells.region import Region, span
from bridge.formulas.names import Names
from bridge.formulas.runs import WHAT_IF_TABLE, Run, SheetFormulas
from bridge.formulas.tokens import Token, absolute, calls_in, fixed_rows, grows_when_filled, tokens_of
from bridge.job import Job

_WHOLE_SHEET = Area(1, 1, MAX_ROWS, MAX_COLUMNS)
_FIXED_INDIRECT = re.compile(r'\bINDIRECT\("([^"]*)"\)')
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
        self.formulas = [self._dependent(sheet, run) for sheet, found in sheets.items() for run in found.runs]

    def formulas_in(self, cells: Region) -> Iterator[tuple[Dependent, int]]:
        """Each with its rows that are among these cells."""
        return ((formula, rows) for formula in self.formulas if (rows := formula.rows_in(cells)))

    def cells_of_formulas_in(self, cells: Region) -> Region:
        """The formulas among these cells, with all that an array formula fills."""
        found = Region()
        for formula, rows in self.formulas_in(cells):
            formula.add_to(found, rows)
        return found

    def affected_by(self, cells: Region) -> Region:
        """The formulas among these cells, and all that depend on them, however indirectly."""
        reached, found = cells | Region(), Region()

        def mark(formula: Dependent, rows: int) -> None:
            formula.add_to(reached, rows)
            formula.add_to(found, rows)

        if cells:
            self._settle(lambda formula: formula.rows_in(cells) | formula.rows_reading(reached), mark)
        return found

    def inputs_of(
        self, cells: Region, also_read: Region, is_taken_as_stored: Callable[[Dependent], bool]
    ) -> tuple[Region, Region]:
        """The formulas to calculate for these cells, and every cell that is read.

        A formula that is taken as stored is followed only where it is one of `cells`."""
        read, formulas = cells | also_read, Region()

        def rows_due(formula: Dependent) -> int:
            rows = formula.rows_in(read)
            return formula.rows_in(cells) if rows and is_taken_as_stored(formula) else rows

        def mark(formula: Dependent, rows: int) -> None:
            formula.add_to(formulas, rows)
            for sheet, area, slides in formula.precedents:
                if slides:
                    wanted = _with_rows_after(rows >> formula.run.top << area.top, area.height - 1)
                else:
                    wanted = span(area.top, area.bottom)
                last_row = self._sheets[sheet].last_row if sheet in self._sheets else 0
                read.add(sheet, area.left, area.right, wanted & span(1, last_row))

        self._settle(rows_due, mark)
        return formulas, read

    def _settle(self, rows_due: Callable[[Dependent], int], mark: Callable[[Dependent, int], None]) -> None:
        """Mark the rows of formulas that have become due, until there are no more."""
        rounds, marked = Counter[Dependent](), dict[Dependent, int]()
        for sweep in cycle(self._sweeps):
            is_settled = True
            for formula in sweep:
                self._job.check()
                own = formula.run.area
                while rows := rows_due(formula) & ~(marked.get(formula, 0) << own.top):
                    rounds[formula] += 1
                    if formula.run.array or rounds[formula] > _ROUNDS_BEFORE_ALL:
                        rows = span(own.top, own.bottom)
                    marked[formula], is_settled = marked.get(formula, 0) | rows >> own.top, False
                    mark(formula, rows)
            if is_settled:
                return

    @cached_property
    def _sweeps(self) -> list[list[Dependent]]:
        """Chains of formulas run down a sheet or across it, and are followed both ways."""
        by_column = sorted(self.formulas, key=lambda each: (each.sheet, each.run.column, each.run.top))
        return [self.formulas, self.formulas[::-1], by_column, by_column[::-1]]

    def _dependent(self, sheet: str, run: Run) -> Dependent:
        self._job.check()
        tokens = list(self._names.resolved(_without_fixed_indirects(run.text), sheet, run.top, run.column))
        functions = frozenset(token.function for token in tokens if token.function)
        precedents = list(_precedents(tokens, run))
        calls_a_name = any(self._names.is_defined(function, sheet) for function in functions)
        if "INDIRECT" in functions or calls_a_name or run.text == WHAT_IF_TABLE:
            precedents = [Precedent(each, _WHOLE_SHEET, False) for each in self._sheets]
        elif "OFFSET" in functions or Token("sign", ":") in tokens or _stretches_a_range(tokens):
            precedents = [Precedent(each, _WHOLE_SHEET, False) for each in {each.sheet for each in precedents}]
        return Dependent(sheet, run, precedents, functions)


def _without_fixed_indirects(formula: str) -> str:
    """INDIRECT("A1") reads A1 alone, in whichever row it stands."""

    def as_reference(found: re.Match[str]) -> str:
        tokens = tokens_of(found[1])
        if [token.kind for token in tokens] != ["area"]:
            return found[0]
        return tokens[0].prefix + absolute(tokens[0].text)

    return _FIXED_INDIRECT.sub(as_reference, formula) if "INDIRECT" in formula else formula


def _precedents(tokens: Sequence[Token], run: Run) -> Iterator[Precedent]:
    for token in tokens:
        if token.kind == "area" and not token.is_external:
            area, depth = Area.parse(token.text), run.bottom - run.top
            moving = [not is_fixed for is_fixed in fixed_rows(token.text)]
            slides = bool(depth and moving and all(moving))
            bottom = area.bottom + depth if any(moving) and not slides else area.bottom
            cells = Area(area.top, area.left, min(bottom, MAX_ROWS), min(area.right, MAX_COLUMNS))
            yield Precedent(token.sheet or "", cells, slides)


def _stretches_a_range(tokens: Sequence[Token]) -> bool:
    """SUMIF(A1:A9, "x", B1) adds from B1:B9."""
    sizes: dict[int, tuple[int, int, bool]] = {}
    for token, calls in calls_in(tokens):
        if token.kind == "area" and calls and calls[-1][0] in ("SUMIF", "AVERAGEIF"):
            area, position = Area.parse(token.text), calls[-1][1]
            size = area.height, area.width, grows_when_filled(token.text)
            if position == 0:
                sizes[len(calls)] = size
            elif position == 2 and sizes.get(len(calls)) != size:
                return True
    return False


def _with_rows_after(rows: int, count: int) -> int:
    """With so many more rows after each."""
    done = 0
    while done < count:
        step = min(done + 1, count - done)
        rows, done = rows | rows << step, done + step
    return rows
