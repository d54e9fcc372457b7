"""Sheets with what a user's would have besides values: results of formulas, formats, indents and outline levels."""

import io
from dataclasses import dataclass
from datetime import date, datetime

import xlsxwriter


@dataclass(frozen=True)
class Cell:
    value: object
    formula: str = ""
    format: str = ""
    indent: int = 0
    outline: int = 0
    """Of its row."""


def sheet_of(*rows, merges=()):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet("Data")
        for cells in merges:
            sheet.merge_range(cells, "")
        for row, cells in enumerate(rows):
            for column, given in enumerate(cells):
                cell = given if isinstance(given, Cell) else Cell(given)
                usual = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss"}.get(type(cell.value), "General")
                look = book.add_format({"num_format": cell.format or usual, "indent": cell.indent})
                if cell.outline:
                    sheet.set_row(row, options={"level": cell.outline})
                if cell.formula:
                    sheet.write_formula(row, column, cell.formula, look, cell.value)
                elif cell.value not in (None, ""):
                    sheet.write(row, column, cell.value, look)
    return file.getvalue()


def text_of(*lines):
    """A CSV file, from lines or from one text with | between them."""
    return "".join(f"{line}\n" for each in lines for line in each.split("|"))
