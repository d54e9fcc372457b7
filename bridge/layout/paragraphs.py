"""Lines in reading order, joined into paragraphs."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from bridge.layout.geometry import Box, Fragment, Line, bounding_box, lines_of
from bridge.passages.text import CJK, run_on

_MARKER = r"[•·●○■◆▪➢\-–*]|\d{1,2}(?:\.\d{1,2})*[.)、．]|\d{1,2}(?:\.\d{1,2})+|[a-z][.)]|[(（]\w{1,3}[)）]"
_CLAUSE = r"第[一二三四五六七八九十百零〇\d]+[条章节條]|[一二三四五六七八九十]+、"
_LABEL = re.compile(f"{_MARKER}|{_CLAUSE}")
_OPENING = re.compile(rf"(?:{_MARKER}|{_CLAUSE}) |[一二三四五六七八九十\d]+、|[(（][一二三四五六七八九十]+[)）]")
_FIRST_WORD = re.compile(rf"[^\s{CJK}]+|.")
_WORD = re.compile(r"[^\W\d]")
_NARROWEST_COLUMN = 10  # Of prose, in heights of its text.
_FEWEST_LINES = 4


class Block(NamedTuple):
    text: str
    box: Box
    table: int = 0
    row: int = 0
    is_aside: bool = False


def in_reading_order(fragments: list[Fragment], margin: float) -> Iterator[tuple[list[Line], float]]:
    """Stretches of lines, each with its right margin: `margin`, or the end of its longest line."""
    lines, start, at = lines_of(fragments), 0, 0
    margin = max([margin, *(line.box.right for line in lines if len(line.fragments) == 1)])
    while at < len(lines):
        if found := _side_by_side(lines, at):
            yield lines[start : found.start], margin
            for column in found.columns:
                yield from in_reading_order(column, float("-inf"))
            start = at = found.end
        else:
            at += 1
    yield lines[start:], margin


class _Columns(NamedTuple):
    start: int
    end: int
    columns: tuple[list[Fragment], list[Fragment]]


def _side_by_side(lines: list[Line], start: int) -> _Columns | None:
    """Columns of prose from this line on. Unlike a table's, they are wide, and written one after the other."""
    line, following = lines[start], lines[start + 1 : start + 2]
    fragments = (
        line.fragments
        if line.fragments[1:]
        else [*line.fragments, *(one for each in following for one in each.fragments)]
    )
    for before, after in pairwise(sorted(fragments, key=lambda fragment: fragment.box.left)):
        gutter, end = after.box.left - after.box.height / 2, start
        sides: tuple[list[Fragment], list[Fragment]] = [], []
        while end < len(lines) and before.box.right < gutter and not _interrupts(lines[end], gutter, sides):
            for fragment in lines[end].fragments:
                sides[0 if fragment.box.left < gutter else 1].append(fragment)
            end += 1
        if all(map(_is_prose, sides)):
            return _Columns(start, end, sides)
    return None


def _interrupts(line: Line, gutter: float, sides: tuple[list[Fragment], list[Fragment]]) -> bool:
    first_on_right = sides[1][0].order if sides[1] else float("inf")
    return any(
        fragment.box.left < gutter and (fragment.box.right > gutter or fragment.order > first_on_right)
        for fragment in line.fragments
    )


def _is_prose(fragments: list[Fragment]) -> bool:
    widths = [fragment.box.width / (fragment.box.height or 1) for fragment in fragments]
    if len(fragments) < _FEWEST_LINES or median(widths) < _NARROWEST_COLUMN:
        return False
    return sum(not _WORD.search(fragment.text) for fragment in fragments) < len(fragments) / 5


def paragraphs_of(lines: list[Line], margin: float) -> Iterator[Block]:
    """A line that stops short of the margin ends its paragraph."""
    steps = sorted(below.box.y - line.box.y for line, below in pairwise(lines) if _runs_on(line, below, margin))
    start, widest_step = 0, steps[len(steps) // 4] * 1.25 if steps else 0  # More is the space after a paragraph.
    while start < len(lines):
        text, end = lines[start].text, start + 1
        while end < len(lines) and _runs_on(lines[end - 1], lines[end], margin, widest_step):
            text, end = run_on(text, lines[end].text), end + 1
        yield Block(text, bounding_box(line.box for line in lines[start:end]))
        start = end


def has_cells(line: Line) -> bool:
    """A list's number or bullet, set apart from its text, is not a cell."""
    is_list_item = _LABEL.fullmatch(line.fragments[0].text)
    return len(line.fragments) > (2 if is_list_item and _WORD.search(line.fragments[-1].text) else 1)


def _runs_on(line: Line, following: Line, margin: float, widest_step: float = float("inf")) -> bool:
    box, below, text = line.box, following.box, following.text
    if below.y - box.y > widest_step or has_cells(line) or has_cells(following) or _OPENING.match(text):
        return False
    first_word = below.width * len(_FIRST_WORD.findall(text)[0]) / len(text)
    is_full = box.right + first_word + box.height * 1.5 > margin and box.width > box.height * _NARROWEST_COLUMN / 2
    is_indented = below.left > box.left + box.height and not _OPENING.match(line.text)
    is_alike = abs(box.height - below.height) < box.height * 0.3
    return is_full and is_alike and not is_indented and below.top - box.bottom < box.height * 1.2
