"""What a run leaves of earlier ones: their files, their cells and their rows."""

from datetime import date

import pytest

from bridge.protocol.events import Done, Failed
from tests.recipes.test_next_period import APRIL, BOTH, MAY, total, totals
from tests.support.model_server import calls
from tests.support.recipes import run, save_from_turn
from tests.support.stored import calculated_workbook, cells_in

SUM = "SELECT sum(Amount) FROM 'a.csv'"


def save_edit(desk, model, rows, **arguments):
    desk.write({"a.csv": APRIL, "b.csv": MAY, "year.xlsx": calculated_workbook(Data=rows)})
    save_from_turn(desk, model, calls("edit_excel", path="year.xlsx", **arguments))
    return cells_in(desk.root / "year.xlsx")


def run_for(desk, period, **inputs):
    desk.app.recipes.run("Monthly", inputs, desk.chat_id, period)
    return desk.until(Done | Failed)


@pytest.mark.parametrize(
    ("rows", "at", "filled"),
    [
        ([["", "April", "", "May"], ["", "Plan", "Actual", "Plan", "Actual"], ["Sales", 5]], "C3", "E3"),
        ([["", "April", "", "May"], ["", "Plan", "Actual", "Actual", "Plan"], ["Sales", 5]], "C3", None),
        ([["月份", "销售"], [3, 9], [4], [5]], "B3", "B4"),
        ([["Month", 3, 4, 5], ["Sales", 9]], "C2", "D2"),
        ([["End", "Sales"], [date(2025, 4, 30)], ["2025-05-31"]], "B2", "B3"),
        ([["Summary"], [], ["April"], ["Sales"], [], ["May"], ["Sales"]], "B4", "B7"),
        ([["Acme"], ["Report"], ["Period: April 2025"], [], ["Sales"]], "B5", None),
    ],
)
def test_a_figure_finds_its_month_in_other_layouts_or_goes_nowhere(desk, model, rows, at, filled):
    before, ended = save_edit(desk, model, rows, sql=SUM, at=at), run(desk, a="b.csv")
    assert (cells_in(desk.root / "year.xlsx"), desk.asked) == (before | ({filled: 30} if filled else {}), [])
    assert filled or "which is headed" in ended.message


@pytest.mark.parametrize(
    ("periods", "labels"),
    [(("2024", "2025"), ["2024年", "2025年"]), (("2025-04-30", "2025-05-01"), [date(2025, 4, 30), date(2025, 5, 1)])],
)
def test_a_figure_finds_its_year_or_its_day(desk, model, periods, labels):
    old, new = (f"s {period}.csv" for period in periods)
    rows = [["When", "Sales"], *([label] for label in labels), [date(2025, 5, 2)]]
    desk.write({old: "Amount\n1\n", new: "Amount\n2\n", "y.xlsx": calculated_workbook(Data=rows)})
    save_from_turn(desk, model, calls("edit_excel", path="y.xlsx", sql=f"FROM '{old}'", at="B2"))
    assert isinstance(run(desk, s=new), Done)
    assert [cells_in(desk.root / "y.xlsx")[cell] for cell in ("B2", "B3")] == [1, 2]


@pytest.mark.parametrize(("formula", "filled"), [("={}!A2", {"B3": 30}), ("={}!A2+C2", {})])
def test_a_formula_for_the_month_goes_to_its_row_or_asks(desk, model, formula, filled):
    desk.write({"a.csv": APRIL, "b.csv": MAY, "y.xlsx": calculated_workbook(Year=[["Month"], ["April"], ["May"]])})
    edit = calls("edit_excel", path="y.xlsx", sheet="Year", cells={"B2": {"formula": formula.format("April")}})
    save_from_turn(desk, model, total("a.csv", save_as="y.xlsx#April"), edit)
    before = cells_in(desk.root / "y.xlsx")
    run(desk, a="b.csv")
    assert (cells_in(desk.root / "y.xlsx"), bool(desk.asked)) == (before | filled, not filled)


def test_cells_that_no_heading_placed_are_overwritten_only_with_the_users_word(desk, model):
    before = save_edit(desk, model, [["Mois", "Ventes"], ["avril"], ["mai"]], sql=SUM, at="B2")
    assert (type(run(desk, a="b.csv")), cells_in(desk.root / "year.xlsx")) == (Failed, before)
    assert "year.xlsx B2 now was made from other data" in desk.asked[0].warnings[0].en
    run(desk, approve="allow", a="b.csv")
    desk.undo()
    assert isinstance(run(desk, a="b.csv"), Failed)
    run(desk, approve="allow", a="b.csv")
    desk.write({"b.csv": MAY + "2025-05-09,5\n"})
    assert (type(run(desk, a="b.csv")), type(run(desk))) == (Done, Failed)
    assert cells_in(desk.root / "year.xlsx")["B2"] == 35


def test_next_years_april_does_not_take_this_ones_cell_unasked(desk, model):
    before = save_edit(desk, model, [["Month", "Sales"], ["April"], ["May", 0]], sql=SUM, at="B2")
    desk.write({"c.csv": MAY.replace("2025-05", "2026-04").replace("-31", "-30")})
    assert (type(run(desk, a="c.csv")), type(run(desk, a="b.csv"))) == (Failed, Done)
    assert cells_in(desk.root / "year.xlsx") == before | {"B3": 30}


def test_an_input_that_keeps_its_name_may_grow_but_not_move_to_another_month(desk, model):
    desk.write({"sales.csv": APRIL})
    save_from_turn(desk, model, total("sales.csv", save_as="totals.csv"))
    desk.write({"sales.csv": MAY + "2025-04-29,0\n"})
    assert (type(run(desk)), totals(desk)) == (Failed, {"totals.csv": "3"})
    desk.write({"sales.csv": BOTH + "2025-05-09,1\n" * 50})
    assert (type(run(desk)), totals(desk)) == (Done, {"totals.csv": "83"})
    desk.write({"sales.csv": "Date,Amount\n2025-06-02,7\n"})
    assert (type(run(desk)), totals(desk)) == (Failed, {"totals.csv": "83"})


def test_inputs_that_are_named_in_shorthand_tell_and_follow_the_period(desk, model):
    desk.write({"sales_2504.csv": APRIL, "sales_2505.csv": "Amount\n30\n"})
    desk.write({"costs_2504.csv": "Amount\n1\n", "costs_2505.csv": "Amount\n10\n"})
    profit = "SELECT (SELECT sum(Amount) FROM 'sales_2504.csv') - (SELECT sum(Amount) FROM 'costs_2504.csv')"
    save_from_turn(desk, model, calls("query_tables", sql=profit, save_as="April total.csv"))
    assert isinstance(run(desk, sales="sales_2505.csv"), Done)
    assert totals(desk) == {"April total.csv": "2", "May total.csv": "20"}


@pytest.mark.parametrize(
    ("where", "text", "period", "result"),
    [
        ("", APRIL, "May", None),
        ("", MAY, "June", None),
        ("", MAY, "April", None),
        ("", APRIL + "2025-03-01,1\n", "May", None),
        ("WHERE month(Date) = 4", BOTH + "2025-04-09,1\n" * 50, "May", "30"),
    ],
)
def test_a_period_that_is_given_is_checked_against_the_data(desk, model, where, text, period, result):
    desk.write({"sales.csv": APRIL})
    save_from_turn(desk, model, total("sales.csv", where))
    desk.write({"sales.csv": text})
    ended = run_for(desk, period)
    assert totals(desk) == {"April total.csv": "3"} | ({"May total.csv": result} if result else {})
    assert result or "but the data is for" in ended.message


@pytest.mark.parametrize("columns", ["'April' AS Month, sum(Amount) AS Total", "sum(Amount) AS Total"])
def test_the_same_rows_are_appended_again_only_with_the_users_word(desk, model, columns):
    save_edit(desk, model, [["Month", "Total"], ["March", 5]], sql=f"SELECT {columns} FROM 'a.csv'", at="end")
    assert [type(run(desk, a=file)) for file in ("a.csv", "b.csv", "b.csv")] == [Failed, Done, Failed]
    assert "already has the rows" in desk.asked[-1].warnings[0].en
    desk.undo()
    assert isinstance(run(desk, a="b.csv"), Done)
    assert [value for cell, value in cells_in(desk.root / "year.xlsx").items() if "B" in cell] == ["Total", 5, 3, 30]


def test_a_corrected_file_does_not_append_its_month_a_second_time(desk, model):
    sql = "SELECT 'April' AS Month, sum(Amount) AS Total FROM 'a.csv'"
    save_edit(desk, model, [["Month", "Total"], ["March", 5]], sql=sql, at="end")
    assert isinstance(run(desk, a="b.csv"), Done)
    desk.write({"a.csv": APRIL + "2025-04-09,5\n", "b.csv": MAY + "2025-05-09,5\n"})
    assert ([type(run(desk, a=file)) for file in ("a.csv", "b.csv")], len(desk.asked)) == ([Failed, Failed], 2)


def test_a_query_in_a_step_finds_its_month_on_the_steps_own_sheet(desk, model):
    year = calculated_workbook(Notes=[["April"]], Year=[["Month", "Sales"], ["April"], ["May"]])
    desk.write({"a.csv": APRIL, "b.csv": MAY, "y.xlsx": year})
    steps = [{"action": "write_query", "sheet": "Year", "sql": SUM, "at": "B2"}]
    save_from_turn(desk, model, calls("edit_excel", path="y.xlsx", steps=steps))
    assert isinstance(run(desk, a="b.csv"), Done)
    assert [cells_in(desk.root / "y.xlsx", "Year")[cell] for cell in ("B2", "B3")] == [3, 30]


@pytest.mark.parametrize(("at", "warning"), [("end", "already has the rows"), ("B2", "was made from other data")])
def test_a_step_asks_before_it_repeats_rows_or_overwrites_another_runs(desk, model, at, warning):
    steps = [{"action": "write_query", "sql": "SELECT sum(Amount) AS Total FROM 'a.csv'", "at": at}]
    before = save_edit(desk, model, [["Mois", "Total"], ["mars", 5]], steps=steps)
    ended = run(desk, a="a.csv" if at == "end" else "b.csv")
    assert (type(ended), cells_in(desk.root / "year.xlsx")) == (Failed, before)
    assert warning in desk.asked[0].warnings[0].en
