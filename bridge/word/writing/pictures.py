"""Pictures from the workspace, made fit for a page."""

from dataclasses import dataclass
from io import BytesIO
from typing import Literal

from PIL import Image, ImageOps

from bridge.ooxml.package import RELATIONSHIPS
from bridge.ooxml.xml import Element, Namespace
from bridge.word.errors import UnreadablePicture
from bridge.word.markup import storable, w
from bridge.workspace.folder import Place

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
_MOST_PIXELS = (2400, 2400)  # Over 300 to the inch across a page.
_SCREEN_PIXEL = 15  # In twentieths of a point, as Word counts lengths.
_DRAWING_UNITS = 635  # To a twentieth of a point.

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
_A = Namespace(f"{_DRAWING}/main", "a")
_PIC = Namespace(f"{_DRAWING}/picture", "pic")
_WP = Namespace(f"{_DRAWING}/wordprocessingDrawing", "wp")


@dataclass(frozen=True)
class Picture:
    data: bytes
    format: Literal["jpeg", "png"]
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
                if is_photo := original.format in ("JPEG", "MPO"):
                    image.convert("RGB").save(data, "JPEG", quality=90)
                else:
                    image.save(data, "PNG")
            except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
                raise UnreadablePicture(name=file) from None
        return cls(data.getvalue(), "jpeg" if is_photo else "png", *image.size)

    def width_within(self, width: int, height: int) -> int:
        """In twentieths of a point. A small picture is not blown up."""
        return min(self.width * _SCREEN_PIXEL, width, height * self.width // self.height)


def inline_drawing(picture: Picture, width: int, description: str, link_id: str, drawing_id: int) -> Element:
    """What a run holds in order to show a picture in its line."""
    size = {"cx": width * _DRAWING_UNITS, "cy": round(width * _DRAWING_UNITS * picture.height / picture.width)}
    name = f"Picture {drawing_id}"
    shape = _PIC(
        "pic",
        _PIC("nvPicPr", _PIC("cNvPr", id=0, name=name), _PIC("cNvPicPr")),
        _PIC("blipFill", _A("blip", **{f"{{{RELATIONSHIPS}}}embed": link_id}), _A("stretch", _A("fillRect"))),
        _PIC("spPr", _A("xfrm", _A("off", x=0, y=0), _A("ext", **size)), _A("prstGeom", prst="rect")),
    )
    inline = _WP(
        "inline",
        _WP("extent", **size),
        _WP("docPr", id=drawing_id, name=name, descr=" ".join(storable(description).split())),
        _WP("cNvGraphicFramePr", _A("graphicFrameLocks", noChangeAspect=1)),
        _A("graphic", _A("graphicData", shape, uri=_PIC.uri)),
        **dict.fromkeys(("distT", "distB", "distL", "distR"), 0),
    )
    return w("drawing", inline)
