"""Finding stamps and marks of a pen, and lifting the coloured ones off the print beneath them."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter

from bridge.layout.geometry import Box
from bridge.ocr.figures import unchecked
from bridge.ocr.ink import COARSE, EM, on_white_paper, spread
from bridge.ocr.models import PLAIN, confidence_of, find_text, read_line, text_of
from bridge.ocr.regions import Mask, Region, grown, regions_of, scaled, slices_of
from bridge.ocr.spans import TALLEST_LINE, Span, darkness_of
from bridge.ocr.straightening import Colour, em_of, line_at

Levels = NDArray[np.float32]  # The paper's are 1.

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_COLOURED = 0.14  # Between a pixel's strongest and weakest channels.
_LARGEST, _MOST = 30 * EM, 40


class Stamp(NamedTuple):
    box: Box
    words: list[str]
    ink: Mask
    """Within its box."""
    is_opaque: bool
    """Whether the print beneath its ink is lost."""

    def ink_in(self, box: Box) -> Mask:
        left, top = self.box.left, self.box.top
        return self.ink[
            slices_of(Box(box.left - left, box.top - top, max(box.right - left, 0), max(box.bottom - top, 0)))
        ]


class Unstamped(NamedTuple):
    grey: Image.Image
    stamps: list[Stamp]
    black_ink: Image.Image
    """Each pixel's strongest channel, in which all that is coloured is pale. Nothing in it is guessed."""


def without_stamps(picture: Image.Image, paper: Colour) -> Unstamped:
    grey, small = picture.convert("L"), np.asarray(picture.reduce(COARSE), np.float32)
    channels = np.moveaxis(small / np.array(paper, np.float32).clip(1), 2, 0).copy()
    strongest, weakest = channels.max(0), channels.min(0)
    is_black = (strongest < 0.7) & (strongest - weakest < _COLOURED / 2)
    stamps = []
    for channel, levels in enumerate(channels):
        for box in _marks((levels - weakest > _COLOURED) & (levels > strongest - 0.05), is_black)[:_MOST]:
            box = grown(box, 2 * COARSE, 2 * COARSE, picture.size)
            if stamp := _lift(grey, box, np.asarray(picture.crop(box), np.float32), channel):
                stamps.append(stamp)
    red, green, blue = picture.split()
    return Unstamped(
        grey, stamps, Image.fromarray(on_white_paper(ImageChops.lighter(red, ImageChops.lighter(green, blue))))
    )


def grey_stamps(ruled: Image.Image, spans: list[Span]) -> list[Stamp]:
    """With no colour to go by, a stamp is known by its outline, and all in it but ordinary lines counts as its ink.

    `ruled` is the paper before its rules were wiped, and parts of the outline with them.
    """
    halved = _without_rules(np.asarray(ruled.reduce(2)) < 255 - darkness_of(ruled, spans) * 0.3, 3 * EM)
    outlines = [scaled(box, 2) for box, area, _ in regions_of(halved) if _is_outline(scaled(box, 2), area * 4)]
    solid = spread(spread(halved, 7, np.minimum), 11, np.maximum) & halved
    for box, _ in spans:
        if box.height < TALLEST_LINE:
            halved[slices_of(scaled(grown(box, 2, 2, ruled.size), 0.5))] = False
    ink = (halved | solid).repeat(2, 0).repeat(2, 1)
    return [Stamp(box, [], ink[slices_of(box)], is_opaque=True) for box in outlines[:_MOST]]


def _is_outline(box: Box, area: float) -> bool:
    shorter, longer = sorted([box.width, box.height])
    return shorter > 2.2 * EM and 4.5 * EM < longer < _LARGEST and area < box.width * box.height * 0.4


def _marks(coloured: Mask, is_black: Mask) -> list[Box]:
    """What is hollow and far larger than a character, or larger than one and has print in it. The largest first."""
    marks = []
    for coarse, area, _ in regions_of(_without_rules(coloured, 16 * EM // COARSE)):
        box = scaled(coarse, COARSE)
        shorter, longer = sorted([box.width, box.height])
        is_hollow = shorter > EM and 2 * EM < longer < _LARGEST and area < coarse.width * coarse.height * 0.7
        if is_hollow and (_is_outline(box, area * COARSE**2) or is_black[slices_of(coarse)].mean() > 0.02):
            marks.append(box)
    marks.sort(key=lambda box: -box.width * box.height)
    return [box for at, box in enumerate(marks) if not any(larger.holds_centre_of(box) for larger in marks[:at])]


def _without_rules(ink: Mask, shortest: int) -> Mask:
    """An invoice's rules are as red as its seal. The gaps that they leave in the seal are closed."""
    rest = ink.copy()
    for mask, turned in ((ink, rest), (ink.T, rest.T)):
        for rule in regions_of(mask, shortest_run=shortest):
            turned[slices_of(rule.box)] = False
    rest |= ink & spread(rest, 5, np.maximum)
    return rest


def _lift(grey: Image.Image, box: Box, pixels: NDArray[np.float32], channel: int) -> Stamp | None:
    """None, if the mark turns out to be print in colour."""
    paper = np.percentile(pixels, 70, axis=(0, 1)).clip(1).astype(np.float32)
    levels = pixels / paper
    colour = levels[..., channel] - levels.min(2)
    layer = _picture(255 * (1 - colour / max(colour.max(), _COLOURED)))
    lines = {core: read_line(line_at(layer, core)) for core in find_text(layer)}
    plain = [core for core, line in lines.items() if len(line) > 1 and confidence_of(line) > PLAIN]
    level = [core for core in plain if abs(core.slope) < 0.03 and em_of(core) < EM * 1.25]
    if colour.max() < _COLOURED:
        return None
    ink = colour > np.percentile(colour[colour >= _COLOURED], 90) / 2
    if sum(core.area for core in level) > sum(core.area for core in lines) * 0.8 and not _has_curves(ink, level):
        return None
    under, words = _print_under(levels, colour, channel), []
    for core in plain:
        if core in level and (under[slices_of(core.box)] < 0.5).mean() > 0.05:
            continue  # Only the print's shadow in the stamp's ink.
        if core in level and re.search(r"\d[.,]\d\d\b", text_of(lines[core])):
            under[slices_of(grown(core.box, EM / 2, EM / 4, layer.size))] = 0  # An amount in the stamp's own colour.
        else:
            words.append(unchecked(lines[core]))
    if not (is_opaque := _is_opaque(ink, under < 0.6)):
        darkness = 1 - _blurred(under, 1.5)
        is_near_print = spread(darkness > np.percentile(darkness, 99.5) * 0.5, EM // 2 + 1, np.maximum)
        under[spread(ink, 7, np.maximum) & ~is_near_print] = 1  # Traces of the stamp would be read as words.
    grey.paste(ImageChops.lighter(grey.crop(box), _picture(under * (paper @ _LUMA))), (int(box.left), int(box.top)))
    return Stamp(box, words, ink, is_opaque)


def _has_curves(ink: Mask, lines: list[Region]) -> bool:
    """Whether much of it is neither text nor rules, as a seal's ring is."""
    rest = _without_rules(ink, 3 * EM)
    for line in lines:
        rest[slices_of(grown(line.box, EM / 2, EM / 2, ink.shape[::-1]))] = False
    return bool(rest.sum() > ink.sum() * 0.25)


def _is_opaque(ink: Mask, is_print: Mask) -> bool:
    """Whether far less print shows within its strokes than beside them."""
    whole = spread(spread(ink, 5, np.maximum), 5, np.minimum)
    within, beside = spread(whole, 3, np.minimum), spread(whole, 9, np.maximum) & ~whole
    return bool((is_print & within).sum() * beside.sum() < (is_print & beside).sum() * within.sum() * 0.45)


def _print_under(levels: Levels, colour: Levels, channel: int) -> Levels:
    """A stamp darkens a pixel in step with its colour. What is darker than that is print."""
    fullest = np.percentile(colour[colour >= _COLOURED], 90)
    stamped, shade, darkness = colour > fullest / 2, 1 - levels[..., channel], 1 - levels @ _LUMA
    sharp = shade - colour * np.median(shade[stamped] / colour[stamped])
    # JPEG blurs colour more than brightness, which leaves an outline of each stroke. Blurred alike, they leave none.
    darkness, blurred_colour = _blurred(darkness, 1.6), _blurred(colour, 0.8)
    soft = darkness - blurred_colour * np.median(darkness[stamped] / blurred_colour[stamped].clip(0.01))
    gain = 1 / (1 - 0.7 * (colour / fullest).clip(0, 1))  # Thick ink veils the print.
    return np.asarray(1 - sharp * gain * ((soft * gain - 0.06) / 0.14).clip(0, 1), np.float32).clip(0, 1)


def _blurred(levels: Levels, radius: float) -> Levels:
    blurred = _picture(levels * 200 + 40).filter(ImageFilter.GaussianBlur(radius))  # Pillow blurs only bytes.
    return ((np.asarray(blurred, np.float32) - 40) / 200).astype(np.float32)


def _picture(greys: NDArray[np.floating]) -> Image.Image:
    return Image.fromarray(greys.clip(0, 255).astype(np.uint8))
