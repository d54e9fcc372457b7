"""What was found of a table's rows."""

from dataclasses import dataclass, field
from typing import Literal

from bridge.notes import Note
from bridge.tables.doubts import Doubt

STALE_TOTAL = "stale_total"
RECONCILED = "reconciled"

Role = Literal["record", "total", "statistic", "parent", "part", "doubtful"]
"""A parent is the sum of rows that are listed too, and a part is counted in another row already."""


@dataclass
class Findings:
    left_out: dict[int, Role] = field(default_factory=dict)
    notes: dict[str, list[Note]] = field(default_factory=dict)
    """By column."""
    doubts: list[Doubt] = field(default_factory=list)
    labels: dict[str, dict[str, Role]] = field(default_factory=dict)
    """By column, the texts that only rows which were left out have."""
