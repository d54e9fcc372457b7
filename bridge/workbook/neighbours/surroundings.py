"""What a sheet holds around the cells that are about to be written."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from bridge.cells.address import Area, column_letters, column_number
from bridge.cells.region import Region, span
from bridge.workbook.changes import Content, SheetChanges
from bridge.workbook.rows import Row
from bridge.workbook.sheet_xml import attributes_of, cell_start
from bridge.workbook.writer import WorkbookWriter


class OldCell(NamedTuple):
    style: int = 0
    is_filled: bool = False
    is_text: bool = False
    has_formula: bool = False

    @classmethod
    def of(cls, attributes: dict[str, str], content: str) -> "OldCell":
        is_filled = "<v>" in content or "<is>" in content or "<f" in content
        is_text = attributes.get("t") in ("s", "str", "inlineStr")
        return cls(int(attributes.get("s", 0)), is_filled, is_filled and is_text, "<f" in content)

    @property
    def is_number(self) -> bool:
        return self.is_filled and not self.is_text


_NO_CELL = OldCell()


class Surroundings:
    """Only the rows and the columns that were read are known. All other cells seem empty."""

    def __init__(self, writer: WorkbookWriter, name: str, changes: SheetChanges) -> None:
        self.writer, self.changes, self.styles = writer, changes, writer.styles
        self.sheet = writer.worksheet(name)
        self.merges = self.sheet.merges()
        self.rows: dict[int, Row] = {}
        self._cells: dict[int, dict[int, OldCell]] = {}  # By column and row.
        self._whole_columns: set[int] = set()

    def read_rows(self, spans: Iterable[tuple[int, int]]) -> None:
        wanted = 0
        for top, bottom in spans:
            wanted |= span(max(top, 1), bottom)
        for row in self.writer.source.stored_rows(self.sheet.name, wanted) if wanted else ():
            self.rows[row.number] = row
            for column, cell in row.cells.items():
                self._cells.setdefault(column, {})[row.number] = OldCell.of(cell.attributes, cell.content)

    def read_columns(self, columns: Iterable[int]) -> None:
        if not (wanted := {column for column in columns if column > 0} - self._whole_columns):
            return
        self._whole_columns |= wanted
        letters = "|".join(map(column_letters, wanted))
        pattern = re.compile(rf"{cell_start(f'({letters})')}([^>]*?)(?:/>|>(.*?)</c\s*>)", re.DOTALL)
        shared: dict[OldCell, OldCell] = {}
        for chunk in self.writer.source.chunks(self.sheet.name):
            for column, row, attributes, content in pattern.findall(chunk):
                cell = OldCell.of(attributes_of(attributes), content)
                self._cells.setdefault(column_number(column), {})[int(row)] = shared.setdefault(cell, cell)

    def filled_among(self, cells: Collection[tuple[int, int]]) -> set[tuple[int, int]]:
        positions = Region((self.sheet.name, *cell) for cell in cells)
        return {(row, column) for (_, row, column), _ in self.writer.source.read(positions, as_stored=True)}

    def old(self, row: int, column: int) -> OldCell:
        return self._cells.get(column, {}).get(row, _NO_CELL)

    def new(self, row: int, column: int) -> Content:
        """Empty if nothing is written there."""
        given = self.changes.contents.get(row)
        return given.get(column, "") if given else ""

    def is_used(self, row: int, column: int) -> bool:
        """Whether the cell holds something, or is ruled as a table's empty cells are."""
        cell = self.old(row, column)
        return column > 0 and (cell.is_filled or bool(self.styles.ruled_sides(cell.style)))

    def merges_in_column(self, column: int) -> dict[int, Area]:
        """By each of their rows."""
        met = (each for each in self.merges if each.left <= column <= each.right)
        return {row: each for each in met for row in range(each.top, each.bottom + 1)}
