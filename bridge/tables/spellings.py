"""Patterns for the commonest spellings of values, which leave no doubt and which the engine reads as they stand."""

import re
from collections.abc import Iterable

WHOLE = r"-?(?:0|[1-9][0-9]{0,14})"
# 1.234 is left out, as its point may separate thousands.
SURE_NUMBER = rf"(?!-?[1-9][0-9]{{0,2}}\.[0-9]{{3}}$){WHOLE}(?:\.[0-9]{{1,20}})?"
CLOCK = r"(?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9])?"

_LEAP_YEAR = r"(?:(?:19|20)(?:[02468][48]|[2468]0|[13579][26])|2000)"
_MONTH_AND_DAY = (
    r"(?:(?:1[0-2]|0?[1-9])_(?:1[0-9]|2[0-8]|0?[1-9])|(?:1[0-2]|0?[13-9])_(?:29|30)|(?:1[02]|0?[13578])_31)"
)
DASHED_DATE, SLASHED_DATE = (
    rf"(?:[12][0-9]{{3}}_{_MONTH_AND_DAY}|{_LEAP_YEAR}_0?2_29)".replace("_", mark) for mark in "-/"
)
# By the kind of the column.
MOMENTS = {
    "date": [rf"{day}(?:[ T]00:00:00)?" for day in (DASHED_DATE, SLASHED_DATE)],
    "datetime": [rf"{day}(?:[ T]{CLOCK})?" for day in (DASHED_DATE, SLASHED_DATE)],
    "time": [CLOCK],
}

# Odd spaces, invisible marks and full-width forms, with which one text is typed in several ways.
VARYING = "\xa0\xad\u0300-\u036f\u2000-\u200f\u202f\u2060\u3000\ufeff\uff01-\uff5e"
HAN = "\u3400-\u9fff"
MAY_VARY = re.compile(f"[{VARYING}]| [ {HAN}]|x(?<=[0-9]{{17}}x)")

_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


def most_digits(numbers: Iterable[str]) -> tuple[int, int]:
    """Before the point and after it. Many numbers come in few shapes, so only the shapes are looked at."""
    shapes = set(" ".join(numbers).encode().translate(_DIGITS_AS_ZEROS, b"-").split())
    parts = [shape.partition(b".") for shape in shapes | {b""}]
    return max(len(whole) for whole, _, _ in parts), max(len(fraction) for _, _, fraction in parts)
