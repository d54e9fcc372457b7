"""Replacing a file or a sheet whole asks first, unless Deskhand made it and nobody has changed it since."""

import json
import os

import pytest

from bridge.job import Job
from bridge.workspace.transfers import copy_in
from tests.support.documents import pdf, prose
from tests.support.sheets import Cell, sheet_of
from tests.support.word import a_picture, add_table, bytes_of, document_of
from tests.support.workbooks import workbook_of
from tests.support.zip_parts import parts_of, with_parts

SALES = "region,amount\nEast,1\nWest,2\n"
ALL_SALES = "FROM 'sales.csv'"
BOOK = workbook_of([["name"], ["Ann"], ["Bo"]])
LETTER = bytes_of(document_of("Dear all", "Yours"))
WAYS = {
    "text": ("a.txt", "mine", "write_file", {"path": "a.txt", "content": "new"}),
    "csv": ("a.csv", "n\n1\n", "write_excel", {"path": "a.csv", "data": [{"n": 2}]}),
    "sheet": ("a.xlsx", BOOK, "write_excel", {"path": "a.xlsx", "data": [{"n": 2}]}),
    "query": ("a.xlsx", BOOK, "query_tables", {"sql": ALL_SALES, "save_as": "a.xlsx"}),
    "split": ("o/East.xlsx", BOOK, "query_tables", {"sql": ALL_SALES, "save_as": "o/", "split_by": "region"}),
    "chart": ("a.png", a_picture(), "make_chart", {"sql": ALL_SALES, "kind": "bar", "save_as": "a.png"}),
    "edited copy": ("a.xlsx", BOOK, "edit_excel", {"path": "form.xlsx", "cells": {"A2": 1}, "save_as": "a.xlsx"}),
    "document": ("a.docx", LETTER, "write_document", {"path": "a.docx", "markdown": "New"}),
    "letters": (
        "West.docx",
        LETTER,
        "write_document",
        {"path": "{region}.docx", "template": "form.docx", "sql": ALL_SALES},
    ),
    "copy": ("a.csv", "n\n1\n", "copy_file", {"source": "sales.csv", "destination": "a.csv"}),
}
every_way = pytest.mark.parametrize(("name", "mine", "tool", "arguments"), WAYS.values(), ids=WAYS)


@pytest.fixture(autouse=True)
def office(desk):
    desk.write({"sales.csv": SALES, "form.xlsx": BOOK, "form.docx": bytes_of(document_of("{{region}} {{amount}}"))})


def asks(desk, tool, **arguments):
    result = desk.tool(tool, **arguments)
    assert result["ok"] or result["error"]["code"] == "denied", result
    return not result["ok"]


def asks_before_replacing(desk, name):
    return asks(desk, "write_file", path=name, content="replaced")


def warned(desk):
    return " ".join(warning.en for warning in desk.asked[-1].warnings)


@every_way
def test_a_users_file_is_replaced_only_with_their_word(desk, name, mine, tool, arguments):
    desk.write({name: mine})
    before = desk.tree()
    assert asks(desk, tool, **arguments)
    assert desk.tree() == before
    assert f"{name} would be replaced whole" in warned(desk)
    desk.perform(tool, **arguments)
    assert desk.tree()[name] != before[name]


@every_way
def test_deskhands_own_file_is_replaced_unasked_until_the_user_changes_it(desk, name, mine, tool, arguments):
    assert [asks(desk, tool, **arguments) for _ in range(2)] == [False, False]
    desk.write({name: mine})
    assert asks(desk, tool, **arguments)


def test_the_card_and_the_denial_count_the_rows_and_formulas_that_would_go(desk):
    rows = [[f"P{n}", n, Cell(2 * n, f"=B{n + 1}*2")] for n in range(1, 501)]
    desk.write({"a.xlsx": sheet_of(["item", "n", "twice"], *rows)})
    denial = desk.tool("write_excel", path="a.xlsx", data=[{"n": n} for n in range(200)])["error"]["message"]
    [warning] = desk.asked[0].warnings
    assert warning.en == (
        "Sheet Data of a.xlsx would be replaced whole. What it holds now would go: 500 rows, 500 formulas. "
        "It would have 200 rows instead."
    )
    assert warning.zh == "a.xlsx 的工作表 Data 将被整个替换，现有内容不会保留：500 行、500 个公式。替换后为 200 行。"
    assert warning.en in denial


def a_contract():
    add_table(document := document_of("Terms", "Price"), [["a", "b"]])
    properties = parts_of(data := bytes_of(document))["docProps/app.xml"]
    return with_parts(data, {"docProps/app.xml": properties.replace(b"<Pages>1<", b"<Pages>12<")})


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("a.xlsx", lambda: workbook_of(Q1=[["n"], [1]], Q2=[["n"], [2], [3]]), "2 sheets (Q1, Q2), 3 rows"),
        ("a.docx", a_contract, "12 pages, 2 paragraphs, 1 table"),
        ("a.pdf", lambda: pdf(prose("Terms")), "1 page"),
        ("a.txt", lambda: "一\n二\n三".encode("gbk"), "3 lines"),
        ("damaged.docx", lambda: b"PK\x03\x04" + bytes(2000), "2.0 kB"),
    ],
)
def test_each_kind_of_file_is_described_in_its_own_terms(desk, name, content, told):
    desk.write({name: content()})
    assert asks(desk, "move_file", source="sales.csv", destination=name)
    assert warned(desk).endswith(f"would go: {told}.")


def test_of_many_files_the_first_are_described_and_the_rest_counted(desk):
    desk.write({f"o/a{n:02}.csv": "n\n1\n" for n in range(20)})
    assert asks(
        desk, "query_tables", sql="SELECT printf('a%02d', range) AS n FROM range(20)", save_as="o/{n}.csv", split_by="n"
    )
    assert (len(desk.asked[0].warnings), warned(desk).endswith("o/a09.csv and 10 more.")) == (6, True)


def test_edits_in_place_new_sheets_and_empty_files_do_not_ask(desk):
    desk.write({"empty.txt": "", "blank.xlsx": sheet_of()})
    assert not asks(desk, "edit_file", path="sales.csv", old="East", new="North")
    assert not asks(desk, "edit_excel", path="form.xlsx", cells={"A2": "Cy"})
    assert not asks(desk, "write_excel", path="form.xlsx", sheet="New", data=[{"n": 1}])
    assert not asks(desk, "make_chart", sql=ALL_SALES, kind="bar", save_as="form.xlsx")
    assert not asks(desk, "write_excel", path="blank.xlsx", data=[{"n": 1}])
    assert not asks_before_replacing(desk, "empty.txt")


def test_a_sheet_that_deskhand_added_is_its_own_and_the_rest_of_the_workbook_is_not(desk):
    desk.write({"a.xlsx": workbook_of(Staff=[["name"], ["Ann"]])})
    to_result = {"sql": ALL_SALES, "save_as": "a.xlsx#Result"}
    desk.perform("query_tables", **to_result)
    desk.perform("edit_excel", path="a.xlsx", sheet="Staff", cells={"A2": "Bo"})
    assert not asks(desk, "query_tables", **to_result)
    assert asks(desk, "write_excel", path="a.xlsx", sheet="staff", data=[{"n": 1}])
    assert asks(desk, "copy_file", source="form.xlsx", destination="a.xlsx")


HANDLINGS = {
    "edited": [("edit_file", {"path": "a.txt", "old": "A", "new": "B"})],
    "moved": [
        ("move_file", {"source": "a.txt", "destination": "x/b.txt"}),
        ("move_file", {"source": "x", "destination": "y"}),
    ],
    "organized": [("organize_files", {"steps": [{"action": "move", "source": "a.txt", "destination": "x/"}]})],
    "copied and deleted": [
        ("copy_file", {"source": "a.txt", "destination": "b.txt"}),
        ("delete_file", {"path": "a.txt"}),
    ],
}


@pytest.mark.parametrize("is_users", [True, False])
@pytest.mark.parametrize("steps", HANDLINGS.values(), ids=HANDLINGS)
def test_a_file_stays_its_makers_however_deskhand_handles_it(desk, steps, is_users):
    desk.write({"a.txt": "A"}) if is_users else desk.perform("write_file", path="a.txt", content="A")
    for tool, arguments in steps:
        desk.perform(tool, **arguments)
    [name] = (name for name in desk.files() if name.endswith(".txt"))
    assert asks_before_replacing(desk, name) == is_users


def test_a_file_that_undo_brought_back_is_its_makers_again(desk):
    desk.write({"mine.txt": "A"})
    desk.perform("write_file", path="own.txt", content="A")
    for name in ("mine.txt", "own.txt"):
        desk.perform("write_file", path=name, content="B")
        desk.perform("delete_file", path=name)
        desk.undo(), desk.undo()
    assert [asks_before_replacing(desk, name) for name in ("mine.txt", "own.txt")] == [True, False]


def test_a_users_change_counts_though_it_kept_the_size_and_the_time_and_deskhand_edited_on(desk):
    desk.perform("write_file", path="a.txt", content="1 2")
    written = (desk.root / "a.txt").stat()
    desk.write({"a.txt": "7 2"})
    os.utime(desk.root / "a.txt", ns=(written.st_atime_ns, written.st_mtime_ns))
    assert asks_before_replacing(desk, "a.txt")
    desk.perform("edit_file", path="a.txt", old="2", new="3")
    assert asks_before_replacing(desk, "a.txt")


def test_an_attached_or_unpacked_file_is_the_users(desk, tmp_path):
    (tmp_path / "a.txt").write_text("mine")
    with desk.history() as history:
        copy_in(tmp_path / "a.txt", history.begin("attaching", "a.txt"), Job())
    desk.perform(
        "organize_files",
        steps=[{"action": "zip", "source": "a.txt", "destination": "z.zip"}, {"action": "unzip", "source": "z.zip"}],
    )
    assert [asks_before_replacing(desk, name) for name in ("a.txt", "z/a.txt")] == [True, True]


def test_the_command_line_denies_without_approve(desk):
    call = "tool", "write_file", json.dumps({"path": "sales.csv", "content": "n\n"})
    denied = desk.command(*call)
    assert (denied.returncode, json.loads(denied.stdout)["error"]["code"]) == (1, "denied")
    assert desk.files()["sales.csv"] == SALES
    assert desk.command(*call, "--approve", "all").returncode == 0


@pytest.mark.parametrize("tool", ["edit_file", "write_file"])
@pytest.mark.parametrize("name", ["form.docx", "form.xlsx", "form.pdf"])
def test_text_for_an_existing_document_gets_no_advice_that_would_replace_it(desk, tool, name):
    desk.write({"form.pdf": b"%PDF-"})
    arguments = {"content": "x"} if tool == "write_file" else {"old": "x", "new": "y"}
    error = desk.tool(tool, path=name, **arguments)["error"]
    assert (error["code"], "write_" in error["message"]) == ("refused", False)


@pytest.mark.parametrize(("name", "tool"), [("new.docx", "write_document"), ("new.xlsx", "write_excel")])
def test_text_for_a_new_document_is_sent_to_the_tool_that_makes_one(desk, name, tool):
    assert tool in desk.tool("write_file", path=name, content="x")["error"]["message"]
