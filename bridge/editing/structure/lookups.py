"""A lookup picks its column by a typed number, which follows no insertion or deletion, here or in Excel."""

from collections.abc import Iterator

from bridge.cells.address import Area, address
from bridge.editing.context import EditContext
from bridge.formulas.shift import Shift
from bridge.formulas.tokens import Token, calls_in
from bridge.notes import listed, warning

_LOOKUPS = {"columns": "VLOOKUP", "rows": "HLOOKUP"}


def shift_and_check_lookups(edit: EditContext, shift: Shift) -> None:
    workbook, function, slipped = edit.current(), _LOOKUPS[shift.axis], []
    for sheet, formulas in workbook.formulas.items():
        for run in (run for run in formulas.runs if function in run.text.upper()):
            tokens = list(workbook.names.resolved(run.text, sheet, run.top, run.column))
            picks = [
                (Area.parse(cells.text), number)
                for cells, number in _picks(tokens, function)
                if cells.is_on(shift.sheet, sheet)
            ]
            if any(_slips(shift, *pick) for pick in picks) and (now := shift.position((sheet, run.top, run.column))):
                slipped.append(f"{sheet}!{address(*now[1:])}")
    edit.shift(shift)
    if slipped:
        en = "{function} in {cells} picks by a typed number, which now means other cells. Correct the number."
        zh = "{cells} 中的 {function} 按序号取值，该序号现在指向别的单元格，请更正。"
        edit.notes.append(warning("lookup_slipped", en, zh, function=function, cells=listed(slipped)))


def _picks(tokens: list[Token], function: str) -> Iterator[tuple[Token, int]]:
    """The range and the number of each call."""
    ranges: dict[int, Token] = {}  # By how deep the call is.
    for token, calls in calls_in(tokens):
        if calls[-1:] == [(function, 1)] and token.kind == "area":
            ranges[len(calls)] = token
        elif calls[-1:] == [(function, 2)] and token.text.isdecimal() and len(calls) in ranges:
            yield ranges.pop(len(calls)), int(token.text)


def _slips(shift: Shift, area: Area, number: int) -> bool:
    if not ((new := shift.area(area)) and shift.disturbs(area)):
        return False
    first, new_first = shift.extent(area)[0], shift.extent(new)[0]
    return (shift.line(first), shift.line(first + number - 1)) != (new_first, new_first + number - 1)
