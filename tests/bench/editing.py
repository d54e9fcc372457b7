import json
import re
import subprocess
import time

import openpyxl

from tests.bench.memory import peak_mib
from tests.bench.timing import seconds_for
from tests.support.command_line import DESKHAND
from tests.support.desk import Desk
from tests.support.sales import save_xlsx
from tests.support.stored import calculated_workbook
from tests.support.zip_parts import with_part

ROWS = 200_000
FORMULA_ROWS = 50_000


def measure(workspace, _server):
    desk, path = Desk(workspace, None), workspace / "edited.xlsx"
    save_xlsx(path, ROWS)
    original = path.read_bytes()

    def seconds(cells, content=original):
        path.write_bytes(content)
        start = time.perf_counter()
        result = desk.tool("edit_excel", path=path.name, cells=cells)
        assert result["ok"], result
        assert "not yet" not in str(result["notes"]).lower(), result["notes"]
        return time.perf_counter() - start

    one = seconds({f"H{ROWS}": 1.5})
    many = seconds({f"{'ABCDEFGHIJ'[row % 7]}{row}": 1.5 for row in range(ROWS, 1, -ROWS // 1000)})
    path.write_bytes(original)
    peak = peak_mib(workspace, "tool", "edit_excel", json.dumps({"path": path.name, "cells": {f"H{ROWS}": 1.5}}))
    theirs = _openpyxl(path)
    yield f"one cell of {ROWS:,} x 10: {one:.1f} s, {theirs / one:.1f}x faster than openpyxl's {theirs:.0f} s"
    yield f"its peak memory: {peak:.0f} MiB"
    yield f"a thousand scattered cells: {many:.1f} s, {many / one:.2f}x that of one"
    small, large = (seconds({"A1": 5}, _with_a_total(rows)) for rows in (FORMULA_ROWS // 10, FORMULA_ROWS))
    yield f"under a total of {FORMULA_ROWS:,} formulas: {large:.1f} s, {large / small:.1f}x that of a tenth as many"
    desk.close()
    yield from _deleting(path, original, theirs)


def _deleting(path, original, theirs):
    call = {"path": path.name, "steps": [{"action": "delete_rows", "where": '"order" % 20 = 7'}]}
    arguments = "tool", "edit_excel", json.dumps(call)

    def seconds(content):
        path.write_bytes(content)
        taken = seconds_for(subprocess.run, [*DESKHAND, *arguments], cwd=path.parent, check=True, capture_output=True)
        assert path.read_bytes() != content
        return taken

    ours = seconds(original)
    path.write_bytes(original)
    peak = peak_mib(path.parent, *arguments)
    yield f"deleting {ROWS // 20:,} scattered rows in a new process: {ours:.1f} s, {ours / theirs:.2f} of openpyxl's"
    yield f"its peak memory: {peak:.0f} MiB"
    save_xlsx(path, ROWS // 10)
    small, large = (seconds(_with_amounts_calculated(content)) for content in (path.read_bytes(), original))
    yield f"with a column of formulas: {large:.1f} s, {large / small:.1f}x that of a tenth as many rows"


def _with_amounts_calculated(content):
    def calculated(xml):
        return re.sub(r'<c r="H(\d+)">', r"\g<0><f>F\1*G\1</f>", xml)

    return with_part(content, "xl/worksheet.xml", calculated)


def _with_a_total(rows):
    lines = [[row, 2, (f"=A{row}*B{row}", row * 2)] for row in range(1, rows + 1)]
    return calculated_workbook(Data=lines, Summary=[[("=SUM(Data!C:C)", rows * (rows + 1))]])


def _openpyxl(path):
    start = time.perf_counter()
    book = openpyxl.load_workbook(path)
    book.active[f"H{ROWS}"] = 1.5
    book.save(path)
    return time.perf_counter() - start
