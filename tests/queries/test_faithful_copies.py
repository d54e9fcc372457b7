"""A column that passes through a query unchanged comes out as it went in."""

import json
from datetime import date, datetime, time

import openpyxl
import pytest

from bridge.cells.display import displayed
from bridge.cells.values import with_format
from tests.support.sheets import Cell, sheet_of
from tests.support.word import opened
from tests.support.workbooks import workbook_of

MARKS = "姓名,班级,数学|甲,1班,90|乙,1班,缺考|丙,2班,70"
PAY = [
    ["工号", "月份", "实发金额"],
    [Cell(7, format="0000"), Cell(date(2025, 3, 1), format='yyyy"年"m"月"'), Cell(7356.32183908046, format="#,##0.00")],
]


def cells_of(desk, name, column=-1):
    return [row[column] for row in openpyxl.load_workbook(desk.root / name).worksheets[0].iter_rows(min_row=2)]


def letter(desk, sql, markdown, path="out.docx"):
    result = desk.tool("write_document", path=path, markdown=markdown, sql=sql)
    name = result["saved"][0]["path"]
    return name, [each.text for each in opened(desk.root / name).paragraphs if each.text]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 姓名, 数学 FROM t",
        "SELECT a.姓名, a.数学 AS 分数 FROM t AS a JOIN t AS b USING (姓名) ORDER BY a.班级, a.姓名 DESC",
        "WITH a(n, m) AS (SELECT 姓名, 数学 FROM t) SELECT * FROM (SELECT n, m FROM a)",
        "SELECT * EXCLUDE (班级) FROM t",
        "SELECT 姓名, 数学 FROM t WHERE 班级 = '1班' UNION ALL SELECT '丙', 70",
        "FROM t WHERE 班级 = '1班' UNION ALL BY NAME SELECT 70 AS 数学",
        "SELECT count(*), 数学 FROM t GROUP BY 数学",
        "SELECT count(*), 数学 FROM t GROUP BY ALL",
        "SELECT DISTINCT 数学 FROM t",
        "SELECT 数学 FROM t UNION SELECT 数学 FROM t",
    ],
)
def test_an_odd_cell_follows_its_column_through_any_query(desk, table, query, sql):
    table(MARKS)
    result = query(sql, save_as="out.xlsx")
    assert sorted((row[-1] for row in result["rows"]), key=str) == [70, 90, "缺考"]
    assert sorted((cell.value for cell in cells_of(desk, "out.xlsx")), key=str) == [70, 90, "缺考"]


def test_a_column_that_is_worked_out_has_no_odd_cells(table, query):
    assert query(f"SELECT 数学 + 1 AS 数学 FROM '{table(MARKS)}'")["rows"] == [[91], [None], [71]]


def test_an_odd_cell_reaches_a_letter(desk, table):
    assert letter(desk, f"SELECT 姓名, 数学 FROM '{table(MARKS)}' WHERE 姓名 = '乙'", "{{姓名}} {{数学}}")[1] == [
        "乙 缺考"
    ]


@pytest.mark.parametrize(
    ("heading", "cells", "texts"),
    [
        ("手机", [13800000001, "138 0000 0002", 13800000003], ["13800000001", "138 0000 0002", "13800000003"]),
        ("Contact", [13800000001, 13900000002], ["13800000001", "13900000002"]),
        ("Section", ["1.1", "1.10", "2.0"], None),
        ("Part", ["1.1", "1.10", "2.0"], None),
        ("Part", ["10:30", "1:50", "2:1"], None),
        ("Scale", ["1:50", "1:20"], None),
        ("Contract", [10006, "10007-", 10008], ["10006", "10007-", "10008"]),
        ("Job", [Cell(7, format='"PO-"0000'), Cell(12345, format='"PO-"0000')], ["PO-0007", "PO-12345"]),
        ("Line", [Cell(1055501234, format="000-0000-0000")], ["010-5550-1234"]),
        (
            "Line",
            [Cell(n, format="[<=9999999]###-####;(###) ###-####") for n in (5550123, 2125550123)],
            ["555-0123", "(212) 555-0123"],
        ),
    ],
)
def test_phones_sections_and_codes_are_text(desk, table, query, heading, cells, texts):
    name, texts = table(sheet_of(["k", heading], *(["k", cell] for cell in cells))), texts or cells
    assert query(f"SELECT {heading} FROM '{name}'", save_as="out.xlsx")["rows"] == [[text] for text in texts]
    assert [cell.value for cell in cells_of(desk, "out.xlsx")] == texts
    assert desk.tool("search_files", text=texts[0], path=name)["matches"]


@pytest.mark.parametrize(("pasted", "copied"), [("97.5", 97.5), ("1.00", "1.00")])
def test_a_stray_text_becomes_a_number_only_if_it_looks_the_same(desk, table, query, pasted, copied):
    name = table(sheet_of(["k", "mark"], ["a", 80], ["b", pasted], ["c", 61]))
    query(f"SELECT mark FROM '{name}'", save_as="out.xlsx")
    assert [cell.value for cell in cells_of(desk, "out.xlsx")] == [80, copied, 61]


@pytest.mark.parametrize("tool", ["query_tables", "edit_excel"])
def test_errors_stay_errors_and_text_stays_text(desk, table, value, tool):
    rows = [["a", "#N/A", "x"], ["b", "1.00", "#N/A"], ["c", 2, "y"], ["d", "3.50", 4]]
    name = table(workbook_of([["k", "number", "text"], *rows]))
    desk.write({"out.xlsx": workbook_of([["k", "number", "text"]])})
    where = {"save_as": "out.xlsx"} if tool == "query_tables" else {"path": "out.xlsx", "at": "A2"}
    assert desk.tool(tool, approve="allow", sql=f"SELECT k, number, text FROM '{name}' ORDER BY k", **where)["ok"]
    for column in (1, 2):
        assert [(cell.value, cell.data_type) for cell in cells_of(desk, "out.xlsx", column)] == [
            (cell.value, cell.data_type) for cell in cells_of(desk, name, column)
        ]
    assert value(f"SELECT sum(number) FROM '{name}'") == 6.5


def test_a_whole_table_is_copied_with_its_totals_and_a_part_of_one_without(desk, table, query):
    name = table("项目,金额|现金,100|存货,200|资产总计,300|借款,120|负债合计,120")
    for sql, right in {
        f"FROM '{name}'": [100, 200, 300, 120, 120],
        f"SELECT 项目, 金额 AS 余额 FROM '{name}'": [100, 200, 300, 120, 120],
        f"FROM '{name}?totals=drop'": [100, 200, 120],
        f"FROM '{name}' ORDER BY 金额": [100, 120, 200],
        f"SELECT 金额 FROM '{name}'": [100, 200, 120],
    }.items():
        query(sql, save_as="out.xlsx")
        assert [cell.value for cell in cells_of(desk, "out.xlsx")] == right


def test_a_formula_with_no_result_is_never_saved_as_data(desk, table, refusal):
    name = table(workbook_of([["姓名", "总分", "等级"], ["甲", 250, "=MyGrade(B2)"]]))
    code, message = refusal(f"FROM '{name}'", save_as="out.xlsx")
    assert (code, "no result: C2" in message, list(desk.files())) == ("invalid", True, [name])


def test_display_formats_reach_workbooks_letters_and_names(desk, table, query):
    sql = f"SELECT 工号, 月份, 实发金额, sum(实发金额) OVER () AS 合计 FROM '{table(sheet_of(*PAY))}'"
    assert query(sql, save_as="{月份}.xlsx", split_by="月份")["saved"][0]["path"] == "2025年3月.xlsx"
    row = [cells_of(desk, "2025年3月.xlsx", at)[0] for at in range(4)]
    assert [(cell.value, cell.number_format) for cell in row[1:]] == [
        (datetime(2025, 3, 1), 'yyyy"年"m"月"'),
        *[(7356.32183908046, "#,##0.00")] * 2,
    ]
    assert letter(desk, sql, "{{月份}} {{实发金额}} {{合计}} {{实发金额大写}}", "{工号} {月份}.docx") == (
        "0007 2025年3月.docx",
        ["2025年3月 7,356.32 7,356.32 柒仟叁佰伍拾陆元叁角贰分"],
    )


def test_each_cell_keeps_its_own_format_and_a_mean_keeps_its_digits(desk, table, query):
    formats = {1200.5: "#,##0", 0.075: "0.0%", 3.14159: "0.000", 800.0: "#,##0"}
    name = table(sheet_of(["k", "v"], *(["k", Cell(value, format=code)] for value, code in formats.items())))
    query(f"SELECT v FROM '{name}'", save_as="out.xlsx")
    assert {cell.value: cell.number_format for cell in cells_of(desk, "out.xlsx")} == formats
    name = table(sheet_of(["k", "v"], ["a", Cell(70, format="0")], ["b", Cell(71, format="0")]))
    assert letter(desk, f"SELECT avg(v) AS v FROM '{name}'", "{{v}}")[1] == ["70.5"]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (2.5, "0", "3"),
        (1.005, "0.00", "1.01"),
        (-0.001, "0.00", "0.00"),
        (0.5, "0.0#", "0.5"),
        (-1200.5, '_ * #,##0.00_ ;_ * \\-#,##0.00_ ;_ * "-"??_ ;_ @_ ', "-1,200.50"),
        (-5.0, "0.00_);[Red]\\(0.00\\)", "(5.00)"),
        (-5.0, "0.00;[Red]0.00", "-5.00"),
        (-100.0, "¥#,##0.00", "-¥100.00"),
        (100.0, "#,##0.00\\ [$€-407]", "100.00 €"),
        (0.075, "0.0%", "7.5%"),
        (1234567.0, '#,##0,"K"', "1,235K"),
        (1.5, "# ?/?", None),
        (12.0, "[DBNum2][$-804]General", None),
        (date(2025, 3, 1), "[$-804]yyyy年m月d日 aaaa;@", "2025年3月1日 星期六"),
        (date(2025, 3, 1), "d-mmm-yy", "1-Mar-25"),
        (datetime(2025, 3, 1, 20, 5), "DD/MM/YYYY h:mm AM/PM", "01/03/2025 8:05 PM"),
        (time(0, 5, 9), "mm:ss", "05:09"),
    ],
)
def test_a_value_is_displayed_as_a_spreadsheet_shows_it(value, code, shown):
    assert displayed(with_format(value, code)) == shown


@pytest.mark.parametrize("code", ["00123", "110101199003071234", "1-2", "3E5"])
@pytest.mark.parametrize("tool", ["query_tables", "write_excel", "write_file"])
def test_the_user_is_steered_to_xlsx_before_a_code_goes_into_a_csv_file(desk, tool, code):
    arguments = {
        "query_tables": {"sql": f"SELECT '{code}' AS code", "save_as": "out.csv"},
        "write_excel": {"path": "out.csv", "data": [{"code": code}]},
        "write_file": {"path": "out.csv", "content": f"code\n{code}\n"},
    }[tool]
    assert "Save as .xlsx" in desk.tool(tool, **arguments)["error"]["message"]
    assert ("Save as .xlsx" in desk.asked[0].warnings[0].en, desk.files()) == (True, {})
    assert "Save as .xlsx" in desk.tool(tool, approve="allow", **arguments)["warnings"][0]


def test_a_program_that_nobody_attends_still_gets_its_csv_file(desk):
    done = desk.command("tool", "write_excel", json.dumps({"path": "a.csv", "data": [{"code": "007"}]}))
    assert "Save as .xlsx" in json.loads(done.stdout)["warnings"][0]
    assert desk.files()["a.csv"].split() == ["\ufeffcode", "007"]


@pytest.mark.parametrize(
    ("content", "saved"),
    [
        ("姓名,金额\n张三,-5\n", "\ufeff姓名,金额\n张三,-5\n"),
        ('a;b\r\n"x";=A2*2\r\n', "a;b\r\nx;'=A2*2\r\n"),
        ('a,b\n"x",1', 'a,b\n"x",1'),
    ],
)
def test_a_csv_file_that_a_model_typed_opens_right_in_a_spreadsheet(desk, content, saved):
    desk.tool("write_file", path="a.CSV", content=content)
    assert desk.files() == {"a.CSV": saved}


@pytest.mark.parametrize(("choice", "left"), [("allow", set()), ("keep_both", {"out/West.xlsx"})])
def test_a_split_asks_about_what_an_earlier_one_left(desk, table, query, refusal, choice, left):
    desk.write({"out/Notes.xlsx": workbook_of([["mine"], ["Notes"]])})
    split = {"sql": "FROM 't.csv'", "save_as": "out/", "split_by": "region"}
    table("region,Amount|East,1|West,2")
    query(**split)
    table("region,Amount|East,10")
    before = desk.tree()
    assert (refusal(**split)[0], desk.tree()) == ("denied", before)
    assert "out/West.xlsx" in desk.asked[0].warnings[0].en
    assert len(query(**split, approve=choice)["warnings"]) == len(left)
    assert desk.files().keys() == {"t.csv", "out/East.xlsx", "out/Notes.xlsx", *left}
    desk.undo()
    assert desk.tree() == before
