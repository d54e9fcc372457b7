"""Merging cells and parting them again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bridge.cells.address import Area, address
from bridge.cells.region import Region, rows_of
from bridge.cells.values import Cell
from bridge.editing.context import EditContext
from bridge.editing.looks.errors import InTheWay
from bridge.editing.looks.places import Place, last_row, sheet_to_change
from bridge.formulas.runs import Formula
from bridge.formulas.tokens import absolute
from bridge.language import Text, some
from bridge.workbook.changes import Content, LiteralText
from bridge.workbook.errors import PastTheEdge
from bridge.workbook.guards import indivisible_ranges
from bridge.workbook.restyling import restyle
from bridge.workbook.rows import Row
from bridge.workbook.styles import Format

_Contents = Mapping[tuple[int, int], Content]


def merge(edit: EditContext, place: Place, look: Format, *, each_row: bool) -> list[Area]:
    """As in Excel, each merge keeps its first value. The user is asked before any other is lost."""
    sheet, areas = place.sheet, place.areas
    if any(area.is_open for area in areas):
        raise PastTheEdge(cells=place.named)
    edit.changes(sheet).check_room(sum(area.height * area.width for area in areas))
    if each_row:
        areas = [replace(area, top=row, bottom=row) for area in areas for row in range(area.top, area.bottom + 1)]
    areas = [area for area in areas if not area.is_one_cell]
    contents, lost, sources = _contents(edit, sheet, areas), [], {}
    for area in areas:
        corner, filled = (area.top, area.left), [cell for cell in area.cells() if cell in contents]
        for cell in filled:
            if cell != corner:
                edit.changes(sheet).put(*cell, [[""]])
        if filled and filled[0] != corner:
            edit.changes(sheet).put(*corner, [[contents[filled[0]]]])
        # A repeated label loses nothing, but a repeated number leaves its column's total.
        lost += [
            cell
            for cell in filled[1:]
            if not (isinstance(contents[cell], str) and contents[cell] == contents[filled[0]])
        ]
        sources[area] = filled[0] if filled else corner
    if lost:
        cells = some(address(*cell) for cell in lost)
        en = f"Merging keeps one value, so those in {cells.en} of {sheet} will be lost."
        edit.ask_first(Text(en, f"合并后只保留一个值，{sheet} 中 {cells.zh} 的内容将丢失。"))
    _add_merges(edit, sheet, areas)
    _spread_styles(edit, sheet, sources, look, only_unstyled=True)
    return areas


def merge_equal_values(edit: EditContext, place: Place, look: Format) -> list[Area]:
    """Down each column, within the runs of the columns before it. Every cell keeps its value, so totals hold."""
    workbook, sheet, cells = edit.calculated(), place.sheet, Region()
    for area in place.areas:
        cells.add_area(sheet, replace(area, bottom=min(area.bottom, last_row(edit, sheet))))
    values: dict[int, dict[int, Cell]] = {}
    for (_, row, column), value in workbook.stored(cells):
        values.setdefault(column, {})[row] = value
    starts: set[int] = set()
    merges: list[Area] = []
    for column, by_row in sorted(values.items()):
        starts |= {row for row, value in by_row.items() if value == "" or repr(value) != repr(by_row.get(row - 1))}
        for row in by_row:
            if row in starts:
                merges.append(Area(row, column, row, column))
            else:
                merges[-1] = replace(merges[-1], bottom=row)
    _add_merges(edit, sheet, merges := [each for each in merges if not each.is_one_cell])
    _spread_styles(edit, sheet, {area: (area.top, area.left) for area in merges}, look, only_unstyled=True)
    return merges


def unmerge(edit: EditContext, sheet: str, areas: Sequence[Area], *, fills: bool) -> list[Area]:
    """Gives the merges that were there. A cell that is filled from a formula refers to it."""
    edit.current()
    merges = [each for each in edit.editor.writer.worksheet(sheet).merges() if any(map(each.overlaps, areas))]
    contents = _contents(edit, sheet, merges) if fills else {}
    sheet_to_change(edit, sheet).unmerge(merges)
    for area in merges:
        if (first := contents.get((area.top, area.left))) is not None:
            content = Formula(absolute(address(area.top, area.left))) if isinstance(first, Formula) else first
            for cell in list(area.cells())[1:]:
                edit.changes(sheet).put(*cell, [[content]])
    if fills:
        _spread_styles(edit, sheet, {area: (area.top, area.left) for area in merges}, Format(), only_unstyled=False)
    return merges


def _add_merges(edit: EditContext, sheet: str, areas: Sequence[Area]) -> None:
    """Merges that lie within one of them give way to it."""
    worksheet, owners = sheet_to_change(edit, sheet), dict[tuple[int, int], Area]()
    cells = Region((sheet, *cell) for area in areas for cell in area.cells())
    for area in areas:
        for cell in area.cells():
            if (other := owners.setdefault(cell, area)) is not area:
                raise InTheWay(cells=area, obstacle=_merged_cells(other))
    for obstacle, what in indivisible_ranges(edit.editor.workbook, worksheet):
        if cells.rows_in(sheet, obstacle):
            raise InTheWay(cells=next(filter(obstacle.overlaps, areas)), obstacle=what)
    met = [old for old in worksheet.merges() if cells.rows_in(sheet, old)]
    for old in met:
        if (owner := owners.get((old.top, old.left))) is None or not owner.holds(old.bottom, old.right):
            raise InTheWay(cells=next(filter(old.overlaps, areas)), obstacle=_merged_cells(old))
    worksheet.unmerge(met)
    worksheet.merge(areas)


def _merged_cells(area: Area) -> Text:
    return Text(f"the merged cells {area}. Unmerge them first", f"合并区域 {area}（请先取消合并）")


def _spread_styles(
    edit: EditContext, sheet: str, sources: Mapping[Area, tuple[int, int]], look: Format, *, only_unstyled: bool
) -> None:
    """Each area's cells get the style of its source, so that its border closes and its value shows as it did."""
    worksheet, styles = sheet_to_change(edit, sheet), edit.editor.writer.styles
    column_styles, wanted = worksheet.column_styles(), Region((sheet, *cell) for cell in sources.values()).rows(sheet)
    rows = {row.number: row for row in edit.editor.workbook.stored_rows(sheet, wanted)}
    by_row: dict[int, list[tuple[Area, int]]] = {}
    for area, (row, column) in sources.items():
        for number in range(area.top, area.bottom + 1):
            by_row.setdefault(number, []).append((area, column_styles.style_in(rows.get(row) or Row(row), column)))

    def spread(row: Row) -> None:
        for area, style in by_row[row.number]:
            for column in range(area.left, area.right + 1):
                is_corner = (row.number, column) == (area.top, area.left)
                keeps_own = only_unstyled and not is_corner and column_styles.style_in(row, column)
                restyle(row, [column], look if keeps_own else replace(look, base=style), styles, column_styles)

    worksheet.change_rows(sorted(by_row), spread)


def _contents(edit: EditContext, sheet: str, areas: Sequence[Area]) -> _Contents:
    """As they can be written into another cell that has the same style."""
    workbook, cells = edit.current(), Region((sheet, *cell) for area in areas for cell in area.cells())
    found: dict[tuple[int, int], Content] = {
        (row, column): LiteralText(value) if isinstance(value, str) else value
        for (_, row, column), value in workbook.stored(cells)
        if value != ""
    }
    for run in workbook.formulas[sheet].runs:
        for row in rows_of(cells.rows_in(sheet, Area(run.top, run.column, run.bottom, run.column))):
            found[row, run.column] = Formula(run.at(row), run.kind)
    return found
