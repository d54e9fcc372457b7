"""Tools for workbooks and CSV files."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, BinaryIO

from pydantic import Field

from bridge.agent.tool import Plan, Result, tool
from bridge.cells.address import EVERY_CELL, Area, sheet_and_cells
from bridge.job import Job
from bridge.language import Text, count
from bridge.notes import Note, routine
from bridge.protocol.views import TextView
from bridge.settings.values import Settings
from bridge.tools.results.files import written_file
from bridge.tools.results.tables import ROWS_ON_SCREEN, table_view
from bridge.traits import Fact, Holds
from bridge.workspace.actions import Read, Write
from bridge.workspace.folder import Workspace

_MOST_ROWS = 100_000

_READ_FACTS = {
    "sheet": Fact.SHEET,
    "sheets": Fact.SHEETS,
    "columns": Fact.HEADINGS,
    "rows": Fact.SHEET_ROWS,
    "cells": Fact.SHEET_CELLS,
    "formulas": Fact.DETAILS,
    "oddities": Fact.CELL_FINDINGS,
    **dict.fromkeys(("types", "total_rows", "encoding"), Fact.PLAIN),
}


@tool(Text("Read a spreadsheet", "读取表格"), purpose="look", returns=_READ_FACTS, basic_rank=6)
def read_excel(
    workspace: Workspace,
    settings: Settings,
    job: Job,
    path: Annotated[str, Holds.INPUT],
    sheet: Annotated[str | None, Holds.SHEET] = None,
    limit: Annotated[int | None, "Rows to return", Field(ge=0, le=_MOST_ROWS)] = None,
    offset: Annotated[int, "Rows to skip", Field(ge=0)] = 0,
    range: Annotated[str | None, "Cells such as A1:C3, given as they stand instead of as a table", Holds.RANGE] = None,
    header_row: Annotated[
        int | None, "The header's row number, if the one found was wrong; 0 for none", Field(ge=0), Holds.READ_OPTION
    ] = None,
    encoding: Annotated[str | None, "A CSV file's encoding, if the detected one was wrong", Holds.READ_OPTION] = None,
    formulas: Annotated[bool, "Also list formulas, those typed over, and numbers stored as text"] = False,
) -> Plan[Path]:
    """Read a spreadsheet (xlsx, xls or csv). Gives its columns, its first rows and how many rows it has in all."""
    from bridge.tables.read import read_range, read_table

    file = workspace.file(path)

    def report(opened: Path) -> Result:
        result = report_cells(opened) if range else report_table(opened)
        return _with_formulas(result, opened, range, job) if formulas else result

    def report_cells(opened: Path) -> Result:
        found = read_range(opened, job, range or "", sheet=sheet, encoding=encoding)
        view = table_view([], found.cells, len(found.cells), routine(found.notes))
        facts = {name: value for name, value in vars(found).items() if name != "notes"}
        return Result(Text(f"Read {file} · {range}", f"已读取 {file} · {range}"), facts, view, notes=found.notes)

    def report_table(opened: Path) -> Result:
        most = settings.excel_row_limit if limit is None else limit
        table = read_table(
            opened, job, sheet=sheet, limit=most, offset=offset, header_row=header_row, encoding=encoding
        )
        shown, total = len(table.rows), table.total_rows
        facts = {name: value for name, value in vars(table).items() if name not in ("rows", "notes")}
        # The rows go last, so that a result cut to fit the context keeps the rest.
        facts |= {"truncated": offset + shown < total, "rows": table.rows}
        en, zh = (f"{shown:,} of ", f"{shown:,} / ") if shown < total else ("", "")
        summary = Text(f"Read {file} · {en}{count(total, 'row')}", f"已读取 {file} · {zh}{total:,} 行")
        return Result(
            summary,
            facts,
            table_view(table.columns, table.rows, total, routine(table.notes), table.types),
            notes=table.notes,
        )

    return Plan(Read(file), report)


def _with_formulas(result: Result, path: Path, cells: str | None, job: Job) -> Result:
    from bridge.tables.formats.detect import open_sheet
    from bridge.tables.oddities import inspect

    facts: dict[str, Any] = dict(result.facts)
    area = Area.parse(sheet_and_cells(cells)[1]) if cells else EVERY_CELL
    found = inspect(open_sheet(path, job, facts["sheet"], facts["encoding"]), area)
    oddities = [{name: value for name, value in vars(each).items() if value is not None} for each in found.oddities]
    notes = [*(result.notes or ()), *found.notes]
    return replace(result, facts={"formulas": found.formulas, "oddities": oddities} | facts, notes=notes)


@tool(Text("Write a spreadsheet", "写入表格"), returns={"columns": Fact.HEADINGS, "total_rows": Fact.PLAIN})
def write_excel(
    workspace: Workspace,
    job: Job,
    path: Annotated[str, Holds.OUTPUT],
    data: Annotated[list[dict[str, Any]], "One object a row; the keys become the columns", Holds.ROWS],
    sheet: Annotated[str | None, Holds.SHEET] = None,
) -> Plan[list[Note]]:
    """Write rows to a new sheet or a new xlsx or csv file. A sheet that exists would lose all it holds, so never
    write back rows that you read: to change or add some, use edit_excel."""
    from bridge.export.csv_file import ALTERS_CODES, has_codes
    from bridge.export.existing import scope_of_table
    from bridge.export.write import is_csv, write_table

    file = workspace.new_file(path)

    def fill(target: BinaryIO) -> list[Note]:
        existing = file.path if file.exists else None
        return write_table(target, data, name=file.path.name, sheet=sheet, existing=existing, job=job)

    def report(notes: list[Note]) -> Result:
        columns = list(dict.fromkeys(key for row in data for key in row))
        rows = [[row.get(column) for column in columns] for row in data[:ROWS_ON_SCREEN]]
        summary = Text(f"Wrote {file} · {count(len(data), 'row')}", f"已写入 {file} · {len(data):,} 行")
        facts = written_file(file) | {"columns": columns, "total_rows": len(data)}
        return Result(summary, facts, table_view(columns, rows, len(data), routine(notes)), notes=notes)

    shown = TextView(text="\n".join(json.dumps(row, ensure_ascii=False) for row in data))
    advice = [ALTERS_CODES.text] if is_csv(file.name) and has_codes(row.values() for row in data) else []
    return Plan(Write(file, fill, shown, advice=advice, scope=scope_of_table(file, sheet, len(data))), report)
