"""New rows or columns that join what they are put next to, as whoever inserts them means.

Excel leaves a record that is inserted just above a total, or just under the header, out of the total.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from bridge.cells.address import Area
from bridge.formulas.cell_move import pointing_at
from bridge.formulas.shift import Axis, Shift
from bridge.formulas.tokens import Token, fixed_rows, grows_when_filled, spelled, tokens_of

_COUNTS_FROM_THE_TOP = {"ROW", "ROWS", "OFFSET", "HLOOKUP"}


class Block(NamedTuple):
    """New lines in one place. All is by old numbers."""

    before: int
    size: int
    model: int | None
    """The line next to them that they take after."""
    records: range = range(0)
    """For new rows, those between two totals which they join."""


@dataclass(frozen=True)
class Insertion(Shift):
    blocks: tuple[Block, ...] = ()
    body: Area | None = None
    """The records of the table that they are inserted in."""
    widened_table: str = ""
    """The Excel table that takes in new columns even at its edge."""
    widens_ranges: bool = True
    """If not, every formula changes just as in Excel."""

    @classmethod
    def of(cls, sheet: str, axis: Axis, blocks: Sequence[Block]) -> Self:
        plain = cls.inserting(sheet, axis, {block.before: block.size for block in blocks})
        return replace(plain, blocks=tuple(sorted(blocks)))

    def lines_of(self, block: Block) -> range:
        first = self.nearest(block.before - 1) + 1 if block.before > 1 else 1
        return range(first, min(first + block.size, self.last_line + 1))

    def stretched(self, area: Area) -> Area | None:
        if not ((new := self.area(area)) and self.band.contains(area)):
            return new
        (first, last), (new_first, new_last) = self.extent(area), self.extent(new)
        if (block := self._blocks.get(first)) and block.model == first:
            new_first -= block.size
        if (block := self._blocks.get(last + 1)) and block.model == last:
            new_last = min(new_last + block.size, self.last_line)
        return self.with_extent(area, new_first, new_last)

    def formula(self, text: str, sheet: str) -> str:
        grown = self._grown(tokens := tokens_of(text), sheet)
        return spelled([grown.get(token) or self.reference(token, sheet) for token in tokens])

    def alters(self, tokens: list[Token], sheet: str) -> bool:
        return self.widens(tokens, sheet) or super().alters(tokens, sheet)

    def widens(self, tokens: list[Token], sheet: str) -> bool:
        """Whether a formula takes in new rows that Excel would leave out of it."""
        return bool(self._grown(tokens, sheet))

    @cached_property
    def _blocks(self) -> dict[int, Block]:
        return {block.before: block for block in self.blocks}

    def _grown(self, tokens: list[Token], sheet: str) -> dict[Token, Token]:
        """The ranges that have all the records which new rows join, each as it reads with those rows."""
        if self.axis != "rows" or not self.widens_ranges:
            return {}
        ranges = {token: Area.parse(token.text) for token in tokens if token.kind == "area" and ":" in token.text}
        may_start_higher, grown = not _counts_from_the_top(tokens), {}
        for token, area in ranges.items():
            is_a_rows_own = area.height == 1 < area.width and not grows_when_filled(token.text)
            if token.is_on(self.sheet, sheet) and not is_a_rows_own and (new := self.area(area)):
                above, under = self._joining(token, area)
                if (above := above if may_start_higher else 0) or under:
                    grown[token] = pointing_at(token, self.with_extent(new, new.top - above, new.bottom + under))
        # SUMPRODUCT and the like pair ranges row by row, so one can't grow without the other.
        left = {ranges[token].height for token in ranges.keys() - grown} - {1}
        return {} if any(ranges[token].height in left for token in grown) else grown

    def _joining(self, token: Token, area: Area) -> tuple[int, int]:
        """How many new rows join the range at its top and at its bottom. A running total takes them where its $ is."""

        def rows_at(before: int, is_fixed: bool) -> int:
            if not ((block := self._blocks.get(before)) and (records := block.records)):
                return 0
            has_all = area.top <= records[0] <= records[-1] <= area.bottom
            is_their_edge = before in (records.start, records.stop) and area.top <= (block.model or 0) <= area.bottom
            joins = is_fixed and is_their_edge if grows_when_filled(token.text) else has_all
            return block.size if joins else 0

        first_is_fixed = any(fixed_rows(token.text)[:1])
        return rows_at(area.top, first_is_fixed), rows_at(area.bottom + 1, not first_is_fixed)


def _counts_from_the_top(tokens: list[Token]) -> bool:
    """Whether a range's first row matters. It doesn't where INDEX takes the place that MATCH has found."""
    called = {token.function.replace("XMATCH", "MATCH") for token in tokens if token.function}
    return bool(called & _COUNTS_FROM_THE_TOP) or ("INDEX" in called) != ("MATCH" in called)
