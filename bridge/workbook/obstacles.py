"""The insertions, deletions and moves that are refused, because they would cut through something."""

from collections.abc import Iterator
from dataclasses import replace

from bridge.cells.address import EVERY_CELL, Area
from bridge.cells.region import Region
from bridge.formulas.cell_move import CellMove, Paste
from bridge.formulas.names import ExcelTable
from bridge.formulas.runs import Run
from bridge.formulas.shift import Reorder, Shift
from bridge.language import Text
from bridge.ooxml import xml
from bridge.workbook import guards
from bridge.workbook.errors import CannotShift
from bridge.workbook.pivot_parts import pivot_tables
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import Worksheet


def check_move(workbook: Workbook, sheet: Worksheet, move: CellMove) -> None:
    guards.check_unprotected(sheet)
    if obstacle := next(_obstacles(workbook, sheet, move), None):
        raise CannotShift(sheet.name, obstacle)


def _obstacles(workbook: Workbook, sheet: Worksheet, move: CellMove) -> Iterator[Text]:
    if isinstance(move, Shift) and _pushes_cells_off(workbook, move):
        last_row = Text("the sheet's last row", "已到工作表的最后一行")
        yield last_row if move.axis == "rows" else Text("the sheet's last column", "已到工作表的最后一列")
    for area in filter(move.disturbs, (each.area for each in pivot_tables(workbook, sheet.name))):
        yield Text(f"a pivot table at {area}", f"{area} 的数据透视表")
    for run in workbook.formulas[sheet.name].runs:
        if run.array and _cuts_array(move, run):
            yield Text(f"an array formula in {run.array}", f"{run.array} 中的数组公式")
    for merge in sheet.merges():
        if _cuts_merge(move, merge):
            yield Text(
                f"the merged cells {merge}; take in all of them, or unmerge them",
                f"合并单元格 {merge}（请整体包含，或先取消合并）",
            )
    for table in move.tables:
        if reason := _harm_to(workbook, sheet, table, move):
            yield Text(
                f"the table {table.name} at {table.area}, {reason.en}", f"表格 {table.name}（{table.area}）{reason.zh}"
            )


def _pushes_cells_off(workbook: Workbook, shift: Shift) -> bool:
    if not shift.inserted:
        return False
    last, back = shift.last_line, shift.inverse
    beyond = shift.with_extent(EVERY_CELL, back.nearest(last) + (back.line(last) is not None), last)
    formulas = workbook.formulas[shift.sheet]
    cells = beyond.within(replace(shift.band, bottom=min(shift.band.bottom, formulas.last_row)))
    if not cells or cells.height < 1:
        return False
    return any(formulas.within(cells)) or any(workbook.read(Region.of_area(shift.sheet, cells)))


def _cuts_array(move: CellMove, run: Run) -> bool:
    """One that spills does so again, as long as its first cell is left."""
    is_line_shift = isinstance(move, Shift) and move.moves_whole_lines and not isinstance(move, Reorder)
    if run.kind == "dynamic" and is_line_shift and move.cell(run.top, run.column):
        return False
    return move.disturbs(run.area) and move.area(run.area) is not None


def _cuts_merge(move: CellMove, merge: Area) -> bool:
    if not ((new := move.area(merge)) and move.disturbs(merge)):
        return False
    if isinstance(move, Reorder) and move.axis == "rows" and move.line(merge.top) != new.top:
        return True  # Formulas in its rows may read its first cell.
    return isinstance(move, Paste) or move.pieces(merge) != [new]


def _harm_to(workbook: Workbook, sheet: Worksheet, table: ExcelTable, move: CellMove) -> Text | None:
    old, new = table.area, move.area(table.area)
    if _loses_or_gains_columns(table, move) and _is_tied(workbook, table):
        return Text("whose columns belong to a query or a slicer", "的列与查询或切片器关联")
    if not new:
        return None
    if isinstance(move, Paste):
        return (
            None
            if _is_safe_from(move, table, sheet)
            else Text("whose header and shape must stay", "的标题行和形状不能改变")
        )
    if move.pieces(old) != [new]:
        return Text("which would be torn apart", "会被拆散")
    header, totals = replace(old, bottom=old.top), replace(old, top=old.bottom)
    if table.has_header and move.area(header) != replace(new, bottom=new.top):
        return Text("whose header must stay its first row", "的标题行必须保留在首行")
    if table.has_totals and move.area(totals) not in (None, replace(new, top=new.bottom)):
        return Text("whose totals must stay its last row", "的汇总行必须保留在末行")
    if table.body.height > 0 and not move.area(table.body):
        return Text("which must keep a row", "必须至少保留一行")
    return None


def _is_safe_from(paste: Paste, table: ExcelTable, sheet: Worksheet) -> bool:
    if paste.source.contains(table.area):
        others = (paste.area(other.area) for other in paste.tables if other is not table)
        return not any(other and other.overlaps(table.area.moved(*paste.distance)) for other in others)
    merges = (each.moved(*paste.distance) for each in sheet.merges() if paste.source.contains(each))
    is_header_hit = table.has_header and any(
        map(replace(table.area, bottom=table.area.top).overlaps, (paste.source, paste.target))
    )
    return paste.area(table.area) == table.area and not is_header_hit and not any(map(table.area.overlaps, merges))


def _loses_or_gains_columns(table: ExcelTable, move: CellMove) -> bool:
    return not move.area(table.area) or (
        isinstance(move, Shift) and move.axis == "columns" and move.disturbs(table.area)
    )


def _is_tied(workbook: Workbook, table: ExcelTable) -> bool:
    """Other parts then list its columns too."""
    package = workbook.package
    root, caches = package.xml(table.part), map(package.xml, package.linked(workbook.part, "slicerCache"))
    sliced = {each.get("tableId") for cache in caches for each in cache.iter("{*}tableSlicerCache")}
    return root.get("tableType", "worksheet") != "worksheet" or xml.required(root, "id") in sliced
