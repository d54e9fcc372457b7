"""The balances and totals that the text around a table states."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from bridge.cells.numerals import read_numeral
from bridge.cells.values import as_text
from bridge.passages.text import UNSURE
from bridge.tables.statements.entries import CLOSING, OPENING, Entry
from bridge.tables.totals.rows import MILLIONTHS

Kind = Literal["opening", "closing", "movement", "total"]

_DIRECTION = "(?:收入|支出|[借贷]方|存入|支取|转[入出])"
_FLOW = "(?:money|paid|payments) (?:in|out)"
_LABELS: dict[Kind, str] = {
    "opening": OPENING,
    "closing": CLOSING,
    "movement": (
        rf"{_DIRECTION}(?:发生额|金额|交易)?(?:[合总累]计|总金?额|算术合计)|(?:[合总]计|总){_DIRECTION}|[借贷]方发生额"
        rf"|total (?:of )?(?:credits?|debits?|deposits|withdrawals|receipts|{_FLOW})|\b{_FLOW}(?=[\s:£$€]+\d)"
    ),
    "total": r"[合总共]计|总金?额|\btotal\b",
}
_LABEL = re.compile("(?i)" + "|".join(f"(?P<{kind}>{words})" for kind, words in _LABELS.items()))
_OF_A_PART = re.compile(r"(?i)(?:[本当][页日]|page|daily)\W?\w{0,2}$")
# With cents, or else straight after its label, so that no date or count is taken for it.
_FIGURE = re.compile(
    r"(?:.{0,40}?(?<![\d.,])(?=\d[\d.,]*[.,]\d\d(?![.,]?\d))|[\s:：¥￥$£€-]*)(?P<digits>(?>\d[\d.,]*\d|\d))"
    r"(?!\s*[万亿千笔条年月/%]|-\d|\s*(?i:[km]\b|items?|million|thousand|[adfjmnos][a-z]{2,8} \d{4}))"
)
_TOTAL_LINE = re.compile(
    r"(?i)(?:(?:grand )?total(?: (?!due|payable|incl|with|to\b)[a-z]+){0,2}"
    r"|(?:共\s?\d+\s?[笔项条]\W*)?\w{0,2}[合总]计(?:金额)?(?<!价税合计))"
    r"[\s:：]*(?:[A-Z]{3}|人民币)?[\s¥￥$£€(-]*(?P<digits>\d[\d.,]+\d)[\s元€).。]*"
)


class Stated(NamedTuple):
    kind: Kind
    text: str
    size: int
    """In millionths, and without its sign, which statements write in too many ways."""
    is_unsure: bool


def stated_in(rows: Sequence[Sequence[str]]) -> list[Stated]:
    """A figure follows its label, or stands under it."""
    stacked = (
        f"{label} {cell}"
        for labels, cells in pairwise(rows)
        if len(labels) == len(cells) > 1 and not any(map(str.isdecimal, "".join(labels)))
        for label, cell in zip(labels, cells, strict=True)
    )
    return [each for text in (*map(" ".join, rows), *stacked) for each in _stated(text)]


def stated_by(entry: Entry, kind: Kind) -> Iterator[Stated]:
    """What a row of the table itself states."""
    return (
        Stated(kind, as_text(entry.cell(at)), abs(size), is_unsure=False) for at, size in entry.figures.items() if size
    )


def total_in(line: str) -> list[Stated]:
    """Each reading of the figure in a line that gives a total and says nothing else. A small one is a count."""
    found = _TOTAL_LINE.fullmatch(line)
    return list(_readings("total", found["digits"], is_unsure=False)) if found else []


def _readings(kind: Kind, digits: str, *, is_unsure: bool) -> Iterator[Stated]:
    return (Stated(kind, digits, int(number * MILLIONTHS), is_unsure) for number in read_numeral(digits).values())


def _stated(text: str) -> Iterator[Stated]:
    labels = list(_LABEL.finditer(text))
    for label, end in zip(labels, [*(each.start() for each in labels[1:]), len(text)], strict=False):
        found = _FIGURE.match(text, label.end(), end)
        if found and not _OF_A_PART.search(text[max(label.start() - 10, 0) : label.start()]):
            kind, is_unsure = next(kind for kind in _LABELS if label[kind]), text.startswith(UNSURE, found.end())
            yield from _readings(kind, found["digits"], is_unsure=is_unsure)
