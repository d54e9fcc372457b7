"""Finding a picture in a Word file, and making a new one."""

from typing import NamedTuple

from bridge.document_editing.word.blocks import errors
from bridge.document_editing.word.blocks.choosing import Chooser
from bridge.document_editing.word.blocks.definitions import room_at
from bridge.document_editing.word.blocks.lengths import length_of
from bridge.document_editing.word.edit import WordEdit
from bridge.ooxml.pictures import Picture
from bridge.ooxml.xml import Element
from bridge.word.blocks.moving import unused_drawing_id
from bridge.word.blocks.placing import Spot, neighbour
from bridge.word.markup import W, find, w
from bridge.word.places import Placed
from bridge.word.revisions.tracker import runs_in
from bridge.word.structure import content_of
from bridge.word.writing.pictures import inline_drawing, width_within

_TALLEST = 0.8  # Of a page, which leaves room for a heading and a caption.
_IMAGES = ("{*}blip", "{*}imagedata", "{*}chart", "{*}relIds")


class PlacedPicture(NamedTuple):
    """A picture, a chart or a diagram."""

    placed: Placed
    drawing: Element
    """What its run holds."""

    @property
    def description(self) -> str:
        return next((each.get("descr") or each.get("name", "") for each in self.drawing.iter("{*}docPr")), "")

    @property
    def is_alone(self) -> bool:
        """Whether its paragraph is there only for it."""
        content = (
            each for element in self.placed.paragraph.elements for run in runs_in(element) for each in content_of(run)
        )
        others = (each for each in content if each is not self.drawing)
        return not self.placed.text.strip() and all(
            each.tag in (f"{W}t", f"{W}tab", f"{W}lastRenderedPageBreak") for each in others
        )


def find_picture(edit: WordEdit, chooser: Chooser, which: int | str) -> PlacedPicture:
    """By its number in the body, its part, its description, or words in its paragraph or the one beside it."""
    every = [picture for placed in chooser.paragraphs for picture in _pictures_in(placed)]
    of_body = [each for each in every if each.placed.story.part == edit.file.main]
    if isinstance(which, int) or which.isdecimal():
        found = of_body[int(which) - 1 : int(which)] if int(which) > 0 else []
    else:
        words = edit.filled(which)
        found = [each for each in every if words in (each.placed.location.part, each.description)]
        found = found or _beside(chooser.match(which).placed, every)
    if len(found) != 1:
        raise errors.WhichPicture(pictures=len(of_body))
    return found[0]


def picture_run(
    edit: WordEdit, spot: Spot, path: str, description: str = "", width: float | str | None = None
) -> Element:
    file, room = edit.inputs.file(path), room_at(edit, spot.block)
    picture = Picture.load(file)
    fitted = width_within(picture, room.text_width, int(room.text_height * _TALLEST))
    if width is not None:
        fitted = min(length_of(width, "cm").stored, room.text_width)
    return w("r", drawing_in(edit, spot.story.part, picture, fitted, description or file.stem))


def drawing_in(edit: WordEdit, part: str, picture: Picture, width: int, description: str) -> Element:
    """The picture's file is added to the package, and linked to the part."""
    pattern, kind = f"word/media/image{{}}.{picture.format}", f"image/{picture.format}"
    _, link = edit.package.add(part, "image", pattern, kind, picture.data)
    number = unused_drawing_id(edit.file) + len(edit.package.links(part))  # Others may await their places.
    return inline_drawing(picture, max(width, 1), description, link, number)


def figure(run: Element) -> Element:
    """A paragraph for a picture. The fixed line spacing that the body may have would show only a strip of it."""
    spacing, indent = w("spacing", line=240, lineRule="auto"), w("ind", firstLine=0, firstLineChars=0)
    return w("p", w("pPr", spacing, indent, w("jc", val="center")), run)


def _pictures_in(placed: Placed) -> list[PlacedPicture]:
    content = (each for element in placed.paragraph.elements for run in runs_in(element) for each in content_of(run))
    drawings = (each for each in content if next(each.iter(*_IMAGES), None) is not None)
    return [PlacedPicture(placed, drawing) for drawing in drawings if find(drawing, ".//txbxContent") is None]


def _beside(caption: Placed, pictures: list[PlacedPicture]) -> list[PlacedPicture]:
    """A caption is usually under its picture."""
    own = caption.paragraph.elements
    for paragraph in (caption.element, neighbour(own[0], before=True), neighbour(own[-1])):
        if found := [each for each in pictures if paragraph in each.placed.paragraph.elements]:
            return found
    return []
