"""Where a pivot table's labels and figures stand, as Excel lays them out in its compact, outline and tabular forms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, takewhile
from typing import Literal, NamedTuple

from bridge.cells.display import label_text
from bridge.cells.values import Cell
from bridge.editing.pivots.figures import Figures, Path
from bridge.editing.pivots.wording import Wording


class Line(NamedTuple):
    """A row or a column of figures."""

    kind: Literal["data", "default", "grand"]
    """As a file names it. A subtotal is a default."""
    path: Path
    measure: int = 0


class Role(NamedTuple):
    """What a row or a column is for. Cells whose rows and columns have the same roles look alike."""

    kind: str
    """A line's, or else header for a row and labels for a column."""
    depth: int
    measure: int = 0


@dataclass(frozen=True)
class AxisField:
    name: str
    labels: Sequence[Cell]
    """By position."""
    has_subtotals: bool
    is_outline: bool = False
    """Whether each item has a row of its own, above those that it contains."""
    is_compact: bool = False
    """Whether the next field's labels are in the same column."""
    has_subtotals_on_top: bool = False
    repeats_labels: bool = False


@dataclass(frozen=True)
class Layout:
    row_fields: Sequence[AxisField]
    column_fields: Sequence[AxisField]
    captions: Sequence[str]
    """Of the measures."""
    rows: Sequence[Line]
    columns: Sequence[Line]

    @cached_property
    def _label_columns(self) -> list[int]:
        """That of each row field."""
        return list(accumulate((not field.is_compact for field in self.row_fields[:-1]), initial=0))

    @property
    def first_column(self) -> int:
        """Of figures, from 0."""
        return self._label_columns[-1] + 1

    @property
    def first_row(self) -> int:
        return 1 + len(self.column_fields) + (bool(self.column_fields) and len(self.captions) > 1)

    def roles(self) -> tuple[list[Role], list[Role]]:
        """Of all its rows, and of all its columns."""
        down, across = ([Role(each.kind, len(each.path), each.measure) for each in axis] for axis in self._axes)
        header = [Role("header", at) for at in range(self.first_row)]
        return header + down, [Role("labels", at) for at in range(self.first_column)] + across

    def cells(self, figures: Figures, wording: Wording) -> list[list[Cell]]:
        """All but the captions of the fields, which are in the header's first row and over the row labels."""
        header: list[list[Cell]] = [[""] * (self.first_column + len(self.columns)) for _ in range(self.first_row)]
        for column, (line, shared) in enumerate(with_shared_depths(self.columns), self.first_column):
            for row, label in self._column_labels(line, shared, wording):
                header[row][column] = label
        body = []
        for line, shared in with_shared_depths(self.rows):
            labels: list[Cell] = [""] * self.first_column
            for column, label in self._row_labels(line, shared, wording):
                labels[column] = label
            shown = self._has_figures(line)
            body.append(labels + [figures.at(line.path, to.path, to.measure) if shown else "" for to in self.columns])
        return header + body

    @property
    def _axes(self) -> tuple[Sequence[Line], Sequence[Line]]:
        return self.rows, self.columns

    def _has_figures(self, line: Line) -> bool:
        if line.kind != "data" or len(line.path) == len(self.row_fields):
            return True
        field = self.row_fields[len(line.path) - 1]
        return field.has_subtotals and field.has_subtotals_on_top

    def _row_labels(self, line: Line, shared: int, wording: Wording) -> Iterator[tuple[int, Cell]]:
        if line.kind == "grand":
            yield 0, wording.grand_total
        for depth, (field, position) in enumerate(zip(self.row_fields, line.path, strict=False)):
            if line.kind == "default" and depth == len(line.path) - 1:
                yield self._label_columns[depth], wording.subtotal.format(label_text(field.labels[position]))
            elif depth >= shared or field.repeats_labels:
                yield self._label_columns[depth], field.labels[position]

    def _column_labels(self, line: Line, shared: int, wording: Wording) -> Iterator[tuple[int, Cell]]:
        caption, has_several = self.captions[line.measure], len(self.captions) > 1
        if line.kind == "grand":
            yield 1, wording.grand_total_of.format(caption) if has_several else wording.grand_total
        elif line.kind == "default":
            label = label_text(self.column_fields[len(line.path) - 1].labels[line.path[-1]])
            yield len(line.path), f"{label} {caption}" if has_several else wording.subtotal.format(label)
        else:
            for depth, (field, position) in enumerate(zip(self.column_fields, line.path, strict=True)):
                if field.repeats_labels or (depth >= shared and not line.measure):
                    yield depth + 1, field.labels[position]
            if has_several or not self.column_fields:
                yield self.first_row - 1, caption


def lines_of(fields: Sequence[AxisField], paths: Iterable[Path], measures: int, *, has_grand_total: bool) -> list[Line]:
    """Those of one axis, for the innermost items that have records."""

    def under(parent: Path, leaves: Iterable[Path]) -> Iterator[Line]:
        if len(parent) == len(fields):
            yield Line("data", parent)
            return
        field, is_innermost = fields[len(parent)], len(parent) + 1 == len(fields)
        for path, within in groupby(leaves, lambda leaf: leaf[: len(parent) + 1]):
            if field.is_outline and not is_innermost:
                yield Line("data", path)
            yield from under(path, within)
            if field.has_subtotals and not (field.has_subtotals_on_top or is_innermost):
                yield Line("default", path)

    lines = [*under((), sorted(set(paths))), *([Line("grand", ())] if has_grand_total and fields else [])]
    return [line._replace(measure=measure) for line in lines for measure in range(measures)]


def with_shared_depths(lines: Sequence[Line]) -> Iterator[tuple[Line, int]]:
    """Each, with how many of its outer items are those of the line before. Its innermost never counts."""
    before: Path = ()
    for line in lines:
        pairs = zip(before, line.path[:-1], strict=False)
        yield line, len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        before = line.path
