"""What no rewording mends."""

import re

from bridge.calculation import causes
from bridge.calculation.corrections.arrays import makes_many_ranges
from bridge.formulas.shapes import Shapes
from bridge.formulas.syntax import (
    ArrayConstant,
    Call,
    Node,
    calls_of,
    written,
)
from bridge.formulas.tokens import Token
from bridge.notes import Phrase

# They ask the network, or about what the engine is not given: pivot tables, formats, other sheets, the PC.
_NEED_EXCEL = re.compile(
    r"CUBE\w+|WEBSERVICE|RTD|IMAGE|STOCKHISTORY|TRANSLATE|DETECTLANGUAGE"
    r"|GETPIVOTDATA|FORMULATEXT|PHONETIC|SHEETS|INFO|DATESTRING"
)
_KNOWN_ABOUT_A_CELL = ('"address"', '"row"', '"col"', '"contents"', '"type"')
_OTHER_CALENDAR = re.compile(r"\[\$-[0-9A-Fa-f]{5,}\]")  # Such as [$-130000], the lunar one.


def cause_to_leave_out(formula: Node, shapes: Shapes) -> Phrase | None:
    """Of a formula that has been corrected."""
    for call in calls_of(formula):
        asks_about_a_cell = call.function == "CELL" and written(call.arguments[0]).lower() not in _KNOWN_ABOUT_A_CELL
        if asks_about_a_cell or _NEED_EXCEL.fullmatch(call.function):
            return causes.needs_excel(call.function)
        if makes_many_ranges(call, shapes):
            return causes.ARRAY_OF_RANGES
        if _is_beyond_the_engine(call):
            return causes.beyond_the_engine(call.function)
    return None


def _is_beyond_the_engine(call: Call) -> bool:
    match call.function, call.arguments:
        case "RANK" | "RANK.EQ" | "RANK.AVG", [_, Call(function="", arguments=[_, _, *_]), *_]:
            return True  # Over several ranges.
        case ("GROUPBY", [_, _, Call() as totals, *_]) | ("PIVOTBY", [_, _, _, Call() as totals, *_]):
            return totals.function in ("HSTACK", "VSTACK")  # Several functions at once.
        case "LOOKUP" | "VLOOKUP" | "MATCH", [_, ArrayConstant(text=text), *_]:
            return "吖" in text  # A table of pinyin initials rests on Windows' own order of characters.
        case "TEXT", [_, Token(text=code)]:
            return bool(_OTHER_CALENDAR.search(code))
    return False
