"""What Chinese Excel has and the engine lacks."""

import re

from bridge.formulas.syntax import (
    Call,
    Node,
    from_template,
    rewritten,
    text_token,
    with_children,
    written,
)
from bridge.formulas.tokens import Token

_OUTSIDE_QUOTES = r'"[^"]*"(*SKIP)(*F)|'
# Windows' Chinese Excel takes these in a format, and the engine does not.
_CHINESE_FORMATS = {
    "general": "G/通用格式",
    r"\[dbnum\d\](?:\[\$-\w+\])?(?=;|$)": "$0G/通用格式",
    r"\[(?:black|blue|cyan|green|magenta|red|white|yellow)\]": "",
    r"(?<![\w.\\!\[])e+(?=[-/.年]|$)": "yyyy",
}


def with_chinese_functions(formula: Node) -> Node:
    """The engine lacks RMB and NUMBERSTRING."""

    def replace(call: Call) -> Node:
        match call.function, call.arguments:
            case "RMB", _:
                return Call(Token("function", "DOLLAR("), call.arguments)
            case "NUMBERSTRING", [number, style]:
                formats = '"[DBNum1]G/通用格式","[DBNum2]G/通用格式","[DBNum1]0"'
                words = f'SUBSTITUTE(TEXT(ROUND({{0}},0),CHOOSE({{1}},{formats})),"○","〇")'
                return from_template(f"IF((({{0}})+0<0)+(ABS(({{1}})-2)>1),#NUM!,{words})", number, style)
        return call

    return rewritten(formula, replace)


def as_in_chinese_excel(formula: Node) -> Node:
    """The engine rewords each format itself, since one may be worked out or come from a cell."""

    def correct(call: Call) -> Node:
        if call.function == "SEARCHB" and list(map(written, call.arguments[::2])) == ['"?"']:
            # There ? is one byte, which is the usual way to find where a name ends and a number begins.
            wide = text_token(r"^[^\x00-\x7f]*(?=[\x00-\x7f])")
            return from_template('_xlfn.IFNA(LENB(_xlfn.REGEXEXTRACT(({})&"",{}))+1,#VALUE!)', call.arguments[1], wide)
        if call.function != "TEXT":
            return call
        value, code = call.arguments
        is_literal = isinstance(code, Token) and code.kind == "text"
        for pattern, replacement in _CHINESE_FORMATS.items():
            if not is_literal or re.search(f"(?i){pattern}", written(call.arguments[1])[1:-1]):
                code = from_template(
                    "_xlfn.REGEXREPLACE({},{},{})",
                    code,
                    text_token(f"(?i){_OUTSIDE_QUOTES}{pattern}"),
                    text_token(replacement),
                )
        return with_children(call, [value, code])

    return rewritten(formula, correct)
