"""Writing a changed workbook so that no formula keeps a result that the change has outdated."""

import tempfile
from collections.abc import Callable, Iterator
from typing import BinaryIO

from bridge.calculation.recalculation import Recalculation, recalculate
from bridge.cells.region import Region, rows_of
from bridge.cells.values import NOT_CALCULATED, Cell
from bridge.notes import Note, note
from bridge.ooxml.package import Package, open_package
from bridge.workbook.assembly import COMPRESSION, UNCOMPRESSED, assemble
from bridge.workbook.frame import Frame
from bridge.workbook.old_texts import OldTexts
from bridge.workbook.reader import Book
from bridge.workbook.rows import Row, StoredCell, only_rows, with_rows_changed
from bridge.workbook.storing import escaped, value_xml
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import without_cells

Draft = Callable[[BinaryIO, int, OldTexts | None], Region]
"""Writes the changed workbook at a level of compression, and gives the cells that changed."""


def write_with_results(
    target: BinaryIO, before: Book, draft: Draft, old: OldTexts, *, adds_formulas: bool = False
) -> Recalculation:
    if not (adds_formulas or before.has_formulas):
        draft(target, COMPRESSION, old)
        return Recalculation(Region())
    with tempfile.TemporaryFile() as file:
        changed = draft(file, UNCOMPRESSED, None)
        with open_package(file, before.path.name) as package:
            after, workbook = Book(package, before.path, before.job), Workbook(package, before.path.name)
            found = recalculate(before, after, changed)
            if found.affected:
                # Excel has the last word, should the engine ever be wrong.
                workbook.recalculate_on_load()
            stored = after.read(found.affected, as_stored=True)
            same = Region(
                position for position, value in stored if _is_same(value, found.results.get(position, NOT_CALCULATED))
            )
            stale = found.affected - same
            sheets = {after.parts[sheet]: _with_results(after, sheet, stale, found) for sheet in stale.sheets}
            assemble(target, package, workbook, sheets, old=old)
    return found


def pivot_notes(package: Package) -> list[Note]:
    has_pivots = package.linked(package.workbook, "pivotCacheDefinition")
    en = "Pivot tables show their old figures until they are refreshed in Excel or WPS."
    return [note("old_pivots", en, "数据透视表仍是旧数字，需要在 Excel 或 WPS 中刷新。")] if has_pivots else []


def _is_same(stored: Cell, result: Cell) -> bool:
    return type(stored) is type(result) and stored == result


def _with_results(book: Book, sheet: str, stale: Region, found: Recalculation) -> Iterator[bytes]:
    columns = stale.flags(sheet)

    def store(row: Row) -> None:
        for column, rows in columns.items():
            if rows[row.number : row.number + 1] == "1":
                result = found.results.get((sheet, row.number, column))
                row.cells.setdefault(column, StoredCell()).hold_result(*_result_xml(result))

    frame = Frame(without_cells(book.package, book.parts[sheet]))
    return frame.with_rows(with_rows_changed(only_rows(book.chunks(sheet)), rows_of(stale.rows(sheet)), store))


def _result_xml(result: Cell | None) -> tuple[str, str]:
    if isinstance(result, str):
        return f"<v>{escaped(result)}</v>", "str"
    return ("", "") if result is None else value_xml(result)
