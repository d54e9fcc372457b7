"""Seeing one value through its many spellings."""

import re
import unicodedata
from typing import NamedTuple

from bridge.protocol.privacy import Kind

GAPS = " -_·'()\n"  # What may stand inside a name or a number without making it another.

_NO_GAPS = str.maketrans("", "", GAPS)
_ALIKE = dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("’‘", "'") | dict.fromkeys("•・‧", "·")
_AMOUNT = re.compile(r"[-+]?[$¥£€]? ?([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.([0-9]+))?元?")


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", _ALIKE.get(chr(code), chr(code))).lower()
        is_one_letter = all(map(unicodedata.combining, plain[1:]))
        return self.setdefault(code, plain[0] if is_one_letter else chr(code))


_FOLDING = _Folding()


def folded(text: str) -> str:
    """Without capitals, accents and full-width forms. Each character keeps its place."""
    return text.lower() if text.isascii() else text.translate(_FOLDING)


def key_of(text: str) -> str:
    return folded(text).translate(_NO_GAPS)


def amount_in(text: str) -> str | None:
    """The size of the number that the text spells, in its shortest form: 8500 for -¥8,500.00."""
    if not (number := _AMOUNT.fullmatch(folded(text))):
        return None
    return f"{number[1].replace(',', '').lstrip('0') or 0}.{number[2] or ''}".rstrip("0").rstrip(".")


def identity(text: str, kind: Kind) -> str:
    """The same for all spellings of one value."""
    if kind == "VALUE" and (amount := amount_in(text)):
        return f"-{amount}" if folded(text).startswith("-") else amount
    return re.sub(r"^(?:\+|00)?86(?=1[0-9]{10}$)", "", key_of(text))
