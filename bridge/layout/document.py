"""Pages as passages, with running headers and footers told from the body."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import median

from bridge.layout.geometry import Box, Fragment, is_vertical, lines_of
from bridge.layout.page import Page
from bridge.layout.paragraphs import Block, in_reading_order, paragraphs_of
from bridge.layout.tables.cells import amounts_in
from bridge.layout.tables.grid import Grid
from bridge.layout.tables.numbering import PageItems, numbered
from bridge.layout.tables.ruled import may_continue, ruled_tables_of, with_header
from bridge.layout.tables.unruled import Surroundings, grids_in
from bridge.passages.document import Document, Location, Part, Passage
from bridge.passages.text import hyphenated_ends, without_page_number

_MARGIN = 0.11  # Of the page's height.
_USUAL_MARGIN = 0.2  # The widest, as a share of the page's width.
_TALLEST_ROW = 150  # Points. Taller shading is a background.
_WATERMARK, _MOST_WATERMARKS = 3, 50  # Times as tall as the usual text, and on a page.
_MOST_CELLS = 40  # In a row.


def document_of(pages: Iterable[Page]) -> Document:
    """Each page is laid out as it comes, so that the positions of a long document's words are never all held."""
    document, laid_out, comments, around = Document(), list[PageItems](), [], Surroundings()
    for number, page in enumerate(pages, 1):
        laid_out.append(PageItems(page.box, list(_items(page, around))))
        around = _left_by(page, laid_out[-2:], around)
        comments.append(page.comments)
        document.line_ends += hyphenated_ends(fragment.text for fragment in page.fragments)
        if page.is_scan:
            document.scans.append(number)
        if page.is_recognized:
            document.recognized.append(number)
    document.passages = list(_passages(list(numbered(laid_out)), [each.box for each in laid_out], comments))
    return document


def _edges_of(shading: list[Box]) -> list[Box]:
    """Word shades a cell, and then each of its lines again."""
    outer: list[Box] = []
    for box in sorted(shading, key=lambda box: (box.top, -box.height)):
        if box.height < _TALLEST_ROW and not any(each.holds_centre_of(box) for each in outer[-_MOST_CELLS:]):
            outer.append(box)
    return [box._replace(top=y, bottom=y) for box in outer for y in (box.top, box.bottom)]


def _left_by(page: Page, laid_out: list[PageItems], around: Surroundings) -> Surroundings:
    """For the next page. A table may skip one, such as a page of terms on the back of a statement."""
    earlier = [grid for grid in around.earlier if any(grid in each.grids for each in laid_out)]
    tables = [grid.box for grid in laid_out[-1].grids if grid.is_table or grid.earlier]
    outside = (each for each in page.fragments if not any(box.top <= each.box.y <= box.bottom for box in tables))
    return Surroundings(earlier=earlier, known=frozenset(line.text for line in lines_of(outside if earlier else [])))


def _items(page: Page, around: Surroundings) -> Iterator[Block | Grid]:
    fragments, watermarks = _without_watermarks([_with_height(each) for each in page.fragments if each.text])
    margin, tables = page.box.right - page.box.width * _USUAL_MARGIN, []
    shaded = _edges_of(page.shading)
    edges = shaded + [rule for rule in page.rules if not is_vertical(rule)]
    around = replace(around, edges=edges, is_recognized=page.is_recognized)
    if page.is_recognized:  # Its lines come from top to bottom, whatever columns they are in.
        fragments = [replace(fragment, order=0) for fragment in fragments]
    for table in ruled_tables_of(page.rules, shaded):
        parts = list(table.parts([each for each in fragments if table.box.holds_centre_of(each.box)]))
        others = [fragment for fragment in fragments if not table.box.holds_centre_of(fragment.box)]
        if not _is_only_a_header(parts, others):
            tables.append((table.box, parts))
            fragments = others
    for box, parts in sorted(tables, key=lambda pair: pair[0].top):
        above = [fragment for fragment in fragments if fragment.box.y < box.top]
        last = lines_of(above)[-1:]
        if last and parts and isinstance(parts[0], Grid) and (headed := with_header(parts[0], last[0])):
            parts[0], above = headed, [fragment for fragment in above if not last[0].box.holds_centre_of(fragment.box)]
        yield from _flowed(above, margin, around)
        for part in parts:
            yield from [_linked(part, around)] if isinstance(part, Grid) else _flowed(part, box.right, around)
        fragments = [fragment for fragment in fragments if fragment.box.y >= box.top]
    yield from _flowed(fragments, margin, around)
    yield from (Block(text, page.box, is_aside=True) for text in (*page.asides, *watermarks))


def _with_height(fragment: Fragment) -> Fragment:
    """Distances are measured in heights of the text, and some fonts give none."""
    box = fragment.box
    return fragment if box.height >= 1 else replace(fragment, box=box._replace(top=box.bottom - 1))


def _without_watermarks(fragments: list[Fragment]) -> tuple[list[Fragment], list[str]]:
    """A level watermark is far larger than the lines that it lies across."""
    tallest = median([fragment.box.height for fragment in fragments] or [0]) * _WATERMARK
    small = [fragment.box for fragment in fragments if fragment.box.height <= tallest]

    def lies_across(box: Box) -> bool:
        level = [each for each in small if box.top < each.y < box.bottom]
        return sum(each.left < box.x for each in level) > 1 and sum(each.right > box.x for each in level) > 1

    large = [each for each in fragments if each.box.height > tallest and each.text[1:]][:_MOST_WATERMARKS]
    marks = {fragment for fragment in large if lies_across(fragment.box)}
    rest = [fragment for fragment in fragments if fragment not in marks] if marks else fragments
    return rest, list(dict.fromkeys(line.text for line in lines_of(marks)))


def _linked(grid: Grid, around: Surroundings) -> Grid:
    if earlier := next((each for each in around.earlier if may_continue(grid, each, around.is_recognized)), None):
        grid.follow(earlier)
    around.add(grid)
    return grid


def _is_only_a_header(parts: list[Grid | list[Fragment]], others: list[Fragment]) -> bool:
    """Where only the headings are boxed, the rules are of no use."""
    if not parts or not isinstance(first := parts[0], Grid) or len(first.rows) > 2:
        return False
    if any(re.search(r"\d{3}|[:：]", cell) for row in first.rows for cell in row.cells):
        return False
    following = parts[1] if parts[1:] else others
    below = (
        lines_of(each for each in following if each.box.y > first.box.bottom)[:3] if isinstance(following, list) else []
    )
    is_near = bool(below) and below[0].box.top - first.box.bottom < below[0].box.height * 2
    return is_near and any(amounts_in(line) and len(line.fragments) > len(first.columns) / 3 for line in below)


def _flowed(fragments: list[Fragment], margin: float, around: Surroundings) -> Iterator[Block | Grid]:
    for lines, right in in_reading_order(fragments, margin):
        done = 0
        for start, end, grid in grids_in(lines, around):
            yield from paragraphs_of(lines[done:start], right)
            around.add(grid)
            yield grid
            done = end
        yield from paragraphs_of(lines[done:], right)


def _passages(pages: list[list[Block]], boxes: list[Box], comments: list[list[str]]) -> Iterator[Passage]:
    at_edges = (
        {without_page_number(block.text) for block in blocks if _edge(block, box)}
        for blocks, box in zip(pages, boxes, strict=True)
    )
    repeats = Counter(text for texts in at_edges for text in texts)
    for number, (blocks, box, said) in enumerate(zip(pages, boxes, comments, strict=True), 1):
        for block in blocks:
            text = without_page_number(block.text)
            is_running = repeats[text] > max(1, len(pages) / 3) or not text
            part: Part = "stamp or aside" if block.is_aside else _edge(block, box) if is_running else ""
            location = Location(number, table=block.table, row=block.row, part=part)
            yield Passage(re.sub("~~( ?)~~", r"\1", block.text), location)
        yield from (Passage(comment, Location(number, part="comment")) for comment in said)


def _edge(block: Block, page: Box) -> Part:
    depth = page.height * _MARGIN
    if block.table:
        return ""
    if block.box.y < page.top + depth:
        return "header"
    return "footer" if block.box.y > page.bottom - depth else ""
