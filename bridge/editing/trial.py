"""What a formula gives in a workbook, found on a draft that is thrown away."""

from dataclasses import dataclass

from bridge.cells.address import Area, address
from bridge.cells.region import Region
from bridge.cells.values import NOT_CALCULATED, Value, spell
from bridge.editing.context import EditContext
from bridge.editing.errors import NoFormulasHere
from bridge.editing.inputs import Inputs
from bridge.editing.steps.cells import SetCells
from bridge.job import Job
from bridge.notes import Note, note
from bridge.ooxml import xml
from bridge.workbook.editor import open_editor
from bridge.workbook.workbook import is_xlsx_inside
from bridge.workspace.folder import Place

MOST_ROWS, MOST_COLUMNS = 200, 50
_FAR_COLUMN = 10_000  # With room to spill.


@dataclass(frozen=True)
class Trial:
    sheet: str
    values: list[list[Value]]
    """The first rows and columns of the result."""
    height: int
    width: int
    notes: list[Note]


def try_out(file: Place, formula: str, sheet: str | None, cells: str | None, job: Job) -> Trial:
    if not is_xlsx_inside(file.path):
        raise NoFormulasHere(name=file.path.name)
    with open_editor(file.path, job) as editor:
        edit = EditContext(editor, Inputs(file, job))
        edit.sheet = edit.choose_sheet(sheet)
        cells = cells or address(editor.workbook.formulas[edit.sheet].last_row + 2, _FAR_COLUMN)
        sheet, area = edit.place(cells)
        xml.remove(editor.writer.worksheet(sheet).find("sheetProtection"))
        SetCells(action="set_cells", cells={cells: {"formula": formula}}).apply(edit)
        editor.write_draft()
        found = editor.recalculation
        if area.is_one_cell:
            area = found.spills.get((sheet, area.top, area.left), area)
        rows = range(area.top, area.bottom + 1)[:MOST_ROWS]
        columns = range(area.left, area.right + 1)[:MOST_COLUMNS]
        # Read back, so that a result in a cell with a date's format is a date.
        shown = dict(editor.workbook.read(Region.of_area(sheet, Area(rows[0], columns[0], rows[-1], columns[-1]))))

    def value(row: int, column: int) -> Value:
        cell = shown.get((sheet, row, column), "")
        return spell(found.result((sheet, row, column)) if cell == NOT_CALCULATED else cell)

    values = [[value(row, column) for column in columns] for row in rows]
    is_incomplete = any(NOT_CALCULATED.text in row for row in values)
    en, zh = "Not calculated: it, or a formula that it rests on, {cause}.", "未能计算：此公式或其引用的公式{cause}。"
    notes = [note("not_calculated", en, zh, cause=cause) for cause in found.failures if is_incomplete]
    return Trial(sheet, values, area.height, area.width, notes)
