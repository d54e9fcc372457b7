"""The zip of XML parts that an .xlsx is, and the links between them."""

import posixpath
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile, is_zipfile

from bridge.language import size
from bridge.ooxml.errors import Damaged, FileTooLarge, NeedsPassword

MAX_UNPACKED_BYTES = 4 * 10**9
_PARSER_FAILURES = (
    *(BadZipFile, zlib.error, EOFError, NotImplementedError),
    *(ElementTree.ParseError, ExpatError, struct.error, LookupError, ValueError),
)


@dataclass(frozen=True)
class Link:
    id: str
    kind: str
    """The last word of the relationship's type: worksheet, styles, drawing."""
    part: str


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        # Part names ignore letter case, and some writers use backslashes.
        self._names = {name.replace("\\", "/").lower(): name for name in archive.namelist()}

    def __contains__(self, part: object) -> bool:
        return str(part).lower() in self._names

    def stored_name(self, part: str) -> str:
        return self._names.get(part.lower(), part)

    def read(self, part: str) -> bytes:
        return self.archive.read(self.stored_name(part))

    def xml(self, part: str) -> ElementTree.Element:
        return ElementTree.fromstring(self.read(part))

    def links(self, part: str) -> list[Link]:
        if links_part(part) not in self:
            return []
        folder = "/" + posixpath.dirname(part)
        return [
            Link(
                id=link.attrib["Id"],
                kind=link.attrib["Type"].rpartition("/")[2],
                part=posixpath.normpath(posixpath.join(folder, unquote(link.attrib["Target"]))).lstrip("/"),
            )
            for link in self.xml(links_part(part))
        ]

    def linked(self, part: str, kind: str) -> list[str]:
        return [link.part for link in self.links(part) if link.kind == kind and link.part in self]

    @property
    def workbook(self) -> str:
        return next(iter(self.linked("", "officeDocument")), "xl/workbook.xml")

    def has_setting(self, element: str, attribute: str) -> bool:
        return any(each.get(attribute) in ("1", "true") for each in self.xml(self.workbook).iterfind(f"{{*}}{element}"))

    @property
    def has_doubtful_results(self) -> bool:
        """A program that can't calculate asks Excel to, and may store zeros meanwhile."""
        return self.has_setting("calcPr", "fullCalcOnLoad") and not self.has_setting("calcPr", "calcCompleted")

    def sheets(self) -> dict[str, Link]:
        """Each sheet of an XML workbook by name, in order."""
        links = {link.id: link for link in self.links(self.workbook)}
        return {
            sheet.attrib["name"]: links[value]
            for sheet in self.xml(self.workbook).iterfind("{*}sheets/{*}sheet")
            for attribute, value in sheet.attrib.items()
            if attribute.endswith("}id") and value in links
        }


def links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


@contextmanager
def open_package(source: Path | BinaryIO, name: str) -> Iterator[Package]:
    """Within the block, a part that is missing or can't be parsed raises Damaged."""
    try:
        with ZipFile(source) as archive:
            if any(entry.flag_bits & 1 for entry in archive.infolist()):
                raise NeedsPassword(name=name)
            if any(entry.header_offset < 0 for entry in archive.infolist()):
                raise BadZipFile("bytes are missing")
            unpacked = sum(entry.file_size for entry in archive.infolist())
            if unpacked > MAX_UNPACKED_BYTES:
                raise FileTooLarge(name=name, size=size(unpacked), limit=size(MAX_UNPACKED_BYTES))
            yield Package(archive)
    except _PARSER_FAILURES as error:
        raise Damaged(name=name, reason=error) from error


def is_xlsx_inside(path: Path) -> bool:
    """Whatever it is named."""
    if not is_zipfile(path):
        return False
    with open_package(path, path.name) as package:
        return package.workbook in package and bool(re.search(r"(?i)workbook\w*\.xml$", package.workbook))
