"""How a column is to be shown, learnt from all its cells in memory that does not grow with them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from bridge.cells.display import displayed, plain, text_width
from bridge.cells.values import NUMBER, Cell, Formatted, as_text
from bridge.workbook.styles import GENERAL

WIDEST = 60
_NARROWEST = 8
_MOST_DECIMALS = 6
_LARGEST_SHARE = 10  # A column of mixed figures is no column of percentages because one of them was.
_BATCH_CELLS = 20_000

Row = Sequence[Cell]


@dataclass
class Look:
    name: str
    was_percent: bool = False
    text_width: int = 0
    largest: float | Decimal = 0
    decimals: int = 0
    has_point: bool = False

    def add(self, cells: Row) -> None:
        numbers = [cell for cell in cells if isinstance(cell, NUMBER)]
        if numbers:
            self.largest = max(self.largest, max(numbers), -min(numbers))
        if self.decimals <= _MOST_DECIMALS:
            fractions = {plain(number).partition(".")[2] for number in numbers if not isinstance(number, int)}
            self.has_point = self.has_point or any(fractions)
            self.decimals = max([self.decimals, *(len(fraction.rstrip("0")) for fraction in fractions)])
        if len(numbers) < len(cells) and self.text_width < WIDEST:
            others = {cell for cell in cells if not isinstance(cell, NUMBER)}
            self.text_width = max(self.text_width, *(text_width(displayed(cell) or as_text(cell)) for cell in others))
        if formatted := [number for number in numbers if isinstance(number, Formatted)]:
            widest = (displayed(number) or "" for number in (min(formatted), max(formatted)))
            self.text_width = max(self.text_width, *(text_width(text) + 1 for text in widest))

    @property
    def is_percent(self) -> bool:
        return self.was_percent and self.largest <= _LARGEST_SHARE

    @property
    def number_format(self) -> str:
        """Whole numbers go ungrouped, as they may be years or ids. Others show all their decimals, aligned."""
        if self.is_percent:
            places = self.decimals - 2 if self.decimals <= _MOST_DECIMALS else 2
            return f"0.{'0' * places}%" if places > 0 else "0%"
        if self.decimals > _MOST_DECIMALS:
            return GENERAL
        return f"#,##0.{'0' * max(self.decimals, 2)}" if self.has_point else "0"

    @property
    def width(self) -> int:
        """In characters, with room for the filter's button. A number too wide for its column shows as ####."""
        code = self.number_format
        digits = f"-{Decimal(self.largest):,.{len(code.partition('.')[2])}f}"
        shown = max(self.text_width, len(digits), 12 if code == GENERAL else 0)
        return min(max(_NARROWEST, text_width(self.name) + 4, shown + 2), WIDEST)


def measure(columns: Sequence[str], rows: Iterable[Row], percentages: Collection[str] = ()) -> list[Look]:
    looks = [Look(name, name in percentages) for name in columns]
    for batch in batches(rows, len(columns)):
        for look, cells in zip(looks, zip(*batch, strict=True), strict=True):
            look.add(cells)
    return looks


def batches(rows: Iterable[Row], width: int) -> Iterator[list[Row]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH_CELLS // width + 1)):
        yield batch
