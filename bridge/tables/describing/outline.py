"""Each sheet of a workbook in a line. Of a large sheet, only the first rows are read as cells."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from bridge.cells.address import EVERY_CELL, Area
from bridge.job import Job
from bridge.passwords.unlocking import unlocked
from bridge.tables.describing.formulas import runs_of
from bridge.tables.describing.grid import Facts, extent_of, given, lines_in
from bridge.tables.describing.ranges import enclosing
from bridge.tables.describing.table_places import area_of
from bridge.tables.find import find_table
from bridge.tables.formats.detect import is_xls, open_sheet
from bridge.tables.formats.xlsx import open_xlsx
from bridge.tables.sheet import Sheet
from bridge.workbook.sheet_xml import last_filled_row, merges_in
from bridge.workbook.workbook import Workbook, is_xlsx_inside, open_workbook

MOST_SHEETS = 40
_MOST_HEADINGS = 15
_MOST_BYTES_READ = 2**20  # Of a sheet's XML: some 20,000 cells.
_FORMULA = re.compile(r"<f[ >/]")
_MARKS = {
    "merges": "<mergeCell ",
    "filter": "<autoFilter ",
    "conditional formats": "<cfRule ",
    "validation": "<dataValidation ",
    "protection": """<sheetProtection [^>]*\\bsheet=["'](?:1|true)""",
}
_LINKED = {"table": "tables", "pivotTable": "pivots", "comments": "comments", "chart": "charts", "image": "pictures"}


def outline_of(path: Path, job: Job, encoding: str | None = None, opened: Iterable[Sheet] | None = None) -> list[Facts]:
    """Headings that an earlier sheet has too are given by that sheet's name. `opened` are a document's tables."""
    outline, first_with = [], dict[str, object]()
    for sheet in _sheets_of(path, job, encoding) if opened is None else map(_described, islice(opened, MOST_SHEETS)):
        earlier = first_with.setdefault(str(sheet.get("headings")), sheet.get("sheet"))
        if "headings" in sheet and earlier != sheet.get("sheet"):
            sheet = {name: value for name, value in sheet.items() if "headings" not in name} | {
                "headings_like": earlier
            }
        outline.append(sheet)
    return outline


def _sheets_of(path: Path, job: Job, encoding: str | None) -> Iterator[Facts]:
    if is_xlsx_inside(path):
        with open_workbook(path, job) as workbook:
            yield from (_in_xlsx(workbook, name) for name in list(workbook.worksheets)[:MOST_SHEETS])
    elif is_xls(path):
        from bridge.tables.formats.xls import load_xls, sheet_in_xls

        book = load_xls(unlocked(path).read_bytes(), path.name, encoding)
        yield from (_described(sheet_in_xls(book, path, job, name)) for name in book.sheet_names()[:MOST_SHEETS])
    else:
        first = open_sheet(path, job, None, encoding)
        others = (open_sheet(path, job, name, encoding) for name in first.siblings[:MOST_SHEETS])
        yield from map(_described, others if first.siblings[1:] else [first])


def _in_xlsx(workbook: Workbook, name: str) -> Facts:
    package, part = workbook.package, workbook.worksheets[name]
    holds, merges, head, last_row = dict[str, None](), list[Area](), "", 0
    for chunk in workbook.chunks(name):
        if "formulas" not in holds and "<f" in chunk and _FORMULA.search(chunk):
            holds["formulas"] = None
        if "sheetData" in chunk or "</row>" not in chunk:  # The others are listed after the rows.
            holds |= dict.fromkeys(kind for kind, mark in _MARKS.items() if re.search(mark, chunk))
            merges += merges_in(chunk)
        head, last_row = head or chunk, last_filled_row(chunk) or last_row
    links = [link for each in (part, *package.linked(part, "drawing")) for link in package.links(each)]
    holds |= dict.fromkeys(_LINKED[link.kind] for link in links if link.kind in _LINKED)
    if package.size(part) <= _MOST_BYTES_READ or last_row <= last_filled_row(head):
        return _described(open_xlsx(workbook, name)) | given(holds=list(holds))
    tables = [table.area for table in workbook.names.tables_on(name)]
    is_hidden = name in workbook.hidden_sheets
    top = Sheet(lambda: workbook.cell_reader.rows([head]), name, merges=merges, tables=tables, is_hidden=is_hidden)
    return _described(top, last_row) | given(holds=list(holds))


def _described(sheet: Sheet, last_row: int = 0) -> Facts:
    """With `last_row`, the sheet has only its first rows, and those down to there are taken to be records too."""
    filled = extent_of(lines_in(sheet, EVERY_CELL))
    used = enclosing([filled, *(run.area for run in runs_of(sheet))])
    named = given(sheet=sheet.name, hidden=sheet.is_hidden)
    table = find_table(sheet)
    if not (used and filled and (area := area_of(table))):
        return named | given(used_range=str(used or "")) | {"records": 0}
    count = {"records": table.total_rows}
    if last_row:
        if area.bottom + 2 >= filled.bottom:
            count = {"records_about": table.total_rows + last_row - area.bottom}
            area = replace(area, bottom=last_row)
        used = replace(used, bottom=last_row)
    headings = [column.name for column in table.columns] if table.header.lines else []
    return (
        named
        | given(used_range=str(used), table=str(area) if area != used else None)
        | count
        | given(headings=headings[:_MOST_HEADINGS], more_headings=len(headings[_MOST_HEADINGS:]))
        | given(header_may_be_a_record=table.header.may_be_a_record)
    )
