"""What has been seen in a column, in memory that does not grow with the number of rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, filterfalse, islice
from typing import Any, NamedTuple

from bridge.cells.dates import day_of, lacks_year, read_compact_date
from bridge.cells.display import displayed
from bridge.cells.numerals import side_of, unit_of
from bridge.cells.recognition import CODE, MAY_BE_A_VALUE, recognise
from bridge.cells.units import Unit
from bridge.cells.values import EXACT_DIGITS, KINDS, Cell, Kind, Percent, as_text, family
from bridge.tables.blocks import BlockColumn
from bridge.tables.columns.column import written_unit

EXAMPLES = 5
_FEW_TEXTS = 500
_MOST_DAYS = 1000

_PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_LONG_INTEGER = re.compile(rf"[1-9][0-9]{{5,{EXACT_DIGITS - 1}}}")
_POINT_ZERO = re.compile(r"(?:0|[1-9][0-9]{0,14})\.0")  # How scripts write a whole number in a column with gaps.
_SHORTENED = re.compile(r"[1-9](?:[.,][0-9]{1,5})?E\+[12][0-9]")  # How Excel saves a long id to a CSV file.
_NO_VALUE = re.compile(
    r"[-–—/?.]+|n\.?/?a\.?|null|none|nan|nil|tbd|absent|无|暂无|空|缺|[缺免缓]考|请假|待定|未知", re.I
)
_SURE_DATE = r"[12][0-9]{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])"
# All texts of one spelling must mean the same sort of thing. So 1.234, the 30th of a month and midnight are left out.
_COMMON_SPELLINGS = (
    re.compile(r"-?(?:0|[1-9][0-9]{0,4})"),
    re.compile(r"(?:0|[1-9][0-9]{0,4})\.0"),
    re.compile(rf"{_LONG_INTEGER.pattern}\.0"),
    re.compile(r"-?(?:0|[1-9][0-9]{0,20})\.(?!0$)(?:[0-9]{1,2}|[0-9]{4,20})"),
    _LONG_INTEGER,
    re.compile(_SURE_DATE),
    re.compile(rf"{_SURE_DATE}[ T](?!00:00:00)(?:[01][0-9]|2[0-3])(?::[0-5][0-9]){{2}}"),
    re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3}){1,5}\.[0-9]{1,2}"),
    CODE,
    re.compile(rf"(?is)(?!{MAY_BE_A_VALUE.pattern}|(?:{_NO_VALUE.pattern})$).+"),
)
NAMES_A_DATE = re.compile(r"(?i)date|day$|日期|日$|时间")
_COMPACT_DATE_LIKE = re.compile(r"(?:19|20)\d{6}(?:\d{6})?(?:\.0)?$")


_SEVERAL_TIMES = re.compile(r"\d{1,2}:\d\d(?::\d\d)?\D.*\d:\d\d.*|\d+:\d", re.DOTALL)  # Or a ratio such as 2:1.
_SECTION = re.compile(r"[1-9][0-9]?\.[1-9]0")


class Example(NamedTuple):
    row: int
    text: str


@dataclass
class Tally:
    name: str
    kinds: Counter[Kind] = field(default_factory=Counter)
    examples: dict[Kind, list[str]] = field(default_factory=dict)
    conventions: dict[Kind, dict[frozenset[str], str]] = field(default_factory=dict)
    """By family: each set of conventions that could read some cell, with that cell."""
    ambiguous: dict[Kind, Example] = field(default_factory=dict)
    respelled: dict[Kind, str] = field(default_factory=dict)
    plain_number: str | None = None
    """An example of a number in text that needed no respelling."""
    units: dict[Unit | None, Example] = field(default_factory=dict)
    """Those of its numbers, where None stands for a bare one."""
    format_units: set[Unit] = field(default_factory=set)
    sides: set[str] = field(default_factory=set)
    """CR and DR, where an empty one stands for a number with neither."""
    percent_text: Example | None = None
    percent: Percent | None = None
    placeholders: int = 0
    codes: int = 0
    long_integers: int = 0
    decimals: int = 0
    """Numbers in text with more to them than digits: a fraction, separators or a unit."""
    point_zeros: int = 0
    """Those of the decimals that are whole, such as 1001.0."""
    overlong: bool = False
    shortened: Example | None = None
    dashed: int = 0
    """Whole numbers that end in a dash, which is a minus or else part of a code."""
    has_sections: bool = False
    """Both 1.1 and 1.10, which as numbers would be the same."""
    odd_times: int = 0
    yearless: int = 0
    days: tuple[date, date] | None = None
    """The first and the last."""
    early_days: set[date] | None = field(default_factory=set)
    """A workbook's real dates, until one is past the 12th of its month."""
    late_days: set[date] = field(default_factory=set)
    """Some that are text in day or month order, and past the 12th."""
    _cells: Sequence[Cell] = ()
    _rows: Sequence[int] = ()

    def add(self, block_column: BlockColumn, rows: Sequence[int]) -> None:
        """The common spellings are sifted out in bulk, since a file may hold millions of cells."""
        if NAMES_A_DATE.search(self.name):
            written = (map(str, block_column.distinct.get(each, ())) for each in (str, int, float))
            if any(map(_COMPACT_DATE_LIKE.match, chain(*written))):
                block_column = BlockColumn([self._as_compact_date(cell) for cell in block_column.cells])
        self._cells, self._rows = block_column.cells, rows
        if len(block_column.texts) < _FEW_TEXTS:
            self.has_sections |= any(
                text[:-1] in block_column.texts for text in filter(_SECTION.fullmatch, block_column.texts)
            )
        for cell_type, cells in block_column.distinct.items():
            if cell_type is not str:
                self._add_typed(cell_type, cells)
        unsorted = list(block_column.texts)
        # A column's first text is the best guess at how the rest are spelled.
        for spelling in sorted(_COMMON_SPELLINGS, key=lambda each: not (unsorted and each.fullmatch(unsorted[0]))):
            unsorted = self._sift(unsorted, spelling, block_column.texts)
        for text in unsorted:
            self._add_text(text, block_column.texts[text])

    def _as_compact_date(self, cell: Cell) -> Cell:
        if isinstance(cell, str | int | float) and (day := read_compact_date(as_text(cell))):
            self.respelled.setdefault("date", as_text(cell))
            return day
        return cell

    def _add_typed(self, cell_type: type, cells: Counter[Any]) -> None:
        self.kinds[KINDS[cell_type]] += cells.total()
        for cell in islice(cells, EXAMPLES):
            self._keep_example(KINDS[cell_type], as_text(cell))
        first = next(iter(cells))
        if issubclass(cell_type, Percent):
            self.percent = self.percent or first
        elif KINDS[cell_type] == "number":
            self.overlong |= issubclass(cell_type, float) and max(cells) >= 10**EXACT_DIGITS
            self.sides.add("")
            self._add_unit(first)
        elif issubclass(cell_type, date):
            self._add_days(min(cells, key=date.toordinal), max(cells, key=date.toordinal))
            if self.early_days is not None and all(day.day <= 12 for day in cells):
                self.early_days.update(map(day_of, cells))
            else:
                self.early_days = None

    def _add_unit(self, number: Cell) -> None:
        unit = written_unit(number)
        if unit not in self.units:
            self.units[unit] = self._example(number)
        if unit and not isinstance(number, str):
            self.format_units.add(unit)

    def _add_days(self, *moments: date) -> None:
        days = [*map(day_of, moments), *(self.days or ())]
        self.days = min(days), max(days)

    def _example(self, cell: Cell) -> Example:
        row = next(
            row for row, each in zip(self._rows, self._cells, strict=True) if type(each) is type(cell) and each == cell
        )
        return Example(row, displayed(cell) or as_text(cell))

    def _sift(self, texts: list[str], spelling: re.Pattern[str], counts: Counter[str]) -> list[str]:
        """Count all texts of one spelling as if they were the first, and return the others."""
        alike = list(filter(spelling.fullmatch, texts))
        if not alike:
            return texts
        times = counts.total() if len(alike) == len(counts) else sum(map(counts.__getitem__, alike))
        kind = self._add_text(alike[0], times)
        if family(kind) == "date":
            self._add_days(*(date.fromisoformat(text[:10]) for text in (min(alike), max(alike))))
        for text in alike[:EXAMPLES]:
            self._keep_example(kind, text)
        return list(filterfalse(set(alike).__contains__, texts)) if len(alike) < len(texts) else []

    def _add_text(self, text: str, times: int) -> Kind:
        meaning = recognise(text)
        kind = meaning.kind if meaning else "text"
        self.kinds[kind] += times
        self._keep_example(kind, text)
        if meaning is None:
            if _NO_VALUE.fullmatch(text):
                self.placeholders += times
            if CODE.fullmatch(text):
                self.codes += times
            if _SEVERAL_TIMES.fullmatch(text):
                self.odd_times += times
            if lacks_year(text):
                self.yearless += times
            return kind
        group = family(kind)
        self.conventions.setdefault(group, {}).setdefault(frozenset(meaning.readings), text)
        if meaning.is_ambiguous:
            self.ambiguous[group] = self.ambiguous.get(group) or self._example(text)
        elif isinstance(day := next(iter(meaning.readings.values())), date):
            self._add_days(day)
            if len(meaning.readings) == 1 and day.day > 12 and len(self.late_days) < _MOST_DAYS:
                self.late_days.add(day_of(day))
        if _PLAIN_NUMBER.fullmatch(text):
            self.plain_number = self.plain_number or text
        elif group not in self.respelled and text.removesuffix("T00:00:00") not in map(
            as_text, meaning.readings.values()
        ):
            self.respelled[group] = text
        if kind == "number":
            self._add_number(text, times)
        return kind

    def _add_number(self, text: str, times: int) -> None:
        self.sides.add(side_of(text))
        if text.endswith("-") and text[:-1].isdecimal():
            self.dashed += times
        if unit_of(text) == "%":
            self.percent_text = self.percent_text or self._example(text)
        else:
            self._add_unit(text)
        if _LONG_INTEGER.fullmatch(text.removesuffix(".0")):
            self.long_integers += times
        if _POINT_ZERO.fullmatch(text):
            self.point_zeros += times
        if _SHORTENED.fullmatch(text):
            self.shortened = self.shortened or self._example(text)
        if not text.removeprefix("-").isdecimal():
            self.decimals += times

    def _keep_example(self, kind: Kind, text: str) -> None:
        examples = self.examples.setdefault(kind, [])
        if len(examples) < EXAMPLES and text not in examples:
            examples.append(text)
