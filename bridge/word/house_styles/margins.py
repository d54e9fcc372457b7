"""Headers, footers and page numbers."""

import re
from collections.abc import Iterator
from typing import Literal

from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.word.fields import fields_in
from bridge.word.house_styles.parts import Parts, has_picture
from bridge.word.markup import W, content_type, find_every, is_on, run_content, value_of, w
from bridge.word.properties import add_property, set_properties

Margin = Literal["header", "footer"]
MARGINS: tuple[Margin, ...] = ("header", "footer")

_FIELDS = {"{page}": "PAGE", "{pages}": "NUMPAGES"}
_FIELD = re.compile(r"(\{pages?\})")
_BESIDE_A_NUMBER = re.compile(r"(?i)(?:[\d\s\-–—－/|·,，第页共]|page|of)*")


def margin_line(text: str, style_id: str | None, *properties: Element) -> Element:
    """{page} and {pages} in the text become the page's number and the number of pages."""
    paragraph = w("p", w("pPr", w("pStyle", val=style_id) if style_id else None, *properties))
    for piece in filter(None, _FIELD.split(text)):
        run = w("r", *run_content("1" if piece in _FIELDS else piece))
        paragraph.append(w("fldSimple", run, instr=_FIELDS[piece]) if piece in _FIELDS else run)
    return paragraph


def has_page_number(root: Element) -> bool:
    return any(field.kind == "PAGE" for field in fields_in(root))


def words_in(root: Element) -> str:
    return "".join(text.text or "" for text in root.iter(f"{W}t")).strip()


def refer(section: Element, kind: Margin, pages: str, link_id: str) -> None:
    xml.remove(_references(section, kind, pages))
    add_property(section, w(f"{kind}Reference", type=pages)).set(LINK_ID, link_id)


class Margins:
    """A section has a header and a footer for its first, its even and its other pages, or goes on with the last's."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    @property
    def has_even_pages(self) -> bool:
        return is_on(value_of(self._parts.root("settings"), "evenAndOddHeaders"))

    def existing(self, *kinds: Margin) -> list[Element]:
        return [story.root for story in self._parts.file().stories(*kinds)]

    def shown(self, kind: Margin) -> Iterator[tuple[str, Element]]:
        """Each that some page shows, after the pages that it is for. Those that are missing are added."""
        sections = self._parts.sections()
        has_first = any(is_on(value_of(section, "titlePg")) for section in sections)
        for pages, is_shown in {"default": True, "even": self.has_even_pages, "first": has_first}.items():
            if is_shown:
                if not _references(sections[0], kind, pages):
                    refer(sections[0], kind, pages, self._new(kind))
                links = (link for section in sections for link in self._links(section, kind, pages))
                linked = self._parts.file().linked(kind)
                for part in dict.fromkeys(linked[link] for link in links if link in linked):
                    yield pages, self._parts.package.xml(part)

    def write(self, kind: Margin, line: Element) -> None:
        """Under what is there already."""
        for _, root in self.shown(kind):
            append_line(root, xml.copy(line))

    def separate_even_pages(self) -> None:
        """Even pages get copies of the others' headers and footers, which can then differ."""
        if not self.has_even_pages:
            set_properties(self._parts.root("settings"), w("evenAndOddHeaders"))
            for section in self._parts.sections():
                self._copy_default(section, "even")

    def separate_first_page(self) -> None:
        """The same, for the document's first page."""
        first = self._parts.sections()[0]
        if not is_on(value_of(first, "titlePg")):
            set_properties(first, w("titlePg"))
            self._copy_default(first, "first")

    def copy_in(self, source: Parts, part: str, root: Element) -> str:
        """Word calls a document unreadable if it meets the id of a drawing or a bookmark twice."""
        taken = (
            each.get("id", "")
            for other in (self._parts.body, *self.existing(*MARGINS))
            for each in other.iter("{*}docPr")
        )
        highest = max((int(each) for each in taken if each.isdecimal()), default=0)
        for number, drawing in enumerate(root.iter("{*}docPr"), highest + 1):
            drawing.set("id", str(number))
        xml.remove([*root.iter(f"{W}bookmarkStart", f"{W}bookmarkEnd"), *find_every(root, ".//sdtPr/id")])
        for paragraph in root.iter(f"{W}p"):
            paragraph.attrib.clear()
        return self._parts.copy_in(source.package, part, root)

    def remove(self, kind: Margin) -> None:
        for section in self._parts.sections():
            for pages in ("default", "even", "first"):
                self._drop(section, kind, pages)

    def remove_page_numbers(self) -> None:
        """Lines and text boxes that hold nothing else. A number amid other words stays."""
        for root in self.existing(*MARGINS):
            boxes = [run for run in root.iter(f"{W}r") if next(run.iter(f"{W}txbxContent"), None) is not None]
            xml.remove(filter(_is_only_a_page_number, boxes))
            xml.remove(filter(_is_only_a_page_number, root))
            if not len(root) or root[-1].tag == f"{W}tbl":
                root.append(w("p"))

    def _copy_default(self, section: Element, pages: str) -> None:
        parts, linked = self._parts, self._parts.file().linked(*MARGINS)
        for kind in MARGINS:
            self._drop(section, kind, pages)
            for part in [linked[link] for link in self._links(section, kind, "default") if link in linked]:
                copy = self.copy_in(parts, part, xml.copy(parts.package.xml(part)))
                refer(section, kind, pages, parts.package.link(parts.main, kind, copy))

    def _links(self, section: Element, kind: Margin, pages: str) -> list[str]:
        return [each.get(LINK_ID, "") for each in _references(section, kind, pages)]

    def _drop(self, section: Element, kind: Margin, pages: str) -> None:
        parts, links = self._parts, self._links(section, kind, pages)
        xml.remove(_references(section, kind, pages))
        in_use = {each.get(LINK_ID) for each in parts.body.iter(f"{W}{kind}Reference")} if links else set()
        linked = parts.file().linked(kind)
        for link in set(links) - in_use:
            parts.package.unlink(parts.main, [link])
            if link in linked and linked[link] not in parts.file().linked(kind).values():
                parts.package.drop(linked[link])

    def _new(self, kind: Margin) -> str:
        parts, root = self._parts, w("hdr" if kind == "header" else "ftr", w("p"))
        return parts.package.add(parts.main, kind, parts.beside_main(f"{kind}{{}}.xml"), content_type(kind), root)[1]


def append_line(root: Element, line: Element) -> None:
    """It takes the place of an empty last paragraph."""
    last = root[-1] if len(root) else None
    if last is not None and last.tag == f"{W}p" and not (words_in(last) or has_picture(last) or fields_in(last)):
        root.remove(last)
    root.append(line)


def _references(section: Element, kind: Margin, pages: str) -> list[Element]:
    return [each for each in find_every(section, f"{kind}Reference") if each.get(f"{W}type", "default") == pages]


def _is_only_a_page_number(element: Element) -> bool:
    is_box = element.tag == f"{W}r" and next(element.iter("{*}blip", "{*}imagedata"), None) is None
    is_bare = (is_box or not has_picture(element)) and _BESIDE_A_NUMBER.fullmatch(words_in(element))
    return bool(is_bare) and has_page_number(element)
