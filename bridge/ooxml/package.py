"""The zip of parts that an Office file is, and the links between them."""

import posixpath
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from bridge.language import size
from bridge.ooxml.errors import Damaged, FileTooLarge
from bridge.ooxml.xml import Element, parse, required
from bridge.passwords.errors import UnknownEncryption
from bridge.passwords.unlocking import unlocked

CONTENT_TYPES = "[Content_Types].xml"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
LINK_ID = f"{{{RELATIONSHIPS}}}id"
"""The attribute by which an element names one of its part's links."""

MAX_UNPACKED_BYTES = 4 * 10**9
PARSER_FAILURES = (
    *(BadZipFile, zlib.error, EOFError, NotImplementedError),
    *(SyntaxError, struct.error, LookupError, ValueError),
)


@dataclass(frozen=True)
class Link:
    """A relationship, from one part to another or to an address outside the file."""

    id: str
    kind: str
    """The last word of its type: worksheet, styles, drawing."""
    part: str
    target: str
    """As it is written, which is what counts for an outside address."""


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self._names = {self.key(name): name for name in archive.namelist()}

    @staticmethod
    def key(part: str) -> str:
        """Part names ignore letter case, and some writers use backslashes."""
        return part.replace("\\", "/").lower()

    def __contains__(self, part: object) -> bool:
        return self.key(str(part)) in self._names

    @property
    def parts(self) -> list[str]:
        return list(self._names.values())

    @property
    def main_part(self) -> str | None:
        """The workbook, document or presentation."""
        return next(iter(self.linked("", "officeDocument")), None)

    def stored_name(self, part: str) -> str:
        return self._names.get(self.key(part), part)

    def size(self, part: str) -> int:
        """Unpacked, as the file stores it."""
        return self.archive.getinfo(self.stored_name(part)).file_size

    def open(self, part: str) -> IO[bytes]:
        return self.archive.open(self.stored_name(part))

    def read(self, part: str) -> bytes:
        with self.open(part) as stream:
            return stream.read()

    def xml(self, part: str) -> Element:
        return parse(self.read(part))

    def content_type(self, part: str) -> str | None:
        types = self.xml(CONTENT_TYPES)
        by_name = {each.get("PartName", "").lower(): each.get("ContentType") for each in types}
        by_extension = {each.get("Extension", "").lower(): each.get("ContentType") for each in types}
        return by_name.get(f"/{self.key(part)}") or by_extension.get(self.key(part).rpartition(".")[2])

    def links(self, part: str) -> list[Link]:
        """Those of the package itself, if `part` is empty."""
        if links_part(part) not in self:
            return []
        folder, links = "/" + posixpath.dirname(part), []
        for link in self.xml(links_part(part)):
            link_id, kind, target = (required(link, name) for name in ("Id", "Type", "Target"))
            name = posixpath.normpath(posixpath.join(folder, unquote(target))).lstrip("/")
            links.append(Link(link_id, kind.rpartition("/")[2], name, target))
        return links

    def linked(self, part: str, kind: str) -> list[str]:
        return [link.part for link in self.links(part) if link.kind == kind and link.part in self]

    def reachable(self) -> set[str]:
        """The parts that some chain of links leads to."""
        found, waiting = set[str](), [""]
        while waiting:
            linked = {self.stored_name(link.part) for link in self.links(waiting.pop()) if link.part in self}
            waiting += linked - found
            found |= linked
        return found


def links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


@contextmanager
def open_package(source: Path | IO[bytes], name: str) -> Iterator[Package]:
    """Within the block, a part that is missing or can't be parsed raises Damaged."""
    readable = unlocked(source) if isinstance(source, Path) else source
    try:
        with ZipFile(readable) as archive:
            if any(entry.flag_bits & 1 for entry in archive.infolist()):
                raise UnknownEncryption(name=name)
            if any(entry.header_offset < 0 for entry in archive.infolist()):
                raise BadZipFile("bytes are missing")
            unpacked = sum(entry.file_size for entry in archive.infolist())
            if unpacked > MAX_UNPACKED_BYTES:
                raise FileTooLarge(name=name, size=size(unpacked), limit=size(MAX_UNPACKED_BYTES))
            yield Package(archive)
    except PARSER_FAILURES as error:
        raise Damaged(name=name, reason=error) from error
