"""A table's grid of columns, which must be made anew when cells leave its rows."""

from itertools import accumulate, pairwise

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.markup import W, ancestor, find, find_every, value_of, w
from bridge.word.properties import properties_of, remove_properties, set_property

_WIDTH = f"{W}w"
_USUAL_WIDTH = 1440  # Twips, for a column that gives none.
_MOST_COLUMNS = 63


class TableGrid:
    """Made before any cell is removed, since it notes how wide each is."""

    def __init__(self, table: Element) -> None:
        self._table, self._widths = table, dict[Element, int]()
        columns = [_width_of(column) for column in find_every(table, "tblGrid/gridCol")]
        for row in _own(table, "tr"):
            edges = [0, *accumulate(_spans(row))]
            # The row stands for the gap before its first cell.
            for owner, (start, end) in zip([row, *_own(row, "tc")], pairwise(edges), strict=True):
                self._widths[owner] = sum(
                    columns[at] if at < len(columns) else _USUAL_WIDTH for at in range(start, end)
                )

    def fit_to_cells(self) -> None:
        """As in Word, each cell that is left keeps its width, and moves up to the one before it."""
        grid, rows = find(self._table, "tblGrid"), _own(self._table, "tr")
        if grid is None or self._fits(rows, len(find_every(grid, "gridCol"))):
            return
        edges = {row: list(accumulate(self._widths[each] for each in (row, *_own(row, "tc")))) for row in rows}
        lines = sorted({0, *(edge for own in edges.values() for edge in own)})
        remove_properties(grid, "gridCol")
        grid[:0] = [w("gridCol", w=right - left) for left, right in pairwise(lines)]
        for row, own in edges.items():
            columns = list(map(lines.index, own))
            _set_count(row, "gridBefore", columns[0], usual=0)
            _set_count(row, "gridAfter", len(lines) - 1 - columns[-1], usual=0)
            for cell, (start, end) in zip(_own(row, "tc"), pairwise(columns), strict=True):
                _set_count(cell, "gridSpan", end - start, usual=1)
        for width in find_every(self._table, "tblPr/tblW[@type='dxa']"):
            width.set(_WIDTH, str(lines[-1]))

    @staticmethod
    def _fits(rows: list[Element], columns: int) -> bool:
        """As it does when a rejected change has brought the old grid back."""
        return all(sum(_spans(row)) + _count(row, "trPr/gridAfter", 0) == columns for row in rows)


def _own(holder: Element, name: str) -> list[Element]:
    """Its rows or cells, less those of the tables within it."""
    kind = "tbl" if name == "tr" else "tr"
    return [each for each in holder.iter(W + name) if ancestor(each, kind) is holder]


def _spans(row: Element) -> list[int]:
    """The columns that the gap before its cells takes, and then each cell."""
    return [_count(row, "trPr/gridBefore", 0), *(_count(cell, "tcPr/gridSpan", 1) for cell in _own(row, "tc"))]


def _count(owner: Element, path: str, least: int) -> int:
    return max(least, min(int(value_of(owner, path) or 0), _MOST_COLUMNS))


def _set_count(owner: Element, name: str, count: int, *, usual: int) -> None:
    xml.remove(find_every(owner, f"*/{name}"))
    if count != usual:
        set_property(properties_of(owner), w(name, val=count))


def _width_of(column: Element) -> int:
    whole = column.get(_WIDTH, "").partition(".")[0]
    return (int(whole) if whole.isdecimal() else 0) or _USUAL_WIDTH
