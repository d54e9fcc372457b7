"""A formula's text from its tokens, which are stored in the order of their calculation.

xlrd has a decompiler, but for names alone: it knows no shared formula, constant array or function newer than 2003.
"""

import re
import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import xlrd
from xlrd.formula import func_defs

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, column_letters
from bridge.cells.values import ERROR_CODES, EXACT_DIGITS
from bridge.formulas.functions import functions
from bridge.formulas.relocation import BROKEN_REFERENCE
from bridge.formulas.sheet_references import short_prefix
from bridge.ooxml.escapes import escape_controls
from bridge.workbook.xls.records import COLUMNS, ROWS, Reader, Record, Substream

_BINARY = dict(enumerate(("+", "-", "*", "/", "^", "&", "<", "<=", "=", ">=", ">", "<>", " ", ",", ":"), 0x03))
_CALL_BY_NAME = 255
_THIS_WORKBOOK, _ADD_INS, _DELETED_SHEET = 0x0401, 0x3A01, 0xFFFF
_BUILT_IN_NAMES = {
    name: f"_xlnm.{name}"
    for name in ("Print_Area", "Print_Titles", "_FilterDatabase", "Criteria", "Extract", "Database")
}
_LIKE_A_CELL = re.compile(r"(?i)(?:[A-W]?[A-Z]{1,2}|X[A-F][A-Z])\d+")


class NotCarriedOver(Exception):
    """The formula needs another workbook, a macro or something else that the copy does not have."""


class Origin(NamedTuple):
    """Where a formula stands."""

    sheet: str | None
    row: int = 0
    column: int = 0
    """Both from 0."""
    has_offsets: bool = False
    """Whether its references to other sheets are distances from there, as in a shared formula, a rule or a name."""
    grid: tuple[int, int] = (ROWS, COLUMNS)
    """A distance that leads past one edge of this comes in at the other."""

    @classmethod
    def of_a_rule(cls, sheet: str | None, row: int = 0, column: int = 0) -> "Origin":
        """Or of a name. Each is read from other cells too, on a sheet of the new size."""
        return cls(sheet, row, column, has_offsets=True, grid=(MAX_ROWS, MAX_COLUMNS))


class DefinedName(NamedTuple):
    name: str
    sheet: str | None
    formula: str
    is_hidden: bool


@dataclass
class _LinkedBook:
    kind: int
    names: list[str] = field(default_factory=list)


class Formulas:
    """Those of one workbook, which give sheets and names by their numbers."""

    def __init__(self, book: xlrd.Book, records: Substream, sheets: Sequence[str | None]) -> None:
        """`sheets` has the new name of every sheet, and None for those that the copy lacks."""
        self._sheets, self._names = sheets, book.name_obj_list
        self._is_readable = book.biff_version >= 80  # Excel 95 has other tokens.
        self._books: list[_LinkedBook] = []
        self._spans: list[tuple[int, ...]] = []
        self._definitions: dict[int, str | None] = {}
        kinds = (Record.SUP_BOOK, Record.EXTERN_NAME, Record.EXTERN_SHEET) if self._is_readable else ()
        for kind, reader in records.each(*kinds):
            if kind == Record.SUP_BOOK:
                self._books.append(_LinkedBook(reader.number("2xH")))
            elif kind == Record.EXTERN_SHEET:
                self._spans += [reader.fields("3H") for _ in range(reader.number("H"))]
            elif self._books:
                self._books[-1].names.append(reader.text(reader.number("6xB")))

    def text(self, tokens: bytes, extra: bytes, origin: Origin) -> str:
        """`extra` follows the tokens, and holds their constant arrays."""
        if not self._is_readable:
            raise NotCarriedOver
        try:
            return _Decompiler(self, Reader(tokens), Reader(extra), origin).formula()
        except (struct.error, LookupError, ValueError) as error:
            raise NotCarriedOver from error

    def defined_names(self) -> tuple[list[DefinedName], list[str]]:
        """Those that are carried over, and the others that a user would miss."""
        kept, lost = dict[tuple[str, str | None], DefinedName](), []
        for index, each in enumerate(self._names):
            if (
                each.func
                or each.macro
                or each.name.startswith("_xl")
                or (each.builtin and each.name not in _BUILT_IN_NAMES)
            ):
                continue
            if formula := self._definition(index):
                name, sheet = _new_name(each), self._scope(each)
                kept.setdefault((name.lower(), sheet), DefinedName(name, sheet, formula, bool(each.hidden)))
            elif each.basic_formula_len and not each.hidden:
                lost.append(each.name)
        return list(kept.values()), lost

    def prefix(self, span: int) -> str | None:
        """None if its sheet was deleted."""
        book, *ends = self._spans[span]
        if self._books[book].kind != _THIS_WORKBOOK:
            raise NotCarriedOver
        if max(ends) >= _DELETED_SHEET - 1:
            return None
        return short_prefix([self._sheet(end) for end in dict.fromkeys(ends)])

    def name(self, number: int, sheet: str | None) -> str:
        """As a formula on that sheet gives it. It may be a newer function's, or a parameter's."""
        defined = self._names[number - 1]
        if defined.name.startswith("_xl") or defined.func or defined.macro:
            return str(defined.name)
        if defined.basic_formula_len and not self._definition(number - 1):
            raise NotCarriedOver
        scope = self._scope(defined)
        return (short_prefix([scope]) if scope and scope != sheet else "") + _new_name(defined)

    def linked_name(self, span: int, number: int, sheet: str | None) -> str:
        book = self._books[self._spans[span][0]]
        if book.kind == _THIS_WORKBOOK:
            return self.name(number, sheet)
        if book.kind != _ADD_INS:
            raise NotCarriedOver
        return book.names[number - 1]

    def _definition(self, index: int) -> str | None:
        if index not in self._definitions:
            self._definitions[index] = None  # Also for one that leads back to itself.
            defined = self._names[index]
            tokens, extra = (
                defined.raw_formula[: defined.basic_formula_len],
                defined.raw_formula[defined.basic_formula_len :],
            )
            with suppress(NotCarriedOver):
                self._definitions[index] = self.text(tokens, extra, Origin.of_a_rule(self._scope(defined)))
        return self._definitions[index]

    def _scope(self, defined: xlrd.book.Name) -> str | None:
        return self._sheet(defined.excel_sheet_index - 1) if defined.excel_sheet_index else None

    def _sheet(self, index: int) -> str:
        if index >= len(self._sheets) or not (name := self._sheets[index]):
            raise NotCarriedOver
        return name


class _Decompiler:
    def __init__(self, formulas: Formulas, tokens: Reader, extra: Reader, origin: Origin) -> None:
        self._formulas, self._tokens, self._extra, self._origin = formulas, tokens, extra, origin
        self._stack: list[str] = []

    def formula(self) -> str:
        while self._tokens:
            code = self._tokens.number("B")
            # An operand has three codes, by whether a reference, a value or an array is wanted of it.
            term = self._operator(code) if code < 0x20 else self._operand(code & 0x1F)
            if term is not None:
                self._stack.append(term)
        [whole] = self._stack
        return whole

    def _operator(self, code: int) -> str | None:
        """Or a constant."""
        tokens, stack = self._tokens, self._stack
        match code:
            case _ if code in _BINARY:
                return _BINARY[code].join(self._arguments(2))
            case 0x12 | 0x13:
                return "+-"[code - 0x12] + stack.pop()
            case 0x14:
                return stack.pop() + "%"
            case 0x15:  # Brackets are stored as they were typed, so none need be worked out.
                return f"({stack.pop()})"
            case 0x16:  # An argument that is left out
                return ""
            case 0x17:
                return _quoted(tokens.text(tokens.number("B")))
            case 0x19:
                return self._attribute()
            case 0x1C:
                return ERROR_CODES[tokens.number("B")]
            case 0x1D:
                return "TRUE" if tokens.number("B") else "FALSE"
            case 0x1E | 0x1F:
                return _numeral(*tokens.fields("H" if code == 0x1E else "d"))
        raise NotCarriedOver

    def _attribute(self) -> str | None:
        """One kind is a SUM of one argument. The others are spaces, and shortcuts for calculating."""
        kind, size = self._tokens.fields("BH")
        if kind & 0x04:  # The jumps of CHOOSE
            self._tokens.take(2 * (size + 1))
        return _call("SUM", self._arguments(1)) if kind & 0x10 else None

    def _operand(self, code: int) -> str | None:
        tokens, formulas, origin = self._tokens, self._formulas, self._origin
        match code:
            case 0x00:
                tokens.take(7)
                return self._constant_array()
            case 0x01:
                name, fewest, most, *_ = func_defs[tokens.number("H")]
                if fewest != most:
                    raise NotCarriedOver
                return _call(name, self._arguments(most))
            case 0x02:
                count, function = tokens.fields("BH")
                arguments = self._arguments(count & 0x7F)
                name = _stored_function(arguments.pop(0)) if function == _CALL_BY_NAME else func_defs[function][0]
                return _call(name, arguments)
            case 0x03:
                return formulas.name(tokens.number("H2x"), origin.sheet)
            case 0x19:
                span, number = tokens.fields("HH2x")
                return formulas.linked_name(span, number, origin.sheet)
            case 0x04 | 0x05 | 0x0C | 0x0D:
                return self._cells(is_area=bool(code & 1), has_offsets=code >= 0x0C)
            case 0x1A | 0x1B:
                prefix = formulas.prefix(tokens.number("H"))
                cells = self._cells(is_area=bool(code & 1), has_offsets=origin.has_offsets)
                return prefix + cells if prefix else BROKEN_REFERENCE
            case 0x0A | 0x0B | 0x1C | 0x1D:
                tokens.take((8 if code & 1 else 4) + (2 if code >= 0x1C else 0))
                return BROKEN_REFERENCE
            case 0x06 | 0x07 | 0x08 | 0x09 | 0x0E | 0x0F:  # These only announce the references that follow.
                tokens.take(6 if code <= 0x08 else 2)
                if code == 0x06 and self._extra:
                    self._extra.areas()
                return None
        raise NotCarriedOver

    def _arguments(self, count: int) -> list[str]:
        return [self._stack.pop() for _ in range(count)][::-1]

    def _cells(self, *, is_area: bool, has_offsets: bool) -> str:
        corners = 1 + is_area
        rows, columns = self._tokens.fields(f"{corners}H"), self._tokens.fields(f"{corners}H")
        origin, (height, width) = self._origin, self._origin.grid
        numbers, letters, ends = [], [], []
        for stored, flagged in zip(rows, columns, strict=True):
            row, column, row_slides, column_slides = stored, flagged & 0xFF, flagged & 0x8000, flagged & 0x4000
            if has_offsets and row_slides:
                row = (origin.row + _signed(row, ROWS)) % height
            if has_offsets and column_slides:
                column = (origin.column + _signed(column, COLUMNS)) % width
            numbers.append(f"{'' if row_slides else '$'}{row + 1}")
            letters.append(f"{'' if column_slides else '$'}{column_letters(column + 1)}")
            ends.append((row, column))
        if [row for row, _ in ends] == [0, ROWS - 1]:
            return ":".join(letters)
        if [column for _, column in ends] == [0, COLUMNS - 1]:
            return ":".join(numbers)
        return ":".join(map(str.__add__, letters, numbers))

    def _constant_array(self) -> str:
        last_column, last_row = self._extra.fields("BH")
        rows = [",".join([self._constant() for _ in range(last_column + 1)]) for _ in range(last_row + 1)]
        return "{" + ";".join(rows) + "}"

    def _constant(self) -> str:
        match self._extra.number("B"):
            case 0x01:
                return _numeral(*self._extra.fields("d"))
            case 0x02:
                return _quoted(self._extra.text(self._extra.number("H")))
            case 0x04:
                return "TRUE" if self._extra.number("B7x") else "FALSE"
            case 0x10:
                return ERROR_CODES[self._extra.number("B7x")]
        raise NotCarriedOver


def _call(function: str, arguments: list[str]) -> str:
    return f"{function}({','.join(arguments)})"


def _stored_function(name: str) -> str:
    """One that is called by name is newer than the format, or else a macro."""
    if known := functions().get(name.removeprefix("_xlfn.").removeprefix("_xlws.").upper()):
        return known.stored_name
    if not name.startswith("_xl") or name.endswith("DISPIMG"):  # That is how WPS shows a picture in a cell.
        raise NotCarriedOver
    return name


def _new_name(defined: xlrd.book.Name) -> str:
    """One such as TAX2007 is a cell on the larger sheet, so Excel puts _ before it."""
    name = str(defined.name)
    return _BUILT_IN_NAMES.get(name, name) if defined.builtin else f"_{name}" if _LIKE_A_CELL.fullmatch(name) else name


def _signed(distance: int, size: int) -> int:
    return distance - size if distance >= size // 2 else distance


def _numeral(number: float) -> str:
    return f"{number:.{EXACT_DIGITS}G}"


def _quoted(text: str) -> str:
    """A validation rule's list has its items parted by nulls."""
    return '"' + escape_controls(text.replace("\0", ",").replace('"', '""')) + '"'
