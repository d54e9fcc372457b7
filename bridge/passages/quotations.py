"""Words that a model quotes from read_file, and where they stand in a text that may be spelled a little differently.

A text has PARAGRAPH between its paragraphs and CELL around each cell of a row. One paragraph alone is a text too.
"""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from difflib import SequenceMatcher
from functools import lru_cache
from heapq import nlargest
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from bridge.passages.text import CJK

PARAGRAPH, CELL = "\u2029", "\x00"

Fit = Literal["whole", "in a word", "in a figure"]

_UNSEEN = "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_ALIKE = ("'‘’＇", '"“”„＂', "-‐‑–−－", *(chr(code) + chr(code + 0xFEE0) for code in range(0x21, 0x7F)), "¥￥")
_SPELLINGS = {character: group for group in reversed(_ALIKE) for character in group}
_WIDE = re.compile(f"[{CJK}{CELL}]")
_LETTER = rf"[^\W\d_{CJK}]"
_NUMERALS = "零〇一二两三四五六七八九十百千壹贰叁肆伍陆柒捌玖拾佰仟"
_IN_A_FIGURE = re.compile(
    rf"(?<=\d)(?=\d|\.\d|,\d{{3}}(?!\d))|(?<=\d\.)(?=\d)|(?<=\d,)(?=\d{{3}}(?!\d))"
    rf"|(?<=[{_NUMERALS}万亿])(?=[{_NUMERALS}])"
)
_YEAR_OF_A_DOTTED_DATE = re.compile(r"(?<![\d.])\d{4}(?=\.\d\d?\.\d)|(?:(?<=\d\.\d\.)|(?<=\d\.\d\d\.))\d{4}(?!\d|\.\d)")
_CHINESE = re.compile(f"[{CJK}]+")
_SPACED_OUT = re.compile(rf"[{CJK}]([ \u3000]+)(?:[{CJK}]\1)*[{CJK}]")
_ANY_NUMBER = "{any number}"
_A_NUMBER = rf"((?:(?<![\da-zA-Z])[-−+])?(?<!\d)\d++(?:\.\d++|[,'\xa0\u202f]\d{{3}}(?!\d)|,\d++(?![{CJK}]))*+)"
_GROUPED, _PLAIN = re.compile(r"[-−+]?\d{1,3}(?:,\d{3})+(?:\.\d+)?"), re.compile(r"-?[1-9][\d,]*(?:\.\d+)?")
_IN_A_WORD = re.compile(f"(?<={_LETTER})(?={_LETTER})")
_TOKEN = re.compile(rf"\d+(?:[.,]\d+)*|{_LETTER}+|[{_NUMERALS}]+|[^\S\n]+|.", re.DOTALL)
_MARKUP = re.compile(
    r"(?m)^(?:#{1,9} |¶\d+ |\[(?:Header|Footer|Footnote|Text box|Notes)\] )?(?:\[\^\d+\] )?|\[\^\d+\]|~~"
)
_DIVIDER = re.compile(r" *(?<!\\)\| *")
_LINE_OR_CELL_END = re.compile(f"[\n{CELL}]")
_MOST_COMPARED = 1500  # Tokens. The time to compare two texts grows with the square of their length.
_EXCERPT = 120


class Found(NamedTuple):
    start: int
    end: int
    fit: Fit


class Splice(NamedTuple):
    """`text[start:end]` is to become `new`."""

    start: int
    end: int
    new: str


class Quotation:
    """Any spaces match any others, and may come and go beside Chinese. Curly and straight quotes are alike, and so are
    full-width and ordinary forms. Letter case counts. {any number} matches a figure with its sign, so that a recipe
    finds it next month too."""

    def __init__(self, words: str) -> None:
        self.words = _plain(words)
        self._pattern = _pattern_of(self.words)

    def find(self, text: str) -> list[Found]:
        return [Found(*match.span(), _fit(text, *match.span())) for match in self._pattern.finditer(text) if match[0]]

    def find_in_other_capitals(self, text: str) -> list[Found]:
        if self.words.lower() == self.words.upper():
            return []
        matches = re.finditer(self._pattern.pattern, text, re.IGNORECASE)
        others = (match.span() for match in matches if not self._pattern.match(text, match.start()))
        return [Found(start, end, _fit(text, start, end)) for start, end in others]

    def splices(self, text: str, found: Found, new: str) -> list[Splice]:
        """The least that turns the words that were found into `new`, in order. What the quotation and `new` have in
        common stays as the text spells it. The first {any number} in `new` is the first that was found, and so on."""
        if _ANY_NUMBER in self.words and (match := self._pattern.match(text, found.start)):
            words = self.words
            for figure in match.groups():
                words, new = words.replace(_ANY_NUMBER, figure, 1), new.replace(_ANY_NUMBER, figure, 1)
            return Quotation(words).splices(text, found, new)
        spaced = _SPACED_OUT.fullmatch(text, found.start, found.end)
        if spaced and self.words != spaced[0] and _CHINESE.fullmatch(self.words + new):
            # A title keeps its spacing. A short label is padded only to be as wide as longer ones.
            is_padded = len(self.words) == 2 < len(new) and spaced[1] != " "
            return Quotation(spaced[0]).splices(text, found, new if is_padded else spaced[1].join(new))
        starts, ends = self._offsets_in(text, found)
        splices = []
        for start, end, words in differences(self.words, _plain(new, keeping_unseen=True)):
            first = starts[start] if start < end else ends[start]
            splices.append(Splice(first, max(first, ends[end]), words))
        return splices

    def _offsets_in(self, text: str, found: Found) -> tuple[list[int], list[int]]:
        """For each offset in the quotation: where in the text what follows it starts, and what precedes it ends."""
        seen = (at for at in range(found.start, found.end) if not _is_blank(text[at]))
        own = [None if character.isspace() else next(seen) for character in self.words]
        starts, ends, reached = [], [found.start], found.start
        for at, following in pairwise([*own, found.end]):
            starts.append(reached if at is None else at)
            reached = at + 1 if at is not None else reached if following is None else following
            ends.append(reached)
        return [*starts, found.end], ends


def best_fitting(fits: Iterable[Fit]) -> Fit:
    """Which matches count. Part of a word does only if no match is whole, and part of a figure never does."""
    return "whole" if "whole" in fits else "in a word"


def without_markup(words: str) -> str:
    """Less what read_file adds to a text: marks of headings, notes and struck words. A row's bars become CELL."""
    return _DIVIDER.sub(CELL, _MARKUP.sub("", words)).replace("\\|", "|")


@lru_cache(maxsize=64)
def differences(old: str, new: str) -> list[Splice]:
    """By whole words and figures, and in Chinese by characters. Cells are compared one by one, and so are lines
    if there are as many."""
    if _LINE_OR_CELL_END.findall(old) == _LINE_OR_CELL_END.findall(new):
        olds, news = _LINE_OR_CELL_END.split(old), _LINE_OR_CELL_END.split(new)
    elif old.count(CELL) == new.count(CELL):
        olds, news = old.split(CELL), new.split(CELL)
    else:
        return [Splice(0, len(old), new)]
    splices, offset = [], 0
    for before, after in zip(olds, news, strict=True):
        splices += [Splice(offset + start, offset + end, words) for start, end, words in _differences(before, after)]
        offset += len(before) + 1
    return splices


def like_the_old_figure(text: str, splice: Splice) -> Splice:
    """For a query's value: it takes the separators and the zeros of the figure that it replaces, and loses no digit."""
    old = text[splice.start : splice.end]
    if not (_GROUPED.fullmatch(old) and _PLAIN.fullmatch(splice.new)):
        return splice
    places = max(len(figure.partition(".")[2]) for figure in (old, splice.new))
    return splice._replace(new=f"{Decimal(splice.new.replace(',', '')):,.{places}f}")


def spliced(text: str, splices: Iterable[Splice], start: int, end: int) -> str:
    """What `text[start:end]` becomes."""
    pieces = []
    for splice in splices:
        pieces += [text[start : splice.start], splice.new]
        start = splice.end
    return "".join([*pieces, text[start:end]])


def nearest(words: str, texts: list[str], most: int = 3) -> list[tuple[int, str]]:
    """The texts that are most like the words, each as its index and the part that is like them."""
    wanted = _pairs(words)
    shared = ((len(wanted & _pairs(text)), -len(text), at) for at, text in enumerate(texts))
    best = [at for count, _, at in nlargest(most, shared) if count * 3 >= len(wanted) and count]
    return [(at, excerpt(texts[at], *_likest_part(words, texts[at]))) for at in best]


def excerpt(text: str, start: int, end: int) -> str:
    """The span with some of the words around it, on one line."""
    margin = max(20, (_EXCERPT - (end - start)) // 2)
    first, stop = max(0, start - margin), min(end, start + 2 * _EXCERPT) + margin
    return ("…" if first else "") + " ".join(text[first:stop].split()) + ("…" if stop < len(text) else "")


def _plain(words: str, *, keeping_unseen: bool = False) -> str:
    words = re.sub(r"[^\S\r\n]*(?:(?:\r\n?|\n)[^\S\r\n]*)+", "\n", words)
    return words if keeping_unseen else re.sub(f"[{_UNSEEN}]", "", words)


def _is_blank(character: str) -> bool:
    return character.isspace() or character in _UNSEEN


@lru_cache(maxsize=64)
def _pattern_of(words: str) -> re.Pattern[str]:
    pieces = re.findall(rf"(\s*)({re.escape(_ANY_NUMBER)}|\S)", words)
    if not pieces:
        return re.compile(re.escape(words))
    # Whoever replaces one mark of punctuation means that very mark.
    spellings = _SPELLINGS if any(character.isalnum() for character in words) else {}
    pattern = [_edge(pieces[0][0])]
    for at, (space, character) in enumerate(pieces):
        if at:
            pattern.append(_gap(pieces[at - 1][1], space, character))
        pattern.append(_A_NUMBER if character == _ANY_NUMBER else f"[{re.escape(spellings.get(character, character))}]")
    return re.compile("".join([*pattern, _edge(words[len(words.rstrip()) :])]))


def _gap(before: str, space: str, after: str) -> str:
    is_optional = _WIDE.search(before + after)
    if space:
        return rf"[\s{_UNSEEN}]{'*' if is_optional else '+'}"
    if CELL in (before, after):
        return rf"[\s{_UNSEEN}]*"
    return f"[ \t\n\xa0\u2000-\u200a\u3000{_UNSEEN}]*" if is_optional else f"[{_UNSEEN}]*"


def _edge(space: str) -> str:
    """A space at either end of a quotation matches the edge of a paragraph too, but takes it in only if it is one."""
    if "\n" in space:
        return rf"[^\S{PARAGRAPH}]*{PARAGRAPH}?"
    return rf"(?:[^\S{PARAGRAPH}]+|(?<![^{PARAGRAPH}{CELL}])|(?![^{PARAGRAPH}{CELL}]))" if space else ""


def _fit(text: str, start: int, end: int) -> Fit:
    if (year := _YEAR_OF_A_DOTTED_DATE.match(text, start)) and year.end() == end:
        return "whole"
    if _IN_A_FIGURE.match(text, start) or _IN_A_FIGURE.match(text, end):
        return "in a figure"
    return "in a word" if _IN_A_WORD.match(text, start) or _IN_A_WORD.match(text, end) else "whole"


def _differences(old: str, new: str) -> Iterator[Splice]:
    olds, news = _TOKEN.findall(old), _TOKEN.findall(new)
    offsets = [0, *accumulate(map(len, olds))]
    matcher = SequenceMatcher(None, olds, news, autojunk=len(news) > _MOST_COMPARED)
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind != "equal":
            yield Splice(offsets[old_start], offsets[old_end], "".join(news[new_start:new_end]))


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise("".join(text.casefold().split())))


def _likest_part(words: str, text: str) -> tuple[int, int]:
    words = words[:_EXCERPT]
    in_text, in_words, _ = SequenceMatcher(None, text.lower(), words.lower(), autojunk=False).find_longest_match()
    start = max(0, in_text - in_words)
    return start, start + len(words)
