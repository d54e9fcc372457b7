"""What one printed invoice, or one page of it, says."""

import math
import re
from collections.abc import Iterator, Sequence

from bridge.invoices.invoice import Texts, air_fare
from bridge.invoices.words import Label, Word, Words, as_printed, found_in, rows_of, spaced, split_at
from bridge.layout.geometry import Box, bounding_box
from bridge.passages.text import UNSURE, run_on

NUMBER_LABEL, DATE_LABEL = "发票号码|数电票号码", "开票日期|填开日期"
_TITLE = re.compile(
    r"电子发票\(.{2,14}?\)|(?:电子)?(?:普通|专用|统一|通用.{0,4})发票|铁路电子客票|航空运输电子客票|通行费|差额征税"
)
# A scan may lose the start of a label, or join the label beside it on.
_NAME_LABEL = "(?:购买方|销售方|购方|销方|销货单位|购货单位|[购买销售方信息])?名称|称(?=:)"
_ID_LABEL = "[方信息]?(?:[统一社会信用代码/纳税人]*识别号|统一社会信用代码)"
_NEXT_LABEL = re.compile("名称:|统一社会信用|纳税人识别号|填开日期")
_HEADER = "项目名称|货物或应税劳务.{0,3}名称|货物.劳务.名称|服务名称"
_COLUMNS = {"model": "规格型号|车牌号", "unit": "单位", "quantity": "数量", "price": "单价"}
_FIGURE = r"\d[\d,]*\.\d\d"
_MONEY = rf"-?¥?-?{_FIGURE}"
_SUM = rf"{_MONEY}|-?¥-?\d[\d,]*(?:\.\d)?"
_RATE = r"\d\d?(?:\.\d+)?%|免税|不征税|\*+"
_END_OF_ITEM = re.compile(
    rf"(?<![\d.,])(?P<amount>-?{_FIGURE}) ?(?P<rate>{_RATE}|0\.\d+ )? ?(?P<tax>-?{_FIGURE}|\*+|免税)?$"
)
_CAPITALS = "[零壹贰叁肆伍陆柒捌玖拾][零壹贰叁肆伍陆柒捌玖拾佰仟万亿圆元角分整正]+"


class Form:
    def __init__(self, words: Words) -> None:
        self._words, self._vertical = words.without_vertical_labels()
        self._box = bounding_box(word.box for word in words.all)
        self._rows = ["".join(word.text for word in row) for row in rows_of(self._words.all)]
        self._header, self._total = self._words.label(_HEADER), self._words.label("价税合计")
        self._header = self._header if self._header and not self._header.text.endswith(":") else None
        self.title = self._title()
        self.is_list = (
            any(re.search("(?:销售货物|应税劳务|销货).*清单$", row) for row in self._rows[:4]) and not self._total
        )
        self.is_invoice = bool(self._total or re.search("发票|客票", self.title))
        self.is_continuation = any(int(page) > 1 for row in self._rows for page in re.findall(r"第(\d{1,4})页", row))

    def read(self) -> tuple[Texts, list[Texts]]:
        texts = {
            "title": self.title,
            "number": self._value(f"{NUMBER_LABEL}|No|NO", r"^\.?\d{8,20}"),
            "code": self._value("发票代码", r"^\d{10,12}"),
            "date": self._value(DATE_LABEL, r"^\D{0,3}\d[\d年月日./-]{7,}"),
            **dict(self._parties()),
        }
        if self.is_list:
            texts["number"] = next(iter(re.findall(r"号码:?(\d{8,20})", "\n".join(self._rows))), "")
        if "铁路电子客票" in self.title:
            return texts | {"total": self._value("票价|退票费|改签费|差额退款", _MONEY) or self._lone_sum()}, [
                self._trip()
            ]
        if "航空运输" in self.title:
            figures, items = self._air_fare()
            return texts | {"seller": self._name_after(self._words.label("填开单位"), None), **figures}, items
        return texts | dict(self._totals()), list(self._items())

    def _title(self) -> str:
        """It may be spaced out along its row, or be one word that the letters of the tax office's seal run through."""
        above = self._words.between(-math.inf, self._header.box.top if self._header else math.inf)
        texts = ["".join(word.text for word in row) for row in rows_of(above)] + [word.text for word in above]
        return " ".join(dict.fromkeys(_TITLE.findall("\n".join(texts))))

    def _value(self, labels: str | list[Label], pattern: str) -> str:
        """It may be printed a little above or below its label."""
        for label in self._words.labels(labels) if isinstance(labels, str) else labels:
            level = self._words.level_with(label.box, 1)
            near = [word for word in level if word.box.left >= label.box.right - label.box.height / 2]
            for words in (label.following, *rows_of(near)):
                if found := found_in(self._cell(label, words), pattern):
                    return found[0].lstrip(".")
        return ""

    def _parties(self) -> Iterator[tuple[str, str]]:
        names, ids = self._words.labels(_NAME_LABEL), self._words.labels(_ID_LABEL)
        names = [each for each in names if not (self._header and self._header.box.is_level_with(each.box))]
        for party in ("buyer", "seller"):
            name = next((each for each in names if self._party_of(each) == party), None)
            own = (each for each in ids if self._party_of(each) == party and (not name or each.box.y > name.box.top))
            tax_id = next(own, None)
            yield party, self._name_after(name, tax_id)
            yield f"{party}_tax_id", self._value([tax_id] if tax_id else [], "^[0-9A-Za-z*]{6,}")

    def _party_of(self, label: Label) -> str:
        """The seller is below the items on an older invoice, and on the right of a digital one, but for a purchase."""
        if re.match("购.{1,3}名称", label.text) or "客票" in self.title:
            return "buyer"
        if re.match("销.{1,3}名称", label.text) or (
            (divide := self._header or self._total) and label.box.y > divide.box.y
        ):
            return "seller"
        buyer, seller = self._vertical.get("购"), self._vertical.get("销")
        is_swapped = bool(buyer and seller and seller.right < buyer.left - self._box.width / 4)
        is_on_the_right = label.box.left > self._box.left + self._box.width * 0.4
        return "seller" if is_on_the_right != is_swapped else "buyer"

    def _name_after(self, label: Label | None, below: Label | None) -> str:
        """A long name takes two lines, before the label `below` it."""
        if not label:
            return ""
        box, rows = label.box, [label.following]
        if below and box.height < below.box.y - box.y < box.height * 5:
            near = self._words.between(box.y - box.height, below.box.y - box.height * 0.7)
            level = set(self._words.level_with(box))
            others = (word for word in near if word not in level and word.box.left > box.right - box.height / 2)
            rows = sorted(filter(None, [*rows, *rows_of(others)]), key=lambda row: row[0].box.y)
        return as_printed([word for row in rows for word in self._cell(label, row)])

    def _cell(self, label: Label, row: Sequence[Word]) -> list[Word]:
        """The words of the row as far as the next label."""
        beside = (box for box in self._vertical.values() if abs(box.top - label.box.y) < label.box.height * 6)
        limit = min((box.left for box in beside if box.left > label.box.right), default=math.inf)
        words = _adjacent([word for word in row if word.box.left < limit], label.box)
        found = _NEXT_LABEL.search("".join(word.text for word in words))
        return split_at(words, found.start())[0] if found else words

    def _totals(self) -> Iterator[tuple[str, str]]:
        if total := self._total or self._words.label(r"\(?小写"):
            row = self._words.level_with(total.box, 0.9)
            yield "total", next(reversed(found_in(row, _SUM)), "")
            yield "capitals", next(iter(found_in(row, _CAPITALS)), "")
            yield "remark", " ".join(map(as_printed, rows_of(self._words.between(total.box.bottom, math.inf))))
        if sums := self._sum_rows("合计")[-1:]:
            figures = found_in(self._words.level_with(sums[0], 0.9), rf"{_SUM}|\*+|免税|不征税")
            yield from zip(("amount", "tax"), figures, strict=False)

    def _sum_rows(self, label: str) -> list[Box]:
        """Between the items and the total. The two characters of 合计 stand far apart, and a scan may lose either."""
        top = self._header.box.bottom if self._header else -math.inf
        bottom = self._total.box.top - self._total.box.height * 0.4 if self._total else math.inf
        labelled = [each.box for each in self._words.labels(f"(?:{label})(?![一-鿿])") if top < each.box.y < bottom]
        signed = [word.box for word in self._words.between(top, bottom) if "¥" in word.text]
        return labelled or signed

    def _items(self) -> Iterator[Texts]:
        if not (header := self._header):
            return
        ends = [*self._sum_rows("[小合总]计"), *([self._total.box] if self._total else [])]
        bottom = min((box.top - box.height * 0.3 for box in ends), default=math.inf)
        headings = Words(self._words.level_with(header.box, 1))
        columns = {name: label.box for name, pattern in _COLUMNS.items() if (label := headings.label(pattern))}
        start = index.box.right if (index := headings.label("序号")) else -math.inf
        amounts = label.box.left if (label := headings.label("金额")) else header.box.right
        items: list[dict[str, str]] = []
        for row in rows_of(word for word in self._words.between(header.box.bottom, bottom) if word.box.x > start):
            words, figures = _without_figures(row, amounts)
            texts = _by_column(words, header.box, columns)
            if not items or (figures and "amount" in items[-1]):
                items.append({})
            for name, text in (texts | figures).items():  # A row without figures continues the cells above it.
                known = items[-1].get(name, "")
                items[-1][name] = run_on(known, text) if known and name == "name" else known + text
        yield from (item for item in items if "amount" in item)

    def _lone_sum(self) -> str:
        return next(iter(found_in([word for row in rows_of(self._words.all) for word in row], f"¥-?{_FIGURE}")), "")

    def _trip(self) -> Texts:
        text = "\n".join(self._rows)
        trip = re.search(r"(?m)^([一-鿿]+?)站?([A-Z]?\d{1,5})([一-鿿]+?)站?$", text)
        fee = re.search("退票费|改签费", text)
        return {"name": f"铁路{fee[0] if fee else '旅客运输'}" + (f" {trip[2]} {trip[1]}-{trip[3]}" if trip else "")}

    def _air_fare(self) -> tuple[Texts, list[Texts]]:
        """In order: fare, fuel surcharge, rate, tax, levies and total. They are not always under their headings."""
        if not (heading := self._words.label("燃油附加费")):
            return {}, []
        below = rows_of(self._words.between(heading.box.bottom, heading.box.bottom + heading.box.height * 4))
        cells = max((found_in(row, rf"-?{_FIGURE}|{_RATE}") for row in below), key=len, default=[])
        at = next((at for at, cell in enumerate(cells) if "." not in cell or "%" in cell), 0)
        if not at or len(cells) < at + 3:
            return {"total": cells[-1] if cells else ""}, []
        figures, items = air_fare({"rate": cells[at], "tax": cells[at + 1]}, cells[:at], cells[at + 2 : -1])
        return {**figures, "total": cells[-1]}, items


def _adjacent(words: Sequence[Word], label: Box) -> list[Word]:
    """Those that follow the label, as far as the first wide gap."""
    edge, gap = label.right, label.height * 6
    for at, word in enumerate(words):
        if word.box.left - edge > gap:
            return list(words[:at])
        edge, gap = max(edge, word.box.right), label.height * 2.5
    return list(words)


def _without_figures(row: list[Word], column: float) -> tuple[list[Word], dict[str, str]]:
    """A row's other words, and its amount, rate and tax, if it ends with them under their headings."""
    text = spaced([word._replace(printed=word.text) for word in row])
    if not (found := _END_OF_ITEM.search(text)) or row[-1].box.right < column:
        return row, {}
    others, own = split_at(row, len(text[: found.start()].replace(" ", "")))
    if found["tax"] and own[0].box.right < column - own[0].box.height * 2:
        # With no rate and no tax, those two are the price and the amount.
        return row[:-1], {"amount": found["tax"]}
    figures = {name: text.strip() for name, text in found.groupdict().items() if text}
    return others, figures | ({"amount": figures["amount"] + UNSURE} if any(word.is_unsure for word in own) else {})


def _by_column(words: list[Word], names: Box, columns: dict[str, Box]) -> dict[str, str]:
    """A name starts at the left, and may run far beyond its heading. The rest stands near its own."""
    cells: dict[str, list[Word]] = {}
    limit = min((box.left - box.height / 2 for box in columns.values()), default=math.inf)
    for word in words:
        last = cells["name"][-1].box if "name" in cells else None
        is_spaced_out = last and len(word.text) == 1 and word.box.left - last.right < last.height
        if word.box.left < limit and (word.fragment.left < names.right or is_spaced_out):
            cells.setdefault("name", []).append(word)
        elif columns:
            distances = {name: max(box.left - word.box.x, word.box.x - box.right) for name, box in columns.items()}
            cells.setdefault(min(distances, key=distances.__getitem__), []).append(word)
    return {name: as_printed(own) for name, own in cells.items()}
