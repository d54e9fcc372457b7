"""A table's rows, reduced to what tells a total from a record: their amounts, their other fields and their marks."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import time, timedelta
from decimal import Decimal
from math import isfinite
from typing import Literal

from bridge.cells.address import Area
from bridge.cells.recognition import kind_of
from bridge.cells.values import Cell
from bridge.formulas.tokens import Token, calls_in, tokens_of
from bridge.notes import Note
from bridge.tables.blocks import Line
from bridge.tables.columns.column import Column
from bridge.tables.doubts import Doubt
from bridge.tables.layout.row_labels import Label, label_of
from bridge.tables.sheet import Structure

MILLIONTHS = 10**6
Amounts = Mapping[int, int]
"""By column from 0, in millionths, so that running sums are exact."""
Formula = Literal["sum", "statistic", "link"]
"""It adds cells of its own column, or works something else out from them, or is a copy of one."""

_NUMBERS_THE_ROWS = re.compile(
    r"(?i)(?:[号號]|[行序]次|[代编]码|科目|年份|年度|月份|(?<![a-z])(?:id|no|ref|code|year|month|s/?n)|^#)\.?$"
)
NAMES_A_BALANCE = re.compile(r"(?i)[余餘] ?[额額]|[结結] ?[余餘存]|balance|\bbal\b|saldo|solde")
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,12}(?:\.[0-9]{1,2})?")
_LARGE = 10**8
_MOSTLY = 2 / 3

STALE_TOTAL = "stale_total"
RECONCILED = "reconciled"

Role = Literal["record", "total", "statistic", "parent", "part", "doubtful"]
"""A parent is the sum of rows that are listed too, and a part is counted in another row already."""


@dataclass(slots=True)
class Row:
    line: Line
    amounts: Amounts
    fields: dict[int, Cell]
    """What else it holds: texts, dates and running numbers."""
    count: int = 1
    """In a long table, plain records that follow each other are one Row, with their sums."""
    is_named_a_total: bool = False
    label: Label | None = None
    label_text: str = ""
    own_fields: int = 0
    """Those that are neither its label nor a repeat of what stands above."""
    own_texts: int = 0
    """Of those, the texts. A date or a running number is put on totals too."""
    formulas: dict[int, Formula] = field(default_factory=dict)

    @property
    def number(self) -> int:
        return self.line.number

    @property
    def main_column(self) -> int:
        return max(self.amounts, key=lambda at: abs(self.amounts[at]))


class RowMaker:
    def __init__(self, columns: Sequence[Column], structure: Structure) -> None:
        self._structure = structure
        self.amount_columns = {column.index: column for column in columns if _holds_amounts(column)}
        self.field_columns = [column.index for column in columns if column.index not in self.amount_columns]

    def rows(self, lines: Iterable[Line | Row], named_totals: Sequence[Line]) -> list[Row]:
        rows = [each if isinstance(each, Row) else self.row(each) for each in lines]
        for line in named_totals:
            rows.append(row := self.row(line))
            row.is_named_a_total = True
        rows.sort(key=lambda row: row.number)
        _read_labels(rows)
        self._read_formulas(rows)
        return rows

    def row(self, line: Line) -> Row:
        amounts, fields = {}, {}
        for at, cell in line.filled.items():
            if at in self.amount_columns and (amount := self.amount(at, cell)) is not None:
                amounts[at] = amount
            elif (at not in self.amount_columns or _is_label(cell)) and str(cell).strip("-–—/"):
                fields[at] = cell
        return Row(line, amounts, fields)

    def amount(self, at: int, cell: Cell) -> int | None:
        column = self.amount_columns[at]
        is_plain = isinstance(cell, str) and not column.rescales and _PLAIN_NUMBER.fullmatch(cell)
        match value := float(str(cell)) if is_plain else column.convert(cell):
            case bool():
                return None
            case int() | float() | Decimal() if isfinite(value):
                # Through its shortest spelling, since a large float times a million is no longer exact.
                return round(value * MILLIONTHS if -_LARGE < value < _LARGE else Decimal(str(value)) * MILLIONTHS)
            case timedelta():
                return round(value.total_seconds() * MILLIONTHS)
            case time():
                return (value.hour * 3600 + value.minute * 60 + value.second) * MILLIONTHS
        return None

    def _read_formulas(self, rows: Sequence[Row]) -> None:
        """One that most of its column has, such as a moving average, belongs to the records."""
        if not self._structure.summaries:
            return
        filled = add_up(dict.fromkeys(row.line.filled, row.count) for row in rows)
        found = [(row, at, formula) for row in rows for at, formula in self._formulas_in(row)]
        times = Counter((at, formula) for _, at, formula in found)
        for row, at, formula in found:
            if times[at, formula] <= max(filled[at] * _MOSTLY, 1):
                row.formulas[at] = formula

    def _formulas_in(self, row: Row) -> Iterator[tuple[int, Formula]]:
        for at, text in self._structure.summaries.get(row.number, {}).items():
            if at in self.amount_columns and (formula := _formula(text, row.number, at + 1)):
                yield at, formula


def _holds_amounts(column: Column) -> bool:
    return column.kind in ("number", "time", "duration") and not _NUMBERS_THE_ROWS.search(column.name)


def balance_columns(columns: Sequence[Column]) -> list[Column]:
    """Those that may hold a running balance. One that is mostly overdrawn, as in 20.00 OD, has passed for text."""
    return [column for column in columns if column.kind in ("number", "text") and NAMES_A_BALANCE.search(column.name)]


def _is_label(cell: Cell) -> bool:
    return isinstance(cell, str) and label_of(cell) is not None


def _read_labels(rows: Sequence[Row]) -> None:
    above: dict[int, Cell] = {}
    for row in rows:
        for at, cell in row.fields.items():
            if not row.label and isinstance(cell, str) and (label := label_of(cell)):
                row.label, row.label_text = label, cell
                # After another field and its amounts, a label belongs to a table beside this one.
                if any(min(row.fields) < each < at for each in row.amounts):
                    row.own_texts += 1
            elif cell not in (above.get(at), row.label_text):
                row.own_fields += 1
                if kind_of(cell) == "text":
                    row.own_texts += 1
        above |= row.fields


def _formula(text: str, row: int, column: int) -> Formula | None:
    tokens = tokens_of(text)
    areas = [Area.parse(token.text) for token in tokens if token.kind == "area" and not token.prefix]
    own = [area for area in areas if area.left == area.right == column and not area.holds(row, column)]
    cells = sum(area.height for area in own)
    if _only_adds(tokens) and len(own) == len(areas):
        return "sum" if cells != 1 or "(" in text else "link"
    return "statistic" if cells > 1 else None


def _only_adds(tokens: Sequence[Token]) -> bool:
    """Cells of its own sheet, by +, SUM or SUBTOTAL, and perhaps rounded."""
    for token, calls in calls_in(tokens):
        if token.kind == "number":
            call = calls[-1] if calls else None
            fits = call == ("ROUND", 1) or (call == ("SUBTOTAL", 0) and token.text in ("9", "109"))
        elif token.kind == "function":
            fits = token.function in ("SUM", "SUBTOTAL", "ROUND")
        else:
            fits = token.kind in ("area", "table", "space") or token.text in ("+", ",", "(", ")", ":")
        if token.prefix or not fits:
            return False
    return True


def add_up(parts: Iterable[Amounts]) -> Counter[int]:
    sums: Counter[int] = Counter()
    for amounts in parts:
        sums.update(amounts)
    return sums


def is_same(total: int, added: int) -> bool:
    """Whether a total equals a sum, allowing for its having been rounded to the cent."""
    return abs(total - added) <= min(MILLIONTHS // 200, abs(total) // 1000)


def agreeing(row: Row, sums: Amounts) -> frozenset[int]:
    """The columns in which the row holds these sums. Zeros prove nothing."""
    return frozenset(at for at, amount in row.amounts.items() if amount and is_same(amount, sums.get(at, 0)))


def adds_up(row: Row, sums: Amounts) -> bool:
    """Whether the row is the total of these sums. Some columns, such as a price or a balance, need not agree."""
    same = agreeing(row, sums)
    return bool(same) and (row.main_column in same or 2 * len(same) > sum(map(bool, row.amounts.values())))


def is_telling(amount: int) -> bool:
    """Whether it has too many digits to equal a sum by chance."""
    return len(str(abs(amount)).rstrip("0")) >= 4


@dataclass
class TotalsFindings:
    left_out: dict[int, Role] = field(default_factory=dict)
    notes: dict[str, list[Note]] = field(default_factory=dict)
    """By column."""
    doubts: list[Doubt] = field(default_factory=list)
    labels: dict[str, dict[str, Role]] = field(default_factory=dict)
    """By column, the texts that only rows which were left out have."""
    table_notes: list[Note] = field(default_factory=list)
    unsure: Collection[tuple[int, int]] = ()
    negative_sides: Mapping[int, str] = field(default_factory=dict)
    """By column, which of CR and DR a running balance shows to be a minus."""
