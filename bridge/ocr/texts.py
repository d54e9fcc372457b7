"""What each span says."""

import re
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

from bridge.layout.geometry import Box
from bridge.ocr.figures import (
    SURE,
    figures_in,
    has_decimal_commas,
    is_amount,
    least_confidence,
    marked,
    regrouped,
    tidied,
)
from bridge.ocr.ink import EM
from bridge.ocr.marks import ends_in_a_bar, gaps_between_cells, is_struck_out, with_minus, with_tick_boxes
from bridge.ocr.models import LEGIBLE, PLAIN, Character, confidence_of, read_line, text_of
from bridge.ocr.overprint import confidence_needed, with_overprint_marked
from bridge.ocr.regions import Mask
from bridge.ocr.spans import Span, column_at
from bridge.ocr.stamps import Stamp
from bridge.passages.text import UNSURE

_BEYOND_DOUBT = 0.99  # The confidence of a figure's weakest character, if one reading is to be enough.
_SMALLEST = EM * 0.3  # The height of the lowest ink that is read as characters.


def texts_of(
    spans: list[Span],
    strays: list[Span],
    paper: Image.Image,
    black_ink: Image.Image,
    uprights: list[Box],
    stamps: list[Stamp],
) -> dict[Span, str]:
    """Ink that can't be read, where a cell or a line would be, is UNSURE: it must not look as if nothing were there."""
    readings = {
        span: _readings(span, paper, black_ink, stamps) for span in spans + strays if span.box.height > _SMALLEST
    }
    for span in list(readings):
        if gaps := gaps_between_cells(readings[span][0], _ink_in(np.asarray(span.cut_from(paper), np.int16))):
            del readings[span]
            readings |= {part: _readings(part, paper, black_ink, stamps) for part in span.parted_at(gaps)}
    commas = has_decimal_commas(text_of(best) for best, *_ in readings.values())
    amounts = [span.box for span, (best, *_) in readings.items() if is_amount(text_of(best), commas)]
    for span, each in readings.items():
        if span.box.width < 12 * EM and column_at(span.box, amounts):
            readings[span] = [regrouped(reading, commas) for reading in each]
    texts = {
        span: marked(each, commas, partial(confidence_needed, span.box, stamps))
        for span, each in readings.items()
        if confidence_of(each[0]) > (PLAIN if span in strays else LEGIBLE)
    }
    read = [span.box for span in texts if span.box.width < 12 * EM]
    figures = [span.box for span, text in texts.items() if re.fullmatch(r"\W*\d[\d\W]*", text)]
    for span in {*readings, *(span for span in spans + strays if span.box.height <= _SMALLEST)} - set(texts):
        box = span.box
        if (
            box.height <= _SMALLEST
            and max(box.height * 1.25, EM / 5) < box.width < 2 * EM
            and _is_a_cell(box, read, uprights)
        ):
            texts[span] = "-"
        elif box.height > EM / 2 and (
            _is_a_cell(box, figures, uprights) or (span in spans and box.width > 4 * max(EM, box.height))
        ):
            texts[span] = UNSURE
    return with_overprint_marked(texts, stamps, figures, amounts, paper)


def _readings(span: Span, paper: Image.Image, black_ink: Image.Image, stamps: list[Stamp]) -> list[list[Character]]:
    """The best first. What is in doubt is read again in other ways, and for a figure the least doubt is enough."""
    height = max(span.box.height, EM * 0.6)
    cleaned, black = (np.asarray(span.cut_from(picture), np.int16) for picture in (paper, black_ink))
    ink, ink_and_rules = _ink_in(cleaned), _ink_in(np.minimum(cleaned, black))
    before = span._replace(box=span.box._replace(left=span.box.left - height * 0.4, right=span.box.left - 1))
    has_bar = ends_in_a_bar(np.asarray(before.cut_from(paper), np.int16), 255 - np.percentile(cleaned, 3))

    def read(picture: Image.Image, margin: float, stretch: float, blur: float = 0) -> list[Character]:
        line = span.cut_from(picture, side := height * 0.3, height * margin + (height - span.box.height) / 2)
        found = read_line(ImageOps.autocontrast(line.filter(ImageFilter.GaussianBlur(blur))), stretch)
        reading = tidied([each._replace(x=(each.x * line.width - side) / span.box.width) for each in found])
        for _, place in figures_in(reading):
            if is_struck_out(reading[place], ink_and_rules):
                reading[place.start] = reading[place.start]._replace(confidence=0)
        if has_bar and text_of(reading)[:1].isdigit():
            reading.insert(0, Character("-", 0, 0))
        return with_tick_boxes(with_minus(reading, ink), ink)

    readings = [first := read(paper, 0.25, 1)]
    is_coloured = np.percentile(black - cleaned, 99) > 50  # Colour lies on it, or was lifted off it.
    is_stamped = is_coloured or any(stamp.ink_in(span.box).size for stamp in stamps)
    is_doubted = any(is_stamped or least_confidence(first[place]) < _BEYOND_DOUBT for _, place in figures_in(first))
    if is_doubted or confidence_of(first) < SURE:
        readings.append(read(paper, 0.4, 1.45 if span.box.width < 12 * EM else 1.1, 0.6))
        is_black = np.percentile(black, 3) < np.percentile(cleaned, 3) + 50
        if is_black and is_coloured:
            readings.append(read(black_ink, 0.2, 1.15))
        elif text_of(first).replace(" ", "") != text_of(readings[1]).replace(" ", "") and (
            span.box.width < 12 * EM or UNSURE in marked(readings, with_decimal_commas=True)
        ):
            readings.append(read(paper, 0.15, 1.15))
    texts = list(map(text_of, readings))
    return sorted(readings, key=lambda reading: (-texts.count(text_of(reading)), -least_confidence(reading)))


def _ink_in(pixels: NDArray[np.int16]) -> Mask:
    ink: Mask = pixels < 255 - (255 - np.percentile(pixels, 3)) * 0.5
    return ink


def _is_a_cell(box: Box, figures: list[Box], uprights: list[Box]) -> bool:
    """Whether it lies between a table's rules, or in a column of figures."""
    sides = [rule.x < box.x for rule in uprights if rule.top < box.y < rule.bottom]
    return (len(sides) > 2 and len(set(sides)) == 2) or len(column_at(box, figures)) > 1
