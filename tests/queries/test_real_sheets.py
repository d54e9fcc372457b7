"""Doubts must be rare on other people's spreadsheets. Run with -rP to read the refusals."""

import os
import shutil
from pathlib import Path

import pytest

from bridge.queries.sql import identifier, literal
from bridge.workspace.kinds import is_table
from tests.support.corpus import CORPUS, needs_corpus

SHEETBENCH = Path(os.environ.get("DESKHAND_SHEETBENCH", ""))


def number_columns(desk, name):
    """For each sheet that can be read, its name as a table and its columns of numbers."""
    first = desk.tool("read_excel", path=name, limit=0)
    for sheet in (first["sheets"] or [None]) if first["ok"] else ():
        found = first if sheet == first["sheet"] else desk.tool("read_excel", path=name, sheet=sheet, limit=0)
        typed = zip(found.get("columns", ()), found.get("types", ()), strict=True)
        yield f"{name}#{sheet}" if sheet else name, [column for column, kind in typed if kind == "number"]


def refusals(desk, table, columns):
    """Where the sums are answered together, none would be refused alone."""
    sql = f"SELECT {', '.join(f'sum({identifier(column)})' for column in columns)} FROM {literal(table)}"
    if not columns or (result := desk.tool("query_tables", sql=sql))["ok"]:
        return []
    if columns[1:]:
        return [refusal for column in columns for refusal in refusals(desk, table, [column])]
    assert result["error"]["code"] == "invalid", sql
    return [f"{sql}: {result['error']['message']}"]


@pytest.mark.slow
@pytest.mark.timeout(900)
@needs_corpus
@pytest.mark.skipif(not SHEETBENCH.name, reason="DESKHAND_SHEETBENCH is not set")
def test_at_most_three_sums_in_a_hundred_are_refused(desk):
    asked, refused = 0, []
    for path in sorted(path for folder in (CORPUS, SHEETBENCH) for path in folder.rglob("*") if is_table(path.name)):
        name = Path(shutil.copyfile(path, desk.root / f"{path.parent.name}-{path.name}")).name
        for table, columns in number_columns(desk, name):
            asked += len(columns)
            refused += refusals(desk, table, columns)
    print(*refused, f"{len(refused)} of {asked} sums were refused", sep="\n")
    assert asked > 1000
    assert len(refused) <= asked * 0.03
