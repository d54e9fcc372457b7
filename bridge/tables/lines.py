"""The rows of a sheet that are not empty."""

import re
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from bridge.cells.recognition import kind_of
from bridge.cells.values import Cell, as_text
from bridge.notes import Note, Phrase, cell_text, joined, listed, note, phrase, quoted
from bridge.tables.block import BLOCK_ROWS, Block, Strip
from bridge.tables.sheet import Rows

_QUOTED_LINES = 3
_QUOTED_CELLS = 6
_MOST_INDENTS = 100_000
# How exports keep a spreadsheet from reinterpreting text: ="00123", '00123, `00123 and '=text.
_GUARDED = re.compile(r"""="([^"]*)"|['`]([0-9]+|[-+=@].+)|`(.*[^`]|)""", re.DOTALL)
_MAY_GUARD = re.compile("[='`\0]")


class Line(NamedTuple):
    """A row that is not empty, with its number on the sheet."""

    number: int
    cells: list[Cell]

    @property
    def filled(self) -> dict[int, Cell]:
        return {index: cell for index, cell in enumerate(self.cells) if cell != ""}

    @property
    def values(self) -> dict[int, Cell]:
        """The cells that hold, or spell, something other than text."""
        return {index: cell for index, cell in self.filled.items() if kind_of(cell) != "text"}


def lines_of(block: Block, part: slice = slice(None)) -> Iterator[Line]:
    for number, row in zip(block.numbers[part], block.rows[part], strict=True):
        cells = list(row)
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            yield Line(number, cells)


def block_of(lines: Iterable[Line]) -> Block:
    numbers, rows = [*zip(*lines, strict=True)] or [(), ()]
    return Block(numbers, rows)


@dataclass
class LineReader:
    """Gives a sheet's rows without padding and guards, and remembers whether it met any."""

    passed: int = 0
    trimmed: bool = False
    guarded: str | None = None
    indents: dict[int, dict[int, int]] = field(default_factory=dict)
    """The spaces before a row's first texts, by row and then by column from 0."""

    def read(self, rows: Rows) -> Generator[Block, None, None]:
        with closing(rows):
            while batch := list(islice(rows, BLOCK_ROWS)):
                block = Block(range(self.passed + 1, self.passed + 1 + len(batch)), batch)
                self.passed += len(batch)
                if any(map(_needs_cleaning, block.strips.values())):
                    block = Block(block.numbers, list(map(self._cleaned, block.numbers, batch)))
                yield block

    def notes(self) -> Iterator[Note]:
        if self.trimmed:
            yield note("trimmed", "Spaces around text were trimmed.", "已去掉文本首尾的空格。")
        if self.guarded:
            en, zh = (
                "Marks that only protect text were removed, as in {text}.",
                "已去掉仅用于保护文本的符号，例如{text}。",
            )
            yield note("unguarded", en, zh, text=quoted(self.guarded))

    def _cleaned(self, number: int, row: Sequence[Cell]) -> list[Cell]:
        cells = [cell.strip() if type(cell) is str else cell for cell in row]
        if cells != list(row):
            self.trimmed = True
            spaces = {at: len(cell) - len(cell.lstrip()) for at, cell in enumerate(row[:3]) if type(cell) is str}
            if any(spaces.values()) and len(self.indents) < _MOST_INDENTS:
                self.indents[number] = spaces
        if _MAY_GUARD.search("".join([cell for cell in cells if type(cell) is str])):
            cells = [self._unguard(cell.rstrip("\0")) if type(cell) is str else cell for cell in cells]
        return cells

    def _unguard(self, text: str) -> str:
        found = _GUARDED.fullmatch(text)
        if not found:
            return text
        self.guarded = self.guarded or text
        return "".join(found.groups("")).strip()


def every_line(rows: Rows) -> Generator[Line, None, None]:
    """Close it to release the file."""
    with closing(LineReader().read(rows)) as blocks:
        for block in blocks:
            yield from lines_of(block)


def _needs_cleaning(strip: Strip) -> bool:
    if "\0" in strip.joined or "\n".join(map(str.strip, strip.texts)) != strip.joined:
        return True
    return any(map(strip.joined.__contains__, "='`")) and any(map(_GUARDED.fullmatch, strip.texts))


@dataclass
class LineLog:
    """Lines of one sort, counted in full and quoted in part."""

    headings: Mapping[int, str] = field(default_factory=dict)
    total: int = 0
    first: list[Line] = field(default_factory=list)

    def add(self, line: Line) -> None:
        self.total += 1
        if len(self.first) < _QUOTED_LINES:
            self.first.append(line)

    def quoted(self) -> Phrase:
        return listed(map(self._quoted, self.first), total=self.total)

    def notes(self, kind: str, en: str, zh: str) -> list[Note]:
        return [note(kind, f"{en}: {{rows}}.", f"{zh}：{{rows}}。", rows=self.quoted())] if self.total else []

    def _quoted(self, line: Line) -> Phrase:
        cells = [cell_text(as_text(cell), self.headings.get(at, "")) for at, cell in line.filled.items()]
        shown = joined([*cells[:_QUOTED_CELLS], *(["…"] if cells[_QUOTED_CELLS:] else [])], " | ", " | ")
        return phrase("row {number} “{cells}”", "第 {number} 行“{cells}”", number=line.number, cells=shown)
