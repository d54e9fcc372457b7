"""A picture in a line of a document."""

from bridge.ooxml.escapes import storable
from bridge.ooxml.package import RELATIONSHIPS
from bridge.ooxml.pictures import Picture
from bridge.ooxml.xml import Element, Namespace
from bridge.word.markup import w

_SCREEN_PIXEL = 15  # In twentieths of a point, as Word counts lengths.
_DRAWING_UNITS = 635  # To a twentieth of a point.

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
_A = Namespace(f"{_DRAWING}/main", "a")
_PIC = Namespace(f"{_DRAWING}/picture", "pic")
_WP = Namespace(f"{_DRAWING}/wordprocessingDrawing", "wp")


def width_within(picture: Picture, width: int, height: int) -> int:
    """In twentieths of a point. A small picture is not blown up."""
    return min(picture.width * _SCREEN_PIXEL, width, height * picture.width // picture.height)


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
