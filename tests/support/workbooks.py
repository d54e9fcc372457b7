"""Workbooks made by openpyxl, which shares no code with Deskhand's reader."""

import io

import openpyxl


def workbook_of(rows=None, /, **sheets):
    """The bytes of a workbook with `rows` on its one sheet, Data, or with a sheet for each keyword."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, content in (sheets or {"Data": rows}).items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def dressed(rows, change):
    """With `change` made to its one sheet. A formula that is given with its result is stored without."""
    content = workbook_of([[cell[0] if isinstance(cell, tuple) else cell for cell in row] for row in rows])
    book, file = openpyxl.load_workbook(io.BytesIO(content)), io.BytesIO()
    change(book.active)
    book.save(file)
    return file.getvalue()
