"""Chinese invoices of made-up companies, laid out as the real ones are. Lengths are in millimetres."""

import io
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from html import escape

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from bridge.mail_merge.value_text import in_capitals
from tests.support import ofd
from tests.support.documents import SONG


def tax_id(stem):
    """The 17 characters, and their check character by the weights that GB 32100 lists."""
    characters = "0123456789ABCDEFGHJKLMNPQRTUWXY"
    weights = (1, 3, 9, 27, 19, 26, 16, 17, 20, 29, 25, 13, 8, 24, 10, 30, 28)
    weighted = sum(characters.index(each) * weight for each, weight in zip(stem, weights, strict=True))
    return stem + characters[(31 - weighted % 31) % 31]


BUYER = ("广州示例东方贸易有限公司", tax_id("91440100MA00TE001"))
SELLER = ("杭州样本信息技术（集团）有限公司", tax_id("91330100MA00XY002"))
PAPER = ("*纸制品*复印纸", "A4", "箱", "2", "150", "300.00", "13%", "39.00")
SERVICE = ("*信息技术服务*软件维护费", "", "", "", "", "1000.00", "6%", "60.00")


@dataclass
class Bill:
    number: str = "25332000000012345678"
    lines: tuple = (PAPER, SERVICE)
    day: date = date(2025, 3, 8)
    buyer: tuple = BUYER
    seller: tuple = SELLER
    code: str = ""
    kind: str = "普通发票"
    remark: str = ""
    printed: dict = field(default_factory=dict)
    """Figures that are shown in place of the right ones."""

    @property
    def amount(self):
        return self.printed.get("amount", sum(Decimal(line[5]) for line in self.lines))

    @property
    def tax(self):
        return self.printed.get("tax", sum(Decimal(line[7].replace("***", "0.00")) for line in self.lines))

    @property
    def total(self):
        return self.printed.get("total", self.amount + self.tax)

    @property
    def capitals(self):
        return in_capitals(self.printed.get("capitals", self.total)).replace("元", "圆").replace("负", "（负数）")

    @property
    def when(self):
        return f"{self.day:%Y}年{self.day:%m}月{self.day:%d}日"


@dataclass
class Sheet:
    """Labels are written before any value, as a template's are."""

    width: float = 210
    height: float = 140
    labels: list = field(default_factory=list)
    values: list = field(default_factory=list)
    rules: list = field(default_factory=list)

    def label(self, x, y, words, size=3.2, step=0, down=0):
        """With a step or a way down, each character is drawn by itself."""
        pieces = words if step or down else [words]
        self.labels += [(x + at * step, y + at * down, piece, size) for at, piece in enumerate(pieces)]

    def value(self, x, y, words, size=3.2, right=False):
        width = sum(size / 2 if each.isascii() else size for each in str(words))
        self.values += [(x - width if right else x, y, str(words), size)] if words != "" else []

    def box(self, top, bottom, *xs):
        self.rules += [(xs[0], y, xs[-1], y) for y in (top, bottom)] + [(x, top, x, bottom) for x in xs]


def digital(bill, per_page=8):
    """The sheets of a fully digital invoice (数电票)."""
    parts = [bill.lines[start : start + per_page] for start in range(0, len(bill.lines), per_page)]
    return [_digital_page(bill, lines, at, len(parts)) for at, lines in enumerate(parts, 1)]


def _digital_page(bill, lines, at, pages):
    sheet = Sheet()
    sheet.label(62, 8, f"电子发票（{bill.kind}）", 6.5)
    for y, label, value in ((10.5, "发票号码：", bill.number), (16.5, "开票日期：", bill.when)):
        sheet.label(154, y, label)
        sheet.value(170.5, y + 0.3, value)
    if pages > 1:
        sheet.value(175, 24, f"共{pages}页 第{at}页")
    sheet.box(30, 52, 4.5, 10.5, 105, 111, 205.5)
    for x, party, (name, own_id) in ((6, "购买方信息", bill.buyer), (106.5, "销售方信息", bill.seller)):
        sheet.label(x, 32, party, down=3.6)
        sheet.label(x + 5.5, 34, "名称：")
        sheet.label(x + 5.5, 44, "统一社会信用代码/纳税人识别号：", 2.9)
        sheet.value(x + 15, 33.7, name[:24])
        sheet.value(x + 15, 37.4, name[24:])
        sheet.value(x + 50, 43.5, own_id, 4)
    for x, heading in ((16, "项目名称"), (42, "规格型号"), (67, "单 位"), (93, "数 量"), (118, "单 价")):
        sheet.label(x, 53, heading)
    for x, heading in ((143.5, "金  额"), (157, "税率/征收率"), (195, "税  额")):
        sheet.label(x, 53, heading)
    y = 57.5
    for name, model, unit, quantity, price, amount, rate, tax in lines:
        for x, words in ((42, model), (69, unit), (163, rate)):
            sheet.value(x, y, words)
        for x, words in ((102, quantity), (128, price), (153, amount), (205, tax)):
            sheet.value(x, y, words, right=True)
        for start in range(0, len(name), 11):
            sheet.value(5, y, name[start : start + 11])
            y += 3.8
    sheet.box(52, 96, 4.5, 205.5)
    if pages > 1:
        sheet.label(20, 88, "小计", step=16)
        sheet.value(153, 88, f"¥{sum(Decimal(line[5]) for line in lines)}", right=True)
        sheet.value(205, 88, f"¥{sum(Decimal(line[7]) for line in lines)}", right=True)
    if at == pages:
        _totals(sheet, bill, 153, "¥")
        sheet.box(104, 124, 4.5, 10.5, 205.5)
        sheet.label(6, 109, "备注", down=6)
        sheet.value(12, 105, bill.remark)
    sheet.label(19, 129, "开票人：")
    return sheet


def _totals(sheet, bill, right, sign):
    sheet.label(20, 92, "合计", step=16)
    sheet.value(right, 91.6, f"{sign}{bill.amount}", right=True)
    sheet.value(205, 91.6, f"{sign}{bill.tax}" if bill.tax else "***", right=True)
    sheet.box(96, 104, 4.5, 56, 205.5)
    sheet.label(17, 98.5, "价税合计（大写）")
    sheet.label(144, 98.5, "（小写）")
    sheet.value(63, 98.2, bill.capitals)
    sheet.value(157, 97.8, f"{sign}{bill.total}", 4)


def older(bill, title="浙江增值税电子普通发票", has_list=False):
    """An invoice with a code and a cipher area, and the list of goods that may follow it."""
    sheet = Sheet()
    sheet.label(68, 7, title, 6.5)
    header = (
        ("发票代码：", bill.code),
        ("发票号码：", bill.number),
        ("开票日期：", ""),
        ("校 验 码：", "16630 28298 09915"),
    )
    for at, (label, value) in enumerate(header):
        sheet.label(148, 7 + at * 5.5, label)
        sheet.value(164, 7.3 + at * 5.5, value)
    for x, figure, unit in zip((164, 176, 185), f"{bill.day:%Y %m %d}".split(), "年月日", strict=True):
        sheet.value(x, 18.2, figure)
        sheet.label(x + len(figure) * 1.6 + 1.2, 18, unit)
    for top, party, beside, (name, own_id) in (
        (30, "购买方", "密码区", bill.buyer),
        (104, "销售方", "备注", bill.seller),
    ):
        sheet.box(top, top + 21, 4.5, 12.5, 119.5, 124.5, 205.5)
        sheet.label(7, top + 3, party, down=6)
        sheet.label(120.4, top + 3, beside, down=6)
        sheet.label(13.5, top + 1.5, "名")
        sheet.label(29.5, top + 1.5, "称：")
        for y, label in ((6.3, "纳税人识别号："), (11, "地 址、电 话："), (16, "开户行及账号：")):
            sheet.label(13.5, top + y, label)
        for y, value in (
            (1.2, name),
            (6.6, own_id),
            (11, "示例市示例路1号 0571-00000000"),
            (16, "示例银行 1202000000"),
        ):
            sheet.value(36.5, top + y, value)
    for at in range(4):
        sheet.value(129, 32 + at * 4.7, "03<2-7*054/18*88<*<1/689++>3", 4.4)
    sheet.value(126, 105, bill.remark)
    summary = [("（详见销货清单）", "", "", "", "", bill.amount, "", bill.tax)]
    _older_lines(sheet, summary if has_list else bill.lines, 52, 96, 5.5)
    _totals(sheet, bill, 163, "￥")
    sheet.label(7, 127, "收款人：")
    if not has_list:
        return [sheet]
    goods = Sheet(height=297)
    goods.label(45, 14, "销售货物或者提供应税劳务、服务清单", 6.5)
    goods.label(6, 36, f"购买方名称：{bill.buyer[0]}")
    goods.label(6, 43, f"销售方名称：{bill.seller[0]}")
    goods.label(6, 51, f"所属增值税电子普通发票代码：{bill.code}      号码：{bill.number}        共 1 页 第 1 页")
    goods.label(5.5, 60, "序号")
    _older_lines(goods, bill.lines, 59, 268, 14.5)
    for at in range(len(bill.lines)):
        goods.value(8, 64.5 + at * 4.5, at + 1)
    goods.label(6, 256, "小计")
    goods.value(163, 256, f"¥{bill.amount}", right=True)
    return [sheet, goods]


def _older_lines(sheet, lines, top, bottom, left):
    sheet.box(top, bottom, 4.5, 56, 82, 94, 114, 134, 164, 175, 205.5)
    for x, heading in ((15, "货物或应税劳务、服务名称"), (63, "规格型号"), (85, "单位"), (166, "税率")):
        sheet.label(x, top + 1, heading)
    for x, heading in ((99, "数量"), (119, "单价"), (144, "金额"), (185, "税额")):
        sheet.label(x, top + 1, heading, step=6.5)
    for at, line in enumerate(lines):
        for place, (x, words) in enumerate(zip((left, 57, 86, 113, 133, 163, 174.5, 205), line, strict=True)):
            sheet.value(x, top + 5.5 + at * 4.5, words, right=place > 2)


def railway(number, fare, label="票价："):
    sheet = Sheet()
    sheet.label(60, 10, "电子发票（铁路电子客票）", 6.5)
    texts = [(10, 24, f"发票号码:{number}"), (148, 24, "开票日期:2025年03月20日"), (30, 38, "杭州东站")]
    texts += [(98, 38, "G7312"), (145, 38, "上海虹桥站"), (14, 58, "2025年03月18日 08:12开 04车07A号 二等座")]
    texts += [(14, 70, label), (30, 70, f"￥{fare}"), (14, 95, "电子客票号:6580000000000000000000000")]
    texts += [(10, 112, f"购买方名称:{BUYER[0]}"), (112, 112, f"统一社会信用代码:{BUYER[1]}")]
    for x, y, words in texts:
        sheet.value(x, y, words, 4)
    return [sheet]


def air(number):
    """For 760.00, of which 58.62 is tax."""
    sheet = Sheet(width=240)
    sheet.label(60, 8, "电子发票（航空运输电子客票行程单）", 6)
    sheet.value(180, 22, f"发票号码：{number}")
    headings = ("票价", "燃油附加费", "增值税税率", "增值税税额", "民航发展基金", "其他税费", "合计")
    figures = ("CNY 587.16", "CNY 64.22", "9%", "CNY 58.62", "CNY 50.00", "CNY 0.00", "CNY 760.00")
    for at, (heading, figure) in enumerate(zip(headings, figures, strict=True)):
        sheet.label(45 + at * 27, 78, heading)
        sheet.value(43 + at * 27, 84, figure)
    texts = [(80, 104, "填开单位：示例航空有限公司"), (175, 104, "填开日期：2025年03月21日")]
    for x, y, words in [
        *texts,
        (8, 112, f"购买方名称：{BUYER[0]}"),
        (120, 112, f"统一社会信用代码/纳税人识别号：{BUYER[1]}"),
    ]:
        sheet.value(x, y, words)
    return [sheet]


def together(*sheets, across=1, scale=1):
    """On one sheet of paper."""
    paper = Sheet(210 * across * scale, 148 * scale * -(-len(sheets) // across))
    for at, sheet in enumerate(sheets):
        dx, dy = at % across * 210, at // across * 148
        texts = sheet.labels + sheet.values
        paper.values += [((x + dx) * scale, (y + dy) * scale, words, size * scale) for x, y, words, size in texts]
    return paper


def as_pdf(sheets):
    canvas = Canvas(file := io.BytesIO(), invariant=True)
    for sheet in sheets:
        canvas.setPageSize((sheet.width * mm, sheet.height * mm))
        for x1, y1, x2, y2 in sheet.rules:
            canvas.line(x1 * mm, (sheet.height - y1) * mm, x2 * mm, (sheet.height - y2) * mm)
        for x, y, words, size in sheet.labels + sheet.values:
            canvas.setFont(SONG, size * mm)
            canvas.drawString(x * mm, (sheet.height - y - size * 0.88) * mm, words.replace("¥", "￥"))
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def as_ofd(sheets, data=None):
    pages = []
    for sheet in sheets:
        rules = [ofd.path(0, 0, f"M {x1} {y1} L {x2} {y2}") for x1, y1, x2, y2 in sheet.rules]
        texts = [ofd.text(*each) for each in sheet.labels + sheet.values]
        area = f"<Area><PhysicalBox>0 0 {sheet.width} {sheet.height}</PhysicalBox></Area>"
        pages.append(ofd.page(*rules, *texts, before=area))
    if not data:
        return ofd.ofd(*pages)
    listing = "<Attachments><Attachment><FileLoc>original_invoice.xml</FileLoc></Attachment></Attachments>"
    files = {"Doc_0/Attachs/All.xml": listing, "Doc_0/Attachs/original_invoice.xml": data}
    return ofd.ofd(*pages, listed="<Attachments>Attachs/All.xml</Attachments>", files=files)


def as_xml(bill):
    def elements(names, values):
        return "".join(
            f"<{name}>{escape(str(value))}</{name}>" for name, value in zip(names.split(), values, strict=True)
        )

    def item(line):
        rate = Decimal(line[6][:-1]) / 100 if line[6].endswith("%") else line[6]
        names = "ItemName SpecMod MeaUnits Quantity UnPrice Amount TaxRate ComTaxAm"
        return f"<IssuItemInformation>{elements(names, (*line[:6], rate, line[7]))}</IssuItemInformation>"

    sums = "TotalAmWithoutTax TotalTaxAm TotalTax-includedAmount TotalTax-includedAmountInChinese"
    return f"""<?xml version="1.0" encoding="utf-8"?>
<EInvoice><Header><EIid>{bill.number}</EIid><InherentLabel>
<GeneralOrSpecialVAT><LabelName>{bill.kind}</LabelName></GeneralOrSpecialVAT></InherentLabel></Header>
<EInvoiceData><SellerInformation>{elements("SellerName SellerIdNum", bill.seller)}</SellerInformation>
<BuyerInformation>{elements("BuyerName BuyerIdNum", bill.buyer)}</BuyerInformation>
<BasicInformation>{elements(sums, (bill.amount, bill.tax, bill.total, bill.capitals))}</BasicInformation>
{"".join(map(item, bill.lines))}<AdditionalInformation><Remark>{bill.remark}</Remark></AdditionalInformation>
</EInvoiceData><TaxSupervisionInfo>{elements("InvoiceNumber IssueTime", (bill.number, bill.day))}</TaxSupervisionInfo>
</EInvoice>""".encode()


def ledger_of(desk, files, **arguments):
    """The rows, by their headings, and the whole result."""
    desk.write({f"in/{name}": content for name, content in files.items()})
    result = desk.tool("list_invoices", files="in", **arguments)
    assert result["ok"], result
    return [dict(zip(result["columns"], row, strict=True)) for row in result["rows"]], result
