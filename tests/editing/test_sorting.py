"""Sorting moves real cells, in Excel's order."""

from datetime import datetime

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Border, Font, PatternFill, Side
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

from tests.support.schemas import assert_valid
from tests.support.stored import calculated_workbook
from tests.support.workbooks import dressed, workbook_of
from tests.support.zip_parts import parts_of, with_parts

COSTS = [["item", "cost"], ["pen", 30], ["ink", 10], ["pad", 50], ["cap", 20], ["box", 45]]


def by(*keys, **others):
    return [{"action": "sort", "by": list(keys), **others}]


def column(edited, letters, **options):
    return [cell for place, cell in edited.cells(**options).items() if place.rstrip("0123456789") == letters]


def sheet_of(edited):
    assert_valid(edited.path, edited.original)
    return openpyxl.load_workbook(edited.path).worksheets[0]


def fill(colour):
    return PatternFill("solid", fgColor=colour)


@pytest.mark.parametrize(
    ("key", "order"),
    [("value", "cfgdibhae"), ("value desc", "ahbidgfce"), ("B 降序", "ahbidgfce"), ({"column": "B"}, "cfgdibhae")],
)
def test_kinds_come_in_excels_order_and_empty_cells_last(book, key, order):
    values = ["#N/A", "张", -1, "apple", None, 9, datetime(2025, 1, 1), True, "Banana"]
    edited = book(workbook_of([["id", "value"], *map(list, zip("abcdefghi", values, strict=True))]))
    edited.edit(steps=by(key))
    assert "".join(column(edited, "A")[1:]) == order


def test_chinese_goes_by_pinyin_and_ties_keep_their_order(book):
    rows = [["姓名", "分数"], ["张三", 1], ["李四", 2], ["阿宝", 1], ["李白", 1], ["王五", 2]]
    edited = book(workbook_of(rows))
    edited.edit(steps=by("分数 desc"))
    assert column(edited, "A")[1:] == ["李四", "王五", "张三", "阿宝", "李白"]
    edited.edit(steps=by("分数", "姓名"))
    assert column(edited, "A")[1:] == ["阿宝", "李白", "张三", "李四", "王五"]


def test_numbers_among_codes_are_sorted_as_numbers(book):
    edited = book(workbook_of([["编号", "n"], [10, "a"], ["007", "b"], [9, "c"], [100, "d"]]))
    edited.edit(steps=by("编号"))
    assert column(edited, "A")[1:] == [9, 10, 100, "007"]


def test_numbers_and_dates_that_are_text_go_by_their_values_and_stay_text(book):
    edited = book(workbook_of([["day", "sum"], ["2025/10/1", "100"], ["2025/2/1", 20], ["2025/1/15", "3"]]))
    edited.edit(steps=by("sum desc") + by("day"))
    assert edited.cells()["A2"] == "2025/1/15"
    assert column(edited, "B")[1:] == ["3", 20, "100"]


@pytest.mark.parametrize("order", [["高", "中", "低"], {"级别": ["高", "中", "低"]}])
def test_values_may_have_an_order_of_their_own(book, order):
    edited = book(workbook_of([["级别", "n"], ["低", 1], ["待定", 5], ["高", 2], ["中", 9]]))
    edited.edit(steps=by("级别", order=order))
    assert column(edited, "A")[1:] == ["高", "中", "低", "待定"]


def test_a_key_may_be_sql_or_a_heading_that_ends_like_a_direction(book):
    edited = book(workbook_of([["Item Desc", "n"], ["bbb", 1], ["c", 5], ["aa", 2]]))
    edited.edit(steps=by("Item Desc"))
    assert column(edited, "A")[1:] == ["aa", "bbb", "c"]
    edited.edit(steps=by("length(A) desc"))
    assert column(edited, "A")[1:] == ["bbb", "aa", "c"]


def test_a_cells_colour_can_be_a_key_or_a_condition(book):
    def prepare(sheet):
        sheet["B4"].fill = sheet["B6"].fill = fill("FFFF00")

    edited = book(dressed(COSTS, prepare))
    marking = {"action": "update_rows", "where": "fill_color(B) = 'yellow'", "set": {"seen": "yes"}}
    edited.edit(steps=[*by("fill_color(cost) = 'yellow' desc", "item"), marking])
    assert edited.read("A2:C4") == [["box", 45, "yes"], ["pad", 50, "yes"], ["cap", 20, None]]


@pytest.mark.parametrize("is_merged", [False, True])
def test_groups_are_sorted_between_their_subtotals_and_keep_their_labels(book, is_merged):
    rows = [
        ["工资表"],
        ["部门", "姓名", "金额"],
        ["销售", "甲", 10],
        [None, "乙", 25],
        ["小计", None, ("=SUM(C3:C4)", 35)],
    ]
    rows += [
        ["财务", "丙", 40],
        [None, "丁", 70],
        ["小计", None, ("=SUM(C6:C7)", 110)],
        ["合计", None, ("=C5+C8", 145)],
    ]

    def merge(sheet):
        for cells in ("A3:A4", "A6:A7") if is_merged else ():
            sheet.merge_cells(cells)

    edited = book(dressed(rows, merge))
    assert (
        "Sorted 4 rows in A3:C7 by 金额 desc, each of 2 groups by itself."
        in edited.edit(steps=by("金额 desc"))["notes"]
    )
    assert edited.read("A3:C5") == [["销售", "乙", 25], [None, "甲", 10], ["小计", None, 35]]
    assert edited.read("A6:C9") == [["财务", "丁", 70], [None, "丙", 40], ["小计", None, 110], ["合计", None, 145]]


@pytest.mark.parametrize("is_merged", [False, True])
def test_rows_are_not_parted_from_a_label_that_is_written_once(book, is_merged):
    rows = [["部门", "姓名", "金额"], ["销售", "甲", 10], [None, "乙", 25], ["财务", "丙", 40], [None, "丁", 70]]
    edited = book(dressed(rows, lambda sheet: [sheet.merge_cells(each) for each in ("A2:A3", "A4:A5") if is_merged]))
    assert "give blocks" in edited.refuses(steps=by("金额 desc"))
    edited.edit(steps=by("金额 desc", blocks=True))
    assert edited.read("A2:B5") == [["销售", "乙"], [None, "甲"], ["财务", "丁"], [None, "丙"]]


def test_a_line_that_names_each_group_stays_at_its_head(book):
    rows = [["k", "v"], ["一组"], ["b", 7], ["a", 2], ["小计", 9], ["二组"], ["d", 8], ["c", 4], ["小计", 12]]
    edited = book(workbook_of(rows))
    edited.edit(steps=[{"action": "sort", "by": "v, -k"}])
    assert column(edited, "A")[1:] == ["一组", "a", "b", "小计", "二组", "c", "d", "小计"]


def test_only_formulas_that_depend_on_the_order_are_calculated_again(book):
    figures = [
        ("=SUM(Data!B2:B6)", 155),
        ("=SUM(Data!B2:B3)", 40),
        ("=LARGE(Data!B:B,1)", 50),
        ("=INDEX(Data!B:B,2)", 30),
    ]
    edited = book(calculated_workbook(Data=COSTS, Figures=[figures]))
    assert "Calculated 2 formulas." in edited.edit(steps=by("cost"))["notes"]
    assert list(edited.cells("Figures").values()) == [155, 30, 50, 10]


def test_a_header_that_may_be_a_record_is_told_of(book):
    assert "give header as false" in book(workbook_of([["b"], ["c"], ["a"]])).edit(steps=by("A"))["notes"][0]


def test_empty_rows_stay_and_part_blocks_on_request(book):
    rows = [*COSTS[:3], [], *COSTS[3:]]
    edited = book(workbook_of(rows))
    edited.edit(steps=by("cost", blocks=True))
    assert edited.read("B2:B7") == [[10], [30], [None], [20], [45], [50]]
    edited.edit(steps=by("cost"))
    assert edited.read("B2:B7") == [[10], [20], [None], [30], [45], [50]]


def test_formulas_read_their_new_rows_and_the_same_cells_elsewhere(book):
    def record(row, name, cost, rate):
        formulas = [(f"=B{row}*2", cost * 2), (f"=Data!B{row}+Rates!A{row}", cost + rate), (f"=B{row}/B5", cost / 100)]
        return [name, cost, *formulas]

    rows = [
        ["item", "cost", "double", "with", "share"],
        record(2, "c", 50, 1),
        record(3, "a", 20, 2),
        record(4, "b", 30, 3),
    ]
    rows += [["Total", ("=SUM(B2:B4)", 100)]]
    edited = book(calculated_workbook(Data=rows, Rates=[[("=Data!B2", 50)], [1], [2], [3]]))
    edited.edit(steps=by("item"))
    assert [edited.cells(formulas=True)[each] for each in ("C2", "D2", "E2")] == [
        "=B2*2",
        "=Data!B2+Rates!A3",
        "=B2/B5",
    ]
    assert edited.read("B2:E4") == [[20, 40, 22, 0.2], [30, 60, 33, 0.3], [50, 100, 51, 0.5]]
    assert edited.cells("Rates")["A1"] == 20


def test_a_running_balance_stays_in_place_and_is_calculated_again(book):
    rows = [["day", "sum", "balance"], [3, 5, ("=B2", 5)], [1, 10, ("=C2+B3", 15)], [2, 100, ("=C3+B4", 115)]]
    edited = book(calculated_workbook(Data=rows))
    assert "stayed in place" in " ".join(edited.edit(steps=by("day"))["notes"])
    assert edited.read("B2:C4") == [[10, 10], [100, 110], [5, 115]]


def test_shared_and_array_formulas_move(book):
    def prepare(sheet):
        sheet["D2"] = ArrayFormula("D2", "=SUM(B2:C2*1)")

    rows = [["item", "cost", "double"], ["c", 5, ("=B2*2", 10)], ["a", 7, ("=B3*2", 14)], ["b", 9, ("=B4*2", 18)]]
    content = dressed(rows, prepare)
    sheet = parts_of(content)["xl/worksheets/sheet1.xml"].replace(b"<f>B2*2", b'<f t="shared" ref="C2:C4" si="0">B2*2')
    for formula in (b"<f>B3*2</f>", b"<f>B4*2</f>"):
        sheet = sheet.replace(formula, b'<f t="shared" si="0"/>')
    edited = book(with_parts(content, {"xl/worksheets/sheet1.xml": sheet}))
    edited.edit(steps=by("item"))
    after = sheet_of(edited)
    assert [after[f"C{row}"].value for row in (2, 3, 4)] == ["=B2*2", "=B3*2", "=B4*2"]
    assert (after["D4"].value.ref, after["D4"].value.text, edited.cells()["D4"]) == ("D4", "=SUM(B4:C4*1)", 15)


def test_all_that_belongs_to_a_record_moves_with_it(book):
    def prepare(sheet):
        sheet["C1"], sheet["D1"], sheet["C2"] = "remark", "more", "merged"
        sheet["A2"].comment, sheet["A2"].hyperlink = Comment("ask", "Al"), "#Data!A1"
        sheet["B2"].font, sheet["B2"].fill, sheet["B2"].number_format = Font(bold=True), fill("FFFF00"), "0.0"
        sheet.row_dimensions[2].height = 40
        sheet.merge_cells("C2:D2")

    edited = book(dressed(COSTS, prepare))
    edited.edit(steps=by("cost"))
    sheet = sheet_of(edited)
    assert (sheet["A4"].value, sheet["A4"].comment.text, sheet["A2"].comment) == ("pen", "ask", None)
    assert (bool(sheet["A4"].hyperlink), bool(sheet["A2"].hyperlink), str(sheet.merged_cells)) == (True, False, "C4:D4")
    assert (sheet["B4"].font.b, sheet["B4"].fill.fgColor.rgb, sheet["B4"].number_format) == (True, "00FFFF00", "0.0")
    assert (sheet.row_dimensions[4].height, sheet.row_dimensions[2].height) == (40, None)
    assert b"Row>3<" in next(xml for name, xml in parts_of(edited.path.read_bytes()).items() if name.endswith(".vml"))


def test_bands_and_a_closing_border_stay_while_a_marked_cell_moves(book):
    def prepare(sheet):
        for cell in (*sheet[3], *sheet[5]):
            cell.fill = fill("DDEBF7")
        for cell in sheet[6]:
            cell.border = Border(bottom=Side("medium"))
        sheet["B2"].fill = fill("FF0000")

    edited = book(dressed(COSTS, prepare))
    edited.edit(steps=by("cost"))
    rows = list(sheet_of(edited).iter_rows(min_row=2))
    assert [row[0].fill.fgColor.rgb[2:] for row in rows] == ["000000", "DDEBF7", "000000", "DDEBF7", "000000"]
    assert [row[1].fill.fgColor.rgb[2:] for row in rows] == ["000000", "DDEBF7", "FF0000", "DDEBF7", "000000"]
    assert [bool(row[1].border.bottom and row[1].border.bottom.style) for row in rows] == [False] * 4 + [True]


def test_what_stands_beside_the_table_stays(book):
    def prepare(sheet):
        sheet["D2"], sheet["E2"] = "rate", 5
        sheet.add_table(Table(displayName="Costs", ref="A1:B6"))

    edited = book(dressed(COSTS, prepare))
    edited.edit(steps=by("cost"))
    assert edited.read("A2:E2") == [["ink", 10, None, "rate", 5]]


def test_sorting_some_columns_alone_is_warned_of_unless_the_rest_is_serial_numbers(book):
    assert "no longer match" in book(workbook_of(COSTS)).edit(steps=by("B", range="B:B"))["warnings"][0]
    edited = book(workbook_of([["no.", "item"], [1, "pen"], [2, "ink"], [3, "pad"]]))
    assert not edited.edit(steps=by("item", range="B2:B4")).get("warnings")
    assert edited.read("A2:B4") == [[1, "ink"], [2, "pad"], [3, "pen"]]


def test_later_steps_and_the_report_know_the_new_places(book):
    edited = book(workbook_of(COSTS))
    first, last = ({"action": "set_cells", "cells": cells} for cells in ({"B2": 5}, {"B6": 60}))
    changed = edited.edit(steps=[first, *by("cost desc"), last])["changed"]
    assert [(each["cell"], each["before"], each["after"]) for each in changed] == [("B6", 30, 60)]


def test_rows_that_are_in_order_are_said_to_be(book):
    assert "already" in book(workbook_of(COSTS[:3])).edit(steps=by("cost desc"))["notes"][0]


def protect(sheet):
    sheet.protection.sheet = True


def add_array(sheet):
    sheet["C2"] = ArrayFormula("C2:C3", "=B2:B3*2")


@pytest.mark.parametrize(("prepare", "cause"), [(protect, "protected"), (add_array, "array formula")])
def test_what_excel_would_not_sort_is_refused(book, prepare, cause):
    assert cause in book(dressed(COSTS, prepare)).refuses(steps=by("cost"))


def test_dates_that_could_be_read_two_ways_are_not_guessed(book):
    edited = book(workbook_of([["day", "n"], ["01/02/2025", 1], ["02/01/2025", 5]]))
    assert "'Data!A1:B3?dates=dmy'" in edited.refuses(steps=by("day"))
    edited.edit(steps=by("day", range="Data!A1:B3?dates=dmy"))
    assert column(edited, "B")[1:] == [5, 1]


@pytest.mark.parametrize(
    "fields", [{"order": "desc"}, {"order": ["DESC"]}, {"descending": True}, {"ascending": [False]}]
)
def test_a_direction_may_be_given_beside_the_key(book, fields):
    edited = book(workbook_of(COSTS))
    edited.edit(steps=by("cost", **fields))
    assert column(edited, "B")[1:] == [50, 45, 30, 20, 10]


def test_an_order_that_no_cell_is_in_is_refused(book):
    assert "any value that order lists" in book(workbook_of(COSTS)).refuses(steps=by("item", order=["high", "low"]))


def test_repeated_headers_stay_between_blocks_and_are_told_of(book):
    edited = book(workbook_of([*COSTS[:3], COSTS[0], *COSTS[3:]]))
    notes = edited.edit(steps=by("cost", blocks=True))["notes"]
    assert column(edited, "B") == ["cost", 10, 30, "cost", 20, 45, 50]
    assert "Repeated headers, captions and empty rows stayed in place: row 4." in notes


@pytest.mark.parametrize("fields", [{"by": [2]}, {"by": ["Pens"]}, {"by": ["1"], "order": ["Jan", "Feb", "Mar"]}])
def test_columns_are_sorted_across_with_their_formats_and_formulas(book, fields):
    rows = [["item", "Mar", "Jan", "Feb"], ["pens", 3, 1, 2]]
    doubled = ["twice", ("=B2*2", 6), ("=C2*2", 2), ("=D2*2+0", 4)]
    edited = book(calculated_workbook(Data=[*rows, doubled]))
    edited.edit(cells={"A4:D4": ["due", "2025-03-01", None, "007"]})
    edited.edit(steps=[{"action": "sort", "range": "B1:D4", "across": True, **fields}])
    assert list(sheet_of(edited).values) == [
        ("item", "Jan", "Feb", "Mar"),
        ("pens", 1, 2, 3),
        ("twice", "=B2*2", "=C2*2+0", "=D2*2"),
        ("due", None, "007", datetime(2025, 3, 1)),
    ]
    assert edited.read("B3:D3") == [[2, 4, 6]]


def test_a_formula_that_reads_another_column_is_not_sorted_across(book):
    edited = book(calculated_workbook(Data=[["n", 2, 1], ["change", None, ("=C1-B1", -1)]]))
    assert "Use move_columns" in edited.refuses(steps=by("1", range="B1:C2", across=True))
