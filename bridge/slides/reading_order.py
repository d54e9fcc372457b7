"""The order in which a slide's shapes are read."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bridge.ooxml.xml import Element, find_all, local_name
from bridge.slides.shapes import TITLES, placeholder_behind, role_of, shapes_in

_WHOLE = re.compile(r"-?\d+")
_MOST_COMPARED = 60  # More shapes than this are a drawing, not columns.


class _Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int


def in_reading_order(slide: Element, layout_and_master: Sequence[Element]) -> list[Element]:
    """The title, then the others as the file has them. But a heading of a column comes just before that column."""
    shapes = sorted(shapes_in(slide), key=lambda shape: role_of(shape) not in TITLES)
    others = [shape for shape in shapes if role_of(shape) not in TITLES and _shows(shape)]
    if len(others) > _MOST_COMPARED:
        return shapes
    boxes = {shape: box for shape in others if (box := _box_of(shape, layout_and_master))}
    headed = {shape: column for shape in boxes if (column := _column_under(shape, boxes)) is not None}
    for heading, column in headed.items():
        beside = (
            each
            for other, each in headed.items()
            if abs(boxes[other].top - boxes[heading].top) < boxes[heading].height / 2
        )
        if any(each is not column for each in beside):
            shapes.remove(heading)
            shapes.insert(shapes.index(column), heading)
    return shapes


def _column_under(shape: Element, boxes: dict[Element, _Box]) -> Element | None:
    """What stands directly under a single line, if it is at least twice as tall."""
    box = boxes[shape]
    if local_name(shape) != "sp" or len(find_all(shape, "txBody", "p")) != 1:
        return None
    beneath = [
        other
        for other, its in boxes.items()
        if other.getparent() is shape.getparent()  # A group has measures of its own.
        and box.height / 2 < its.top - box.top < 3 * box.height
        and its.left <= box.left + box.width / 2 <= its.left + its.width
    ]
    nearest = min(beneath, key=lambda other: boxes[other].top, default=None)
    return nearest if nearest is not None and boxes[nearest].height >= 2 * box.height else None


def _shows(shape: Element) -> bool:
    return local_name(shape) != "sp" or any(each.text for each in shape.iter("{*}t"))


def _box_of(shape: Element, pages_behind: Sequence[Element]) -> _Box | None:
    """A placeholder that was never moved stands where the layout's does."""
    for place in (*find_all(shape, "spPr", "xfrm"), *find_all(shape, "xfrm")):
        measures = {
            name: text for each in place for name, value in each.items() if _WHOLE.fullmatch(text := str(value))
        }
        return _Box(*(int(measures.get(name, 0)) for name in ("x", "y", "cx", "cy")))
    behind = placeholder_behind(shape, shapes_in(pages_behind[0])) if pages_behind else None
    return None if behind is None else _box_of(behind, pages_behind[1:])
