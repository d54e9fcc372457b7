"""Pages that have both text and a large picture: whether the picture is a scan, and what of it OCR is shown."""

import math
from bisect import bisect
from contextlib import closing
from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from bridge.layout.page import Page
from bridge.passages.text import with_unsure_figures
from bridge.pdf.characters import is_garbled
from bridge.pdf.page import read_page

if TYPE_CHECKING:
    from PIL.Image import Image

LARGE = 0.2  # Of the page. An id card's two sides come to about this.
_WHOLE = 0.8
_MOST_TYPED_ON_A_SCAN = 300  # Characters. A picture under more is a letterhead or a background.
_DARKEST_PAPER, _CONTRAST = 120, 35  # Of 255.
_LEAST_PAPER, _LEAST_INK = 0.6, 0.003  # Of the picture.
_USUAL_SCALE = 200 / 72
_FEWEST_PIXELS, _MOST_PIXELS = 2_000_000, 12_000_000
_DEEPEST = 8


class _Picture(NamedTuple):
    image: pdfium.PdfImage
    bounds: tuple[float, float, float, float]
    order: int

    @property
    def area(self) -> float:
        left, bottom, right, top = self.bounds
        return (right - left) * (top - bottom)

    @property
    def pixels(self) -> int:
        return int(math.prod(self.image.get_px_size()))


def examined(page: pdfium.PdfPage) -> Page:
    """A scanner's own text layer stands in until the page is recognized, and none of its figures counts as sure."""
    read = read_page(page)
    if not (read.fragments or read.asides) or (read.picture_share < LARGE and not _ends_invisibly(page)):
        return read
    objects = list(page.get_objects(max_depth=_DEEPEST))
    if _text_layer(page, objects):
        fragments = [replace(each, text=with_unsure_figures(each.text)) for each in read.fragments]
        asides = list(map(with_unsure_figures, read.asides))
        return replace(read, fragments=fragments, asides=asides, is_scan=True, is_recognized=True)
    return replace(read, is_scan=read.is_scan or _holds_a_scan(page, _pictures(objects)))


def taken_apart(page: pdfium.PdfPage) -> tuple[Page, "Image"]:
    """Its real text, and a picture of all the rest. The page is of no use afterwards."""
    objects = list(page.get_objects(max_depth=_DEEPEST))
    for text in _text_layer(page, objects):
        raw.FPDFPageObj_SetIsActive(text, False)
    real = read_page(page)
    with closing(page.get_textpage()) as characters:
        known = [] if is_garbled(characters) else [raw.FPDF_PAGEOBJ_TEXT]
    if not real.is_scan:  # Or its paths may be letters.
        known.append(raw.FPDF_PAGEOBJ_PATH)
    for each in objects:
        if each.type in known:
            raw.FPDFPageObj_SetIsActive(each, False)
    scale = _scale_for(page, _pictures(objects))
    with closing(page.render(scale=scale, draw_annots=False, may_draw_forms=False)) as bitmap:
        picture: Image = bitmap.to_pil().convert("RGB")
    picture.info["dpi"] = (72 * scale, 72 * scale)
    return real, picture


def _text_layer(page: pdfium.PdfPage, objects: list[pdfium.PdfObject]) -> list[pdfium.PdfObject]:
    """Scanners make it invisible, or draw it first and the picture over it."""
    texts = {at: each for at, each in enumerate(objects) if each.type == raw.FPDF_PAGEOBJ_TEXT}
    first, whole = min(texts, default=len(objects)), _WHOLE * math.prod(page.get_size())
    covers = (each for each in reversed(_pictures(objects)) if each.order > first and each.area > whole)
    covered = next((each.order for each in covers if _is_opaque(each)), 0)
    return [text for at, text in texts.items() if at < covered or _is_invisible(text)]


def _ends_invisibly(page: pdfium.PdfPage) -> bool:
    """As a page does that was given a text layer, however small its picture is."""
    return _is_invisible(raw.FPDFPage_GetObject(page, raw.FPDFPage_CountObjects(page) - 1))


def _is_invisible(text: pdfium.PdfObject) -> bool:
    return bool(raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _is_opaque(picture: _Picture) -> bool:
    return _histogram(picture, "A")[-1] > 0.9


def _holds_a_scan(page: pdfium.PdfPage, pictures: list[_Picture]) -> bool:
    """Ink on paper, unlike a photo."""
    if not pictures:
        return False
    largest = max(pictures, key=lambda each: each.area)
    with closing(page.get_textpage()) as text:
        if len("".join(text.get_text_bounded(*largest.bounds).split())) > _MOST_TYPED_ON_A_SCAN:
            return False
    shades = _histogram(largest, "R")  # In which a red seal or letterhead is no ink.
    paper = bisect(list(accumulate(shades)), 0.5)
    ink, rest = sum(shades[: paper - _CONTRAST]), sum(shades[paper - _CONTRAST : paper + _CONTRAST])
    return paper > _DARKEST_PAPER and ink > _LEAST_INK and rest > _LEAST_PAPER


def _histogram(picture: _Picture, channel: str) -> list[float]:
    """The share of its pixels that has each value. None has any if the picture can't be drawn."""
    try:
        with closing(picture.image.get_bitmap(render=True, scale_to_original=False)) as bitmap:
            counts: list[int] = bitmap.to_pil().convert("RGBA").getchannel(channel).histogram()
    except pdfium.PdfiumError:
        return [0] * 256
    total = sum(counts)
    return [count / total for count in counts]


def _pictures(objects: list[pdfium.PdfObject]) -> list[_Picture]:
    pictures = []
    for order, each in enumerate(objects):
        if isinstance(each, pdfium.PdfImage):
            bounds, form = each.get_bounds(), each.container
            while form is not None:
                bounds, form = form.get_matrix().on_rect(*bounds), form.container
            pictures.append(_Picture(each, bounds, order))
    return pictures


def _scale_for(page: pdfium.PdfPage, pictures: list[_Picture]) -> float:
    """That of the scan itself. The size of a page says little: some phones make a point of each pixel."""
    area = math.prod(page.get_size())
    own = (math.sqrt(each.pixels / each.area) for each in pictures if each.area > area * LARGE / 2)
    pixels = area * max(own, default=_USUAL_SCALE) ** 2
    return math.sqrt(min(max(pixels, _FEWEST_PIXELS), _MOST_PIXELS) / area)
