"""One pass over a sheet, which finds the header, tallies the records, and watches for rows that may be totals."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice, takewhile

from bridge.tables.block import Block
from bridge.tables.body import Body
from bridge.tables.column import Column
from bridge.tables.column_types import Verdict, decide_columns
from bridge.tables.column_units import StatedUnits
from bridge.tables.csv_fast_path import Mould
from bridge.tables.header import Header, column_names, find_header, header_at
from bridge.tables.layout_findings import LongRows
from bridge.tables.lines import Line, LineLog, LineReader, lines_of
from bridge.tables.sheet import Feed, Run, Sheet, Structure
from bridge.tables.tally import Tally
from bridge.tables.totals.labels import judge
from bridge.tables.totals.rows import RowMaker
from bridge.tables.totals.screening import Screen

_HEAD_LINES = 100
_TITLES_READ = 8
_BLOCKS_HELD = 2

Copier = Callable[[Sequence[Column], Iterator[Block | Run]], None]


class TablePass:
    def __init__(self, sheet: Sheet, header_row: int | None, left_out: Collection[int] | None) -> None:
        self.sheet, self._header_row, self._left_out = sheet, header_row, left_out
        self._feed = sheet.feed() if sheet.feed else None
        self.reader, self.above = LineReader(), LineLog()
        self.lines_above: deque[Line] = deque(maxlen=_HEAD_LINES)
        self._blocks = self.reader.read((self._feed or sheet).rows())
        self._tallied = self.skimmed = self._last_row = 0
        self._held: list[Block] = []
        self._has_suspects = False

    def start(self, guess: list[Column] | None, *, may_skim: bool) -> tuple[list[Column], Iterator[Block | Run]]:
        """The guess, made here if there is none, and the records, which are tallied as they are taken."""
        header, head = self._find_header()
        self.body, self.long_rows = Body(header, self.sheet, self._left_out), LongRows(header)
        self._tallies = {index: Tally(label) for index, label in header.labels.items()}
        unfilled = filter(lambda block: block.rows, self.body.records(chain(head, self._blocks)))
        blocks = map(self._tally, self.body.filled(map(self._hold, unfilled)))
        first = list(islice(blocks, 1))
        self.opening = first[0] if first else Block([], [])
        guess = [verdict.column for verdict in self._decide()] if guess is None else guess
        self._screen = Screen(RowMaker(guess, self.structure), self.structure, self.opening)
        blocks = map(self._watch, blocks)
        if self._feed and may_skim and self.body.goes_by_labels:
            return guess, chain(first, self._skimming(self._feed, blocks, guess))
        return guess, chain(first, blocks)

    def close(self) -> None:
        self._blocks.close()

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """Once all the records have been taken."""
        return self._decide()

    @property
    def columns(self) -> list[Column]:
        return [verdict.column for verdict in self.verdicts]

    @property
    def titles(self) -> list[Line]:
        """The lines just above the header."""
        return list(self.lines_above)[-_TITLES_READ:]

    @property
    def total_rows(self) -> int:
        return self._tallied + self.skimmed

    @property
    def last_row(self) -> int:
        return self._last_row or self.body.header.body_start - 1

    @property
    def structure(self) -> Structure:
        """With the indents that are typed as spaces."""
        return replace(self.sheet.structure, indents=self.reader.indents | self.sheet.structure.indents)

    @property
    def has_suspects(self) -> bool:
        """Whether any row needs a closer look before it is taken for a record."""
        if self._has_suspects or self.body.totals or any(judge(line, None) for line in self.titles):
            return True
        return self._screen.finds_any(self.opening) or self._screen.may_hide_groups()

    def record_blocks(self) -> Iterator[Block]:
        """Again, and with no label filled down. A short table is not read a second time."""
        if sum(len(block.rows) for block in self._held) == self.total_rows:
            return iter(self._held)
        blocks = Body(self.body.header, self.sheet).records(LineReader().read(self.sheet.rows()))
        return filter(lambda block: block.rows, blocks)

    def _find_header(self) -> tuple[Header, list[Block]]:
        """With the blocks that were read to find it."""
        row, head, opening = self._header_row, list[Line](), list[Block]()
        while len(head) < _HEAD_LINES and (block := next(self._blocks, None)):
            for line in lines_of(block):
                if line.number < (row or 1):
                    self._add_title(line)
                elif len(head) < _HEAD_LINES:
                    head.append(line)
                else:
                    break
            opening += [block] if head else []
        merges, tables = self.sheet.merges, self.sheet.tables
        header = find_header(head, merges, tables) if row is None else header_at(row, head, merges)
        top = header.lines[0].number if header.lines else header.body_start
        for line in takewhile(lambda line: line.number < top, head):
            self._add_title(line)
        return header, opening

    def _add_title(self, line: Line) -> None:
        self.above.add(line)
        self.lines_above.append(line)

    def _hold(self, block: Block) -> Block:
        self._held += [block] if len(self._held) < _BLOCKS_HELD else []
        return block

    def _tally(self, block: Block) -> Block:
        self._tallied, self._last_row = self._tallied + len(block.rows), block.numbers[-1]
        for index, strip in block.strips.items():
            self._tallies.setdefault(index, Tally("")).add(strip, block.numbers)
        if self.sheet.separator:
            self.long_rows.add(block)
        return block

    def _watch(self, block: Block) -> Block:
        self._has_suspects = self._has_suspects or self._screen.finds_any(block)
        return block

    def _skimming(self, feed: Feed, blocks: Iterable[Block], guess: Sequence[Column]) -> Iterator[Block | Run]:
        mould = Mould(self.body.header, guess, feed.separator, feed.line_end)
        for block in blocks:
            yield block
            if block.numbers[-1] == self.reader.passed and (fit := mould.after(block)):
                for run in feed.skim(fit):
                    self.skimmed += run.rows
                    self.reader.passed += run.rows
                    self.body.pass_over(run.rows)
                    yield run

    def _decide(self) -> list[Verdict]:
        """For each column that has a name or a value."""
        indexes = sorted(self._tallies)
        names = column_names(self.body.header.labels, indexes)
        tallies = {index: replace(self._tallies[index], name=name) for index, name in zip(indexes, names, strict=True)}
        return decide_columns(tallies, self.sheet.choices, StatedUnits.of(self.titles, self.body.units.first))
