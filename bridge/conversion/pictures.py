"""A PDF's pages as pictures."""

from contextlib import closing
from io import BytesIO
from typing import Literal

import pypdfium2 as pdfium
from PIL.Image import Image

PictureFormat = Literal["PNG", "JPEG"]

DOTS_PER_INCH = 200
_MOST_PIXELS = 6000  # On a side, so that a poster or a drawing fits in memory.


def drawn(page: pdfium.PdfPage, longest_side: int | None = None) -> Image:
    """Without a size in pixels, it is sharp enough to print."""
    points = max(page.get_size())
    pixels = longest_side or min(points / 72 * DOTS_PER_INCH, _MOST_PIXELS)
    with closing(page), closing(page.render(scale=(pixels - 0.5) / points)) as bitmap:
        image: Image = bitmap.to_pil().convert("RGB")
        return image


def encoded(image: Image, kind: PictureFormat) -> bytes:
    image.save(file := BytesIO(), kind, quality=90, compress_level=3, dpi=(DOTS_PER_INCH, DOTS_PER_INCH))
    return file.getvalue()
