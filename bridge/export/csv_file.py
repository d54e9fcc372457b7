"""CSV files that Excel opens right, whatever the PC's language. Every tool that writes one does it here."""

import codecs
import csv
import io
import re
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from typing import BinaryIO

from bridge.cells.dates import from_iso
from bridge.cells.display import plain
from bridge.cells.values import NUMBER, Cell, as_text
from bridge.export.errors import NotCsv
from bridge.notes import Note, note, warning
from bridge.tables.formats.delimited import separator_of
from bridge.workbook.grid import Grid

# Excel opens 00123 as 123, a long id as 1.10101E+17, 3E5 as 300000 and 1-2 as a date. DuckDB reads this pattern too.
ALTERED_BY_EXCEL = re.compile(r"0[0-9]+|[0-9]{12,}|[0-9]+E[0-9]+|[0-9]{1,2}[-/][0-9]{1,2}")
_RUNS_AS_FORMULA = re.compile(r"\s*(?:=|@.|[-+](?![ $¥€£]?[0-9.,]*%?\s*$))", re.DOTALL)
ALTERS_CODES = warning(
    "codes_in_csv",
    "It holds codes, such as long ids or numbers with leading zeros, which Excel alters when it opens a CSV file. "
    "Save as .xlsx, unless the file is for another program.",
    "其中有编号（如身份证号、工号），Excel 打开 CSV 文件时会改掉它们。除非是给其他程序用，否则请存为 .xlsx。",
)
_GUARDED = note(
    "guarded",
    "Text that Excel would run as a formula was given a leading apostrophe.",
    "会被 Excel 当作公式的文本，前面已加上单引号。",
)


def write_csv(target: BinaryIO, grid: Grid) -> list[Note]:
    percents = [look.is_percent for look in grid.looks] if grid.looks else [False] * len(grid.columns)
    fields = _Fields()
    target.write(codecs.BOM_UTF8)  # Without it, Excel reads the PC's own code page.
    stream = io.TextIOWrapper(target, encoding="utf-8", newline="")
    try:
        writer = csv.writer(stream)
        writer.writerow(map(fields.guarded, grid.columns))
        writer.writerows(map(fields.spelled, row, percents) for row in grid.rows)
    finally:
        stream.detach()  # Flushes, and leaves the target open.
    return fields.notes()


def typed_csv(text: str) -> tuple[bytes, list[Note]]:
    """A file for text that is CSV already, which changes only where it must."""
    text, fields = text.removeprefix("\ufeff"), _Fields()
    separator = separator_of(text)
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    except csv.Error as error:
        raise NotCsv(reason=error) from None
    if (guarded := [list(map(fields.guarded, row)) for row in rows]) != rows:
        stream = io.StringIO()
        csv.writer(stream, delimiter=separator, lineterminator="\r\n" if "\r\n" in text else "\n").writerows(guarded)
        text = stream.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig"), fields.notes()


def has_codes(rows: Iterable[Iterable[object]]) -> bool:
    return any(isinstance(cell, str) and ALTERED_BY_EXCEL.fullmatch(cell) for row in rows for cell in row)


class _Fields:
    def __init__(self) -> None:
        self._notes: dict[str, Note] = {}

    def notes(self) -> list[Note]:
        return list(self._notes.values())

    def guarded(self, text: str) -> str:
        if ALTERED_BY_EXCEL.fullmatch(text):
            self._notes[ALTERS_CODES.kind] = ALTERS_CODES
        if not _RUNS_AS_FORMULA.match(text):
            return text
        self._notes[_GUARDED.kind] = _GUARDED
        return f"'{text}"

    def spelled(self, cell: Cell, is_percent: bool) -> str:
        if isinstance(cell, str):
            return _spelled(from_iso(text)) if (text := self.guarded(cell))[10:11] == "T" else text
        if is_percent and isinstance(cell, NUMBER):
            return f"{Decimal(plain(cell)).scaleb(2).normalize():f}%"
        return _spelled(cell)


def _spelled(cell: Cell) -> str:
    match cell:
        case int():
            return str(cell).upper()  # TRUE and FALSE too.
        case Decimal():
            whole, point, fraction = plain(cell).partition(".")
            return whole + point + fraction[:2] + fraction[2:].rstrip("0")
        case datetime():
            return as_text(cell).replace("T", " ")  # With the T, Excel sees only text.
    return as_text(cell)
