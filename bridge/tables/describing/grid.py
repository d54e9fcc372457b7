"""Cells under their row numbers and column letters, and what a value alone does not tell of its cell."""

import re
from collections import defaultdict
from collections.abc import Generator, Iterable
from contextlib import closing

from bridge.cells.address import Area, column_letters
from bridge.cells.recognition import kind_of
from bridge.cells.values import ERRORS, Fault, Value, spell
from bridge.tables.blocks import Line
from bridge.tables.describing.ranges import cells_named
from bridge.tables.sheet import Sheet

Facts = dict[str, object]

_CODE = re.compile(r"0\d+")


def lines_in(sheet: Sheet, area: Area) -> Generator[Line, None, None]:
    """Its rows that hold anything, exactly as they stand."""
    with closing(sheet.within(area).rows()) as rows:
        for number, row in enumerate(rows, 1):
            if row.count("") < len(row):
                yield Line(number, list(row))


def grid_of(lines: Iterable[Line]) -> dict[str, dict[str, Value]]:
    """Without the empty cells."""
    return {
        str(line.number): {column_letters(at + 1): spell(cell) for at, cell in line.filled.items()} for line in lines
    }


def extent_of(lines: Iterable[Line]) -> Area | None:
    """The smallest range that holds all their values."""
    top = left = bottom = right = 0
    for number, cells in lines:
        # Most rows lie within the columns of those above, which their ends show.
        if not top or any(cell != "" for cell in (*cells[: left - 1], *cells[right:])):
            filled = [at for at, cell in enumerate(cells, 1) if cell != ""]
            left, right = min(left or filled[0], filled[0]), max(right, filled[-1])
        top, bottom = top or number, number
    return Area(top, left, bottom, right) if top else None


def look_alikes(sheet: Sheet, lines: Iterable[Line]) -> Facts:
    """Where the errors are, and the texts that only look like numbers, dates or errors. JSON spells them alike."""
    errors: dict[str, list[tuple[int, int]]] = defaultdict(list)
    texts = []
    for line in lines if sheet.name is not None else ():  # A text file has nothing but text.
        for column, cell in enumerate(line.cells, 1):
            if isinstance(cell, Fault):
                errors[cell.text].append((line.number, column))
            elif cell and isinstance(cell, str) and _looks_like_a_value(cell, sheet):
                texts.append((line.number, column))
    numbers = sheet.stored_numbers(texts) if sheet.stored_numbers else set()
    return given(
        errors={text: cells_named(each) for text, each in errors.items()},
        stored_as_text=cells_named([cell for cell in texts if cell not in numbers]),
        stored_as_numbers=cells_named(sorted(numbers)),
    )


def _looks_like_a_value(text: str, sheet: Sheet) -> bool:
    if _CODE.fullmatch(text):
        return sheet.stored_numbers is not None  # Otherwise it may be a number, padded by its format.
    return text in ERRORS or kind_of(text.strip()) != "text"


def given(**facts: object) -> Facts:
    """Those that say anything."""
    return {name: value for name, value in facts.items() if value}
