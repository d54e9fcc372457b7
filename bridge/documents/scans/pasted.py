"""Scans that were pasted into a Word or PowerPoint file, and are all or most of what it says."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from bridge.documents.pictures import upright_frame
from bridge.ooxml.package import LINK_ID, RELATIONSHIPS, Package
from bridge.ooxml.xml import Element, local_name
from bridge.passages.document import Document, unread_pictures
from bridge.passages.pictures import opened_picture

if TYPE_CHECKING:
    from PIL.Image import Image

_EMBEDDED = f"{{{RELATIONSHIPS}}}embed"
_RASTERS = (".png", ".jpg", ".jpeg", ".jfif", ".gif", ".webp", ".bmp", ".tif", ".tiff")
_SMALLEST = 7 * 5 * 360_000**2  # 7 by 5 cm, in EMU: a little less than an id card.
_MOST_TYPED = 200  # Characters for each picture. With more, the pictures only illustrate the text.
_MOST_BYTES = 100 * 10**6
_WHOLE = 100_000  # In the units of a crop.


class Pasted(NamedTuple):
    part: str
    slide: int
    crop: tuple[float, ...]
    """The shares that are cut off at the left, the top, the right and the bottom."""

    def picture(self, package: Package, name: str) -> "Image":
        with opened_picture(BytesIO(package.read(self.part)), name) as image:
            frame = upright_frame(image, 1)
        left, top, right, bottom = self.crop
        return frame.crop(
            (frame.width * left, frame.height * top, frame.width * (1 - right), frame.height * (1 - bottom))
        )


def pasted_in(document: Document, package: Package, main: str, kind: str) -> list[Pasted]:
    typed = sum(len(each.text) for each in document.passages if not each.location.part)
    if typed >= _MOST_TYPED * sum(part.lower().endswith(_RASTERS) for part in package.parts):
        return []
    stories = {0: main}
    if kind == "presentation":
        parts = {link.id: link.part for link in package.links(main)}
        listed = package.xml(main).iterfind("{*}sldIdLst/{*}sldId")
        stories = {number: parts[each.get(LINK_ID, "")] for number, each in enumerate(listed, 1)}
    pictures = list(dict.fromkeys(each for slide, part in stories.items() for each in _large(package, part, slide)))
    return pictures if typed < _MOST_TYPED * len(pictures) else []


def with_pasted(document: Document, scanned: Document, pictures: list[Pasted]) -> Document:
    """`scanned` has a page for each picture. They follow the typed text, and their tables are counted on from its."""
    tables, passages = max((each.location.table for each in document.passages), default=0), list(document.passages)
    for passage in scanned.passages:
        at = passage.location
        place = at._replace(
            page=0, picture=at.page, slide=pictures[at.page - 1].slide, table=at.table and at.table + tables
        )
        passages.append(passage._replace(location=place))
    notes = [each for each in document.notes if each != unread_pictures(len(pictures))]
    return replace(
        document,
        passages=passages,
        notes=notes,
        scans=scanned.scans,
        recognized=scanned.recognized,
        has_pasted_scans=True,
    )


def _large(package: Package, story: str, slide: int) -> Iterator[Pasted]:
    parts = {link.id: link.part for link in package.links(story) if link.part in package}
    for element in package.xml(story).iter("{*}blip", "{*}imagedata"):
        part = parts.get(element.get(_EMBEDDED) or element.get(LINK_ID, ""), "")
        if part.lower().endswith(_RASTERS) and package.size(part) < _MOST_BYTES and not _is_small(element):
            cut = element.find("../{*}srcRect")
            sides = (cut.get(side, "") if cut is not None else "" for side in "ltrb")
            crop = tuple(int(side) / _WHOLE if side.isdecimal() else 0 for side in sides)
            yield Pasted(part, slide, crop if max(crop[0] + crop[2], crop[1] + crop[3]) < 0.99 else (0, 0, 0, 0))


def _is_small(picture: Element) -> bool:
    """Or a slide's background. One that takes its size from a placeholder counts as large."""
    if any(local_name(each) == "bg" for each in picture.iterancestors()):
        return True
    size = picture.find("../../{*}spPr/{*}xfrm/{*}ext")
    return size is not None and int(size.get("cx", 0)) * int(size.get("cy", 0)) < _SMALLEST
