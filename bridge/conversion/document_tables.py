"""A document's tables as a workbook, with a sheet for each, or one of them as a CSV file."""

from collections.abc import Iterator
from io import BytesIO

from bridge.cells.units import split_heading
from bridge.cells.values import Cell, as_text
from bridge.conversion.errors import NothingToPrint
from bridge.documents.tables.finding import DocumentTable
from bridge.documents.tables.sheets import DocumentTables
from bridge.export.csv_file import write_csv
from bridge.export.xlsx_file import write_workbook
from bridge.job import Job
from bridge.language import Language, Text, has_chinese
from bridge.notes import Note, about, note, warning
from bridge.passages.text import UNSURE
from bridge.tables.blocks import Line, every_line
from bridge.tables.columns.column import Column
from bridge.tables.columns.inference import TypeDecision
from bridge.tables.find import FoundTable, find_table
from bridge.tables.sheet import Choices
from bridge.workbook.grid import Grid
from bridge.workbook.looks import measure
from bridge.workbook.sheet_names import legal_sheet_name
from bridge.workspace.folder import Place

_TABLE = Text("Table {}", "表{}")
_TO_CHECK = Text("to_check", "待核对")
_MAY_BE_MISREAD = Text("{}: may be misread", "{}：可能识别有误")
_TOLD_OF_ONE = ("document_table", "other_tables")


def tables_as(ending: str, file: Place, wanted: str | None, job: Job) -> tuple[bytes, list[Note]]:
    document, grids, notes = DocumentTables.read(file, job), dict[str | None, Grid](), list[Note]()
    first = document.named(wanted)
    tables = [first] if wanted or ending == ".csv" else document.tables
    for table in tables:
        job.check()
        # A copy keeps its totals, and a query of the copy leaves them out again.
        found = find_table(document.sheet(str(table.number)).read_with(Choices(totals="keep", as_is=("*",))))
        language: Language = "zh" if has_chinese(*table.headings) else "en"
        if found.columns:
            name = legal_sheet_name(table.title, list(map(str, grids)), _TABLE[language].format(table.number))
            grids[name] = _grid(table, found, language, has_title=ending != ".csv")
            told = _notes(found, grids[name])
            notes += (
                (about(f"#{table.number}", each) for each in told if each.kind not in _TOLD_OF_ONE)
                if tables[1:]
                else told
            )
    if not grids:
        raise NothingToPrint(name=file.name)
    if ending == ".csv":
        notes += write_csv(target := BytesIO(), grid := next(iter(grids.values())))
        en = "The lines above the table are not in a CSV file. An .xlsx keeps them."
        notes += [note("no_title", en, "CSV 文件不含表格上方的文字，另存为 .xlsx 则会保留。")] if grid.title else []
    else:
        notes += write_workbook(target := BytesIO(), grids, file.name, None, job)
        en, zh = "Saved {tables:table}, each as a sheet.", "已保存 {tables:,} 张表，每张一个工作表。"
        notes.append(note("saved_tables", en, zh, tables=len(grids)))
    return target.getvalue(), notes


def _grid(table: DocumentTable, found: FoundTable, language: Language, *, has_title: bool) -> Grid:
    columns, lines = found.columns, list(found.lines())
    names = [_heading(decision, has_title=has_title) for decision in found.decisions]
    rows = [[_cell(line, column, found) for column in columns] for line in lines]
    marked = {(row, at) for row, cells in enumerate(rows) for at, cell in enumerate(cells) if UNSURE in str(cell)}
    if marked:
        for row in rows:
            doubted = (name for name, cell in zip(names, row, strict=True) if UNSURE in str(cell))
            row.append("; ".join(map(_MAY_BE_MISREAD[language].format, doubted)))
        names.append(_TO_CHECK[language])
    # What stood over the header or under the last row is no record, but belongs in a copy.
    texts = {line.number: " ".join(map(as_text, line.filled.values())) for line in every_line(found.sheet.rows())}
    top = found.header.lines[0].number if found.header.lines else found.header.body_start
    above = [text for number, text in texts.items() if number < top]
    if below := [text for number, text in texts.items() if number > found.last_row]:
        rows += [[text, *[""] * (len(names) - 1)] for text in ("", *below)]
    looks = measure(names, rows, [name for name, each in zip(names, columns, strict=False) if each.is_percent])
    for look, column in zip(looks, columns, strict=False):
        if any(look.largest and "," in as_text(line.filled.get(column.index, "")) for line in lines):
            look.source_format = "#,##0.00" if look.has_point else "#,##0"
    titles = dict.fromkeys([*reversed(table.captions), *above])
    return Grid(names, rows, looks=looks, marked=marked, title="  ".join(filter(None, titles)))


def _heading(decision: TypeDecision, *, has_title: bool) -> str:
    """With the unit that its cells had, or that a caption gave if there is no title to keep it in."""
    name, unit = decision.column.name, decision.column.unit
    is_lost = unit and (any(decision.tally.units) or (unit.power and not has_title)) and not split_heading(name)[1]
    return f"{name}({unit.name})" if unit and is_lost else name


def _cell(line: Line, column: Column, found: FoundTable) -> Cell:
    """An unsure figure stays text, with its mark, so that no later query adds it up unnoticed."""
    cell = line.filled.get(column.index, "")
    if (line.number, column.index) in found.unsure:
        return f"{as_text(cell).replace(UNSURE, '')}{UNSURE}"
    return cell if column.mixes_units else column.convert(cell)


def _notes(found: FoundTable, grid: Grid) -> Iterator[Note]:
    every = (each for notes in (found.notes, *found.column_notes.values()) for each in notes)
    yield from (each for each in every if each.level != "note" or each.kind in (*_TOLD_OF_ONE, "confirmed"))
    yield from (doubt.as_note("warning") for doubt in found.doubts if doubt.kind in ("unsure", "unread_pages"))
    if grid.marked:
        en = "What may be misread is saved as text that ends in [?], and is yellow in a workbook: {cells:cell}."
        zh = "可能识别有误的 {cells:,} 个单元格已存为以 [?] 结尾的文本，在工作簿中标为黄色。"
        yield warning("marked", en, zh, cells=len(grid.marked))
