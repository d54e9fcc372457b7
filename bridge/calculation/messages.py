"""What passes between Deskhand and the engine's process."""

from dataclasses import dataclass, field
from typing import Literal

from bridge.cells.address import Area
from bridge.cells.region import Position
from bridge.cells.values import Cell

Profile = Literal["win-365-zh_CN", "win-365-en_US", "win-365-es_MX"]
"""The engine's name for the language and region of the Excel that it imitates."""


@dataclass(frozen=True)
class Request:
    workbook: bytes
    sheets: list[str]
    """The workbook's first sheets, whose results are wanted."""
    profile: Profile
    with_computed_ranges: set[Position]
    """The formulas that use OFFSET or INDIRECT, and should give the same result each time."""


@dataclass(frozen=True)
class FormatRequest:
    values: list[tuple[float | str, str]]
    """Each with its number format. A date counts from 1900."""
    profile: Profile


@dataclass
class Reply:
    values: dict[Position, Cell] = field(default_factory=dict)
    arrays: dict[Position, Area] = field(default_factory=dict)
    """The cells that a formula fills, if there are several."""
    circular: list[Position] = field(default_factory=list)
