"""Rows of named values, squared off into columns of cells."""

import json
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import islice

from bridge.cells.notes import of_column
from bridge.cells.values import Cell
from bridge.notes import Note, note
from bridge.workbook.looks import Look, Row

_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")  # JSON can carry one; UTF-8 can't.


@dataclass(frozen=True)
class Stream:
    """The next so many rows of a source that is too long to hold. They can be read once."""

    source: Iterator[Row]
    length: int

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Row]:
        return islice(self.source, self.length)


@dataclass
class Grid:
    columns: list[str]
    rows: Sequence[Row] | Stream = ()
    notes: list[Note] = field(default_factory=list)
    looks: Sequence[Look] = ()
    """Without them a sheet measures the rows itself, which a stream does not allow."""
    marked: Collection[tuple[int, int]] = ()
    """The cells to highlight, by row and column from 0."""
    title: str = ""
    total_label: str = ""
    """With one, a last row adds up the columns whose looks say so."""
    printed_columns: int | None = None
    """How many of the first are printed, if not all."""

    @classmethod
    def of(cls, records: Sequence[Mapping[str, object]]) -> "Grid":
        keys = list(dict.fromkeys(key for record in records for key in record))
        grid = cls([_HALF_A_CHARACTER.sub("\ufffd", key) for key in keys])
        grid.rows = [[grid._cell(record.get(key), key) for key in keys] for record in records]
        return grid

    def _cell(self, value: object, column: str) -> Cell:
        match value:
            case None:
                return ""
            case str():
                if _HALF_A_CHARACTER.search(value):
                    self._note(
                        column,
                        note(
                            "broken_text", "broken characters were replaced with \ufffd.", "损坏的字符已替换为 \ufffd。"
                        ),
                    )
                    return _HALF_A_CHARACTER.sub("\ufffd", value)
                return value
            case float() | Decimal() if not math.isfinite(value):
                en, zh = (
                    "{value} is not a number that a cell can hold, so it was written as text.",
                    "单元格无法存放数字 {value}，已写为文本。",
                )
                self._note(column, note("as_text", en, zh, value=value))
                return str(value)
            case int() | float() | Decimal() | date() | time() | timedelta():
                return value
            case list() | tuple() | dict():
                self._note(
                    column,
                    note("as_json", "lists and objects were written as JSON text.", "列表和对象已写为 JSON 文本。"),
                )
                return self._cell(json.dumps(value, ensure_ascii=False, default=str), column)
        return str(value)

    def _note(self, column: str, remark: Note) -> None:
        if (told := of_column(column, remark)) not in self.notes:
            self.notes.append(told)
