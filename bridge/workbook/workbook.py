"""An open workbook, for reading: its sheets, names and formulas, and any of its cells."""

import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import date, time
from functools import cached_property
from pathlib import Path
from zipfile import is_zipfile

from bridge.calculation.source import SheetLayout
from bridge.cells.address import Area, column_letters, column_number
from bridge.cells.number_formats import epoch
from bridge.cells.region import Position, Region, flags, rows_of
from bridge.cells.values import Cell
from bridge.formulas.names import Names
from bridge.formulas.runs import SheetFormulas
from bridge.job import Job, reading
from bridge.ooxml.package import Link, Package, open_package
from bridge.ooxml.xml import Element, find_all, is_on, required
from bridge.passwords.unlocking import unlocked
from bridge.workbook.cell_reader import CellReader
from bridge.workbook.formula_reader import read_formulas, read_names
from bridge.workbook.rows import Row, as_stored
from bridge.workbook.sheet_xml import FILLED_CELL, HIDDEN_ROW, chunks, filled_cell, last_row_in, merges_in, rows_in

_FEW_COLUMNS = 30


class Workbook:
    def __init__(self, package: Package, path: Path, job: Job) -> None:
        """`path` names it in errors and progress reports."""
        self.package, self.path, self.job = package, path, job
        self.part = workbook_part(package)
        self._layouts: dict[str, SheetLayout] = {}

    @cached_property
    def sheets(self) -> dict[str, Link]:
        """Of every kind, by name, in order."""
        links = {link.id: link for link in self.package.links(self.part)}
        return {
            required(sheet, "name"): links[str(value)]
            for sheet in find_all(self._root, "sheets", "sheet")
            for attribute, value in sheet.items()
            if str(attribute).endswith("}id") and value in links
        }

    @cached_property
    def worksheets(self) -> dict[str, str]:
        """The part of each sheet of cells."""
        return {name: link.part for name, link in self.sheets.items() if link.kind == "worksheet"}

    @cached_property
    def hidden_sheets(self) -> set[str]:
        sheets = find_all(self._root, "sheets", "sheet")
        return {required(sheet, "name") for sheet in sheets if sheet.get("state", "") not in ("", "visible")}

    @property
    def is_1904(self) -> bool:
        return is_on(find_all(self._root, "workbookPr"), "date1904")

    @property
    def rounds_as_shown(self) -> bool:
        return any(each.get("fullPrecision") in ("0", "false") for each in find_all(self._root, "calcPr"))

    @property
    def has_doubtful_results(self) -> bool:
        """A program that can't calculate asks Excel to, and may store zeros meanwhile."""
        settings = find_all(self._root, "calcPr")
        return is_on(settings, "fullCalcOnLoad") and not is_on(settings, "calcCompleted")

    @cached_property
    def names(self) -> Names:
        return read_names(self.package, self._root, self.sheets)

    @cached_property
    def formulas(self) -> dict[str, SheetFormulas]:
        return {
            sheet: read_formulas(self.chunks(sheet), distrusts_zeros=self.has_doubtful_results)
            for sheet in self.worksheets
        }

    @property
    def has_formulas(self) -> bool:
        return any(sheet.runs for sheet in self.formulas.values())

    @cached_property
    def without_results(self) -> Region:
        return Region((sheet, *cell) for sheet, found in self.formulas.items() for cell in found.without_results)

    @cached_property
    def distrusted(self) -> Region:
        marked = Region((sheet, *cell) for sheet, found in self.formulas.items() for cell in found.distrusted)
        return marked & self.without_results

    def layout(self, sheet: str) -> SheetLayout:
        if sheet not in self._layouts:
            self._layouts[sheet] = self._read_layout(sheet) if sheet in self.worksheets else SheetLayout()
        return self._layouts[sheet]

    @cached_property
    def cell_reader(self) -> CellReader:
        return CellReader(self.package, self.part, self.job, is_1904=self.is_1904)

    def chunks(self, sheet: str) -> Generator[str, None, None]:
        label, file_size = reading(self.path), self.path.stat().st_size

        def report(done: int, total: int) -> None:
            self.job.progress(label, file_size * done // total, file_size)

        return chunks(self.package, self.sheets[sheet].part, report)

    def formulas_of(self, positions: Iterable[Position]) -> dict[Position, str]:
        wanted, found = Region(positions), dict[Position, str]()
        for sheet in self._worksheets_in(wanted):
            for run in self.formulas[sheet].runs:
                rows = rows_of(wanted.rows_in(sheet, Area(run.top, run.column, run.bottom, run.column)))
                found |= {(sheet, row, run.column): f"={run.at(row)}" for row in rows}
        return found

    def read(self, cells: Region, *, as_stored: bool = False) -> Iterator[tuple[Position, Cell]]:
        """Those that hold anything. As stored, a date is its number."""
        for sheet in self._worksheets_in(cells):
            wanted = {column_letters(column): rows for column, rows in cells.flags(sheet).items()}
            pattern = filled_cell(f"({'|'.join(wanted)})") if len(wanted) <= _FEW_COLUMNS else FILLED_CELL
            for row, xml in self._rows(sheet, flags(cells.rows(sheet))):
                for column, _, *found in pattern.findall(xml):
                    if wanted.get(column, "")[row : row + 1] == "1" and any(found[1:]):
                        yield (sheet, row, column_number(column)), self.cell_reader.cell(*found, as_stored=as_stored)

    def stored(self, cells: Region) -> Iterator[tuple[Position, Cell]]:
        """As formulas see them, so that even a date that the file spells out is a number."""
        for position, cell in self.read(cells, as_stored=True):
            yield position, (as_stored(cell, epoch(self.is_1904)) or 0.0) if isinstance(cell, date | time) else cell

    def styles_of(self, cells: Region) -> Iterator[tuple[Position, int]]:
        """Of those that the file has, even if they are empty."""
        for sheet in self._worksheets_in(cells):
            for row in self.stored_rows(sheet, cells.rows(sheet)):
                found = (((sheet, row.number, at), cell.style) for at, cell in row.cells.items())
                yield from ((position, style) for position, style in found if position in cells)

    def stored_rows(self, sheet: str, rows: int) -> Iterator[Row]:
        """Those of them that the file has, with their styles. `rows` are bits, as in a Region."""
        return (Row.parse(*found) for found in self._rows(sheet, flags(rows)))

    def _read_layout(self, sheet: str) -> SheetLayout:
        hidden_rows, merges, is_filtered = set[int](), list[Area](), False
        for chunk in self.chunks(sheet):
            if "hidden" in chunk:
                hidden_rows.update(int(row) for row, _ in HIDDEN_ROW.findall(chunk))
            merges += merges_in(chunk)
            is_filtered = is_filtered or "<filterColumn" in chunk
        tables = (self.package.xml(table.part) for table in self.names.tables_on(sheet))
        is_filtered = is_filtered or any(find_all(table, "autoFilter", "filterColumn", "*") for table in tables)
        return SheetLayout(hidden_rows, is_filtered, merges)

    def _worksheets_in(self, cells: Region) -> list[str]:
        return [sheet for sheet in cells.sheets if sheet in self.worksheets]

    def _rows(self, sheet: str, wanted: str) -> Iterator[tuple[int, str]]:
        """The XML of each row that has a 1 in `wanted`."""
        passed = 0
        with closing(self.chunks(sheet)) as pieces:
            for chunk in pieces:
                first, passed = passed + 1, last_row_in(chunk) or passed
                if "1" in wanted[first : passed + 1]:
                    for row, start, end in rows_in(chunk):
                        if wanted[row : row + 1] == "1":
                            yield row, chunk[start:end]
                if passed + 1 >= len(wanted):
                    return

    @cached_property
    def _root(self) -> Element:
        return self.package.xml(self.part)


@contextmanager
def open_workbook(path: Path, job: Job | None = None) -> Iterator[Workbook]:
    with open_package(path, path.name) as package:
        yield Workbook(package, path, job or Job())


def workbook_part(package: Package) -> str:
    """Some writers leave out the link, and rely on the part's usual name."""
    return package.main_part or "xl/workbook.xml"


def is_xlsx_inside(path: Path) -> bool:
    """Whatever it is named."""
    if not is_zipfile(unlocked(path)):
        return False
    with open_workbook(path) as workbook:
        return workbook.part in workbook.package and bool(re.search(r"(?i)workbook\w*\.xml$", workbook.part))
