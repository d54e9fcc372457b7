"""Which lines of a table make one row. A cell may wrap below its row's figures, above them, or on both sides."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean, median

from bridge.layout.geometry import Fragment, bounding_box
from bridge.layout.tables.cells import AMOUNTS, has_cents, is_broken_amount, kind_of, text_of, usual_kind
from bridge.layout.tables.grid import Column, Row

Cells = dict[int, list[Fragment]]  # By column.

_NUMBERED = re.compile(r"[(（]?[一二三四五六七八九十\d]{1,2}[)）、.]\D|其中|[加减][:：]")


@dataclass
class _Level:
    """One line of the table's text."""

    cells: Cells

    def __post_init__(self) -> None:
        boxes = [fragment.box for cell in self.cells.values() for fragment in cell]
        self.box, self.y = bounding_box(boxes), fmean(box.y for box in boxes)
        self.jitter = max(box.y for box in boxes) - min(box.y for box in boxes)
        self.kinds = {at: kind_of(cell[0].text) for at, cell in self.cells.items()}

    def step_to(self, below: "_Level") -> float:
        """Within columns if it can be, since fonts stand at different heights on one line."""
        shared = self.cells.keys() & below.cells.keys()
        return fmean([below.cells[at][0].box.y - self.cells[at][0].box.y for at in shared] or [below.y - self.y])


def rows_of(lines: list[Cells], columns: list[Column], dividers: list[float]) -> list[Row]:
    """`dividers` are the heights of the rules and of the edges of shading that run across the table."""
    levels = [_Level(cells) for cells in _with_whole_amounts(lines)]
    if not levels:
        return []
    records = _Records(levels, columns, dividers)
    starts = [*records.with_one_amount_to_a_cell({0, *records.starts()}), len(levels)]
    rooms = [column.right - column.left for column in columns]
    return [
        Row(
            [
                text_of([each for level in record for each in level.cells.get(at, [])], room)
                for at, room in enumerate(rooms)
            ],
            bounding_box(level.box for level in record),
        )
        for record in (levels[start:end] for start, end in pairwise(starts))
    ]


def _with_whole_amounts(lines: list[Cells]) -> list[Cells]:
    """A column is mended only if its amounts then all have their cents."""
    fullest = max(map(len, lines), default=0)
    for at in {at for cells in lines for at in cells}:
        held = [cells for cells in lines if at in cells]
        room = max(cells[at][0].box.width for cells in held)
        broken = [
            (above, below)
            for above, below in pairwise(held)
            if is_broken_amount(above[at][0], below[at][0], room) and _are_one_row(above, below, at, fullest)
        ]
        whole = sum(has_cents(cells[at][0].text) for cells in held) if broken else 0
        if whole + len(broken) >= (len(held) - len(broken)) * 0.8:
            for above, below in (pair for pair in broken if at in pair[0]):
                above[at][0] = replace(
                    above[at][0], text=above[at][0].text + "".join(each.text for each in below.pop(at))
                )
    return [cells for cells in lines if cells]


def _are_one_row(above: Cells, below: Cells, at: int, fullest: int) -> bool:
    """A dash may be a row's nil, and 3.3 and 3 may be two rows' figures."""
    if not kind_of(above[at][0].text):
        return all(kind_of(cell[0].text) in AMOUNTS for cell in below.values()) and len(below) < len(above)
    return min(len(above), len(below)) < fullest and not (0 in above and 0 in below and len(above) == len(below))


class _Records:
    """Each has one anchor: the line with its figures. The lines between two anchors are divided by rules, by wider
    spacing, or failing those by what they say."""

    def __init__(self, levels: list[_Level], columns: list[Column], dividers: list[float]) -> None:
        self._levels, self._columns = levels, columns
        self._height = median(level.box.height for level in levels)
        self._steps = [0, *(level.step_to(below) for level, below in pairwise(levels))]
        self._ruled = {bisect(levels, y, key=lambda level: level.y) for y in dividers} - {0, len(levels)}
        self._kinds = [
            column.kind or usual_kind(level.cells[at][0].text for level in levels if at in level.cells)
            for at, column in enumerate(columns)
        ]
        self._key = next((kind for kind in ("money", "date", "number") if kind in self._kinds), "text")
        self._anchors = list(self._find_anchors())
        stretches = [range(above + 1, below + 1) for above, below in pairwise(self._anchors)]
        self._is_ruled = sum(not self._ruled.isdisjoint(each) for each in stretches) > len(stretches) * 0.7
        # The least step from one row to the next. Blank lines make some longer.
        between_rows = [each for each in stretches if len(each) == 1] or stretches or [range(len(levels))]
        self._pitch = sorted(max(self._steps[at] for at in each) for each in between_rows)[len(between_rows) // 4]
        self._slack = self._height * 0.08 + median([levels[at].jitter for at in self._anchors] or [0]) * 0.7
        self._is_centred = self._are_anchors_in_the_middle()
        ends = [at not in self._anchors and not self._is_heading(levels[at]) for at in (0, len(levels) - 1)]
        self._is_at_bottom = sum(map(self._leaning, stretches)) + ends[0] - ends[1] > ends[0]

    def starts(self) -> Iterator[int]:
        start = 0
        for above, below in pairwise([-1, *self._anchors, len(self._levels)]):
            cuts = self._cuts(start, above, below)
            yield from cuts
            start = max(cuts, default=start)

    def with_one_amount_to_a_cell(self, starts: set[int]) -> Iterator[int]:
        """However the lines are spaced, two amounts must not become one."""
        filled: set[int] = set()
        for at, level in enumerate(self._levels):
            amounts = {
                column for column, kind in level.kinds.items() if kind in AMOUNTS and self._kinds[column] in AMOUNTS
            }
            if at in starts or amounts & filled:
                yield at
                filled = set()
            filled |= amounts

    def _find_anchors(self) -> Iterator[int]:
        keys, last = [at for at, kind in enumerate(self._kinds) if kind == self._key], None
        if self._key == "text":
            yield from self._first_lines()
            return
        fitting = ("date",) if self._key == "date" else (*AMOUNTS, "date", "")
        for at, level in enumerate(self._levels):
            # Words may stand for a figure, as "on request" does for a price.
            is_full = 0 in level.cells and len(level.cells) > 2 and self._key == "money"
            if any(level.kinds.get(key) in fitting or (is_full and key in level.cells) for key in keys):
                is_same = last and level.y - last.y < self._height * 0.7 and not self._clash(last, level)
                last = level
                if not is_same:
                    yield at

    def _are_anchors_in_the_middle(self) -> bool:
        anchors, last = set(self._anchors), len(self._levels) - 1
        inner = [at for at in anchors if 0 < at < last and anchors.isdisjoint((at - 1, at + 1))]
        if any(max(self._steps[at : at + 2]) < self._height * 0.75 for at in inner):
            return True
        return sum(self._wraps(at) and self._wraps(at + 1) for at in inner) > len(inner) * 0.6

    def _first_lines(self) -> Iterator[int]:
        """Of a table with no figures."""
        full = [at for at, level in enumerate(self._levels) if 0 in level.cells and len(level.cells) > 1]
        if len(self._ruled) > max(2, len(full) / 2):
            return iter(sorted({0, *self._ruled}))
        usual = sorted(self._steps)[len(self._steps) * 3 // 4]
        return (at for at in full if at == full[0] or self._steps[at] > usual * 0.85)

    def _cuts(self, start: int, above: int, below: int) -> list[int]:
        """The lines that start a row, between two anchors. The upper one's row began at `start`."""
        places = range(max(above + 1, 1), min(below + 1, len(self._levels)))
        is_inner = above >= 0 and below < len(self._levels)
        ruled = [at for at in places if at in self._ruled]
        if self._is_ruled and (ruled or not is_inner):
            return ruled
        cuts = sorted({*ruled, *self._widest(places, is_inner)})
        if is_inner and len(cuts) == 1:
            return cuts
        bounds = [0] * (above < 0) + cuts + [below] * (below == len(self._levels))
        first, last = 0, len(bounds) - 1  # The rows between these belong to neither anchor.
        opening = self._opening(bounds, below)
        while above >= 0 and first < opening and self._trails(bounds[first], start, above):
            first += 1
        while below < len(self._levels) and last > first and (last > opening or self._leads(bounds[last], below)):
            last -= 1
        return bounds[first : last + 1]

    def _widest(self, places: range, is_inner: bool) -> list[int]:
        widest = max((self._steps[at] for at in places), default=0) if is_inner else float("inf")
        least = max(min(self._pitch, widest) - self._slack, min(widest, self._height * 0.8))
        return [at for at in places if self._steps[at] >= least]

    def _opening(self, bounds: list[int], below: int) -> int:
        """Where the next anchor's row surely starts: at a line with the date, or the like, that the anchor lacks."""
        for index in reversed(range(len(bounds) - 1)) if below < len(self._levels) else []:
            if self._opens(self._levels[bounds[index]], self._levels[below]):
                return index
        return len(bounds) - 1

    def _opens(self, level: _Level, anchor: _Level) -> bool:
        first = min(level.cells)
        return len(level.cells) > 1 and first < min(anchor.cells) and not self._clash(level, anchor)

    def _trails(self, at: int, start: int, anchor: int) -> bool:
        level, own = self._levels[at], self._levels[anchor]
        if not self._may_join(at) or self._clash(own, level):
            return False
        if 0 in level.cells.keys() & own.cells.keys() and len(level.cells) > 1 and self._kinds[0] == "text":
            # A row may lack its figures. Its first cell then follows one that had room for more, or one like itself.
            first, above = level.cells[0][0], self._levels[at - 1].cells.get(0, own.cells[0])[-1]
            room = self._columns[0].right - self._columns[0].left - above.box.width
            if len(first.text) == len(above.text) or room > self._height * 4:
                return False
        if self._is_centred:
            return level.y - own.y < own.y - self._levels[start].y + self._height / 2
        return self._wraps(at) if self._is_heading(level) or self._is_at_bottom else True

    def _leads(self, at: int, anchor: int) -> bool:
        """Whether the line before `at` belongs with it."""
        level = self._levels[at - 1]
        if not self._may_join(at) or self._clash(level, self._levels[anchor]):
            return False
        return self._wraps(at) if self._is_heading(level) else self._is_at_bottom or self._is_centred

    def _may_join(self, at: int) -> bool:
        return at not in self._ruled and self._steps[at] < min(self._pitch * 1.45, self._height * 2.2)

    def _is_heading(self, level: _Level) -> bool:
        return list(level.cells) == [0] and not level.cells[0][0].text[0].isdigit()

    def _wraps(self, at: int) -> bool:
        """Whether a cell of the line before was too full for what this line goes on with."""
        above, level = self._levels[at - 1 : at + 1]
        for column in above.cells.keys() & level.cells.keys():
            last, rest = above.cells[column][-1], level.cells[column][0]
            if self._kinds[column] != "text" or last.text.endswith((":", "：")) or _NUMBERED.match(rest.text):
                continue
            is_full = last.box.right + self._height > self._columns[column].right
            is_long = last.box.width > self._height * 7 and not rest.text.endswith((":", "："))
            if (rest.text[0].islower() and not last.text.islower()) or (
                is_full and is_long and not rest.text.isascii()
            ):
                return True
        return False

    def _leaning(self, stretch: range) -> int:
        """1 if these lines show that figures stand on a row's last line, and -1 if on its first."""
        if len(stretch) == 1:
            return 0
        if self._opens(self._levels[stretch[0]], self._levels[stretch[-1]]):
            return 1
        widest = self._widest(stretch, is_inner=True)
        if len(widest) == 1:
            return (widest[0] == stretch[0]) - (widest[0] == stretch[-1])
        return self._wraps(stretch[-1]) - self._wraps(stretch[0])

    def _clash(self, one: _Level, other: _Level) -> bool:
        """No cell holds two figures."""
        shared = one.cells.keys() & other.cells.keys()
        return any("text" not in (self._kinds[at], one.kinds[at], other.kinds[at]) for at in shared)
