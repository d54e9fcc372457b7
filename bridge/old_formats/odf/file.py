"""An OpenDocument file, zipped or flat, and its styles. Names go without their namespaces, which never clash here."""

import re
from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

from bridge.old_formats.builder import DEPTHS, Level
from bridge.old_formats.html.css import Style, restyled
from bridge.old_formats.looks import Look
from bridge.old_formats.values import attributes, count_of
from bridge.ooxml import xml
from bridge.ooxml.document_package import DocumentPackage
from bridge.ooxml.package import Package
from bridge.ooxml.symbols import bullet
from bridge.ooxml.xml import Element, local_name
from bridge.passwords.errors import UnknownEncryption
from bridge.signatures import ZIP

_MOST_PICTURE_BYTES = 50 * 10**6
# By the first of the examples that spell a format.
_NUMBER_STYLES = {"": "none", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_NUMBER_STYLES |= {"一": "chineseCountingThousand", "壹": "chineseLegalSimplified", "甲": "ideographTraditional"}
_NUMBER_STYLES |= {"子": "ideographZodiac", "①": "decimalEnclosedCircle", "01": "decimalZero"}


class OdfFile:
    def __init__(self, content: bytes, name: str) -> None:
        self._package = DocumentPackage(Package(ZipFile(BytesIO(content))), name) if content.startswith(ZIP) else None
        if not self._package:
            roots = [xml.parse(content)]
        elif self._package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise UnknownEncryption(name=name)
        else:
            roots = [
                self._package.xml(part) for part in ("meta.xml", "styles.xml", "content.xml") if part in self._package
            ]
        self.body = xml.find_all(roots[-1], "body", "*")[0]
        counts = (each for root in roots for each in xml.find_all(root, "meta", "document-statistic"))
        self.pages = next((count_of(attributes(each).get("page-count"), 0) for each in counts), 0)
        # Each part has automatic styles of its own, whose names may be the same. The body's come last.
        self._named = {
            (own.get("family") or local_name(each), own.get("name", "")): each
            for root in roots
            for group in ("styles", "automatic-styles", "master-styles")
            for each in xml.find_all(root, group, "*")
            for own in [attributes(each)]
        }
        self._styles: dict[tuple[str, str], Style] = {}

    def named(self, kind: str, name: str | None = None) -> Element | None:
        """With no name, the first of its kind."""
        if name is None:
            return next((each for key, each in self._named.items() if key[0] == kind), None)
        return self._named.get((kind, name))

    def style(self, family: str, name: str) -> Style:
        """Its settings, with those that it inherits."""
        if (family, name) not in self._styles:
            style = self._styles.setdefault((family, name), {})
            if (element := self.named(family, name)) is not None:
                style |= self.style(family, attributes(element).get("parent-style-name", ""))
                style.pop("master-page-name", None)
                for each in (element, *element):
                    style |= {
                        key: value
                        for key, value in attributes(each).items()
                        if not value.endswith("%") or key == "text-position"
                    }
        return self._styles[family, name]

    def look(self, outer: Look, family: str, name: str | None) -> Look:
        """OpenDocument takes most of its settings from CSS."""
        style = {} if name is None else self.style(family, name)
        look = restyled(outer, style)
        height = style.get("text-position", "0").split()[0]
        return look._replace(
            strike=style.get("text-line-through-style", "solid" if look.strike else "none") != "none",
            underline=style.get("text-underline-style", "solid" if look.underline else "none") != "none",
            hidden=look.hidden or style.get("display") == "none",
            position=look.position if height[0] == "0" else "subscript" if re.match("sub|-", height) else "superscript",
            font=re.sub(r"(?<=[^\d ])\d$", "", style.get("font-name", look.font)),  # Its second entry is Arial1.
            east_asian_font=style.get("font-name-asian", outer.east_asian_font).rstrip("0123456789"),
            new_page=style.get("break-before") == "page",
        )

    def page(self, master: Element | None) -> Style:
        return {} if master is None else self.style("page-layout", attributes(master).get("page-layout-name", ""))

    def picture(self, image: Element) -> bytes:
        """Empty if it is outside the file."""
        part = attributes(image).get("href", "").removeprefix("./")
        if self._package and part in self._package and self._package.size(part) <= _MOST_PICTURE_BYTES:
            return self._package.read(part)
        return b64decode(image.findtext("{*}binary-data") or "")


def levels_of(list_style: Element | None) -> list[Level]:
    levels = [Level()] * len(DEPTHS)
    for own in map(attributes, () if list_style is None else list_style):
        if (level := count_of(own.get("level"))) - 1 in DEPTHS and "bullet-char" in own:
            levels[level - 1] = Level(text=bullet(own["bullet-char"], ""))
        elif level - 1 in DEPTHS and "num-format" in own:
            shown = range(max(level - count_of(own.get("display-levels")), 0), level) if own["num-format"] else ()
            text = own.get("num-prefix", "") + ".".join(f"%{at + 1}" for at in shown) + own.get("num-suffix", "")
            text = re.sub(r"(%\d)%", r"\1", own.get("num-list-format", text))
            style = _NUMBER_STYLES.get(own["num-format"].partition(",")[0], "decimal")
            levels[level - 1] = Level(style, text, count_of(own.get("start-value")))
    return levels
