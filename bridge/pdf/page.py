"""One page, from what is drawn on it to its passages."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import pypdfium2 as pdfium

from bridge.passages.text import hyphenated_ends
from bridge.pdf.annotations import annotations_of
from bridge.pdf.characters import is_garbled, letters_by_angle, pieces_of
from bridge.pdf.geometry import Box, Piece, upright
from bridge.pdf.graphics import artwork_of
from bridge.pdf.layout import Block, flow
from bridge.pdf.ruled_tables import grids_of, is_wall

_STAMP_LETTERS = 60  # A scanner may add its name, a date or a page number as text.
_OUTLINED_LETTERS = 20
_USUAL_MARGIN = 0.2  # The widest, as a share of the page.


@dataclass(frozen=True)
class Page:
    box: Box
    blocks: list[Block]
    comments: list[str]
    is_scan: bool
    line_ends: list[str]


def read_page(page: pdfium.PdfPage) -> Page:
    with closing(page.get_textpage()) as text:
        is_unreadable = is_garbled(text)
        letters = {} if is_unreadable else letters_by_angle(text)
    angle = max(letters, key=lambda angle: len(letters[angle]), default=0)
    box, artwork = upright(page.get_bbox(), angle), artwork_of(page, angle)
    annotations, written = list(annotations_of(page, angle)), letters.pop(angle, [])
    pieces = list(pieces_of(written, list(filter(is_wall, artwork.rules))))
    pieces += [Piece(each.text, each.box, len(written)) for each in annotations if not each.is_comment]
    blocks = list(_blocks(pieces, artwork.rules, box.right - box.width * _USUAL_MARGIN))
    # Watermarks and text up the side, which would otherwise fall among the lines that they cross.
    slanted = (piece.text for others in letters.values() for piece in pieces_of(others, []))
    blocks += [Block(text, box) for text in dict.fromkeys(slanted)]
    is_covered = artwork.picture_area > box.width * box.height / 4 and len(written) < _STAMP_LETTERS
    is_drawn = not written and (artwork.picture_area > 0 or artwork.shapes > _OUTLINED_LETTERS)
    comments = [each.text for each in annotations if each.is_comment]
    line_ends = hyphenated_ends(piece.text for piece in pieces)
    return Page(box, blocks, comments, is_unreadable or is_covered or is_drawn, line_ends)


def _blocks(pieces: list[Piece], rules: list[Box], margin: float) -> Iterator[Block]:
    tables = []
    for grid in grids_of(rules):
        tables.append((grid, [piece for piece in pieces if grid.box.holds(piece.box)]))
        pieces = [piece for piece in pieces if not grid.box.holds(piece.box)]
    for grid, within in sorted(tables, key=lambda table: table[0].box.top):
        yield from flow([piece for piece in pieces if piece.box.y < grid.box.top], margin)
        yield from grid.blocks(within)
        pieces = [piece for piece in pieces if piece.box.y >= grid.box.top]
    yield from flow(pieces, margin)
