"""An empty A4 document with its styles, kinds of list and page numbers, to which blocks are then added."""

from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.resources import files
from io import BytesIO
from itertools import count
from string import Template

from bridge.language import Language
from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.package import LINK_ID, RELATIONSHIPS
from bridge.ooxml.pictures import Picture
from bridge.ooxml.xml import Element, Namespace
from bridge.render.structure import Marker
from bridge.word.file import WordFile
from bridge.word.markup import MAIN, content_type, run_content, storable, w
from bridge.word.numbering import ListItem
from bridge.word.writing.pictures import inline_drawing

# Lengths are in twentieths of a point, as Word counts them.
INDENT = 420
_SHORT_SIDE, _LONG_SIDE, _MARGIN = 11906, 16838, 1304

_MAIN_PART = "word/document.xml"
_LONGEST_TITLE = 255
_LIST_FORMATS: dict[Marker, str] = {"bullet": "bullet", "number": "decimal", "letter": "upperLetter"}
_LIST_DEPTHS = range(9)
_BULLETS = "•◦▪"
# What styles.xml leaves open. The fonts are ones that every copy of Windows has.
_TYPOGRAPHY: dict[Language, dict[str, object]] = {
    "en": {"latin": "Arial", "hint": "default", "size": 21, "line": 276, "title": "left", "heading": "1F3552"},
    "zh": {
        "latin": "Times New Roman",
        "hint": "eastAsia",
        "size": 22,
        "line": 300,
        "title": "center",
        "heading": "auto",
    },
}

_PROPERTIES = Namespace("http://schemas.openxmlformats.org/package/2006/metadata/core-properties", "cp")
_PROPERTIES_LINK = "http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties"
_PROPERTIES_TYPE = "application/vnd.openxmlformats-package.core-properties+xml"
_DUBLIN_CORE = Namespace("http://purl.org/dc/elements/1.1/", "dc")
_DUBLIN_CORE_TERMS = Namespace("http://purl.org/dc/terms/", "dcterms")
_DATE_TYPE = {"{http://www.w3.org/2001/XMLSchema-instance}type": "dcterms:W3CDTF"}


@dataclass(frozen=True)
class Page:
    width: int
    height: int

    @property
    def text_width(self) -> int:
        return self.width - 2 * _MARGIN

    @property
    def text_height(self) -> int:
        return self.height - 2 * _MARGIN


PORTRAIT, LANDSCAPE = Page(_SHORT_SIDE, _LONG_SIDE), Page(_LONG_SIDE, _SHORT_SIDE)


class BlankDocument:
    def __init__(self, page: Page, language: Language, title: str) -> None:
        self.page, self._package = page, EditablePackage.blank()
        self._links: dict[Picture | str, str] = {}  # The id of each picture's link, and each address's.
        self._drawing_ids = count(1)

        root = xml.parse(f'<w:document xmlns:w="{MAIN}" xmlns:r="{RELATIONSHIPS}"/>')
        self._package.add("", "officeDocument", _MAIN_PART, content_type("document.main"), root)
        self._package.add("", _PROPERTIES_LINK, "docProps/core.xml", _PROPERTIES_TYPE, _properties(title))
        styles = Template(files(__package__).joinpath("styles.xml").read_text("utf-8"))
        self._add_part("styles", xml.parse(styles.substitute(_TYPOGRAPHY[language]).encode()))
        self._add_part("numbering", w("numbering", *map(_list_definition, _LIST_FORMATS)))
        # Without this, Word opens it in compatibility mode.
        mode = w("compatSetting", name="compatibilityMode", uri="http://schemas.microsoft.com/office/word", val=15)
        self._add_part("settings", w("settings", w("compat", mode)))
        self._section = self._numbered_section()
        root.append(w("body", self._section))
        self._file = WordFile(self._package, _MAIN_PART)

    def add(self, block: Element) -> None:
        self._section.addprevious(block)

    def new_list(self, marker: Marker, depth: int, start: int) -> ListItem:
        """In Word's own numbering, so that the list renumbers itself when it is edited."""
        return self._file.numbering.add_list(_definition_id(marker), min(depth, _LIST_DEPTHS[-1]), start)

    def hyperlink(self, address: str, run: Element) -> Element:
        if address not in self._links:
            self._links[address] = self._package.link(_MAIN_PART, "hyperlink", address, is_external=True)
        link = w("hyperlink", run)
        link.set(LINK_ID, self._links[address])
        return link

    def drawing(self, picture: Picture, description: str, width: int) -> Element:
        if picture not in self._links:
            pattern, kind = f"word/media/image{{}}.{picture.format}", f"image/{picture.format}"
            _, self._links[picture] = self._package.add(_MAIN_PART, "image", pattern, kind, picture.data)
        return inline_drawing(picture, width, description, self._links[picture], next(self._drawing_ids))

    def saved(self) -> bytes:
        self._package.save(file := BytesIO())
        return file.getvalue()

    def _numbered_section(self) -> Element:
        number = w("fldSimple", w("r", *run_content("1")), instr="PAGE")
        footer = w("footerReference", type="default")
        footer.set(LINK_ID, self._add_part("footer", w("ftr", w("p", w("pPr", w("pStyle", val="Footer")), number))))
        orientation = "portrait" if self.page == PORTRAIT else "landscape"
        size = w("pgSz", w=self.page.width, h=self.page.height, orient=orientation)
        margins = dict.fromkeys(("top", "right", "bottom", "left"), _MARGIN)
        return w("sectPr", footer, size, w("pgMar", **margins, header=680, footer=680, gutter=0))

    def _add_part(self, kind: str, root: Element) -> str:
        _, link_id = self._package.add(_MAIN_PART, kind, f"word/{kind}.xml", content_type(kind), root)
        return link_id


def _properties(title: str) -> Element:
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    dates = (_DUBLIN_CORE_TERMS(name, now, **_DATE_TYPE) for name in ("created", "modified"))
    return _PROPERTIES("coreProperties", _DUBLIN_CORE("title", storable(title)[:_LONGEST_TITLE]), *dates)


def _definition_id(marker: Marker) -> int:
    return list(_LIST_FORMATS).index(marker)


def _list_definition(marker: Marker) -> Element:
    levels = (
        w(
            "lvl",
            w("start", val=1),
            w("numFmt", val=_LIST_FORMATS[marker]),
            w("lvlText", val=_BULLETS[depth % len(_BULLETS)] if marker == "bullet" else f"%{depth + 1}."),
            w("lvlJc", val="left"),
            w("pPr", w("ind", left=INDENT * (depth + 1), hanging=INDENT)),
            w("rPr", w("rFonts", ascii="Arial", hAnsi="Arial", hint="default")) if marker == "bullet" else None,
            ilvl=depth,
        )
        for depth in _LIST_DEPTHS
    )
    return w("abstractNum", w("multiLevelType", val="multilevel"), *levels, abstractNumId=_definition_id(marker))
