"""The .xlsx copy of an .xls, which keeps its formats and formulas."""

import io
from struct import pack

import openpyxl
import pytest
import xlsxwriter
from PIL import Image

from tests.support.corpus import CORPUS, needs_corpus
from tests.support.libreoffice import converted, needs_libreoffice
from tests.support.schemas import assert_valid
from tests.support.stored import calculated_workbook, cells_in

SLIDES = 0xC000  # Of a reference with no $.
FORMULAS = [
    "=SUM(B2:B3)*-2^2%",
    '=IF(B2>=1,"say ""好""","")&CHOOSE(2,1.5,1E+30)&ROUND(1.5,)',
    "=SUM(B:B,$2:$3)+SUM((B2,B3))",
    "=SUM(Next:Last!$A$1:$A$2)+'Q 1'!A$1",
    '=SUMPRODUCT({1,2;3,4})+MATCH("b",{"a","b"},0)',
    "=IFERROR(EDATE(45000,1),0)+COUNTIFS(B2:B3,1)+Rate",
]


def record(kind, data=b""):
    return pack("<HH", kind, len(data)) + data


def formula(row, tokens, result=1.0, flags=0):
    """In column B."""
    return record(0x06, pack("<3HdHIH", row, 1, 0, result, flags, 0, len(tokens)) + tokens)


def xls_of(*cells, shared=b""):
    """The least that is an .xls, with 10, 20 and 30 down column A. `shared` are records of the whole workbook."""
    font = record(0x31, pack("<5H4B", 200, 0, 0x7FFF, 400, 0, 0, 0, 0, 0) + b"\x05\x00Arial")
    start = record(0x809, pack("<4H8x", 0x600, 5, 1, 1997)) + font + record(0xE0, pack("<3H14x", 0, 0, 1))
    tab = record(0x85, pack("<IH", len(start) + 16 + len(shared) + 4, 0) + b"\x04\x00Data")
    numbers = [record(0x203, pack("<3Hd", row, 0, 0, 10 * (row + 1))) for row in range(3)]
    sheet = [record(0x809, pack("<4H8x", 0x600, 0x10, 1, 1997)), *numbers, *cells, record(0x0A)]
    return b"".join([start, tab, shared, record(0x0A), *sheet])


def copied(desk, content, **arguments):
    desk.write({"old.xls": content})
    result = desk.tool("edit_excel", path="old.xls", save_as="new.xlsx", **(arguments or {"cells": {"Z1": 1}}))
    assert result["ok"], result
    assert_valid(desk.root / "new.xlsx")
    return desk.root / "new.xlsx", result


def test_a_shared_formula_is_filled_into_its_cells_and_follows_an_edit(desk):
    as_first, doubled = pack("<BHH", 1, 0, 1), pack("<BHHBHB", 0x4C, 0, SLIDES | 0xFF, 0x1E, 2, 0x05)
    shared = record(0x4BC, pack("<2H4BH", 0, 1, 1, 1, 0, 2, len(doubled)) + doubled)
    copy, _ = copied(desk, xls_of(formula(0, as_first, 20), shared, formula(1, as_first, 40)), cells={"A2": 7})
    assert [cells_in(copy, formulas=True)[cell] for cell in ("B1", "B2")] == ["=A1*2", "=A2*2"]
    assert [cells_in(copy)[cell] for cell in ("B1", "B2")] == [20, 14]


def test_a_formula_that_reads_another_file_keeps_its_value_and_is_named(desk):
    other = record(0x1AE, pack("<HHB", 1, 5, 0) + b"b.xls" + pack("<HB", 4, 0) + b"Data")
    links = other + record(0x17, pack("<4H", 1, 0, 0, 0))
    copy, result = copied(desk, xls_of(formula(0, pack("<B3H", 0x5A, 0, 0, 0), 99), shared=links))
    assert cells_in(copy, formulas=True)["B1"] == 99
    assert "Data!B1" in result["warnings"][0]


@pytest.mark.parametrize("tokens", [b"\x03", b"\x44\x00", b"\x1e\x01\x00\x1e\x02\x00", b"\x18\x01", b"\x01\x09\0\0\0"])
def test_tokens_that_make_no_formula_leave_the_value(desk, tokens):
    copy, result = copied(desk, xls_of(formula(0, tokens, 5)))
    assert (cells_in(copy, formulas=True)["B1"], len(result["warnings"])) == (5, 1)


def test_a_zero_that_stands_in_for_a_result_is_calculated(desk):
    first = pack("<BHH", 0x44, 0, SLIDES)
    copy, _ = copied(desk, xls_of(formula(0, first, 10), formula(1, first, 0, flags=2)))
    assert cells_in(copy)["B2"] == 10


def test_frozen_panes_are_kept(desk):
    window, pane = record(0x23E, pack("<3H12x", 0x6BE, 0, 0)), record(0x41, pack("<4HBx", 1, 2, 40, 1, 0))
    assert openpyxl.load_workbook(copied(desk, xls_of(window, pane))[0]).active.freeze_panes == "B3"


def furnished():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet, other, *_ = (book.add_worksheet(name) for name in ("工资", "Q 1", "Next", "Last"))
        looks = {"bold": True, "font_name": "Arial", "font_size": 16, "font_color": "#FF0000", "bg_color": "#FFFF00"}
        sheet.merge_range("A1:C1", "Wages", book.add_format(looks | {"align": "center", "bottom": 6}))
        sheet.write_column("B2", [1, 2], book.add_format({"num_format": '#,##0.00"元"'}))
        sheet.write_rich_string("A2", "plain ", book.add_format({"italic": True}), "slanted")
        sheet.write_column("D5", FORMULAS)
        sheet.write_array_formula("E5:E6", "{=B2:B3*2}")
        sheet.write_comment("A3", "备注")
        sheet.write_url("A4", "internal:'Q 1'!A1", string="on")
        sheet.set_column("A:A", 30)
        sheet.set_column("C:C", None, None, {"hidden": True})
        sheet.set_row(0, 40)
        sheet.set_row(3, None, None, {"hidden": True})
        sheet.data_validation("F1:F9", {"validate": "list", "source": ["是", "否"]})
        green = book.add_format({"bg_color": "#00FF00"})
        sheet.conditional_format("B2:B3", {"type": "formula", "criteria": "=B2>B1", "format": green})
        Image.new("RGB", (60, 40), "red").save(seal := io.BytesIO(), "PNG")
        sheet.insert_image("F12", "seal.png", {"image_data": seal, "x_offset": 5, "y_offset": 5})
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
        sheet.set_footer("&C第 &P 页")
        sheet.insert_chart("H1", chart := book.add_chart({"type": "column"}))
        chart.add_series({"values": "=工资!$B$2:$B$3"})
        other.write_column("A1", [5, "a", "b"])
        other.autofilter("A1:A3")
        other.filter_column(0, "x != b")
        other.hide()
        book.define_name("Rate", "='Q 1'!$A$1")
    return file.getvalue()


@pytest.mark.slow
@needs_libreoffice
def test_what_a_clerk_set_up_is_all_there(desk, tmp_path):
    (tmp_path / "a.xlsx").write_bytes(furnished())
    copy, result = copied(desk, converted([tmp_path / "a.xlsx"], "xls", tmp_path)[0].read_bytes())
    book = openpyxl.load_workbook(copy, rich_text=True)
    sheet, title, rows, columns = (
        book["工资"],
        book["工资"]["A1"],
        book.active.row_dimensions,
        book.active.column_dimensions,
    )

    assert [cell.value for [cell] in sheet["D5:D10"]] == FORMULAS
    assert (sheet["E5"].value.ref, sheet["E5"].value.text, cells_in(copy)["E6"]) == ("E5:E6", "=B2:B3*2", 4)
    assert (title.font.name, title.font.sz, title.font.b, title.font.color.rgb) == ("Arial", 16, True, "FFFF0000")
    assert (title.fill.fgColor.rgb, title.border.bottom.style) == ("FFFFFF00", "double")
    assert (title.alignment.horizontal, str(sheet.merged_cells)) == ("center", "A1:C1")
    assert (sheet["B2"].number_format.replace('"', "").replace("\\", ""), sheet["A2"].value[1].font.i) == (
        "#,##0.00元",
        True,
    )
    assert (round(columns["A"].width), columns["C"].hidden, round(rows[1].height), rows[4].hidden) == (
        31,
        True,
        40,
        True,
    )
    assert (sheet["A3"].comment.text, sheet["A4"].hyperlink.location) == ("备注", "'Q 1'!A1")
    assert [(str(rule.sqref), rule.formula1) for rule in sheet.data_validations.dataValidation] == [
        ("F1:F9", '"是,否"')
    ]
    [rule] = sheet.conditional_formatting["B2:B3"]
    assert (rule.formula, rule.dxf.fill.bgColor.rgb) == (["B2>B1"], "FF00FF00")
    assert (sheet.page_setup.orientation, sheet.page_setup.fitToHeight, sheet.print_title_rows) == (
        "landscape",
        0,
        "$1:$1",
    )
    assert (sheet.oddFooter.center.text, book["Q 1"].sheet_state) == ("第 &P 页", "hidden")
    [condition] = book["Q 1"].auto_filter.filterColumn[0].customFilters.customFilter
    assert (condition.operator, condition.val) == ("notEqual", "b")
    [seal] = sheet._images
    assert (seal.width, seal.anchor._from.row, seal.anchor._from.col) == (60, 11, 5)
    assert (seal.anchor.ext.cx / 9525, seal.anchor.ext.cy / 9525) == pytest.approx((60, 40), rel=0.15)
    assert result["warnings"] == ["Not carried over from old.xls: charts."]


@pytest.mark.slow
@needs_libreoffice
def test_what_is_hidden_in_an_ods_stays_hidden(desk, tmp_path):
    def hide(book):
        book.worksheets()[0].set_column("B:B", None, None, {"hidden": True})
        book.worksheets()[1].hide()

    (tmp_path / "a.xlsx").write_bytes(calculated_workbook(hide, Open=[[1, 2]], Secret=[[3]]))
    book = openpyxl.load_workbook(copied(desk, converted([tmp_path / "a.xlsx"], "ods", tmp_path)[0].read_bytes())[0])
    assert (book["Open"].column_dimensions["B"].hidden, book["Secret"].sheet_state) == (True, "hidden")


@needs_corpus
def test_excel_95_keeps_its_values_and_says_that_its_formulas_are_lost(desk):
    copy, result = copied(desk, (CORPUS / "poi/testEXCEL_95.xls").read_bytes())
    assert cells_in(copy, formulas=True)["C6"] == 1
    assert "Feuil1!C6" in result["warnings"][0]


def test_a_sheet_can_be_copied_from_an_xls(book):
    edited = book(calculated_workbook(Own=[[1]]))
    edited.desk.write({"old.xls": xls_of(formula(0, pack("<BHH", 0x44, 1, SLIDES), 20))})
    edited.edit(steps=[{"action": "copy_sheet", "from": "old.xls"}])
    assert (edited.cells("Data", formulas=True)["B1"], edited.cells("Data")["B1"]) == ("=A2", 20)
