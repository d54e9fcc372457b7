"""Finding words whatever their letter case and width, and wherever lines happen to break."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bridge.passages.document import Document
from bridge.passages.text import CJK, UNSURE

_WORD = rf"[^\W{CJK}]"
# Each alternative begins with the character that it removes, which keeps the search fast.
_IGNORED = re.compile(
    rf" (?:(?<!{_WORD} )|(?!{_WORD}))|-(?<=[a-z]-)(?=[a-z])|,(?<=\d,)(?=\d{{3}})|[\xad\u200b-\u200d\ufeff\0]"
)
_TWO_WORDS = re.compile(f"{_WORD}{{2}}")
_TWO_DIGITS = re.compile(r"\d\d")
_QUOTES = {"’": "'", "‘": "'", "“": '"', "”": '"', "‐": "-", "–": "-"}
_QUOTE = re.compile(f"[{''.join(_QUOTES)}]")
_SPACE_IN_A_FIGURE = re.compile(r"(?<=\d,) (?=\d{3})")
_MARKS = re.compile(r"[\W_]+")


def folded(text: str) -> str:
    """Without letter case, hyphens in words, commas in numbers, or spaces other than those that separate words."""
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return _IGNORED.sub("", _QUOTE.sub(lambda quote: _QUOTES[quote[0]], plain))


def loosely_folded(text: str) -> str:
    """Also without what OCR often gets wrong: any space or punctuation, except what parts two digits."""

    def kept(marks: re.Match[str]) -> str:
        before, after = plain[marks.start() - 1 : marks.start()], plain[marks.end() : marks.end() + 1]
        if not (before.isdigit() and after.isdigit()):
            return "%" if "%" in marks[0] else ""
        return marks[0].replace(" ", "").replace("。", ".").replace("、", ",")

    plain = folded(_SPACE_IN_A_FIGURE.sub("", unicodedata.normalize("NFKC", text).replace(UNSURE, "")))
    return _MARKS.sub(kept, plain)


class Sought(NamedTuple):
    """A word or a phrase, folded in both ways."""

    exact: str
    loose: str

    @classmethod
    def of(cls, text: str) -> "Sought":
        return cls(folded(text.replace(UNSURE, "") or text), loosely_folded(text) or folded(text))


class Haystack:
    """Texts as one, so that what is sought may run from each into the next."""

    def __init__(self, texts: Iterable[str], *, is_loose: bool = False) -> None:
        parts, length, last = [], 0, ""
        self._starts: list[int] = []
        self._is_loose, parted = is_loose, _TWO_DIGITS if is_loose else _TWO_WORDS
        for text in map(loosely_folded if is_loose else folded, texts):
            self._starts.append(length)
            part = f" {text}" if parted.match(last + text[:1]) else text
            parts.append(part)
            length, last = length + len(part), part[-1:] or last
        self.text = "".join(parts)

    def spans(self, sought: Sought) -> Iterator[range]:
        """Which texts hold each find. Only the first find that begins in a text counts."""
        needle = sought.loose if self._is_loose else sought.exact
        at = self.text.find(needle)
        while at >= 0:
            first, last = bisect(self._starts, at) - 1, bisect(self._starts, at + len(needle) - 1) - 1
            yield range(first, last + 1)
            at = self.text.find(needle, self._starts[first + 1]) if first + 1 < len(self._starts) else -1


def haystack_of(document: Document) -> Haystack:
    """Its texts are the passages in reading order."""
    return Haystack((passage.text for passage in document.in_reading_order), is_loose=bool(document.recognized))
