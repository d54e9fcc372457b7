"""A grid as the rows of a worksheet: real numbers and dates, and text that stays text."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache, cached_property, lru_cache
from itertools import count

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, column_letters
from bridge.cells.display import text_width
from bridge.cells.notes import of_column
from bridge.cells.number_formats import epoch
from bridge.cells.values import ERRORS, EXACT_DIGITS, Cell, Fault, Formatted, as_text, format_of
from bridge.language import Text, size
from bridge.notes import Note, note, quoted
from bridge.workbook.errors import TextTooLong, TooHeavyForASheet, TooMuchForASheet
from bridge.workbook.grid import Grid, from_iso
from bridge.workbook.looks import NUMBER, WIDEST, Look, batches, measure
from bridge.workbook.storing import DATE_FORMATS, LONGEST_TEXT, as_stored, escaped, is_held_exactly
from bridge.workbook.styles import GENERAL, TEXT, Styles

MAX_CELLS = 32_000_000
MAX_BYTES = 2 * 10**9  # A larger part needs a kind of zip that not every spreadsheet program opens.

_REINTERPRETED_ON_EDIT = re.compile(r"[-+=@]|[\d.]+[Xx]?$")
_STYLE = re.compile(r'"(?: s="(\d+)")?(.*)', re.DOTALL)


def check_fits_a_sheet(rows: int, columns: int) -> None:
    if rows >= MAX_ROWS or columns > MAX_COLUMNS:
        raise TooMuchForASheet(rows=rows, columns=columns)
    if rows * columns > MAX_CELLS:
        raise TooHeavyForASheet(limit=Text(f"{MAX_CELLS:,} cells", f"{MAX_CELLS:,} 个单元格"))


class SheetCells:
    def __init__(self, grid: Grid, styles: Styles, *, is_1904: bool) -> None:
        check_fits_a_sheet(len(grid.rows), len(grid.columns))
        self.height, self.width = len(grid.rows) + 1, len(grid.columns)
        self._rows, self._header_style = grid.rows, styles.header()
        self._marked, self._highlight = grid.marked, cache(styles.highlighted)
        looks = grid.looks or measure(grid.columns, grid.rows)
        self._columns = [_Column(look, styles, epoch(is_1904)) for look in looks]

    @property
    def notes(self) -> list[Note]:
        """Complete once the rows have been written."""
        en, zh = (
            "what a cell would alter, such as {text}, was written as text.",
            "会被单元格改变的值已写为文本，例如{text}。",
        )
        unfit = [(column.look.name, column.unfit) for column in self._columns if column.unfit]
        return [of_column(name, note("as_text", en, zh, text=quoted(text, name))) for name, text in unfit]

    def widths(self) -> list[int]:
        return [column.look.width for column in self._columns]

    def rows(self) -> Iterator[str]:
        """The XML, many rows at a time."""
        starts = [f'<c r="{column_letters(number)}' for number in range(1, self.width + 1)]
        header = [column.inline(column.look.name, self._header_style) for column in self._columns]
        yield _row(1, starts, header)
        numbers, written = count(2), 0
        for batch in batches(self._rows, self.width):
            columns = [
                map(column.xml, cells) for column, cells in zip(self._columns, zip(*batch, strict=True), strict=True)
            ]
            rows = zip(zip(*columns, strict=True), numbers, strict=False)
            xml = "".join([_row(number, starts, self._with_marks(number, cells)) for cells, number in rows])
            if (written := written + len(xml.encode())) > MAX_BYTES:
                raise TooHeavyForASheet(limit=size(MAX_BYTES))
            yield xml

    def _with_marks(self, number: int, cells: Sequence[str]) -> Sequence[str]:
        if not self._marked:
            return cells
        return [self._highlighted(cell) if (number - 2, at) in self._marked else cell for at, cell in enumerate(cells)]

    def _highlighted(self, cell: str) -> str:
        style, rest = _STYLE.findall(cell or '"/>')[0]
        return f'" s="{self._highlight(int(style or 0))}"{rest}'


class _Column:
    """Gives what follows a cell's address in its XML, which is the same wherever the cell stands."""

    def __init__(self, look: Look, styles: Styles, day_zero: datetime) -> None:
        self.look, self._styles, self._epoch = look, styles, day_zero
        self.unfit: str | None = None
        self._remembered = lru_cache(maxsize=2048, typed=True)(self._other)

    def xml(self, cell: Cell) -> str:
        if type(cell) is bool or not isinstance(cell, NUMBER):
            return self._remembered(cell)
        digits = str(cell)
        if len(digits) > EXACT_DIGITS and not is_held_exactly(cell):
            return self._as_text(cell)
        style = self._styles.cell(cell.code) if isinstance(cell, Formatted) else self._number_style
        return f'" s="{style}"><v>{digits}</v></c>'

    @cached_property
    def _number_style(self) -> int:
        return self._styles.cell(self.look.number_format)

    def inline(self, text: str, style: int) -> str:
        """An inline string is never taken for a formula, and leaves the shared strings untouched."""
        if len(text) > LONGEST_TEXT:
            raise TextTooLong(column=f"“{self.look.name}”")
        return f'" s="{style}" t="inlineStr"><is><t xml:space="preserve">{escaped(text)}</t></is></c>'

    def _other(self, cell: Cell) -> str:
        match value := from_iso(cell) if isinstance(cell, str) else cell:
            case "":
                return ""
            case str():
                return self._text(value)
            case bool():
                return f'" t="b"><v>{value:d}</v></c>'
            case Fault() if value.text in ERRORS:
                return f'" t="e"><v>{value.text}</v></c>'
            case date() | time() | timedelta() if (serial := as_stored(value, self._epoch)) is not None:
                return f'" s="{self._styles.cell(format_of(value) or DATE_FORMATS[type(value)])}"><v>{serial}</v></c>'
        return self._as_text(cell)

    def _as_text(self, cell: Cell) -> str:
        self.unfit = self.unfit or as_text(cell)
        return self._text(as_text(cell))

    def _text(self, text: str) -> str:
        wrap = "\n" in text or (len(text) > WIDEST / 2 and text_width(text) > WIDEST)
        return self.inline(text, self._styles.cell(TEXT if _REINTERPRETED_ON_EDIT.match(text) else GENERAL, wrap=wrap))


def _row(number: int, starts: list[str], cells: Sequence[str]) -> str:
    row = str(number)
    joined = "".join([start + row + cell for start, cell in zip(starts, cells, strict=True) if cell])
    return f'<row r="{row}">{joined}</row>'
