"""xlsx and xlsm, streamed. calamine would hold the whole sheet, and drop its errors and formats."""

import re
from contextlib import closing
from pathlib import Path

from bridge.cells.address import MAX_COLUMNS, Area, column_number
from bridge.cells.notes import hidden_notes
from bridge.formulas.runs import SheetFormulas, scan
from bridge.job import Job
from bridge.notes import Note, note
from bridge.ooxml.package import Package, open_package
from bridge.ooxml.xml import required
from bridge.tables.formats.xlsx_structure import StructureScan
from bridge.tables.sheet import Rows, Sheet, choose_sheet
from bridge.workbook.cell_reader import CellReader
from bridge.workbook.sheet_xml import chunks

_END = re.compile(r"</worksheet|<worksheet[^>]*/>")
_FORMULA = re.compile(r"<f[ >/]")
_MERGE = re.compile(r"""<mergeCell\s[^>]*?ref=["']([^"']+)""")
_HIDDEN = re.compile(r' hidden="(?:1|true)"')
_HIDDEN_ROW = re.compile(r'<row [^>]*hidden="(?:1|true)"[^>]*(?<!/)>')
# A column that was dragged shut has no width, and may have no other mark.
_HIDDEN_COLUMNS = re.compile(
    r'<col (?=[^>]*(?:hidden="(?:1|true)"|width="0(?:\.0*)?"))(?=[^>]*min="(\d+)")(?=[^>]*max="(\d+)")'
)
_FILLED_COLUMN = re.compile(r'<c r="([A-Z]+)\d+"[^>]*(?<!/)>')
_NOT_RECALCULATED = note(
    "not_recalculated",
    "Formula results may be out of date until the file is opened and saved in Excel or WPS.",
    "公式的结果可能已过时，用 Excel 或 WPS 打开并保存后才会更新。",
)


def open_xlsx(package: Package, path: Path, job: Job, wanted: str | None) -> Sheet:
    links = {name: link for name, link in package.sheets().items() if link.kind == "worksheet"}
    listed = package.xml(package.workbook).iterfind("{*}sheets/{*}sheet")
    states = {sheet.get("name"): sheet.get("state", "visible") for sheet in listed}
    name, notes = choose_sheet(path.name, wanted, {name: states[name] == "visible" for name in links})
    part = links[name].part
    reader = CellReader(package, job)
    structure = StructureScan(reader.indents, has_doubtful_results=package.has_doubtful_results)
    merges, hidden_columns, layout_notes = _layout(package, part, path, job, structure)

    def rows() -> Rows:
        with open_package(path, path.name) as reopened, closing(chunks(reopened, part, path, job)) as pieces:
            yield from reader.rows(pieces)

    def formulas(last_row: int) -> SheetFormulas:
        with open_package(path, path.name) as reopened, closing(chunks(reopened, part, path, job)) as pieces:
            return scan(pieces, last_row)

    return Sheet(
        rows=rows,
        name=name,
        siblings=list(links),
        notes=notes + layout_notes,
        merges=merges,
        hidden_columns=hidden_columns,
        tables=[Area.parse(required(package.xml(table), "ref")) for table in package.linked(part, "table")],
        scan_formulas=formulas,
        structure=structure.result(),
    )


def _layout(
    package: Package, part: str, path: Path, job: Job, structure: StructureScan
) -> tuple[list[Area], set[int], list[Note]]:
    """The merges, which are stored after the cells and so need a pass of their own, the hidden columns, and notes."""
    merges: list[Area] = []
    hidden_columns: set[int] = set()
    filled_columns: set[int] = set()
    hidden_rows, has_formulas, is_whole = 0, False, False
    for chunk in chunks(package, part, path, job):
        # Each pattern waits for a plain word, which is found far sooner.
        merges += map(Area.parse, _MERGE.findall(chunk) if "mergeCell" in chunk else ())
        has_formulas = has_formulas or ("f" in chunk and bool(_FORMULA.search(chunk)))
        structure.add(chunk, has_formulas=has_formulas)
        is_whole = is_whole or ("worksheet" in chunk and bool(_END.search(chunk)))
        if "hidden" in chunk and _HIDDEN.search(chunk):
            hidden_rows += len(_HIDDEN_ROW.findall(chunk))
        for first, last in _HIDDEN_COLUMNS.findall(chunk) if "<cols" in chunk else ():
            hidden_columns.update(range(int(first), min(int(last), MAX_COLUMNS) + 1))
        if hidden_columns - filled_columns:
            filled_columns.update(map(column_number, set(_FILLED_COLUMN.findall(chunk))))
    if not is_whole:
        raise EOFError("a sheet is cut short")
    notes = hidden_notes(hidden_rows, sorted(hidden_columns & filled_columns))
    if has_formulas and package.has_doubtful_results:
        notes.append(_NOT_RECALCULATED)
    return merges, hidden_columns, notes
