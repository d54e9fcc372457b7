"""Formulas' results in a workbook: renewed when a change is saved, and filled in when one without them is read."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import partial
from typing import IO

from bridge.calculation.recalculation import Moves, Recalculation, calculate_missing, recalculate
from bridge.cells.address import Area
from bridge.cells.region import Position, Region, rows_of
from bridge.cells.values import NEWER_ERRORS, NOT_CALCULATED, Cell
from bridge.ooxml.editable import COMPRESSED, UNCOMPRESSED
from bridge.ooxml.escapes import escaped
from bridge.ooxml.package import open_package
from bridge.workbook.old_texts import OldTexts
from bridge.workbook.rows import Row, StoredCell, formula_xml, value_xml, with_rows_changed
from bridge.workbook.shared_strings import unescape_xml
from bridge.workbook.sheet_xml import DISTRUSTED, attributes_of, only_rows
from bridge.workbook.workbook import Workbook
from bridge.workbook.writer import WorkbookWriter
from bridge.workspace.file_status import stamp

_AWAITS_ITS_ARRAY = (
    '<f ca="1"/>'  # Excel's mark for a cell that an array formula fills. Without it, it would seem empty.
)
_LATELY_READ: dict[object, Recalculation] = {}


def save_with_results(
    writer: WorkbookWriter,
    target: IO[bytes],
    before: Workbook,
    changed: Callable[[], Region],
    old_texts: OldTexts,
    *,
    moves: Moves | None = None,
    adds_formulas: bool = False,
    level: int = COMPRESSED,
) -> Recalculation:
    """`changed` gives the cells that differ from `before`, which are known once the writer has saved a draft."""
    if not (adds_formulas or writer.source.has_formulas):
        writer.save(target, level, old_texts)
        return Recalculation()
    with tempfile.TemporaryFile() as file:
        writer.save(file, UNCOMPRESSED)
        with open_package(file, before.path.name) as package:
            draft = Workbook(package, before.path, before.job)
            found, final = recalculate(before, draft, changed(), moves), WorkbookWriter(draft)
            if found.affected:
                # Excel has the last word, should the engine ever be wrong.
                final.recalculate_on_load(results_hold=not has_doubtful_results(draft, found))
            same = Region(
                cell
                for cell, value in draft.stored(found.affected - (draft.without_results & Region(found.results)))
                if _is_same(value, storable(found, cell))
            )
            stale = (found.affected - same) | Region(found.spills)
            for name in stale.sheets:
                sheet = final.worksheet(name)
                sheet.rows = _rows_holding(sheet.rows, name, stale, found, partial(storable, found))
            for (name, *_), area in found.spills.items():
                final.worksheet(name).extend_dimension(area)
            final.save(target, level, old_texts)
    return found


def storable(found: Recalculation, position: Position) -> Cell:
    """Most programs can't read a file that has a newer error in it. Such a cell is calculated whenever it is read."""
    result = found.result(position)
    return NOT_CALCULATED if result in NEWER_ERRORS else result


def missing_results(workbook: Workbook) -> Recalculation:
    """For the formulas that were saved without a result. One question opens a file many times, so they are kept."""
    key = workbook.path, stamp(workbook.path), date.today()
    if (found := _LATELY_READ.get(key)) is None:
        found = calculate_missing(workbook)
        _LATELY_READ.clear()
        _LATELY_READ[key] = found
    return found


def with_results(chunks: Iterator[str], sheet: str, found: Recalculation) -> Iterator[str]:
    """A sheet's rows as they would read if these results were stored."""
    return _rows_holding(only_rows(chunks), sheet, found.affected, found, found.result)


def has_doubtful_results(workbook: Workbook, found: Recalculation) -> bool:
    """Whether any result is left that came from a program which asked Excel to calculate it again."""
    if not workbook.has_doubtful_results:
        return False
    runs = ((sheet, run) for sheet, formulas in workbook.formulas.items() for run in formulas.runs)
    return any(found.affected.rows_in(sheet, run.area).bit_count() < run.area.height for sheet, run in runs)


def _is_same(stored: Cell, result: Cell) -> bool:
    return type(stored) is type(result) and stored == result


def _rows_holding(
    rows: Iterable[str], sheet: str, cells: Region, found: Recalculation, result_of: Callable[[Position], Cell]
) -> Iterator[str]:
    columns, distrusted = cells.flags(sheet), set(found.distrusted)

    def store(row: Row) -> None:
        for column, wanted in columns.items():
            if wanted[row.number : row.number + 1] == "1":
                position = sheet, row.number, column
                cell = row.cells.setdefault(column, StoredCell())
                _store(cell, result_of(position), found.spills.get(position))
                if position in distrusted and DISTRUSTED not in cell.content and cell.content != _AWAITS_ITS_ARRAY:
                    cell.content = cell.content.replace("<f", f"<f{DISTRUSTED}", 1)

    return with_rows_changed(rows, rows_of(cells.rows(sheet)), store)


def _store(cell: StoredCell, result: Cell, spill: Area | None) -> None:
    element, metadata_id = cell.formula, cell.attributes.get("cm")
    formula = element[0] if element and element[0] != _AWAITS_ITS_ARRAY else ""
    if element and spill:
        formula = formula_xml(unescape_xml(element[2]), attributes_of(element[1]) | {"ref": str(spill)})
    if result == NOT_CALCULATED:
        cell.hold(formula or _AWAITS_ITS_ARRAY)
    elif isinstance(result, str) and (formula or result):
        cell.hold(f"{formula}<v>{escaped(result)}</v>", "str")
    else:
        value, kind = value_xml(result)
        cell.hold(formula + value, kind)
    if metadata_id:
        cell.mark_dynamic(metadata_id)
