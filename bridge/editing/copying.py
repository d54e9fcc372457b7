"""An .xlsx with the values of a workbook whose own format can't be changed in place."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from bridge.editing.editor import Editor
from bridge.job import Job
from bridge.notes import Note, note
from bridge.tables.formats.detect import open_sheet
from bridge.workbook.reader import Book
from bridge.workbook.sheet_names import legal_sheet_name
from bridge.workbook.splice import open_or_blank


def copy_note(source: Path) -> Note:
    en = "This is a copy of {name} with its values, number formats and merged cells, but no formulas, looks or charts."
    return note(
        "copy", en, "这是 {name} 的副本，只含值、数字格式和合并单元格，不含公式、样式和图表。", name=source.name
    )


def copy_values(source: Path, copy: Path, job: Job) -> None:
    originals: dict[str, str | None] = {}
    names: Sequence[str | None] = open_sheet(source, job).siblings
    for name in names or [None]:
        originals[legal_sheet_name(name or "", originals, "Sheet1")] = name
    with open_or_blank(None, source.name, next(iter(originals))) as package, copy.open("wb") as target:
        editor = Editor(Book(package, source, job))
        for name, original in originals.items():
            sheet, edits = (
                open_sheet(source, job, original),
                editor.edits[editor.sheet(name, may_add=True, is_new=True)],
            )
            with closing(sheet.rows()) as rows:
                for row, cells in enumerate(rows, 1):
                    for column, cell in enumerate(cells, 1):
                        if cell != "":
                            edits.put(row, column, [[cell]])
            edits.merges += sheet.merges
            edits.keeps_text = True
            edits.fit_columns()
        editor.write(target)
