"""A few thousand rows at a time, by column, since a column's distinct cells are few and can be judged in bulk."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import zip_longest
from operator import ior
from typing import Any, cast

from bridge.cells.values import Cell

BLOCK_ROWS = 2000
_MOSTLY_DISTINCT = 0.8


class Strip:
    """One column of a block."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self.cells = cells
        self.distinct: dict[type, Counter[Any]] = {}
        """The cells that are not empty, by type, or True would be the same as 1."""
        types = dict.fromkeys(map(type, cells))
        for each in types:
            self.distinct[each] = Counter(cells if len(types) == 1 else [cell for cell in cells if type(cell) is each])
        self.texts: Counter[str] = self.distinct.setdefault(str, Counter())
        self.gaps = self.texts.pop("", 0)
        self._only_type = next(iter(types)) if len(types) == 1 and not self.gaps else None

    @cached_property
    def joined(self) -> str:
        """Its distinct texts, for quick searches."""
        return "\n".join(self.texts)

    def spelled(self, spell: Callable[[type, Collection[Any]], Collection[str]]) -> Sequence[str]:
        """Each cell as text. `spell` is handed cells of one type at a time, each once if that saves work."""
        if (all_alike := self._only_type) and len(self.distinct[all_alike]) > len(self.cells) * _MOSTLY_DISTINCT:
            return cast(Sequence[str], spell(all_alike, self.cells))
        spelled = {each: spell(each, cells) for each, cells in self.distinct.items() if cells}
        if len(spelled) == 1 and spelled.get(str) is self.texts:
            return cast(Sequence[str], self.cells)
        spellings = {each: dict(zip(self.distinct[each], texts, strict=True)) for each, texts in spelled.items()}
        spellings.setdefault(str, {})[""] = ""
        if len(spellings) > 2 or bool in spellings:  # Equal cells may differ in their formats.
            return [spellings[type(cell)][cell] for cell in self.cells]
        return list(map(reduce(ior, spellings.values()).__getitem__, self.cells))


@dataclass
class Block:
    numbers: Sequence[int]
    """Each row's number on the sheet."""
    rows: Sequence[Sequence[Cell]]
    is_plain: bool = False
    """Whether the rows have proved to be records and nothing else, with no gap among them."""

    @cached_property
    def strips(self) -> dict[int, Strip]:
        """The columns that hold anything, by their place from 0."""
        columns: Iterator[tuple[Cell, ...]] = zip_longest(*self.rows, fillvalue="")
        return {at: Strip(cells) for at, cells in enumerate(columns) if cells[0] != "" or cells.count("") < len(cells)}
