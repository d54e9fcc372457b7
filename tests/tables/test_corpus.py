import csv
import json
import re
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from bridge.job import Job
from bridge.passwords.errors import NeedsPassword
from bridge.tables.read import read_range, read_table
from bridge.workbook.errors import UnsafeSheet
from tests.support.corpus import CORPUS, each, needs_corpus

pytestmark = needs_corpus

# The manifest has a date here. The cell is 8 squared, in the General format, as LibreOffice shows too.
CORRECTIONS = {("poi/testEXCEL_95.xls", "C13"): 64}
LISTS_OF_PARTS = {"[Content_Types].xml", "xl/_rels/workbook.xml.rels", "xl/workbook.xml", "xl/styles.xml"}
COPIES_OF_TEXT = re.compile(r"sharedStrings|/chart(?:Ex)?\d*\.xml$|/pivotCache\w+\.xml(?:\.rels)?$|worksheets/_rels/")
RECORD = {"名": "00123", "day": "2025-04-14", "amount": 1.5}


@each(lambda entry: entry["facts"])
def test_every_known_cell_reads_right(entry):
    for fact in entry["facts"]:
        expected = CORRECTIONS.get((entry["file"], fact["cell"]), fact["value"])
        if fact["type"] == "duration_seconds":
            expected = f"{expected // 3600:02.0f}:{expected // 60 % 60:02.0f}:{expected % 60:02.0f}"
        assert read_range(CORPUS / entry["file"], Job(), fact["cell"], sheet=fact["sheet"]).cells == [[expected]]


@each(lambda entry: "expect" not in entry)
def test_every_sheet_reads_as_a_table_of_json_values(entry):
    path = CORPUS / entry["file"]
    for sheet in read_table(path, Job(), limit=0).sheets or [None]:
        table = read_table(path, Job(), sheet=sheet)
        assert json.loads(json.dumps(table.rows, allow_nan=False)) == table.rows
        assert all(len(row) == len(table.columns) for row in table.rows)


@pytest.fixture
def query(desk):
    def run(file, sql, sheet=None):
        desk.write({(name := Path(file).name): (CORPUS / file).read_bytes()})
        table = f"{name}#{sheet}" if sheet else name
        return desk.tool("query_tables", sql=sql.format("'" + table.replace("'", "''") + "'"))

    return run


@each(lambda entry: "expect" not in entry)
def test_a_query_sees_the_table_that_is_read(entry, query):
    path = CORPUS / entry["file"]
    for sheet in read_table(path, Job(), limit=0).sheets or [None]:
        table, result = read_table(path, Job(), sheet=sheet), query(entry["file"], "FROM {}", sheet)
        if table.columns:
            assert (result["columns"], result["total_rows"]) == (table.columns, table.total_rows)
            assert [list(map(as_shown, row)) for row in result["rows"]] == [
                list(map(as_shown, row)) for row in table.rows
            ]
        else:
            assert "is empty" in result["error"]["message"]


def as_shown(value):
    """A query has numbers to a spreadsheet's 15 digits, and only text in a column of text."""
    return f"{value:.15g}" if type(value) in (int, float) else str(value).lower()


@each(lambda entry: "expect" in entry)
def test_a_password_is_named_as_the_cause(entry, query):
    with pytest.raises(NeedsPassword):
        read_table(CORPUS / entry["file"], Job())
    assert "password" in query(entry["file"], "FROM {}")["error"]["message"]


@each(lambda entry: "aggregate" in entry)
def test_a_total_over_every_row_is_exact(entry, query):
    known = entry["aggregate"]
    [(rows, total)] = query(entry["file"], f'SELECT count(*), sum("{known["sum_of"]}") FROM {{}}', known["sheet"])[
        "rows"
    ]
    assert (rows, Decimal(str(total))) == (known["rows"], Decimal(known["value"]))


def lines_of(path):
    if path.suffix == ".xlsx":
        return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    return list(csv.reader(path.read_text("gb18030").splitlines(), delimiter="," if path.suffix == ".csv" else "\t"))


@pytest.mark.parametrize(
    ("name", "column"),
    [("alipay-records.csv", "金额"), ("htsec-records.xlsx", "成交金额"), ("hxsec-records.xls", "清算金额")],
)
def test_a_payment_or_broker_export_is_summed_with_no_options(query, name, column):
    file = f"double-entry-generator/example-{name}"
    lines = [[str(cell).strip(' ="') for cell in line] for line in lines_of(CORPUS / file)]
    top, at = next((top, line.index(column)) for top, line in enumerate(lines) if column in line)
    amounts = [Decimal(line[at]) for line in lines[top + 1 :] if any(line)]
    [(rows, total)] = query(file, f'SELECT count("{column}"), sum("{column}") FROM {{}}')["rows"]
    assert (rows, Decimal(str(total))) == (len(amounts), sum(amounts))


@pytest.mark.parametrize(
    ("file", "first_column", "rows"),
    [
        ("readxl/deaths.xlsx", "Name", 10),
        ("easyexcel/t02.xlsx", "序号", 1),
        ("frictionless/issue-1024.xlsx", "Country", 46),
        ("double-entry-generator/example-alipay-records.csv", "交易时间", 10),
        ("double-entry-generator/example-hxsec-records.xls", "交收日期", 13),
    ],
)
def test_the_table_is_found_in_a_real_report(file, first_column, rows):
    table = read_table(CORPUS / file, Job())
    assert (table.columns[0], table.total_rows) == (first_column, rows)


@each(lambda entry: entry["set"] == "edit")
def test_a_rich_workbook_loses_nothing_to_a_new_sheet(entry, write, parts):
    existing = CORPUS / entry["file"]
    path, _ = write([RECORD], existing.name, "新表", existing)
    after = parts(path)
    assert {name for name, content in parts(existing).items() if after[name] != content} <= LISTS_OF_PARTS
    assert read_table(path, Job(), sheet="新表").rows == [list(RECORD.values())]


def without_results(sheet):
    """All of it but what its formulas gave, which a change on another sheet may outdate."""
    root = ElementTree.fromstring(sheet)
    for cell in root.iterfind(".//{*}c[{*}f]"):
        cell.attrib.pop("t", None)
        cell[:] = cell.findall("{*}f")
    return [(each.tag, each.attrib | {"spans": ""}, each.text) for each in root.iter()]


def texts_beside(path, replaced):
    """Those that are typed into the other sheets."""
    sheets = (sheet for sheet in openpyxl.load_workbook(path, read_only=True).worksheets if sheet.title != replaced)
    return [(cell.coordinate, cell.value) for sheet in sheets for row in sheet for cell in row if cell.data_type == "s"]


@each(lambda entry: entry["set"] == "edit")
def test_each_sheet_of_a_rich_workbook_is_replaced_alone_or_refused(entry, write, parts):
    existing = CORPUS / entry["file"]
    for sheet in read_table(existing, Job(), limit=0).sheets:
        try:
            path, _ = write([RECORD], existing.name, sheet, existing)
        except UnsafeSheet:
            continue
        before, after = parts(existing), parts(path)
        changed = {name for name, content in before.items() if after.get(name) != content}
        copies = set(filter(COPIES_OF_TEXT.search, changed))
        sheets = changed - LISTS_OF_PARTS - {"xl/calcChain.xml"} - copies
        (sheet_part,) = (name for name in sheets if without_results(after[name]) != without_results(before[name]))
        # A pivot table's copy of the old records is dropped.
        for name in (sheet_part, *(name for name in copies if name in after or "pivotCache" not in name)):
            ElementTree.fromstring(after[name])
        assert texts_beside(path, sheet) == texts_beside(existing, sheet)
        assert b"calcChain" not in after["[Content_Types].xml"] + after["xl/_rels/workbook.xml.rels"]
        assert read_table(path, Job(), sheet=sheet).rows == [list(RECORD.values())]
