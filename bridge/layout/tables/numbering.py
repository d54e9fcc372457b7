"""Which grids are one table, and the numbers of their rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from bridge.layout.geometry import Box
from bridge.layout.paragraphs import Block
from bridge.layout.tables.cells import AMOUNTS, kind_of, usual_kind
from bridge.layout.tables.grid import CAPTION, Grid, Row, read_alike
from bridge.passages.text import CONTINUED, row_of, run_on, without_page_number

_BALANCE = re.compile("(?i)balance|余额")
_LAST_ROW = re.compile(r"(?i)[合总] ?计|期末余额|(?:grand )?totals?|(?:closing|ending) balance")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_FULL_PAGE = 0.75  # How far down a table reaches, if the page's end is what stopped it.
_MOST_HEADER_ROWS = 5  # With its title.
_LONGEST_HEADING = 80
_FEWEST_AFTER_A_SUMMARY, _LONGEST_SUMMARY = 5, 10  # Rows.


@dataclass(frozen=True, eq=False)
class PageItems:
    """A page's paragraphs and grids, in reading order."""

    box: Box
    items: list[Block | Grid]

    @property
    def grids(self) -> list[Grid]:
        return [item for item in self.items if isinstance(item, Grid)]


@dataclass
class _Table:
    last: Grid
    page: PageItems
    rows: list[Row] = field(default_factory=list)
    """Without the repeats of its header."""
    number: int = 0


def numbered(pages: list[PageItems]) -> Iterator[list[Block]]:
    """Each page's blocks, with the rows of its tables among them."""
    tables: dict[Grid, _Table] = {}
    places: dict[Grid, list[tuple[Row, int]]] = {}
    repeated = _repeated_in_margins(pages)
    for page in pages:
        for grid in page.grids:
            table = tables.get(grid.earlier) if grid.earlier else None
            if not (table and table.last is grid.earlier and _continues(table, grid, page)):
                table = _Table(grid, page)
            tables[grid], places[grid] = table, _add(table, grid)
            table.last, table.page = grid, page
    count = 0
    for page in pages:
        blocks = []
        for item in page.items:
            if isinstance(item, Block):
                blocks.append(item)
                continue
            table = tables[item]
            if not table.number and item not in repeated and _is_wanted(table, item, page):
                table.number = count = count + 1
            blocks += [_block(row, table.number, number, item) for row, number in places[item]]
        yield blocks


def _block(row: Row, table: int, number: int, grid: Grid) -> Block:
    if table:
        return Block(row_of(row.cells), row.box, table, number)
    return Block(_spelled(row, grid), row.box)


def _spelled(row: Row, grid: Grid) -> str:
    return row_of(row.cells) if grid.is_ruled or grid.rows[1:] else " ".join(filter(None, row.cells))


def _is_wanted(table: _Table, grid: Grid, page: PageItems) -> bool:
    is_continued = len(table.rows) > 2 and table.last is not grid
    is_like_a_table = grid.is_table or is_continued or (len(table.rows) > 3 and grid.earlier is not None)
    return is_like_a_table and not _is_a_summary(table, grid, page)


def _is_a_summary(table: _Table, grid: Grid, page: PageItems) -> bool:
    """Above a statement stand a few balances, or one line of figures under their labels."""
    below = [each for each in page.grids[page.grids.index(grid) + 1 :] if each.is_table]
    if len(table.rows) == 2 and not grid.is_ruled and any(len(each.body) >= _FEWEST_AFTER_A_SUMMARY for each in below):
        return True
    has_balances = sum(bool(_BALANCE.search(cell)) for row in grid.rows for cell in row.cells) > 1
    return has_balances and len(table.rows) <= _LONGEST_SUMMARY and not _is_dated(grid) and any(map(_is_dated, below))


def _is_dated(grid: Grid) -> bool:
    return {"date", "money"} <= {column.kind for column in grid.columns}


def _repeated_in_margins(pages: list[PageItems]) -> set[Grid]:
    """A running header may be a ruled box."""
    alike: dict[str, list[Grid]] = {}
    for page in pages:
        for grid in page.grids:
            is_boxed = _is_at_edge(grid, page, 0.2) and len(page.items) > 1
            if is_boxed and not any(column.kind == "money" for column in grid.columns):
                alike.setdefault(" ".join(map(without_page_number, _texts([grid]))), []).append(grid)
    return {grid for grids in alike.values() if len(grids) > max(1, len(pages) / 2) for grid in grids}


def _is_at_edge(grid: Grid, page: PageItems, share: float) -> bool:
    return min(grid.box.bottom - page.box.top, page.box.bottom - grid.box.top) < page.box.height * share


def _continues(table: _Table, grid: Grid, page: PageItems) -> bool:
    """It has the same columns. It is another table if something new stands between the two, such as a title."""
    earlier, before = table.last, table.page
    at, to = before.items.index(earlier), page.items.index(grid)
    is_finished = any(_LAST_ROW.fullmatch(cell) for cell in table.rows[-1].cells)
    has_figures = any(column.kind not in ("text", "") for column in earlier.columns)
    if page is before:
        between = _texts(page.items[at + 1 : to])
        is_near = len(between) <= 2 and not any(len(text) > _LONGEST_HEADING or CAPTION.match(text) for text in between)
        is_same = earlier.is_lone_header or (has_figures and not grid.header)
        return is_near and is_same and grid.is_ruled >= earlier.is_ruled and not is_finished
    after, above = _texts(before.items[at + 1 :]), _texts(page.items[:to])
    if any(CONTINUED.search(text) for text in after + above if len(text) < _LONGEST_HEADING):
        return True
    above = _new(above, _texts(before.items[:at]) + after)
    after = _new([re.sub(r"\d", "", text) for text in after], _texts([each for each in page.items if each is not grid]))
    is_full = earlier.box.bottom > before.box.top + before.box.height * _FULL_PAGE
    if earlier.is_lone_header and len(table.rows) == 1:
        return is_full and not above and not after and not _is_at_edge(earlier, before, 0.07)
    if any(map(CAPTION.match, above)) or (is_finished and (above or after)):
        return False
    if _repeated_rows(table, grid):
        return is_full or not above
    return (is_full or not above or not after) if has_figures else is_full and not above and not after


def _texts(items: list[Block | Grid]) -> list[str]:
    lines = ([item.text] if isinstance(item, Block) else [" ".join(row.cells) for row in item.rows] for item in items)
    return [text for texts in lines for text in texts]


def _new(texts: list[str], others: list[str]) -> list[str]:
    """Those that are not made of the other page's words, as running headers and the details of an account are."""
    seen = set(_WORD.findall(" ".join(others).lower()))
    words = {text: _WORD.findall(without_page_number(text).lower()) for text in texts}
    return [text for text in texts if sum(word not in seen for word in words[text]) > len(words[text]) / 7]


def _repeated_rows(table: _Table, grid: Grid) -> list[int]:
    """The numbers that the grid's first rows already have, if they are the table's header."""
    if not grid.header:  # Headings that are figures, or that stand over words, look like any row.
        first = grid.rows[0].cells
        same = [row.cells == first for row in table.rows[:2]]
        return [1] if same in ([True], [True, False]) and "money" not in map(kind_of, first) else []
    numbers: list[int] = []
    is_same = partial(read_alike, is_recognized=True)  # The grid is known to continue the table.
    for row in grid.header:
        later = list(enumerate(table.rows[:_MOST_HEADER_ROWS], 1))[max(numbers, default=0) :]
        if not (number := next((number for number, each in later if is_same(each.cells, row.cells)), 0)):
            break
        numbers.append(number)
    return numbers


def _add(table: _Table, grid: Grid) -> list[tuple[Row, int]]:
    """Returns the grid's rows with their numbers. The rest of a row that a page break cut goes back to that row."""
    repeats = _repeated_rows(table, grid)
    rows = grid.rows[len(repeats) :]
    if len(table.rows) > 1 and rows and _is_cut(table.rows[-1].cells, rows[0].cells, table):
        last = table.rows[-1].cells
        last[:] = map(_rejoined, last, rows.pop(0).cells)
    first = len(table.rows) + 1
    table.rows += rows
    return [*zip(grid.rows, repeats, strict=False), *zip(rows, range(first, first + len(rows)), strict=True)]


def _is_cut(last: list[str], rest: list[str], table: _Table) -> bool:
    kinds = [usual_kind(cells) for cells in zip(*(row.cells for row in table.rows[1:][-30:]), strict=True)]
    figures = [
        {at for at, cell in enumerate(row) if kinds[at] != "text" and kind_of(cell) not in ("text", "")}
        for row in (last, rest)
    ]
    if all(kind in ("text", "") for kind in kinds):
        return not rest[0] and rest.count("") >= len(rest) / 2
    has_amounts = [any(kinds[at] == "money" for at in each) for each in figures]
    if not any(last[1:]) or (not any(rest[1:]) and not (rest[0][0].islower() or rest[0][0].isdigit())):
        return False
    return not figures[0] & figures[1] and not all(has_amounts) and any(kind in (*AMOUNTS, "date") for kind in kinds)


def _rejoined(start: str, rest: str) -> str:
    is_code = start[-10:].isdecimal() and rest.isdecimal()
    return start + rest if is_code or not (start and rest) else run_on(start, rest)
