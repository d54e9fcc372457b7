"""Which formulas the engine may calculate: those that it has been seen to get right.

It knows far more functions, but is silently wrong about some, such as TEXT and LENB. The tests compare each of these
with LibreOffice."""

from collections.abc import Sequence

from bridge.formulas.tokens import Token, arguments_of, calls_in, spelled

_ALL = range(256)
_EVEN, _ODD = _ALL[::2], _ALL[1::2]
DATE_FUNCTIONS = frozenset({"DATE", "YEAR", "MONTH", "DAY", "DAYS", "EDATE", "EOMONTH", "WEEKDAY", "DATEDIF"})
_ON_VALUES = (
    *("IF", "IFS", "IFERROR", "IFNA", "NOT", "TRUE", "FALSE", "CHOOSE", "ROW", "COLUMN", "NA"),
    *("ISBLANK", "ISNUMBER", "ISTEXT", "ISERROR", "ISNA", "TIME", "HOUR", "MINUTE"),
    *("ROUND", "ROUNDUP", "ROUNDDOWN", "INT", "TRUNC", "ABS", "SIGN", "MOD", "POWER", "SQRT", "PMT", "FV", "PV"),
    *("LEFT", "RIGHT", "MID", "LEN", "UPPER", "LOWER", "FIND", "SUBSTITUTE", "EXACT", "CONCATENATE"),
)
_ON_RANGES = (
    *("SUM", "AVERAGE", "MIN", "MAX", "MEDIAN", "PRODUCT", "COUNT", "COUNTA", "COUNTBLANK", "SUMPRODUCT"),
    *("AND", "OR", "CONCAT"),
)
# With the arguments, counted from 0, that may be ranges.
FUNCTIONS: dict[str, Sequence[int]] = {
    **dict.fromkeys((*_ON_VALUES, *DATE_FUNCTIONS), ()),
    **dict.fromkeys(_ON_RANGES, _ALL),
    **dict.fromkeys(("SUMIF", "AVERAGEIF"), (0, 2)),
    **dict.fromkeys(("SUMIFS", "AVERAGEIFS", "MAXIFS", "MINIFS"), (0, *_ODD)),
    **dict.fromkeys(("COUNTIF", "COUNTIFS"), _EVEN),
    **dict.fromkeys(("VLOOKUP", "HLOOKUP", "MATCH", "RANK", "RANK.EQ"), (1,)),
    **dict.fromkeys(("INDEX", "LARGE", "SMALL"), (0,)),
    "SUBTOTAL": _ALL[1:],
}
# With the arguments that are criteria, each for the range before it.
CRITERIA: dict[str, Sequence[int]] = {
    **dict.fromkeys(("SUMIF", "AVERAGEIF"), (1,)),
    **dict.fromkeys(("SUMIFS", "AVERAGEIFS", "MAXIFS", "MINIFS"), _EVEN[1:]),
    **dict.fromkeys(("COUNTIF", "COUNTIFS"), _ODD),
}
_EXACT = ("0", "FALSE", "FALSE()", "")
_DEEPEST = 64  # As many calls as Excel nests.
_SIGNS = frozenset("+-*/^&%=<>(),")


def is_trusted(tokens: Sequence[Token]) -> bool:
    """Given with its names resolved."""
    tokens = [token for token in tokens if token.kind != "space"]
    steps = list(calls_in(tokens))
    for at, (token, calls) in enumerate(steps):
        if len(calls) > _DEEPEST:
            return False
        if token.kind == "area" and ":" in token.text:
            if not (calls and (_is_whole_argument(steps, at) or _is_array_arithmetic(calls))):
                return False
        elif not _is_known(token) or (token.function in CRITERIA and not _searches_plain_ranges(tokens, at)):
            return False
    return True


def needs_full_ranges(tokens: Sequence[Token]) -> bool:
    """The engine mistakes empty cells when it looks for the nearest match, or for what is not some text."""
    for at, (token, calls) in enumerate(calls_in(tokens)):
        if token.function in ("VLOOKUP", "HLOOKUP", "MATCH") and not is_exact_lookup(tokens, at):
            return True
        is_criterion = token.text.startswith('"<>') and calls and calls[-1][0].endswith(("IF", "IFS"))
        if is_criterion and (token.text != '"<>"' or Token("sign", "&") in tokens[at + 1 : at + 3]):
            return True
    return False


def is_exact_lookup(tokens: Sequence[Token], lookup: int) -> bool:
    arguments = arguments_of(tokens, lookup)
    is_given = len(arguments) == (3 if tokens[lookup].function == "MATCH" else 4)
    return is_given and spelled(arguments[-1]).strip().upper() in _EXACT


def _is_known(token: Token) -> bool:
    match token.kind:
        case "function":
            return token.function in FUNCTIONS
        case "name":
            return token.text.upper() in ("TRUE", "FALSE")
        case "sign":
            return token.text in _SIGNS
    return token.kind in ("text", "number", "area")


def _searches_plain_ranges(tokens: Sequence[Token], call: int) -> bool:
    """A criterion is checked against the cells that it is put to, so those must be known beforehand."""
    arguments, criteria = arguments_of(tokens, call), CRITERIA[tokens[call].function]
    searched = (argument for place, argument in enumerate(arguments, 1) if place in criteria)
    return all([token.kind for token in argument] == ["area"] and ":" in argument[0].text for argument in searched)


def _is_whole_argument(steps: Sequence[tuple[Token, list[tuple[str, int]]]], at: int) -> bool:
    """Elsewhere Excel takes one cell of a range, where the engine would take them all."""
    (function, position), before = steps[at][1][-1], steps[at - 1][0].text
    after = steps[at + 1][0].text if at + 1 < len(steps) else ""
    return before.endswith(("(", ",")) and after in (")", ",") and position in FUNCTIONS.get(function, ())


def _is_array_arithmetic(calls: list[tuple[str, int]]) -> bool:
    return next((name for name, _ in reversed(calls) if name), "") == "SUMPRODUCT"
