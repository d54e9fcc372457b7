"""Where text is: the finder's lines, fitted to their ink and parted at rules and wide gaps."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from bridge.layout.geometry import Box, bounding_box
from bridge.ocr.ink import EM, Greys
from bridge.ocr.regions import Mask, Region, grown, regions_of, slices_of, stretches_of

TALLEST_LINE = EM * 1.15  # Of ordinary text that nothing else touches.
_WIDEST_SPACE, _WIDEST_GAP = 1.35, 0.8  # Within one of the finder's lines and beside it, in heights of the ink.
_REACH = 2 * EM  # How far beside a line the finder may have missed a sign or a bracket.


class Span(NamedTuple):
    """Text with no wide gap in it."""

    box: Box
    """Tight around its ink, were it level."""
    slope: float = 0
    """A line on paper that is not flat keeps a slope of its own."""

    def cut_from(self, picture: Image.Image, across: float = 0, down: float = 0) -> Image.Image:
        width, height = round(self.box.width + 2 * across), round(self.box.height + 2 * down)
        left, top = round(self.box.left - across), round(self.box.top - down - self.slope * width / 2)
        shear = 1, 0, left, self.slope, 1, top
        return picture.transform(
            (width, height), Image.Transform.AFFINE, shear, Image.Resampling.BILINEAR, fillcolor=255
        )

    def parted_at(self, gaps: list[tuple[int, int]]) -> list["Span"]:
        """The gaps are measured from its left."""
        edges = [self.box.left, *(self.box.left + edge for gap in gaps for edge in gap), self.box.right]
        parts = zip(edges[::2], edges[1::2], strict=True)
        return [self._replace(box=self.box._replace(left=left, right=right)) for left, right in parts]


def spans_of(paper: Image.Image, cores: list[Region], uprights: list[Box]) -> list[Span]:
    smooth = paper.filter(ImageFilter.BoxBlur(0.7))
    spans: list[Span] = []
    for span in sorted((span for core in cores for span in _fitted(smooth, core, uprights)), key=lambda s: s.box.y):
        at = len(spans) - 1
        while at >= 0 and span.box.y - spans[at].box.y < EM:
            other = spans[at].box
            if other.is_level_with(span.box) and other.left < span.box.right and span.box.left < other.right:
                span = Span(bounding_box([other, span.box]), (spans.pop(at).slope + span.slope) / 2)
            at -= 1
        spans.append(span)
    return spans


def column_at(box: Box, figures: list[Box]) -> list[Box]:
    """The figures above and below it."""
    near = (other for other in figures if 0 < abs(other.y - box.y) < 12 * EM)
    return [other for other in near if other.left < box.right and box.left < other.right]


def darkness_of(paper: Image.Image, spans: list[Span]) -> float:
    """Of their strokes, from 0 to 255."""
    sample = spans[:: len(spans) // 20 + 1]
    return 255 - float(np.median([np.percentile(np.asarray(span.cut_from(paper)), 5) for span in sample] or [0]))


def stray_ink(paper: Image.Image, spans: list[Span]) -> list[Span]:
    """Marks of about the size of text, level with some, that the finder passed over, as it often does a lone digit."""
    ink = np.asarray(paper.filter(ImageFilter.BoxBlur(0.7))) < 255 - darkness_of(paper, spans) * 0.36
    is_in_line = np.zeros(paper.height, bool)
    for box, slope in spans:
        rows, columns = slices_of(grown(box, EM * 0.4, 3 + abs(slope) * box.width / 2, paper.size))
        ink[rows, columns], is_in_line[rows] = False, True
    joined, gap = ink.copy(), EM // 2
    for shift in range(1, gap + 1):
        joined[:, shift:] |= ink[:, :-shift]
    boxes = [box._replace(right=box.right - gap) for box, _, _ in regions_of(joined) if box.width > gap]
    return [
        Span(box)
        for box in boxes
        if box.height < 3 * EM and is_in_line[int(box.y)] and ink[slices_of(box)].sum() > EM / 4
    ]


def _fitted(paper: Image.Image, core: Region, uprights: list[Box]) -> Iterator[Span]:
    slope = core.slope if core.box.width > 8 * EM and abs(core.slope) * core.box.width > EM / 4 else 0
    height = max(core.box.height - abs(slope) * core.box.width, core.area / core.box.width)
    margin = round(min(height, core.box.width) * 0.7)
    level = core.box._replace(top=core.box.y - height / 2, bottom=core.box.y + height / 2)
    ink = _ink_in(np.asarray(Span(level, slope).cut_from(paper, _REACH, margin)), margin)
    left, top = round(level.left - _REACH), round(level.top - margin)
    start, end = _REACH - EM // 8, ink.shape[1] - _REACH + EM // 8
    for first, last in _bands(ink[:, start:end].max(1), margin):
        walls = [rule.x - left for rule in uprights if rule.top < top + (first + last) / 2 < rule.bottom]
        widest = np.full(ink.shape[1], _WIDEST_GAP)
        widest[start:end] = _WIDEST_SPACE
        for begin, stop in _pieces(ink[first:last].max(0), widest * max(last - first, EM * 0.8), walls):
            if begin < end and stop > start:
                rows = np.flatnonzero(ink[first:last, begin:stop].any(1))
                y = top + first + slope * (left + (begin + stop) / 2 - level.x)
                yield Span(Box(left + begin, y + int(rows[0]), left + stop, y + int(rows[-1]) + 1), slope)


def _ink_in(pixels: Greys, margin: int) -> Mask:
    """By the line's own darkness, since one line may be pale grey and the next black."""
    darkest = np.percentile(pixels[margin:-margin, _REACH:-_REACH], 3)
    paper, noisy = np.percentile(pixels, [60, 35])
    ink: Mask = pixels < paper - max((paper - darkest) * 0.36, min((paper - noisy) * 4, (paper - darkest) * 0.6), 12)
    return ink


def _bands(inked: Mask, margin: int) -> list[tuple[int, int]]:
    """The rows of each line that a core crosses. It may run down a column of lone digits."""
    bands: list[tuple[int, int]] = []
    for first, last in stretches_of(inked):
        if last > margin * 0.8 and first < len(inked) - margin * 0.8:
            if bands and (
                last - bands[-1][0] < EM * 1.25 or min(last - first, bands[-1][1] - bands[-1][0]) < EM * 0.35
            ):
                first = bands.pop()[0]
            bands.append((first, last))
    return bands


def _pieces(inked: Mask, widest_gaps: NDArray[np.float64], walls: list[float]) -> list[tuple[int, int]]:
    marks = stretches_of(inked)
    pieces = marks[:1]
    for (_, before), (start, end) in pairwise(marks):
        is_apart = start - before > widest_gaps[(before + start) // 2] or any(
            before - 2 <= wall <= start + 2 for wall in walls
        )
        pieces.append((start if is_apart else pieces.pop()[0], end))
    return pieces
