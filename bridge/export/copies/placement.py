"""Where some of a sheet's rows and columns go in a copy, and what becomes of the references to them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area
from bridge.formulas.tokens import Token, edges_of, with_edges
from bridge.workbook.features.ranges import bounded

_AXES: tuple[Literal["rows", "columns"], ...] = ("rows", "columns")


@dataclass(frozen=True)
class Lines:
    """Rows or columns. Those that are kept follow each other with no gaps."""

    kept: Sequence[int]
    """In order."""
    end: int | None = None
    """The last that was chosen from. Those after it are empty, and follow on. None if something else follows."""
    start: int = 1
    trading: Mapping[int, int] = field(default_factory=dict)
    """For lines that are put in another order: the kept line whose place each takes."""

    @property
    def stop(self) -> int:
        """The line after the last."""
        return self.start + len(self.kept)

    def line(self, old: int) -> int | None:
        found = self.span(old, old)
        return found[0] if found else None

    def span(self, first: int, last: int) -> tuple[int, int] | None:
        """What is left of a range."""
        if first == last:
            first = last = self.trading.get(first, first)
        low, high = self.start + bisect_left(self.kept, first), self.start + bisect_right(self.kept, last) - 1
        if self.end is not None and last > self.end:
            low, high = low + max(first - self.end - 1, 0), high + last - self.end
        return (low, high) if low <= high else None

    def first_kept(self, first: int, last: int) -> int:
        """Of a range of which something is left."""
        at = bisect_left(self.kept, first)
        return self.kept[at] if at < len(self.kept) and self.kept[at] <= last else max(first, (self.end or 0) + 1)

    def nearest(self, old: int) -> int:
        """Where a line goes, or else the next that is kept."""
        return self.line(old) or self.start + bisect_left(self.kept, old)


@dataclass(frozen=True)
class Placement:
    rows: Lines
    columns: Lines

    def area(self, old: Area) -> Area | None:
        old = bounded(old)
        rows, columns = self.rows.span(old.top, old.bottom), self.columns.span(old.left, old.right)
        return Area(rows[0], columns[0], rows[1], columns[1]) if rows and columns else None

    def loses_columns(self, old: Area) -> bool:
        right = min(old.right, MAX_COLUMNS)
        left = self.columns.span(old.left, right)
        return not left or left[1] - left[0] != right - old.left

    def reference(self, token: Token) -> Token | None:
        """For a reference to the sheet's own cells. None if they are all left out."""
        text = token.text
        if self.rows.end is None and not edges_of(text, "rows"):  # A:C would take in the other copies on the sheet.
            text = f"{text.replace(':', '$1:')}${MAX_ROWS}"
        for axis, lines in zip(_AXES, (self.rows, self.columns), strict=True):
            if edges := edges_of(text, axis):
                if not (moved := lines.span(min(edges), max(edges))):
                    return None
                text = with_edges(text, axis, sorted(moved, reverse=edges[0] > edges[-1]))
        return token._replace(text=text)

    def formula(self, tokens: Sequence[Token]) -> list[Token] | None:
        """None if it refers to cells that are all left out. References to other sheets stay as they are."""
        moved = []
        for token in tokens:
            if not (new := self.reference(token) if is_own(token) else token):
                return None
            moved.append(new)
        return moved


def is_own(token: Token) -> bool:
    """Whether it refers to cells of the formula's own sheet, in a formula as `Original.tokens` gives it."""
    return token.kind == "area" and not token.prefix


def leads_elsewhere(token: Token) -> bool:
    """Whether it needs more of the workbook than that sheet."""
    return bool(token.prefix) or token.kind == "table"


def own_areas(tokens: Iterable[Token]) -> list[Area]:
    return [Area.parse(token.text) for token in tokens if is_own(token)]
