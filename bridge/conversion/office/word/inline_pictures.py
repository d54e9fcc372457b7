"""Pictures in a line of text, such as a signature or a logo. The converter would give each a line of its own.

So a picture is replaced by letters of its size, in a colour that stands for it, and takes their place in the PDF.
"""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

from PIL import Image
from pypdf import PageObject, PdfWriter
from pypdf.generic import DictionaryObject, StreamObject

from bridge.conversion.office.fonts import nearest_font
from bridge.conversion.office.word.measures import whole_number
from bridge.notes import Phrase, phrase
from bridge.ooxml import xml
from bridge.ooxml.package import RELATIONSHIPS, Package
from bridge.ooxml.xml import Element
from bridge.pdf.writing.objects import dictionary, section
from bridge.pdf.writing.pictures import embedded
from bridge.word.markup import W, find_every, text_element, w
from bridge.word.properties import properties_of, property_of

_EMU_PER_POINT, _WHOLE = 12700, 100_000
_UNPRINTED = 0x5BF1A7  # An unlikely colour, for letters that only take up room. The pictures' colours follow it.
_FILLER_POINTS, _WIDTH_OF_I, _HEIGHT_OF_I = 4, 0.278, 1.05  # The last two in ems of Arial.
_ABOVE_THE_BASELINE = 0.86
_BREAK = "\N{ZERO WIDTH SPACE}"  # A line may end on either side of a picture.
_MOST_PIXELS, _WIDEST = (2400, 2400), 1584  # The second in points, as Word's widest page.
_LETTERS = re.compile(rb"cs (?P<colour>[\d.]+ [\d.]+ [\d.]+) scn\nBT .*?\nET(?=\nQ)", re.DOTALL)
_OWN_LINE = phrase("the place of a picture in its line of text", "图片在文字行中的位置")


class _Picture(NamedTuple):
    image: StreamObject
    width: float
    height: float
    """In points."""


class InlinePictures:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._pictures: dict[int, _Picture] = {}  # By colour.
        self._in_the_pdf: dict[int, DictionaryObject] = {}  # So that a logo on every page is stored once.

    def replace_with_letters(self, root: Element, part: str) -> Iterator[Phrase]:
        """Gives what will not be drawn as it should."""
        parts = {link.id: link.part for link in self._package.links(part)}
        for paragraph in list(root.iter(f"{W}p")):
            drawings = paragraph.findall(f"{W}r/{W}drawing/{{*}}inline/..")
            has_text = any((each.text or "").strip() for each in find_every(paragraph, "r/t"))
            for drawing in drawings if has_text or len(drawings) > 1 else ():
                if picture := self._read(drawing, parts):
                    self._replace(drawing, picture)
                    spacing = property_of(properties_of(paragraph), "spacing")
                    spacing.attrib.update({f"{W}line": "240", f"{W}lineRule": "auto"})
                elif has_text:
                    yield _OWN_LINE

    def draw(self, content: bytes, page: PageObject, writer: PdfWriter) -> bytes:
        """That page's content, with the pictures in place of their letters, and without the unprinted text."""

        def replacement(letters: re.Match[bytes]) -> bytes:
            colour = int.from_bytes(bytes(round(float(each) * 255) for each in letters["colour"].split()))
            if not (picture := self._pictures.get(colour)):
                return b"cs" if colour == _UNPRINTED else letters[0]
            if colour not in self._in_the_pdf:
                self._in_the_pdf[colour] = dictionary(**{f"Inline{colour}": picture.image}).clone(writer)
            section(section(page, "/Resources"), "/XObject").update(self._in_the_pdf[colour])
            drop = picture.height * (1 - _ABOVE_THE_BASELINE)
            return b"cs %.2f 0 0 %.2f 0 %.2f cm /Inline%d Do" % (picture.width, -picture.height, drop, colour)

        return _LETTERS.sub(replacement, content)

    def _read(self, drawing: Element, parts: dict[str, str]) -> _Picture | None:
        """None for a chart or a shape, and for a picture that is turned, mirrored or in a format such as EMF."""
        blips = drawing.findall("{*}inline/{*}graphic/*/{*}pic/*/{*}blip")
        extents = drawing.findall("{*}inline/{*}extent")
        is_turned = any(
            whole_number(each.get("rot")) or xml.is_on([each], "flipH") or xml.is_on([each], "flipV")
            for each in drawing.iter("{*}xfrm")
        )
        part = next((parts.get(each.get(f"{{{RELATIONSHIPS}}}embed", "")) for each in blips), None)
        if is_turned or not extents or not part or part not in self._package:
            return None
        cut = next(drawing.iter("{*}srcRect"), w("srcRect"))
        left, top, right, bottom = (max(whole_number(cut.get(side)), 0) / _WHOLE for side in "ltrb")
        try:
            original = Image.open(BytesIO(self._package.read(part)), formats=("PNG", "JPEG", "GIF", "BMP", "TIFF"))
            original.thumbnail(_MOST_PIXELS)
            across, down = original.size
            image = original.convert("RGBA").crop(
                (left * across, top * down, (1 - right) * across, (1 - bottom) * down)
            )
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            return None
        image.info["is_photo"] = original.format in ("JPEG", "MPO")
        width, height = (whole_number(extents[0].get(side)) / _EMU_PER_POINT for side in ("cx", "cy"))
        return _Picture(embedded(image), width, height) if all(image.size) else None

    def _replace(self, drawing: Element, picture: _Picture) -> None:
        """One letter is as tall as the picture, and small ones make up its width."""
        self._pictures[colour := _UNPRINTED + len(self._pictures) + 1] = picture
        points = max(picture.height / _HEIGHT_OF_I, 1)
        count = round((min(picture.width, _WIDEST) / _WIDTH_OF_I - points) / _FILLER_POINTS)
        for run in list(drawing.iterancestors(f"{W}r"))[:1]:
            later = w("r", *map(xml.copy, find_every(run, "rPr")), *drawing.itersiblings())
            start, rest = (_letters(text, _FILLER_POINTS, _UNPRINTED) for text in (_BREAK, "I" * count + _BREAK))
            for new in (later, rest, _letters("I", points, colour), start):
                run.addnext(new)
        xml.remove([drawing])


def unprinted_run(text: str) -> Element:
    """Its text is laid out as small as can be, and is then taken out of the PDF."""
    return w("r", w("rPr", w("color", val=f"{_UNPRINTED:06X}"), w("sz", val=1)), text_element(text))


def _letters(text: str, points: float, colour: int) -> Element:
    font = nearest_font("Arial")
    looks = w(
        "rPr", w("rFonts", ascii=font, hAnsi=font), w("color", val=f"{colour:06X}"), w("sz", val=round(2 * points))
    )
    return w("r", looks, text_element(text))
