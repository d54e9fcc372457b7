"""Workbooks and CSV files as each other."""

import re
from contextlib import closing
from datetime import date
from io import BytesIO
from pathlib import Path

from bridge.cells.dates import from_iso
from bridge.cells.values import EXACT_DIGITS, Cell, as_text, with_format
from bridge.conversion import errors
from bridge.editing.xlsx_copy import copy_as_xlsx, copy_values
from bridge.export.csv_file import ALTERED_BY_EXCEL, write_csv
from bridge.job import Job
from bridge.notes import Note, note
from bridge.tables.formats.detect import open_sheet
from bridge.workbook.grid import Grid

TEXT_TABLES = (".csv", ".tsv")

_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,2}(?P<groups>(?:,\d{3})+)|[1-9]\d*)(?:\.(?P<decimals>\d+))?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def save_as_xlsx(source: Path, copy: Path, job: Job) -> list[Note]:
    """A CSV file's plain numbers and days become real ones, except in a column of codes. They read as they did."""
    sheet = open_sheet(source, job)  # It refuses a file that has a password, or is no table.
    if source.suffix.lower() not in TEXT_TABLES:
        return copy_as_xlsx(source, copy, job)
    with closing(sheet.rows()) as rows:
        codes = {at for row in rows for at, cell in enumerate(row, 1) if ALTERED_BY_EXCEL.fullmatch(str(cell))}
    copy_values(source, copy, job, lambda cell, column: cell if column in codes else _typed(cell))
    return []


def as_csv(source: Path, sheet_name: str | None, job: Job) -> tuple[bytes, list[Note]]:
    sheet = open_sheet(source, job, sheet_name)
    with closing(sheet.rows()) as found:
        rows = list(found)
    if not (width := max(map(len, rows), default=0)):
        raise errors.NothingToPrint(name=source.name)
    first, *others = ([*row, *[""] * (width - len(row))] for row in rows)
    notes = [*sheet.notes, *write_csv(file := BytesIO(), Grid(list(map(as_text, first)), others))]
    if len(sheet.siblings) > 1 and not sheet_name:
        en, zh = "A CSV file holds one sheet. This is {sheet}.", "CSV 文件只能存放一个工作表，这是 {sheet}。"
        notes.append(note("one_sheet", en, zh, sheet=sheet.name))
    return file.getvalue(), notes


def _typed(cell: Cell) -> Cell:
    text = str(cell)
    if _DAY.fullmatch(text) and isinstance(day := from_iso(text), date):
        return day
    if not (number := _NUMBER.fullmatch(text)) or sum(map(str.isdigit, text)) > EXACT_DIGITS:
        return cell
    code = ("#,##0" if number["groups"] else "0") + (f".{'0' * len(number['decimals'])}" if number["decimals"] else "")
    return with_format(float(text.replace(",", "")), code)
