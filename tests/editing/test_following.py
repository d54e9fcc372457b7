"""Formulas take appended rows in, or a warning says that they don't."""

import openpyxl
import pytest

from tests.support.stored import calculated_workbook

COSTS = [["item", "cost"], ["pen", 10], ["ink", 30]]
MORE = [["pad", 60], ["cap", 100]]


def short(cells):
    return f"These formulas don't read the new rows: {cells}."


def name_the_costs(book):
    book.define_name("costs", "=Data!$B$2:$B$3")


@pytest.mark.parametrize(
    ("records", "formula", "total"),
    [(2, ("=B2+B3", 40), 201), (1, ("=SUM(B2)", 10), 171), (1, ("=SUBTOTAL(9,$B$2)", 10), 171)],
)
def test_a_total_of_every_record_stays_one_however_it_is_written(book, records, formula, total):
    edited = book(calculated_workbook(Data=[*COSTS[: records + 1], ["Total", formula]]))
    for rows in (MORE, [["tip", 1]]):
        assert edited.edit(append=rows)["warnings"] == []
    assert edited.cells()[f"B{records + 5}"] == total


def test_a_closing_balance_follows_a_running_one(book):
    rows = [["摘要", "收入", "余额"], ["期初", 10, 10], ["甲", 30, ("=C2+B3", 40)], ["期末余额", None, ("=C3", 40)]]
    edited = book(calculated_workbook(Data=rows, Summary=[[("=Data!C3", 40)]]))
    assert short("Summary!A1") in edited.edit(append=[["乙", 60]])["warnings"]
    assert edited.read("A4:C5") == [["乙", 60, 100], ["期末余额", None, 100]]


@pytest.mark.parametrize("formula", [("=B3", 30), ("=B2-B3", -20), ("=SUM(B2:B2)", 10)])
def test_a_total_that_cannot_be_told_how_to_grow_is_named(book, formula):
    edited = book(calculated_workbook(name_the_costs, Data=[*COSTS, ["Total", formula]]))
    assert short("Data!B6") in edited.edit(append=MORE)["warnings"]
    assert edited.cells(formulas=True)["B6"] == formula[0]


@pytest.mark.parametrize("label", ["Total", "合计", None])
def test_a_typed_total_takes_the_new_rows_in(book, label):
    edited = book(calculated_workbook(Data=[*COSTS, ["tip", 5], [label, 45]]))
    edited.edit(append=MORE)
    assert edited.read("A5:B7") == [*MORE, [label, 205]]


def test_a_typed_figure_that_is_no_plain_sum_must_be_given_anew(book):
    edited = book(calculated_workbook(Data=[*COSTS, ["合计", 40], ["人民币大写", "肆拾元整"]]))
    assert "would leave out the new rows: B7," in edited.refuses(append=MORE)
    edited.edit(append=MORE, cells={"B7": "贰佰元整"})
    assert edited.read("B6:B7") == [[200], ["贰佰元整"]]


@pytest.mark.parametrize("under", [[], [["Total", ("=SUM(costs)", 40)]]])
def test_what_reads_every_record_from_elsewhere_takes_the_new_ones_in(book, under):
    summary = [[("=SUM(Data!B2:B3)", 40), ("=SUM(costs)", 40), ('=SUMIF(Data!$A$1:$A$3,"cap",Data!$B$1:$B$3)', 0)]]
    edited = book(calculated_workbook(name_the_costs, Data=COSTS + under, Summary=summary))
    assert edited.edit(append=MORE)["warnings"] == []
    assert edited.cells("Summary") == {"A1": 200, "B1": 200, "C1": 100}
    assert edited.cells().get("B6") == (200 if under else None)


def test_a_range_that_is_paired_with_one_elsewhere_keeps_its_length(book):
    weights = [[("=SUMPRODUCT(Data!B2:B3,A2:A3)", 70)], [1], [2]]
    edited = book(calculated_workbook(Data=COSTS, Summary=weights))
    assert edited.edit(append=MORE)["warnings"] == [short("Summary!A1")]
    assert edited.cells("Summary")["A1"] == 70


def test_a_chart_of_every_record_draws_the_new_ones(book):
    def add_chart(workbook):
        chart = workbook.add_chart({"type": "bar"})
        chart.add_series({"name": "=Data!$B$1", "categories": "=Data!$A$2:$A$3", "values": "=Data!$B$2:$B$3"})
        workbook.worksheets()[0].insert_chart("G1", chart)

    edited = book(calculated_workbook(add_chart, Data=[*COSTS, ["Total", ("=SUM(B2:B3)", 40)]]))
    edited.edit(append=MORE)
    [series] = openpyxl.load_workbook(edited.path).active._charts[0].series
    drawn = series.tx.strRef.f, series.cat.strRef.f, series.val.numRef.f
    assert drawn == ("Data!$B$1", "Data!$A$2:$A$5", "Data!$B$2:$B$5")


@pytest.mark.parametrize("under", [[], [["Total", ("=SUM(B2:B3)", 40)]]])
def test_each_records_share_and_rank_take_in_the_new_rows(book, under):
    rows = [
        [
            name,
            cost,
            (f"=B{row}/SUM($B$2:$B$3)", cost / 40),
            (f"=RANK(B{row},B$2:B$3)", 4 - row),
            (f"=SUM(B{row}:B{row})", cost),
        ]
        for row, (name, cost) in enumerate(COSTS[1:], 2)
    ]
    edited = book(calculated_workbook(Data=[["item", "cost", "share", "rank", "own"], *rows, *under]))
    assert "above the new rows" not in str(edited.edit(append=MORE)["notes"])
    assert edited.read("C2:E5") == [[0.05, 4, 10], [0.15, 3, 30], [0.3, 2, 60], [0.5, 1, 100]]


@pytest.mark.parametrize(
    ("whole", "warnings", "filled"), [("costs", [], "=B4/SUM(costs)"), ("B2:B3", [short("Data!C2, Data!C3")], None)]
)
def test_a_share_follows_a_name_but_not_a_loose_range(book, whole, warnings, filled):
    rows = [[name, cost, (f"=B{row}/SUM({whole})", cost / 40)] for row, (name, cost) in enumerate(COSTS[1:], 2)]
    edited = book(calculated_workbook(name_the_costs, Data=[["item", "cost", "share"], *rows]))
    assert edited.edit(append=MORE)["warnings"][-1:] == warnings
    assert edited.cells(formulas=True).get("C4") == filled
    assert edited.cells()["C2"] == (0.05 if filled else 0.25)


def test_a_summary_beside_the_table_takes_the_new_rows_in(book):
    rows = [
        [name, cost, None, name, (f"=SUMIF($A$2:$A$3,D{row},$B$2:$B$3)", cost)]
        for row, (name, cost) in enumerate(COSTS[1:], 2)
    ]
    edited = book(calculated_workbook(Data=[["item", "cost", None, "kind", "sum"], *rows]))
    edited.edit(append=[["pen", 5]])
    assert edited.read("D2:E4") == [["pen", 15], ["ink", 30], [None, None]]


def test_a_lone_formula_whose_range_would_slip_is_named_and_not_filled_down(book):
    rows = [["item", "cost"], ["pen", ("=VLOOKUP(A2,Prices!A2:B3,2,0)", 10)]]
    edited = book(calculated_workbook(Data=rows, Prices=COSTS))
    assert "Not filled down, since a range without $ would slip: B2." in edited.edit(append=[["pen"]])["warnings"]
    assert edited.read("A3:B3") == [["pen", None]]
