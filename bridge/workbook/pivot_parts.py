"""The parts that hold a workbook's pivot tables and their caches: finding, adding and removing them."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

from bridge.cells.address import EVERY_CELL, OPEN, Area, BadRange
from bridge.formulas.names import Names
from bridge.notes import Note, Phrase, joined, phrase, warning
from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import LINKING, area_of
from bridge.workbook.writer import WorkbookWriter

_RECORDS_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.pivotCacheRecords+xml"


@dataclass(frozen=True)
class PivotTable:
    name: str
    sheet: str
    part: str
    area: Area
    """Without the filters above it."""

    @property
    def label(self) -> Phrase:
        return phrase("{name} ({place})", "{name}（{place}）", name=self.name, place=f"{self.sheet}!{self.area}")


@dataclass(frozen=True)
class PivotCache:
    part: str
    tables: list[PivotTable]
    sources: list[tuple[str, Area]]
    """The cells of this workbook that it reads, by sheet."""
    is_one_range: bool
    """Whether it reads all of one range, and not several, or what a formula picks from some."""

    def column_of(self, field: int) -> tuple[str, int] | None:
        if not self.is_one_range or field >= self.sources[0][1].width:
            return None
        return self.sources[0][0], self.sources[0][1].left + field


def pivot_tables(workbook: Workbook, sheet: str) -> list[PivotTable]:
    package = workbook.package
    parts = package.linked(workbook.worksheets[sheet], "pivotTable") if sheet in workbook.worksheets else []
    return [
        PivotTable(root.get("name", ""), sheet, part, area_of(location))
        for part, root in zip(parts, map(package.xml, parts), strict=True)
        for location in xml.find_all(root, "location")
    ]


def pivot_caches(workbook: Workbook) -> list[PivotCache]:
    package, caches = workbook.package, []
    parts = package.linked(workbook.part, "pivotCacheDefinition")
    tables = [table for sheet in workbook.worksheets for table in pivot_tables(workbook, sheet)] if parts else []
    for part in parts:
        own = [table for table in tables if part in package.linked(table.part, "pivotCacheDefinition")]
        elements = list(package.xml(part).iter("{*}worksheetSource", "{*}rangeSet"))
        found = [_source(each, workbook.names) for each in elements if LINK_ID not in each.attrib]
        sources = [source for ranges, _ in found for source in ranges]
        is_one_range = len(elements) == len(sources) == 1 and all(is_outright for _, is_outright in found)
        caches.append(PivotCache(part, own, sources, is_one_range and sources[0][1].right != OPEN))
    return caches


def figure_sources(workbook: Workbook) -> Iterator[tuple[tuple[str, int], tuple[str, int] | None]]:
    """Each column of figures other than counts, with the column that they come from if that is known. Both by sheet."""
    for cache in pivot_caches(workbook):
        for pivot in cache.tables:
            root = workbook.package.xml(pivot.part)
            measures, lines = xml.find_all(root, "dataFields", "*"), xml.find_all(root, "colItems", "*")
            for column, line in enumerate(lines, pivot.area.right - len(lines) + 1):
                for measure in measures[int(line.get("i", 0)) :][:1]:
                    if not measure.get("subtotal", "").startswith("count"):
                        yield (pivot.sheet, column), cache.column_of(int(measure.get("fld", 0)))


def has_slicers(workbook: Workbook, cache: PivotCache) -> bool:
    """They keep lists of items of their own."""
    package, names = workbook.package, {each.name for each in cache.tables}
    parts = [part for kind in ("slicerCache", "timelineCache") for part in package.linked(workbook.part, kind)]
    return any(each.get("name") in names for part in parts for each in package.xml(part).iter("{*}pivotTable"))


def is_stored(workbook: Workbook, cache: PivotCache, definition: Element, records: bytes) -> bool:
    """Whether the cache's parts hold just these."""
    parts = [cache.part, *workbook.package.linked(cache.part, "pivotCacheRecords")]
    return [xml.serialize(definition), records] == list(map(workbook.package.read, parts))


def add_pivot_parts(
    writer: WorkbookWriter, sheet_part: str, table: Element, cache: Element, records: bytes, cache_part: str | None
) -> None:
    """`cache_part` is that of a cache which it shares with others."""
    package, book = writer.package, writer.source.part
    if cache_part:
        package.put(cache_part, cache)
    else:
        cache_part, link = writer.add_part(book, "pivotCacheDefinition", "pivotCache/pivotCacheDefinition{}.xml", cache)
        numbers = (int(xml.required(each, "cacheId")) for each in package.xml(book).iter("{*}pivotCache"))
        writer.section("pivotCaches").append(
            LINKING("pivotCache", cacheId=max(numbers, default=0) + 1, **{LINK_ID: link})
        )
    put_records(package, cache_part, records)
    links = {link.id for link in package.links(book) if link.part == cache_part}
    [entry] = (each for each in writer.section("pivotCaches") if each.get(LINK_ID) in links)
    table.set("cacheId", xml.required(entry, "cacheId"))
    table_part, _ = writer.add_part(sheet_part, "pivotTable", "pivotTables/pivotTable{}.xml", table)
    package.link(table_part, "pivotCacheDefinition", cache_part)


def put_records(package: EditablePackage, cache_part: str, records: bytes) -> None:
    """A cache that its author set to keep no records gets none."""
    root = package.xml(cache_part)
    if parts := package.linked(cache_part, "pivotCacheRecords"):
        package.put(parts[0], records)
    elif root.get("saveData") not in ("0", "false"):
        pattern = posixpath.join(posixpath.dirname(cache_part), "pivotCacheRecords{}.xml")
        root.set(LINK_ID, package.add(cache_part, "pivotCacheRecords", pattern, _RECORDS_TYPE, records)[1])


def remove_pivot_parts(writer: WorkbookWriter, cache: PivotCache, pivot: PivotTable) -> None:
    """With its cache, unless another shares that."""
    package, book = writer.package, writer.source.part
    _drop(package, writer.source.worksheets[pivot.sheet], pivot.part)
    if cache.tables == [pivot]:
        for part in package.linked(cache.part, "pivotCacheRecords"):
            package.drop(part)
        links = _drop(package, book, cache.part)
        for caches in xml.find_all(package.xml(book), "pivotCaches"):
            xml.remove(each for each in caches if each.get(LINK_ID) in links)
            if not len(caches):
                xml.remove([caches])


def leave_to_excel(package: EditablePackage, cache: PivotCache) -> Note:
    """Have it refreshed when the workbook is opened, and meanwhile drop its copy of the old records."""
    root = package.xml(cache.part)
    for part in package.linked(cache.part, "pivotCacheRecords"):
        _drop(package, cache.part, part)
    for attribute in (LINK_ID, "recordCount"):
        root.attrib.pop(attribute, "")
    xml.set_attributes(root, saveData=0, missingItemsLimit=0)
    pivots = joined((table.label for table in cache.tables), ", ", "、")
    if not cache.sources:
        en = "The source of the pivot table {pivots} is gone. It keeps its old figures, and can't be refreshed."
        return warning(
            "old_pivots", en, "数据透视表 {pivots} 的数据源已不存在，仍是旧数字，且无法刷新。", pivots=pivots
        )
    root.set("refreshOnLoad", "1")
    en = (
        "The source of the pivot table {pivots} has changed, but it still shows its old figures. "
        "Excel or WPS will refresh it once the workbook is opened for editing."
    )
    zh = "数据透视表 {pivots} 的数据源已更改，但它仍是旧数字。用 Excel 或 WPS 打开并启用编辑后会自动刷新。"
    return warning("old_pivots", en, zh, pivots=pivots)


def leave_readers_to_excel(package: EditablePackage, workbook: Workbook, sheet: str) -> list[Note]:
    """For a sheet whose cells are all replaced."""
    readers = (cache for cache in pivot_caches(workbook) if any(name == sheet for name, _ in cache.sources))
    return [leave_to_excel(package, cache) for cache in readers if cache.tables]


def _drop(package: EditablePackage, owner: str, part: str) -> set[str]:
    """Gives the ids of the owner's links to it, which go too."""
    links = {link.id for link in package.links(owner) if link.part == part}
    package.unlink(owner, links)
    package.drop(part)
    return links


def _source(element: Element, names: Names) -> tuple[list[tuple[str, Area]], bool]:
    """Its cells, and whether they are given outright."""
    name, sheet = element.get("name", ""), element.get("sheet", "")
    if not name:
        try:
            return [(each, Area.parse(element.get("ref", ""))) for each in names.sheets_meant(sheet)], True
        except BadRange:
            return [], False
    for table in names.tables:
        if table.name.lower() == name.lower():
            return [(table.sheet, Area(table.area.top, table.area.left, table.body.bottom, table.area.right))], True
    tokens = list(names.resolved(name, sheet or names.sheets[0], 1, 1))
    areas = [
        (token.sheet or "", Area.parse(token.text))
        for token in tokens
        if token.kind == "area" and not token.is_external
    ]
    # A formula such as OFFSET may reach any cell of the sheets that it names.
    return (areas, True) if len(tokens) == 1 else ([(each, EVERY_CELL) for each in dict(areas)], False)
