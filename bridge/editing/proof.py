"""Reading a changed workbook back, before it may replace the file."""

from collections.abc import Collection
from xml.parsers import expat

from bridge.calculation.recalculation import Recalculation
from bridge.cells.address import Area, address
from bridge.cells.region import Position
from bridge.cells.values import NOT_CALCULATED, Cell
from bridge.editing.editor import Editor
from bridge.editing.edits import Formula
from bridge.editing.errors import DidNotReadBack
from bridge.workbook.looks import NUMBER
from bridge.workbook.reader import Book

_CHUNK_BYTES = 2**20


def check(after: Book, editor: Editor, recalculation: Recalculation) -> None:
    if where := _faulty_part(after, editor) or _faulty_cell(after, editor, recalculation):
        raise DidNotReadBack(name=after.path.name, where=where)


def _faulty_part(after: Book, editor: Editor) -> str | None:
    """Every part is still there, and each that differs is well-formed XML."""
    old, new = (
        {entry.filename: entry.CRC for entry in book.package.archive.infolist()} for book in (editor.book, after)
    )
    for name in old.keys() - new.keys() - editor.workbook.dropped:
        return name
    for name in (name for name, checksum in new.items() if checksum != old.get(name)):
        parser = expat.ParserCreate(namespace_separator=" ")
        try:
            with after.package.archive.open(name) as part:
                while chunk := part.read(_CHUNK_BYTES):
                    after.job.check()
                    parser.Parse(chunk)
            parser.Parse(b"", True)
        except expat.ExpatError:
            return name
    return None


def _faulty_cell(after: Book, editor: Editor, recalculation: Recalculation) -> str | None:
    for name, sheet in editor.sheets.items():
        formulas = {cell: content.text for cell, content in sheet.written.items() if isinstance(content, Formula)}
        for row, column, text in after.formulas[name].within(_around(formulas)) if formulas else ():
            if formulas.get((row, column)) == text:
                del formulas[row, column]
        for cell in formulas:
            return _name((name, *cell))

    def intended(position: Position) -> Cell:
        content = editor.sheets[position[0]].written.get(position[1:]) if position[0] in editor.sheets else None
        if content is None or isinstance(content, Formula):
            return recalculation.results.get(position, NOT_CALCULATED)
        return float(content) if isinstance(content, NUMBER) and not isinstance(content, bool) else content

    cells, seen = editor.changed | recalculation.affected, set[Position]()
    for position, value in after.read(cells, as_stored=True):
        if value == intended(position):
            seen.add(position)
        else:
            return _name(position)
    return next((_name(position) for position in cells if position not in seen and intended(position) != ""), None)


def _around(cells: Collection[tuple[int, int]]) -> Area:
    rows, columns = zip(*cells, strict=True)
    return Area(min(rows), min(columns), max(rows), max(columns))


def _name(position: Position) -> str:
    return f"{position[0]}!{address(*position[1:])}"
