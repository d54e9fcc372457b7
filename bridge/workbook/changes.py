"""The changes to one sheet that wait to be written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area, address
from bridge.cells.values import Cell
from bridge.formulas.runs import Formula
from bridge.workbook.errors import PastTheEdge, TooManyCells
from bridge.workbook.styles import TEXT, Format

MOST_CELLS = 1_000_000


class LiteralText(str):
    """Stays text, even if it is spelled like a date."""

    __slots__ = ()


Content = Cell | Formula


@dataclass(frozen=True)
class NewRecords:
    """Rows that join a table, and are to look like its last record."""

    cells: Area
    model_row: int | None


@dataclass
class SheetChanges:
    """Ranges are cleared, then contents go in, then formats. The methods keep that true to the order of their calls."""

    cleared: list[Area] = field(default_factory=list)
    contents: dict[int, dict[int, Content]] = field(default_factory=lambda: defaultdict(dict))
    """By row and column."""
    formats: list[tuple[Area, Format]] = field(default_factory=list)
    widths: dict[int, float] = field(default_factory=dict)
    fits_columns: bool = False
    """Whether the columns that get no width are made as wide as their contents, as on a new sheet."""
    merges: list[Area] = field(default_factory=list)
    new_records: NewRecords | None = None
    rewritten_pivots: list[Area] = field(default_factory=list)
    """The pivot tables that are refreshed or removed, whose cells may therefore change."""
    _count: int = 0

    def put(self, top: int, left: int, rows: Iterable[Iterable[Content]]) -> None:
        for row, contents in enumerate(rows, top):
            for column, content in enumerate(contents, left):
                if row > MAX_ROWS or column > MAX_COLUMNS:
                    raise PastTheEdge(cells=address(row, column))
                is_literal = self.formats and isinstance(content, str) and self.number_format(row, column) == TEXT
                self.contents[row][column] = LiteralText(content) if is_literal else content
                self._count += 1
            self.check_room(0)

    def clear(self, area: Area) -> None:
        for row, column in list(self.given_in(area)):
            self.withdraw(row, column)
        self.cleared.append(area)

    def withdraw(self, row: int, column: int) -> None:
        del self.contents[row][column]
        if not self.contents[row]:
            del self.contents[row]

    def check_room(self, more: int) -> None:
        if self._count + more > MOST_CELLS:
            raise TooManyCells(limit=MOST_CELLS)

    def given_in(self, area: Area) -> Iterator[tuple[int, int]]:
        """The row and column of each cell there that has been given a content."""
        rows = range(area.top, area.bottom + 1) if area.height < len(self.contents) else self.contents
        return ((row, column) for row in rows for column in self.contents.get(row, ()) if area.holds(row, column))

    def replaces(self, row: int, column: int) -> bool:
        return column in self.contents.get(row, ()) or any(area.holds(row, column) for area in self.cleared)

    @property
    def is_empty(self) -> bool:
        return not (self.cleared or self.contents or self.formats or self.widths or self.merges or self.new_records)

    @property
    def adds_formulas(self) -> bool:
        return any(self._formulas())

    @property
    def adds_dynamic_arrays(self) -> bool:
        return any(formula.kind == "dynamic" for formula in self._formulas())

    def _formulas(self) -> Iterator[Formula]:
        return (content for row in self.contents.values() for content in row.values() if isinstance(content, Formula))

    def number_format(self, row: int, column: int) -> str | None:
        codes = (change.number_format for area, change in reversed(self.formats) if area.holds(row, column))
        return next(filter(None, codes), None)
