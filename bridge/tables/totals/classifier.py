"""One pass down a table's rows, or up them, which weighs each row's evidence against the records before it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise, takewhile

from bridge.cells.recognition import kind_of
from bridge.tables.layout.row_labels import CUMULATIVE, MAY_NAME_A_FIRM, OF_A_GROUP
from bridge.tables.totals.reading import Check, Reading, Roles
from bridge.tables.totals.rows import MILLIONTHS, Role, Row, agreeing, is_telling

_CENT = MILLIONTHS // 100

_NAMES_FIRMS = re.compile(r"(?i)supplier|vendor|company|firm|brand|customer|client|payee|station")
_SOMETIMES = 0.25
_SMALL = 10 * MILLIONTHS
_MOST_ROWS_UNDER_A_TOTAL = 5

_Shape = frozenset[int]
"""The identifying fields that a row leaves empty."""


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
        if record.amounts:
            self.records += record.count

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


class RowClassifier:
    def __init__(self, rows: Sequence[Row], headings: Mapping[int, str], fixed: Roles) -> None:
        """`fixed` has the roles that are known already."""
        self._rows, self._fixed = rows, fixed
        self._lists_firms = any(map(_NAMES_FIRMS.search, headings.values()))
        self._usual = _usual_fields(rows)
        self._group_column = _group_column(rows, self._usual)
        self._last = next((row for row in reversed(rows) if row.amounts or row.formulas), None)
        self._labels = Counter(row.label_text for row in rows if row.label)
        self._matched: Counter[_Shape] = Counter()
        self._unmatched: Counter[_Shape] = Counter()
        self._is_trial = True
        self._closing_labels: set[str] = set()  # Such as All reps, once it has proved to head a sum.

    def read(self) -> Reading:
        """A trial pass shows which shapes of row mostly add up those above, and which are only incomplete records."""
        trial = self._pass()
        if not (self._matched or self._unmatched or self._closing_labels):
            return trial
        self._is_trial = False
        return self._pass()

    def _pass(self) -> Reading:
        self._reading, self._sums = Reading(), RunningSums()
        self._above: Row | None = None
        group = None
        for row in self._rows:
            if self._above and abs(row.number - self._above.number) > max(row.count, self._above.count):
                self._sums.start_run()
            role = self._fixed.get(row.number) or self._role(row)
            if role == "record":
                if group != (group := row.fields.get(self._group_column, group)):
                    self._sums.start_run(is_firm=False)
                self._count(row)
            else:
                self._set_aside(row, role)
            self._above = row
        self._reading.sums, self._reading.records = self._sums.sums, self._sums.records
        self._doubt_the_tail()
        return self._reading

    def _count(self, record: Row) -> None:
        self._sums.add(record)
        if record.count == 1:
            for at, amount in record.amounts.items():
                self._reading.largest[at] = max(self._reading.largest[at], abs(amount))
        if not record.amounts or (self._is_trial and self._shape(record)):
            self._sums.start_run()

    def _set_aside(self, row: Row, role: Role) -> None:
        if role == "total" and any(row.amounts.values()):
            check = self._match(row) or (None if CUMULATIVE.search(row.label_text) else self._sums.nearest(row))
            if check:
                self._reading.checks[row.number] = check
        self._reading.roles[row.number] = role
        if role != "part":
            self._sums.start_run()

    def _match(self, row: Row) -> Check | None:
        """A table's only total is of all its rows, even if it happens to equal the last group."""
        is_only = row is self._last and not self._reading.checks and not OF_A_GROUP.search(row.label_text)
        return self._sums.match(row, only_firm=is_only and self._labels[row.label_text] < 2)

    def _role(self, row: Row) -> Role:
        if row.count > 1:
            return "record"
        if row.is_named_a_total and row.label == "statistic":
            return "statistic"
        if row.is_named_a_total:
            return "doubtful" if self._may_be_a_firm(row) else "total"
        if not (row.amounts or row.formulas):
            return "record"
        if row.label and not (row.formulas or any(row.amounts.values())):
            return "total" if row.label in ("total", "carried") and not row.own_texts else "record"
        return self._by_formula(row) or self._by_label(row) or self._by_gaps(row) or "record"

    def _may_be_a_firm(self, row: Row) -> bool:
        """Total sells fuel."""
        if not (MAY_NAME_A_FIRM.fullmatch(row.label_text) and row.amounts) or row.formulas or self._shape(row):
            return False
        if self._match(row) or row is self._rows[0]:
            return False
        is_last = row is self._last
        return self._lists_firms and not self._is_largest(row) if is_last else not self._reading.checks

    def _by_formula(self, row: Row) -> Role | None:
        kinds = set(row.formulas.values())
        if kinds <= {"link"}:
            return "total" if kinds and self._follows("total") and self._match(row) else None
        if self._shares_its_row(row):
            self._reading.unclear_cells += [(row.number, at) for at in row.formulas]
            return "record"
        return "total" if "sum" in kinds else "statistic"

    def _shares_its_row(self, row: Row) -> bool:
        """Whether a formula stands beside a record, as where two tables are side by side."""
        if row.label or self._shape(row):
            return False
        check = self._match(row)
        typed = row.amounts.keys() - row.formulas.keys() - (agreeing(row, check.sums) if check else set())
        return row.own_fields > 1 or (bool(typed) and not check and row is not self._last)

    def _by_label(self, row: Row) -> Role | None:
        if row.label in ("statistic", "maybe statistic"):
            return None if row.own_texts else self._as_a_statistic(row)
        if row.label not in ("total", "carried", "maybe total", "result"):
            return None
        check, is_sure = self._match(row), row.label in ("total", "carried")
        if row.own_texts:  # It may be the total of a table that stands beside this one.
            summed = agreeing(row, check.sums) if check and check.records > 1 and is_sure else ()
            self._reading.unclear_cells += [(row.number, at) for at in summed]
            return None
        if check and row.label == "result":
            is_closing = row is self._last or self._reading.checks or row.label_text in self._closing_labels
            if is_closing and check.records > 1:
                self._closing_labels.add(row.label_text)
            return None if check.records < 2 else "total" if is_closing else "doubtful"
        if check:
            return "total" if is_sure or not row.own_fields or not row.label_text.isascii() else "doubtful"
        return self._as_a_stale_total(row)

    def _as_a_stale_total(self, row: Row) -> Role | None:
        if row.label == "result":
            return "total" if row.label_text in self._closing_labels else None
        if row.label == "carried":  # At the top, it stands for pages that are not here.
            return "total" if self._sums.records else None
        if not row.label_text.isascii() and (row.label == "total" or CUMULATIVE.search(row.label_text)):
            return "total"
        is_dated = not self._shape(row) and any(kind_of(cell) == "date" for cell in row.fields.values())
        if row.label != "total" and (row.own_fields or (is_dated and not self._is_largest(row))):
            return None
        if row is self._last and self._is_largest(row) and not self._lists_firms:
            return "total"
        is_a_brand = row.label_text.lower().endswith(" total") and not self._reading.checks
        return None if is_a_brand and not self._is_largest(row) else "doubtful"

    def _as_a_statistic(self, row: Row) -> Role | None:
        """Average is also a rating, and Max a name."""
        if self._follows("statistic"):
            return "statistic"
        if row.label == "maybe statistic":
            is_after_records = row is self._last or self._follows("total")
            return "statistic" if self._shape(row) and is_after_records else self._if_among_statistics(row)
        if self._shape(row) or self._is_the_mean(row) or not (row.label_text.isascii() or row.own_fields):
            return "statistic"
        return "doubtful" if row is self._last and not row.own_fields else self._if_among_statistics(row)

    def _if_among_statistics(self, row: Row) -> Role | None:
        tail = self._rows[-_MOST_ROWS_UNDER_A_TOTAL * 2 :]
        below = next((below for each, below in pairwise(tail) if each is row), None)
        if not (below and "statistic" in (below.label or "") and self._sums.records > 1) or row.own_fields:
            return None
        is_set_apart = self._shape(row) or not self._usual or (self._above and abs(row.number - self._above.number) > 1)
        return "statistic" if is_set_apart else "doubtful"

    def _by_gaps(self, row: Row) -> Role | None:
        shape = self._shape(row)
        if self._follows("statistic") and row.own_fields <= 1 and (shape or len(self._usual) == 1):
            return "statistic" if shape else "doubtful"
        if not (shape and any(row.amounts.values())):
            return None
        check = self._match(row)
        if check and len(row.fields) > 1 and 2 * len(agreeing(row, check.sums)) <= len(row.amounts) > 1:
            check = None  # With so much of a record about it, one column among several proves nothing.
        is_a_sum = check is not None and check.records > 1
        if self._is_trial:
            if is_a_sum:
                self._matched[shape] += 1
            elif not check:  # To equal a single row says little either way.
                self._unmatched[shape] += 1
            return "total" if check else None
        matched, unmatched = self._matched[shape], self._unmatched[shape]
        if matched > unmatched:
            is_weak = matched == 1 and (row.own_fields > 1 or abs(row.amounts[row.main_column]) < _SMALL)
            return "total" if check and not is_weak else "doubtful"
        if is_a_sum:
            is_striking = row is self._last or any(map(is_telling, row.amounts.values()))
            return "doubtful" if not row.own_fields or (is_striking and matched == unmatched) else None
        if check and not unmatched and row.own_fields <= 1:  # The total of a group of one.
            return "total" if any(self._matched.values()) else "doubtful"
        return "doubtful" if self._looks_like_a_total(row, matched + unmatched) else None

    def _looks_like_a_total(self, row: Row, rows_alike: int) -> bool:
        """For one that lacks fields, and adds up no run."""
        if row is self._last and self._sums.records > 2 and self._is_the_mean(row):
            return not row.fields or any(map(is_telling, row.amounts.values()))
        if row.own_fields or self._sums.records < 2 or 2 * rows_alike >= len(self._rows):
            return False
        amount, added = row.amounts[row.main_column], self._sums.nearest(row).sums[row.main_column]
        is_near_the_sum = self._is_largest(row) and 2 * abs(amount) > abs(added)
        return bool(self._matched[self._shape(row)]) or (len(row.fields) <= 1 and is_near_the_sum)

    def _doubt_the_tail(self) -> None:
        """A few rows under the grand total may be late records, or a budget, a tax or what is left to pay."""
        reading = self._reading
        last = next((check for check in reversed(reading.checks.values()) if check.records > 1), None)
        if not last or last.records < reading.records - _MOST_ROWS_UNDER_A_TOTAL or last.total.number in self._fixed:
            return
        at = next(at for at, row in enumerate(self._rows) if row is last.total)
        under = takewhile(lambda row: row.amounts, self._rows[at + 1 :])  # A heading starts another section.
        tail = [row for row in under if row.number not in reading.roles]
        if last.records + len(tail) < reading.records:
            return
        is_grand = not OF_A_GROUP.search(last.total.label_text) and last.total.label != "carried"
        for row in tail:
            is_set_apart = is_grand and (self._shape(row) or (len(self._usual) == 1 and last.total.label))
            is_their_sum = row is tail[-1] and 2 * row.amounts[row.main_column] == reading.sums[row.main_column]
            if (is_set_apart or (is_their_sum and tail[1:] and row.own_fields <= 1)) and row.number not in self._fixed:
                reading.roles[row.number] = "doubtful"
        for row in (row for row in tail if row.number in reading.roles):
            reading.sums.subtract(row.amounts)
            reading.records -= row.count

    def _shape(self, row: Row) -> _Shape:
        return self._usual.difference(row.fields)

    def _follows(self, role: Role) -> bool:
        return self._above is not None and self._reading.roles.get(self._above.number) == role

    def _is_largest(self, row: Row) -> bool:
        return abs(row.amounts[row.main_column]) > self._reading.largest[row.main_column] > 0

    def _is_the_mean(self, row: Row) -> bool:
        """To the places that it is written with."""
        amount, records = row.amounts[row.main_column], self._sums.records
        last_place = min(10 ** (len(str(amount)) - len(str(amount).rstrip("0"))), MILLIONTHS)
        return records > 1 and abs(amount - self._sums.sums[row.main_column] / records) <= max(last_place / 2, 1)


def _usual_fields(rows: Sequence[Row]) -> frozenset[int]:
    """Those that identify a record. What stands to the right of the amounts is more often an optional remark."""
    records = [row for row in rows if row.amounts and not (row.is_named_a_total or row.label or row.formulas)]
    times: Counter[int] = Counter()
    for row in records:
        times.update(dict.fromkeys(row.fields, row.count))
    amounts = {at for row in records for at in row.amounts}
    # An empty column ends the table, as far as its records go.
    edge = next(at for at in count(min(amounts, default=0)) if at not in times and at not in amounts)
    total, right = sum(row.count for row in records), max((at for at in amounts if at < edge), default=0)
    usual = {at for at, filled in times.items() if filled >= total * _SOMETIMES and at < edge}
    return frozenset({at for at in usual if at < right} or usual)


def _group_column(rows: Sequence[Row], usual: frozenset[int]) -> int:
    """The first field whose values repeat or are written once for several rows, or -1."""
    for at in sorted(usual):
        if any(
            at in above.fields
            and below.fields.get(at, above.fields[at]) == above.fields[at]
            and below.fields
            and not below.label
            for above, below in pairwise(rows)
        ):
            return at
    return -1
