"""What is drawn on a page besides its text: the rules of tables, and pictures."""

from collections.abc import Iterator
from ctypes import c_float, c_int
from dataclasses import dataclass, field
from itertools import islice, pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

from bridge.layout.geometry import THIN, Box, upright

_MOST_OBJECTS = 50_000
_MOST_RULES = 4000  # A page with more holds a drawing, not tables.
_MOST_SEGMENTS = 2000
_DEEPEST = 8

Point = tuple[float, float]


@dataclass
class Graphics:
    rules: list[Box] = field(default_factory=list)
    shading: list[Box] = field(default_factory=list)
    picture_area: float = 0
    shapes: int = 0


def graphics_of(page: pdfium.PdfPage, angle: int) -> Graphics:
    graphics = Graphics()
    for drawn, outer in islice(_objects(page, None, pdfium.PdfMatrix(), 0), _MOST_OBJECTS):
        box = upright(outer.on_rect(*drawn.get_bounds()), angle)
        if drawn.type == raw.FPDF_PAGEOBJ_IMAGE:
            graphics.picture_area += box.width * box.height
            continue
        graphics.shapes += 1
        edges = [box] if min(box.width, box.height) <= THIN else _edges(drawn, outer, angle)
        if not edges and len(graphics.shading) < _MOST_RULES:
            graphics.shading.append(box)
        graphics.rules += [
            edge for edge in edges if min(edge.width, edge.height) <= THIN < max(edge.width, edge.height)
        ]
    if len(graphics.rules) > _MOST_RULES:
        graphics.rules = []
    return graphics


def _objects(
    page: pdfium.PdfPage, form: pdfium.PdfObject | None, outer: pdfium.PdfMatrix, depth: int
) -> Iterator[tuple[pdfium.PdfObject, pdfium.PdfMatrix]]:
    """Paths and pictures, each with the matrix that puts it on the page."""
    for drawn in page.get_objects(max_depth=1, form=form):
        if drawn.type in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            yield drawn, outer
        elif drawn.type == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST:
            yield from _objects(page, drawn, drawn.get_matrix().multiply(outer), depth + 1)


def _edges(path: pdfium.PdfObject, outer: pdfium.PdfMatrix, angle: int) -> list[Box]:
    """Of an outline. A shape that is only filled is a cell's shading, or a character."""
    fill, is_stroked = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(path.raw, fill, is_stroked)
    if not is_stroked.value:
        return []
    points = _points(path, path.get_matrix().multiply(outer))
    return [
        upright((min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)), angle)
        for ((x1, y1), _), ((x2, y2), is_straight) in pairwise(points)
        if is_straight
    ]


def _points(path: pdfium.PdfObject, matrix: pdfium.PdfMatrix) -> Iterator[tuple[Point, bool]]:
    """Each with whether a straight line leads to it."""
    x, y = c_float(), c_float()
    for index in range(min(raw.FPDFPath_CountSegments(path.raw), _MOST_SEGMENTS)):
        segment = raw.FPDFPath_GetPathSegment(path.raw, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        yield matrix.on_point(x.value, y.value), raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO
