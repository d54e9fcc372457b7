"""The parts that a copy of a sheet needs of its own: drawings, charts, pictures, comments, tables and the like."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from urllib.parse import quote
from uuid import uuid4

from bridge.formulas.names import Names
from bridge.language import Text
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID, RELATIONSHIPS, Link, links_part
from bridge.ooxml.xml import Element
from bridge.workbook.workbook import Workbook
from bridge.workbook.writer import WorkbookWriter

_SLICERS = Text("slicers", "切片器")
# By the kind of link. These depend on caches, connections or people that belong to the whole workbook.
_NEVER_COPIED = {
    "slicer": _SLICERS,
    "timeline": _SLICERS,
    "queryTable": Text("links to outside data", "外部数据连接"),
    "tableSingleCells": Text("XML maps", "XML 映射"),
    "namedSheetView": Text("sheet views", "工作表视图"),
}
_NOT_COPIED_ACROSS = {
    "pivotTable": Text("pivot tables (their figures are kept)", "数据透视表（其中的数字已保留）"),
    "threadedComment": Text("comment threads (their text is kept as notes)", "批注对话（其文字已保留为注释）"),
}
_SHARED = ("image", "pivotCacheDefinition")
_STYLED = ("table", "comments", "drawing", "chart", "chartEx", "chartUserShapes", "chartColorStyle", "chartStyle")
_NUMBER = re.compile(r"\d*(?=\.\w+$)")
_OF_A_QUERY = ("tableType", "connectionId", "queryTableFieldId", "uniqueName")
_CELL_PICTURES_LINK = "http://www.wps.cn/officeDocument/2020/cellImage"
_CELL_PICTURES_TYPE = "application/vnd.wps-officedocument.cellimage+xml"
_EMBEDDED_ID = f"{{{RELATIONSHIPS}}}embed"
_REVISION_ID = "{http://schemas.microsoft.com/office/spreadsheetml/2014/revision}uid"


class PartCopier:
    def __init__(self, writer: WorkbookWriter, source: Workbook, restyle: Callable[[Element], None] | None) -> None:
        """`restyle` is for the parts of another workbook."""
        self._writer, self._source, self._restyle = writer, source, restyle
        self._left_out = _NEVER_COPIED | (_NOT_COPIED_ACROSS if restyle else {})
        self._shared: dict[str, str] = {}

    def copy_links(self, owner: str, twin: str, root: Element | None) -> list[Text]:
        """Each link keeps its id, by which `root`, the twin's XML, names it. Gives what was left out."""
        source, left_out = self._source.package, list[Text]()
        if links_part(owner) not in source:
            return []
        self._writer.package.put(links_part(twin), links := source.xml(links_part(owner)))
        for link, element in zip(source.links(owner), list(links), strict=True):
            if link.kind in self._left_out:
                left_out.append(self._left_out[link.kind])
                links.remove(element)
                naming = root.iter() if root is not None else ()
                xml.remove_from_lists(each for each in naming if each.get(LINK_ID) == link.id)
            elif link.part in source and element.get("TargetMode") != "External":
                element.set(
                    "Target",
                    quote(posixpath.relpath(f"/{self.twin_of(link, left_out)}", f"/{posixpath.dirname(twin)}")),
                )
        return left_out

    def copy_cell_pictures(self, names: set[str]) -> None:
        """WPS lists them for the whole workbook. A copy gets only those that it shows."""
        package, source = self._writer.package, self._source.package
        for listed in source.linked(self._source.part, "cellImage") if names else ():
            pictures, links = source.xml(listed), {link.id: link for link in source.links(listed)}
            if not package.linked(book := self._writer.source.part, "cellImage"):
                xml.remove(list(empty := xml.copy(pictures)))
                package.add(book, _CELL_PICTURES_LINK, "xl/cellimages.xml", _CELL_PICTURES_TYPE, empty)
            part = package.linked(book, "cellImage")[0]
            missing = names - {label.get("name") for label in package.xml(part).iter("{*}cNvPr")}
            for picture in pictures:
                if any(label.get("name") in missing for label in picture.iter("{*}cNvPr")):
                    package.xml(part).append(twin := xml.copy(picture))
                    for blip in twin.iter("{*}blip"):
                        if link := links.get(blip.get(_EMBEDDED_ID, "")):
                            blip.set(_EMBEDDED_ID, package.link(part, "image", self.twin_of(link, [])))

    def twin_of(self, link: Link, left_out: list[Text]) -> str:
        package, source = self._writer.package, self._source.package
        if link.kind in _SHARED and not self._restyle:
            return link.part
        if link.part in self._shared:
            return self._shared[link.part]
        twin = package.free_name(_NUMBER.sub("{}", link.part, count=1) if "." in link.part else link.part + "{}")
        package.put(twin, source.read(link.part))
        if content_type := source.content_type(link.part):
            package.declare(twin, content_type)
        if link.kind in _SHARED:
            self._shared[link.part] = twin
        if link.kind == "drawing":
            _remove_slicers(package.xml(twin))
        if self._restyle and link.kind in _STYLED:
            self._restyle(package.xml(twin))
        left_out += self.copy_links(link.part, twin, None)
        return twin


class TableNamer:
    """Gives the tables of copies names and numbers of their own. It must see every sheet that is added after it."""

    def __init__(self, writer: WorkbookWriter, source: Workbook | None = None) -> None:
        """A new name is none that the `source` of the copies has, since its formulas may come along."""
        self.writer = writer
        package = writer.package
        parts = (part for sheet in writer.sheets for part in package.linked(writer.part_of(sheet), "table"))
        tables = list(map(package.xml, parts))
        names = (each.get("name", "") for each in xml.find_all(writer.root, "definedNames", "definedName"))
        self._taken = {name.lower() for name in (*names, *(each.get("displayName", "") for each in tables))}
        known = source.names if source else Names([], {}, [])
        self._in_source = {*(each.name.lower() for each in known.tables), *(name for _, name in known.defined)}
        self._ids = count(max((int(xml.required(each, "id")) for each in tables), default=0) + 1)
        self._suffixes = defaultdict[str, Iterator[int]](lambda: count(2))

    def rename(self, sheet_part: str) -> dict[str, str]:
        """Gives the new names, by the old in lower case."""
        renamed = {}
        for table in map(self.writer.package.xml, self.writer.package.linked(sheet_part, "table")):
            old = xml.required(table, "displayName")
            renamed[old.lower()] = new = self._free_name(old)
            self._taken.add(new.lower())
            xml.set_attributes(table, id=next(self._ids), name=new, displayName=new)
            xml.remove(table.iter("{*}xmlColumnPr"))
            for element in (table, *table.iter("{*}tableColumn")):
                for name in (*_OF_A_QUERY, _REVISION_ID):
                    element.attrib.pop(name, "")
        return renamed

    def _free_name(self, name: str) -> str:
        if name.lower() not in self._taken:
            return name
        numbered = (f"{name}_{number}" for number in self._suffixes[name])
        return next(each for each in numbered if not (each.lower() in self._taken or each.lower() in self._in_source))


def renumber_threads(writer: WorkbookWriter, sheet_part: str) -> None:
    """A thread's id is unique in its workbook. The note that stands in for it in older programs repeats the id."""
    package = writer.package
    threads = [each for part in package.linked(sheet_part, "threadedComment") for each in package.xml(part)]
    new_ids = {old: f"{{{str(uuid4()).upper()}}}" for each in threads if (old := each.get("id"))}
    for part in (
        (*package.linked(sheet_part, "threadedComment"), *package.linked(sheet_part, "comments")) if threads else ()
    ):
        text = package.read(part).decode()
        package.put(part, re.sub(r"\{[-\w]{36}\}", lambda found: new_ids.get(found[0], found[0]), text).encode())


def _remove_slicers(drawing: Element) -> None:
    for anchor in list(drawing):
        kinds = {posixpath.basename(each.get("uri", "")) for each in anchor.iter("{*}graphicData")}
        if kinds & {"slicer", "timeslicer"}:
            drawing.remove(anchor)
