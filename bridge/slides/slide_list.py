"""Removing, moving and copying slides, and all that must follow: sections, custom shows and links."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import cast

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part, PartFactory, XmlPart, _Relationship
from pptx.parts.slide import SlidePart
from pptx.presentation import Presentation
from pptx.slide import Slide

from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element, Namespace, find_all, required
from bridge.slides.links import dropping_unused_links

# What a copy of a slide has in common with it. It gets its own of anything else, such as a chart.
_SHARED = ("slide", "slideLayout", "slideMaster", "notesMaster", "image", "hdphoto", "media", "video", "audio")
_NOT_COPIED = ("comments",)


def remove_slides(presentation: Presentation, slides: Collection[Slide]) -> None:
    """With their notes, comments and pictures. Words that linked to one of them stay, as plain text."""
    gone: set[Part] = {slide.part for slide in slides}
    ids = {required(entry, "id") for part, entry in _entries(presentation).items() if part in gone}
    for part in list(presentation.part.package.iter_parts()):
        if part not in gone:
            _unlink(part, gone, ids)
    put_in_sections(presentation)


def move_slides(presentation: Presentation, slides: Sequence[Slide], after: Slide | None) -> None:
    """In this order, after a slide that is not among them, or without one to the front."""
    entries = _entries(presentation)
    moved = [entries[slide.part] for slide in slides]
    for entry in reversed(moved):
        if after is None:
            presentation.element.get_or_add_sldIdLst().insert(0, entry)
        else:
            entries[after.part].addnext(entry)
    put_in_sections(presentation, {required(entry, "id") for entry in moved})


def copy_slide(presentation: Presentation, slide: Slide) -> Slide:
    """At the end. Its charts, diagrams and notes are its own, so changing them leaves the original as it is."""
    part = cast(SlidePart, copy_part(slide.part, {}))
    creation_ids = part._element.findall(".//{*}ext/{*}creationId[@val]")  # Each slide's must differ.
    xml.remove_from_lists([*creation_ids, *part._element.findall(".//{*}ext/{*}commentRel")])
    link = presentation.part.relate_to(part, RELATIONSHIP_TYPE.SLIDE)
    presentation.element.get_or_add_sldIdLst().add_sldId(link)
    return cast(Slide, part.slide)


def put_in_sections(presentation: Presentation, moved: Collection[str] = ()) -> None:
    """PowerPoint repairs a file unless its sections list every slide once, in order. A new slide joins the section of
    the one before it, and so does one that was moved away from its own. A section that loses all its slides goes."""
    sections = presentation.element.findall(".//{*}sectionLst/{*}section")
    listed = {
        section: [required(each, "id") for each in find_all(section, "sldIdLst", "sldId")] for section in sections
    }
    order = [required(entry, "id") for entry in _entries(presentation).values()]
    if not sections or order == [slide for slides in listed.values() for slide in slides]:
        return
    homes = {slide: section for section, slides in listed.items() for slide in slides}
    stretches = [section for section, _ in groupby(homes[slide] for slide in order if slide in homes)]
    if len(stretches) > len(set(stretches)):
        homes = {slide: section for slide, section in homes.items() if slide not in moved}
    members: dict[Element, list[str]] = {}
    current = next((homes[slide] for slide in order if slide in homes), sections[0])
    for slide in order:
        if slide in homes and homes[slide] not in members:
            current = homes[slide]
        members.setdefault(current, []).append(slide)
    tag = Namespace(xml.namespace_of(sections[0]), sections[0].prefix)
    for section, slides in members.items():
        xml.find_or_insert(section, "sldIdLst", ["sldIdLst"])[:] = [tag("sldId", id=slide) for slide in slides]
    in_order, parent = iter(members), cast(Element, sections[0].getparent())
    parent[:] = [next(in_order) if each in members else each for each in sections]
    xml.remove_from_lists(each for each in sections if each not in members and (listed[each] or not order))


def _entries(presentation: Presentation) -> dict[Part, Element]:
    listed = find_all(presentation.element, "sldIdLst", "sldId")
    return {presentation.part.related_part(required(entry, LINK_ID)): entry for entry in listed}


def _unlink(part: Part, slides: Collection[Part], ids: Collection[str]) -> None:
    links = {rel.rId for rel in part.rels.values() if not rel.is_external and rel.target_part in slides}
    if isinstance(part, SlidePart) and (zooms := list(_zooms(part._element, ids))):
        with dropping_unused_links(part):
            xml.remove(zooms)
    if not links:
        return
    root = part._element if isinstance(part, XmlPart) else xml.parse(part.blob)
    xml.remove(element for element in root.iter() if element.get(LINK_ID) in links)
    if not isinstance(part, XmlPart):
        part.blob = xml.serialize(root)
    for link in links & set(part.rels):
        part.rels.pop(link)


def _zooms(slide: Element, ids: Collection[str]) -> Iterator[Element]:
    """A zoom is a picture of another slide, which leads to it."""
    for zoom in slide.iter("{*}sldZmObj"):
        if zoom.get("sldId") in ids:
            yield from list(zoom.iterancestors("{*}AlternateContent"))[:1]


def copy_part(part: Part, copies: dict[Part, Part]) -> Part:
    """Its links keep their ids, since its markup names them. The deck gives it a free name when it is saved."""
    twin = copies[part] = PartFactory(part.partname, part.content_type, part.package, part.blob)
    for rel in part.rels.values():
        kind, target = rel.reltype.rpartition("/")[2], rel._target
        if kind in _NOT_COPIED:
            continue
        if isinstance(target, Part):
            target = copies.get(target) or (target if kind in _SHARED else copy_part(target, copies))
        twin.rels._rels[rel.rId] = _Relationship(rel._base_uri, rel.rId, rel.reltype, rel._target_mode, target)
    return twin
