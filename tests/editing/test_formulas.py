import re

import pytest

from bridge.calculation import engine, recalculation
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
        ('=INDIRECT("Jan!A"&1)', 1, PENDING),
        ("=Growing", 1, PENDING),
        ("=SUM(Jan!A2:INDEX(Jan!B1:B2,1))", 1, PENDING),
        ('=SUMIF(Feb!A1:B1,">0",Jan!A1)', 1, PENDING),
        ('=TEXT(Jan!A1,"0000-00")', "0000-01", PENDING),
        ('="x"&Jan!A1/3', "x0.333333333333333", "x1.66666666666667"),
        ("=Jan!A1:A2*2", 2, PENDING),
        ("{=SUM(Jan!A1:A2*2)}", 2, PENDING),
        ("=MyMacro(Jan!A1)", 1, PENDING),
    ],
)
def test_a_dependent_formula_is_right_or_not_yet_calculated(book, formula, stored, now):
    summary = [[(formula, stored), ("=ISERROR(A1)", False)]]
    edited = book(calculated_workbook(define, Jan=[[1]], Feb=[[2]], Mar=[[3]], Summary=summary))
    edited.edit(cells={"A1": 5})
    assert edited.read("Summary!A1:B1") == [[now, PENDING if now == PENDING else now == "#DIV/0!"]]


def test_every_cell_of_an_array_formula_is_not_yet_calculated(book):
    def add_array(book):
        book.worksheets()[0].write_array_formula("B1:B2", "{=A1:A2*2}", None, 2)

    edited = book(calculated_workbook(add_array, Data=[[1, None, ("=B2", 0)], [0]]))
    edited.edit(cells={"A2": 5})
    assert edited.read("B1:C2") == [[PENDING, PENDING], [PENDING, None]]


@pytest.mark.parametrize("wrong", [(1, 21), (3, 69)], ids=["one that the total rests on", "the total itself"])
def test_an_engine_that_does_not_reproduce_the_stored_results_is_not_trusted(book, wrong):
    rows = [[*row[:2], (row[2][0], wrong[1])] if at == wrong[0] else row for at, row in enumerate(ORDERS)]
    edited = book(calculated_workbook(Data=rows))
    assert "did not reproduce" in edited.edit(cells={"A1": 9})["notes"][-1]
    assert (edited.read("C1"), edited.read("C4"), edited.read("C3")) == ([[PENDING]], [[PENDING]], [[42]])


def test_a_result_that_the_edit_leaves_alone_counts_as_a_value(book):
    edited = book(calculated_workbook(Data=[[1, ("=MyMacro()", 10), ("=A1+B1", 11)]]))
    edited.edit(cells={"A1": 2})
    assert edited.read("A1:C1") == [[2, 10, 12]]


def test_formulas_that_were_never_calculated_are_worked_through(book):
    edited = book(workbook_of([[1, "=5*2", "=A1+B1", "=MyMacro()", "=A1+D1"]]))
    edited.edit(cells={"A1": 2})
    assert edited.read("C1:E1") == [[12, PENDING, PENDING]]


def test_a_subtotal_over_hidden_rows_is_left_to_excel(book):
    rows = [[1], [0], [("=SUBTOTAL(109,A1:A2)", 1)]]
    edited = book(
        calculated_workbook(lambda book: book.worksheets()[0].set_row(1, None, None, {"hidden": True}), Data=rows)
    )
    edited.edit(cells={"A2": 5})
    assert edited.read("A3") == [[PENDING]]


def test_a_long_running_balance_is_followed_to_its_end(book):
    rows = [[1, ("=A1", 1)], *([1, (f"=B{row - 1}+A{row}", row)] for row in range(2, 5001))]
    edited = book(calculated_workbook(Data=rows))
    edited.edit(cells={"A3": 11})
    assert (edited.read("B2:B3"), edited.read("B5000")) == ([[2], [13]], [[5010]])


@pytest.mark.parametrize(("module", "limit"), [(engine, "MOST_SECONDS"), (recalculation, "MOST_CELLS")])
def test_past_a_limit_the_edit_is_made_and_its_results_wait(book, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 0)
    edited = book(calculated_workbook(Data=ORDERS))
    edited.edit(cells={"A1": 9})
    assert edited.read("A1:C1") == [[9, 3, PENDING]]


def test_replacing_a_whole_sheet_renews_the_formulas_that_use_it(book, desk):
    summary = [[("=SUM(Data!A:A)", 3), ('=TEXT(Data!A2,"0")', "1")]]
    edited = book(calculated_workbook(Data=[["n"], [1], [2]], Summary=summary))
    assert desk.tool("write_excel", approve="allow", path="a.xlsx", sheet="Data", data=[{"n": 10}])["ok"]
    assert edited.read("Summary!A1:B1") == [[10, PENDING]]


def test_reading_points_out_what_may_put_a_total_off(book, desk):
    rows = [["n", "price", "amount"], *([n, 2, (f"=A{n + 1}*B{n + 1}", n * 2)] for n in range(1, 10))]
    rows[3][2], rows[6][2], rows[8][1], rows[1][0] = 6.03, ("=A7*B7+1", 13), "2.00", "007"
    rows.append(["Total", None, ("=SUM(C2:C10)", 91.03)])
    book(calculated_workbook(Data=rows, Across=[[1, 2, 3], [("=A1*2", 2), 5, ("=C1*2", 6)]]))
    result = desk.tool("read_excel", path="a.xlsx", formulas=True)
    assert result["oddities"] == [
        {"cell": "C4", "finding": "constant among formulas", "value": 6.03, "expected": "=A4*B4"},
        {"cell": "C7", "finding": "formula unlike its neighbours", "value": 13, "expected": "=A7*B7"},
        {"cell": "B9", "finding": "number stored as text", "value": "2.00"},
    ]
    assert result["formulas"].items() >= {"C8:C10": "=A8*B8", "C11": "=SUM(C2:C10)"}.items()
    across = desk.tool("read_excel", path="a.xlsx", range="Across!A2:C2", formulas=True)
    assert [(each["cell"], each["expected"]) for each in across["oddities"]] == [("B2", "=B1*2")]
