"""Removing a sheet, with everything that only it used."""

from bridge.formulas.sheet_references import Deletion
from bridge.language import Text
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID, links_part
from bridge.ooxml.xml import Element
from bridge.workbook.errors import UnsafeWorkbook
from bridge.workbook.sheets.tabs import changing_tabs, check_another_shows
from bridge.workbook.writer import WorkbookWriter


def remove_linked_parts(writer: WorkbookWriter, name: str) -> None:
    """Its drawings, comments and tables, and whatever only those used."""
    package, table_ids = writer.package, {table.get("id") for table in _linked(writer, name, "table")}
    used = package.reachable()
    package.drop(links_part(writer.part_of(name)))
    _unlink_slicer_caches(writer, xml.required(writer.tabs[name], "sheetId"), table_ids)
    _unlink_pivot_caches(writer)
    _unlink_pictures_in_cells(writer, name)
    for part in used - package.reachable():
        package.drop(part)


def remove_tab(writer: WorkbookWriter, name: str) -> None:
    """With its cells and its own names. Its text leaves the shared texts on saving."""
    check_another_shows(writer, name)
    sheet_id = writer.tabs[name].get("sheetId")
    with changing_tabs(writer):
        writer.drop_sheet(name)
    for view in xml.find_all(writer.root, "customWorkbookViews", "customWorkbookView"):
        if view.get("activeSheetId") == sheet_id:
            view.set("activeSheetId", xml.required(next(iter(writer.tabs.values())), "sheetId"))
    writer.drop_calculation_chain()


def deletion_of(writer: WorkbookWriter, name: str) -> Deletion:
    tables = {table.get("displayName", "").lower() for table in _linked(writer, name, "table")}
    return Deletion(name, list(writer.tabs), tables - {""})


def _unlink_slicer_caches(writer: WorkbookWriter, sheet_id: str, table_ids: set[str | None]) -> None:
    """Those that no slicer or timeline shows any more. The others stop filtering the pivot tables that are gone."""
    parts = (
        root for sheet in writer.sheets for kind in ("slicer", "timeline") for root in _linked(writer, sheet, kind)
    )
    shown = {slicer.get("cache") for root in parts for slicer in root}
    for link in writer.package.links(writer.source.part):
        if link.kind not in ("slicerCache", "timelineCache"):
            continue
        cache = writer.package.xml(link.part)
        if cache.get("name") not in shown:
            _unlink(writer, link.id)
            names = xml.find_all(writer.root, "definedNames", "definedName")
            xml.remove_from_lists(each for each in names if each.get("name") == cache.get("name"))
        elif any(each.get("tableId") in table_ids for each in cache.iter("{*}tableSlicerCache")):
            reason = Text(
                "a slicer on another sheet filters a table on this one", "其他工作表上的切片器筛选着该表中的表格"
            )
            raise UnsafeWorkbook(name=writer.source.path.name, reason=reason)
        else:
            xml.remove_from_lists(each for each in cache.iter("{*}pivotTable") if each.get("tabId") == sheet_id)


def _unlink_pivot_caches(writer: WorkbookWriter) -> None:
    """Those that no pivot table or slicer reads any more. Each holds a copy of its source's records."""
    package, book = writer.package, writer.source.part
    owners = [book, *map(writer.part_of, writer.sheets)]
    pivots = [part for owner in owners for part in package.linked(owner, "pivotTable")]
    read = {cache for pivot in pivots for cache in package.linked(pivot, "pivotCacheDefinition")}
    slicers = [package.xml(part) for kind in ("slicerCache", "timelineCache") for part in package.linked(book, kind)]
    sliced = {each.get("pivotCacheId") for root in slicers for each in root.iter("{*}tabular", "{*}state")}
    for link in package.links(book):
        if link.kind == "pivotCacheDefinition" and link.part not in read and link.part in package:
            cache = package.xml(link.part)
            ids = {each.get("pivotCacheId") for each in cache.iter("{*}pivotCacheDefinition")} - {None}
            # A cache of the data model serves cube formulas too.
            is_on_cells = all(each.get("type") != "external" for each in xml.find_all(cache, "cacheSource"))
            if is_on_cells and not ids & sliced:
                _unlink(writer, link.id)


def _unlink_pictures_in_cells(writer: WorkbookWriter, name: str) -> None:
    """WPS keeps them for the whole workbook, and a cell shows one by DISPIMG("its name",1)."""
    for part in writer.package.linked(writer.source.part, "cellImage"):
        pictures, own, others = writer.package.xml(part), set[str](), set[str]()
        for sheet, formulas in writer.source.formulas.items():
            (own if sheet == name else others).update(text for run in formulas.runs for text in run.text.split('"'))
        own -= others
        xml.remove(each for each in pictures for label in each.iter("{*}cNvPr") if label.get("name") in own)
        shown = {value for each in pictures.iter("{*}blip") for value in each.attrib.values()}
        writer.package.unlink(part, {link.id for link in writer.package.links(part)} - shown)


def _unlink(writer: WorkbookWriter, link_id: str) -> None:
    writer.package.unlink(writer.source.part, {link_id})
    xml.remove_from_lists(each for each in writer.root.iter() if each.get(LINK_ID) == link_id)


def _linked(writer: WorkbookWriter, sheet: str, kind: str) -> list[Element]:
    return [writer.package.xml(part) for part in writer.package.linked(writer.part_of(sheet), kind)]
