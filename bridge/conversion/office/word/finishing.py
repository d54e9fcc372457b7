"""What can be mended only in the PDF of a Word file."""

import re
from io import BytesIO
from typing import cast

from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject, StreamObject

from bridge.conversion.office.word.inline_pictures import InlinePictures

_NUMBER = rb"-?[\d.]+"
# The converter draws a cell's side as two bars of one guessed length, from the top and from the bottom. In a row
# that is taller than it guessed, as those of forms are, they don't meet.
_TWO_BARS = re.compile(
    rb"q 1 0 0 -1 (?P<x>%(n)s) (?P<top>%(n)s) cm"
    rb"(?P<bar>(?P<colour>[^qQ]{0,60}? scn) 0 0 m (?P<width>[0-5](?:\.\d+)?) 0 l "
    rb"(?P=width) (?P<length>%(n)s) l 0 (?P=length) l\s+h\s+f\s+Q)"
    rb"\s+q 1 0 0 -1 (?P=x) (?P<lower>%(n)s) cm(?P=bar)" % {b"n": _NUMBER}
)
# The same for a dashed or dotted side.
_TWO_STROKES = re.compile(
    rb"q 1 0 0 -1 (?P<x>%(n)s) (?P<top>%(n)s) cm"
    rb"(?P<pen>[^qQ]{0,120}? d) 0 0 m -?0(?:\.0+\d*)? (?P<length>[\d.]+) l\s+S\s+Q"
    rb"\s+q 1 0 0 -1 (?P=x) (?P<bottom>%(n)s) cm(?P=pen) 0 0 m %(n)s -(?P=length) l\s+S\s+Q" % {b"n": _NUMBER}
)


def finished(pdf: bytes, for_even_pages: bytes | None, first_page: int, pictures: InlinePictures) -> bytes:
    """With whole lines in its tables, its inline pictures, and its even pages from the other PDF."""
    writer = PdfWriter(clone_from=PdfReader(BytesIO(pdf)))
    others = PdfReader(BytesIO(for_even_pages)).pages if for_even_pages else ()
    if len(others) == len(writer.pages):
        for at in range(first_page % 2, len(others), 2):
            for key in ("/Contents", "/Resources"):
                writer.pages[at][NameObject(key)] = others[at].raw_get(key).clone(writer)
    for page in writer.pages:
        drawing = cast(StreamObject, page["/Contents"])
        joined = _TWO_STROKES.sub(_as_one_stroke, _TWO_BARS.sub(_as_one_bar, drawing.get_data()))
        if (mended := pictures.draw(joined, page, writer)) != drawing.get_data():
            drawing.set_data(mended)
    writer.write(file := BytesIO())
    return file.getvalue()


def _as_one_bar(bars: re.Match[bytes]) -> bytes:
    top, lower, length = (float(bars[name]) for name in ("top", "lower", "length"))
    if top - lower <= length:
        return bars[0]
    whole = top - lower + length
    return b"q 1 0 0 -1 %s %s cm%s 0 0 %s %.3f re f Q" % (bars["x"], bars["top"], bars["colour"], bars["width"], whole)


def _as_one_stroke(strokes: re.Match[bytes]) -> bytes:
    length = float(strokes["top"]) - float(strokes["bottom"])
    return b"q 1 0 0 -1 %s %s cm%s 0 0 m 0 %.3f l S Q" % (strokes["x"], strokes["top"], strokes["pen"], length)
