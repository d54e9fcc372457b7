"""What becomes of a reference such as Orders[Amount] when its table loses columns or its totals, or is deleted."""

from collections.abc import Sequence
from typing import NamedTuple

from bridge.formulas.names import ExcelTable, in_brackets, items_in
from bridge.formulas.relocation import BROKEN_REFERENCE
from bridge.formulas.tokens import Token

_BROKEN = Token("error", BROKEN_REFERENCE)
_MARKS = ("#All", "#Headers", "#Data", "#Totals", "#This Row")


class TableRemains(NamedTuple):
    table: ExcelTable
    columns: list[str]
    """Those that are left."""
    has_totals: bool

    @property
    def is_whole(self) -> bool:
        return (self.columns, self.has_totals) == (self.table.columns, self.table.has_totals)


def with_what_remains(token: Token, tables: Sequence[TableRemains], *, is_on_their_sheet: bool) -> Token:
    """Within a table its name may be left out. Then any table of the sheet that has those columns may be meant."""
    name, bracket, rest = token.text.partition("[")
    if token.is_external or not (name or is_on_their_sheet):
        return token
    marks, columns = items_in(bracket + rest)
    outcomes = [
        _outcome(token, remains, marks, columns)
        for remains in tables
        if name.lower() in ("", remains.table.name.lower())
        and set(columns) <= set(map(str.lower, remains.table.columns))
    ]
    return token if token in outcomes or not outcomes else outcomes[0]


def _outcome(token: Token, remains: TableRemains, marks: set[str], named: list[str]) -> Token:
    """A span of columns shrinks to what is left of it."""
    every = remains.table.columns
    places = [at for at, column in enumerate(every) if column.lower() in named] or [0, len(every) - 1]
    spanned = every[places[0] : places[-1] + 1]
    left = [column for column in spanned if column in remains.columns]
    if not left or (marks == {"#totals"} and remains.table.has_totals and not remains.has_totals):
        return _BROKEN
    if not named or (left[0], left[-1]) == (spanned[0], spanned[-1]):
        return token
    items = [
        *(f"[{mark}]" for mark in _MARKS if mark.lower() in marks),
        f"{in_brackets(left[0])}:{in_brackets(left[-1])}",
    ]
    return token._replace(text=f"{token.text.partition('[')[0]}[{','.join(items)}]")
