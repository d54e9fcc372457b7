"""A sheet that is held for copying. Its cells come out standing alone, with no shared text, formula or name."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bridge.cells.address import Area, column_number
from bridge.cells.values import Cell
from bridge.export.copies.placement import own_areas
from bridge.formulas.tokens import Token, spelled, tokens_of
from bridge.job import Job
from bridge.language import Text
from bridge.ooxml.editable import UNCOMPRESSED
from bridge.ooxml.package import open_package
from bridge.ooxml.xml import namespace_of
from bridge.passwords.unlocking import unlocked
from bridge.signatures import COMPOUND_FILE
from bridge.workbook.cell_pictures import picture_value_ids
from bridge.workbook.features.defined_names import PRINT_AREA
from bridge.workbook.results import has_doubtful_results, missing_results, with_results
from bridge.workbook.rows import Row, StoredCell, formula_xml
from bridge.workbook.shared_strings import unescape_xml
from bridge.workbook.sheet_names import is_same_sheet
from bridge.workbook.sheet_xml import FILLED_CELL, attributes_of, cell_start, only_rows, rows_in
from bridge.workbook.sheets.copier import PICTURES_IN_CELLS, open_writer_like
from bridge.workbook.sheets.foreign_cells import stored_texts
from bridge.workbook.sheets.left_behind import keep_only_value
from bridge.workbook.styles import Styles
from bridge.workbook.workbook import Workbook, is_xlsx_inside, open_workbook
from bridge.workbook.worksheet import MAIN, Worksheet
from bridge.workbook.writer import WorkbookWriter

_COLUMN = re.compile(cell_start(row=r"\d++"))
_OF_A_CELL = {"s", "t"}


class CellFormula(NamedTuple):
    tokens: list[Token]
    array: Area | None
    """The cells that it fills, if it is an array formula."""
    result: StoredCell
    """With its result as a formula stores one."""


@dataclass
class SourceRow:
    row: Row
    """With values in place of its formulas."""
    formulas: dict[int, CellFormula] = field(default_factory=dict)

    def put_formula(self, column: int, tokens: list[Token], array: Area | None = None, *, keeps_result: bool) -> None:
        element = formula_xml(spelled(tokens), {"t": "array", "ref": str(array)} if array else {})
        if keeps_result:
            result = self.formulas[column].result
            self.row.cells[column].hold(element + result.content, result.attributes.get("t", ""))
        else:
            self.row.cells[column].hold(element)


class Original:
    def __init__(self, path: Path, sheet: str, job: Job, content: bytes | None = None) -> None:
        """The file is held in memory, so that none stays open while the user is asked. `content` stands in for it."""
        self.path, self.name, self.job, self._file = path, sheet, job, content or unlocked(path).read_bytes()
        self.left_out: set[Text] = set()
        """What the file has and its copies will lack."""
        with open_package(io.BytesIO(self._file), path.name) as package:
            book = Workbook(package, path, job)
            with package.open(part := book.worksheets[sheet]) as stream:
                self.sheet = Worksheet.load(sheet, part, stream, ())
            self.names, self.is_1904, self._reader = book.names, book.is_1904, book.cell_reader
            self.has_doubtful_results = book.has_doubtful_results and has_doubtful_results(book, missing_results(book))
            self._texts, self._shared = stored_texts(book), book.formulas[sheet].shared
            chunks = book.chunks(sheet)
            lacks_results = book.formulas[sheet].without_results
            rows = with_results(chunks, sheet, missing_results(book)) if lacks_results else only_rows(chunks)
            self._rows = {number: chunk[start:end] for chunk in rows for number, start, end in rows_in(chunk)}
            if picture_value_ids(package, book.part) and any(" vm=" in row for row in self._rows.values()):
                self.left_out.add(PICTURES_IN_CELLS)
            with open_writer_like(book, path.name) as blank:
                self.styles: Styles = blank.styles
                """Those of every copy: the workbook's own, and any that are added here."""
                self._styles_part = blank.package.linked(blank.source.part, "styles")[0]
                self._styles_root = blank.package.xml(self._styles_part)
                blank.package.save(file := io.BytesIO(), UNCOMPRESSED)
        self._blank = file.getvalue()

    @property
    def row_numbers(self) -> list[int]:
        return list(self._rows)

    @cached_property
    def last_row(self) -> int:
        return max(self._rows, default=0)

    @cached_property
    def print_areas(self) -> list[Area]:
        return own_areas(self.definition(PRINT_AREA))

    @cached_property
    def last_column(self) -> int:
        letters = {each for xml in self._rows.values() for each in _COLUMN.findall(xml)}
        return max(map(column_number, letters), default=1)

    def row(self, number: int) -> SourceRow:
        """A new one each time, to be changed."""
        row = Row.parse(number, self._rows[number]) if number in self._rows else Row(number)
        row.attributes = {name: value for name, value in row.attributes.items() if ":" not in name}
        found = SourceRow(row)
        for column, cell in row.cells.items():
            if not cell.attributes.keys() <= _OF_A_CELL:
                cell.attributes = {name: value for name, value in cell.attributes.items() if name in _OF_A_CELL}
            if "<f" in cell.content and (element := cell.formula):
                if formula := self._formula(element, cell, number, column):
                    found.formulas[column] = formula
                keep_only_value(cell)
            if cell.attributes.get("t") == "s":
                index = cell.content.partition(">")[2].partition("<")[0].strip()
                cell.hold(*((f"<is>{self._texts[int(index)]}</is>", "inlineStr") if index else ("",)))
        return found

    def values(self, number: int) -> dict[int, Cell]:
        """A row's, by column."""
        cells = FILLED_CELL.findall(self._rows.get(number, ""))
        found = {column_number(letters): self._reader.cell(*rest) for letters, _, *rest in cells}
        return {column: value for column, value in found.items() if value != ""}

    def tokens(self, formula: str, row: int, column: int) -> list[Token]:
        """With plain cells for its names and tables, and with no sheet's name on references to this one."""
        tokens = self.names.expanded(tokens_of(formula), self.name, row, column)
        return [
            each._replace(prefix="") if each.prefix and is_same_sheet(each.sheet, self.name) else each
            for each in tokens
        ]

    def definition(self, name: str) -> list[Token]:
        """Of one of the sheet's own names, such as its print area."""
        scope = str(self.names.sheets.index(self.name))
        return self.tokens(self.names.defined.get((scope, name.lower()), ""), 1, 1)

    @contextmanager
    def opened(self) -> Iterator[Workbook]:
        with open_package(io.BytesIO(self._file), self.path.name) as package:
            yield Workbook(package, self.path, self.job.quietly())

    @contextmanager
    def blank_workbook(self, name: str) -> Iterator[WorkbookWriter]:
        """With no sheet yet, and nothing of the original's but its theme, styles and calendar."""
        with open_package(io.BytesIO(self._blank), name) as package:
            writer = WorkbookWriter(Workbook(package, Path(name), self.job.quietly()))
            writer.package.put(self._styles_part, self._styles_root)
            yield writer

    def _formula(self, element: re.Match[str], cell: StoredCell, row: int, column: int) -> CellFormula | None:
        """None for a what-if table, and for a cell that an array formula elsewhere fills."""
        given, text = attributes_of(element[1]), unescape_xml(element[2] or "")
        if not text and (shared := self._shared.get(given.get("si", ""))):
            text = shared.at(row, column)
        if not text:
            return None
        array = Area.parse(given["ref"]) if given.get("t") == "array" and "ref" in given else None
        result = StoredCell(cell.attributes, cell.content.replace(element[0], "", 1).strip())
        return CellFormula(self.tokens(text, row, column), array, result)


def open_original(path: Path, sheet: str, job: Job) -> Original | None:
    """None for a kind of file whose look can't be read."""
    if is_xlsx_inside(path):
        with open_workbook(path) as book:
            is_standard = namespace_of(book.package.xml(book.part)) == MAIN.uri
        return Original(path, sheet, job) if is_standard else None
    with path.open("rb") as file:
        if file.read(len(COMPOUND_FILE)) != COMPOUND_FILE:
            return None

    from bridge.workbook.xls.convert import convert_xls

    if not (losses := convert_xls(path, converted := io.BytesIO(), job)):
        return None
    original = Original(path, sheet, job, converted.getvalue())
    original.left_out.update(losses.features)
    return original
