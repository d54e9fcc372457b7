"""How wide a table's columns are, and which side each keeps to."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bridge.cells.alignment import holds_figures
from bridge.cells.display import text_width
from bridge.render.structure import Table, plain_text
from bridge.word import limits

_CHARACTER, _USUAL_SIZE, _PADDING = 108, 19, 260
_LONGEST_UNBROKEN = 20  # An id fits, and a web address may break.
_SHORT = 10  # A name or a heading of this width is not worth wrapping.
_WORD = re.compile(r"[!-~¥£€]+")


@dataclass(frozen=True)
class Column:
    least: int
    wanted: int
    alignment: str


def columns_of(table: Table, sample: Callable[[str], str], size: int = _USUAL_SIZE) -> list[Column]:
    """`sample` gives a cell's text as it will be once its placeholders are filled. `size` is in half points."""
    limits.COLUMNS.check(len(table.alignments))
    columns, character = [], _CHARACTER * size // _USUAL_SIZE
    for at, cells in enumerate(zip(*table.rows, strict=True)):
        texts = [sample(plain_text(cell)) for cell in cells]
        widest = max(map(text_width, texts))
        unbroken = max((_printed_width(word) for text in texts for word in _WORD.findall(text)), default=0)
        least = max(min(unbroken, _LONGEST_UNBROKEN), min(widest, _SHORT), 2)
        alignment = table.alignments[at] or ("right" if holds_figures(texts[1:], is_first=not at) else "left")
        columns.append(Column(least * character + _PADDING, max(widest, least) * character + _PADDING, alignment))
    return columns


def widths(columns: Sequence[Column], room: int) -> list[int]:
    """Where room is short, the wordiest columns wrap, so that figures and names need not."""
    fitted, spare = [column.least for column in columns], room - sum(column.least for column in columns)
    by_need = sorted(range(len(columns)), key=lambda at: columns[at].wanted - columns[at].least)
    for done, at in enumerate(by_need):
        share = max(0, min(columns[at].wanted - fitted[at], spare // (len(columns) - done)))
        fitted[at] += share
        spare -= share
    return [width * room // sum(fitted) for width in fitted]


def _printed_width(word: str) -> int:
    """In digits. Bold letters and capitals are wider."""
    return len(word) + (sum(map(str.isalpha, word)) + sum(map(str.isupper, word)) + 5) // 6
