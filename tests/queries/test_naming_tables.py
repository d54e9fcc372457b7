import pytest

from tests.support.model_server import says
from tests.support.workbooks import workbook_of


@pytest.fixture
def sales(desk):
    desk.write({"sales.xlsx": workbook_of(Q1=[["n"], [1]], Q2=[["n"], [20], [300]], Notes=[["text"], ["none"]])})


@pytest.mark.parametrize(
    ("table", "total"),
    [
        ("'sales.xlsx'", 1),
        ("'sales.xlsx#Q2'", 320),
        ('"sales.xlsx#q2"', 320),
        ("'./sales.xlsx#Q*'", 321),
        ("sales.xlsx", 1),
        ("sales", 1),
        ("'sales.xlsx#Q2!A1:A2'", 20),
        ("'sales.xlsx#Q2?range=A1:A2&header_row=1'", 20),
    ],
)
def test_a_table_is_named_by_file_sheet_and_range(sales, query, table, total):
    assert query(f"SELECT sum(n) FROM {table}")["rows"] == [[total]]


def test_other_sheets_are_mentioned_when_none_was_named(sales, query):
    assert query("FROM 'sales.xlsx'")["notes"] == ["Only the sheet Q1 was read, of Q1, Q2, Notes."]


def test_a_range_and_a_header_row_pick_one_of_several_tables(desk, query):
    desk.write({"two.csv": "a,b,,x,y\n1,2,,3,4\n5,6,,7,8\n\nc,d\n10,20\n"})
    assert query("FROM 'two.csv?range=D1:E3'")["rows"] == [[3, 4], [7, 8]]
    assert query("SELECT c + d FROM 'two.csv?header_row=5'")["rows"] == [[30]]
    assert query("SELECT A FROM 'two.csv?header_row=0&range=A2:B3'")["rows"] == [[1], [5]]


@pytest.mark.parametrize("name", ["order #12.csv", "v1.0 #2.csv", "it's [final].csv", "月报 (1).CSV", "k=v/a.csv"])
def test_any_file_name_can_be_queried(desk, query, name):
    desk.write({name: "n\n7\n"})
    quoted = name.replace("'", "''")
    assert query(f"FROM '{quoted}'")["rows"] == [[7]]


def test_files_are_joined_and_common_table_expressions_are_no_files(desk, query):
    desk.write({"staff.xlsx": workbook_of([["id", "name"], ["007", "a"]]), "pay.csv": "id;pay\n007;1,5\n007;2,25\n"})
    result = query(
        "WITH paid AS (SELECT id, sum(pay) AS pay FROM 'pay.csv' GROUP BY id) "
        "SELECT name, pay FROM 'staff.xlsx' JOIN paid USING (id) -- done"
    )
    assert result["rows"] == [["a", 3.75]]
    assert [source["path"] for source in result["sources"]] == ["pay.csv", "staff.xlsx"]


def test_a_pattern_matches_columns_by_name(desk, query):
    desk.write(
        {
            "claims/a.xlsx": workbook_of([["Item", "Amount"], ["taxi", 12.5], ["Total", 12.5]]),
            "claims/b.XLSX": workbook_of([["amount", "item", "Note"], [3, "tea", "x"]]),
            "claims/~$a.xlsx": b"lock",
            "claims/readme.txt": "no table",
        }
    )
    for pattern in ("claims/*.xlsx", "claims/*", "**/*.xlsx"):
        result = query(f"FROM '{pattern}'")
        assert result["columns"] == ["Item", "Amount", "Note", "source_file"]
        assert result["rows"] == [["taxi", 12.5, None, "claims/a.xlsx"], ["tea", 3, "x", "claims/b.XLSX"]]
        assert "“Note” is missing from 1 table of 2 (claims/a.xlsx)" in result["notes"][1]


def test_files_that_are_laid_out_alike_keep_their_order_and_their_names(desk, query, monkeypatch, tmp_path):
    monkeypatch.setenv("DESKHAND_HOME", str(tmp_path / "data [1]"))
    amounts = {"a": [1, 2], "b": [], "c": [3], "d": [4], "e": [5.5], "f": [6], "g": [7]}
    desk.write({f"{name}.csv": "\n".join(map(str, ["n", *each])) for name, each in amounts.items()})
    assert query("FROM '*.csv'")["rows"] == [[n, f"{name}.csv"] for name, each in amounts.items() for n in each]


def test_one_odd_file_does_not_change_a_columns_type_for_all(desk, query):
    desk.write(
        {
            "a.csv": "code,amount,day\n007,1.25,2025-01-02\n",
            "b.csv": "code,amount,day\n12,pending,2025-01-03 08:00\n",
            "c.csv": "code,amount,day\n13,,\n",
            "d.csv": "",
            "e.csv": "code,amount,day\n14,2.125,2025-01-05\n15,2.5,2025-01-05\n",
        }
    )
    assert query("SELECT sum(amount), max(amount_text), min(day), list(code) FROM '*.csv'")["rows"] == [
        [5.875, "pending", "2025-01-02T00:00:00", "[007, 12, 13, 14, 15]"]
    ]


def test_sheets_are_gathered_with_their_names(sales, query):
    assert query("SELECT source_sheet, n FROM 'sales.xlsx#Q*'")["rows"] == [["Q1", 1], ["Q2", 20], ["Q2", 300]]


@pytest.mark.parametrize(
    ("table", "code", "words"),
    [
        ("'sale.xlsx'", "not_found", "Did you mean sales.xlsx?"),
        ("'sales.xlsx#Q9'", "not_found", "Its sheets are: Q1, Q2, Notes"),
        ("'*.csv'", "not_found", "Nothing matches *.csv"),
        ("'sales.xlsx#H*'", "not_found", "No table matches"),
        ("'sales.xlsx?header=1'", "invalid", "header=1 is not understood"),
        ("'sales.xlsx?range=Z9:Z20'", "invalid", "is empty"),
    ],
)
def test_a_wrong_name_says_what_there_is(sales, refusal, table, code, words):
    found, message = refusal(f"FROM {table}")
    assert found == code
    assert words in message


def test_a_message_carries_the_columns_of_the_tables_that_it_names_or_attaches(desk, model, sales):
    desk.write({"2025/old-pay.csv": "姓名,实发\n甲,1.5\n", "pay.csv": "other\n1\n", "bad.xlsx": b"PK\3\4"})
    model.will(says("Done."))
    desk.turn("合计old-pay.csv和bad.xlsx", attachments=["sales.xlsx"])
    sent = model.requests[0]["messages"][-1]["content"]
    assert """The table '2025/old-pay.csv' has the columns "姓名" (text), "实发" (number).""" in sent
    assert """"n" (number). That is its sheet Q1; it also has Q2, Notes.""" in sent
    assert "other" not in sent
    assert "甲" not in sent


def test_spaces_in_a_heading_do_not_count_unless_they_tell_two_apart(desk, query):
    desk.write({"a.csv": "姓名,a b,ab\n甲,1,2\n", "b.csv": "ab,姓\u3000名\n3,乙\n"})
    assert query("FROM '*.csv'")["rows"] == [["甲", 1, 2, "a.csv"], ["乙", None, 3, "b.csv"]]


def test_a_column_that_is_not_on_the_first_sheet_leads_to_the_others(sales, refusal):
    assert "sales.xlsx#Q1; its workbook has Q1, Q2, Notes" in refusal("SELECT text FROM 'sales.xlsx'")[1]
