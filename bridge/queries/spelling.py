"""A column's cells as text that the engine reads without a doubt, and the SQL type that holds them all."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from bridge.cells.values import EXACT_DIGITS, KINDS, Cell, Fault, as_text, family, format_of, plain_type, with_format
from bridge.notes import Note, note
from bridge.queries.marks import DIVIDER, ODD, OWN, TEXT, Reason, marked
from bridge.queries.stored import Field
from bridge.queries.unread_cells import UnreadCells
from bridge.tables.block import Block
from bridge.tables.column import Column, written_unit
from bridge.tables.column_types import Verdict
from bridge.tables.spellings import MAY_VARY, MOMENTS, SURE_NUMBER, most_digits

_TYPES = {"boolean": "BOOLEAN", "date": "DATE", "datetime": "TIMESTAMP", "time": "TIME", "duration": "INTERVAL"}
_NARROW_DIGITS, _WIDE_DIGITS = 18, 38  # DuckDB's two sizes of exact number.
_AS_IT_STANDS = {kind: re.compile("|".join(each)) for kind, each in (MOMENTS | {"number": [SURE_NUMBER]}).items()}
_GROUPED = re.compile(r"-?[1-9][0-9]{0,2}(?:,[0-9]{3}){1,5}\.[0-9]+")


class Speller:
    def __init__(self, column: Column, separator: str, *, is_workbook: bool) -> None:
        self.column, self.unread = column, UnreadCells(column)
        self._separator, self._marks_text = separator, is_workbook and column.kind in ("number", "time")
        self.whole_digits, self.decimals = 1, 0
        self._is_empty, self._had_zones, self._may_vary = True, False, False
        self._format: str | None = None
        self._typed = 0  # Cells that are stored as the column's kind, and not as text.
        self._has_padded_text = False  # Such as 1.00.
        self._reasons: set[Reason] = set()
        self._odd: dict[Cell, Cell] = {}  # In the block at hand, as found and as read.

    def spell(self, block: Block) -> Sequence[str]:
        strip = block.strips.get(self.column.index)
        if strip is None:
            return [""] * len(block.rows)
        self._is_empty = False
        if self.column.kind == "text":
            self._may_vary = self._may_vary or bool(MAY_VARY.search(strip.joined))
        elif self._format is None and (typed := [each for each in strip.distinct if self._fits(each)]):
            commonest = max(typed, key=lambda each: strip.distinct[each].total())
            self._format = "" if self.column.rescales else format_of(next(iter(strip.distinct[commonest])))
        if self._marks_text:
            self._typed += sum(cells.total() for each, cells in strip.distinct.items() if self._fits(each))
            self._has_padded_text |= any("." in text and text.endswith("0") for text in strip.texts)
        spelled = strip.spelled(self._spell_distinct)
        for number, cell, row in zip(block.numbers, strip.cells, block.rows, strict=True) if self._odd else ():
            if cell in self._odd:
                self.unread.add(number, self._odd[cell], row)
        self._odd.clear()
        return spelled

    def field(self, position: int, verdict: Verdict, notes: Sequence[Note]) -> Field:
        column, (csv_type, sql_type) = self.column, self._types()
        return Field(
            name=column.name,
            position=position,
            kind=column.kind,
            csv_type=csv_type,
            sql_type=sql_type,
            is_empty=self._is_empty,
            holds_codes=column.holds_codes,
            marks="".join(sorted(self._reasons)),
            keeps_text=self._keeps_text(verdict),
            format=self._format or "",
            is_percent=column.is_percent,
            unit=column.unit,
            unit_is_stated=column.unit_is_stated,
            mixes_units=column.mixes_units,
            conventions=sorted(verdict.possible),
            is_guessed=verdict.is_guessed,
            may_vary_in_spelling=self._may_vary,
            notes=[*notes, *self._notes(), *self.unread.notes()],
        )

    def _keeps_text(self, verdict: Verdict) -> bool:
        """A few texts among real numbers were pasted in. If they look the same as numbers, a SUM should have them."""
        is_mostly_text = 2 * self._typed <= verdict.tally.kinds[self.column.kind]
        return "number" not in verdict.tally.respelled and (is_mostly_text or self._has_padded_text)

    def _notes(self) -> Iterator[Note]:
        if self._had_zones:
            en = "time zones were dropped, so each time is as its own clock showed it."
            yield note("time_zones", en, "已去掉时区，各时间均为其当地时间。")
        if "DOUBLE" in self._types():
            en = "its numbers differ so much in size that a sum keeps {digits} digits."
            yield note("inexact", en, "数值大小相差悬殊，求和只保留 {digits} 位有效数字。", digits=EXACT_DIGITS)

    def _fits(self, cell_type: type) -> bool:
        return family(KINDS[cell_type]) == family(self.column.kind)

    def _types(self) -> tuple[str, str]:
        """To read the column as, and to work with. Narrow decimals are quicker to read, but their products overflow."""
        if self.column.kind != "number":
            return (_TYPES.get(self.column.kind, "VARCHAR"),) * 2
        digits = self.whole_digits + self.decimals
        if digits > _WIDE_DIGITS:
            return "DOUBLE", "DOUBLE"
        if not self.decimals and digits <= _NARROW_DIGITS:
            return "BIGINT", "BIGINT"
        roomy = max(digits, min(_NARROW_DIGITS + 1 + self.decimals, _WIDE_DIGITS))
        return f"DECIMAL({max(digits, _NARROW_DIGITS)}, {self.decimals})", f"DECIMAL({roomy}, {self.decimals})"

    def _spell_distinct(self, cell_type: type, cells: Collection[Any]) -> Collection[str]:
        texts = self._texts(cell_type, cells)
        joined = "".join(texts)
        if self.column.kind == "number":
            whole, decimals = most_digits(
                [text.partition(DIVIDER)[0] for text in texts] if DIVIDER in joined else texts
            )
            self.whole_digits, self.decimals = max(self.whole_digits, whole), max(self.decimals, decimals)
        if any(map(joined.__contains__, (self._separator, '"', "\n", "\r"))):
            return ['"' + text.replace('"', '""') + '"' for text in texts]
        return texts

    def _texts(self, cell_type: type, cells: Collection[Any]) -> Collection[str]:
        """What `_text` gives for each, by a shorter way where there is one."""
        kind = self.column.kind
        if cell_type is str and kind == "text" and not self.column.code_suffix:
            return cells
        is_own_format = cell_type is not str and format_of(next(iter(cells))) != self._format
        if self.column.rescales or self.column.mixes_units or self.column.swaps_dates or is_own_format:
            return list(map(self._text, cells))
        if cell_type is str and kind in _AS_IT_STANDS and not self._marks_text:
            stands = _AS_IT_STANDS[kind].fullmatch
            return cells if all(map(stands, cells)) else [text if stands(text) else self._text(text) for text in cells]
        if plain_type(cell_type) is date and kind in ("date", "datetime"):
            return list(map(date.isoformat, cells))
        if plain_type(cell_type) is datetime and kind == "datetime" and not any(cell.tzinfo for cell in cells):
            return list(map(datetime.isoformat, cells))
        if issubclass(cell_type, float) and kind == "number":
            texts = f"%.{EXACT_DIGITS}g " * len(cells) % tuple(cells)
            if "e" not in texts and "n" not in texts:  # An exponent, inf or nan.
                return texts.split()
        return list(map(self._text, cells))

    def _text(self, found: Cell) -> str:
        column = self.column
        is_plain = not (column.rescales or column.mixes_units)
        if column.kind == "number" and isinstance(found, str) and is_plain and _GROUPED.fullmatch(found):
            return found.replace(",", "")
        cell = column.convert(found)
        if cell == "":
            return ""
        if column.kind == "text":
            text = _number(cell) if isinstance(cell, float) else as_text(cell)
            if isinstance(found, Fault):
                return self._as_odd(found, found, text)
            return text if isinstance(cell, str) else self._marked(text, OWN, cell)
        if not self._fits(type(cell)) or (isinstance(cell, float) and not math.isfinite(cell)):
            return self._as_odd(found, cell, "")
        if isinstance(cell, datetime | time) and cell.tzinfo:
            cell, self._had_zones = cell.replace(tzinfo=None), True
        text = _number(cell) if isinstance(cell, float | Decimal) else as_text(cell)
        if column.mixes_units:
            unit = written_unit(found)
            return self._marked(text, OWN, cell, unit.spelled if unit else "")
        if isinstance(found, str):
            return self._marked(text, TEXT, found) if self._marks_text and is_plain and found[-1].isdecimal() else text
        is_own_format = is_plain and self._fits(type(found)) and format_of(found) != self._format
        return self._marked(text, OWN, with_format(cell, format_of(found))) if is_own_format else text

    def _as_odd(self, found: Cell, read: Cell, value: str) -> str:
        self._odd[found] = read
        is_text_in_a_workbook = self._marks_text and isinstance(found, str)  # Such as #N/A, which is then no error.
        return self._marked(value, ODD, found if is_text_in_a_workbook else read)

    def _marked(self, value: str, reason: Reason, cell: Cell, unit: str = "") -> str:
        self._reasons.add(reason)
        return marked(value, reason, cell, unit)


def _number(number: float | Decimal) -> str:
    """A float has the digits that a spreadsheet shows, so 0.1 + 0.2 is 0.3."""
    if isinstance(number, float):
        number = Decimal(int(number) if number.is_integer() and abs(number) < 2**63 else f"{number:.{EXACT_DIGITS}g}")
    return f"{number:f}"
