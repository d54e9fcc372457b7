"""A table's cells as a sheet would hold them: merged where they were, and without the marks that reading adds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from bridge.cells.address import Area
from bridge.cells.recognition import kind_of
from bridge.passages.text import UNSURE

_MERGED_UPWARD = "↑"
_STRUCK_OUT = re.compile("~~.+?~~")
_FOOTNOTE_MARK = re.compile(r"\[\^\w+\]")
_MARK_AFTER_A_FIGURE = re.compile(r" ?(?:[*†‡①-⑳⁰¹²³⁴-⁹⁽⁾]+|\^\(?\w{1,2}\)?\^?|[(（\[](?:注|[Nn]ote) ?\d{0,2}[)）\]])$")


class Cells:
    def __init__(self, found: Mapping[int, Sequence[str]]) -> None:
        """`found` are the rows by their numbers."""
        self.struck_rows: list[int] = []
        self.unsure: dict[tuple[int, int], str] = {}
        self.rows = [self._cleaned(number, found.get(number, ())) for number in range(1, max(found) + 1)]
        self._merges: dict[tuple[int, int], Area] = {}  # By the row and the column from 0 of each one's last cell.
        self._merge_header()
        self._merge_upward()

    @property
    def merges(self) -> list[Area]:
        return list(self._merges.values())

    def _cleaned(self, number: int, row: Sequence[str]) -> list[str]:
        cells = [" ".join(_FOOTNOTE_MARK.sub("", _STRUCK_OUT.sub("", cell)).split()) for cell in row]
        if any(map(_STRUCK_OUT.search, row)):
            self.struck_rows.append(number)
            if cells[0].isdecimal() and not any(cells[1:]):  # Its running number is often left standing.
                return []
        for at, cell in enumerate(cells):
            figure = _MARK_AFTER_A_FIGURE.sub("", cell.replace(UNSURE, ""))
            if UNSURE in cell:
                self.unsure[number, at] = cell.replace(UNSURE, "")
            if figure != cell and kind_of(figure) != "text":
                cells[at] = figure
        return cells

    def _merge_header(self) -> None:
        """A heading that is merged downwards was repeated, and one that is merged across left gaps."""
        top = next((at for at, row in enumerate(self.rows) if sum(map(bool, row)) > 1), len(self.rows))
        tiers = list(takewhile(lambda pair: _is_over(*pair), pairwise(map(list, self.rows[top:]))))
        for number, (upper, lower) in enumerate(tiers, top + 1):
            starts = [at for at, cell in enumerate(upper) if cell]
            for left, right in pairwise([*starts, max(len(upper), len(lower))]):
                if right - left > 1:
                    self._merges[number, left] = Area(number, left + 1, number, right)
            merged = [
                _MERGED_UPWARD if cell and upper[at : at + 1] == [cell] else cell for at, cell in enumerate(lower)
            ]
            self.rows = [list(merged) if row == lower else row for row in self.rows]

    def _merge_upward(self) -> None:
        """In a column of trends, an arrow is an arrow."""
        trends = {at for row in self.rows for at, cell in enumerate(row) if cell in ("↓", "→")}
        for number, row in enumerate(self.rows, 1):
            for at in [at for at, cell in enumerate(row) if cell == _MERGED_UPWARD and at not in trends and number > 1]:
                above = self._merges.pop((number - 1, at), Area(number - 1, at + 1, number - 1, at + 1))
                self._merges[number, at], row[at] = replace(above, bottom=number), ""


def _is_over(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether both are tiers of a header: some heading reaches down, and another spans several."""
    pairs = list(zip(upper, lower, strict=False))
    reaches_down = any(above and cell in (above, _MERGED_UPWARD) and kind_of(above) == "text" for above, cell in pairs)
    return reaches_down and any(cell and not above for above, cell in pairs)
