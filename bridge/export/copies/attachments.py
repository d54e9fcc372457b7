"""The parts that a copy gets beside its own: pictures, charts, comments and Excel tables."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from bridge.cells.address import OPEN, Area, prefix_for
from bridge.export.copies.copy import ByRow, Copy
from bridge.export.copies.original import Original
from bridge.export.copies.placement import Placement, is_own, leads_elsewhere
from bridge.formulas.tokens import spelled
from bridge.language import Text
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID, RELATIONSHIPS, Link, Package
from bridge.ooxml.xml import Element
from bridge.workbook.features.comments import set_comments
from bridge.workbook.shared_strings import text_of
from bridge.workbook.sheets.copied_parts import PartCopier, TableNamer
from bridge.workbook.worksheet import LINKING, Worksheet, area_of
from bridge.workbook.writer import WorkbookWriter

_CHARTS = Text("charts and shapes that show cells which are not copied", "显示未复制单元格内容的图表和形状")
_TABLES = Text("the colours of its Excel table", "Excel 表格样式")
_NEVER_COPIED = {
    "pivotTable": Text("pivot tables", "数据透视表"),
    "ctrlProp": Text("buttons and other controls", "按钮等控件"),
    **dict.fromkeys(("oleObject", "package"), Text("embedded files", "嵌入的文件")),
}
_HARMLESS = ("image", "hdphoto", "hyperlink", "chartStyle", "chartColorStyle", "themeOverride")
"""Kinds of link that lead to no cell's value."""
_OF_ALL_ROWS = ("numCache", "strCache", "multiLvlStrCache", "extLst")
_OF_ONE_POINT = ("dPt", "dLbl")
_OWN_FIGURES = ("pivotSource", "numLit", "strLit")
_OF_A_COLUMN = ("calculatedColumnFormula", "totalsRowFormula", "filterColumn", "sortState", "extLst")


class Attachments:
    def __init__(self, original: Original) -> None:
        self._table_namer: TableNamer | None = None
        self._original, part = original, original.sheet.part
        with original.opened() as book:
            package, self._links = book.package, book.package.links(part)
            self.left_out = {_NEVER_COPIED[link.kind] for link in self._links if link.kind in _NEVER_COPIED}
            comments = (
                each for root in map(package.xml, package.linked(part, "comments")) for each in root.iter("{*}comment")
            )
            texts = ((area_of(each), text_of(text)) for each in comments for text in xml.find_all(each, "text"))
            self._comments = ByRow(texts, original.last_row)
            self._tables = [package.xml(each) for each in package.linked(part, "table")]
            self._parts = set(map(package.key, package.parts))
            self._read_drawing(package)

    def apply(
        self,
        writer: WorkbookWriter,
        sheet: Worksheet,
        copy: Copy,
        parts: PartCopier,
        restyle: Callable[[Element], None],
    ) -> None:
        """`restyle` is for what is made here from the original's XML."""
        self._add_drawing(writer, sheet, copy, parts)
        if copy.is_stack:
            self.left_out |= {_TABLES} if self._tables else set()
        else:
            self._add_tables(writer, sheet, copy.placements[0], restyle)
        for old in self._original.sheet.find("legacyDrawingHF"):
            for link in (each for each in self._links if each.id == old.get(LINK_ID)):
                new = writer.package.link(sheet.part, link.kind, parts.twin_of(link, []))
                sheet.insert(LINKING("legacyDrawingHF", **{LINK_ID: new}))
        found = (each for placement in copy.placements for each in self._comments.within(placement))
        if texts := {(new.top, new.left): text for _, new, text in found}:
            set_comments(writer, sheet, texts)

    def _read_drawing(self, package: Package) -> None:
        """A picture belongs to the row that it starts in, as a photo does to its record. A chart belongs to all."""
        self._drawing, self._drawing_links = None, dict[str, Link]()
        self._charts: dict[str, Element] = {}
        anchors = []
        for part in package.linked(self._original.sheet.part, "drawing")[:1]:
            self._drawing, self._drawing_links = package.xml(part), {link.id: link for link in package.links(part)}
            for link in self._drawing_links.values():
                if link.kind == "chart" and all(each.kind in _HARMLESS for each in package.links(link.part)):
                    self._charts[link.id] = package.xml(link.part)
            for anchor in list(self._drawing):
                self._drawing.remove(anchor)
                if not self._can_copy(anchor):
                    self.left_out.add(_CHARTS)
                    continue
                row, column = (int(anchor.findtext(f"{{*}}from/{{*}}{axis}") or 0) + 1 for axis in ("row", "col"))
                is_chart = any(each.get(name) in self._charts for each, name in _links_in(anchor))
                anchors.append((Area(1, 1, OPEN, OPEN) if is_chart else Area(row, column, row, column), anchor))
        self._anchors = ByRow(anchors, self._original.last_row)

    def _can_copy(self, anchor: Element) -> bool:
        links = [self._drawing_links.get(each.get(name, "")) for each, name in _links_in(anchor)]
        is_known = all(link and (link.kind in _HARMLESS or link.id in self._charts) for link in links)
        shows_cells = any(
            each.get("textlink") or xml.local_name(each) in ("cameraTool", "slicer", "timeslicer")
            for each in anchor.iter()
        )
        return is_known and not shows_cells and xml.local_name(anchor).endswith("Anchor")

    def _add_drawing(self, writer: WorkbookWriter, sheet: Worksheet, copy: Copy, parts: PartCopier) -> None:
        placed = []
        for placement in copy.placements:
            for _, _, anchor in self._anchors.within(placement):
                ids = [each.get(name, "") for each, name in _links_in(anchor)]
                charts = {each: self._chart(each, placement, sheet.name) for each in ids if each in self._charts}
                if any(chart is None for chart in charts.values()):
                    self.left_out.add(_CHARTS)
                else:
                    placed.append((_moved(anchor, placement), charts))
        if self._drawing is None or not placed:
            return
        package, root = writer.package, xml.copy(self._drawing)
        part, link_id = writer.add_part(sheet.part, "drawing", "drawings/drawing{}.xml", root, "drawing")
        sheet.insert(LINKING("drawing", **{LINK_ID: link_id}))
        for anchor, charts in placed:
            root.append(anchor)
            for at, (element, name) in enumerate(_links_in(anchor)):
                link = self._drawing_links[element.get(name, "")]
                is_external = link.kind == "hyperlink" or Package.key(link.part) not in self._parts
                target = link.target if is_external else parts.twin_of(link, [])
                if (chart := charts.get(link.id)) is not None:
                    package.put(target, chart)
                kind = (
                    link.kind
                    if link.kind != "hdphoto"
                    else "http://schemas.microsoft.com/office/2007/relationships/hdphoto"
                )
                element.set(
                    name, package.link(part, kind, target, is_external=is_external, link_id=f"rId{len(root)}x{at}")
                )
        if copy.is_stack:
            for number, properties in enumerate(root.iter("{*}cNvPr"), 2):
                properties.set("id", str(number))

    def _chart(self, link_id: str, placement: Placement, sheet: str) -> Element | None:
        """Over the copy's own cells, which it reads when it is opened. None if it would have nothing to draw."""
        chart = xml.copy(self._charts[link_id])
        is_whole = placement.rows.end in (None, len(placement.rows.kept))
        xml.remove(chart.iter(*(f"{{*}}{name}" for name in (*_OF_ALL_ROWS, *(() if is_whole else _OF_ONE_POINT)))))
        if any(xml.local_name(each) in _OWN_FIGURES for each in chart.iter()):
            return None
        for reference in list(chart.iter("{*}f")):
            tokens = self._original.tokens(reference.text or "", 1, 1)
            if moved := not any(map(leads_elsewhere, tokens)) and placement.formula(tokens):
                reference.text = spelled(
                    each._replace(prefix=prefix_for(sheet)) if is_own(each) else each for each in moved
                )
            elif (series := next(reference.iterancestors("{*}ser"), None)) is not None:
                xml.remove([series])
            else:
                return None
        return chart if next(chart.iter("{*}ser"), None) is not None else None

    def _add_tables(
        self, writer: WorkbookWriter, sheet: Worksheet, placement: Placement, restyle: Callable[[Element], None]
    ) -> None:
        if not self._tables:
            return
        if not self._table_namer or self._table_namer.writer is not writer:
            self._table_namer = TableNamer(writer)
        for old in self._tables:
            if (table := _table(old, placement)) is not None:
                restyle(table)
                _, link = writer.add_part(sheet.part, "table", "tables/table{}.xml", table)
                sheet.section("tableParts").append(LINKING("tablePart", **{LINK_ID: link}))
        self._table_namer.rename(sheet.part)


def _table(old: Element, placement: Placement) -> Element | None:
    """Its cells keep their formulas, in plain references. None unless its header and a record are kept."""
    area, table = area_of(old), xml.copy(old)
    has_header = old.get("headerRowCount") != "0"
    has_totals = old.get("totalsRowCount", "0") != "0" and bool(placement.rows.line(area.bottom))
    new = placement.area(area)
    if not new or new.height <= has_header + has_totals or (has_header and not placement.rows.line(area.top)):
        return None
    xml.set_attributes(table, ref=new, totalsRowCount=int(has_totals))
    xml.remove(table.iter(*(f"{{*}}{name}" for name in _OF_A_COLUMN)))
    for each in xml.find_all(table, "autoFilter"):
        each.set("ref", str(replace(new, bottom=new.bottom - has_totals)))
    for column, element in enumerate(xml.find_all(table, "tableColumns", "tableColumn"), area.left):
        element.attrib.pop("totalsRowFunction", "")
        if not placement.columns.line(column):
            xml.remove_from_lists([element])
    return table


def _moved(anchor: Element, placement: Placement) -> Element:
    """It keeps the number of rows and columns that it covers."""
    twin = xml.copy(anchor)
    for axis, lines in (("row", placement.rows), ("col", placement.columns)):
        corners = [*xml.find_all(twin, "from", axis), *xml.find_all(twin, "to", axis)]
        old = [int(corner.text or 0) for corner in corners]
        for corner, line in zip(corners, old, strict=True):
            corner.text = str(line + lines.nearest(old[0] + 1) - 1 - old[0])
    return twin


def _links_in(anchor: Element) -> Iterator[tuple[Element, str]]:
    """Each element that names a link, with the attribute that does."""
    for element in anchor.iter():
        yield from ((element, str(name)) for name, value in element.items() if value and RELATIONSHIPS in str(name))
