"""Putting one whole sheet into a workbook."""

import io
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO

from bridge.cells.address import EVERY_CELL
from bridge.cells.notes import added_sheet, still_hidden
from bridge.cells.region import Region
from bridge.job import Job
from bridge.language import Text
from bridge.notes import Note, note
from bridge.ooxml.errors import NeedsPassword
from bridge.ooxml.package import Package, open_package
from bridge.ooxml.signatures import COMPOUND_FILE, ENCRYPTED_PACKAGE, ZIP
from bridge.workbook.assembly import COMPRESSION, assemble
from bridge.workbook.errors import UnsafeSheet, UnsafeWorkbook
from bridge.workbook.grid import Grid
from bridge.workbook.grid_rows import SheetCells
from bridge.workbook.old_texts import OldTexts
from bridge.workbook.reader import Book
from bridge.workbook.results import pivot_notes, write_with_results
from bridge.workbook.sheet_names import DEFAULT_SHEET, check_sheet_name, choose_sheet_to_write
from bridge.workbook.styles import Styles
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import BLANK, Worksheet, without_cells


def write_workbook(
    target: BinaryIO, grid: Grid, name: str, sheet: str | None, existing: Path | None, job: Job
) -> list[Note]:
    """A new workbook is a blank one with the sheet spliced in, so both come out alike."""
    if sheet is not None:
        check_sheet_name(sheet)
    with open_or_blank(existing, name, sheet or DEFAULT_SHEET) as package:
        book = Workbook(package, name)
        sheet, notes = choose_sheet_to_write(list(package.sheets()), sheet)
        if link := package.sheets().get(sheet):
            part, worksheet = link.part, _emptied(package, sheet)
            if existing:
                book.drop_calculation_chain()
                book.drop_links(part, book.link_targets(part))
                notes.append(
                    note(
                        "replaced_sheet",
                        "Replaced the cells of sheet {sheet}.",
                        "已替换工作表 {sheet} 的单元格。",
                        sheet=sheet,
                    )
                )
                notes += [*worksheet.clear(), *pivot_notes(package)]
        else:
            part, worksheet = book.add_sheet(sheet), Worksheet(sheet, BLANK, [])
            notes.append(added_sheet(sheet))
        if book.is_hidden(sheet):
            notes.append(still_hidden([sheet]))
        cells, replaced = SheetCells(grid, Styles(book.styles), is_1904=book.is_1904), Region()
        book.set_filter(sheet, cells.height, cells.width)
        replaced.add_area(sheet, EVERY_CELL)

        def draft(file: BinaryIO, level: int, old: OldTexts | None) -> Region:
            assemble(file, package, book, {part: worksheet.filled_with(cells)}, level, old)
            return replaced

        before = Book(package, existing, job) if existing and link else None
        if before and len(package.sheets()) > 1:
            notes += write_with_results(target, before, draft, OldTexts(before)).notes()
        else:
            draft(target, COMPRESSION, OldTexts(before) if before else None)
    return notes + cells.notes


def check_replaceable(existing: Path, sheet: str) -> None:
    """Raise what replacing the sheet would."""
    with open_package(existing, existing.name) as package:
        Workbook(package, existing.name)
        _emptied(package, sheet)


def _emptied(package: Package, sheet: str) -> Worksheet:
    if (link := package.sheets()[sheet]).kind != "worksheet":
        raise UnsafeSheet(sheet=sheet, reason=Text("it is not a sheet of cells", "它不是普通的工作表"))
    return Worksheet(sheet, without_cells(package, link.part), package.links(link.part))


def open_or_blank(existing: Path | None, name: str, first_sheet: str) -> AbstractContextManager[Package]:
    if existing:
        _check_is_zip(existing, name)
    return open_package(existing or _blank_workbook(first_sheet), name)


def _check_is_zip(existing: Path, name: str) -> None:
    with existing.open("rb") as file:
        signature = file.read(4)
    if signature == COMPOUND_FILE and ENCRYPTED_PACKAGE in existing.read_bytes():
        raise NeedsPassword(name=name)
    if signature != ZIP:
        raise UnsafeWorkbook(name=name, reason=Text("it is not an .xlsx workbook inside", "它实际上不是 .xlsx 工作簿"))


def _blank_workbook(sheet: str) -> BinaryIO:
    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    book.worksheets[0].title = sheet
    book.properties.creator = "Deskhand"
    book.save(file)
    return file
