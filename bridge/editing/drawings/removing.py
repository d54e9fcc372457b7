"""Removing a chart or a picture from a sheet."""

from bridge.cells.address import EVERY_CELL
from bridge.editing.context import EditContext
from bridge.editing.drawings.errors import NoSuchDrawing
from bridge.editing.drawings.surface import Surface
from bridge.language import Text
from bridge.notes import Phrase, cell_text, joined, listed, note, phrase, quoted
from bridge.workbook.drawings import Drawing, remove_drawing


def remove(edit: EditContext, kind: str, name: str | None, at: str | None) -> None:
    """A range means all that reach into it. Otherwise only one may fit."""
    sheet, cells = edit.place(at) if at else (edit.sheet, EVERY_CELL)
    surface = Surface(edit, sheet)

    def label(drawing: Drawing) -> Phrase:
        words = joined([cell_text(drawing.name), *([quoted(drawing.title)] if drawing.title else [])])
        return phrase("{words} ({cells})", "{words}（{cells}）", words=words, cells=surface.cells(drawing.box))

    every = [each for each in surface.drawings if each.kind == kind]
    named = [each for each in every if not name or name.casefold() in (each.name.casefold(), each.title.casefold())]
    meant = [each for each in named if surface.cells(each.box).overlaps(cells)]
    if not meant or (meant[1:] and (not at or cells.is_one_cell)):
        raise NoSuchDrawing(sheet=sheet, drawings=listed(map(label, every), 20) if every else Text("none", "无"))
    for each in meant:
        remove_drawing(surface.writer.package, surface.sheet, each)
    edit.notes.append(note("removed", "Removed {drawings}.", "已删除 {drawings}。", drawings=listed(map(label, meant))))
