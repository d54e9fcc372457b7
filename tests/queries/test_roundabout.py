"""A doubt follows its column through unions, subqueries, windows and filters."""

import pytest

from tests.support.sheets import Cell, sheet_of

CURRENCIES = "name,currency,amount|a,USD,20|b,EUR,30|c,USD,5|d,EUR,7"
SIGNS = "name,amount|a,$20|b,€30|c,$5|d,€7"
ACCOUNTS = (
    "科目编码,科目名称,级次,余额|1001,现金,1,50|1002,存款,1,1500|100201,工行,2,1000|100202,建行,2,500|2202,应付,1,70"
)
TIMES = "day,amount|2025-04-29 10:00,1|2025-04-30 15:00,2|2025-05-01 09:00,4"
INVOICES = "单号,金额|A1,120|A2,45|A3,78"


@pytest.mark.parametrize(
    ("sql", "right"),
    [
        ("SELECT sum(金额) FROM (FROM 'north.csv' UNION ALL FROM '{}')", 55000),
        ("SELECT sum(x) FROM (SELECT sum(金额) AS x FROM 'north.csv' UNION ALL SELECT sum(金额) FROM '{}')", 55000),
        ("SELECT sum(n.金额 + s.金额) FROM 'north.csv' n JOIN '{}' s USING (部门)", 55000),
        ("SELECT count(*) FROM 'north.csv' n JOIN '{}' s USING (部门) WHERE s.金额 > n.金额", 2),
    ],
)
@pytest.mark.parametrize("title", ["单位：元|", ""])
def test_tables_in_different_units_are_not_put_together(table, ways_out, title, sql, right):
    table(f"{title}部门,金额|甲,8000|乙,12000", "north")
    assert ways_out(sql, table("单位：万元|部门,金额|甲,1.5|乙,2", "south"))[1] == {"unit=元": [[right]]}


def test_a_query_may_convert_units_itself(table, value):
    table("部门,金额(元)|甲,8000", "north"), table("部门,金额(万元)|甲,1.5", "south")
    both = """FROM 'north.csv' UNION ALL SELECT 部门, "金额(万元)" * 10000 FROM 'south.csv'"""
    assert value(f'SELECT sum("金额(元)") FROM ({both})') == 23000


def test_tables_in_different_currencies_are_not_stacked(table, refusal):
    table("name,amount|a,$20", "us"), table("name,amount|b,€30", "eu")
    assert "is in €" in refusal("SELECT sum(amount) FROM (FROM 'us.csv' UNION ALL FROM 'eu.csv')")[1]


@pytest.mark.parametrize(("content", "unit"), [(CURRENCIES, "currency"), (SIGNS, "amount_unit")])
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT {unit}, amount / sum(amount) OVER () FROM 't.csv'",
        "SELECT sum(amount) FROM (SELECT DISTINCT {unit}, amount FROM 't.csv')",
        "SELECT sum(amount) FROM 't.csv' WHERE {unit} IS NOT NULL",
        "SELECT sum(s) FROM (SELECT {unit}, sum(amount) AS s FROM 't.csv' GROUP BY 1)",
        "SELECT {unit}, sum(amount) FROM 't.csv' GROUP BY ROLLUP ({unit})",
    ],
)
def test_to_name_the_currency_is_not_to_keep_currencies_apart(table, refusal, content, unit, sql):
    table(content)
    assert "as_is=amount" in refusal(sql.format(unit=unit))[1]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT sum(amount) OVER (PARTITION BY currency) FROM 't.csv' ORDER BY name LIMIT 1",
        "SELECT sum(amount) FILTER (currency = 'USD') FROM 't.csv'",
        "SELECT sum(s) FROM (SELECT currency, name, sum(amount) AS s FROM 't.csv' GROUP BY ALL) WHERE currency = 'USD'",
    ],
)
def test_a_sum_within_one_currency_is_answered(table, value, sql):
    table(CURRENCIES)
    assert value(sql) == 25


def test_mixed_currencies_can_be_looked_at_with_a_warning_but_not_summarized(table, query, refusal):
    table(SIGNS)
    assert query("FROM 't.csv'")["warnings"] == ["“amount” mixes units: B2 “$20”, B3 “€30”."]
    assert "mixes units" in refusal("SUMMARIZE 't.csv'")[1]


def test_tonnes_are_not_added_to_kilograms(table, refusal, value):
    table("品名,数量,单位,单价|大米,2,吨,4000|大米,500,千克,4.2")
    assert "“吨”, “千克”" in refusal("SELECT 品名, sum(数量) FROM 't.csv' GROUP BY 1")[1]
    assert value("SELECT sum(数量 * 单价) FROM 't.csv'") == 10100


def test_a_total_that_is_asked_for_does_not_get_into_a_sum(table, refusal):
    table("dept,amount|East,10|West,25|North,7|Total,42")
    sql = "WITH t AS (FROM 't.csv') SELECT sum(amount), (SELECT amount FROM t WHERE dept = 'Total') FROM t"
    assert "totals=keep" in refusal(sql)[1]


@pytest.mark.parametrize("condition", ["length(科目编码::VARCHAR) = 4", "科目编码 < 10000", "级次 = 1"])
def test_a_filter_for_the_top_level_does_not_lose_the_parents(table, ways_out, condition):
    _, answers = ways_out(f"SELECT sum(余额) FROM '{{}}' WHERE {condition}", table(ACCOUNTS))
    assert answers == {"totals=keep": [[1620]], "totals=drop": [[120]]}


def test_a_plain_list_has_a_statements_every_line(table, query, value):
    table(ACCOUNTS)
    assert [name for name, _ in query("SELECT 科目名称, 余额 FROM 't.csv'")["rows"]] == [
        "现金",
        "存款",
        "工行",
        "建行",
        "应付",
    ]
    assert value("SELECT sum(余额) FROM 't.csv'") == 1620


def test_a_stale_subtotal_is_told_by_its_namesake(table, query):
    table("Region,Rep,Sales|N,Al,120|N,Bea,340|N,Cal,75|N,All reps,460|S,Di,210|S,Ed,95|S,All reps,305")
    result = query("SELECT sum(Sales) FROM 't.csv'")
    assert result["rows"] == [[840]]
    assert "is 460, but its rows add up to 535" in result["warnings"][0]


def test_results_that_build_on_each_other_are_not_added_up(table, ways_out):
    lines = "Line,Amount|Goods,9000|Services,2500|Revenue,11500|Materials,-6200|Margin,5300|Rent,-900|Earnings,4400"
    assert ways_out("SELECT sum(Amount) FROM '{}'", table(lines))[1]["skip_rows=4,6,8"] == [[4400]]


@pytest.mark.parametrize(
    ("name", "content"),
    [("b", f"{INVOICES}|A4,9"), ("a - 副本", INVOICES.replace("78", "87")), ("累计", "单号,金额|A,243")],
)
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT sum(金额) FROM '*.csv'",
        "SELECT sum(s) FROM (SELECT source_file, sum(金额) AS s FROM '*.csv' GROUP BY 1)",
    ],
)
def test_a_copy_that_was_worked_on_is_not_counted_again(table, refusal, name, content, sql):
    table(INVOICES, "a"), table(content, name)
    assert "exclude=" in refusal(sql)[1]


def test_a_range_that_ends_with_a_day_takes_in_all_of_it(table, value, refusal):
    table(TIMES)
    assert value("SELECT sum(amount) FROM 't.csv' WHERE day BETWEEN '2025-04-29 09:00' AND '2025-04-30'") == 3
    roundabout = "SELECT sum(COLUMNS('amount')) FROM 't.csv' WHERE {} <= '2025-04-30'".format
    assert '"day"::DATE' in refusal(roundabout("day"))[1]
    assert value(roundabout('"day"::DATE')) == 3


def test_a_table_above_the_one_that_is_read_is_not_passed_over_in_silence(table, query):
    table("dept,salary|x,8517|y,6291|z,7333|||unit,bonus,note|k,12,aa|m,15,bb")
    assert "header_row=1 reads it" in query("SELECT count(*) FROM 't.csv'")["warnings"][0]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * RENAME (mark AS score) FROM 't.csv'",
        "SELECT COLUMNS(*) FROM 't.csv'",
        "WITH m AS (FROM 't.csv') SELECT m.name, m.mark FROM m JOIN m other ON m.name = other.name ORDER BY 1",
    ],
)
def test_an_odd_cell_passes_through(table, query, sql):
    table("name,mark|a,90|b,缺考|c,70")
    assert query(sql)["rows"] == [["a", 90], ["b", "缺考"], ["c", 70]]


def test_a_worked_out_column_goes_beside_its_records(desk, table):
    rows = [["item", "cost"], ["a", 10], ["b", 20], ["小计", Cell(30, "=SUM(B2:B3)")], [], ["c", 40], ["d", 5]]
    name = table(sheet_of(*rows))
    assert desk.tool("edit_excel", path=name, sql=f"SELECT cost * 2 AS twice FROM '{name}'", at="C1", header=True)["ok"]
    cells = desk.tool("read_excel", path=name, range="C1:C7")["cells"]
    assert cells == [["twice"], [20], [40], [None], [None], [80], [10]]


def test_dates_that_all_became_numbers_are_named_as_the_cause(table, refusal, value):
    table("Date,Amount|45761,5|45797,7")
    assert "DATE '1899-12-30' + n::INTEGER" in refusal("SELECT month(Date) FROM 't.csv'")[1]
    assert value("SELECT sum(Amount) FROM 't.csv' WHERE month(DATE '1899-12-30' + Date::INTEGER) = 4") == 5
