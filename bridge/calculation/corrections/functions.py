"""Single functions whose answers differ from Excel's."""

from collections.abc import Callable

from bridge.cells.address import MAX_ROWS
from bridge.formulas.shapes import size_of
from bridge.formulas.syntax import EMPTY, Call, Node, from_template, rewritten, with_children, written
from bridge.formulas.tokens import Token, grows_when_filled

MISREAD_WHEN_PLAIN = ("MAXIFS", "MINIFS")
"""Unless their formula is an array formula, the engine takes one cell of some of their ranges."""
# What an argument that is left empty stands for, by its position. The engine takes 0.
_DEFAULTS = {
    "ADDRESS": {2: "1", 3: "TRUE"},
    "NUMBERVALUE": {1: '"."'},
    "RANDARRAY": {0: "1", 1: "1", 3: "1"},
    "SEQUENCE": {0: "1", 1: "1", 2: "1", 3: "1"},
    "TEXTAFTER": {2: "1"},
    "TEXTBEFORE": {2: "1"},
    "TEXTJOIN": {1: "TRUE"},
}


def with_functions_corrected(formula: Node, is_filtered: Callable[[Node], bool]) -> Node:
    """`is_filtered` tells whether a range is on a sheet where a filter hides rows."""
    return rewritten(formula, lambda call: _corrected(call, is_filtered))


def with_sound_lookups(formula: Node) -> Node:
    """The engine's exact VLOOKUP finds an empty cell when it looks for 0 or for nothing. Its MATCH does not.

    This is kept apart from the other corrections, since a lookup that goes through an index needs none."""

    def correct(call: Call) -> Node:
        if call.function not in ("VLOOKUP", "HLOOKUP") or not is_exact_lookup(call):
            return call
        key, table, line, _ = call.arguments
        if call.function == "VLOOKUP":
            found = from_template("(+INDEX({1},MATCH({0},INDEX({1},0,1),0),{2}))", key, table, line)
        else:
            found = from_template("(+INDEX({1},{2},MATCH({0},INDEX({1},1,0),0)))", key, table, line)
        is_in_order = written(line).isdecimal() and int(written(line)) > 0
        return (
            found
            if is_in_order
            else from_template("IF(({})+0<1,#VALUE!,{})", line if line != EMPTY else from_template("0"), found)
        )

    return rewritten(formula, correct)


def is_exact_lookup(call: Call) -> bool:
    """Of VLOOKUP, HLOOKUP or MATCH."""
    has_mode = len(call.arguments) == (3 if call.function == "MATCH" else 4)
    return has_mode and written(call.arguments[-1]).upper() in ("0", "FALSE", "FALSE()", "")


def _corrected(call: Call, is_filtered: Callable[[Node], bool]) -> Node:
    match call.function, call.arguments:
        case "INT", [number]:
            # Excel looks at 15 digits, so INT(19.99*100) is 1999. A number that passes through text has just those.
            return from_template('INT(VALUE(({})*1&""))', number if number != EMPTY else Token("number", "0"))
        case "SUMIF" | "AVERAGEIF", [searched, criterion, added] if _differs_in_size(added, searched):
            # Excel gives the range that is added the size of the one that is searched.
            height = f"MIN(ROWS({{1}}),{MAX_ROWS + 1}-ROW(INDEX({{0}},1,1)))"
            resized = from_template(f"OFFSET({{0}},0,0,{height},COLUMNS({{1}}))", added, searched)
            return with_children(call, [searched, criterion, resized])
        case "ROW", [Call(function="INDIRECT") as cells]:  # The engine gives only the first.
            return from_template("(ROW({0})-1+_xlfn.SEQUENCE(ROWS({0})))", cells)
        case "COLUMN", [Call(function="INDIRECT") as cells]:
            return from_template("(COLUMN({0})-1+_xlfn.SEQUENCE(1,COLUMNS({0})))", cells)
        case name, arguments if name in _DEFAULTS:
            defaults = {
                at: from_template(text) for at, text in _DEFAULTS[name].items() if arguments[at : at + 1] == (EMPTY,)
            }
            return with_children(call, [defaults.get(at, given) for at, given in enumerate(arguments)])
        case "SUBTOTAL", [kind, cells, *others] if is_filtered(cells):
            # The engine knows hidden rows but no filter, and under a filter every kind of subtotal leaves them out.
            return with_children(call, [from_template("MOD({},100)+100", kind), cells, *others])
    return call


def _differs_in_size(given: Node, other: Node) -> bool:
    """Whether it may, in any row that the formula is filled into."""
    if not (isinstance(given, Token) and isinstance(other, Token) and size_of(given)):
        return given != EMPTY
    return size_of(given) != size_of(other) or grows_when_filled(given.text) != grows_when_filled(other.text)
