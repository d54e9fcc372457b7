"""The cells that can't be changed without harm to something else."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import unescape

from bridge.cells.address import Area, address
from bridge.cells.values import as_text
from bridge.editing.edits import Edits
from bridge.editing.errors import UnsafeCell
from bridge.formulas.names import ExcelTable
from bridge.language import Text
from bridge.ooxml.package import Package
from bridge.workbook.reader import Book

LOCKED = Text("the sheet is protected and that cell is locked", "工作表已受保护，且该单元格已锁定")
PROTECTED = Text("the sheet is protected", "工作表已受保护")
_CHART_REFERENCE = re.compile(r"<(?:\w+:)?f(?: [^>]*)?>([^<]+)")


@dataclass(frozen=True)
class Guard:
    sheet: str
    edits: Edits

    def refusal(self, row: int, column: int, reason: Text) -> UnsafeCell:
        return UnsafeCell(cell=f"{self.sheet}!{address(row, column)}", reason=reason)

    def check_merges(self, merges: Iterable[Area]) -> None:
        for merge in merges:
            for row, column in self._given(merge):
                if (row, column) != (merge.top, merge.left) and self.edits.contents[row][column] != "":
                    first = address(merge.top, merge.left)
                    reason = Text(
                        f"it is hidden in the merged cells {merge}; use {first}",
                        f"它位于合并区域 {merge} 中，请改用 {first}",
                    )
                    raise self.refusal(row, column, reason)

    def check_arrays(self, book: Book) -> None:
        for area in (run.array for run in book.formulas[self.sheet].runs if run.array):
            if not all(
                self.edits.replaces(row, column)
                for row in range(area.top, area.bottom + 1)
                for column in range(area.left, area.right + 1)
            ):
                self._keep_out(
                    area, Text(f"it is part of the array formula in {area}", f"它是 {area} 中数组公式的一部分")
                )

    def check_pivots(self, book: Book) -> None:
        for area in map(self._moved, pivot_areas(book, self.sheet)):
            self._keep_out(area, Text(f"it is in the pivot table at {area}", f"它位于 {area} 的数据透视表中"))

    def keep_headings(self, tables: Iterable[ExcelTable]) -> None:
        """A table's headings are stored twice, and formulas, slicers and pivot tables name them."""
        for table in (table for table in tables if table.has_header):
            area = self._moved(table.area)
            heading = Area(area.top, area.left, area.top, area.right)
            for row, column in list(self._given(heading)):
                given = self.edits.contents[row][column]
                if isinstance(given, str | int) and as_text(given) == table.columns[column - area.left]:
                    del self.edits.contents[row][column]
            self._keep_out(
                heading, Text(f"it is a heading of the table {table.name}", f"它是表格 {table.name} 的列标题")
            )

    def _keep_out(self, area: Area, reason: Text) -> None:
        cleared = (each for each in self.edits.cleared if each.overlaps(area))
        for row, column in (
            *self._given(area),
            *((max(each.top, area.top), max(each.left, area.left)) for each in cleared),
        ):
            raise self.refusal(row, column, reason)

    def _given(self, area: Area) -> Iterator[tuple[int, int]]:
        contents, rows = self.edits.contents, range(area.top, area.bottom + 1)
        for row in filter(contents.__contains__, rows) if len(rows) < len(contents) else contents:
            yield from ((row, column) for column in contents[row] if area.holds(row, column))

    def _moved(self, area: Area) -> Area:
        return self.edits.insertion.area(area) if self.edits.insertion else area


def pivot_areas(book: Book, sheet: str) -> list[Area]:
    pivots = map(book.package.xml, book.package.linked(book.parts[sheet], "pivotTable"))
    return [Area.parse(place.attrib["ref"]) for pivot in pivots for place in pivot.iterfind("{*}location")]


def chart_references(package: Package) -> Iterator[tuple[str, list[str]]]:
    """Each chart's part, with the ranges that it draws on."""
    for name in package.archive.namelist():
        if "/charts/" in name and name.endswith(".xml"):
            yield name, [unescape(text) for text in _CHART_REFERENCE.findall(package.read(name).decode())]
