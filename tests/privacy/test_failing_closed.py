"""Text is masked unless there is a reason to think it impersonal, with nothing marked by the user."""

import re

import pytest

from bridge.desktop.calls.privacy import PrivacyCalls
from bridge.privacy.text.names import looks_like_a_name
from bridge.privacy.text.vocabulary import is_ordinary
from bridge.words import words_of
from tests.support.model_server import calls, says
from tests.support.privacy import sent, shape
from tests.support.stored import calculated_workbook
from tests.support.workbooks import workbook_of

# Neither has the form of a name, so only failing closed can hide them.
STRANGERS = ("仉督恪", "Quillon")


@pytest.fixture
def private(desk, model, monkeypatch):
    monkeypatch.setenv("PRIVATE_MODE", "1")


def leaks(model, *values):
    return [value for value in values or STRANGERS if value in sent(model)]


def start_another_chat(desk):
    desk.close()
    desk.chat_id = None


@pytest.mark.parametrize(
    "heading",
    ["姓名 Name", "姓名/Name", "领款人", "工人", "Approved by", "Assigned To", "Driver", "对方", "Xyz", "备注"],
)
def test_names_are_masked_under_any_heading_while_headings_categories_and_amounts_are_not(
    desk, model, result_of, heading
):
    desk.write({"a.csv": f"{heading},产品,日期,金额\n仉督恪,螺丝刀,2025-04-01,12.5\nQuillon,Anvil,2025-04-02,7\n"})
    for result in (result_of("read_excel", path="a.csv"), result_of("query_tables", sql="FROM 'a.csv'")):
        assert result["columns"] == [heading, "产品", "日期", "金额"]
        assert [row[1:] for row in result["rows"]] == [["螺丝刀", "2025-04-01", 12.5], ["Anvil", "2025-04-02", 7]]
    result_of("read_file", path="a.csv")
    assert leaks(model) == []


@pytest.mark.parametrize("text", ["仉督恪,12\nQuillon,7\n", "仉督恪,财务部\nQuillon,销售部\n", "仉督恪\nQuillon\n"])
def test_names_are_masked_in_a_file_with_no_header(desk, model, result_of, text):
    desk.write({"a.csv": text})
    model.will(says("Yes"))
    desk.turn("Look at a.csv")
    result_of("read_excel", path="a.csv")
    result_of("query_tables", sql="SELECT nothing FROM 'a.csv'")
    assert leaks(model) == []


@pytest.mark.parametrize(
    "row", ["制表人：仉督恪,,批准：Quillon", "制表人：,仉督恪,批准：,Quillon", "仉督恪 Quillon", "批准,仉督恪"]
)
def test_a_signature_row_is_masked_in_the_note_that_leaves_it_out(desk, model, result_of, row):
    desk.write({"a.csv": "科目,部门,数量,金额\n" + "纸张,财务部,1,5\n差旅,销售部,2,6\n" * 2 + f"合计,,,22\n\n{row}\n"})
    result_of("read_excel", path="a.csv")
    result_of("read_excel", path="a.csv", range="A1:D9")
    result_of("query_tables", sql="FROM 'a.csv'")
    assert leaks(model) == []


@pytest.mark.parametrize(
    ("heading", "value"),
    [
        *[("家庭住址", "幸福路8号"), ("出生日期", "1987-06-05"), ("诊断", "高血压"), ("实发工资", "7301.5")],
        *[("微信号", "sunny_88"), ("密码", "246810"), ("Date of birth", "1987-06-05"), ("Net Pay (USD)", "7301.5")],
        *[("Home address", "8 Elm Row"), ("Diagnosis", "asthma"), ("Password", "246810"), ("月薪 Salary", "7301.5")],
    ],
)
def test_sensitive_columns_are_masked_without_being_marked(desk, model, result_of, heading, value):
    desk.write({"a.csv": f"部门,{heading},金额\n财务部,{value},310.5\n"})
    assert shape(result_of("read_excel", path="a.csv")["rows"]) == [["财务部", "[VALUE]", 310.5]]
    result_of("search_files", text="财务部")
    assert leaks(model, value) == []


def test_headings_about_pay_and_a_budgets_line_for_it_are_no_pay(desk, result_of):
    desk.write({"a.csv": "科目,工资月份,Pay date,金额\n工资,2025-03,2025-04-05,50000\n房租,2025-03,2025-04-06,9000\n"})
    assert "#" not in str(result_of("read_excel", path="a.csv")["rows"])


def test_amounts_are_pay_where_only_the_title_says_so(desk, result_of):
    desk.write({"三月工资.csv": "姓名,天数,金额\n张三丰,21,7301.5\n"})
    assert shape(result_of("read_excel", path="三月工资.csv")["rows"]) == [["[NAME]", 21, "[VALUE]"]]


def test_a_second_table_on_the_sheet_is_masked_by_its_own_headings(desk, model, result_of):
    desk.write({"a.csv": "产品,金额\nAnvil,5\nRope,6\n\n对方,实发工资\n仉督恪,7301\nQuillon,6402\n"})
    result_of("read_excel", path="a.csv", range="A1:B7")
    result_of("read_excel", path="a.csv", header_row=5)
    assert leaks(model, *STRANGERS, "7301", "6402") == []


def test_people_are_masked_as_headings_and_inside_categories(desk, model, result_of):
    desk.write({"a.csv": "科目,张三丰,Priya\n其他应收款-李四光,1,2\n备用金,3,4\n"})
    assert shape(result_of("read_excel", path="a.csv")["rows"])[0] == ["其他应收款-[NAME]", 1, 2]
    assert leaks(model, "张三丰", "Priya", "李四光") == []


def test_file_names_keep_their_ordinary_words_and_work_as_tokens(desk, model, result_of):
    desk.write({"仉督恪2025年3月报销单.csv": "a\n1\n", "quillon_expenses v2.csv": "a\n2\n", "Sales Q1.csv": "a\n3\n"})
    names = [entry["name"] for entry in result_of("list_directory")["entries"]]
    assert shape([names]) == [["[WORD]_expenses v2.csv", "Sales Q1.csv", "[WORD]2025年3月报销单.csv"]]
    assert result_of("read_excel", path=names[2])["rows"] == [[1]]
    assert leaks(model, "仉督恪", "quillon") == []


def test_a_pupils_number_in_a_files_name_is_the_token_that_the_list_has(desk, result_of):
    desk.write({"list.csv": "学号,姓名\n0303,张三丰\n", "in/0303 作业 2025.txt": ""})
    [[number, _]] = result_of("read_excel", path="list.csv")["rows"]
    assert result_of("list_directory", path="in")["entries"][0]["name"] == f"{number} 作业 2025.txt"


def test_a_footnote_under_a_masked_column_keeps_its_ordinary_words(desk, result_of):
    desk.write({"a.csv": "姓名,部门,金额\n张三丰,财务,1\n李四光,销售,2\n\n注：金额不含税，联系仉督恪\n"})
    assert "注：金额不含税，联系[WORD#1]" in str(result_of("read_excel", path="a.csv")["notes"])


def test_a_word_that_the_user_typed_is_not_masked_in_a_files_name_but_a_name_is(desk, model, private):
    desk.write({"光合作用.txt": "", "王小五简历.txt": ""})
    model.will(calls("list_directory"), says("Done"))
    desk.turn("请看看光合作用和王小五简历")
    assert [entry["name"] for entry in model.last_tool_result()["entries"]] == ["光合作用.txt", "[NAME#1]简历.txt"]
    assert leaks(model, "王小五") == []


PAY = "姓名,部门,实发工资,报销\n张三丰,财务,8517,310\n李四光,销售,6291,77\n"


def test_private_values_are_masked_as_a_pivots_headings_and_a_splits_files(desk, model, result_of):
    desk.write({"pay.csv": PAY, "b.csv": "对方,n\n仉督恪,1\nQuillon,2\n"})
    result_of("query_tables", sql="PIVOT (SELECT 实发工资 + 1 AS x, 报销 FROM 'pay.csv') ON x USING sum(报销)")
    result_of("query_tables", sql="PIVOT 'b.csv' ON 对方 USING sum(n)")
    result_of("query_tables", sql="SELECT 实发工资 + 1 AS x FROM 'pay.csv'", save_as="out/", split_by="x")
    result_of("list_directory", path="out")
    assert (desk.root / "out/8518.xlsx").exists()
    assert leaks(model, *STRANGERS, "8518", "6292") == []


def test_pay_that_was_saved_under_a_new_heading_stays_private_in_the_next_chat_and_under_a_new_name(desk, result_of):
    desk.write({"pay.csv": PAY})
    result_of("query_tables", sql="SELECT 部门, 实发工资 * 12 AS 金额, 报销 FROM 'pay.csv'", save_as="year.xlsx")
    (desk.root / "pay.csv").unlink()
    (desk.root / "year.xlsx").rename(desk.root / "b.xlsx")
    desk.write({"other.csv": "部门,金额\n财务,4400\n"})
    start_another_chat(desk)
    assert shape(result_of("read_excel", path="b.xlsx")["rows"])[0] == ["财务", "[VALUE]", 310]
    assert result_of("read_excel", path="other.csv")["rows"] == [["财务", 4400]]


@pytest.mark.parametrize("as_step", [False, True])
@pytest.mark.parametrize("way", ["sql", "token", "formula"])
def test_pay_that_an_edit_moved_stays_private_in_the_next_chat(desk, model, result_of, way, as_step):
    rows = [["姓名", "实发工资"], ["张三丰", 8517]]
    desk.write({"a.xlsx": calculated_workbook(Data=[["部门", "金额", "数量"], ["财务", 0, 310]], Staff=rows)})
    [[token]] = result_of("query_tables", sql="SELECT 实发工资 * 2 FROM 'a.xlsx#Staff'")["rows"]
    edit = {
        "sql": {"sql": "SELECT 实发工资 * 2 FROM 'a.xlsx#Staff'", "at": "B2"},
        "token": {"cells": {"B2": token}},
        "formula": {"cells": {"B2": {"formula": "=Staff!B2*2"}}},
    }
    arguments = {"sheet": "Data", **edit[way]}
    if as_step:  # Behind a harmless query, on another sheet.
        harmless = {"action": "write_query", "sheet": "Log", "sql": "SELECT 1"}
        arguments = {"steps": [harmless, {"action": "write_query" if way == "sql" else "set_cells", **arguments}]}
    assert result_of("edit_excel", path="a.xlsx", **arguments)["ok"]
    start_another_chat(desk)
    assert shape(result_of("read_excel", path="a.xlsx")["rows"]) == [["财务", "[VALUE]", 310]]
    assert leaks(model, "17034") == []


def test_ordinary_amounts_that_an_edit_took_from_a_payroll_stay_readable(desk, result_of):
    desk.write({"pay.csv": PAY, "a.xlsx": workbook_of([["部门", "金额"], ["全部", 0]])})
    result_of("edit_excel", path="a.xlsx", sql="SELECT sum(报销) FROM 'pay.csv'", at="B2")
    assert result_of("read_excel", path="a.xlsx")["rows"] == [["全部", 387]]


def test_a_copy_of_a_pay_column_is_masked_whoever_made_it(desk, result_of):
    desk.write({"pay.csv": PAY, "bank.csv": "序号,金额\n1,6291\n2,8517\n"})
    assert shape(result_of("read_excel", path="bank.csv")["rows"]) == [[1, "[VALUE]"], [2, "[VALUE]"]]


def test_the_panel_says_of_each_column_just_what_a_read_then_sends(desk, result_of):
    desk.write(
        {"a.csv": "姓名,对方,产品,备注,员工,实发工资,金额,手机\n张三丰,Quillon,Anvil,退款,12,8517,310,13800138001\n"}
    )

    def told_and_sent():
        [table] = PrivacyCalls(desk.app.chats, desk.app.settings).list_private_columns(desk.chat_id).tables
        [row] = result_of("read_excel", path="a.csv")["rows"]
        assert [column.is_sent for column in table.columns] == [not re.search(r"#\d", str(cell)) for cell in row]
        return " ".join(column.reason for column in table.columns)

    assert told_and_sent() == "personal unknown category ordinary figures sensitive figures personal"
    desk.app.settings.save({"private_columns": "产品, 金额", "sent_columns": "姓名, 对方, 实发工资, 手机, 金额"})
    assert told_and_sent() == "chosen chosen marked ordinary figures chosen marked chosen"


def test_a_policy_that_demands_private_mode_lets_no_column_be_switched_on(desk, result_of, monkeypatch, tmp_path):
    (tmp_path / "policy.toml").write_text("private_mode = true")
    monkeypatch.setenv("DESKHAND_POLICY", str(tmp_path / "policy.toml"))
    monkeypatch.setenv("SENT_COLUMNS", "姓名")
    desk.write({"pay.csv": PAY})
    assert result_of("read_excel", path="pay.csv")["rows"][0][0] == "[NAME#1]"


def test_no_given_name_is_in_the_vocabulary():
    assert words_of("given_names") & words_of("english") == set()
    assert (is_ordinary("Frances"), is_ordinary("Invoices")) == (False, True)


@pytest.mark.parametrize(
    "name", ["张建设", "李三", "王小月", "周一鸣", "欧阳明", "阿依古丽·买买提", "Priya", "Quillon Varga"]
)
def test_a_name_that_is_partly_ordinary_words_is_still_one(name):
    assert looks_like_a_name(name)
