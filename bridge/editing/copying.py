"""A workbook whose own format can't be changed in place is edited as an .xlsx copy of its values."""

from collections.abc import Sequence
from contextlib import closing
from io import BytesIO
from pathlib import Path

from bridge.job import Job
from bridge.notes import Note, note
from bridge.tables.formats.detect import open_sheet
from bridge.tables.sheet import Sheet
from bridge.workbook.changes import LiteralText, SheetChanges
from bridge.workbook.editor import open_editor
from bridge.workbook.sheet_names import legal_sheet_name
from bridge.workbook.writer import blank_workbook


def copy_note(source: Path) -> Note:
    en = "This is a copy of {name} with its values, number formats and merged cells, but no formulas, looks or charts."
    zh = "这是 {name} 的副本，只含值、数字格式和合并单元格，不含公式、样式和图表。"
    return note("copy", en, zh, name=source.name)


def copy_values(source: Path, copy: Path, job: Job) -> None:
    originals: dict[str, str | None] = {}
    names: Sequence[str | None] = open_sheet(source, job).siblings
    for name in names or [None]:
        originals[legal_sheet_name(name or "", originals, "Sheet1")] = name
    copy.write_bytes(blank_workbook(next(iter(originals))))
    with open_editor(copy, job) as editor:
        for name, original in originals.items():
            if name not in editor.workbook.sheets:
                editor.add_sheet(name)
            _copy_sheet(open_sheet(source, job, original), editor.changes[name])
        editor.save(filled := BytesIO())
    copy.write_bytes(filled.getvalue())


def _copy_sheet(sheet: Sheet, changes: SheetChanges) -> None:
    with closing(sheet.rows()) as rows:
        for row, cells in enumerate(rows, 1):
            for column, cell in enumerate(cells, 1):
                if cell != "":
                    changes.put(row, column, [[LiteralText(cell) if isinstance(cell, str) else cell]])
    changes.merges += sheet.merges
    changes.fits_columns = True
