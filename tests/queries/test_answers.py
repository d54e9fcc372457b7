from datetime import date, datetime, time, timedelta

import pytest

from tests.support.workbooks import workbook_of


def test_every_row_is_counted_however_few_are_shown(desk, query):
    desk.write({"ids.csv": "id\n" + "".join(f"{number}\n" for number in range(1, 1160))})
    assert query("SELECT count(*), sum(id) FROM 'ids.csv'")["rows"] == [[1159, 672220]]
    result = query("SELECT * FROM 'ids.csv'")
    assert (result["total_rows"], result["truncated"]) == (1159, True)
    assert result["rows"] == [[number] for number in range(1, 201)]
    assert "query_tables" in desk.tool("read_excel", path="ids.csv")["notes"][-1]


def test_money_adds_up_to_the_cent(desk, query):
    desk.write({"a.xlsx": workbook_of([["amount"], *[[0.1]] * 1000, [123456789.123], [0.1 + 0.2]])})
    assert query("SELECT sum(amount), min(amount), max(amount) FROM 'a.xlsx'")["rows"] == [
        [123456889.423, 0.1, 123456789.123]
    ]
    assert query("SELECT count(*) FROM 'a.xlsx' WHERE amount = 0.3")["rows"] == [[1]]


def test_a_sum_too_long_for_a_float_is_given_as_text(desk, query):
    desk.write({"a.csv": "x,y\n98765432109876.54,a\n0.0001,b\n"})
    assert query("SELECT sum(x), max(x * x) FROM 'a.csv'")["rows"] == [
        ["98765432109876.5401", "9754610579850631891603414042.37160000"]
    ]


def test_each_type_comes_back_in_its_usual_spelling(desk, query):
    row = ["00123", "NULL", True, date(2025, 4, 14), datetime(2025, 4, 14, 8, 30), time(8, 30), timedelta(hours=255)]
    desk.write({"a.xlsx": workbook_of([[*"abcdefg", 2024], [*row, None]])})
    result = query("FROM 'a.xlsx'")
    assert result["columns"] == [*"abcdefg", "2024"]
    assert result["rows"] == [
        ["00123", "NULL", True, "2025-04-14", "2025-04-14T08:30:00", "08:30:00", "255:00:00", None]
    ]


@pytest.mark.parametrize("text", ['say "hi", twice', "two\nlines", "a\r\nb", "!", "\\N", "#1", "it's", "a\0b", "𠮷"])
def test_text_passes_through_unchanged(desk, query, text):
    quoted = text.replace('"', '""')
    desk.write({"a.csv": f'note,n\n"{quoted}",1\nplain,2\n'})
    assert query("SELECT note FROM 'a.csv'")["rows"] == [[text], ["plain"]]


def test_totals_and_notes_are_left_out_and_reported(desk, query):
    rows = [["报销单"], [], ["项目", "金额", "备注"], ["a", "1,234.50", "x"], ["b", "¥20", "y"], ["c", "(300)", "z"]]
    desk.write({"a.xlsx": workbook_of([*rows, ["合计", 954.5], ["注：含税"]])})
    result = query("""SELECT sum("金额") FROM 'a.xlsx'""")
    assert result["rows"] == [[954.5]]
    assert result["sources"] == [{"path": "a.xlsx", "sheet": "Data", "rows_read": 3, "rows_skipped": 2}]
    assert "Totals left out: row 7" in " ".join(result["notes"])


def test_absent_is_not_zero_and_is_never_lost(desk, query):
    desk.write({"marks.csv": "name,mark\na,90\nb,缺考\nc,70\nd,\ne,#DIV/0!\n"})
    result = query("SELECT avg(mark), count(mark), count(*) FILTER (mark_text = '缺考') FROM 'marks.csv'")
    assert result["rows"] == [[80, 2, 1]]
    assert "“缺考”" in " ".join(result["notes"])
    assert '"mark_text"' in " ".join(result["notes"])
    everything = query("SELECT * FROM 'marks.csv'")
    assert everything["columns"] == ["name", "mark"]
    assert [mark for _, mark in everything["rows"]] == [90, "缺考", 70, None, "#DIV/0!"]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("9 / 2", 4.5),
        ("round(201 / 200, 2)", 1.01),
        ("round(avg(x), 2)", 1.02),
        ("round(-2.5::DOUBLE)", -3),
        ("round(1250, -2)", 1300),
        ("median(x)", 1.015),
        ("quantile_cont(x, 0.25)", 1.0125),
        ("0.1::DOUBLE + 0.2", 0.3),
        ("[1, 2]", "[1, 2]"),
        ("-INTERVAL 90 MINUTES", "-01:30:00"),
        ("TIMESTAMPTZ '2025-04-14 08:30:00'", "2025-04-14T08:30:00"),
    ],
)
def test_arithmetic_agrees_with_a_spreadsheet(desk, query, expression, value):
    desk.write({"a.csv": "x\n1.01\n1.02\n"})
    assert query(f"SELECT {expression}, count(*) FROM 'a.csv'")["rows"] == [[value, 2]]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT sum(rate){cast} FROM 'a.csv' UNION ALL SELECT sum(price){cast} FROM 'a.csv'",
        "SELECT coalesce(sum(rate){cast}, sum(price){cast}) FROM 'a.csv'",
        "SELECT CASE WHEN count(*) > 0 THEN sum(rate){cast} ELSE sum(price){cast} END FROM 'a.csv'",
    ],
)
def test_no_sum_is_rounded_to_match_another(desk, query, refusal, sql):
    desk.write({"a.csv": "price,rate\n1.25,0.1234\n"})
    assert "Cast each to DECIMAL(38, 4)" in refusal(sql.format(cast=""))[1]
    assert query(sql.format(cast="::DECIMAL(38, 4)"))["rows"][0] == [0.1234]
    assert query(sql.format(cast="").replace("sum(", "max("))["rows"][0] == [0.1234]


def test_a_pivot_finds_its_own_columns(desk, query):
    desk.write({"o'neil.csv": "region,month,amount\nN,Jan,1\nN,Feb,2\nS,Jan,4\nN,Jan,8\n"})
    result = query("PIVOT 'o''neil.csv' ON month USING sum(amount) ORDER BY region;")
    assert (result["columns"], result["rows"]) == (["region", "Feb", "Jan"], [["N", 2, 9], ["S", None, 4]])


def test_a_month_or_a_due_day_is_a_date_and_a_time_of_midnight_stays_a_time(desk, query):
    desk.write({"days.csv": "day,n\n2025-04-14,1\n", "times.csv": "stamp\n2025-04-14 00:00\n2025-04-15 08:30\n"})
    assert query("SELECT day + INTERVAL 30 DAY, day + INTERVAL 1 HOUR FROM 'days.csv'")["rows"] == [
        ["2025-05-14", "2025-04-14T01:00:00"]
    ]
    assert query("SELECT DISTINCT date_trunc('month', stamp) FROM 'times.csv'")["rows"] == [["2025-04-01"]]
    assert query("SELECT min(stamp) FROM 'times.csv'")["rows"] == [["2025-04-14T00:00:00"]]


def test_a_time_zone_is_dropped_with_a_note(desk, query):
    desk.write({"a.csv": "at,n\n2025-04-14T08:30:00+08:00,1\n"})
    result = query("""SELECT "at" FROM 'a.csv'""")
    assert result["rows"] == [["2025-04-14T08:30:00"]]
    assert "time zones were dropped" in " ".join(result["notes"])


def test_a_header_with_no_rows_answers_nothing(desk, query):
    desk.write({"a.csv": "name,amount\n"})
    assert query("SELECT count(*), count(amount) FROM 'a.csv'")["rows"] == [[0, 0]]


def test_a_column_with_nothing_in_it_can_be_added_searched_and_saved(desk, query):
    desk.write({"a.csv": "in,out\n5,\n6,\n"})
    assert query("SELECT sum(out), round(avg(out), 2), count(*) FILTER (out ILIKE 'x%') FROM 'a.csv'")["rows"] == [
        [None, None, 0]
    ]
    assert query("FROM 'a.csv'", save_as="b.xlsx")["rows"] == [[5, None], [6, None]]


def test_totals_can_be_asked_for(desk, query):
    desk.write({"a.csv": "项目,金额\n现金,5\n存货,6\n资产总计,11\n"})
    assert query("SELECT sum(金额) FROM 'a.csv'")["rows"] == [[11]]
    assert query("SELECT 金额 FROM 'a.csv?totals=keep' WHERE 项目 = '资产总计'")["rows"] == [[11]]


def test_codes_that_are_mostly_numbers_are_all_matched_and_none_merged(desk, query):
    orders = "".join(f"{order},1\n" for order in (1000, 1001, 1002, 1003, "1007-1", "B88"))
    desk.write({"a.csv": f"订单,n\n{orders}", "b.csv": f"订单,m\n{orders}", "c.csv": "科目,n\n1001.1,1\n1001.10,2\n"})
    assert query("SELECT count(*) FROM 'a.csv' JOIN 'b.csv' USING (订单)")["rows"] == [[6]]
    assert query("SELECT 科目 FROM 'c.csv'")["rows"] == [["1001.1"], ["1001.10"]]


def test_a_cast_that_may_fail_gives_null_and_one_that_does_names_only_the_cell(desk, query, refusal):
    desk.write({"a.csv": "n,v\na,10\nb,about ten\nc,see memo\n"})
    assert query("SELECT try_cast(v AS DOUBLE) FROM 'a.csv'")["rows"] == [[10], [None], [None]]
    message = refusal("SELECT v::INTEGER FROM 'a.csv'")[1]
    assert "about ten" in message
    assert str(desk.home) not in message
