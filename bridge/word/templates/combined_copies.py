"""Copies of one Word file, each with its own words and pictures, in one file for printing."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.opening import open_for_change
from bridge.ooxml.package import LINK_ID, RELATIONSHIPS, Link
from bridge.ooxml.xml import Element
from bridge.word import errors, limits
from bridge.word.content_controls import ContentControl
from bridge.word.file import WordFile
from bridge.word.markup import W
from bridge.word.templates.combined_file import MARGINS, Combination, end_section, note_key
from bridge.word.templates.template import EMBEDDED_OBJECTS


class CombinedCopies(Combination):
    """The styles and the settings are the original's."""

    def __init__(self, original: bytes, name: str) -> None:
        self._name = name
        super().__init__(*self._opened(original))
        if self._file.linked(*EMBEDDED_OBJECTS):
            raise errors.CannotCombine
        self._take_out_notes(self._file)
        self._own_links = {story.part: set(self._package.links(story.part)) for story in self._file.text_stories}
        self._margins: dict[tuple[str, bytes], str] = {}
        self._pictures: dict[bytes, str] = {}

    def write(self, copies: Iterable[bytes], count: int, target: BinaryIO) -> None:
        limits.COMBINED_MB.check(self._package.size(self._file.main) * count / 10**6)
        self._write(self._bodies(copies, count), target)

    def _opened(self, content: bytes) -> tuple[EditablePackage, WordFile]:
        package = EditablePackage(open_for_change(content, self._name, "document"))
        return package, WordFile(package, package.main_part or "")

    def _bodies(self, copies: Iterable[bytes], count: int) -> Iterator[tuple[Element, bool]]:
        for number, content in enumerate(copies, 1):
            body = self._body_of(self._opened(content)[1])
            if number < count:
                end_section(body)
            yield body, number == count

    def _body_of(self, copy: WordFile) -> Element:
        self._prepare(copy)
        for story in copy.text_stories:
            for control in story.root.iter(f"{W}sdt"):  # Or every copy would show the same data.
                ContentControl(control).unbind()
        body, notes, margins = copy.body.root, self._take_out_notes(copy), copy.linked("header", "footer")
        self._link_again(body, copy, copy.main)
        for reference in body.iter(*MARGINS):
            if part := margins.get(reference.get(LINK_ID, "")):
                reference.set(LINK_ID, self._margin_like(copy, part, MARGINS[reference.tag]))
        for reference in body.iter(f"{W}footnoteReference", f"{W}endnoteReference"):
            story, note = notes[note_key(reference)]
            self._link_again(note, copy, story.part)
            self._add_note(reference, xml.copy(note), self._file.story(story.part))
        self._restart_lists(body, copy.numbering)
        self._ids.renew(body)
        return body

    def _margin_like(self, copy: WordFile, part: str, kind: str) -> str:
        """Gives its link's id. Copies whose header is the same share it."""
        root = xml.copy(copy.story(part).root)
        self._link_again(root, copy, part)
        if (key := (part, xml.serialize(root))) not in self._margins:
            self._ids.renew(root)
            self._margins[key] = self._add_margin(kind, root, like=part)
        return self._margins[key]

    def _link_again(self, root: Element, copy: WordFile, part: str) -> None:
        """To the pictures and the addresses that the copy has and the original has not."""
        added = {link.id: link for link in copy.package.links(part) if link not in self._own_links[part]}
        ids = {old: self._add_link(link, copy, part) for old, link in added.items()}
        for element in root.iter() if ids else ():
            for name, value in element.items():
                if value in ids and str(name).startswith(f"{{{RELATIONSHIPS}}}"):
                    element.set(name, ids[value])

    def _add_link(self, link: Link, copy: WordFile, owner: str) -> str:
        link_id = f"{link.kind}Copy{next(self._numbers)}"
        if link.part not in copy.package:
            return self._package.link(owner, link.kind, link.target, is_external=True, link_id=link_id)
        if (picture := copy.package.read(link.part)) not in self._pictures:
            part = posixpath.join(posixpath.dirname(link.part), link_id + posixpath.splitext(link.part)[1])
            self._package.put(part, picture)
            self._package.declare(part, copy.package.content_type(link.part) or "")
            self._pictures[picture] = part
        return self._package.link(owner, link.kind, self._pictures[picture], link_id=link_id)
