"""Bringing up to date the pivot tables whose source an edit has changed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, takewhile
from statistics import mode

from bridge.cells.address import MAX_ROWS, Area, address, prefix_for
from bridge.cells.number_formats import epoch
from bridge.cells.region import Region
from bridge.cells.values import Cell
from bridge.editing.context import EditContext
from bridge.editing.pivots.cache import Field, fill_cache
from bridge.editing.pivots.charted import adjust_charts
from bridge.editing.pivots.definition import Filled, fill_table, listed_fields, renew_items, stored_lines
from bridge.editing.pivots.errors import NotRefreshable, PivotTooLarge
from bridge.editing.pivots.fitness import is_number_as_text
from bridge.editing.pivots.placing import StyleAt, obstacles, put, vacate
from bridge.editing.pivots.realigning import realign
from bridge.editing.pivots.source import Source, read_source
from bridge.editing.pivots.wording import wording_for
from bridge.notes import listed, note, warning
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.workbook.pivot_parts import (
    PivotCache,
    PivotTable,
    has_slicers,
    is_stored,
    leave_to_excel,
    pivot_caches,
    put_records,
)
from bridge.workbook.workbook import Workbook

_VALUES_FIELD = "4294967294"  # How a format names the measures.


@dataclass(frozen=True)
class _Refreshed:
    pivot: PivotTable
    definition: Element
    filled: Filled
    style_at: StyleAt
    has_same_columns: bool


def refresh_pivots(edit: EditContext, *, has_added_any: bool) -> None:
    """After the last step. Those that can't be refreshed here as Excel would do it are left to Excel."""
    before = {cache.part: cache for cache in pivot_caches(edit.editor.original)}
    if not (before or has_added_any):
        return
    if any(cache.tables and _may_have_changed(edit, cache) for cache in pivot_caches(edit.editor.workbook)):
        for cache in pivot_caches(edit.current()):
            if cache.tables and _may_have_changed(edit, cache):
                edit.current()  # One that has just been refreshed may be this one's source, or in its way.
                _bring_up_to_date(edit, cache, before.get(cache.part))


def _bring_up_to_date(edit: EditContext, cache: PivotCache, old: PivotCache | None) -> None:
    editor = edit.editor
    source = read_source(editor.workbook, *_grown(edit, cache)) if cache.is_one_range else None
    if old and _is_unchanged(editor.original, old, editor.workbook, cache, source):
        return
    try:
        _refresh(edit, cache, source)
    except (NotRefreshable, PivotTooLarge):
        edit.changes(cache.tables[0].sheet)  # So that the next draft is written, and has this change.
        if source:
            _set_range(editor.writer.package.xml(cache.part), source.area)
        edit.notes.append(leave_to_excel(editor.writer.package, cache))
    else:
        if old:
            en, zh = "Refreshed the pivot table {pivots}.", "已刷新数据透视表 {pivots}。"
            edit.notes.append(note("refreshed", en, zh, pivots=listed(each.name for each in cache.tables)))


def _may_have_changed(edit: EditContext, cache: PivotCache) -> bool:
    """Telling for sure takes a draft."""
    editor, sheets = edit.editor, {sheet for sheet, _ in cache.sources}
    if not sheets or sheets & {*editor.changes, *editor.changed_sheets}:
        return True
    return any(editor.workbook.formulas[sheet].runs for sheet in sheets & editor.workbook.worksheets.keys())


def _is_unchanged(before: Workbook, old: PivotCache, after: Workbook, new: PivotCache, source: Source | None) -> bool:
    if source and old.is_one_range:
        earlier = read_source(before, *old.sources[0])
        return (earlier.headings, earlier.columns) == (source.headings, source.columns)

    def values(workbook: Workbook, cache: PivotCache) -> list[list[Cell]]:
        return [[cell for _, cell in workbook.read(Region.of_area(*each))] for each in cache.sources]

    return values(before, old) == values(after, new)


def _grown(edit: EditContext, cache: PivotCache) -> tuple[str, Area]:
    """With the records that this edit has added directly under it. A name or an Excel table grows by itself."""
    editor, [(sheet, area)] = edit.editor, cache.sources
    is_named = editor.workbook.package.xml(cache.part).find(".//{*}worksheetSource[@name]") is not None
    if is_named or not editor.changed.rows_in(sheet, _row_under(area)):
        return sheet, area
    records = edit.table(prefix_for(sheet) + address(area.top, area.left)).rows
    below = [row for row in records if row > area.bottom]
    columns = range(area.left, area.right + 1)
    origins = {origin: row for row in below for at in columns if (origin := editor.origin_of((sheet, row, at)))}
    # A row that held only formulas, ready for the next record, is new too.
    typed = Region(origins) - Region(editor.original.formulas_of(origins))
    old_rows = {origins[position] for position, _ in editor.original.read(typed)}
    added = takewhile(lambda row: row not in old_rows, below)
    return sheet, replace(area, bottom=max(added, default=area.bottom))


def _row_under(area: Area) -> Area:
    return replace(area, top=area.bottom + 1, bottom=area.bottom + 1)


def _refresh(edit: EditContext, cache: PivotCache, source: Source | None) -> None:
    """Nothing is changed until all of the cache's pivot tables have been worked out."""
    workbook, package = edit.editor.workbook, edit.editor.writer.package
    if not (source and source.columns[0] and all(source.headings)) or has_slicers(workbook, cache):
        raise NotRefreshable
    definition, tables = workbook.package.xml(cache.part), [workbook.package.xml(each.part) for each in cache.tables]
    realign(definition, tables, source.field_names())
    _set_range(definition, source.area)
    wording = wording_for(*(table.get("dataCaption", "") for table in tables))
    fields, records = fill_cache(definition, source.columns, set().union(*map(listed_fields, tables)), wording)
    if is_stored(workbook, cache, definition, records):
        return
    results = [_refreshed(edit, pivot, table, fields) for pivot, table in zip(cache.tables, tables, strict=True)]
    for one, other in combinations(results, 2):
        if one.pivot.sheet == other.pivot.sheet and one.filled.area.overlaps(other.filled.area):
            raise NotRefreshable
    package.put(cache.part, definition)
    put_records(package, cache.part, records)
    for each in results:
        package.put(each.pivot.part, each.definition)
        vacate(edit, each.pivot.sheet, each.pivot.area)
        put(edit, each.pivot.sheet, each.filled.area, each.filled.cells, each.style_at)
        if each.filled.area != each.pivot.area or not each.has_same_columns:
            adjust_charts(edit, each.pivot, each.filled, has_same_columns=each.has_same_columns)
    _warn_of_text(edit, tables, fields)


def _refreshed(edit: EditContext, pivot: PivotTable, table: Element, fields: Sequence[Field]) -> _Refreshed:
    workbook, sheet, old = edit.editor.workbook, pivot.sheet, xml.copy(table)
    wording = wording_for(table.get("dataCaption", ""))
    renew_items(table, fields)
    filled = fill_table(table, fields, wording, epoch(workbook.is_1904))
    layout, area = filled.layout, pivot.area
    rows = list(stored_lines(old, "rowItems", len(layout.row_fields)))
    columns = list(stored_lines(old, "colItems", len(layout.column_fields)))
    is_as_expected = (layout.first_row + len(rows), layout.first_column + len(columns)) == (area.height, area.width)
    has_moved_items = (rows, columns) != (layout.rows, layout.columns)
    if not is_as_expected or (has_moved_items and _is_tied_to_items(table)) or filled.area.bottom > MAX_ROWS:
        raise NotRefreshable
    if any(obstacles(edit, sheet, filled.area, area)):
        raise NotRefreshable
    cells = Region.of_area(sheet, area)
    shown = {(row - area.top, at - area.left): cell for (_, row, at), cell in workbook.read(cells)}
    _keep_captions(filled, shown)
    header = ((row, at, cell) for row in range(layout.first_row) for at, cell in enumerate(filled.cells[row]))
    has_same_columns = filled.area.width == area.width and all(
        shown.get((row, at), "") == cell for row, at, cell in header
    )
    old_rows, old_columns = replace(layout, rows=rows, columns=columns).roles()
    found, stored = defaultdict(list), dict(workbook.styles_of(cells))
    for position in cells:
        found[old_rows[position[1] - area.top], old_columns[position[2] - area.left]].append(stored.get(position, 0))
    styles = {roles: mode(each) for roles, each in found.items()}
    down, across = layout.roles()
    return _Refreshed(
        pivot, table, filled, lambda row, column: styles.get((down[row], across[column]), 0), has_same_columns
    )


def _keep_captions(filled: Filled, old: dict[tuple[int, int], Cell]) -> None:
    """Those of the fields stay as they are, in whatever language Excel wrote them."""
    layout = filled.layout
    for (row, column), cell in old.items():
        is_caption = column < layout.first_column or (row == 0 and bool(layout.column_fields))
        if row < layout.first_row and is_caption and column < filled.area.width:
            filled.cells[row][column] = cell


def _is_tied_to_items(table: Element) -> bool:
    """Whether a pivot chart, a rule or a format goes by the places of its items."""
    references = (each for each in table.iter("{*}reference") if each.get("field") != _VALUES_FIELD)
    has_chart = "chartFormat" in table.attrib
    return has_chart or any(map(len, references)) or bool(list(table.iter("{*}conditionalFormat")))


def _set_range(definition: Element, area: Area) -> None:
    for each in xml.find_all(definition, "cacheSource", "worksheetSource"):
        if "ref" in each.attrib and not area.is_open:
            each.set("ref", str(area))


def _warn_of_text(edit: EditContext, tables: Sequence[Element], fields: Sequence[Field]) -> None:
    measures = (each for table in tables for each in xml.find_all(table, "dataFields", "dataField"))
    for index in sorted({int(each.attrib["fld"]) for each in measures if each.get("subtotal") != "count"}):
        if count := sum(map(is_number_as_text, fields[index].cells)):
            en = (
                "As in Excel, the pivot table leaves out the numbers in {column} that are stored as text: {count:cell}."
            )
            zh = "{column} 列有 {count:,} 个数字以文本存储，与 Excel 一样未计入数据透视表。"
            edit.notes.append(warning("text_in_pivot", en, zh, column=fields[index].name, count=count))
