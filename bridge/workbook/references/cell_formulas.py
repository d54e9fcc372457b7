"""The formulas in cells: their new texts, and which of them must be calculated again."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from bridge.cells.address import EVERY_CELL, Area, column_letters, column_number
from bridge.cells.region import Region
from bridge.formulas.cell_move import CellMove
from bridge.formulas.relocation import Relocation, is_newly_broken
from bridge.formulas.runs import WHAT_IF_TABLE, Run, SheetFormulas
from bridge.formulas.shapes import Shapes
from bridge.formulas.shift import Shift
from bridge.formulas.syntax import MalformedFormula, parse
from bridge.formulas.tokens import filler, is_relative, spelled, tokens_of
from bridge.workbook.references.rewrite import Rewrite
from bridge.workbook.rows import formula_xml
from bridge.workbook.shared_strings import unescape_xml
from bridge.workbook.sheet_xml import FORMULA_CELL, attributes_of
from bridge.workbook.workbook import Workbook

_PLACES = ("ref", "r1", "r2")  # The cells of an array formula, and the inputs of a what-if table.


def rewrite_all(rewrite: Rewrite) -> None:
    for sheet, formulas in rewrite.writer.source.formulas.items():
        if formulas.runs and rewrite.relocation.sheet_name(sheet):
            _SheetRewrite(rewrite, sheet, formulas).apply()


def altered_formulas(workbook: Workbook, relocation: Relocation) -> Region:
    """Those whose results may change, at their old addresses."""
    relative_names = {name for (_, name), text in workbook.names.defined.items() if is_relative(text)}

    def rows_of(sheet: str, run: Run) -> Iterable[int]:
        workbook.job.check()
        readings = list(_readings(workbook, sheet, run))
        if isinstance(relocation, CellMove) and _depends_on_its_place(readings, sheet, relocation, relative_names):
            return _rows_of(run)
        return {row for each in readings for row in _altered_rows(each, sheet, relocation)}

    runs = ((sheet, run) for sheet, formulas in workbook.formulas.items() for run in formulas.runs)
    return Region((sheet, row, run.column) for sheet, run in runs for row in rows_of(sheet, run))


def _altered_rows(run: Run, sheet: str, relocation: Relocation) -> Iterable[int]:
    if run.top < run.bottom and relocation.treats_alike(run, sheet):
        row = _first_left(run, sheet, relocation)
        return _rows_of(run) if row and relocation.alters(tokens_of(run.at(row)), sheet) else ()
    return (row for row in _rows_of(run) if relocation.alters(tokens_of(run.at(row)), sheet))


def _depends_on_its_place(readings: list[Run], sheet: str, move: CellMove, relative_names: set[str]) -> bool:
    """What stands in the way of a spill may go, and a relative name means whatever is then at that distance."""
    if readings[0].kind == "dynamic" and sheet == move.sheet and move.disturbs(readings[0].array or EVERY_CELL):
        return True
    if readings[0].kind == "plain" and _picks_by_its_place(readings[-1], sheet, move):
        return True
    tokens = [token for run in readings for token in tokens_of(run.text)] if relative_names else []
    has_relative_name = any(token.kind == "name" and token.text.lower() in relative_names for token in tokens)
    return has_relative_name and any(token.is_on(move.sheet, sheet) for token in tokens)


def _picks_by_its_place(run: Run, sheet: str, move: CellMove) -> bool:
    """Where one value is wanted, a range gives that in the formula's own row or column, and the two may move apart."""
    tokens = tokens_of(run.text) if ":" in run.text else []
    are_on_it = {token.is_on(move.sheet, sheet) for token in tokens if token.kind == "area" and ":" in token.text}
    moves_as_one = isinstance(move, Shift) and move.moves_whole_lines
    is_on_it = sheet == move.sheet
    if not any(each != is_on_it or (each and not moves_as_one) for each in are_on_it):
        return False
    try:
        return Shapes(tree := parse(tokens)).with_intersections() != tree
    except MalformedFormula:
        return False


class _SheetRewrite:
    def __init__(self, rewrite: Rewrite, sheet: str, formulas: SheetFormulas) -> None:
        self._rewrite, self._relocation, self._sheet, self._formulas = rewrite, rewrite.relocation, sheet, formulas
        self._texts: dict[str, dict[int, str]] = {}  # The new ones, by column and row.
        self._unshared: set[str] = set()

    def apply(self) -> None:
        affected, broken = [], []
        for run in self._formulas.runs:
            self._rewrite.writer.source.job.check()
            changes = list(self._changes_in(run))
            self._texts.setdefault(column_letters(run.column), {}).update((row, new) for row, _, new in changes)
            broken += [(self._sheet, row, run.column) for row, old, new in changes if is_newly_broken(old, new)]
            if changes or self._moves(run):
                affected.append(_cells_of(run))
        if not affected:
            return
        self._rewrite.broken.cells |= Region(broken)
        self._unshared = self._sharing(affected)
        worksheet = self._rewrite.writer.worksheet(self._sheet)
        worksheet.rows = self._rewritten(worksheet.rows)
        self._rewrite.writer.drop_calculation_chain()

    def _changes_in(self, run: Run) -> Iterator[tuple[int, str, str]]:
        """The row, old text and new text of each formula that is left and reads otherwise."""
        relocation, sheet = self._relocation, self._sheet
        model: tuple[int, str] | None = None  # A new row with its text, from which the others can be filled.
        is_alike = run.top < run.bottom and relocation.treats_alike(run, sheet)
        for row in _rows_of(run):
            if not (place := relocation.position((sheet, row, run.column))):
                continue
            old = run.at(row)
            new = filler(model[1])(place[1] - model[0]) if model else relocation.formula(old, sheet)
            if is_alike and not model:
                if new == old and not self._moves(run):
                    return
                model = place[1], new
            if new != old:
                yield row, old, new

    def _moves(self, run: Run) -> bool:
        """Or loses cells. A what-if table's inputs, which may move, are not in its text."""
        move = self._relocation
        if not (isinstance(move, CellMove) and move.sheet == self._sheet):
            return False
        return move.disturbs(run.area) or move.area(run.area) != run.area or run.text == WHAT_IF_TABLE

    def _moved(self, cells: str) -> str:
        return spelled(self._relocation.reference(token, self._sheet) for token in tokens_of(cells))

    def _sharing(self, areas: list[Area]) -> set[str]:
        """Cells that share a formula with these may no longer differ only by their places, so each gets its own."""
        cells = Region()
        for area in areas if self._formulas.shared else ():
            cells.add_area(self._sheet, area)
        return {index for index, each in self._formulas.shared.items() if cells.rows_in(self._sheet, each.area)}

    def _rewritten(self, chunks: Iterable[str]) -> Iterator[str]:
        for chunk in chunks:
            yield FORMULA_CELL.sub(self._cell, chunk) if "<f" in chunk else chunk

    def _cell(self, found: re.Match[str]) -> str:
        letters, digits, _, details, stored = found.groups("")
        old = attributes = attributes_of(details)
        text = self._texts.get(letters, {}).get(row := int(digits))
        if (index := old.get("si")) in self._unshared:
            attributes = {}
            text = text or self._formulas.shared[index].at(row, column_number(letters))
        elif old.get("t") in ("array", "dataTable"):
            attributes = old | {name: self._moved(old[name]) for name in _PLACES if name in old}
        if text is None and attributes == old:
            return found[0]
        start_tag = found.string[found.start() : found.end(3) + 1]
        return start_tag + formula_xml(text or unescape_xml(stored), attributes)


def _readings(workbook: Workbook, sheet: str, run: Run) -> Iterator[Run]:
    """As it is written, and with the cells that its names, tables and ranges of sheets stand for."""
    yield run
    if any(token.kind in ("name", "table", "function") or token.prefix for token in tokens_of(run.text)):
        resolved = spelled(workbook.names.resolved(run.text, sheet, run.top, run.column))
        if resolved != run.text:
            yield replace(run, text=resolved)


def _first_left(run: Run, sheet: str, relocation: Relocation) -> int | None:
    return next((row for row in _rows_of(run) if relocation.position((sheet, row, run.column))), None)


def _rows_of(run: Run) -> range:
    return range(run.top, run.bottom + 1)


def _cells_of(run: Run) -> Area:
    return Area(run.top, run.column, run.bottom, run.column)
