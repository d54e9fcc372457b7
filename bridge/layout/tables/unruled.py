"""Tables whose columns are told from how their text lines up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from bridge.layout.geometry import Box, Line, bounding_box, heights_across
from bridge.layout.paragraphs import has_cells
from bridge.layout.tables.cells import AMOUNTS, amounts_in, as_cells, kind_of, usual_kind
from bridge.layout.tables.columns import are_in_line, columns_of, fitted, misfit, overlap, placed
from bridge.layout.tables.grid import CAPTION, LABELLED, Column, Grid, Row, read_alike
from bridge.layout.tables.headers import header_row, headers_in, headings_of, with_headings_apart
from bridge.layout.tables.records import Cells, rows_of
from bridge.passages.text import CONTINUED, without_page_number

_PAGE_AFTER_DOTS = re.compile(r"[.·…] ?[.·…] ?\d{1,3}$")
_TYPED_RULE = re.compile(r"[-=─═+ ]{12,}")
_WIDEST_GAP, _WIDEST_STEP = 6, 3.2  # In heights of the text.
_MOST_LINES_BETWEEN = 12
_LINES_COMPARED = 15
_MOST_OPEN = 4


@dataclass(frozen=True)
class Surroundings:
    """What a table's own lines don't tell."""

    edges: list[Box] = field(default_factory=list)
    """The page's horizontal rules, and the edges of its shading."""
    earlier: list[Grid] = field(default_factory=list)
    """Those that may be continued, the nearest first."""
    known: frozenset[str] = frozenset()
    """The lines of the page before that are in no table."""
    is_recognized: bool = False

    def add(self, grid: Grid) -> None:
        if grid.is_table or grid.earlier:
            self.earlier[:] = [grid, *(each for each in self.earlier if each is not grid.earlier)][:_MOST_OPEN]
        elif grid.is_lone_header:
            self.earlier.append(grid)

    def dividers(self, box: Box) -> list[float]:
        return heights_across(self.edges, box)


class Found(NamedTuple):
    """A grid, and the lines that it was made of."""

    start: int
    end: int
    grid: Grid


def grids_in(lines: list[Line], around: Surroundings) -> Iterator[Found]:
    kept = [at for at, line in enumerate(lines) if not _TYPED_RULE.fullmatch(line.text)]
    for start, end, grid in _grids([as_cells(lines[at]) for at in kept], around):
        own = [lines[at] for at in kept[start:end]]
        if grid.header or not (_is_an_index(own) or _is_prose(own, grid)):
            yield Found(kept[start], kept[end - 1] + 1, grid)


def _is_an_index(lines: list[Line]) -> bool:
    return sum(bool(_PAGE_AFTER_DOTS.search(line.text)) for line in lines) > len(lines) / 2


def _is_prose(lines: list[Line], grid: Grid) -> bool:
    """A stretched line, a formula or a listing has gaps too, but the lines around it run across them."""
    if any(column.kind in ("money", "date") for column in grid.columns):
        return False
    across = [line for line in lines if any(_runs_across(each.box, grid.columns) for each in line.fragments)]
    return len(across) > len(lines) / 4


def _grids(lines: list[Line], around: Surroundings) -> Iterator[Found]:
    done = 0
    for first, end in _runs(lines):
        start = max(first, done)
        dividers = around.dividers(bounding_box(line.box for line in lines[first:end]))
        headers = {start + each.start: len(each) for each in headers_in(lines[start:end], dividers, around.known)}
        for top, last in pairwise(sorted({start, *headers, end})):
            at = top
            while found := _grid(lines[at:last], headers.get(at, 0), dividers, around):
                yield Found(at + found.start, at + found.end, found.grid)
                at = done = at + found.end


def _runs(lines: list[Line]) -> Iterator[tuple[int, int]]:
    """Stretches of lines with cells, with the lines between and around them, which may be the rest of a cell."""
    rows = [at for at, line in enumerate(lines) if has_cells(line) and not _is_page_number(line)]
    runs: list[list[int]] = []
    for at in rows:
        if runs and _goes_on([lines[each] for each in runs[-1][-_LINES_COMPARED:]], lines[runs[-1][-1] : at + 1]):
            runs[-1].append(at)
        else:
            runs.append([at])
    for run in runs:
        start, end = run[0], run[-1] + 1
        while start and _may_adjoin(lines[start - 1], lines[start]) and run[0] - start < _MOST_LINES_BETWEEN:
            start -= 1
        while end < len(lines) and _may_adjoin(lines[end], lines[end - 1]) and end - run[-1] < _MOST_LINES_BETWEEN:
            end += 1
        yield start, end


def _is_page_number(line: Line) -> bool:
    if len(line.fragments) == 1:
        return not without_page_number(line.text)
    is_numbered = any(
        re.search(r"(?i)page|页", each.text) and not without_page_number(each.text) for each in line.fragments
    )
    return is_numbered and not amounts_in(line)


def _may_adjoin(line: Line, other: Line) -> bool:
    gap = abs(line.box.y - other.box.y) / other.box.height
    return not has_cells(line) and gap < (1.6 if _is_page_number(line) else _WIDEST_STEP)


def _goes_on(rows: list[Line], lines: list[Line]) -> bool:
    """Whether the last of `lines` is one more of these rows. The first is the last of them."""
    box, line, between = bounding_box(row.box for row in [*rows, lines[-1]]), lines[-1], lines[1:-1]
    gap = max(below.box.top - above.box.bottom for above, below in pairwise(lines))
    outdented = [each for each in between if each.box.left < box.left + each.box.height]
    sentences = sum(each.box.width > box.width * 0.7 for each in outdented)
    if gap > line.box.height * _WIDEST_GAP or len(between) > _MOST_LINES_BETWEEN or sentences > 1:
        return False
    if gap < line.box.height * 1.5 and not outdented:
        return True
    above = [fragment.box for row in rows for fragment in row.fragments]
    in_line = [any(are_in_line(fragment.box, other) for other in above) for fragment in line.fragments]
    is_first_record = bool(amounts_in(line)) and not amounts_in(rows[-1]) and gap < line.box.height * 3
    is_a_record = in_line[-1] and kind_of(line.fragments[-1].text) == "money"
    return is_first_record or is_a_record or sum(in_line) + in_line[-1] / 2 > len(in_line) / 2


def _grid(lines: list[Line], header: int, dividers: list[float], around: Surroundings) -> Found | None:
    """`header` is how many of the lines that takes."""
    if not any(map(has_cells, lines)):
        return None
    own = _own_grid(lines, header, dividers) if header else None
    for earlier in around.earlier:
        said = earlier.headings
        if own and not read_alike(own.grid.header[0].cells, said, around.is_recognized):
            continue
        if own and list(map(bool, own.grid.header[0].cells)) == list(map(bool, said)):
            own.grid.follow(earlier)
            own.grid.columns = [
                column._replace(kind=column.kind and (was.kind or column.kind))
                for column, was in zip(own.grid.columns, earlier.columns, strict=True)
            ]
            return own
        if found := _continuation(lines[header:], earlier, dividers, around):
            found.grid.header = [Row(said, own.grid.header[0].box)] if own else []
            return Found(0 if own else found.start, header + found.end, found.grid)
    found = own or _own_grid(lines, 0, dividers)
    is_alone = sum(map(has_cells, lines[found.start : found.end])) == 1
    return None if is_alone and not found.grid.is_lone_header else found


def _own_grid(lines: list[Line], header: int, dividers: list[float]) -> Found:
    start = header or next(at for at, line in enumerate(lines) if has_cells(line))
    last = _last_record(lines, start)
    tiers = with_headings_apart(lines[:header], lines[start : last + 1])
    columns = columns_of(headings_of(tiers) if tiers else [], lines[start : last + 1])
    end = _end(lines, last, columns)
    cells = [placed(line, columns) for line in lines[start:end]]
    above = [header_row(tiers, columns)] if tiers else []
    narrowed = _narrowed(columns, cells)
    grid = Grid(narrowed, above, rows_of(cells, narrowed, dividers))
    if not grid.is_table and not header:  # The lines of an address are not one cell that wraps.
        end = 1 + max(at for at in range(start, end) if has_cells(lines[at]))
        grid.body = [row for line in cells[: end - start] for row in rows_of([line], narrowed, [])]
    return Found(0 if header else start, end, grid)


def _continuation(lines: list[Line], earlier: Grid, dividers: list[float], around: Surroundings) -> Found | None:
    """These lines in an earlier grid's columns, if they fit them."""
    known_columns = [column._replace(kind="") if earlier.is_lone_header else column for column in earlier.columns]
    kinds = {column.kind for column in known_columns} - {""} or {"money"}
    figures = AMOUNTS if kinds.intersection(AMOUNTS) else ("date",) if "date" in kinds else ("text",)
    candidates = {
        at: line
        for at, line in enumerate(lines)
        if has_cells(line)
        and line.text not in around.known
        and any(kind_of(each.text) in figures for each in line.fragments)
    }
    if not candidates or (len(earlier.columns) < 2):
        return None
    if not kinds & {"money", "date"} and len(known_columns) < 3 and len(candidates) < 2:
        return None  # A running header with its page number would fit.
    columns = fitted(known_columns, list(candidates.values()))
    records = [at for at, line in candidates.items() if _fits(line, columns)]
    if not records or len(records) < sum(at >= records[0] for at in candidates) * 0.6:
        return None
    start, last = records[0], _last_record(lines, records[0])
    while start and _is_within(lines[start - 1], lines[start], columns) and lines[start - 1].text not in around.known:
        start -= 1
    end = _end(lines, last, columns)
    cells = [placed(line, columns) for line in lines[start:end]]
    narrowed = _narrowed(columns, cells)
    grid = Grid(narrowed, [], rows_of(cells, narrowed, dividers))
    grid.follow(earlier)
    return Found(start, end, grid)


def _fits(line: Line, columns: list[Column]) -> bool:
    parts = [fragment for cell in placed(line, columns).values() for fragment in cell]
    misfits = [misfit(fragment, columns) for fragment in parts]
    return len(placed(line, columns)) > 1 and sum(misfits) / len(misfits) < 0.35 and misfits.count(1) <= len(parts) / 3


def _last_record(lines: list[Line], start: int) -> int:
    """Signatures and footers may follow it in line."""
    rows = [at for at in range(start, len(lines)) if has_cells(lines[at])] or [start]
    for kinds in (("money",), ("number", "date")):
        records = [at for at in rows if any(kind_of(each.text) in kinds for each in lines[at].fragments)]
        if len(records) > len(rows) / 5:
            return records[-1]
    return rows[-1]


def _end(lines: list[Line], last: int, columns: list[Column]) -> int:
    end = last + 1
    while end < len(lines) and _is_within(lines[end], lines[end - 1], columns):
        end += 1
    return end


def _is_within(line: Line, row: Line, columns: list[Column]) -> bool:
    """Whether a line beside the first or last row is of the table too, and not a caption or a note."""
    step = abs(line.box.y - row.box.y) / row.box.height
    if step > _WIDEST_STEP or CONTINUED.search(line.text) or CAPTION.match(line.text):
        return False
    cells = [(columns[at], each) for at, cell in placed(line, columns).items() for each in cell]
    amounts = [each for column, each in cells if column.kind in ("money", "") and kind_of(each.text) == "money"]
    if step < 0.8 or any(misfit(each, columns) < 0.3 for each in amounts):
        return True
    most_misfit = 0.5 if step < 2 else 0.25
    if any(_runs_across(each.box, columns) or misfit(each, columns) > most_misfit for _, each in cells):
        return False
    first = line.fragments[0]
    if kind_of(first.text) == "text" and first.box.left < columns[0].right and not first.text[0].isdigit():
        upper = min(first.box, row.fragments[0].box, key=lambda box: box.y)
        is_wrapped = step < 1.7 and upper.right > columns[0].right - upper.height * 5
        return not LABELLED.search(first.text) and columns[0].kind == "text" and (is_wrapped or has_cells(line))
    return True


def _runs_across(box: Box, columns: list[Column]) -> bool:
    inner = box._replace(left=box.left + box.height / 3, right=box.right - box.height / 3)
    return sum(overlap(column, inner) for column in columns) > 1


def _narrowed(columns: list[Column], lines: list[Cells]) -> list[Column]:
    """To their cells, whose edges a later page's will be in line with. A heading's may not be."""
    narrowed = []
    for at, column in enumerate(columns):
        start = columns[at - 1].right if at else float("-inf")
        end = columns[at + 1].left if columns[at + 1 :] else float("inf")
        held = [each for cells in lines for each in cells.get(at, []) if start <= each.box.left < each.box.right <= end]
        box = bounding_box(each.box for each in held) if held else column
        narrowed.append(Column(box.left, box.right, column.kind or usual_kind(each.text for each in held)))
    return narrowed
