"""What a piece of text could mean, before its column has had a say."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from bridge.cells.dates import read_date, read_time
from bridge.cells.numerals import read_numeral
from bridge.cells.values import EXACT_DIGITS, KINDS, Cell, Fault, Kind

# Every number, date and time begins with one of these, which lets other text be passed over in bulk.
MAY_BE_A_VALUE = re.compile(
    r"[\W_]*\d|(?:rmb|cny|usd|eur|gbp|hkd|jpy|chf|[上下]午|[a-z]{1,2}[$＄])\W*\d|[$¥￥€£] *-$|#|true$|false$"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun",
    re.IGNORECASE,
)
CODE = re.compile(rf"0\d+|\d{{{EXACT_DIGITS + 1},}}|\d{{17}}[Xx]|\+\d{{11,}}")

_ERROR = re.compile(r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!)")
_BOOLEANS = {"true": True, "false": False}
_LONGEST_VALUE = 60


@dataclass(frozen=True)
class Meaning:
    kind: Kind
    readings: Mapping[str, Cell]
    """The value under each convention, such as a decimal comma, that can read the text."""

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1


@lru_cache(maxsize=2**14)
def recognise(text: str) -> Meaning | None:
    """None for plain text, codes and long ids."""
    if len(text) > _LONGEST_VALUE or not MAY_BE_A_VALUE.match(text) or CODE.fullmatch(text):
        return None
    text = unicodedata.normalize("NFKC", text)  # Full-width digits and signs, and no-break spaces.
    readings: Mapping[str, Cell] = read_numeral(text) or read_date(text) or _without_conventions(text)
    return Meaning(KINDS[type(next(iter(readings.values())))], readings) if readings else None


def kind_of(cell: Cell) -> Kind:
    if not isinstance(cell, str):
        return KINDS[type(cell)]
    meaning = recognise(cell)
    return meaning.kind if meaning else "text"


def _without_conventions(text: str) -> dict[str, Cell]:
    value = Fault(text) if _ERROR.fullmatch(text) else _BOOLEANS.get(text.lower(), read_time(text))
    return {} if value is None else {"": value}
