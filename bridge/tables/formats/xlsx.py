"""xlsx and xlsm, streamed. calamine would hold the whole sheet, and drop its errors and formats."""

import re
from contextlib import closing

from bridge.cells.address import MAX_COLUMNS, Area, column_number
from bridge.cells.notes import hidden_notes
from bridge.formulas.runs import SheetFormulas
from bridge.notes import Note, note
from bridge.ooxml.xml import required
from bridge.tables.formats.xlsx_structure import StructureScan
from bridge.tables.sheet import Rows, Sheet, choose_sheet
from bridge.workbook.formula_reader import read_formulas
from bridge.workbook.sheet_xml import ATTRIBUTES, HIDDEN_ROW, OPENED, cell_start
from bridge.workbook.workbook import Workbook, open_workbook

_END = re.compile(r"</worksheet|<worksheet[^>]*/>")
_FORMULA = re.compile(r"<f[ >/]")
_MERGE = re.compile(r"""<mergeCell\s[^>]*?ref=["']([^"']+)""")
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
    structure = StructureScan(reader.indents, has_doubtful_results=workbook.has_doubtful_results)
    merges, hidden_columns, layout_notes = _layout(workbook, name, structure)

    def rows() -> Rows:
        with open_workbook(path, job) as reopened, closing(reopened.chunks(name)) as pieces:
            yield from reader.rows(pieces)

    def formulas(last_row: int) -> SheetFormulas:
        with open_workbook(path, job) as reopened, closing(reopened.chunks(name)) as pieces:
            return read_formulas(pieces, last_row)

    return Sheet(
        rows=rows,
        name=name,
        siblings=list(visible),
        notes=notes + layout_notes,
        merges=merges,
        hidden_columns=hidden_columns,
        tables=[Area.parse(required(package.xml(table), "ref")) for table in package.linked(part, "table")],
        scan_formulas=formulas,
        structure=structure.result(),
    )


def _layout(workbook: Workbook, sheet: str, structure: StructureScan) -> tuple[list[Area], set[int], list[Note]]:
    """The merges, which are stored after the cells and so need a pass of their own, the hidden columns, and notes."""
    merges: list[Area] = []
    hidden_columns: set[int] = set()
    filled_columns: set[int] = set()
    hidden_rows, has_formulas, is_whole = 0, False, False
    for chunk in workbook.chunks(sheet):
        # Each pattern waits for a plain word, which is found far sooner.
        merges += map(Area.parse, _MERGE.findall(chunk) if "mergeCell" in chunk else ())
        has_formulas = has_formulas or ("f" in chunk and bool(_FORMULA.search(chunk)))
        structure.add(chunk, has_formulas=has_formulas)
        is_whole = is_whole or ("worksheet" in chunk and bool(_END.search(chunk)))
        if "hidden" in chunk and _HIDDEN.search(chunk):
            hidden_rows += sum(not rest.endswith("/") for _, rest in HIDDEN_ROW.findall(chunk))
        for first, last in _HIDDEN_COLUMNS.findall(chunk) if "<cols" in chunk else ():
            hidden_columns.update(range(int(first), min(int(last), MAX_COLUMNS) + 1))
        if hidden_columns - filled_columns:
            filled_columns.update(map(column_number, set(_FILLED_COLUMN.findall(chunk))))
    if not is_whole:
        raise EOFError("a sheet is cut short")
    notes = hidden_notes(hidden_rows, sorted(hidden_columns & filled_columns))
    if has_formulas and workbook.has_doubtful_results:
        notes.append(_NOT_RECALCULATED)
    return merges, hidden_columns, notes
