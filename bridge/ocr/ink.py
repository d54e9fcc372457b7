"""Telling ink from paper, however it is lit."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Greys = NDArray[np.uint8]

EM = 28  # Pixels. A picture is scaled until most of its text is this size, so that all else can be measured by it.
COARSE = 4  # Paper and stamps are looked for in a picture this many times smaller.


def on_white_paper(grey: Image.Image) -> Greys:
    """Whatever is wider than a stroke becomes white: shadows, a desk, a cell's fill. A fill's edge stays, as a rule."""
    lightest = spread(np.asarray(grey.reduce(COARSE)), 9, np.maximum)
    paper = Image.fromarray(spread(lightest, 7, np.minimum))
    whole = (0, 0, grey.width / COARSE, grey.height / COARSE)
    levels = np.asarray(paper.resize(grey.size, Image.Resampling.BILINEAR, whole)).clip(1)
    return (np.minimum(grey, levels).astype(np.uint16) * 255 // levels).astype(np.uint8)


def is_light_on_dark(line: Image.Image) -> bool:
    dark, usual, light = np.percentile(np.asarray(line), [3, 50, 97])
    return bool(light - usual > (usual - dark) * 1.5)


def spread(values: NDArray[Any], window: int, pick: np.ufunc) -> NDArray[Any]:
    """For each value, the one that `pick` prefers in the square around it."""
    for _ in range(2):
        padded = np.pad(values, ((window // 2, window // 2), (0, 0)), "edge")
        values = reduce(pick, (padded[at : at + len(values)] for at in range(window))).T
    return values
