"""What a column of answers holds, and which of them don't fit it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bridge.cells.numerals import DECIMAL_POINT, unit_of
from bridge.cells.recognition import CODE, recognise
from bridge.cells.values import Cell
from bridge.language import Text

Kind = Literal["code", "number", "date", "text"]

_CODE_HEADING = re.compile(
    r"(?i)(?:[号號码碼]|电话|電話|手机|身份证|邮编|联系方式|[账帐]户)(?:\W.*)?$"
    r"|(?<![a-z])(?:no|nr|number(?! of)|id|code|ref|reference|phone|telephone|mobile|tel|account|iban|zip)(?![a-z])|#"
)
_TIME_HEADING = re.compile(r"(?i)日期|时间|年月|date|month|period")
_AMOUNT_HEADING = re.compile(r"(?i)[额价费税计薪]|工资|amount|total|price|cost|balance|salary|tax")
_LONG_DIGITS = re.compile(r"\d{8,}")
_RESIDENT_ID = re.compile(r"[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dXx]")
_ILLEGIBLE = re.compile(r"[?？\ufffd](?!$)|^[?？]|\d[?？]|(?i:illegible|unreadable)|看不清|无法辨认")
_USUAL_SHARE, _FEWEST_ALIKE = 0.8, 4

_HAS_GAPS = Text("partly illegible", "部分无法辨认")
_FAILS_CHECK = Text("fails its check digit", "校验位不符")
_ODD_LENGTH = Text("not as long as the others", "位数与其他行不同")
_NO_NUMBER = Text("not a clear number", "不是明确的数字")
_NO_DATE = Text("not a clear date", "不是明确的日期")


@dataclass(frozen=True)
class Column:
    kind: Kind
    usual_length: int | None
    is_percent: bool

    @classmethod
    def of(cls, heading: str, answers: Sequence[str]) -> "Column":
        values = [value for value in answers if value]
        lengths = Counter(map(_length, values)).most_common(1)
        usual = [length for length, times in lengths if times >= max(len(values) * _USUAL_SHARE, _FEWEST_ALIKE)]
        return cls(_kind(heading, values), next(iter(usual), None), {unit_of(value) for value in values} == {"%"})

    def cell(self, value: str) -> Cell:
        """What does not fit the column stays as it was given."""
        typed = _typed(value, self.kind)
        return value if typed is None else typed

    def fault_in(self, value: str, *, is_from_picture: bool) -> Text | None:
        """A value that was read off a picture is checked more, since a digit is easily missed there."""
        if is_from_picture and _ILLEGIBLE.search(value):
            return _HAS_GAPS
        if _RESIDENT_ID.fullmatch(value) and not _passes_check(value):
            return _FAILS_CHECK
        if is_from_picture and self.kind == "code" and self.usual_length not in (None, _length(value)):
            return _ODD_LENGTH
        if self.kind in ("number", "date") and _typed(value, self.kind) is None:
            return _NO_NUMBER if self.kind == "number" else _NO_DATE
        return None


def _kind(heading: str, values: list[str]) -> Kind:
    is_long = not _AMOUNT_HEADING.search(heading) and all(map(_LONG_DIGITS.fullmatch, values))
    if _CODE_HEADING.search(heading) or is_long or any(map(CODE.fullmatch, values)):
        return "code"
    if 2 * sum(_typed(value, "date") is not None for value in values) >= len(values):
        return "date"
    numbers = [value for value in values if _typed(value, "number") is not None]
    # 2020.10 is a month. And a number would lose its currency, which matters where there are several.
    is_plain = not _TIME_HEADING.search(heading) and len({unit_of(_narrow(value)) for value in numbers} - {""}) < 2
    return "number" if is_plain and 2 * len(numbers) >= len(values) else "text"


def _typed(value: str, kind: Kind) -> Cell | None:
    """The model was asked for a decimal point, so 1,500 is not in doubt. 01/02/2025 is."""
    meaning = recognise(value)
    if meaning is None or meaning.kind != kind:
        return None
    return meaning.readings.get(DECIMAL_POINT) if meaning.is_ambiguous else next(iter(meaning.readings.values()))


def _narrow(value: str) -> str:
    return unicodedata.normalize("NFKC", value)


def _length(value: str) -> int:
    return sum(map(str.isalnum, value))


def _passes_check(number: str) -> bool:
    weighted = sum(int(digit) * 2 ** (17 - at) for at, digit in enumerate(number[:17]))
    return "10X98765432"[weighted % 11] == number[17].upper()
