"""An OFD file: a zip of XML parts that name each other, which holds one document or several.

Elements are matched in any namespace, since files from before the standard of 2016 use another.
"""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from bridge.language import Text, size
from bridge.ooxml import errors as package_errors
from bridge.ooxml.package import Package, open_package
from bridge.ooxml.xml import Element
from bridge.passages.errors import Damaged, TooLarge
from bridge.passwords.errors import UnknownEncryption

MAX_PAGES = 5000
MAX_PART_BYTES = 100 * 10**6
_ENTRY = "ofd.xml"
_ATTACHED = re.compile(r"(?i)(?:^|/)attach\w*/(?!attachments\.xml)[^/]+$")
_LIST_OF_ENCRYPTED = "encryptions.xml"


@dataclass(frozen=True)
class Part:
    package: Package
    name: str
    file_name: str

    @property
    def exists(self) -> bool:
        return self.name in self.package

    @cached_property
    def root(self) -> Element:
        self._check_size()
        return self.package.xml(self.name)

    def read(self) -> bytes:
        self._check_size()
        return self.package.read(self.name)

    def at(self, location: str | None, folder: str = "") -> "Part":
        """The part that this one names. Writers start from its folder, from `folder` there, or from the top."""
        location = (location or "").strip().replace("\\", "/")
        own = "/" + posixpath.dirname(self.name)
        starts = (posixpath.join(own, folder), own, posixpath.dirname(own), "/")
        paths = [posixpath.join(start, location) for start in starts] + [f"{own}/{location}"]
        names = [posixpath.normpath(path).lstrip("/") for path in paths]
        return Part(self.package, next((name for name in names if name in self.package), names[0]), self.file_name)

    def named_by(self, path: str) -> list["Part"]:
        """The parts that its elements at this path name, without any that the writer left out."""
        return [part for each in self.root.iterfind(path) if (part := self.at(each.text)).exists]

    def _check_size(self) -> None:
        if not self.exists:
            raise Damaged(name=self.file_name, reason=Text("a part of it is missing", "缺少部分内容"))
        if (length := self.package.size(self.name)) > MAX_PART_BYTES:
            amount = Text(f"a part of {size(length)}", f"一个 {size(length)} 的部件")
            raise TooLarge(name=self.file_name, amount=amount, limit=size(MAX_PART_BYTES))


Resources = dict[str, tuple[Element, Part]]
"""Fonts, pictures, drawing parameters, composite graphics and templates by their ids, each with the part it is in."""


class Body:
    """One of the file's documents."""

    def __init__(self, entry: Part, element: Element) -> None:
        self._entry, self._element = entry, element
        self.part = entry.at(element.findtext("{*}DocRoot"))
        self.pages = self.part.root.findall("{*}Pages/{*}Page")

    @cached_property
    def resources(self) -> Resources:
        lists = self.part.named_by("{*}CommonData/{*}PublicRes") + self.part.named_by("{*}CommonData/{*}DocumentRes")
        templates = self.part.root.iterfind("{*}CommonData/{*}TemplatePage")
        return {each.get("ID", ""): (each, self.part) for each in templates} | resources_in(lists)

    @cached_property
    def annotations(self) -> dict[str, list[Part]]:
        """By their page's id."""
        found: dict[str, list[Part]] = {}
        for listing in self.part.named_by("{*}Annotations"):
            for page in listing.root.iterfind("{*}Page"):
                if (part := listing.at(page.findtext("{*}FileLoc"))).exists:
                    found.setdefault(page.get("PageID", ""), []).append(part)
        return found

    @property
    def attachments(self) -> list[Part]:
        """Not every writer lists what it puts in their folder."""
        names = (name for name in self.part.package.parts if _ATTACHED.search(name))
        return self._listed_in("{*}Attachments") or [self._entry.at(f"/{name}") for name in names]

    @property
    def properties(self) -> dict[str, str]:
        return {each.get("Name", ""): each.text or "" for each in self._element.iterfind(".//{*}CustomData")}

    @property
    def tags(self) -> list[Part]:
        """Each says what some of the pages' objects mean, as that one is an invoice's number."""
        return self._listed_in("{*}CustomTags")

    @property
    def signatures(self) -> list[Part]:
        if not (listing := self._entry.at(self._element.findtext("{*}Signatures"))).exists:
            return []
        return [part for each in listing.root if (part := listing.at(each.get("BaseLoc"))).exists]

    def _listed_in(self, name: str) -> list[Part]:
        return [part for listing in self.part.named_by(name) for part in listing.named_by("*/{*}FileLoc")]


def resources_in(lists: list[Part]) -> Resources:
    return {each.get("ID", ""): (each, part) for part in lists for each in part.root.iterfind("*/*")}


def is_ofd(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return _entry_of(Package(archive)) is not None
    except (BadZipFile, NotImplementedError, ValueError):
        return False


@contextmanager
def open_ofd(source: Path | IO[bytes], name: str) -> Iterator[list[Body]]:
    """Within the block, a part that is missing or can't be parsed raises Damaged."""
    try:
        with open_package(source, name) as package:
            entry = Part(package, _entry_of(package) or _ENTRY, name)
            if entry.at(_LIST_OF_ENCRYPTED).exists:
                raise UnknownEncryption(name=name)
            bodies = [Body(entry, each) for each in entry.root.iterfind("{*}DocBody")]
            if not (pages := sum(len(body.pages) for body in bodies)):
                raise Damaged(name=name, reason=Text("it has no pages", "其中没有页面"))
            if pages > MAX_PAGES:
                raise TooLarge(name=name, amount=Text(f"{pages:,} pages", f"{pages:,} 页"), limit=f"{MAX_PAGES:,}")
            yield bodies
    # In their own words these would send the user to Excel.
    except package_errors.Damaged as error:
        raise Damaged(name=name, reason=error.__cause__ or error) from error


def _entry_of(package: Package) -> str | None:
    """A file that was unpacked and zipped again has it in a folder."""
    names = (name for name in map(package.key, package.parts) if posixpath.basename(name) == _ENTRY)
    return min(names, key=len, default=None)
