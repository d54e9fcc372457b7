"""A document's tables, queried as sheets."""

import json

import openpyxl
import pptx
import pytest
from docx.enum.text import WD_BREAK
from reportlab.platypus import PageBreak, Table

from bridge.documents.tables.sheets import DocumentTables
from bridge.passages.document import Document, Location, Passage
from bridge.passages.text import row_of
from bridge.tables.find import find_table
from bridge.workspace.folder import Workspace
from tests.support.documents import pdf, run, saved, word
from tests.support.model_server import calls, says

SALES = [["部门", "金额"], ["一部", "1,200.50"], ["二部", "800.00"], ["合计", "2,000.50"]]
STAFF = [["Name", "Age"], ["Ann", "31"], ["Bob", "45"]]


def query(desk, sql):
    return desk.perform("query_tables", sql=sql)


def told(result):
    return " ".join(result["warnings"] + result["notes"])


def refusal(desk, sql):
    return desk.tool("query_tables", sql=sql)["error"]


def deck(*slides):
    """Each is a title and its rows."""
    presentation = pptx.Presentation()
    for title, rows in slides:
        slide = presentation.slides.add_slide(presentation.slide_layouts[5])
        slide.shapes.title.text = title
        table = slide.shapes.add_table(len(rows), len(rows[0]), 0, 2_000_000, 6_000_000, 2_000_000).table
        for row, texts in zip(table.rows, rows, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
    return saved(presentation)


@pytest.mark.parametrize(("name", "make"), [("a.docx", word), ("a.pdf", pdf)])
def test_a_document_is_its_first_table_and_a_number_names_another(desk, name, make):
    desk.write({name: make("表1 各部门销售额", "单位：万元", SALES, "Staff", STAFF)})
    first = query(desk, f"SELECT sum(金额) FROM '{name}?unit=元'")
    assert first["rows"] == [[20_005_000]]
    assert all(
        words in told(first) for words in ("表1 各部门销售额", "the table's own total", "row 4", "#2", "Name, Age")
    )
    assert query(desk, f"SELECT sum(Age) FROM '{name}#2'")["rows"] == [[76]]
    assert "Name, Age" in refusal(desk, f"FROM '{name}#3'")["message"]
    assert f"FROM '{name}#1'" in told(desk.perform("read_file", path=name))


def test_a_document_without_tables_says_so(desk):
    desk.write({"a.docx": word("Only words."), "b.docx": word(STAFF)})
    assert "No table was found in a.docx" in refusal(desk, "FROM '*.docx#*'")["message"]
    assert query(desk, "SELECT count(*) FROM '*.docx#*?exclude=a.docx'")["rows"] == [[2]]


def test_patterns_take_documents_only_by_their_ending(desk):
    desk.write({"in/a.docx": word(STAFF, "Others", [STAFF[0], ["Cy", "4"]]), "in/b.csv": "Name,Age\nDi,7\n"})
    assert query(desk, "SELECT sum(Age) FROM 'in/*'")["rows"] == [[7]]
    assert query(desk, "SELECT sum(Age) FROM 'in/*.docx#*'")["rows"] == [[80]]
    assert "same headings" in query(desk, "SELECT sum(Age) FROM 'in/*.docx'")["warnings"][0]


def test_merged_cells_make_headings_and_count_once(desk):
    def merge(document):
        cell = document.tables[0].cell
        for first, last in [((0, 0), (1, 0)), ((0, 1), (1, 1)), ((0, 2), (0, 3)), ((2, 0), (3, 0)), ((2, 3), (3, 3))]:
            cell(*first).merge(cell(*last))

    rows = [
        ["日期", "部门", "一季度", ""],
        ["", "", "收入", "成本"],
        ["2025-01-05", "甲", "10", "7"],
        ["", "乙", "20", ""],
    ]
    desk.write({"a.docx": word(rows, change=merge)})
    result = query(desk, "FROM 'a.docx'")
    assert result["columns"] == ["日期", "部门", "一季度 收入", "一季度 成本"]
    assert result["rows"] == [["2025-01-05", "甲", 10, 7], ["2025-01-05", "乙", 20, None]]


def test_struck_out_deleted_and_raised_text_is_no_part_of_a_figure(desk):
    def row(*cells, properties=""):
        return f"<w:tr>{properties}{''.join(f'<w:tc><w:p>{cell}</w:p></w:tc>' for cell in cells)}</w:tr>"

    def deleted(text):
        return f'<w:del w:id="1" w:author="Li"><w:r><w:delText>{text}</w:delText></w:r></w:del>'

    rows = [
        row(run("Item"), run("Cost")),
        row(run("Desk"), run("900", "<w:strike/>") + run("100")),
        row(run("Lamp", "<w:strike/>"), run("5000", "<w:strike/>")),
        row(run("Chair"), run("20") + run("1", '<w:vertAlign w:val="superscript"/>')),
        row(run("Rug"), deleted("70") + f'<w:ins w:id="2" w:author="Li">{run("3")}</w:ins>'),
        row(deleted("Sofa"), deleted("800"), properties='<w:trPr><w:del w:id="3" w:author="Li"/></w:trPr>'),
    ]
    desk.write({"a.docx": word(f"<w:tbl>{''.join(rows)}</w:tbl>")})
    result = query(desk, "SELECT count(*), sum(Cost) FROM 'a.docx'")
    assert result["rows"] == [[3, 123]]
    assert result["warnings"] == ["Struck-out text was left out: row 2, row 3."]


@pytest.mark.parametrize(
    ("between", "rest", "total"),
    [
        ("", [STAFF[0], ["Cy", "4"]], 80),
        ("", [["Cy", "4"]], 80),
        ("Table 1 (continued)", [STAFF[0], ["Cy", "4"]], 80),
        ("Last year", [STAFF[0], ["Cy", "4"]], 76),
        ("", [["Room", "Seats"], ["Hall", "4"]], 76),
    ],
)
def test_a_word_table_that_was_split_at_a_page_break_is_one(desk, between, rest, total):
    def break_page(document):
        document.paragraphs[0].add_run().add_break(WD_BREAK.PAGE)

    desk.write({"a.docx": word(STAFF, between, rest, change=break_page)})
    assert query(desk, "SELECT sum(Age) FROM 'a.docx'")["rows"] == [[total]]


def test_a_chapter_that_continues_does_not_join_its_tables(desk):
    desk.write({"a.docx": word("1. 销售", SALES[:3], "附注（续）", "2. 费用", SALES[:2])})
    assert query(desk, "SELECT count(*) FROM 'a.docx'")["rows"] == [[2]]


@pytest.mark.parametrize(
    ("title", "rest", "total"),
    [
        ("Staff (2/2)", [STAFF[0], ["Cy", "4"]], 80),
        ("Staff（续）", [STAFF[0], ["Cy", "4"]], 80),
        ("Staff", [STAFF[0], ["Cy", "4"]], 80),
        ("Staff", [*STAFF, ["Cy", "4"]], 76),
        ("Visitors", [STAFF[0], ["Cy", "4"]], 76),
    ],
)
def test_a_table_continues_over_slides_under_the_same_title(desk, title, rest, total):
    desk.write({"a.pptx": deck(("Staff", STAFF), (title, rest))})
    assert query(desk, "SELECT sum(Age) FROM 'a.pptx'")["rows"] == [[total]]


def test_the_other_tools_take_a_documents_table(desk):
    desk.write({"a.docx": word(SALES, "Staff", STAFF), "b.csv": "Name,Age\nAnn,31\nBob,46\n"})
    assert desk.perform("read_excel", path="a.docx", sheet="2")["rows"] == [["Ann", 31], ["Bob", 45]]
    assert desk.perform("read_excel", path="a.docx", range="A2:B2")["cells"] == [["一部", "1,200.50"]]
    assert desk.perform("read_excel", path="a.docx", show="grid", formulas=True)["used_range"] == "A1:B4"
    assert [each["records"] for each in desk.perform("read_excel", path="a.docx", show="outline")["outline"]] == [2, 2]
    assert desk.perform("compare_files", a="a.docx#2", b="b.csv", key="Name")["counts"] == {"changed": 1}
    assert desk.perform("compare_files", a="a.docx#2", b="b.csv")["counts"] == {"changed": 1}
    desk.perform("query_tables", sql="FROM 'a.docx#2'", split_by="Name", save_as="out/")
    assert openpyxl.load_workbook(desk.root / "out/Bob.xlsx").active["B2"].value == 45


def test_converting_saves_each_table_as_a_typed_sheet(desk):
    desk.write({"a.docx": word("销售额", "单位：万元", SALES, "Staff", STAFF)})
    desk.perform("convert_file", source="a.docx", destination="a.xlsx")
    sales, staff = openpyxl.load_workbook(desk.root / "a.xlsx")
    assert list(sales.values)[1:] == [("部门", "金额"), ("一部", 1200.5), ("二部", 800), ("合计", 2000.5)]
    assert (sales.title, sales["B3"].number_format, staff["B3"].value) == ("销售额", "#,##0.00", 31)
    assert query(desk, "SELECT sum(金额) FROM 'a.xlsx?unit=元'")["rows"] == [[20_005_000]]
    desk.perform("convert_file", source="a.docx", destination="sales.csv")
    assert "金额(万元)" in desk.files()["sales.csv"]
    desk.perform("convert_file", source="a.docx#2", destination="staff.csv")
    assert desk.files()["staff.csv"].split() == ["\ufeffName,Age", "Ann,31", "Bob,45"]


def test_an_unsure_figure_counts_if_a_total_bears_it_out(desk):
    desk.write({"a.docx": word([SALES[0], ["一部", "1,200.50[?]"], *SALES[2:]])})
    result = query(desk, "SELECT sum(金额) FROM 'a.docx'")
    assert result["rows"] == [[2000.5]]
    assert "the arithmetic bears that out" in told(result)


def test_an_unsure_figure_stops_a_sum_until_it_is_accepted_or_corrected(desk):
    desk.write({"a.pdf": pdf([SALES[0], ["一部", "1,260.50[?]"], *SALES[2:]])})
    error = refusal(desk, "SELECT sum(金额) FROM 'a.pdf'")
    assert error["code"] == "invalid"
    assert all(words in error["message"] for words in ("page 1, row 2", "1,260.50", "correct=B2:", "as_is=金额"))
    assert query(desk, "SELECT count(部门) FROM 'a.pdf'")["rows"] == [[2]]
    assert query(desk, "SELECT sum(金额) FROM 'a.pdf?as_is=金额'")["rows"] == [[2060.5]]
    assert query(desk, "SELECT sum(金额) FROM 'a.pdf?correct=B2:1,200.50'")["rows"] == [[2000.5]]


@pytest.mark.parametrize("copy", ["a.xlsx", "a.csv"])
def test_an_unsure_figure_stays_marked_in_a_copy(desk, copy):
    desk.write({"a.pdf": pdf([*STAFF, ["Cy", "48[?]"]])})
    assert "[?]" in told(desk.perform("convert_file", source="a.pdf", destination=copy))
    assert "48[?]" in refusal(desk, f"SELECT sum(Age) FROM '{copy}'")["message"]
    if copy == "a.xlsx":
        *_, (_, age, remark) = openpyxl.load_workbook(desk.root / copy).active.rows
        assert (age.fill.fill_type, remark.value) == ("solid", "Age: may be misread")


def recognized(desk, rows, pages, unread=()):
    """The table that OCR gave, with each row on its page."""
    passages = [
        Passage(row_of(row), Location(page, table=1, row=at))
        for at, (row, page) in enumerate(zip(rows, pages, strict=True), 1)
    ]
    document = Document(passages, scans=list(unread), recognized=sorted(set(pages)))
    return find_table(DocumentTables(Workspace(desk.root, desk.home).place("a.pdf"), document).sheet(None))


def test_a_page_that_was_not_read_puts_a_table_beside_it_in_doubt(desk):
    assert [doubt.kind for doubt in recognized(desk, STAFF, [1, 1, 3], unread=[2]).doubts] == ["unread_pages"]
    far_from_it = recognized(desk, STAFF, [1, 1, 1], unread=[5])
    assert (far_from_it.doubts, [each.kind for each in far_from_it.warnings()]) == ([], ["recognized", "unread_pages"])


def test_a_scans_total_that_differs_from_its_rows_is_a_doubt(desk):
    [doubt] = recognized(desk, [SALES[0], ["一部", "1,260.50"], *SALES[2:]], [1, 1, 2, 2]).doubts
    assert "page 2, row 4" in doubt.cause.en
    assert "第 2 页，第 4 行" in doubt.cause.zh


def test_a_mails_body_has_tables_too(desk):
    rows = "".join(f"<tr><td>{name}</td><td>{age}</td></tr>" for name, age in STAFF)
    desk.write({"a.eml": f"Subject: Ages\nContent-Type: text/html\n\n<p>Here they are.</p><table>{rows}</table>"})
    assert query(desk, "SELECT sum(Age) FROM 'a.eml'")["rows"] == [[76]]


def test_private_mode_sends_no_name_or_pay_from_a_documents_tables(desk, model, monkeypatch):
    monkeypatch.setenv("PRIVATE_MODE", "1")
    pay = [["姓名", "实发工资"], ["逯淼钧", "76,543.21"], ["郗妍珂", "65,432.10[?]"], ["合计", "11,111.11"]]
    desk.write({"a.docx": word("仉恪婉的明细", pay, "其他", [["姓名", "蒯霖皓"], ["部门", "一部"]])})
    tables = ("a.docx", "a.docx?as_is=*", "a.docx#3")
    model.will(
        *(calls("query_tables", sql=f"SELECT max(姓名), sum(实发工资) FROM '{each}'") for each in tables), says("好")
    )
    desk.turn("看看", approve="allow")
    sent = json.dumps(model.requests, ensure_ascii=False).replace(",", "")
    assert "may have misread" in sent
    assert [
        each for each in ("恪婉", "淼钧", "妍珂", "霖皓", "76543", "65432", "11111", "141975") if each in sent
    ] == []


DATED = [["Date", "Payee", "Amount"], ["2025-03-01", "Rent", "400.10"], ["2025-03-01", "Total Energies", "21.25"]]


@pytest.mark.parametrize(
    ("line", "is_wrong"),
    [("Total: $431.35", True), ("合计：431.35 元", True), ("Total: 421.35", False), ("Total with VAT: 505.62", False)],
)
def test_a_total_in_the_line_under_a_table_is_checked(desk, line, is_wrong):
    desk.write({"a.docx": word(DATED, line)})
    result = query(desk, "SELECT sum(Amount) FROM 'a.docx'")
    assert result["rows"] == [[421.35]]
    assert ["431.35, but the rows of “Amount” add up to 421.35" in each for each in result["warnings"]] == [
        True
    ] * is_wrong


@pytest.mark.parametrize("line", ["Total: 84.75", "Total items: 2"])
def test_a_total_of_products_or_a_count_is_no_wrong_total(desk, line):
    desk.write({"a.docx": word([["Item", "Qty", "Price"], ["Pen", "2", "10.50"], ["Ink", "3", "21.25"]], line)})
    assert query(desk, "SELECT sum(Price) FROM 'a.docx'")["warnings"] == []


def test_a_table_goes_on_after_a_subtotal_with_no_header(desk):
    desk.write({"a.docx": word([*DATED, ["Subtotal", "", "421.35"]], "", [["2025-03-02", "Ink", "7.10"]])})
    assert query(desk, "SELECT sum(Amount) FROM 'a.docx'")["rows"] == [[428.45]]


def test_dated_rows_that_may_be_the_rest_of_a_table_stop_its_total(desk):
    desk.write({"a.docx": word(DATED, "", [["2025-03-02", "7.10"], ["2025-03-03", "9.90"]])})
    assert "Table #2 has no header and may be the rest" in refusal(desk, "SELECT sum(Amount) FROM 'a.docx'")["message"]
    assert query(desk, "SELECT sum(Amount) FROM 'a.docx?as_is=*'")["rows"] == [[421.35]]


def test_each_page_may_have_widths_of_its_own_and_no_header(desk):
    first = [["Date", "Details", "Type", "Withdrawals", "Deposits"]]
    first += [["2025-03-01", "Fee", "DR", "1.10", ""], ["2025-03-02", "Pay", "CR", "", "20.20"]] * 2
    second = [["2025-03-03", "Card payment at a shop", "DR", "300.30", ""], ["2025-03-04", "Pay", "CR", "", "4.40"]] * 2
    desk.write({"a.pdf": pdf(Table(first), PageBreak(), Table(second))})
    assert query(desk, "SELECT sum(Withdrawals), sum(Deposits) FROM 'a.pdf'")["rows"] == [[602.8, 49.2]]


@pytest.mark.parametrize(
    ("period", "days"),
    [
        ("Period: 15 December 2024 to 14 January 2025", ["2024-12-30", "2025-01-02"]),
        ("期间：2025年1月1日至2025年12月31日", ["2025-12-30", "2025-01-02"]),
        ("Period: 01/01/2024 to 31/12/2025", ["30 Dec", "1月2日"]),
        ("Printed on 14 January 2025", ["30 Dec", "1月2日"]),
    ],
)
def test_dates_take_their_year_from_a_period_that_settles_it(desk, period, days):
    desk.write({"a.docx": word(period, [["Date", "Amount"], ["30 Dec", "1.10"], ["1月2日", "2.20"]])})
    assert [day for day, _ in query(desk, "FROM 'a.docx'")["rows"]] == days


@pytest.mark.parametrize(
    "between",
    [["Balance carried forward: 1,200.50", PageBreak(), "Balance brought forward: 1,200.50"], [PageBreak(), "J Smith"]],
)
def test_a_statement_goes_on_past_the_lines_at_a_page_break(desk, between):
    header = ["Date", "Amount", "Balance"]
    first = [header, ["1 Mar", "100.25", "1,100.25"], ["2 Mar", "100.25", "1,200.50"]]
    desk.write({"a.pdf": pdf("Northbank", first, *between, [header, ["3 Mar", "-0.40", "1,200.10"]], "Total: 210.10")})
    result = query(desk, "SELECT sum(Amount) FROM 'a.pdf'")
    assert result["rows"] == [[200.1]]
    assert result["warnings"] == ["The stated total is 210.10, but the rows of “Amount” add up to 200.10."]
