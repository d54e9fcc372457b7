"""Saving grids as whole sheets of a workbook, whose other sheets stay as they are."""

from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from bridge.cells.address import EVERY_CELL
from bridge.cells.notes import added_sheet, still_hidden
from bridge.cells.region import Region
from bridge.job import Job
from bridge.notes import Note, note
from bridge.workbook.grid import Grid
from bridge.workbook.grid_sheet import GridRows, clear_sheet, fill_sheet
from bridge.workbook.old_texts import OldTexts
from bridge.workbook.pivot_parts import leave_readers_to_excel
from bridge.workbook.results import save_with_results
from bridge.workbook.sheet_names import DEFAULT_SHEET, check_sheet_name, choose_sheet_to_write
from bridge.workbook.workbook import open_workbook
from bridge.workbook.writer import WorkbookWriter, open_writer


def write_workbook(
    target: BinaryIO, grids: Mapping[str | None, Grid], name: str, existing: Path | None, job: Job
) -> list[Note]:
    """`grids` are by sheet, and are read in order. A new workbook is a blank one that is filled."""
    for named in (each for each in grids if each is not None):
        check_sheet_name(named)
    with open_writer(existing, name, next(iter(grids)) or DEFAULT_SHEET, job) as writer:
        source, notes, filled, replaced = writer.source, list[Note](), list[GridRows](), Region()
        for wanted, grid in grids.items():
            sheet, on_the_choice = choose_sheet_to_write(list(source.sheets), wanted)
            notes += on_the_choice
            if sheet not in source.sheets:
                writer.add_sheet(sheet)
                notes += [added_sheet(sheet)] if existing and len(grids) == 1 else []
            elif existing:
                notes += empty_sheet(writer, sheet)
                replaced.add_area(sheet, EVERY_CELL)
            filled.append(fill_sheet(writer, sheet, grid))
        if not existing and any(grid.total_label for grid in grids.values()):
            writer.recalculate_on_load(results_hold=True)
        notes += save_replacing(writer, target, replaced)
    return notes + [each for rows in filled for each in rows.notes()]


def empty_sheet(writer: WorkbookWriter, sheet: str) -> list[Note]:
    """For new cells. What refers to the sheet stays, and will read those."""
    en, zh = "Replaced the cells of sheet {sheet}.", "已替换工作表 {sheet} 的单元格。"
    notes = [note("replaced_sheet", en, zh, sheet=sheet), *clear_sheet(writer, sheet)]
    notes += leave_readers_to_excel(writer.package, writer.source, sheet)
    return [*notes, still_hidden([sheet])] if sheet in writer.source.hidden_sheets else notes


def save_replacing(writer: WorkbookWriter, target: BinaryIO, replaced: Region) -> list[Note]:
    """With new results for the formulas that read the replaced cells, and without those cells' texts."""
    source = writer.source
    if not replaced.sheets:
        writer.save(target)
    elif len(source.sheets) == len(replaced.sheets):  # No formula is left to depend on the old cells.
        writer.save(target, old_texts=OldTexts(source))
    else:
        return save_with_results(writer, target, source, lambda: replaced, OldTexts(source)).notes()
    return []


def check_replaceable(existing: Path, sheet: str) -> None:
    """Raise what replacing the sheet would."""
    with open_workbook(existing) as workbook:
        clear_sheet(WorkbookWriter(workbook), sheet)
