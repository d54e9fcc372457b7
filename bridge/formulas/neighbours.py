"""The cells that interrupt a filled formula, or stand at the end of one, and what they would read if it went on.

A row is looked at as a column is, with the sheet turned on its side."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bridge.cells.address import Area
from bridge.formulas.runs import Run
from bridge.formulas.tokens import filler, tokens_of

Place = tuple[int, int]

_LONGEST_GAP = 20


@dataclass
class _Stretch:
    """One formula, filled from `first` to `last` along a line, which is a column or a row."""

    line: int
    first: int
    last: int
    text: str
    is_across: bool = False

    def __len__(self) -> int:
        return self.last - self.first + 1

    def place(self, step: int) -> Place:
        return (self.line, step) if self.is_across else (step, self.line)

    def at(self, step: int) -> str:
        if step == self.first:
            return self.text
        return filler(self.text, step - self.first)(0) if self.is_across else filler(self.text)(step - self.first)

    def reads(self, step: int) -> list[Area]:
        """On its own sheet, and turned so that its line is a column."""
        areas = [Area.parse(each.text) for each in tokens_of(self.at(step)) if each.kind == "area" and not each.prefix]
        return [Area(each.left, each.top, each.right, each.bottom) for each in areas] if self.is_across else areas

    def leans_on(self, step: int) -> bool:
        """As a running balance does on the cell before its first, which is rightly different."""
        end = self.first if step < self.first else self.last
        pairs = zip(self.reads(end), self.reads(end + 1), strict=False)
        return any(area != moved and step in (area.top, area.bottom) for area, moved in pairs)

    @cached_property
    def is_total(self) -> bool:
        """Whether it sums up others of its line, or of those beside it."""
        areas = self.reads(self.first)
        own = [area for area in areas if area.left <= self.line <= area.right]
        adjoins = any(area.height > 1 and self.first in (area.top - 1, area.bottom + 1) for area in areas)
        adds = any("SUM" in token.function or token.function == "SUBTOTAL" for token in tokens_of(self.text))
        return adjoins or sum(area.height for area in own) > 1 or bool(own and adds)

    @cached_property
    def skeleton(self) -> list[str]:
        return [token.text for token in tokens_of(self.text) if token.kind != "area"]


def expected_formulas(runs: Sequence[Run]) -> Iterator[tuple[Place, str]]:
    down = [_Stretch(run.column, run.top, run.bottom, run.text) for run in runs if not run.array]
    yield from _interruptions(down)
    filled = defaultdict[int, list[Area]](list)
    for run in (run for run in runs if run.array or run.top < run.bottom):
        filled[run.column].append(run.area)
    for place, text in _interruptions(list(_across(stretch for stretch in down if len(stretch) == 1))):
        if not any(area.holds(*place) for area in filled[place[1]]):
            yield place, text


def _across(cells: Iterable[_Stretch]) -> Iterator[_Stretch]:
    latest = None
    for row, column, text in sorted((cell.first, cell.line, cell.text) for cell in cells):
        if latest and latest.place(latest.last + 1) == (row, column) and latest.at(column) == text:
            latest.last = column
        else:
            yield (latest := _Stretch(row, column, column, text, is_across=True))


def _interruptions(stretches: Sequence[_Stretch]) -> Iterator[tuple[Place, str]]:
    totals = {stretch.first for stretch in stretches if len(stretch) == 1 and stretch.is_total}
    lines = defaultdict[int, list[_Stretch]](list)
    for stretch in stretches:
        lines[stretch.line].append(stretch)
    for line in lines.values():
        ends = {step: stretch for stretch in line for step in (stretch.first, stretch.last)}
        for at, stretch in enumerate(line):
            for step in (*_gap(stretch, line[at + 1 : at + 3], totals), *_edges(stretch, ends)):
                if step not in ends or _is_astray(ends[step], stretch, totals):
                    yield stretch.place(step), stretch.at(step)


def _gap(stretch: _Stretch, following: Sequence[_Stretch], totals: set[int]) -> range:
    """Up to where the same formula resumes."""
    for later in following:
        if later.first - stretch.last <= _LONGEST_GAP and stretch.at(later.first) == later.text:
            # Groups of one size have the same formula in each subtotal, and records between them.
            are_subtotals = len(stretch) == len(later) == 1 and {stretch.first, later.first} <= totals
            return range(0) if are_subtotals else range(stretch.last + 1, later.first)
        if len(later) > 1:
            break
    return range(0)


def _edges(stretch: _Stretch, ends: dict[int, _Stretch]) -> Iterator[int]:
    if not _is_established(stretch):
        return
    for step in (stretch.first - 1, stretch.last + 1):
        if step and not stretch.leans_on(step) and (step not in ends or _share_a_line(ends[step], stretch)):
            yield step


def _is_established(stretch: _Stretch) -> bool:
    """Across, only a row that works on the cells above or below it, as totals do. Beside another stands its label."""
    if stretch.is_across:
        at = stretch.first
        return len(stretch) > 1 and any(area.top == area.bottom == at for area in stretch.reads(at))
    return len(stretch) > 2


def _share_a_line(one: _Stretch, other: _Stretch) -> bool:
    """A formula that reads none of the same columns is about something else, as a heading is."""
    return any(a.left <= b.right and b.left <= a.right for a in one.reads(one.first) for b in other.reads(other.first))


def _is_astray(formula: _Stretch, among: _Stretch, totals: set[int]) -> bool:
    """Along a row, and in a row of totals, formulas rightly differ, so only one with other references is suspect."""
    if len(formula) > 1 or formula.is_total:
        return False
    return formula.skeleton == among.skeleton or not (among.is_across or formula.first in totals)
