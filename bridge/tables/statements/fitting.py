"""Finding the rule that a table's balance follows, if it follows any. Headings only suggest; arithmetic decides."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice, pairwise, permutations, product
from operator import sub

from bridge.tables.columns.column import Column
from bridge.tables.statements.entries import Entry, date_column
from bridge.tables.statements.rule import CENT, Rule, Step, Term, side_columns
from bridge.tables.totals.rows import balance_columns, is_telling

SAMPLE = 60

_NAMES_A_DIRECTION = re.compile(
    r"(?i)[借贷貸]方|收入|支[出取]|存入|[入出]库|debit|credit|deposit|withdraw|\b(?:in|out|[dc]r)\b"
)
_NAMES_A_MOVEMENT = re.compile(
    rf"{_NAMES_A_DIRECTION.pattern}|[收支借贷付存取入出额額]|amount|paid|payment|receipt|charge"
)
_NAMES_AN_ACCOUNT = re.compile(r"(?i)[账帐卡][号户]|科目|币[种别]|account|currency|\ba/c\b|\biban\b")
_NAMES_THE_OTHER_PARTY = re.compile(r"(?i)对[方手]|[收付]款|counter|payee|payer|benefici|contra|\b(?:to|from)\b")
_BALANCES_IN_A_SAMPLE, _LONGEST_SAMPLE = 10, 1000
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
        rule = self.rule
        return sum(bool(rule.change(step) and rule.balance.of(step.start)) for step in self.agreed), -len(self.breaks)

    @cached_property
    def agreed(self) -> list[Step]:
        """With each step that reaches over a wrong balance, from the one before it to the one after."""
        over_a_break = (
            Step(first.start, first.records + second.records, second.end)
            for (first, excess), (second, back) in pairwise(self.steps)
            if excess and excess == -back and first.end is second.start
        )
        return [*(step for step, excess in self.steps if not excess), *over_a_break]


def best_fit(entries: Sequence[Entry], columns: Sequence[Column], *, may_be_misread: bool) -> Fit | None:
    """The first rows suggest a rule. Where it breaks, a rarer column or a second account may be the cause."""
    filled = {at for entry in entries[:_LONGEST_SAMPLE] for at in entry.figures}
    if not (balances := [column for column in balance_columns(columns) if column.index in filled]):
        return None
    given = (at for at, entry in enumerate(entries[:_LONGEST_SAMPLE], 1) if balances[-1].index in entry.figures)
    runs = [entries[: max([SAMPLE, *islice(given, _BALANCES_IN_A_SAMPLE)])]]
    candidates = _Candidates(entries, columns, balances)
    first = candidates.best(runs)
    if not first or not _is_convincing(first, columns, may_be_misread=may_be_misread):
        return None
    fit = Fit.of(first.rule, entries)
    if fit.breaks and entries[SAMPLE:]:
        places = {entry.line.number: at for at, entry in enumerate(entries)}
        spread = fit.breaks[:: len(fit.breaks) // _BREAKS_STUDIED + 1]
        runs += [entries[max(at - 10, 0) : at + 10] for at in (places[step.end.line.number] for step, _ in spread)]
        if (second := candidates.best(runs)) and second.rule != fit.rule:
            fit = max(fit, Fit.of(second.rule, entries), key=lambda each: each.score)
    return fit if _is_convincing(fit, columns, may_be_misread=may_be_misread) else None


def _is_convincing(fit: Fit, columns: Sequence[Column], *, may_be_misread: bool) -> bool:
    """Among small or round numbers, a few steps agree by chance."""
    agreements, breaks, rule = fit.score[0], len(fit.breaks), fit.rule
    entries, names = [each for account in fit.accounts for each in account], {each.index: each.name for each in columns}
    if agreements < _AGREEMENTS_WITHOUT_NAMES and _stands_alone(rule.balance.column, entries[:SAMPLE]):
        return False
    is_marked = any(entry.mark for entry in entries)
    goes_both_ways = len({moved > 0 for entry in entries if (moved := rule.moved([entry]))}) > 1
    goes_both_ways |= sum(bool(_NAMES_A_DIRECTION.search(name)) for name in names.values()) > 1
    is_named = all(_NAMES_A_MOVEMENT.search(names[term.column]) for term in rule.terms)
    telling = sum(is_telling(rule.change(step)) for step in fit.agreed)
    if is_named and (is_marked or (date_column(columns) and (goes_both_ways or telling))):
        wins_a_tie = is_marked or may_be_misread or any(is_telling(rule.balance.of(step.end)) for step in fit.agreed)
        return agreements + 2 * telling * may_be_misread + wins_a_tie > breaks
    if not breaks:
        return agreements > (1 if is_named and goes_both_ways else 2)
    return agreements >= max(_AGREEMENTS_WITHOUT_NAMES, 3 * breaks)


def _stands_alone(balance: int, entries: Sequence[Entry]) -> bool:
    """Whether every balance is what is left within its own row, as of an invoice after its payment."""
    columns = sorted({at for entry in entries for at in entry.figures} - {balance})[-_MOST_COLUMNS:]
    return any(
        all(each.figures.get(balance, 0) == each.figures.get(whole, 0) - each.figures.get(part, 0) for each in entries)
        for whole, part in permutations(columns, 2)
    )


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

        def explained(chosen: tuple[Term, ...]) -> tuple[int, int]:
            left = changes
            for term in chosen:
                left = list(map(sub, left, moves[term]))
            agreed = [change for each, change in zip(left, changes, strict=True) if 2 * abs(each) <= CENT]
            return len(agreed) + sum(map(bool, agreed)), -sum(abs(each) // CENT for each in left)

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
        return side_columns(self.entries[:SAMPLE], self.columns)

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
