"""Text that may leave though it is not in the vocabulary, because of where it was found."""

import re
from dataclasses import dataclass, field

from bridge.privacy.text.normalizing import key_of
from bridge.privacy.text.vocabulary import unknown_in

_WORD = re.compile(r"[^\W_]+")


@dataclass
class Impersonal:
    """Texts that are known not to be personal, each held as its `key_of`."""

    headings: set[str] = field(default_factory=set)
    """They stay readable, even once a query has listed them in a column that is masked."""
    chosen: set[str] = field(default_factory=set)
    """The cells of columns that the user has chosen to send."""
    _words: set[str] = field(default_factory=set)

    def add_heading(self, heading: str, *, is_certain: bool) -> None:
        """One that is not certain may yet turn out to be someone's name."""
        if is_certain:
            self.headings.add(key_of(heading))
        self._add_words(heading)

    def add_chosen(self, cell: str) -> None:
        self.chosen.add(key_of(cell))
        self._add_words(cell)

    def add_category(self, cell: str) -> None:
        self._add_words(cell)

    def update(self, other: "Impersonal") -> None:
        self.headings |= other.headings
        self.chosen |= other.chosen
        self._words |= other._words

    def __contains__(self, word: str) -> bool:
        return key_of(word) in self._words

    def clears(self, text: str) -> bool:
        """Whether it has unknown words, and all of them are impersonal."""
        words = [text[start:end] for start, end in unknown_in(text)]
        return bool(words) and all(word in self for word in words)

    def _add_words(self, text: str) -> None:
        self._words.update(key_of(text[start:end]) for start, end in unknown_in(text))


@dataclass
class SentWords:
    """What the user has typed or the model has written, and which the provider therefore has already."""

    _words: set[str] = field(default_factory=set)
    _text: str = ""

    def add(self, text: str) -> None:
        words = [key_of(word) for word in _WORD.findall(text)]
        self._words.update(words, (key_of(text[start:end]) for start, end in unknown_in(text)))
        self._text += "\0".join(["", *(word for word in words if not word.isascii())])

    def __contains__(self, word: str) -> bool:
        """Chinese has no spaces, so a word may be any part of a sentence."""
        key = key_of(word)
        return key in self._words or (not key.isascii() and key in self._text)
