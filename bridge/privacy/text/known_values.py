"""Values that are known to be private, and finding them in text at a cost that does not grow with their number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bridge.privacy.text.normalizing import GAPS, Span, amount_in, key_of
from bridge.privacy.text.vocabulary import is_ordinary
from bridge.protocol.privacy import Kind

_LONGEST_SOUGHT = 1000
_SHORTEST_CODE = 6
_NO_VALUE = re.compile(
    r"[\W_]*|[合总小共][计計]:?|(?:grand|sub)?totals?:?|#?n/?a|none|null|unknown|others?|true|false|yes|no|无|暂无|未知|其他"
)
# Names that are words too, and so count only with a capital.
_WORD = re.compile("will|may|mark|bill|grant|page|day|long|young|price|best|read|can|do|he|an|so|to|new|max|sum")
_NOT_IN_A_FILE_NAME = re.compile(r'[\\/:*?"<>|]|^[.~]|\.$')
_SOLID = re.compile(f"[^{re.escape(GAPS)}]")
_DATE = r"(?:19|20)\d\d(?:年|[-/.]\d\d?[-/.]\d\d?|-[01]\d(?!\d))|\d\d?(?:[月日]|[-/.]\d\d?[-/.]\d{4}|(?::\d\d){1,2})"
# In 100,200 the comma may group digits or part two cells, so both readings are tried.
_NUMBERS = [
    re.compile(rf"{_DATE}|[a-z]\d\d?(?![.,]?\d)|({number})", re.ASCII)
    for number in (r"\d+(?:\.\d+)?", r"(?<!\d)\d{1,3}(?:,\d{3}){1,6}(?:\.\d+)?(?!\d)")
]


def is_value(text: str) -> bool:
    """A blank, a dash or the label of a total row hides nothing, and the model needs to see it."""
    return not _NO_VALUE.fullmatch(key_of(text))


def numbers_in(text: str) -> Iterator[re.Match[str]]:
    """The numbers in a `folded` text, apart from those in dates, times and addresses such as B12."""
    return (found for pattern in _NUMBERS for found in pattern.finditer(text) if found[1])


@dataclass
class KnownValues:
    amounts: set[str] = field(default_factory=set)
    short_codes: set[str] = field(default_factory=set)
    """Such as the staff number 1001, which in running text is more often something else."""
    _kinds: dict[str, Kind] = field(default_factory=dict)
    _capitalised: set[str] = field(default_factory=set)
    _lengths: dict[str, set[int]] = field(default_factory=dict)
    """Of the keys, by their first two characters."""

    def add(self, value: str, kind: Kind, *, even_if_ordinary: bool = False) -> None:
        if kind == "VALUE" and (amount := amount_in(value)):
            self.amounts.add(amount)
            return
        key = key_of(value)
        if key in self._kinds or _NO_VALUE.fullmatch(key) or not 2 <= len(key) <= _LONGEST_SOUGHT:
            return
        if key.isdigit() and len(key) < _SHORTEST_CODE:
            self.short_codes.update([key] if kind == "ID" else [])
            return
        # One cell of 正常 must not hide the word everywhere.
        if not (even_if_ordinary or any(map(str.isdigit, key))) and is_ordinary(value):
            return
        self._kinds[key] = kind
        self._seek(key)
        if (in_a_file_name := _NOT_IN_A_FILE_NAME.sub("_", value)) != value:
            self.add(in_a_file_name, kind, even_if_ordinary=even_if_ordinary)
        # Mary O'Brien is also Mary, and Ms O'Brien.
        if kind == "NAME" and 2 <= len(words := value.replace(",", " ").split()) <= 3:
            for word in map(key_of, words):
                if len(word) > 2 and word.isascii() and word.isalpha() and not is_ordinary(word):
                    self._capitalised.add(word)
                    self._seek(word)

    def update(self, other: "KnownValues") -> None:
        self.amounts |= other.amounts
        self.short_codes |= other.short_codes
        self._kinds |= other._kinds
        self._capitalised |= other._capitalised
        for start, lengths in other._lengths.items():
            self._lengths.setdefault(start, set()).update(lengths)

    def texts_in(self, text: str, original: str) -> Iterator[Span]:
        """`text` is `original`, folded."""
        places = [found.start() for found in _SOLID.finditer(text)]
        solid = key_of(text)
        for at, start in enumerate(places):
            for length in self._lengths.get(solid[at : at + 2], ()):
                if len(key := solid[at : at + length]) < length:
                    continue
                kind, end = self._kinds.get(key), places[at + length - 1] + 1
                if (kind is None and key in self._capitalised) or (kind and _WORD.fullmatch(key)):
                    kind = (kind or "NAME") if original[start].isupper() and " " not in text[start:end] else None
                if kind and not _runs_on(text, start) and not _runs_on(text, end):
                    yield Span(start, end, kind)

    def _seek(self, key: str) -> None:
        self._lengths.setdefault(key[:2], set()).add(len(key))


def _runs_on(text: str, edge: int) -> bool:
    """Whether a word or a number goes on across this place. Chinese has no such edges to go by."""
    pair = text[edge - 1 : edge + 1] if edge else ""
    return len(pair) == 2 and pair.isascii() and (pair.isalpha() or pair.isdigit())
