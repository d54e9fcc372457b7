"""Reading a sheet into the form that the engine queries."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from bridge.cells.values import Kind
from bridge.job import Job
from bridge.queries.reference import Reference
from bridge.queries.spelling import Speller
from bridge.queries.stored import Stored, keys_of
from bridge.tables.block import Block
from bridge.tables.column import Column
from bridge.tables.formats.detect import open_sheet
from bridge.tables.sheet import Run
from bridge.tables.survey import survey


def load(reference: Reference, kinds: Mapping[str, Kind], csv: Path, target: BinaryIO, job: Job) -> Stored:
    sheet = reference.table_in(open_sheet(reference.file.path, job, reference.sheet, reference.encoding))
    if kinds:
        sheet = replace(sheet, feed=None)  # Rows can't be copied as they stand into columns of other kinds.
    separator, line_end = (feed.separator, feed.line_end) if (feed := sheet.feed and sheet.feed()) else (",", "\n")
    spellers: list[Speller] = []

    def copy(columns: Sequence[Column], records: Iterator[Block | Run]) -> None:
        target.seek(0)
        target.truncate()
        keyed = zip(keys_of([each.name for each in columns]), columns, strict=True)
        spellers[:] = [
            Speller(replace(each, kind=kinds.get(key, each.kind)), separator, is_workbook=sheet.name is not None)
            for key, each in keyed
        ]
        for piece in records:
            if isinstance(piece, Run):
                target.write(piece.utf8)
            else:
                rows = zip(*(speller.spell(piece) for speller in spellers), strict=True)
                target.write((line_end.join(map(separator.join, rows)) + line_end).encode())

    table = survey(sheet, reference.header_row, copy)
    return Stored(
        csv=csv,
        separator=separator,
        line_end=line_end,
        fields=[
            speller.field(position, verdict, table.column_notes[verdict.column.name])
            for position, (speller, verdict) in enumerate(zip(spellers, table.verdicts, strict=True))
        ],
        sheet=sheet.name,
        sheets=list(sheet.siblings),
        hidden_columns=[each.column.name for each in table.verdicts if each.column.index + 1 in sheet.hidden_columns],
        rows_read=table.total_rows,
        rows_skipped=table.rows_skipped,
        has_totals=bool(table.totals),
        notes=table.notes,
        doubts=[*table.doubts, *(doubt for speller in spellers for doubt in speller.unread.doubts())],
        labels={name: dict(labels) for name, labels in table.labels.items()},
    )
