"""A scan or a photo of a seal, as its ink alone."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pypdf.generic import StreamObject

from bridge.errors import Invalid
from bridge.pdf.writing.canvas import MM, Size
from bridge.pdf.writing.pictures import embedded, frames_of

USUAL_MILLIMETRES = 40  # A Chinese company's round seal is 38 to 42 across.
_LIKELY_MILLIMETRES = 10, 70
_MOST_PIXELS, _LONGEST_SIDE = 4_000_000, 800
_DARKEST_PAPER = 0.5


class BlankSeal(Invalid):
    en = "{name} shows no ink. Give a picture of the seal on white or transparent paper."
    zh = "{name} 中看不到印迹。请提供白底或透明底的印章图片。"


@dataclass(frozen=True)
class Seal:
    image: StreamObject
    proportion: float
    """Its height over its width."""
    millimetres: float | None
    """Its width, if the picture is a scan that says so."""

    @classmethod
    def load(cls, file: Path) -> "Seal":
        frame = next(frames_of(file, _MOST_PIXELS))
        colours, ink = _colours_and_ink(frame)
        rows, columns = _inked(ink.T), _inked(ink)
        if not (rows and columns):
            raise BlankSeal(name=file.name)
        pixels = np.dstack([np.where(ink[..., None] > 0, colours, 1), ink])[rows, columns]
        image = Image.fromarray((pixels * 255).round().astype(np.uint8))
        dpi = frame.info["dpi"][0]
        millimetres, (least, most) = image.width / dpi * 25.4, _LIKELY_MILLIMETRES
        is_a_scan = frame.info["is_scan"] and least <= millimetres <= most
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        return cls(embedded(image), image.height / image.width, millimetres if is_a_scan else None)

    def size(self, millimetres: float) -> Size:
        return Size(millimetres * MM, millimetres * MM * self.proportion)


def _colours_and_ink(frame: Image.Image) -> tuple[NDArray[Any], NDArray[Any]]:
    """From 0 to 1. In a photo the paper is grey or yellowish, and is made white."""
    pixels = np.asarray(frame.convert("RGBA"), np.float32) / 255
    colours, opacity = pixels[..., :3], pixels[..., 3]
    if (opacity < 0.9).mean() > 0.05:  # Its paper has been taken away already.
        return colours, opacity / (opacity.max() or 1)
    paper = np.percentile(colours[::4, ::4], 85, axis=(0, 1))
    if paper.min() > _DARKEST_PAPER and np.ptp(paper) < 0.25:
        colours = np.minimum(colours / paper, 1)
    return colours, _ink(colours) * opacity


def _ink(colours: NDArray[Any]) -> NDArray[Any]:
    """How opaque each pixel is. Coloured ink is told from a shadow by its colour, and black ink by its darkness."""
    darkness = 1 - colours.min(axis=2)
    colourfulness = colours.max(axis=2) - colours.min(axis=2)
    is_coloured = (colourfulness > 0.25).sum() > (darkness > 0.6).sum() / 2
    strength = np.maximum(colourfulness, darkness - 0.5) if is_coloured else darkness - 0.1
    ink: NDArray[Any] = np.clip((strength - 0.1) / 0.15, 0, 1)
    return ink


def _inked(ink: NDArray[Any]) -> slice | None:
    """From the first column with ink to the last. Specks that stand apart and hold next to none of it don't count."""
    amounts = (ink > 0.5).sum(axis=0)
    inked = np.flatnonzero(amounts)
    runs = np.split(inked, np.flatnonzero(np.diff(inked) > len(amounts) / 50) + 1)
    kept = [run for run in runs if amounts[run].sum() > amounts.sum() / 200]
    return slice(kept[0][0], kept[-1][-1] + 1) if kept else None
