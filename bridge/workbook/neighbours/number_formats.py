"""The number format that suits a formula's result. A sum of amounts shows as they do, and a rank does not."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bridge.cells.address import Area
from bridge.cells.number_formats import is_date, number_type, symbols
from bridge.cells.values import format_of
from bridge.formulas.runs import Formula
from bridge.formulas.syntax import Call, MalformedFormula, Node, Operation, nodes_of, parse, written
from bridge.formulas.tokens import Token
from bridge.workbook.changes import SheetChanges
from bridge.workbook.neighbours.surroundings import OldCell
from bridge.workbook.styles import GENERAL, TEXT
from bridge.workbook.writer import WorkbookWriter

COUNTS = ("COUNT", "COUNTA", "COUNTIF", "COUNTIFS", "COUNTBLANK", "ROWS")

# For each function, the arguments of whose kind its result is. The first that has a format counts.
_KEEPS = {
    **dict.fromkeys(("SUM", "MIN", "MAX", "MEDIAN", "IFERROR", "IFNA", "AVERAGE", ""), slice(None)),
    **dict.fromkeys(("SUMIFS", "MINIFS", "MAXIFS", "AVERAGEIFS", "LARGE", "SMALL", "ABS", "INDEX"), slice(1)),
    **dict.fromkeys(("ROUND", "ROUNDUP", "ROUNDDOWN"), slice(1)),
    **dict.fromkeys(("SUMIF", "AVERAGEIF"), slice(2, 3)),  # Or else the first.
    **dict.fromkeys(("IF", "SUBTOTAL"), slice(1, None)),
    "XLOOKUP": slice(2, 3),
}
_GIVES_A_DATE = ("DATE", "EDATE", "EOMONTH", "TODAY", "WORKDAY", "WORKDAY.INTL", "DATEVALUE")
_SUBTOTALS_OF_THE_SAME_KIND = ("1", "4", "5", "9", "101", "104", "105", "109")
_ROW_NUMBERS = re.compile(r"(?<=[A-Z$])\d+")
_OTHER_UNIT = re.compile(r'"[^"]*[^\s"¥￥$€£元()-][^"]*"')
_MOST_FORMULAS, _SAMPLE_ROWS, _DEEPEST = 500, 6, 8

_Key = tuple[int, str]


@dataclass(frozen=True)
class _Kind:
    """A number format, with a style that has it."""

    code: str
    style: int

    @property
    def decimals(self) -> int:
        return len(re.findall("0", symbols(self.code).partition(".")[2]))

    @property
    def is_a_day(self) -> bool:
        return bool(re.search("[yd]", symbols(self.code)))


class ResultFormats:
    """For the formulas that wait to be written to one sheet. One that is filled down a column is looked at once."""

    def __init__(self, writer: WorkbookWriter, sheet: str, changes: SheetChanges) -> None:
        self._source, self._styles, self._sheet, self._changes = writer.source, writer.styles, sheet, changes
        self._trees: dict[_Key, Node | None] = {}
        for row, contents in changes.contents.items():
            for column, content in contents.items():
                if isinstance(content, Formula) and len(self._trees) < _MOST_FORMULAS:
                    self._parse(content, row, column)
        self._cells = dict(self._read_samples())
        self._found: dict[_Key, _Kind | None] = {}

    def model_for(self, formula: Formula, column: int) -> int | None:
        """A style that has the format, if one suits."""
        kind = self._of_formula(formula, column, 0)
        return kind.style if kind else None

    def _parse(self, formula: Formula, row: int, column: int) -> None:
        if (key := _key(formula, column)) not in self._trees:
            try:
                self._trees[key] = parse(list(self._source.names.resolved(formula.text, self._sheet, row, column)))
            except MalformedFormula:
                self._trees[key] = None

    def _read_samples(self) -> Iterator[tuple[tuple[str, int, int], OldCell]]:
        wanted: dict[str, int] = defaultdict(int)
        for node in (node for tree in self._trees.values() if tree for node in nodes_of(tree)):
            for sheet, row, _ in _samples(node):
                wanted[sheet] |= 1 << row
        for sheet in wanted.keys() & self._source.worksheets.keys():
            for stored in self._source.stored_rows(sheet, wanted[sheet]):
                for column, cell in stored.cells.items():
                    yield (sheet, stored.number, column), OldCell.of(cell.attributes, cell.content)

    def _of_formula(self, formula: Formula, column: int, depth: int) -> _Kind | None:
        if (key := _key(formula, column)) not in self._found and depth < _DEEPEST:
            self._found[key] = None  # A running total reads a formula like itself.
            self._found[key] = self._of(tree, depth + 1) if (tree := self._trees.get(key)) else None
        return self._found.get(key)

    def _of(self, node: Node, depth: int) -> _Kind | None:
        if isinstance(node, Call):
            return self._of_call(node, depth)
        if isinstance(node, Operation):
            return self._of_operation(node, depth)
        return self._of_cells(node, depth)

    def _of_cells(self, node: Node, depth: int) -> _Kind | None:
        """That of its first number."""
        for sheet, row, column in _samples(node):
            old = self._cells.get((sheet, row, column), OldCell())
            new = self._changes.contents.get(row, {}).get(column, "") if sheet == self._sheet else ""
            if old.is_number or not isinstance(new, str):
                asked = self._changes.number_format(row, column) if sheet == self._sheet else None
                if kind := self._kind(self._styles.plain(asked) if asked else old.style):
                    return kind
                if isinstance(new, Formula):
                    return self._of_formula(new, column, depth)
                return self._kind(self._styles.plain(code)) if (code := format_of(new)) else None
        return None

    def _of_call(self, call: Call, depth: int) -> _Kind | None:
        name, arguments = call.function, call.arguments
        if name in _GIVES_A_DATE:
            own = self._of(arguments[0], depth) if arguments else None
            return own if own and own.is_a_day else self._kind(self._styles.plain("yyyy-mm-dd"))
        if name not in _KEEPS or (name == "SUBTOTAL" and written(arguments[0]) not in _SUBTOTALS_OF_THE_SAME_KIND):
            return None
        meant = arguments[_KEEPS[name]] or arguments[:1]
        if not (kind := next(filter(None, (self._of(each, depth) for each in meant)), None)):
            return None
        if name.startswith(("SUM", "SUBTOTAL")) and is_date(kind.code):
            return None if kind.is_a_day else self._kind(self._styles.plain("[h]:mm"))
        hides_decimals = name.startswith(("AVERAGE", "MEDIAN")) and not kind.decimals and not is_date(kind.code)
        places = written(arguments[-1]) if name.startswith("ROUND") else "0"
        return None if hides_decimals or (places.isdecimal() and int(places) > kind.decimals) else kind

    def _of_operation(self, operation: Operation, depth: int) -> _Kind | None:
        terms: list[list[Node]] = [[]]
        for part in operation.parts:
            if _sign(part) in ("&", "=", "<", ">", "^"):
                return None
            if _sign(part) in ("+", "-"):
                terms.append([])
            else:
                terms[-1].append(part)
        kinds = [
            self._of(term[0], depth) if len(term) == 1 else self._of_product(term, depth) for term in terms if term
        ]
        known = [kind for kind in kinds if kind]
        if days := [kind for kind in known if kind.is_a_day]:
            # What lies between two dates is a number of days, and the other may be typed as text or in any format.
            is_a_difference = any(_sign(part) == "-" for part in operation.parts) and not all(
                kind or _is_a_constant(term) for kind, term in zip(kinds, filter(None, terms), strict=True)
            )
            return None if len(days) > 1 or is_a_difference else days[0]
        return max(known, key=lambda kind: kind.decimals, default=None)

    def _of_product(self, parts: Sequence[Node], depth: int) -> _Kind | None:
        """An amount stays one when it is multiplied or shared out. Divided by another, it is a ratio."""
        factors = []
        for before, part in zip([None, *parts], parts, strict=False):
            if before and _sign(before) == "/":
                is_a_count = isinstance(part, Call) and part.function in COUNTS
                if not (is_a_count or re.fullmatch(r"\d\d?(?:\.\d+)?", written(part))):
                    return None
            elif not _sign(part) and (kind := self._of(part, depth)):
                factors.append(kind)
        amounts = (each for each in factors if "%" not in each.code and not is_date(each.code))
        usable = [each for each in amounts if each.decimals and not _OTHER_UNIT.search(each.code)]
        return max(usable, key=lambda kind: kind.decimals, default=None)

    def _kind(self, style: int) -> _Kind | None:
        code = self._styles.number_format(style)
        return _Kind(code, style) if code not in (GENERAL, TEXT) and (number_type(code) or is_date(code)) else None


def _key(formula: Formula, column: int) -> _Key:
    return column, _ROW_NUMBERS.sub("", formula.text)


def _samples(node: Node) -> Iterator[tuple[str, int, int]]:
    """The first cells of a reference, among which a heading may be."""
    if isinstance(node, Token) and node.kind == "area" and node.sheet:
        area = Area.parse(node.text)
        yield from (
            (node.sheet, row, area.left) for row in range(area.top, min(area.bottom + 1, area.top + _SAMPLE_ROWS))
        )


def _sign(node: Node) -> str:
    return node.text if isinstance(node, Token) and node.kind == "sign" else ""


def _is_a_constant(term: Sequence[Node]) -> bool:
    return all(isinstance(part, Token) and part.kind in ("number", "sign") for part in term)
