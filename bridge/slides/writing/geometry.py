"""Rectangles on a slide, in EMU."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from pptx.shapes.base import BaseShape


class Strip(NamedTuple):
    """The left edge and the width of a column."""

    left: int
    width: int

    def divided(self, shares: list[float], gap: int) -> list["Strip"]:
        room, strips, left = self.width - gap * (len(shares) - 1), [], self.left
        for share in shares:
            strips.append(Strip(left, int(room * share / sum(shares))))
            left += strips[-1].width + gap
        return strips

    def box(self, top: int, height: int) -> "Box":
        return Box(self.left, top, self.width, height)


@dataclass(frozen=True)
class Box:
    left: int
    top: int
    width: int
    height: int

    @classmethod
    def of(cls, shape: BaseShape) -> Self:
        return cls(*(int(length or 0) for length in (shape.left, shape.top, shape.width, shape.height)))

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def area(self) -> int:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def strip(self) -> Strip:
        return Strip(self.left, self.width)

    def within(self, other: "Box") -> "Box":
        """Their overlap. Where they have none, a length is negative."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, min(self.right, other.right) - left, min(self.bottom, other.bottom) - top)

    def grown(self, by: int) -> "Box":
        return Box(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)

    def touches(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def clear_of(self, other: "Box", gap: int) -> "Box":
        """The largest part of it that lies to one side of the other."""
        if not self.touches(other):
            return self
        sides = [
            replace(self, height=other.top - gap - self.top),
            replace(self, width=other.left - gap - self.left),
            replace(self, top=other.bottom + gap, height=self.bottom - other.bottom - gap),
            replace(self, left=other.right + gap, width=self.right - other.right - gap),
        ]
        return max(sides, key=lambda side: side.area)
