"""One reading of a table's rows: the role of each, and how its totals compare with its records."""

from collections import Counter
from dataclasses import dataclass, field

from bridge.tables.totals.rows import Amounts, Role, Row, adds_up

Roles = dict[int, Role]
"""By row number."""

LEFT_OUT: tuple[Role, ...] = ("total", "statistic", "parent", "part")


@dataclass(frozen=True)
class Check:
    """A total, and the sums of the records that it stands for."""

    total: Row
    sums: Amounts
    records: int

    @property
    def agrees(self) -> bool:
        return adds_up(self.total, self.sums)


@dataclass
class Reading:
    roles: Roles = field(default_factory=dict)
    """Of the rows that are no records."""
    checks: dict[int, Check] = field(default_factory=dict)
    """By the total's row, against the run of records beside it."""
    sums: Counter[int] = field(default_factory=Counter)
    records: int = 0
    largest: Counter[int] = field(default_factory=Counter)
    unclear_cells: list[tuple[int, int]] = field(default_factory=list)
    """By row and column from 0: sums and the like that stand in a record's row, or in place of missing details."""

    @property
    def confirmed(self) -> int:
        return sum(check.agrees for check in self.checks.values())

    def rows_that_are(self, *roles: Role) -> list[int]:
        return sorted(number for number, role in self.roles.items() if role in roles)
