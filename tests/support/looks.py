"""A styled sheet to try steps on, and what it looks like afterwards."""

import openpyxl

from tests.support.schemas import assert_valid
from tests.support.stored import calculated_workbook

PUPILS = [["一班", "张三", 90, 80], ["一班", "李四", 55, 70], ["二班", "王五", 72, 95], ["二班", "赵六", 40, 61]]


def marks(prepare=lambda book, sheet: None, **others):
    """A merged title in row 1, a header, records in rows 3 to 6, and a total."""

    def styled(book):
        sheet, ruled = book.worksheets()[0], {"border": 1, "align": "center"}
        sheet.merge_range("A1:D1", "期中成绩", book.add_format({"bold": True, "font_size": 16, "align": "center"}))
        sheet.write_row(
            "A2", ["班级", "姓名", "语文", "数学"], book.add_format(ruled | {"bold": True, "bg_color": "#DDEBF7"})
        )
        sheet.set_row(1, 24)
        for row, pupil in enumerate(PUPILS, 2):
            sheet.write_row(row, 0, pupil[:2], book.add_format(ruled))
            sheet.write_row(row, 2, pupil[2:], book.add_format(ruled | {"num_format": "0.0"}))
        total = book.add_format(ruled | {"bold": True, "num_format": "0.0"})
        sheet.write_row("A7", ["合计", None], total)
        sheet.write_formula("C7", "=SUBTOTAL(9,C3:C6)", total, 257)
        sheet.write_formula("D7", "=SUM(D3:D6)", total, 306)
        prepare(book, sheet)

    return calculated_workbook(styled, Data=[], **others)


MARKS = marks()


def step(action, **fields):
    return {"action": action, **fields}


def sheet_after(edited, *steps, **options):
    """The first sheet as openpyxl reads it, once the file has proved valid."""
    edited.edit(steps=list(steps), **options)
    assert_valid(edited.path, edited.original)
    return openpyxl.load_workbook(edited.path).worksheets[0]
