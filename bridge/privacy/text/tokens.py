"""The tokens of one chat, and the values that they stand for."""

import re
from collections.abc import Callable, Iterable, Iterator
from string import ascii_lowercase
from typing import NamedTuple, cast, get_args

from bridge.privacy.text.normalizing import identity
from bridge.protocol.privacy import Kind

_CORE = rf"(?:{'|'.join(get_args(Kind))})\\?#[0-9]{{1,9}}[a-z]?"
LOOK_ALIKE = re.compile(_CORE)
# Models escape the brackets for Markdown, make them Chinese, or drop them.
TOKEN = re.compile(rf"\[({_CORE})\]|\\\[({_CORE})\\\]|【({_CORE})】|({_CORE})(?![0-9a-z])")
_UNFINISHED = re.compile(r"\\?[\[【]?(?:[A-Z]{1,7}(?:\\?#[0-9]{0,9}[a-z]?)?\\?)?\Z")
_LONGEST = 24


class IssuedToken(NamedTuple):
    label: str
    """Such as PHONE#3, or PHONE#3b for another spelling of the same number."""
    value: str

    @property
    def kind(self) -> Kind:
        return cast(Kind, self.label.partition("#")[0])


class Tokens:
    def __init__(self, earlier: Iterable[IssuedToken]) -> None:
        self._by_label: dict[str, IssuedToken] = {}
        self._by_value: dict[str, IssuedToken] = {}
        self._spellings: dict[str, list[str]] = {}
        self._counts: dict[Kind, int] = dict.fromkeys(get_args(Kind), 0)
        for token in earlier:
            self._enter(token)
        self.unsaved: list[IssuedToken] = []

    def __iter__(self) -> Iterator[IssuedToken]:
        return iter(self._by_label.values())

    def token_for(self, value: str, kind: Kind) -> str:
        """Each spelling has a token of its own, so that a passage can be restored to the letter."""
        if value not in self._by_value:
            alike = self._spellings.get(identity(value, kind), [])
            has_room = 0 < len(alike) < len(ascii_lowercase)
            label = alike[0] + ascii_lowercase[len(alike)] if has_room else f"{kind}#{self._counts[kind] + 1}"
            self.unsaved.append(IssuedToken(label, value))
            self._enter(self.unsaved[-1])
        return f"[{self._by_value[value].label}]"

    def find(self, written: re.Match[str]) -> IssuedToken | None:
        """The token that a match of TOKEN names. None if the model made it up."""
        return self._by_label.get(written[written.lastindex or 0].replace("\\", ""))

    def within(self, text: str) -> list[IssuedToken]:
        return list(filter(None, map(self.find, TOKEN.finditer(text))))

    def restored(self, text: str, spell: Callable[[IssuedToken], str] = lambda token: token.value) -> str:
        return TOKEN.sub(lambda written: spell(token) if (token := self.find(written)) else written[0], text)

    def _enter(self, token: IssuedToken) -> None:
        self._by_label[token.label] = self._by_value[token.value] = token
        self._spellings.setdefault(identity(token.value, token.kind), []).append(token.label)
        if token.label[-1].isdigit():  # Not another spelling of an earlier value.
            self._counts[token.kind] += 1


class StreamRestorer:
    """Text that arrives in pieces. What may be the start of a token waits for the next piece."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens, self._held = tokens, ""

    def add(self, piece: str) -> str:
        text = self._held + piece
        unfinished = _UNFINISHED.search(text, max(0, len(text) - _LONGEST))
        ready = unfinished.start() if unfinished else len(text)
        self._held = text[ready:]
        return self._tokens.restored(text[:ready])

    def rest(self) -> str:
        text, self._held = self._held, ""
        return self._tokens.restored(text)
