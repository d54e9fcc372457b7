"""A sheet's rows: values, formulas with their stored results, styles and heights."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import xlrd
from xlrd.sheet import Sheet

from bridge.cells.address import Area
from bridge.cells.values import ERROR_CODES, Cell, Fault
from bridge.ooxml import xml
from bridge.ooxml.escapes import escaped
from bridge.workbook.rows import Row, StoredCell, formula_xml, value_xml
from bridge.workbook.xls.formulas import Formulas, NotCarriedOver, Origin
from bridge.workbook.xls.records import Record, Substream
from bridge.workbook.xls.styles import OldStyles, given

_AS_ANOTHER_CELL = b"\x01"  # The token of a cell that shares a formula, or is part of an array.
_CALCULATE_ON_OPENING = 0x02
_ROWS_A_CHUNK = 1000


@dataclass
class CellFormulas:
    """By row and column, from 0."""

    elements: dict[tuple[int, int], str] = field(default_factory=dict)
    """The XML of each. It is empty for a cell that an array formula elsewhere fills."""
    lost: list[tuple[int, int]] = field(default_factory=list)
    to_calculate: set[tuple[int, int]] = field(default_factory=set)
    """Those that ask to be calculated on opening. LibreOffice stores 0 for such a one whose result is no number."""

    @classmethod
    def read(cls, records: Substream, formulas: Formulas, sheet: str) -> "CellFormulas":
        found, (own, common) = cls(), _stored_formulas(records)
        for cell, (flags, tokens, extra) in own.items():
            if flags & _CALCULATE_ON_OPENING:
                found.to_calculate.add(cell)
            try:
                if not tokens.startswith(_AS_ANOTHER_CELL):
                    found.elements[cell] = formula_xml(formulas.text(tokens, extra, Origin(sheet, *cell)))
                    continue
                array, common_tokens, common_extra = common[tokens]
                text = formulas.text(common_tokens, common_extra, Origin(sheet, *cell, has_offsets=not array))
                if not array:
                    found.elements[cell] = formula_xml(text)
                else:
                    is_first = cell == (array.top - 1, array.left - 1)
                    found.elements[cell] = formula_xml(text, {"t": "array", "ref": str(array)}) if is_first else ""
            except (NotCarriedOver, KeyError):
                found.lost.append(cell)
        return found


class OldRows:
    def __init__(self, sheet: Sheet, styles: OldStyles, formulas: CellFormulas, *, has_results: bool) -> None:
        self._sheet, self._styles, self._formulas, self._has_results = sheet, styles, formulas, has_results

    def __iter__(self) -> Iterator[str]:
        """Their XML, many at a time."""
        numbers = sorted({*range(self._sheet.nrows), *self._sheet.rowinfo_map})
        for start in range(0, len(numbers), _ROWS_A_CHUNK):
            yield "".join([self._row(number).xml() for number in numbers[start : start + _ROWS_A_CHUNK]])

    def _row(self, number: int) -> Row:
        row, sheet = Row(number + 1), self._sheet
        if about := sheet.rowinfo_map.get(number):
            attributes = given(
                s=about.has_default_xf_index and self._styles.number(about.xf_index),
                customFormat=about.has_default_xf_index,
                ht=not about.has_default_height and about.height / 20,
                customHeight=about.height_mismatch,
                hidden=about.hidden or not about.height,
                outlineLevel=about.outline_level,
                collapsed=about.outline_group_starts_ends,
            )
            row.attributes = {name: str(value) for name, value in attributes.items()}
        if number < sheet.nrows:
            for column, (kind, value) in enumerate(zip(sheet.row_types(number), sheet.row_values(number), strict=True)):
                if kind != xlrd.XL_CELL_EMPTY:
                    row.cells[column + 1] = self._cell(number, column, _value(kind, value))
        return row

    def _cell(self, row: int, column: int, value: Cell) -> StoredCell:
        cell, formula = StoredCell(), self._formulas.elements.get((row, column))
        cell.restyle(self._styles.number(self._sheet.cell_xf_index(row, column)))
        is_in_doubt = not self._has_results or (value == 0 and (row, column) in self._formulas.to_calculate)
        if formula is not None and is_in_doubt:
            cell.hold(formula)
        elif formula is not None and isinstance(value, str):
            cell.hold(f"{formula}<v>{escaped(value)}</v>", "str")
        elif isinstance(value, str) and (runs := self._sheet.rich_text_runlist_map.get((row, column))):
            cell.hold(self._rich_text(value, runs), "inlineStr")
        else:
            content, kind = value_xml(value)
            cell.hold((formula or "") + content, kind)
        return cell

    def _rich_text(self, text: str, runs: list[tuple[int, int]]) -> str:
        """Each run is given by its font and where it starts, as Excel counts, for which an emoji is two characters."""
        units, pieces = text.encode("utf-16-le"), []
        fonts = {0: "", **{start: self._run_font(font) for start, font in runs}}
        for start, end in zip(starts := sorted(fonts), [*starts[1:], len(units)], strict=True):
            try:
                piece = units[2 * start : 2 * end].decode("utf-16-le")
            except UnicodeDecodeError:  # A font changes within a character.
                return value_xml(text)[0]
            if piece:
                pieces.append(f'<r>{fonts[start]}<t xml:space="preserve">{escaped(piece)}</t></r>')
        return f"<is>{''.join(pieces)}</is>"

    def _run_font(self, index: int) -> str:
        return xml.canonical(self._styles.font(index, is_of_a_run=True)).decode()


def _stored_formulas(
    records: Substream,
) -> tuple[dict[tuple[int, int], tuple[int, bytes, bytes]], dict[bytes, tuple[Area | None, bytes, bytes]]]:
    """Each cell's flags and tokens; and the shared and array formulas, by the tokens of the cells that have them."""
    own, common, tokens = {}, dict[bytes, tuple[Area | None, bytes, bytes]](), b""
    for kind, reader in records.each(Record.FORMULA, Record.SHR_FMLA, Record.ARRAY):
        if kind == Record.FORMULA:
            row, column, flags, size = reader.fields("HH10xH4xH")
            own[row, column] = flags, (tokens := reader.take(size)), reader.rest()
        else:
            top, bottom, left, right, size = reader.fields("HHBB6xH" if kind == Record.ARRAY else "HHBB2xH")
            array = Area(top + 1, left + 1, bottom + 1, right + 1) if kind == Record.ARRAY else None
            common[tokens] = array, reader.take(size), reader.rest()
    return own, common


def _value(kind: int, value: Cell) -> Cell:
    if kind == xlrd.XL_CELL_ERROR:
        return Fault(ERROR_CODES.get(int(str(value)), "#N/A"))
    if isinstance(value, float) and not math.isfinite(value):
        return Fault("#NUM!")
    return bool(value) if kind == xlrd.XL_CELL_BOOLEAN else value
