"""The parts of a Word file that a style is kept in, and its pages."""

import posixpath
from dataclasses import dataclass
from io import BytesIO
from typing import Self
from zipfile import ZipFile

from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.package import RELATIONSHIPS, Package, links_part
from bridge.ooxml.xml import Element
from bridge.word.file import WordFile
from bridge.word.house_styles.looks import StyleSheet, length
from bridge.word.markup import MAIN, W, ancestor, content_type, find, find_every, w

A4 = (11906, 16838)
_MAIN_PART = "word/document.xml"
_USUAL_MARGIN = 1440
_ROOTS = {"fontTable": "fonts"}


class Parts:
    """Of a package that is being changed. One that is asked for is added if it is missing."""

    def __init__(self, package: EditablePackage, main: str) -> None:
        self.package, self.main = package, main
        [self.body] = find_every(package.xml(main), "body")

    @classmethod
    def blank(cls) -> Self:
        package, root = EditablePackage.blank(), xml.parse(f'<w:document xmlns:w="{MAIN}" xmlns:r="{RELATIONSHIPS}"/>')
        root.append(w("body", w("sectPr")))
        package.add("", "officeDocument", _MAIN_PART, content_type("document.main"), root)
        parts = cls(package, _MAIN_PART)
        # Without this, Word opens it in compatibility mode.
        mode = w("compatSetting", name="compatibilityMode", uri="http://schemas.microsoft.com/office/word", val=15)
        # Nor is a justified line stretched where a value has a line break.
        parts.root("settings").append(w("compat", w("doNotExpandShiftReturn"), mode))
        return parts

    @classmethod
    def opened(cls, content: bytes) -> Self:
        """Of a document that Deskhand wrote."""
        package = EditablePackage(Package(ZipFile(BytesIO(content))))
        return cls(package, package.main_part or "")

    def saved(self) -> bytes:
        return self.package.saved()

    def file(self) -> WordFile:
        """As it now stands."""
        return WordFile(self.package, self.main)

    def style_sheet(self) -> StyleSheet:
        return StyleSheet(self.root("styles"))

    def root(self, kind: str) -> Element:
        """`kind` is styles, numbering, settings or fontTable."""
        if not self.package.linked(self.main, kind):
            name = self.beside_main(f"{kind}.xml")
            pattern = name.replace(".xml", "{}.xml") if name in self.package else name
            self.package.add(self.main, kind, pattern, content_type(kind), w(_ROOTS.get(kind, kind)))
        return self.package.xml(self.package.linked(self.main, kind)[0])

    def sections(self) -> list[Element]:
        if find(self.body, "sectPr") is None:
            self.body.append(w("sectPr"))
        inner = (each for each in find_every(self.body, ".//pPr/sectPr") if ancestor(each, "pPrChange") is None)
        return [*inner, *find_every(self.body, "sectPr")]

    def beside_main(self, name: str) -> str:
        return posixpath.join(posixpath.dirname(self.main), name)

    def copy_in(self, source: Package, part: str, content: Element | None = None) -> str:
        """Another package's part, with the pictures and whatever else it links to. Gives its name here."""
        return self._copy_in(source, part, content, {})

    def _copy_in(self, source: Package, part: str, content: Element | None, copied: dict[str, str]) -> str:
        stem, ending = posixpath.splitext(part.replace("{", "").replace("}", ""))
        copied[part] = name = self.package.free_name(f"{stem.rstrip('0123456789')}{{}}{ending}")
        self.package.put(name, source.read(part) if content is None else content)
        self.package.declare(name, source.content_type(part) or "application/octet-stream")
        used = None if content is None else {value for each in content.iter() for value in each.values()}
        for link, entry in zip(source.links(part), _link_entries(source, part), strict=True):
            kind = entry.get("Type", "")
            if used is not None and link.id not in used:
                continue
            if entry.get("TargetMode") == "External":
                self.package.link(name, kind, link.target, is_external=True, link_id=link.id)
            elif link.part in source:
                target = copied.get(link.part) or self._copy_in(source, link.part, None, copied)
                self.package.link(name, kind, target, link_id=link.id)
        return name


@dataclass(frozen=True)
class Page:
    """Lengths are in twentieths of a point, as Word counts them."""

    text_width: int
    text_height: int

    @classmethod
    def of(cls, section: Element) -> Self:
        size, margins = find(section, "pgSz"), find(section, "pgMar")

        def margin(side: str) -> int:
            return _USUAL_MARGIN if margins is None else abs(length(margins, side))

        width = (length(size, "w") or A4[0]) - margin("left") - margin("right") - length(margins, "gutter")
        return cls(width, (length(size, "h") or A4[1]) - margin("top") - margin("bottom"))


def is_landscape(section: Element) -> bool:
    size = find(section, "pgSz")
    return length(size, "w") > length(size, "h")


def has_page_break(element: Element) -> bool:
    """One that was typed."""
    return any(each.get(f"{W}type") == "page" for each in element.iter(f"{W}br"))


def has_picture(element: Element) -> bool:
    """Or a shape, an embedded object or an equation."""
    return next(element.iter(f"{W}drawing", f"{W}pict", f"{W}object", "{*}oMath"), None) is not None


def narrow_table(table: Element, room: int) -> None:
    """If it is wider than the room that there is."""
    columns = find_every(table, "tblGrid/gridCol")
    width = sum(length(column, "w") for column in columns)
    if width + max(0, length(find(table, "tblPr/tblInd"), "w")) <= room:
        return
    xml.remove(find_every(table, "tblPr/tblInd"))
    for each in table.iter(f"{W}gridCol", f"{W}tcW", f"{W}tblW") if width > room else ():
        if each.get(f"{W}type", "dxa") == "dxa":
            each.set(f"{W}w", str(length(each, "w") * room // width))


def _link_entries(package: Package, part: str) -> list[Element]:
    return list(package.xml(links_part(part))) if links_part(part) in package else []
