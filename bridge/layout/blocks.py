"""Lines in reading order, joined into paragraphs or lined up as the rows of a table without rules."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from bridge.layout.geometry import Box, Fragment, Line, bounding_box, lines_of
from bridge.passages.text import CJK, row_of, run_on

_MARKER = r"[•·●○■◆▪➢\-–*]|\d{1,2}(?:\.\d{1,2})*[.)、．]|\d{1,2}(?:\.\d{1,2})+|[a-z][.)]|[(（]\w{1,3}[)）]"
_CLAUSE = r"第[一二三四五六七八九十百零〇\d]+[条章节條]|[一二三四五六七八九十]+、"
_LABEL = re.compile(f"{_MARKER}|{_CLAUSE}")
_OPENING = re.compile(rf"(?:{_MARKER}|{_CLAUSE}) |[一二三四五六七八九十\d]+、|[(（][一二三四五六七八九十]+[)）]")
_FIRST_WORD = re.compile(rf"[^\s{CJK}]+|.")
_NARROWEST_COLUMN = 10  # Of prose, in heights of its text.
_FEWEST_LINES = 4


class Block(NamedTuple):
    text: str
    box: Box


def blocks_of(fragments: list[Fragment], margin: float) -> Iterator[Block]:
    """In reading order. A line that stops short of `margin`, or of the longest line, ends its paragraph."""
    lines, start, at = lines_of(fragments), 0, 0
    margin = max([margin, *(line.box.right for line in lines if len(line.fragments) == 1)])
    while at < len(lines):
        if found := _side_by_side(lines, at):
            yield from _blocks(lines[start : found.start], margin)
            for column in found.columns:
                yield from blocks_of(column, float("-inf"))
            start = at = found.end
        else:
            at += 1
    yield from _blocks(lines[start:], margin)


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
    return len(fragments) >= _FEWEST_LINES and median(widths) >= _NARROWEST_COLUMN


def _blocks(lines: list[Line], margin: float) -> Iterator[Block]:
    steps = sorted(below.box.y - line.box.y for line, below in pairwise(lines) if _runs_on(line, below, margin))
    start, widest_step = 0, steps[len(steps) // 4] * 1.25 if steps else 0  # More is the space after a paragraph.
    while start < len(lines):
        if (end := _end_of_table(lines, start)) > start + 1:
            yield from _rows(lines[start:end])
        else:
            text, end = lines[start].text, start + 1
            while end < len(lines) and _runs_on(lines[end - 1], lines[end], margin, widest_step):
                text, end = run_on(text, lines[end].text), end + 1
            yield Block(text, bounding_box(line.box for line in lines[start:end]))
        start = end


def _has_cells(line: Line) -> bool:
    """A list's number or bullet, set apart from its text, is not a cell."""
    is_list_item = _LABEL.fullmatch(line.fragments[0].text)
    return len(line.fragments) > (2 if is_list_item else 1)


def _runs_on(line: Line, following: Line, margin: float, widest_step: float = float("inf")) -> bool:
    box, below, text = line.box, following.box, following.text
    if below.y - box.y > widest_step or _has_cells(line) or _has_cells(following) or _OPENING.match(text):
        return False
    first_word = below.width * len(_FIRST_WORD.findall(text)[0]) / len(text)
    is_full = box.right + first_word + box.height * 1.5 > margin and box.width > box.height * _NARROWEST_COLUMN / 2
    is_indented = below.left > box.left + box.height and not _OPENING.match(line.text)
    is_alike = abs(box.height - below.height) < box.height * 0.3
    return is_full and is_alike and not is_indented and below.top - box.bottom < box.height * 1.2


def _end_of_table(lines: list[Line], start: int) -> int:
    """A line with one fragment may lie between its rows, as the rest of a cell does."""
    if not _has_cells(lines[start]):
        return start
    end = start
    for at in range(start, len(lines)):
        line, last = lines[at], lines[max(end - 1, start)]
        if line.box.top - lines[max(at - 1, start)].box.bottom > line.box.height * 3:
            break
        if _has_cells(line):
            end = at + 1
        elif at - end > 2 or sum(_overlap(line.box, fragment.box) for fragment in last.fragments) > 1:
            break
    return end


def _rows(lines: list[Line]) -> Iterator[Block]:
    """An empty cell keeps its place, since that alone may tell a debit from a credit."""
    columns = _columns(lines)
    rows = [[""] * len(columns) for _ in lines]
    for row, line in zip(rows, lines, strict=True):
        for fragment in line.fragments:
            at = next(at for at, column in enumerate(columns) if _overlap(column, fragment.box))
            row[at] += f" {fragment.text}"
    _move_headings_over_their_cells(rows)
    return (Block(row_of(row), line.box) for row, line in zip(rows, lines, strict=True))


def _columns(lines: list[Line]) -> list[Box]:
    columns: list[Box] = []
    for line in sorted(lines, key=lambda line: -len(line.fragments)):
        for fragment in line.fragments:
            touched = [at for at, column in enumerate(columns) if _overlap(column, fragment.box)]
            if not touched:
                columns.append(fragment.box)
            elif len(touched) == 1:
                columns[touched[0]] = bounding_box([columns[touched[0]], fragment.box])
    return sorted(columns)


def _move_headings_over_their_cells(rows: list[list[str]]) -> None:
    """A heading that is set to the left may not reach amounts that are set to the right."""
    header, *body = rows
    for at in reversed(range(len(header) - 1)):
        if header[at] and not header[at + 1] and not any(row[at] for row in body):
            header[at + 1] = header[at]
            for row in rows:
                del row[at]


def _overlap(one: Box, other: Box) -> bool:
    return one.left <= other.right and other.left <= one.right
