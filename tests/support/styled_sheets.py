"""Sheets as a clerk formats them, and what a reader can see of their looks."""

import io
import random

import openpyxl
import xlsxwriter

from tests.support.paperwork import GIVEN_NAMES, SURNAMES
from tests.support.zip_parts import parts_of

MONEY = '"¥"#,##0.00'
RULED = {"border": 1, "align": "center", "valign": "vcenter"}


def names(count):
    """All different."""
    every = [family + first + second for family in SURNAMES for first in GIVEN_NAMES for second in "宁涵轩"]
    return random.Random(3).sample(every, count)


def built(fill):
    """The bytes of the workbook that `fill` makes with XlsxWriter."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.calc_on_load = False
        fill(book)
    return file.getvalue()


def sheet_of(path, name=None, *, values=False):
    book = openpyxl.load_workbook(path, data_only=values)
    return book[name] if name else book.worksheets[0]


def rows_of(path, name=None, *, values=True):
    return [list(row) for row in sheet_of(path, name, values=values).values]


def look_of(cell):
    sides = [side and side.style for side in (cell.border.left, cell.border.right, cell.border.top, cell.border.bottom)]
    return (
        cell.font.name,
        cell.font.sz,
        cell.font.b,
        cell.fill.fgColor.rgb,
        sides,
        cell.alignment.horizontal,
        cell.number_format,
    )


def all_text_in(path):
    """Of every part."""
    return "".join(content.decode(errors="ignore") for content in parts_of(path).values())


def prints_one_page_wide(sheet):
    setup = sheet.page_setup
    return sheet.sheet_properties.pageSetUpPr.fitToPage and setup.fitToWidth in (None, 1) and setup.fitToHeight == 0
