"""SUBTOTAL passes over every cell whose formula has a subtotal in it. The engine knows only those with nothing more."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area, address
from bridge.cells.region import Region, rows_of
from bridge.formulas.runs import SheetFormulas
from bridge.formulas.tokens import Token, calls_in

_COMMA = Token("sign", ",")
_NOTHING_LEFT = Token("error", "#REF!")  # The engine is not trusted with a formula that has one.


def subtotals_in(sheets: Mapping[str, SheetFormulas]) -> Region:
    found = Region()
    for sheet, formulas in sheets.items():
        for run in formulas.runs:
            if "SUBTOTAL(" in (text := run.text.upper()) or "AGGREGATE(" in text:
                found.add_area(sheet, run.area)
    return found


def around(subtotals: Region, tokens: Sequence[Token]) -> Iterator[Token]:
    """The formula with these cells cut out of the ranges that it gives to SUBTOTAL."""
    for token, calls in calls_in(tokens):
        is_totalled = token.kind == "area" and calls and calls[-1][0] == "SUBTOTAL" and calls[-1][1]
        if is_totalled and subtotals.rows_in(sheet := token.sheet or "", area := Area.parse(token.text)):
            pieces = [token._replace(text=piece) for piece in _pieces(area, sheet, subtotals)]
            yield from [part for piece in pieces for part in (_COMMA, piece)][1:] or [_NOTHING_LEFT]
        else:
            yield token


def _pieces(area: Area, sheet: str, holes: Region) -> Iterator[str]:
    end = min(area.bottom, MAX_ROWS) + 1
    for column in range(area.left, min(area.right, MAX_COLUMNS) + 1):
        rows = rows_of(holes.rows_in(sheet, Area(area.top, column, area.bottom, column)))
        for above, below in pairwise([area.top - 1, *rows, end]):
            if below - above > 1:
                yield f"{address(above + 1, column)}:{address(below - 1, column)}"
