"""Invoices that are not on the official form: labels and values on plain lines, and XML with names of its own."""

import pytest

from tests.support import ofd
from tests.support.invoices import BUYER, SELLER, Bill, Sheet, as_ofd, as_pdf, as_xml, ledger_of

ROW = {"date": "2025-03-08", "amount": 1000, "tax": 130, "total": 1130, "to_check": None}
ROW |= dict(zip(("buyer", "buyer_tax_id", "seller", "seller_tax_id"), BUYER + SELLER, strict=True))
HEAD = "电子发票（普通发票）|发票号码：{number}|开票日期：2025年03月08日|"
PARTIES = "购买方名称：{buyer}|购买方纳税人识别号：{buyer_tax_id}|销售方名称：{seller}|销售方税号：{seller_tax_id}|"
SUMS = "合计金额：¥1000.00|合计税额：¥130.00|价税合计（小写）：¥1130.00"
PLAIN = HEAD + PARTIES + SUMS
# A bar ends a line, and a tab a cell.
PAGES = [
    PLAIN,
    PLAIN.replace("：", ": "),
    PLAIN.replace("：", "\t"),
    PLAIN.replace("：", "：|"),
    HEAD + "购买方：{buyer}，税号：{buyer_tax_id}|销售方：{seller} {seller_tax_id}|金额：1000 税额：130 合计：1,130元",
    HEAD + "销售方信息|名称：{seller}|识别号：{seller_tax_id}|购买方信息|名称：{buyer}|识别号：{buyer_tax_id}|" + SUMS,
    HEAD + "购买方\t销售方|名称：{buyer}\t名称：{seller}|税号：{buyer_tax_id}\t税号：{seller_tax_id}|" + SUMS,
    HEAD + PARTIES + "金额\t税额\t价税合计|1000.00\t130.00\t1130.00",
    HEAD + PARTIES + "品名 数量 金额 税率 税额|纸 10 1000.00 13% 130.00|合计 10 1000.00 130.00|价税合计 1130.00",
    HEAD + PARTIES + "项目名称\t金额\t税率\t税额|纸\t1000.00\t13%\t130.00|价税合计：1130.00|备注：金额：5.00",
    HEAD + PARTIES + "价税合计\t小写 ¥1130.00|增值税税率 13%\t增值税税额 ¥130.00|不含税价\t小写 ¥1000.00",
]
DATA = [
    "<Invoice><Number>{number}</Number><Date>2025-03-08</Date><Buyer><Name>{buyer}</Name><TaxId>{buyer_tax_id}</TaxId>"
    '</Buyer><Seller name="{seller}" tax_no="{seller_tax_id}"/><Item><Name>纸</Name><Amount>1000</Amount><Tax>130</Tax>'
    "</Item><TotalAmount>1130</TotalAmount></Invoice>",
    "<发票><发票号码>{number}</发票号码><开票日期>20250308</开票日期><购买方信息><名称>{buyer}</名称>"
    "<税号>{buyer_tax_id}</税号></购买方信息><销方名称>{seller}</销方名称><销方税号>{seller_tax_id}</销方税号>"
    "<TotalAmount>1000</TotalAmount><税额>130</税额><价税合计>1130</价税合计></发票>",
]


def filled(template, at=0):
    return template.format(**ROW, number=f"253320000000123456{at:02}")


def sheet_of(text):
    sheet = Sheet(height=297)
    for down, line in enumerate(text.split("|")):
        for across, cell in enumerate(cells := line.split("\t")):
            sheet.value(10 + across * 190 / len(cells), 10 + down * 7, cell)
    return sheet


@pytest.mark.parametrize("saved_as", [as_pdf, as_ofd])
def test_labels_and_values_are_found_however_they_are_arranged(desk, saved_as):
    rows, _ = ledger_of(desk, {"a.pdf": saved_as([sheet_of(filled(each, at)) for at, each in enumerate(PAGES)])})
    assert [{name: row[name] for name in ROW} for row in rows] == [ROW] * len(PAGES)


def test_xml_is_read_by_what_its_names_mean(desk):
    rows, _ = ledger_of(desk, {f"{at}.xml": filled(each, at) for at, each in enumerate(DATA)})
    assert [{name: row[name] for name in ROW} for row in rows] == [ROW] * len(DATA)


def test_what_is_missing_is_not_taken_from_the_next_label(desk):
    text = (
        HEAD + "购买方名称：|销售方名称：{seller}|纳税人识别号：{seller_tax_id}|金额：|税额：130.00|价税合计：1130.00"
    )
    [row], _ = ledger_of(desk, {"a.pdf": as_pdf([sheet_of(filled(text))])})
    missing = {"buyer": None, "buyer_tax_id": None, "amount": None, "to_check": "buyer: not found; amount: not found"}
    assert row.items() >= (ROW | missing | {"arithmetic": "not checked"}).items()


def test_two_on_a_page_keep_their_own_sums_and_an_order_is_no_invoice(desk):
    two = filled(PLAIN) + "|" + filled(PLAIN, 1).replace("1130", "1131")
    order = filled("采购订单|" + PARTIES + SUMS + "|请开具增值税专用发票")
    rows, result = ledger_of(desk, {"a.pdf": as_pdf([sheet_of(two)]), "b.pdf": as_pdf([sheet_of(order)])})
    assert [(row["total"], row["arithmetic"]) for row in rows] == [(1130, "right"), (1131, "wrong")]
    assert [each["path"] for each in result["unreadable"]] == ["in/b.pdf"]


def test_an_ofd_s_text_may_have_no_place_and_its_data_may_be_unlisted(desk):
    texts = (f"<TextObject><TextCode>{line}</TextCode></TextObject>" for line in filled(PLAIN).split("|"))
    unlisted = ofd.ofd(ofd.page(), files={"Doc_0/Attachs/original_invoice.xml": as_xml(Bill())})
    rows, _ = ledger_of(desk, {"a.ofd": ofd.ofd(ofd.page(*texts)), "b.ofd": unlisted})
    assert [(row["total"], row["to_check"]) for row in rows] == [(1130, None), (1399, None)]
