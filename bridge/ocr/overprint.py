"""What a stamp leaves in doubt: the figures that it touches, and the cells that it hides."""

import math
import re
from collections.abc import Iterator
from itertools import product
from statistics import median

import numpy as np
from PIL import Image

from bridge.layout.geometry import Box
from bridge.ocr.figures import SURE
from bridge.ocr.ink import EM
from bridge.ocr.models import Character
from bridge.ocr.regions import Mask
from bridge.ocr.spans import TALLEST_LINE, Span, column_at, darkness_of
from bridge.ocr.stamps import Stamp
from bridge.passages.text import UNSURE

_WITHOUT_CENTS = re.compile(r"(?!.*[.,]\d\d\)?$)\W*\d[\d\W]*")
_CERTAIN = 0.97  # The confidence needed of a figure that shows through a stamp.


def with_overprint_marked(
    texts: dict[Span, str], stamps: list[Stamp], figures: list[Box], amounts: list[Box], paper: Image.Image
) -> dict[Span, str]:
    """Whatever was read in a stamped cell, be it the stamp's own word or nothing, may stand for a figure."""
    texts = dict(texts)
    for span, text in texts.items():
        is_stamped = any(stamp.ink_in(span.box).size for stamp in stamps)
        is_cut_short = is_stamped and _WITHOUT_CENTS.fullmatch(text) and len(column_at(span.box, amounts)) > 2
        if UNSURE not in text and (is_cut_short or _is_overprinted(span.box, stamps, figures, amounts)):
            texts[span] += UNSURE
    for stamp in stamps:
        lines = {span: text for span, text in texts.items() if not _is_part_of(stamp, span.box)}
        if hidden := list(_hidden_cells(stamp, [span.box for span in lines], figures, paper)):
            texts = lines | dict.fromkeys(map(Span, hidden), UNSURE)
    return texts


def confidence_needed(line: Box, stamps: list[Stamp], figure: list[Character]) -> float:
    """No confidence is enough where an opaque stamp may hide a stroke of it, or a digit beside it."""
    left, right = (line.left + character.x * line.width for character in (figure[0], figure[-1]))
    place = Box(left - EM * 0.4, line.top - 3, right + EM * 0.4, line.bottom + 3)
    ends = line._replace(left=left - EM * 1.2, right=left), line._replace(left=right, right=right + EM * 1.2)
    needed = SURE
    for stamp in stamps:
        ink = stamp.ink_in(place)
        if stamp.is_opaque and (ink.sum() > EM or any(stamp.ink_in(end).sum() > EM * EM / 5 for end in ends)):
            return math.inf
        if ink.size if stamp.is_opaque else ink.any():
            needed = _CERTAIN
    return needed


def _is_part_of(stamp: Stamp, box: Box) -> bool:
    """The finder may take a whole seal for one word."""
    return stamp.box.holds_centre_of(box) and box.height > 2.5 * EM


def _hidden_cells(stamp: Stamp, texts: list[Box], figures: list[Box], paper: Image.Image) -> Iterator[Box]:
    """Places in a column of figures where nothing was read, though there is print, or ink enough to hide it."""
    beside = [box for box in texts if box.height < TALLEST_LINE and not stamp.box.holds_centre_of(box)]
    rows = [box for box in beside if stamp.box.top < box.y < stamp.box.bottom]
    columns = [
        box
        for box in figures
        if box.height < TALLEST_LINE and stamp.box.left < box.right and box.left < stamp.box.right
    ]
    for row, column in product(rows, sorted(columns, key=lambda box: box.width)):
        cell = column._replace(top=row.top, bottom=row.bottom)
        ink = stamp.ink_in(cell)
        if abs(column.y - row.y) < 12 * EM and ink.any() and not any(_overlap(cell, box) for box in texts):
            unread = np.asarray(Span(cell).cut_from(paper)) < 255 - darkness_of(paper, [Span(column)]) * 0.6
            if _density(unread) > 0.1 or (stamp.is_opaque and _density(ink) > 0.5):
                texts.append(cell)
                yield cell


def _density(ink: Mask) -> float:
    """Its share of the fullest stretch that is as wide as a short amount."""
    return float(np.convolve(ink.mean(0), np.ones(2 * EM)).max() / (2 * EM))


def _overlap(one: Box, other: Box) -> bool:
    return one.left < other.right and other.left < one.right and other.top < one.y < other.bottom


def _is_overprinted(box: Box, stamps: list[Stamp], figures: list[Box], amounts: list[Box]) -> bool:
    """Whether it stands where a figure should, which a heading or the label of a total does not, and is stamped."""
    column = column_at(box, figures)
    is_amid = len({other.y < box.y for other in column}) == 2
    if is_amid or any(other.y < box.y for other in column_at(box, amounts)):
        inks = [stamp.ink_in(box) for stamp in stamps if stamp.is_opaque]
        if any(ink.any() if box in figures else ink.size for ink in inks):
            return True
    # A grey stamp with no outline is known only by making a cell far higher than the others.
    is_cell = is_amid and box.width < 3 * max(other.width for other in column)
    return is_cell and box.height > 1.6 * median(other.height for other in column)
