"""Columns with an ordinary heading whose amounts come from a private column: as copies, by formula, or by a tool."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from bridge.cells.address import column_letters
from bridge.privacy.files.columns import Decision
from bridge.privacy.files.sheets import ANY_COLUMN, FileFindings, Layout
from bridge.privacy.store import PrivacyStore

_SHARE_OF_A_COPY = 0.8
_MANY = 8
_FEWEST_TELLING_HEADINGS = 3


class DerivedColumns:
    def __init__(self, store: PrivacyStore) -> None:
        self._store, self._saved = store, store.derived_columns()
        self._private_amounts: set[str] = set()

    def learn(self, findings: FileFindings) -> None:
        for layout in findings.layouts.values():
            self._private_amounts.update(*(layout.amounts.get(at, ()) for at in layout.marked))

    def remember(self, headings: Iterable[str], private: Iterable[str]) -> None:
        """A table is known by its headings, which outlast a rename, a move, a split and the chat."""
        table = frozenset(map(str.lower, headings))
        for heading in map(str.lower, private):
            if (table, heading) not in self._saved:
                self._store.add_derived_column(table, heading)
                self._saved.add((table, heading))

    def remember_in(self, layout: Layout, columns: Iterable[int]) -> None:
        self.remember(_identity_of(layout), (layout.names[at] for at in columns if at in layout.names))

    def layouts_of(self, findings: FileFindings) -> dict[str | None, Layout]:
        layouts = {name: self.applied_to(layout) for name, layout in findings.layouts.items()}
        while fresh := list(_calculated_from_private(findings, layouts)):
            for name, at in fresh:
                layouts[name] = _with_private(layouts[name], [at])
                self._private_amounts.update(layouts[name].amounts.get(at, ()))
        return layouts

    def applied_to(self, layout: Layout) -> Layout:
        names = _identity_of(layout)
        saved = {heading for table, heading in self._saved if _is_that_table(table, names)}
        found = (at for at, name in layout.names.items() if name.lower() in saved or self._is_a_copy(layout, at))
        return _with_private(layout, [at for at in found if _may_become_private(layout, at)])

    def _is_a_copy(self, layout: Layout, at: int) -> bool:
        amounts = layout.amounts.get(at, set())
        shared = amounts & self._private_amounts
        # Any list may have a few round figures in common with a payroll.
        large = [amount for amount in shared if len(amount) > 2]
        is_telling = len(large) >= _MANY or any(len(amount.rstrip("0")) > 2 for amount in large)
        return is_telling and len(shared) >= _SHARE_OF_A_COPY * len(amounts)


def _identity_of(layout: Layout) -> set[str]:
    """Its headings. Letters would fit every table without a header, so then its sheet's name is among them."""
    has_header = any(name != column_letters(at + 1) for at, name in layout.names.items())
    return {name.lower() for name in (*layout.names.values(), *([] if has_header else [f"#{layout.sheet}"]))}


def _is_that_table(saved: frozenset[str], names: set[str]) -> bool:
    """It may have gained columns since. But many a table has a 部门 and a 合计."""
    return saved <= names if len(saved) >= _FEWEST_TELLING_HEADINGS else saved == names


def _calculated_from_private(
    findings: FileFindings, layouts: dict[str | None, Layout]
) -> Iterator[tuple[str | None, int]]:
    amounts = {(name, at) for name, layout in layouts.items() for at in layout.marked if at in layout.amounts}
    for (name, at), sources in findings.formula_sources.items():
        reads_amounts = sources & amounts or (amounts and ANY_COLUMN in sources)
        if name in layouts and _may_become_private(layouts[name], at) and reads_amounts:
            yield name, at


def _may_become_private(layout: Layout, at: int) -> bool:
    decision = layout.decisions.get(at)
    return decision is None or (decision.kind != "VALUE" and decision.reason != "chosen")


def _with_private(layout: Layout, columns: Iterable[int]) -> Layout:
    return replace(layout, decisions=layout.decisions | dict.fromkeys(columns, Decision("VALUE", "derived")))
