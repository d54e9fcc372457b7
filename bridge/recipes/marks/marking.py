"""Marking what in a step belongs to its period or its input's name, and writing another's in its place.

A mark holds the text as it was, such as ${period:April} or ${month:04}, which shows how to spell the new one.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bridge.queries.sql import Token, rewrite
from bridge.recipes import errors
from bridge.recipes.marks.abbreviations import with_shorthand_marked
from bridge.recipes.marks.input_names import pattern_for
from bridge.recipes.marks.period_mentions import A_TABLE, TO_DATE, TWO_DIGITS, Spot, spots_in
from bridge.recipes.periods import Grain, Period, in_the_case_of, mentions_in, numbered
from bridge.recipes.recipe import Kind

MARK = re.compile(r"\$\{(period|year|start|month|quarter|days|name|unclear):([^{}]+)\}")
PERIOD_MARK = re.compile(r"\$\{(?:period|year|start|month|quarter|days|unclear):")

_PLACEHOLDER = re.compile(r"(\$\{[^{}]*\}|\{\{?[^{}$]*\}|\.[a-z]{2,4}(?=$|[#?!]))")
_LOWER_BOUND = re.compile(r"(?i)(?:\bbetween|>=?)\s*(?:date|timestamp|make_date\(|date\()?\s*['\"]?$")
_FIRST_OF_A_RANGE = re.compile(r" ?[-–—~～至到]")
_FINANCIAL_YEAR = re.compile(r"(?i)(?<![a-z])fy|fiscal|financial|财年")
_COMPARISON = re.compile(r"(?i)\bvs\b|compar|growth|(?:last|prev\w*|prior)[-_ ]|\blag\(|环比|对比|上月")


def with_period_marked(
    kind: Kind, text: str, period: Period, of_inputs: Sequence[Period] = (), wording: str = ""
) -> str:
    """`wording` is all the text of its step, which may say that it is for the year to date."""
    if kind == "sql" and not TO_DATE.search(wording):
        text = _with_both_ends(text, period)
    text = with_shorthand_marked(kind, text, period)
    spots = spots_in(kind, text, period)
    if kind == "name" and period.grain == "month" and all(spot.period.is_longer_than(period) for spot in spots):
        spots = sorted([*spots, *_month_numbers(text, period)], key=lambda spot: spot.start)
    for spot in reversed(spots):
        mark = _mark_for(spot, kind, period, of_inputs)
        if _starts_a_range(spot, text, kind):
            mark = _mark_for_a_start(spot, spots, period, wording, mark)
        elif mark == "month" and TO_DATE.search(wording) and spot.period.near(period).first < period.first:
            mark = "unclear"  # A list of the months so far would have to grow.
        if mark:
            text = f"{text[: spot.start]}${{{mark}:{text[spot.start : spot.end]}}}{text[spot.end :]}"
    return text


def with_name_marked(kind: Kind, text: str, word: str) -> str:
    """In a query, only in a table's name or as a whole value, since a column may be called the same."""
    pattern = pattern_for(word)

    def marked(part: str) -> str:
        pieces = _PLACEHOLDER.split(part)
        pieces[::2] = [pattern.sub(r"${name:\g<0>}", piece) for piece in pieces[::2]]
        return "".join(pieces)

    def in_quotes(token: Token) -> str:
        is_whole = token.kind == "string" and not word.isdecimal() and pattern.fullmatch(token.value.strip("%"))
        is_a_table = token.is_quoted and A_TABLE.search(token.value)
        return token.with_value(marked(token.value)) if is_whole or is_a_table else token.text

    if kind == "sql":
        return rewrite(text, in_quotes)
    return marked(text) if kind == "name" or (kind == "text" and not word.isdecimal()) else text


def follows_the_period(own: Period, period: Period) -> bool:
    return _mark_for(Spot(0, 0, own), "name", period, [own]) == "period"


def as_saved(text: str) -> str:
    return MARK.sub(r"\2", text)


@dataclass(frozen=True)
class Filler:
    saved: Period | None
    period: Period | None
    names: Mapping[str, str]

    def filled(self, text: str) -> str:
        return MARK.sub(lambda found: self._value(found[1], found[2]), text)

    def _value(self, mark: str, old: str) -> str:
        if mark == "name":
            new = next((new for word, new in self.names.items() if word.casefold() == old.casefold()), old)
            return old if new.casefold() == old.casefold() else in_the_case_of(old, new) if new.islower() else new
        if not (self.saved and self.period) or self.period.first == self.saved.first:
            return old
        if mark == "days" and old.isdecimal():
            return str(self.period.near(self.saved).days)
        if mark == "year" and re.fullmatch(r"\d\d", old):
            return f"{(int(old) + self.period.near(self.saved).since(self.saved, 'year')) % 100:02}"
        if mark == "unclear" and _is_the_same_for_both(old, self.saved, self.period.near(self.saved)):
            return old
        if mark == "unclear":
            raise errors.OtherPeriodNamed(text=old, saved=self.saved, period=self.period)
        if mark in ("month", "quarter") and old.isdecimal() and 1 <= int(old) <= (12 if mark == "month" else 4):
            grain: Grain = "month" if mark == "month" else "quarter"
            return str(numbered(grain, int(old)).moved(self.saved, self.period).number(grain)).zfill(len(old))
        for mention in mentions_in(old, self.saved):
            if mention.found[0] == old and mark == "year":
                return mention.rewritten(mention.period.plus(self.period.since(self.saved, "year"), "year"))
            if mention.found[0] == old and mark == "start":
                years = self.period.near(self.saved).since(mention.period.near(self.saved), "month") // 12
                return mention.rewritten(mention.period.plus(years, "year"))
            if mention.found[0] == old:
                return mention.rewritten(mention.period.moved(self.saved, self.period))
        raise errors.BadMark(mark=f"${{{mark}:{old}}}")


def _is_the_same_for_both(text: str, saved: Period, period: Period) -> bool:
    """A 30 that may be the month's length is right either way for June, and FY25 for the rest of the year."""
    if text.isdecimal() and int(text) - saved.days in (0, 1) and saved.grain == "month":
        return saved.days == period.days
    return text.upper().startswith(("FY", "CY")) and saved.first.year == period.first.year


def _with_both_ends(sql: str, period: Period) -> str:
    """For the first quarter, month(Date) <= 3 needs no start. For the second it does."""
    spots = [spot for spot in spots_in("sql", sql, period) if spot.is_number and spot.period.grain == "month"]
    if period.grain not in ("quarter", "half") or period.first.month != 1 or len(spots) != 1:
        return sql
    [spot], last = spots, period.last.month
    operator = re.search(r"\s*(<=?)\s*$", sql[: spot.start])
    if operator and spot.period.first.month == (last + 1 if operator[1] == "<" else last):
        return f"{sql[: operator.start()]} BETWEEN 1 AND {last}{sql[spot.end :]}"
    return sql


def _starts_a_range(spot: Spot, text: str, kind: Kind) -> bool:
    if kind in ("sql", "formula"):
        return not spot.is_column and bool(_LOWER_BOUND.search(text[: spot.start]))
    return spot.period.grain == "month" and bool(_FIRST_OF_A_RANGE.match(text, spot.end))


def _mark_for_a_start(spot: Spot, spots: Sequence[Spot], period: Period, wording: str, usual: str | None) -> str | None:
    """From 1 April to 31 May is the financial year so far, or else the last two months."""
    own = spot.period.near(period)
    first = own.plus(1) if own.grain == "day" and own.plus(1).first.day == 1 else own
    others = [each.period.near(period) for each in spots if each is not spot and each.period.grain == own.grain]
    if own.grain not in ("day", "month") or first.first.day != 1 or period.grain in ("day", "week", "year"):
        return usual
    if any(each.first < own.first for each in others) or not -12 < first.since(period, "month") <= 0:
        return usual
    is_to_date, is_financial = TO_DATE.search(wording), _FINANCIAL_YEAR.search(wording)
    if first.first == period.first:
        return "unclear" if is_to_date and (is_financial or first.first.month == 1) else usual
    if any(each.first < period.first or (each.grain == "day" and each.first == period.first) for each in others):
        return usual  # The earlier period has an end of its own, as in a comparison.
    if is_to_date and first.first.month == 1 and own.grain == "month" and not spot.period.has_year:
        return None
    if is_to_date and first is own and spot.period.has_year and (is_financial or first.first.month == 1):
        return "start"
    is_a_comparison = _COMPARISON.search(wording) and not is_to_date
    return (
        "unclear" if (others or own.grain == "day") and usual in ("period", "month") and not is_a_comparison else usual
    )


def _month_numbers(name: str, period: Period) -> Iterator[Spot]:
    for found in TWO_DIGITS.finditer(name.partition("?")[0]):
        if int(found[0]) == period.first.month:
            yield Spot(*found.span(), period, is_number=True)


def _mark_for(spot: Spot, kind: Kind, period: Period, of_inputs: Sequence[Period]) -> str | None:
    """The period itself moves, with those next to it and the same one a year before. None for what stays."""
    own = spot.period.near(period)
    moves = own.grain if spot.is_number and own.grain != "year" else "period"
    grain = own.grain if own.is_longer_than(period) else period.grain
    distance, months = abs(own.since(period, grain)), own.since(period, "month")
    if spot.is_column and own.grain in ("quarter", "half") and own.grain != period.grain:
        return None  # Q2 may as well be a survey's second question.
    if own.grain == "week" and period.grain not in ("day", "week"):
        return "unclear" if distance == 0 else None
    if distance == 0 or (own.grain == "year" and distance == 1):
        return moves
    is_next_to_it = distance <= (31 if grain == "day" else 1)
    if (own.first.month, own.first.day) == (1, 1) and own.first.year == period.first.year:
        if not is_next_to_it:
            return "year" if spot.period.has_year else None  # Where the year to date begins.
        return moves if any(each.grain == own.grain and each.overlaps(own) for each in of_inputs) else "unclear"
    if is_next_to_it or own.plus(1, "year").overlaps(period):
        return moves
    if (own.first.month, own.first.day) == (12, 31) and period.first.year - own.first.year in (0, 1):
        return "year"
    is_at_an_edge = own.grain != "day" or 1 in (own.first.day, own.plus(1).first.day)
    return "unclear" if kind in ("sql", "formula") and is_at_an_edge and abs(months) < 12 else None
