"""What calculation needs to know of a workbook. It never opens a file itself."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from bridge.cells.address import Area
from bridge.cells.region import Position, Region
from bridge.cells.values import Cell
from bridge.formulas.names import Names
from bridge.formulas.runs import SheetFormulas
from bridge.job import Job


@dataclass(frozen=True)
class SheetLayout:
    hidden_rows: Collection[int] = ()
    is_filtered: bool = False
    merges: Collection[Area] = ()


class Source(Protocol):
    @property
    def job(self) -> Job: ...

    @property
    def names(self) -> Names: ...

    @property
    def formulas(self) -> Mapping[str, SheetFormulas]: ...

    @property
    def without_results(self) -> Region:
        """The formulas that have no stored result."""

    @property
    def distrusted(self) -> Region:
        """Those of them whose results an earlier edit took out, because the engine did not reproduce them."""

    @property
    def is_1904(self) -> bool: ...

    @property
    def rounds_as_shown(self) -> bool: ...

    def layout(self, sheet: str) -> SheetLayout: ...

    def stored(self, cells: Region) -> Iterator[tuple[Position, Cell]]:
        """Those that hold anything. A date is its number."""
