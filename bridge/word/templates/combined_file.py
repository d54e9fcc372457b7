"""Many filled copies in one file, for printing. Each has its own pages, headers, lists and footnotes."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import BinaryIO

from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.package import LINK_ID, links_part
from bridge.ooxml.xml import Element, find_or_insert, local_name
from bridge.word import errors, limits
from bridge.word.fields import fields_in
from bridge.word.file import WordFile
from bridge.word.markup import ID, VALUE, W, content_type, find, find_every, w
from bridge.word.numbering import Numbering
from bridge.word.stories import Story
from bridge.word.templates.placeholders import Filling, slots_in
from bridge.word.templates.template import Template
from bridge.word.templates.unique_ids import UniqueIds

MARGINS = {f"{W}headerReference": "header", f"{W}footerReference": "footer"}
_BODY = re.compile(rb"(?s)(.*?<(?:\w+:)?body\b[^>]*>)(.*)(</(?:\w+:)?body>.*)")
# The schema's order of children, as far as is needed.
_SECTION_ORDER = (
    *("headerReference", "footerReference", "footnotePr", "endnotePr", "type"),
    *("pgSz", "pgMar", "paperSrc", "pgBorders", "lnNumType", "pgNumType"),
)
_FOOTNOTE_ORDER = ("pos", "numFmt", "numStart", "numRestart")
_PARAGRAPH_ORDER = ("pStyle", "keepNext", "keepLines", "pageBreakBefore", "framePr", "widowControl", "numPr")


def check_combinable(template: Template, copies: int) -> None:
    if template.has_embedded_objects:
        raise errors.CannotCombine
    limits.COMBINED_MB.check(template.body_bytes * copies / 10**6)


class Combination:
    """One document's parts, with the bodies of many copies in the place of its own."""

    def __init__(self, package: EditablePackage, file: WordFile) -> None:
        self._package, self._file = package, file
        self._ids, self._numbers = UniqueIds(), count(100)

    def _write(self, documents: Iterable[tuple[Element, bool]], target: BinaryIO) -> None:
        """Their bodies, one after another. Each comes with whether it is the last."""
        self._package.stream(self._file.main, _pieces(documents))
        self._package.save(target)

    def _prepare(self, file: WordFile) -> None:
        """Make its body independent of the copies before it."""
        for field in fields_in(file.body.root):
            if field.kind == "REF":  # It would take its text from the first copy.
                field.unlink()
        self._mark_list_items(file)
        self._prepare_sections(file)

    def _mark_list_items(self, file: WordFile) -> None:
        """Each names its list itself, and not through its style, so that a copy can name another."""
        for paragraph in file.body.every_paragraph():
            if item := file.numbering.item_of(paragraph):
                properties = find_or_insert(paragraph.element, "pPr", ["pPr"])
                xml.remove(find_every(properties, "numPr"))
                xml.insert_in_order(properties, item.mark(), _PARAGRAPH_ORDER)

    def _take_out_notes(self, file: WordFile) -> dict[tuple[str, str | None], tuple[Story, Element]]:
        """By their kind and id. The lines that separate them from the text stay."""
        notes = {
            (local_name(note), note.get(ID)): (story, note)
            for story in file.stories("footnotes", "endnotes")
            for note in story.root
            if note.get(f"{W}type", "normal") == "normal"
        }
        xml.remove(note for _, note in notes.values())
        return notes

    def _prepare_sections(self, file: WordFile) -> None:
        [body] = find_every(file.body.root, "body")
        if find(body, "sectPr") is None:
            body.append(w("sectPr"))
        first, *later = *find_every(body, ".//pPr/sectPr"), *find_every(body, "sectPr")
        _restart_pages(first)
        # A section with no header of its own shows the last one's, which would be the previous person's.
        for tag, pages in sorted(_margins_of(*later) - _margins_of(first)):
            first.insert(0, reference := w(tag.removeprefix(W), type=pages))
            blank = w("hdr" if MARGINS[tag] == "header" else "ftr", w("p"))
            reference.set(LINK_ID, self._add_margin(MARGINS[tag], blank))
        margins = file.stories("header", "footer")
        # For "page 1 of 2", where the whole file has 600.
        for field in [field for margin in margins for field in fields_in(margin.root) if field.kind == "NUMPAGES"]:
            if later:
                raise errors.CannotCountPages
            field.set_instruction(field.instruction.replace(field.instruction.split()[0], "SECTIONPAGES"))

    def _add_margin(self, kind: str, root: Element, like: str = "") -> str:
        """Add a header or footer that has the pictures of the part `like`, and return its link's id."""
        label, main = f"{kind}Copy{next(self._numbers)}", self._file.main
        part = posixpath.join(posixpath.dirname(like or main), f"{label}.xml")
        self._package.put(part, xml.serialize(root))
        self._package.declare(part, content_type(kind))
        if like and links_part(like) in self._package:
            self._package.put(links_part(part), self._package.read(links_part(like)))
        return self._package.link(main, kind, part, link_id=label)

    def _add_note(self, reference: Element, note: Element, story: Story) -> None:
        self._ids.renew(note)
        note.set(ID, number := str(next(self._numbers)))
        reference.set(ID, number)
        story.root.append(note)

    def _restart_lists(self, document: Element, its_numbering: Numbering) -> None:
        copies = dict[str, str]()
        for mark in document.iter(f"{W}numId"):
            if (list_id := mark.get(VALUE, "")) in its_numbering.lists:
                if list_id not in copies:
                    copies[list_id] = self._file.numbering.add_restarted(list_id, its_numbering)
                mark.set(VALUE, copies[list_id])


class CombinedFile(Combination):
    """Of a template's filled copies."""

    def __init__(self, template: Template) -> None:
        super().__init__(*template.editable_copy())
        margins = {link: self._file.story(part) for link, part in self._file.linked("header", "footer").items()}
        self._prepare(self._file)
        self._notes = self._take_out_notes(self._file)
        self._margins_to_fill = {link: story for link, story in margins.items() if slots_in(story.root)}
        self._filled_margins: set[str] = set()
        for story in self._margins_to_fill.values():  # In case no section uses it.
            self._package.put(story.part, Filling(lambda _: "").filled_copy(story.root))

    def write(self, fillings: Iterable[Filling], copies: int, target: BinaryIO) -> None:
        self._write(self._sections(fillings, copies), target)

    def _sections(self, fillings: Iterable[Filling], copies: int) -> Iterator[tuple[Element, bool]]:
        for number, filling in enumerate(fillings, 1):
            document = self._copy(filling)
            if number < copies:
                end_section(document)
            yield document, number == copies

    def _copy(self, filling: Filling) -> Element:
        document = filling.filled_copy(self._file.body.root)
        for reference in document.iter(*MARGINS):
            self._fill_margin(reference, filling)
        for reference in document.iter(f"{W}footnoteReference", f"{W}endnoteReference"):
            story, note = self._notes[note_key(reference)]
            self._add_note(reference, filling.filled_copy(note), story)
        self._restart_lists(document, self._file.numbering)
        self._ids.renew(document)
        return document

    def _fill_margin(self, reference: Element, filling: Filling) -> None:
        if (margin := self._margins_to_fill.get(reference.get(LINK_ID, ""))) is None:
            return
        self._ids.renew(filled := filling.filled_copy(margin.root))
        if margin.part in self._filled_margins:
            reference.set(LINK_ID, self._add_margin(MARGINS[reference.tag], filled, like=margin.part))
        else:
            self._package.put(margin.part, filled)
            self._filled_margins.add(margin.part)


def note_key(reference: Element) -> tuple[str, str | None]:
    return local_name(reference).removesuffix("Reference"), reference.get(ID)


def _pieces(documents: Iterable[tuple[Element, bool]]) -> Iterator[bytes]:
    """One at a time, so that memory does not grow with their text."""
    for at, (document, is_last) in enumerate(documents):
        _, head, body, tail, _ = _BODY.split(xml.serialize(document))
        if at == 0:
            yield head
        yield body
        if is_last:
            yield tail


def _margins_of(*sections: Element) -> set[tuple[str, str]]:
    return {(one.tag, one.get(f"{W}type", "default")) for section in sections for one in section.iter(*MARGINS)}


def _restart_pages(section: Element) -> None:
    """It begins on a new page, which is page 1, with footnote 1."""
    xml.remove(kind for kind in find_every(section, "type") if kind.get(VALUE) in ("continuous", "nextColumn"))
    pages = find_or_insert(section, "pgNumType", _SECTION_ORDER)
    pages.set(f"{W}start", pages.get(f"{W}start", "1"))
    notes = find_or_insert(find_or_insert(section, "footnotePr", _SECTION_ORDER), "numRestart", _FOOTNOTE_ORDER)
    notes.set(VALUE, notes.get(VALUE, "eachSect"))


def end_section(document: Element) -> None:
    """The break goes into the last paragraph, since a line of its own could spill onto a new page."""
    [body] = find_every(document, "body")
    body.remove(section := find_every(body, "sectPr")[-1])
    last = next(body.iterchildren(f"{W}p", f"{W}tbl", f"{W}sdt", reversed=True), None)
    if last is None or last.tag != f"{W}p" or find(last, "pPr/sectPr") is not None:
        body.append(last := w("p", w("pPr", w("spacing", before=0, after=0, line=20, lineRule="exact"))))
    properties = find_or_insert(last, "pPr", ["pPr"])
    properties.insert(len(properties) - len(find_every(properties, "pPrChange")), section)
