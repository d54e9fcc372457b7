"""Defined names and Excel tables, and a formula with plain cells in their place."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bridge.cells.address import Area, column_letters, prefix_for
from bridge.formulas.functions import functions
from bridge.formulas.syntax import Node, parse
from bridge.formulas.tokens import Token, filler, tokens_of

_ITEM = re.compile(r"\[((?:[^\[\]']|'.)*)\]", re.DOTALL)
_BARE_COLUMN = re.compile(r"(?<=\]),\s*([^\[\]]+)\]$")  # As XlsxWriter spells [[#This Row],Amount].
_ESCAPED = re.compile(r"'(.)", re.DOTALL)
_DEEPEST_NAME = 8
_OPEN, _CLOSE, _COMMA = (Token("sign", sign) for sign in "(),")


@dataclass(frozen=True)
class ExcelTable:
    """What the author marked with Format as Table."""

    name: str
    sheet: str
    part: str
    area: Area
    columns: list[str]
    has_header: bool
    has_totals: bool

    @property
    def body(self) -> Area:
        top = self.area.top + 1 if self.has_header else self.area.top
        bottom = self.area.bottom - 1 if self.has_totals else self.area.bottom
        return Area(top, self.area.left, bottom, self.area.right)

    def cells(self, specifier: str, row: int) -> str | None:
        """The range that a specifier such as [[#This Row],[Amount]] means to a formula in `row`."""
        marks, names = items_in(specifier)
        marks = marks or {"#data"}
        known, whole, body = [name.lower() for name in self.columns], self.area, self.body
        parts = {"#all": [whole.top, whole.bottom], "#data": [body.top, body.bottom], "#this row": [row]}
        parts |= {"#headers": [whole.top]} if self.has_header else {}
        parts |= {"#totals": [whole.bottom]} if self.has_totals else {}
        if not (marks <= parts.keys() and set(names) <= set(known)):
            return None
        rows = [edge for mark in marks for edge in parts[mark]]
        columns = [whole.left + known.index(name) for name in names] or [whole.left, whole.right]
        fixed = "" if "#this row" in marks else "$"
        corners = (f"${column_letters(pick(columns))}{fixed}{pick(rows)}" for pick in (min, max))
        return ":".join(dict.fromkeys(corners))


def items_in(specifier: str) -> tuple[set[str], list[str]]:
    """The marks, such as #totals, and the columns, all in lower case."""
    items = _ITEM.findall(_BARE_COLUMN.sub(r",[\1]]", specifier))
    marks = {item.strip().lower() for item in items if item.startswith("#")}
    return marks, [_ESCAPED.sub(r"\1", item).lower() for item in items if item and not item.startswith("#")]


def in_brackets(heading: str) -> str:
    """As a formula names the column."""
    return "[" + re.sub(r"[\[\]#'@]", r"'\g<0>", heading) + "]"


class Names:
    def __init__(self, sheets: list[str], defined: dict[tuple[str | None, str], str], tables: list[ExcelTable]) -> None:
        """`defined` has each formula by its name's scope, which is a sheet's place from 0, and its lower-case name."""
        self.sheets, self.defined, self.tables = sheets, defined, tables
        self._places = {sheet.lower(): at for at, sheet in enumerate(sheets)}

    def add_sheet(self, name: str) -> None:
        self._places[name.lower()] = len(self.sheets)
        self.sheets.append(name)

    def tables_on(self, sheet: str) -> list[ExcelTable]:
        return [table for table in self.tables if table.sheet == sheet]

    def table_at(self, sheet: str, row: int, column: int) -> ExcelTable | None:
        return next((table for table in self.tables_on(sheet) if table.area.holds(row, column)), None)

    def sheets_meant(self, written: str) -> list[str]:
        """One, or all from Jan to Dec for Jan:Dec. Empty if there is no such sheet."""
        ends = [self._places.get(name, -1) for name in written.lower().split(":")]
        return self.sheets[min(ends) : max(ends) + 1] if min(ends) >= 0 else []

    def is_defined(self, name: str, sheet: str) -> bool:
        return self._definition(Token("name", name), sheet) is not None

    def expanded(self, tokens: Iterable[Token], sheet: str, row: int, column: int, depth: int = 0) -> list[Token]:
        """With what each defined name and table stands for in that cell. One that is unknown stays as it is."""
        result = []
        for token in tokens:
            definition = self._definition(token, sheet) if token.kind == "name" and not token.is_external else None
            if definition is not None and depth < _DEEPEST_NAME:
                # A name's relative references are stored as they read in A1.
                here = tokens_of(filler(definition, column - 1)(row - 1))
                meaning = self.expanded(here, sheet, row, column, depth + 1)
                result += meaning if len(meaning) == 1 else [_OPEN, *meaning, _CLOSE]
            elif token.function and depth < _DEEPEST_NAME and (function := self._lambda(token, sheet)):
                result += [*self.expanded(function, sheet, row, column, depth + 1), _OPEN]
            elif token.kind in ("name", "table") and not token.is_external:
                result.append(self._in_table(token, sheet, row, column))
            elif token.kind == "area" and token.sheet and len(meant := self.sheets_meant(token.sheet)) == 1:
                result.append(token._replace(prefix=prefix_for(meant[0])))
            else:
                result.append(token)
        return result

    def definition_of(self, name: Token, sheet: str, row: int, column: int) -> Node | None:
        tokens = self.expanded([name], sheet, row, column)
        return None if tokens == [name] else parse(tokens)

    def resolved(self, formula: str, sheet: str, row: int, column: int) -> Iterator[Token]:
        """Expanded, and with an area of its own, which names its sheet, for each sheet that a reference reads."""
        for token in self.expanded(tokens_of(formula), sheet, row, column):
            if token.kind == "area" and not token.is_external:
                sheets = self.sheets_meant(token.sheet or sheet)
                yield from [part for each in sheets for part in (_COMMA, token._replace(prefix=prefix_for(each)))][1:]
            else:
                yield token

    def _lambda(self, call: Token, sheet: str) -> list[Token]:
        """The LAMBDA that is called by this name, unless it calls itself."""
        tokens = tokens_of(self._definition(Token("name", call.function), sheet) or "")
        called = [token.function for token in tokens if token.function]
        return tokens if called[:1] == ["LAMBDA"] and call.function not in (*called, *functions()) else []

    def _definition(self, name: Token, sheet: str) -> str | None:
        scope = str(self._places.get((name.sheet or sheet).lower()))
        return self.defined.get((scope, name.text.lower()), self.defined.get((None, name.text.lower())))

    def _in_table(self, token: Token, sheet: str, row: int, column: int) -> Token:
        name, bracket, rest = token.text.partition("[")
        named = (table for table in self.tables if table.name.lower() == name.lower())
        table = next(named, None) if name else self.table_at(sheet, row, column)
        if table and (cells := table.cells(bracket + rest, row)):
            return Token("area", cells, prefix_for(table.sheet))
        return token
