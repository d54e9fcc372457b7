"""An open workbook's formulas, and any of its cells as they are stored."""

import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path

from bridge.calculation.dependencies import Web
from bridge.cells.address import Area, column_letters, column_number
from bridge.cells.region import Position, Region, flags, rows_of
from bridge.cells.values import Cell
from bridge.formulas.runs import SheetFormulas, scan
from bridge.job import Job
from bridge.ooxml.package import Package
from bridge.workbook.cell_reader import CellReader
from bridge.workbook.sheet_xml import CELL, chunks, last_row_in, rows_in

_FEW_COLUMNS = 30


class Book:
    def __init__(self, package: Package, path: Path, job: Job) -> None:
        """`path` names it in progress reports."""
        self.package, self.path, self.job = package, path, job
        self.parts = {name: link.part for name, link in package.sheets().items() if link.kind == "worksheet"}

    def chunks(self, sheet: str) -> Generator[str, None, None]:
        return chunks(self.package, self.parts[sheet], self.path, self.job)

    @cached_property
    def formulas(self) -> dict[str, SheetFormulas]:
        return {sheet: scan(self.chunks(sheet)) for sheet in self.parts}

    @property
    def has_formulas(self) -> bool:
        return any(sheet.runs for sheet in self.formulas.values())

    @cached_property
    def web(self) -> Web:
        return Web(self.package, self.formulas, self.job)

    def formulas_of(self, positions: Iterable[Position]) -> dict[Position, str]:
        wanted, found = Region(positions), dict[Position, str]()
        for sheet in filter(self.parts.__contains__, wanted.sheets):
            for run in self.formulas[sheet].runs:
                rows = rows_of(wanted.rows_in(sheet, Area(run.top, run.column, run.bottom, run.column)))
                found |= {(sheet, row, run.column): f"={run.at(row)}" for row in rows}
        return found

    def read(self, cells: Region, *, as_stored: bool = False) -> Iterator[tuple[Position, Cell]]:
        """Those that hold anything. As stored, a date is its number."""
        for sheet in filter(self.parts.__contains__, cells.sheets):
            wanted = {column_letters(column): rows for column, rows in cells.flags(sheet).items()}
            letters = "|".join(wanted) if len(wanted) <= _FEW_COLUMNS else "[A-Z]+"
            pattern = re.compile(CELL.pattern.replace("[A-Z]+", letters, 1), CELL.flags)
            for row, xml in self._rows(sheet, flags(cells.rows(sheet))):
                for column, _, *found in pattern.findall(xml):
                    if wanted.get(column, "")[row : row + 1] == "1":
                        yield (sheet, row, column_number(column)), self._reader.cell(*found, as_stored=as_stored)

    def _rows(self, sheet: str, wanted: str) -> Iterator[tuple[int, str]]:
        passed = 0
        with closing(self.chunks(sheet)) as pieces:
            for chunk in pieces:
                first, passed = passed + 1, last_row_in(chunk) or passed
                if "1" in wanted[first : passed + 1]:
                    yield from (
                        (row, chunk[start:end]) for row, start, end in rows_in(chunk) if wanted[row : row + 1] == "1"
                    )
                if passed + 1 >= len(wanted):
                    return

    @cached_property
    def _reader(self) -> CellReader:
        return CellReader(self.package, self.job)
