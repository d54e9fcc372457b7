"""The step that formats cells."""

from datetime import date

import openpyxl
import pytest

from tests.support.looks import MARKS, sheet_after, step
from tests.support.stored import calculated_workbook
from tests.support.zip_parts import parts_changed, with_part


def sides(cell):
    return "".join(
        side[0] for side in ("left", "right", "top", "bottom") if getattr(getattr(cell.border, side), "style", None)
    )


def test_every_part_of_a_look_is_set_and_the_rest_stays(book):
    looks = {
        "font": "黑体",
        "font_size": "三号",
        "color": "深蓝色",
        "italic": True,
        "underline": "double",
        "strike": True,
    }
    looks |= {"align": "Centre", "valign": "middle", "wrap": True, "rotation": -45, "locked": False, "height": 30}
    edited = book(MARKS)
    sheet = sheet_after(edited, step("format", range="A2", **looks), step("format", range="B2", indent=2))
    font, alignment = sheet["A2"].font, sheet["A2"].alignment
    assert (font.name, font.sz, font.color.rgb, font.scheme) == ("黑体", 16, "FF1F4E78", None)
    assert (font.b, font.i, font.u, font.strike, sides(sheet["A2"])) == (True, True, "double", True, "lrtb")
    assert (alignment.horizontal, alignment.vertical, alignment.wrap_text, alignment.textRotation) == (
        "center",
        "center",
        True,
        135,
    )
    assert (sheet["A2"].protection.locked, sheet.row_dimensions[2].height) == (False, 30)
    assert (sheet["B2"].alignment.horizontal, sheet["B2"].alignment.indent) == ("left", 2)
    assert parts_changed(edited.original, edited.path) == {"xl/styles.xml", "xl/worksheets/sheet1.xml"}


@pytest.mark.parametrize(
    ("which", "lines"),
    [
        ("all", ["lrtb"] * 4),
        ("outline", ["lt", "rt", "lb", "rb"]),
        ("inside", ["rb", "lb", "rt", "lt"]),
        ("bottom", ["", "", "b", "b"]),
    ],
)
def test_borders_go_on_the_sides_that_are_named(book, which, lines):
    sheet = sheet_after(
        book(MARKS), step("format", range="G2:H3", border="medium", border_color="red", border_sides=which)
    )
    assert [sides(cell) for row in sheet["G2:H3"] for cell in row] == lines


def test_whole_rows_and_columns_give_their_look_to_cells_that_are_filled_later(book):
    edited = book(MARKS)
    sheet_after(
        edited, step("format", range="G2:G1048576", number_format="0.0"), step("format", range="12:12", bold=True)
    )
    sheet = sheet_after(edited, step("set_cells", cells={"G1": 1, "G30": 2, "G12": 3, "K12": 4}))
    looks = [(sheet[cell].number_format, sheet[cell].font.b) for cell in ("G1", "G30", "G12", "K12")]
    assert looks == [("General", False), ("0.0", False), ("0.0", True), ("General", True)]
    assert sheet.column_dimensions["G"].width > 8


def test_auto_width_fits_chinese_text_and_numbers_as_shown_but_not_a_title(book):
    rows = [
        ["一份很长很长很长很长很长很长的标题"],
        ["部门", "n", "d"],
        ["人力资源管理部", 1234567.5, date(2025, 1, 1)],
        ["a", 1, None],
    ]
    formats = [
        step("format", range="n", number_format="#,##0.00"),
        step("format", range="d", number_format='yyyy"年"m"月"d"日"'),
    ]
    sheet = sheet_after(book(calculated_workbook(Data=rows)), *formats, step("format", width="auto"))
    for letter, shown in {"A": 14, "B": len("1,234,567.50"), "C": 14}.items():
        assert shown + 1 <= sheet.column_dimensions[letter].width <= shown + 4


def test_auto_height_makes_room_for_wrapped_text_even_in_a_merge(book):
    edited = book(calculated_workbook(Data=[["字" * 40], ["a\nb\nc"], ["short"]]))
    merged = step("merge", range="A1:C1")
    rows = sheet_after(edited, merged, step("format", range="A1:C3", wrap=True, height="auto")).row_dimensions
    assert [round(rows[row].height / 15) for row in (1, 2, 3)] == [4, 3, 1]


def test_hiding_rows_recalculates_the_subtotals_that_leave_them_out(book):
    edited = book(
        calculated_workbook(Data=[["a", "n"], ["x", 1], ["y", 2], ["z", 4], [], [None, ("=SUBTOTAL(109,B2:B4)", 7)]])
    )
    sheet = sheet_after(edited, step("format", where="n = 2", hidden=True), step("format", range="a", hidden=True))
    assert (sheet.row_dimensions[3].hidden, sheet.column_dimensions["A"].hidden, edited.cells()["B6"]) == (
        True,
        True,
        5,
    )
    sheet = sheet_after(edited, step("format", range="A:XFD", hidden=False))
    assert (sheet.row_dimensions[3].hidden, sheet.column_dimensions["A"].hidden, edited.cells()["B6"]) == (
        False,
        False,
        7,
    )


def test_like_repeats_another_ranges_look_and_clear_removes_one(book):
    steps = (
        step("format", range="F2:F5", like="C2:C3"),
        step("format", range="9:9", like="2:2"),
        step("format", range="A2:B2", clear=True),
    )
    sheet = sheet_after(book(MARKS), *steps)
    assert [(cell.font.b, cell.number_format) for [cell] in sheet["F2:F5"]] == [(True, "General"), (False, "0.0")] * 2
    assert (sheet["D9"].font.b, sheet.row_dimensions[9].height) == (True, 24)
    assert (sheet["A2"].has_style, sheet["A2"].value, sheet["C2"].has_style) == (False, "班级", True)


@pytest.mark.parametrize(("cells", "columns"), [(None, "ABCD"), ("姓名,数学", "BD"), ("C:C", "C"), ("3:6", "ABCD")])
def test_a_condition_chooses_the_rows(book, cells, columns):
    sheet = sheet_after(book(MARKS), step("format", range=cells, where="语文 < 60", fill="yellow"))
    filled = {cell.coordinate for row in sheet for cell in row if cell.fill.fgColor.rgb == "FFFFFF00"}
    assert filled == {f"{column}{row}" for column in columns for row in (4, 6)}


def test_a_workbook_that_lists_no_borders_keeps_its_other_cells_unruled(book):
    plain = calculated_workbook(Data=[["a", "b"]])
    bare = with_part(
        plain, "xl/styles.xml", lambda xml: xml[: xml.index("<borders")] + xml[xml.index("</borders>") + 10 :]
    )
    edited = book(bare)
    edited.edit(steps=[step("format", range="A1", border=True)])
    assert [sides(cell) for cell in openpyxl.load_workbook(edited.path).active[1]] == ["lrtb", ""]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"range": "A1"}, "nothing to change"),
        ({"range": "A1:B2", "hidden": True}, "neither whole rows nor whole columns"),
        ({"range": "英语", "bold": True}, "has no column 英语"),
        ({"range": "A1", "font_size": 500}, "font_size"),
        ({"range": "A1:XFD99999", "height": 0}, "height"),
    ],
)
def test_a_wrong_format_is_refused(book, fields, reason):
    assert reason in book(MARKS).refuses(steps=[step("format", **fields)])


@pytest.mark.parametrize(
    ("given", "rgb"), [("auto", None), ("自动", None), ("淡绿色", "FFC6EFCE"), ("light orange", "FFFCE4D6")]
)
def test_a_font_colour_is_named_in_plain_words_or_made_automatic_again(book, given, rgb):
    steps = (step("format", range="D3", font_color=each) for each in ("red", given))
    colour = sheet_after(book(MARKS), *steps)["D3"].font.color
    assert (colour and colour.rgb) == rgb
