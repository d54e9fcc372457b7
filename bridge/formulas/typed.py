"""From a formula as it was typed to one as Excel stores it. Excel calls a workbook with a bad one corrupt."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from bridge.cells.address import MAX_ROWS, Area, prefix_for
from bridge.cells.values import ERRORS
from bridge.errors import Invalid
from bridge.formulas.functions import functions
from bridge.formulas.names import ExcelTable, Names
from bridge.formulas.runs import Formula
from bridge.formulas.shapes import Shapes, variables_in
from bridge.formulas.syntax import Call, Chain, MalformedFormula, Node, calls_of, nodes_of, parse, written
from bridge.formulas.tokens import Token, calls_in, edges_of, spelled, tokens_of
from bridge.language import Text, count, some

_LONGEST, _LONGEST_TEXT, _DEEPEST = 8192, 255, 64
_TEXT_OR_FULL_WIDTH = re.compile(
    r""""[^"]*"|'[^']*'|\[[^\]]*\]|“([^“”"]*)”|[^\s(),，“”=+*/&<>-]+!|([（），：＝＋－＊／＞＜])"""
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_MALFORMED = Text("it is not well formed. Check its brackets, quotes and commas", "其写法有误。请检查括号、引号和逗号")
# A file has the English names, and Chinese Excel's RMB is the English DOLLAR.
_ENGLISH_NAMES = {"RMB": "DOLLAR", "DOLLAR": "USDOLLAR", "WIDECHAR": "DBCS"}
_MAY_NAME_ITS_OWN_CELL = ("ROW", "ROWS", "COLUMN", "COLUMNS", "OFFSET", "CELL", "INDEX", "SHEET")
_TAKE_A_LAMBDA = ("BYROW", "BYCOL", "MAP", "REDUCE", "SCAN", "GROUPBY", "PIVOTBY", "LET")
_TAKE_NO_RANGE = (
    *("EDATE", "EOMONTH", "WEEKNUM", "YEARFRAC", "WORKDAY", "WORKDAY.INTL", "NETWORKDAYS", "NETWORKDAYS.INTL"),
    *("ISEVEN", "ISODD", "MROUND", "QUOTIENT"),
)
_THIS_ROW = re.compile(r"([^\[]*)\[@(.*)\]", re.DOTALL)
_VARIABLE = "_xlpm."
_CLOSE = Token("sign", ")")


class BadFormula(Invalid):
    en = "The formula {formula} can't be written, because {reason}."
    zh = "无法写入公式 {formula}，因为{reason}。"


def read_typed(typed: str, names: Names, sheet: str, row: int, column: int, *, is_in_cell: bool = True) -> Formula:
    """It means what typing it into Excel 365 would. A rule's or a name's may read the cell that it is for."""
    text = _TEXT_OR_FULL_WIDTH.sub(_in_ascii, typed).strip()
    if text.startswith("{=") and text.endswith("}"):  # As older versions show an array formula.
        text = text[1:-1]
    tokens = _without_spill_signs(tokens_of(text.removeprefix("=")))
    try:
        variables, table = variables_in(parse(tokens)), _excel_table_at(names, sheet, row, column)
        tokens = [_stored(token, variables, names, sheet, table.name if table else "") for token in tokens]
        tokens = list(_with_ranges_as_arrays(tokens))
        tree = parse(tokens)
        faults = chain(
            _size_faults(tokens),
            _token_faults(tokens),
            _name_faults(tokens, names, sheet, row, column),
            _argument_faults(tree),
            _own_cell_faults(list(names.resolved(spelled(tokens), sheet, row, column)), sheet, row, column)
            if is_in_cell
            else (),
        )
        if fault := next(faults, None):
            raise BadFormula(formula=typed[:200], reason=fault)
        shapes = Shapes(tree, lambda name: names.definition_of(name, sheet, row, column))
        return Formula(spelled(tokens), "dynamic" if shapes.needs_array_flag() else "plain")
    except MalformedFormula:
        raise BadFormula(formula=typed[:200], reason=_MALFORMED) from None


def _excel_table_at(names: Names, sheet: str, row: int, column: int) -> ExcelTable | None:
    """By a reference such as [@Amount]: the cell's own, or the one that it is about to become a column of."""
    return names.table_at(sheet, row, column) or names.table_at(sheet, row, column - 1)


def _in_ascii(found: re.Match[str]) -> str:
    """A Chinese keyboard types its own quotes and signs. Within a text or a name they are meant."""
    quoted, sign = found.groups()
    if quoted is not None:
        return f'"{quoted}"'
    return unicodedata.normalize("NFKC", sign) if sign else found[0]


def _without_spill_signs(tokens: Sequence[Token]) -> list[Token]:
    """A file has ANCHORARRAY(A1) for A1#, and SINGLE(A1:A9) for @A1:A9."""
    result: list[Token] = []
    open_at: list[int] = []  # For each @ whose operand has not ended yet, how many calls are open around it.
    for token, calls in calls_in(tokens):
        if token == Token("sign", "#") and result and result[-1].kind in ("area", "name"):
            result[-1:] = [Token("function", "ANCHORARRAY("), result[-1], _CLOSE]
        elif token == Token("sign", "@"):
            result.append(Token("function", "SINGLE("))
            open_at.append(len(calls))
        else:
            result.append(token)
            while open_at and open_at[-1] == len(calls):
                result.append(_CLOSE)
                open_at.pop()
    return result


def _stored(token: Token, variables: Collection[str], names: Names, sheet: str, table: str) -> Token:
    name = token.function or token.text.upper()
    if token.kind == "function" and (function := functions().get(_ENGLISH_NAMES.get(name, name))):
        return token._replace(text=f"{function.stored_name}(")
    if token.kind in ("name", "function") and name in variables:
        return token._replace(text=_VARIABLE + token.text.removeprefix(_VARIABLE))
    if token.kind == "name" and name in ("TRUE", "FALSE"):
        return token._replace(text=name)
    if token.kind == "name" and name in functions() and not names.is_defined(name, sheet):
        return token._replace(text=f"_xleta.{name}")  # Given as a LAMBDA, as in BYROW(A1:C9,SUM).
    if token.kind == "table" and (found := _THIS_ROW.fullmatch(token.text)):
        columns = found[2] if found[2].startswith("[") else f"[{found[2]}]"
        return token._replace(text=f"{found[1] or table}" + (f"[[#This Row],{columns}]" if found[2] else "[#This Row]"))
    if token.kind == "table" and token.text.startswith("["):
        return token._replace(text=table + token.text)
    if token.kind == "area":
        prefix = prefix_for(token.sheet) if token.sheet and _needs_quotes(token) else token.prefix
        return Token("area", token.text.upper(), prefix)
    return token


def _with_ranges_as_arrays(tokens: Sequence[Token]) -> Iterator[Token]:
    """Excel's EOMONTH and its like give #VALUE! for a range, but take the array that a + makes of it."""
    for at, (token, calls) in enumerate(calls_in(tokens)):
        is_a_range = token.kind == "area" and ":" in token.text
        if is_a_range and calls and calls[-1][0] in _TAKE_NO_RANGE and tokens[at - 1].text[-1] in "(,":
            name, position = calls[-1]
            if not functions()[name].takes_a_range(position):
                yield Token("sign", "+")
        yield token


def _needs_quotes(token: Token) -> bool:
    """As 3月 does, for its digit, and Q1, which could be a cell."""
    return bool(re.match(r"\d|[A-Za-z]{1,3}\d+!|.*[^\w!:']", token.prefix))


def _size_faults(tokens: Sequence[Token]) -> Iterator[Text]:
    if len(spelled(tokens)) > _LONGEST:
        yield Text(f"Excel takes at most {_LONGEST:,} characters", f"Excel 的公式最多 {_LONGEST:,} 个字符")
    if any(token.kind == "text" and len(token.text[1:-1].replace('""', '"')) > _LONGEST_TEXT for token in tokens):
        yield Text(
            f"a text in a formula has at most {_LONGEST_TEXT} characters. Join shorter ones with &",
            f"公式中的一段文本最多 {_LONGEST_TEXT} 个字符。请分成几段，用 & 连接",
        )
    if any(sum(1 for function, _ in calls if function) > _DEEPEST + 1 for _, calls in calls_in(tokens)):
        yield Text(f"Excel nests at most {_DEEPEST} functions", f"Excel 最多嵌套 {_DEEPEST} 层函数")


def _token_faults(tokens: Sequence[Token]) -> Iterator[Text]:
    for token in tokens:
        if token.kind == "area" and max(edges_of(token.text, "rows"), default=0) > MAX_ROWS:
            yield Text(f"a sheet ends at row {MAX_ROWS}", f"工作表最多到第 {MAX_ROWS} 行")
        elif (
            _CONTROL.search(token.text)
            or (token.kind == "error" and token.text.upper() not in ERRORS)
            or (token.kind == "number" and (token.prefix or math.isinf(float(token.text))))
            or (token.prefix and token.function in functions())
        ):
            yield _MALFORMED


def _name_faults(tokens: Sequence[Token], names: Names, sheet: str, row: int, column: int) -> Iterator[Text]:
    for token, calls in calls_in(tokens):
        is_passed = token.text.startswith("_xleta.") and any(function in _TAKE_A_LAMBDA for function, _ in calls)
        if is_passed or token.text.startswith(_VARIABLE) or token.text in ("TRUE", "FALSE"):
            continue
        if token.sheet and not names.sheets_meant(token.sheet):
            yield Text(f"this workbook has no sheet {token.sheet}", f"此工作簿中没有工作表 {token.sheet}")
        elif token.function and token.function not in functions() and not names.is_defined(token.function, sheet):
            yield Text(f"there is no function {token.function}", f"没有 {token.function} 函数")
        elif token.kind == "table" and names.expanded([token], sheet, row, column) == [token]:
            tables = some((f"{each.name}[{', '.join(each.columns)}]" for each in names.tables), 5)
            yield Text(
                f"nothing is named {token.text}. Outside a table, give its name too, as in Sales[@Amount]. "
                f"The tables and their columns are: {tables.en or 'none'}",
                f"没有名为 {token.text} 的表或列。在表外要写上表名，如 销售[@金额]。现有的表和列：{tables.zh or '无'}",
            )
        elif token.kind == "name" and names.expanded([token], sheet, row, column) == [token]:
            name = token.text.removeprefix("_xleta.")
            yield Text(
                f"nothing is named {name}. Text goes in double quotes", f"没有名为 {name} 的名称。文本要加英文双引号"
            )


def _argument_faults(tree: Node) -> Iterator[Text]:
    chained = {part for node in nodes_of(tree) if isinstance(node, Chain) for part in node.parts}
    for call in calls_of(tree):
        # Brackets with commas in them join ranges, unless they give a LAMBDA its arguments.
        if not call.function and call.arguments[1:] and call not in chained and not _may_be_a_range(call):
            yield _MALFORMED
        if not (function := functions().get(call.function)):
            continue
        name, given = call.function, len(call.arguments)
        if not function.accepts(given):
            yield Text(f"{name} does not take {count(given, 'argument')}", f"{name} 不接受 {given} 个参数")
        for position, argument in enumerate(call.arguments):
            if function.parameter(position) == "R" and written(argument) and not _may_be_a_range(argument):
                yield Text(
                    f"argument {position + 1} of {name} must be a range of cells, not values that are worked out. "
                    "SUMPRODUCT takes those",
                    f"{name} 的第 {position + 1} 个参数必须是单元格区域，不能是计算出的值。这种情况请用 SUMPRODUCT",
                )
        declared = {"LET": call.arguments[:-1:2], "LAMBDA": call.arguments[:-1]}.get(name, ())
        variables = {each.text.upper() for each in declared if isinstance(each, Token) and each.kind == "name"}
        if len(variables) < len(declared):
            yield Text(
                f"the variables of {name} need names that differ, and can't be taken for cells or numbers",
                f"{name} 的变量名不能重复，也不能与单元格地址或数字相同",
            )


def _may_be_a_range(node: Node) -> bool:
    if isinstance(node, Token):
        return node.kind in ("area", "name", "table", "error")
    if not isinstance(node, Call):
        return isinstance(node, Chain)
    if not node.function:
        return all(map(_may_be_a_range, node.arguments))
    function = functions().get(node.function)
    return function is None or function.gives == "reference" or "p" in function.required or node.function == "SINGLE"


def _own_cell_faults(tokens: Sequence[Token], sheet: str, row: int, column: int) -> Iterator[Text]:
    for token, calls in calls_in(tokens):
        is_read = token.kind == "area" and not any(name in _MAY_NAME_ITS_OWN_CELL for name, _ in calls)
        if is_read and token.sheet == sheet and Area.parse(token.text).holds(row, column):
            yield Text("it refers to its own cell", "它引用了自身所在的单元格")
