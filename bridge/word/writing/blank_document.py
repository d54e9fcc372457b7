"""An empty A4 document with its styles and page numbers."""

from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.resources import files
from io import BytesIO
from string import Template

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.package import Package
from docx.parts.document import DocumentPart

from bridge.language import Language
from bridge.word.markup import LINK_ID, LINKS, MAIN, Element, parsed, serialized, storable, w, written

# Lengths are in twentieths of a point, as Word counts them.
_SHORT_SIDE, _LONG_SIDE, _MARGIN = 11906, 16838, 1304
_LONGEST_TITLE = 255
# What styles.xml leaves open. The fonts are ones that every copy of Windows has.
_TYPE: dict[Language, dict[str, object]] = {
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


UPRIGHT, SIDEWAYS = Page(_SHORT_SIDE, _LONG_SIDE), Page(_LONG_SIDE, _SHORT_SIDE)


class Paper:
    def __init__(self, page: Page, language: Language) -> None:
        self.page, self._language, self._package = page, language, Package()
        empty = f'<w:document xmlns:w="{MAIN}" xmlns:r="{LINKS}"><w:body/></w:document>'.encode()
        name = PackURI("/word/document.xml")
        self.part = DocumentPart.load(name, CONTENT_TYPE.WML_DOCUMENT_MAIN, empty, self._package)
        self._package.relate_to(self.part, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)

    def add(self, element: Element) -> None:
        self.part.element.body.append(element)

    def saved(self, title: str, numbering: Element) -> bytes:
        styles = Template(files(__package__).joinpath("styles.xml").read_text("utf-8"))
        self._attach("styles", parsed(styles.substitute(_TYPE[self._language]).encode()))
        self._attach("numbering", numbering)
        # Without this, Word opens it in compatibility mode.
        mode = w("compatSetting", name="compatibilityMode", uri="http://schemas.microsoft.com/office/word", val=15)
        self._attach("settings", w("settings", w("compat", mode)))
        self.add(self._section())
        about = self._package.core_properties
        about.title, about.last_modified_by, about.created = storable(title)[:_LONGEST_TITLE], "", datetime.now(UTC)
        self._package.save(file := BytesIO())
        return file.getvalue()

    def _section(self) -> Element:
        number = w("fldSimple", w("r", *written("1")), instr="PAGE")
        footer = w("footerReference", type="default")
        footer.set(LINK_ID, self._attach("footer", w("ftr", w("p", w("pPr", w("pStyle", val="Footer")), number))))
        size = w(
            "pgSz", w=self.page.width, h=self.page.height, orient="portrait" if self.page == UPRIGHT else "landscape"
        )
        margins = dict.fromkeys(("top", "right", "bottom", "left"), _MARGIN)
        return w("sectPr", footer, size, w("pgMar", **margins, header=680, footer=680, gutter=0))

    def _attach(self, kind: str, root: Element) -> str:
        part = Part(PackURI(f"/word/{kind}.xml"), content_type(kind), serialized(root), self._package)
        return str(self.part.relate_to(part, f"{LINKS}/{kind}"))


def content_type(kind: str) -> str:
    return f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"
