"""A query's whole result on its way into files, a batch of rows at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import BinaryIO

from bridge.cells.values import Cell
from bridge.export import errors
from bridge.export.csv_file import ALTERED_BY_EXCEL, ALTERS_CODES
from bridge.export.destination import Destination, column_key
from bridge.export.existing import RESULT_SHEET, Outputs, is_earlier_result, scope_of_table, sheets_of
from bridge.export.write import is_csv, write_grid
from bridge.job import Job
from bridge.language import Text, some
from bridge.notes import Note, listed, note, warning
from bridge.protocol.views import TextView
from bridge.queries.answer import Answer, ask
from bridge.workbook.grid import Grid, Stream
from bridge.workbook.grid_sheet import check_fits_a_sheet
from bridge.workbook.looks import Look, Row, batches, measure
from bridge.workbook.sheet_names import is_same_sheet
from bridge.workspace.actions import Action, Delete, Derive, Write, WriteAll
from bridge.workspace.folder import Place, comparison_key

MAX_FILES = 5000
_MOST_NOTES = 20


@dataclass(frozen=True)
class Portion:
    """The rows that go into one file."""

    file: Place
    sheet: str | None
    rows: int
    value: Cell | None
    """Of the column that is split by, if one is."""
    existed: bool


class Export:
    def __init__(self, sql: str, destination: Destination, job: Job) -> None:
        self._destination, self._job, self._outputs = destination, job, Outputs(destination, job)
        self.answer: Answer = ask(
            sql,
            destination.workspace,
            job,
            "export",
            split_by=destination.split_by,
            is_output=self._outputs.is_file,
            is_output_sheet=self._outputs.is_sheet,
        )
        self._split_at = self._split_column()
        self.portions = list(self._portions())
        if not is_csv(destination.name):
            check_fits_a_sheet(max((portion.rows for portion in self.portions), default=0), len(self.answer.columns))

    def action(self) -> Action[list[list[Note]]]:
        """Its outcome is the notes on each file."""
        shown = TextView(text=self.answer.sql)
        alters_codes = is_csv(self._destination.name) and self.answer.rows.has_text_like(ALTERED_BY_EXCEL.pattern)
        advice = [ALTERS_CODES.text] if alters_codes else []
        writes = [
            Write(
                each.file,
                partial(self._fill, each),
                shown,
                advice=advice,
                scope=scope_of_table(each.file, each.sheet, each.rows),
            )
            for each in self.portions
        ]
        return Derive(self.answer.files, WriteAll(writes, list(self._warnings()), list(map(Delete, self._leftovers))))

    def notes(self, by_file: list[list[Note]]) -> list[Note]:
        notes = list(dict.fromkeys(chain(*by_file)))[:_MOST_NOTES]
        if existed := [str(portion.file) for portion in self.portions if portion.existed]:
            en, zh = (
                "Already there, and changed (undo brings back the old): {files}.",
                "已修改原有文件（可撤销）：{files}。",
            )
            notes.insert(0, note("replaced", en, zh, files=listed(existed)))
        if kept := [file for file in self._leftovers if file.exists]:
            en, zh = (
                "Still there from an earlier split, with its old rows: {files}.",
                "上次拆分留下的文件仍在，内容是旧的：{files}。",
            )
            notes.append(warning("leftovers", en, zh, files=listed(kept)))
        elif self._leftovers:
            en, zh = (
                "Deleted, as left from an earlier split (undo brings them back): {files}.",
                "已删除上次拆分留下的文件（可撤销）：{files}。",
            )
            notes.append(note("leftovers", en, zh, files=listed(self._leftovers)))
        if not self.portions:
            notes.append(
                note("no_rows", "The result has no rows, so no file was written.", "查询没有结果，未写入文件。")
            )
        return notes

    def _split_column(self) -> int | None:
        wanted, columns = self._destination.split_by, self.answer.columns
        if wanted is None:
            return None
        if column_key(wanted) not in (keys := list(map(column_key, columns))):
            raise errors.NoSuchSplitColumn(column=wanted, columns=some(columns, 50))
        return keys.index(column_key(wanted))

    def _portions(self) -> Iterator[Portion]:
        if self._split_at is None:
            yield self._portion(self._destination.file, self.answer.rows.total, None)
            return
        runs = groupby(self._read(Text("Splitting the rows", "正在拆分数据")), itemgetter(self._split_at))
        groups = [(next(rows), 1 + sum(1 for _ in rows)) for _, rows in islice(runs, MAX_FILES + 1)]
        if len(groups) > MAX_FILES:
            raise errors.TooManyFiles(column=self._destination.split_by, limit=MAX_FILES)
        keys = list(map(column_key, self.answer.columns))
        files = self._destination.files_for(dict(zip(keys, first, strict=True)) for first, _ in groups)
        for file, (first, height) in zip(files, groups, strict=True):
            self._job.check()
            yield self._portion(file, height, first[self._split_at])

    def _portion(self, file: Place, rows: int, value: Cell | None) -> Portion:
        """Unless it is named, a sheet is replaced only if it is all that the file holds and is no source."""
        sheets, sheet = sheets_of(file), self._destination.sheet
        if sheets and sheet is None:
            sheet = sheets[0] if len(sheets) == 1 and file not in self._sheets_read else RESULT_SHEET
        return Portion(file, sheet, rows, value, file.exists)

    @cached_property
    def _sheets_read(self) -> dict[Place, list[str | None]]:
        read: dict[Place, list[str | None]] = {}
        for source in self.answer.sources:
            read.setdefault(source.reference.file, []).append(source.table.sheet)
        return read

    @cached_property
    def _leftovers(self) -> list[Place]:
        """What an earlier split made for values that this one lacks, and so would pass for a part of it."""
        if self._split_at is None or not self.portions:
            return []
        spoken_for = {
            comparison_key(file.name) for file in (*self.answer.files, *(each.file for each in self.portions))
        }
        others = (file for file in self._destination.existing() if comparison_key(file.name) not in spoken_for)
        return [file for file in others if self._outputs.is_left_from_a_split(file, self.answer.columns)]

    def _warnings(self) -> Iterator[Text]:
        if sources := [str(portion.file) for portion in self.portions if self._replaces_a_source(portion)]:
            names = some(sources)
            yield Text(
                f"The result will replace the table in {names.en}, which the query names as a source.",
                f"结果将替换 {names.zh} 中的表格，而它正是本次查询的数据来源。",
            )
        if self._leftovers:
            names = some(map(str, self._leftovers))
            yield Text(
                f"An earlier split left {names.en}, for which there are no rows now. Allowing deletes them.",
                f"{names.zh} 是上次拆分留下的，这次没有对应的数据。允许后将删除这些文件。",
            )

    def _replaces_a_source(self, portion: Portion) -> bool:
        file, sheet = portion.file, portion.sheet
        if any(is_csv(file.name) or is_same_sheet(read, sheet) for read in self._sheets_read.get(file, ())):
            return True
        return file in self._outputs.passed_over and not is_earlier_result(file, sheet, self.answer.columns, self._job)

    def _fill(self, portion: Portion, target: BinaryIO) -> list[Note]:
        """The portions are filled in order, each taking its share of one reading."""
        self._job.check()
        grid = Grid(self.answer.columns, Stream(self._rows, portion.rows), looks=self._looks)
        existing = portion.file.path if portion.existed else None
        return write_grid(
            target, grid, name=portion.file.path.name, sheet=portion.sheet, existing=existing, job=self._job.quietly()
        )

    @cached_property
    def _looks(self) -> list[Look]:
        """From the whole result, so that the files of a split look alike."""
        percentages = self.answer.percent_columns
        if is_csv(self._destination.name) and not percentages:
            return []
        return measure(self.answer.columns, self._read(Text("Fitting the columns", "正在调整列宽")), percentages)

    @cached_property
    def _rows(self) -> Iterator[Row]:
        names = some((str(portion.file) for portion in self.portions), 1)
        return self._read(Text(f"Writing {names.en}", f"正在写入 {names.zh}"))

    def _read(self, label: Text) -> Iterator[Row]:
        rows, done = self.answer.rows, 0
        for batch in batches(self.answer.as_found(self._split_at), len(self.answer.columns)):
            done += len(batch)
            self._job.progress_as_share(label, done / rows.total)
            yield from batch
