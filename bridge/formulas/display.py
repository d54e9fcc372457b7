"""Formulas as a user sees them: spelled as they are typed, and once for each block that they were filled through."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from bridge.cells.address import Area, address
from bridge.formulas.runs import FormulaKind, Run
from bridge.formulas.tokens import Token, calls_in, filler, spelled, tokens_of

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


@dataclass(frozen=True)
class FormulaBlock:
    area: Area
    text: str
    """As the file stores it in the first cell."""
    kind: FormulaKind
    is_one_formula: bool
    """Whether its results fill the area, which otherwise has a copy of it in each cell."""

    @property
    def spills(self) -> bool:
        return self.is_one_formula and self.kind == "dynamic"

    @property
    def place(self) -> str:
        """The cells that it is typed in."""
        return address(self.area.top, self.area.left) if self.spills else str(self.area)

    @property
    def typed(self) -> str:
        return as_typed(self.text, self.kind)


def blocks_in(runs: Iterable[Run], area: Area) -> list[FormulaBlock]:
    """Those that reach into the area, whole, in reading order."""
    blocks: list[FormulaBlock] = []
    for run in sorted(runs, key=lambda run: (run.top, run.bottom, run.column)):
        if blocks and _continues(blocks[-1], run):
            blocks[-1] = replace(blocks[-1], area=replace(blocks[-1].area, right=run.column))
        else:
            blocks.append(FormulaBlock(run.area, run.text, run.kind, is_one_formula=run.array is not None))
    return sorted(
        (each for each in blocks if each.area.overlaps(area)), key=lambda each: (each.area.top, each.area.left)
    )


def _continues(block: FormulaBlock, run: Run) -> bool:
    area = block.area
    is_beside = (area.top, area.bottom, area.right + 1, block.kind) == (run.top, run.bottom, run.column, run.kind)
    return is_beside and not (block.is_one_formula or run.array) and filler(block.text, area.width)(0) == run.text
