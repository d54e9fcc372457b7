"""Tables as people really lay them out: what must not leave, and what must stay readable."""

import json

import pytest

from tests.support.model_server import calls, says
from tests.support.stored import calculated_workbook

SLIP = "Item,This month,Year to date|Basic salary,3011,9033|Tax,672,2016|Net pay,2339,7017"
LONG_PAYROLL = "|".join(f"{name},{part},{7301 + at}" for at, name in enumerate(["王建国", "刘芳"]) for part in "甲乙")

# The file's name, its rows, what must not leave, and what must.
CASES = [
    ("a", ",Sarah Jones,Tom Baker|Salary,41500,38200|Bonus,1511,1222", "41500 38200 1222 Baker", "Salary"),
    ("a", "姓名,王建国,刘芳|实发工资,7301,6402|出生日期,1987-06-05,1990-01-02", "6402 1990 刘芳", "实发工资"),
    ("a", SLIP, "7017 9033 672", "Tax"),
    ("a", "王建国,一车间,幸福路8号,Abc@1234|刘芳,二车间,梧桐路2号,Xyz@9876", "王建国 幸福 Abc 梧桐", "一车间"),
    ("a", "Quillon,Manager,12 Elm Row,asthma|Varga,Clerk,3 Oak Way,gout", "Quillon Elm asthma gout", ""),
    (
        "a",
        "姓名,王建国,家庭住址,幸福路8号,诊断,高血压|部门,财务部,岗位,会计,学历,本科",
        "幸福 高血压 王建国",
        "岗位 家庭住址",
    ),
    ("a", "员工登记表|姓名,王建国,性别,男,出生年月,1987-06-05|部门,财务部,岗位,会计,学历,本科", "1987", "部门"),
    ("a", "Name,Sarah Jones,Password,Tulip!88x|Department,Sales,Date,2025-04-01", "Tulip Jones", "Department"),
    ("Payroll March", "Employee,Basic,Bonus,Tax,Net,Days|Ada Byron,3011,522,672,2861,21", "3011 672 2861", ",21"),
    ("a", "姓名,基本工资,全勤奖,扣款,合计|王建国,7301,205,113,7393", "205 113 7393", "扣款"),
    ("工资表", "王建国,财务部,7301|刘芳,销售部,6402", "7301 6402", "销售部"),
    ("a", "王建国,财务部,1987-06-05,2025-04-01|刘芳,销售部,1990-01-02,2025-04-02", "1987 1990", "2025-04-02"),
    (
        "a",
        "姓名,王建国,电话,13800138001|特长,围棋,联系人,刘芳|家庭住址,幸福路,学历,本科",
        "围棋 刘芳",
        "家庭住址 联系人",
    ),
    ("a", "类别,Subject,n|病假(抑郁症),Complaint about Siobhan,1", "抑郁 Siobhan", "病假"),
    ("a", "Employee,Tshirt Pref,Salary,DOB|Ada Byron,Large,41500,1987-06-05", "41500 1987", "Salary"),
    ("a", f"姓名,工资项目,金额|{LONG_PAYROLL}", "7301 7302", "甲"),
    ("a", "部门,残疾类别,请假类型,Medical category|财务部,精神残疾,流产假,HIV positive", "精神 流产 HIV", "财务部"),
    ("a", "项目,金额|王建国借款,1|报销张伟医药费,2|螺丝采购,3", "王建国 张伟", "借款 螺丝采购"),
    ("a", "Status,Class,Item,n|Signed by J. Smith,7B Okafor,Loan to K Mensah,1", "Smith Okafor Mensah", "Signed"),
    ("a", "日期,王 伟,付强,小王,J. Smith,Siobhan|2025-04-01,早,晚,休,早,休", "伟 付强 小王 Smith Siobhan", "日期 休"),
    ("a", "部门,预算|财务部,50000|销售部,60000|姓名,实发工资|仉督恪,7301", "7301 仉督恪", "预算"),
    (
        "a",
        "部门,预算,实际|财务部,5,6|销售部,7,8||员工工资|姓名,出生日期,3月|仉督恪,1987-06-05,7301",
        "7301 1987",
        "预算",
    ),
    (
        "a",
        "仉督恪 2025年3月 工资 8517元|项目,数量,金额|纸张,1,5|笔,2,6||注：刘芳生日1990年1月2日",
        "8517 1990",
        "2025年3月",
    ),
    ("a", "项目,1月,2月|工资,50000,51000|社保,9000,9100|房租,8000,8200", "", "50000 51000 8000"),
    ("a", "Line,Budget,Actual|Wages,50000,51000|Pension,9000,9100", "", "50000 9100"),
    (
        "a",
        "City,产品名称,单位,n|Los Angeles,白砂糖,袋,1|Charlotte,高压锅,只,2",
        "",
        "Angeles Charlotte 白砂糖 高压锅 袋",
    ),
    ("a", "Supplier,Amount to pay,Account|Varga,310.5,Accounts Payable", "Varga", "310.5 Payable"),
]


@pytest.fixture(autouse=True)
def private(desk, model, monkeypatch):
    monkeypatch.setenv("PRIVATE_MODE", "1")


def told(model):
    """Without the numbers of calls, which may be any."""
    messages = [message for request in model.requests for message in request["messages"][1:]]
    return " ".join(message["content"] for message in messages if message["role"] != "assistant")


@pytest.mark.parametrize(("name", "rows", "private_values", "readable"), CASES, ids=range(len(CASES)))
def test_what_is_personal_stays_and_the_rest_is_sent(desk, model, name, rows, private_values, readable):
    desk.write({(path := f"{name}.csv"): rows.replace("|", "\n") + "\n"})
    model.will(calls("read_excel", path=path), calls("read_excel", path=path, range="A1:F9"))
    model.will(calls("query_tables", sql=f"FROM '{path}'"), says("Done"))
    assert desk.turn(f"Look at {path}").type == "done"
    assert [value for value in private_values.split() if value in told(model)] == []
    assert [value for value in readable.split() if value not in told(model)] == []


def test_an_ordinary_word_in_a_masked_column_is_not_hidden_elsewhere(desk, model):
    desk.write({"a.csv": "Name,健康状况\nTable,正常\nChart,一般\n"})
    model.will(says("Yes"))
    desk.turn(text := "Make a chart of this table for 一般纳税人")
    assert model.requests[0]["messages"][1]["content"] == text


def test_a_result_that_was_masked_whole_does_not_hide_its_categories_from_later_ones(desk, result_of):
    desk.write({"a.csv": "部门,月份,实发工资\n螺丝车间,1月,7301\n"})
    pivot = result_of("query_tables", sql="PIVOT 'a.csv' ON 月份 USING sum(实发工资) GROUP BY 部门")
    assert "螺丝" not in str(pivot["rows"])
    assert result_of("query_tables", sql="SELECT 部门 FROM 'a.csv'")["rows"] == [["螺丝车间"]]


def test_round_amounts_are_not_taken_for_a_copy_of_pay(desk, result_of):
    desk.write({"a.csv": "姓名,奖金\n王建国,200\n刘芳,500\n", "b.csv": "品名,金额\n纸,200\n笔,500\n"})
    assert result_of("read_excel", path="b.csv")["rows"] == [["纸", 200], ["笔", 500]]


def test_a_name_in_a_formula_is_masked(desk, result_of):
    desk.write({"a.xlsx": calculated_workbook(Data=[["a", "b"], [1, ('=IF(A2="Okafor",1,2)', 2)]])})
    result = result_of("read_excel", path="a.xlsx", formulas=True)
    assert (result["formulas"], "Okafor" in json.dumps(result)) == ({"B2": '=IF(A2="[WORD#1]",1,2)'}, False)


@pytest.mark.parametrize(
    "cells",
    [
        {"D2": "=HSTACK(SEQUENCE(2),B2:B3*2)"},
        {"D2": "=B2:B3", "E2": "=D2#*2"},
        {"E2:E3": '=INDIRECT("B"&ROW())*2'},
    ],
    ids=["a spill's second column", "a spill by its first cell", "INDIRECT"],
)
def test_amounts_that_a_formula_works_out_from_pay_are_masked(book, result_of, cells):
    edited = book(
        calculated_workbook(Data=[["姓名", "工资", "部门", "序号", "数量"], ["王建国", 8517], ["刘芳", 9623]])
    )
    edited.edit(cells={place: {"formula": text} for place, text in cells.items()})
    assert edited.cells()["E2"] == 17034
    assert "17034" not in json.dumps(result_of("read_excel", path="a.xlsx", range="E2:E3"))
    assert "9623" not in json.dumps(result_of("try_formula", path="a.xlsx", formula="=SEQUENCE(B3)"))
