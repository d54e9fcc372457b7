"""From a table that may hold more than records to the findings on its rows."""

from itertools import chain

from bridge.tables.lines import lines_of
from bridge.tables.table_pass import TablePass
from bridge.tables.totals.findings import Findings
from bridge.tables.totals.hierarchy import find_hierarchy
from bridge.tables.totals.labels import judge
from bridge.tables.totals.reading import Roles
from bridge.tables.totals.reconciling import Reconciler
from bridge.tables.totals.reporting import findings_of
from bridge.tables.totals.rows import RowMaker
from bridge.tables.totals.screening import Screen

MOST_ROWS_HELD = 50_000


def find_totals(table: TablePass) -> Findings:
    structure, columns = table.structure, table.columns
    maker, blocks = RowMaker(columns, structure), table.record_blocks()
    if table.total_rows <= MOST_ROWS_HELD:
        rows = maker.rows(chain.from_iterable(map(lines_of, blocks)), table.body.totals)
    else:
        rows = maker.rows(Screen(maker, structure, table.opening).condensed(blocks), table.body.totals)
    headings = {column.index: column.name for column in columns if column.index in maker.field_columns}
    chosen: Roles = dict.fromkeys(table.sheet.choices.keep_rows, "record")
    above = maker.rows([], [line for line in table.titles[-1:] if judge(line, None) == "total"])
    found = Reconciler(rows, headings, find_hierarchy(rows, structure, headings), chosen, above).reconcile()
    return findings_of(found, rows, columns)
