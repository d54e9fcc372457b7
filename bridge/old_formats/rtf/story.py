"""Gathering RTF's text into paragraphs and tables. It marks only where each ends."""

from collections import defaultdict
from dataclasses import dataclass, field

from bridge.old_formats.builder import WordBuilder
from bridge.old_formats.grid import Cell, Edges
from bridge.old_formats.looks import Look
from bridge.ooxml.xml import Element
from bridge.word.markup import find

_SAME_EDGE = 60  # Twentieths of a point.


@dataclass
class _Table:
    """One that is being read. A row's cells may be defined before their text or after it."""

    rows: list[list[tuple[dict[str, int], list[Element]]]] = field(default_factory=list)
    cells: list[list[Element]] = field(default_factory=list)
    blocks: list[Element] = field(default_factory=list)
    """Of its open cell."""


class Story:
    """The body, a note or a header, as it is read."""

    def __init__(self, builder: WordBuilder) -> None:
        self._builder = builder
        self.runs: list[Element] = []
        self.label = ""
        self.definitions = defaultdict[int, list[dict[str, int]]](lambda: [{}])  # Of a row's cells, by table depth.
        self.defining = 1  # The depth of the row whose cells are being defined.
        self._tables = [_Table()]  # The first stands for the story itself.
        self._text, self._look = list[str](), Look()

    def add_text(self, text: str, look: Look) -> None:
        if look != self._look:
            self.flush()
        self._text.append(text)
        self._look = look

    def add(self, run: Element) -> None:
        self.flush()
        self.runs.append(run)

    def flush(self) -> None:
        if text := "".join(self._text):
            self.runs.append(self._builder.run(with_halves_joined(text), self._look))
        self._text = []

    def at_depth(self, depth: int) -> _Table:
        """Ends the tables that are deeper, and begins those that are missing."""
        while len(self._tables) > depth + 1:
            self.end_row(len(self._tables) - 1)
            if (ended := self._tables.pop()).rows:
                self._tables[-1].blocks.append(self._built(ended))
        self._tables += [_Table() for _ in range(depth + 1 - len(self._tables))]
        return self._tables[depth]

    def end_cell(self, depth: int) -> None:
        table = self.at_depth(depth)
        table.cells.append(table.blocks)
        table.blocks = []

    def end_row(self, depth: int) -> None:
        table, defined = self.at_depth(depth), self.definitions[depth]
        cells = [*table.cells, table.blocks] if table.blocks else table.cells
        while len(cells) >= len(defined) > 1 and not any(map(has_text, cells[-1])):
            cells.pop()  # LibreOffice ends too many.
        if cells:
            table.rows.append([(defined[at] if at < len(defined) else {}, each) for at, each in enumerate(cells)])
        table.cells, table.blocks = [], []

    def _built(self, table: _Table) -> Element:
        every = [words for row in table.rows for words, _ in row]
        left = min(row[0][0].get("trleft", 0) for row in table.rows)
        edges = Edges([left, *(words["cellx"] for words in every if "cellx" in words)], _SAME_EDGE)
        rows = []
        for row in table.rows:
            column = edges.index(row[0][0].get("trleft", left) - 2 * _SAME_EDGE)
            cells = [Cell(columns=column)] if 0 < column < edges.index(row[0][0].get("cellx", left)) else []
            column = sum(cell.columns for cell in cells)
            for words, blocks in row:
                span = max(edges.index(words.get("cellx", left)) - column, 1)
                column += span
                if "clmrg" in words and cells:
                    cells[-1].columns += span
                    cells[-1].blocks += filter(has_text, blocks)
                else:
                    fill = f"{words['fill']:06X}" if "fill" in words else ""
                    cells.append(Cell(blocks, span, fill=fill, merge="restart" if "clvmgf" in words else None))
                    if "clvmrg" in words:
                        cells[-1].merge = "continue"
            rows.append(cells)
        return self._builder.table(rows, edges.gaps, is_ruled=any("brdrs" in words for words in every))


def has_text(block: Element) -> bool:
    return find(block, ".//t") is not None


def with_halves_joined(text: str) -> str:
    """A rare character is written as two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
