"""A package with changes. Every part that is not changed is copied byte for byte.

A library that loads and saves the whole file would lose whatever it does not know, such as slicers and newer charts.
"""

import posixpath
import shutil
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from io import BytesIO
from itertools import count
from typing import IO, Self
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from bridge.ooxml import xml
from bridge.ooxml.package import CONTENT_TYPES, RELATIONSHIPS, Package, links_part
from bridge.ooxml.packed_entries import copy_packed
from bridge.ooxml.xml import Element, Namespace

COMPRESSED = 3  # Much quicker than the usual 6, for a file that is little larger.
UNCOMPRESSED = 0

_LINKS = Namespace("http://schemas.openxmlformats.org/package/2006/relationships")
_TYPES = Namespace("http://schemas.openxmlformats.org/package/2006/content-types")
_USUAL_TYPES = {"rels": "application/vnd.openxmlformats-package.relationships+xml", "xml": "application/xml"}

Content = bytes | Element


class EditablePackage(Package):
    """Reads as the package now stands, but for streamed parts. The source must stay open until it is saved."""

    def __init__(self, source: Package) -> None:
        super().__init__(source.archive)
        self._contents: dict[str, bytes] = {}
        self._trees: dict[str, tuple[Element, bytes]] = {}  # Each with how it serialized before any change.
        self._streams: dict[str, Iterable[bytes]] = {}
        self._numbers = defaultdict[str, Iterator[int]](lambda: count(1))

    @classmethod
    def blank(cls) -> Self:
        """With no parts yet."""
        package = cls(Package(ZipFile(BytesIO(), "w")))
        defaults = (_TYPES("Default", Extension=ending, ContentType=kind) for ending, kind in _USUAL_TYPES.items())
        package.put(CONTENT_TYPES, _TYPES("Types", *defaults))
        return package

    def xml(self, part: str) -> Element:
        """The same tree each time. Changes to it are saved."""
        name = self.stored_name(part)
        if name not in self._trees:
            root = super().xml(name)
            self._trees[name] = root, xml.serialize(root)
        return self._trees[name][0]

    def open(self, part: str) -> IO[bytes]:
        changed = self._changed(self.stored_name(part))
        return super().open(part) if changed is None else BytesIO(changed)

    def put(self, part: str, content: Content) -> None:
        """Replace a part, or add one. A new one also needs `declare`, unless its extension has a content type."""
        name = self._reset(part)
        if isinstance(content, bytes):
            self._contents[name] = content
        else:
            self._trees[name] = content, b""

    def restore(self, part: str) -> None:
        """Forget any change to a part that the source has."""
        self._reset(part)

    def stream(self, part: str, pieces: Iterable[bytes]) -> None:
        """Like `put`, for a part too large to hold. The pieces are made on saving, and may change other parts."""
        self._streams[self._reset(part)] = pieces

    def add(self, owner: str, kind: str, pattern: str, content_type: str, content: Content) -> tuple[str, str]:
        """Put, declare and link a new part, named like xl/charts/chart{}.xml. Gives its name and the link's id."""
        part = self.free_name(pattern)
        self.put(part, content)
        self.declare(part, content_type)
        return part, self.link(owner, kind, part)

    def drop(self, part: str) -> None:
        """With its own links and its content type. A link to it is its owner's to `unlink`."""
        for each in (part, links_part(part)):
            del self._names[self.key(self._reset(each))]
            xml.remove(self._overrides(each))

    def free_name(self, pattern: str) -> str:
        """The search goes on from the last one, or adding many parts would take quadratic time."""
        return next(name for name in map(pattern.format, self._numbers[pattern]) if name not in self)

    def declare(self, part: str, content_type: str) -> None:
        if (name := f"/{self.key(part)}") in self._declared:
            xml.remove(self._overrides(part))
        self._declared.add(name)
        self.xml(CONTENT_TYPES).append(_TYPES("Override", PartName=f"/{part}", ContentType=content_type))

    def link(self, owner: str, kind: str, target: str, *, is_external: bool = False, link_id: str = "") -> str:
        """Gives the new link's id. `kind` is a relationship's whole type, or the last word of a standard one.
        A caller that adds thousands gives each an unused `link_id`, which saves a search through the others."""
        if links_part(owner) not in self:
            self.put(links_part(owner), _LINKS("Relationships"))
            defaults = xml.find_all(self.xml(CONTENT_TYPES), "Default")
            if not any(each.get("Extension", "").lower() == "rels" for each in defaults):  # As in LibreOffice's files.
                self.declare(links_part(owner), _USUAL_TYPES["rels"])
        links = self.xml(links_part(owner))
        link_id = link_id or _first_free("rId{}", {each.get("Id") for each in links})
        link = _LINKS("Relationship", Id=link_id, Type=kind if "/" in kind else f"{RELATIONSHIPS}/{kind}")
        if is_external:
            xml.set_attributes(link, Target=target, TargetMode="External")
        else:
            link.set("Target", posixpath.relpath(f"/{target}", f"/{posixpath.dirname(owner)}"))
        links.append(link)
        return link_id

    def unlink(self, owner: str, ids: Container[str]) -> None:
        if links_part(owner) in self:
            xml.remove(each for each in self.xml(links_part(owner)) if each.attrib["Id"] in ids)

    def unlink_and_drop(self, owner: str, ids: Container[str]) -> None:
        """With the parts that only these links lead to."""
        reachable = self.reachable()
        self.unlink(owner, ids)
        for part in reachable - self.reachable():
            self.drop(part)

    def save(
        self, target: IO[bytes], level: int = COMPRESSED, after_streams: Callable[[Package], None] | None = None
    ) -> None:
        """Streamed parts are written first. `after_streams` may read them back, if the target is readable, and change
        any other part. Only the package's own links go before them, since programs tell a file by its first entry."""
        with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=level) as archive:
            if links_part("") in self:
                self._write(archive, self.stored_name(links_part("")))
            for name, pieces in list(self._streams.items()):
                with archive.open(name, "w") as entry:
                    _write_on_another_core(entry, pieces)
            if after_streams:
                after_streams(Package(archive))
            written = set(archive.namelist())
            for name in self.parts:
                if name not in written:
                    self._write(archive, name)

    def saved(self) -> bytes:
        self.save(file := BytesIO())
        return file.getvalue()

    def save_changes(self, target: IO[bytes]) -> list[str]:
        """Quicker than `save`, since the other parts are not even unpacked. None may be streamed. Gives the names of
        the parts that were written."""
        written = []
        with ZipFile(target, "w") as archive:
            for name in self.parts:
                if (content := self._changed(name)) is None:
                    copy_packed(self.archive, name, archive)
                else:
                    archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, COMPRESSED)
                    written.append(name)
        return written

    def _write(self, archive: ZipFile, name: str) -> None:
        with self.open(name) as source, archive.open(name, "w") as entry:
            shutil.copyfileobj(source, entry)

    def _changed(self, name: str) -> bytes | None:
        if name in self._trees:
            root, before = self._trees[name]
            if (now := xml.serialize(root)) != before:
                return now
        return self._contents.get(name)

    def _reset(self, part: str) -> str:
        """List the part, forget any change to it, and give its stored name."""
        name = self._names.setdefault(self.key(part), part)
        for changes in (self._contents, self._trees, self._streams):
            changes.pop(name, None)
        return name

    @cached_property
    def _declared(self) -> set[str]:
        """The names that may have a content type of their own, so that a new part needs no search."""
        return {each.get("PartName", "").lower() for each in self.xml(CONTENT_TYPES)}

    def _overrides(self, part: str) -> list[Element]:
        return [each for each in self.xml(CONTENT_TYPES) if each.get("PartName", "").lower() == f"/{self.key(part)}"]


class Prepacked:
    """A package that is compressed once, for many files that differ from it only in the `varying` parts."""

    def __init__(self, package: Package, varying: Iterable[str]) -> None:
        self._stored_names = {part: package.stored_name(part) for part in varying}
        with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
            for name in package.parts:
                if name not in self._stored_names.values():
                    archive.writestr(name, package.read(name))
        self._packed = file.getvalue()

    def save(self, target: IO[bytes], parts: Mapping[str, Element]) -> None:
        """The target must be readable too."""
        target.write(self._packed)
        with ZipFile(target, "a", ZIP_DEFLATED, compresslevel=COMPRESSED) as archive:
            for part, name in self._stored_names.items():
                archive.writestr(name, xml.serialize(parts[part]))

    def editable(self, parts: Mapping[str, Element]) -> EditablePackage:
        package = EditablePackage(Package(ZipFile(BytesIO(self._packed))))
        for part, name in self._stored_names.items():
            package.put(name, parts[part])
        return package


def _first_free(pattern: str, taken: Container[str | None]) -> str:
    return next(name for name in map(pattern.format, count(1)) if name not in taken)


def _write_on_another_core(entry: IO[bytes], pieces: Iterable[bytes]) -> None:
    """Each piece is compressed while the next is made."""
    with ThreadPoolExecutor(1, "packing") as other_core:
        writing = other_core.submit(int)
        for piece in pieces:
            writing.result()
            writing = other_core.submit(entry.write, piece)
        writing.result()
