"""Finding by whole columns the few rows that may be no records, so that a clean table costs next to nothing more."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, compress, count, pairwise

from bridge.cells.values import Cell, as_text
from bridge.tables.blocks import Block, Line, lines_of
from bridge.tables.layout.row_labels import is_subcode, may_name_a_summary, telling_labels
from bridge.tables.sheet import Structure
from bridge.tables.totals.groups import may_be_grouped
from bridge.tables.totals.rows import Row, RowMaker

_FEW_ROWS = 300
_RARE_GAPS = 0.1


class RowScreen:
    def __init__(self, maker: RowMaker, structure: Structure, opening: Block) -> None:
        """`opening` is the table's first block, which shows what its records are like."""
        self._maker, self._structure, self._opening = maker, structure, opening
        fields = [at for at in maker.field_columns if at in opening.by_column]
        # What stands to the right of the amounts is more often an optional remark.
        identifying = [at for at in fields if at < max(maker.amount_columns, default=0)] or fields
        self._required = list(filter(self._is_required, identifying))

    def finds_any(self, block: Block) -> bool:
        return bool(self._suspects(block))

    def condensed(self, blocks: Iterable[Block]) -> Iterator[Line | Row]:
        """The suspects as they are, and each run of other rows as one."""
        for block in blocks:
            suspects, numbers = self._suspects(block), block.numbers
            gaps = (at for at, (above, below) in enumerate(pairwise(numbers), 1) if below > above + 1)
            for start, stop in pairwise(sorted({0, len(numbers), *gaps, *suspects, *(at + 1 for at in suspects)})):
                line = next(lines_of(block, slice(stop - 1, stop)))
                yield line if stop - start == 1 else self._run(Block(numbers[start:stop], block.rows[start:stop]), line)

    def _run(self, block: Block, last: Line) -> Row:
        sums = {
            at: sum(
                (self._maker.amount(at, cell) or 0) * times
                for cells in block.by_column[at].distinct.values()
                for cell, times in cells.items()
            )
            for at in self._maker.amount_columns.keys() & block.by_column.keys()
        }
        return Row(last, sums, self._maker.row(last).fields, count=len(block.rows))

    def _suspects(self, block: Block) -> set[int]:
        found: set[int] = set()
        for at in self._required:
            if at not in block.by_column:
                found.update(range(len(block.rows)))
            elif block.by_column[at].gaps:
                found.update(_places(block.by_column[at].cells, {""}))
        for block_column in block.by_column.values():
            if labels := telling_labels(block_column):
                found.update(_places(block_column.cells, set(labels)))
        for marked in (self._structure.summaries.keys(), self._structure.outline.keys()):
            found.update(compress(count(), map(marked.__contains__, block.numbers)) if marked else ())
        return found

    def _is_required(self, at: int) -> bool:
        """Whether a gap in the column is worth a look, as one among optional remarks is not."""
        block_column = self._opening.by_column[at]
        if len(block_column.cells) <= _FEW_ROWS or block_column.gaps <= len(block_column.cells) * _RARE_GAPS:
            return True
        gaps = [-1, *_places(block_column.cells[:_FEW_ROWS], {""})]
        for amounts in self._amounts:
            sums = [0, *accumulate(amounts)]
            runs = [(above + 1, below) for above, below in pairwise(gaps) if below - above > 2]
            closed = sum(sums[stop] - sums[start] in (amounts[stop], amounts[start - 1]) for start, stop in runs)
            if closed > len(runs) / 2:
                return True
        return False

    def may_hide_groups(self) -> bool:
        """Rows with all their fields may be parents too, or statistics."""
        block, indents = self._opening, self._structure.indents
        if len({tuple(indents.get(number, {}).items()) for number in block.numbers}) > 1:
            return True
        if any(may_name_a_summary(cell) for row in block.rows[-3:] for cell in row if isinstance(cell, str)):
            return True
        for at in self._maker.field_columns[:2]:
            texts = map(as_text, block.by_column[at].cells[:_FEW_ROWS] if at in block.by_column else ())
            if any(is_subcode(below, above) or below.startswith(("二", "（二")) for above, below in pairwise(texts)):
                return True
        return any(map(may_be_grouped, self._amounts))

    @cached_property
    def _amounts(self) -> list[list[int]]:
        """Of the first rows, by column."""
        by_column, amount = self._opening.by_column, self._maker.amount
        return [
            [amount(at, cell) or 0 for cell in by_column[at].cells[:_FEW_ROWS]]
            for at in self._maker.amount_columns
            if at in by_column
        ]


def _places(cells: Iterable[Cell], wanted: set[str]) -> Iterator[int]:
    return compress(count(), map(wanted.__contains__, cells))
