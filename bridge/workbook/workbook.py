"""Changes to the parts that list a workbook's sheets. Only a part that really changes is written again."""

import posixpath
from collections.abc import Callable, Container
from itertools import count
from urllib.parse import unquote

from bridge.cells.address import column_letters, prefix_for
from bridge.language import Text
from bridge.ooxml.package import Package, links_part
from bridge.ooxml.xml_part import XmlPart, is_on, remove
from bridge.workbook.errors import UnsafeWorkbook
from bridge.workbook.grid_rows import MAX_BYTES
from bridge.workbook.sheet_names import check_sheet_name
from bridge.workbook.worksheet import MAIN_NAMESPACE, ONLY_LINK, RELATIONSHIPS

_CONTENT_TYPES = "[Content_Types].xml"
_NO_LINKS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
_ORDER = (
    *("fileVersion", "fileSharing", "workbookPr", "workbookProtection", "bookViews", "sheets"),
    *("functionGroups", "externalReferences", "definedNames", "calcPr"),
)
_FILTER = "_xlnm._FilterDatabase"
_PLAIN_STYLES = (
    f'<styleSheet xmlns="{MAIN_NAMESPACE}"><fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>'
    "<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/></cellXfs></styleSheet>"
).encode()


class Workbook:
    def __init__(self, package: Package, name: str) -> None:
        self._package, self._name = package, name
        self._folder = posixpath.dirname(package.workbook)
        self._opened: dict[str, tuple[XmlPart, bytes]] = {}
        self._added: dict[str, bytes] = {}
        self.dropped: set[str] = set()
        if not package.workbook.endswith(".xml") or package.workbook not in package:
            raise self._unsafe("it is not an .xlsx workbook inside", "它实际上不是 .xlsx 工作簿")
        self._book = self.open(package.workbook)
        if self._book.root.namespaceURI != MAIN_NAMESPACE:
            raise self._unsafe(
                "it is not a standard .xlsx (Strict Open XML, for one)", "它不是标准的 .xlsx（例如 Strict Open XML）"
            )
        if any(entry.file_size > MAX_BYTES for entry in package.archive.infolist()):
            raise self._unsafe("one of its sheets holds over 2 GB of XML", "其中有工作表的 XML 超过 2 GB")
        if package.linked("", "origin"):
            raise self._unsafe("any change would void its digital signature", "任何修改都会使其数字签名失效")
        if package.linked(package.workbook, "revisionHeaders"):
            raise self._unsafe("it is shared, with tracked changes", "它是带修订记录的共享工作簿")
        self.is_1904 = is_on(self._book.find("workbookPr"), "date1904")
        self.styles_part = self._find_or_add_styles()
        self.styles = self.open(self.styles_part)

    def changed_parts(self) -> dict[str, bytes]:
        """With the new ones."""
        edited = {name: now for name, (part, before) in self._opened.items() if (now := bytes(part)) != before}
        return edited | self._added

    def add_sheet(self, name: str) -> str:
        """List a new last sheet, and return the part that is to hold it."""
        check_sheet_name(name)
        if is_on(self._book.find("workbookProtection"), "lockStructure"):
            raise self._unsafe("its structure is protected against new sheets", "其结构已受保护，不能添加工作表")
        part = _first_free(posixpath.join(self._folder, "worksheets/sheet{}.xml"), self._package)
        link = self._add_part("worksheet", part)
        number = (
            max((int(sheet.getAttribute("sheetId")) for sheet in self._book.find("sheets", "sheet")), default=0) + 1
        )
        sheet = self._book.new("sheet", name=name, sheetId=number, **{"xmlns:r": RELATIONSHIPS, "r:id": link})
        self._book.section("sheets", _ORDER).appendChild(sheet)
        return part

    def add_chart(self, sheet_part: str, drawing: bytes, chart: bytes) -> None:
        """To a sheet that has no links yet. It reaches its drawing, and that its chart, by ONLY_LINK."""
        owner = sheet_part
        for kind, family, content in (("drawing", "drawing", drawing), ("chart", "drawingml.chart", chart)):
            part = _first_free(posixpath.join(self._folder, f"{kind}s/{kind}{{}}.xml"), self._package)
            target = posixpath.relpath(f"/{part}", f"/{posixpath.dirname(owner)}")
            links = XmlPart(_NO_LINKS)
            links.root.appendChild(
                links.new("Relationship", Id=ONLY_LINK, Type=f"{RELATIONSHIPS}/{kind}", Target=target)
            )
            self._added |= {links_part(owner): bytes(links), part: content}
            self._declare(part, family)
            owner = part

    def is_hidden(self, name: str) -> bool:
        return self._book.find("sheets", "sheet")[self._position(name)].getAttribute("state") not in ("", "visible")

    def set_filter(self, name: str, rows: int, columns: int) -> None:
        """Name the filtered range, as Excel does. A print area set for the old cells would cut the new ones off."""
        position = self._position(name)
        remove(
            [
                defined
                for defined in self._book.find("definedNames", "definedName")
                if defined.getAttribute("localSheetId") == str(position)
                and defined.getAttribute("name") in (_FILTER, "_xlnm.Print_Area")
            ]
        )
        cells = f"{prefix_for(name)}$A$1:${column_letters(columns)}${rows}"
        defined = self._book.new("definedName", cells, name=_FILTER, localSheetId=position, hidden=1)
        self._book.section("definedNames", _ORDER).appendChild(defined)
        if not self._book.find("bookViews"):  # The frozen header belongs to a view.
            self._book.insert(self._book.new("bookViews", self._book.new("workbookView")), _ORDER)

    def reword_names(self, change: Callable[[str], str]) -> None:
        for defined in self._book.find("definedNames", "definedName"):
            self._book.reword(defined, change)

    def recalculate_on_load(self) -> None:
        """Also say that the stored results hold meanwhile, unless they were in doubt already."""
        settings = self._book.section("calcPr", _ORDER)
        if not self._package.has_doubtful_results:
            settings.setAttribute("calcCompleted", "1")
        settings.setAttribute("fullCalcOnLoad", "1")

    def drop_calculation_chain(self) -> None:
        """Excel calls a file corrupt if it lists a formula that is gone."""
        links, types = self.open(links_part(self._package.workbook)), self.open(_CONTENT_TYPES)
        for link in self._package.links(self._package.workbook):
            if link.kind == "calcChain":
                self.dropped.add(self._package.stored_name(link.part))
                remove([each for each in links.find("Relationship") if each.getAttribute("Id") == link.id])
                remove([each for each in types.find("Override") if each.getAttribute("PartName") == f"/{link.part}"])

    def link_targets(self, sheet_part: str) -> dict[str, str]:
        """Where the sheet's hyperlinks lead, by their ids."""
        links = (
            self.open(links_part(sheet_part)).find("Relationship") if links_part(sheet_part) in self._package else []
        )
        hyperlinks = (each for each in links if each.getAttribute("Type").endswith("/hyperlink"))
        return {each.getAttribute("Id"): unquote(each.getAttribute("Target")) for each in hyperlinks}

    def drop_links(self, sheet_part: str, ids: Container[str]) -> None:
        if any(link in ids for link in self.link_targets(sheet_part)):
            links = self.open(links_part(sheet_part)).find("Relationship")
            remove([each for each in links if each.getAttribute("Id") in ids])

    def _find_or_add_styles(self) -> str:
        for part in self._package.linked(self._package.workbook, "styles"):
            return self._package.stored_name(part)
        part = posixpath.join(self._folder, "styles.xml")
        self._add_part("styles", part)
        self._opened[part] = XmlPart(_PLAIN_STYLES), b""
        return part

    def _add_part(self, kind: str, part: str) -> str:
        """Declare the part, and return the id of the workbook's link to it."""
        links = self.open(links_part(self._package.workbook))
        link = _first_free("rId{}", {each.getAttribute("Id") for each in links.find("Relationship")})
        target = posixpath.relpath(f"/{part}", f"/{self._folder}")
        links.root.appendChild(links.new("Relationship", Id=link, Type=f"{RELATIONSHIPS}/{kind}", Target=target))
        self._declare(part, f"spreadsheetml.{kind}")
        return link

    def _declare(self, part: str, family: str) -> None:
        types, content_type = self.open(_CONTENT_TYPES), f"application/vnd.openxmlformats-officedocument.{family}+xml"
        remove([each for each in types.find("Override") if each.getAttribute("PartName") == f"/{part}"])
        types.root.appendChild(types.new("Override", PartName=f"/{part}", ContentType=content_type))

    def _position(self, name: str) -> int:
        return [sheet.getAttribute("name") for sheet in self._book.find("sheets", "sheet")].index(name)

    def open(self, name: str) -> XmlPart:
        name = self._package.stored_name(name)
        if name not in self._opened:
            part = XmlPart(self._package.read(name))
            self._opened[name] = part, bytes(part)
        return self._opened[name][0]

    def _unsafe(self, en: str, zh: str) -> UnsafeWorkbook:
        return UnsafeWorkbook(name=self._name, reason=Text(en, zh))


def _first_free(pattern: str, taken: Container[str]) -> str:
    return next(name for name in map(pattern.format, count(1)) if name not in taken)
