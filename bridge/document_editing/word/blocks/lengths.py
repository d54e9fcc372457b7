"""Lengths as people write them: 12, 12pt, 0.74厘米, 2字符."""

import re
from typing import Literal, NamedTuple

from bridge.document_editing.word.blocks import errors

Unit = Literal["pt", "chars", "lines"]

_LENGTH = re.compile(r"(-?(?:\d+\.?\d*|\.\d+))\s*个?(\S*?)s?")
_POINTS = {"pt": 1, "point": 1, "磅": 1, "px": 0.75, "in": 72, "inch": 72, "inche": 72, '"': 72, "英寸": 72}
_POINTS |= dict.fromkeys(("cm", "厘米"), 72 / 2.54) | dict.fromkeys(("mm", "毫米"), 72 / 25.4)
_COUNTED: dict[str, Unit] = {
    **dict.fromkeys(("ch", "char", "character", "em", "字", "字符"), "chars"),
    **dict.fromkeys(("line", "x", "行", "倍", "倍行距"), "lines"),
}
_MOST: dict[Unit, int] = {"pt": 1584, "chars": 100, "lines": 100}  # Word takes no length over 22 inches.


class Length(NamedTuple):
    amount: float
    unit: Unit

    @property
    def stored(self) -> int:
        """Word counts twentieths of a point, and hundredths of a character or a line."""
        return round(self.amount * (20 if self.unit == "pt" else 100))


def length_of(given: float | str, usual: str, *others: Unit, may_be_negative: bool = False) -> Length:
    """A bare number is in the `usual` unit. Anything that can be put in points is taken, and the `others`."""
    found = _LENGTH.fullmatch(str(given).strip().lower())
    amount, unit = (float(found[1]), found[2] or usual) if found else (0.0, "")
    if unit in _POINTS:
        length = Length(amount * _POINTS[unit], "pt")
    elif _COUNTED.get(unit) in others:
        length = Length(amount, _COUNTED[unit])
    else:
        raise errors.BadLength(given=str(given))
    if abs(length.amount) > _MOST[length.unit] or (amount < 0 and not may_be_negative):
        raise errors.BadLength(given=str(given))
    return length
