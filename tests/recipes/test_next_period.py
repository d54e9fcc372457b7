"""April's job, run on May's data."""

import pytest

from bridge.protocol.entries import Notice
from bridge.protocol.events import Done, Failed
from tests.recipes.test_recipes import REPORT
from tests.support.model_server import calls
from tests.support.recipes import run, save_from_turn, write_recipe
from tests.support.stored import calculated_workbook, cells_in

APRIL, MAY = "Date,Amount\n2025-04-02,1\n2025-04-30,2\n", "Date,Amount\n2025-05-02,10\n2025-05-31,20\n"
BOTH = APRIL + MAY.partition("\n")[2]
UNDATED = "Item,Amount\npens,40\nink,5\n"


def total(file, where="", save_as="April total.csv"):
    return calls("query_tables", sql=f"SELECT sum(Amount) AS total FROM '{file}' {where}", save_as=save_as)


def totals(desk):
    return {name: text.split()[-1] for name, text in desk.files().items() if "total" in name}


def old_recipe(desk, usual, sql, save_as="April total.csv", columns=("Amount",)):
    """As release 0.1.0 wrote it."""
    write_recipe(
        desk,
        f'format = 1\nrequest = "Total"\n\n[inputs]\nsales = "{usual}"\n\n[columns]\n"${{sales}}" = {list(columns)}\n\n'
        f'[[steps]]\ntool = "query_tables"\nsql = "{sql}"\nsave_as = "{save_as}"\n',
    )


@pytest.fixture(params=["saved now", "saved by 0.1.0"])
def april(request, desk, model):
    desk.write({"sales 2025-04.csv": APRIL})
    if request.param == "saved now":
        save_from_turn(desk, model, total("sales 2025-04.csv", "WHERE month(Date) = 4"))
    else:
        old_recipe(desk, "sales 2025-04.csv", "SELECT sum(Amount) AS total FROM '${sales}' WHERE month(Date) = 4")
        assert isinstance(run(desk), Done)


@pytest.mark.parametrize(("file", "text"), [("5月销售.csv", BOTH), ("export 2025-06-02.csv", MAY), ("export.csv", MAY)])
def test_the_period_comes_from_the_new_inputs_name_or_else_its_dates(desk, april, file, text):
    desk.write({file: text})
    assert isinstance(run(desk, sales=file), Done)
    assert (totals(desk), desk.asked) == ({"April total.csv": "3", "May total.csv": "30"}, [])
    assert any("Period: 2025-05" in notice.text.en for notice in desk.entries(Notice))


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("ledger.csv", BOTH, "Give the period, such as 2025-05"),
        ("sales 2025-04.csv", MAY, "2025-04 (from the name sales 2025-04.csv) or 2025-05 (from “Date”"),
        ("sales May.csv", BOTH.replace("-05-", "-07-"), "No row is found by (month(Date) = 5)"),
    ],
)
def test_it_stops_rather_than_guess_the_period(desk, april, file, text, cause):
    desk.write({file: text})
    before = desk.tree()
    assert cause in run(desk, approve="allow", sales=file).message
    assert desk.tree() == before


def test_the_command_line_shows_the_period_and_takes_one(desk, april):
    desk.write({"sales 2025-05.csv": MAY})
    assert "Period: 2025-04" in desk.command("recipe", "list").stdout
    assert "Write it like 2025-04" in desk.command("recipe", "run", "Monthly", "--period", "soon").stderr
    ran = desk.command("recipe", "run", "Monthly", "--period", "五月")
    assert (ran.returncode, "Period: 2025-05" in ran.stderr, totals(desk)["May total.csv"]) == (0, True, "30")


def test_a_file_that_keeps_its_name_is_told_by_its_contents(desk, model):
    desk.write({"sales.csv": UNDATED})
    save_from_turn(desk, model, total("sales.csv"))
    assert isinstance(run(desk), Done)
    desk.write({"sales.csv": UNDATED + "tape,1\n"})
    assert "Give the period" in run(desk, approve="allow").message
    desk.write({"sales.csv": "Month,Amount\n5,7\n5,2\n"})
    assert isinstance(run(desk), Done)
    assert totals(desk) == {"April total.csv": "45", "May total.csv": "9"}


def test_an_old_recipe_that_picks_its_month_from_a_ledger_still_runs(desk):
    desk.write({"ledger.csv": APRIL + "2025-03-01,100\n"})
    old_recipe(desk, "ledger.csv", "SELECT sum(Amount) FROM '${sales}' WHERE month(Date) = 4")
    assert (type(run(desk)), totals(desk)) == (Done, {"April total.csv": "3"})


def test_dates_that_lay_outside_the_saved_period_do_not_tell_the_next(desk, model):
    desk.write({"pay April.csv": MAY, "pay May.csv": MAY.replace("05-02", "06-02").replace("05-31", "06-03")})
    save_from_turn(desk, model, total("pay April.csv"))
    assert isinstance(run(desk, pay_april="pay May.csv"), Done)
    assert sorted(totals(desk)) == ["April total.csv", "May total.csv"]


def test_other_inputs_and_a_report_that_is_filled_in_follow_the_period(desk, model):
    desk.write({"销售4月.csv": APRIL, "销售3月.csv": "Amount\n1\n", "销售5月.csv": MAY, "月报4月.xlsx": REPORT})
    growth = "SELECT (SELECT sum(Amount) FROM '销售4月.csv') - (SELECT sum(Amount) FROM '销售3月.csv')"
    save_from_turn(desk, model, calls("edit_excel", path="月报4月.xlsx", sql=growth, at="B1"))
    assert "月报5月.xlsx" in run(desk, 销售="销售5月.csv").message
    assert "Check the files" in run(desk, 销售="销售5月.csv", 月报="月报4月.xlsx").message
    desk.write({"月报5月.xlsx": REPORT})
    assert isinstance(run(desk, 销售="销售5月.csv"), Done)
    assert [cells_in(desk.root / f"月报{month}月.xlsx")["B1"] for month in (4, 5)] == [2, 27]


def test_an_input_that_still_holds_aprils_rows_does_not_go_with_mays(desk, model):
    desk.write({"sales.csv": APRIL, "costs.csv": APRIL, "may.csv": MAY})
    profit = "SELECT (SELECT sum(Amount) FROM 'sales.csv') - (SELECT sum(Amount) FROM 'costs.csv')"
    save_from_turn(desk, model, calls("query_tables", sql=profit, save_as="April total.csv"))
    assert "or 2025-04 (from “Date” in costs.csv)" in run(desk, sales="may.csv").message


@pytest.mark.parametrize(
    ("rows", "at", "filled"),
    [
        ([["Month", "Sales"], ["Mar", 9], ["Apr"], ["May"]], "B3", "B4"),
        ([["项目", "4月", "5月"], ["销售"]], "Data!B2", "C2"),
        ([["Month", "Sales"], ["April"]], "B2", None),
        ([["Report for April"], [], ["Sales"]], "B3", None),
    ],
)
def test_a_figure_goes_to_its_own_months_row_or_column_or_nowhere(desk, model, rows, at, filled):
    desk.write({"a.csv": APRIL, "b.csv": MAY, "year.xlsx": calculated_workbook(Data=rows)})
    save_from_turn(desk, model, calls("edit_excel", path="year.xlsx", sql="SELECT sum(Amount) FROM 'a.csv'", at=at))
    before, ended = cells_in(desk.root / "year.xlsx"), run(desk, a="b.csv")
    assert cells_in(desk.root / "year.xlsx") == before | ({filled: 30} if filled else {})
    assert filled or "which is headed" in ended.message


def test_a_result_with_a_row_for_each_month_stays_where_it_starts(desk, model):
    desk.write({"a.csv": APRIL, "to May.csv": BOTH, "year.xlsx": calculated_workbook(Data=[["Apr"], ["May"], ["Jun"]])})
    by_month = "SELECT sum(Amount) FROM 'a.csv' GROUP BY month(Date) ORDER BY month(Date)"
    save_from_turn(desk, model, calls("edit_excel", path="year.xlsx", sql=by_month, at="B1"))
    assert isinstance(run(desk, a="to May.csv"), Done)
    assert cells_in(desk.root / "year.xlsx") == {"A1": "Apr", "B1": 3, "A2": "May", "B2": 30, "A3": "Jun"}


@pytest.mark.parametrize("sheets", [["四月"], ["四月", "备份"]])
def test_a_workbook_that_the_job_makes_and_reads_again_need_not_be_there(desk, model, sheets):
    desk.write({"销售4月.csv": APRIL, "销售5月.csv": MAY})
    chart = calls(
        "make_chart", sql="SELECT '4月', total FROM '4月.xlsx'", kind="bar", title="2025年4月", save_as="202504.svg"
    )
    save_from_turn(desk, model, *(total("销售4月.csv", save_as=f"4月.xlsx#{sheet}") for sheet in sheets), chart)
    assert (type(run(desk, 销售="销售5月.csv")), desk.asked) == (Done, [])
    assert (cells_in(desk.root / "5月.xlsx", "五月")["A2"], "2025年5月" in desk.files()["202505.svg"]) == (30, True)


def test_a_sheet_and_a_column_that_are_named_for_the_month_follow_it(desk, model):
    desk.write({"a.xlsx": calculated_workbook(Apr=[["Item", "Apr cost"], ["pens", 3]])})
    desk.write({"b.xlsx": calculated_workbook(Jun=[["Item", "Jun cost"], ["pens", 8]])})
    query = calls("query_tables", sql="""SELECT sum("Apr cost") FROM 'a.xlsx#Apr'""", save_as="Apr total.csv")
    save_from_turn(desk, model, query)
    assert isinstance(run(desk, a="b.xlsx"), Done)
    assert totals(desk) == {"Apr total.csv": "3", "Jun total.csv": "8"}


def test_an_inputs_name_in_a_filter_and_an_output_follows_the_input(desk, model):
    table = "Region,Amount\nNorth,1\nSouth,20\n"
    desk.write({"sales north.csv": table, "sales south.csv": table})
    save_from_turn(desk, model, total("sales north.csv", "WHERE Region = 'North'", "North sales total.csv"))
    assert isinstance(run(desk, sales_north="sales south.csv"), Done)
    assert totals(desk) == {"North sales total.csv": "1", "South sales total.csv": "20"}


@pytest.mark.parametrize(
    ("typed", "figure"),
    [("We sold 3.00", "3.00"), ("Total: 3", "3"), ("合计300元", "300"), ("Top 10, in 30 days", None)],
)
def test_figures_that_were_typed_for_april_are_not_given_mays_name(desk, model, typed, figure):
    desk.write({"april.csv": APRIL, "may.csv": MAY})
    save_from_turn(desk, model, total("april.csv"), calls("write_file", path="April.txt", content=typed))
    told = f"typed for 2025-04, such as {figure}," if figure else "has finished"
    assert told in run(desk, approve="allow", april="may.csv").message


def test_an_output_of_other_inputs_is_replaced_only_with_the_users_word(desk, model):
    desk.write({"april.csv": APRIL, "may.csv": MAY})
    save_from_turn(desk, model, total("april.csv", save_as="total.csv"))
    assert (type(run(desk, april="may.csv")), totals(desk)) == (Failed, {"total.csv": "3"})
    assert "total.csv now was made from other data" in desk.asked[0].warnings[0].en
    run(desk, approve="allow", april="may.csv")
    assert (type(run(desk, april="may.csv")), type(run(desk)), totals(desk)) == (Done, Failed, {"total.csv": "30"})


def test_a_new_months_sheet_joins_the_earlier_ones_unasked(desk, model):
    desk.write({"april.csv": APRIL, "may.csv": MAY})
    save_from_turn(desk, model, total("april.csv", save_as="year.xlsx#April"))
    assert (type(run(desk, april="may.csv")), desk.asked) == (Done, [])
    assert desk.tool("read_excel", path="year.xlsx", sheet="May")["rows"] == [[30]]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT sum(Amount) FROM 'a.csv' WHERE Item = 'pens'",
        "WITH p AS (FROM 'a.csv' WHERE Item = 'pens') SELECT count(*) FROM p",
        "SELECT (SELECT sum(Amount) FROM 'a.csv' WHERE Item = 'pens')",
        "SELECT Item FROM 'a.csv' GROUP BY Item HAVING sum(Amount) > 10",
    ],
)
def test_a_filter_that_now_matches_nothing_stops_it(desk, model, sql):
    desk.write({"a.csv": UNDATED})
    save_from_turn(desk, model, calls("query_tables", sql=sql, save_as="total.csv"))
    desk.write({"a.csv": "Item,Amount\nink,5\n"})
    before = desk.files()
    assert ("when the recipe was saved" in run(desk).message, desk.files()) == (True, before)


def test_a_sum_that_picks_a_month_with_no_rows_stops_it(desk, model):
    desk.write({"april.csv": BOTH, "june.csv": BOTH})
    sql = "SELECT sum(CASE WHEN month(Date) = 4 THEN Amount ELSE 0 END) FROM 'april.csv'"
    save_from_turn(desk, model, calls("query_tables", sql=sql))
    assert "No row is found" in run(desk, april="june.csv").message


def test_a_check_that_found_nothing_may_find_nothing_again(desk, model):
    desk.write({"a.csv": UNDATED})
    assert save_from_turn(desk, model, calls("query_tables", sql="FROM 'a.csv' WHERE Amount < 0")).may_be_empty == [1]
    assert isinstance(run(desk), Done)


@pytest.mark.parametrize("option", ["", "?as_is=*"])
def test_a_doubt_in_a_new_input_stops_it_though_one_in_the_old_was_overruled(desk, model, option):
    desk.write({"a.csv": UNDATED})
    save_from_turn(desk, model, total(f"a.csv{option}", save_as="total.csv"))
    desk.write({"a.csv": UNDATED + "tape,7\nglue,2\npaper,about 500\n"})
    ran = desk.command("recipe", "run", "Monthly", "--approve", "all")
    assert (ran.returncode, "about 500" in ran.stderr, totals(desk)) == (1, True, {"total.csv": "45"})
    assert (type(run(desk, a="a.csv?as_is=Amount")), totals(desk)) == (Done, {"total.csv": "54"})


def test_rows_that_were_skipped_in_one_file_are_not_skipped_in_the_next(desk, model):
    desk.write({"a.csv": UNDATED})
    save_from_turn(desk, model, total("a.csv?skip_rows=3", save_as="total.csv"))
    assert (type(run(desk)), totals(desk)) == (Done, {"total.csv": "40"})
    desk.write({"a.csv": "Item,Amount\ntape,1\nglue,2\n"})
    assert (type(run(desk)), totals(desk)) == (Done, {"total.csv": "3"})


def test_a_range_does_not_cut_a_longer_file_short(desk, model):
    desk.write({"a.csv": UNDATED})
    save_from_turn(desk, model, total("a.csv?range=A1:B3", save_as="total.csv"))
    desk.write({"a.csv": UNDATED + "tape,1\n"})
    assert "row 4 is filled too" in run(desk).message
    assert (type(run(desk, a="a.csv?range=A1:B4")), totals(desk)) == (Done, {"total.csv": "46"})


@pytest.mark.parametrize(
    ("sql", "used"),
    [
        ("SELECT Item, sum(Amount) AS Total FROM 'a.csv' GROUP BY Item ORDER BY Total", ["Item", "Amount"]),
        ("SELECT year(Date), count(*) FROM 'a.csv' GROUP BY ALL ORDER BY ALL", ["Date"]),
        ("""SELECT * FROM 'a.csv' ORDER BY "Order" """, ["Order"]),
        ("SELECT b.Total FROM 'a.csv' a JOIN 'b.csv' b USING (Item)", ["Item"]),
        ("PIVOT 'a.csv' ON Item USING sum(Amount) GROUP BY Date ORDER BY Date", ["Item", "Amount", "Date"]),
    ],
)
def test_only_the_columns_that_it_uses_are_demanded(desk, model, sql, used):
    desk.write({"a.csv": "Order,Group,Item,Amount,Total,Count,Year,Date\n7,x,pens,1,2,3,4,2025-04-02\n"})
    desk.write({"b.csv": "Item,Total\npens,1\n"})
    assert save_from_turn(desk, model, calls("query_tables", sql=sql)).columns["${a}"] == used


def test_an_old_recipe_does_not_demand_a_column_named_order(desk):
    desk.write({"a.csv": UNDATED})
    old_recipe(desk, "a.csv", "SELECT Amount FROM '${sales}' ORDER BY Amount", "total.csv", ["Order", "Amount"])
    assert (type(run(desk)), totals(desk)) == (Done, {"total.csv": "40"})
