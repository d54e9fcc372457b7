"""The labels on an invoice, and the value that each has, on the tax authority's form or on plain lines."""

import math
import re
from collections.abc import Sequence
from itertools import takewhile

from bridge.invoices.words import Label, Word, Words, as_printed, found_in, rows_of, split_at
from bridge.layout.geometry import Box

_BUYER, _SELLER = "购买方|购货方|购货单位|购方|买方|受票方", "销售方|销货方|销货单位|销方|卖方|开票方"
_TAX_ID = "(?:/?(?:(?:统一)?社会信用代码|[统一社会信用代码/纳税人]*识别号|税号|身份证号码?))+"
# The first that matches counts. A scan may lose the start of a label, or join on a character of the label beside it.
LABELS = {
    "number": "发票号码?|数电票号码|发票编号",
    "serial": r"N[Oo]\.?(?=:?\d{8})",
    "code": "发票代码",
    "date": "开票日期|填开日期|开票时间|开具日期|发票日期",
    "any_date": "日期",
    "buyer": f"(?:(?:{_BUYER})(?:信息)?:?|购)(?:名称|抬头)|发票抬头",
    "seller": f"(?:(?:{_SELLER})(?:信息)?:?|销)名称|填开单位",
    "buyer_tax_id": f"(?:{_BUYER}){_TAX_ID}",
    "seller_tax_id": f"(?:{_SELLER}){_TAX_ID}",
    "buyer_heading": f"(?:{_BUYER})(?:信息)?",
    "seller_heading": f"(?:{_SELLER})(?:信息)?",
    "name": "(?:[买售方信息]|单位|公司)?名称|称(?=:)",
    "tax_id": f"[方信息]?{_TAX_ID}",
    "total": r"价税合计(?:金额)?|含税(?:总?金额|总额|合计)|(?:合计)?金额\(含税\)|\(?小写\)?|小写金额",
    "amount": r"(?:合计)?不含税(?:金额|价)(?:合计|小写)?|(?:合计)?金额\(不含税\)",
    "tax": "合计税额|税额合计|增值税税?额|总税额|其中:?税额",
    "sum": "合计金额|金额合计|总金额|总计",
    "sum_row": "合计",
    "any_amount": "金额",
    "any_tax": "税[额金]",
    "rate": "税率(?:/征收率)?",
    "item": "(?:项目|商品|货物|服务)(?:名称)?(?=:)",
    "fare": "票价|退票费|改签费|差额退款",
    "remark": "备注",
    "other": "地址(?:、电话)?|电话|开户行及账号|开户银?行|开票人|收款人|校验码",
}
# A label may go on with a unit in brackets, or with its English.
_ANY_LABEL = "|".join(f"(?P<{name}>{pattern})" for name, pattern in LABELS.items())
_ANY_LABEL = rf"(?:{_ANY_LABEL})(?:\([^()]{{1,5}}\)(?=:)|\((?:[大小]写|元)\))?(?:[A-Za-z./()]{{2,24}}(?=:))?"
# These also begin other words, as in 购买方地址.
_SHORT = ("any_date", "buyer_heading", "seller_heading", "sum_row", "any_amount", "any_tax", "other")
_JOINED_LABEL = re.compile("(?:购买方|销售方|[购销])?(?:名称:|统一社会信用|纳税人识别号)|填开日期")


class Fields:
    def __init__(self, words: Words, side_labels: Sequence[Box], header: Box | None) -> None:
        """The `side_labels` are those written downwards, and `header` is in the row of the items' headings."""
        self._words, self._side_labels = words, side_labels
        labels = (each for each in words.labels(_ANY_LABEL) if each.is_whole or each.name not in _SHORT)
        self._labels = [each for each in labels if not (header and header.is_level_with(each.box))]
        self._starts = {(each.box.left, each.first.box.y) for each in self._labels}

    def labels(self, *names: str) -> list[Label]:
        """By name in this order, and then from the top down."""
        return [label for name in names for label in self._labels if label.name == name]

    def value(self, labels: Sequence[Label], pattern: str) -> str:
        """Of the first label that has one. It may be printed a little above or below its label."""
        for label in labels:
            level = self._words.level_with(label.box, 1)
            near = [word for word in level if word.box.left >= label.box.right - label.box.height / 2]
            for words in (self.cell(label), *(self._within_cell(label, row) for row in rows_of(near))):
                if found := found_in(words, pattern):
                    return found[0]
        return ""

    def name(self, label: Label, below: Label | None) -> str:
        """A long name takes two lines, before the label `below` it."""
        box, rows = label.box, [self.cell(label)]
        if below and box.height < below.box.y - box.y < box.height * 5:
            near = self._words.between(box.y - box.height, below.box.y - box.height * 0.7)
            taken = {*self._words.level_with(box), *rows[0]}
            others = (word for word in near if word not in taken and word.box.left > box.right - box.height / 2)
            rows += [self._within_cell(label, row) for row in rows_of(others) if self._is_rest_of_name(label, row)]
        rows = sorted(filter(None, rows), key=lambda row: row[0].box.y)
        return as_printed([word for row in rows for word in row]).rstrip("（(，,；;|")

    def cell(self, label: Label) -> list[Word]:
        """What follows the label, or else what is under it."""
        return self._within_cell(label, label.following) or self._under(label)

    def _is_rest_of_name(self, label: Label, row: list[Word]) -> bool:
        """And not the value of another label, such as an address."""
        level = self._words.level_with(row[0].box)
        return not any(label.box.left - 1 <= each.box.left < row[0].box.left for each in level)

    def _under(self, label: Label) -> list[Word]:
        box = label.box
        rows = rows_of(self._words.between(box.bottom, box.bottom + box.height * 2.5))
        if self._side_labels or not rows or any(map(self._starts_label, rows[0])):
            return []
        level = sorted(each.box for each in self._labels if each.box.is_level_with(box))
        if len(level) == len(rows[0]):
            return [rows[0][level.index(box)]]
        row = [word for word in rows[0] if word.box.right > box.left]
        return _adjacent(row) if row and row[0].box.left < box.right else []

    def _within_cell(self, label: Label, row: Sequence[Word]) -> list[Word]:
        """The words of the row as far as the next label. On the official form, a value is close to its own."""
        box = label.box
        beside = (each for each in self._side_labels if abs(each.top - box.y) < box.height * 6)
        limit = min((each.left for each in beside if each.left > box.right), default=math.inf)
        words = [word for word in row if word.box.left < limit]
        if found := _JOINED_LABEL.search("".join(word.text for word in words)):
            words = split_at(words, found.start())[0]
        words = list(takewhile(lambda word: not self._starts_label(word), words))
        if not words or (self._side_labels and words[0].box.left - box.right > box.height * 6):
            return []
        return words if label.name == "total" else _adjacent(words)

    def _starts_label(self, word: Word) -> bool:
        return (word.box.left, word.box.y) in self._starts or bool(re.match("[一-鿿、/]+:", word.text))


def _adjacent(words: Sequence[Word]) -> list[Word]:
    """As far as the first wide gap."""
    edge = words[0].box.right
    for at, word in enumerate(words):
        if word.box.left - edge > word.box.height * 2.5:
            return list(words[:at])
        edge = max(edge, word.box.right)
    return list(words)
