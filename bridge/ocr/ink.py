"""Telling ink from paper, however it is lit."""

from functools import reduce
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from bridge.layout.geometry import Box
from bridge.ocr.regions import grown, slices_of, stretch_at

Greys = NDArray[np.uint8]

EM = 28  # Pixels. A picture is scaled until most of its text is this size, so that all else can be measured by it.
COARSE = 4  # Paper and stamps are looked for in a picture this many times smaller.


def without_specks(picture: Image.Image) -> Image.Image:
    """Lone dark pixels go if they are all over it. If they are few, they may be the points of small print."""
    grey = np.asarray(picture.convert("L"))
    padded, (height, width) = np.pad(grey, 1, "edge"), grey.shape
    neighbours = (padded[y : y + height, x : x + width] for y, x in product(range(3), repeat=2) if (y, x) != (1, 1))
    specks = reduce(np.minimum, neighbours) - grey.astype(np.int16) > 100
    rows, columns = np.nonzero(specks)
    if np.count_nonzero(np.histogram2d(rows, columns, 16, [(0, height), (0, width)])[0]) < 16 * 16 * 0.8:
        return picture
    return Image.composite(ImageChops.offset(picture, 1, 0), picture, Image.fromarray(specks))


def on_white_paper(grey: Image.Image) -> Greys:
    """Whatever is wider than a stroke becomes white: shadows, a desk, a cell's fill. A fill's edge stays, as a rule."""
    lightest = spread(np.asarray(grey.reduce(COARSE)), 9, np.maximum)
    paper = Image.fromarray(spread(lightest, 7, np.minimum))
    whole = (0, 0, grey.width / COARSE, grey.height / COARSE)
    levels = np.asarray(paper.resize(grey.size, Image.Resampling.BILINEAR, whole)).clip(1)
    return np.asarray(np.minimum(np.asarray(grey), levels).astype(np.uint16) * 255 // levels, np.uint8)


def dark_on_white(grey: Image.Image, lines: list[Box]) -> Greys:
    """The same, but a dark band with light text in it, such as a table's heading, is turned round and outlined."""
    pixels, original, bands = on_white_paper(grey), np.asarray(grey), list[Box]()
    middles = {line: grey.crop(grown(line, 0, -line.height * 0.15, grey.size)) for line in lines}
    light_lines = [line for line in lines if is_light_on_dark(middles[line])]
    for line in light_lines:
        if any(band.holds_centre_of(line) for band in bands):
            continue
        fill, light = np.percentile(np.asarray(middles[line]), [40, 99])
        top, bottom = stretch_at(line.y, (original[:, slices_of(line)[1]] < fill + 25).mean(1) > 0.1)
        left, right = stretch_at(line.x, (original[top:bottom] < fill + 25).sum(0) > (bottom - top) * 0.1)
        band = Box(left, top, right, bottom)
        within = original[slices_of(band)].astype(np.float32)
        # Bold or blurred print is mostly dark too, but has no unbroken rim.
        if band.height < EM * 0.8 or band.width < line.width * 0.7 or (within[[1, -2]] < fill + 25).mean() < 0.85:
            continue
        bands.append(band)
        if sum(map(band.holds_centre_of, light_lines)) * 2 > sum(map(band.holds_centre_of, lines)):
            contrast = np.maximum((within - fill) / (light - fill + 1), (fill - within) / (fill + 20))
            contrast[:2] = contrast[-2:] = 1
            pixels[slices_of(grown(band, COARSE, 0, grey.size))] = 255
            pixels[slices_of(grown(band, 2, 0, grey.size))] = 0
            contrast[2:-2, :2] = contrast[2:-2, -2:] = 0
            pixels[slices_of(band)] = 255 * (1 - contrast.clip(0, 1))
    return pixels


def without_watermark(grey: Image.Image, slanted: list[Box], level: list[Box]) -> Image.Image | None:
    """With all that is as pale as the slanted text made white. None, if that is nearly as dark as the level text."""
    flat = on_white_paper(grey)
    mark = np.median([np.percentile(flat[slices_of(box)], 8) for box in slanted])
    print_ = np.median([np.percentile(flat[slices_of(box)], 3) for box in level])
    if 255 - mark > (255 - print_) * 0.6:
        return None
    # Divided by the mark's own level, or by its own where it is paler, a pixel of the mark becomes paper.
    lifted = np.asarray(grey, np.float32) * 255 / np.maximum(flat, np.float32(mark * 0.92))
    return Image.fromarray(lifted.clip(0, 255).astype(np.uint8))


def is_light_on_dark(line: Image.Image) -> bool:
    dark, usual, light = np.percentile(np.asarray(line), [3, 50, 97])
    return bool(light - usual > (usual - dark) * 1.5)


def spread(values: NDArray[Any], window: int, pick: np.ufunc) -> NDArray[Any]:
    """For each value, the one that `pick` prefers in the square around it."""
    for _ in range(2):
        padded = np.pad(values, ((window // 2, window // 2), (0, 0)), "edge")
        values = reduce(pick, (padded[at : at + len(values)] for at in range(window))).T
    return values
