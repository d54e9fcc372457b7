"""Pictures from the workspace, made fit for a page."""

from dataclasses import dataclass
from io import BytesIO

from PIL import Image, ImageOps

from bridge.word.errors import UnreadablePicture
from bridge.workspace.folder import Place

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
_MOST_PIXELS = (2400, 2400)  # Over 300 to the inch across a page.
_SCREEN_PIXEL = 15


@dataclass(frozen=True)
class Picture:
    data: bytes
    width: int
    height: int

    @classmethod
    def load(cls, file: Place) -> "Picture":
        """Saved afresh, since Word ignores the note in which a phone says which way is up."""
        with file.path.open("rb") as stream:
            try:
                original = Image.open(stream, formats=_FORMATS)
                original.thumbnail(_MOST_PIXELS)
                image, data = ImageOps.exif_transpose(original), BytesIO()
                if original.format in ("JPEG", "MPO"):
                    image.convert("RGB").save(data, "JPEG", quality=90)
                else:
                    image.save(data, "PNG")
            except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
                raise UnreadablePicture(name=file) from None
        return cls(data.getvalue(), *image.size)

    def width_within(self, width: int, height: int) -> int:
        """In twentieths of a point. A small picture is not blown up."""
        return min(self.width * _SCREEN_PIXEL, width, height * self.width // self.height)
