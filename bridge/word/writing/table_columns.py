"""How wide a table's columns are, and which side each keeps to."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress, permutations

from bridge.cells.alignment import holds_figures
from bridge.cells.display import text_width
from bridge.render.structure import Table, plain_text
from bridge.word import limits

_CHARACTER, _USUAL_SIZE, _PADDING = 108, 19, 260
_LONGEST_UNBROKEN = 20  # An id fits, and a web address may break.
_SHORT = 10  # A name or a heading of this width is not worth wrapping.
_MARGINS = 226  # Of a cell, with its rule. The padding has a little to spare.
_LONE_CHARACTER, _MOST_COMPARED = 3, 50
_WIDE = re.compile("[\u2460-\u27bf\u2e80-\u9fff\uff01-\uff60]")  # With ① and □, as Chinese fonts have them.
_WORD = re.compile(r"[!-~¥£€]+")


@dataclass(frozen=True)
class Column:
    least: int
    wanted: int
    alignment: str
    chinese: tuple[int, ...]
    """The widths of its first Chinese texts, which may break after any character."""
    character: int
    """The width of a Chinese one."""

    def untidiness(self, width: int) -> int:
        """The lines that its Chinese texts take. One with a single character on it counts for several."""
        room = max(1, (width - _MARGINS) // self.character) * self.character
        wrapped = [each for each in self.chinese if each > width - _MARGINS]
        return sum((each - 1) // room + _LONE_CHARACTER * (0 < each % room <= self.character) for each in wrapped)


def columns_of(table: Table, sample: Callable[[str], str], size: int = _USUAL_SIZE) -> list[Column]:
    """`sample` gives a cell's text as it will be once its placeholders are filled. `size` is in half points."""
    limits.COLUMNS.check(len(table.alignments))
    columns, digit, character = [], _CHARACTER * size // _USUAL_SIZE, size * 10
    for at, cells in enumerate(zip(*table.rows, strict=True)):
        texts = [sample(plain_text(cell)) for cell in cells]
        wide = [len(_WIDE.findall(text)) for text in texts]
        sizes = [
            count * character + text_width(_WIDE.sub("", text)) * digit for text, count in zip(texts, wide, strict=True)
        ]
        unbroken = max((_printed_width(word) for text in texts for word in _WORD.findall(text)), default=0)
        least = max(min(unbroken, _LONGEST_UNBROKEN) * digit, min(max(sizes), _SHORT * digit), 2 * digit)
        alignment = table.alignments[at] or ("right" if holds_figures(texts[1:], is_first=not at) else "left")
        chinese = tuple(compress(sizes, wide))[:_MOST_COMPARED]
        columns.append(Column(least + _PADDING, max(*sizes, least) + _PADDING, alignment, chinese, character))
    return columns


def widths(columns: Sequence[Column], room: int) -> list[int]:
    """Where room is short, the wordiest columns wrap, so that figures and names need not."""
    fitted, spare = [column.least for column in columns], room - sum(column.least for column in columns)
    by_need = sorted(range(len(columns)), key=lambda at: columns[at].wanted - columns[at].least)
    for done, at in enumerate(by_need):
        share = max(0, min(columns[at].wanted - fitted[at], spare // (len(columns) - done)))
        fitted[at] += share
        spare -= share
    return _tidied(columns, [width * room // sum(fitted) for width in fitted])


def _tidied(columns: Sequence[Column], fitted: list[int]) -> list[int]:
    """A column takes up to two characters from another where that saves lines, or a character from standing alone."""
    untidiness = cache(lambda at, width: columns[at].untidiness(width))
    for taker, giver in permutations([at for at, column in enumerate(columns) if column.chinese], 2):
        steps = range(0, 2 * columns[taker].character + 1, columns[taker].character // 8)
        costs = {
            step: untidiness(taker, fitted[taker] + step) + untidiness(giver, fitted[giver] - step)
            for step in steps
            if not step or fitted[giver] - step >= columns[giver].least
        }
        step = min(costs, key=costs.__getitem__)
        fitted[taker] += step
        fitted[giver] -= step
    return fitted


def _printed_width(word: str) -> int:
    """In digits. Bold letters and capitals are wider."""
    return len(word) + (sum(map(str.isalpha, word)) + sum(map(str.isupper, word)) + 5) // 6
