"""Writing rows as a workbook or a CSV file."""

from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import BinaryIO

from bridge.export.csv_file import write_csv
from bridge.export.errors import NothingToWrite, UnwritableFormat
from bridge.job import Job
from bridge.notes import Note, note
from bridge.workbook.grid import Grid


def write_table(
    target: BinaryIO,
    rows: Sequence[Mapping[str, object]],
    *,
    name: str,
    sheet: str | None,
    existing: Path | None,
    job: Job | None = None,
) -> list[Note]:
    return write_grid(target, Grid.of(rows), name=name, sheet=sheet, existing=existing, job=job)


def write_grid(
    target: BinaryIO, grid: Grid, *, name: str, sheet: str | None, existing: Path | None, job: Job | None = None
) -> list[Note]:
    """Write the whole new file to `target`, and return notes. `existing` is only read; its other sheets stay."""
    if existing and not existing.stat().st_size:
        existing = None
    check_format(name, exists=bool(existing))
    if not grid.columns:
        raise NothingToWrite
    if is_csv(name):
        en, zh = (
            "A CSV file has no sheets, so the sheet name {sheet} was ignored.",
            "CSV 文件没有工作表，因此忽略了工作表名 {sheet}。",
        )
        ignored = [note("no_sheets", en, zh, sheet=sheet)] if sheet else []
        return grid.notes + write_csv(target, grid) + ignored

    from bridge.export.xlsx_file import write_workbook

    return grid.notes + write_workbook(target, {sheet: grid}, name, existing, job or Job())


def check_format(name: str, *, exists: bool) -> None:
    suffix = PurePath(name).suffix.lower()
    if suffix not in (".csv", ".xlsx") and not (suffix == ".xlsm" and exists):
        raise UnwritableFormat(name=name)


def is_csv(name: str) -> bool:
    return name.lower().endswith(".csv")
