import io
import random
import zipfile
from datetime import date, datetime

import openpyxl
import pytest

from bridge.comparison import sheets
from bridge.job import Job
from bridge.protocol.entries import ToolRun
from bridge.queries.rows import Rows
from tests.support.sheets import Cell, sheet_of
from tests.support.workbooks import workbook_of

BUDGET = [
    ["Item", "Pieces", "Price", "Cost"],
    *([name, row, 10 * row, f"=B{row}*C{row}"] for row, name in enumerate(["Rent", "Power", "Paper", "Tea"], 2)),
    ["Total", None, None, "=SUM(D2:D5)"],
]


@pytest.fixture
def compare(desk):
    """Compares two files given as text, as rows or as a workbook's bytes."""

    def run(a, b, **options):
        names = [f"{name}.{'csv' if isinstance(content, str) else 'xlsx'}" for name, content in (("a", a), ("b", b))]
        desk.write({name: workbook_of(x) if isinstance(x, list) else x for name, x in zip(names, (a, b), strict=True)})
        result = desk.tool("compare_files", a=names[0], b=names[1], **options)
        assert result["ok"], result
        return result

    return run


def places(result):
    return [(each["change"], each.get("cell") or each.get("sheet")) for each in result["differences"]]


def view_of(desk):
    return [event.entry for event in desk.events if isinstance(event.entry, ToolRun)][-1].view


def with_results(rows, *results):
    """A workbook whose formulas have stored results, as one that a spreadsheet program saved."""
    source, file = zipfile.ZipFile(io.BytesIO(workbook_of(rows))), io.BytesIO()
    with zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            content = source.read(name).replace(b"<v></v>", b"<v/>").replace(b"<v />", b"<v/>")
            for result in results:
                content = content.replace(b"<v/>", b"<v>%d</v>" % result, 1)
            target.writestr(name, content)
    return file.getvalue()


def test_rows_are_added_removed_and_changed_by_key_in_any_order(compare, desk):
    result = compare(
        "id,name,pay,fax\n1,Ann,10.50,x\n2,Bo,20,x\n3,Cy,30,x\n",
        "Pay,mail,ID,name\n40,m,4,Di\n,m,3,Cyd\n10.5,m,1,Ann\n",
        key="id",
    )
    assert result["differences"] == [
        {"change": "column removed", "column": "fax"},
        {"change": "column added", "column": "mail"},
        {"change": "removed", "key": {"id": 2}, "before": {"name": "Bo", "pay": 20, "fax": "x"}},
        {
            "change": "changed",
            "key": {"ID": 3},
            "before": {"name": "Cy", "Pay": 30},
            "after": {"name": "Cyd", "Pay": None},
        },
        {"change": "added", "key": {"ID": 4}, "after": {"Pay": 40, "mail": "m", "name": "Di"}},
    ]
    assert (result["rows_a"], result["rows_b"], result["unchanged"]) == (3, 3, 1)
    assert view_of(desk).columns == ["Change", "ID", "Column", "Before", "After"]
    assert view_of(desk).rows[2:5] == [
        ["Row removed", "2", "", "Bo · 20 · x", ""],
        ["Changed", "3", "name", "Cy", "Cyd"],
        ["Changed", "3", "Pay", "30", ""],
    ]


@pytest.mark.parametrize("key", [["班级", "姓名"], "班级, 姓名", "班级、姓名"])
def test_a_key_of_several_columns_keeps_namesakes_apart(compare, key):
    result = compare("班级,姓名,分\n甲,王伟,1\n乙,王伟,2\n", "班级,姓 名,分\n乙,王伟,3\n甲,王伟,1\n", key=key)
    assert [(each["key"], each["after"]) for each in result["differences"]] == [
        ({"班级": "乙", "姓 名": "王伟"}, {"分": 3})
    ]


def test_repeated_and_blank_keys_are_reported_and_never_paired(compare):
    result = compare("name,n\nAnn,1\nAnn,1\nAnn,2\n,5\nBo,7\n", "name,n\nAnn,3\nAnn,1\n,6\nBo,7\n", key="name")
    assert (result["counts"], result["unchanged"], result["repeated_keys"]) == ({"removed": 3, "added": 2}, 2, 2)
    assert "Ann, (blank)" in result["notes"][0]


@pytest.mark.parametrize("options", [{}, {"key": "工号"}])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('工号,姓名,入职,工资,在职\r\n007,张三,2025/4/14,"1,234.50",TRUE\r\n010,李四,2025/1/2,0.3,FALSE\r\n', "gbk"),
        ("姓名;工号;工资;入职;在职\n张三 ;007;1.234,50;14.04.2025;true\n李四;010;0,30;02.01.2025;false\n", "utf-16"),
        (
            "工号\t姓名\t入职\t工资\t在职\n007\t张三\t4/14/2025\t¥1234.5\tTRUE\n010\t李四\t1/2/2025\t0.30\tFALSE\n",
            "utf-8",
        ),
    ],
)
def test_the_same_table_saved_another_way_has_no_differences(desk, options, text, encoding):
    rows = [["007", "张三", date(2025, 4, 14), 1234.5, True], ["010", "李四", datetime(2025, 1, 2), 0.1 + 0.2, False]]
    desk.write(
        {"a.xlsx": workbook_of([["工号", "姓名", "入职", "工资", "在职"], *rows]), "b.xls": text.encode(encoding)}
    )
    result = desk.tool("compare_files", a="a.xlsx", b="b.xls", **options)
    assert (result["differences"], result["total_differences"]) == ([], 0)


@pytest.mark.parametrize("options", [{}, {"key": "k"}])
@pytest.mark.parametrize(
    ("column", "before", "after", "differs"),
    [
        *[("n", 0.1 + 0.2, "0.3", False), ("n", 100.1 - 100, "0.1", False), ("n", 0.1 + 0.2 - 0.3, "0", False)],
        *[("n", "1234567.3000000003", "1234567.30", False), ("n", "2025-02-01", "01/02/2025", False)],
        *[("n", "0.3", "0.3000001", True), ("n", "12345678901234567.89", "12345678901234567.88", True)],
        *[("n", "0.0000000001", "0.0000000002", True), ("n", "01/02/2025", "02/01/2025", True)],
        *[("n", "110101199003071234", "110101199003071235", True), ("n", "007", "7", True), ("n", "0", "", True)],
        *[("n", "TRUE", "1", True), ("n", "Ann", "ann", True), ("version", "1.10", "1.1", True)],
    ],
)
def test_noise_is_no_difference_and_a_small_change_is_one(compare, options, column, before, after, differs):
    result = compare(f"k,{column},z\nx,{before},z\n", f"k,{column},z\nx,{after},z\n", **options)
    assert result["counts"] == ({"changed": 1} if differs else {})


def test_a_key_matches_where_one_file_holds_it_as_a_code(compare):
    assert compare([["id", "n"], [1001, 1]], "id,n\n1001,1\nT-7,2\n", key="id")["counts"] == {"added": 1}


def test_a_changed_formula_shows_though_its_value_does_not(compare, desk):
    result = compare(
        with_results([["n", "twice", "again", "typed"], [2, "=A2*2", "=A2+1", "=A2"]], 4, 3, 2),
        with_results([["n", "twice", "again", "typed"], [3, "=A2+1", "=A2+1", 2]], 4, 4),
    )
    assert places(result) == [
        ("changed", "A2"),
        ("formula changed", "B2"),
        ("recalculated", "C2"),
        ("formula changed", "D2"),
    ]
    assert view_of(desk).rows[1] == ["Formula changed", "Data!B2", "twice", "4 (=A2*2)", "4 (=A2+1)"]


def test_formulas_that_only_followed_an_inserted_row_are_no_difference(compare):
    def book(items, last):
        rows = [BUDGET[0], *([*item[:3], f"=B{row}*C{row}"] for row, item in enumerate(items, 2))]
        summary = [["All", f"='My costs'!$D${last + 1}", '="D6"&LOG10(1)'], ["Most", f"=MAX('My costs'!D2:D{last})"]]
        return workbook_of(**{"My costs": [*rows, ["Total", None, None, f"=SUM(D2:D{last})"]], "Summary": summary})

    items = BUDGET[1:5]
    longer = compare(book(items, 5), book([items[0], ["Ink", 9, 9], *items[1:]], 6))
    assert places(longer)[1:] == [("recalculated", "D7"), ("recalculated", "B1")]
    assert longer["differences"][:1] == [
        {
            "change": "added",
            "sheet": "My costs",
            "cell": "3:3",
            "after": {"A3": "Ink", "B3": 9, "C3": 9, "D3": "=B3*C3"},
        }
    ]
    for shorter, row in ((items[:3], "5:5"), (items[1:], "2:2")):
        differences = places(compare(book(items, 5), book(shorter, 4)))
        assert [each for each in differences if each[0] != "recalculated"] == [("removed", row)]


def test_a_sum_that_now_stops_short_is_a_difference(compare):
    result = compare(BUDGET, [*BUDGET[:-1], ["Total", None, None, "=SUM(D2:D4)"]])
    assert places(result) == [("formula changed", "D6")]


def test_an_inserted_column_is_one_difference(compare):
    old = [["Budget 2025"], [], ["Item", "Pieces", "Twice"], ["Rent", 1, "=B4*2"], ["Tea", 2, "=B5*2"]]
    new = [
        ["Budget 2025"],
        [],
        ["Code", "Item", "Pieces", "Twice"],
        ["r", "Rent", 1, "=C4*2"],
        ["t", "Tea", 3, "=C5*2"],
    ]
    result = compare(old, new)
    assert places(result) == [("column added", "A:A"), ("changed", "C5"), ("recalculated", "D5")]
    assert result["differences"][1]["was_at"] == "B5"
    assert places(compare(new, old)) == [("column removed", "A:A"), ("changed", "B5"), ("recalculated", "C5")]


def test_a_renamed_heading_and_a_note_beside_the_table_are_cells(compare):
    old, new = [["Item", "Cost"], ["Rent", 1], ["Tea", 2]], [["Item", "Price"], ["Rent", 1], ["Tea", 2, None, "why?"]]
    assert places(compare(old, new)) == [("changed", "B1"), ("changed", "D3")]


def test_renumbered_rows_are_still_known_by_their_names(compare):
    def roster(names):
        return [["No", "Name"], *([number, name] for number, name in enumerate(names, 1))]

    result = compare(roster("ABC"), roster("AXBC"))
    assert places(result) == [("added", "3:3"), ("changed", "A4"), ("changed", "A5")]


def test_a_moved_row_is_one_difference(compare):
    result = compare("k,n\na,1\nb,2\nc,3\nd,4\n", "k,n\nb,2\nc,3\nd,4\na,1\n")
    assert result["differences"] == [{"change": "moved", "cell": "5:5", "was_at": "2:2"}]


@pytest.mark.parametrize("variety", [3, 30, 10**6])
@pytest.mark.parametrize("seed", range(3))
def test_scattered_edits_are_found_as_made_even_where_rows_repeat(compare, variety, seed):
    chance = random.Random(seed)
    old = [f"item {chance.randrange(variety)},shop,{chance.randrange(2)}" for _ in range(2000)]
    new = list(old)
    for at in range(1900, 0, -300):
        new[at] = new[at].replace("shop", "mall")
        del new[at - 100]
        new[at - 200 : at - 200] = [f"new {at},kiosk,7"] * (at > 200)
    result = compare(*("\n".join(["what,where,n", *rows]) for rows in (old, new)))
    assert result["counts"] == {"changed": 7, "removed": 7, "added": 6}


def test_every_sheet_is_compared_hidden_ones_too(compare):
    old = workbook_of(Same=[["a"], [1]], Hidden=[["b"], [1]], Old=[["c"], [1]], Gone=[["d"], [1]], Empty=[])
    new = openpyxl.load_workbook(
        io.BytesIO(workbook_of(Hidden=[["b"], [2]], New=[["c"], [1]], Same=[["a"], [1]], More=[[5]]))
    )
    new["Hidden"].sheet_state, new.active = "hidden", 1
    new.save(file := io.BytesIO())
    assert places(compare(old, file.getvalue())) == [
        *[("sheet removed", "Gone"), ("sheet added", "More"), ("changed", "A2"), ("sheet renamed", "New")]
    ]


@pytest.mark.parametrize("options", [{}, {"key": "k"}])
def test_two_sheets_of_one_workbook_can_be_compared(desk, options):
    desk.write({"a.xlsx": workbook_of(May=[["k", "n"], ["x", 1]], June=[["k", "n"], ["x", 2]])})
    assert desk.tool("compare_files", a="a.xlsx#May", b="a.xlsx#June", **options)["counts"] == {"changed": 1}


def test_an_empty_file_differs_by_all_that_the_other_holds(compare):
    assert compare("", "k,n\nx,1\n")["counts"] == {"column added": 2, "added": 2}
    assert compare([], [])["counts"] == {}


@pytest.mark.parametrize("options", [{}, {"key": "id"}])
def test_counts_are_exact_where_the_list_is_cut_and_the_screen_has_it_all(compare, desk, tmp_path, options):
    kept = tmp_path / "rows.parquet"
    old, new = ("id,n\n" + "".join(f'k{n},"{word}\n""{n}"""\n' for n in range(700)) for word in ("old", "new"))
    result = compare(old, new, job=Job(keep=lambda write: write(kept) or "rows"), **options)
    assert (result["counts"], len(result["differences"]), result["truncated"]) == ({"changed": 700}, 200, True)
    assert (view_of(desk).total_rows, view_of(desk).kept) == (700, "rows")
    assert list(Rows.of_file(kept).read())[-1][2:] == ["n", 'old\n"699"', 'new\n"699"']


def test_the_screens_table_is_in_the_users_language(compare, desk, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    compare("k,n\nx,1\n", "k,n\nx,2\n")
    assert (view_of(desk).columns[0], view_of(desk).rows) == ("变化", [["修改", "B2", "n", "1", "2"]])


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ({"b": "b.txt"}, "invalid", "not a spreadsheet"),
        ({"b": "*.csv"}, "invalid", "Name one file"),
        ({"b": "c.csv"}, "not_found", "a.csv"),
        ({"b": "a.csv", "key": "who"}, "invalid", "Its columns are: k, n"),
        ({"b": "broken.xlsx"}, "invalid", "damaged"),
        ({"b": "secrets.csv"}, "refused", "passwords"),
        ({"b": "long.csv"}, "refused", "query_tables"),
    ],
)
def test_what_cannot_be_compared_gets_a_message_with_the_cause(desk, monkeypatch, arguments, code, words):
    monkeypatch.setattr(sheets, "MAX_CELLS", 10)
    desk.write(dict.fromkeys(["a.csv", "b.txt", "secrets.csv"], "k,n\nx,1\n"))
    desk.write({"broken.xlsx": b"PK\3\4" + bytes(40), "long.csv": "k,n\n" + "x,1\n" * 6})
    error = desk.tool("compare_files", a="a.csv", **arguments)["error"]
    assert (error["code"], words in error["message"]) == (code, True), error


@pytest.mark.parametrize("key", [None, "id"])
@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("id,v\n1,$100\n2,$5\n", "id,v\n1,€100\n2,$5.00\n", "100 $", "100 €"),
        (*(sheet_of(["id", "v"], [1, Cell(5, format=f'0"{unit}"')]) for unit in ("元", "万元")), "5 ¥", "5 万元"),
        (workbook_of([["id", "v"], [1, "#N/A"]]), sheet_of(["id", "v"], [1, "#N/A"]), "#N/A", "'#N/A"),
    ],
    ids=["currency", "unit", "error"],
)
def test_equal_values_differ_by_their_unit_or_by_being_an_error(compare, key, old, new, before, after):
    [found] = compare(old, new, key=key)["differences"]
    assert (found["before"], found["after"]) == (({"v": before}, {"v": after}) if key else (before, after))


def test_a_titles_unit_and_a_total_that_changed_by_itself_are_differences(compare):
    def sheet(unit, second, total):
        return [[f"单位：{unit}"], ["id", "金额"], [1, 5], [2, second], ["合计", total]]

    assert compare(sheet("元", 6, 11), sheet("万元", 6, 99), key="id")["differences"] == [
        {"change": "unit changed", "column": "金额", "before": "元", "after": "万元"},
        {"change": "total changed", "cell": "B5", "column": "金额", "before": 11, "after": 99},
    ]
    assert compare(sheet("元", 6, 11), sheet("元", 7, 12), key="id")["counts"] == {"changed": 1}
