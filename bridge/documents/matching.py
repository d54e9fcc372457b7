"""Finding words whatever their letter case and width, and wherever lines happen to break."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Iterator

from bridge.passages.text import CJK

_WORD = rf"[^\W{CJK}]"
# Each alternative begins with the character that it removes, which keeps the search fast.
_IGNORED = re.compile(
    rf" (?:(?<!{_WORD} )|(?!{_WORD}))|-(?<=[a-z]-)(?=[a-z])|,(?<=\d,)(?=\d{{3}})|[\xad\u200b-\u200d\ufeff\0]"
)
_TWO_WORDS = re.compile(f"{_WORD}{{2}}")
_QUOTES = {"’": "'", "‘": "'", "“": '"', "”": '"', "‐": "-", "–": "-"}
_QUOTE = re.compile(f"[{''.join(_QUOTES)}]")


def folded(text: str) -> str:
    """Without letter case, hyphens in words, commas in numbers, or spaces other than those that separate words."""
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return _IGNORED.sub("", _QUOTE.sub(lambda quote: _QUOTES[quote[0]], plain))


class Haystack:
    """Texts as one, so that what is sought may run from each into the next."""

    def __init__(self, texts: Iterable[str]) -> None:
        parts, length, last = [], 0, ""
        self._starts: list[int] = []
        for text in map(folded, texts):
            self._starts.append(length)
            part = f" {text}" if _TWO_WORDS.match(last + text[:1]) else text
            parts.append(part)
            length, last = length + len(part), part[-1:] or last
        self.text = "".join(parts)

    def spans(self, needle: str) -> Iterator[range]:
        """Which texts hold each find of the folded `needle`. Only the first find that begins in a text counts."""
        at = self.text.find(needle)
        while at >= 0:
            first, last = bisect(self._starts, at) - 1, bisect(self._starts, at + len(needle) - 1) - 1
            yield range(first, last + 1)
            at = self.text.find(needle, self._starts[first + 1]) if first + 1 < len(self._starts) else -1
