"""What a comparison finds."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from bridge.cells.values import Value
from bridge.notes import Note

MOST_KEPT = 100_000

Change = Literal[
    "added", "removed", "changed", "moved", "formula changed", "recalculated", "unit changed", "total changed",
    "column added", "column removed", "sheet added", "sheet removed", "sheet renamed",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Difference:
    """A row, a cell, a column or a sheet. Only the fields that locate and describe that sort are set."""

    change: Change
    key: Mapping[str, Value] | None = None
    sheet: str | None = None
    cell: str | None = None
    """In the newer file, unless it was removed. A whole row is 5:5, and a whole column C:C."""
    was_at: str | None = None
    column: str | None = None
    before: Value | Mapping[str, Value] = None
    after: Value | Mapping[str, Value] = None
    """For a row, its cells by column or by address: all of them, or those that changed."""
    formula_before: str | None = None
    formula_after: str | None = None


@dataclass
class Comparison:
    key: list[str] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    """The first of them."""
    counts: Counter[Change] = field(default_factory=Counter)
    """Of all of them."""
    facts: dict[str, int] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)

    def take_in(self, differences: Iterable[Difference]) -> None:
        for difference in differences:
            self.counts[difference.change] += 1
            if len(self.differences) < MOST_KEPT:
                self.differences.append(difference)
