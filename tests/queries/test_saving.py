import csv
import threading
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from bridge.job import Job, Stopped
from bridge.workbook import grid_sheet
from tests.support.workbooks import workbook_of

SALES = "region,amount\nEast,1.50\nWest,2.25\nEast,3.00\n"
AWKWARD = """SELECT '00123' AS staff, '110101199003071234' AS card, '=1+1' AS note, '张三, "老"' AS 姓名,
    123456789.12 AS amount, 7 AS pieces, true AS paid, DATE '2025-04-14' AS day,
    TIMESTAMP '2025-04-14 08:30:00' AS moment, TIME '08:30' AS clock, INTERVAL 255 HOURS AS hours"""


def book(desk, name):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(desk.root / name)}


def first_sheet(desk, name):
    return openpyxl.load_workbook(desk.root / name).worksheets[0]


def test_every_row_is_saved_though_the_model_sees_a_few(desk, query):
    result = query("SELECT range AS n FROM range(25000) ORDER BY n DESC", save_as="new/all.csv")
    assert (len(result["rows"]), result["saved"]) == (200, [{"path": "new/all.csv", "rows": 25000}])
    assert desk.files()["new/all.csv"].split() == ["\ufeffn", *map(str, reversed(range(25000)))]
    assert not desk.asked


@pytest.mark.parametrize("name", ["out.xlsx", "out.csv"])
def test_a_saved_result_reads_back_the_same(query, name):
    saved, read = query(AWKWARD, save_as=name, approve="allow"), query(f"FROM '{name}'")
    assert (read["columns"], read["rows"]) == (saved["columns"], saved["rows"])


def test_a_saved_workbook_is_fit_to_send_on(desk, query):
    query(AWKWARD, save_as="out.xlsx")
    sheet = first_sheet(desk, "out.xlsx")
    assert [cell.value for cell in sheet[2]] == [
        *("00123", "110101199003071234", "=1+1", '张三, "老"', 123456789.12, 7, True),
        *(datetime(2025, 4, 14), datetime(2025, 4, 14, 8, 30), time(8, 30), timedelta(hours=255)),
    ]
    assert (sheet["C2"].data_type, sheet["E2"].number_format, sheet["H2"].number_format) == (
        *("s", "#,##0.00", "yyyy-mm-dd"),
    )
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:K2")


def test_the_last_row_counts_toward_a_columns_width_and_decimals(desk, query):
    query("SELECT if(range = 20500, -123456789012.125, 1) AS n FROM range(20501)", save_as="out.xlsx")
    sheet = first_sheet(desk, "out.xlsx")
    assert sheet["A2"].number_format == "#,##0.000"
    assert sheet.column_dimensions["A"].width > len("-123,456,789,012.125")


def test_a_csv_file_is_spelled_as_excel_reads_it(desk, query):
    query("SELECT 20.50 a, 0.00000012 b, TIMESTAMP '2025-04-14 08:30' 时间, '=1' d, NULL e", save_as="out.csv")
    assert desk.files()["out.csv"] == "\ufeffa,b,时间,d,e\r\n20.50,0.00000012,2025-04-14 08:30:00,'=1,\r\n"


def test_a_number_too_long_for_a_cell_keeps_its_digits(desk, query):
    result = query("SELECT 12345678901234567.89 AS big", save_as="out.xlsx")
    assert book(desk, "out.xlsx") == {"Sheet1": [("big",), ("12345678901234567.89",)]}
    assert "written as text" in result["notes"][0]


def test_cells_that_do_not_fit_their_column_are_saved_as_found(desk, query):
    desk.write({"marks.csv": "name,mark\nA,90\nB,缺考\nC,80\n"})
    query("FROM 'marks.csv'", save_as="out.xlsx")
    assert book(desk, "out.xlsx")["Sheet1"] == [("name", "mark"), ("A", 90), ("B", "缺考"), ("C", 80)]


@pytest.mark.parametrize(
    ("selected", "shown_as", "field"),
    [
        ("*", "0.0%", "7.5%"),
        ("rate AS 税率", "0.0%", "7.5%"),
        ("round(avg(rate), 2) AS usual", "0%", "8%"),
        ("rate * 100 AS rate", "#,##0.00", "7.50"),
        ("* REPLACE (rate * 100 AS rate)", "#,##0.00", "7.50"),
    ],
)
def test_percentages_stay_percentages_until_the_query_changes_their_unit(desk, query, selected, shown_as, field):
    desk.write({"typed.csv": "rate\n7.5%\n"})
    query("FROM 'typed.csv'", save_as="formatted.xlsx")
    for name in ("out.xlsx", "out.csv"):
        query(f"SELECT {selected} FROM 'formatted.xlsx'", save_as=name)
    assert (first_sheet(desk, "out.xlsx")["A2"].number_format, desk.files()["out.csv"].split()[1]) == (shown_as, field)


def test_an_empty_result_is_saved_as_its_header(desk, query):
    query("SELECT 1 AS n WHERE false", save_as="out.xlsx")
    assert book(desk, "out.xlsx") == {"Sheet1": [("n",)]}


@pytest.mark.parametrize(("save_as", "sheet"), [("book.xlsx#汇总", "汇总"), ("book.xlsx", "Result")])
def test_a_workbooks_other_sheets_stay(desk, query, save_as, sheet):
    desk.write({"book.xlsx": workbook_of(Sheet1=[["a"]], Sheet2=[["b"]])})
    for number in (1, 2):
        assert query(f"SELECT {number} AS n", save_as=save_as)["saved"][0]["sheet"] == sheet
    assert book(desk, "book.xlsx") == {"Sheet1": [("a",)], "Sheet2": [("b",)], sheet: [("n",), (2,)]}


def test_saving_again_replaces_the_earlier_result(desk, query):
    query("SELECT range AS old FROM range(30000)", save_as="out.xlsx")
    assert "Already there" in query("SELECT 1 AS new", save_as="out.xlsx")["notes"][0]
    assert book(desk, "out.xlsx") == {"Sheet1": [("new",), (1,)]}


def test_saving_onto_the_workbook_that_is_read_adds_a_sheet(desk, query):
    desk.write({"a.xlsx": workbook_of([["n"], [1], [2]])})
    query("SELECT sum(n) AS total FROM 'a.xlsx'", save_as="a.xlsx")
    assert book(desk, "a.xlsx") == {"Data": [("n",), (1,), (2,)], "Result": [("total",), (3,)]}


@pytest.mark.parametrize(
    ("source", "save_as"),
    [
        *[("a.csv", "a.csv"), ("a.xlsx", "a.xlsx#data")],
        *[("*.csv", "a.csv"), ("*.xlsx", "a.xlsx"), ("a.xlsx#*", "a.xlsx#Data"), ("a.xlsx", "./a.xlsx#Data")],
    ],
)
def test_replacing_a_source_waits_for_the_users_word(desk, query, refusal, source, save_as):
    rows = [["n"], [1], [2]]
    several = workbook_of(Data=rows, More=rows) if "#*" in source else workbook_of(rows)
    desk.write({"a.csv": "n\n1\n2\n", "b.csv": "n\n3\n", "a.xlsx": several, "b.xlsx": workbook_of(rows)})
    before, sql = desk.tree(), f"SELECT count(*) AS rows FROM '{source}'"
    assert refusal(sql, save_as=save_as)[0] == "denied"
    assert "source" in desk.asked[0].warnings[-1].en
    assert desk.tree() == before
    query(sql, save_as=save_as, approve="allow")
    assert desk.tree() != before


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("*.xlsx", {"save_as": "all.xlsx"}),
        ("*.xlsx", {"save_as": "all.xlsx#Merged"}),
        ("*", {"save_as": "all.csv"}),
        ("sales_may.xlsx#*", {"save_as": "sales_may.xlsx#All"}),
        ("sales_may.xlsx#*", {"save_as": "sales_may.xlsx"}),
        ("*.xlsx", {"save_as": ".", "split_by": "region"}),
        ("sales_*.xlsx", {"save_as": "sales.xlsx", "split_by": "region"}),
        ("**/*.xlsx", {"save_as": "out/", "split_by": "region"}),
    ],
)
def test_a_second_run_does_not_count_the_first(desk, query, source, options):
    desk.write({"sales_may.xlsx": workbook_of([["region", "n"], ["East", 1], ["east", 3], [None, 2]])})
    runs = [query(f"SELECT region, n FROM '{source}'", **options) for _ in range(2)]
    assert [run["total_rows"] for run in runs] == [3, 3]
    assert not desk.asked


@pytest.mark.parametrize(
    ("save_as", "east"),
    [
        *[("out", "out/East.xlsx"), ("out/", "out/East.xlsx"), ("2025.04", "2025.04/East.xlsx")],
        *[("out/sales.csv", "out/sales_East.csv"), ("{value} sales.xlsx", "East sales.xlsx"), ("{}", "East.xlsx")],
        *[("out\\{Region}\\a.csv", "out/East/a.csv"), ("{region}-{first}.csv", "East-1.5.csv")],
    ],
)
def test_save_as_names_the_files_of_a_split(desk, query, save_as, east):
    desk.write({"a.csv": SALES})
    result = query("SELECT *, amount AS first FROM 'a.csv'", save_as=save_as, split_by="REGION")
    assert result["saved"][0] == {"path": east, "value": "East", "rows": 2}
    assert len(desk.files()) == 3
    assert query(f"SELECT amount FROM '{east}'")["rows"] == [[1.5], [3]]


def test_every_value_gets_a_file_of_its_own_that_windows_accepts(desk, query):
    values = [None, "", " ", "hr", "HR", "a/b", "a:b", "a_b", "CON", "..", "../up", "end.", "~$x", "长" * 200, "hr (2)"]
    listed = ", ".join("NULL" if value is None else f"'{value}'" for value in values)
    result = query(f"SELECT unnest([{listed}]) AS v, range AS n FROM range(3)", save_as="out/{v}.csv", split_by="v")
    found = {name.removeprefix("out/"): list(csv.reader(text.splitlines()))[1:] for name, text in desk.files().items()}
    assert {name.removesuffix(".csv") for name in found} == {
        *("(blank)", "(blank) (2)", "hr", "HR (2)", "hr (2) (2)", "a_b", "a_b (2)", "a_b (3)"),
        *("CON_", "__", "_._up", "end_", "_$x", "长" * 40),
    }
    assert all(len({value for value, _ in rows}) == 1 for rows in found.values())
    assert sum(map(len, found.values())) == sum(file["rows"] for file in result["saved"]) == 3 * len(values)


def test_a_split_keeps_the_querys_order_and_tells_strays_apart(desk, query):
    desk.write({"a.csv": "n,mark\n1,90\n2,缺考\n3,\n4,免考\n5,缺考\n6,90\n7,\n"})
    query("FROM 'a.csv' ORDER BY n DESC", save_as="out", split_by="mark")
    found = {path.stem: [row[0] for row in book(desk, path)["Sheet1"][1:]] for path in (desk.root / "out").iterdir()}
    assert found == {"90": [6, 1], "缺考": [5, 2], "免考": [4], "(blank)": [7, 3]}


def test_values_that_only_look_alike_get_one_file_each(query):
    result = query("SELECT 'hr' || repeat(chr(8203), range % 2) AS v FROM range(6)", save_as="out", split_by="v")
    assert [file["rows"] for file in result["saved"]] == [3, 3]


def test_a_split_by_date_is_named_by_the_date(query):
    result = query("SELECT DATE '2025-04-14' AS day", save_as="out", split_by="day")
    assert result["saved"][0]["path"] == f"out/{date(2025, 4, 14)}.xlsx"


def test_a_split_of_no_rows_writes_nothing_and_says_so(desk, query):
    result = query("SELECT 1 AS n WHERE false", save_as="out", split_by="n")
    assert (desk.tree(), desk.changes(), result["files_saved"]) == ({}, [], 0)
    assert "no file was written" in result["notes"][0]


def test_one_undo_takes_back_a_whole_split(desk, query):
    desk.write({"a.csv": SALES, "out/East/a.csv": "old"})
    before = desk.tree()
    query("FROM 'a.csv'", save_as="out/{region}/a.csv", split_by="region", approve="allow")
    assert desk.files().keys() == {"a.csv", "out/East/a.csv", "out/West/a.csv"}
    desk.undo()
    assert desk.tree() == before


def test_a_failure_in_the_last_file_leaves_none(desk, refusal):
    sql = "SELECT range AS n, repeat('x', range * 20000) AS text FROM range(3)"
    assert "32,767" in refusal(sql, save_as="out", split_by="n")[1]
    assert desk.tree() == {}


def test_saving_shows_progress_and_stop_leaves_nothing(desk):
    stop, shares = threading.Event(), []

    def stop_halfway(label, done, total):
        if label.en.startswith("Writing"):
            shares.append(done / total)
            if shares[-1] > 0.5:
                stop.set()

    sql = "SELECT range % 3 AS part, range AS n FROM range(50000)"
    with pytest.raises(Stopped):
        desk.tool("query_tables", job=Job(stop_halfway, stop), sql=sql, save_as="out/{}.csv", split_by="part")
    assert 0 < shares[0] < 0.5 < shares[-1] < 1
    assert desk.tree() == {}


@pytest.mark.parametrize(
    ("sql", "options", "code", "words"),
    [
        ("FROM range(1048576)", {"save_as": "a.xlsx"}, "invalid", ".csv"),
        (f"SELECT {'true, ' * 33} FROM range(1000000)", {"save_as": "a.xlsx"}, "invalid", ".csv"),
        ("FROM range(5001)", {"save_as": "out", "split_by": "range"}, "refused", "5,000"),
        ("SELECT 1 AS n", {"save_as": "out", "split_by": "m"}, "invalid", "one of: n"),
        ("SELECT 1 AS n", {"split_by": "n"}, "invalid", "needs save_as"),
        ("SELECT 1 AS n", {"save_as": "{n}.xlsx"}, "invalid", "Give split_by"),
        ("SELECT 1 AS n", {"save_as": "{n}.xlsx#{n}", "split_by": "n"}, "invalid", "not in both"),
        ("SELECT 1 AS n", {"save_as": "a.xlsx#a:b"}, "invalid", "can't name a sheet"),
        ("SELECT 1 AS n", {"save_as": "a.xls"}, "refused", ".xlsx or .csv"),
        ("SELECT 1 AS n", {"save_as": "a.docx", "split_by": "n"}, "refused", ".xlsx or .csv"),
        ("SELECT 1 AS n", {"save_as": "../out", "split_by": "n"}, "refused", "outside"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_saved_is_refused_with_the_way_out(desk, refusal, sql, options, code, words):
    found, message = refusal(sql, **options)
    assert (found, words in message, desk.tree()) == (code, True, {})


def test_a_sheet_too_heavy_for_a_plain_zip_is_refused(desk, refusal, monkeypatch):
    monkeypatch.setattr(grid_sheet, "MAX_PART_BYTES", 10_000)
    assert "Save as .csv" in refusal("SELECT repeat('字', 100) AS text FROM range(30)", save_as="a.xlsx")[1]
    assert desk.tree() == {}
