"""What the engine is known to get wrong or to lack, found by comparing with Excel's results and LibreOffice's.

A formula is reworded, for the engine alone, so that it gives Excel's answer. Failing that, it is left out."""

import re
from collections.abc import Callable, Mapping
from itertools import count

from bridge.calculation import causes
from bridge.calculation.engine_input import NAMES_SHEET
from bridge.cells.address import MAX_ROWS, OPEN, Area, prefix_for
from bridge.cells.region import Position
from bridge.formulas.functions import functions
from bridge.formulas.names import Names
from bridge.formulas.shapes import Shape, Shapes, size_of
from bridge.formulas.syntax import EMPTY, ArrayConstant, Call, Node, calls_of, parse, rewritten, with_children, written
from bridge.formulas.tokens import Token, absolute, grows_when_filled, tokens_of
from bridge.notes import Phrase

# They ask the network, or about what the engine is not given: pivot tables, formats, other sheets, the PC.
_NEED_EXCEL = re.compile(
    r"CUBE\w+|WEBSERVICE|RTD|IMAGE|STOCKHISTORY|TRANSLATE|DETECTLANGUAGE"
    r"|GETPIVOTDATA|FORMULATEXT|PHONETIC|SHEETS|INFO|DATESTRING"
)
_KNOWN_ABOUT_A_CELL = ('"address"', '"row"', '"col"', '"contents"', '"type"')
# Given an array where they take one value, these fail, or use only its first.
_FAIL_ON_ARRAYS = re.compile(
    r"LOOKUP|RANK.*|CODE|LENB|WEEKNUM|WORKDAY.*|NETWORKDAYS.*|REGEXTEST|REGEXREPLACE|SUBTOTAL|X?NPV|FVSCHEDULE|SERIESSUM"
    r"|Z\.?TEST|COUP.*|TBILL.*|ACCRINT.*|PRICE.*|YIELD.*|AMOR.*|ODD[FL].*|M?DURATION|DISC|INTRATE|RECEIVED"
)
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
_UNQUOTED_SHEET = r"^([^\s'!()+\-&,\[]+)!"
_OTHER_CALENDAR = re.compile(r"\[\$-[0-9A-Fa-f]{5,}\]")  # Such as [$-130000], the lunar one.
_CUT_BY_THE_ENGINE = ("XLOOKUP", "FILTER", "UNIQUE", "SORTBY")
_SEARCHING = ("MATCH", "XMATCH", "LOOKUP", "VLOOKUP", "SMALL", "LARGE", "AGGREGATE", "MAX", "MIN", "TEXTJOIN")
_COUNTING = re.compile("SUM|COUNT|AVERAGE|ROWS|MMULT|FREQUENCY")
_MAKE_A_RANGE = ("OFFSET", "INDIRECT")
_OUTSIDE_QUOTES = r'"[^"]*"(*SKIP)(*F)|'
# Windows' Chinese Excel takes these in a format, and the engine does not.
_CHINESE_FORMATS = {
    "general": "G/通用格式",
    r"\[dbnum\d\](?:\[\$-\w+\])?(?=;|$)": "$0G/通用格式",
    r"\[(?:black|blue|cyan|green|magenta|red|white|yellow)\]": "",
    r"(?<![\w.\\!\[])e+(?=[-/.年]|$)": "yyyy",
}


def corrected(formula: Node, shapes: Shapes, is_filtered: Callable[[Node], bool]) -> Node:
    """`is_filtered` tells whether a range is on a sheet where a filter hides rows."""
    variables = (Token("name", f"_xlpm.each{number}") for number in count())

    def correct(call: Call) -> Node:
        if _fails_on_its_arrays(call, shapes):
            arrays: dict[Node, Node] = {}
            single = _with_variables(call, shapes, arrays, lambda: next(variables))
            return _for_each(arrays, _corrected_call(single, is_filtered))
        if call.function in ("IFS", "SWITCH") and any(position > 0 for position in shapes.lifted_arguments(call)):
            return _as_nested_ifs(call)
        return _corrected_call(call, is_filtered)

    return rewritten(formula, correct)


def cause_to_leave_out(formula: Node, shapes: Shapes) -> Phrase | None:
    """Of a formula that has been corrected."""
    for call in calls_of(formula):
        asks_about_a_cell = call.function == "CELL" and written(call.arguments[0]).lower() not in _KNOWN_ABOUT_A_CELL
        if asks_about_a_cell or _NEED_EXCEL.fullmatch(call.function):
            return causes.needs_excel(call.function)
        if _makes_many_ranges(call, shapes):
            return causes.ARRAY_OF_RANGES
        if _is_beyond_the_engine(call):
            return causes.beyond_the_engine(call.function)
    return None


def as_in_chinese_excel(formula: Node) -> Node:
    """The engine rewords each format itself, since one may be worked out or come from a cell."""

    def correct(call: Call) -> Node:
        if call.function == "SEARCHB" and list(map(written, call.arguments[::2])) == ['"?"']:
            # There ? is one byte, which is the usual way to find where a name ends and a number begins.
            wide = _text(r"^[^\x00-\x7f]*(?=[\x00-\x7f])")
            return _formula('_xlfn.IFNA(LENB(_xlfn.REGEXEXTRACT(({})&"",{}))+1,#VALUE!)', call.arguments[1], wide)
        if call.function != "TEXT":
            return call
        value, code = call.arguments
        is_literal = isinstance(code, Token) and code.kind == "text"
        for pattern, replacement in _CHINESE_FORMATS.items():
            if not is_literal or re.search(f"(?i){pattern}", written(call.arguments[1])[1:-1]):
                code = _formula(
                    "_xlfn.REGEXREPLACE({},{},{})", code, _text(f"(?i){_OUTSIDE_QUOTES}{pattern}"), _text(replacement)
                )
        return with_children(call, [value, code])

    return rewritten(formula, correct)


def with_references_spelled_out(formula: Node, names: Names) -> Node:
    """The engine's INDIRECT knows no names or tables, and few of its functions take a range on several sheets."""

    def on_each_sheet(node: Node) -> list[Node]:
        if isinstance(node, Token) and node.kind == "area" and ":" in node.prefix:
            return [node._replace(prefix=prefix_for(each)) for each in names.sheets_meant(node.sheet or "")] or [node]
        return [node]

    def correct(call: Call) -> Node:
        match call.function, call.arguments:
            case "VSTACK" | "HSTACK" | "TEXTJOIN" | "CONCAT", arguments:
                return with_children(call, [each for argument in arguments for each in on_each_sheet(argument)])
            case "TOCOL" | "TOROW", [cells, *rest] if on_each_sheet(cells) != [cells]:
                return with_children(call, [correct(Call(Token("function", "_xlfn.VSTACK("), (cells,))), *rest])
            case "INDIRECT", [text, *rest] if text != EMPTY:
                if names.tables or names.defined:
                    listed = prefix_for(NAMES_SHEET)
                    text = _formula(f"_xlfn.IFNA(INDEX({listed}$B:$B,MATCH({{0}},{listed}$A:$A,0)),{{0}})", text)
                if not all(sheet.isascii() and sheet[0].isalpha() for sheet in names.sheets):
                    # It also wants quotes around a name such as 1月, which Excel takes without.
                    text = _formula("""_xlfn.REGEXREPLACE({},{},"'$1'!")""", text, _text(_UNQUOTED_SHEET))
                return with_children(call, [text, *rest])
        return call

    return rewritten(formula, correct)


def with_whole_columns_cut(formula: Node, last_row: int) -> Node:
    """For an array formula. One empty row is kept, to stand for all those under the last.

    The engine cuts A:A off by itself in some places and not in others, and then finds that the sizes differ. Where it
    only searches, cutting spares it a million rows."""
    called = {call.function for call in calls_of(formula)}
    if called.isdisjoint(_CUT_BY_THE_ENGINE) and (called.isdisjoint(_SEARCHING) or any(map(_COUNTING.match, called))):
        return formula

    def cut(token: Token) -> Token:
        if token.kind != "area" or not (area := Area.parse(token.text)).is_open:
            return token
        first, last = token.text.split(":")
        if area.bottom == OPEN:
            return token._replace(text=f"{first}$1:{last}${min(last_row + 1, MAX_ROWS)}")
        return token._replace(text=f"$A{first}:$XFD{last}")

    return parse(list(map(cut, tokens_of(written(formula)))))


def with_stored_spills(formula: Node, sheet: str, spills: Mapping[Position, Area]) -> Node:
    """With a plain range for A1#, where the engine is given that spill's values and not its formula."""

    def correct(call: Call) -> Node:
        match call.function, call.arguments:
            case "ANCHORARRAY", [Token(kind="area") as first]:
                corner = Area.parse(first.text)
                if area := spills.get((first.sheet or sheet, corner.top, corner.left)):
                    return first._replace(text=absolute(str(area)))
        return call

    return rewritten(formula, correct)


def with_sound_lookups(formula: Node) -> Node:
    """The engine's exact VLOOKUP finds an empty cell when it looks for 0 or for nothing. Its MATCH does not.

    This is kept apart from the other corrections, since a lookup that goes through an index needs none."""

    def correct(call: Call) -> Node:
        if call.function not in ("VLOOKUP", "HLOOKUP") or not is_exact_lookup(call):
            return call
        key, table, line, _ = call.arguments
        if call.function == "VLOOKUP":
            found = _formula("(+INDEX({1},MATCH({0},INDEX({1},0,1),0),{2}))", key, table, line)
        else:
            found = _formula("(+INDEX({1},{2},MATCH({0},INDEX({1},1,0),0)))", key, table, line)
        is_in_order = written(line).isdecimal() and int(written(line)) > 0
        return (
            found
            if is_in_order
            else _formula("IF(({})+0<1,#VALUE!,{})", line if line != EMPTY else _formula("0"), found)
        )

    return rewritten(formula, correct)


def is_exact_lookup(call: Call) -> bool:
    """Of VLOOKUP, HLOOKUP or MATCH."""
    has_mode = len(call.arguments) == (3 if call.function == "MATCH" else 4)
    return has_mode and written(call.arguments[-1]).upper() in ("0", "FALSE", "FALSE()", "")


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


def _corrected_call(call: Call, is_filtered: Callable[[Node], bool]) -> Node:
    match call.function, call.arguments:
        case "INT", [number]:
            # Excel looks at 15 digits, so INT(19.99*100) is 1999. A number that passes through text has just those.
            return _formula('INT(VALUE(({})*1&""))', number if number != EMPTY else Token("number", "0"))
        case "SUMIF" | "AVERAGEIF", [searched, criterion, added] if added != EMPTY and not _is_same_size(
            searched, added
        ):
            # Excel gives the range that is added the size of the one that is searched.
            height = f"MIN(ROWS({{1}}),{MAX_ROWS + 1}-ROW(INDEX({{0}},1,1)))"
            resized = _formula(f"OFFSET({{0}},0,0,{height},COLUMNS({{1}}))", added, searched)
            return with_children(call, [searched, criterion, resized])
        case "ROW", [Call(function="INDIRECT") as cells]:  # The engine gives only the first.
            return _formula("(ROW({0})-1+_xlfn.SEQUENCE(ROWS({0})))", cells)
        case "COLUMN", [Call(function="INDIRECT") as cells]:
            return _formula("(COLUMN({0})-1+_xlfn.SEQUENCE(1,COLUMNS({0})))", cells)
        case name, arguments if name in _DEFAULTS:
            defaults = {
                at: _formula(text) for at, text in _DEFAULTS[name].items() if arguments[at : at + 1] == (EMPTY,)
            }
            return with_children(call, [defaults.get(at, given) for at, given in enumerate(arguments)])
        case "SUBTOTAL", [kind, cells, *others] if is_filtered(cells):
            # The engine knows hidden rows but no filter, and under a filter every kind of subtotal leaves them out.
            return with_children(call, [_formula("MOD({},100)+100", kind), cells, *others])
        case "RMB", _:
            return Call(Token("function", "DOLLAR("), call.arguments)
        case "NUMBERSTRING", [number, style]:
            formats = '"[DBNum1]G/通用格式","[DBNum2]G/通用格式","[DBNum1]0"'
            words = f'SUBSTITUTE(TEXT(ROUND({{0}},0),CHOOSE({{1}},{formats})),"○","〇")'
            return _formula(f"IF((({{0}})+0<0)+(ABS(({{1}})-2)>1),#NUM!,{words})", number, style)
    return call


def _as_nested_ifs(call: Call) -> Node:
    """In IFS and SWITCH, the engine takes the size of the result from the first argument alone."""
    cases = list(call.arguments)
    if call.function == "SWITCH":
        value = cases.pop(0)
        cases[:-1:2] = [_formula("({})=({})", value, each) for each in cases[:-1:2]]
    result = cases.pop() if len(cases) % 2 else _formula("NA()")
    for condition, chosen in reversed(list(zip(cases[::2], cases[1::2], strict=True))):
        result = _formula("IF({},{},{})", condition, chosen, result)
    return result


def _is_same_size(one: Node, other: Node) -> bool:
    """In every row that the formula is filled into."""
    if not (isinstance(one, Token) and isinstance(other, Token)):
        return False
    return size_of(one) == size_of(other) != () and grows_when_filled(one.text) == grows_when_filled(other.text)


def _fails_on_its_arrays(call: Call, shapes: Shapes) -> bool:
    positions = shapes.lifted_arguments(call)
    if call.function in ("VLOOKUP", "HLOOKUP"):
        return 2 in positions
    if positions and _FAIL_ON_ARRAYS.fullmatch(call.function):
        return True
    takes_ranges = call.function in ("N", "T") or "R" in getattr(functions().get(call.function), "required", "")
    return takes_ranges and any(_makes_many_ranges(call.arguments[position], shapes) for position in positions)


def _makes_many_ranges(node: Node, shapes: Shapes) -> bool:
    """As OFFSET(A1,{1,2},0) does. The engine has no arrays of ranges."""
    if not (isinstance(node, Call) and node.function in _MAKE_A_RANGE):
        return False
    arguments = [node.arguments[position] for position in shapes.lifted_arguments(node)]
    counts = any(isinstance(each, Call) and each.function in ("ROW", "COLUMN") for each in arguments)
    return counts or any(shapes.of(each) == Shape.ARRAY or size_of(each) for each in arguments)


def _with_variables(call: Call, shapes: Shapes, arrays: dict[Node, Node], new_variable: Callable[[], Token]) -> Call:
    """With a variable in the place of each array that it takes a value at a time. Those are added to `arrays`."""
    arguments = list(call.arguments)
    for position in shapes.lifted_arguments(call):
        argument = arguments[position]
        if isinstance(argument, Call) and _makes_many_ranges(argument, shapes):
            arguments[position] = _with_variables(argument, shapes, arrays, new_variable)
        else:
            arguments[position] = new_variable()
            arrays[arguments[position]] = argument
    return Call(call.opening, tuple(arguments))


def _for_each(arrays: dict[Node, Node], body: Node) -> Node:
    given = list(map(written, arrays.values()))
    if len(given) > 1:  # MAP wants arrays of one size, where Excel repeats a row or a column to fit the other.
        all_true = "+".join(f"ISERROR({each})" for each in given) + "+1"
        given = [f"IF({all_true},{each})" for each in given]
    return parse(
        tokens_of(f"_xlfn.MAP({','.join(given)},_xlfn.LAMBDA({','.join(map(written, arrays))},{written(body)}))")
    )


def _formula(template: str, *nodes: Node) -> Node:
    return parse(tokens_of(template.format(*map(written, nodes))))


def _text(text: str) -> Token:
    return Token("text", '"' + text.replace('"', '""') + '"')
