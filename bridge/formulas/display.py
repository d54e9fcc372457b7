"""A formula as a user sees it: spelled as it is typed, and not as the file stores it."""

import re
from collections.abc import Iterable

from bridge.formulas.runs import FormulaKind
from bridge.formulas.tokens import Token, calls_in, spelled, tokens_of

_STORED_PREFIX = re.compile(r"(?i)^(?:_xl(?:fn|ws|pm|op|eta|udf)\.)+")
_THIS_ROW = re.compile(r"(?i)([^\[]*)\[(?:#This Row|\[#This Row\], ?(?:\[(\w+)\]|(.+)))\]")
_SIGNS = {"ANCHORARRAY": ("", "#"), "SINGLE": ("@", "")}
"""The functions that a file has for a sign, with what goes before and after their argument."""


def as_typed(stored: str, kind: FormulaKind = "plain") -> str:
    """With its equals sign, and in braces if it is an array formula of the older kind. `read_typed` reads it back."""
    text = stored.removeprefix("=")
    if "_xl" in text.lower() or "#" in text:
        text = spelled(_typed_tokens(tokens_of(text)))
    return f"{{={text}}}" if kind == "array" else f"={text}"


def _typed_tokens(tokens: list[Token]) -> Iterable[Token]:
    open_before: list[tuple[str, int]] = []
    for token, calls in calls_in(tokens):
        if token.function in _SIGNS:
            yield Token("sign", _SIGNS[token.function][0])
        elif token == Token("sign", ")") and open_before and open_before[-1][0] in _SIGNS:
            yield Token("sign", _SIGNS[open_before[-1][0]][1])
        elif token.kind == "table" and (found := _THIS_ROW.fullmatch(token.text)):
            yield token._replace(text=f"{found[1]}[@{found[2] or found[3] or ''}]")
        elif token.kind in ("function", "name"):
            yield token._replace(text=_STORED_PREFIX.sub("", token.text))
        else:
            yield token
        open_before = calls
