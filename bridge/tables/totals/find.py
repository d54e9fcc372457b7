"""From a table that may hold more than records to the findings on its rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from bridge.tables.blocks import Block, Line, lines_of
from bridge.tables.columns.column import Column
from bridge.tables.layout.row_labels import judge
from bridge.tables.sheet import Structure
from bridge.tables.totals.hierarchy import find_hierarchy
from bridge.tables.totals.reading import Roles
from bridge.tables.totals.reconciling import Reconciler
from bridge.tables.totals.reporting import findings_of
from bridge.tables.totals.rows import RowMaker, TotalsFindings
from bridge.tables.totals.screening import RowScreen

MOST_ROWS_HELD = 50_000


@dataclass(frozen=True)
class TableRows:
    """A table as its first pass found it."""

    columns: Sequence[Column]
    structure: Structure
    blocks: Callable[[], Iterator[Block]]
    """Its records, with whatever totals that pass did not recognise."""
    opening: Block
    """The first of those blocks."""
    total_rows: int
    named_totals: Sequence[Line]
    """The rows that were left out for their labels."""
    titles: Sequence[Line]
    has_suspects: bool
    """Whether any row needs a closer look before it is taken for a record."""


def find_totals(table: TableRows, keep_rows: Sequence[int]) -> TotalsFindings:
    structure, columns = table.structure, table.columns
    maker, blocks = RowMaker(columns, structure), table.blocks()
    if table.total_rows <= MOST_ROWS_HELD:
        rows = maker.rows(chain.from_iterable(map(lines_of, blocks)), table.named_totals)
    else:
        rows = maker.rows(RowScreen(maker, structure, table.opening).condensed(blocks), table.named_totals)
    headings = {column.index: column.name for column in columns if column.index in maker.field_columns}
    chosen: Roles = dict.fromkeys(keep_rows, "record")
    above = maker.rows([], [line for line in table.titles[-1:] if judge(line, None) == "total"])
    found = Reconciler(rows, headings, find_hierarchy(rows, structure, headings), chosen, above).reconcile()
    return findings_of(found, rows, columns)
