"""Links and marks on a reply's figures. They go in after the HTML is cleaned, so the model's text can't make one."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from html import escape, unescape
from itertools import accumulate

from bridge.protocol.working import Figure
from bridge.render.numerals import Numeral, figures_in

Judge = Callable[[Numeral], Figure | None]

_TAG = re.compile(r"""(<(?:"[^"]*"|[^">])*>)""")
_TAG_NAME = re.compile(r"<(/?)(\w+)")
_EMPHASIS = ("strong", "em", "s")
_LEFT_ALONE = ("code", "a")
# Of a heading, or of a table's rows.
_NUMBERING = re.compile(r"<h\d>\d+(?:\.\d+)*[\s.][^<]*\Z|<tr>\s*<td[^>]*>\d\d?\Z")


class FigureMarker:
    """Marks the figures of one reply. Storing `figures` is enough to mark it again later."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._judged: dict[Numeral, Figure | None] = {}

    @property
    def figures(self) -> list[Figure]:
        return list(filter(None, self._judged.values()))

    def mark(self, html: str) -> str:
        pieces = _TAG.split(html)
        words = list(_words(pieces))
        starts = [0, *accumulate(map(len, words))]
        spans: dict[int, list[tuple[int, int, Figure]]] = {}
        for match, numeral in figures_in("".join(words)):
            # In ¥**1,200**, emphasis parts the sign from the digits, and the digits get the mark.
            index = bisect_right(starts, match.start("european" if match["european"] else "digits")) - 1
            start, end = max(0, match.start() - starts[index]), match.end() - starts[index]
            is_numbering = start == 0 and _NUMBERING.search("".join(pieces[max(0, index - 3) : index + 1]))
            if not is_numbering and (figure := self._figure(numeral)):
                spans.setdefault(index, []).append((start, end, figure))
        for index, found in spans.items():
            pieces[index] = "".join(_with_marks(words[index], found))
        return "".join(pieces)

    def _figure(self, numeral: Numeral) -> Figure | None:
        if numeral not in self._judged:
            self._judged[numeral] = self._judge(numeral)
        return self._judged[numeral]


def marked_again(blocks: list[str], figures: Sequence[Figure]) -> list[str]:
    known = {(figure.text, figure.is_rough): figure for figure in figures}
    marker = FigureMarker(lambda numeral: known.get((numeral.text, numeral.is_rough)))
    return list(map(marker.mark, blocks)) if figures else blocks


def _words(pieces: Sequence[str]) -> Iterator[str]:
    """The prose in each piece. Pieces alternate between text and tag; code and links count as no prose."""
    depth = 0
    for index, piece in enumerate(pieces):
        if index % 2 and (tag := _TAG_NAME.match(piece)):
            if tag[2] in _LEFT_ALONE:
                depth += -1 if tag[1] else 1
            yield "" if tag[2] in _EMPHASIS else "\0"  # Not a space, or a cell would explain the number in the next.
        else:
            yield "" if depth else unescape(piece)


def _with_marks(text: str, spans: Sequence[tuple[int, int, Figure]]) -> Iterator[str]:
    done = 0
    for start, end, figure in spans:
        yield escape(text[done:start], quote=False)
        shown, done = escape(text[start:end], quote=False), end
        if figure.origin:
            yield f'<button class="figure" data-origin="{escape(figure.origin.model_dump_json())}">{shown}</button>'
        else:
            yield f'<mark class="not-computed" tabindex="0">{shown}</mark>'
    yield escape(text[done:], quote=False)
