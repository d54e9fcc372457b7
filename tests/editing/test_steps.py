"""Steps run in order, each sees what the earlier ones did, and all or none take effect."""

import json

import openpyxl
import pytest

from bridge.editing.request import STEPS
from bridge.models.prompt import estimate_tokens
from bridge.tools.registry import TOOLS
from tests.support.stored import calculated_workbook

COSTS = [["item", "cost"], ["pen", 10], ["ink", 30]]
SUMMED = calculated_workbook(Data=[*COSTS, ["Total", ("=SUM(B2:B3)", 40)]], Other=[["kept"]])


def put(sheet=None, **cells):
    return {"action": "set_cells", "cells": cells, "sheet": sheet}


def clear(cells):
    return {"action": "clear", "range": cells}


def append(*rows):
    return {"action": "append", "rows": list(rows)}


def query(sql, at, **others):
    return {"action": "write_query", "sql": sql, "at": at, **others}


def formatted(cells, **looks):
    return {"action": "format", "range": cells, **looks}


@pytest.mark.parametrize(
    ("steps", "cost"),
    [([put(B2=1), clear("B2:B2")], None), ([clear("B:B"), put(B2=1)], 1), ([put(B2=1), put(B2=2)], 2)],
)
def test_the_last_step_to_touch_a_cell_decides(book, steps, cost):
    edited = book(SUMMED)
    edited.edit(steps=steps)
    assert edited.cells().get("B2") == cost


def test_rows_are_appended_to_the_table_as_earlier_steps_left_it(book):
    edited = book(calculated_workbook(Data=COSTS))
    edited.edit(steps=[clear("A2:B3"), put(C1="note"), append({"item": "pad", "note": "new"})])
    assert edited.read("A1:C3") == [["item", "cost", "note"], ["pad", None, "new"], [None] * 3]


def test_an_earlier_steps_formula_follows_later_rows_and_the_report_spans_them_all(book):
    edited = book(SUMMED)
    steps = [put("Other", B1={"formula": "=Data!B4*2"}), append(["pad", 60]), append(["cap", 100]), put(B2=11)]
    result = edited.edit(sheet="Data", steps=steps)

    assert edited.read("A4:B6") == [["pad", 60], ["cap", 100], ["Total", 201]]
    assert (edited.cells("Other", formulas=True)["B1"], edited.cells("Other")["B1"]) == ("=Data!B6*2", 402)
    changed = {(each["sheet"], each["cell"]): (each.get("before"), each["after"]) for each in result["changed"]}
    assert (
        changed.items() >= {("Data", "B6"): (40, 201), ("Data", "B2"): (10, 11), ("Other", "B1"): (None, 402)}.items()
    )
    assert (result["total_changed"], result["notes"].count("Calculated 2 formulas.")) == (7, 1)


def test_each_step_may_name_its_sheet_or_a_new_one(book, desk):
    desk.write({"new.csv": "item,cost\npad,3\n"})
    edited = book(SUMMED)
    look = formatted("A1", bold=True, fill="yellow", width=30, number_format="0.0", sheet="Other")
    steps = [put("Other", A2=1), look, query("FROM 'new.csv'", None, sheet="Log"), query("SELECT 7", "Other!A3")]
    result = edited.edit(steps=steps)

    assert edited.cells("Log") == {"A1": "item", "B1": "cost", "A2": "pad", "B2": 3}
    sheet = openpyxl.load_workbook(edited.path)["Other"]
    assert (sheet["A1"].font.b, sheet["A1"].fill.fgColor.rgb, sheet["A1"].number_format) == (True, "FFFFFF00", "0.0")
    assert (sheet.column_dimensions["A"].width, sheet["A2"].value, sheet["A3"].value) == (30, 1, 7)
    assert (result["sheet"], [each["path"] for each in result["sources"]]) == ("Other", ["new.csv"])


def test_a_cell_that_was_just_formatted_as_text_keeps_what_looks_like_a_date(book):
    edited = book(SUMMED)
    edited.edit(steps=[formatted("D1", number_format="@"), put(D1="2025-04-14", D2="2025-04-14")])
    assert (edited.cells()["D1"], edited.cells()["D2"].day) == ("2025-04-14", 14)


def test_the_other_arguments_come_before_the_steps(book):
    edited = book(SUMMED)
    edited.edit(steps=[put(B2=2)], cells={"B2": 1, "B3": 1})
    assert edited.read("B2:B4") == [[2], [1], [3]]


def merge(book):
    book.worksheets()[0].merge_range("D1:E1", "title")


TYPED = [*COSTS, ["合计", 40], ["人民币大写", "肆拾元整"]]


@pytest.mark.parametrize(
    ("steps", "start", "reason"),
    [
        ([append(["pad", 1]), put(B6="x"), clear("nowhere")], "Step 3 (clear)", "not a range of cells"),
        ([put(A2="x"), formatted("A1", fill="sunny")], "Step 2 (format)", "not a colour"),
        ([put(A2="x"), query("SELECT nothing", "G1")], "Step 2 (write_query)", "nothing"),
        ([put(A2="x"), put(E1=1), put(G1=1)], "Step 2 (set_cells)", "hidden in the merged cells"),
        ([put(C1=[1, 2, 3]), append(["pad", 1])], "Step 1 (set_cells)", "hidden in the merged cells"),
        ([query("SELECT 'a', 1", "A2"), put(G1=1)], "Step 1 (write_query)", "may be left from a longer one"),
        ([append(["pad", 1]), append(["cap", 1]), put(G1=1)], "Step 2 (append)", "would leave out the new rows: B7,"),
        ([put("Dta", A1=1)], "Step 1 (set_cells)", "no sheet named Dta"),
    ],
)
def test_a_wrong_step_changes_nothing_and_is_named(book, steps, start, reason):
    message = book(calculated_workbook(merge, Data=TYPED)).refuses(steps=steps)
    assert message.startswith(f"{start}: ")
    assert reason in message


@pytest.mark.parametrize(
    ("step", "faults"),
    [
        ({"action": "clean"}, ["Step 2 (clean): There is no action clean. The actions are: clear,"]),
        (clear("A1") | {"bold": True}, ["Step 2 (clear): bold: Extra inputs", "Empty cells of", "range (text)"]),
        ({"action": "write_query"}, ["sql: Field required", "at? (text): A first cell"]),
        ("clear", ["Step 2", "The actions are: "]),
    ],
)
def test_a_step_that_does_not_exist_or_takes_no_such_option_is_refused_with_its_help(book, step, faults):
    message = book(SUMMED).refuses(steps=[put(B2=1), step])
    assert [fault for fault in faults if fault not in message] == []


def test_every_step_is_explained_on_request(desk):
    explained = desk.tool("explain_steps", actions=list(STEPS))["steps"]
    assert [action for action, step in STEPS.items() if not step.__doc__] == []
    assert all(name in explained[action] for action, step in STEPS.items() for name in step.own_fields())
    assert desk.tool("explain_steps", actions=["paint", "sort"])["steps"]["sort"] == explained["sort"]
    assert desk.tool("explain_steps", actions=["paint"])["error"]["code"] == "invalid"


def test_all_the_tools_definitions_take_under_6000_tokens():
    assert sum(estimate_tokens(json.dumps(tool.declaration())) for tool in TOOLS.values()) < 6000


def test_a_query_sees_what_earlier_steps_did(book):
    edited = book(calculated_workbook(Data=COSTS, Twice=[["cost"], [("=Data!B2*2", 20)]], Sums=[["sum"]]))
    sums = [query(f"SELECT sum(cost) FROM 'a.xlsx#{sheet}'", at) for sheet, at in (("Data", "A2"), ("Twice", "B2"))]
    result = edited.edit(sheet="Sums", steps=[put("Data", B2=1), *sums, put("New", A1=[["n"], [5]])])
    assert edited.cells("Sums") == {"A1": "sum", "A2": 31, "B2": 2}
    assert [each["path"] for each in result["sources"]] == ["a.xlsx", "a.xlsx"]


def test_a_table_is_not_cleared_and_then_written_over_with_its_own_no_rows(book):
    edited = book(calculated_workbook(Data=COSTS))
    doubled = "SELECT item, cost * 2 FROM 'a.xlsx'"
    assert "an earlier step has cleared" in edited.refuses(steps=[clear("A2:B3"), query(doubled, "A2")])
    edited.edit(clear="A2:B3", sql=doubled, at="A2")
    assert edited.read("A2:B3") == [["pen", 20], ["ink", 60]]


def test_a_formula_in_a_step_that_can_reach_the_network_waits_for_approval(book, desk):
    book(SUMMED).refuses(steps=[put(C2={"formula": '=HYPERLINK("https://example.com/"&A2)'})])
    assert "can reach the network" in desk.asked[0].warnings[0].en


def test_the_result_of_a_large_edit_is_brief_and_says_what_was_lost(book):
    edited = book(calculated_workbook(Data=[["item", "cost"], *([f"item {n}", n] for n in range(1041))]))
    result = edited.edit(sql="FROM 'a.xlsx' WHERE cost < 0", at="A2:B2000")
    assert "Cleared 2,082 cells in 1,041 rows, and wrote none." in result["notes"]
    assert (result["total_changed"], result["truncated"]) == (2082, True)
    assert [each["cell"] for each in result["changed"]] == ["A2", "B2", "A3", "B3"]


def test_cells_that_are_filled_again_or_moved_count_once(book):
    steps = [clear("A2:B3"), {"action": "insert_rows", "range": "1:1"}, put(A3="pad")]
    assert "Cleared 3 cells in 2 rows, and wrote 1 cell." in book(SUMMED).edit(steps=steps)["notes"]


def test_a_formula_that_is_filled_through_many_cells_is_told_once(book):
    edited = book(calculated_workbook(Data=[[n] for n in range(20)]))
    changed = edited.edit(cells={"B1:B20": {"formula": "=A1*2"}, "C20": {"formula": "=A20+1"}})["changed"]
    assert [each["after"] for each in changed] == [*range(0, 40, 2), 20]
    told = {each["cell"]: each["formula_after"] for each in changed if "formula_after" in each}
    assert told == {"B1": "=A1*2", "C20": "=A20+1"}


def test_an_edit_that_only_moves_cells_is_summed_up_by_what_it_did(book, desk):
    book(SUMMED).edit(sheet="Other", steps=[{"action": "insert_rows", "range": "1:2"}])
    assert desk.events[-1].entry.summary.en.startswith("Edited a.xlsx · Inserted 2 rows")


def test_a_formula_that_disagrees_with_the_value_that_it_replaces_is_named(book):
    notes = book(calculated_workbook(Data=[[1, 2], [2, 5], [3]])).edit(cells={"B1:B3": {"formula": "=A1*2"}})["notes"]
    assert "Formulas replaced typed values, and give other results than those in B2." in notes


def test_the_result_names_a_sheet_that_was_changed_and_is_still_there(book):
    scratch = [{"action": "add_sheet", "name": "tmp"}, put("tmp", A1=1), {"action": "delete_sheet", "sheet": "tmp"}]
    result = book(SUMMED).desk.perform("edit_excel", path="a.xlsx", steps=[*scratch, put("Other", A2=1)])
    assert (result["sheet"], [note for note in result["notes"] if "No sheet was named" in note]) == ("Other", [])


def test_a_chart_beside_deleted_rows_keeps_its_size(book):
    def add_chart(book):
        (chart := book.add_chart({"type": "line"})).add_series({"values": "=Data!$A$1:$A$30"})
        book.worksheets()[0].insert_chart("C2", chart)

    edited = book(calculated_workbook(add_chart, Data=[[n] for n in range(30)]))
    edited.edit(steps=[{"action": "delete_rows", "range": "4:12"}])
    [anchor] = [chart.anchor for chart in openpyxl.load_workbook(edited.path).active._charts]
    assert (anchor._from.row, anchor.to.row) == (1, 15)


def test_an_error_among_many_results_is_named(book):
    edited = book(calculated_workbook(Data=[[n] for n in range(-70, 10)]))
    result = edited.edit(cells={"B1:B80": {"formula": "=1/A1"}})
    assert (result["truncated"], result["notes"][-1]) == (True, "Formulas now give errors: Data!B71 #DIV/0!.")


def test_columns_are_deleted_by_a_pattern_of_their_headings(book):
    edited = book(calculated_workbook(Data=[["id", "a/Note [1]", "cost*", "b/note [2]"], [1, "x", 2, "y"]]))
    edited.edit(steps=[{"action": "delete_columns", "range": "*/note [*]"}])
    assert edited.cells() == {"A1": "id", "B1": "cost*", "A2": 1, "B2": 2}


def test_a_column_of_numbers_that_is_cast_to_text_has_its_words_too(book):
    edited = book(calculated_workbook(Data=[["id", "mark"], ["a", 1], ["b", "Absent"], ["c", 3], ["d", 4]]))
    edited.edit(steps=[{"action": "delete_rows", "where": "lower(CAST(mark AS VARCHAR)) IN ('absent', '3')"}])
    assert edited.read("A2:A4") == [["a"], ["d"], [None]]
