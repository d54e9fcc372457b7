"""What a row's words say of it. They are a first guess, which the arithmetic then confirms or overturns."""

import re
from functools import lru_cache
from typing import Literal

from bridge.cells.recognition import kind_of
from bridge.cells.values import as_text
from bridge.tables.blocks import BlockColumn, Line

_MENTIONS = ("计", "計", "总", "total", "sum", "gesamt", "均", "最", "average", "avg", "其中", "which", "页", "forward")
_SUMMARY_MENTIONS = (
    *("均", "最", "率", "人数", "中位", "标准", "全部", "所有"),
    *("av", "me", "max", "min", "est", "count", "std", "rate", "all"),
)
_GAP = "[ \xa0\u3000]"
_WORD = rf"(?:[合总總小共累]{_GAP}*[计計]|总合计|汇总|总和|(?:grand{_GAP}|sub(?:-|{_GAP})?)?totals?)"
_LABEL = rf"(?:(?:本[页月年期日])?{_WORD}(?:金额)?|sum|summe|gesamt)"
_GROUP_WORD = rf"(?:[合总總小][计計]|{_GAP}汇总|{_GAP}(?:sub)?total)"
_ASIDE = rf"{_GAP}*(?:[(（].*[)）])?{_GAP}*[:：]?"
_STATISTIC = r"(?:平均|最[高低大小])[分值]|总(?:金?额|数量?|人数)"
_TOTAL = re.compile(rf"(?i){_LABEL}{_ASIDE}")
_GROUP_TOTAL = re.compile(rf"(?i)(?P<group>.+){_GROUP_WORD}{_ASIDE}|(?:sub)?total (?:for|of) .+")
_MAYBE_TOTAL = re.compile(rf"(?i)(?:{_WORD}|average|avg)(?![a-z])|{_STATISTIC}|平均$")
_CARRIED = r"[过转接承][次下前上]页|(?:balance |amount )?(?:(?:carried|brought) forward|[bc]/f(?:wd)?)"
_PART = r"[-–(（]? ?(?:其中|of which|thereof|incl\.|including)"
_SUMMABLE = ("number", "time", "duration", "error")
# Every label above has one of these, in any letter case, at its start or further on. They are for RE2.
STARTS_A_TOTAL = rf"(?:(?:{_LABEL}|average|avg)(?:[^a-z\n]|$)|平均|{_STATISTIC}|{_CARRIED}|{_PART})"
ENDS_A_TOTAL = _GROUP_WORD

Label = Literal["total", "carried", "part", "statistic", "maybe total", "result", "maybe statistic"]
# Not compiled here, since most tables never need them.
_LABELS: dict[Label, str] = {
    "total": (rf"(?i)(?:{_LABEL}|.+[合总總小][计計]){_ASIDE}"),
    "carried": (rf"(?i)(?:{_CARRIED}){_ASIDE}"),
    "part": (rf"(?i){_PART}.+"),
    "statistic": (
        rf"(?i)(?:.{{0,4}}(?:平均[分值数]?|均分|最[高低大小][分值]|中位数|标准差)"
        rf"|(?:\w+ )?(?:average|avg\.?)|mean|median){_ASIDE}"
    ),
    "maybe total": (rf"(?i){_WORD}(?![a-z]).*|总(?:金?额|数量?|人数).*|.+(?:{_GROUP_WORD}|累计|总额){_ASIDE}"),
    "result": (
        r"(?i)(?:.*\b(?:due|payable|to pay)|net(?: \w+)?|overall|altogether|all(?: \w+)?"
        rf"|[应实][付收发].*|全.|(?:全部|所有).{{2,3}}){_ASIDE}"
    ),
    "maybe statistic": (
        rf"(?i)(?:.{{0,6}}(?:率|人数|最高|最低)|m(?:ax|in)(?:imum)?|highest|lowest|count|std ?dev|\w+ rate){_ASIDE}"
    ),
}
CUMULATIVE = re.compile(r"(?i)累.?[计計]|\bytd\b|to date|cumulative")
OF_A_GROUP = re.compile(r"(?i)小.?[计計]|sub|本[页月日期季]|.[合总]计|\w (?<!grand )total|total (?:for|of)")
MAY_NAME_A_FIRM = re.compile(r"(?i)total|sum")


@lru_cache(maxsize=4096)
def label_of(text: str) -> Label | None:
    return next((label for label, pattern in _LABELS.items() if re.fullmatch(pattern, text)), None)


def may_name_a_summary(text: str) -> bool:
    return any(map(text.lower().__contains__, _SUMMARY_MENTIONS)) and label_of(text) is not None


def judge(line: Line, above: Line | None) -> Literal["total", "doubtful"] | None:
    """A total has a label such as 合计, no value before it and only numbers after it; a firm named Total has more."""
    if not _mentions_total("".join([cell for cell in line.cells if type(cell) is str])):
        return None
    values = line.values
    labels = {at: str(cell) for at, cell in line.filled.items() if at not in values and str(cell).strip("-–—/")}
    if not labels:
        return None
    place, label = max(labels.items())
    are_sums = all(kind_of(cell) in _SUMMABLE for cell in values.values())
    only_sums, is_alone = are_sums and all(at > place for at in values), len(labels) == 1
    heading = labels.get(min(line.filled), "")
    if _TOTAL.fullmatch(heading) and not heading.isascii():
        return "total"  # Nothing else is called 合计, and the amount is often repeated in words beside it.
    if is_alone and are_sums and _TOTAL.fullmatch(label) and (not label.isascii() or label.endswith(":")):
        return "total"  # An amount's column comes first, or a running number was filled down one row too far.
    if only_sums and (values or is_alone) and _TOTAL.fullmatch(label):
        return "total"
    if values and is_alone and ((grouped := _GROUP_TOTAL.fullmatch(label)) or _MAYBE_TOTAL.match(label)):
        is_sure = _leaves_gaps(line, above) or (grouped and _names_a_group(grouped, above))
        return "total" if only_sums and is_sure else "doubtful"
    return "doubtful" if values and any(map(_TOTAL.fullmatch, labels.values())) else None


def _names_a_group(label: re.Match[str], above: Line | None) -> bool:
    """East Total follows a row of East. Colgate Total is a toothpaste."""
    may_be_a_name = label["group"] and re.search(r"(?i)\stotal$", label[0])
    return not may_be_a_name or bool(above and label["group"] in map(as_text, above.cells))


def _leaves_gaps(line: Line, above: Line | None) -> bool:
    """Before its first number, where a record has a name or a date."""
    return bool(above and any(at < min(line.values) for at in above.filled.keys() - line.filled.keys()))


def telling_labels(block_column: BlockColumn) -> list[str]:
    """Its texts that may label something other than a record."""
    if not _mentions_total(block_column.joined):
        return []
    tests = (
        _TOTAL.fullmatch,
        _GROUP_TOTAL.fullmatch,
        _MAYBE_TOTAL.match,
        re.compile(_LABELS["carried"]).fullmatch,
        re.compile(_LABELS["part"]).fullmatch,
    )
    return [text for test in tests for text in filter(test, block_column.texts)]


def _mentions_total(text: str) -> bool:
    return any(map(text.lower().__contains__, _MENTIONS))


def is_subcode(code: str, parent: str) -> bool:
    """1002.01 and 100201 are under 1002, but 10 is not under 1."""
    if not (parent[-1:].isdigit() and len(code) > len(parent) and code.startswith(parent)):
        return False
    return code[len(parent)] in ".-" or (len(parent) > 2 and code.isdigit())
