"""Many filled copies in one file, for printing. Each has its own pages, headers, lists and footnotes."""

import posixpath
import re
from collections.abc import Iterable
from copy import deepcopy
from itertools import count
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

from bridge.ooxml.package import links_part
from bridge.word import errors, limits
from bridge.word.fields import fields_in
from bridge.word.markup import ID, LINK_ID, LINKS, Element, W, child, parsed, serialized, swap, w
from bridge.word.templates.placeholders import slots_in
from bridge.word.templates.restarts import Lists, count_pages_by_section, start_afresh
from bridge.word.templates.template import CONTENT_TYPES, Filling, Template
from bridge.word.templates.unique_ids import UniqueIds
from bridge.word.writing.blank_document import content_type

_UNSHAREABLE = ("chart", "chartEx", "diagramData", "oleObject", "package")
_MARGINS = {f"{W}headerReference": "header", f"{W}footerReference": "footer"}
_BODY = re.compile(rb"(?s)(.*?<(?:\w+:)?body\b[^>]*>)(.*)(</(?:\w+:)?body>.*)")


def check_combinable(template: Template, copies: int) -> None:
    if template.linked(*_UNSHAREABLE):
        raise errors.CannotCombine
    limits.COMBINED_MB.check(len(template.parts[template.main]) * copies / 10**6)


class CombinedFile:
    def __init__(self, template: Template) -> None:
        self._template, self._parts = template, dict(template.parts)
        self._edited: dict[str, Element] = {}
        self._identities, self._numbers = UniqueIds(), count(100)
        self._document = deepcopy(template.stories[template.main])
        self._margins = {
            link.id: (link.part, deepcopy(template.stories[link.part]))
            for link in template.links
            if link.kind in _MARGINS.values()
        }
        self._filled_margins: set[str] = set()
        numbering, styles = (next(map(self._edit, template.linked(kind)), w(kind)) for kind in ("numbering", "styles"))
        self._lists = Lists(numbering, styles)
        for field in fields_in(self._document):
            if field.kind == "REF":  # It would take its text from the first copy.
                field.unlink()
        for name in template.linked("footnotes", "endnotes"):
            for note in [one for one in self._edit(name) if one.get(f"{W}type", "normal") == "normal"]:
                swap(note)
        self._prepare_sections()

    def write(self, fillings: Iterable[Filling], copies: int, target: BinaryIO) -> None:
        """A copy at a time, so that memory does not grow with their text."""
        with ZipFile(target, "w", ZIP_DEFLATED) as archive:
            with archive.open(self._template.main, "w") as main:
                for number, filling in enumerate(fillings, 1):
                    _, head, body, tail, _ = _BODY.split(serialized(self._copy(filling, is_last=number == copies)))
                    main.write(head * (number == 1) + body + tail * (number == copies))
            for name, data in self._parts.items():
                if name != self._template.main:
                    archive.writestr(name, serialized(self._edited[name]) if name in self._edited else data)

    def _prepare_sections(self) -> None:
        if (body := child(self._document, "body")).find(f"{W}sectPr") is None:
            body.append(w("sectPr"))
        first, *later = *body.iterfind(f".//{W}pPr/{W}sectPr"), child(body, "sectPr")
        start_afresh(first)
        # A section with no header of its own shows the last one's, which would be the previous person's.
        for tag, pages in sorted(_margins_of(*later) - _margins_of(first)):
            first.insert(0, reference := w(tag.removeprefix(W), type=pages))
            blank = w("hdr" if _MARGINS[tag] == "header" else "ftr", w("p"))
            reference.set(LINK_ID, self._attach(_MARGINS[tag], blank))
        for name, margin in self._margins.values():
            if later and any(field.kind == "NUMPAGES" for field in fields_in(margin)):
                raise errors.CannotCountPages
            count_pages_by_section(margin)
            self._parts[name] = serialized(margin)

    def _copy(self, filling: Filling, *, is_last: bool) -> Element:
        document = filling.applied_to(self._document)
        for reference in document.iter(*_MARGINS):
            self._fill_margin(reference, filling)
        for kind in ("footnote", "endnote"):
            for reference in document.iter(f"{W}{kind}Reference"):
                self._copy_note(kind, reference, filling)
        self._lists.restart_in(document)
        self._identities.renew(document)
        if not is_last:
            _end_section(child(document, "body"))
        return document

    def _fill_margin(self, reference: Element, filling: Filling) -> None:
        name, margin = self._margins.get(reference.get(LINK_ID, ""), ("", reference))
        if not slots_in(margin):
            return
        self._identities.renew(filled := filling.applied_to(margin))
        if name in self._filled_margins:
            reference.set(LINK_ID, self._attach(_MARGINS[reference.tag], filled, like=name))
        else:
            self._parts[name] = serialized(filled)
            self._filled_margins.add(name)

    def _copy_note(self, kind: str, reference: Element, filling: Filling) -> None:
        [name] = self._template.linked(f"{kind}s")
        [original] = (note for note in self._template.stories[name] if note.get(ID) == reference.get(ID))
        self._identities.renew(note := filling.applied_to(original))
        note.set(ID, number := str(next(self._numbers)))
        reference.set(ID, number)
        self._edit(name).append(note)

    def _attach(self, kind: str, root: Element, like: str = "") -> str:
        """Add a header or footer that has the pictures of the part `like`, and return its link's id."""
        label, main = f"{kind}Copy{next(self._numbers)}", self._template.main
        name = posixpath.join(posixpath.dirname(like or main), f"{label}.xml")
        self._parts[name] = serialized(root)
        if like and links_part(like) in self._parts:
            self._parts[links_part(name)] = self._parts[links_part(like)]
        target = posixpath.relpath(f"/{name}", f"/{posixpath.dirname(main)}")
        self._declare(CONTENT_TYPES, "Override", PartName=f"/{name}", ContentType=content_type(kind))
        self._declare(links_part(main), "Relationship", Id=label, Type=f"{LINKS}/{kind}", Target=target)
        return label

    def _declare(self, part: str, entry: str, **attributes: str) -> None:
        root = self._edit(part)
        etree.SubElement(root, f"{{{etree.QName(root).namespace}}}{entry}", attributes)

    def _edit(self, name: str) -> Element:
        if name not in self._edited:
            self._edited[name] = parsed(self._parts[name])
        return self._edited[name]


def _margins_of(*sections: Element) -> set[tuple[str, str]]:
    return {(one.tag, one.get(f"{W}type", "default")) for section in sections for one in section.iter(*_MARGINS)}


def _end_section(body: Element) -> None:
    """The break goes into the last paragraph, since a line of its own could spill onto a new page."""
    body.remove(section := child(body, "sectPr"))
    blocks = list(body.iterchildren(f"{W}p", f"{W}tbl", f"{W}sdt"))
    if not blocks or blocks[-1].tag != f"{W}p" or blocks[-1].find(f"{W}pPr/{W}sectPr") is not None:
        blocks.append(w("p", w("pPr", w("spacing", before=0, after=0, line=20, lineRule="exact"))))
        body.append(blocks[-1])
    properties = child(blocks[-1], "pPr")
    properties.insert(len(properties) - len(properties.findall(f"{W}pPrChange")), section)
