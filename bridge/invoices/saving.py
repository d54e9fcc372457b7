"""Saving a ledger as a workbook of its own, as one sheet of another workbook, or as a CSV file."""

from collections.abc import Mapping
from functools import partial
from typing import BinaryIO

from bridge.export.destination import Destination
from bridge.export.existing import scope_of_table, sheets_of
from bridge.export.write import is_csv, write_grid
from bridge.export.xlsx_file import write_workbook
from bridge.invoices.ledger import Ledger
from bridge.invoices.sheets import INVOICES, further_sheets, invoices_sheet
from bridge.job import Job
from bridge.language import Language
from bridge.notes import Note, note
from bridge.protocol.views import TextView
from bridge.workbook.grid import Grid
from bridge.workspace.actions import Write
from bridge.workspace.folder import Place


def saving(ledger: Ledger, to: Destination, language: Language, job: Job) -> Write[list[Note]]:
    """Of a workbook that is not an earlier ledger, no sheet is replaced unless it is named."""
    file, sheet = to.file, to.sheet or INVOICES[language]
    invoices = invoices_sheet(ledger, language, has_total=not is_csv(file.name))
    grids: dict[str | None, Grid] = {sheet: invoices, **further_sheets(ledger, language)}
    present = sheets_of(file) if file.exists else []
    shown = TextView(text="\n".join(entry.first.source for entry in ledger.entries))
    if to.sheet or is_csv(file.name) or (present and not (sheet in present and grids.keys() >= set(present))):
        named = to.sheet if is_csv(file.name) else sheet
        return Write(
            file, partial(_fill_sheet, file, named, invoices, job), shown, scope=scope_of_table(file, named, None)
        )
    return Write(file, partial(_fill_workbook, file, grids, job), shown)


def _fill_sheet(file: Place, sheet: str | None, grid: Grid, job: Job, target: BinaryIO) -> list[Note]:
    existing = file.path if file.exists else None
    en = "Only the invoices were saved. A workbook of their own also gets their lines, and the files not counted."
    alone = note("alone", en, "只保存了台账。另存为单独的工作簿时，还会有发票明细和未计入的文件。")
    return [*write_grid(target, grid, name=file.path.name, sheet=sheet, existing=existing, job=job), alone]


def _fill_workbook(file: Place, grids: Mapping[str | None, Grid], job: Job, target: BinaryIO) -> list[Note]:
    existing = file.path if file.exists and file.path.stat().st_size else None
    en = "The ledger prints on A4 up to its column of what to check. Those of items and files are not printed."
    printing = note("printing", en, "台账按 A4 打印到“待核对”列为止，项目和文件各列不打印。")
    return [*write_workbook(target, grids, file.path.name, existing, job), printing]
