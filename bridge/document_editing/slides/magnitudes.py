"""Comparing the new figures of a table or a chart with the old."""

from collections.abc import Sequence
from decimal import Decimal
from statistics import median

from bridge.cells.display import plain
from bridge.cells.values import NUMBER, Cell
from bridge.document_editing.slides.errors import in_quotes
from bridge.notes import Note, warning

_FAR_APART = 50


def number_in(cell: Cell) -> Decimal | None:
    is_number = isinstance(cell, NUMBER) and not isinstance(cell, bool)
    return Decimal(plain(cell)) if is_number and Decimal(cell).is_finite() else None  # type: ignore[arg-type]


def times_apart(old: Sequence[Decimal | None], new: Sequence[Decimal | None]) -> Decimal | None:
    """How many times larger the usual figure of the one is than that of the other."""
    sizes = [[abs(number) for number in numbers if number] for numbers in (old, new)]
    if not all(sizes):
        return None
    smaller, larger = sorted(map(median, sizes))
    return larger / smaller


def unit_warnings(slide: int, name: str, old: Sequence[Decimal | None], new: Sequence[Decimal | None]) -> list[Note]:
    """Yuan under a heading that says 万元 would be wrong, though every digit is right."""
    if (times_apart(old, new) or 0) < _FAR_APART:
        return []
    en = "Slide {slide}: the new figures for {name} are far larger or smaller than the old. Check their unit."
    zh = "第 {slide} 张幻灯片：{name}的新数字与原来的相差悬殊，请核对单位。"
    return [warning("unit", en, zh, slide=slide, name=in_quotes(name))]
