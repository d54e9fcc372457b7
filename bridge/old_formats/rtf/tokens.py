"""RTF's syntax: groups in braces, which hold control words, text and more groups."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bridge.job import Job

MOST_DEPTH = 200

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)|\\(.)|([{}])", re.DOTALL
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n]")


class Word(NamedTuple):
    name: str
    number: int | None


class Group(list["Word | bytes | Group"]):
    """Text is in bytes, since its encoding depends on its font."""

    @property
    def is_optional(self) -> bool:
        """Whether a reader that does not know it must pass over it."""
        return bool(self) and self[0] == ("*", None)

    @property
    def name(self) -> str:
        first = self[self.is_optional : self.is_optional + 1]
        return first[0].name if first and isinstance(first[0], Word) else ""

    @property
    def words(self) -> dict[str, int]:
        """Its own, with their numbers."""
        return {each.name: 1 if each.number is None else each.number for each in self if isinstance(each, Word)}

    @property
    def data(self) -> bytes:
        return b"".join(each for each in self if isinstance(each, bytes))

    def groups(self, name: str) -> Iterator["Group"]:
        """The outermost of that name, at any depth."""
        for each in self:
            if isinstance(each, Group):
                yield from [each] if each.name == name else each.groups(name)


def parse(content: bytes, job: Job) -> tuple[Group, bool]:
    """With whether it is whole. A brace too many, as templates often have, does not end it."""
    opened, at = [Group()], content.index(b"{") + 1
    is_whole = False
    while token := _TOKEN.search(content, at):
        at, (name, number, text, symbol, brace) = token.end(), token.groups()
        if name == b"bin":
            data = content[at : at + max(int(number or 0), 0)]
            opened[-1].append(Group([Word("*", None), Word("bin", None), data]))
            at += len(data)
        elif name or symbol:
            opened[-1].append(Word((name or symbol).decode("latin-1"), int(number) if number else None))
        elif text and (text := _ESCAPE.sub(_unescaped, text)):
            opened[-1].append(text)
        elif brace == b"{":
            job.check()
            opened[-1].append(group := Group())
            opened.append(group)
            if len(opened) > MOST_DEPTH:
                raise RecursionError
        elif brace and len(opened) > 1:
            opened.pop()
        elif brace:
            is_whole = True
    return opened[0], is_whole


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes.fromhex(escape[1].decode()) if escape[1] else escape[2] or b""
