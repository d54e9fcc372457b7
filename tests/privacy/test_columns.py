"""Every way in which a tool gives a private column to the model."""

import json
import re

import pytest

from tests.privacy.conftest import STAFF
from tests.support.commands import needs_bash
from tests.support.model_server import calls, says
from tests.support.privacy import shape
from tests.support.stored import calculated_workbook
from tests.support.workbooks import workbook_of

SALARIES = ("8517", "6291", "27241")
PEOPLE = ("张三", "Mary", "Brien", "李四", "1380013", "A017")


def leaks(result, secrets=SALARIES + PEOPLE):
    return [secret for secret in secrets if secret in json.dumps(result, ensure_ascii=False)]


def test_a_table_is_masked_by_column_and_an_ordinary_amount_that_equals_a_salary_is_not(result_of):
    result = result_of("read_excel", path="staff.xlsx")
    assert result["columns"] == ["工号", "姓名", "部门", "手机号", "基本工资", "报销"]
    assert shape(result["rows"])[2] == ["[ID]", "[NAME]", "销售", "[PHONE]", "[VALUE]", 12433]
    assert re.search(r"Totals left out: row 6 “合计 \| \[VALUE", " ".join(result["notes"]))
    assert not leaks(result)


def test_a_range_is_masked_by_where_its_cells_stand(result_of):
    cells = result_of("read_excel", path="staff.xlsx", range="E2:F6")["cells"]
    assert shape(cells) == [["基本工资", "报销"], *(["[VALUE]", n] for n in (310.5, 77, 12433, 12820.5))]


@pytest.mark.parametrize("header_row", [0, 1, 3])
def test_a_column_stays_private_under_a_wrong_header(result_of, header_row):
    assert not leaks(result_of("read_excel", path="staff.xlsx", header_row=header_row))
    assert not leaks(result_of("query_tables", sql=f"FROM 'staff.xlsx?header_row={header_row}'"))


V = "[VALUE]"


@pytest.mark.parametrize(
    ("sql", "row"),
    [
        ("SELECT 基本工资 AS x, 报销 FROM T", [V, 310.5]),
        ("SELECT 基本工资 * 12, 报销 * 2 FROM T", [V, 621]),
        ("SELECT sum(基本工资), sum(报销), count(基本工资) FROM T WHERE 部门 = '财务'", [V, 310.5, 1]),
        ("SELECT min(基本工资), max(报销) FROM T", [V, 12433]),
        ("SELECT 'x' || (基本工资 + 1), left(姓名, 1), 部门 || '部' FROM T", [V, "[NAME]", "财务部"]),
        ("SELECT CASE WHEN 基本工资 > 8000 THEN 'high' END, right(手机号::VARCHAR, 4) FROM T", [V, "[PHONE]"]),
        ("SELECT sum(CASE WHEN 工号 = 'A017' THEN 报销 END), count(DISTINCT 姓名) FROM T", [310.5, 3]),
        ("SELECT length(工号), length(基本工资::VARCHAR) FROM T", [4, V]),
        ("SELECT sum(报销) OVER (PARTITION BY 工号) FROM T ORDER BY 基本工资", [12433]),
        ("WITH a AS (SELECT 基本工资 + 1 AS x, 报销 FROM T), b AS (SELECT x AS y, 报销 FROM a) FROM b", [V, 310.5]),
        ("SELECT (SELECT max(基本工资) + 1 FROM T), 7", [V, 7]),
        ("SELECT 1 AS a, 2 AS b UNION ALL SELECT 基本工资 + 1, 报销 FROM T", [V, 2]),
        ("SELECT b FROM (SELECT 1 AS b UNION ALL SELECT 基本工资 + 1 FROM T)", [V]),
        ("SELECT s.部门, s.基本工资 + 1, s FROM T s", ["财务", V, V]),
        ("WITH c AS (FROM T) SELECT c::VARCHAR FROM c", [V]),
        ("SELECT p.x FROM (SELECT {x: 基本工资 + 1} AS p FROM T)", [V]),
        ("SELECT * EXCLUDE (工号, 姓名, 手机号), 基本工资 + 1 AS y FROM T", ["财务", V, 310.5, V]),
        ("SELECT a.报销, b.x FROM T a JOIN (SELECT 工号, 基本工资 + 1 AS x FROM T) b USING (工号) ORDER BY 1", [77, V]),
        ("SELECT E + 1, F FROM 'staff.xlsx?range=E3:F5&header_row=0'", [V, 310.5]),
        # These can't be followed, so all is masked.
        ("SELECT #5 + 1 FROM T", [V]),
        ("SELECT e + 1 FROM T t(a, b, c, d, e)", [V]),
        ("WITH c(x) AS (SELECT 基本工资 + 1 FROM T) FROM c", [V]),
        ("FROM (SELECT 基本工资 + 1 FROM T)", [V]),
        ("SELECT max(COLUMNS('基本.*')) + 1 AS x FROM T", [V]),
        ("SELECT 报销 FROM (SELECT * REPLACE (基本工资 + 1 AS 报销) FROM T)", [V]),
        ("SELECT v + 1 FROM (UNPIVOT T ON 基本工资 INTO NAME n VALUE v)", [V]),
        ("SELECT v FROM T, unnest([基本工资 + 1]) u(v)", [V]),
        ("PIVOT (SELECT 部门, 基本工资 FROM T) ON 部门 USING sum(基本工资 + 1)", [V, V]),
        ("SELECT max FROM (SUMMARIZE T) WHERE column_name LIKE '基本%'", [V]),
    ],
)
def test_what_a_query_works_out_from_a_private_column_is_masked_and_the_rest_is_not(result_of, sql, row):
    result = result_of("query_tables", sql=re.sub(r"\bT\b", "'staff.xlsx'", sql))
    assert result["ok"], result
    assert shape(result["rows"])[0] == row
    assert not leaks(result)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT ('x' || (基本工资 + 1))::INT FROM 'staff.xlsx'",
        "SELECT (基本工资 + 1)::TINYINT FROM 'staff.xlsx'",
        "SELECT 姓名::DATE FROM 'staff.xlsx'",
    ],
)
def test_an_error_does_not_quote_a_private_cell(result_of, sql):
    message = result_of("query_tables", sql=sql)["error"]["message"]
    assert "Conversion Error" in message
    assert '"基本工资" (number)' in message
    assert not leaks(message, ("8518", *PEOPLE))


def test_no_other_error_quotes_what_a_query_made_of_a_private_cell(result_of):
    parsing = result_of("query_tables", sql="SELECT strptime('x' || (基本工资 + 1), '%Y') FROM 'staff.xlsx'")
    twice = "SELECT 'x' || (基本工资 + 1), 报销 FROM 'staff.xlsx', range(2) ORDER BY 基本工资 = 8517 DESC"
    charting = result_of("make_chart", sql=twice, kind="line")
    assert "Could not parse" in parsing["error"]["message"]
    assert "more than one row" in charting["error"]["message"]
    assert not leaks([parsing, charting], ["8518"])


def test_arithmetic_on_tokens_gives_a_token(desk, model, result_of):
    result_of("query_tables", sql="SELECT 基本工资 FROM 'staff.xlsx'")
    (first,), _, (third,) = model.last_tool_result()["rows"]
    result = result_of("query_tables", sql=f"SELECT {first} - {third}, 2 + 2")
    assert shape(result["rows"]) == [[V, 4]]
    assert not leaks(result)
    assert json.loads(desk.entries()[-2].result)["rows"] == [[2226.25, 4]]


def test_a_marked_value_that_is_written_under_a_new_heading_stays_private(desk, model, result_of):
    desk.write({"marks.csv": "Name,Net pay\nAda,85\n"})
    [[name, pay]] = result_of("read_excel", path="marks.csv")["rows"]
    result_of("write_excel", path="out.xlsx", data=[{"Who": name, "Gets": pay, "Days": 85}])
    assert desk.tool("read_excel", path="out.xlsx", range="A2:C2")["cells"] == [["Ada", 85, 85]]
    desk.close()
    assert result_of("read_excel", path="out.xlsx")["rows"] == [[name, pay, 85]]


def test_the_raw_text_of_a_table_is_withheld_if_it_has_marks_and_otherwise_masked(desk, result_of):
    desk.write({"pay.csv": "Name,Net pay\nAda,85\n", "sales.csv": "客户,金额\n王老五,1200.50\n"})
    assert "Use read_excel" in result_of("read_file", path="pay.csv")["text"]
    assert result_of("read_file", path="sales.csv")["text"] == "客户,金额\n[NAME#1],1200.50\n"


def test_known_values_are_masked_in_text_files_file_names_and_errors(desk, result_of):
    desk.write({"李四光.txt": "张三丰 gets 8,517.25 and claims 310.5"})
    assert result_of("read_file", path="李四光.txt")["text"] == "[NAME#2] gets [VALUE#1] and claims 310.5"
    assert not leaks(result_of("list_directory"))
    assert not leaks(result_of("read_file", path="李四光.md"))


def test_a_note_that_cuts_a_cell_in_half_does_not_show_the_half(desk, result_of):
    desk.write(
        {"list.csv": f"{'x' * 112},13800138001\n\n姓名,部门,金额,日期,备注\n" + "赵六,销售,1,2025-01-01,无\n" * 3}
    )
    assert "Above the table" in (notes := " ".join(result_of("read_excel", path="list.csv")["notes"]))
    assert "1380" not in notes


def test_a_large_amount_is_not_taken_for_a_phone_but_a_phone_under_any_heading_is(desk, result_of):
    desk.write({"firms.csv": "Revenue,Other\n13500000000,13512345678\n"})
    [[revenue, other]] = result_of("read_excel", path="firms.csv")["rows"]
    assert (str(revenue), other) == ("13500000000", "[PHONE#1]")


def test_a_result_that_is_cut_to_fit_is_masked_first(desk, model, private, monkeypatch):
    monkeypatch.setenv("CONTEXT_TOKENS", "5000")
    desk.write({"pay.csv": "Name,Net pay\n" + "".join(f"Person{n},{77000 + n}\n" for n in range(2000))})
    model.will(calls("read_excel", path="pay.csv", limit=2000), says("Done"))
    desk.turn("Read it")
    sent = model.requests[-1]["messages"][-1]["content"]
    assert "The rest was cut" in sent
    assert "[NAME#9]" in sent
    assert not leaks(sent, ("Person", "770"))


def test_what_was_masked_stays_so_after_its_file_has_changed(desk, model, result_of):
    before = result_of("read_excel", path="staff.xlsx", range="A3:F5")
    desk.write({"staff.xlsx": "a,b\n1,2\n"})
    desk.close()
    model.will(says("Yes"))
    desk.turn("And 张三丰?")
    assert model.last_tool_result() == before
    assert not leaks(model.requests)


def test_a_marked_column_that_a_query_saves_under_a_new_heading_stays_private(result_of):
    result_of("query_tables", sql="SELECT 部门, 基本工资 * 12 AS 年薪, 报销 FROM 'staff.xlsx'", save_as="year.csv")
    assert shape(result_of("read_excel", path="year.csv")["rows"])[0] == ["财务", V, 310.5]


@pytest.mark.parametrize("key", [None, "工号"])
def test_a_comparison_masks_private_cells_and_shows_the_others(desk, result_of, key):
    later = [*STAFF[:2], [*STAFF[2][:4], 42, 311.5], STAFF[3], ["A020", "钱多多", "销售", 13600136004, "=40+3", 55.5]]
    desk.write({"later.xlsx": workbook_of(later)})
    result = result_of("compare_files", a="staff.xlsx", b="later.xlsx", key=key)
    assert not leaks(result, (*SALARIES, *PEOPLE, "钱多多", "1360", " 42", "40+3"))
    assert leaks(result, ("310.5", "311.5", "55.5")) == ["310.5", "311.5", "55.5"]


def test_a_chart_gives_the_model_tokens_and_the_screen_real_values(desk, result_of):
    result = result_of("make_chart", sql="SELECT 姓名, 基本工资 + 1 AS x, 报销 FROM 'staff.xlsx'", kind="bar")
    assert shape(result["rows"])[0] == ["[NAME]", V, 310.5]
    assert not leaks(result, ("8518", *PEOPLE))
    assert "张三丰" in desk.entries()[-2].view.model_dump_json()


@needs_bash
def test_every_number_is_masked_in_the_output_of_a_command_that_names_a_marked_table(desk, result_of):
    desk.write({"工资.csv": "Name,Net pay\nAda,85\n"})
    assert result_of("execute_command", command="cat 工资.csv")["output"] == "Name,Net pay\n[NAME#1],[VALUE#1]\n"


def test_a_total_above_a_marked_column_is_masked(desk, result_of):
    desk.write({"top.xlsx": workbook_of([["合计", None, None, None, 27241.25], [], *STAFF[1:5]])})
    assert shape(result_of("read_excel", path="top.xlsx", range="E1:E3")["cells"]) == [[V], [None], ["基本工资"]]


@pytest.mark.parametrize(
    ("text", "secrets"),
    [
        ("账号,6222021234567890,户名,钱多多\n日期,摘要,收入,支出,余额\n2025-01-02,货款,5,,5\n", ("钱多多", "622202")),
        ("姓名,郭靖靖,部门,财务\n基本工资,9876,奖金,543\n实发工资,10419,天数,21\n", ("郭靖靖", "9876", "10419")),
        ("姓名,工资,\n,基本,奖金\n王重阳,2000,2010\n周伯通,7000,950\n", ("王重阳", "周伯通", "2010", "7000")),
        ("项目,金额\n纸,5\n审核：周芷若\n", ("周芷若",)),
    ],
)
def test_details_above_and_below_a_table_and_on_a_form_are_masked(desk, result_of, text, secrets):
    desk.write({"a.csv": text})
    assert not leaks(result_of("read_excel", path="a.csv"), secrets)
    assert not leaks(result_of("query_tables", sql="FROM 'a.csv'"), secrets)


@pytest.mark.parametrize("sql", ["SUMMARIZE 'staff.xlsx'", "FROM 'staff.xlsx?header_row=0'"])
def test_headings_stay_readable_after_they_were_masked_as_cells(result_of, sql):
    result_of("query_tables", sql=sql)
    assert result_of("read_excel", path="staff.xlsx")["columns"] == STAFF[1]


@pytest.mark.parametrize(
    ("last_rows", "told"),
    [
        ([["合计", None, None, None, 31415.9]], "own total"),
        ([[None, None, None, None, 31415.9]], "may be totals"),
        ([["A020", "王五一" + "的" * 70, "销售", None, "约31415"], ["小计", "王五一" + "的" * 70]], "would be skipped"),
    ],
)
def test_warnings_and_refusals_quote_no_private_cell(desk, result_of, last_rows, told):
    desk.write({"staff.xlsx": workbook_of([*STAFF[:-1], *last_rows])})
    result = result_of("query_tables", sql="SELECT sum(基本工资) FROM 'staff.xlsx'")
    assert told in str(result)
    assert not leaks(result, (*SALARIES, *PEOPLE, "27,241", "31415", "31,415", "王五"))


def test_a_grid_is_masked_by_where_its_cells_stand(result_of):
    grid = result_of("read_excel", path="staff.xlsx", show="grid", range="B2:F3")["grid"]
    assert grid["2"] == {"B": "姓名", "C": "部门", "D": "手机号", "E": "基本工资", "F": "报销"}
    assert shape([list(grid["3"].values())]) == [["[NAME]", "财务", "[PHONE]", "[VALUE]", 310.5]]


def test_a_figure_beside_a_table_with_marks_is_not_sent(desk, result_of):
    desk.write({"mean.xlsx": workbook_of([["平均", None, 9080.42], ["最高 12433 元"], [], *STAFF[1:]])})
    result = result_of("read_excel", path="mean.xlsx")
    assert result["outside"]["1"]["C"] == "(a number)"
    assert not leaks(result["outside"], (*SALARIES, "9080", "12433"))


def test_the_colour_of_a_name_is_sent_but_not_that_of_a_salary(desk, result_of):
    def colour(book):
        for cell, value in (("B3", STAFF[2][1]), ("E3", STAFF[2][4])):
            book.worksheets()[0].write(cell, value, book.add_format({"bg_color": "#00B050"}))

    desk.write({"a.xlsx": calculated_workbook(colour, Data=STAFF)})
    result = result_of("query_tables", sql="SELECT fill_color(姓名), fill_color(基本工资) FROM 'a.xlsx' LIMIT 1")
    assert shape(result["rows"]) == [["green", "[VALUE]"]]
