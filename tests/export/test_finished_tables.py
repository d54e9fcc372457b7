from datetime import date

import pytest

from tests.support.paperwork import saved
from tests.support.schemas import assert_valid
from tests.support.styled_sheets import MONEY, built, prints_one_page_wide, rows_of, sheet_of

HEADER = ["编号", "客户", "年度", "日期", "单价", "数量", "金额", "税率"]
ORDERS = [
    [1001, "甲公司", 2024, date(2024, 5, 1), 2.5, 4, 10.1, 0.13],
    [1002, "乙公司", 2025, date(2025, 6, 1), 10, 3, 30.2, 0.06],
    [1003, "甲公司", 2025, date(2025, 7, 1), 7, 1, 7.01, 0.13],
    [1004, "甲公司", 2025, date(2025, 7, 2), 7, 2, 14, 0.13],
]


@pytest.fixture(autouse=True)
def _orders(desk):
    def fill(book):
        sheet = book.add_worksheet()
        for column, code in (("D:D", "yyyy/m/d"), ("G:G", MONEY), ("H:H", "0%")):
            sheet.set_column(column, 12, book.add_format({"num_format": code}))
        for at, row in enumerate([HEADER, *ORDERS, ["合计", None, None, None, None, 10, 61.31]]):
            sheet.write_row(at, 0, row)

    desk.write({"a.xlsx": built(fill)})


def test_a_saved_query_is_ruled_and_aligned_and_repeats_its_header(desk):
    saved(desk, "SELECT 客户, 日期, 金额, NULL AS 备注 FROM 'a.xlsx'", "out.xlsx")
    sheet = sheet_of(desk.root / "out.xlsx")
    assert all(cell.border.top.style for row in sheet["A1:D5"] for cell in row)
    assert [cell.alignment.horizontal for cell in sheet[1]] == ["left", "center", "right", "left"]
    assert (sheet.freeze_panes, sheet.print_title_rows, sheet.oddFooter.center.text) == ("A2", "$1:$1", "&P / &N")
    assert (sheet.page_setup.paperSize, sheet.page_setup.orientation) == (9, "portrait")
    assert prints_one_page_wide(sheet)
    assert_valid(desk.root / "out.xlsx")


def test_a_table_too_wide_to_read_says_so(desk):
    columns = ", ".join(f"'some words' AS c{at}" for at in range(30))
    assert any("hard to read" in note for note in saved(desk, f"SELECT {columns}", "out.xlsx")["notes"])


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 客户, avg(金额) FROM 'a.xlsx' GROUP BY ALL",
        "SELECT 客户, coalesce(sum(CASE WHEN 数量 > 1 THEN 金额 END), 0) FROM 'a.xlsx' GROUP BY ALL",
        "WITH t AS (SELECT 客户, max(金额) - min(金额) AS gap FROM 'a.xlsx' GROUP BY ALL) FROM t",
        "PIVOT (SELECT 客户, 年度, 金额 FROM 'a.xlsx') ON 年度 USING sum(金额) ORDER BY 客户 DESC",
    ],
)
def test_what_is_worked_out_from_a_formatted_column_has_its_format(desk, sql):
    saved(desk, sql, "out.xlsx")
    assert sheet_of(desk.root / "out.xlsx")[2][-1].number_format == MONEY


@pytest.mark.parametrize(
    ("sql", "total"),
    [
        ("FROM 'a.xlsx'", ["合计", None, None, None, None, 10, 61.31, None]),
        (
            "SELECT 年度 AS a, avg(金额) AS b, sum(金额) / sum(数量) AS c, count(*) AS 笔数 FROM 'a.xlsx' GROUP BY ALL",
            ["合计", None, None, 4],
        ),
        ("SELECT 单价 * 数量 AS x, 编号 AS y, sum(金额) OVER (ORDER BY 编号) AS z FROM 'a.xlsx'", [61, "Total", None]),
    ],
)
def test_a_total_row_adds_only_what_can_be_added_and_is_not_read_back(desk, sql, total):
    records = saved(desk, sql, "out.xlsx", title="Report", totals=True)["total_rows"]
    assert rows_of(desk.root / "out.xlsx")[-1] == total
    assert desk.tool("query_tables", sql="FROM 'out.xlsx'")["total_rows"] == records <= len(ORDERS)
    assert_valid(desk.root / "out.xlsx")


@pytest.mark.parametrize("sql", ["SELECT 单价 FROM 'a.xlsx'", "SELECT 客户, 单价 FROM 'a.xlsx' LIMIT 1"])
def test_a_named_column_is_totalled_even_in_the_smallest_table(desk, sql):
    result = saved(desk, sql, "out.xlsx", title="=1+1", totals=["单价"])
    assert sheet_of(desk.root / "out.xlsx")["A1"].data_type == "s"
    assert rows_of(desk.root / "out.xlsx")[-1][-1] == sum(row[-1] for row in result["rows"])
    assert desk.tool("query_tables", sql="FROM 'out.xlsx'")["rows"] == result["rows"]


def test_numbers_stored_as_text_are_in_the_total(desk):
    desk.write({"b.xlsx": built(lambda book: book.add_worksheet().write_column("A1", ["amount", "1.5", "2", "4"]))})
    saved(desk, "FROM 'b.xlsx'", "out.xlsx", totals=True)
    assert rows_of(desk.root / "out.xlsx") == [["amount"], [1.5], [2], [4], [7.5]]


@pytest.mark.parametrize(
    ("sql", "options", "said"),
    [
        ("SELECT 客户, sum(金额) FROM 'a.xlsx' GROUP BY ROLLUP (客户)", {}, "count again"),
        ("SELECT 客户, 金额 FROM 'a.xlsx' UNION ALL SELECT '合计', 61.31", {}, "count again"),
        ("SELECT 客户, 单价 FROM 'a.xlsx'", {}, "Name them in totals"),
        ("FROM 'a.xlsx'", {"totals": ["客户"]}, "not a column of numbers"),
        ("FROM 'a.xlsx'", {"save_as": "out.csv"}, "for a workbook"),
        ("FROM 'mixed.csv'", {}, "amount_unit"),
    ],
)
def test_a_total_that_would_be_wrong_is_refused(desk, sql, options, said):
    desk.write({"mixed.csv": "item,amount\na,$5\nb,€7\nc,$9\n"})
    result = desk.tool("query_tables", sql=sql, **{"save_as": "out.xlsx", "totals": True} | options)
    assert said in result["error"]["message"]


def test_a_split_into_sheets_gives_each_its_title_and_total_and_asks_before_replacing_them(desk):
    options = {"split_by": "客户", "title": "{客户}对账单", "totals": True}
    assert saved(desk, "SELECT 客户, 金额 FROM 'a.xlsx'", "out.xlsx#{value}", **options)["files_saved"] == 1
    assert rows_of(desk.root / "out.xlsx", "乙公司") == [
        ["乙公司对账单", None],
        ["客户", "金额"],
        ["乙公司", 30.2],
        ["合计", 30.2],
    ]
    assert rows_of(desk.root / "out.xlsx", "甲公司")[-1] == ["合计", 31.11]
    assert not desk.tool("query_tables", sql="SELECT 客户, 金额 FROM 'a.xlsx'", save_as="out.xlsx#{value}", **options)[
        "ok"
    ]


def test_a_query_on_a_new_sheet_of_an_edit_is_as_finished(desk):
    sql = "SELECT 客户, avg(金额) AS 平均 FROM 'a.xlsx' GROUP BY ALL"
    assert desk.tool("edit_excel", path="a.xlsx", sheet="汇总", sql=sql, approve="allow")["ok"]
    sheet = sheet_of(desk.root / "a.xlsx", "汇总")
    assert all(cell.border.left.style for row in sheet["A1:B3"] for cell in row)
    assert (sheet["B1"].alignment.horizontal, sheet["B2"].number_format, sheet.print_title_rows) == (
        "right",
        MONEY,
        "$1:$1",
    )
    assert prints_one_page_wide(sheet)
