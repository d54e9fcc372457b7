"""The sums of the records so far, and the run of them that some row adds up."""

from collections import Counter
from dataclasses import dataclass

from bridge.tables.totals.reading import Check
from bridge.tables.totals.rows import MILLIONTHS, Row, agreeing

_CENT = MILLIONTHS // 100


@dataclass(frozen=True)
class _Start:
    """A place where a run may begin, with the sums and the count of the records before it."""

    sums: dict[int, int]
    records: int
    is_firm: bool


class RunningSums:
    def __init__(self) -> None:
        self.sums: Counter[int] = Counter()
        self.records = 0
        self._starts = [_Start({}, 0, is_firm=True)]
        self._by_sum: dict[tuple[int, int], _Start] = {}  # By column and cents, so that a search takes no longer later.

    def add(self, record: Row) -> None:
        self.sums.update(record.amounts)
        self.records += record.count if record.amounts else 0

    def start_run(self, *, is_firm: bool = True) -> None:
        """A firm start follows a total, a heading or an empty row. Any other is only a change of group."""
        last = self._starts[-1]
        if last.records < self.records or is_firm > last.is_firm:
            self._starts.append(start := _Start(dict(self.sums), self.records, is_firm))
            self._by_sum |= {(at, added // _CENT): start for at, added in self.sums.items()}

    def match(self, row: Row, *, only_firm: bool = False) -> Check | None:
        """The run that the row agrees with in the most columns."""
        starts = [self._starts[0], self._starts[-1]]
        for at, amount in row.amounts.items():
            cents = (self.sums[at] - amount) // _CENT
            starts += filter(None, (self._by_sum.get((at, near)) for near in (cents - 1, cents, cents + 1)))
        checks = [self._check(row, start) for start in starts if start.is_firm or not only_firm]
        agreed = (check for check in checks if check.agrees)
        return max(agreed, key=lambda check: (len(agreeing(row, check.sums)), check.records), default=None)

    def nearest(self, total: Row) -> Check:
        """For a total that agrees with no run: the last one or all the records, whichever is closer to it."""
        last = next(start for start in reversed(self._starts) if start.is_firm and start.records < max(self.records, 1))
        at = total.main_column
        checks = (self._check(total, start) for start in (last, self._starts[0]))
        return min(checks, key=lambda check: abs(check.sums[at] - total.amounts[at]))

    def _check(self, row: Row, start: _Start) -> Check:
        sums = {at: self.sums[at] - start.sums.get(at, 0) for at in row.amounts}
        return Check(row, sums, self.records - start.records)
