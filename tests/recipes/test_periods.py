"""How a job's period is found in its steps, and written for another."""

from types import SimpleNamespace

import pytest

from bridge.errors import DeskhandError
from bridge.recipes.marks.input_names import counterpart
from bridge.recipes.marks.marking import Filler
from bridge.recipes.periods import period_in
from bridge.recipes.recipe import Recipe, Step
from bridge.recipes.saving.draft import with_parameters
from bridge.tools.registry import TOOLS
from bridge.traits import Traits


@pytest.fixture(autouse=True)
def any_tool(monkeypatch):
    """One that takes the arguments of all the others."""
    parameters = {name: each for tool in TOOLS.values() for name, each in tool.traits.parameters.items() if each.holds}
    monkeypatch.setitem(TOOLS, "any", SimpleNamespace(traits=Traits(parameters=parameters)))


def for_another(period, usual="sales 2025-04.csv", **arguments):
    recipe = with_parameters(Recipe(inputs={"sales": usual}, steps=[Step(tool="any", **arguments)]))
    filler = Filler(recipe.saved_period, period_in(period), {})
    return recipe.steps[0].reworded(lambda _, text: filler.filled(text)).arguments


@pytest.mark.parametrize(
    ("april", "may", "january"),
    [
        ("April report", "May report", "January report"),
        ("report_apr", "report_may", "report_jan"),
        ("APR2025", "MAY2025", "JAN2026"),
        ("SalesApril", "SalesMay", "SalesJanuary"),
        ("Apr-25", "May-25", "Jan-26"),
        ("April, 2025", "May, 2025", "January, 2026"),
        ("4月报表", "5月报表", "1月报表"),
        ("04月份", "05月份", "01月份"),
        ("四月工资", "五月工资", "一月工资"),
        ("2025年4月", "2025年5月", "2026年1月"),
        ("25年4月", "25年5月", "26年1月"),
        ("二〇二五年四月", "二〇二五年五月", "二〇二六年一月"),
        ("2025-04", "2025-05", "2026-01"),
        ("汇总202504", "汇总202505", "汇总202601"),
        ("2025.4", "2025.5", "2026.1"),
        ("04-2025", "05-2025", "01-2026"),
        ("2025/04/report", "2025/05/report", "2026/01/report"),
        ("report_04", "report_05", "report_01"),
        ("2025 Q2/April", "2025 Q2/May", "2026 Q1/January"),
        ("第二季度/4月", "第二季度/5月", "第一季度/1月"),
        ("20250401-20250430", "20250501-20250531", "20260101-20260131"),
        ("截至4月30日", "截至5月31日", "截至1月31日"),
        ("30th April 2025", "31st May 2025", "31st January 2026"),
        ("01.04.2025", "01.05.2025", "01.01.2026"),
        ("April vs March", "May vs April", "January vs December"),
        ("2025-04 vs 2024-04", "2025-05 vs 2024-05", "2026-01 vs 2025-01"),
        ("Jan-Apr", "Jan-May", "Jan-Jan"),
        ("Store 4 top 4 April", "Store 4 top 4 May", "Store 4 top 4 January"),
        ("Marketing aprons 4个月 统一月报 April", "Marketing aprons 4个月 统一月报 May", None),
    ],
)
def test_a_name_keeps_its_spelling(april, may, january):
    assert for_another("2025-05", save_as=f"{april}.xlsx") == {"save_as": f"{may}.xlsx"}
    assert not january or for_another("2026-01", save_as=f"{april}.xlsx") == {"save_as": f"{january}.xlsx"}


@pytest.mark.parametrize(
    ("april", "may"),
    [
        ("month(Date)=4 AND Qty > 4 LIMIT 4", "month(Date)=5 AND Qty > 4 LIMIT 4"),
        ('4 = MONTH(CAST("Date" AS DATE))', '5 = MONTH(CAST("Date" AS DATE))'),
        ("extract(month FROM d) IN (3, 4)", "extract(month FROM d) IN (4, 5)"),
        ("date_part('month', d) BETWEEN 1 AND 4", "date_part('month', d) BETWEEN 1 AND 5"),
        ("strftime(d, '%m') = '04'", "strftime(d, '%m') = '05'"),
        ("strftime(d, '%Y-%m') = '2025-04'", "strftime(d, '%Y-%m') = '2025-05'"),
        ("monthname(d) = 'April' AND Owner = 'April'", "monthname(d) = 'May' AND Owner = 'April'"),
        ('"月份" = 4 AND 期间 = 202504 AND 等级 = 4', '"月份" = 5 AND 期间 = 202505 AND 等级 = 4'),
        ("月份 = '4月' AND Months = 4", "月份 = '5月' AND Months = 4"),
        ("d BETWEEN '2025-04-01' AND '2025-04-30'", "d BETWEEN '2025-05-01' AND '2025-05-31'"),
        ("d >= DATE '2025-04-01' AND d < '2025-05-01'", "d >= DATE '2025-05-01' AND d < '2025-06-01'"),
        ("d > '2025-03-31' AND d <= '2025-04-30 23:59:59'", "d > '2025-04-30' AND d <= '2025-05-31 23:59:59'"),
        ("d BETWEEN '2025-01-01' AND '2025-04-30'", "d BETWEEN '2025-01-01' AND '2025-05-31'"),
        ("d BETWEEN '2025-03-26' AND '2025-04-25'", "d BETWEEN '2025-04-26' AND '2025-05-25'"),
        ("日期 BETWEEN 20250401 AND 20250430 OR n = 20250401", "日期 BETWEEN 20250501 AND 20250531 OR n = 20250401"),
        ("Batch = 'April' AND Grade = 'Q2'", "Batch = 'May' AND Grade = 'Q2'"),
        ("d >= make_date(2025, 4, 1)", "d >= make_date(2025, 5, 1)"),
        ("d LIKE '%-04-%' AND hired < '2019-04-01'", "d LIKE '%-05-%' AND hired < '2019-04-01'"),
        ('"4月" > "3月" AND Q2 = 4', '"5月" > "4月" AND Q2 = 4'),
        ("a IN (SELECT month(d) AS m FROM t WHERE m = 4)", "a IN (SELECT month(d) AS m FROM t WHERE m = 5)"),
    ],
)
@pytest.mark.parametrize("usual", ["sales 2025-04.csv", "sales.csv"])
def test_a_filter_follows_the_period_and_other_numbers_stay(april, may, usual):
    filled = for_another("2025-05", usual, sql=f"FROM '${{sales}}' WHERE {april}", save_as="2025-04.csv")
    assert filled["sql"] == f"FROM '${{sales}}' WHERE {may}"


@pytest.mark.parametrize(
    ("old", "period", "new"),
    [
        ("month(d) = 12 AND year(d) = 2025 AND n = 2025", "2026-01", "month(d) = 01 AND year(d) = 2026 AND n = 2025"),
        ("d BETWEEN '2024-01-01' AND '2024-01-31'", "2024-02", "d BETWEEN '2024-02-01' AND '2024-02-29'"),
        ("d BETWEEN '2025-04-01' AND '2025-06-30'", "2025-Q3", "d BETWEEN '2025-07-01' AND '2025-09-30'"),
        ("d BETWEEN '2025-04-07' AND '2025-04-13'", "2025-W16", "d BETWEEN '2025-04-14' AND '2025-04-20'"),
        ("date_trunc('month', d) = DATE '2025-04-01'", "2025-05", "date_trunc('month', d) = DATE '2025-05-01'"),
        ("quarter(d) = 2", "Q3", "quarter(d) = 3"),
    ],
)
def test_a_filter_alone_shows_what_the_period_is(old, period, new):
    assert for_another(period, "ledger.csv", sql=f"FROM t WHERE {old}") == {"sql": f"FROM t WHERE {new}"}


def test_sheets_titles_and_formulas_follow_but_not_addresses_or_people():
    def edit(month, last):
        cells = {f"{month}!Q2": f"{month} sales", "H1": {"formula": f'=Q2+{month}!B4+SUMIF(A:A,"<={last}")'}}
        text = f"# {month}\nPrepared by May. Prices may rise. May we order 4?"
        return {"sheet": month, "at": "Q2", "cells": cells, "markdown": text, "sql": f"FROM '${{sales}}#{month}'"}

    assert for_another("2025-07", **edit("April", "2025-04-30")) == edit("July", "2025-07-31")


def test_a_number_that_only_equals_the_month_stays():
    filled = for_another("2025-11", "sales 2025-10.csv", save_as="top 10.csv", path="report_10.docx")
    assert filled == {"save_as": "top 10.csv", "path": "report_11.docx"}


def test_a_list_of_all_twelve_months_stays():
    sql = "SELECT " + ", ".join(f'sum(x) FILTER (month(d) = {n}) AS "{n}月"' for n in range(1, 13))
    assert for_another("2025-05", sql=sql, save_as="4月.csv") == {"sql": sql, "save_as": "5月.csv"}


def test_a_month_whose_place_is_unclear_stops_a_run_for_another_period():
    sql = 'SELECT "1月" + "2月" + "3月" + "4月" FROM t'
    assert for_another("2025-04", sql=sql) == {"sql": sql}
    with pytest.raises(DeskhandError, match="also names 2月"):
        for_another("2025-05", sql=sql)


@pytest.mark.parametrize(
    ("word", "usual", "given", "new"),
    [
        ("North", "Sales North 2025-04.xlsx", "in/South May.xlsx", "South"),
        ("North", "north.csv", "south east.csv", "south east"),
        ("华东", "华东销售明细4月.xlsx", "5月华南销售.xlsx", "华南"),
        ("4", "sales_4.csv", "sales_5 (2).csv", "5"),
        ("North", "North April.csv", "North May final.csv", "North"),
        ("Timesheet", "Timesheet April.csv", "may.csv", "Timesheet"),
    ],
)
def test_a_word_of_an_inputs_name_has_its_counterpart_in_the_next(word, usual, given, new):
    assert counterpart(word, usual, given) == new


@pytest.mark.parametrize(
    ("april", "may"),
    [
        ("total_2504", "total_2505"),
        ("total_042025", "total_052025"),
        ("汇总25.4", "汇总25.5"),
        ("汇总0430", "汇总0531"),
        ("250430", "250531"),
        ("total M04", "total M05"),
        ("reports/4/total", "reports/5/total"),
        ("reports/04/April total", "reports/05/May total"),
        ("reports/04 April/total", "reports/05 May/total"),
        ("4月（4.1-4.30）", "5月（5.1-5.31）"),
        ("2025年4月1日至30日", "2025年5月1日至31日"),
        ("April 1-30", "May 1-31"),
        ("FY25 April v4 store 2504", "FY25 May v4 store 2504"),
    ],
)
def test_a_name_in_shorthand_moves_whole_also_where_a_query_reads_it(april, may):
    def step(name):
        return {"save_as": f"{name}.csv", "sql": f"FROM '{name}.csv'"}

    assert for_another("2025-05", **step(april)) == step(may)


@pytest.mark.parametrize(
    ("saved", "old", "period", "new"),
    [
        ("2025-12", "Dec 25", "2026-01", "Jan 26"),
        ("2025-12", "25-12", "2026-01", "26-01"),
        ("2025-12", "Nov 26 - Dec 25", "2026-01", "Dec 26 - Jan 25"),
        ("2025-12", "Dec, due by Dec 25", "2026-01", "Jan, due by Jan 25"),
        ("2025-04", "4", "2025-05", "5"),
        ("2024", "FY24", "2025", "FY25"),
        ("2024", "2024年1-12月汇总", "2025", "2025年1-12月汇总"),
        ("2025 Q4", "25Q4", "2026 Q1", "26Q1"),
        ("Q1", "Q1 total (Jan-Mar)", "Q2", "Q2 total (Apr-Jun)"),
        ("Q1", "1-3月", "Q2", "4-6月"),
    ],
)
def test_a_sheets_name_moves_whole_for_periods_of_any_length(saved, old, period, new):
    assert for_another(period, f"sales {saved}.csv", sheet=old) == {"sheet": new}


@pytest.mark.parametrize(
    ("saved", "title", "old", "period", "new"),
    [
        ("2025-04", "April", "strftime(d, '%y%m') = '2504'", "2026-01", "strftime(d, '%y%m') = '2601'"),
        ("2025-04", "April", "strftime(d, '%y-%m') = '25-04'", "2025-05", "strftime(d, '%y-%m') = '25-05'"),
        ("2025-04", "April", "strftime(d, '%m/%y') = '04/25'", "2025-05", "strftime(d, '%m/%y') = '05/25'"),
        ("2025-04", "April", "contains(d, '-04-')", "2025-05", "contains(d, '-05-')"),
        ("2025-04", "April", "day(d) BETWEEN 1 AND 30", "2025-05", "day(d) BETWEEN 1 AND 31"),
        ("2025-04", "April", "sum(x)/30 > 30", "2026-02", "sum(x)/28 > 30"),
        ("2025-04", "April", "Pay / 30 > 1", "2025-06", None),
        ("2025-04", "April", "date_diff('day', a, b) <= 30 AND Dept = '04' AND day(Date) = 4", "2025-05", None),
        ("2025-04", "April", "round(Amount, 4) > 4 AND Date - 4 < Due AND Days > 30", "2025-05", None),
        ("2025-04", "April", "d.month() = 4", "2025-05", "d.month() = 5"),
        ("Q1", "Q1", "month(d) BETWEEN 1 AND 3", "Q2", "month(d) BETWEEN 4 AND 6"),
        ("Q2", "Q2", "month(d) IN (4,5,6)", "Q3", "month(d) IN (7,8,9)"),
        ("Q1", "Q1", "month(d) <= 3", "Q2", "month(d) BETWEEN 4 AND 6"),
        ("Q1", "YTD Q1", "month(d) <= 3", "Q2", "month(d) <= 6"),
        ("", "Q1", "month(d) IN (1,2,3)", "Q2", "month(d) IN (4,5,6)"),
        ("2025", "YTD April", "month(d) BETWEEN 1 AND 4", "2025-05", "month(d) BETWEEN 1 AND 5"),
        ("2025", "YTD Feb", "month(d) BETWEEN 1 AND 2", "2025-03", "month(d) BETWEEN 1 AND 3"),
        (
            "May",
            "FYTD May",
            "d BETWEEN '2025-04-01' AND '2025-05-31'",
            "2026-01",
            "d BETWEEN '2025-04-01' AND '2026-01-31'",
        ),
        (
            "May",
            "FYTD May",
            "d BETWEEN '2025-04-01' AND '2025-05-31'",
            "2026-04",
            "d BETWEEN '2026-04-01' AND '2026-04-30'",
        ),
        ("May", "May vs April", "d >= '2025-04-01'", "2025-06", "d >= '2025-05-01'"),
    ],
)
def test_a_filter_covers_the_whole_of_the_next_period(saved, title, old, period, new):
    filled = for_another(period, f"sales {saved}.csv", sql=f"FROM t WHERE {old}", save_as=f"{title}.csv")
    assert filled["sql"] == f"FROM t WHERE {new or old}"


@pytest.mark.parametrize(
    "arguments",
    [
        {"sql": "FROM t WHERE split_part(d::VARCHAR, '-', 2) = '04'"},
        {"sql": "FROM t WHERE month(d) + 0 = 4"},
        {"sql": "FROM t WHERE ym = 202504"},
        {"sql": "FROM t WHERE Code = '2504'"},
        {"sql": "FROM t WHERE month(d) = 4 AND day(d) < 31"},
        {"sql": "SELECT Pay / 30 FROM t WHERE month(d) = 4"},
        {"sql": "FROM t WHERE d BETWEEN '2025-03-01' AND '2025-04-30'"},
        {"sql": "FROM t WHERE month(d) BETWEEN 3 AND 4"},
        {"sql": "FROM t WHERE month(d) IN (3, 4)", "save_as": "YTD.csv"},
        {"sql": "FROM t WHERE d BETWEEN '2025-04-01' AND '2025-04-30'", "save_as": "FYTD.csv"},
        {"save_as": "salesapril.csv"},
        {"save_as": "total ４月.csv"},
        {"save_as": "total 4.csv"},
        {"save_as": "total 0415.csv"},
        {"save_as": "April vs 2503.csv"},
        {"title": "Sales 04/25"},
    ],
)
def test_whatever_else_could_spell_the_period_stops_a_run_for_another(arguments):
    assert for_another("2025-04", **arguments) == arguments
    with pytest.raises(DeskhandError, match="can't be told"):
        for_another("2025-05", **arguments)


def test_a_financial_years_name_is_not_carried_into_the_next_year():
    with pytest.raises(DeskhandError, match="also names FY25"):
        for_another("2026-01", "sales 2025-12.csv", save_as="FY25 Dec.csv")


@pytest.mark.parametrize("month", range(1, 12))
def test_an_ordinary_job_runs_whichever_month_it_was_saved_in(month):
    sql = """SELECT strftime(Date, '%Y-%m') AS Month, substr(Date::VARCHAR, 1, 7), round(sum(Amount) / 10, 2),
    CASE WHEN Date > Due THEN 1 ELSE 0 END, date_diff('day', Date, Due) > 7, Date + INTERVAL 3 DAY, sum(x) / 12
    FROM '附件1.xlsx#Sheet2' WHERE Status IN ('1', '2') AND Qty BETWEEN 5 AND 10 AND dayofweek(Date) = 6
    AND Date >= current_date - 30 GROUP BY 1, 2 QUALIFY row_number() OVER (ORDER BY Date) = 1 ORDER BY 3 LIMIT 10"""
    step = {"sql": sql, "title": "Top 5 of 12, in 3 groups", "path": "Book1 (2) v3.xlsx"}
    filled = for_another(f"2025-{month + 1}", f"sales 2025-{month}.csv", **step, save_as=f"{month}月.csv")
    assert filled == step | {"save_as": f"{month + 1}月.csv"}
