"""Pages as passages, with running headers and footers told from the body."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bridge.layout.blocks import Block, blocks_of
from bridge.layout.geometry import Box
from bridge.layout.page import Page
from bridge.layout.ruled_tables import ruled_tables_of
from bridge.passages.document import Document, Location, Part, Passage
from bridge.passages.text import cells_of, hyphenated_ends, without_page_number

_MARGIN = 0.11  # Of the page's height.
_USUAL_MARGIN = 0.2  # The widest, as a share of the page's width.


class _LaidOut(NamedTuple):
    box: Box
    blocks: list[Block]
    comments: list[str]


def document_of(pages: Iterable[Page]) -> Document:
    """Each page is laid out as it comes, so that the positions of a long document's words are never all held."""
    document, laid_out = Document(), []
    for number, page in enumerate(pages, 1):
        laid_out.append(_LaidOut(page.box, list(_blocks(page)), page.comments))
        document.line_ends += hyphenated_ends(fragment.text for fragment in page.fragments)
        if page.is_scan:
            document.scans.append(number)
        if page.is_recognized:
            document.recognized.append(number)
    document.passages = list(_passages(laid_out))
    return document


def _blocks(page: Page) -> Iterator[Block]:
    fragments, margin, tables = page.fragments, page.box.right - page.box.width * _USUAL_MARGIN, []
    for table in ruled_tables_of(page.rules):
        tables.append((table, [fragment for fragment in fragments if table.box.holds_centre_of(fragment.box)]))
        fragments = [fragment for fragment in fragments if not table.box.holds_centre_of(fragment.box)]
    for table, within in sorted(tables, key=lambda pair: pair[0].box.top):
        yield from blocks_of([fragment for fragment in fragments if fragment.box.y < table.box.top], margin)
        yield from table.blocks(within)
        fragments = [fragment for fragment in fragments if fragment.box.y >= table.box.top]
    yield from blocks_of(fragments, margin)
    yield from (Block(text, page.box) for text in page.asides)


def _passages(pages: list[_LaidOut]) -> Iterator[Passage]:
    at_edges = ({without_page_number(block.text) for block in page.blocks if _edge(block, page)} for page in pages)
    repeats = Counter(text for texts in at_edges for text in texts)
    table, row, header, last_page = 0, 0, "", 0
    is_open = False
    for number, page in enumerate(pages, 1):
        for block in page.blocks:
            text = without_page_number(block.text)
            is_running = repeats[text] > max(1, len(pages) / 3) or not text
            part = _edge(block, page) if is_running else ""
            if part or not (cells := cells_of(block.text)):
                is_open = False
                yield Passage(block.text, Location(number, part=part))
                continue
            if len(cells) != len(cells_of(header)) or not (is_open or last_page == number - 1):
                table, row, header = table + 1, 0, block.text
            is_repeated = row > 0 and block.text == header
            row, is_open, last_page = row + (not is_repeated), True, number
            yield Passage(block.text, Location(number, table=table, row=1 if is_repeated else row))
        yield from (Passage(comment, Location(number, part="comment")) for comment in page.comments)


def _edge(block: Block, page: _LaidOut) -> Part:
    depth = page.box.height * _MARGIN
    if block.box.y < page.box.top + depth:
        return "header"
    return "footer" if block.box.y > page.box.bottom - depth else ""
