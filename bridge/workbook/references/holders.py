"""Making every reference follow. What stands at a place is listed here, and what has a formula in `formula_places`."""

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


def move_references(writer: WorkbookWriter, relocation: Relocation) -> Broken:
    rewrite = Rewrite(writer, relocation)
    cell_formulas.rewrite_all(rewrite)  # Before the cells move, since it finds them by their old addresses.
    if isinstance(relocation, CellMove):
        for move in PLACE_HOLDERS:
            move(Move(writer, relocation, rewrite.broken))
    # Last, since what has gone with its cells can't be broken.
    formulas.defined_names(rewrite)
    formulas.on_sheets(rewrite)
    formulas.pivot_sources(rewrite)
    return rewrite.broken
