"""An empty document in a house style, to which blocks are then added."""

from datetime import UTC, datetime
from itertools import count

from bridge.ooxml import xml
from bridge.ooxml.escapes import storable
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.pictures import Picture
from bridge.ooxml.xml import Element, Namespace
from bridge.render.structure import Marker
from bridge.word.house_styles.house_style import HouseStyle, add_definition
from bridge.word.house_styles.margins import Margins, margin_line
from bridge.word.house_styles.parts import Page, Parts
from bridge.word.house_styles.roles import Role
from bridge.word.house_styles.shipped import LIST_DEPTHS, official_heading_numbers
from bridge.word.markup import w
from bridge.word.numbering import ListItem, Numbering
from bridge.word.writing.page_marks import FrontMatter
from bridge.word.writing.pictures import inline_drawing

_LONGEST_TITLE = 255

_PROPERTIES = Namespace("http://schemas.openxmlformats.org/package/2006/metadata/core-properties", "cp")
_PROPERTIES_LINK = "http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties"
_PROPERTIES_TYPE = "application/vnd.openxmlformats-package.core-properties+xml"
_DUBLIN_CORE = Namespace("http://purl.org/dc/elements/1.1/", "dc")
_DUBLIN_CORE_TERMS = Namespace("http://purl.org/dc/terms/", "dcterms")
_DATE_TYPE = {"{http://www.w3.org/2001/XMLSchema-instance}type": "dcterms:W3CDTF"}


class BlankDocument:
    def __init__(self, style: HouseStyle, settings: FrontMatter, title: str) -> None:
        self.style, self.parts = style, Parts.blank()
        self._package = self.parts.package
        self._links: dict[Picture | str, str] = {}  # The id of each picture's link, and each address's.
        self._drawing_ids = count(1000)  # Above those in its headers.

        self._package.add("", _PROPERTIES_LINK, "docProps/core.xml", _PROPERTIES_TYPE, _properties(title))
        self.sheet = style.install(self.parts, title)
        [self._section] = self.parts.sections()
        self._follow(settings)
        numbering = self.parts.root("numbering")
        self._definitions = {marker: add_definition(numbering, xml.copy(each)) for marker, each in style.lists.items()}
        self._numbering = Numbering(numbering)

    @property
    def page(self) -> Page:
        return Page.of(self._section)

    def turn_sideways(self) -> None:
        self.style.set_page(self._section, is_wide=True)

    def add(self, block: Element) -> None:
        self._section.addprevious(block)

    def new_list(self, marker: Marker, depth: int, start: int) -> ListItem:
        """In Word's own numbering, so that the list renumbers itself when it is edited."""
        return self._numbering.add_list(self._definitions[marker], min(depth, LIST_DEPTHS[-1]), start)

    def new_official_outline(self) -> ListItem:
        """It numbers headings 一、, （一）, 1. and （1）."""
        return self._numbering.add_list(add_definition(self.parts.root("numbering"), official_heading_numbers()), 0, 1)

    def hyperlink(self, address: str, run: Element) -> Element:
        if address not in self._links:
            self._links[address] = self._package.link(self.parts.main, "hyperlink", address, is_external=True)
        link = w("hyperlink", run)
        link.set(LINK_ID, self._links[address])
        return link

    def drawing(self, picture: Picture, description: str, width: int) -> Element:
        if picture not in self._links:
            pattern, kind = f"word/media/image{{}}.{picture.format}", f"image/{picture.format}"
            _, self._links[picture] = self._package.add(self.parts.main, "image", pattern, kind, picture.data)
        return inline_drawing(picture, width, description, self._links[picture], next(self._drawing_ids))

    def _follow(self, settings: FrontMatter) -> None:
        if settings.indent is not None:
            name = self.style.name_of(Role.BODY)
            look, characters = self.sheet.look(name), 2 * settings.indent
            indent = w("ind", firstLineChars=characters * 100, firstLine=characters * look.character)
            self.sheet.define(name, look.changed([indent]))
        margins = Margins(self.parts)
        if settings.page_numbers is False:
            margins.remove_page_numbers()
        if settings.header:
            margins.write("header", margin_line(settings.header, self.sheet.id("Page Header")))
        if settings.footer:
            margins.write("footer", margin_line(settings.footer, self.sheet.id("Page Footer")))
        if self.style.is_shipped if settings.page_numbers is None else settings.page_numbers:
            self.style.number_pages(self.parts, self.sheet)


def _properties(title: str) -> Element:
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    dates = (_DUBLIN_CORE_TERMS(name, now, **_DATE_TYPE) for name in ("created", "modified"))
    return _PROPERTIES("coreProperties", _DUBLIN_CORE("title", storable(title)[:_LONGEST_TITLE]), *dates)
