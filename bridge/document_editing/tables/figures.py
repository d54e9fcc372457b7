"""How a table writes its figures and dates, learnt from the ones that stand in it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Self

from bridge.cells.dates import MONTH_NAMES
from bridge.cells.units import unit_named

_SIGN = "[-−–+＋▲▼△▽↑↓]"
_FIGURE = re.compile(
    rf"(?P<open>[(（])?(?P<sign>{_SIGN}\s?)?(?P<before>[A-Z]{{0,3}}[$¥￥€£₹₩]\s?|[A-Z]{{3}}\s)?(?P<late_sign>{_SIGN})?"
    rf"(?P<digits>\d(?:[\d.,'\xa0\u202f ]*\d)?)(?P<after>\s?[^\d\s()（）▲▼↑↓]{{1,8}})?"
    r"(?(open)[)）])(?P<end_sign>\s?[▲▼↑↓])?"
)
_DECIMAL_COMMA = re.compile(r",(?:\d{1,2}|\d{4,})$|\.\d{3},")
_OPPOSITES = {"▲": "▼", "△": "▽", "↑": "↓"}
_FALLING = "-−–▼▽↓"
_POWERS = {"%": -2, "％": -2, "‰": -3, "pp": -2, "个百分点": -2, "k": 3, "K": 3, "M": 6, "B": 9}
_ROOMY = Context(prec=400)

_MONTHS = {"mmmm": "|".join(MONTH_NAMES), "mmm": "|".join(name[:3] for name in MONTH_NAMES)}
_DATE_FORMATS = (
    *(f"yyyy{mark}{month}{mark}{day}" for mark in "-/." for month, day in (("mm", "dd"), ("m", "d"))),
    *(
        'yyyy"年"m"月"d"日"',
        'yyyy"年"mm"月"dd"日"',
        'yyyy"年"m"月"',
        'yyyy"年"mm"月"',
        'm"月"d"日"',
        'm"月"',
        'yyyy"年"',
    ),
    *("yyyy-mm", "yyyy/mm", "yyyy/m", "mmm-yy"),
    *(
        form.replace("M", month)
        for month in ("mmm", "mmmm")
        for form in ("d M yyyy", "M d, yyyy", "M yyyy", "d M", "M")
    ),
)
_DATE_PARTS = _MONTHS | {
    "yyyy": r"\d{4}",
    "yy": r"\d\d",
    "mm": r"\d\d",
    "dd": r"\d\d",
    "m": r"[1-9]\d?",
    "d": r"[1-9]\d?",
}


@dataclass(frozen=True)
class Figure:
    """One as a cell has it, such as -¥1,200.5万."""

    number: Decimal
    """As its digits say, whatever its unit."""
    before: str
    after: str
    sign: str
    sign_place: str
    """The name of its group in the pattern."""
    digits: str

    @classmethod
    def read(cls, text: str, point: str = ".") -> Self | None:
        if not (found := _FIGURE.fullmatch(text.strip())):
            return None
        whole, _, fraction = found["digits"].partition(point)
        if not re.fullmatch(r"\d+|\d{1,3}(?:\D\d{2,3})*\D\d{3}", whole) or not (fraction or "0").isdecimal():
            return None
        place = next((name for name in ("open", "sign", "late_sign", "end_sign") if found[name]), "")
        sign, number = found[place] if place else "", Decimal(re.sub(r"\D", "", whole) + "." + fraction)
        is_negative = place == "open" or (place and sign.strip() in _FALLING)
        return cls(-number if is_negative else number, found["before"] or "", found["after"] or "", sign, place, whole)

    @property
    def places(self) -> int:
        return -int(self.number.as_tuple().exponent)

    @property
    def power(self) -> int:
        """Of ten, by which its unit multiplies it. An m is a million only after a currency."""
        unit = self.after.strip()
        if unit in _POWERS:
            return _POWERS[unit]
        named = unit_named(self.before.strip() + unit) if self.before else unit_named(unit.rstrip("人件个台户次吨"))
        return (named.power or 0) if named and named.measure not in ("g", "m", "l") else 0

    @property
    def unit(self) -> tuple[str, str]:
        return self.before, self.after


@dataclass(frozen=True)
class FigureForm:
    """What figures of one unit have in common."""

    examples: Sequence[Figure]
    point: str

    @property
    def places(self) -> int:
        return max(figure.places for figure in self.examples)

    def rounded(self, number: Decimal) -> Decimal:
        return number.quantize(Decimal(1).scaleb(-self.places), ROUND_HALF_UP, _ROOMY)

    def write(self, number: Decimal) -> str:
        """`number` is in this unit already."""
        number = self.rounded(number)
        whole, _, fraction = f"{number.copy_abs():,f}".partition(".")
        if len({figure.places for figure in self.examples}) > 1:
            fraction = fraction.rstrip("0").ljust(min(figure.places for figure in self.examples), "0")
        padded = max((len(figure.digits) for figure in self.examples if figure.digits.startswith("0")), default=0)
        digits = whole.replace(",", self._separator()).zfill(padded) + (self.point + fraction if fraction else "")
        (before, after), (place, sign) = self.examples[0].unit, self._sign(number)
        if place == "open":
            return f"{sign}{before}{digits}{after}{')' if sign == '(' else '）'}"
        first, late, last = (sign if place == name else "" for name in ("sign", "late_sign", "end_sign"))
        return f"{first}{before}{late}{digits}{after}{last}"

    def _separator(self) -> str:
        """Where no old figure was long enough to show it, thousands are set apart."""
        long = [figure.digits for figure in self.examples if len(figure.digits) > 3]
        marks = (mark for digits in long for mark in digits if not mark.isdecimal())
        return next(marks, "" if long else "." if self.point == "," else ",")

    def _sign(self, number: Decimal) -> tuple[str, str]:
        rising = [figure for figure in self.examples if figure.number > 0]
        falling = [figure for figure in self.examples if figure.number < 0]
        if not number:
            return "", ""
        if like := next(iter(falling if number < 0 else rising), None):
            return like.sign_place, like.sign
        arrows = _OPPOSITES if number < 0 else {down: up for up, down in _OPPOSITES.items()}
        for other in (*rising, *falling):
            if other.sign.strip() in arrows:
                return other.sign_place, other.sign.translate(str.maketrans(arrows))
        return ("sign", "-") if number < 0 else ("", "")


def decimal_point(texts: Sequence[str]) -> str:
    """Of a whole table, since 1,500 alone could be either."""
    digits = [found["digits"] for text in texts if (found := _FIGURE.fullmatch(text.strip()))]
    has_points = any(re.search(r"\.(?:\d{1,2}|\d{4,})$|,\d{3}\.", each) for each in digits)
    return "," if not has_points and any(map(_DECIMAL_COMMA.search, digits)) else "."


def usual_unit(figures: Sequence[Figure]) -> tuple[str, str]:
    return Counter(figure.unit for figure in figures).most_common(1)[0][0]


def date_format(texts: Sequence[str]) -> str:
    """The number format in which all of them are written, if there is one."""
    filled = [text.strip() for text in texts if any(map(str.isalnum, text))]
    for code in _DATE_FORMATS if filled else ():
        pattern = re.sub("y+|m+|d+", lambda part: f"(?:{_DATE_PARTS[part[0]]})", re.escape(code.replace('"', "")))
        if all(re.fullmatch(pattern, text) for text in filled):
            return code
    return ""
