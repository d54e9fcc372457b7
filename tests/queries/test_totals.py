"""Which rows are records, by the sheet's own evidence."""

from datetime import date

import pytest

from bridge.tables import blocks
from bridge.tables.totals import find as totals
from tests.support.sheets import Cell, sheet_of
from tests.support.workbooks import workbook_of

ITEMS = [["Item", "Amount"], ["a", 100], ["b", 200]]
STAFF = [["Dept", "Name", "Amount"], ["A", "x", 100], ["A", "y", 200]]
DAY = date(2025, 1, 2)


def summed(value, formula):
    return Cell(value, formula)


TOTALS = {
    "typed with no label": ("Item,Amount|a,100|b,200|c,300|,600", 600),
    "a SUM with no label": (sheet_of(*ITEMS, ["c", 300], [None, summed(600, "=SUM(B2:B4)")]), 600),
    "a SUM with no result": (workbook_of([*ITEMS, [None, "=SUM(B2:B3)"]]), 300),
    "a SUM under any label": (sheet_of(*ITEMS, ["Spent", summed(300, "=SUM(B2:B3)")]), 300),
    "a SUM under 总金额": (sheet_of(*ITEMS, ["总金额", summed(300, "=SUM(B2:B3)")]), 300),
    "cells added one by one": (sheet_of(*ITEMS, ["Both", summed(300, "=B2+B3")], ["c", 5]), 305),
    "typed under Total expenses": ("Item,Amount|Rent,100|Food,200|Total expenses,300", 300),
    "SUBTOTALs with no label": (
        sheet_of(
            *STAFF,
            [None, None, summed(300, "=SUBTOTAL(9,C2:C3)")],
            *(["B", "z", 50], ["B", "w", 70]),
            [None, None, summed(120, "=SUBTOTAL(9,C5:C6)")],
            ["Total", None, summed(420, "=SUBTOTAL(9,C2:C7)")],
        ),
        420,
    ),
    "typed subtotals with no label": ("Dept,Name,Amount|A,x,100|A,y,200|,,300|B,z,50|B,w,70|,,120|Total,,420", 420),
    "the same with no grand total": ("Dept,Name,Amount|A,x,100|A,y,200|,,300|B,z,50|,,50|C,v,1|C,w,70|,,71", 421),
    "subtotals that repeat their group": ("Dept,Name,Amount|A,x,100|A,y,200|A,,300|B,z,50|B,w,70|B,,120", 420),
    "subtotals over their rows": ("Dept,Name,Amount|A,,300|,x,100|,y,200|B,,120|,z,50|,w,70", 420),
    "a total on top": ("Item,Amount|合计,300|a,100|b,200", 300),
    "a group with no subtotal": ("Dept,Name,Amount|A,x,5|B,y,100|B,z,200|,,300|Total,,305", 305),
    "dated totals of a ledger": (
        "日期,摘要,Amount|2025-01-01,a,100|2025-01-02,b,200|2025-01-31,本月合计,300|2025-01-31,本年累计,300"
        "|2025-02-01,c,50|2025-02-28,本月合计,50|2025-02-28,本年累计,350",
        350,
    ),
    "a year to date from earlier months": (
        "日期,摘要,Amount|2025-03-01,a,100|2025-03-02,b,200|2025-03-31,本月合计,300|2025-03-31,本年累计,9300",
        300,
    ),
    "carried over by formulas": (
        sheet_of(
            *(["日期", "摘要", "Amount"], [DAY, "a", 100], [DAY, "b", 200]),
            *([None, "过次页", summed(300, "=SUM(C2:C3)")], [None, "承前页", summed(300, "=C4")], [DAY, "c", 50]),
        ),
        350,
    ),
    "carried over in unknown words": (
        "Date,Item,Amount|2025-01-01,a,100|2025-01-02,b,200|,Übertrag,300|,Vortrag,300|2025-01-03,c,50",
        350,
    ),
    "carried over with dates": (
        "Date,Item,Amount|2025-01-01,a,100|2025-01-02,b,200|2025-01-02,Balance c/f,300|2025-01-03,Balance b/f,300"
        "|2025-01-03,c,50",
        350,
    ),
    "an invoice by formulas": (
        sheet_of(
            *ITEMS,
            *(["Subtotal", summed(300, "=SUM(B2:B3)")], ["VAT", summed(30, "=B4*0.1")]),
            ["To settle", summed(330, "=B4+B5")],
        ),
        330,
    ),
    "a typed invoice": ("Item,Amount|a,100|b,200|Subtotal,300|VAT,30|Amount due,330", 330),
    "beside a price and a balance": ("Item,Price,Amount,Balance|a,2,100,9100|b,3,200,9300|,,300,", 300),
    "rounded to the cent": ("Item,Amount|a,33.3333|b,33.3333|,66.67", 66.6666),
}
PARENTS = {
    "a pivot table's groups": ("Row Labels,Amount|East,300|Ann,100|Bob,200|West,50|Cy,50|Grand Total,350", 350),
    "three levels of them": (
        "Row Labels,Amount|East,300|Q1,100|Ann,50|Bob,50|Q2,200|Ann,200|West,70|Q1,70|Cy,70|Grand Total,370",
        370,
    ),
    "groups among plain rows": ("Item,Amount|Cash,70|Bank,900|ICBC,400|CCB,500|Stock,30|Total,1000", 1000),
    "named subtotals under their rows": ("Name,Amount|Ann,100|Bob,200|East,300|Cy,50|Di,70|West,120|Total,420", 420),
    "其中": ("项目,Amount|工资,100|办公费,200|其中：打印费,50|合计,300", 300),
    "其中 with no total": ("项目,Amount|工资,100|办公费,200|其中：打印费,50|差旅费,400", 700),
    "a list after 其中": ("项目,Amount|办公费,200|其中：打印费,50|纸张,30|工资,100|合计,300", 300),
    "an indented list after 其中": ("项目,Amount|办公费,200|  其中：打印费,50|    纸张,30|工资,100", 300),
    "of which": ("Item,Amount|Office,200|of which printing,50|Wages,900", 1100),
    "sub-accounts": (
        "科目编码,科目名称,Amount|1001,库存现金,100|1002,银行存款,900|1002.01,工行,400|1002.10,建行,500|,合计,1000",
        1000,
    ),
    "sub-accounts as numbers, with no total": (
        "科目编码,科目名称,Amount|1001,现金,100|1002,存款,900|100201,工行,400|100202,建行,500|1122,应收,7",
        1007,
    ),
    "some of the sub-accounts": ("科目,名称,Amount|1001,现金,100|1002,存款,900|100201,工行,400|,合计,1000", 1000),
    "numbered in Chinese": ("序号,项目,Amount|一,人工,300|1,工资,100|2,奖金,200|二,材料,50|1,钢材,50", 350),
    "indents": (
        sheet_of(ITEMS[0], ["East", 300], [Cell("a", indent=1), 100], [Cell("b", indent=1), 200], ["West", 50]),
        350,
    ),
    "indents typed as spaces": ("Item,Amount|East,300|  a,100|  b,200|West,50", 350),
    "outline levels": (
        sheet_of(ITEMS[0], [Cell("a", outline=1), 100], [Cell("b", outline=1), 200], ["East", 300], ["West", 50]),
        350,
    ),
    "sums over their rows": (
        sheet_of(ITEMS[0], ["East", summed(300, "=SUM(B3:B4)")], ["a", 100], ["b", 200], ["West", 50]),
        350,
    ),
}
RECORDS = {
    "one that equals those above": ("Item,Amount|a,100|b,200|c,300", 600),
    "the same with a date": (
        "Date,Item,Amount|2025-01-01,a,120.55|2025-01-02,b,7.2|2025-01-02,c,9|2025-01-03,d,136.75",
        273.5,
    ),
    "the same with no remark": ("Item,Amount,Remark|a,100,x|b,200,y|c,300,|d,5,z", 605),
    "the same under a total": ("Item,Amount|a,100|b,200|c,300|d,600|Total,1200", 1200),
    "the same in a group whose label is written once": (
        "Region,Name,Amount|East,a,100|,b,200|,c,300|West,d,5|,e,6",
        611,
    ),
    "one with no name": ("Item,Amount|a,100|b,200|,40|c,5", 345),
    "one with no name that the total counts": ("Item,Amount|a,100|b,200|,300|c,5|Total,605", 605),
    "a firm named Total": ("Supplier,Amount|Shell,100|Total,200|BP,50|Grand Total,350", 350),
    "a brand named Total": ("Item,Amount|Crest,7|Colgate Total,5|Oral-B,3", 15),
    "a rating of Average": ("Rating,Amount|Good,30|Fine,9|Average,12|Poor,4", 55),
    "a department that ends in 计": ("部门,Amount|行政,100|销售,200|审计,300", 600),
    "equal amounts": ("Name,Amount|a,50|b,50|c,50|d,50|e,50|f,50", 300),
    "an order and its amendment": ("Order,Amount|1006,5|1007,100|1007-1,40|1008,9", 154),
    "a running balance": (
        sheet_of(ITEMS[0], ["a", 1], *([name, summed(row - 1, f"=B{row - 1}+1")] for row, name in enumerate("bcd", 3))),
        10,
    ),
    "indented reports": ("Name,Amount|Boss,900|  a,500|  b,600", 2000),
}


@pytest.mark.parametrize("name", [*TOTALS, *PARENTS, *RECORDS])
def test_each_amount_counts_once(table, query, name):
    content, right = (TOTALS | PARENTS | RECORDS)[name]
    result = query(f"SELECT sum(Amount) FROM '{table(content)}'")
    assert (result["rows"], result["warnings"]) == ([[right]], [])


@pytest.mark.parametrize(
    ("content", "cell", "skipped", "kept"),
    [
        ("Supplier,Amount|Shell,100|Total,200|BP,50", "B3", 150, 350),
        ("Supplier,Amount|Shell,300|BP,50|Total,200", "B4", 350, 550),
        ("Item,Amount|a,100|b,200|c,300|,550", "B5", 600, 1150),
        ("Item,Amount|a,120.55|b,7.2|c,9|Company,136.75", "B5", 136.75, 273.5),
        ("Item,Amount|a,100|b,200|Total,300|Budget,5000", "B5", 300, 5300),
        ("Item,Amount|a,100|b,200|Subtotal,300|Discount,20|Total,280", "B5", 300, 320),
        ("Name,Amount|East,300|Ann,100|Bob,200|West,50|Cy,50", "B2, B5", 350, 700),
        ("Dept,Name,Amount|A,x,100|A,y,200|,,300|B,z,50|B,w,70|,,110|C,u,1|C,v,20|,,21", "C7", 441, 551),
        ("科目,名称,Amount|1001,现金,100|1002,存款,900|100201,工行,400", "C4", 1000, 1400),
    ],
)
def test_a_possible_total_stops_a_sum_until_one_option_settles_it(table, ways_out, content, cell, skipped, kept):
    message, answers = ways_out("SELECT sum(Amount) FROM '{}'", table(content))
    assert f" {cell} may be" in message
    assert list(answers.values()) == [[[skipped]], [[kept]]]


@pytest.mark.parametrize(
    "statistics",
    [
        ",平均分,70|,最高分,80|,最低分,60|,及格率,1|,及格人数,3",
        ",及格率,1|,优秀人数,1",
        ",Average,70|,Spread,8.2",
        ",合计,210|,平均,70",
    ],
)
def test_statistics_are_no_pupils(table, query, statistics):
    name = table(f"学号,姓名,语文|1,甲,80|2,乙,60|3,丙,70|{statistics}")
    result = query(f"SELECT avg(语文), count(*) FROM '{name}'")
    assert (result["rows"], result["warnings"]) == ([[70, 3]], [])


@pytest.mark.parametrize(
    ("content", "records"),
    [
        ("Day,Kind,Amount,Limit|1,A,10,30|1,B,10,|1,C,10,|2,A,10,5|2,B,10,|3,C,10,|Total,,60,35", 6),
        ("A,B,C,D,E|s,,123,,|,d,,120,867|d,,130,,|,s,,500,|d,,140,,|,d,,,|Total,,393,620,867", 6),
        ("ID,Impact,E,G,H|1,1,,,|2,3,,,|,,3,,x|,,1,2,|,,,2,y|Total,4,4,4,", 5),
    ],
)
def test_sparse_rows_that_the_total_counts_are_records(table, query, content, records):
    result = query(f"SELECT count(*) FROM '{table(content)}'")
    assert (result["rows"], result["warnings"]) == ([[records]], [])


def test_statistics_are_known_by_their_formulas_or_their_values(table, value):
    marks = [["name", "mark"], ["Ann", 80], ["Max", 60], ["Cy", 70]]
    for rows in ([["Usual", summed(70, "=AVERAGE(B2:B4)")], ["Top", summed(80, "=MAX(B2:B4)")]], [["Average", 70]]):
        assert value(f"SELECT count(*) FROM '{table(sheet_of(*marks, *rows))}'") == 3


def test_hours_are_reconciled_too(table, query):
    hours = [[name, Cell(length / 24, format="[h]:mm")] for name, length in (("a", 30), ("b", 26), (None, 56))]
    result = query(f"SELECT count(*), max(hours) FROM '{table(sheet_of(['name', 'hours'], *hours))}'")
    assert result["rows"] == [[2, "30:00:00"]]


def test_a_total_that_agrees_is_reported_for_the_column_that_was_used(table, query):
    name = table("Item,Units,Amount|a,1,100|b,2,200.5|Total,3,300.5")
    assert query(f"SELECT sum(Amount) FROM '{name}'")["notes"] == [
        "Totals left out: row 4 “Total | 3 | 300.5”.",
        "Checked: all the rows of “Amount” add up to the sheet's own total in C4, 300.50.",
    ]


@pytest.mark.parametrize(
    "content",
    [
        "Item,Amount|a,100|b,200|c,300|合计,550",
        "Item,Amount|a,100|b,200|c,300|Total expenses,550",
        "Total,550||Item,Amount|a,100|b,200|c,300",
        "Item,Units,Amount|a,1,100|b,1,200|c,1,300|Total,3,550",
        sheet_of(ITEMS[0], ["a", 350], ["b", 200], ["c", 50], ["Total", summed(550, "=SUM(B2:B3)")]),
    ],
    ids=range(5),
)
def test_a_stale_total_is_answered_from_the_rows_with_both_figures(desk, table, query, content):
    name = table(content)
    result = query(f"SELECT sum(Amount) FROM '{name}'")
    [warning] = result["warnings"]
    assert result["rows"] == [[600]]
    assert "is 550, but its rows add up to 600" in warning
    assert "Checked" not in str(result["notes"])
    assert desk.tool("read_excel", path=name)["warnings"] == [warning]


def test_a_stale_total_is_not_taken_for_the_sum_of_the_last_rows(table, query):
    name = table("Dept,Name,Amount|A,x,100|B,y,200|B,z,300|Total,,500")
    assert "is 500, but its rows add up to 600" in query(f"SELECT sum(Amount) FROM '{name}'")["warnings"][0]


def test_a_stale_total_is_told_however_it_is_read(desk, table, query):
    name = table("Item,Amount|a,100|b,200|合计,550")
    assert "add up to 300" in desk.tool("read_excel", path=name, range="B4")["warnings"][0]
    assert "add up to 300" in query(f"SELECT Amount FROM '{name}' WHERE Item = '合计'")["warnings"][0]
    assert query(f"SELECT count(Item) FROM '{name}'")["warnings"] == []


def test_a_row_that_was_left_out_can_be_asked_for_by_name(table, value, ways_out):
    name = table(PARENTS["sub-accounts"][0])
    assert value(f"SELECT sum(Amount) FROM '{name}' WHERE 科目名称 IN ('银行存款', '库存现金')") == 1000
    assert value(f"SELECT sum(Amount) FROM '{name}' WHERE 科目名称 <> '合计' AND NOT 科目名称 = '银行存款'") == 1000
    for condition in ("科目名称 LIKE '%存款'", "科目名称 = '银行存款' OR Amount < 0"):
        _, answers = ways_out(f"SELECT sum(Amount) FROM '{{}}' WHERE {condition}", name)
        assert answers == {"totals=keep": [[900]], "totals=drop": [[None]]}


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("Total,600||Item,Amount|a,100|b,500", ["Item", "Amount"]),
        ("Total,600|Item,Amount|a,100|b,500", ["Item", "Amount"]),
        ("Opening,7|Closing,9||Item,Amount|a,100|b,500", ["Item", "Amount"]),
        ("Column1,Column2,Column3|Card statement||Date,Payee,Amount|2025-03-01,a,600", ["Date", "Payee", "Amount"]),
        ("Column1,Column2|a,100|b,500", ["Column1", "Column2"]),
    ],
)
def test_the_header_is_found_under_key_figures_and_made_up_names(desk, table, content, columns):
    result = desk.tool("read_excel", path=table(content))
    assert (result["columns"], sum(row[-1] for row in result["rows"])) == (columns, 600)


@pytest.mark.parametrize(
    "days", [["六", "日", "3", "4", "5", "6", "7", "六", "日", "10"], [date(2025, 3, at) for at in range(1, 11)]]
)
def test_a_month_of_days_is_part_of_the_header(desk, table, days):
    rows = [
        ["打卡时间 统计日期：2025-03"],
        ["姓名", "部门", "打卡时间"],
        [None, None, *days],
        ["甲", "行政", *["08:50\n18:00"] * 10],
    ]
    result = desk.tool("read_excel", path=table(sheet_of(*rows, merges=["A1:L1", "A2:A3", "B2:B3", "C2:L2"])))
    assert (result["columns"][:2], result["total_rows"]) == (["姓名", "部门"], 1)


@pytest.mark.parametrize("save", [lambda rows: "|".join(",".join(map(str, row)) for row in rows), workbook_of])
@pytest.mark.parametrize("every", [5, 700])
def test_a_table_too_long_to_hold_is_reconciled_all_the_same(monkeypatch, table, query, save, every):
    monkeypatch.setattr(blocks, "BLOCK_ROWS", 400)
    monkeypatch.setattr(totals, "MOST_ROWS_HELD", 500)
    rows, amounts = [["Client", "Amount"]], [number * 37 % 1009 + 10 for number in range(2100)]
    for start in range(0, len(amounts), every):
        group = amounts[start : start + every]
        rows += [*([f"Client x{start + at}", amount] for at, amount in enumerate(group)), ["", sum(group)]]
    result = query(f"SELECT sum(Amount) FROM '{table(save([*rows, ['', sum(amounts)]]))}'")
    assert result["rows"] == [[sum(amounts)]]
    assert "Checked: all the rows" in result["notes"][-1]
