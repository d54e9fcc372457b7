"""A filled formula's text in each of its cells, reworded where the time would grow with the square of the rows.

The engine reads a whole range for every call. So a running total builds on the row above, a total that many cells share
is worked out once, and an exact lookup goes through an index."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from bridge.calculation.corrections.functions import is_exact_lookup, with_sound_lookups
from bridge.calculation.dependencies import Dependent
from bridge.calculation.engine_input import HELPER_SHEET
from bridge.cells.address import OPEN, Area, address, prefix_for
from bridge.cells.region import Position, Region
from bridge.cells.values import Cell
from bridge.formulas.syntax import EMPTY, Call, Node, rewritten, with_children, written
from bridge.formulas.tokens import Token, filler, fixed_rows

FEWEST_ROWS = 100
_RUNNING = ("SUM", "COUNT", "COUNTA")
_TOTALS = (
    *_RUNNING,
    "AVERAGE",
    "MIN",
    "MAX",
    "MEDIAN",
    "SUMIF",
    "SUMIFS",
    "COUNTIF",
    "COUNTIFS",
    "AVERAGEIF",
    "AVERAGEIFS",
)
_MARK = "\0"
_NOT_THERE = -1

RowText = Callable[[int], str]
"""Gives a part of a formula as it reads in a row of the sheet."""


class Shortcuts:
    def __init__(self, stored: Mapping[Position, Cell], unknown: Region, last_rows: Mapping[str, int]) -> None:
        """What is `stored` holds, except in the cells that are `unknown` until the engine has run."""
        self._stored, self._unknown, self._last_rows = stored, unknown, last_rows
        self._indexes: dict[tuple[str, Area], _Index] = {}
        self._parts: list[RowText] = []
        self.helpers: list[list[str]] = []
        """The formulas of the helper sheet, by column."""

    def texts(self, formula: Dependent, tree: Node, rows: Sequence[int]) -> Iterator[str]:
        """For these rows of the formula, in order."""

        def shortened(call: Call) -> Node:
            part = (
                self._running_total(formula, call, rows[-1])
                or self._shared_total(formula, call)
                or self._lookup(formula, call)
            )
            if not part:
                return call
            self._parts.append(part)
            return Token("name", f"{_MARK}_{len(self._parts) - 1}{_MARK}")

        return map(self._filled(formula, rewritten(tree, shortened) if len(rows) >= FEWEST_ROWS else tree), rows)

    def _filled(self, formula: Dependent, node: Node) -> RowText:
        """With each part that was marked in its place."""
        fill = filler(written(with_sound_lookups(node)))

        def text(row: int) -> str:
            pieces = fill(row - formula.run.top).split(_MARK)
            pieces[1::2] = [self._parts[int(mark[1:])](row) for mark in pieces[1::2]]
            return "".join(pieces)

        return text

    def _running_total(self, formula: Dependent, call: Call, last_row: int) -> RowText | None:
        """Such as SUM(A$1:A9)."""
        if call.function not in _RUNNING or len(call.arguments) != 1 or _fixed_rows(call.arguments[0]) != [True, False]:
            return None
        sheet, area = _cells(formula, call.arguments[0])
        if not written(call.arguments[0]).endswith(address(area.bottom, area.right)):  # It shrinks, as A$9:A1 does.
            return None
        prefix, top, column = prefix_for(sheet), formula.run.top, len(self.helpers) + 1
        totals = [f"{call.function}({prefix}{area})"]
        for down in range(1, last_row - top + 1):
            added = prefix + str(replace(area, top=area.bottom + down, bottom=area.bottom + down))
            added = added if call.function == "SUM" else f"{call.function}({added})"
            totals.append(f"SUM({address(down, column)},{added})")
        self.helpers.append(totals)
        return lambda row: _helper(row - top + 1, column)

    def _shared_total(self, formula: Dependent, call: Call) -> RowText | None:
        """Such as SUM(A:A), or SUMIF(B:B,B9,A:A), which is the same in all rows that have the same B."""
        if call.function not in _TOTALS or not any(map(_is_range, call.arguments)):
            return None
        keys = [self._value_in(formula, each) for each in call.arguments if not _is_fixed(each)]
        if None in keys:
            return None
        filled = self._filled(formula, with_children(call, [_with_sheet(formula, each) for each in call.arguments]))
        totals, places, column = list[str](), dict[str, int](), len(self.helpers) + 1
        self.helpers.append(totals)

        def total(row: int) -> str:
            if (values := repr([key(row) for key in keys if key])) not in places:
                totals.append(filled(row))
                places[values] = len(totals)
            return _helper(places[values], column)

        return total

    def _lookup(self, formula: Dependent, call: Call) -> RowText | None:
        if not (ranges := [_cells(formula, each) for each in _searched_ranges(call)]):
            return None
        (sheet, table), (result_sheet, results) = ranges[0], ranges[-1]
        keys, key = replace(table, right=table.left), self._value_in(formula, call.arguments[0])
        is_downward = (call.function == "VLOOKUP" or table.width == 1) and table.height == results.height
        if not (key and is_downward) or results.right == OPEN or self._unknown.rows_in(sheet, keys):
            return None
        if (sheet, keys) not in self._indexes:
            rows = range(keys.top, min(keys.bottom, self._last_rows.get(sheet, 0)) + 1)
            self._indexes[sheet, keys] = _Index([self._stored.get((sheet, row, keys.left)) for row in rows])
        index, as_it_is, prefix = self._indexes[sheet, keys], self._filled(formula, call), prefix_for(result_sheet)
        has_fallback = call.function == "XLOOKUP" and call.arguments[3:4] not in ((), (EMPTY,))
        fallback = self._filled(formula, call.arguments[3] if has_fallback else Token("error", "#N/A"))
        column = call.arguments[2] if call.function == "VLOOKUP" else EMPTY
        column_text = self._filled(formula, column)
        is_plain_column = written(column).isdecimal() and 0 < int(written(column)) <= table.width

        def text(row: int) -> str:
            if (place := index.place_of(key(row))) is None:
                return as_it_is(row)
            if place == _NOT_THERE:
                return f"({fallback(row)})"
            if call.function.endswith("MATCH"):
                return str(place + 1)
            found = results.top + place
            if is_plain_column:  # The + makes it a value, not a reference.
                return f"(+{prefix}{address(found, results.left + int(written(column)) - 1)})"
            cells = prefix + str(Area(found, results.left, found, results.right))
            if call.function == "XLOOKUP":
                return cells
            return f"VLOOKUP({prefix}{address(found, keys.left)},{cells},{column_text(row)},0)"

        return text

    def _value_in(self, formula: Dependent, node: Node) -> Callable[[int], Cell | None] | None:
        """For a reference to one cell that moves with the formula, if all those cells are known."""
        if _fixed_rows(node) != [False]:
            return None
        (sheet, first), run = _cells(formula, node), formula.run
        if self._unknown.rows_in(sheet, replace(first, bottom=first.top + run.bottom - run.top)):
            return None
        return lambda row: self._stored.get((sheet, first.top + row - run.top, first.left))


class _Index:
    """Where a column's values first stand. It answers only where the engine could not see it otherwise."""

    def __init__(self, values: Sequence[Cell | None]) -> None:
        self._values = values
        self._first = {_likeness(value): place for place, value in reversed(list(enumerate(values)))}

    def place_of(self, wanted: Cell | None) -> int | None:
        """From 0. None for a pattern, 0, an empty cell or an error, or if the first like it is not the same."""
        is_pattern = isinstance(wanted, str) and not set(wanted).isdisjoint("*?~")
        if (likeness := _likeness(wanted)) is None or is_pattern or wanted == 0:
            return None
        place = self._first.get(likeness, _NOT_THERE)
        return place if place == _NOT_THERE or self._values[place] == wanted else None


def _likeness(value: Cell | None) -> tuple[type, str] | None:
    """The same for all values that a lookup could take for equal, whatever their letter case, width or accents."""
    if isinstance(value, float):
        return float, f"{value + 0:.15g}"
    if not isinstance(value, str) or not value:
        return None
    if value.isascii() and value.isprintable():
        return str, value.lower()
    letters = unicodedata.normalize("NFKD", value).casefold()
    return str, "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf", "Cc"))


def _searched_ranges(call: Call) -> Sequence[Node]:
    """An exact lookup's fixed ranges, or none if it is no such lookup."""
    match call.function, [written(argument).upper() for argument in call.arguments]:
        case "VLOOKUP" | "MATCH", _ if is_exact_lookup(call):
            ranges = call.arguments[1:2]
        case "XMATCH", [_, _] | [_, _, "0"]:
            ranges = call.arguments[1:2]
        case "XLOOKUP", [_, _, _] | [_, _, _, _] | [_, _, _, _, "0"]:
            ranges = call.arguments[1:3]
        case _:
            return ()
    return ranges if all(_is_range(each) and _is_fixed(each) for each in ranges) else ()


def _fixed_rows(node: Node) -> list[bool] | None:
    """None for anything but a reference to one sheet."""
    if not (isinstance(node, Token) and node.kind == "area") or ":" in node.prefix:
        return None
    return fixed_rows(node.text)


def _is_range(node: Node) -> bool:
    return isinstance(node, Token) and node.kind == "area" and ":" in node.text


def _is_fixed(node: Node) -> bool:
    """Whether it is the same in every row."""
    if isinstance(node, Token) and node.kind in ("text", "number"):
        return True
    return (rows := _fixed_rows(node)) is not None and all(rows)


def _cells(formula: Dependent, reference: Node) -> tuple[str, Area]:
    assert isinstance(reference, Token)
    return reference.sheet or formula.sheet, Area.parse(reference.text)


def _with_sheet(formula: Dependent, node: Node) -> Node:
    is_bare = isinstance(node, Token) and node.kind == "area" and not node.prefix
    return Token("area", written(node), prefix_for(formula.sheet)) if is_bare else node


def _helper(row: int, column: int) -> str:
    return prefix_for(HELPER_SHEET) + address(row, column)
