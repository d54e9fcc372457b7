"""Checking a statement against its running balance, and against what the text around it states."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile

from bridge.cells.notes import place
from bridge.cells.numerals import side_of
from bridge.notes import Note, Phrase, Quote, cell_text, joined, listed, note, phrase
from bridge.tables.columns.column import Column
from bridge.tables.doubts import ROWS, Doubt, correct_or_accept
from bridge.tables.sheet import Sheet
from bridge.tables.statements.entries import Entry, Mark
from bridge.tables.statements.fitting import Fit
from bridge.tables.statements.rule import CENT, Step, spelled
from bridge.tables.statements.stated import Kind, Stated

_MOST_BREAKS_TOLD = 3
_MOST_LABELS_TRIED = 10
_KINDS: dict[Kind, tuple[str, str]] = {
    "opening": ("opening balance", "期初余额"),
    "closing": ("closing balance", "期末余额"),
    "movement": ("total in or out", "收支合计"),
}


@dataclass(frozen=True)
class Statement:
    sheet: Sheet
    columns: Sequence[Column]
    entries: Sequence[Entry]
    fit: Fit
    stated: Sequence[Stated]

    def with_mislabelled_records(self) -> "Statement":
        """New Balance is also a shop. A row that moves the balance is a record, whatever it is called."""
        best, rule = self, self.fit.rule
        suspects = (each for each in self.entries if each.mark and (self.fit.breaks or each.mark == "opening"))
        for label in islice(dict.fromkeys(each.label for each in suspects if rule.moved([each])), _MOST_LABELS_TRIED):
            entries = [replace(each, label="") if each.label == label else each for each in best.entries]
            if (fit := Fit.of(rule, entries)).score > best.fit.score and len(fit.breaks) <= len(best.fit.breaks):
                best = replace(self, entries=entries, fit=fit)
        return best

    def without(self, rows: Collection[int]) -> "Statement":
        """Those that have turned out to be totals."""
        entries = [entry for entry in self.entries if entry.mark or entry.line.number not in rows]
        if len(entries) == len(self.entries):
            return self
        return replace(self, entries=entries, fit=Fit.of(self.fit.rule, entries))

    @cached_property
    def marks(self) -> dict[int, Mark]:
        """The rows that their labels show to be no records."""
        kept = self.sheet.choices.keep_rows
        return {each.line.number: each.mark for each in self.entries if each.mark and each.line.number not in kept}

    @cached_property
    def proven_rows(self) -> list[int]:
        """The records that moved the balance just as they should."""
        records = (entry for step in self.fit.agreed for entry in step.records)
        return [entry.line.number for entry in records if self.fit.rule.moved([entry])]

    def negative_sides(self) -> dict[int, str]:
        """By column, which of CR and DR is a minus: the one that lowers the balance, or that only some cells have."""
        rule, found = self.fit.rule, {}
        sides = {
            term: {side_of(str(entry.cell(term.column))) for entry in self.entries if entry.figures.get(term.column)}
            for term in (rule.balance, *rule.terms)
        }
        for term, own in sides.items():
            goes_both_ways = own >= {"CR", "DR"} or (own == {"DR"} and "CR" in sides[rule.balance] and len(sides) == 2)
            if goes_both_ways and sides[rule.balance] != {"DR"}:  # That may be an overdraft or an asset.
                found[term.column] = "DR" if term.sign > 0 else "CR"
            elif own in ({"", "CR"}, {"", "DR"}):
                found[term.column] = max(own)
        return found

    def confirmed_cells(self) -> set[tuple[int, int]]:
        """By row and column from 0, those that arithmetic bears out."""
        rule, agreed = self.fit.rule, [step for step, excess in self.fit.steps if not excess]
        records = [entry for step in agreed for entry in step.records]
        balances = [entry for step in agreed for entry in (step.start, step.end)]
        for kind, figure, used in self._figures:
            if any(each.kind == kind and each.size == abs(figure) for each in self.stated):
                records += used
                balances += used if kind != "movement" else ()
        cells = {(entry.line.number, term.column) for entry in records for term in rule.terms if term.of(entry)}
        return cells | {(entry.line.number, rule.balance.column) for entry in balances}

    def findings(self) -> tuple[list[Note], list[Doubt]]:
        breaks, differences = self._breaks(), list(filter(None, map(self._difference, _KINDS)))
        if not (breaks or differences):
            return [Note("balance", "check", self._agreement()), *self._signs()], []
        told = [*map(self._break, breaks[:_MOST_BREAKS_TOLD]), *differences]
        if rest := len(breaks[_MOST_BREAKS_TOLD:]):
            told.append(phrase("It breaks in {rest:more place}.", "另有 {rest:,} 处对不上。", rest=rest))
        # Between two balances that agree, a total that differs is of something else, such as deposits without interest.
        is_complete = not breaks and {"opening", "closing"} <= set(self._agreed)
        is_settled = is_complete or self.sheet.choices.takes_as_is(self._balance.name)
        may_be_misread = self.sheet.provenance and self.sheet.provenance.is_laid_out and not is_settled
        doubts = [self._doubt(joined(told))] if may_be_misread else []
        return [Note("balance", "warning", joined(told)), *self._signs()], doubts

    def _signs(self) -> Iterator[Note]:
        choices = self.sheet.choices
        for column in self.columns:
            if not choices.negative and column.negative and column.index in dict(choices.negative_sides):
                en, zh = "In “{name}”, {side} was read as a minus.", "“{name}”列的 {side} 按负数计。"
                yield note("sides", en, zh, name=column.name, side=column.negative)

    @property
    def _balance(self) -> Column:
        return next(column for column in self.columns if column.index == self.fit.rule.balance.column)

    def _breaks(self) -> list[tuple[Step, int]]:
        """Not those at a row that was skipped as asked, nor the cents by which a schedule's rounded figures differ."""
        skipped, provenance = self.sheet.choices.skip_rows, self.sheet.provenance
        is_rounded = sum(abs(excess) <= CENT for _, excess in self.fit.breaks) > 1
        slack = CENT if is_rounded and not (provenance and provenance.is_recognized) else 0
        return [
            (step, excess)
            for step, excess in self.fit.breaks
            if abs(excess) > slack
            and not any((row - step.start.line.number) * (row - step.end.line.number) < 0 for row in skipped)
        ]

    @cached_property
    def _figures(self) -> list[tuple[Kind, int, list[Entry]]]:
        """What the rows come to, with the rows that each figure rests on."""
        return [figure for account in self.fit.accounts if self.stated for figure in self._figures_of(account)]

    def _figures_of(self, account: Sequence[Entry]) -> Iterator[tuple[Kind, int, list[Entry]]]:
        rule = self.fit.rule
        if not (steps := list(rule.steps(account))):
            return
        first, last, records = steps[0].start, steps[-1].end, [entry for entry in account if not entry.mark]
        head = [each for each in (*takewhile(lambda each: each is not first, account), first) if not each.mark]
        tail = [each for each in takewhile(lambda each: each is not last, account[::-1]) if not each.mark]
        yield "opening", rule.balance.of(first) - rule.moved(head), head
        yield "closing", rule.balance.of(last) + rule.moved(tail), tail
        for sign in (1, -1):
            one_way = [each for each in records if rule.moved([each]) * sign > 0]
            yield "movement", rule.moved(one_way), one_way
        for term in rule.terms if rule.terms[1:] else ():  # A reversal stays in its column, with a minus.
            yield "movement", sum(map(term.of, records)), []

    @cached_property
    def _agreed(self) -> dict[Kind, set[str]]:
        agreed: dict[Kind, set[str]] = {}
        for each in self.stated:
            if any(kind == each.kind and 2 * abs(abs(figure) - each.size) <= CENT for kind, figure, _ in self._figures):
                agreed.setdefault(each.kind, set()).add(each.text)
        return agreed

    def _difference(self, kind: Kind) -> Phrase | None:
        """The text may state other accounts' figures too, so it is enough that some agree."""
        stated = {each.text for each in self.stated if each.kind == kind and not each.is_unsure}
        agreed, figures = self._agreed.get(kind, set()), [figure for of, figure, _ in self._figures if of == kind]
        if not stated - agreed or len(agreed) >= (2 if kind == "movement" else 1) or self._has_several_accounts:
            return None
        return phrase(
            "The stated {what} is {stated}, but the rows give {figures}.",
            "文中的{what}是 {stated}，但按各行算出的是 {figures}。",
            what=phrase(*_KINDS[kind]),
            stated=listed(cell_text(text, self._balance.name) for text in sorted(stated - agreed)),
            figures=listed(self._spelled(abs(figure)) for figure in figures[:2]),
        )

    @property
    def _has_several_accounts(self) -> bool:
        return len(self.fit.accounts) > 1 or list(self.marks.values()).count("opening") > 1

    def _agreement(self) -> Phrase:
        told = phrase(
            "Checked: each balance in “{name}” follows from the one before. Closing balance: {closing}.",
            "已核对：“{name}”列逐笔相符。期末余额：{closing}。",
            name=self._balance.name,
            closing=listed(self._closing_balances()),
        )
        if not (agreed := [phrase(*words) for kind, words in _KINDS.items() if kind in self._agreed]):
            return told
        en, zh = "{told} The rows agree with the stated {what}.", "{told}与文中的{what}一致。"
        return phrase(en, zh, told=told, what=joined(agreed, " and ", "、"))

    def _closing_balances(self) -> Iterator[Quote]:
        """Of each account. One with a side, such as DR, is given as it is written."""
        column, rule = self._balance, self.fit.rule
        for account in self.fit.accounts:
            steps = list(rule.steps(account))
            ends = [
                step.end
                for step, after in zip(steps, [*steps[1:], None], strict=False)
                if not after or after.start.mark == "opening"
            ]
            for entry in ends:
                cell = entry.cell(column.index)
                has_side = isinstance(cell, str) and cell[-1].isalpha()
                yield cell_text(str(cell), column.name) if has_side else self._spelled(entry.figures[column.index])

    def _break(self, found: tuple[Step, int]) -> Phrase:
        (step, excess), column = found, self._balance
        written = step.end.figures[column.index]
        sign = -1 if self.fit.rule.balance.of(step.end) != written else 1
        return phrase(
            "The running balance breaks at {cell}: “{name}” is {written}, but the rows give {due}.",
            "余额在 {cell} 对不上：“{name}”是 {written}，但按上一笔余额和发生额应为 {due}。",
            cell=place(step.end.line.number, column.index),
            name=column.name,
            written=self._spelled(written),
            due=self._spelled(written - sign * excess),
        )

    def _doubt(self, told: Phrase) -> Doubt:
        en, zh = "{told} A row may have been misread or lost.", "{told}可能有一行读错或漏读。"
        remedies = correct_or_accept(self._balance.name)
        # A column whose only figure was misread is in no term.
        at_breaks = {at for step, _ in self.fit.breaks for entry in step.records for at in entry.figures}
        moved = {term.column for term in self.fit.rule.terms} | (at_breaks - {self._balance.index})
        names = [column.name for column in self.columns if column.index in moved]
        return Doubt("broken_balance", phrase(en, zh, told=told), remedies, (*names, ROWS), ("counted", "calculated"))

    def _spelled(self, amount: int) -> Quote:
        return spelled(amount, self._balance.name)
