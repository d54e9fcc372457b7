"""What is drawn on one page."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from bridge.layout.geometry import Box, Fragment


@dataclass(frozen=True)
class Page:
    """In points, turned so that its text is upright."""

    box: Box
    fragments: list[Fragment] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    """Watermarks, seals and text up the side, which would otherwise fall among the lines that they cross."""
    comments: list[str] = field(default_factory=list)
    is_scan: bool = False
    """Whether its text is in a picture that has not been read."""
    is_recognized: bool = False
    """Whether its text was read from a picture."""
    picture_share: float = 0
    shading: list[Box] = field(default_factory=list)
    """Filled rectangles, such as the bands behind a table's rows."""


FillIn = Callable[[Iterable[Page]], Iterable[Page]]
"""Puts what was recognized in the place of each scan."""
