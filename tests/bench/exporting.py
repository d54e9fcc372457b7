import json
import time

import openpyxl

from tests.bench.memory import peak_mib
from tests.support.desk import Desk
from tests.support.sales import COLUMNS, sales, save_csv

ROWS = 100_000
FULL_SHEET = 1_048_575


def measure(workspace, _server):
    desk = Desk(workspace, None)

    def seconds(tool, **arguments):
        start = time.perf_counter()
        result = desk.tool(tool, **arguments)
        assert result["ok"], result
        return time.perf_counter() - start

    for name, rows in (("some", ROWS), ("full", FULL_SHEET)):
        save_csv(workspace / f"{name}.csv", rows)
        seconds("query_tables", sql=f"SELECT count(*) FROM '{name}.csv'")  # Reading is measured elsewhere.
    ours, theirs = seconds("query_tables", sql="FROM 'some.csv'", save_as="out/some.xlsx"), _openpyxl(workspace)
    yield f"saving {ROWS:,} x 10 as xlsx: {ours:.1f} s, {ours / theirs:.2f}x the {theirs:.1f} s of write-only openpyxl"
    split = seconds("query_tables", sql="FROM 'some.csv'", save_as="out/", split_by="quantity")
    yield f"split into 200 files: {split:.1f} s, {split / ours:.2f}x that of one file"
    few, many = (
        seconds("query_tables", sql="FROM 'out/some.xlsx'", save_as=f"{column}/", split_by=column)
        for column in ("region", "quantity")
    )
    yield f"split with the sheet's look into 200 files: {many:.1f} s, {many / few:.2f}x that of a file a region"
    text = seconds("query_tables", sql="FROM 'some.csv'", save_as="out/some.csv")
    yield f"as csv: {text:.1f} s, {text / ours:.2f}x that of xlsx"
    full = seconds("query_tables", sql="FROM 'full.csv'", save_as="out/full.xlsx")
    yield f"a full sheet: {full:.1f} s, {full / ours:.1f}x the time for {FULL_SHEET / ROWS:.1f}x the rows"
    desk.close()
    asking, saving = (
        peak_mib(workspace, "tool", "query_tables", json.dumps({"sql": "FROM 'full.csv'"} | options))
        for options in ({}, {"save_as": "out/full.xlsx"})
    )
    yield f"its peak memory: {saving:.0f} MiB, {saving / asking:.2f}x the {asking:.0f} MiB of the query alone"


def _openpyxl(workspace):
    """It is handed the rows ready made, and fits no columns."""
    rows, start = list(sales(ROWS)), time.perf_counter()
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [COLUMNS, *rows]:
        sheet.append(row)
    book.save(workspace / "out" / "openpyxl.xlsx")
    return time.perf_counter() - start
