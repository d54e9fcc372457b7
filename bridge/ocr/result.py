"""What the worker hands back."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bridge.layout.page import Page

Point = tuple[float, float]


class PlacedText(NamedTuple):
    text: str
    corners: tuple[Point, ...]
    """In the pixels of the picture as it was given: the text's own top left, top right, bottom right, bottom left."""


@dataclass(frozen=True)
class Recognition:
    page: Page
    """Upright and level, however the picture was turned."""
    lines: list[PlacedText] = field(default_factory=list)
    """One for each of the page's fragments, line by line."""
