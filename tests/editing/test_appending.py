from datetime import date

import openpyxl
import pytest

from tests.support.stored import calculated_workbook

LEDGER = [
    ["费用明细"],
    ["日期", "数量", "单价", "金额", "占比"],
    [date(2025, 4, 1), 2, 5, ("=B3*C3", 10), ("=D3/$D$5", 0.25)],
    [date(2025, 4, 2), 3, 10, ("=B4*C4", 30), ("=D4/$D$5", 0.75)],
    ["合计", None, None, ("=SUM(D3:D4)", 40)],
    ["制表人：小林"],
]
NEW = [{"日期": "2025-04-03", " 单价": 20, "数量": 1}, ["2025-04-04", 4, 10]]


def dress(book):
    sheet = book.get_worksheet_by_name("明细")
    sheet.write("C4", 10, book.add_format({"num_format": "0.00"}))
    sheet.set_row(3, 30)
    sheet.merge_range("A6:C6", "制表人：小林")
    sheet.print_area("A1:E6")
    sheet.conditional_format("D5", {"type": "formula", "criteria": "=$D$5>50", "format": book.add_format({"bold": 1})})


def test_rows_go_in_above_the_total_which_takes_them_in(book):
    summary = [[("=明细!D5", 40), ("=SUM(明细!D3:D4)", 40)]]
    edited = book(calculated_workbook(dress, 明细=LEDGER, 汇总=summary))
    assert edited.edit(append=NEW)["warnings"] == []

    assert edited.read("A4:E8") == [
        ["2025-04-02", 3, 10, 30, 0.3],
        ["2025-04-03", 1, 20, 20, 0.2],
        ["2025-04-04", 4, 10, 40, 0.4],
        ["合计", None, None, 100, None],
        ["制表人：小林", None, None, None, None],
    ]
    assert edited.cells(formulas=True).items() >= {"D7": "=SUM(D3:D6)", "E3": "=D3/$D$7", "D6": "=B6*C6"}.items()
    assert edited.cells("汇总") == {"A1": 100, "B1": 100}
    sheet = openpyxl.load_workbook(edited.path).active
    assert (sheet["C6"].number_format, sheet.row_dimensions[6].height) == ("0.00", 30)
    assert (str(sheet.merged_cells), sheet.print_area) == ("A8:C8", "'明细'!$A$1:$E$8")
    assert [(str(each.sqref), each.rules[0].formula) for each in sheet.conditional_formatting] == [("D7", ["$D$7>50"])]


@pytest.mark.parametrize(("gap", "total_at"), [(1, "B5"), (2, "B5"), (4, "B7")])
def test_empty_rows_above_the_total_are_used_first(book, gap, total_at):
    edited = book(calculated_workbook(Data=[["a", "b"], ["x", 1], *[[]] * gap, ["Total", ("=SUM(B2:B2)", 1)]]))
    edited.edit(append=[["y", 2], ["z", 4]])
    assert edited.cells()[total_at] == 7


@pytest.mark.parametrize("has_totals", [False, True])
def test_an_excel_table_grows_with_its_filter_and_formulas(book, has_totals):
    def add_table(book):
        twice = {"header": "twice", "formula": "=[@cost]*2"}
        cost = {"header": "cost", "total_function": "sum", "total_value": 7} if has_totals else {"header": "cost"}
        sheet = book.worksheets()[0]
        sheet.add_table(0, 0, 2 + has_totals, 1, {"name": "T", "columns": [cost, twice], "total_row": has_totals})
        for row, value in ((1, 2), (2, 5)):
            sheet.write(row, 0, value)
            sheet.write_formula(row, 1, "=T[[#This Row],[cost]]*2", None, value * 2)

    edited = book(calculated_workbook(add_table, Data=[], Summary=[[("=SUM(T[twice])", 14)]]))
    edited.edit(append=[{"cost": 10}])

    table = openpyxl.load_workbook(edited.path).active.tables["T"]
    assert (table.ref, table.autoFilter.ref) == ("A1:B5" if has_totals else "A1:B4", "A1:B4")
    assert (edited.read("A4:B5"), edited.cells("Summary")) == (
        [[10, 20], [17 if has_totals else None, None]],
        {"A1": 34},
    )


def test_a_querys_rows_are_appended_by_heading(book, desk):
    desk.write({"new.csv": "cost,item\n3,ink\n"})
    edited = book(calculated_workbook(Data=[[], [None, "item", "cost"], [None, "pen", 2]]))
    edited.edit(sql="FROM 'new.csv'", at="end")
    edited.edit(sql="FROM 'new.csv' WHERE cost > 5", at="end")
    assert edited.read("B3:C5") == [["pen", 2], ["ink", 3], [None, None]]


def test_an_empty_sheet_gets_a_header(book):
    edited = book(calculated_workbook(Data=[]))
    for sheet in ("Data", "Log"):
        edited.edit(sheet=sheet, append=[{"a": 1}, {"b": {"formula": "=A2+1"}}])
        assert edited.cells(sheet) == {"A1": "a", "B1": "b", "A2": 1, "B3": 2}


def test_a_comment_and_a_chart_follow_the_rows_that_move(book):
    def furnish(workbook):
        chart = workbook.add_chart({"type": "bar"})
        chart.add_series({"values": "=明细!$D$3:$D$5"})
        workbook.worksheets()[0].insert_chart("G9", chart)
        workbook.worksheets()[0].write_comment("A5", "checked")

    edited = book(calculated_workbook(furnish, 明细=LEDGER))
    edited.edit(append=NEW)
    sheet = openpyxl.load_workbook(edited.path).active
    [chart] = sheet._charts
    assert (sheet["A5"].comment, sheet["A7"].comment.text) == (None, "checked")
    assert (chart.series[0].val.numRef.f, chart.anchor._from.row) == ("明细!$D$3:$D$7", 10)


def test_rows_that_cannot_be_moved_safely_stay(book):
    def add_array(workbook):
        workbook.worksheets()[0].write_array_formula("H4:H5", "{=B3:B4*2}", None, 4)

    assert "because of an array formula" in book(calculated_workbook(add_array, 明细=LEDGER)).refuses(append=NEW)


@pytest.mark.parametrize(
    ("given", "stored"),
    [("1234.50", 1234.5), ("¥1,234.50", 1234.5), ("-7", -7), ("50%", 0.5), ("007", "007"), ("1" * 18, "1" * 18)],
)
def test_a_number_in_quotes_joins_a_column_of_numbers_as_a_number(book, given, stored):
    edited = book(calculated_workbook(Data=[["code", "cost"], ["10", 1], ["20", 2], ["Total", ("=SUM(B2:B3)", 3)]]))
    edited.edit(append=[{"code": "30", "cost": given}])
    total = 3 if isinstance(stored, str) else 3 + stored
    assert [edited.cells()[cell] for cell in ("A4", "B4", "B5")] == ["30", stored, total]


def test_a_number_in_quotes_replaces_a_number_as_text_only_in_a_cell_formatted_so(book):
    edited = book(calculated_workbook(Data=[["id"], [1], [2]]))
    edited.edit(cells={"A2": "11", "A3": "22"}, formats={"A3": {"number_format": "@"}})
    assert edited.cells() == {"A1": "id", "A2": 11, "A3": "22"}
