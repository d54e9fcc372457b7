"""From a formula as it was typed to one that a file may hold. Excel calls a workbook with a bad one corrupt."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain

from bridge.cells.address import Area, prefix_for
from bridge.errors import Invalid
from bridge.formulas.names import ANYWHERE, Names
from bridge.formulas.tokens import Token, arguments_of, calls_in, spelled, tokens_of
from bridge.language import Text, count

_LONGEST = 8192
_TEXT_OR_FULL_WIDTH = re.compile(r""""[^"]*"|'[^']*'|\[[^\]]*\]|[^\s(),=+*/&<>-]+!|([（），：＝＋－＊／＞＜])""")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_SIGNS = frozenset("+-*/^&%=<>(),:{};")
_MALFORMED = Text("it is not well formed. Check its brackets, quotes and commas", "其写法有误。请检查括号、引号和逗号")
_SPILLING = frozenset(
    {"FILTER", "UNIQUE", "SORT", "SORTBY", "SEQUENCE", "RANDARRAY", "TEXTSPLIT", "VSTACK", "HSTACK", "TOCOL", "TOROW"}
    | {"TAKE", "DROP", "CHOOSECOLS", "CHOOSEROWS", "GROUPBY", "PIVOTBY", "LET", "LAMBDA"}
)
# Functions that a file names without _xlfn., though the list of the 2007 standard lacks them.
_UNPREFIXED = frozenset({"NUMBERSTRING", "DBCS"})
_OF_ITS_OWN_PLACE = ("ROW", "ROWS", "COLUMN", "COLUMNS", "OFFSET", "CELL")
_THIS_ROW = re.compile(r"([^\[]*)\[@\[?(.*?)\]?\]", re.DOTALL)


class BadFormula(Invalid):
    en = "The formula {formula} can't be written, because {reason}."
    zh = "无法写入公式 {formula}，因为{reason}。"


def as_stored(typed: str, names: Names, sheet: str, row: int, column: int) -> str:
    text = _TEXT_OR_FULL_WIDTH.sub(lambda found: chr(ord(found[1]) - 0xFEE0) if found[1] else found[0], typed)
    table = names.table_at(sheet, row, column)
    tokens = [_stored(token, table.name if table else "") for token in tokens_of(text.strip().removeprefix("="))]
    resolved = list(names.resolved(spelled(tokens), sheet, row, column))
    faults = chain(
        _syntax_faults(tokens),
        _name_faults(tokens, names, sheet, row, column),
        _faults_of_meaning(resolved, sheet, row, column),
    )
    for fault in faults:
        raise BadFormula(formula=typed[:200], reason=fault)
    return spelled(tokens)


def _stored(token: Token, table: str) -> Token:
    if token.kind == "function":
        is_newer = token.function not in _standard_functions()
        return token._replace(text=f"{'_xlfn.' * is_newer}{token.function}(")
    if token.kind == "table" and (found := _THIS_ROW.fullmatch(token.text)):
        return token._replace(text=f"{found[1] or table}[[#This Row],[{found[2]}]]")
    if token.kind == "area":
        return Token(
            "area",
            token.text.upper(),
            prefix_for(token.sheet) if _needs_quotes(token) and token.sheet else token.prefix,
        )
    return token


def _needs_quotes(token: Token) -> bool:
    """As 3月 does, for its digit, and Q1, which could be a cell."""
    return bool(re.match(r"\d|[A-Za-z]{1,3}\d+!|.*[^\w!:']", token.prefix))


def _syntax_faults(tokens: Sequence[Token]) -> Iterator[Text]:
    depths = list(accumulate((token.text[-1] == "(") - (token.text == ")") for token in tokens))
    has_stray_sign = any(token.kind == "sign" and token.text not in _SIGNS for token in tokens)
    if (
        not depths
        or min(depths) < 0
        or depths[-1]
        or has_stray_sign
        or _CONTROL.search(text := spelled(tokens))
        or len(text) > _LONGEST
    ):
        yield _MALFORMED


def _name_faults(tokens: Sequence[Token], names: Names, sheet: str, row: int, column: int) -> Iterator[Text]:
    for token in tokens:
        if token.sheet and not names.sheets_meant(token.sheet):
            yield Text(f"this workbook has no sheet {token.sheet}", f"此工作簿中没有工作表 {token.sheet}")
        elif token.function in _SPILLING:
            yield Text(
                f"{token.function} needs more than a cell's text. Put a query's result there instead",
                f"{token.function} 无法仅通过单元格文本写入。请改为写入查询结果",
            )
        elif token.text.startswith("_xlfn.") and _answer(f"{token.text}1)") == "#NAME?":
            yield Text(f"there is no function {token.function}", f"没有 {token.function} 函数")
        elif token.kind in ("name", "table") and token.text.upper() not in ("TRUE", "FALSE"):
            meaning = list(names.resolved(spelled([token]), sheet, row, column))
            if meaning == [ANYWHERE if token.kind == "table" else token]:
                yield Text(
                    f"nothing is named {token.text}. Text goes in double quotes",
                    f"没有名为 {token.text} 的名称。文本要加英文双引号",
                )


def _faults_of_meaning(tokens: Sequence[Token], sheet: str, row: int, column: int) -> Iterator[Text]:
    if _answer(f"IF(FALSE,({spelled(_anywhere_else(tokens))}),0)"):  # The branch is parsed, but never calculated.
        yield _MALFORMED
    for at, (token, calls) in enumerate(calls_in(tokens)):
        if token.function:
            given = [spelled(_anywhere_else(each)) for each in arguments_of(tokens, at)]
            if all(
                _answer(f"{token.function}({','.join(each)})") == "#ERROR!" for each in (["Z1:Z2"] * len(given), given)
            ):
                yield Text(
                    f"{token.function} does not take {count(len(given), 'argument')}",
                    f"{token.function} 不接受 {len(given)} 个参数",
                )
        is_read = token.kind == "area" and not any(name in _OF_ITS_OWN_PLACE for name, _ in calls)
        if is_read and token.sheet == sheet and Area.parse(token.text).holds(row, column):
            yield Text("it refers to its own cell", "它引用了自身所在的单元格")


def _anywhere_else(tokens: Sequence[Token]) -> Iterator[Token]:
    """With each reference to a few cells of the engine's empty sheet."""
    return (Token("area", "Z1:Z2" if ":" in each.text else "Z1") if each.kind == "area" else each for each in tokens)


@cache
def _standard_functions() -> frozenset[str]:
    from openpyxl.utils.formulas import FORMULAE

    return frozenset(FORMULAE) | _UNPREFIXED


@lru_cache(maxsize=1024)
def _answer(formula: str) -> object:
    """The engine's, on an empty sheet."""
    import ironcalc

    model = ironcalc.create("book")
    model.update_cell_with_formula(0, 1, 1, f"={formula}")
    model.evaluate()
    return model.get_cell_value(0, 1, 1)
