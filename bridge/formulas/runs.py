"""A sheet's formulas. One that is filled down a column is held once, however far it goes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bridge.cells.address import Area, column_number
from bridge.formulas.tokens import filler
from bridge.workbook.shared_strings import unescape_xml
from bridge.workbook.sheet_xml import attributes_of, last_row_in

_FORMULA_CELL = re.compile(r'<c r="([A-Z]+)(\d+)"[^>]*+(?<!/)>\s*<f(?=[\s>/])([^>]*?)(?:/>|>([^<]*+)</f>)')
_HIDDEN_ROW = re.compile(r"""<row [^>]*hidden=["'](?:1|true)""")
WHAT_IF_TABLE = "TABLE()"


@dataclass(slots=True)
class Run:
    column: int
    top: int
    bottom: int
    text: str
    """As it reads in the top cell."""
    array: Area | None = None
    """All the cells that an array formula fills."""

    @property
    def area(self) -> Area:
        return self.array or Area(self.top, self.column, self.bottom, self.column)

    def at(self, row: int) -> str:
        return self.text if row == self.top else filler(self.text)(row - self.top)


class Shared(NamedTuple):
    """A formula that the file stores once, in the first of the cells that share it."""

    row: int
    column: int
    text: str
    area: Area

    def at(self, row: int, column: int) -> str:
        return filler(self.text, column - self.column)(row - self.row)


@dataclass
class SheetFormulas:
    runs: list[Run] = field(default_factory=list)
    shared: dict[str, Shared] = field(default_factory=dict)
    last_row: int = 0
    has_hidden_rows: bool = False

    def within(self, area: Area) -> Iterator[tuple[int, int, str]]:
        """The row, column and formula of each cell."""
        for run in self.runs:
            if area.left <= run.column <= area.right:
                for row in range(max(run.top, area.top), min(run.bottom, area.bottom) + 1):
                    yield row, run.column, run.at(row)


def scan(chunks: Iterable[str], last_wanted: int | None = None) -> SheetFormulas:
    found = SheetFormulas()
    latest: dict[str, tuple[Run, str | None]] = {}  # By column, with the shared formula that its last cell had.
    for chunk in chunks:
        for letters, digits, details, text in _FORMULA_CELL.findall(chunk) if "<f" in chunk else ():
            row, given = int(digits), attributes_of(details)
            run, continued = latest.get(letters, (None, None))
            run, index = run if run and run.bottom == row - 1 and not run.array else None, given.get("si")
            if run and index and index == continued and not text:
                run.bottom = row
            elif new := _run(found, row, column_number(letters), given, unescape_xml(text)):
                if run and not new.array and run.at(row) == new.text:
                    run.bottom = row
                else:
                    found.runs.append(run := new)
                latest[letters] = run, index
        found.last_row = last_row_in(chunk) or found.last_row
        found.has_hidden_rows = found.has_hidden_rows or ("hidden" in chunk and bool(_HIDDEN_ROW.search(chunk)))
        if last_wanted and found.last_row >= last_wanted:
            break
    return found


def _run(found: SheetFormulas, row: int, column: int, given: dict[str, str], text: str) -> Run | None:
    """None for a cell that an array formula elsewhere fills."""
    area = Area.parse(given["ref"]) if "ref" in given else Area(row, column, row, column)
    if given.get("t") in ("array", "dataTable"):
        return Run(column, row, row, text or WHAT_IF_TABLE, area)
    if (index := given.get("si")) and text:
        found.shared[index] = Shared(row, column, text, area)
    elif index in found.shared:
        text = found.shared[index].at(row, column)
    return Run(column, row, row, text) if text else None
