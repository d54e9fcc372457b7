"""A statement's running balance is checked, wherever the statement comes from."""

import pytest

from tests.support.documents import pdf
from tests.support.statements import statement

SIGNED = ["日期,摘要,金额,余额", "2025-03-01,货款,500.25,1500.25", "2025-03-01,房租,-2000,-499.75"]
SIGNED += ["2025-03-02,货款,700,200.25", "2025-03-03,水费,-50.1,150.15", "2025-03-03,利息,1,151.15"]
STATEMENTS = {
    "signed": SIGNED,
    "newest first": [SIGNED[0], *SIGNED[:0:-1]],
    "newest day first": [SIGNED[at] for at in (0, 4, 5, 3, 1, 2)],
    "two columns, and a balance a day": [
        "Date,Details,Paid out,Paid in,Balance",
        "1 Mar 2025,Balance brought forward,,,1000.00",
        ",Sales,,500.25,",
        ",Rent,2000.00,,499.75 DR",
        "2 Mar 2025,Sales,,700.00,200.25",
        "3 Mar 2025,Water,50.10,,",
        ",Interest,,1.00,151.15",
        "31 Mar 2025,Closing balance,,,151.15",
    ],
    "mostly overdrawn": [
        "Date,Debit,Credit,Balance",
        *("2025-03-01,5,,199.75 OD", "2025-03-01,300,,499.75 OD", "2025-03-02,,700,200.25"),
        *("2025-03-03,351.25,,151.00 OD", "2025-03-03,0.15,,151.15 OD"),
    ],
    "a side column": [
        "日期,借贷,发生额,余额",
        *("2025-03-01,贷,500.25,1500.25", "2025-03-01,借,2000,-499.75", "2025-03-02,贷,700,200.25"),
        *("2025-03-03,借,50.1,150.15", "2025-03-03,贷,1,151.15"),
    ],
    "a ledger": [
        "日期,摘要,借方,贷方,方向,余额",
        *("2025-03-01,期初余额,,,借,1000", "2025-03-01,货款,500.25,,借,1500.25", "2025-03-01,房租,,2000,贷,499.75"),
        *("2025-03-01,过次页,500.25,2000,贷,499.75", "2025-03-02,承前页,500.25,2000,贷,499.75"),
        *("2025-03-02,货款,700,,借,200.25", "2025-03-03,水费,,50.1,借,150.15", "2025-03-03,利息,1,,借,151.15"),
        *("2025-03-31,本月合计,1201.25,2050.1,借,151.15", "2025-03-31,本年累计,9201.25,8050.1,借,151.15"),
    ],
}


def counted(desk, lines, name="a.csv"):
    desk.write({"a.csv": "\n".join(lines)})
    return desk.perform("query_tables", sql=f"SELECT count(*) FROM '{name}'")


def checks(result):
    return [note for note in result["notes"] if "Closing balance:" in note]


@pytest.mark.parametrize("form", STATEMENTS)
def test_a_statement_that_agrees_says_so_and_has_only_its_records(desk, form):
    result = counted(desk, STATEMENTS[form])
    assert (result["rows"], result["warnings"]) == ([[5]], [])
    assert "Closing balance: 151.15" in checks(result)[0]


@pytest.mark.parametrize("form", STATEMENTS)
def test_a_wrong_amount_is_a_warning(desk, form):
    [warning] = counted(desk, [line.replace(",700", ",100") for line in STATEMENTS[form]])["warnings"]
    assert "is 200.25, but the rows give -399.75" in warning


@pytest.mark.parametrize("is_interleaved", [False, True])
def test_each_account_has_its_own_balance(desk, is_interleaved):
    lines = [
        f"{name},2025-03-01,{at},{start + at * (at + 1) // 2}"
        for name, start in [("A", 50), ("B", 900)]
        for at in range(1, 71)
    ]
    lines.sort(key=lambda line: is_interleaved and int(line.split(",")[2]))
    assert "Closing balance: 2,535.00, 3,385.00." in checks(counted(desk, ["Fund,Date,Amount,Balance", *lines]))[0]


def test_a_column_that_is_first_used_far_down_counts_too(desk):
    lines = [f"2025-03-01,,{at},{9000 - at * (at + 1) // 2}" for at in range(1, 101)]
    assert checks(counted(desk, ["Date,In,Out,Balance", *lines, "2025-03-02,50,,4000"]))


@pytest.mark.parametrize("shop", ["NEW BALANCE LONDON", "Opening balance adjustment"])
def test_a_row_that_moves_the_balance_is_a_record_whatever_it_is_called(desk, shop):
    result = counted(desk, [line.replace("水费", shop) for line in SIGNED])
    assert (result["rows"], result["warnings"]) == ([[5]], [])


def test_a_balance_that_does_not_run_is_left_alone(desk):
    paid = [f"2025-03-0{at},{at}00,{at}00,0" for at in range(1, 7)]
    result = counted(desk, ["Date,Amount,Paid,Balance", *paid, "2025-03-07,500,200,300", "2025-03-08,90,0,90"])
    assert (result["rows"], result["warnings"], checks(result)) == ([[8]], [], [])


def test_a_row_that_is_skipped_as_asked_is_no_break(desk):
    assert counted(desk, SIGNED, "a.csv?skip_rows=4")["warnings"] == []


@pytest.mark.parametrize(
    ("stated", "complaint"),
    [
        (['"期初余额：1,000.00",期末余额：151.15', "收入合计：1201.25 支出合计：2050.10"], None),
        (["Opening balance on 01.03.2025 was 1000.00"], None),
        (["本页支出合计：12.00"], None),
        (["期初余额：900.00"], "opening balance is 900.00, but the rows give 1,000"),
        (["Closing balance,99.00"], "closing balance is 99.00, but the rows give 151.15"),
        (["收入合计：1201.25 支出合计：2150.10"], "total in or out is 2150.10"),
    ],
)
def test_what_the_titles_state_is_checked(desk, stated, complaint):
    result = counted(desk, [*stated, "", *SIGNED])
    assert [complaint in each for each in result["warnings"]] == ([True] if complaint else [])
    assert bool(checks(result)) == (not complaint)


def test_a_break_in_a_pdf_stops_a_total_until_it_is_settled(desk):
    rows = [line.split(",") for line in SIGNED]
    rows[3][2] = "100"
    desk.write({"a.pdf": pdf(rows)})
    error = desk.tool("query_tables", sql="SELECT sum(金额) FROM 'a.pdf'")["error"]
    assert error["code"] == "invalid"
    assert all(words in error["message"] for words in ("page 1, row 4", "'a.pdf?as_is=余额'"))
    assert desk.perform("query_tables", sql="FROM 'a.pdf'")["warnings"]
    assert desk.perform("query_tables", sql="SELECT sum(金额) FROM 'a.pdf?as_is=余额'")["rows"] == [[-1448.85]]
    assert checks(desk.perform("query_tables", sql="SELECT sum(金额) FROM 'a.pdf?correct=C4:700'"))


def test_the_balance_confirms_an_unsure_amount_but_the_first_needs_an_opening_balance(desk):
    rows = [line.replace("700", "700[?]").replace("500.25,1", "500.25[?],1").split(",") for line in SIGNED]
    summary = [["Opening balance", "Closing balance"], ["1,000.00", "151.15"]]
    desk.write({"a.pdf": pdf(rows), "b.pdf": pdf(summary, "Transactions", rows)})
    message = desk.tool("query_tables", sql="SELECT sum(金额) FROM 'a.pdf'")["error"]["message"]
    assert "500.25" in message
    assert "700" not in message
    assert desk.perform("query_tables", sql="SELECT sum(金额) FROM 'b.pdf'")["rows"] == [[-848.85]]


def test_a_printed_statement_agrees_with_its_closing_balance(desk):
    printed = statement(1, rows=70, form="建设银行", rules="grid")
    desk.write({"a.pdf": printed.pdf})
    result = desk.perform("query_tables", sql="SELECT sum(贷方发生额) - sum(借方发生额) FROM 'a.pdf'")
    assert result["rows"] == [[float(sum(printed.amounts))]]
    assert f"{printed.closing:,}. The rows agree with the stated opening balance and closing" in checks(result)[0]


@pytest.mark.parametrize(("closing", "kind"), [("151.15", "notes"), ("251.15", "warnings")])
def test_without_a_balance_column_the_stated_balances_still_check_the_rows(desk, closing, kind):
    rows = [line.split(",")[:3] for line in SIGNED]
    desk.write({"a.pdf": pdf("Previous balance 1,000.00", rows, f"New balance {closing}")})
    result = desk.perform("query_tables", sql="SELECT sum(金额) FROM 'a.pdf'")
    assert any(f"1,000.00, {closing}" in told for told in result[kind])


@pytest.mark.parametrize(
    ("balances", "minus", "total"),
    [
        (["1500.25", "1100.25", "1050.15"], "DR", 50.15),
        (["1500.25 CR", "1100.25 CR", "1050.15 CR"], "DR", 50.15),
        (["499.75", "899.75", "949.85"], "CR", -50.15),
    ],
)
def test_the_balance_shows_whether_cr_or_dr_is_a_minus(desk, balances, minus, total):
    lines = map(",".join, zip(["2025-03-01"] * 3, ["500.25 CR", "400.00 DR", "50.10 DR"], balances, strict=True))
    desk.write({"a.csv": "\n".join(["Date,Amount,Balance", *lines])})
    result = desk.perform("query_tables", sql="SELECT sum(Amount) FROM 'a.csv'")
    assert result["rows"] == [[total]]
    assert f"{minus} was read as a minus" in " ".join(result["notes"])


def test_a_wrong_balance_is_found_among_three_rows(desk):
    [warning] = counted(desk, [line.replace("-499.75", "-399.75") for line in SIGNED[:4]])["warnings"]
    assert "D3: “余额” is -399.75, but the rows give -499.75" in warning


def test_one_account_s_balances_are_not_held_against_the_next(desk):
    def account(opening, closing):
        rows = [["1 Mar", "Opening balance", "", opening], ["2 Mar", "Rent", "-10.25", closing]]
        return [["Date", "Details", "Amount", "Balance"], *rows, ["31 Mar", "Closing balance", "", closing]]

    desk.write({"a.pdf": pdf("Current account", account("100.00", "89.75"), "Savings", account("50.00", "39.75"))})
    result = desk.perform("query_tables", sql="SELECT count(*), sum(Amount) FROM 'a.pdf#*'")
    assert (result["rows"], result["warnings"]) == ([[2, -20.5]], [])


@pytest.mark.parametrize(("closing", "warnings"), [("151.15", 0), ("251.15", 1)])
def test_balances_among_the_amounts_are_checked_and_not_added(desk, closing, warnings):
    header, *records = (line.split(",")[:3] for line in SIGNED)
    rows = [header, ["2025-03-01", "期初余额", "1,000.00"], *records, ["2025-03-31", "期末余额", closing]]
    desk.write({"a.pdf": pdf(rows)})
    result = desk.perform("query_tables", sql="SELECT count(*), sum(金额) FROM 'a.pdf'")
    assert (result["rows"], len(result["warnings"])) == ([[5, -848.85]], warnings)


def test_one_round_step_among_people_s_balances_proves_nothing(desk):
    lines = ["日期,姓名,存入,支出,余额", "2025-03-01,甲,100,0,500", "2025-03-01,乙,200,0,700", "2025-03-01,丙,0,50,300"]
    assert counted(desk, lines)["warnings"] == []


def test_a_label_may_have_any_spaces(desk):
    assert counted(desk, [SIGNED[0], "2025-03-01,Opening\xa0 balance,,1000", *SIGNED[1:]])["rows"] == [[5]]
