"""A presentation that is opened to be changed. python-pptx is its model, but does not save it.

That library would rename the slides' parts, write every part afresh, and drop the links that it can't follow.
"""

import posixpath
import re
from collections.abc import Iterator
from io import BytesIO
from typing import IO, NamedTuple, cast

from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part, XmlPart
from pptx.opc.packuri import PackURI
from pptx.package import Package as PptxPackage
from pptx.presentation import Presentation
from pptx.slide import Slide

from bridge.errors import Invalid, Refused
from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.opening import open_for_change, reporting_damage
from bridge.ooxml.package import LINK_ID, Package, open_package
from bridge.ooxml.xml import Namespace, find_all
from bridge.slides import slide_list
from bridge.slides.links import link_ids

_P = Namespace("http://schemas.openxmlformats.org/presentationml/2006/main", "p")


class NotAsWritten(Invalid):
    en = "{name} did not read back as it was written ({part}), so nothing was saved. Change it in PowerPoint or WPS."
    zh = "{name} 写入后校验不一致（{part}），因此没有保存。请用 PowerPoint 或 WPS 修改。"


class ProtectedDeck(Refused):
    en = "{name} needs a password to be changed. Open it in PowerPoint or WPS and save a copy without one."
    zh = "{name} 设有修改密码。请用 PowerPoint 或 WPS 打开，另存一份不带密码的副本。"


class MarkedFinal(Refused):
    en = "{name} is marked as final. If it may be changed, open it in PowerPoint, choose Edit Anyway, and save it."
    zh = "{name} 已标记为最终版本。如确需修改，请在 PowerPoint 中打开，选择“仍然编辑”后保存。"


class _Link(NamedTuple):
    id: str
    kind: str
    target: Part | str


class _AsOpened(NamedTuple):
    name: PackURI
    content: bytes
    """As python-pptx would write it, to tell whether it has changed."""
    links: frozenset[_Link]


class Deck:
    """Change `presentation` as python-pptx allows, but remove and move slides with `slide_list`."""

    def __init__(self, content: bytes, name: str) -> None:
        self.name = name
        self._source = open_for_change(content, name, "presentation")
        with reporting_damage(name):
            _check_unprotected(self._source, name)
            self._package = PptxPackage.open(BytesIO(content))
            self._opened = {
                part: _AsOpened(part.partname, part.blob, _links(part)) for part in self._package.iter_parts()
            }
            self.presentation: Presentation = self._package.main_document_part.presentation
            self.slides_as_opened = self.slides

    @property
    def slides(self) -> list[Slide]:
        return list(self.presentation.slides)

    def save(self, target: IO[bytes], *, as_pptx: bool = False) -> None:
        """A part that has not changed keeps its name and its bytes. The target must be readable too.
        `as_pptx` makes a plain presentation of a template, a show or one with macros."""
        package = EditablePackage(self._source)
        slide_list.put_in_sections(self.presentation)
        self._list_notes_master()
        written = self._write_parts(package)
        self._forget_old_slides(package)
        if as_pptx:
            _make_plain(package)
        for part in self._source.reachable() - package.reachable():
            package.drop(part)
        package.save(target)
        self._read_back(target, written)

    def _write_parts(self, package: EditablePackage) -> list[Part]:
        """Gives those whose content or links have changed."""
        parts, written = list(self._package.iter_parts()), []
        for part in parts:
            if part in self._opened:
                part.partname = self._opened[part].name
            else:
                _add(package, part)
        for part in parts:
            name, content, links = part.partname.membername, part.blob, _links(part)
            _, old_content, old_links = self._opened.get(part, (name, None, frozenset[_Link]()))
            if content != old_content:
                package.put(name, content)
            # A new link may have the id of a broken one, which python-pptx did not load.
            package.unlink(name, {link.id for link in old_links ^ links})
            for link_id, kind, to in sorted(links - old_links, key=lambda link: link.id):
                address = to if isinstance(to, str) else to.partname.membername
                package.link(name, kind, address, is_external=isinstance(to, str), link_id=link_id)
            if content != old_content or links != old_links:
                written.append(part)
        for rel in self._package._rels.values():
            if not rel.is_external and rel.target_part not in self._opened:
                package.link("", rel.reltype, rel.target_part.partname.membername)
        return written

    def _list_notes_master(self) -> None:
        """python-pptx makes one for the first notes, but leaves it off the presentation's list."""
        root = self.presentation.element
        for rel in self.presentation.part.rels.values():
            is_new = rel.reltype == RELATIONSHIP_TYPE.NOTES_MASTER and rel.target_part not in self._opened
            if is_new and not find_all(root, "notesMasterIdLst", "notesMasterId"):
                masters = xml.find_or_insert(root, "notesMasterIdLst", ("sldMasterIdLst", "notesMasterIdLst"))
                masters.append(_P("notesMasterId", **{LINK_ID: rel.rId}))

    def _forget_old_slides(self, package: EditablePackage) -> None:
        """The file's properties list every slide's title, and its thumbnail shows the first."""
        before, now = ([slide.part for slide in slides] for slides in (self.slides_as_opened, self.slides))
        for properties in map(package.xml, package.linked("", "extended-properties") if {*before} != {*now} else ()):
            xml.remove([*find_all(properties, "TitlesOfParts"), *find_all(properties, "HeadingPairs")])
            for count in find_all(properties, "Slides"):
                count.text = str(len(now))
        if before[:1] != now[:1]:
            package.unlink("", {link.id for link in package.links("") if link.kind == "thumbnail"})

    def _read_back(self, target: IO[bytes], written: list[Part]) -> None:
        source = self._source
        with open_package(target, self.name) as saved:
            for part in written:
                name = part.partname.membername
                if name not in source and saved.read(name) != part.blob:
                    raise NotAsWritten(name=self.name, part=name)
                if isinstance(part, XmlPart) and set(_broken_links(saved, name)) - set(_broken_links(source, name)):
                    raise NotAsWritten(name=self.name, part=name)
            main = cast(str, saved.main_part)
            parts = {link.id: link.part for link in saved.links(main)}
            listed = [parts.get(each.get(LINK_ID, "")) for each in find_all(saved.xml(main), "sldIdLst", "sldId")]
            if listed != [slide.part.partname.membername for slide in self.slides]:
                raise NotAsWritten(name=self.name, part=main)


def _check_unprotected(source: Package, name: str) -> None:
    if source.xml(cast(str, source.main_part)).find(".//{*}modifyVerifier") is not None:
        raise ProtectedDeck(name=name)
    for properties in map(source.xml, source.linked("", "custom-properties")):
        if properties.findtext("*[@name='_MarkAsFinal']/*") in ("true", "1"):
            raise MarkedFinal(name=name)


def _links(part: Part) -> frozenset[_Link]:
    rels = part.rels.values()
    return frozenset(
        _Link(rel.rId, rel.reltype, rel.target_ref if rel.is_external else rel.target_part) for rel in rels
    )


def _add(package: EditablePackage, part: Part) -> None:
    """python-pptx names a part by counting, so its name may be taken."""
    if part.partname.membername in package:
        stem, ending = posixpath.splitext(part.partname.membername)
        part.partname = PackURI("/" + package.free_name(re.sub(r"\d*$", "", stem) + "{}" + ending))
    package.put(part.partname.membername, b"")
    package.declare(part.partname.membername, part.content_type)


def _make_plain(package: EditablePackage) -> None:
    main = cast(str, package.main_part)
    if package.content_type(main) != CONTENT_TYPE.PML_PRESENTATION_MAIN:
        package.declare(main, CONTENT_TYPE.PML_PRESENTATION_MAIN)
    package.unlink(main, {link.id for link in package.links(main) if link.kind == "vbaProject"})


def _broken_links(package: Package, part: str) -> Iterator[str]:
    if part in package:
        yield from link_ids(package.xml(part)) - {link.id for link in package.links(part)}
