"""Workbooks with stored formula results, as Excel leaves them, and readers that share nothing with Deskhand."""

import io
import warnings
from datetime import date, time, timedelta
from typing import NamedTuple

import openpyxl
import xlsxwriter
from openpyxl.utils.datetime import to_excel
from python_calamine import CalamineWorkbook


def calculated_workbook(prepare=lambda book: None, /, **sheets):
    """A cell given as a pair is a formula and its stored result."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        book.calc_on_load = False
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if isinstance(cell, tuple):
                        sheet.write_formula(row, column, cell[0], None, cell[1])
                    else:
                        sheet.write(row, column, cell)
        prepare(book)
    return file.getvalue()


def cells_in(path, sheet=None, *, formulas=False):
    """By address, as openpyxl reads them. A formula that has no stored result is left out."""
    book = openpyxl.load_workbook(path, data_only=not formulas)
    rows = (book[sheet] if sheet else book.worksheets[0]).iter_rows()
    return {cell.coordinate: cell.value for row in rows for cell in row if cell.value is not None}


def cells_by_calamine(path, sheet=None):
    with CalamineWorkbook.from_path(path) as book:
        rows = book.get_sheet_by_name(sheet or book.sheet_names[0]).to_python(skip_empty_area=False)
    letters = openpyxl.utils.get_column_letter
    cells = {f"{letters(at)}{number}": cell for number, row in enumerate(rows, 1) for at, cell in enumerate(row, 1)}
    return {place: cell for place, cell in cells.items() if cell != ""}


class Stored(NamedTuple):
    value: object
    """A number, a date or a truth value is a float. A formula without a result has None."""
    formula: str | None


def stored_cells(file):
    """By sheet, and then by row and column. `file` is a path or bytes."""
    content = file if isinstance(file, bytes) else file.read_bytes()
    with warnings.catch_warnings(action="ignore"):
        typed, results = (openpyxl.load_workbook(io.BytesIO(content), data_only=only) for only in (False, True))

    def stored(sheet, place, cell):
        result = results[sheet.title].cell(*place)
        value = "" if result.value is None and result.data_type == "str" else result.value
        value = to_excel(value) if isinstance(value, date | time | timedelta) else value
        formula = getattr(cell.value, "text", cell.value) if cell.data_type == "f" else None
        return Stored(float(value) if isinstance(value, int) else value, formula)

    return {
        sheet.title: {
            place: stored(sheet, place, cell) for place, cell in sheet._cells.items() if cell.value is not None
        }
        for sheet in typed.worksheets
    }
