"""A picture file, made fit to go into a document or a workbook."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Literal

from PIL import Image, ImageOps

from bridge.ooxml.errors import UnreadablePicture

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
_MOST_PIXELS = (2400, 2400)  # Over 300 to the inch across a page.


@dataclass(frozen=True)
class Picture:
    data: bytes
    format: Literal["jpeg", "png"]
    width: int
    height: int

    @classmethod
    def load(cls, file: Path) -> "Picture":
        """Saved afresh, since Office ignores the note in which a phone says which way is up."""
        with file.open("rb") as stream:
            try:
                original = Image.open(stream, formats=_FORMATS)
                original.thumbnail(_MOST_PIXELS)
                image, data = ImageOps.exif_transpose(original), BytesIO()
                if is_photo := original.format in ("JPEG", "MPO"):
                    image.convert("RGB").save(data, "JPEG", quality=90)
                else:
                    image.save(data, "PNG")
            except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
                raise UnreadablePicture(name=file.name) from None
        return cls(data.getvalue(), "jpeg" if is_photo else "png", *image.size)
