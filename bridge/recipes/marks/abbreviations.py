"""Figures that are a period only because it is the job's, such as the 2504 of total_2504.csv.

The usual ones are marked to follow it. Whatever else could spell it is marked unclear, so that a spelling which
nobody has thought of stops a run rather than mislabels its figures.
"""

import re
from collections.abc import Callable, Iterator

from bridge.queries.sql import tokenize
from bridge.recipes.marks.period_mentions import A_TABLE, NOT_WORDS, all_spots_in, spots_in
from bridge.recipes.periods import MONTHS, Period
from bridge.recipes.recipe import Kind

Marking = tuple[int, int, str]
"""Where a mark starts and ends, and which it is."""

_START, _END = r"(?<!\d)(?<!\d[-./])", r"(?![-./]?\d)"
_TO = r" ?(?:[-–—~～至到]|to) ?"
_FINANCIAL_YEAR = r"(?<![a-z])(?P<unclear>[FC]Y[-_ ']?\d\d)(?!\d)"
_COUNTS_SOMETHING = re.compile(
    r"(?i)(?:(?<![a-z])(?:top|store|shop|room|floor|no|v|rev|version|part|step|page|book|sheet|table|team|line|group"
    r"|class|grade|level|phase|annex|appendix|attachment)|附件|[第前表簿(（])[-_ .]?$"
)
_A_RANK = re.compile(r"(?i)\bover\s*\((?:[^()]|\([^()]*\))*\)\s*[<>=]+\s*$")
_UNIT = re.compile(r"(?i)[-_ ]?(?:[个号楼店名天人组%]|(?:day|week|month)s\b)")
_CLAUSE_EDGE = re.compile(r"(?i)\b(?:select|from|where|and|or|on|having|then|else|end|by|limit|filter|as)\b")
_BETWEEN = re.compile(r"(?i)(\bbetween\s+\S+\s+)and\b")
_COMPARED = re.compile(r"(?i)(?:[=<>]|\bbetween|\bbetween\s+\S+\s+and|\bwhen|\bin\s*[(\[][\d\s,]*)\s*$")
_ABOUT_MONTHS = re.compile(r"(?i)month(?!s)|monat|mth|date|strftime|period|\b(?:mm?|mo|ym)\b|月(?![数薪])|期")
_ANOTHER_MEASURE = re.compile(r"(?i)diff|date_?sub|day|dow|week|hour|quarter|interval|\b(?:count|sum|avg|len\w*)\s*\(")
_TIME_BETWEEN = re.compile(r"(?i)diff|date_?sub|interval|current_date|today|(?:date|期)\W* - ")
_DAY_OF_THE_MONTH = re.compile(r"(?i)\bday(?:ofmonth)?\b|%-?d|\b日\b")
_A_SUM_DIVIDED = re.compile(r"(?i)\b(?:sum|count)\s*\((?:[^()]|\([^()]*\))*\)(?:::\w+)?\s*/\s*$")
_PLAIN_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")


def with_shorthand_marked(kind: Kind, text: str, period: Period) -> str:
    return _marked(kind, text, period, _usual)


def with_the_rest_marked(kind: Kind, text: str, period: Period) -> str:
    """Last of all, once the period and the inputs' names have taken what is theirs."""
    return _marked(kind, text, period, _unclear)


def _marked(kind: Kind, text: str, period: Period, find: Callable[[Kind, str, Period], Iterator[Marking]]) -> str:
    # Marks and options are hidden behind a letter, so that what is beside one does not seem to stand alone.
    visible = NOT_WORDS.sub(lambda found: "x" * len(found[0]), text)
    markings = list[Marking]()
    if kind == "sql":
        for token in tokenize(text):
            if token.is_quoted and A_TABLE.search(token.value):
                start, end = token.inner_span
                markings += [(start + a, start + b, mark) for a, b, mark in find("name", visible[start:end], period)]
                visible = visible[:start] + "x" * (end - start) + visible[end:]
    markings += find(kind, visible, period)
    limit = len(text)
    for start, end, mark in sorted(markings, reverse=True):
        if end <= limit:
            text, limit = f"{text[:start]}${{{mark}:{text[start:end]}}}{text[end:]}", start
    return text


def _usual(kind: Kind, text: str, period: Period) -> Iterator[Marking]:
    if kind in ("sql", "formula"):
        yield from _day_counts(text, period)
    taken = set[int]()
    for pattern in _usual_patterns(kind, text, period):
        for found in re.finditer(pattern, text, re.IGNORECASE):
            if taken.isdisjoint(span := range(*found.span())) and not _is_a_count(text, *found.span()):
                taken.update(span)
                yield from ((*found.span(name), name.rstrip("_")) for name, part in found.groupdict().items() if part)


def _usual_patterns(kind: Kind, text: str, period: Period) -> Iterator[str]:
    """Each group is named for its mark."""
    number, name = period.first.month, MONTHS[period.first.month - 1]
    year, days = f"(?P<year>{period.first:%y})", f"(?P<days>{period.last.day})"
    month, padded, named = f"(?P<month>0?{number})", f"(?P<month>{number:02})", f"(?<![a-z])(?:{name}|{name[:3]})"
    if kind in ("name", "text") and period.has_year:
        yield rf"{_START}{year}(?=[-_ ]?[QH][1-4](?!\d))"
        yield rf"(?<![a-z])[QH][1-4][-_ '’]{year}{_END}"
        # Where a financial year starts is not known, so only a yearly job can tell the next one.
        yield rf"(?<![a-z])[FC]Y[-_ ']?{year}{_END}" if period.grain == "year" else _FINANCIAL_YEAR
        if period.is_longer_than(period.at("month")):
            yield rf"{_START}{year}年(?! ?\d+ ?月)"
    if period.grain != "month":
        return
    if kind == "sql" and period.has_year:
        yield rf"'%y[-./]?%m'[^']*'{year}[-./]?{padded}'"
        yield rf"'%m[-./]?%y'[^']*'{padded}[-./]?{year}'"
    if kind not in ("name", "text"):
        return
    yield rf"{_START}{month}[./]0?1{_TO}(?:(?P<month_>0?{number})[./])?{days}{_END}"
    yield rf"(?:{named}\.? ?|月)0?1(?:st|[日号])?{_TO}{days}(?!\d|th)"
    # In “Nov 26 - Dec 25” and in “due by Dec 25” it is a day.
    if period.has_year and sum(spot.period.grain == "day" for spot in spots_in(kind, text)) < 2:
        yield rf"(?<!\d[- ])(?<!on )(?<!by )(?<!due ){named}[ _]{year}(?!\d|th|,? \d)"
    if kind != "name":
        return
    if period.has_year:
        yield rf"{_START}{year}(?:[-_.](?P<month_>0?{number})|{padded})(?:01|{days})?{_END}"
        yield rf"{_START}{padded}(?:[-_.]?{year}|(?P<period>{period.first.year})){_END}"
    yield rf"{_START}{padded}(?:01|{days}){_END}"
    yield rf"(?<![a-z\d])[MP]{month}{_END}"
    yield rf"(?:^|(?<=[#'])|(?<=[^\d][/\\])){month}(?=$|[/\\!?'](?!\d)|\.[a-z])"
    yield rf"{_START}{month}(?=[-_ .]+{named})"


def _day_counts(text: str, period: Period) -> Iterator[Marking]:
    """The 30 of day(Date) <= 30, and of a daily average."""
    if period.grain in ("day", "week"):
        return
    for found in re.finditer(rf"(?<![\w.'-]){period.days}(?=(?:\.0+)?(?![\w.'-]))", text):
        before, clause = text[: found.start()], _clause_of(text, found.start())
        is_a_last_day = _COMPARED.search(before) and not re.search(r"(?:>=?|<)\s*$", before)
        if not _TIME_BETWEEN.search(clause) and (
            _A_SUM_DIVIDED.search(before) or (is_a_last_day and _DAY_OF_THE_MONTH.search(clause))
        ):
            yield *found.span(), "days"


def _unclear(kind: Kind, text: str, period: Period) -> Iterator[Marking]:
    settled = {at for spot in all_spots_in(kind, text, period) for at in range(spot.start, spot.end)}
    text = text.translate(_PLAIN_DIGITS)
    spans = [found.span() for pattern in _possible(kind, period) for found in re.finditer(f"(?i){pattern}", text)]
    if kind in ("sql", "formula") and period.grain not in ("day", "week", "year"):
        spans += _numbers_in_a_query(text, period)
    for start, end in spans:
        if settled.isdisjoint(range(start, end)) and not _is_a_count(text, start, end):
            yield start, end, "unclear"


def _possible(kind: Kind, period: Period) -> Iterator[str]:
    day, is_name = period.first, kind == "name"
    short = f"{day:%y}" if period.has_year else r"[23]\d"
    year, gap = f"(?:20)?{short}", "[-_./ ]" if is_name else "[-_/]"
    if period.grain == "year":
        yield _FINANCIAL_YEAR
    if period.grain == "month":
        any_day = "(?:[0-3][0-9])?" if is_name else ""
        for each in (period, period.plus(-1), period.plus(-12)):
            its_year, month = f"(?:20)?{each.first:%y}" if period.has_year else year, each.first.month
            yield rf"{_START}{its_year}(?:{gap}0?{month}|{month:02}{any_day}){_END}"
            yield rf"{_START}(?:0?{month}{gap}|{month:02}){its_year}{_END}"
    if period.grain == "month" and is_name:
        yield rf"{_START}(?:0?{day.month}[-_.][0-3]?\d|{day:%m}[0-3]\d|[0-3]\d{day:%m})(?!\d)"
        yield rf"{_START}0?{day.month}{_END}"
        yield from [name for name in [MONTHS[day.month - 1]] if name != "May"]  # As in salesapril.
    if period.grain == "month" and kind == "text":
        yield rf"{_START}0?{day.month}/(?:0?1|{period.last.day}){_END}"
    if period.grain in ("day", "week") and (is_name or kind == "sql"):
        yield rf"{_START}(?:{short})?(?:{day:%m%d}|0?{day.month}{gap}0?{day.day}|{day:%d}{gap}?{day:%m}){_END}"
    if period.grain == "quarter":
        yield rf"(?<![a-z\d]){period.number('quarter')}Q(?:{year})?(?![a-z\d])"
    if period.grain == "year" and is_name:
        yield rf"(?<!\d){short}(?!\d)"


def _numbers_in_a_query(text: str, period: Period) -> Iterator[tuple[int, int]]:
    """A month's number that is compared with something worked out from a date, and what may be its length."""
    months = range(period.first.month, period.last.month + 1)
    for found in re.finditer(r"(?<![\w.])(?<!\d[-/:])\d\d?(?=(?:\.0+)?(?![\w.]|[-/:]\d))", text):
        before, number, clause = text[: found.start()], int(found[0]), _clause_of(text, found.start())
        is_quoted = re.search(r"""['"][-/.%_^]*$""", before) and re.match(r"""[-/.%_$]*['"]""", text[found.end() :])
        is_on_the_left = re.match(r"\s*[=<>]", text[found.end() :]) and not re.search(r"[-+*/%]\s*$", before)
        is_compared = _COMPARED.search(before) or is_on_the_left
        if number in months and not (_ANOTHER_MEASURE.search(clause) or _A_RANK.search(before)):
            is_worked_out = is_quoted and re.search(r"(?i)\w(?<!\bin)\(|::|\[|like", clause)
            if is_worked_out or ((is_quoted or is_compared) and _ABOUT_MONTHS.search(clause)):
                yield found.span()
        elif not _TIME_BETWEEN.search(clause):
            is_a_divisor = number == period.days and before.rstrip().endswith("/")
            if is_a_divisor or (number - period.days in (0, 1) and is_compared and _DAY_OF_THE_MONTH.search(clause)):
                yield found.span()


def _clause_of(sql: str, at: int) -> str:
    """The condition or the column that this place is in."""
    sql = _BETWEEN.sub(r"\1&&&", sql)
    edges = [found.span() for found in _CLAUSE_EDGE.finditer(sql)]
    start = max((end for _, end in edges if end <= at), default=0)
    return sql[start : min((start for start, _ in edges if start > at), default=len(sql))]


def _is_a_count(text: str, start: int, end: int) -> bool:
    """As in “top 4”, “store 2504” or “4个月”."""
    is_a_number = text[start:end].isdecimal()
    return is_a_number and bool(_COUNTS_SOMETHING.search(text[:start][-12:]) or _UNIT.match(text, end))
