"""How a statement's balance follows from its rows, and the steps from each balance to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from bridge.cells.values import Cell
from bridge.notes import Quote, cell_text
from bridge.tables.columns.column import Column
from bridge.tables.statements.entries import Entry
from bridge.tables.totals.rows import MILLIONTHS

CENT = MILLIONTHS // 100
_SIDES = {
    **dict.fromkeys(
        ("贷", "贷方", "貸", "收", "收入", "入", "存", "存入", "转入", "进", "入账", "入库", "来账", "+"), 1
    ),
    **dict.fromkeys(("c", "cr", "credit", "in", "deposit", "receipt", "income"), 1),
    **dict.fromkeys(("借", "借方", "付", "支", "支出", "出", "取", "支取", "转出", "出账", "出库", "往账", "-"), -1),
    **dict.fromkeys(("d", "dr", "db", "debit", "out", "withdrawal", "payment", "expense"), -1),
}


class Term(NamedTuple):
    """A column of figures. Columns count from 0."""

    column: int
    side: int | None = None
    """The column that says of each row whether it is a debit or a credit."""
    sign: int = 1

    def of(self, entry: Entry) -> int:
        side = 1 if self.side is None else sign_of(entry.cell(self.side))
        return self.sign * side * entry.figures.get(self.column, 0)


class Step(NamedTuple):
    """From one balance to the next."""

    start: Entry
    records: list[Entry]
    end: Entry


@dataclass(frozen=True)
class Rule:
    balance: Term
    terms: tuple[Term, ...] = ()
    reverses_days: bool = False
    reverses_each_day: bool = False
    accounts: tuple[int, ...] = ()
    """The columns that tell one account's rows from another's."""

    def moved(self, records: Sequence[Entry]) -> int:
        return sum(term.of(entry) for entry in records for term in self.terms)

    def change(self, step: Step) -> int:
        return self.balance.of(step.end) - self.balance.of(step.start)

    def excess(self, step: Step) -> int:
        """Of its last balance over what its rows come to. Less than half a cent is none."""
        excess = self.change(step) - self.moved(step.records)
        return excess if 2 * abs(excess) > CENT else 0

    def by_account(self, entries: Sequence[Entry]) -> list[list[Entry]]:
        """Each account's rows, the oldest first. An account that is written once holds for the rows under it."""
        accounts: dict[tuple[Cell, ...], list[Entry]] = {}
        key: tuple[Cell, ...] = ("",) * len(self.accounts)
        for entry in entries:
            if self.accounts:
                key = tuple(entry.cell(at) or above for at, above in zip(self.accounts, key, strict=True))
            if entry.mark != "sum":
                accounts.setdefault(key, []).append(entry)
        return list(map(self._oldest_first, accounts.values()))

    def steps(self, account: Sequence[Entry]) -> Iterator[Step]:
        """An opening balance starts afresh. A closing one counts only after some records, as it may stand on top."""
        start, records, has_begun = None, list[Entry](), False
        for entry in account:
            if not entry.mark:
                records.append(entry)
            if entry.mark != "closing":
                has_begun = entry.mark != "opening"
            if self.balance.column not in entry.figures:
                start = None if entry.mark == "opening" else start
                continue
            if start and has_begun:
                yield Step(start, list(records), entry)
            if entry.mark != "closing":
                start, records = entry, []

    def _oldest_first(self, entries: list[Entry]) -> list[Entry]:
        days = [list(day) for _, day in groupby(entries, lambda entry: entry.line.number if entry.mark else entry.day)]
        days = [day[:: -1 if self.reverses_each_day else 1] for day in days[:: -1 if self.reverses_days else 1]]
        at = self.balance.column
        if days[1:] and all(len({entry.figures.get(at) for entry in day}) == 1 for day in days):
            # Every row shows the balance at the end of its day.
            days = [[*(_without(entry, at) for entry in day[:-1]), day[-1]] for day in days]
        return [entry for day in days for entry in day]


def spelled(amount: int, column: str) -> Quote:
    number = Decimal(amount) / MILLIONTHS
    return cell_text(f"{number:,f}" if amount % CENT else f"{number:,.2f}", column)


def sign_of(cell: Cell) -> int:
    return _SIDES.get(str(cell).lower().rstrip("."), 0)


def side_columns(entries: Sequence[Entry], columns: Sequence[Column]) -> list[int]:
    """Those that mostly say debit or credit: at most one for the amount, and one for the balance."""
    records, texts = (
        [entry for entry in entries if not entry.mark],
        (each.index for each in columns if each.kind == "text"),
    )
    return [at for at in texts if 2 * sum(bool(sign_of(entry.cell(at))) for entry in records) > len(records)][:2]


def _without(entry: Entry, column: int) -> Entry:
    return replace(entry, figures={at: figure for at, figure in entry.figures.items() if at != column})
