"""Saving a grid as one whole sheet of a workbook, whose other sheets stay as they are."""

from pathlib import Path
from typing import BinaryIO

from bridge.cells.address import EVERY_CELL
from bridge.cells.notes import added_sheet, still_hidden
from bridge.cells.region import Region
from bridge.job import Job
from bridge.notes import Note, note
from bridge.workbook.grid import Grid
from bridge.workbook.grid_sheet import clear_sheet, fill_sheet
from bridge.workbook.old_texts import OldTexts
from bridge.workbook.results import pivot_notes, save_with_results
from bridge.workbook.sheet_names import DEFAULT_SHEET, check_sheet_name, choose_sheet_to_write
from bridge.workbook.workbook import open_workbook
from bridge.workbook.writer import WorkbookWriter, open_writer


def write_workbook(
    target: BinaryIO, grid: Grid, name: str, sheet: str | None, existing: Path | None, job: Job
) -> list[Note]:
    """A new workbook is a blank one whose sheet is filled, so both come out alike."""
    if sheet is not None:
        check_sheet_name(sheet)
    with open_writer(existing, name, sheet or DEFAULT_SHEET, job) as writer:
        source = writer.source
        sheet, notes = choose_sheet_to_write(list(source.sheets), sheet)
        is_replaced = existing is not None and sheet in source.sheets
        if is_replaced:
            en, zh = "Replaced the cells of sheet {sheet}.", "已替换工作表 {sheet} 的单元格。"
            notes += [note("replaced_sheet", en, zh, sheet=sheet), *clear_sheet(writer, sheet), *pivot_notes(source)]
        elif existing:
            writer.add_sheet(sheet)
            notes.append(added_sheet(sheet))
        if sheet in source.hidden_sheets:
            notes.append(still_hidden([sheet]))
        rows = fill_sheet(writer, sheet, grid)
        if not is_replaced:
            writer.save(target)
        elif len(source.sheets) == 1:  # No formula is left to depend on the old cells.
            writer.save(target, old_texts=OldTexts(source))
        else:
            replaced = Region.of_area(sheet, EVERY_CELL)
            notes += save_with_results(writer, target, source, lambda: replaced, OldTexts(source)).notes()
    return notes + rows.notes()


def check_replaceable(existing: Path, sheet: str) -> None:
    """Raise what replacing the sheet would."""
    with open_workbook(existing) as workbook:
        clear_sheet(WorkbookWriter(workbook), sheet)
