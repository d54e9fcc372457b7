import psutil
import pytest

ROWS = [{"id": "00123", "amount": 123456789.123, "day": "2025-04-14"}, {"id": "00124", "amount": 0.1, "day": None}]


@pytest.mark.parametrize("path", ["a.xlsx", "a.csv"])
def test_what_is_written_reads_back_unchanged(desk, path):
    written = desk.tool("write_excel", path=path, data=ROWS, approve="allow")
    assert (written["path"], written["columns"], written["total_rows"]) == (path, ["id", "amount", "day"], 2)
    read = desk.tool("read_excel", path=path)
    assert read.keys() >= {"sheet", "sheets", "columns", "total_rows", "rows", "notes"}
    assert [dict(zip(read["columns"], row, strict=True)) for row in read["rows"]] == ROWS
    assert all(asked.is_advice for asked in desk.asked)


def test_other_sheets_stay(desk):
    desk.tool("write_excel", path="a.xlsx", data=[{"n": 1}], sheet="Q1")
    assert desk.tool("write_excel", path="a.xlsx", data=[{"n": 2}], sheet="Q2")["ok"]
    results = [desk.tool("read_excel", path="a.xlsx", sheet=sheet) for sheet in ("Q1", "Q2")]
    assert [(result["sheets"], result["rows"]) for result in results] == [(["Q1", "Q2"], [[1]]), (["Q1", "Q2"], [[2]])]


@pytest.mark.parametrize(
    ("arguments", "numbers", "truncated"),
    [({}, range(200), True), ({"offset": 200}, range(200, 250), False), ({"limit": 0}, [], True)],
)
def test_a_long_table_gives_some_rows_and_the_count_of_all(desk, arguments, numbers, truncated):
    desk.write({"a.csv": "n,name\n" + "".join(f"{number},x\n" for number in range(250))})
    result = desk.tool("read_excel", path="a.csv", **arguments)
    assert (result["rows"], result["total_rows"], result["truncated"]) == ([[n, "x"] for n in numbers], 250, truncated)


def test_the_row_limit_is_a_setting(desk, monkeypatch):
    monkeypatch.setenv("EXCEL_ROW_LIMIT", "1")
    desk.tool("write_excel", path="a.xlsx", data=ROWS)
    assert len(desk.tool("read_excel", path="a.xlsx")["rows"]) == 1


def test_a_range_gives_cells_and_notes(desk):
    desk.write({"a.csv": "a,b\n1,02\n"})
    result = desk.tool("read_excel", path="a.csv", range="A1:B2")
    assert (result["cells"], result["notes"]) == ([["a", "b"], ["1", "02"]], [])


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("read_excel", {"path": "b.xlsx"}, "not_found"),
        ("read_excel", {"path": "a.xlsx", "sheet": "Q9"}, "not_found"),
        ("read_excel", {"path": "a.xlsx", "range": "here"}, "invalid"),
        ("read_excel", {"path": "broken.xlsx"}, "invalid"),
        ("write_excel", {"path": "broken.xlsx", "data": ROWS}, "invalid"),
        ("write_excel", {"path": "new/b.docx", "data": ROWS}, "refused"),
        ("write_excel", {"path": "a.xlsx", "data": []}, "invalid"),
        ("write_excel", {"path": "a.xlsx", "data": [[1, 2]]}, "invalid"),
    ],
)
def test_a_wrong_call_has_the_code_of_its_fault_and_leaves_no_trace(desk, tool, arguments, code):
    desk.tool("write_excel", path="a.xlsx", data=ROWS)
    desk.write({"broken.xlsx": b"PK\3\4" + bytes(40)})
    before = desk.files()
    assert desk.tool(tool, **arguments)["error"]["code"] == code
    assert desk.files() == before
    assert not (desk.root / "new").exists()


@pytest.mark.parametrize("path", ["a.xlsx", "a.csv"])
def test_a_workbook_can_be_renamed_right_after_it_is_read(desk, path):
    desk.tool("write_excel", path=path, data=ROWS, approve="allow")
    assert desk.tool("read_excel", path=path, limit=1)["ok"]
    assert [file.path for file in psutil.Process().open_files() if file.path.startswith(str(desk.root))] == []
    assert desk.tool("move_file", source=path, destination=f"old {path}")["ok"]
