"""Closing the gaps in the upright lines of a Word table, in the converter's PDF.

It draws a cell's side as two bars of one guessed length, from the top and from the bottom. In a row that is taller than
it guessed, as those of forms are, they don't meet.
"""

import re
from io import BytesIO

from pypdf import PdfReader, PdfWriter

_NUMBER = rb"-?[\d.]+"
_TWO_BARS = re.compile(
    rb"q 1 0 0 -1 (?P<x>%(n)s) (?P<top>%(n)s) cm"
    rb"(?P<bar>(?P<colour>[^qQ]{0,60}? scn) 0 0 m (?P<width>[0-5](?:\.\d+)?) 0 l "
    rb"(?P=width) (?P<length>%(n)s) l 0 (?P=length) l\s+h\s+f\s+Q)"
    rb"\s+q 1 0 0 -1 (?P=x) (?P<lower>%(n)s) cm(?P=bar)" % {b"n": _NUMBER}
)


def with_whole_table_lines(pdf: bytes) -> bytes:
    writer, is_changed = PdfWriter(clone_from=PdfReader(BytesIO(pdf))), False
    for page in writer.pages:
        drawn = page["/Contents"].get_object().get_data()
        if (joined := _TWO_BARS.sub(_as_one_bar, drawn)) != drawn:
            page["/Contents"].get_object().set_data(joined)
            is_changed = True
    if not is_changed:
        return pdf
    writer.write(file := BytesIO())
    return file.getvalue()


def _as_one_bar(bars: re.Match[bytes]) -> bytes:
    top, lower, length = (float(bars[name]) for name in ("top", "lower", "length"))
    if top - lower <= length:
        return bars[0]
    whole = top - lower + length
    return b"q 1 0 0 -1 %s %s cm%s 0 0 %s %.3f re f Q" % (bars["x"], bars["top"], bars["colour"], bars["width"], whole)
