"""Boxes on a page that is turned so that its text is upright, with y running down."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

THIN = 2.5  # Points. What is no thicker is a rule.


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def holds_centre_of(self, other: "Box") -> bool:
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def is_level_with(self, other: "Box") -> bool:
        return abs(self.y - other.y) <= max(self.height, other.height) * 0.45


@dataclass(frozen=True)
class Fragment:
    """Text that is written in one go, with no gap wider than a space."""

    text: str
    box: Box
    order: int  # In the file.


@dataclass(frozen=True)
class Line:
    fragments: list[Fragment]
    box: Box

    @property
    def text(self) -> str:
        return " ".join(fragment.text for fragment in self.fragments)


def upright(bounds: tuple[float, float, float, float], degrees: int) -> Box:
    """From PDF's own coordinates, for text that runs at this angle."""
    left, bottom, right, top = bounds
    if not degrees:
        return Box(left, -top, right, -bottom)
    cos, sin = _cos_and_sin(degrees)
    corners = [(x * cos + y * sin, x * sin - y * cos) for x in (left, right) for y in (bottom, top)]
    xs, ys = zip(*corners, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def bounding_box(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def lines_of(fragments: Iterable[Fragment]) -> list[Line]:
    """By position, since a form's labels are often written long before its values."""
    levels: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.box.y):
        if levels and levels[-1][0].box.is_level_with(fragment.box):
            levels[-1].append(fragment)
        else:
            levels.append([fragment])
    return [Line(_joined(level), bounding_box(fragment.box for fragment in level)) for level in levels]


def _joined(level: list[Fragment]) -> list[Fragment]:
    """Fragments that touch, though they were written apart, and the words of a line that is stretched to the margin."""
    level = sorted(level, key=lambda fragment: fragment.box.left)
    gaps = [(fragment.box.left - last.box.right) / (fragment.box.height or 1) for last, fragment in pairwise(level)]
    is_stretched = len(gaps) > 3 and max(gaps) < min(min(gaps) * 1.25, 1.2)
    joined = level[:1]
    for fragment, gap in zip(level[1:], gaps, strict=True):
        if is_stretched or gap < 0.4:
            last = joined[-1]
            text = f"{last.text} {fragment.text}" if abs(gap) > 0.15 else last.text + fragment.text
            joined[-1] = Fragment(text, bounding_box([last.box, fragment.box]), last.order)
        else:
            joined.append(fragment)
    return joined


@cache
def _cos_and_sin(degrees: int) -> tuple[float, float]:
    return math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
