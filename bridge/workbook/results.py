"""Saving a changed workbook so that no formula keeps a result that the change has outdated."""

import tempfile
from collections.abc import Callable
from typing import IO

from bridge.calculation.recalculation import Recalculation, recalculate
from bridge.cells.region import Region, rows_of
from bridge.cells.values import NOT_CALCULATED, Cell
from bridge.notes import Note, note
from bridge.ooxml.editable import COMPRESSED, UNCOMPRESSED
from bridge.ooxml.package import open_package
from bridge.workbook.old_texts import OldTexts
from bridge.workbook.rows import Row, StoredCell, value_xml
from bridge.workbook.shared_strings import escaped
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import Worksheet
from bridge.workbook.writer import WorkbookWriter


def save_with_results(
    writer: WorkbookWriter,
    target: IO[bytes],
    before: Workbook,
    changed: Callable[[], Region],
    old_texts: OldTexts,
    *,
    adds_formulas: bool = False,
    level: int = COMPRESSED,
) -> Recalculation:
    """`changed` gives the cells that differ from `before`, which are known once the writer has saved a draft."""
    if not (adds_formulas or writer.source.has_formulas):
        writer.save(target, level, old_texts)
        return Recalculation(Region())
    with tempfile.TemporaryFile() as file:
        writer.save(file, UNCOMPRESSED)
        with open_package(file, before.path.name) as package:
            draft = Workbook(package, before.path, before.job)
            found, final = recalculate(before, draft, changed()), WorkbookWriter(draft)
            if found.affected:
                # Excel has the last word, should the engine ever be wrong.
                final.recalculate_on_load()
            stored = draft.read(found.affected, as_stored=True)
            same = Region(cell for cell, value in stored if _is_same(value, found.results.get(cell, NOT_CALCULATED)))
            stale = found.affected - same
            for sheet in stale.sheets:
                _store_results(final.worksheet(sheet), stale, found)
            final.save(target, level, old_texts)
    return found


def pivot_notes(workbook: Workbook) -> list[Note]:
    has_pivots = workbook.package.linked(workbook.part, "pivotCacheDefinition")
    en = "Pivot tables show their old figures until they are refreshed in Excel or WPS."
    return [note("old_pivots", en, "数据透视表仍是旧数字，需要在 Excel 或 WPS 中刷新。")] if has_pivots else []


def _is_same(stored: Cell, result: Cell) -> bool:
    return type(stored) is type(result) and stored == result


def _store_results(sheet: Worksheet, stale: Region, found: Recalculation) -> None:
    columns = stale.flags(sheet.name)

    def store(row: Row) -> None:
        for column, rows in columns.items():
            if rows[row.number : row.number + 1] == "1":
                result = found.results.get((sheet.name, row.number, column))
                row.cells.setdefault(column, StoredCell()).hold_result(*_result_xml(result))

    sheet.change_rows(rows_of(stale.rows(sheet.name)), store)


def _result_xml(result: Cell | None) -> tuple[str, str]:
    if isinstance(result, str):
        return f"<v>{escaped(result)}</v>", "str"
    return ("", "") if result is None else value_xml(result)
