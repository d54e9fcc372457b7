import pytest
from reportlab.platypus import PageBreak

from tests.support.documents import RULED, drawn, pdf, table
from tests.support.typed_pages import tables_of, typed

HEADER = "50:Date|120:Details|370>Paid out|450>Paid in|540>Balance"
STATEMENT = f"""{HEADER}
50:01 Mar|120:Salary|450>2,000.00|540>2,500.00
50:02 Mar|120:Grocer|370>45.10|540>2,454.90
120:Fuel|370>60.00|540>2,394.90"""
ITEMS = "50:Item|300>Qty|400>Amount\n50:Pens|300>2|400>3.00\n50:Ink|300>1|400>9.00"


@pytest.fixture
def rows(document):
    """Of each table on these pages, with bars between their cells."""
    return lambda *pages: [["|".join(row) for row in found] for found in tables_of(document(typed(*pages)))]


@pytest.mark.parametrize(
    "page",
    [
        "120:Interest|450>3.10|540>2,398.00",
        "95:Interest|425>3.10|515>2,398.00",
        "50:Northbank|540>Page 2\n@740\n120:Interest|450>3.10|540>2,398.00",
        f"50:Statement (continued)\n{HEADER}\n120:Interest|450>3.10|540>2,398.00",
    ],
    ids=["bare", "mirrored", "running header", "caption"],
)
def test_a_last_page_with_one_row_keeps_the_columns_that_are_empty_on_it(rows, page):
    [found] = rows(STATEMENT, page)
    assert found[3:] == ["|Fuel|60.00||2,394.90", "|Interest||3.10|2,398.00"]


def test_a_row_that_a_page_break_cuts_is_whole(rows):
    [found] = rows(STATEMENT, "120:and car wash\n50:03 Mar|120:Rent|370>94.90|540>2,300.00")
    assert found[3:] == ["|Fuel and car wash|60.00||2,394.90", "03 Mar|Rent|94.90||2,300.00"]


def test_a_header_at_the_foot_of_a_page_heads_the_rows_of_the_next(rows):
    [found] = rows(f"50:Report\n@90\n{HEADER}", STATEMENT.removeprefix(HEADER))
    assert found[:2] == ["Date|Details|Paid out|Paid in|Balance", "01 Mar|Salary||2,000.00|2,500.00"]


@pytest.mark.parametrize(
    "pages",
    [
        [f"50:North branch\n{ITEMS}", f"50:South branch\n{ITEMS}"],
        [ITEMS, ITEMS.replace("Qty", "Left").replace("Amount", "Cost")],
        [ITEMS.replace("Amount", "Amount Q1"), ITEMS.replace("Amount", "Amount Q2")],
        [f"{ITEMS}\n50:Table 2 Orders\n{ITEMS}"],
    ],
    ids=["another title", "another header", "another quarter", "on one page"],
)
def test_two_tables_are_not_joined(rows, pages):
    assert list(map(len, rows(*pages))) == [3, 3]


def test_a_ruled_table_goes_on_past_a_boxed_running_header(document):
    box = [["Quality manual", "Issued by"], ["Purchasing", "Head office"]]
    first, second = [["Item", "Amount"], ["Pens", "3.00"], ["Ink", "9.00"]], [["Paper", "4.00"]]
    blocks = [table(box), "Orders", table(first, colWidths=90), PageBreak(), table(box), "Orders"]
    assert tables_of(document(pdf(*blocks, table(second, colWidths=90)))) == [first + second]


def test_blank_lines_section_headings_and_missing_prices_do_not_split_or_merge_rows(rows):
    page = """50:Code|110:Item|400>Qty|480>Price
        50:Fasteners
        50:A1|110:Bolt|400>100|480>0.10
        50:A2|110:Nut|400>200|480>POA
        50:A3|110:Washer


        50:Tools and workshop equipment
        50:B1|110:Hammer|400>1|480>12.00
        50:B2|110:A very long description of a drill that runs on right over the next column as well|480>99.00"""
    [found] = rows(page)
    assert found[1:7] == [
        *("Fasteners|||", "A1|Bolt|100|0.10", "A2|Nut|200|POA", "A3|Washer||"),
        *("Tools and workshop equipment|||", "B1|Hammer|1|12.00"),
    ]
    assert found[7].endswith("column as well||99.00")


def test_figures_on_a_rows_last_line_stay_with_its_date(rows):
    page = f"""350:Opening balance|540>1,000.00
        50:Mr J Smith|350:Payments in|540>2,000.00
        50:1 High Street|350:Closing balance|540>2,954.90

        {HEADER}
        50:01 Mar|120:ACME LTD
        +120:SALARY|450>2,000.00
        50:02 Mar|120:TESCO 2041
        +120:LEEDS|370>45.10|540>2,954.90"""
    assert [found[1:] for found in rows(page)] == [
        ["01 Mar|ACME LTD SALARY||2,000.00|", "02 Mar|TESCO 2041 LEEDS|45.10||2,954.90"]
    ]


def test_an_annual_reports_signs_leaders_and_wrapped_labels(rows):
    page = """370^September 28,|450^September 30,
        +370^2024|450^2023
        50:Net sales:
        60:Products|335:$|400>294,866|415:$|480>298,085
        60:Research ..............................................|400>31,370|483>(29,915)
        60:Selling, general and administrative, including the costs of
        +60:restructuring|400>26,097|480>—"""
    assert rows(page) == [
        [
            *("|September 28, 2024|September 30, 2023", "Net sales:||", "Products|$294,866|$298,085"),
            "Research|31,370|(29,915)",
            "Selling, general and administrative, including the costs of restructuring|26,097|—",
        ]
    ]


def test_a_heading_over_two_columns_is_said_in_both(rows):
    page = """50:项目|270^本期|450^上期
        230>金额|320>占比|410>金额|500>占比
        50:存货|230>300.00|320>15.0%|410>-|500>-
        50:合计|230>1,500.00|320>75.0%|410>1,000.00|500>50.0%
        50:法定代表人：张三|300:会计机构负责人：李四"""
    [found] = rows(page)
    assert found[::2] == ["项目|本期 金额|本期 占比|上期 金额|上期 占比", "合计|1,500.00|75.0%|1,000.00|50.0%"]


def test_a_suffix_that_is_set_apart_and_an_amount_that_is_broken_are_whole(rows):
    page = """50:Date|120:Details|200:Amount|290:Balance
        50:1 Mar|120:Pay|250>100.00|258:CR|330>22,345,67
        +330>8.90
        50:2 Mar|120:Rent|250>1,000.00|258:DR|330>22,344,67
        +330>8.90"""
    assert rows(page)[0][1:] == ["1 Mar|Pay|100.00 CR|22,345,678.90", "2 Mar|Rent|1,000.00 DR|22,344,678.90"]


def test_cells_that_nearly_touch_are_told_apart(rows):
    page = "50:Size|102:Name|200:Price\n100>3|102:Bolt|260>0.10\n100>12|102:Wing nut|260>0.25"
    assert rows(page) == [["Size|Name|Price", "3|Bolt|0.10", "12|Wing nut|0.25"]]


def test_an_amount_in_no_column_is_marked_as_unsure(rows):
    page = "120:Interest|450>3.10|540>2,398.00\n120:Fee|405>8.00|540>2,390.00\n120:Refund|450>1.00|540>2,391.00"
    assert "8.00[?]" in rows(STATEMENT, page)[0][5]


def test_a_typewritten_table_is_read_past_its_dashes(document):
    lines = [
        "DATE       DETAILS                   DEBIT    CREDIT",
        "---------- -------------------- ---------- ---------",
        "2025-01-02 OPENING DEPOSIT                  1,000.00",
        "2025-01-05 HOUSE PURCHASE DEPOS 100,000.00",
    ]

    def page(canvas):
        canvas.setFont("Courier", 9)
        for at, line in enumerate(lines):
            canvas.drawString(50, 780 - 11 * at, line)

    assert tables_of(document(drawn(page)))[0][1:] == [
        ["2025-01-02", "OPENING DEPOSIT", "", "1,000.00"],
        ["2025-01-05", "HOUSE PURCHASE DEPOS", "100,000.00", ""],
    ]


@pytest.mark.parametrize(
    "above",
    [
        "50:Northbank plc|400:Tel 020 7946 0000\n50:1 King Street|400:Fax 020 7946 0001\n50:London|400:nb.example",
        "50:Account name|150:A Byron|300:Sort code|400:40-11-62\n50:Currency|150:GBP|300:Limit|400:500.00",
        "50:甲方（盖章）：|320:乙方（盖章）：\n50:代表：张三|320:代表：李四\n50:2025年3月1日|320:2025年3月2日",
        "\n".join(f"50:{at}|70:Chapter {'.' * 90}|540>{at * 3}" for at in range(1, 6)),
    ],
    ids=["letterhead", "labels and values", "signatures", "contents"],
)
def test_what_is_only_lined_up_gets_no_number_and_keeps_its_words(document, above):
    read = document(typed(f"{above}\n\n\n{STATEMENT}"))
    assert [found[0][0] for found in tables_of(read)] == ["Date"]
    assert above.split("|")[1].partition(":")[2][:7] in read.passages[0].text


@pytest.mark.parametrize("style", [RULED, []])
def test_a_level_watermark_stays_out_of_the_cells(document, style):
    cells = [["Item", "Size", "Price"], *([["Bolt", "M4", "0.10"]] * 5)]

    def page(canvas):
        (laid := table(cells, style, colWidths=90)).wrapOn(canvas, 500, 500)
        laid.drawOn(canvas, 50, 560)
        canvas.setFont("Helvetica", 60)
        canvas.drawString(70, 590, "COPY")

    read = document(drawn(page))
    assert (tables_of(read), read.passages[-1].text) == ([cells], "COPY")


def test_a_header_just_above_the_rules_is_the_tables(document):
    cells = [["Item", "Size", "Price"], ["Bolt", "M4", "0.10"], ["Nut", "M5", "0.20"]]
    style = [(name, (0, 1), *rest) for name, _, *rest in RULED]
    assert tables_of(document(pdf(table(cells, style, colWidths=80)))) == [cells]
