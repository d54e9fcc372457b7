"""Telling print from paper, shadows and stamps."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from bridge.layout.geometry import Box
from bridge.ocr.regions import Mask, regions_of, slices_of

Greys = NDArray[np.uint8]

EM = 28  # Pixels. A picture is scaled until most of its text is this size, so that all else can be measured by it.
_COARSE = 4  # Paper and stamps are looked for in a picture this many times smaller.
_COLOURED = 36  # Between a pixel's strongest and weakest channels.
_SMALLEST_STAMP, _LARGEST_STAMP = 2.2 * EM, 30 * EM


def on_white_paper(grey: Image.Image) -> Greys:
    """Whatever is wider than a stroke becomes white: shadows, a desk, a cell's fill. A fill's edge stays, as a rule."""
    lightest = _spread(np.asarray(grey.reduce(_COARSE)), 9, np.maximum)
    paper = Image.fromarray(_spread(lightest, 9, np.minimum)).filter(ImageFilter.MaxFilter(3))
    whole = (0, 0, grey.width / _COARSE, grey.height / _COARSE)
    levels = np.asarray(paper.resize(grey.size, Image.Resampling.BILINEAR, whole)).clip(1)
    return (np.minimum(grey, levels).astype(np.uint16) * 255 // levels).astype(np.uint8)


def is_light_on_dark(line: Image.Image) -> bool:
    dark, usual, light = np.percentile(np.asarray(line), [3, 50, 97])
    return bool(light - usual > (usual - dark) * 1.5)


def without_stamps(picture: Image.Image) -> tuple[Image.Image, list[Box]]:
    """In grey, with where the stamps were. In the channel of its own colour a stamp is pale, and print stays dark."""
    grey, small = picture.convert("L"), np.asarray(picture.reduce(_COARSE), np.float32)
    paper = np.median(small[::4, ::4], axis=(0, 1)).clip(1)
    balanced = small * (255 / paper)
    coloured = np.ptp(balanced, axis=2) > _COLOURED
    stamps = []
    for box, area, _ in regions_of(_without_rules(coloured)):
        whole = Box(*(edge * _COARSE for edge in box))
        shorter, longer = sorted([whole.width, whole.height])
        if (
            shorter > _SMALLEST_STAMP
            and 2 * _SMALLEST_STAMP < longer < _LARGEST_STAMP
            and area < box.width * box.height / 2
        ):
            stamps.append(grown(whole, _COARSE, _COARSE, picture.size))
    for stamp in stamps:
        grey.paste(_print_under(picture.crop(stamp), paper), (int(stamp.left), int(stamp.top)))
    return grey, stamps


def grown(box: Box, across: float, down: float, size: tuple[int, int]) -> Box:
    """In whole pixels, within a picture of this size."""
    left, top = max(round(box.left - across), 0), max(round(box.top - down), 0)
    return Box(left, top, min(round(box.right + across), size[0]), min(round(box.bottom + down), size[1]))


def _print_under(stamp: Image.Image, paper: NDArray[np.float32]) -> Image.Image:
    balanced = np.asarray(stamp, np.float32) / paper
    strongest, colour = balanced.max(2), np.ptp(balanced, axis=2)
    # Even that channel is a little dark where the stamp is, in step with its colour.
    stamped = colour > max(np.percentile(colour, 97) / 2, 0.05)
    tint = np.median((1 - strongest[stamped]) / colour[stamped]) if stamped.any() else 0
    lightness = strongest / (1 - tint * colour).clip(0.4, 1)
    return Image.fromarray((lightness * (paper @ [0.299, 0.587, 0.114])).clip(0, 255).astype(np.uint8))


def _without_rules(coloured: Mask) -> Mask:
    """An invoice's rules are as red as its seal. The gaps that they leave in the seal are closed."""
    rest = coloured.copy()
    for mask, turned in ((coloured, rest), (coloured.T, rest.T)):
        for rule in regions_of(mask, shortest_run=14 * EM // _COARSE):
            turned[slices_of(rule.box)] = False
    return rest | coloured & _spread(rest, 5, np.maximum)


def _spread(values: NDArray[Any], window: int, pick: np.ufunc) -> NDArray[Any]:
    for _ in range(2):
        padded = np.pad(values, ((window // 2, window // 2), (0, 0)), "edge")
        values = pick.reduce(sliding_window_view(padded, window, axis=0), axis=2).T
    return values
