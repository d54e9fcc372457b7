"""Finding the rule that a table's balance follows, if it follows any. Headings only suggest; arithmetic decides."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product
from operator import sub

from bridge.tables.columns.column import Column
from bridge.tables.statements.entries import Entry, date_column
from bridge.tables.statements.rule import CENT, Rule, Step, Term, side_of

SAMPLE = 60

_NAMES_A_MOVEMENT = re.compile(
    r"(?i)[收支借贷貸付存取入出额額]|debit|credit|amount|deposit|withdraw|paid|payment|receipt|charge|\b(?:in|out|[dc]r)\b"
)
_NAMES_AN_ACCOUNT = re.compile(r"(?i)[账帐卡][号户]|科目|币[种别]|account|currency|\ba/c\b|\biban\b")
_NAMES_THE_OTHER_PARTY = re.compile(r"(?i)对[方手]|[收付]款|counter|payee|payer|benefici|contra|\b(?:to|from)\b")
_MOST_COLUMNS = 8
_MOST_ACCOUNT_COLUMNS = 4
_BREAKS_STUDIED = 6
_AGREEMENTS_WITHOUT_NAMES = 5


@dataclass(frozen=True)
class Fit:
    rule: Rule
    accounts: list[list[Entry]]

    @classmethod
    def of(cls, rule: Rule, *runs: Sequence[Entry]) -> "Fit":
        return cls(rule, [account for run in runs for account in rule.by_account(run)])

    @cached_property
    def steps(self) -> list[tuple[Step, int]]:
        """Each with its excess."""
        return [(step, self.rule.excess(step)) for account in self.accounts for step in self.rule.steps(account)]

    @cached_property
    def breaks(self) -> list[tuple[Step, int]]:
        """A wrong balance spoils two steps, of which the second only takes back the first."""
        found: list[tuple[Step, int]] = []
        for step, excess in self.steps:
            if excess and not (found and found[-1][0].end is step.start and found[-1][1] == -excess):
                found.append((step, excess))
        return found

    @cached_property
    def score(self) -> tuple[int, int]:
        """A step from nothing proves no running balance: on a list of invoices, what is owed comes to the same."""
        agreed = (step for step, excess in self.steps if not excess)
        return sum(bool(self.rule.change(step) and self.rule.balance.of(step.start)) for step in agreed), -len(
            self.breaks
        )


def best_fit(entries: Sequence[Entry], columns: Sequence[Column], balances: Sequence[Column]) -> Fit | None:
    """The first rows suggest a rule. Where it breaks, a rarer column or a second account may be the cause."""
    runs = [entries[:SAMPLE]]
    candidates = _Candidates(entries, columns, balances)
    first = candidates.best(runs)
    if not first or not _is_convincing(first, columns):
        return None
    fit = Fit.of(first.rule, entries)
    if fit.breaks and entries[SAMPLE:]:
        places = {entry.line.number: at for at, entry in enumerate(entries)}
        spread = fit.breaks[:: len(fit.breaks) // _BREAKS_STUDIED + 1]
        runs += [entries[max(at - 10, 0) : at + 10] for at in (places[step.end.line.number] for step, _ in spread)]
        if (second := candidates.best(runs)) and second.rule != fit.rule:
            fit = max(fit, Fit.of(second.rule, entries), key=lambda each: each.score)
    return fit if _is_convincing(fit, columns) else None


def _is_convincing(fit: Fit, columns: Sequence[Column]) -> bool:
    """Among small or round numbers, a few steps agree by chance."""
    agreements, breaks = fit.score[0], len(fit.breaks)
    names = {column.index: column.name for column in columns}
    is_in_order = date_column(columns) or any(entry.mark for account in fit.accounts for entry in account)
    if is_in_order and all(_NAMES_A_MOVEMENT.search(names[term.column]) for term in fit.rule.terms):
        return agreements > breaks
    return agreements >= max(_AGREEMENTS_WITHOUT_NAMES, 3 * breaks) or (agreements > 2 and not breaks)


@dataclass(frozen=True)
class _Candidates:
    entries: Sequence[Entry]
    columns: Sequence[Column]
    balances: Sequence[Column]

    def best(self, runs: Sequence[Sequence[Entry]]) -> Fit | None:
        """Of equally good rules, the plainest."""
        best = None
        for rule in self._arrangements():
            accounts = Fit.of(rule, *runs).accounts
            steps = [step for account in accounts for step in rule.steps(account)]
            fit = Fit(replace(rule, terms=self._terms(rule, steps)), accounts)
            if fit.score[0] and (not best or fit.score > best.score):
                best = fit
                if not fit.breaks:
                    break
        return best

    def _arrangements(self) -> Iterator[Rule]:
        orders = [(False, False), (True, True), *([(True, False), (False, True)] if date_column(self.columns) else [])]
        plain = [
            Rule(Term(column.index, side), (), *order)
            for column, side, order in product(reversed(self.balances[-2:]), [None, *self._sides], orders)
        ]
        yield from plain
        yield from (replace(rule, accounts=accounts) for accounts in self._accounts for rule in plain)

    def _terms(self, rule: Rule, steps: Sequence[Step]) -> tuple[Term, ...]:
        """The one or two columns that explain the most steps, and then any that explains more, such as a fee."""
        held = {at for step in steps for entry in step.records for at, figure in entry.figures.items() if figure}
        nearest = sorted(held - {each.index for each in self.balances}, key=lambda at: abs(at - rule.balance.column))
        terms = [Term(*each) for each in product(sorted(nearest[:_MOST_COLUMNS]), [None, *self._sides], (1, -1))]
        moves = {term: [sum(map(term.of, step.records)) for step in steps] for term in terms}
        changes = list(map(rule.change, steps))

        def explained(chosen: tuple[Term, ...]) -> int:
            left = changes
            for term in chosen:
                left = list(map(sub, left, moves[term]))
            return sum(2 * abs(each) <= CENT for each in left)

        pairs = combinations((term for term in terms if term.side is None), 2)
        choices: list[tuple[Term, ...]] = [*zip(terms), *(pair for pair in pairs if pair[0].column != pair[1].column)]
        best = max(choices, key=explained, default=())
        while True:
            more = ((*best, term) for term in terms if all(term.column != each.column for each in best))
            if (better := max([best, *more], key=explained)) == best:
                return best
            best = better

    @cached_property
    def _sides(self) -> list[int]:
        """The columns that mostly say debit or credit."""
        records = [entry for entry in self.entries[:SAMPLE] if not entry.mark]
        texts = (column.index for column in self.columns if column.kind == "text")
        return [at for at in texts if 2 * sum(bool(side_of(entry.cell(at))) for entry in records) > len(records)][:2]

    @cached_property
    def _accounts(self) -> list[tuple[int, ...]]:
        """A column that is not named so must have no value just once, or it could explain any break away."""
        dates, named, others = date_column(self.columns), list[int](), list[int]()
        for column in self.columns:
            times = Counter(cell for entry in self.entries if (cell := entry.cell(column.index)) != "")
            if len(times) < 2 or column is dates or column.index in self._sides or column in self.balances:
                continue
            if _NAMES_AN_ACCOUNT.search(column.name) and not _NAMES_THE_OTHER_PARTY.search(column.name):
                named.append(column.index)
            elif column.kind == "text" and min(times.values()) > 1:
                others.append(column.index)
        return [*zip([*named, *others][:_MOST_ACCOUNT_COLUMNS]), *([tuple(named)] if named[1:] else [])]
