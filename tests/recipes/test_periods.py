"""How a job's period is found in its steps, and written for another."""

import pytest

from bridge.errors import DeskhandError
from bridge.recipes.drafting import with_parameters
from bridge.recipes.marks import Filler
from bridge.recipes.names import counterpart
from bridge.recipes.periods import period_in
from bridge.recipes.recipe import Recipe, Step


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
