"""The columns of a table without rules, and which of them each fragment belongs in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, product

from bridge.layout.geometry import Box, Fragment, Line, Seam
from bridge.layout.tables.cells import AMOUNTS, DATE, MONEY, SUFFIX, kind_of, usual_kind
from bridge.layout.tables.grid import Column
from bridge.passages.text import CJK, UNSURE

_LEADING_FIGURE = re.compile(rf"(?:{DATE}|{MONEY})(?:\[\?\])?(?![\d,./:-])|\d+(?= )")
_TRAILING_AMOUNT = re.compile(rf"(?<![\d,.])(?:(?![\d,.]+ \d){MONEY}|(?<= )\d+)(?:\[\?\])?$")
_TRAILING_DATE = re.compile(rf" (?:{DATE})(?:\[\?\])?$")
_SPACE_IN_CHINESE = re.compile(f"(?<=[{CJK}]) | (?=[{CJK}])")
_FURTHEST_SHIFT = 80  # Points.
_SCALES = 0.93, 1.07
_SAMPLED = 5


@dataclass
class _Stack:
    """Fragments that stand above one another. The header's line has the number -1."""

    left: float
    right: float
    lines: set[int] = field(default_factory=set)
    cells: list[Fragment] = field(default_factory=list)

    @property
    def is_headed(self) -> bool:
        return -1 in self.lines

    @property
    def column(self) -> Column:
        return Column(self.left, self.right, usual_kind(cell.text for cell in self.cells))

    @property
    def is_set_left(self) -> bool:
        """As a sheet sets the figures that were typed as text, in one column with the others."""
        lefts, rights = (len({round(cell.box[side]) for cell in self.cells}) for side in (0, 2))
        return lefts < rights

    def take(self, other: "_Stack") -> None:
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.lines |= other.lines
        self.cells += other.cells


def columns_of(headings: list[Fragment], body: list[Line]) -> list[Column]:
    """Narrow fragments are stacked first, so that text which runs across several columns does not make them one."""
    numbered = [(-1, heading) for heading in headings]
    numbered += [(number, fragment) for number, line in enumerate(body) for fragment in line.fragments]
    cuts = _seams_between(headings, [fragment for number, fragment in numbered if number >= 0])
    stacks: list[_Stack] = []
    for number, whole in sorted(numbered, key=lambda pair: pair[1].box.width):
        is_alone = number >= 0 and len(body[number].fragments) == 1 and kind_of(whole.text) == "text"
        for fragment in [] if is_alone else _cut_at(whole, cuts):
            touched = (
                [stack.column for stack in stacks if overlap(stack, fragment.box)] if _is_divisible(fragment) else []
            )
            for part in _parts(fragment, sorted(touched)) if touched[1:] else [fragment]:
                _stack(part, number, stacks)
    return [stack.column for stack in _under_headings(sorted(stacks, key=lambda stack: stack.left))]


def _is_divisible(fragment: Fragment) -> bool:
    text = fragment.text
    return kind_of(text) == "text" and bool(fragment.seams or _LEADING_FIGURE.match(text) or text[-1].isdigit())


def _stack(fragment: Fragment, number: int, stacks: list[_Stack]) -> None:
    new = _Stack(fragment.box.left, fragment.box.right, {number}, [fragment] if number >= 0 else [])
    touched = sorted((stack for stack in stacks if overlap(stack, fragment.box)), key=lambda stack: stack.left)
    if not touched:
        stacks.append(new)
    elif not any(_are_apart(one, other) for one, other in pairwise(touched)):
        for stack in touched[1:]:
            touched[0].take(stack)
            stacks.remove(stack)
        touched[0].take(new)
    elif number < 0:
        next((stack for stack in touched if not stack.is_headed), touched[0]).lines.add(number)


def _are_apart(one: _Stack, other: _Stack) -> bool:
    """Text may run into a column of amounts, but does not make it its own."""
    return not one.lines.isdisjoint(other.lines) or (bool(one.cells) and other.column.kind == "money")


def _seams_between(headings: list[Fragment], body: list[Fragment]) -> list[float]:
    """Where cells that nearly touch meet: between two headings, at a place that no word crosses."""
    cuts, seams = [], [seam for fragment in body for seam in fragment.seams]
    for before, after in pairwise(headings) if seams else []:
        near = [seam for seam in seams if before.box.right - 1 <= seam.right and seam.left <= after.box.left + 1]
        for x in sorted({round(seam.right - 0.3, 1) for seam in near[:20]}):
            crossing = [fragment for fragment in body if fragment.box.left < x < fragment.box.right]
            parts = [_cut_at(fragment, [x]) for fragment in crossing]
            if sum(len(each) > 1 for each in parts) >= max(2, len(crossing) * 0.9):
                cuts.append(x)
    return cuts


def _cut_at(fragment: Fragment, cuts: list[float]) -> list[Fragment]:
    for seam, x in product(fragment.seams, cuts):
        if seam.left - 1 <= x <= seam.right + 1 and kind_of(fragment.text) not in ("date", "money"):
            before, after = fragment.cut(seam)
            return [before, *_cut_at(after, cuts)]
    return [fragment]


def _under_headings(stacks: list[_Stack]) -> list[_Stack]:
    """A heading need not reach its cells: amounts are set further right than it, and words further left."""
    for stack in sorted(
        (each for each in stacks[::-1] if not each.is_headed), key=lambda each: each.column.kind != "money"
    ):
        at, kind = stacks.index(stack), stack.column.kind
        before, after = stacks[at - 1] if at else None, stacks[at + 1] if stacks[at + 1 :] else None
        beside = [each for each in ((before, after) if kind in (*AMOUNTS, "") else (after, before)) if each]
        owners = [each for each in beside if each.is_headed and not each.cells]
        if before and before.column.kind != "text" and all(re.fullmatch(SUFFIX, cell.text) for cell in stack.cells):
            owners = [before]
        owners += [
            each
            for each in beside
            if each.is_headed and each.lines.isdisjoint(stack.lines) and (kind != "money" or each.is_set_left)
        ]
        if before and before.is_headed and before.column.kind == kind == "text":
            owners.append(before)
        if owners:
            owners[0].take(stack)
            stacks.remove(stack)
    return stacks


def placed(line: Line, columns: list[Column]) -> dict[int, list[Fragment]]:
    """By column. An amount that fits none, or that shares its cell with another, is marked as unsure."""
    cells: dict[int, list[Fragment]] = {}
    for whole in line.fragments:
        touched = [column for column in columns if overlap(column, whole.box)]
        for fragment in _parts(whole, touched) if touched[1:] else [whole]:
            at, is_sure = (columns.index(touched[0]), True) if len(touched) == 1 else _column_of(fragment, columns)
            is_second = any(kind_of(each.text) == kind_of(fragment.text) == "money" for each in cells.get(at, []))
            is_marked = (is_second and columns[at].kind in AMOUNTS) or not is_sure
            cells.setdefault(at, []).append(replace(fragment, text=fragment.text + UNSURE) if is_marked else fragment)
    return cells


def _column_of(fragment: Fragment, columns: list[Column]) -> tuple[int, bool]:
    box, kind = fragment.box, kind_of(fragment.text)
    touched = [at for at, column in enumerate(columns) if overlap(column, box)]
    if touched and kind not in AMOUNTS:
        if touched[1:] and columns[touched[0]].right - box.left < box.height * 0.7:
            del touched[0]
        last = columns[touched[-1]]  # Its last digits may be those of an amount that it has run into.
        hides_an_amount = last.kind == "money" and abs(last.right - box.right) < 1 and fragment.text[-1].isdigit()
        return (touched[-1], False) if hides_an_amount and touched[1:] else (touched[0], True)
    if touched:
        at = min(touched, key=lambda at: abs(columns[at].right - box.right))
        return at, len(touched) == 1 or abs(columns[at].right - box.right) < box.height
    after = sum(column.left < box.left for column in columns)
    beside = [at for at in ((after - 1, after) if kind in AMOUNTS else (after, after - 1)) if 0 <= at < len(columns)]
    if empty := [at for at in beside if not columns[at].kind]:
        return empty[0], True
    if kind == "text" and after:
        return after - 1, True
    return min(beside, key=lambda at: _offset(box, columns[at])), kind != "money"


def _parts(fragment: Fragment, touched: list[Column]) -> list[Fragment]:
    """A fragment that touches several columns may be several cells, or one that is too long."""
    if kind_of(fragment.text) in (*AMOUNTS, "date"):
        return [fragment]
    for seam in _possible_cuts(fragment, touched):
        parts = fragment.cut(seam)
        if all(part.text for part in parts):
            within = [(part, [column for column in touched if overlap(column, part.box)]) for part in parts]
            return [each for part, own in within for each in (_parts(part, own) if own[1:] else [part])]
    return [fragment]


def _possible_cuts(fragment: Fragment, touched: list[Column]) -> Iterator[Seam]:
    text, box, first, last = fragment.text, fragment.box, touched[0], touched[-1]
    for seam, (before, after) in product(fragment.seams, pairwise(touched)):
        is_between = before.right - box.height / 3 <= seam.right and seam.left <= after.left + box.height / 3
        is_beside_a_figure = any(kind_of(part.text) != "text" for part in fragment.cut(seam))
        if (is_between and (is_beside_a_figure or after.kind not in AMOUNTS)) or (
            after is last and kind_of(text[seam.at :].strip()) == "money"
        ):
            yield seam
    amount = _TRAILING_AMOUNT.search(text)
    if amount and last.kind in (*AMOUNTS, "") and box.right > last.right - box.height / 2:
        yield Seam(amount.start(), x := min(max(fragment.x_at(amount.start()), last.left), last.right), x)
    if last.kind == "date" and (date := _TRAILING_DATE.search(text)):
        yield Seam(date.start(), touched[-2].right, last.left)
    if (figure := _LEADING_FIGURE.match(text)) and first.kind != "text":
        end = fragment.x_at(figure.end())
        if not figure[0].isdecimal() or touched[1].left - end < box.height:
            yield Seam(figure.end(), min(end, first.right), max(touched[1].left, first.right + 0.1))
    for space, after in product(_SPACE_IN_CHINESE.finditer(text), touched[1:]):
        if abs(fragment.x_at(space.end()) - after.left) < box.height:
            yield Seam(space.start(), after.left - box.height / 2, after.left)


def fitted(columns: list[Column], records: list[Line]) -> list[Column]:
    """An earlier page's columns, moved and scaled to where this page has them. Margins mirror, and scans slip."""
    sample = records[:: len(records) // _SAMPLED + 1]
    fragments = [fragment for line in sample for fragment in line.fragments]
    fullest = max(sample, key=lambda line: len(line.fragments)).fragments
    height = fullest[0].box.height

    def cost(moved: list[Column]) -> float:
        distance = abs(moved[0].left - columns[0].left) + abs(moved[-1].right - columns[-1].right)
        return sum(misfit(fragment, moved) for fragment in fragments) / len(fragments) + distance / height / 200

    if cost(columns) < 0.05:
        return columns
    own = columns_of([], records)  # A program may set each page's widths by what that page holds.
    if len(own) == len(columns) and all(was.kind in ("", now.kind) for was, now in zip(columns, own, strict=True)):
        return own
    firsts, lasts = (list(_matching_edges(fragment, columns)) for fragment in (fullest[0], fullest[-1]))
    moves = {(1.0, round(now - was)) for was, now in firsts + lasts}
    for (first_was, first_now), (last_was, last_now) in product(firsts, lasts):
        if _SCALES[0] < (scale := (last_now - first_now) / (last_was - first_was or 1)) < _SCALES[1]:
            moves.add((round(scale, 3), round(first_now - first_was * scale)))
    moved = ([Column(left * a + b, right * a + b, kind) for left, right, kind in columns] for a, b in sorted(moves))
    return min([columns, *moved], key=cost)


def _matching_edges(fragment: Fragment, columns: list[Column]) -> Iterator[tuple[float, float]]:
    box = fragment.box
    for left, right, _ in (column for column in columns if _suits(fragment, column)):
        edges = (left, box.left), (right, box.right), ((left + right) / 2, box.x)
        yield from ((was, now) for was, now in edges if abs(now - was) < _FURTHEST_SHIFT)


def misfit(fragment: Fragment, columns: list[Column]) -> float:
    """From 0, if it is in line with a column that holds its like, to 1, if it is in none."""
    box, least = fragment.box, 1.0
    for column in columns:
        reach = 0 if column.kind else box.height * 6
        if column.left - reach <= box.right and box.left <= column.right + reach and _suits(fragment, column):
            least = min(least, _offset(box, column) / box.height / 2, 0.5)
    return least


def _suits(fragment: Fragment, column: Column) -> bool:
    kind = kind_of(fragment.text)
    return column.kind in ("", *AMOUNTS) if kind == "money" else kind != "text" or column.kind != "money"


def _offset(box: Box, column: Column) -> float:
    return min(
        abs(box.left - column.left), abs(box.right - column.right), abs(box.x - (column.left + column.right) / 2)
    )


def are_in_line(one: Box, other: Box) -> bool:
    return _offset(one, Column(other.left, other.right)) < one.height * 0.4


def overlap(one: Box | Column | _Stack, other: Box | Column) -> bool:
    return one.left < other.right and other.left < one.right
