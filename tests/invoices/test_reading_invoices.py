"""Each kind of invoice gives its row, from any format, and what is wrong with it is named."""

import io
import os
from decimal import Decimal
from pathlib import Path

import pytest
from pypdf import PdfWriter

from bridge.invoices.checks import amount_in_capitals, has_right_check_character
from bridge.mail_merge.value_text import in_capitals
from tests.support import ofd
from tests.support.documents import pdf
from tests.support.invoices import (
    BUYER,
    PAPER,
    SELLER,
    SERVICE,
    Bill,
    air,
    as_ofd,
    as_pdf,
    as_xml,
    digital,
    ledger_of,
    older,
    railway,
    together,
)

NUMBER, OTHER = "25332000000012345678", "25332000000012345679"
OLD = {"number": "00123456", "code": "033002100211"}
WHOLE = {
    "date": "2025-03-08",
    **dict(zip(("buyer", "buyer_tax_id", "seller", "seller_tax_id"), BUYER + SELLER, strict=True)),
    "amount": 1300,
    "tax": 99,
    "total": 1399,
    "items": "*纸制品*复印纸, *信息技术服务*软件维护费",
    "other_files": None,
    "arithmetic": "right",
    "to_check": None,
}
FORMATS = {"xml": as_xml, "pdf": lambda bill: as_pdf(digital(bill)), "ofd": lambda bill: as_ofd(digital(bill))}


def only_row(desk, name, content):
    [row], _ = ledger_of(desk, {name: content})
    return row


@pytest.mark.parametrize("ending", FORMATS)
def test_a_digital_invoice_reads_the_same_in_each_format(desk, ending):
    row = only_row(desk, f"a.{ending}", FORMATS[ending](Bill(kind="增值税专用发票")))
    own = {"number": NUMBER, "code": None, "kind": "digital special VAT invoice", "source_file": f"in/a.{ending}"}
    assert row == WHOLE | own


@pytest.mark.parametrize("has_list", [False, True])
def test_an_older_invoice_keeps_the_zeros_of_its_number_and_takes_its_lines_from_its_list(desk, has_list):
    row = only_row(desk, "a.pdf", as_pdf(older(Bill(**OLD), has_list=has_list)))
    assert row == WHOLE | OLD | {"kind": "electronic ordinary VAT invoice", "source_file": "in/a.pdf"}


@pytest.mark.parametrize("ending", ["xml", "pdf", pytest.param("ofd", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"lines": (PAPER, (PAPER[0], "", "", "", "", "-30.00", "13%", "-3.90"))}, {"total": 305.1}),
        ({"lines": (("*蔬菜*青菜", "", "", "", "", "80.00", "免税", "***"),)}, {"tax": 0, "total": 80}),
        ({"lines": (("*预付卡销售*充值", "", "", "", "", "500.00", "不征税", "***"),)}, {"tax": 0, "total": 500}),
        ({"lines": ((*SERVICE[:6], "5%", "4.76"),), "remark": "差额征税：904.76。"}, {"total": 1004.76}),
        ({"lines": ((*PAPER[:3], "-2", "150", "-300.00", "13%", "-39.00"),)}, {"amount": -300, "total": -339}),
        ({"buyer": ("个人", "")}, {"buyer": "个人", "buyer_tax_id": None}),
        ({"seller": (long := "示例" * 12 + "有限公司销售分公司", SELLER[1])}, {"seller": long}),
        ({"buyer": ("(香港)某商店", ""), "remark": "销售方名称：某人"}, {"buyer": "(香港)某商店", "seller": SELLER[0]}),
        ({"lines": (PAPER,) * 19}, {"amount": 5700, "total": 6441}),
    ],
    ids=["discount", "exempt", "untaxed", "margin", "red", "person", "long name", "remark", "three pages"],
)
def test_what_is_unusual_but_right_is_not_flagged(desk, ending, changes, expected):
    row = only_row(desk, f"a.{ending}", FORMATS[ending](Bill(**changes)))
    assert {name: row[name] for name in (*expected, "to_check")} == expected | {"to_check": None}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"printed": {"total": Decimal("1400.00")}}, "total: amount and tax come to 1399.00"),
        ({"printed": {"capitals": Decimal("399.00")}}, "total: the capitals (大写) say 399.00"),
        ({"printed": {"amount": Decimal("2300.00")}}, "amount: the lines come to 1300.00"),
        ({"lines": (PAPER, (*SERVICE[:7], "130.00"))}, "tax: line 2 has a tax of 130.00 on 1000.00 at 6%"),
        ({"seller": (SELLER[0], SELLER[1].replace("33", "34"))}, "seller_tax_id: its check character is wrong"),
        ({"buyer": (BUYER[0], "")}, "buyer_tax_id: not found"),
    ],
)
def test_what_is_wrong_is_named(desk, changes, words):
    assert only_row(desk, "a.pdf", as_pdf(digital(Bill(**changes))))["to_check"] == words


@pytest.mark.parametrize("saved_as", [as_pdf, as_ofd])
def test_values_may_be_drawn_a_character_at_a_time_and_off_their_labels_line(desk, saved_as):
    [sheet] = digital(Bill())
    values, sheet.values = sheet.values, []
    for x, y, words, size in values:
        widths = [size / 2 if each.isascii() else size for each in words]
        sheet.values += [(x + sum(widths[:at]), y + 1.5, each, size) for at, each in enumerate(words)]
    assert only_row(desk, "a.pdf", saved_as([sheet])).items() >= WHOLE.items()


def test_a_page_that_was_altered_disagrees_with_the_data_in_its_file(desk):
    row = only_row(desk, "a.ofd", as_ofd(digital(Bill(lines=(PAPER, SERVICE, SERVICE))), as_xml(Bill())))
    assert row["total"] == 1399
    assert "total: the page shows 2459.00, unlike the file's data" in row["to_check"]


def test_tickets_give_what_they_print_and_a_railway_one_its_tax_if_its_data_is_attached(desk):
    facts = {"ElectronicInvoiceRailwayETicketNumber": OTHER, "Fare": "109.00", "TotalAmountExcludingTax": "100.00"}
    elements = "".join(f"<r:{name}>{text}</r:{name}>" for name, text in (facts | {"TaxAmount": "9.00"}).items())
    writer = PdfWriter(clone_from=io.BytesIO(as_pdf(railway(OTHER, "109.00"))))
    writer.add_attachment("rai_issuer.xml", f'<xbrl xmlns:r="urn:rai">{elements}</xbrl>'.encode())
    writer.write(attached := io.BytesIO())
    files = {"a.pdf": as_pdf(railway(NUMBER, "7.50", "退票费：")), "b.pdf": attached.getvalue()}
    rows, _ = ledger_of(desk, files | {"c.ofd": as_ofd(air("25318000000000000001"))})
    assert [(row["kind"], row["amount"], row["tax"], row["total"], row["to_check"]) for row in rows] == [
        ("railway e-ticket", None, None, 7.5, None),
        ("railway e-ticket", 100, 9, 109, None),
        ("air itinerary", 701.38, 58.62, 760, None),
    ]
    assert {(row["buyer"], row["buyer_tax_id"]) for row in rows} == {BUYER}


def test_a_merged_pdf_gives_each_invoice_and_names_the_pages_that_gave_none(desk):
    bills = [Bill(f"2533200000001234560{at}", lines=(SERVICE,) * at) for at in range(1, 7)]
    sheets = [digital(bill, per_page=4) for bill in bills]
    four = together(*sheets[0], *sheets[1], *older(Bill(**OLD)), *railway(NUMBER, "73.00"), across=2, scale=0.7)
    letter = together()
    letter.height, letter.values = 297, [(20, 20, "费用报销单 发票号码：25332000000012345601 合计 ¥1060.00", 4)]
    rows, result = ledger_of(desk, {"a.pdf": as_pdf([letter, four, together(*sheets[2], *sheets[3]), *sheets[5]])})
    assert [row["total"] for row in rows] == [1399, 1060, 2120, 3180, 4240, 6360, 73]
    assert [row["source_file"][-1] for row in rows] == list("2223342")
    assert not any(row["to_check"] for row in rows)
    assert result["unreadable"] == [{"path": "in/a.pdf", "reason": "No invoice was found on page 1."}]


def test_tags_say_which_value_is_which_where_the_labels_are_not_text(desk):
    values = {"InvoiceNo": NUMBER, "IssueDate": "2025年03月08日", "TaxInclusiveTotalAmount": "¥1399.00"}
    texts = [ofd.text(20, 20 + at * 9, text, attributes=f'ID="{at}"') for at, text in enumerate(values.values())]
    tags = "".join(f"<{name}><ObjectRef>{at}</ObjectRef></{name}>" for at, name in enumerate(values))
    files = {"Doc_0/Tags.xml": "<Tags><Tag><FileLoc>T.xml</FileLoc></Tag></Tags>", "Doc_0/T.xml": f"<r>{tags}</r>"}
    row = only_row(desk, "a.ofd", ofd.ofd(ofd.page(*texts), listed="<CustomTags>Tags.xml</CustomTags>", files=files))
    assert (row["number"], row["date"], row["total"]) == (NUMBER, "2025-03-08", 1399)
    assert "seller: not found" in row["to_check"]


def test_an_export_in_gbk_gives_each_of_its_invoices_but_the_voided(desk):
    def record(number, void):
        parties = f'GFMC="个人" XFMC="{SELLER[0]}" XFSH="{SELLER[1]}"'
        own = f'FPDM="3300201130" FPHM="{number}" KPRQ="20210105" HJJE="100" HJSE="13" ZFBZ="{void}"'
        return f'<Fp {own} {parties}><Rows><Row SPMC="*纸制品*复印纸" JE="100" SLV="0.13" SE="13"/></Rows></Fp>'

    export = f'<?xml version="1.0" encoding="GBK"?><Data>{record("00000001", "N")}{record("00000002", "Y")}</Data>'
    [row], result = ledger_of(desk, {"a.xml": export.encode("gbk")})
    assert (row["number"], row["date"], row["total"], row["to_check"]) == ("00000001", "2021-01-05", 113, None)
    assert "voided" in result["unreadable"][0]["reason"]


def test_every_file_that_gave_no_row_is_listed_with_the_reason(desk):
    files = {"a.xml": as_xml(Bill()), "b.xml": as_xml(Bill())[:300], "c.xml": "<a/>", "d.pdf": pdf("行程单")}
    _, result = ledger_of(desk, files | {"e.docx": b"", "f.ofd": b"", "密码.pdf": as_pdf(digital(Bill(OTHER)))})
    reasons = {each["path"][3:]: each["reason"] for each in result["unreadable"]}
    words = {
        "b.xml": "damaged",
        "c.xml": "No invoice",
        "d.pdf": "No invoice",
        "e.docx": "not an XML",
        "f.ofd": "damaged",
    }
    assert reasons.keys() == {*words, "密码.pdf"}
    assert all(words[name] in reasons[name] for name in words)
    assert "use extract_table" in desk.tool("list_invoices", files="in/d.pdf")["error"]["message"]


def test_capitals_are_read_back_as_they_were_written():
    amounts = map(Decimal, ("0.05", "10", "1001.1", "100000", "20304050.06", "100010000", "123456789012.34"))
    assert all(amount_in_capitals(in_capitals(amount)) == amount for amount in amounts)


def test_a_tax_id_is_a_credit_code_or_a_person_s_id_number():
    """The examples in GB 32100 and GB 11643."""
    assert all(map(has_right_check_character, ["91350100M000100Y43", "11010519491231002X"]))
    assert not any(map(has_right_check_character, ["91350100M000100Y44", "110105194912310021", "9135O100M000100Y43"]))


@pytest.mark.slow
def test_a_real_invoice_reads_the_same_from_its_data_and_from_a_pdf_of_its_pages(desk):
    if not (real := Path(os.environ.get("DESKHAND_DOCUMENTS", "none"), "invoice-999.ofd")).exists():
        pytest.skip("NOT TESTED: DESKHAND_DOCUMENTS names no folder of documents")
    row = only_row(desk, "a.ofd", real.read_bytes())
    assert (row["code"], row["number"], row["buyer"], row["total"]) == ("050001700111", "12235358", "个人", 10600)
    desk.tool("convert_file", source="in/a.ofd", destination="a.pdf")
    [printed] = desk.tool("list_invoices", files="a.pdf")["rows"]
    assert printed == list((row | {"source_file": "a.pdf"}).values())
