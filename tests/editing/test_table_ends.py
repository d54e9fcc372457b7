"""Where appended rows go, among totals, signatures, other tables and rows that were made ready."""

from datetime import date

import openpyxl
import pytest

from tests.support.stored import calculated_workbook

COSTS = [["项目", "说明", "金额"], ["纸", "A4", 10], ["笔", "黑", 30]]
INK = [{"项目": "墨", "金额": 60}]
SUM = ("=SUM(C2:C3)", 40)
TOTAL = ["合计", None, SUM]
SIGNATURES = ["制表：小林", "审核：老王", "批准：张总"]
APRIL = [
    ["日期", "摘要", "金额"],
    [date(2025, 4, 1), "纸", 10],
    [date(2025, 4, 2), "笔", 30],
    [date(2025, 4, 30), "本月合计", SUM],
    [date(2025, 4, 30), "本年累计", ("=C4", 40)],
]
MAY = [[date(2025, 5, 1), "尺", 5], [date(2025, 5, 2), "胶", 7]]
DATED_INK = [["2025-05-03", "墨", 60]]


def column(edited, letter):
    return [value for place, value in edited.cells().items() if place[0] == letter][1:]


@pytest.mark.parametrize(
    ("under", "figures"),
    [
        ([["小计", None, SUM], ["税额", None, ("=C4*0.1", 4)], ["价税合计", None, ("=C4+C5", 44)]], [100, 10, 110]),
        (
            [
                ["小计", None, SUM],
                ["折后", None, ("=C4/2", 20)],
                ["税", None, ("=C5/4", 5)],
                ["合计", None, ("=C5+C6", 25)],
            ],
            [100, 50, 12.5, 62.5],
        ),
        ([["小计", None, SUM], ["运费", None, 8], ["合计", None, ("=SUM(C4:C5)", 48)]], [100, 8, 108]),
        ([[None, None, SUM]], [100]),
        ([[None, None, ("=C2+C3", 40)]], [100]),
        ([["本次报销", "现金", SUM]], [100]),
        ([["平均", "每项", ("=AVERAGE(C2:C3)*3", 60)]], [100]),
        ([TOTAL, SIGNATURES], [100, "批准：张总"]),
        ([SIGNATURES], ["批准：张总"]),
        ([TOTAL, ["预算", None, 500], ["结余", None, ("=C5-C4", 460)]], [100, 500, 400]),
        ([TOTAL, ["预算", None, 500]], [100, 500]),
        ([TOTAL, [], ["部门", "组", "人数"], ["甲", "一", 3], ["合计", None, ("=SUM(C7:C7)", 3)]], [100, "人数", 3, 3]),
        ([[], ["人员"], ["部门", "组", "人数"], ["甲", "一", 3], ["合计", None, ("=SUM(C7:C7)", 3)]], ["人数", 3, 3]),
        (
            [
                [],
                ["纸", None, ("=SUMIF($A$2:$A$3,A5,$C$2:$C$3)", 10)],
                ["墨", None, ("=SUMIF($A$2:$A$3,A6,$C$2:$C$3)", 0)],
            ],
            [10, 60],
        ),
    ],
)
def test_a_row_goes_above_whatever_closes_the_table(book, under, figures):
    edited = book(calculated_workbook(Data=COSTS + under))
    edited.edit(append=INK)
    assert edited.read("A4:C4") == [["墨", None, 60]]
    assert column(edited, "C") == [10, 30, 60, *figures]


def test_a_totals_formula_is_not_copied_into_the_new_row(book):
    edited = book(calculated_workbook(Data=[*COSTS, [None, None, SUM]]))
    edited.edit(append=[{"项目": "墨"}])
    assert [edited.cells(formulas=True).get(place) for place in ("C4", "C5")] == [None, "=SUM(C2:C4)"]


def test_dated_totals_are_not_records(book):
    edited = book(calculated_workbook(Data=APRIL))
    edited.edit(append=[["2025-04-03", "墨", 60]])
    assert column(edited, "C") == [10, 30, 60, 100, 100]


@pytest.mark.parametrize(
    ("under", "figures"),
    [([], []), ([[None, "本月合计", ("=SUM(C6:C7)", 12)], [None, "本年累计", ("=C5+C8", 52)]], [72, 112])],
)
def test_a_ledger_goes_on_in_its_last_period(book, under, figures):
    edited = book(calculated_workbook(Data=APRIL + MAY + under))
    assert (
        "The new rows follow the last group of records, under the total in row 4."
        in edited.edit(append=DATED_INK)["notes"]
    )
    assert column(edited, "C") == [10, 30, 40, 40, 5, 7, 60, *figures]


@pytest.mark.parametrize("day", ["2025-04-20", "2025/4/20", "2025年6月1日"])
def test_a_row_of_another_period_does_not_join_the_last(book, day):
    edited = book(calculated_workbook(Data=[*APRIL, *MAY, [None, "本月合计", ("=SUM(C6:C7)", 12)]]))
    assert "does not belong in the last" in edited.refuses(append=[*DATED_INK, [day, "墨", 60]])


@pytest.mark.parametrize("between", [[], [[], COSTS[0]]])
def test_groups_with_totals_of_their_own_are_not_chosen_among(book, between):
    row = 5 + len(between)
    rows = [*COSTS, ["小计", None, SUM], *between, ["尺", "长", 5], ["小计", None, (f"=SUM(C{row}:C{row})", 5)]]
    assert "records both above and under the total in row 4" in book(calculated_workbook(Data=rows)).refuses(append=INK)


def test_records_that_draw_on_earlier_ones_are_still_records(book):
    rows = [
        ["序号", "金额", "累计", "此前", "单价"],
        [1, 10, ("=SUM($B$2:B2)", 10), 0, 2],
        [("=A2+1", 2), 30, ("=SUM($B$2:B3)", 40), ("=SUM($B$2:B2)", 10), ("=E2", 2)],
    ]
    edited = book(calculated_workbook(Data=rows))
    for amount in (60, 5):
        assert "above the new rows" not in str(edited.edit(append=[{"金额": amount}])["notes"])
    assert edited.read("A3:E5") == [[2, 30, 40, 10, 2], [3, 60, 100, 40, 2], [4, 5, 105, 100, 2]]


def test_a_total_over_the_records_does_not_end_them(book):
    edited = book(calculated_workbook(Data=[COSTS[0], ["合计", None, ("=SUM(C3:C9)", 40)], *COSTS[1:]]))
    edited.edit(append=INK)
    assert column(edited, "C") == [100, 10, 30, 60]


@pytest.mark.parametrize("total", [("=SUM(C3:C9)", 0), 0])
def test_a_total_directly_under_the_header_is_not_written_over(book, total):
    edited = book(calculated_workbook(Data=[COSTS[0], ["合计", None, total], SIGNATURES]))
    edited.edit(append=INK)
    assert column(edited, "C") == [60, 60, "批准：张总"]


SIDE_BY_SIDE = [
    ["收入", "金额", None, "支出", "数额", "两倍"],
    ["甲", 1, None, "子", 10, ("=E2*2", 20)],
    ["乙", 2, None, "丑", 20, ("=E3*2", 40)],
    ["合计", ("=SUM(B2:B3)", 3), None, "寅", 30, ("=E4*2", 60)],
    [None, None, None, "合计", ("=SUM(E2:E4)", 60)],
]


def test_of_tables_side_by_side_the_one_with_those_headings_grows(book):
    edited = book(calculated_workbook(Data=SIDE_BY_SIDE))
    assert "gap" in str(edited.edit(append=[{"收入": "丙", "金额": 4}])["notes"])
    assert edited.read("A4:F4") == [["丙", 4, None, None, None, None]]
    edited.edit(append=[{"支出": "卯", "数额": 40}])
    assert [column(edited, letter) for letter in "BEF"] == [[1, 2, 4, 7], [10, 20, 30, 40, 100], [20, 40, 60, 80]]


def test_a_short_table_grows_beside_a_long_one_which_stays_as_it_is(book):
    edited = book(calculated_workbook(Data=[*SIDE_BY_SIDE[:3], [None, None, *SIDE_BY_SIDE[3][2:]], SIDE_BY_SIDE[4]]))
    before = edited.cells(formulas=True)
    edited.edit(append=[["丙", 4], ["丁", 5]])
    assert edited.cells(formulas=True) == before | {"A4": "丙", "B4": 4, "A5": "丁", "B5": 5}


def test_formulas_beyond_an_empty_column_are_the_tables_own(book):
    rows = [["a", "b", None, "twice"], ["x", 1, None, ("=B2*2", 2)], ["y", 2, None, ("=B3*2", 4)]]
    edited = book(calculated_workbook(Data=rows))
    edited.edit(append=[["z", 3]])
    assert edited.read("A4:D4") == [["z", 3, None, 6]]


def test_of_several_excel_tables_only_the_one_with_those_headings_grows(book):
    def add_tables(book):
        for name, cells in (("one", "A1:A2"), ("two", "C1:C2")):
            book.worksheets()[0].add_table(cells, {"name": name, "columns": [{"header": name}], "data": [[1]]})

    edited = book(calculated_workbook(add_tables, Data=[]))
    edited.edit(append=[{"two": 2}])
    assert openpyxl.load_workbook(edited.path).active.tables.items() == [("one", "A1:A2"), ("two", "C1:C3")]


def form(records, *, is_numbered=True):
    """Rows 2 to 5 are ready for quantities."""
    rows, balance = [["序号", "品名", "数量", "金额", "累计"]], 0
    for row in range(2, 6):
        name, quantity = records[row - 2] if row - 2 < len(records) else (None, None)
        amount = (quantity or 0) * 10
        balance += amount
        number = row - 1 if is_numbered else ("=ROW()-1", row - 1)
        rows.append([number, name, quantity, (f"=C{row}*10", amount), (f"=SUM($D$2:D{row})", balance)])
    return [*rows, ["合计", None, None, ("=SUM(D2:D5)", balance)]]


@pytest.mark.parametrize("is_numbered", [True, False])
def test_rows_that_hold_only_formulas_and_a_running_number_are_free(book, is_numbered):
    edited = book(calculated_workbook(Data=form([("纸", 1)], is_numbered=is_numbered)))
    before = edited.cells(formulas=True)
    edited.edit(append=[{"品名": "笔", "数量": 2}, {"品名": "墨", "数量": 3}])
    assert edited.cells(formulas=True) == before | {"B3": "笔", "C3": 2, "B4": "墨", "C4": 3}
    assert edited.cells()["D6"] == 60


def test_an_empty_form_is_filled_from_its_first_row_and_grows_past_its_last(book):
    edited = book(calculated_workbook(Data=form([])))
    edited.edit(append=[{"品名": "纸", "数量": quantity} for quantity in range(1, 6)])
    assert (column(edited, "D"), column(edited, "E")) == ([10, 20, 30, 40, 50, 150], [10, 30, 60, 100, 150])


def test_an_excel_tables_ready_rows_are_used_first(book):
    def add_table(book):
        columns = [{"header": name} for name in form([])[0]]
        book.worksheets()[0].add_table("A1:E5", {"name": "T", "columns": columns})

    edited = book(calculated_workbook(add_table, Data=form([("纸", 1)])[:-1]))
    edited.edit(append=[{"品名": "笔", "数量": 2}])
    assert edited.read("A3:E3") == [[2, "笔", 2, 20, 30]]


@pytest.mark.parametrize(
    "rows",
    [
        [["n", "square", "note"], [1, ("=A2^2", 1)], [2, ("=A3^2", 4)]],
        [["year", "cost", "note"], [2024, 5], [2025]],
        [["quantity", "cost", "note"], [1, 5], [2]],
        [["item", "cost", "note"], [("=Other!A1", "x"), ("=Other!B1", 1)], [("=Other!A2", "y"), ("=Other!B2", 2)]],
        [["item", "cost", "note"], ["x", 1], [None, ("=3+4", 7)]],
    ],
)
def test_a_row_with_anything_of_its_own_is_not_written_over(book, rows):
    edited = book(calculated_workbook(Data=rows, Other=[["x", 1], ["y", 2]]))
    before = edited.cells(formulas=True)
    edited.edit(append=[[3, 9]])
    assert edited.cells(formulas=True) == before | {"A4": 3, "B4": 9}


def test_a_firm_named_total_is_a_record(book):
    rows = [["day", "firm", "cost"], [date(2025, 4, 1), "Shell", 10], [date(2025, 4, 2), "Total", 30]]
    edited = book(calculated_workbook(Data=rows))
    edited.edit(append=DATED_INK)
    assert column(edited, "C") == [10, 30, 60]
