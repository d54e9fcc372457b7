import json

import pytest

from tests.support.stored import calculated_workbook, cells_in


@pytest.fixture
def payroll(desk):
    rows = [["姓名", "基本工资"], ["王小明", 8123.5], ["赵小红", "9456"]]
    desk.write({"pay.xlsx": calculated_workbook(工资=rows, 汇总=[["x"], [("=工资!B2*12", 97482)]])})


def leaks(result, *secrets):
    return [secret for secret in secrets if secret in json.dumps(result, ensure_ascii=False)]


@pytest.mark.usefixtures("payroll")
def test_an_edit_tells_neither_old_values_nor_what_follows_from_them(result_of):
    result = result_of("edit_excel", path="pay.xlsx", cells={"A2": None, "B2": {"formula": "=B3+44"}})
    assert [each["cell"] for each in (*result["changed"], *result["recalculated"])] == ["A2", "B2", "A2"]
    assert leaks(result, "王小明", "8123", "9500", "97482", "114000") == []


@pytest.mark.usefixtures("payroll")
def test_a_number_stored_as_text_is_pointed_out_without_its_value(result_of):
    result = result_of("read_excel", path="pay.xlsx", formulas=True)
    assert (result["oddities"][0]["cell"], leaks(result, "9456")) == ("B3", [])


def test_a_marked_column_that_a_query_puts_elsewhere_is_not_told(desk, result_of):
    desk.write({"form.xlsx": calculated_workbook(Data=[["total", 0]])})
    result = result_of("edit_excel", path="form.xlsx", sql="SELECT max(基本工资) + 1 FROM 'staff.xlsx'", at="B1")
    assert (cells_in(desk.root / "form.xlsx")["B1"], leaks(result, "12434")) == (12434, [])


def test_a_name_that_was_altered_to_suit_a_file_is_still_masked(desk, result_of):
    desk.write({"people.csv": "姓名,x\n欧阳/司马,1\n"})
    result = result_of("query_tables", sql="FROM 'people.csv'", save_as="out/", split_by="姓名")
    assert ((desk.root / "out/欧阳_司马.xlsx").exists(), leaks(result, "欧阳", "司马")) == (True, [])


@pytest.mark.usefixtures("payroll")
@pytest.mark.parametrize(
    "steps",
    [
        [{"action": "rename_sheet", "to": "三月"}, {"action": "set_cells", "cells": {"A2": None, "B2": None}}],
        [{"action": "copy_sheet", "to": "四月"}, {"action": "set_cells", "cells": {"四月!A2": None, "四月!B2": None}}],
        [{"action": "delete_sheet"}],
    ],
)
def test_a_change_to_a_sheet_does_not_tell_what_it_held(result_of, steps):
    result = result_of("edit_excel", path="pay.xlsx", sheet="工资", steps=steps)
    assert (result["ok"], leaks(result, "王小明", "8123", "97482")) == (True, [])


def test_a_pivot_tables_sums_of_a_marked_column_are_not_told(desk, result_of):
    rows = [["部门", "类别", "基本工资"], *(["销售", kind, pay] for kind in ("正式", "临时") for pay in (8123.5, 9456))]
    desk.write({"a.xlsx": calculated_workbook(Data=rows)})
    step = {"action": "pivot", "rows": ["部门"], "columns": ["类别"], "values": ["sum(基本工资)"], "at": "透视!A1"}
    made = result_of("edit_excel", path="a.xlsx", steps=[step])
    read = [result_of("read_excel", path="a.xlsx", sheet="透视", **more) for more in ({}, {"range": "A1:D4"})]
    assert (cells_in(desk.root / "a.xlsx", "透视")["B3"], leaks([made, read], "17579", "35159")) == (17579.5, [])


PEOPLE = [
    ["3月名单"],
    ["姓名", "部门", "手机号", "基本工资", "出生日期", "数量"],
    ["仉恪婉", "销售", 13800138001, 8123.53, "1990-03-07", 41],
    ["Mary O'Brien", "销售", 13900139002, 9456.73, "1985-11-23", 42],
    ["蒯淼钧", "财务", 13700137003, 7311.13, "1979-06-15", 43],
]
BY_FORMULA = {"action": "update_rows", "set": {"数值": {"formula": "=D3*2"}}}
AS_VALUES = {"action": "copy_range", "range": "G3:G5", "only": "values"}


def split(column, **how):
    return {"action": "split_column", "column": column, "into": ["类别", "类型"], **how}


@pytest.mark.parametrize(
    ("edits", "secret"),
    [
        ([[{"action": "update_rows", "set_sql": "数值 = 基本工资 * 2"}]], "16247"),
        ([[{"action": "update_rows", "set_sql": "数值 = D * 2"}]], "16247"),
        ([[{"action": "update_rows", "set_sql": "数值 = 777", "where": "基本工资 > 9000"}]], "777"),
        ([[BY_FORMULA, AS_VALUES]], "16247"),
        ([[BY_FORMULA], [AS_VALUES]], "16247"),
        ([[split("基本工资", separator=".")]], "8123"),
        ([[split("手机号", widths=[7])]], "8001"),
        ([[split("出生日期", separator="-")]], "1990"),
        ([[split("A", widths=[1])]], "恪婉"),
        ([[{"action": "delete_rows", "range": "1:2"}]], "8123"),
        ([[{"action": "replace", "old": "出生日期", "new": "日期"}]], "1990"),
        ([[{"action": "move_cells", "range": "D3:D5", "to": "G3"}]], "8123"),
        ([[{"action": "pivot", "rows": "部门", "columns": "数量", "values": "基本工资", "at": "J1"}]], "17580"),
        ([[{"action": "pivot", "rows": "部门", "columns": "基本工资", "values": "count(*)", "at": "J1"}]], "8123"),
    ],
)
def test_what_a_step_makes_of_a_private_column_is_private_in_later_turns(desk, result_of, edits, secret):
    desk.write({"a.xlsx": calculated_workbook(Data=PEOPLE)})
    assert all(result_of("edit_excel", path="a.xlsx", steps=steps)["ok"] for steps in edits)
    read = [result_of("read_excel", path="a.xlsx", **how) for how in ({}, {"show": "grid"}, {"range": "A1:P9"})]
    assert leaks(read, secret) == []
    assert all(leaks(each, "41") for each in read)


def test_what_a_step_makes_of_ordinary_columns_is_still_sent(desk, result_of):
    desk.write({"a.xlsx": calculated_workbook(Data=PEOPLE)})
    update = {"action": "update_rows", "set_sql": "数值 = 数量 * 2, 类别 = 基本工资 / 2", "where": "部门 = '财务'"}
    result_of("edit_excel", path="a.xlsx", steps=[{"action": "sort", "by": "基本工资"}, update])
    assert result_of("read_excel", path="a.xlsx")["rows"][0][5:7] == [43, 86]


def test_a_name_in_a_sort_key_stays_within_its_quotes(desk, result_of):
    desk.write({"a.xlsx": calculated_workbook(Data=PEOPLE)})
    token = result_of("read_excel", path="a.xlsx")["rows"][1][0]
    result_of("edit_excel", path="a.xlsx", steps=[{"action": "sort", "by": [f"姓名 = '{token}' desc"]}])
    assert cells_in(desk.root / "a.xlsx")["A3"] == "Mary O'Brien"


@pytest.mark.parametrize("save_as", ["forms.xlsx", "out/{姓名}.xlsx"])
def test_pay_in_a_filled_template_is_private_whatever_its_label(desk, result_of, save_as):
    form = [["通知"], ["{{姓名}}"], ["数值", "{{基本工资}}"], ["全年", ("=B3*12", 0)]]
    desk.write({"a.xlsx": calculated_workbook(Data=PEOPLE), "form.xlsx": calculated_workbook(Form=form)})
    made = result_of("query_tables", sql="FROM 'a.xlsx'", template="form.xlsx", save_as=save_as)
    path = made["saved"][0]["path"]
    read = [result_of("read_excel", path=path, **how) for how in ({}, {"show": "grid"}, {"range": "A1:B9"})]
    assert all(each["ok"] for each in read)
    assert leaks(read, "8123", "9456", "7311", "97482", "113480", "87733") == []


WORKED_OUT = [["部门", "数值"], *(["销售", (f"=Data!D{row}*2", PEOPLE[row - 1][3] * 2)] for row in (3, 4, 5))]
PIVOT = {"action": "pivot", "rows": "部门", "columns": "数量", "values": "基本工资", "at": "P!A1"}


@pytest.mark.parametrize(
    ("path", "steps"),
    [
        ("b.xlsx", [{"action": "copy_sheet", "from": "a.xlsx", "sheet": "Twice", "to": "New"}]),
        ("a.xlsx", [{"action": "copy_range", "range": "Twice!A1:B4", "to": "New!A1", "only": "values"}]),
        ("a.xlsx", [{"action": "copy_range", "range": "D3:D5", "to": "New!A1", "transpose": True}]),
        ("a.xlsx", [{"action": "copy_range", "range": "B3:D5", "to": "New!A1", "transpose": True}]),
        ("a.xlsx", [PIVOT, {"action": "copy_range", "range": "P!A1:E5", "to": "New!A1", "only": "values"}]),
        ("b.xlsx", [{"action": "write_query", "sql": "SELECT 基本工资 * 2 FROM 'a.xlsx'", "sheet": "New", "at": "A1"}]),
    ],
)
def test_copies_of_pay_on_a_new_sheet_are_private(desk, result_of, path, steps):
    desk.write({"a.xlsx": calculated_workbook(Data=PEOPLE, Twice=WORKED_OUT), "b.xlsx": calculated_workbook(B=[["x"]])})
    assert result_of("edit_excel", path=path, steps=steps)["ok"]
    ways = ({}, {"show": "grid"}, {"range": "A1:F9"})
    read = [result_of("read_excel", path=path, sheet="New", **how) for how in ways]
    assert all(each["ok"] for each in read)
    assert leaks(read, "8123", "9456", "7311", "16247", "18913", "17580", "24891") == []
