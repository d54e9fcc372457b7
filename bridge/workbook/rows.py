"""Writing rows and cells: a value as it is stored, the XML of a cell and of a row, and changing rows as they stream."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from html import escape

from bridge.cells.address import column_letters, column_number
from bridge.cells.values import ERRORS, EXACT_DIGITS, Cell, Fault
from bridge.ooxml.escapes import escaped
from bridge.workbook.sheet_xml import ANY_CELL, FORMULA, ROW, attributes_of, last_row_in, rows_in

DATE_FORMATS: dict[type, str] = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_FIRST_DAY = datetime(1900, 3, 1)  # Programs disagree about earlier ones.
_FORMULA = re.compile(FORMULA)
_ABOUT_THE_CONTENT = ("t", "vm", "cm")


def as_stored(cell: Cell, day_zero: datetime) -> Cell | None:
    """A date is its number. None for what a cell would alter."""
    match cell:
        case str() | bool():
            return cell
        case Fault():
            return cell if cell.text in ERRORS else None
        case date() | time() | timedelta():
            return _serial(cell, day_zero)
    return cell if is_held_exactly(cell) else None


def is_held_exactly(number: int | float | Decimal) -> bool:
    if isinstance(number, int):
        return len(str(abs(number))) <= EXACT_DIGITS
    return isinstance(number, float) or Decimal(f"{float(number):.{EXACT_DIGITS}g}") == number


def value_xml(stored: Cell) -> tuple[str, str]:
    """A cell's content and its type. Inline text is never taken for a formula, and leaves the shared texts alone."""
    match stored:
        case "":
            return "", ""
        case str():
            return f'<is><t xml:space="preserve">{escaped(stored)}</t></is>', "inlineStr"
        case bool():
            return number_xml(f"{stored:d}"), "b"
        case Fault():
            return number_xml(stored.text), "e"
    return number_xml(str(stored).removesuffix(".0")), ""


def number_xml(digits: str) -> str:
    return f"<v>{digits}</v>"


def formula_xml(text: str, attributes: dict[str, str] | None = None) -> str:
    return "<f" + _rest_of_element("f", attributes or {}, escape(text, quote=False))


def row_xml(number: int, letters: Iterable[str], cells: Iterable[str], attributes: dict[str, str]) -> str:
    """`cells` are as `StoredCell.xml` gives them, each in the column with those letters. An empty one is left out."""
    row = f'{number}"'
    content = "".join([f'<c r="{column}{row}{cell}' for column, cell in zip(letters, cells, strict=True) if cell])
    return f'<row r="{row}{_rest_of_element("row", attributes, content)}' if content or attributes else ""


@dataclass(slots=True)
class StoredCell:
    attributes: dict[str, str] = field(default_factory=dict)
    """Never changed in place, since cells share them."""
    content: str = ""

    @property
    def style(self) -> int:
        return int(self.attributes.get("s", 0))

    @property
    def formula(self) -> re.Match[str] | None:
        """Its element, with that one's attributes and text as groups."""
        return _FORMULA.search(self.content)

    def restyle(self, style: int) -> None:
        if style != self.style:
            self.attributes = self.attributes | {"s": str(style)}

    def hold(self, content: str, kind: str = "") -> None:
        """What described the old content goes with it."""
        kept = {name: value for name, value in self.attributes.items() if name not in _ABOUT_THE_CONTENT}
        self.attributes, self.content = kept | ({"t": kind} if kind else {}), content

    def mark_dynamic(self, metadata_id: str) -> None:
        """As a formula that spills."""
        self.attributes = self.attributes | {"cm": metadata_id}

    def xml(self) -> str:
        """All that follows its address, and so the same wherever it stands."""
        return _rest_of_element("c", self.attributes, self.content)


@dataclass
class Row:
    number: int
    attributes: dict[str, str] = field(default_factory=dict)
    cells: dict[int, StoredCell] = field(default_factory=dict)

    @classmethod
    def parse(cls, number: int, xml: str) -> "Row":
        if not (found := ROW.match(xml)):
            raise ValueError(f"row {number} never ends")
        cells = {
            column_number(letters): StoredCell(attributes_of(attributes), content)
            for letters, _, attributes, content in ANY_CELL.findall(found[3] or "")
        }
        return cls(number, {name: value for name, value in attributes_of(found[2]).items() if name != "spans"}, cells)

    def xml(self) -> str:
        columns = sorted(self.cells)
        cells = [self.cells[column].xml() for column in columns]
        return row_xml(self.number, map(column_letters, columns), cells, self.attributes)


def with_rows_changed(chunks: Iterable[str], numbers: Iterable[int], change: Callable[[Row], None]) -> Iterator[str]:
    """Only these rows are taken apart. `change` gets each in order, as an empty one where the sheet has none."""

    def changed(row: Row) -> str:
        change(row)
        return row.xml()

    waiting = iter(numbers)
    wanted, last = next(waiting, None), 0
    for chunk in chunks:
        if wanted is None or wanted > last_row_in(chunk):
            yield chunk
            continue
        pieces, copied = [], 0
        for number, start, end in rows_in(chunk):
            if number <= last:
                raise ValueError(f"row {number} comes after row {last}")
            last = number
            while wanted is not None and wanted <= number:
                pieces.append(chunk[copied:start])
                row, copied = (Row.parse(number, chunk[start:end]), end) if wanted == number else (Row(wanted), start)
                pieces.append(changed(row))
                wanted = next(waiting, None)
        yield "".join([*pieces, chunk[copied:]])
    while wanted is not None:
        yield changed(Row(wanted))
        wanted = next(waiting, None)


def _rest_of_element(tag: str, attributes: dict[str, str], content: str) -> str:
    listed = "".join([f' {name}="{value}"' for name, value in attributes.items()]) if attributes else ""
    return f"{listed}>{content}</{tag}>" if content else f"{listed}/>"


def _serial(cell: date | time | timedelta, day_zero: datetime) -> float | None:
    if isinstance(cell, datetime | time) and cell.tzinfo:
        return None
    if isinstance(cell, time):
        cell = datetime.combine(day_zero, cell) - day_zero
    elif isinstance(cell, date):
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        if moment < max(_FIRST_DAY, day_zero + timedelta(days=1)):
            return None
        cell = moment - day_zero
    days = cell / timedelta(days=1)
    if days < 0:
        return None
    return int(days) if days.is_integer() else days
