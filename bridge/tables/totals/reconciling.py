"""Choosing the reading of a table's rows that the sheet's own total bears out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median

from bridge.tables.layout.row_labels import CUMULATIVE, OF_A_GROUP
from bridge.tables.totals.classifier import RowClassifier
from bridge.tables.totals.groups import Family, are_striking, even_groups, ragged_groups
from bridge.tables.totals.hierarchy import Hierarchy
from bridge.tables.totals.reading import Check, Reading, Roles
from bridge.tables.totals.rows import Role, Row, add_up, adds_up, agreeing, is_same

_MOST_ALTERNATIVES = 400


@dataclass(frozen=True)
class Reconciled:
    reading: Reading
    grand_total: Check | None
    """The sheet's own total against all the records, whether or not they agree."""
    subtotals: list[Check]


class Reconciler:
    def __init__(
        self,
        rows: Sequence[Row],
        headings: Mapping[int, str],
        hierarchy: Hierarchy,
        chosen: Roles,
        above: Sequence[Row],
    ) -> None:
        """`chosen` has the roles that the caller gave, and `above` any totals that stand over the header."""
        self._rows, self._headings, self._hierarchy = rows, headings, hierarchy
        self._chosen, self._above = chosen, above
        self._by_number = {row.number: row for row in rows}

    def reconcile(self) -> Reconciled:
        reading = self._read({})
        grand = self._grand_total(reading)
        if grand and (counted := self._counted_by(grand, reading)):
            reading = self._read(counted | {grand.total.number: "total"})
            grand = self._grand_total(reading)
        if grand and not grand.agrees:
            reading = self._explained(reading, grand)
            grand = self._grand_total(reading)
        if grand and grand.agrees and not OF_A_GROUP.search(grand.total.label_text):
            self._settle_doubts(reading, grand.total)
        elif not grand and not reading.confirmed:
            reading.roles |= self._unconfirmed_groups(reading)
        reading.roles = {number: role for number, role in (reading.roles | self._chosen).items() if role != "record"}
        reading.unclear_cells += [cell for cell in self._hierarchy.unclear_cells if cell[0] not in self._chosen]
        return Reconciled(
            reading, grand, [each for each in reading.checks.values() if not grand or each.total is not grand.total]
        )

    def _read(self, roles: Roles) -> Reading:
        """Totals mostly stand under their rows, but some sheets put them on top."""
        fixed = self._hierarchy.roles | roles | self._chosen
        down = RowClassifier(self._rows, self._headings, fixed).read()
        up = RowClassifier(self._rows[::-1], self._headings, fixed).read()
        best, other = (up, down) if _score(up) > _score(down) else (down, up)
        best.checks |= {
            at: each
            for at, each in other.checks.items()
            if each.agrees and at in best.checks and not best.checks[at].agrees
        }
        return best

    def _grand_total(self, reading: Reading) -> Check | None:
        """Of the totals outside all the records, one that agrees with them, or else one that is no subtotal."""
        records = [row.number for row in self._rows if row.amounts and row.number not in reading.roles]
        if not records:
            return None
        totals = (self._by_number[number] for number in reversed(reading.rows_that_are("total")))
        outer = [
            row
            for row in (*totals, *self._above)
            if any(row.amounts.values()) and not records[0] < row.number < records[-1]
        ]
        checks = [Check(row, reading.sums, reading.records) for row in outer]
        unexplained = (
            check
            for check in checks
            if not (
                (own := reading.checks.get(check.total.number)) and (own.agrees or 0 < own.records < reading.records)
            )
            and not CUMULATIVE.search(check.total.label_text)
            and (check.total.label or check.total.number > records[-1])
        )
        return next((check for check in checks if check.agrees), None) or next(unexplained, None)

    def _counted_by(self, grand: Check, reading: Reading) -> Roles:
        """The rows that passed for totals only by their amounts, if the sheet's own total shows them to be records."""
        total = grand.total
        unmarked = (row for row in self._rows if not (row.label or row.formulas or row.is_named_a_total))
        guessed = [
            row.number
            for row in unmarked
            if row.number < total.number and reading.roles.get(row.number) in ("total", "doubtful")
            if row.number not in self._hierarchy.roles and row.number not in self._chosen
        ]
        roles: Roles = dict.fromkeys(guessed, "record")
        sums, at = self._sums_with(reading, roles), total.main_column
        # A careless SUM takes in real subtotals too, and so comes to twice the records.
        has_sums = any(number in reading.checks and reading.checks[number].records > 1 for number in guessed)
        if has_sums and is_same(total.amounts[at], 2 * reading.sums[at]):
            return {}
        return roles if agreeing(total, sums) > agreeing(total, reading.sums) and adds_up(total, sums) else {}

    def _explained(self, reading: Reading, grand: Check) -> Reading:
        """The first other reading that agrees with the total. With none, the total is stale."""
        for roles in islice(self._alternatives(reading, grand.total), _MOST_ALTERNATIVES):
            if adds_up(grand.total, self._sums_with(reading, roles)):
                other = self._read(roles | {grand.total.number: "total"})
                if (check := self._grand_total(other)) and check.agrees:
                    return other
        reading.roles |= self._suspects(reading, grand)
        return reading

    def _sums_with(self, reading: Reading, roles: Roles) -> Mapping[int, int]:
        sums = reading.sums.copy()
        for number, role in roles.items():
            if (role == "record") == (number in reading.roles):
                (sums.update if role == "record" else sums.subtract)(self._by_number[number].amounts)
        return sums

    def _alternatives(self, reading: Reading, total: Row) -> Iterator[Roles]:
        doubtful = reading.rows_that_are("doubtful")
        yield dict.fromkeys(doubtful, "record")
        yield from self._hierarchy.alternatives
        unnamed = [number for number in reading.roles if not self._by_number[number].is_named_a_total]
        for number in dict.fromkeys([*doubtful, *unnamed]):
            if number != total.number:
                yield {number: "record"}
        records = self._records(reading)
        for rows in (records, records[::-1]):
            yield from (_parents("parent", families) for families in even_groups(rows, total.main_column))
        yield _parents("parent", ragged_groups(records, total.main_column))
        # One record that equals those above it may be just that, under a total that is stale.
        if (families := ragged_groups(records[::-1], total.main_column))[1:]:
            yield _parents("total", families)

    def _suspects(self, reading: Reading, grand: Check) -> Roles:
        """Rows that would explain the difference, though nothing else speaks for that."""
        at, records = grand.total.main_column, self._records(reading)
        excess = reading.sums[at] - grand.total.amounts[at]
        subtotals = [parent for parent, _ in ragged_groups(records[::-1], at) if is_same(parent.amounts[at], excess)]
        after_subtotal = max((number for number, check in reading.checks.items() if check.agrees), default=None)
        deductions = [
            row
            for row in records
            if after_subtotal and row.number > after_subtotal and is_same(2 * row.amounts.get(at, 0), excess)
        ]
        usual = median(len(row.fields) for row in records)
        incomplete = [row for row in records if len(row.fields) < usual and is_same(row.amounts.get(at, 0), excess)]
        return {row.number: "doubtful" for row in (*subtotals, *deductions, *incomplete) if row.own_fields <= 1}

    def _settle_doubts(self, reading: Reading, total: Row) -> None:
        """The sheet's own total does without these rows."""
        is_on_top = total.number < self._records(reading)[0].number
        for number in reading.rows_that_are("doubtful"):
            if is_on_top or number < total.number:
                reading.roles[number] = "part" if number in self._hierarchy.roles else "total"

    def _unconfirmed_groups(self, reading: Reading) -> Roles:
        records = self._records(reading)
        sizes = add_up({at: abs(amount) for at, amount in row.amounts.items()} for row in records)
        for column, _ in sizes.most_common(1):
            for rows in (records, records[::-1]):
                for families in filter(are_striking, even_groups(rows, column)):
                    return _parents("doubtful", families)
            # In a profit and loss account, each result is the sum of the last one and the lines since.
            families = ragged_groups(records[::-1], column)
            if families[1:] and sum(len(under) for _, under in families) == len(records) - 1 and are_striking(families):
                return _parents("doubtful", families)
        return {}

    def _records(self, reading: Reading) -> list[Row]:
        return [row for row in self._rows if row.amounts and row.number not in reading.roles]


def _score(reading: Reading) -> int:
    """A run of one row is matched by any repeat of it."""
    return sum(check.agrees and check.records > 1 for check in reading.checks.values())


def _parents(role: Role, families: Sequence[Family]) -> Roles:
    return {parent.number: role for parent, _ in families}
