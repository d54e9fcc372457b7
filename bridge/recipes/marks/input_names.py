"""The words of an input's name that say whose data it is, such as the North of “Sales North 2025-04.xlsx”."""

import re
from pathlib import PurePosixPath

from bridge.recipes.periods import mentions_in

# These say what kind of file it is, so a title keeps them whatever the next file is called.
_COMMON = re.compile(
    r"(?i)(?<![a-z])(?:sale|report|data|export|summary|total|list|table|sheet|book|file|copy|final|new|raw|input|order"
    r"|invoice|expense|claim|cost|payroll|staff|contract|ledger|budget|stock|inventory|attendance|customer|detail"
    r"|transaction|revenue|payment|daily|weekly|monthly|quarterly|branch|region|store|the|and|for)s?(?![a-z])"
    r"|销售|报表|报告|数据|导出|汇总|合计|明细|清单|名单|台账|副本|最终版?|订单|发票|费用|报销|工资|员工|合同|流水|预算|库存"
    r"|考勤|客户|记录|统计|收入|分公司|门店|[日周月季年]报|[表份]"
)
_WORD = re.compile(r"[A-Z]?[a-z]{2,}(?<=[A-Za-z]{3})|[A-Z]{2,}(?![a-z])|(?<![(\d])\d+|[^\W\x00-\x7f]{2,}")


def words_of(file: str) -> list[str]:
    stem = PurePosixPath(file.replace("\\", "/")).stem
    for mention in reversed(mentions_in(stem)):
        stem = f"{stem[: mention.found.start()]} {stem[mention.found.end() :]}"
    return [word for word in _WORD.findall(_COMMON.sub(" ", stem)) if not _COMMON.fullmatch(word)]


def pattern_for(word: str) -> re.Pattern[str]:
    edge = "0-9" if word.isdecimal() else "a-z" if word.isascii() else r"\0"
    return re.compile(rf"(?i)(?<![{edge}]){re.escape(word)}(?![{edge}])")


def counterpart(word: str, usual: str, given: str) -> str:
    """What stands in the given file's name where `word` stood in the usual one's. If nothing does, the word itself."""
    old, new = words_of(usual), words_of(given)
    gone = [each.casefold() for each in old if each.casefold() not in map(str.casefold, new)]
    come = [each for each in new if each.casefold() not in map(str.casefold, old)]
    gone, come = ([each for each in words if each.isdecimal() == word.isdecimal()] for words in (gone, come))
    if word.casefold() not in gone or not come:
        return word
    if len(gone) == len(come):
        return come[gone.index(word.casefold())]
    return " ".join(come) if len(gone) == 1 else word
