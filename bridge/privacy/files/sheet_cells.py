"""A sheet's distinct cells by column, with those of its records apart from titles, totals and footers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing

from bridge.cells.recognition import kind_of
from bridge.cells.values import Cell
from bridge.job import Job
from bridge.privacy.files.headings import Headings
from bridge.privacy.text.normalizing import amount_in
from bridge.privacy.text.vocabulary import is_ordinary
from bridge.tables.blocks import Line, every_line
from bridge.tables.find import FoundTable
from bridge.tables.sheet import Sheet

HEAD_ROWS = 300
CAPTION = re.compile(r"\D[:：]")


class SheetCells:
    def __init__(self, sheet: Sheet, table: FoundTable, headings: Headings, job: Job) -> None:
        self.in_records: defaultdict[int, set[Cell]] = defaultdict(set)
        self.elsewhere: defaultdict[int, set[Cell]] = defaultdict(set)
        self.titles: list[Line] = []
        self.remarks: list[Line] = []
        """Rows under the header that are one sentence, or have a caption such as 制表人：."""
        self.first_lines: list[Line] = []
        """Of the body."""
        self.other_headers: list[Line] = []
        """Rows that may head another table, below which the first one's headings say nothing."""
        self._header, self._width = table.header, len(table.columns)
        self._headings = headings
        self._figures = [column.index for column in table.columns if column.kind != "text"]
        self._last_record = table.header.body_start - 1
        with closing(every_line(sheet.rows())) as lines:
            for line in lines:
                job.check()
                self._add(line)

    @property
    def title_texts(self) -> list[str]:
        """Also those of any further tables."""
        last_header = self.other_headers[-1].number if self.other_headers else 0
        lines = self.titles + [line for line in self.remarks if line.number < last_header]
        return [text for line in lines for text in texts_among(line.cells)]

    def first_of(self, column: int) -> list[Cell]:
        return [line.cells[column] for line in self.first_lines if column < len(line.cells)]

    def _add(self, line: Line) -> None:
        header = self._header
        if line.number < (header.lines[0].number if header.lines else header.body_start):
            self.titles.append(line)
            return
        if line.number < header.body_start:
            return
        if any(line.cells == repeated.cells for repeated in header.lines):
            self._last_record = line.number
            return
        by_column = self.in_records if self._note_role(line) else self.elsewhere
        if len(self.first_lines) < HEAD_ROWS and line not in self.other_headers[-1:]:
            self.first_lines.append(line)
        for at, cell in enumerate(line.cells):
            if cell != "":
                by_column[at].add(cell)

    def _note_role(self, line: Line) -> bool:
        """True for a record of this table."""
        filled = len(line.cells) - line.cells.count("")
        # In a full row, a colon further right is a remark's.
        has_caption = any(map(CAPTION.search, texts_among(line.cells[:2] if filled == self._width else line.cells)))
        if has_caption or filled == 1 < self._width:
            self.remarks.append(line)
            return False
        if self._may_head_a_table(line):
            self.other_headers.append(line)
        if 2 * filled <= self._width:
            return False
        self._last_record = line.number
        return not self.other_headers

    def _may_head_a_table(self, line: Line) -> bool:
        """Any two of these tell: a gap before it, words where the records have figures, and private headings."""
        follows_a_gap = line.number > self._last_record + 1
        has_words = any(_is_a_word(line.cells[at]) for at in self._figures if at < len(line.cells))
        if has_words and follows_a_gap and not line.values:
            return True
        if not (has_words or follows_a_gap):
            return False
        labels = [text for text in texts_among(line.cells) if self._headings.kind_of(text) and is_ordinary(text)]
        return len(labels) > 1


def texts_among(cells: Iterable[Cell]) -> Iterator[str]:
    return (cell for cell in cells if isinstance(cell, str) and cell and not amount_in(cell))


def _is_a_word(cell: Cell) -> bool:
    """Its ends are looked at first, since this is asked of every figure."""
    return isinstance(cell, str) and (cell[:1].isalpha() or cell[-1:].isalpha()) and kind_of(cell) == "text"
