"""The cells of a column that a query would skip, and whether that could make its answer wrong."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bridge.cells.notes import cells_named, place
from bridge.cells.numerals import side_of
from bridge.cells.values import NOT_CALCULATED, Cell, Fault, as_text, family
from bridge.notes import Note, Phrase, listed, phrase, warning
from bridge.tables.column import Column
from bridge.tables.column_notes import term
from bridge.tables.doubts import COMPUTING, Doubt, Remedy, remedy, take_as_is

_MOST_NAMED = 5
_HOLDS_A_FIGURE = re.compile(
    r"(?<![A-Za-z\d])\d|^约?[零〇一二两三四五六七八九十百千万亿壹贰叁肆伍陆柒捌玖拾佰仟]{2,}[元圆块整多角分]*"
)
_MEAN_NO_VALUE = ("#N/A", "#DIV/0!")


def text_column(name: str) -> str:
    """Gives the text of the cells that don't fit, in a query."""
    return f"{name}_text"


@dataclass
class _Cells:
    total: int = 0
    first: list[tuple[int, str]] = field(default_factory=list)

    def add(self, row: int, cell: Cell) -> None:
        self.total += 1
        self.first += [(row, as_text(cell))] if self.total <= _MOST_NAMED else []


class UnreadCells:
    def __init__(self, column: Column) -> None:
        self._column = column
        self._figures, self._uncalculated, self._errors = _Cells(), _Cells(), _Cells()

    def add(self, row: int, cell: Cell, beside: Sequence[Cell]) -> None:
        """A word such as 缺考 is simply no value. 约500 is a value that could not be read, and so is #REF!."""
        if cell == NOT_CALCULATED:
            self._uncalculated.add(row, cell)
        elif self._column.kind in ("text", "boolean"):
            return
        elif isinstance(cell, Fault):
            (self._errors if cell.text in _MEAN_NO_VALUE else self._figures).add(row, cell)
        elif _HOLDS_A_FIGURE.search(text := as_text(cell)) and not self._is_a_heading(text, beside):
            self._figures.add(row, cell)

    def _is_a_heading(self, text: str, row: Sequence[Cell]) -> bool:
        """The column's own again, or a phrase in a row that has nothing but phrases."""
        texts = [as_text(cell) for cell in row if cell != ""]
        phrases = sum(len(each.split()) > 2 for each in texts)
        return text == self._column.name or (len(text.split()) > 2 and 2 * phrases > len(texts))

    def doubts(self) -> Iterator[Doubt]:
        name = self._column.name
        if self._uncalculated.total:
            cause = phrase(
                "“{name}” has formulas with no result: {cells}. "
                "Open and save the file in Excel or WPS, or work the figures out in the query.",
                "“{name}”列有尚未计算的公式：{cells}。请用 Excel 或 WPS 打开并保存，或在查询中自行计算。",
                name=name,
                cells=listed(
                    (place(row, self._column.index) for row, _ in self._uncalculated.first),
                    total=self._uncalculated.total,
                ),
            )
            remedies = (take_as_is(name, "to take them as empty", "视为空"),)
            yield Doubt("not_calculated", cause, remedies, (name,), unless_under=("coalesce",), harms_a_copy=True)
        if self._figures.total:
            cause = phrase(
                "“{name}” has cells that can't be read as a {kind}, and would be skipped: {cells}. "
                'Their text is in "{text}", for a query that reads them itself.',
                "“{name}”列有些单元格无法读作{kind}，会被漏掉：{cells}。其原文在“{text}”列中，可在查询中自行处理。",
                name=name,
                kind=term(family(self._column.kind)),
                cells=self._named(self._figures),
                text=text_column(name),
            )
            yield Doubt("skipped_cells", cause, self._remedies(), (name,), COMPUTING, unless_using=(text_column(name),))

    def notes(self) -> Iterator[Note]:
        if self._errors.total:
            en = "“{name}” has errors, which count as no value: {cells}."
            zh = "“{name}”列有错误值，已视为空：{cells}。"
            yield warning("error_cells", en, zh, name=self._column.name, cells=self._named(self._errors))

    def _remedies(self) -> tuple[Remedy, ...]:
        skipping = take_as_is(self._column.name, "to skip them", "跳过这些单元格")
        if not any(side_of(text) for _, text in self._figures.first):
            return (skipping,)
        sides = (remedy(f"negative={side}", f"if {side} means minus", f"{side} 表示负数") for side in ("CR", "DR"))
        return (*sides, skipping)

    def _named(self, cells: _Cells) -> Phrase:
        return cells_named(cells.first, self._column.index, self._column.name, cells.total)
