"""The table on a sheet: its shape, its types, which rows are records, and what is in doubt."""

from collections import deque
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, islice

from bridge.cells.address import OPEN, Area
from bridge.cells.values import Cell
from bridge.notes import Note
from bridge.tables.block import Block
from bridge.tables.body import Body
from bridge.tables.column import Column
from bridge.tables.column_doubts import doubts_on
from bridge.tables.column_notes import notes_on
from bridge.tables.column_types import Verdict
from bridge.tables.doubts import Doubt
from bridge.tables.header import Header
from bridge.tables.layout_findings import (
    header_notes,
    next_table_warning,
    other_table_doubts,
    quote_findings,
    upper_table_warnings,
)
from bridge.tables.lines import Line, LineLog, LineReader
from bridge.tables.sheet import Sheet
from bridge.tables.table_pass import Copier, TablePass
from bridge.tables.totals.findings import Findings, Role

_SKIMMING_PASSES = 2
_NO_RECORDS = (
    "Left out as totals, statistics or what other rows already count",
    "合计、统计或已包含在其他行中的行未计入",
)


@dataclass(frozen=True)
class Survey:
    sheet: Sheet
    header: Header
    verdicts: list[Verdict]
    total_rows: int
    rows_skipped: int
    """Totals, footnotes and repeats of the header."""
    totals: Sequence[Line]
    """The rows that were left out as totals, statistics, parents or parts."""
    notes: list[Note]
    """On the table as a whole."""
    column_notes: Mapping[str, list[Note]]
    """Routine ones, which are worded to follow their column's name, and then checks and warnings."""
    doubts: list[Doubt]
    labels: Mapping[str, Mapping[str, Role]]
    """By column, the texts that only `totals` have."""
    last_row: int
    """Of a workbook's last record, or else of its header."""
    _opening: Sequence[Sequence[Cell]]
    """The first records, so that a first page needs no second pass."""

    @property
    def columns(self) -> list[Column]:
        return [verdict.column for verdict in self.verdicts]

    def records(self, start: int = 0, stop: int | None = None) -> Generator[list[Cell], None, None]:
        """Each record's cells as their columns' kinds, numbers in text as Decimal. Close it to release the file."""
        columns = self.columns
        with closing(self.records_as_found(start, stop)) as records:
            yield from ([column.convert(cell) for column, cell in zip(columns, each, strict=True)] for each in records)

    def records_as_found(self, start: int = 0, stop: int | None = None) -> Generator[list[Cell], None, None]:
        indexes = [column.index for column in self.columns]
        with closing(self._record_blocks()) as blocks:
            rows: Iterable[Sequence[Cell]] = chain.from_iterable(block.rows for block in blocks)
            if len(self._opening) >= (self.total_rows if stop is None else stop):
                rows = self._opening
            for cells in islice(rows, start, stop):
                yield [cells[at] if at < len(cells) else "" for at in indexes]

    def record_rows(self) -> list[int]:
        return [number for block in self._record_blocks() for number in block.numbers]

    def _record_blocks(self) -> Generator[Block, None, None]:
        body = Body(self.header, self.sheet, {line.number for line in self.totals})
        with closing(LineReader().read(self.sheet.rows())) as blocks:
            yield from body.filled(body.records(blocks))

    def warnings(self) -> list[Note]:
        return [
            each for notes in (self.notes, *self.column_notes.values()) for each in notes if each.level == "warning"
        ]


def survey(sheet: Sheet, header_row: int | None = None, copy: Copier | None = None) -> Survey:
    """`copy` is handed the columns and all the records, and again if a closer look changes either."""
    done = _typed(sheet, header_row, copy, left_out=None)
    if (row := done.body.next_table) and "*" not in sheet.choices.as_is:
        first = survey(sheet.within(Area(1, 1, row - 1, OPEN)), header_row, copy)
        return replace(first, notes=[*first.notes, next_table_warning(row)])
    findings = Findings()
    if done.has_suspects:
        from bridge.tables.totals.table import find_totals

        findings = find_totals(done)
    if sheet.choices.totals == "keep":
        findings = Findings(notes=findings.notes)
    if findings.left_out.keys() != {line.number for line in done.body.totals}:
        done = _typed(sheet, header_row, copy, findings.left_out)
    return _result(done, findings, header_row)


def _typed(sheet: Sheet, header_row: int | None, copy: Copier | None, left_out: Collection[int] | None) -> TablePass:
    """The columns are guessed from the first rows, which saves a pass. Where the rest prove the guess wrong, whatever
    relied on it is done again."""
    guess: list[Column] | None = None
    passes = 0
    while True:
        passes += 1
        with closing(TablePass(sheet, header_row, left_out)) as current:
            guess, records = current.start(guess, may_skim=passes <= _SKIMMING_PASSES)
            if copy:
                copy(guess, records)
            deque(records, maxlen=0)
        if current.columns == guess or not (copy or current.skimmed):
            return current
        guess = current.columns


def _result(done: TablePass, findings: Findings, header_row: int | None) -> Survey:
    sheet, body, columns = done.sheet, done.body, done.columns
    totals = LineLog({column.index: column.name for column in columns})
    for line in body.totals:
        totals.add(line)
    is_all_totals = set(findings.left_out.values()) <= {"total"}
    wording = ("Totals left out", "合计行未计入") if is_all_totals else _NO_RECORDS
    quote_notes, quote_doubts = quote_findings(sheet, columns)
    return Survey(
        sheet=sheet,
        header=body.header,
        verdicts=done.verdicts,
        total_rows=done.total_rows,
        rows_skipped=body.skipped,
        totals=body.totals,
        notes=[
            *sheet.notes,
            *header_notes(body.header, columns, done.above),
            *(upper_table_warnings(list(done.lines_above)) if header_row is None else ()),
            *totals.notes("totals", *wording),
            *body.notes(),
            *done.reader.notes(),
            *quote_notes,
        ],
        column_notes={
            each.column.name: notes_on(each, is_workbook=sheet.name is not None)
            + findings.notes.get(each.column.name, [])
            for each in done.verdicts
        },
        doubts=[
            *quote_doubts,
            *done.long_rows.doubts(columns, done.total_rows),
            *other_table_doubts(body, columns),
            *findings.doubts,
            *doubts_on(done.verdicts, sheet, done.opening),
        ],
        labels=findings.labels,
        last_row=done.last_row,
        _opening=done.opening.rows,
    )
