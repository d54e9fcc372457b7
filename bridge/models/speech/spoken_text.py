"""A reply as it is read aloud: its words without marks or code, in runs of one language."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from bridge.language import Language
from bridge.render.structure import Block, Listing, Paragraph, Quote, Spans, Table, blocks_of

_CHINESE = re.compile("[\u3400-\u9fff]")
_WORD = re.compile("[A-Za-z]+")
_ADDRESS = re.compile(r"https?://[!-~]+")
# `say` and espeak-ng take [[…]] and control characters as commands.
_UNSPOKEN = re.compile(r"[\[\]\x00-\x1f☐☑]")


def script_of(markdown: str, usual: Language) -> list[tuple[Language, str]]:
    """A line with no words, such as a row of figures, is in the language of the line before it."""
    lines = [line for line in _lines(blocks_of(markdown)) if any(map(str.isalnum, line))]
    language = next(filter(None, map(_language_of, lines)), usual)
    marked = [(language := _language_of(line) or language, line) for line in lines]
    return [(spoken, "\n\n".join(line for _, line in run)) for spoken, run in groupby(marked, lambda one: one[0])]


def _language_of(line: str) -> Language | None:
    """A Chinese voice can say English words, and an English one can't say Chinese."""
    if _CHINESE.search(line):
        return "zh"
    return "en" if _WORD.search(line) else None


def _lines(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Paragraph(spans=spans):
                yield _words(spans)
            case Listing(items=items):
                yield from (line for item in items for line in _lines(item))
            case Quote(blocks=quoted):
                yield from _lines(quoted)
            case Table(rows=rows):
                yield from (", ".join(filter(None, map(_words, row))) for row in rows)


def _words(spans: Spans) -> str:
    text = "".join(span.text for span in spans if not span.picture)
    return " ".join(_UNSPOKEN.sub(" ", _ADDRESS.sub("", text)).split())
