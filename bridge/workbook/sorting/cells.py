"""Moving the cells themselves. A row's XML moves as it is, and is taken apart only if some of it must change."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bridge.cells.address import column_number
from bridge.workbook.rows import Row
from bridge.workbook.sheet_xml import ANY_CELL, ROW, attributes_of, last_row_in, renumbered, row_start, rows_in
from bridge.workbook.sorting.reordering import Reordering
from bridge.workbook.sorting.ruling import Ruling
from bridge.workbook.styles import Styles

_ROWS_A_PIECE = 2000
_CELL_OPENING = '<c r="'


class _RowParts(NamedTuple):
    attributes: str
    left: str
    """The cells to the left of the range."""
    inside: str
    right: str


def in_new_order(chunks: Iterable[str], order: Reordering, styles: Styles, *, is_filtered: bool) -> Iterator[str]:
    """The rows of the range are held in memory, and the others stream by."""
    area, held, is_done = order.area, dict[int, _RowParts](), False
    for chunk in chunks:
        if is_done or last_row_in(chunk) < area.top:
            yield chunk
            continue
        for number, start, end in rows_in(chunk):
            if number < area.top:
                yield chunk[start:end]
            elif number <= area.bottom:
                held[number] = _parts_of(number, chunk[start:end], area.left, area.right, held.get(number))
            else:
                yield from _Sorter(held, order, styles, is_filtered=is_filtered).rows()
                yield chunk[start:]
                is_done = True
                break
    if not is_done:
        yield from _Sorter(held, order, styles, is_filtered=is_filtered).rows()


class _Sorter:
    def __init__(self, held: dict[int, _RowParts], order: Reordering, styles: Styles, *, is_filtered: bool) -> None:
        self._held, self._order = held, order
        self._ruling = Ruling(styles, {row: held[row].inside for row in order.new_rows}, order.area.width)
        beside = (each.left + each.right for each in held.values())
        self._moving_attributes = ["hidden"] if is_filtered else []
        if not any("</c" in cells for cells in beside):  # Then a row is the record's alone.
            self._moving_attributes = ["hidden", "ht", "customHeight"]
            self._moving_attributes += [] if self._ruling.has_bands else ["s", "customFormat"]
        self._attributes: dict[tuple[str, str], str] = {}

    def rows(self) -> Iterator[str]:
        old_rows, numbers = self._order.inverse.new_rows, list(self._held)
        for start in range(0, len(numbers), _ROWS_A_PIECE):
            yield "".join([self._row(old_rows.get(row, row), row) for row in numbers[start : start + _ROWS_A_PIECE]])
        self._held.clear()

    def _row(self, old: int, new: int) -> str:
        record, place = self._held[old], self._held[new]
        start = f"{row_start(str(new))}{self._mixed(record.attributes, place.attributes)}>"
        inside = record.inside if old == new else self._ruling.restyled(renumbered(record.inside, new), old, new)
        xml = f"{start}{place.left}{inside}{place.right}</row>"
        if old == new or not self._order.fixed_columns:
            return xml
        row, staying = Row.parse(new, xml), Row.parse(new, f"{start}{place.inside}</row>")
        for column in self._order.fixed_columns:
            row.cells.pop(column, None)
            if column in staying.cells:
                row.cells[column] = staying.cells[column]
        return row.xml()

    def _mixed(self, record: str, place: str) -> str:
        """A row's attributes. Its level in an outline stays in place, and its span, a mere hint, is left out."""
        if (known := self._attributes.get((record, place))) is None:
            moving = self._moving_attributes
            kept = {name: value for name, value in attributes_of(place).items() if name not in (*moving, "spans")}
            kept |= {name: value for name, value in attributes_of(record).items() if name in moving}
            known = self._attributes[record, place] = "".join(f' {name}="{value}"' for name, value in kept.items())
        return known


def _parts_of(number: int, xml: str, left: int, right: int, earlier: _RowParts | None) -> _RowParts:
    """Some writers give a row in several pieces."""
    if not (found := ROW.match(xml)):
        raise ValueError(f"row {number} never ends")
    attributes, cells = found[2], found[3] or ""
    if earlier:
        attributes, cells = earlier.attributes, "".join([*earlier[1:], cells])
    first, last = cells.find(_CELL_OPENING), cells.rfind(_CELL_OPENING)
    if first < 0 or (left <= _column_at(cells, first) and _column_at(cells, last) <= right):
        return _RowParts(attributes, "", cells, "")
    starts = [(column_number(cell[1]), cell.start()) for cell in ANY_CELL.finditer(cells)]
    begin = next((start for column, start in starts if column >= left), len(cells))
    end = next((start for column, start in starts if column > right), len(cells))
    return _RowParts(attributes, cells[:begin], cells[begin:end], cells[end:])


def _column_at(cells: str, start: int) -> int:
    start += len(_CELL_OPENING)
    return column_number(cells[start : cells.index('"', start)].rstrip("0123456789"))
