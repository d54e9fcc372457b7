"""The words of a printed form, found by where they stand.

The order in a file says nothing: labels are often written long before their values, and either may be spaced out.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from bridge.layout.geometry import Box, Fragment, bounding_box
from bridge.passages.text import UNSURE

_VERTICAL_LABELS = ("购买方信息", "销售方信息", "购货单位", "销货单位", "密码区", "备注")
# One character for one, so that a place in the plain text is the same place in the printed one.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("￥−–—∶︰", "¥---::")
_SPACE_IN_A_FIGURE = re.compile(r"(?<=\d[.,]) (?=\d)|(?<=\d) (?=\.\d)")
_SPACED_OUT = re.compile(r"(?:\S ){3,}\S\0?")
_WORD = re.compile(r"\S+?(?:(?<=[,;(|\w])(?<![一-鿿])(?=[一-鿿/]{2,20}:)|\0|(?!\S))")  # A label starts a new one.
_LONGEST_LABEL = 24  # In words.


class Word(NamedTuple):
    printed: str
    box: Box
    fragment: Box
    is_unsure: bool = False

    @property
    def text(self) -> str:
        """With ASCII's digits and punctuation."""
        return self.printed.translate(_PLAIN)

    def cut(self, start: int, end: int) -> "Word":
        edges = _edges(self.printed, self.box)
        return self._replace(
            printed=self.printed[start:end], box=self.box._replace(left=edges[start], right=edges[end])
        )


class Label(NamedTuple):
    name: str
    """Of the pattern's group that matched, if it has named ones."""
    text: str
    box: Box
    first: Word
    following: list[Word]
    """All that is level with it, to its right."""

    @property
    def is_whole(self) -> bool:
        """And not the start of a longer word."""
        if self.text.endswith(":") or not self.following:
            return True
        return _is_gap(self.box, self.following[0].box) or not "一" <= self.following[0].text[0] <= "鿿"


class Words:
    def __init__(self, words: Iterable[Word]) -> None:
        self.all = sorted(words, key=lambda word: word.box.y)
        self._levels = [word.box.y for word in self.all]

    @classmethod
    def of(cls, fragments: Iterable[Fragment]) -> "Words":
        return cls(dict.fromkeys(word for fragment in fragments for word in _words_in(fragment)))

    def between(self, top: float, bottom: float) -> list[Word]:
        return self.all[bisect_left(self._levels, top) : bisect_right(self._levels, bottom)]

    def level_with(self, box: Box, tolerance: float = 0.6) -> list[Word]:
        """From left to right. The tolerance is in heights of the box."""
        reach = box.height * tolerance
        return sorted(self.between(box.y - reach, box.y + reach), key=lambda word: word.box.left)

    def labels(self, pattern: str) -> list[Label]:
        """From the top down, wherever it matches from the start of a word, however it is spaced."""
        found, within, compiled = list[Label](), set[Word](), re.compile(f"(?:{pattern}):?")
        for first in self.all:
            if first.text[0] not in pattern or first.text[0].isdigit():
                continue
            row = [first, *(word for word in self.level_with(first.box) if word.box.left > first.box.left)]
            if match := compiled.match("".join(word.text for word in row[:_LONGEST_LABEL])):
                own, following = split_at(row, match.end())
                within.update(row[1 : len(own)])
                box = bounding_box(word.box for word in own)
                found.append(Label(match.lastgroup or "", match[0], box, first, following))
        return [label for label in found if label.first not in within]

    def label(self, pattern: str) -> Label | None:
        return next(iter(self.labels(pattern)), None)

    def without_vertical_labels(self) -> tuple["Words", dict[str, Box]]:
        """And where each of those begins, by its first character."""
        taken, starts = set[Word](), dict[str, Box]()
        for first in self.all:
            columns = (self._column(first, label) for label in _VERTICAL_LABELS if label.startswith(first.text))
            if column := max(columns, key=len, default=[]):
                taken.update(column)
                starts.setdefault(first.text[0], first.box)
            elif len(first.text) > 1 and first.box.height > first.box.width * 1.5:
                taken.add(first)
        return Words(word for word in self.all if word not in taken), starts

    def _column(self, first: Word, label: str) -> list[Word]:
        column, size = [first], first.box.width
        if len(first.text) > 1:
            return column if first.box.height > size else []
        for character in label[1:]:
            # Far enough to pass one character that a scan has lost.
            reach = (column[1].box.y - first.box.y) * 2.2 if column[1:] else size * 6
            below = self.between(column[-1].box.y + size / 2, column[-1].box.y + reach)
            column += [word for word in below if word.text == character and abs(word.box.x - first.box.x) < size][:1]
        return column if column[1:] else []


def rows_of(words: Iterable[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.y):
        if rows and rows[-1][0].box.is_level_with(word.box):
            rows[-1].append(word)
        else:
            rows.append([word])
    return [sorted(row, key=lambda word: word.box.left) for row in rows]


def split_at(words: Sequence[Word], characters: int) -> tuple[list[Word], list[Word]]:
    for at, word in enumerate(words):
        if characters < (length := len(word.printed)):
            before = [word.cut(0, characters)] if characters else []
            return [*words[:at], *before], [word.cut(characters, length), *words[at + 1 :]]
        characters -= length
    return list(words), []


def found_in(words: Sequence[Word], pattern: str) -> list[str]:
    """Each match in the words as they run together, marked if any of it is unsure."""
    is_unsure = [word.is_unsure for word in words for _ in word.printed]
    matches = re.finditer(pattern, "".join(word.text for word in words))
    return [match[0] + (UNSURE if any(is_unsure[match.start() : match.end()]) else "") for match in matches]


def figures_in(words: Sequence[Word], pattern: str) -> list[str]:
    """As `found_in`, but two numbers that stand apart don't run together."""
    groups: list[list[Word]] = []
    for last, word in zip([None, *words], words, strict=False):
        if not last or (len(word.text) > 1 and last.text[-1].isdigit() and _is_gap(last.box, word.box)):
            groups.append([])
        groups[-1].append(word)
    return [figure for group in groups for figure in found_in(group, pattern)]


def as_printed(words: Sequence[Word]) -> str:
    """With spaces only where Latin words need them."""
    return re.sub(r"(?<![!-~]) | (?![!-~])", "", spaced(words))


def spaced(words: Sequence[Word]) -> str:
    """With a space wherever two don't touch."""
    gaps = (" " * _is_gap(last.box, word.box) for last, word in pairwise(words))
    return "".join(gap + word.printed for gap, word in zip(["", *gaps], words, strict=False))


def _is_gap(before: Box, after: Box) -> bool:
    return abs(after.left - before.right) > after.height * 0.15


def _words_in(fragment: Fragment) -> Iterator[Word]:
    text = _SPACE_IN_A_FIGURE.sub("", fragment.text.replace(UNSURE, "\0"))
    text = text.replace(" ", "") if _SPACED_OUT.fullmatch(text) else text
    edges = _edges(text, fragment.box)
    for start, end in (found.span() for found in _WORD.finditer(text.translate(_PLAIN))):
        if printed := text[start:end].strip("\0"):
            box = fragment.box._replace(left=edges[start], right=edges[end])
            yield Word(printed, box, fragment.box, text[end - 1] == "\0")


def _edges(text: str, box: Box) -> list[float]:
    """Of each character, taking a Chinese one for twice as wide as any other."""
    widths = (0 if each == "\0" else 2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)
    sums = list(accumulate(widths, initial=0))
    return [box.left + box.width * each / (sums[-1] or 1) for each in sums]
