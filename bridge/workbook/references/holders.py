"""The list of all that holds a reference. To teach Deskhand another, write a function for it and add that here."""

from collections.abc import Callable

from bridge.formulas.cell_move import CellMove
from bridge.formulas.relocation import Relocation
from bridge.workbook.references import cell_formulas, cells, drawings, formulas, merges, new_lines, ranges, tables
from bridge.workbook.references.rewrite import Broken, Move, Rewrite
from bridge.workbook.writer import WorkbookWriter

PLACE_HOLDERS: tuple[Callable[[Move], None], ...] = (
    merges.contents,
    cells.contents,
    cells.column_widths,
    new_lines.looks,
    cells.frozen_panes,
    cells.page_breaks,
    tables.excel_tables,
    tables.filters,
    tables.pivot_tables,
    merges.ranges,
    ranges.rules,
    ranges.hyperlinks,
    ranges.marked_ranges,
    ranges.sparklines,
    drawings.anchors,
    drawings.comments,
    drawings.legacy_shapes,
)
"""What stands at a place on a sheet, and moves with its cells. The first four must keep their order."""

FORMULA_HOLDERS: tuple[Callable[[Rewrite], None], ...] = (
    formulas.defined_names,
    formulas.table_columns,
    formulas.rules,
    formulas.hyperlinks,
    formulas.sparklines,
    formulas.charts,
    formulas.shapes_and_controls,
    formulas.legacy_controls,
    formulas.pivot_sources,
)
"""What holds a formula, beside the cells themselves."""


def move_references(writer: WorkbookWriter, relocation: Relocation) -> Broken:
    rewrite = Rewrite(writer, relocation)
    cell_formulas.rewrite_all(rewrite)  # Before the cells move, since it finds them by their old addresses.
    if isinstance(relocation, CellMove):
        for move in PLACE_HOLDERS:
            move(Move(writer, relocation, rewrite.broken))
    for holder in FORMULA_HOLDERS:  # Last, since what has gone with its cells can't be broken.
        holder(rewrite)
    return rewrite.broken
