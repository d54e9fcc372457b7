"""The rows around a table's records: titles, header, totals and notes, and which parts of a split each goes to."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence

from bridge.cells.address import Area
from bridge.cells.values import Cell, as_text, heading_key
from bridge.export.copies.original import Original
from bridge.export.copies.placement import own_areas
from bridge.export.split.totals import SheetTotals
from bridge.export.split.whole_rows import SheetRows

_MOST_EMPTY_ROWS = 50
_MOST_CELLS_OF_A_TITLE = 2
_WORDS_OF_A_TOTAL = re.compile(r"(?i)[小合总總共][计計]|汇总|平均[分值]?|(?:sub-?)?totals?(?:for|of)?|average|[():]")
_SIGNATURE = re.compile(
    r"(?i)[制填]表|[审复]核|[审报]批|批准|负责人|经办|签[字名章]|盖章|(?:prepared|checked|approved|signed) by"
)


class Frame:
    def __init__(
        self, original: Original, source: SheetRows, parts: Sequence[Sequence[int]], split_by: str, *, has_totals: bool
    ) -> None:
        """`parts` has the rows of each part's records."""
        self._original, self._source, table = original, source, source.table
        self.totals = SheetTotals(original, table)
        records = self.totals.records
        self.first, self.last = records[0], records[-1]
        self._part_of = {row: at for at, rows in enumerate(parts) for row in rows}
        self._names = self._names_of_groups(split_by)
        self.header = (table.header.lines[0].number, table.header.body_start - 1) if table.header.lines else None
        self.end = max(self.last, original.last_row)
        self.common: list[int] = []
        self.own: list[list[int]] = [[] for _ in parts]
        """For each part, the rows besides its records that not every part has."""
        self.left_out: list[int] = []
        """Those that hold something, are neither records nor totals, and go to no part."""
        for row in self.totals.spans if has_totals else ():
            self._give(row, self._owners_of_total(row))
        self._share_out_others()
        self.has_totals = has_totals and bool(self.totals.spans)
        self.common.sort()
        self._common = set(self.common)
        self._changing_rows = [
            row for row in self._rows_outside() if row not in self._common or row in self.totals.spans
        ]
        self.changing_cells: set[tuple[int, int]] = set()
        """The formulas outside the totals whose results depend on which records there are."""
        self._find_changing_cells()

    def is_the_same_in_all(self, area: Area) -> bool:
        """Whether every part has these cells, with the values that they have now."""
        if area.top <= self.last and area.bottom >= self.first:
            return False
        at = bisect_left(self._changing_rows, area.top)
        if at < len(self._changing_rows) and self._changing_rows[at] <= area.bottom:
            return False
        return not any(area.holds(*cell) for cell in self.changing_cells)

    def _rows_outside(self) -> Iterator[int]:
        yield from range(1, self.first)
        yield from range(self.last + 1, self.end + 1)

    def _share_out_others(self) -> None:
        """What stands between the records is left out: gaps, repeats of the header and rows that were skipped."""
        empty_rows, skipped = 0, set(self._source.table.sheet.choices.skip_rows)
        for row in self._rows_outside():
            if row in self.totals.spans or row in skipped:
                continue
            values = self._original.values(row)
            if self.header and self.header[0] <= row <= self.header[1]:
                self.common.append(row)
            elif not values:
                empty_rows += row > self.last
                self.common += [row] if empty_rows <= _MOST_EMPTY_ROWS else []
            elif self._may_be_of_another_table(row, values):
                self.left_out.append(row)
            else:
                named = self._groups_named(values, in_sentences=row > self.last)
                self._give(row, None if not named else self._names[named.pop()] if len(named) == 1 else set())

    def _may_be_of_another_table(self, row: int, values: Mapping[int, Cell]) -> bool:
        has_figures = not all(isinstance(value, str) for value in values.values())
        is_a_title = row < self.first and len(values) <= _MOST_CELLS_OF_A_TITLE and not has_figures
        return self._source.is_cropped and not is_a_title

    def _owners_of_total(self, row: int) -> set[int] | None:
        """None for all."""
        named = self._groups_named(self._original.values(row), in_sentences=False)
        if self.totals.spans[row] == (self.first, self.last) and not named:
            return None
        owners = {self._part_of[each] for each in self.totals.records_of(row) if each in self._part_of}
        return owners.intersection(*(self._names[name] for name in named))

    def _give(self, row: int, owners: set[int] | None) -> None:
        if owners is None:
            self.common.append(row)
        elif not owners and row not in self.totals.spans:
            self.left_out.append(row)
        for part in owners or ():
            self.own[part].append(row)

    def _names_of_groups(self, split_by: str) -> dict[str, set[int]]:
        """Each text of the column that is split by, with the parts that have it. The query may have left some out."""
        [column] = [each.index + 1 for each in self._source.table.columns if each.name == split_by]
        names: dict[str, set[int]] = {}
        for row, cell in zip(self.totals.records, self.totals.cells_in(column), strict=True):
            if isinstance(cell, str) and cell:
                names.setdefault(heading_key(cell), set()).update([self._part_of[row]] if row in self._part_of else [])
        return names

    def _groups_named(self, values: Mapping[int, Cell], *, in_sentences: bool) -> set[str]:
        """A line to sign names its signers, and is on every part."""
        texts = [as_text(value) for value in values.values() if isinstance(value, str)]
        if any(map(_SIGNATURE.search, texts)):
            return set()
        keys = list(map(heading_key, texts))
        named = {each for key in keys for each in (key, _WORDS_OF_A_TOTAL.sub("", key)) if each in self._names}
        for text in texts if in_sentences and not named else ():
            key, words = heading_key(text), text.casefold()
            found = [name for name in self._names if len(name) > 1 and name in key and _is_a_word(name, words)]
            named.update(name for name in found if not any(name in other and name != other for other in found))
        return named

    def _find_changing_cells(self) -> None:
        reads = {
            (row, column): own_areas(formula.tokens)
            for row in self.common
            if row not in self.totals.spans
            for column, formula in self._original.row(row).formulas.items()
        }
        while more := {
            cell for cell in reads.keys() - self.changing_cells if not all(map(self.is_the_same_in_all, reads[cell]))
        }:
            self.changing_cells |= more


def _is_a_word(name: str, text: str) -> bool:
    """IT is not named in "with". Chinese has no spaces to go by."""
    spaced = r"\s*".join(map(re.escape, name))
    return not name.isascii() or bool(re.search(rf"(?<![a-z0-9]){spaced}(?![a-z0-9])", text))
