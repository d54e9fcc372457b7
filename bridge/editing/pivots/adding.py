"""Adding a pivot table to a workbook."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import count
from typing import Any

from bridge.cells.address import EVERY_CELL, MAX_ROWS, OPEN, Area
from bridge.cells.display import label_text
from bridge.cells.number_formats import epoch, is_date, symbols
from bridge.cells.region import Region
from bridge.cells.values import Cell, as_text
from bridge.editing.context import EditContext
from bridge.editing.pivots import errors, looks
from bridge.editing.pivots.blank import Fields, blank_cache, blank_table
from bridge.editing.pivots.cache import Field, fields_with_items, fill_cache, period_number
from bridge.editing.pivots.definition import Filled, fill_table, listed_fields, renew_items
from bridge.editing.pivots.placing import obstacles, put
from bridge.editing.pivots.request import PivotRequest, Value
from bridge.editing.pivots.source import Source, unused_name, usual_styles
from bridge.editing.pivots.wording import Wording, wording_for
from bridge.notes import note, quoted
from bridge.ooxml import xml
from bridge.ooxml.escapes import escape_controls
from bridge.ooxml.xml import Element
from bridge.workbook.errors import PastTheEdge
from bridge.workbook.features.printing import set_titles
from bridge.workbook.features.views import freeze
from bridge.workbook.finish import ROW_HEIGHT, Page, has_own_page_setup
from bridge.workbook.looks import Look
from bridge.workbook.pivot_parts import add_pivot_parts, is_stored, pivot_caches, pivot_tables
from bridge.workbook.sheet_names import legal_sheet_name
from bridge.workbook.styles import GENERAL, TEXT
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import MAIN

_USUAL_WIDTH, _LONG, _LOWEST_FROZEN_ROW = 9, 20, 8
_LONGEST_CAPTION = 250


def add_pivot(edit: EditContext, source: Source, request: PivotRequest, sheet: str, at: Area) -> None:
    """The workbook must be up to date."""
    workbook, styles = edit.editor.workbook, edit.editor.writer.styles
    wording = wording_for(*source.headings)
    fields, column_styles = Fields.of(source, request, wording), usual_styles(workbook, source, request.used_columns)
    number_formats = {column: styles.number_format_id(style) for column, style in column_styles.items()}
    number_styles = [_number_style(edit, source, each, column_styles) for each in request.values]
    measures = list(
        _measures(request, source, fields, [styles.number_format_id(each) for each in number_styles], wording)
    )
    corner = replace(at, top=(top := at.top + len(request.filters) + bool(request.filters)), bottom=top, right=at.left)
    cache = blank_cache(source, fields, number_formats)
    if shared := _cache_to_share(workbook, cache, source, wording):
        cache = workbook.package.xml(shared)
    table = blank_table(request, fields, measures, corner, styles.differential(looks.RULED), wording)
    for column, number_format in number_formats.items():
        xml.find_all(table, "pivotFields", "*")[column - source.area.left].set("numFmtId", str(number_format))

    contents, records = fill_cache(cache, source.columns, listed_fields(table) | fields_with_items(cache), wording)
    renew_items(table, contents)
    _drop_subtotal_of_a_lone_year(table, contents)
    filters = list(_set_filters(table, request, contents, wording))
    try:
        filled = fill_table(table, contents, wording, epoch(workbook.is_1904))
    except errors.NotRefreshable:
        raise errors.NothingPasses from None
    _add_captions(filled, wording)

    whole = replace(filled.area, top=at.top)
    _check_room(edit, sheet, whole, wording)
    is_alone = sheet not in workbook.worksheets or not any(workbook.read(Region.of_area(sheet, EVERY_CELL)))
    if filters:
        heading, ruled = looks.heading_style(styles), styles.changed(0, looks.RULED)
        cells = Area(at.top, at.left, at.top + len(filters) - 1, at.left + 1)
        put(edit, sheet, cells, filters, lambda _, column: ruled if column else heading)
    put(edit, sheet, filled.area, filled.cells, looks.styles_of(filled.layout, styles, number_styles))
    if is_alone:
        _set_up_page(edit, sheet, filled)
    taken = {each.name for name in workbook.worksheets for each in pivot_tables(workbook, name)}
    table.set("name", name := next(each for each in map(wording.table.format, count(1)) if each not in taken))
    add_pivot_parts(edit.editor.writer, edit.worksheet(sheet).part, table, cache, records, shared)
    edit.current()  # So that later steps find it, and keep out of its cells.
    en, zh = (
        "Added the pivot table {name} at {place}, from {source}.",
        "已根据 {source} 在 {place} 添加数据透视表 {name}。",
    )
    edit.notes.append(
        note("pivot", en, zh, name=name, place=f"{sheet}!{whole}", source=f"{source.sheet}!{source.area}")
    )


def _cache_to_share(workbook: Workbook, wanted: Element, source: Source, wording: Wording) -> str | None:
    """The part of one that has the same source and fields, and is up to date.

    Excel shares a cache in that case, and LibreOffice loses the groups of dates of a second one."""
    for cache in pivot_caches(workbook):
        root = workbook.package.xml(cache.part)
        if cache.sources == [(source.sheet, source.area)] and _outline(root) == _outline(wanted):
            with suppress(errors.NotRefreshable):
                _, records = fill_cache(root, source.columns, fields_with_items(root), wording)
                if is_stored(workbook, cache, root, records):
                    return cache.part
    return None


def _outline(cache: Element) -> list[str | None]:
    """The names of its Excel table and its fields, and the periods of its groups."""
    elements = cache.iter("{*}worksheetSource", "{*}cacheField", "{*}rangePr")
    return [each.get("name") or each.get("groupBy") for each in elements]


def _number_style(edit: EditContext, source: Source, value: Value, column_styles: dict[int, int]) -> int:
    """The source's number format. Without one, the decimals are aligned, and an average has at least two."""
    styles, style = edit.editor.writer.styles, column_styles.get(value.column or 0, 0)
    if value.function == "count" or value.column is None:
        return styles.plain("#,##0")
    code = styles.number_format(style)
    if value.function == "average" and code in (GENERAL, TEXT, "0", "#,##0"):
        return styles.plain("#,##0.00")
    if code in (GENERAL, TEXT):
        look = Look("")
        look.add([cell for cell in source.cells(value.column) if isinstance(cell, float)])
        return styles.plain(look.number_format)
    if value.function == "sum" and is_date(code) and "h" in symbols(code) and "[" not in symbols(code):
        return styles.plain("[h]:mm:ss" if "s" in symbols(code) else "[h]:mm")  # Or it would start again at 24 hours.
    return styles.only_number_format(style)


def _measures(
    request: PivotRequest, source: Source, fields: Fields, number_formats: Sequence[int], wording: Wording
) -> Iterator[Element]:
    taken = [*fields.names, wording.values]
    for value, number_format in zip(request.values, number_formats, strict=True):
        index = (value.column or 0) - source.area.left
        caption = value.caption or wording.functions[value.function].format(fields.names[index])
        if caption.casefold() in map(str.casefold, fields.names):  # Excel forbids that, and its users add a space.
            caption += " "
        taken.append(caption := unused_name(caption[:_LONGEST_CAPTION], taken))
        element = MAIN("dataField", name=escape_controls(caption), fld=index, subtotal=value.function)
        xml.set_attributes(element, baseField=0, baseItem=0, numFmtId=number_format)
        yield element


def _drop_subtotal_of_a_lone_year(table: Element, contents: Sequence[Field]) -> None:
    """It would only repeat the total next to it."""
    for element, field in zip(xml.find_all(table, "pivotFields", "*"), contents, strict=True):
        if field.period == "years" and len(set(field.item_of_record) - {0}) == 1:
            [items] = element
            items.remove(items[-1])
            items.set("count", str(len(items)))
            element.set("defaultSubtotal", "0")


def _set_filters(
    table: Element, request: PivotRequest, contents: Sequence[Field], wording: Wording
) -> Iterator[list[Cell]]:
    """Gives each one's two cells."""
    for page, wanted in zip(xml.find_all(table, "pageFields", "*"), request.filters.values(), strict=True):
        field, element = contents[index := int(page.attrib["fld"])], xml.find_all(table, "pivotFields", "*")[index]
        items = {int(each.attrib["x"]): each for each in element[0] if "x" in each.attrib}
        chosen = sorted({_item_meant(given, field) for given in wanted})
        if len(chosen) == 1:
            page.set("item", str(list(items).index(chosen[0])))
            yield [field.name, wording.blank if (label := field.items[chosen[0]]) is None else label]
        elif chosen:
            element.set("multipleItemSelectionAllowed", "1")
            for other in items.keys() - chosen:
                items[other].set("h", "1")
            yield [field.name, wording.several]
        else:
            yield [field.name, wording.everything]


def _item_meant(given: Any, field: Field) -> int:
    """By its label or its value, or if it is a period, by its number."""
    wanted = "" if given is None else as_text(given).casefold()
    for cell, index in zip(field.cells, field.item_of_record, strict=True):
        item = field.items[index]
        spellings = [""] if cell is None or item is None else [label_text(item), as_text(item)]
        if field.period and isinstance(cell, date):
            spellings.append(str(period_number(cell, field.period)))
        if wanted in map(str.casefold, spellings):
            return index
    raise errors.NoSuchItem(item=quoted(str(given), field.name), column=field.name)


def _add_captions(filled: Filled, wording: Wording) -> None:
    layout, cells = filled.layout, filled.cells
    cells[layout.first_row - 1][: layout.first_column] = [field.name for field in layout.row_fields]
    if layout.column_fields:
        names = [*(field.name for field in layout.column_fields), *([wording.values] if layout.captions[1:] else [])]
        for column, name in zip(range(layout.first_column, filled.area.width), names, strict=False):
            cells[0][column] = name
        if not layout.captions[1:]:
            cells[0][0] = layout.captions[0]


def _check_room(edit: EditContext, sheet: str, area: Area, wording: Wording) -> None:
    if area.bottom > MAX_ROWS:
        raise PastTheEdge(cells=area)
    if obstacle := next(obstacles(edit, sheet, area), None):
        free = legal_sheet_name(wording.table.format(""), edit.editor.names.sheets, "Pivot")
        raise errors.NoRoom(cells=f"{sheet}!{area}", obstacle=obstacle, free=free)


def _set_up_page(edit: EditContext, sheet: str, filled: Filled) -> None:
    """For a sheet that has nothing else. The header stays in view, and is repeated on every page."""
    worksheet, writer, area = edit.worksheet(sheet), edit.editor.writer, filled.area
    if has_own_page_setup(worksheet):
        return
    page = Page([edit.changes(sheet).widths.get(column, _USUAL_WIDTH) for column in range(1, area.right + 1)])
    page.set_up(worksheet)
    xml.set_attributes(worksheet.section("sheetFormatPr"), defaultRowHeight=ROW_HEIGHT, customHeight=1)
    edit.notes += page.notes()
    header = Area(area.top, 1, area.top + filled.layout.first_row - 1, OPEN)
    set_titles(writer, sheet, "rows", header)
    if area.height > _LONG and header.bottom <= _LOWEST_FROZEN_ROW:
        freeze(writer, worksheet, header.bottom, 0)
