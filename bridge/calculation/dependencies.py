"""Which formulas of a workbook depend on which cells. In doubt, a formula is taken to depend on more."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from bridge.calculation.subtotals import around, subtotals_in
from bridge.calculation.translation import Translation
from bridge.calculation.trust import CRITERIA, DATE_FUNCTIONS, is_trusted, needs_full_ranges
from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area
from bridge.cells.region import Position, Region, span
from bridge.formulas.names import ANYWHERE, Names
from bridge.formulas.runs import WHAT_IF_TABLE, Run, SheetFormulas
from bridge.formulas.tokens import Token, calls_in, coordinates
from bridge.job import Job

_WHOLE_SHEET = Area(1, 1, MAX_ROWS, MAX_COLUMNS)
_ROUNDS_BEFORE_ALL = 3  # A running balance would otherwise be followed a row at a time.


class Reach(NamedTuple):
    """The cells that one reference reads."""

    sheet: str
    area: Area
    slides: bool
    """If so, `area` is that of the run's first cell, and moves down with the formula. Otherwise it covers the run."""


@dataclass(frozen=True, eq=False)
class Formula:
    sheet: str
    run: Run
    reaches: list[Reach]
    for_engine: Translation | None
    """The first cell's, with plain references. None if the engine is not trusted with it."""
    needs_full_ranges: bool = False

    def rows_in(self, region: Region) -> int:
        return region.rows_in(self.sheet, self.run.area)

    def rows_reading(self, region: Region) -> int:
        own, found = self.run.area, 0
        for sheet, area, slides in self.reaches:
            if not (rows := region.rows(sheet, area.left, area.right)):
                continue
            if slides:
                found |= _smeared(rows, area.bottom - area.top) >> area.bottom << own.top
            elif rows & span(area.top, area.bottom):
                return span(own.top, own.bottom)
        return found and found & span(own.top, own.bottom)


class Web:
    def __init__(
        self, names: Names, sheets: Mapping[str, SheetFormulas], job: Job, *, is_1904: bool, rounds_as_shown: bool
    ) -> None:
        self._names, self._sheets, self._job = names, sheets, job
        self._is_1904, self._rounds_as_shown = is_1904, rounds_as_shown
        self._subtotals = subtotals_in(sheets)
        self.formulas = [self._formula(sheet, run) for sheet, found in sheets.items() for run in found.runs]

    def affected_by(self, cells: Region) -> Region:
        """The formulas among these cells, and all that depend on them, however indirectly."""
        reached, found = cells | Region(), Region()

        def mark(formula: Formula, rows: int) -> None:
            own = formula.run.area
            for region in (reached, found):
                region.add(formula.sheet, own.left, own.right, rows)

        self._settle(self.formulas, lambda formula: formula.rows_in(cells) | formula.rows_reading(reached), mark)
        return found

    def inputs_of(self, cells: Region) -> tuple[Region, Region]:
        """The formulas to calculate for these cells, and every cell that they read."""
        read, formulas = cells | Region(), Region()

        def mark(formula: Formula, rows: int) -> None:
            formulas.add(formula.sheet, formula.run.column, formula.run.column, rows)
            for sheet, area, slides in formula.reaches:
                height, last = area.bottom - area.top, self._sheets.get(sheet, SheetFormulas()).last_row
                moved = _smeared(rows >> formula.run.top << area.top, height) if slides else span(area.top, area.bottom)
                read.add(sheet, area.left, area.right, moved & span(1, last))

        trusted = [formula for formula in reversed(self.formulas) if formula.for_engine]
        self._settle(trusted, lambda formula: formula.rows_in(read), mark)
        return formulas, read

    def untrusted(self, cells: Region) -> Region:
        return _cells_of((formula for formula in self.formulas if not formula.for_engine), cells)

    def misled_by_gaps(self, cells: Region, filled: Collection[Position]) -> Region:
        @cache
        def is_full(reach: Reach) -> bool:
            sheet, area, slides = reach
            rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
            return area.height * area.width == 1 or (
                not slides and all((sheet, row, column) in filled for row in rows for column in columns)
            )

        needy = (formula for formula in self.formulas if formula.needs_full_ranges)
        return _cells_of((formula for formula in needy if not all(map(is_full, formula.reaches))), cells)

    def _settle(
        self, formulas: Sequence[Formula], rows_due: Callable[[Formula], int], mark: Callable[[Formula, int], None]
    ) -> None:
        """Sweep to and fro, marking the rows of formulas that have become due, until there are no more."""
        waiting, rounds, marked = list(formulas), Counter[Formula](), dict[Formula, int]()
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

    def _formula(self, sheet: str, run: Run) -> Formula:
        self._job.check()
        tokens = list(self._names.resolved(run.text, sheet, run.top, run.column))
        functions, reaches = {token.function for token in tokens}, list(_reaches(tokens, run))
        if ANYWHERE.function in functions or run.text == WHAT_IF_TABLE:
            reaches = [Reach(each, _WHOLE_SHEET, False) for each in self._sheets]
        elif "OFFSET" in functions or Token("sign", ":") in tokens or _stretches_a_range(tokens):
            return Formula(sheet, run, [Reach(each, _WHOLE_SHEET, False) for each, *_ in set(reaches)], None)
        # The engine is not told of hidden rows, nor of these settings.
        is_blind = (
            self._rounds_as_shown
            or (self._is_1904 and functions & {*DATE_FUNCTIONS, *CRITERIA})
            or ("SUBTOTAL" in functions and any(self._has_hidden_rows(reach.sheet) for reach in reaches))
        )
        if "SUBTOTAL" in functions and run.top == run.bottom:
            tokens = list(around(self._subtotals, tokens))
        elif "SUBTOTAL" in functions:  # Each cell would need ranges of its own.
            is_blind = is_blind or any(self._meets_a_subtotal(reach, run) for reach in reaches)
        is_calculable = not (is_blind or run.array) and is_trusted(tokens)
        return Formula(sheet, run, reaches, Translation(tokens) if is_calculable else None, needs_full_ranges(tokens))

    def _meets_a_subtotal(self, reach: Reach, run: Run) -> bool:
        sheet, area, slides = reach
        return bool(self._subtotals.rows_in(sheet, replace(area, bottom=area.bottom + slides * (run.bottom - run.top))))

    def _has_hidden_rows(self, sheet: str) -> bool:
        return sheet in self._sheets and self._sheets[sheet].has_hidden_rows


def _cells_of(formulas: Iterable[Formula], among: Region) -> Region:
    found = Region()
    for formula in formulas:
        found.add(formula.sheet, formula.run.area.left, formula.run.area.right, formula.rows_in(among))
    return found


def _reaches(tokens: Sequence[Token], run: Run) -> Iterator[Reach]:
    for token in tokens:
        if token.kind == "area":
            area, depth = Area.parse(token.text), run.bottom - run.top
            moving = [part.isdecimal() for part in coordinates(token.text) if part[-1].isdecimal()]
            slides = bool(depth and moving and all(moving))
            bottom = min(area.bottom + depth * (any(moving) and not slides), MAX_ROWS)
            yield Reach(token.sheet or "", Area(area.top, area.left, bottom, min(area.right, MAX_COLUMNS)), slides)


def _stretches_a_range(tokens: Sequence[Token]) -> bool:
    """SUMIF(A1:A9, "x", B1) adds from B1:B9."""
    shapes: dict[int, tuple[int, int]] = {}
    for token, calls in calls_in(tokens):
        if token.kind == "area" and calls and calls[-1][0] in ("SUMIF", "AVERAGEIF"):
            area = Area.parse(token.text)
            shape = area.bottom - area.top, area.right - area.left
            if calls[-1][1] == 0:
                shapes[len(calls)] = shape
            elif calls[-1][1] == 2 and shapes.get(len(calls)) != shape:
                return True
    return False


def _smeared(rows: int, further: int) -> int:
    """With so many more rows after each."""
    done = 0
    while done < further:
        step = min(done + 1, further - done)
        rows, done = rows | rows << step, done + step
    return rows
