"""xlsx and xlsm, streamed. calamine would hold the whole sheet, and drop its errors and formats."""

import re
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from bridge.calculation.recalculation import Recalculation
from bridge.cells.address import MAX_COLUMNS, Area, address, column_number
from bridge.cells.notes import hidden_notes
from bridge.cells.region import Region
from bridge.cells.values import PICTURE
from bridge.formulas.runs import SheetFormulas
from bridge.notes import Note, listed, note
from bridge.ooxml.xml import required
from bridge.tables.formats.xlsx_structure import StructureScan
from bridge.tables.sheet import Rows, Sheet, choose_sheet
from bridge.workbook.cell_pictures import cells_with_pictures, picture_value_ids
from bridge.workbook.formula_reader import read_formulas
from bridge.workbook.results import has_doubtful_results, missing_results, with_results
from bridge.workbook.sheet_xml import ATTRIBUTES, HIDDEN_ROW, OPENED, cell_start, merges_in, without_results
from bridge.workbook.workbook import Workbook, open_workbook

_END = re.compile(r"</worksheet|<worksheet[^>]*/>")
_FORMULA = re.compile(r"<f[ >/]")
_HIDDEN = re.compile(r' hidden="(?:1|true)"')
# A column that was dragged shut has no width, and may have no other mark.
_HIDDEN_COLUMNS = re.compile(
    r'<col (?=[^>]*(?:hidden="(?:1|true)"|width="0(?:\.0*)?"))(?=[^>]*min="(\d+)")(?=[^>]*max="(\d+)")'
)
_FILLED_COLUMN = re.compile(cell_start(row=r"\d++") + ATTRIBUTES + OPENED)
_NOT_RECALCULATED = note(
    "not_recalculated",
    "Formula results may be out of date until the file is opened and saved in Excel or WPS.",
    "公式的结果可能已过时，用 Excel 或 WPS 打开并保存后才会更新。",
)


def open_xlsx(workbook: Workbook, wanted: str | None) -> Sheet:
    package, path, job = workbook.package, workbook.path, workbook.job
    visible = {name: name not in workbook.hidden_sheets for name in workbook.worksheets}
    name, notes = choose_sheet(path.name, wanted, visible)
    part, reader = workbook.worksheets[name], workbook.cell_reader
    structure = StructureScan(reader.indents)
    scan = _scan(workbook, name, structure)
    calculated = missing_results(workbook) if scan.lacks_results else Recalculation()
    notes += hidden_notes(scan.hidden_rows, sorted(scan.hidden_columns & scan.filled_columns))
    notes += calculated.notes_on_failures() if calculated.is_incomplete_on(name) else []
    if scan.has_formulas and has_doubtful_results(workbook, calculated):
        notes.append(_NOT_RECALCULATED)
    notes += [_pictures_note(scan.pictures)] if scan.pictures else []

    def rows() -> Rows:
        with open_workbook(path, job) as reopened, closing(reopened.chunks(name)) as pieces:
            found = reader.rows(with_results(pieces, name, calculated) if calculated.affected else pieces)
            yield from _with_pictures(found, scan.pictures) if scan.pictures else found

    def formulas(last_row: int) -> SheetFormulas:
        with open_workbook(path, job) as reopened, closing(reopened.chunks(name)) as pieces:
            return read_formulas(pieces, last_row)

    def stored_numbers(cells: Sequence[tuple[int, int]]) -> set[tuple[int, int]]:
        if not (cells and reader.formats_codes):
            return set()
        with open_workbook(path, job) as reopened:
            stored = reopened.read(Region((name, *cell) for cell in cells), as_stored=True)
            return {(row, column) for (_, row, column), value in stored if isinstance(value, float)}

    return Sheet(
        rows=rows,
        name=name,
        siblings=list(visible),
        is_hidden=not visible[name],
        notes=notes,
        merges=scan.merges,
        hidden_columns=scan.hidden_columns,
        tables=[Area.parse(required(package.xml(table), "ref")) for table in package.linked(part, "table")],
        scan_formulas=formulas,
        structure=structure.found,
        stored_numbers=stored_numbers,
        reads_the_clock=calculated.reads_the_clock,
    )


def _pictures_note(pictures: Mapping[int, set[int]]) -> Note:
    cells = [address(row, column) for row, columns in pictures.items() for column in sorted(columns)]
    en = "Holding a picture: {cells}. Such a cell reads as [picture], or as the #VALUE! that Excel stores for it."
    return note("pictures", en, "{cells} 中是图片，读作 [picture]，或 Excel 为其保存的 #VALUE!。", cells=listed(cells))


def _with_pictures(rows: Rows, pictures: Mapping[int, set[int]]) -> Rows:
    """In place of the text of the formula, which is what WPS stores."""
    for number, row in enumerate(rows, 1):
        columns = pictures.get(number, ())
        yield [PICTURE if at in columns and isinstance(cell, str) else cell for at, cell in enumerate(row, 1)]


@dataclass
class _Scan:
    merges: list[Area] = field(default_factory=list)
    hidden_rows: int = 0
    hidden_columns: set[int] = field(default_factory=set)
    filled_columns: set[int] = field(default_factory=set)
    """Complete only as far as the hidden columns go."""
    pictures: dict[int, set[int]] = field(default_factory=dict)
    """By row, the columns of the cells that hold one."""
    has_formulas: bool = False
    lacks_results: bool = False


def _scan(workbook: Workbook, sheet: str, structure: StructureScan) -> _Scan:
    """A pass ahead of the rows, since merges are stored after them, and results must be ready for them."""
    scan, is_whole, zeros_too = _Scan(), False, workbook.has_doubtful_results
    value_ids = picture_value_ids(workbook.package, workbook.part)
    for chunk in workbook.chunks(sheet):
        # Each pattern waits for a plain word, which is found far sooner.
        scan.merges += merges_in(chunk)
        scan.has_formulas = scan.has_formulas or ("f" in chunk and bool(_FORMULA.search(chunk)))
        if scan.has_formulas and not scan.lacks_results:
            scan.lacks_results = bool(without_results(chunk, zeros_too=zeros_too))
        for row, column in cells_with_pictures(chunk, value_ids) if scan.has_formulas or value_ids else ():
            scan.pictures.setdefault(row, set()).add(column)
        structure.add(chunk, has_formulas=scan.has_formulas)
        is_whole = is_whole or ("worksheet" in chunk and bool(_END.search(chunk)))
        if "hidden" in chunk and _HIDDEN.search(chunk):
            scan.hidden_rows += sum(not rest.endswith("/") for _, rest in HIDDEN_ROW.findall(chunk))
        if "<cols" in chunk:
            for first, last in _HIDDEN_COLUMNS.findall(chunk):
                scan.hidden_columns.update(range(int(first), min(int(last), MAX_COLUMNS) + 1))
        if scan.hidden_columns - scan.filled_columns:
            scan.filled_columns.update(map(column_number, set(_FILLED_COLUMN.findall(chunk))))
    if not is_whole:
        raise EOFError("a sheet is cut short")
    return scan
