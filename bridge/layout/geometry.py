"""Boxes on a page that is turned so that its text is upright, with y running down."""

import math
from collections import Counter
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


class Seam(NamedTuple):
    """A gap in a fragment where no space was typed, so that two cells may meet there."""

    at: int  # In its text.
    left: float
    right: float


@dataclass(frozen=True)
class Fragment:
    """Text that is written in one go, with no gap wider than a space."""

    text: str
    box: Box
    order: int  # In the file.
    seams: tuple[Seam, ...] = ()

    def x_at(self, offset: int) -> float:
        """Roughly where this much of its text ends."""
        share = len(self.text[:offset].encode("gbk", "replace")) / (len(self.text.encode("gbk", "replace")) or 1)
        return self.box.left + self.box.width * share  # A Chinese character takes two bytes, and twice the room.

    def part(self, start: int, end: int) -> "Fragment":
        return Fragment(
            self.text[start:end], self.box._replace(left=self.x_at(start), right=self.x_at(end)), self.order
        )

    def cut(self, seam: Seam) -> tuple["Fragment", "Fragment"]:
        before, after = self.text[: seam.at].rstrip(), self.text[seam.at :].lstrip()
        earlier = tuple(each for each in self.seams if each.at < len(before))
        start = len(self.text) - len(after)
        later = tuple(each._replace(at=each.at - start) for each in self.seams if each.at > start)
        strike = "~~" * (before.count("~~") % 2)
        return (
            Fragment(before + strike, self.box._replace(right=seam.left), self.order, earlier),
            Fragment(strike + after, self.box._replace(left=seam.right), self.order, () if strike else later),
        )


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


def is_vertical(rule: Box) -> bool:
    return rule.height > rule.width


def heights_across(edges: Iterable[Box], box: Box) -> list[float]:
    """Of the horizontal edges that run across most of this box, in one piece or cell by cell."""
    lengths = Counter[int]()
    for left, y, right in {(round(edge.left), round(edge.y), round(edge.right)) for edge in edges}:
        lengths[y] += max(0, round(min(right, box.right) - max(left, box.left)))
    return [y for y, length in lengths.items() if length > box.width * 0.75 and box.top <= y <= box.bottom]


def lines_of(fragments: Iterable[Fragment]) -> list[Line]:
    """By position, since a form's labels are often written long before its values."""
    return [Line(_joined(level), bounding_box(fragment.box for fragment in level)) for level in levels_of(fragments)]


def levels_of(fragments: Iterable[Fragment]) -> list[list[Fragment]]:
    levels: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.box.y):
        if levels and levels[-1][0].box.is_level_with(fragment.box):
            levels[-1].append(fragment)
        else:
            levels.append([fragment])
    return levels


def _joined(level: list[Fragment]) -> list[Fragment]:
    """Fragments that touch, though they were written apart, and the words of a line that is stretched to the margin."""
    level = sorted(level, key=lambda fragment: fragment.box.left)
    gaps = [(fragment.box.left - last.box.right) / (fragment.box.height or 1) for last, fragment in pairwise(level)]
    is_stretched = len(gaps) > 3 and max(gaps) < min(min(gaps) * 1.25, 1.2)
    joined = level[:1]
    for fragment, gap in zip(level[1:], gaps, strict=True):
        if is_stretched or gap < 0.4:
            joined[-1] = merged([joined[-1], fragment])
        else:
            joined.append(fragment)
    return joined


def merged(fragments: list[Fragment]) -> Fragment:
    """Of one line, from left to right."""
    whole = fragments[0]
    for fragment in fragments[1:]:
        space = " " if abs(fragment.box.left - whole.box.right) > fragment.box.height * 0.15 else ""
        start = len(whole.text + space)
        seams = [*whole.seams, Seam(len(whole.text), whole.box.right, fragment.box.left)]
        seams += [seam._replace(at=seam.at + start) for seam in fragment.seams]
        box = bounding_box([whole.box, fragment.box])
        whole = Fragment(whole.text + space + fragment.text, box, whole.order, tuple(seams))
    return whole


@cache
def _cos_and_sin(degrees: int) -> tuple[float, float]:
    return math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
