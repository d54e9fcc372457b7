"""Months, quarters and days: finding them in text, and writing another in the same way."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

Grain = Literal["day", "week", "month", "quarter", "half", "year"]

GRAINS: tuple[Grain, ...] = ("day", "week", "month", "quarter", "half", "year")
_MONTHS_IN: dict[Grain, int] = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_DAYS_IN: dict[Grain, int] = {"day": 1, "week": 7}
_ANY_YEAR = 2020  # It has a 29 February and a week 53.

# Python's own names follow the PC's language.
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_CHINESE = ("一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二")
_CHINESE_DIGITS = "〇一二三四五六七八九"
_COUNTINGS = (
    MONTHS,
    tuple(name[:3] for name in MONTHS),
    _CHINESE,
    ("First", "Second", "Third", "Fourth"),
    ("1st", "2nd", "3rd", "4th"),
    ("上", "下"),
)


@dataclass(frozen=True)
class Period:
    grain: Grain
    first: date
    has_year: bool = True

    def __str__(self) -> str:
        day, year = self.first, f"{self.first.year}-" if self.has_year else ""
        match self.grain:
            case "day":
                return day.isoformat() if year else f"{MONTHS[day.month - 1]} {day.day}"
            case "week":
                return f"{year and f'{day.isocalendar().year}-'}W{day.isocalendar().week:02}"
            case "month":
                return f"{year}{day.month:02}" if year else MONTHS[day.month - 1]
            case "quarter":
                return f"{year}Q{self.number('quarter')}"
            case "half":
                return f"{year}H{self.number('half')}"
        return str(day.year)

    @property
    def last(self) -> date:
        return self.plus(1).first - timedelta(days=1)

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def number(self, grain: Grain) -> int:
        """Of the month, quarter or half in which it starts."""
        return (self.first.month - 1) // _MONTHS_IN[grain] + 1

    def at(self, grain: Grain) -> "Period":
        """The month, quarter or other period of that length in which this one starts."""
        if grain in _DAYS_IN:
            first = self.first - timedelta(days=self.first.weekday() % _DAYS_IN[grain])
        else:
            first = date(self.first.year, (self.number(grain) - 1) * _MONTHS_IN[grain] + 1, 1)
        return replace(self, grain=grain, first=first)

    def plus(self, count: int, grain: Grain | None = None) -> "Period":
        """A month's last day stays a last day."""
        grain, day = grain or self.grain, self.first
        if grain in _DAYS_IN:
            return replace(self, first=day + timedelta(days=count * _DAYS_IN[grain]))
        year, month = divmod(day.year * 12 + day.month - 1 + count * _MONTHS_IN[grain], 12)
        length = calendar.monthrange(year, month + 1)[1]
        is_last = (day + timedelta(days=1)).day == 1
        return replace(self, first=date(year, month + 1, length if is_last else min(day.day, length)))

    def since(self, other: "Period", grain: Grain) -> int:
        ours, theirs = self.at(grain).first, other.at(grain).first
        if grain in _DAYS_IN:
            return (ours - theirs).days // _DAYS_IN[grain]
        return ((ours.year - theirs.year) * 12 + ours.month - theirs.month) // _MONTHS_IN[grain]

    def is_longer_than(self, other: "Period") -> bool:
        return GRAINS.index(self.grain) > GRAINS.index(other.grain)

    def overlaps(self, other: "Period") -> bool:
        ours = self.near(other)
        theirs = other.near(ours)
        return ours.first <= theirs.last and theirs.first <= ours.last

    def near(self, other: "Period") -> "Period":
        """If it has no year, in the one that brings it closest to `other`."""
        if self.has_year:
            return self
        middle = other.first + (other.last - other.first) / 2
        choices = []
        for year in (middle.year, middle.year + 1, middle.year - 1):
            with suppress(ValueError):
                week = self.first.isocalendar().week
                choices.append(
                    date.fromisocalendar(year, week, 1) if self.grain == "week" else self.first.replace(year=year)
                )
        return Period(self.grain, min(choices, key=lambda day: abs(day - middle), default=self.first), other.has_year)

    def moved(self, old: "Period", new: "Period") -> "Period":
        """This period, shifted by as much as lies between `old` and `new`."""
        grain = self.grain if self.is_longer_than(old) else old.grain
        return self.near(old).plus(new.since(old, grain), grain)


def numbered(grain: Grain, number: int) -> Period:
    """A month or a quarter that is given by its number alone."""
    return Period(grain, date(_ANY_YEAR, (number - 1) * _MONTHS_IN[grain] + 1, 1), has_year=False)


_PARTS = {
    "YEAR": r"(?P<year>(?:19|20)\d\d)",
    "YEAR_ZH": r"(?P<year>(?:19|20)?\d\d|二[〇零○][〇零○一二三四五六七八九]{2}) ?年",
    "MM": r"(?P<month>0[1-9]|1[0-2])",
    "DD": r"(?P<day>[0-3]\d)",
    "MONTH": r"(?P<month>1[0-2]|0?[1-9])",
    "DAY": r"(?P<day>[0-3]?\d)",
    "NTH": r"(?P<suffix>st|nd|rd|th)?",
    "NAME": f"(?P<month>{'|'.join(MONTHS)}|Sept|{'|'.join(name[:3] for name in MONTHS)})",
    "MONTH_ZH": r"(?<![统唯同每第这周十])(?P<month>1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九]) ?月",
    "GAP": r"[-_ ./]?",
}
_PARTS_OF_A_YEAR = (
    r"Q(?P<quarter>[1-4])",
    r"(?P<quarter>first|second|third|fourth|1st|2nd|3rd|4th)[-_ ]quarter",
    r"quarter[-_ ]?(?P<quarter>[1-4])",
    r"第?(?<![统同每这上下])(?P<quarter>[1-4一二三四])季度?",
    r"H(?P<half>[12])",
    r"(?P<half>[上下])半年",
    r"(?:week[-_ ]?|wk|W(?=\d\d))(?P<week>[0-5]?\d)",
    r"第(?P<week>[0-5]?\d)周",
)
_SPELLINGS = (
    r"{YEAR}(?P<mark>[-_./]|, ?){MONTH}(?P=mark){DAY}",
    r"{YEAR}{MM}{DD}",
    r"{DAY}(?P<mark>[-./]){MONTH}(?P=mark){YEAR}",
    r"{MONTH}(?P<mark>[-./]){DAY}(?P=mark){YEAR}",
    r"(?:{YEAR_ZH}{GAP})?{MONTH_ZH} ?{DAY} ?[日号]",
    r"{DAY}{NTH}[- ]?{NAME}(?:,?[- ]?{YEAR})?",
    r"{NAME}[-'’]?(?P<year>2\d)",
    r"{NAME}\.? ?{DAY}{NTH}(?:,? {YEAR})?",
    r"{YEAR}[-_./M]{MONTH}月?",
    r"{YEAR} ?{MM}",
    r"{MONTH}[-_./]{YEAR}",
    r"(?:{YEAR_ZH}{GAP})?{MONTH_ZH}",
    r"{YEAR}{GAP}{MONTH_ZH}",
    r"{YEAR_ZH}第?{MONTH}期",
    r"{NAME}(?:,?{GAP}{YEAR})?",
    r"{YEAR}{GAP}{NAME}",
    *(f"(?:{{YEAR}}年?{{GAP}})?{part}" for part in _PARTS_OF_A_YEAR),
    *(f"{part}(?: of)?{{GAP}}{{YEAR}}" for part in _PARTS_OF_A_YEAR),
    r"(?=二){YEAR_ZH}",
    r"{YEAR}",
)
# A word's edge may also be where the letter case changes, as in SalesApril.
_EDGE = r"(?-i:(?!(?<=\d)\d|(?<=[A-Za-z])[a-z]|(?<=[A-Z])[A-Z]))"
_PATTERNS = [re.compile(f"(?i){_EDGE}{spelling.format_map(_PARTS)}{_EDGE}") for spelling in _SPELLINGS]
_UNITS = ("year", "half", "quarter", "month", "week", "day")


@dataclass(frozen=True)
class Mention:
    found: re.Match[str]
    period: Period

    @property
    def is_a_bare_name(self) -> bool:
        """Whether it is only a month's name, such as May, which could be a person or a verb."""
        return self.found[0].isascii() and self.found[0].isalpha()

    def rewritten(self, period: Period) -> str:
        """That period, spelled as this one is."""
        day, found = period.first, self.found
        numbers = {grain: period.number(grain) for grain in ("half", "quarter", "month")}
        year = day.isocalendar().year if period.grain == "week" else day.year
        values: dict[str, int] = {"year": year, "week": day.isocalendar().week, "day": day.day, **numbers}
        written = {name: text for name, text in found.groupdict().items() if text and name != "mark"}
        text = found[0]
        for name in sorted(written, key=found.start, reverse=True):
            new = _suffix(day.day) if name == "suffix" else self._spelled(name, values[name])
            text = text[: found.start(name) - found.start()] + new + text[found.end(name) - found.start() :]
        return text

    def _spelled(self, unit: str, number: int) -> str:
        old = self.found[unit]
        if unit == "year":
            digits = str(number)[-len(old) :]
            return (
                digits if old.isdecimal() else "".join(old[1] if d == "0" else _CHINESE_DIGITS[int(d)] for d in digits)
            )
        if not old.isdecimal():
            return in_the_case_of(old, _counting_of(old)[number - 1])
        numbers = [text for name, text in self.found.groupdict().items() if name in _UNITS and text]
        is_all_figures = not re.search(r"[^\d\W_]", self.found[0].replace("W", ""))
        is_padded = any(text.startswith("0") for text in numbers) or (is_all_figures and min(map(len, numbers)) > 1)
        return f"{number:02}" if is_padded and old[1:] else str(number)


def mentions_in(text: str, near: Period | None = None) -> list[Mention]:
    """In order. Of two that overlap the longer counts, and of the readings of 01/04/2025 the one closer to `near`."""

    def rank(mention: Mention) -> tuple[int, int]:
        return -len(mention.found[0]), abs(mention.period.near(near).since(near, "day")) if near else 0

    taken, chosen = set[int](), list[Mention]()
    for mention in sorted(_readings(text), key=rank):
        if taken.isdisjoint(span := range(*mention.found.span())):
            taken.update(span)
            chosen.append(mention)
    return sorted(chosen, key=lambda mention: mention.found.start())


def period_in(text: str, near: Period | None = None) -> Period | None:
    """The shortest that it names, and the last of several, with a year that is written apart from it."""
    periods = [mention.period for mention in mentions_in(text, near)]
    shortest = min(reversed(periods), key=lambda period: GRAINS.index(period.grain), default=None)
    years = [period for period in periods if period.grain == "year"]
    return shortest.near(years[-1]) if shortest and years else shortest


def in_the_case_of(old: str, new: str) -> str:
    if old.isupper() or old.islower():
        return new.upper() if old.isupper() else new.lower()
    return new[:1].upper() + new[1:]


def _readings(text: str) -> Iterator[Mention]:
    for pattern in _PATTERNS:
        for found in pattern.finditer(text):
            with suppress(ValueError):  # There is no such day.
                yield Mention(found, _period_of(found))


def _period_of(found: re.Match[str]) -> Period:
    parts = {name: _number(text) for name, text in found.groupdict().items() if text and name in _UNITS}
    has_year, year = "year" in parts, parts.get("year", _ANY_YEAR)
    if year < 100:
        year += 2000
    grain = next(grain for grain in GRAINS if grain in parts)
    if grain == "week":
        return Period(grain, date.fromisocalendar(year, parts["week"], 1), has_year)
    if grain == "day":
        return Period(grain, date(year, parts["month"], parts["day"]), has_year)
    month = 1 if grain == "year" else numbered(grain, parts[grain]).first.month
    return Period(grain, date(year, month, 1), has_year)


def _number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    if re.match("二[〇零○]", text):
        return int("".join(str(max(_CHINESE_DIGITS.find(digit), 0)) for digit in text))
    return _counting_of(text).index(_listed(text)) + 1


def _counting_of(word: str) -> tuple[str, ...]:
    return next(counting for counting in _COUNTINGS if _listed(word) in counting)


def _listed(word: str) -> str:
    return "Sep" if word.lower() == "sept" else word.capitalize()


def _suffix(day: int) -> str:
    return "th" if day in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
