"""Bank statements, bills and reports as PDFs, each with its true rows. A seed gives the same one every time."""

import io
import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from reportlab.lib.pagesizes import A4, landscape
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from tests.support.documents import SONG

# A column is its heading, its width in ems and what its cells hold. A newline in a heading breaks it there.
FORMS = {
    "招商银行": "记账日期\nDate:6:{day}|货币\nCurrency:5:CNY|交易金额\nAmount:7:{signed}|联机余额\nBalance:7:{balance}"
    "|交易摘要\nTransaction Type:9:{kind}|对手信息\nCounter Party:12:{party}",
    "工商银行": "交易日期:6:{day}\n{time}|账号:11:{account}|币种:4:人民币|摘要:6:{kind}|收入/支出金额:8:{plus}"
    "|余额:7:{balance}|对方户名:10:{party}|渠道:5:网上银行",
    "建设银行": "序号:3:{number}|摘要:6:{kind}|交易日期:6:{day:%Y%m%d}|借方发生额:7:{paid}|贷方发生额:7:{received}"
    "|账户余额:7:{balance}|附言:8:{remark}|对方户名:11:{party}",
    "支付宝": "收/支:3:{way}|交易对方:9:{party}|商品说明:9:{remark}|收/付款方式:7:余额宝|金额:6:{amount}"
    "|交易订单号:9:{order}|交易时间:6:{day}\n{time}",
    "微信": "交易单号:9:{order}|交易时间:6:{day}\n{time}|交易类型:6:{kind}|收/支/其他:6:{way}|交易方式:5:零钱"
    "|金额(元):6:{amount}|交易对方:10:{party}",
    "uk": "Date:6:{new_day}|Description:18:{details}|Paid out:7:{paid}|Paid in:7:{received}|Balance:7:{balance}",
    "us": "Posting\nDate:6:{day:%m/%d/%Y}|Description:20:{details}|Deposits/\nCredits:7:{received}"
    "|Withdrawals/\nDebits:7:{paid}|Ending daily\nbalance:8:{balance}",
    "ledger": "Date:6:{day:%d/%m/%Y}|Ref:4:{number:05}|Particulars:16:{details}|Amount:8:{suffixed}"
    "|Balance:8:{balance} CR",
    "prices": "Code:5:A-{number:03}|Item:20:{details}|Unit:3:each|Price:7:${amount}",
    "report": "项目:14:{party}|附注:3:{note}|本期金额:8:{amount}|上期金额:8:{bracketed}",
}
RULES = ("grid", "rows", "columns", "bands", "header", "none")
_AMOUNTS = re.compile("signed|balance|plus|paid|received|amount|suffixed|bracketed")
_KINDS = ("转账汇款", "快捷支付", "代发工资", "账户结息", "银联消费", "跨行转出手续费")
_PARTIES = (
    "张伟",
    "李娜",
    "美团",
    "国网上海市电力公司",
    "北京华信恒远科技发展有限公司",
    "深圳市前海联合供应链管理有限公司华南分公司",
)
_REMARKS = ("", "", "货款", "房租", "差旅费报销", "第三季度办公用品及耗材采购尾款")
_DETAILS = (
    *("Salary", "Interest", "Card payment to Hill Grocers", "Direct debit Northern Water", "Cash withdrawal"),
    "Transfer from Wright and Daughters Limited for invoice 20417",
    "Standing order to Riverside Property Management quarterly service charge and ground rent",
)
_MARGIN = 40


@dataclass(frozen=True)
class Look:
    form: str
    rules: str
    size: float
    padding: float  # In ems, on each side of a cell.
    spacing: float  # In ems, between rows.
    headings: str  # Set to the left, to the centre, or like their cells.
    is_centred: bool  # Whether a short cell stands in the middle of a tall row.
    repeats_header: bool
    repeats_account: bool
    has_caption: bool
    has_watermark: bool
    mirror: float  # How far even pages are shifted.


@dataclass(frozen=True)
class Statement:
    pdf: bytes
    header: list[str]
    rows: list[list[str]]
    """As printed, without the header. A cell that wraps is whole."""
    amounts: list[Decimal]
    """Of each row. Money paid out is negative."""
    opening: Decimal
    closing: Decimal
    pages: int
    look: Look


def statement(seed, rows=60, font=None, **look):
    """What `look` does not set, of the fields of Look, is left to the seed. `font` is one that reportlab knows."""
    random = Random(seed)
    chosen = Look(
        *(random.choice(each) for each in (list(FORMS), RULES, (8, 9, 10), (0.3, 0.5, 0.8), (0.3, 0.6, 1))),
        random.choice(("left", "centre", "cells")),
        *(random.random() < chance for chance in (0.4, 0.6, 0.5, 0.3, 0.3)),
        random.choice((0, 0, 18)),
    )
    chosen = replace(chosen, **look)
    header, widths, patterns = zip(*(column.split(":", 2) for column in FORMS[chosen.form].split("|")), strict=True)
    opening = Decimal(random.randrange(2_000_000, 9_000_000)) / 100
    records = list(_records(random, rows, opening))
    cells = [[pattern.format(**record) for pattern in patterns] for record in records]
    amounts = [record["change"] for record in records]
    closing = opening + sum(amounts)
    printer = _Printer(chosen, header, [int(width) for width in widths], patterns, font)
    pdf = printer.print(cells, opening, closing)
    header, *cells = [[cell.replace("\n", " ") for cell in row] for row in (header, *cells)]
    return Statement(pdf, header, cells, amounts, opening, closing, printer.pages, chosen)


def _records(random, count, balance):
    day, last = date(2025, 1, 2), None
    for number in range(1, count + 1):
        size = Decimal(random.randrange(1, 10 ** random.randint(3, 6))) / 100
        is_paid = random.random() < 0.6 and size < balance
        change, amount = -size if is_paid else size, f"{size:,.2f}"
        balance += change
        day += timedelta(random.random() < 0.4)
        yield {
            "number": number,
            "day": day,
            "new_day": "" if day == last else f"{day:%d %b %y}",
            "change": change,
            "time": f"{random.randrange(24):02}:{random.randrange(60):02}:{random.randrange(60):02}",
            "amount": amount,
            "signed": f"{change:,.2f}",
            "plus": f"{change:+,.2f}",
            "balance": f"{balance:,.2f}",
            "paid": amount if is_paid else "",
            "received": "" if is_paid else amount,
            "suffixed": f"{amount} {'DR' if is_paid else 'CR'}",
            "bracketed": f"({amount})" if is_paid else amount,
            "way": "支出" if is_paid else "收入",
            "note": random.choice(("", str(number))),
            "kind": random.choice(_KINDS),
            "party": random.choice(_PARTIES),
            "remark": random.choice(_REMARKS),
            "details": random.choice(_DETAILS),
            "account": "6222021001116245702",
            "order": f"{day:%Y%m%d}{random.randrange(10**20):020}",
        }
        last = day


class _Printer:
    def __init__(self, look, header, widths, patterns, font):
        self.look, self.header, self.pages = look, header, 0
        self.is_chinese = not "".join(header).isascii()
        self.font = font or (SONG if self.is_chinese else "Helvetica")
        self.widths = [(width + 2 * look.padding) * look.size for width in widths]
        self.aligns = ["right" if _AMOUNTS.search(pattern) else "left" for pattern in patterns]
        self.paper = A4 if sum(self.widths) + look.mirror < A4[0] - 2 * _MARGIN else landscape(A4)
        self.canvas = Canvas(file := io.BytesIO(), pagesize=self.paper, invariant=True)
        self.file = file

    def print(self, rows, opening, closing):
        self._start_page(opening)
        for number, row in enumerate(rows):
            if self.y - self._height(row) < _MARGIN + 24:
                self._end_page()
                self._start_page(opening)
            self._row(row, self.aligns, is_shaded=number % 2)
        self._rule(self.look.rules != "none")
        self._say(self.y - 20, f"期末余额：{closing:,.2f}", f"Closing balance: {closing:,.2f}")
        self._end_page()
        self.canvas.save()
        return self.file.getvalue()

    def _start_page(self, opening):
        look, self.pages = self.look, self.pages + 1
        self.left, self.y = _MARGIN + (0 if self.pages % 2 else look.mirror), self.paper[1] - _MARGIN
        self.canvas.setFont(self.font, look.size)
        self.canvas.setLineWidth(0.5)
        if self.pages == 1 or look.repeats_account:
            self._say(self.y, f"{look.form}交易流水", "Northbank statement of account")
            self._say(
                self.y - 18, "户名：王小明|账号：6222021001116245702", "Account name|Ms A Byron|Sort code|40-11-62"
            )
            self._say(
                self.y - 32, f"币种：人民币|期初余额：{opening:,.2f}", f"Currency|GBP|Opening balance|{opening:,.2f}"
            )
            self.y -= 50
        if self.pages > 1 and look.has_caption:
            self._say(self.y, "续表", "Transactions (continued)")
            self.y -= 10
        self._rule(look.rules in ("grid", "rows", "columns", "header"))
        if self.pages == 1 or look.repeats_header:
            self._row(self.header, self.aligns if look.headings == "cells" else [look.headings] * len(self.header))
            self._rule(look.rules in ("columns", "header"))

    def _end_page(self):
        self._rule(self.look.rules == "columns")
        self._say(_MARGIN - 10, f"打印时间：2025-07-01|第 {self.pages} 页", f"Northbank plc|Page {self.pages}")
        if self.look.has_watermark:
            self.canvas.setFillGray(0.5, 0.2)
            self.canvas.setFont(self.font, 48)
            self.canvas.translate(200, 250)
            self.canvas.rotate(30)
            self.canvas.drawString(0, 0, "仅供查询使用" if self.is_chinese else "COPY 2025")
        self.canvas.showPage()

    def _say(self, y, chinese, english):
        parts = (chinese if self.is_chinese else english).split("|")
        for at, part in enumerate(parts):
            self.canvas.drawString(self.left + at * sum(self.widths) / len(parts), y, part)

    def _rule(self, is_drawn):
        if is_drawn:
            self.canvas.line(self.left, self.y, self.left + sum(self.widths), self.y)

    def _row(self, row, aligns, is_shaded=False):
        look, canvas, height, x = self.look, self.canvas, self._height(row), self.left
        if is_shaded and look.rules == "bands":
            canvas.setFillGray(0.92)
            canvas.rect(x, self.y - height, sum(self.widths), height, stroke=0, fill=1)
            canvas.setFillGray(0)
        for lines, width, align in zip(self._wrapped(row), self.widths, aligns, strict=True):
            spare = height - len(lines) * look.size * 1.2 if look.is_centred else look.spacing * look.size
            for at, line in enumerate(lines):
                room = width - 2 * look.padding * look.size - stringWidth(line, self.font, look.size)
                indent = look.padding * look.size + room * {"left": 0, "centre": 0.5, "right": 1}[align]
                canvas.drawString(x + indent, self.y - spare / 2 - (at * 1.2 + 0.95) * look.size, line)
            if look.rules in ("grid", "columns"):
                canvas.lines([(edge, self.y, edge, self.y - height) for edge in (x, x + width)])
            x += width
        self.y -= height
        self._rule(look.rules in ("grid", "rows"))

    def _height(self, row):
        return (max(map(len, self._wrapped(row))) * 1.2 + self.look.spacing) * self.look.size

    def _wrapped(self, row):
        rooms = (width - 2 * self.look.padding * self.look.size + 0.01 for width in self.widths)
        return [self._lines(cell, room) for cell, room in zip(row, rooms, strict=True)]

    def _lines(self, cell, room):
        """English breaks between words. Chinese and long codes break anywhere."""
        lines = []
        for given in cell.split("\n"):
            lines.append("")
            for piece in re.findall(r" ?[!-~]+|.", given) if " " in given else given:
                if stringWidth(lines[-1] + piece, self.font, self.look.size) > room:
                    lines.append("")
                lines[-1] = (lines[-1] + piece).lstrip()
        return lines
