"""A figure from a picture is summed only if it is sure, or the invoice's own arithmetic confirms it."""

from dataclasses import replace
from decimal import Decimal

import pypdfium2
import pytest

from bridge.invoices import reading
from bridge.job import Job
from bridge.ofd.printing import pdf_of_ofd
from bridge.passages.text import UNSURE
from bridge.pdf.reading import pages_of
from tests.support.documents import saved
from tests.support.invoices import SELLER, Bill, as_ofd, as_pdf, as_xml, digital, ledger_of, older, railway


@pytest.fixture
def photo(monkeypatch):
    """A photo here is a PDF under another name, whose text is taken for what the OCR made of it."""

    def recognized(file, job):
        return [replace(page, is_recognized=True) for page in pages_of(file.path, job, [])]

    def taken(sheets, misread):
        [sheet] = sheets
        sheet.values = [(x, y, misread.get(words, words), size) for x, y, words, size in sheet.values]
        return as_pdf(sheets)

    monkeypatch.setattr(reading, "pages_with_text", recognized)
    return taken


def test_unsure_figures_that_add_up_and_an_id_that_checks_are_not_flagged(desk, photo):
    unsure = {text: text + UNSURE for text in ("¥1300.00", "¥1399.00", "300.00", SELLER[1])}
    [row], result = ledger_of(desk, {"a.jpg": photo(digital(Bill()), unsure)})
    assert (row["total"], row["seller_tax_id"], row["to_check"], result["warnings"]) == (1399, SELLER[1], None, [])


def test_a_misread_figure_is_marked_and_left_out_though_the_ocr_was_sure_of_it(desk, photo):
    [row], result = ledger_of(desk, {"a.jpg": photo(digital(Bill()), {"¥1399.00": "¥7399.00"})})
    assert (row["amount"], row["tax"], row["total"]) == (1300, 99, "7399.00[?]")
    assert result["totals"]["total"] == "0.00"
    assert "leave out" in result["warnings"][0]


def test_an_unsure_fare_is_in_no_sum_of_the_ledger(desk, photo):
    ticket = photo(railway("25332000000012345600", "73.00"), {"￥73.00": f"￥73.00{UNSURE}"})
    _, result = ledger_of(desk, {"a.jpg": ticket, "b.xml": as_xml(Bill())}, save_as="ledger.xlsx")
    assert result["totals"]["total"] == "1399.00"
    later = desk.tool("query_tables", sql="SELECT sum(total) FROM 'ledger.xlsx'")
    assert not later["ok"] or (later["rows"], bool(later["warnings"])) == ([[1399]], True)


@pytest.mark.parametrize("number", [Bill.number, Bill.number.replace("34", "84"), f"2533{UNSURE}", ""])
def test_a_photo_of_an_invoice_that_is_there_already_is_not_counted_however_its_number_is_read(desk, photo, number):
    rows, result = ledger_of(desk, {"a.jpg": photo(digital(Bill()), {Bill.number: number}), "a.xml": as_xml(Bill())})
    assert Decimal(result["totals"]["total"]) == 1399
    assert any("duplicate" in row["to_check"] or "may be a copy" in row["to_check"] for row in rows if row["to_check"])


@pytest.mark.slow
def test_a_tilted_scan_is_read_by_the_real_ocr(desk):
    desk.write({"a.ofd": as_ofd(older(Bill("00123456", code="033002100211")))})
    with pypdfium2.PdfDocument(pdf_of_ofd(desk.root / "a.ofd", Job())[0]) as printed:
        scan = printed[0].render(scale=2.5).to_pil().convert("RGB").rotate(2, expand=True, fillcolor="white")
    [row], _ = ledger_of(desk, {"a.jpg": saved(scan, "JPEG")})
    expected = {"number": "00123456", "seller_tax_id": SELLER[1], "amount": 1300, "tax": 99, "total": 1399}
    assert row.items() >= expected.items()
