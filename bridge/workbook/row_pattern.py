"""One pattern for a whole row of a sheet's XML, learned from its neighbours, which mostly differ only in values."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from bridge.cells.address import column_number
from bridge.workbook.sheet_xml import (
    ANY_FORMULA,
    ATTRIBUTES,
    FILLED_CELL,
    cell_start,
    inline_text_pattern,
    row_start,
    value_pattern,
)

_LEAST_CHARACTERS = 2**16  # Less is read sooner than a pattern is compiled.
_SAMPLE_CHARACTERS = 2**13
_MOST_COLUMNS = 200
_VALUE = "([^<&\r]++)"


class _Shape(NamedTuple):
    letters: str
    attributes: str
    is_inline: bool
    has_formula: bool
    alike: tuple[str, ...] = ()
    """Its column's other attributes that are read in the same way, as where rows are banded."""


@dataclass(frozen=True)
class Template:
    rows: re.Pattern[str]
    """Gives a row's number and each column's value; or else, last, the XML of a row that does not fit."""
    attributes: dict[int, str]
    """Of each column's cells, by its place from 0."""


def template_for(chunk: str, reading_of: Callable[[str], object]) -> Template | None:
    """`reading_of` gives the same for the attributes of cells that are read in the same way."""
    if len(chunk) < _LEAST_CHARACTERS:
        return None
    sample = FILLED_CELL.findall(chunk, len(chunk) // 2, len(chunk) // 2 + _SAMPLE_CHARACTERS)
    shapes = Counter(
        _Shape(letters, attributes, bool(text), content.startswith("<f"))
        for letters, _, attributes, _, text, content in sample
    )
    commonest = {column_number(shape.letters) - 1: shape for shape, _ in reversed(shapes.most_common())}
    if len({digits for _, digits, *_ in sample}) < 3 or max(commonest) >= _MOST_COLUMNS:
        return None

    def with_alike(shape: _Shape) -> _Shape:
        own = {each.attributes for each in shapes if each.letters == shape.letters}
        first, *others = sorted(each for each in own if reading_of(each) == reading_of(shape.attributes))
        return shape._replace(attributes=first, alike=tuple(others))

    return _compile(tuple(with_alike(commonest[index]) for index in sorted(commonest)))


@lru_cache(maxsize=32)
def _compile(shapes: tuple[_Shape, ...]) -> Template:
    cells = "".join(map(_cell, shapes))
    rows = f"{row_start()}{ATTRIBUTES}>{cells}(?:<c [^>]*/>)*</row>|(.+?</row>|.+)"
    return Template(re.compile(rows, re.DOTALL), {column_number(each.letters) - 1: each.attributes for each in shapes})


def _cell(shape: _Shape) -> str:
    """The cell with its value, or empty, or missing."""
    if shape.is_inline:
        content = inline_text_pattern(_VALUE)
    else:
        content = (ANY_FORMULA if shape.has_formula else "") + value_pattern(_VALUE)
    start = cell_start(shape.letters, r"\1")
    attributes = "|".join(map(re.escape, (shape.attributes, *shape.alike)))
    return f"(?>{start}(?:{attributes})>{content}</c>|{start}[^>]*/>|)"
