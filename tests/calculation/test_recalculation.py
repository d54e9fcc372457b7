import re
from datetime import date

import psutil
import pytest

from bridge.calculation import engine, evaluation
from bridge.job import Job, Stopped
from tests.support.stored import calculated_workbook
from tests.support.workbooks import workbook_of
from tests.support.zip_parts import parts_changed, parts_of, with_part

SHEET = "xl/worksheets/sheet1.xml"
PENDING = "not yet calculated"
ORDERS = [[2, 3, ("=A1*B1", 6)], [4, 5, ("=A2*B2", 20)], [6, 7, ("=A3*B3", 42)], [None, None, ("=SUM(C1:C3)", 68)]]


def test_what_depends_on_a_cell_is_recalculated_and_nothing_else_is_touched(book, desk):
    edited = book(
        calculated_workbook(Data=ORDERS, Summary=[[('="All: "&Data!C4', "All: 68")]], Apart=[[1, ("=A1", 1)]])
    )
    result = edited.edit(cells={"A2": 0.1})
    assert {(each["cell"], each["after"]) for each in result["recalculated"]} == {
        ("C2", 0.5),
        ("C4", 48.5),
        ("A1", "All: 48.5"),
    }
    assert (edited.cells()["C4"], edited.cells("Summary")) == (48.5, {"A1": "All: 48.5"})
    assert parts_changed(edited.original, edited.path) == {SHEET, "xl/worksheets/sheet2.xml", "xl/workbook.xml"}
    assert b'fullCalcOnLoad="1"' in parts_of(edited.path)["xl/workbook.xml"]
    assert "out of date" not in str(desk.tool("read_excel", path="a.xlsx")["notes"])


def test_a_formula_is_filled_down_and_across_and_has_its_value_at_once(book):
    edited = book(calculated_workbook(Data=ORDERS))
    edited.edit(cells={"D1:E3": {"formula": "=round（a1/$C$4，2）"}, "F1": {"formula": 'maxifs(A1:A3,B1:B3,"<7")'}})
    assert edited.read("D1:F3") == [[0.03, 0.04, 4], [0.06, 0.07, None], [0.09, 0.1, None]]
    assert (
        edited.cells(formulas=True).items()
        >= {"E3": "=ROUND(B3/$C$4,2)", "F1": '=_xlfn.MAXIFS(A1:A3,B1:B3,"<7")'}.items()
    )


def test_overwriting_the_first_of_a_shared_formula_spares_the_others(book):
    def share(xml):
        xml = xml.replace("<f>A1*B1</f>", '<f t="shared" ref="C1:C3" si="0">A1*B1</f>')
        return re.sub(r"<f>A\d\*B\d</f>", '<f t="shared" si="0"/>', xml)

    edited = book(with_part(calculated_workbook(Data=ORDERS), SHEET, share))
    edited.edit(cells={"B3": 1})
    assert "Formulas were overwritten: C1 =A1*B1." in edited.edit(cells={"C1": 100})["notes"]
    assert [edited.cells(formulas=True)[place] for place in ("C2", "C3")] == ["=A2*B2", "=A3*B3"]
    assert edited.read("C1:C4") == [[100], [20], [6], [126]]


def define(book):
    book.define_name("Rate", "=Jan!$A$1")
    book.define_name("Twice", "=Rate*2")
    book.define_name("Growing", "=OFFSET(Jan!$B$9,-8,-1)")
    book.define_name("Here", "=Jan!A1")
    book.define_name("Double", "=_xlfn.LAMBDA(_xlpm.n,_xlpm.n*2)")


@pytest.mark.parametrize(
    ("formula", "stored", "now"),
    [
        ("=Rate+Twice", 3, 15),
        ("=SUM(Jan:Mar!A1)", 6, 10),
        ("=SUM('jan'!A:A)", 1, 5),
        ("=SUM(Jan!1:1)", 1, 5),
        ("=1/(5-Jan!A1)", 0.25, "#DIV/0!"),
        ('=IF(Jan!A1>2,"",TRUE)', True, None),
        ("=Jan!A1-4.7-0.1-0.2", -4, 0),
        ("=Feb!A1", 2, 2),
        ('=INDIRECT("Jan!A"&1)', 1, 5),
        ("=Growing", 1, 5),
        ("=SUM(Jan!A2:INDEX(Jan!B1:B2,1))", 1, 5),
        ('=SUMIF(Feb!A1:B1,">0",Jan!A1)', 1, 5),
        ('=TEXT(Jan!A1,"0000-00")', "0000-01", "0000-05"),
        ('="x"&Jan!A1/3', "x0.333333333333333", "x1.66666666666667"),
        ("=Jan!A1:A2*2", 2, 10),
        ("{=SUM(Jan!A1:A2*2)}", 2, 10),
        ("=Here+1", 2, 6),
        ('=INDIRECT("rate")', 1, 5),
        ("=Double(Jan!A1)", 2, 10),
        ("=MyMacro(Jan!A1)", 1, PENDING),
        ("=Jan!A1+[1]Other!A1", 1, PENDING),
    ],
)
def test_a_dependent_formula_is_right_or_not_yet_calculated(book, formula, stored, now):
    summary = [[(formula, stored), ("=ISERROR(A1)", False)]]
    edited = book(calculated_workbook(define, Jan=[[1]], Feb=[[2]], Mar=[[3]], Summary=summary))
    edited.edit(cells={"A1": 5})
    assert edited.read("Summary!A1:B1") == [[now, PENDING if now == PENDING else now == "#DIV/0!"]]


@pytest.mark.parametrize(("formula", "now"), [("A1:A2*2", [2, 10]), ("A1:A2*MyMacro()", [PENDING, PENDING])])
def test_every_cell_of_an_array_formula_follows(book, formula, now):
    def add_array(book):
        book.worksheets()[0].write_array_formula("B1:B2", f"{{={formula}}}", None, 2)

    edited = book(calculated_workbook(add_array, Data=[[1, None, ("=B2", 0)], [0]]))
    edited.edit(cells={"A2": 5})
    assert edited.read("B1:C2") == [[now[0], now[1]], [now[1], None]]


@pytest.mark.parametrize("wrong", [(1, 21), (3, 69)], ids=["one that the total rests on", "the total itself"])
def test_a_result_that_the_engine_does_not_reproduce_stops_only_the_formulas_concerned(book, wrong):
    rows = [[*row[:2], (row[2][0], wrong[1])] if at == wrong[0] else row for at, row in enumerate(ORDERS)]
    edited = book(calculated_workbook(Data=rows))
    note = edited.edit(cells={"A1": 9})["notes"][-1]
    assert "did not reproduce" in note
    assert f"Data!C{wrong[0] + 1}" in note
    assert [edited.cells().get(cell) for cell in ("C1", "C3", "C4")] == [27, 42, None]
    edited.edit(cells={"A3": 1})
    assert (edited.read("C3:C4"), edited.cells(formulas=True)["C4"]) == ([[7], [PENDING]], "=SUM(C1:C3)")
    edited.edit(cells={"C1:C3": {"formula": "=A1*B1"}, "C4": {"formula": "=SUM(C1:C3)"}})
    assert edited.read("C4") == [[54]]


def test_a_result_that_the_edit_leaves_alone_counts_as_a_value(book):
    edited = book(calculated_workbook(Data=[[1, ("=MyMacro()", 10), ("=A1+B1", 11)]]))
    edited.edit(cells={"A1": 2})
    assert edited.read("A1:C1") == [[2, 10, 12]]


def test_formulas_that_were_never_calculated_are_worked_through(book):
    edited = book(workbook_of([[1, "=5*2", "=A1+B1", "=MyMacro()", "=A1+D1"]]))
    edited.edit(cells={"A1": 2})
    assert edited.read("C1:E1") == [[12, PENDING, PENDING]]


@pytest.mark.parametrize(("is_filtered", "totals"), [(False, [6, 1, 1]), (True, [1, 1, 1])])
def test_a_subtotal_passes_over_hidden_rows_as_excel_does(book, is_filtered, totals):
    def hide(book):
        sheet = book.worksheets()[0]
        sheet.set_row(2, None, None, {"hidden": True})
        if is_filtered:
            sheet.autofilter("A1:A3")
            sheet.filter_column("A", "x == 1")

    formulas = ["=SUBTOTAL(9,A2:A3)", "=SUBTOTAL(109,A2:A3)", "=_xlfn.AGGREGATE(9,5,A2:A3)"]
    edited = book(calculated_workbook(hide, Data=[["n"], [1], [0], [(each, 1) for each in formulas]]))
    edited.edit(cells={"A3": 5})
    assert edited.read("A4:C4") == [totals]


def test_a_long_running_balance_is_followed_to_its_end(book):
    rows = [[1, ("=A1", 1)], *([1, (f"=B{row - 1}+A{row}", row)] for row in range(2, 5001))]
    edited = book(calculated_workbook(Data=rows))
    edited.edit(cells={"A3": 11})
    assert (edited.read("B2:B3"), edited.read("B5000")) == ([[2], [13]], [[5010]])


@pytest.mark.parametrize(("module", "limit"), [(engine, "MOST_SECONDS"), (evaluation, "MOST_CELLS")])
def test_past_a_limit_the_edit_is_made_and_its_results_wait(book, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 0)
    edited = book(calculated_workbook(Data=ORDERS))
    assert "Not yet calculated: 2 formulas" in edited.edit(cells={"A1": 9})["notes"][-1]
    assert edited.read("A1:C1") == [[9, 3, PENDING]]


def test_replacing_a_whole_sheet_renews_the_formulas_that_use_it(book, desk):
    summary = [[("=SUM(Data!A:A)", 3), ('=TEXT(Data!A2,"0")', "1")]]
    edited = book(calculated_workbook(Data=[["n"], [1], [2]], Summary=summary))
    assert desk.tool("write_excel", approve="allow", path="a.xlsx", sheet="Data", data=[{"n": 10}])["ok"]
    assert edited.read("Summary!A1:B1") == [[10, "10"]]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"B1": "=C1+1", "C1": "=IFERROR(B1,0)"}, "circular reference"),
        ({"B1": '=INDIRECT("B1")+1'}, "circular reference"),
        ({"B1": '=CELL("filename",A1)'}, "uses CELL, which only Excel can answer"),
        ({"B1": "=SUM(OFFSET(A1,{0,1},0))"}, "gives OFFSET or INDIRECT an array"),
        ({"B1": "=RANK(A1,(A1,A3))"}, "uses RANK in a way that the engine gets wrong"),
        ({"B1": "=GROUPBY(A1:A2,A1:A2,HSTACK(SUM,MAX))"}, "uses GROUPBY in a way"),
        ({"B1": '=TEXT(A1,"[$-130000]m-d")'}, "uses TEXT in a way"),
        ({"B1": "=VALUE(A4)"}, "differently in each region"),
    ],
)
def test_what_is_left_out_is_named_with_its_cause_and_so_is_left_what_rests_on_it(book, cells, cause):
    edited = book(workbook_of(Data=[[1], [2], ["14/04/2025"], ["03/04/2025"]], Other=[]))
    formulas = cells | {"Other!A1": "=IFERROR(Data!B1,0)", "D1": "=COUNTA(A1:A4)"}
    note = edited.edit(cells={place: {"formula": text} for place, text in formulas.items()})["notes"][-1]
    assert (cause in note, "Data!B1" in note) == (True, True)
    assert (edited.read("B1"), edited.read("Other!A1"), edited.read("D1")) == ([[PENDING]], [[PENDING]], [[4]])


def test_a_formula_that_reads_the_day_renews_it_for_all_that_do(book):
    edited = book(calculated_workbook(Data=[[("=TODAY()", 45000), 44990, ("=A1-B1", 10), ("=A1+1", 45001)]]))
    edited.edit(cells={"B1": 44000})
    today = (date.today() - date(1899, 12, 30)).days
    assert edited.read("A1:D1") == [[today, 44000, today - 44000, today + 1]]


def test_a_random_number_that_the_edit_leaves_alone_keeps_its_value(book):
    edited = book(calculated_workbook(Data=[[("=RAND()", 0.25), 4, ("=A1*B1", 1)]]))
    edited.edit(cells={"B1": 8})
    assert edited.read("A1:C1") == [[0.25, 8, 2]]


def test_stop_ends_the_engine_and_changes_nothing(book, desk):
    edited, job = book(calculated_workbook(Data=ORDERS)), Job(lambda label, *_: "Calc" in label.en and job.stop.set())
    endless = "=SUM(MAKEARRAY(9000,1,LAMBDA(r,c,SUM(SEQUENCE(900000)))))"
    with pytest.raises(Stopped):
        desk.tool("edit_excel", job=job, path="a.xlsx", cells={"E1": {"formula": endless}})
    assert edited.path.read_bytes() == edited.original
    assert not [each for each in psutil.Process().children() if "bridge.calculation.worker" in each.cmdline()]
