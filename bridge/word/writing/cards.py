"""A record of a few words, such as a desk card or a badge, which is read from a distance."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bridge.cells.display import text_width
from bridge.render.structure import Spans
from bridge.word.house_styles.looks import Look
from bridge.word.house_styles.parts import Page
from bridge.word.markup import w
from bridge.word.writing.line_roles import PieceWithRole
from bridge.word.writing.page_marks import TextLine

_HEADING, _TEXT = "Card Heading", "Card Text"

_SENTENCE_OR_FIELD = re.compile(r"[。；！？：:_＿\t]|\w{4}[.!?]$|[,，]$")
_MOST_LINES, _MOST_PLAIN_LINES = 4, 2  # More plain lines than that are an address.
_WIDEST = 48  # In half characters.
_LARGEST = 192  # In half points.
_OF_THE_WIDTH, _OF_THE_HEIGHT = 0.92, 0.7
_LINE, _TEXT_TO_HEADING = 1.5, 0.55


class CardLine(NamedTuple):
    spans: Spans
    style: str
    longest: str
    """With the longest value of each placeholder."""


def card_lines(items: Sequence[PieceWithRole]) -> list[CardLine]:
    """Empty unless the record is a card."""
    lines = [(piece, text) for piece, _, text in items if isinstance(piece, TextLine) and _suits_a_card(piece, text)]
    stand_out = [bool(line.heading) or all("strong" in span.marks for span in line.spans) for line, _ in lines]
    is_marked = any(stand_out) or any(line.alignment for line, _ in lines)
    if not 0 < len(items) == len(lines) <= (_MOST_LINES if is_marked else _MOST_PLAIN_LINES):
        return []
    main = stand_out.index(True) if any(stand_out) else 0
    return [CardLine(line.spans, _HEADING if at == main else _TEXT, text) for at, (line, text) in enumerate(lines)]


def card_looks(lines: Sequence[CardLine], card: Page, title: Look, body: Look) -> dict[str, Look]:
    """Centred, and as large as the longest values allow."""

    def fitting(style: str) -> float:
        widest = max((_ems(text) for _, own, text in lines if own == style), default=1)
        return card.text_width * _OF_THE_WIDTH / widest / 10

    height = _LINE * 10 * (1 + _TEXT_TO_HEADING * (len(lines) - 1))
    heading = max(body.size, min(fitting(_HEADING), card.text_height * _OF_THE_HEIGHT / height, _LARGEST))
    text = max(body.size, min(fitting(_TEXT), heading * _TEXT_TO_HEADING))
    return {_HEADING: _centred(title, int(heading)), _TEXT: _centred(body, int(text))}


def _suits_a_card(line: TextLine, text: str) -> bool:
    return 0 < text_width(text) <= _WIDEST and line.alignment in ("", "center") and not _SENTENCE_OR_FIELD.search(text)


def _ems(text: str) -> float:
    """On the wide side, since another value of as many letters may take more room."""
    return sum(1 if text_width(each) > 1 else 0.8 if each.isupper() else 0.6 for each in text)


def _centred(look: Look, size: int) -> Look:
    spacing = w("spacing", before=0, after=0, line=int(size * 10 * _LINE), lineRule="exact")
    flush = w("ind", firstLine=0, firstLineChars=0)
    return look.changed([spacing, flush, w("jc", val="center"), w("outlineLvl", val=9)], [w("sz", val=size)])
