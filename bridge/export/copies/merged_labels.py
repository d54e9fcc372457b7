"""A merged cell's text is stored in its first row and column, which a copy may lack."""

from bridge.cells.values import NUMBER
from bridge.export.copies.copy import ByRow
from bridge.export.copies.original import Original
from bridge.export.copies.placement import Placement
from bridge.workbook.rows import StoredCell


class MergedLabels:
    def __init__(self, original: Original) -> None:
        self._original = original
        self._merges = ByRow(((area, None) for area in original.sheet.merges()), original.last_row)

    def moved_by(self, placement: Placement) -> dict[int, dict[int, StoredCell]]:
        """By the original's row and column, the cells that now begin a merge. A number stays with its own row."""
        moved: dict[int, dict[int, StoredCell]] = {}
        for old, _, _ in self._merges.within(placement):
            row, column = (
                placement.rows.first_kept(old.top, old.bottom),
                placement.columns.first_kept(old.left, old.right),
            )
            if (row, column) == (old.top, old.left):
                continue
            value = self._original.values(old.top).get(old.left, "")
            if value != "" and (row == old.top or not isinstance(value, NUMBER)):
                moved.setdefault(row, {})[column] = self._original.row(old.top).row.cells[old.left]
        return moved
