"""A statement's rows, reduced to their figures, their day and what their labels say."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import Literal

from bridge.cells.values import Cell
from bridge.passages.text import UNSURE
from bridge.tables.blocks import Line
from bridge.tables.columns.column import Column
from bridge.tables.columns.tally import NAMES_A_DATE
from bridge.tables.sheet import Structure
from bridge.tables.totals.rows import RowMaker, balance_columns

Mark = Literal["opening", "closing", "carried", "sum"]

_BALANCE = "(?:余额|餘額|结余|结存)"
OPENING = (
    rf"(?:[期年月]初|上[期月年]末?|起始|初始){_BALANCE}|上[期月年]结转"
    r"|\b(?:opening|beginning|starting|start|previous|initial) (?:ledger )?balance"
    r"|anfangssaldo|alter (?:saldo|kontostand)|solde initial|saldo inicial"
)
CLOSING = (
    rf"(?:[期年月]末|本[期月年]末?){_BALANCE}|结转下[期月年]|\b(?:closing|ending|end|new|final) (?:ledger )?balance"
    r"|endsaldo|neuer (?:saldo|kontostand)|solde final|saldo final"
)
_MARKS: dict[Mark, str] = {
    "opening": rf"{OPENING}|期初|年初",
    "closing": rf"{CLOSING}|期末",
    "carried": (
        r"[过转接承][次下前上]页|承前|balance (?:forward|(?:as )?(?:at|on)|as of)|übertrag"
        r"|(?:balance )?(?:(?:carried|brought) (?:forward|down)|[bc]/[fd](?:wd)?)"
    ),
    "sum": r"(?:[本当][页日月季年期]度?|[日月年])(?:发生额?)?[合小累总]计|累计|(?:page|daily|monthly) totals?",
}
_ANY_MARK = "|".join(f"(?P<{mark}>{words})" for mark, words in _MARKS.items())
_MARKED = re.compile(rf"(?i)(?:{_ANY_MARK})(?:余额)?(?:\W.{{0,30}})?")
_SPACED_OUT = re.compile(r"(?<=[一-鿿])\s+(?=[一-鿿])")
_WITH_A_SIDE = re.compile(r"(?i)(.*\d\W*?) ?(CR?|DR?|OD|借|贷)")


@dataclass(frozen=True, slots=True)
class Entry:
    line: Line
    figures: dict[int, int]
    """By column from 0, in millionths."""
    day: Cell
    label: str
    """The cell that calls it something other than a record, if any does."""

    @property
    def mark(self) -> Mark | None:
        return _mark_of(self.label) if self.label else None

    @property
    def is_a_balance(self) -> bool:
        """What is brought forward may also be a sum of earlier pages."""
        return self.mark in ("opening", "closing") or "balance" in self.label.lower()

    def cell(self, at: int) -> Cell:
        return _cell(self.line, at)


def entries_of(lines: Iterable[Line], columns: Sequence[Column]) -> list[Entry]:
    """A day that is written once holds for the rows under it."""
    balances, rows, dates = balance_columns(columns), list(lines), date_column(columns)
    maker = RowMaker([replace(each, kind="number") if each in balances else each for each in columns], Structure())
    figures = {at: list(_figures(rows, at, maker)) for at in maker.amount_columns}
    texts = {cell for line in rows for cell in line.cells if isinstance(cell, str) and not cell[:1].isdecimal()}
    labels = set(filter(_mark_of, texts))
    entries = []
    day: Cell = ""
    for number, line in enumerate(rows):
        if dates and (written := _cell(line, dates.index)) != "":
            day = dates.convert(written)
        own = {at: figure for at, column in figures.items() if (figure := column[number]) is not None}
        label = str(next(filter(labels.__contains__, line.cells), ""))
        entries.append(Entry(line, own, day.date() if isinstance(day, datetime) else day, label))
    return entries


def date_column(columns: Sequence[Column]) -> Column | None:
    return next((each for each in columns if each.kind in ("date", "datetime") or NAMES_A_DATE.search(each.name)), None)


@lru_cache(maxsize=256)
def _mark_of(text: str) -> Mark | None:
    found = _MARKED.fullmatch(_SPACED_OUT.sub("", " ".join(text.split())))
    return next(mark for mark in _MARKS if found[mark]) if found else None


def _figures(lines: Sequence[Line], at: int, maker: RowMaker) -> Iterator[int | None]:
    """Where some cells end in DR, those are the negative ones. Or else those that end in CR are, unless all do."""
    cells = [cell.replace(UNSURE, "") if isinstance(cell := _cell(line, at), str) else cell for line in lines]
    lettered = (cell for cell in cells if isinstance(cell, str) and cell[-1:].isalpha())
    sided: dict[Cell, re.Match[str]] = {cell: found for cell in lettered if (found := _WITH_A_SIDE.fullmatch(cell))}
    amounts = [None if cell == "" else maker.amount(at, sided[cell][1] if cell in sided else cell) for cell in cells]
    negative = {cell for cell, found in sided.items() if found[2][0] in "DdOo借"}
    if not negative and any(amount and cell not in sided for cell, amount in zip(cells, amounts, strict=True)):
        negative = set(sided)
    for cell, amount in zip(cells, amounts, strict=True):
        yield -amount if amount and cell in negative else amount


def _cell(line: Line, at: int) -> Cell:
    return line.cells[at] if at < len(line.cells) else ""
