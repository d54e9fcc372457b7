"""From a request to a changed workbook, with an account of its cells before and after."""

import heapq
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from bridge.cells.address import address
from bridge.cells.notes import still_hidden
from bridge.cells.region import Position, Region, rows_of
from bridge.cells.values import spell, with_format
from bridge.comparison.differences import Difference
from bridge.editing import errors, proof
from bridge.editing.copying import copy_note, copy_values
from bridge.editing.editor import Editor
from bridge.editing.request import Planner, Request
from bridge.job import Job
from bridge.language import Text
from bridge.notes import Note, Quote, listed, note
from bridge.ooxml.errors import Damaged
from bridge.ooxml.package import is_xlsx_inside, open_package
from bridge.tables.formats.detect import open_sheet
from bridge.workbook.reader import Book
from bridge.workbook.results import pivot_notes
from bridge.workspace.kinds import WORKBOOKS

MOST_LISTED = 200
_IN_PLACE = (".xlsx", ".xlsm")


@dataclass(frozen=True)
class Edited:
    sheet: str
    total_changed: int
    changed: list[Difference]
    recalculated: list[Difference]
    notes: list[Note]


def needs_a_copy(source: Path, copy: Path | None, job: Job) -> bool:
    """Raises unless the edit can go to `copy`, or without one, to the source itself."""
    suffix = source.suffix.lower()
    if suffix not in WORKBOOKS:
        raise errors.NotAWorkbook(name=source.name)
    if not source.stat().st_size:
        raise Damaged(name=source.name, reason=Text("it is empty", "文件是空的"))
    is_foreign = not is_xlsx_inside(source)
    if is_foreign:
        open_sheet(source, job)  # To say so if it is damaged or needs a password.
    if (is_foreign or suffix not in _IN_PLACE) and copy is None:
        raise errors.NeedsACopy(name=source.name, copy=f"{source.stem}{' (2)' * (suffix == '.xlsx')}.xlsx")
    wanted = ".xlsm" if suffix == ".xlsm" and not is_foreign else ".xlsx"
    if copy and copy.suffix.lower() != wanted:
        raise errors.WrongKindOfCopy(name=source.name, suffix=wanted)
    return is_foreign


def edit_copy(target: BinaryIO, source: Path, request: Request, job: Job) -> Edited:
    with tempfile.TemporaryDirectory() as folder:
        copy_values(source, copy := Path(folder, source.name), job)
        edited = edit(target, copy, request, job)
    edited.notes.insert(0, copy_note(source))
    return edited


def edit(target: BinaryIO, source: Path, request: Request, job: Job) -> Edited:
    """Write the changed workbook to `target`, which must be readable too. The source is only read."""
    with open_package(source, source.name) as package:
        editor = Editor(Book(package, source, job))
        planner = Planner(editor, request)
        planner.plan()
        recalculation = editor.write(target)
        with open_package(target, source.name) as written:
            after = Book(written, source, job)
            proof.check(after, editor, recalculation)
            changed = list(_differences(editor, after, editor.changed))
            followed = list(_differences(editor, after, recalculation.affected - editor.changed))
        notes = [*editor.notes, *_notes(editor, changed), *recalculation.notes()]
    total = len(editor.changed) - min(len(editor.changed), MOST_LISTED) + len(changed)
    return Edited(planner.sheet, total, changed, followed, notes)


def _differences(editor: Editor, after: Book, cells: Region) -> Iterator[Difference]:
    """Among the first of these cells, in reading order."""
    positions = list(islice((position for sheet in cells.sheets for position in _by_row(cells, sheet)), MOST_LISTED))
    origins = {position: origin for position in positions if (origin := _origin(editor, position))}
    old, new = dict(editor.book.read(Region(origins.values()))), dict(after.read(Region(positions)))
    old_formulas = editor.book.formulas_of(list(origins.values()))
    new_formulas = after.formulas_of(positions) if editor.book.has_formulas or editor.adds_formulas else {}
    for position in positions:
        was = origins.get(position, ("", 0, 0))
        values, formulas = (
            (old.get(was, ""), new.get(position, "")),
            (old_formulas.get(was), new_formulas.get(position)),
        )
        if len({repr(with_format(value, "")) for value in values}) > 1 or formulas[0] != formulas[1]:
            yield Difference(
                "recalculated" if formulas[0] and formulas[0] == formulas[1] else "changed",
                sheet=position[0],
                cell=address(*position[1:]),
                before=spell(values[0]),
                after=spell(values[1]),
                formula_before=formulas[0],
                formula_after=formulas[1],
            )


def _by_row(cells: Region, sheet: str) -> Iterator[Position]:
    def down(column: int, rows: int) -> Iterator[Position]:
        return ((sheet, row, column) for row in rows_of(rows))

    return heapq.merge(*(down(*each) for each in cells.columns(sheet).items()))


def _origin(editor: Editor, position: Position) -> Position | None:
    sheet, row, column = position
    insertion = editor.edits[sheet].insertion if sheet in editor.edits else None
    was = insertion.origin(row) if insertion else row
    return (sheet, was, column) if was and sheet not in editor.added else None


def _notes(editor: Editor, changed: list[Difference]) -> Iterator[Note]:
    if lost := [each for each in changed if each.formula_before and not each.formula_after]:
        formulas = listed(Quote(f"{each.cell} {each.formula_before}", "text") for each in lost)
        yield note(
            "overwritten", "Formulas were overwritten: {formulas}.", "以下公式已被覆盖：{formulas}。", formulas=formulas
        )
    if editor.changed and not changed and len(editor.changed) <= MOST_LISTED:
        yield note("unchanged", "The cells held these values already.", "这些单元格本来就是这些值。")
    if unfit := [place for sheet in editor.sheets.values() for place in sheet.kept_as_text]:
        en, zh = "Written as text, since a cell would alter it: {cells}.", "为免被单元格改变，已写为文本：{cells}。"
        yield note("as_text", en, zh, cells=listed(unfit))
    if hidden := [sheet for sheet in editor.sheets if editor.workbook.is_hidden(sheet)]:
        yield still_hidden(hidden)
    yield from pivot_notes(editor.book.package) if editor.changed else ()
