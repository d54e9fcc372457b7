"""A sheet's distinct cells by column, with those of its records apart from titles, totals and footers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing

from bridge.job import Job
from bridge.privacy.spelling import amount_in
from bridge.tables.lines import Line, every_line
from bridge.tables.sheet import Sheet
from bridge.tables.survey import Survey
from bridge.tables.values import Cell

HEAD_ROWS = 300
CAPTION = re.compile(r"\D[:：]")
_LONGEST_FORM = 40


class SheetCells:
    def __init__(self, sheet: Sheet, table: Survey, job: Job) -> None:
        self.in_records: defaultdict[int, set[Cell]] = defaultdict(set)
        self.elsewhere: defaultdict[int, set[Cell]] = defaultdict(set)
        self.titles: list[Line] = []
        self.captions: list[Line] = []
        """Rows such as 制表人：… under the header."""
        self.other_headers: list[Line] = []
        """Rows that may head another table, below which the first one's headings say nothing."""
        self._header, self._width = table.header, len(table.columns)
        self._has_figures = any(column.kind != "text" for column in table.columns)
        self._head: list[Line] = []
        self._last_record = table.header.body_start - 1
        with closing(every_line(sheet.rows())) as lines:
            for line in lines:
                job.check()
                self._add(line)

    @property
    def form(self) -> list[Line]:
        """The table's lines, if they are few enough to be a form."""
        return self._head if len(self._head) <= _LONGEST_FORM else []

    def first_of(self, column: int) -> list[Cell]:
        body = (line for line in self._head if line.number >= self._header.body_start)
        return [line.cells[column] for line in body if column < len(line.cells)]

    def _add(self, line: Line) -> None:
        header = self._header
        if line.number < (header.lines[0].number if header.lines else header.body_start):
            self.titles.append(line)
            return
        if len(self._head) < HEAD_ROWS:
            self._head.append(line)
        if line.number < header.body_start:
            return
        if any(line.cells == repeated.cells for repeated in header.lines):
            self._last_record = line.number
            return
        by_column = self.in_records if self._note_role(line) else self.elsewhere
        for at, cell in enumerate(line.cells):
            if cell != "":
                by_column[at].add(cell)

    def _note_role(self, line: Line) -> bool:
        """True for a record of this table."""
        filled = len(line.cells) - line.cells.count("")
        # In a full row, a colon further right is a remark's.
        if any(map(CAPTION.search, texts_among(line.cells[:2] if filled == self._width else line.cells))):
            self.captions.append(line)
            return False
        if line.number > self._last_record + 1 and filled > 1 and self._has_figures and not line.values:
            self.other_headers.append(line)
        if 2 * filled <= self._width:
            return False
        self._last_record = line.number
        return not self.other_headers


def texts_among(cells: Iterable[Cell]) -> Iterator[str]:
    return (cell for cell in cells if isinstance(cell, str) and cell and not amount_in(cell))
