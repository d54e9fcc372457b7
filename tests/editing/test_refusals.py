import os
import subprocess
import sys

import openpyxl
import pytest

from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.stored import calculated_workbook, cells_in


def furnish(book):
    sheet = book.get_worksheet_by_name("Data")
    sheet.merge_range("D1:E2", "title")
    sheet.write_array_formula("G2:G3", "{=B2:B3*2}", None, 4)
    sheet.add_table("A1:B3", {"name": "Costs", "columns": [{"header": "item"}, {"header": "cost"}]})
    form = book.add_worksheet("Form")
    form.write("B1", 1, book.add_format({"locked": False}))
    form.protect()


FURNISHED = calculated_workbook(furnish, Data=[["item", "cost"], ["pen", 2], ["ink", 5]])


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"cells": {"A2": "fine", "E2": 1}}, "hidden in the merged cells D1:E2; use D1"),
        ({"cells": {"G3": 1}}, "part of the array formula in G2:G3"),
        ({"clear": "2:2"}, "part of the array formula"),
        ({"cells": {"B1": "Item"}}, "heading of the table Costs"),
        ({"clear": "A:A"}, "heading of the table Costs"),
        ({"cells": {"Form!A1": 1}}, "protected and that cell is locked"),
        ({"formats": {"Form!B1": {"bold": True}}}, "the sheet is protected"),
        ({}, "nothing to change"),
        ({"cells": {"total": 1}}, "not a range of cells"),
        ({"cells": {"A1048577": 1}}, "not within a sheet"),
        ({"cells": {"C:C": 1}}, "both corners"),
        ({"cells": {"H1:XFD1048576": 1}}, "up to 1,000,000 cells"),
        ({"cells": {"H1": {"bold": True}}}, "A cell takes a number"),
        ({"cells": {"H1": "x" * 32_768}}, "over 32,767 characters"),
        ({"cells": {"Nowhere!A1": 1}}, "Its sheets are: Data, Form"),
        ({"sheet": "a/b", "cells": {"A1": 1}}, "can't name a sheet"),
        ({"formats": {"A2": {"number_format": "currency"}}}, "not a number format"),
        ({"formats": {"A2": {"fill": "sunny"}}}, "not a colour"),
        ({"formats": {"A2": {"slanted": True}}}, "may hold number_format"),
        ({"append": [{"price": 1}]}, "Its columns are: item, cost"),
        ({"append": [["a"]], "clear": "A2:B3"}, "in two calls"),
        ({"cells": {"A2": 1}, "save_as": "b.csv"}, "must be named .xlsx"),
    ],
)
def test_what_is_unsafe_or_unclear_is_refused_with_its_reason(book, arguments, reason):
    assert reason in book(FURNISHED).refuses(**arguments)


def test_the_safe_edits_beside_those_go_through(book):
    edited = book(FURNISHED)
    edited.edit(cells={"D1": "new", "E1": None, "B1": "cost", "Form!B1": 2}, clear="G2:G3")
    assert (edited.read("D1:G2"), edited.read("Form!B1")) == ([["new", None, None, None], [None] * 4], [[2]])


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        *[(text, "not well formed") for text in ("=SUM(B2", "=B2+", "=", '="a', "=SUM(B2;B3)", "=B2)+(B3")],
        ("=ROUND(B2)", "ROUND does not take 1 argument."),
        ("=IF(B2>0,1,VLOOKUP(1))", "VLOOKUP does not take 1 argument."),
        ("=SUMM(B2)", "no function SUMM"),
        ("=IF(B2>1,yes,0)", "nothing is named yes"),
        ("=SUM(Costs[price])", "nothing is named Costs[price]"),
        ("=Q2!A1", "no sheet Q2"),
        ("='[b.xlsx]Data'!A1", "no sheet"),
        ("=SUM(C:C)", "its own cell"),
        *[(text, "not well formed") for text in ("=SUM(1 2)", "=1+*2", "={1,2;3}", "={A1}", "=()", "=B2#+#")],
        *[(text, "not well formed") for text in ("=#FOO!", "=1E400", '={-"a",1}', "=Form!SUM(A1)", "=(1,2)")],
        ("=SUM(A2:A1048577)", "ends at row 1048576"),
        ("=SUMIFS(B2:B3,A2:A3)", "SUMIFS does not take 2 arguments."),
        ("=COUNTIF(MONTH(B2:B3),4)", "argument 1 of COUNTIF must be a range"),
        ("=SUMIFS(B2:B3,LEFT(A2:A3),1)", "argument 2 of SUMIFS must be a range"),
        ("=LET(x1,2,x1)", "variables of LET"),
        ("=LET(x,1,x,2,x)", "names that differ"),
        ("=LET(x,2)", "LET does not take 2 arguments."),
        ("=IF(B2>1,max,0)", "nothing is named MAX"),
        pytest.param(f'="{"a" * 256}"', "at most 255 characters", id="a long text"),
        pytest.param("=" + "ABS(" * 70 + "1" + ")" * 70, "at most 64 functions", id="deep nesting"),
    ],
)
def test_a_formula_that_excel_would_call_corrupt_is_refused(book, formula, reason):
    assert reason in book(FURNISHED).refuses(cells={"C2": {"formula": formula}})


def test_a_formula_that_can_reach_the_network_waits_for_approval(book, desk):
    book(FURNISHED).refuses(cells={"C2": {"formula": '=HYPERLINK("https://example.com/"&A2)'}})
    assert "can reach the network" in desk.asked[0].warnings[0].en


@pytest.mark.parametrize("end", [-200, 0])
def test_a_damaged_workbook_says_so(book, end):
    assert "damaged" in book(FURNISHED[:end]).refuses(cells={"A2": 1})


@pytest.mark.skipif(sys.platform == "win32", reason="Windows guards an open file itself")
def test_a_workbook_that_is_open_elsewhere_says_so(book):
    edited = book(FURNISHED)
    hold = (
        "import os, sys; f = open(sys.argv[1], 'r+b'); os.lockf(f.fileno(), os.F_LOCK, 0); print(flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", hold, edited.path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        assert "open in another program" in edited.refuses(cells={"A2": 1})
        other.communicate(os.linesep.encode())


@needs_libreoffice
@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_an_older_format_is_offered_an_xlsx_copy(desk, tmp_path, kind):
    rows = [["00123", "2025-04-14", 2, ("=C1*2", 4)], [True]]
    content = calculated_workbook(lambda book: book.worksheets()[0].merge_range("B2:C2", "x"), 甲=rows, 乙=[[1]])
    (tmp_path / "a.xlsx").write_bytes(content)
    [old] = converted([tmp_path / "a.xlsx"], kind, tmp_path)
    desk.write({old.name: old.read_bytes()})

    assert "With save_as, such as a.xlsx" in desk.tool("edit_excel", path=old.name, cells={"C1": 3})["error"]["message"]
    result = desk.tool("edit_excel", path=old.name, cells={"E1": {"formula": "=C1+D1"}}, save_as="a.xlsx")

    assert ("with its formats and formulas" if kind == "xls" else "but no formulas") in result["notes"][0]
    copy = desk.root / "a.xlsx"
    assert cells_in(copy) == {"A1": "00123", "B1": "2025-04-14", "C1": 2, "D1": 4, "E1": 6, "A2": True, "B2": "x"}
    assert (cells_in(copy, "乙"), str(openpyxl.load_workbook(copy).active.merged_cells)) == ({"A1": 1}, "B2:C2")
    assert (desk.root / old.name).read_bytes() == old.read_bytes()
