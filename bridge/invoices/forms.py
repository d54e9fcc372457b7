"""What one printed invoice, or one page of it, says."""

import math
import re
from collections.abc import Sequence

from bridge.invoices.fields import Fields
from bridge.invoices.invoice import Texts, air_fare
from bridge.invoices.items import FIGURE, RATE, header_in, items_under
from bridge.invoices.parties import parties_in
from bridge.invoices.words import Label, Words, as_printed, figures_in, found_in, rows_of
from bridge.layout.geometry import Box, bounding_box

_TITLE = re.compile(
    r"电子发票\(.{2,14}?\)|(?:电子)?(?:普通|专用|通用.{0,4})发票|(?:机动车销售)?统一发票|(?:电子|增值税|数电)发票"
    "|铁路电子客票|航空运输电子客票|通行费|差额征税"
)
_DATE = r"^\D{0,3}\d[\d年月日./-]{7,}"
_MONEY = rf"-?¥?-?{FIGURE}|-?¥-?\d[\d,]*(?:\.\d)?"
_ANY_NUMBER = r"(?<![\d.])-?¥?-?\d[\d,]*(?:\.\d+)?(?![\d.%])"
_NO_TAX = r"\*+|免税|不征税"
_CAPITALS = "[零壹贰叁肆伍陆柒捌玖拾][零壹贰叁肆伍陆柒捌玖拾佰仟万亿圆元角分整正]+"


class Form:
    def __init__(self, words: Words) -> None:
        self._words, self._side_labels = words.without_vertical_labels()
        self._box = bounding_box(word.box for word in words.all)
        self._rows = ["".join(word.text for word in row) for row in rows_of(self._words.all)]
        self._header = header.box if (header := header_in(self._words)) else None
        self._fields = Fields(self._words, list(self._side_labels.values()), self._header)
        self._total = next((label.box for label in self._fields.labels("total")), None)
        self.title = self._title()
        self.starts_with_title = any(map(_TITLE.search, self._rows[:3]))
        self.is_list = (
            any(re.search("(?:销售货物|应税劳务|销货).*清单$", row) for row in self._rows[:4]) and not self._total
        )
        self.is_invoice = bool(self._total or re.search("发票|客票", self.title))
        self.is_continuation = any(int(page) > 1 for row in self._rows for page in re.findall(r"第(\d{1,4})页", row))

    def read(self) -> tuple[Texts, list[Texts]]:
        fields = self._fields
        texts = {
            "title": self.title,
            "number": fields.value(fields.labels("number", "serial"), r"^\d{6,20}"),
            "code": fields.value(fields.labels("code"), r"^\d{10,12}"),
            "date": fields.value(fields.labels("date", "any_date"), _DATE),
            **dict(parties_in(fields, self._side_labels, self._usual_party)),
        }
        if self.is_list:
            texts["number"] = next(iter(re.findall(r"号码:?(\d{8,20})", "\n".join(self._rows))), "")
        if "铁路电子客票" in self.title:
            return texts | {"total": self._fare()}, [self._trip()]
        if "航空运输" in self.title:
            figures, items = self._air_fare()
            return texts | {"total": self._figure(fields.labels("total", "sum_row")), **figures}, items
        texts |= self._sums()
        return texts | {"capitals": self._capitals(), "remark": self._remark()}, self._items(texts)

    def _title(self) -> str:
        """It may be spaced out along its row, or be one word that the letters of the tax office's seal run through."""
        above = self._words.between(-math.inf, self._header.top if self._header else math.inf)
        texts = ["".join(word.text for word in row) for row in rows_of(above)] + [word.text for word in above]
        return " ".join(dict.fromkeys(_TITLE.findall("\n".join(texts))))

    def _usual_party(self, label: Box) -> str:
        """The seller is below the items on an older invoice, and on the right of a digital one."""
        is_below = (divide := self._header or self._total) and label.y > divide.y
        is_on_the_right = label.left > self._box.left + self._box.width * 0.4
        return "seller" if (is_below or is_on_the_right) and "客票" not in self.title else "buyer"

    def _sums(self) -> dict[str, str]:
        labels = self._fields.labels
        total, summed = self._figure(labels("total")), self._figure(labels("sum"))
        if not total and self._total and self._side_labels:
            total = next(reversed(figures_in(self._words.level_with(self._total, 0.9), _MONEY)), "")
        row = self._sum_row()
        if len(row) > 1:  # Labels count for less, since a remark may quote other figures.
            return {"amount": row[0], "tax": row[1], "total": total or summed}
        amount = self._figure(labels("amount") + self._of_whole_invoice("any_amount"))
        tax = self._figure(labels("tax") + self._of_whole_invoice("any_tax"), f"{_ANY_NUMBER}|^(?:{_NO_TAX})")
        # 合计 is the amount on the official form, but people also write it for the total.
        summed = summed or next(iter(row), "") or self._figure(labels("sum_row"))
        if not total and amount and summed != amount:
            return {"amount": amount, "tax": tax, "total": summed}
        return {"amount": amount or summed if summed in (total, "") else summed, "tax": tax, "total": total}

    def _figure(self, labels: Sequence[Label], pattern: str = _ANY_NUMBER) -> str:
        return next((figure for label in labels for figure in figures_in(self._fields.cell(label), pattern)), "")

    def _of_whole_invoice(self, name: str) -> list[Label]:
        """Where each item has such a label, none is the invoice's."""
        labels = self._fields.labels(name)
        above = [each for each in labels if self._total and each.box.top < self._total.bottom] or labels
        return above if len(above) == 1 else []

    def _sum_row(self) -> list[str]:
        if not (boxes := self._sum_rows("合计")):
            return []
        left = min(box.left for box in boxes)
        row = [word for word in self._words.level_with(boxes[-1], 0.9) if word.box.right > left]
        if self._total and not figures_in(row, _ANY_NUMBER):  # Each may be on a line of its own.
            row = [word for each in rows_of(self._words.between(boxes[-1].bottom, self._total.top)) for word in each]
        return figures_in(row, f"{_MONEY}|{_NO_TAX}") or figures_in(row, _ANY_NUMBER)[-2:]

    def _sum_rows(self, label: str) -> list[Box]:
        """Between the items and the total. The two characters of 合计 stand far apart, and a scan may lose either."""
        top = self._header.bottom if self._header else -math.inf
        bottom = self._total.top - self._total.height * 0.4 if self._total else math.inf
        labels = self._words.labels(f"{label}(?![一-鿿])|{label}(?=金额.*税额)")
        labelled = [each.box for each in labels if top < each.box.y < bottom]
        rows = rows_of(self._words.between(top, bottom))
        unlabelled = (row for row in rows if re.fullmatch(r"[合计]?-?¥[-¥\d,.*]+", "".join(word.text for word in row)))
        return labelled or [bounding_box(word.box for word in row) for row in unlabelled if self._header]

    def _capitals(self) -> str:
        labels = self._fields.labels("total", "sum") + self._words.labels(r"\(?大写")
        rows = (self._words.level_with(label.box, 0.9) for label in labels)
        return next((capitals for row in rows for capitals in found_in(row, _CAPITALS)), "")

    def _remark(self) -> str:
        top = min((label.box.top for label in self._fields.labels("total", "remark")), default=math.inf)
        return " ".join(map(as_printed, rows_of(self._words.between(top, math.inf))))

    def _items(self, sums: Texts) -> list[Texts]:
        fields = self._fields
        if self._header:
            labels = fields.labels("total", "sum", "amount", "tax", "any_amount")
            ends = [*self._sum_rows("[小合总]计"), *(each.box for each in labels if each.box.y > self._header.y)]
            bottom = min((box.top - box.height * 0.3 for box in ends), default=math.inf)
            return list(items_under(self._header, bottom, self._words))
        items: list[Texts] = [{"name": fields.name(label, None)} for label in fields.labels("item")]
        if len(items) < 2 and len(rates := fields.labels("rate")) == 1:
            figures = {"amount": sums["amount"], "rate": fields.value(rates, f"^(?:{RATE})"), "tax": sums["tax"]}
            return [{**(items[0] if items else {}), **figures}]
        return items

    def _fare(self) -> str:
        """The sum may be on another line than its label."""
        signed = (figure for row in rows_of(self._words.all) for figure in found_in(row, f"¥-?{FIGURE}"))
        return self._fields.value(self._fields.labels("fare", "total"), _MONEY) or next(signed, "")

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
        cells = max((found_in(row, rf"-?{FIGURE}|{RATE}") for row in below), key=len, default=[])
        at = next((at for at, cell in enumerate(cells) if "." not in cell or "%" in cell), 0)
        if not at or len(cells) < at + 3:
            return {"total": cells[-1]} if cells else {}, []
        figures, items = air_fare({"rate": cells[at], "tax": cells[at + 1]}, cells[:at], cells[at + 2 : -1])
        return {**figures, "total": cells[-1]}, items
