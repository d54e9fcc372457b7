"""A Word file with placeholders, and the filled copies that are made of it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from io import BytesIO
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

from bridge.ooxml.errors import Damaged, FileTooLarge, NeedsPassword
from bridge.ooxml.package import Package, open_package
from bridge.ooxml.signatures import ENCRYPTED_PACKAGE, ZIP
from bridge.passages.text import language_of
from bridge.word import errors, limits
from bridge.word.markup import Element, W, above, parsed, serialized, swap
from bridge.word.templates.placeholders import Values, fill, formatted_fields, make_slots, repeat_rows, slots_in
from bridge.word.templates.unique_ids import UniqueIds
from bridge.word.writing.blank_document import content_type
from bridge.workspace.file_status import check_present
from bridge.workspace.folder import Place

CONTENT_TYPES = "[Content_Types].xml"
_STORIES = ("header", "footer", "footnotes", "endnotes")
_DOCUMENT, _DOTX = (content_type(f"{kind}.main").encode() for kind in ("document", "template"))


@dataclass(frozen=True)
class Filling:
    """What one copy is filled with."""

    values: Values
    listed: Collection[str]
    """The names whose table rows repeat, once for each of `records`."""
    records: Sequence[Values]

    def applied_to(self, story: Element) -> Element:
        repeat_rows(copy := deepcopy(story), self.listed, self.records)
        fill(copy, self.values)
        return copy


class Template:
    def __init__(self, package: Package, name: str) -> None:
        limits.TEMPLATE_MB.check(sum(entry.file_size for entry in package.archive.infolist()) / 10**6)
        if package.linked("", "origin"):
            raise errors.SignedTemplate(name=name)
        self.parts = {stored: package.archive.read(stored) for stored in package.archive.namelist()}
        types = package.read(CONTENT_TYPES).replace(_DOTX, _DOCUMENT) if CONTENT_TYPES in package else b""
        if _DOCUMENT not in types:
            raise errors.NotATemplate(name=name)
        self.parts[CONTENT_TYPES] = types
        self.main = package.stored_name(package.linked("", "officeDocument")[0])
        links = (link for link in package.links(self.main) if link.part in package)
        self.links = [replace(link, part=package.stored_name(link.part)) for link in links]
        self.stories = {name: parsed(self.parts[name]) for name in (self.main, *self.linked(*_STORIES))}
        """The parts that hold text, with their placeholders made slots."""
        if self.stories[self.main].find(f"{W}body") is None:
            raise errors.NotATemplate(name=name)
        self.formatted_fields = [name for story in self.stories.values() for name in formatted_fields(story)]
        for story in self.stories.values():
            make_slots(story)
        self.language = language_of(" ".join(text.text or "" for text in self.stories[self.main].iter(f"{W}t")))
        for settings in self.linked("settings"):
            self._forget_data_source(settings)

    @classmethod
    def of_file(cls, file: Place) -> "Template":
        check_present(file.path)
        limits.TEMPLATE_MB.check(file.path.stat().st_size / 10**6)
        data = file.path.read_bytes()
        if data and not data.startswith(ZIP):
            raise (errors.TemplateNeedsPassword if ENCRYPTED_PACKAGE in data else errors.NotATemplate)(name=file)
        return cls.of_bytes(data, str(file))

    @classmethod
    def of_bytes(cls, data: bytes, name: str) -> "Template":
        try:
            with open_package(BytesIO(data), name) as package:
                return cls(package, name)
        except NeedsPassword:
            raise errors.TemplateNeedsPassword(name=name) from None
        except (Damaged, FileTooLarge, etree.XMLSyntaxError):
            raise errors.DamagedTemplate(name=name) from None

    def linked(self, *kinds: str) -> list[str]:
        return [link.part for link in self.links if link.kind in kinds]

    def placeholders(self) -> Iterator[tuple[str, Element | None]]:
        """Each one's name, and the table row that it is in."""
        return ((name, above(slot, "tr")) for story in self.stories.values() for slot, name in slots_in(story))

    def write(self, filling: Filling, target: BinaryIO) -> None:
        target.write(self._unchanging)
        identities = UniqueIds()
        with ZipFile(target, "a", ZIP_DEFLATED) as archive:
            for name, story in self.changing.items():
                filled = filling.applied_to(story)
                if filling.listed:
                    identities.renew(filled)
                archive.writestr(name, serialized(filled))

    @cached_property
    def changing(self) -> Mapping[str, Element]:
        return {name: story for name, story in self.stories.items() if slots_in(story)}

    @cached_property
    def _unchanging(self) -> bytes:
        """Packed once, however many copies carry the letterhead."""
        with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
            for name, data in self.parts.items():
                if name not in self.changing:
                    archive.writestr(name, data)
        return file.getvalue()

    def _forget_data_source(self, name: str) -> None:
        """Or each copy would ask, on opening, for the list that the template was once merged with."""
        settings = parsed(self.parts[name])
        if (merge := settings.find(f"{W}mailMerge")) is not None:
            swap(merge)
            self.parts[name] = serialized(settings)
