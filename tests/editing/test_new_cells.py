"""Cells that are written beside or under a table look like their neighbours."""

from datetime import date

import pytest

from tests.support.looks import MARKS, marks, sheet_after, step
from tests.support.stored import calculated_workbook


def written(**cells):
    return step(
        "set_cells",
        cells={at.replace("_", ":"): {"formula": each} if str(each)[0] == "=" else each for at, each in cells.items()},
    )


def look(cell):
    return cell.font.b, cell.fill.fgColor.rgb, cell.border.left and cell.border.left.style, cell.alignment.horizontal


def test_new_columns_join_the_table_and_all_that_is_laid_over_it_grows(book):
    def furnish(book, sheet):
        sheet.autofilter("A2:D6")
        sheet.print_area("A1:D7")
        sheet.conditional_format(
            "A3:D6", {"type": "formula", "criteria": "=$C3<60", "format": book.add_format({"bold": True})}
        )

    columns = written(E2="语文数学两科总分", E3_E6="=C3+D3", F2="名次", F3_F6="=RANK(E3,E$3:E$6)", E7="=SUM(E3:E6)")
    sheet = sheet_after(book(marks(furnish)), columns)
    for row in range(2, 8):
        assert look(sheet.cell(row, 5)) == look(sheet.cell(row, 6)) == look(sheet.cell(row, 4))
    assert [sheet[cell].number_format for cell in ("E3", "E7", "F3", "F7")] == ["0.0", "0.0", "General", "General"]
    assert (str(sheet.merged_cells), sheet.auto_filter.ref, sheet.print_area) == ("A1:F1", "A2:F6", "'Data'!$A$1:$F$7")
    assert [str(each.sqref) for each in sheet.conditional_formatting] == ["A3:F6"]
    assert sheet.column_dimensions["E"].width > 18


def test_a_heading_alone_rules_its_column_and_later_formulas_get_their_format(book):
    edited = book(MARKS)
    assert look(sheet_after(edited, written(E2="平均"))["E5"])[2] == "thin"
    assert sheet_after(edited, written(E3_E6="=AVERAGE(C3:D3)"))["E5"].number_format == "0.0"


def test_one_cells_mark_is_not_copied_and_a_cell_with_a_look_keeps_it(book):
    edited = book(MARKS)
    sheet_after(edited, step("format", range="D4", fill="red"), step("format", range="E5", fill="yellow"))
    sheet = sheet_after(edited, written(E2="备注"), step("format", range="E6", bold=True))
    assert (look(sheet["E4"]), sheet["E5"].fill.fgColor.rgb) == (look(sheet["D3"]), "FFFFFF00")
    assert look(sheet["E6"]) == (True, *look(sheet["D3"])[1:])


@pytest.mark.parametrize(
    "cells", [{"E4": "请核对"}, {"F2": "远", "F3": 1}, {"A8": "制表：小林", "C8": "审核："}, {"C9": 5}]
)
def test_a_remark_a_footnote_and_what_stands_apart_stay_plain(book, cells):
    sheet = sheet_after(book(MARKS), written(**cells))
    assert ([sheet[cell].has_style for cell in cells], str(sheet.merged_cells)) == ([False] * len(cells), "A1:D1")


def ledger(book):
    sheet, ruled = book.worksheets()[0], {"border": 1}
    sheet.write_row("A1", ["名称", "日期", "数量", "金额"], book.add_format(ruled | {"bold": True}))
    for row in (1, 2):
        for column, (value, code) in enumerate(
            [("a", "@"), (date(2025, 4, row), "m/d"), (row, "0"), (row * 1.5, '"¥"0.00')]
        ):
            sheet.write(row, column, value, book.add_format(ruled | {"num_format": code}))
    sheet.print_area("A1:D3")


def test_rows_under_a_table_are_ruled_even_in_a_column_that_is_new_too(book):
    cells = written(
        E1="税", E2_E3="=D2*0.13", A4="合计", C4="=COUNT(D2:D3)", D4="=SUM(D2:D3)", E4="=SUM(E2:E3)", A5="x", D5=2
    )
    sheet = sheet_after(book(calculated_workbook(ledger, Data=[])), cells)
    assert {look(cell) for row in sheet["A4:E5"] for cell in row} == {look(sheet["A3"])}
    assert [cell.number_format for cell in sheet[4][2:]] == ["General", '"¥"0.00', '"¥"0.00']
    assert (sheet["D5"].number_format, sheet.print_area) == ('"¥"0.00', "'Data'!$A$1:$E$5")


@pytest.mark.parametrize(
    ("formula", "code"),
    [
        ("=C2*D2", '"¥"0.00'),
        ('=IF(C2>1,ROUND(D2/12,2),"")', '"¥"0.00'),
        ('=SUMIF(A:A,"a",D:D)', '"¥"0.00'),
        ("=D2/SUM(D2:D3)", "General"),
        ("=AVERAGE(C2:C3)", "General"),
        ("=B3-B2", "General"),
        ("=B2+30", "m/d"),
        ("=DATE(2025,C2,1)", "yyyy-mm-dd"),
        ("=MONTH(B2)", "General"),
        ("=A2&D2", "General"),
    ],
)
def test_a_result_shows_as_what_it_is(book, formula, code):
    assert sheet_after(book(calculated_workbook(ledger, Data=[])), written(H9=formula))["H9"].number_format == code


def test_a_column_beside_one_of_few_remarks_still_joins_the_table(book):
    def header(book):
        book.worksheets()[0].write_row("A1", ["a", "n", "remark"], book.add_format({"bold": True}))

    edited = book(calculated_workbook(header, Data=[[], ["x", 1], ["y", 2]]))
    assert sheet_after(edited, written(D1="twice", D2_D3="=B2*2"))["D1"].font.b


def test_the_first_record_under_a_header_does_not_look_like_the_header(book):
    def header(book):
        book.worksheets()[0].write_row("A1", ["a", "b"], book.add_format({"bold": True}))

    assert not sheet_after(book(calculated_workbook(header, Data=[])), written(A2="x", B2=1))["A2"].font.b


def test_values_beside_a_forms_labels_do_not_look_like_labels(book):
    def labels(book):
        book.worksheets()[0].write_column("A1", ["姓名", "部门", "电话"], book.add_format({"bold": True}))

    assert not sheet_after(book(calculated_workbook(labels, Data=[])), written(B1="张三", B2="财务", B3="1"))[
        "B2"
    ].font.b


def test_a_heading_is_merged_down_like_the_one_beside_it(book):
    def tiers(book):
        sheet, heading = book.worksheets()[0], book.add_format({"bold": True, "border": 1})
        sheet.merge_range("A1:B1", "成绩", heading)
        sheet.write_row("A2", ["语文", "数学"], heading)
        sheet.merge_range("C1:C2", "总分", heading)

    sheet = sheet_after(
        book(calculated_workbook(tiers, Data=[[], [], [1, 2, 3], [4, 5, 9]])), written(D1="名次", D3=2, D4=1)
    )
    assert (sorted(map(str, sheet.merged_cells.ranges)), sheet["D1"].font.b) == (["A1:B1", "C1:C2", "D1:D2"], True)


def sales(book):
    book.worksheets()[0].add_table("A1:B3", {"name": "Sales", "columns": [{"header": "Qty"}, {"header": "Price"}]})


SALES = calculated_workbook(
    sales, Data=[[], [1, 10], [2, 20]], Other=[[("=SUM(Sales[Qty])+SUM(Sales[[#All],[Qty]:[Price]])", 36)]]
)


def test_an_excel_table_takes_in_a_new_column_and_its_formula(book):
    edited = book(SALES)
    table = sheet_after(edited, written(C1="Amount", C2_C3="=[@Qty]*[@Price]"), written(A4=3, B4=30)).tables["Sales"]
    assert (table.ref, table.autoFilter.ref, edited.cells()["C3"]) == ("A1:C4", "A1:C4", 40)
    assert (
        table.tableColumns[2].calculatedColumnFormula.attr_text == "Sales[[#This Row],[Qty]]*Sales[[#This Row],[Price]]"
    )


def test_formulas_follow_a_heading_of_an_excel_table_that_is_renamed(book):
    edited = book(SALES)
    sheet = sheet_after(edited, written(A1="数量 #", A2=5))
    assert (
        [each.name for each in sheet.tables["Sales"].tableColumns]
        == [cell.value for cell in sheet[1]]
        == ["数量 #", "Price"]
    )
    assert edited.cells("Other", formulas=True)["A1"] == "=SUM(Sales[数量 '#])+SUM(Sales[[#All],[数量 '#]:[Price]])"
    assert edited.cells("Other")["A1"] == 44
