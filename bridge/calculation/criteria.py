"""The criteria of COUNTIF and its kin. Excel reads one as if it were typed into a cell; the engine knows less."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection

from bridge.cells.dates import read_date
from bridge.cells.numerals import DECIMAL_POINT, read_numeral
from bridge.cells.values import EXACT_DIGITS, as_shown

_OPERATOR = re.compile("<>|[<>]?=?")
_EQUALITIES = ("", "=", "<>")
_PLAIN_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_LONG_ID = re.compile(rf"[0-9]{{{EXACT_DIGITS + 1},}}")
_AMOUNT = re.compile(r"[-+]?[0-9,.]+%?")
_CLOCK = re.compile(r"([0-9]{1,4}):([0-5][0-9])(?::([0-5][0-9]))?")
_YEAR_FIRST = re.compile(r"(?:19|20)[0-9]{2}([-/])[0-9]{1,2}\1[0-9]{1,2}")
_MONTH = "(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*+"
_PART = rf"(?:\d\d?|\d{{4}}|{_MONTH})"
# It also takes an account such as 6602.01.01 for one, and then does not find that text.
_DATE_TO_THE_ENGINE = re.compile(rf"(?i)(?=.*\d\d){_PART}([-/.])(?:\d\d?|{_MONTH})\1{_PART}")
_MAY_BE_A_VALUE = re.compile(rf"(?i)(?=\D*\d)(?:[\W\d年月日时分秒上下午]|[ap]m|{_MONTH})+")
# Programs store 8:30 with different last digits, so a bound is moved clear of them all.
_MARGINS = {">": 1e-10, "<=": 1e-10, "<": -1e-10, ">=": -1e-10}


def parts_of(criterion: str) -> tuple[str, str]:
    """Its operator, and what that compares with."""
    operand = _OPERATOR.sub("", criterion, count=1)
    return criterion.removesuffix(operand), operand


def restated(criterion: str) -> str:
    """With a plain number for 80%, 1,000 or 9:00. What depends on the PC's region, such as ¥5, stays as it is."""
    operator, operand = parts_of(criterion)
    if clock := _CLOCK.fullmatch(figures := operand.strip(" ")):
        hours, minutes, seconds = map(int, clock.groups("0"))
        return f"{operator}{(hours * 3600 + minutes * 60 + seconds) / 86400 + _MARGINS.get(operator, 0)}"
    if _AMOUNT.fullmatch(figures) and not _PLAIN_NUMBER.fullmatch(operand):
        return operator + format(read_numeral(figures).get(DECIMAL_POINT, operand))
    return criterion


def is_equality(criterion: str) -> bool:
    return parts_of(criterion)[0] in _EQUALITIES


class Searched:
    """The cells that a criterion is put to."""

    def __init__(self, values: Collection[object]) -> None:
        self._texts = {value for value in values if isinstance(value, str)}
        self._has_line_breaks = any("\n" in text for text in self._texts)
        self._id_starts = Counter(text[:EXACT_DIGITS] for text in self._texts if _LONG_ID.fullmatch(text))
        self._numbers: dict[float, set[float]] = defaultdict(set)
        for value in values:
            if isinstance(value, float):
                self._numbers[as_shown(value)].add(value)

    def may_be_misjudged_by(self, criterion: object) -> bool:
        """Whether the engine may pick other cells than Excel would."""
        if not isinstance(criterion, str):
            return isinstance(criterion, float) and self._has_near_miss(criterion)
        operand = parts_of(criterion)[1]
        if _LONG_ID.fullmatch(operand):  # Excel looks at 15 digits, the engine at about 16, LibreOffice at all.
            return bool(self._numbers) or self._id_starts[operand[:EXACT_DIGITS]] > (operand in self._texts)
        if _PLAIN_NUMBER.fullmatch(operand):
            return self._has_near_miss(float(operand))
        if _YEAR_FIRST.fullmatch(operand) and read_date(operand):  # The engine passes over dates stored as text.
            return is_equality(criterion) and operand in self._texts
        if _DATE_TO_THE_ENGINE.fullmatch(operand):
            return True
        if not is_equality(criterion):  # It would compare texts, and by their code points.
            return bool(operand)
        if "*" in operand or "?" in operand:  # Its wildcards stop at the end of a line.
            return self._has_line_breaks
        return "~" in operand or bool(self._numbers and _MAY_BE_A_VALUE.fullmatch(operand))

    def _has_near_miss(self, number: float) -> bool:
        """Programs differ on whether 0.1 + 0.7 is at least 0.8."""
        return any(near != number for near in self._numbers.get(as_shown(number), ()))
