"""Replacing what is private in a text by tokens. The less that a person has looked at a text, the more is masked."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from bridge.privacy.text.impersonal import Impersonal, SentWords
from bridge.privacy.text.known_values import KnownValues, numbers_in
from bridge.privacy.text.names import looks_like_a_name, names_in, possible_names_in
from bridge.privacy.text.normalizing import Span, amount_in, folded, key_of
from bridge.privacy.text.patterns import shaped
from bridge.privacy.text.tokens import LOOK_ALIKE, TOKEN, Tokens
from bridge.privacy.text.vocabulary import unknown_in
from bridge.protocol.privacy import Kind

IsPrivate = Callable[[str], bool]
"""Asked of each number in a text, in its shortest form."""
Mask = Callable[[str, IsPrivate | None], str]

_CODE = re.compile(r"(?<!\d)(?!20\d\d(?!\d))\d{3,}")  # No year.
_IN_QUOTES = re.compile(r'"[^"]*"')  # As a formula's text is.
_BETWEEN_WORDS = re.compile(r"[ _'’-]")


class Masker:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.known = KnownValues()
        """Private values, which are masked wherever they turn up."""
        self.impersonal, self.typed, self.written = Impersonal(), SentWords(), SentWords()
        self._unknown = KnownValues()  # Words of titles and file names. In running text they may well be harmless.
        self._marked: list[str] = []
        # Once masked, always masked, even if the table that it came from is gone.
        for token in tokens:
            self._remember(token.value, token.kind)

    def mark(self, words: Iterable[str]) -> None:
        """Mask these words from now on, however short or ordinary, since the user chose them."""
        self._marked += [folded(word) for word in words if word.strip()]

    def learn_label(self, text: str) -> None:
        """Learn a title's unknown words before it is quoted anywhere, even if the user has typed them."""
        for start, end, kind in _unknown_words(text, self.impersonal.__contains__):
            self._remember(text[start:end], kind)

    def whole(self, value: str, kind: Kind) -> str:
        self._remember(value, kind)
        return self.tokens.token_for(value, kind)

    def text(self, text: str, is_private: IsPrivate | None = None) -> str:
        """Mask running text that the user has typed or will be shown: known values, and those told by their form."""
        return self._replaced(text, self._private(text, is_private))

    def text_with_any_name(self, text: str) -> str:
        """For a typed message, where not every table could be learnt."""
        possible = (span for span in possible_names_in(text) if text[span.start : span.end] not in self.impersonal)
        return self._replaced(text, chain(self._private(text, None), possible))

    def label(self, text: str, is_private: IsPrivate | None = None) -> str:
        """A cell, a title or a file's name: all but its ordinary words."""
        codes = (Span(*found.span(), "ID") for found in _CODE.finditer(text) if found[0] in self.known.short_codes)
        spans = _joined(chain(self._private(text, is_private), self._from_labels(text), codes))
        return self._replaced(text, chain(spans, self._unknown_between(text, spans)))

    def message(self, text: str, is_private: IsPrivate | None = None) -> str:
        """A program's English sentence, which may quote anything."""
        spans = _joined(chain(self._private(text, is_private), self._from_labels(text)))
        quoted = {at for found in _IN_QUOTES.finditer(text) for at in range(*found.span())}
        unknown = self._unknown_between(text, spans)
        foreign = (span for span in unknown if span.start in quoted or not text[span.start : span.end].isascii())
        return self._replaced(text, chain(spans, foreign))

    def quoting_text(self, text: str, is_private: IsPrivate | None = None) -> str:
        """Running text that may quote titles and file names, as a command's output or a model's call does."""
        return self._replaced(text, chain(self._private(text, is_private), self._from_labels(text)))

    def around_tokens(self, text: str, mask: Callable[[str], str]) -> str:
        """For a model's own words, whose tokens are real. More may have become known since it wrote them."""
        parts, done = [], 0
        for token in TOKEN.finditer(text):
            parts += [mask(text[done : token.start()]), token[0]]
            done = token.end()
        return "".join([*parts, mask(text[done:])])

    def is_known(self, amount: str) -> bool:
        return amount in self.known.amounts

    def is_telling(self, amount: str) -> bool:
        """Whether it is a private amount that is long enough not to match by chance, as a 3 would."""
        return len(amount) > 2 and self.is_known(amount)

    def _remember(self, value: str, kind: Kind) -> None:
        (self._unknown if kind == "WORD" else self.known).add(value, kind)

    def _replaced(self, text: str, spans: Iterable[Span]) -> str:
        parts, done = [], 0
        for start, end, kind in _joined(spans):
            parts += [text[done:start], self.whole(text[start:end], kind)]
            done = end
        return "".join([*parts, text[done:]])

    def _private(self, original: str, is_private: IsPrivate | None) -> Iterator[Span]:
        text, is_private = folded(original), is_private or self.is_telling
        # Text that looks like a token travels as one, so that it comes back as it was.
        yield from (Span(*found.span(), "TEXT") for found in LOOK_ALIKE.finditer(original))
        for word in self._marked:
            yield from (Span(*found.span(), "TEXT") for found in re.finditer(_whole_word(word), text))
        if key_of(original) in self.impersonal.chosen:
            return
        known = _joined(span for span in self.known.texts_in(text, original) if not self._is_a_category(span, original))
        # A guess must not stretch a known name over the word beside it, or one person would get two tokens.
        starts = {span.start for span in known if not text[span.start].isascii()}
        guessed = [span for span in names_in(original) if span.start not in starts]
        guessed = [span for span in guessed if not self.impersonal.clears(original[span.start : span.end])]
        for span in chain(known, shaped(text), guessed):
            key = key_of(text[span.start : span.end])
            if key not in self.impersonal.headings and key not in self.impersonal.chosen:
                yield span
        yield from (Span(*found.span(), "VALUE") for found in numbers_in(text) if is_private(amount_in(found[0]) or ""))

    def _is_a_category(self, span: Span, text: str) -> bool:
        """A result that was masked whole, as a PIVOT's is, must not hide its departments from then on."""
        return span.kind == "VALUE" and self.impersonal.clears(text[span.start : span.end])

    def _from_labels(self, text: str) -> Iterator[Span]:
        for span in self._unknown.texts_in(folded(text), text):
            words = text[span.start : span.end]
            if not all(self._is_cleared(words[start:end]) for start, end in unknown_in(words)):
                yield span

    def _unknown_between(self, text: str, spans: list[Span]) -> Iterator[Span]:
        done = 0
        for start, end, _ in [*spans, Span(len(text), len(text), "TEXT")]:
            for span in _unknown_words(text[done:start], lambda word: self._is_cleared(word) or word in self.written):
                yield Span(done + span.start, done + span.end, span.kind)
            done = end

    def _is_cleared(self, word: str) -> bool:
        return word in self.impersonal or word in self.typed


def _unknown_words(text: str, is_cleared: Callable[[str], bool]) -> list[Span]:
    """Those that stand side by side are one, as the parts of a name are."""
    places: list[tuple[int, int]] = []
    for start, end in unknown_in(text):
        if not is_cleared(text[start:end]):
            goes_on = places and text[start].isascii() and _follows_a_word(text, places[-1], start)
            places.append((places.pop()[0] if goes_on else start, end))
    return [Span(start, end, "NAME" if looks_like_a_name(text[start:end]) else "WORD") for start, end in places]


def _follows_a_word(text: str, earlier: tuple[int, int], start: int) -> bool:
    return text[earlier[1] - 1].isascii() and bool(_BETWEEN_WORDS.fullmatch(text, earlier[1], start))


def _whole_word(word: str) -> str:
    """Marking Al must not hide the start of "also". Chinese has no such edges."""
    before, after = ("(?<![a-z])" if word[0].isascii() else ""), ("(?![a-z])" if word[-1].isascii() else "")
    return before + r"\s*".join(map(re.escape, word.split() if word.isascii() else "".join(word.split()))) + after


def _joined(spans: Iterable[Span]) -> list[Span]:
    """Spans that overlap become one, so that no end of either shows."""
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if joined and span.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined
