"""An invoice is counted once, whatever files hold it, and the ledger is saved without harm to anything."""

from decimal import Decimal

import openpyxl
import pytest

from bridge.job import Job, Stopped
from bridge.protocol.events import Done
from tests.support.documents import marked_in, saved
from tests.support.invoices import PAPER, SERVICE, Bill, as_ofd, as_pdf, as_xml, digital, ledger_of, older
from tests.support.mail import eml
from tests.support.model_server import calls
from tests.support.organizing import zipped
from tests.support.recipes import run, save_from_turn

BILL, SECOND = Bill(), Bill("25332000000012345679", lines=(SERVICE,))
CONTENTS = {"xml": as_xml(BILL), "pdf": as_pdf(digital(BILL)), "ofd": as_ofd(digital(BILL))}
TWO = {"a.xml": as_xml(BILL), "b.xml": as_xml(SECOND), "b (1).xml": as_xml(SECOND)}


@pytest.mark.parametrize(
    ("names", "again"),
    [
        (["a.xml", "a.pdf", f"dzfp_{BILL.number}.ofd"], []),
        (["张三.xml", "李四.pdf"], ["in/李四.pdf"]),
        (["XML/a.xml", "PDF/a.pdf", "OFD/a.ofd"], []),
        (["a.pdf", "a/a.xml"], []),
        (["a.xml", "a.pdf", "a (1).pdf"], ["in/a (1).pdf"]),
        (["市场部/a.ofd", "销售部/a.pdf"], ["in/销售部/a.pdf"]),
    ],
)
def test_formats_of_one_invoice_are_one_and_a_second_claim_is_flagged(desk, names, again):
    [row], result = ledger_of(desk, {name: CONTENTS[name[-3:]] for name in names})
    assert [each["path"] for each in result["duplicates"]] == again
    copies = [each["path"] for each in result["duplicates"] + result["other_formats"]]
    assert sorted([row["source_file"], *copies]) == sorted(f"in/{name}" for name in names)
    assert all(path in row["other_files"] for path in copies)
    assert (bool(row["to_check"]), bool(result["warnings"])) == (bool(again), bool(again))
    assert result["totals"] == {"amount": "1300.00", "tax": "99.00", "total": "1399.00"}


def test_the_same_invoice_twice_in_one_pdf_is_a_duplicate_and_not_a_second_page(desk):
    [row], result = ledger_of(desk, {"a.pdf": as_pdf(digital(BILL) * 2)})
    assert row["total"] == 1399
    assert result["duplicates"] == [{"path": "in/a.pdf#page=2", "of": "in/a.pdf#page=1", "differs": False}]


def test_the_same_number_with_other_figures_is_a_warning(desk):
    [row], result = ledger_of(desk, {"a.xml": as_xml(BILL), "a.pdf": as_pdf(digital(Bill(lines=(PAPER,))))})
    assert row["total"] == 1399
    assert "total: a file with the same number has 339.00" in row["to_check"]
    assert "differs from it: in/a.pdf" in result["warnings"][0]


def test_older_invoices_with_one_number_and_two_codes_are_two(desk):
    codes = ("033002100211", "044002100211")
    rows, result = ledger_of(desk, {f"{code}.pdf": as_pdf(older(Bill("00123456", code=code))) for code in codes})
    assert (len(rows), result["warnings"]) == (2, [])


def test_an_invoice_that_a_red_letter_one_cancels_says_so(desk):
    lines = ((*SERVICE[:5], "-1000.00", "6%", "-60.00"),)
    red = Bill("25332000000012345680", lines, remark=f"被红冲蓝字数电发票号码：{SECOND.number}")
    rows, result = ledger_of(desk, {"a.xml": as_xml(SECOND), "b.pdf": as_pdf(digital(red))})
    assert rows[0]["to_check"] == f"number: reversed by red-letter invoice {red.number}"
    assert (rows[1]["kind"], result["totals"]["total"]) == ("digital ordinary invoice (red-letter)", "0.00")


@pytest.mark.parametrize("name", ["ledger.xlsx", "ledger.csv"])
@pytest.mark.parametrize("files", [TWO, {"a.xml": as_xml(BILL)}], ids=["two", "one"])
def test_a_later_sum_of_the_ledger_counts_each_invoice_once_and_its_number_is_whole(desk, name, files):
    _, result = ledger_of(desk, files, save_as=name)
    [[total, number]] = desk.tool("query_tables", sql=f"SELECT sum(total), min(number) FROM '{name}'")["rows"]
    assert (total, number) == (Decimal(result["totals"]["total"]), BILL.number)


def test_the_workbook_has_the_lines_and_what_was_not_counted_and_can_be_made_again_and_undone(desk):
    ledger_of(desk, {"a.xml": as_xml(BILL)}, save_as="in/ledger.xlsx")
    first = (desk.root / "in/ledger.xlsx").read_bytes()
    ledger_of(desk, TWO | {"c.txt": "x"}, save_as="in/ledger.xlsx", approve="allow")
    book = openpyxl.load_workbook(desk.root / "in/ledger.xlsx")
    assert book.sheetnames == ["Invoices", "Lines", "Not counted"]
    assert list(book["Lines"].values)[1][3:] == ("*纸制品*复印纸", "A4", "箱", 2, 150, 300, "13%", 39)
    assert [row[0] for row in book["Not counted"].values] == ["file", "in/c.txt", "in/b (1).xml"]
    assert {cell for cell in marked_in(desk.root / "in/ledger.xlsx") if cell[0] != "Total"} == {
        (SECOND.number, heading.value) for heading in book["Invoices"][1]
    }
    desk.undo()
    assert (desk.root / "in/ledger.xlsx").read_bytes() == first


def test_a_workbook_of_the_user_s_only_gains_a_sheet(desk):
    book = openpyxl.Workbook()
    book.active.title, book.active["A1"] = "Lines", "mine"
    desk.write({"book.xlsx": saved(book)})
    ledger_of(desk, TWO, save_as="book.xlsx")
    book = openpyxl.load_workbook(desk.root / "book.xlsx")
    assert (book.sheetnames, book["Lines"]["A1"].value) == (["Lines", "Invoices"], "mine")


def test_stop_ends_the_reading_and_nothing_is_written(desk):
    job = Job(on_progress=lambda *_: job.stop.set())
    with pytest.raises(Stopped):
        ledger_of(desk, TWO, save_as="ledger.xlsx", job=job)
    assert not (desk.root / "ledger.xlsx").exists()


def test_invoices_in_mail_and_zips_are_found_and_one_that_was_sent_twice_is_flagged(desk):
    sent = eml({"a.pdf": CONTENTS["pdf"], "a.zip": zipped({"a.xml": CONTENTS["xml"]})})
    files = {"1.eml": sent, "2.eml": eml({"a.ofd": CONTENTS["ofd"]}), "3.eml": eml(), "4.zip": b"PK"}
    [row], result = ledger_of(desk, files)
    assert row["source_file"] == "in/1.eml/a.zip/a.xml"
    assert [each["path"] for each in result["duplicates"]] == ["in/2.eml/a.ofd"]
    assert {each["path"] for each in result["unreadable"]} == {"in/3.eml", "in/4.zip"}


@pytest.mark.slow
def test_a_recipe_makes_the_ledger_again_with_no_model(desk, model):
    desk.write({"in/a.xml": as_xml(BILL)})
    save_from_turn(desk, model, calls("list_invoices", files=["in"], save_as="ledger.csv"))
    desk.write({"in/b.xml": as_xml(SECOND)})
    model.requests.clear()
    assert isinstance(run(desk, approve="allow"), Done)
    assert SECOND.number in (desk.root / "ledger.csv").read_text(encoding="utf-8")
    assert model.requests == []


@pytest.mark.parametrize("ending", ["pdf", "xml"])
def test_reading_an_invoice_points_to_the_ledger(desk, ending):
    desk.write({f"a.{ending}": CONTENTS[ending]})
    assert any("list_invoices" in note for note in desk.tool("read_file", path=f"a.{ending}")["notes"])


def test_wrong_arithmetic_has_its_own_warning_among_invoices_with_other_faults(desk):
    seller = ("某公司", "91330100MA00000000")
    bills = {
        "a.xml": Bill(seller=seller),
        "b.xml": Bill(SECOND.number, seller=seller, printed={"total": Decimal(1400)}),
    }
    rows, result = ledger_of(desk, {name: as_xml(bill) for name, bill in bills.items()})
    assert [row["arithmetic"] for row in rows] == ["right", "wrong"]
    assert "counted as printed, in: in/b.xml." in result["warnings"][0]


def test_of_two_departments_the_same_one_has_every_original_whatever_the_formats(desk):
    files = {"A/1.pdf": CONTENTS["pdf"], "B/1.xml": CONTENTS["xml"], "B/1.ofd": CONTENTS["ofd"]}
    rows, result = ledger_of(desk, files | {"A/22.xml": as_xml(SECOND), "B/2.xml": as_xml(SECOND)})
    assert [row["source_file"] for row in rows] == ["in/A/1.pdf", "in/A/22.xml"]
    assert result["warnings"] == [
        "2 invoices handed in more than once, and counted once: "
        "in/A/1.pdf again as in/B/1.xml, in/A/22.xml again as in/B/2.xml."
    ]


def test_a_ledger_with_a_chinese_name_is_in_chinese_and_fit_to_print(desk):
    _, result = ledger_of(desk, TWO, save_as="台账.xlsx")
    sheet = openpyxl.load_workbook(desk.root / "台账.xlsx")["发票台账"]
    assert (sheet["A1"].value, sheet["L1"].value, sheet.print_area) == ("发票号码", "待核对", "'发票台账'!$A$1:$L$4")
    assert sheet.row_dimensions[3].height > 25
    assert not any("hard to read" in note for note in result["notes"])


def test_other_files_are_not_taken_for_the_label_of_a_group(desk):
    bills = {f"{at}.xml": as_xml(Bill(f"2533200000001234560{at}")) for at in range(4)}
    ledger_of(desk, bills | {"0 (1).xml": bills["0.xml"]}, save_as="ledger.xlsx")
    assert not any("only once" in note for note in desk.perform("read_excel", path="ledger.xlsx")["notes"])
