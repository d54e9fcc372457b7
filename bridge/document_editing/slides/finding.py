"""Finding quoted words in a deck: in shapes, tables, notes, charts' titles and SmartArt, and on its layouts."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pptx.opc.package import Part, XmlPart
from pptx.parts.chart import ChartPart
from pptx.slide import Slide

from bridge.document_editing.slides.edit import SlidesEdit
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element, find_all, local_name
from bridge.passages.document import Location
from bridge.passages.quotations import CELL, PARAGRAPH, Found, Quotation
from bridge.slides.diagrams import Diagram, diagram_in
from bridge.slides.shapes import role_of, shapes_in
from bridge.slides.text import text_of


@dataclass(frozen=True, eq=False)
class Flow:
    """Paragraphs that follow each other, as one text, so that a quotation may run over several."""

    pieces: Sequence[Element | str]
    """The paragraphs, and the marks between them."""
    place: Location | None
    """None on a layout."""
    part: XmlPart | Diagram
    slide: Slide | None = None
    shape: Element | None = None
    """If it is on a slide, where its text can be measured."""

    @cached_property
    def text(self) -> str:
        return "".join(piece if isinstance(piece, str) else text_of(piece) for piece in self.pieces)

    def paragraph_at(self, offset: int) -> tuple[Element, int]:
        """With the offset within it, as it was before any change."""
        starts = list(self.starts)
        start = starts[max(bisect(starts, offset) - 1, 0)]
        return self.starts[start], max(offset - start, 0)

    @cached_property
    def starts(self) -> dict[int, Element]:
        starts, offset = {}, 0
        for piece in self.pieces:
            if not isinstance(piece, str):
                starts[offset] = piece
            offset += len(piece if isinstance(piece, str) else text_of(piece))
        return starts


class Match(NamedTuple):
    flow: Flow
    found: Found


def matches_in(flows: Sequence[Flow], quotation: Quotation) -> list[Match]:
    return [Match(flow, found) for flow in flows for found in quotation.find(flow.text)]


def flows_on(edit: SlidesEdit, slide: Slide) -> Iterator[Flow]:
    place = edit.place_of(slide)
    for shape in shapes_in(slide.element):
        if role_of(shape) != "sldNum" and (pieces := _pieces(shape)):
            yield Flow(pieces, place, slide.part, slide, shape)
        if diagram := diagram_in(shape, slide.part):
            yield from (Flow(_joined(body), place, diagram) for body in diagram.bodies)
    for chart in charts_on(slide):
        yield from (Flow(_joined(body), place, chart) for body in chart._element.iter("{*}rich"))
    if slide.has_notes_slide:
        for shape in shapes_in(slide.notes_slide.element):
            if role_of(shape) in ("body", "") and (pieces := _pieces(shape)):
                yield Flow(pieces, place._replace(part="notes"), slide.notes_slide.part)


def flows_on_layouts(edit: SlidesEdit) -> Iterator[Flow]:
    """Footers, and fixed words such as the company's name. Another placeholder's words there are only a prompt."""
    for master in edit.presentation.slide_masters:
        for page in (master, *master.slide_layouts):
            for shape in shapes_in(page.element):
                if role_of(shape) in ("", "ftr") and (pieces := _pieces(shape)):
                    yield Flow(pieces, None, page.part)


def charts_on(slide: Slide) -> list[ChartPart]:
    return [chart for shape in shapes_in(slide.element) for chart in charts_in(shape, slide)]


def charts_in(shape: Element, slide: Slide) -> list[ChartPart]:
    """One at most. The newer kinds, such as a waterfall, are not among them."""
    mentions = find_all(shape, "graphic", "graphicData", "chart")
    parts: list[Part] = [link.target_part for each in mentions if (link := slide.part.rels.get(each.get(LINK_ID, "")))]
    return [part for part in parts if isinstance(part, ChartPart)]


def _pieces(shape: Element) -> list[Element | str]:
    if local_name(shape) == "sp":
        return [piece for body in find_all(shape, "txBody") for piece in _joined(body)]
    pieces: list[Element | str] = []
    for row in find_all(shape, "graphic", "graphicData", "tbl", "tr"):
        for body in find_all(row, "tc", "txBody"):
            pieces += [CELL, *_joined(body)]
        pieces += [CELL, PARAGRAPH]
    return pieces


def _joined(body: Element) -> list[Element | str]:
    return [piece for paragraph in find_all(body, "p") for piece in (PARAGRAPH, paragraph)][1:]
