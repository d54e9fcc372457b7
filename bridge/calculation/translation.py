"""A formula reworded so that the engine gives Excel's answer, with probes for the values at which it may not."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bridge.calculation.criteria import is_equality, parts_of, restated
from bridge.calculation.trust import CRITERIA, is_exact_lookup
from bridge.cells.address import Area
from bridge.formulas.tokens import Token, arguments_of, calls_in

# With the arguments that are read as text, or that Excel otherwise takes to 15 digits.
_AS_SHOWN: dict[str, Sequence[int]] = {
    **dict.fromkeys(("INT", "LEFT", "RIGHT", "MID", "LEN", "UPPER", "LOWER"), (0,)),
    **dict.fromkeys(("FIND", "EXACT"), (0, 1)),
    **dict.fromkeys(("SUBSTITUTE", "CONCATENATE", "CONCAT"), range(256)),
}
# With the arguments whose fractions are dropped.
_WHOLE: dict[str, Sequence[int]] = {
    **dict.fromkeys(("LEFT", "RIGHT", "MID", "INDEX", "LARGE", "SMALL", "EDATE", "EOMONTH"), (1, 2)),
    **dict.fromkeys(("DATE", "TIME"), (0, 1, 2)),
    "CHOOSE": (0,),
}
_STEPPED = ("ROUNDUP", "ROUNDDOWN", "TRUNC", "SIGN")
_CLEAN_DECIMALS = 8  # Coarser than the error in a difference of amounts or times, and finer than anyone's figures.


class Probe(NamedTuple):
    """A formula that is calculated beside another, to tell whether that one's result can be kept."""

    text: str
    searched: tuple[str, int, int] | None = None
    """A sheet, a first and a last column, if the probe gives a criterion for them. If not, TRUE means doubt."""


class Translation:
    def __init__(self, tokens: Sequence[Token]) -> None:
        """Of a trusted formula, with its names resolved."""
        self.probes: list[Probe] = []
        self.text = self._expression([token for token in tokens if token.kind != "space"])

    def _expression(self, tokens: Sequence[Token]) -> str:
        steps = groupby(calls_in(tokens), lambda step: not step[1] and step[0].text in ("&", "=", "<", ">"))
        parts = [[token for token, _ in group] for _, group in steps]
        pieces = []
        for at, part in enumerate(parts):
            text = "".join(self._pieces(part))
            is_joined = [Token("sign", "&")] in (parts[at - 1], parts[(at + 1) % len(parts)])
            pieces.append(_as_shown(text, part) if is_joined and not at % 2 else text)
        return "".join(pieces)

    def _pieces(self, tokens: Sequence[Token]) -> Iterator[str]:
        was_inside = False
        for at, (token, calls) in enumerate(calls_in(tokens)):
            if not was_inside:
                yield self._call(tokens, at) if calls else token.prefix + token.text
            was_inside = bool(calls)

    def _call(self, tokens: Sequence[Token], at: int) -> str:
        name, given = tokens[at].function, arguments_of(tokens, at)
        arguments = [self._argument(name, place, given) for place in range(len(given))]
        match name, arguments:
            # Its exact VLOOKUP finds an empty cell when it looks for zero or nothing. Its MATCH does not.
            case "VLOOKUP", [key, table, place, _] if is_exact_lookup(tokens, at):
                return f"INDEX({table},MATCH({key},INDEX({table},0,1),0),{place})"
            case "HLOOKUP", [key, table, place, _] if is_exact_lookup(tokens, at):
                return f"INDEX({table},{place},MATCH({key},INDEX({table},1,0),0))"
            case "HOUR" | "MINUTE", [moment]:  # A difference of times may fall just short of the minute.
                return f"{name}(({moment})+1E-9)"
            case "MOD", [number, divisor]:  # Programs differ on MOD(0.3, 0.1).
                times = f"({number})/({divisor})"
                self.probes.append(Probe(f"AND(MOD({number},{divisor})<>0,{_clean(times)}=ROUND({times},0))"))
            case _, [number, *rest] if name in _STEPPED:
                self._doubt_at_a_step(name, number, *rest)
        return f"{tokens[at].text}{','.join(arguments)})"

    def _argument(self, function: str, place: int, given: Sequence[Sequence[Token]]) -> str:
        tokens = given[place]
        text = self._expression(tokens)
        if place in CRITERIA.get(function, ()):
            return self._criterion(text, tokens, given[place - 1][0])
        if place in _WHOLE.get(function, ()) and _may_be_inexact(tokens):
            self._doubt_at_a_step("INT", f"ABS({text})")
        return _as_shown(text, tokens) if place in _AS_SHOWN.get(function, ()) else text

    def _criterion(self, text: str, tokens: Sequence[Token], searched: Token) -> str:
        if [token.kind for token in tokens] == ["text"] and (plain := restated(typed := text[1:-1])) != typed:
            text = f'"{plain}"'
            if is_equality(typed):  # Excel would also find 80% where that is stored as text.
                self.probes.append(Probe(f'COUNTIF({searched.prefix}{searched.text},"*{parts_of(typed)[1]}")>0'))
        area = Area.parse(searched.text)  # Only its columns count, since a filled formula's rows move.
        self.probes.append(Probe(text, (searched.sheet or "", area.left, area.right)))
        return text

    def _doubt_at_a_step(self, function: str, number: str, *rest: str) -> None:
        """Where a float's error decides the result, as in ROUNDUP(1000.1 - 1000, 1), programs differ."""
        as_it_is, cleaned = (f"{function}({','.join([each, *rest])})" for each in (number, _clean(number)))
        self.probes.append(Probe(f"{as_it_is}<>{cleaned}"))


def _as_shown(text: str, tokens: Sequence[Token]) -> str:
    """To 15 digits, if it is a number: 19.99 * 100 is 1999, not 1998.9999999999998. Adding 0 drops the sign of -0."""
    is_array = any(
        token.kind == "area" and ":" in token.text and not any(name for name, _ in calls)
        for token, calls in calls_in(tokens)
    )
    if is_array or all(token.kind in ("text", "number") for token in tokens):
        return text
    return f"LET(_x,{text},IF(ISNUMBER(_x),ROUND(_x,14-INT(LOG10(MAX(ABS(_x),1E-8))))+0,_x))"


def _clean(number: str) -> str:
    return f"ROUND({number},{_CLEAN_DECIMALS})"


def _may_be_inexact(tokens: Sequence[Token]) -> bool:
    return [token.kind for token in tokens] == ["area"] or any(token.text in ("*", "/") for token in tokens)
