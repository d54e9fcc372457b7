"""Where a step's texts name a period, and which period a job was for."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from bridge.queries.sql import code_tokens
from bridge.recipes.periods import GRAINS, Grain, Period, mentions_in, numbered
from bridge.recipes.recipe import Kind

HEADINGS: dict[Grain, str] = {
    "month": r"(?:\w+[_ ])?month(?:[_ ]?(?:no|num|number))?|mon|mth|period|\w{0,4}(?:月份|期间|年月|账期)|月度?",
    "quarter": r"quarter|qtr|季度",
    "year": r"(?:\w+[_ ])?year|yr|\w{0,2}年[份度]|年",
}
TWO_DIGITS = re.compile(r"(?i)(?<!top.)(?<!store.)(?<!no\.)(?<![^\W_])\d\d(?![^\W_])(?![^{]*\})")
"""In a name, such as report_04.xlsx, they are a month only if it is the job's."""
A_TABLE = re.compile(r"(?i)\.[a-z]{2,4}(?:$|[#?!])|\*|^\$\{\w+\}")
TO_DATE = re.compile(r"(?i)ytd|to[-_ ]date|cumulative|累计")
NOT_WORDS = re.compile(r"\$\{[^{}]*\}|(?<=[?&])(?!exclude=)\w+=[^&]*|(?<=!)[\w$]+:[\w$]+")
_CALL = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_NUMBER = r"'?\d+'?(?![\w.-])"
_OPERATOR = r"\s*(?:[<>!=]=|<>|[=<>])\s*"
_DATE_CALL = re.compile(r"(?i)(?:make_|\b)date\((\d{4}, ?\d\d?, ?\d\d?)\)")
_IN_A_FORMULA = re.compile(r"""\"([^"]*)"|'([^']*)'!|([\w.]+)!""")
_MONTH_IN_A_PATTERN = re.compile(r"'%?[-/](\d\d?)[-/]%?'")
_FIRST_OF_A_RANGE = re.compile(r"(?<![\d.-])(\d\d?) ?[-–—~～至到] ?\d\d? ?月")
_DAYS_AS_NUMBERS = re.compile(r"""(?i)([\w"]+)(\s*[<>=]+\s*\d{8}|\s+between\s+\d{8}\s+and\s+\d{8})\b""")
_COMPARED_COLUMN = re.compile(r"""(?i)([\w"]+)\s*(?:=|<>|!=|\bin\s*\((?:'[^']*',\s*)*)\s*'$""")
_ABOUT_TIME = re.compile(r"(?i)mon|mth|period|date|day|quarter|qtr|week|sheet|source_|[月期季周]")
_ABOUT_PEOPLE = re.compile(
    r"(?i)name|owner|person|employee|staff|customer|client|rep\b|manager|user|contact|agent|author|by\b|[名人员]|客户"
)
_BEFORE_A_PERSON = re.compile(r"(?i)\b(?:by|dear|mrs?|ms|miss)[.:]? $")
_AFTER_A_VERB = re.compile(r" (?:I|we|you|be|not|have)\b")


@dataclass(frozen=True)
class Spot:
    """Where a text names a period."""

    start: int
    end: int
    period: Period
    is_number: bool = False
    """A bare one, such as the 4 of month(Date) = 4."""
    is_column: bool = False


def spots_in(kind: Kind, text: str, near: Period | None = None) -> list[Spot]:
    """Where the text names a period. One that lists all twelve months is about none of them."""
    spots = all_spots_in(kind, text, near)
    if len({spot.period.first.month for spot in spots if spot.period.grain == "month"}) == 12:
        return [spot for spot in spots if spot.period.grain != "month"]
    return spots


def all_spots_in(kind: Kind, text: str, near: Period | None = None) -> list[Spot]:
    match kind:
        case "sql":
            spots = [*_in_sql(text, near), *_numbers(text), *_date_calls(text)]
        case "formula":
            quoted = (found.span(found.lastindex or 0) for found in _IN_A_FORMULA.finditer(text))
            spots = [
                *(spot for span in quoted for spot in _within(text, span, near)),
                *_numbers(text),
                *_date_calls(text),
            ]
        case _:
            spots = list(_within(text, (0, len(text)), near, is_prose=kind == "text"))
            firsts = [spot for found in _FIRST_OF_A_RANGE.finditer(text) for spot in _numbered(found, 1, "month")]
            spots += [first for first in firsts if not any(spot.start <= first.start < spot.end for spot in spots)]
    return sorted({spot.start: spot for spot in spots}.values(), key=lambda spot: spot.start)


def period_of_job(
    texts: Sequence[tuple[Kind, str]], of_inputs: Sequence[Period], in_shorthand: Sequence[Period] = ()
) -> Period | None:
    """The period of the job's inputs, if its steps name it too. Else the one in its names, titles and filters."""
    near = next(iter(of_inputs), None)
    named = [spot.period for kind, text in texts for spot in spots_in(kind, text, near)]
    spans = [span for kind, text in texts if kind == "sql" for span in _spans(spots_in(kind, text, near))]
    spans += [month for kind, text in texts if kind == "sql" for month in _months_by_first_day(text)]
    numbers = {int(number) for kind, text in texts if kind == "name" for number in TWO_DIGITS.findall(text)}
    named += [own for own in of_inputs if own.grain == "month" and own.first.month in numbers]
    named += in_shorthand
    labels = Counter([*_labels(texts), *spans])
    if whole := _named_by_its_months(texts, of_inputs, named):
        return _with_a_year(whole, [*named, *of_inputs])
    for own in sorted(of_inputs, key=lambda period: (GRAINS.index(period.grain), -period.first.toordinal())):
        alike = [each for each in (*spans, *named) if each.overlaps(own)]
        shortest = min(
            (each for each in alike if each.grain != "day"),
            key=lambda each: (_length(each), -labels[each], -each.near(own).first.toordinal()),
            default=None,
        )
        if own.grain == "day" and not spans and any(each.grain == "day" for each in alike):
            return _with_a_year(own, named)
        if own.grain == "day" and shortest and shortest.grain != "year":
            return shortest.near(own)
        if own.grain != "day" and (shortest or alike) and not _only_shares_the_year(own, shortest, labels):
            return _with_a_year(
                shortest.near(own) if shortest and own.is_longer_than(shortest) else own, [*named, *of_inputs]
            )
    if not labels:
        return None
    # A day in a report's name is more likely when it was made than what it is about.
    best = min(labels, key=lambda each: (each.grain == "year", each.grain == "day", _length(each), -labels[each]))
    later = [each for each in labels if each.grain == best.grain and labels[each] == labels[best]]
    return _with_a_year(max(later, key=lambda each: each.near(best).first), [*named, *of_inputs])


def _named_by_its_months(
    texts: Sequence[tuple[Kind, str]], of_inputs: Sequence[Period], named: Sequence[Period]
) -> Period | None:
    """A quarter, a half or a year whose months the steps give only to say where it starts and ends."""
    titles = list(_labels([(kind, text) for kind, text in texts if kind in ("name", "text")]))
    months = {each.first.month for each in named if each.grain == "month"}
    in_titles = {each.first.month for each in titles if each.grain == "month"}
    is_to_date = any(TO_DATE.search(text) for _, text in texts)
    for whole in sorted((each for each in (*of_inputs, *titles) if _length(each) > GRAINS.index("month")), key=_length):
        ends = {whole.first.month, whole.last.month}
        is_titled = any(each.grain == whole.grain and each.overlaps(whole) for each in titles)
        has_a_shorter_input = any(_length(own) <= GRAINS.index("month") and own.overlaps(whole) for own in of_inputs)
        if has_a_shorter_input or (in_titles and not ends <= in_titles):
            continue
        if whole.last.month in months if is_titled else ends <= months and not is_to_date:
            return whole
    return None


def _only_shares_the_year(own: Period, shortest: Period | None, labels: Counter[Period]) -> bool:
    """As a price list of January 2025 does with a report for April 2025."""
    return bool(
        shortest and shortest.grain == "year" and any(each.grain != "year" for each in labels) and own.grain != "year"
    )


def _labels(texts: Sequence[tuple[Kind, str]]) -> Iterator[Period]:
    """A date in running text, a column's name and a filter's lone date don't show what a job is for."""
    for kind, text in texts:
        for spot in spots_in(kind, text):
            line = text[text.rfind("\n", 0, spot.start) + 1 : spot.end]
            is_title = "\n" not in text[: spot.start] or line.startswith("#")
            if kind == "name":
                yield from [spot.period] * 2
            elif is_title if kind == "text" else not (spot.is_column or spot.period.grain == "day"):
                yield spot.period


def _spans(spots: Sequence[Spot]) -> Iterator[Period]:
    """Those that two dates enclose: its first day or the one before, and its last or the one after."""
    days = [spot.period for spot in spots if spot.period.grain == "day"]
    for start, end in (sorted(pair, key=lambda day: day.first) for pair in pairwise(days)):
        for span in (start.plus(1).at(grain) for grain in GRAINS[1:]):
            if (span.first - start.first).days in (0, 1) and (end.first - span.last).days in (0, 1):
                yield span


def _months_by_first_day(sql: str) -> list[Period]:
    days = re.findall(rf"(?i)date_trunc\s*(?=\(\s*'month'){_CALL}\s*=\s*(?:date\s*)?'([\d-]+)'", sql)
    return [mention.period.at("month") for day in days for mention in mentions_in(day)]


def _with_a_year(period: Period, others: Sequence[Period]) -> Period:
    dated = [other for other in others if other.has_year and other.overlaps(period)]
    if not dated and period.grain not in ("day", "week"):
        dated = [other for other in others if other.has_year and other.overlaps(period.plus(-1))]
    return period.near(min(dated, key=lambda each: (_length(each), -each.first.year))) if dated else period


def _length(period: Period) -> int:
    return GRAINS.index(period.grain)


def _within(text: str, span: tuple[int, int], near: Period | None, *, is_prose: bool = False) -> Iterator[Spot]:
    part = NOT_WORDS.sub(lambda found: " " * len(found[0]), text[span[0] : span[1]])
    for mention in mentions_in(part, near):
        (start, end), word = mention.found.span(), mention.found[0]
        is_another_word = (
            word in ("may", "march", "mar")
            or _AFTER_A_VERB.match(part, end)
            or _BEFORE_A_PERSON.search(part[:start][-8:])
        )
        if not (is_prose and mention.is_a_bare_name and is_another_word):
            yield Spot(span[0] + start, span[0] + end, mention.period)


def _in_sql(sql: str, near: Period | None) -> Iterator[Spot]:
    previous = ""
    for token in code_tokens(sql):
        is_title, previous = previous == "as", token.keyword
        if not (token.is_name or token.kind == "string"):
            continue
        for spot in _within(sql, token.inner_span, near):
            if token.is_name:
                yield Spot(spot.start, spot.end, spot.period, is_column=not is_title)
                continue
            column = _COMPARED_COLUMN.search(sql[: token.start + 1][-200:])
            if not (column and _means_something_else(sql[spot.start : spot.end], spot.period, column[1])):
                yield spot
    for found in _DAYS_AS_NUMBERS.finditer(sql):
        if _ABOUT_TIME.search(found[1]):
            yield from _within(sql, found.span(2), near)
    for found in _MONTH_IN_A_PATTERN.finditer(sql):
        yield from _numbered(found, 1, "month")


def _means_something_else(word: str, period: Period, column: str) -> bool:
    """As in Owner = 'April' or Grade = 'Q2'."""
    if not word.isascii() or period.has_year or period.grain == "day" or _ABOUT_TIME.search(column):
        return False
    return period.grain != "month" or bool(_ABOUT_PEOPLE.search(column))


def _numbers(sql: str) -> Iterator[Spot]:
    """Those that are compared with a month, a quarter or a year. The text is read, since a PIVOT has no tree."""
    for grain, heading in HEADINGS.items():
        code = {"month": "%-?m|%Y%m", "year": "%Y"}.get(grain, "%q")
        calls = rf"\b{grain}\s*{_CALL}|\b(?:extract|date_?part)\s*(?=\(\s*'?{grain}\b){_CALL}"
        calls += rf"|\bstrftime\s*(?=\([^']*'(?:{code})'){_CALL}"
        calls += r"|\bsubstr(?:ing)?\([^']*?,\s*6,\s*2\)" if grain == "month" else ""
        aliases = re.findall(rf"""(?i)(?:{calls})\s+as\s+"?(\w+)""", sql)
        subject = rf"""(?:{calls}|"?\b(?:{"|".join([heading, *aliases])})\b"?)(?:::\w+|\s+as\s+\w+\))?"""
        compared = rf"{_OPERATOR}{_NUMBER}|\s+(?:not\s+)?(?:in\s*\([\d\s,']+\)|between\s+{_NUMBER}\s+and\s+{_NUMBER})"
        pattern = rf"(?i){subject}({compared})|(?<![\w.-])({_NUMBER})(?:{_OPERATOR}|\s+as\s+){subject}"
        for found in re.finditer(pattern, sql):
            for number in re.compile(r"\d+").finditer(sql, *found.span(found.lastindex or 0)):
                yield from _numbered(number, 0, grain)


def _numbered(found: re.Match[str], group: int, grain: Grain) -> Iterator[Spot]:
    if len(found[group]) > 2:
        yield from _within(found.string, found.span(group), None)
    elif 1 <= int(found[group]) <= {"month": 12, "quarter": 4}.get(grain, 0):
        yield Spot(*found.span(group), numbered(grain, int(found[group])), is_number=True)


def _date_calls(text: str) -> Iterator[Spot]:
    for found in _DATE_CALL.finditer(text):
        yield from _within(text, found.span(1), None)
