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
