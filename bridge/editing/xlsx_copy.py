"""A workbook whose own format can't be changed in place is edited as an .xlsx copy."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from io import BytesIO
from pathlib import Path

from bridge.cells.notes import first_cells
from bridge.cells.values import Cell
from bridge.job import Job
from bridge.notes import Note, listed, note, warning
from bridge.passwords.unlocking import unlocked
from bridge.signatures import COMPOUND_FILE
from bridge.tables.formats.detect import open_sheet
from bridge.tables.sheet import Sheet
from bridge.workbook.changes import LiteralText, SheetChanges
from bridge.workbook.editor import open_editor
from bridge.workbook.sheet_names import legal_sheet_name
from bridge.workbook.sheets.tabs import hide_sheet
from bridge.workbook.writer import blank_workbook
from bridge.workbook.xls.convert import Losses, convert_xls

_BARE_XLS = b"\x09\x08"  # Some programs write the records without the container around them.

Typing = Callable[[Cell, int], Cell]
"""What is written for a cell, given its column."""


def copy_as_xlsx(source: Path, copy: Path, job: Job) -> list[Note]:
    """Of a file that `open_sheet` can read. The notes say what the copy has and lacks."""
    with unlocked(source).open("rb") as file, copy.open("w+b") as target:
        if file.read(4).startswith((COMPOUND_FILE, _BARE_XLS)) and (losses := convert_xls(source, target, job)):
            return list(_notes_on(losses, source.name))
    copy_values(source, copy, job)
    en = "This is a copy of {name} with its values, number formats and merged cells, but no formulas, looks or charts."
    zh = "这是 {name} 的副本，只含值、数字格式和合并单元格，不含公式、样式和图表。"
    return [note("copy", en, zh, name=source.name)]


def _notes_on(losses: Losses, name: str) -> Iterator[Note]:
    en, zh = "This is a copy of {name} with its formats and formulas.", "这是 {name} 的副本，保留了格式和公式。"
    yield note("copy", en, zh, name=name)
    if losses.formulas:
        en = "These cells hold values, since their formulas, such as links to other files, can't be copied: {cells}."
        zh = "以下公式无法转换（例如引用了其他文件），单元格中只保留了值：{cells}。"
        yield warning("copied_as_values", en, zh, cells=first_cells(losses.formulas))
    if losses.names:
        en, zh = "These names could not be carried over: {names}.", "以下名称无法转换：{names}。"
        yield note("names_not_copied", en, zh, names=listed(losses.names))
    if losses.features:
        en, zh = "Not carried over from {name}: {things}.", "{name} 中的以下内容未能保留：{things}。"
        yield warning("not_copied", en, zh, name=name, things=listed(dict.fromkeys(losses.features), 20))


def copy_values(source: Path, copy: Path, job: Job, typed: Typing = lambda cell, column: cell) -> None:
    originals: dict[str, str | None] = {}
    names: Sequence[str | None] = open_sheet(source, job).siblings
    for name in names or [None]:
        originals[legal_sheet_name(name or "", originals, "Sheet1")] = name
    copy.write_bytes(blank_workbook(next(iter(originals))))
    hidden: list[str] = []
    with open_editor(copy, job) as editor:
        for name, original in originals.items():
            if name not in editor.workbook.sheets:
                editor.add_sheet(name)
            _copy_sheet(sheet := open_sheet(source, job, original), editor.changes[name], typed)
            for column in sheet.hidden_columns:
                editor.writer.worksheet(name).columns(column, column)[0].set("hidden", "1")
            hidden += [name] if sheet.is_hidden else []
        for name in hidden[: len(originals) - 1]:
            hide_sheet(editor.writer, name)
        editor.save(filled := BytesIO())
    copy.write_bytes(filled.getvalue())


def _copy_sheet(sheet: Sheet, changes: SheetChanges, typed: Typing) -> None:
    with closing(sheet.rows()) as rows:
        for row, cells in enumerate(rows, 1):
            for column, found in enumerate(cells, 1):
                if (cell := typed(found, column)) != "":
                    changes.put(row, column, [[LiteralText(cell) if isinstance(cell, str) else cell]])
    changes.merges += sheet.merges
    changes.fits_columns = True
