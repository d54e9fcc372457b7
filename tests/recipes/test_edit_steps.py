"""April's edits of a workbook, made again on May's, which is longer."""

import io
from datetime import date

import openpyxl
import pytest
from PIL import Image

from bridge.editing.request import STEPS
from bridge.protocol.events import Done
from bridge.recipes.inputs import edit_steps
from tests.support.model_server import calls
from tests.support.recipes import run, save_from_turn
from tests.support.workbooks import workbook_of

APRIL, MAY = "销售 2025-04.xlsx", "销售 2025-05.xlsx"


def sales(month, amounts):
    records = [[date(2025, month, day), "东西"[day % 2], amount] for day, amount in enumerate(amounts, 1)]
    return workbook_of([["销售明细"], ["日期", "地区", "金额"], [date(2025, month - 1, 28), "东", 7], *records])


@pytest.fixture
def save(desk, model):
    Image.new("RGB", (8, 8)).save(logo := io.BytesIO(), "png")
    desk.write({APRIL: sales(4, [30, 10, 20]), "logo.png": logo.getvalue()})

    def saved(*steps, **more):
        recipe = save_from_turn(desk, model, calls("edit_excel", path=APRIL, steps=list(steps), **more))
        desk.write({MAY: sales(5, [500, 100, 400, 200, 300])})
        desk.asked.clear()
        return recipe

    return saved


def column(desk, file, letter, sheet=None):
    book = openpyxl.load_workbook(desk.root / file, data_only=True)
    return [cell.value for cell in (book[sheet] if sheet else book.worksheets[0])[letter] if cell.value is not None]


@pytest.mark.parametrize("save_as", [None, "4月报表.xlsx"])
def test_steps_that_find_their_table_run_on_the_next_month(desk, save, save_as):
    save(
        {"action": "delete_rows", "where": "month(日期) <> 4"},
        {"action": "update_rows", "set_sql": "金额 = 金额 * 2", "where": "地区 = '东'"},
        {"action": "sort", "by": ["金额 desc"]},
        {"action": "format", "range": "A2:C2", "bold": True},
        {"action": "picture", "file": "logo.png", "at": "F2"},
        {"action": "pivot", "rows": ["地区"], "values": ["sum(金额)"], "at": "4月汇总!A1"},
        save_as=save_as,
    )
    last = run(desk, 销售=MAY)
    assert isinstance(last, Done), last.message
    made = "5月报表.xlsx" if save_as else MAY
    assert column(desk, made, "C") == ["金额", 500, 400, 400, 300, 200]
    assert column(desk, made, "B", "5月汇总")[1:] == [600, 1200, 1800]


@pytest.mark.parametrize("save_as", [None, "4月报表.xlsx"])
@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([{"action": "sort", "by": ["金额"], "range": "A2:C6"}], "now in rows 3 to 8"),
        ([{"action": "pivot", "rows": "地区", "values": "金额", "range": "A2:C6", "at": "P!A1"}], "now in rows 3 to 8"),
        ([{"action": "set_cells", "cells": {"D3:D6": {"formula": "=C3*2"}}}], "now in rows 3 to 8"),
        ([{"action": "delete_rows", "where": "金额 = 7"}, {"action": "sort", "by": "C", "range": "A3:C5"}], "3 to 7"),
        ([{"action": "delete_rows", "range": "4"}], "chosen by a condition"),
    ],
)
def test_row_numbers_that_no_longer_fit_stop_the_run(desk, save, steps, cause, save_as):
    save(*steps, save_as=save_as)
    before = desk.tree()
    assert cause in run(desk, approve="allow", 销售=MAY).message
    assert desk.tree() == before


def test_a_range_with_room_to_spare_still_fits(desk, save):
    save({"action": "sort", "by": ["金额"], "range": "A2:C99"}, {"action": "delete_rows", "range": "1:1"})
    assert isinstance(run(desk, 销售=MAY), Done)
    assert column(desk, MAY, "C") == ["金额", 7, 100, 200, 300, 400, 500]


@pytest.mark.parametrize("save_as", [None, "4月报表.xlsx"])
def test_a_letter_does_not_delete_another_column_than_it_did(desk, save, save_as):
    save({"action": "delete_columns", "range": "B:B"}, save_as=save_as)
    assert isinstance(run(desk, 销售=MAY), Done)
    desk.write({"销售 2025-06.xlsx": workbook_of([["日期", "金额", "地区"], [date(2025, 6, 1), 5, "东"]])})
    before = desk.tree()
    assert "would delete 金额" in run(desk, approve="allow", 销售="销售 2025-06.xlsx").message
    assert desk.tree() == before


def test_a_raise_is_not_given_twice_unasked(desk, save):
    save({"action": "update_rows", "set_sql": "金额 = 金额 * 2"})
    for inputs, is_done in (({"销售": APRIL}, False), ({"销售": MAY}, True), ({"销售": MAY}, False)):
        last = run(desk, **inputs)
        assert isinstance(last, Done) == is_done
    assert (column(desk, APRIL, "C")[1], column(desk, MAY, "C")[1], len(desk.asked)) == (14, 14, 2)


def test_a_sheet_is_copied_from_the_next_months_file(desk, model):
    desk.write({APRIL: sales(4, [30]), "全年.xlsx": workbook_of([["目录"]])})
    step = {"action": "copy_sheet", "from": APRIL, "to": "4月"}
    save_from_turn(desk, model, calls("edit_excel", path="全年.xlsx", steps=[step]))
    desk.write({MAY: sales(5, [500, 100])})
    last = run(desk, 销售=MAY)
    assert isinstance(last, Done), last.message
    assert [column(desk, "全年.xlsx", "C", sheet)[2:] for sheet in ("4月", "5月")] == [[30], [500, 100]]


@pytest.mark.parametrize(
    ("how", "made", "amounts"),
    [
        ({"split_by": "地区", "save_as": "4月/{value}.xlsx"}, "5月/西.xlsx", [500, 400]),
        ({"strips": True, "title": "4月工资条", "save_as": "4月条.xlsx"}, "5月条.xlsx", [7, 500, 100, 400]),
        ({"template": "form.xlsx", "save_as": "4月单.xlsx"}, "5月单.xlsx", [7, 500, 100, 400]),
        ({"totals": ["金额"], "title": "4月销售", "save_as": "4月表.xlsx"}, "5月表.xlsx", [7, 500, 100, 400, 1007]),
    ],
)
def test_splits_strips_and_forms_are_made_for_the_next_month(desk, model, how, made, amounts):
    desk.write({APRIL: sales(4, [30, 10]), "form.xlsx": workbook_of([["{{地区}}", None, "{{金额}}"]])})
    save_from_turn(desk, model, calls("query_tables", sql=f"FROM '{APRIL}'", **how))
    desk.write({MAY: sales(5, [500, 100, 400])})
    last = run(desk, 销售=MAY)
    assert isinstance(last, Done), last.message
    assert [cell for cell in column(desk, made, "C") if cell != "金额"] == amounts
    assert "title" not in how or column(desk, made, "A")[0].startswith("5月")


def test_the_actions_that_recipes_watch_for_exist():
    assert {*edit_steps._CHANGING_THE_ROWS, *edit_steps._ADDING, *edit_steps._DISPLACING} <= STEPS.keys()


def test_a_shipped_style_is_not_taken_for_an_input_file(desk, model):
    desk.write({APRIL: sales(4, [30])})
    sql = f"SELECT count(*) AS n FROM '{APRIL}'"
    save_from_turn(
        desk, model, calls("write_document", path="4月通报.docx", markdown="共{{n}}笔。", sql=sql, style="gb9704")
    )
    desk.write({MAY: sales(5, [500, 100])})
    assert isinstance(run(desk, 销售=MAY), Done)
    assert (desk.root / "5月通报.docx").exists()
