"""References that the engine can't follow as they are written."""

import re
from collections.abc import Mapping

from bridge.calculation.engine_input import NAMES_SHEET
from bridge.cells.address import MAX_ROWS, OPEN, Area, prefix_for
from bridge.cells.region import Position
from bridge.formulas.names import Names
from bridge.formulas.syntax import (
    EMPTY,
    Call,
    Node,
    calls_of,
    from_template,
    parse,
    rewritten,
    text_token,
    with_children,
    written,
)
from bridge.formulas.tokens import Token, absolute, tokens_of

_UNQUOTED_SHEET = r"^([^\s'!()+\-&,\[]+)!"
_CUT_BY_THE_ENGINE = ("XLOOKUP", "FILTER", "UNIQUE", "SORTBY")
_SEARCHING = ("MATCH", "XMATCH", "LOOKUP", "VLOOKUP", "SMALL", "LARGE", "AGGREGATE", "MAX", "MIN", "TEXTJOIN")
_COUNTING = re.compile("SUM|COUNT|AVERAGE|ROWS|MMULT|FREQUENCY")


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
                    text = from_template(f"_xlfn.IFNA(INDEX({listed}$B:$B,MATCH({{0}},{listed}$A:$A,0)),{{0}})", text)
                if not all(sheet.isascii() and sheet[0].isalpha() for sheet in names.sheets):
                    # It also wants quotes around a name such as 1月, which Excel takes without.
                    text = from_template("""_xlfn.REGEXREPLACE({},{},"'$1'!")""", text, text_token(_UNQUOTED_SHEET))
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
