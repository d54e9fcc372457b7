"""What a cell holds, as far as its shape tells, and its text where that is drawn in pieces."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from bridge.layout.geometry import Fragment, Line, Seam, lines_of, merged
from bridge.passages.text import CJK, UNSURE, run_on

Kind = Literal["money", "number", "date", "text", ""]
"""Money is any number with decimals or separators. Long codes are text, and a dash is nothing."""

AMOUNTS = ("money", "number")
SUFFIX = r"(?i:[CD]R|DB|OD)\.?|[CD借贷元%)€]"
_SIGN = r"(?:[A-Z]{0,2}\$|[¥￥€£]|RMB|CNY|USD|EUR|GBP|HKD)"
_BEFORE, _AFTER = rf"(?:[-+−–(（] ?)?(?:{_SIGN} *)?[-+−(]?", rf"[-)）]?(?: ?(?:{SUFFIX}|{_SIGN}))?[*⁰¹²³⁴-⁹]*"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}\.?"
_TIME = r"\d\d?:\d\d(?::\d\d)?"
DATE = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}|(?:\d{4}|\d\d?)[-/]\d\d?|20\d\d[01]\d[0-3]\d"
    rf"|(?:\d{{4}} ?年 ?)?\d\d? ?月(?: ?\d\d? ?日)?|\d\d?[- ]?{_MONTH}(?:[- ]?(?:\d\d){{1,2}})?"
    rf"|{_MONTH} ?\d\d?(?:,? \d{{4}})?)(?: ?{_TIME})?"
)
MONEY = rf"{_BEFORE}(?:\d{{1,3}}(?:[,.' ]\d{{3}})+(?:[.,]\d+)?|\d*[.,]\d+){_AFTER}"
_KINDS = re.compile(
    rf"(?P<date>{DATE}|(?:19|20)\d\d)|(?P<money>{MONEY})|(?P<number>{_BEFORE}\d{{1,9}}{_AFTER})|(?:{_SIGN} *)?[-–—]*"
)
_WITH_CENTS = re.compile(rf"{_BEFORE}(?:\d{{1,3}}(?:,\d{{3}})+|\d+)\.\d\d{_AFTER}")
_PART_OF_AN_AMOUNT = re.compile(rf"{_BEFORE}[\d,.]*{_AFTER}")
_CODE = re.compile(r"[-+(¥￥$£€]*[\dA-Z,.*/-]*[\d*][,.)-]?")
_WHOLE = re.compile(rf"\d{{4}}[-/.]\d\d[-/.]\d\d|\d\d[-/.]\d\d[-/.]\d{{4}}|{_WITH_CENTS.pattern}")
_UNIT = re.compile(rf"[万亿千百]*元|[万亿%)]|(?:{SUFFIX})(?: |$)|$")
_BEFORE_ANOTHER_CELL = re.compile(rf"[-+\d,]+\.\d\d(?:\[\?\])?(?= ?[{CJK}]| \d{{8}}|\d{{16}})")
_LEADER = re.compile(r" ?(?:(?:[.·] ?){4,}|(?:… ?){2,}\.*)")
_SIGN_AT_END = re.compile(r"(?:^|(?<=[\d)—–-]) +)((?:[A-Z]{0,2}\$|[¥￥£]|^€)\(?)$")


@lru_cache(maxsize=2**12)
def kind_of(text: str) -> Kind:
    found = _KINDS.fullmatch(text.replace(UNSURE, "").replace("~~", ""))
    return (found.lastgroup or "") if found else "text"  # type: ignore[return-value]


def usual_kind(texts: Iterable[str]) -> Kind:
    """Of a column. Amounts may be written with and without decimals."""
    kinds = Counter(filter(None, map(kind_of, texts)))
    if kinds["money"] + kinds["number"] > kinds.total() * 0.6:
        return "money" if kinds["money"] else "number"
    return "date" if kinds["date"] >= kinds.total() / 2 > 0 else "text" if kinds else ""


def amounts_in(line: Line) -> list[Fragment]:
    return [fragment for fragment in line.fragments if kind_of(fragment.text) in AMOUNTS]


def as_cells(line: Line) -> Line:
    """Without the dots that lead to a figure, and with each amount in a fragment of its own, sign and all."""
    fragments = line.fragments
    if _LEADER.search(line.text):
        parts = [part for fragment in fragments for part in _without_leader(fragment)]
        fragments = parts if parts and kind_of(parts[-1].text) != "text" else fragments
    fragments = [part for fragment in fragments for part in _with_amount_apart(fragment, len(fragments) > 2)]
    cells = fragments[:1]
    for fragment in fragments[1:]:
        if (sign := _SIGN_AT_END.search(cells[-1].text)) and kind_of(fragment.text) != "text":
            before = cells.pop()
            cells += [before.part(0, sign.start())] if sign.start() else []
            fragment = replace(fragment, text=sign[1] + fragment.text, seams=())
        cells.append(fragment)
    return Line(cells, line.box)


def _with_amount_apart(fragment: Fragment, is_in_a_row: bool) -> list[Fragment]:
    """An amount is set to the right of its cell, and so nearly touches the next."""
    seams = list(fragment.seams[:3]) if fragment.seams and kind_of(fragment.text) == "text" else []
    if is_in_a_row and (found := _BEFORE_ANOTHER_CELL.match(fragment.text)):  # A scan has no seams.
        seams.append(Seam(found.end(), x := fragment.x_at(found.end()), x + fragment.box.height / 4))
    for seam in seams if fragment.text[0] in "0123456789-+−($¥￥£€" else ():
        amount, rest = fragment.cut(seam)
        are_figures = is_in_a_row and kind_of(amount.text) in AMOUNTS and kind_of(rest.text) in (*AMOUNTS, "date")
        if are_figures or (has_cents(amount.text) and not _UNIT.match(rest.text)):
            return [amount, *_with_amount_apart(rest, is_in_a_row)]
    return [fragment]


def _without_leader(fragment: Fragment) -> list[Fragment]:
    if not (leader := _LEADER.search(fragment.text)):
        return [fragment]
    before, after = fragment.part(0, leader.start()), fragment.part(leader.end(), len(fragment.text))
    return [part for part in (before, *_without_leader(after)) if part.text.strip(". ")]


def is_broken_amount(above: Fragment, below: Fragment, room: float) -> bool:
    """An amount that is too long for its cell is broken anywhere, even after its sign."""
    longer, height = above if above.text[-1].isdigit() or above.text[1:] else below, below.box.height
    is_next = 0 < below.box.y - above.box.y < height * 1.6 and longer.box.width + height > room
    return is_next and bool(_PART_OF_AN_AMOUNT.fullmatch(above.text)) and has_cents(above.text + below.text)


def has_cents(text: str) -> bool:
    return bool(_WITH_CENTS.fullmatch(text.removesuffix(UNSURE)))


def text_of(cell: list[Fragment], room: float) -> str:
    """A code that is too long for its cell is broken anywhere, and so gets no space."""
    if len(cell) == 1:
        return cell[0].text
    lines = [merged(line.fragments) for line in lines_of(cell)]
    text = lines[0].text if lines else ""
    for above, line in pairwise(lines):
        is_broken = _CODE.fullmatch(above.text.replace(UNSURE, "")) and above.box.width + above.box.height > room
        is_rest = not _WHOLE.fullmatch(text) and not re.search("[a-z :]", line.text)
        text = text + line.text if is_broken and is_rest else run_on(text, line.text)
    return text
