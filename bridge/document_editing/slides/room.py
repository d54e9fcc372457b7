"""Keeping what has grown within its place on the slide."""

from collections.abc import Iterator
from contextlib import contextmanager

from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame
from pptx.slide import Slide

from bridge.document_editing.slides.edit import SlidesEdit
from bridge.notes import note, warning
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, find_all, local_name
from bridge.slides.measuring.fitting import fit_table, fit_text, row_heights, text_size
from bridge.slides.measuring.inheritance import POINT, TextStyle

_GAP = 6 * POINT
_MARGIN = 0.04  # Of the slide's height.


def shape_for(slide: Slide, element: Element) -> BaseShape:
    return slide.shapes._shape_factory(element)  # type: ignore[arg-type]


def height_for(edit: SlidesEdit, slide: Slide, shape: BaseShape) -> int:
    """How tall it may become before it reaches what stands under it, on the slide or its layout, or the margin."""
    if _is_in_a_group(shape):  # A group has measures of its own.
        return int(shape.height)
    fixed = (each for page in (slide.slide_layout, slide.slide_layout.slide_master) for each in page.shapes)
    others = [*slide.shapes, *(each for each in fixed if not each.is_placeholder)]
    placed = [each for each in others if None not in (each.left, each.top, each.width) and not _is_unused(each)]
    beneath = [
        each.top - _GAP
        for each in placed
        if each.top >= shape.top + shape.height - _GAP
        and each.left < shape.left + shape.width
        and shape.left < each.left + each.width
        and each.element is not shape.element
    ]
    bottom = min([*beneath, int((edit.presentation.slide_height or 0) * (1 - _MARGIN))])
    return int(max(bottom - shape.top, min(shape.height, (edit.presentation.slide_height or 0) - shape.top)))


@contextmanager
def keeping_in_place(edit: SlidesEdit, slide: Slide, element: Element) -> Iterator[None]:
    """For changing the words of a shape or a table. Text that overflowed before may take as much room as it did."""
    shape = shape_for(slide, element)
    if None in (shape.top, shape.height):
        yield
        return
    if isinstance(shape, GraphicFrame):
        before = table_height(shape)
        yield
        sizes = _sizes(element)
        fits = table_height(shape) <= before or fit_table(shape, max(before, height_for(edit, slide, shape)))
    else:
        old_size = text_size(shape)
        yield
        sizes = _sizes(element)
        fits = _fit(edit, slide, shape, old_size)
    if not fits:
        en = "Slide {slide}: the new text is too long for its place, even in smaller type. Shorten it."
        zh = "第 {slide} 张幻灯片：新的文字即使缩小字号也放不下，请精简。"
        edit.note(warning("overflow", en, zh, slide=edit.number_of(slide)))
    elif _sizes(element) != sizes:
        en, zh = "Slide {slide}: the text was made smaller to fit.", "第 {slide} 张幻灯片：已缩小字号以放下文字。"
        edit.note(note("shrunk", en, zh, slide=edit.number_of(slide)))


def table_height(frame: GraphicFrame) -> int:
    """As it is drawn: a row grows with its text."""
    return sum(max(row.height, needed) for row, needed in zip(frame.table.rows, row_heights(frame), strict=True))


def _fit(edit: SlidesEdit, slide: Slide, shape: BaseShape, old_size: tuple[int, int]) -> bool:
    if all(new <= old for new, old in zip(text_size(shape), old_size, strict=True)):
        return True
    style, width, height = TextStyle.of(shape), int(shape.width), int(shape.height)
    if style.frame_setting("vert") not in (None, "horz"):
        return fit_text(shape, (max(height, old_size[0]), max(width, old_size[1])))
    grows = bool(find_all(shape.element, "txBody", "bodyPr", "spAutoFit")) and not shape.is_placeholder
    if style.frame_setting("wrap") == "none":
        width = max(_width_for(edit, slide, shape), old_size[0])
    fits = fit_text(shape, (width, max(height_for(edit, slide, shape) if grows else height, old_size[1])))
    if grows and (needed := text_size(shape)[1]) > max(height, old_size[1]):
        shape.height = needed  # type: ignore[assignment]
    return fits


def _width_for(edit: SlidesEdit, slide: Slide, shape: BaseShape) -> int:
    """Text that does not wrap runs out of its box, as far as its neighbour or the slide's edge."""
    is_filled = bool(find_all(shape.element, "spPr", "solidFill") or find_all(shape.element, "style"))
    if is_filled or _is_in_a_group(shape):
        return int(shape.width)
    start, end = shape.left, shape.left + shape.width
    placed = [each for each in slide.shapes if None not in (each.left, each.top, each.width, each.height)]
    beside = [each for each in placed if each.top < shape.top + shape.height and shape.top < each.top + each.height]
    to_left = start - max([0, *(each.left + each.width for each in beside if each.left + each.width <= start)])
    to_right = min([edit.presentation.slide_width or 0, *(each.left for each in beside if each.left >= end)]) - end
    side = next((each.get("algn") for each in find_all(shape.element, "txBody", "p", "pPr")), None)
    return int(shape.width + max({"ctr": 2 * min(to_left, to_right), "r": to_left}.get(side or "", to_right), 0))


def _is_in_a_group(shape: BaseShape) -> bool:
    return any(True for _ in shape.element.iterancestors("{*}grpSp"))


def _is_unused(shape: BaseShape) -> bool:
    """An empty placeholder does not show."""
    is_empty = local_name(shape.element) == "sp" and not any(each.text for each in shape.element.iter("{*}t"))
    return (shape.is_placeholder and is_empty) or xml.is_on(find_all(shape.element, "*", "cNvPr"), "hidden")


def _sizes(element: Element) -> list[str | None]:
    return [each.get("sz") for each in element.iter("{*}rPr")]
