"""A table's rows of totals: which records each stands for, and how a figure that was typed there was worked out."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from datetime import time, timedelta
from decimal import Decimal
from functools import cache
from itertools import accumulate
from statistics import median

from bridge.cells.display import plain
from bridge.cells.values import NUMBER, Cell
from bridge.export.copies.original import Original
from bridge.export.copies.placement import own_areas
from bridge.queries.figures import may_be_added
from bridge.tables.find import FoundTable
from bridge.tables.layout.row_labels import OF_A_GROUP, label_of

Span = tuple[int, int]
"""The rows of a first and a last record."""

FUNCTIONS: dict[str, Callable[[Sequence[Decimal]], Decimal]] = {
    "SUM": lambda numbers: sum(numbers, Decimal()),
    "AVERAGE": lambda numbers: sum(numbers, Decimal()) / len(numbers),
    "MAX": max,
    "MIN": min,
    "COUNT": lambda numbers: Decimal(len(numbers)),
    "MEDIAN": median,
}
COUNT_OF_ROWS = "ROWS"

_NAMED = {
    "AVERAGE": ("均", "av", "mean"),
    "MAX": ("最高", "最大", "max", "highest"),
    "MIN": ("最低", "最小", "min", "lowest"),
    "MEDIAN": ("中位", "median"),
}
_BLOCKS_TRIED = 12
_SLACK = Decimal("0.005")


class SheetTotals:
    def __init__(self, original: Original, table: FoundTable) -> None:
        self._original, self._table = original, table
        self.records = table.record_rows()
        self._columns = {each.index + 1: (at, each) for at, each in enumerate(table.columns)}
        self._cells = list(table.records_as_found())
        self._numbers, self._running = cache(self._numbers_in), cache(self._running_sums)
        self._figure, self.function_of = cache(self._figure_over), cache(self._function_of)
        self._rows = sorted(line.number for line in table.totals)
        self._breaks = sorted({0, len(self.records), *(bisect_left(self.records, row) for row in self._rows)})
        self.spans: dict[int, Span] = {}
        """By the row of each total."""
        for row in self._rows:
            self.spans[row] = self._span_of_formulas(row) or self._span_of_figures(row)

    def records_of(self, total: int) -> Sequence[int]:
        return self.records[self._slice(self.spans[total])]

    def count_of(self, span: Span) -> int:
        return bisect_right(self.records, span[1]) - bisect_left(self.records, span[0])

    def is_a_figure(self, cell: Cell, column: int, records: Sequence[int]) -> bool:
        """For a cell of a total. A year or a code that repeats that of its records is a label."""
        if self.number(cell, column) is None:
            return False
        if column not in self._columns or may_be_added(self._columns[column][1]):
            return True
        at, _ = self._columns[column]
        return not all(self._cells[bisect_left(self.records, row)][at] == cell for row in records)

    def cells_in(self, column: int) -> Iterator[Cell]:
        """Those of the records."""
        at, _ = self._columns[column]
        return (cells[at] for cells in self._cells)

    def number(self, cell: Cell, column: int) -> Decimal | None:
        """What a cell of that column counts as, even if it is text. A length of time counts in days."""
        value = self._columns[column][1].convert(cell) if column in self._columns else cell
        if isinstance(value, time):
            value = timedelta(hours=value.hour, minutes=value.minute, seconds=value.second)
        if isinstance(value, timedelta):
            value = value / timedelta(days=1)
        return Decimal(plain(value)) if isinstance(value, NUMBER) and not isinstance(value, bool) else None

    def figure(self, function: str, column: int, rows: Sequence[int]) -> Decimal | None:
        """Over these records. None if they have no number to work on."""
        if function == COUNT_OF_ROWS:
            return Decimal(len(rows))
        every = self._numbers(column)
        numbers = [number for row in rows if (number := every[bisect_left(self.records, row)]) is not None]
        return FUNCTIONS[function](numbers) if numbers or function in ("SUM", "COUNT") else None

    def has_numbers_as_text(self, column: int, rows: Sequence[int]) -> bool:
        """Or in other units, so that a formula would not read them as Deskhand does."""
        at, described = self._columns[column]
        places = (bisect_left(self.records, row) for row in rows)
        numbers = self._numbers(column)
        return described.rescales or any(
            numbers[each] is not None and isinstance(self._cells[each][at], str) for each in places
        )

    def _function_of(self, total: int, column: int) -> str | None:
        """The one that its label names or that gives its figure. A sum that is out of date is still a sum."""
        values = self._original.values(total)
        if column not in self._columns or (figure := self.number(values.get(column, ""), column)) is None:
            return None
        texts = [value.lower() for value in values.values() if isinstance(value, str)]
        labels = {label_of(text) for text in texts}
        named = [
            name
            for name, words in _NAMED.items()
            if any(word in text for word in words for text in texts if label_of(text))
        ]
        if named:
            return named[0]
        is_a_sum = not labels.isdisjoint(("total", "carried")) and may_be_added(self._columns[column][1])
        for function in ("SUM",) if is_a_sum else (*FUNCTIONS, COUNT_OF_ROWS):
            if _agree(figure, self._figure(function, column, self.spans[total])):
                return function
        if is_a_sum and _agree(figure, self._figure("AVERAGE", column, self.spans[total])):
            return "AVERAGE"
        return "SUM" if is_a_sum else None

    def _span_of_formulas(self, total: int) -> Span | None:
        """All the records that it reads, also by way of the totals above it."""
        formulas = self._original.row(total).formulas.values()
        areas = [area for each in formulas for area in own_areas(each.tokens)]
        edges: list[int] = []
        for top, bottom in {(area.top, area.bottom) for area in areas}:
            inside = self._slice((top, bottom))
            edges += [self.records[inside.start], self.records[inside.stop - 1]] if inside.start < inside.stop else []
            others = self._rows[bisect_left(self._rows, top) : bisect_right(self._rows, bottom)]
            edges += [edge for row in others if row != total for edge in self.spans.get(row, ())]
        return (min(edges), max(edges)) if edges else None

    def _span_of_figures(self, total: int) -> Span:
        """The records that add up to it. Failing that, its place and its label tell."""
        records, values = self.records, self._original.values(total)
        place = bisect_left(records, total)
        at = self._breaks.index(place)
        starts = [*reversed(self._breaks[max(at - _BLOCKS_TRIED, 0) : at]), 0] if place else []
        ranges = [
            *((start, place) for start in starts),
            (0, len(records)),
            *((place, stop) for stop in self._breaks[at + 1 : at + 2]),
        ]
        figures = {column: self.number(cell, column) for column, cell in values.items() if column in self._columns}
        for start, stop in ranges:
            sums = ((figure, self._running(column)) for column, figure in figures.items() if figure)
            if any(_agree(figure, running[stop] - running[start]) for figure, running in sums):
                return records[start], records[stop - 1]
        is_of_a_group = place < len(records) or any(
            isinstance(each, str) and OF_A_GROUP.search(each) for each in values.values()
        )
        start, stop = ranges[0] if is_of_a_group else (0, len(records))
        return records[start], records[stop - 1]

    def _slice(self, span: Span) -> slice:
        return slice(bisect_left(self.records, span[0]), bisect_right(self.records, span[1]))

    def _numbers_in(self, column: int) -> list[Decimal | None]:
        return [self.number(cell, column) for cell in self.cells_in(column)]

    def _running_sums(self, column: int) -> list[Decimal]:
        return list(accumulate((number or Decimal() for number in self._numbers(column)), initial=Decimal()))

    def _figure_over(self, function: str, column: int, span: Span) -> Decimal | None:
        return self.figure(function, column, self.records[self._slice(span)])


def _agree(typed: Decimal, exact: Decimal | None) -> bool:
    """Allowing for its having been rounded."""
    return exact is not None and abs(typed - exact) <= min(_SLACK * 10, abs(exact) / 1000) + _SLACK / 10**6
