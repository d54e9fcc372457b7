"""What a step that edits a workbook in place would overwrite, or add a second time."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import islice

from bridge.cells.address import Area, address, sheet_and_cells
from bridge.cells.values import Cell, as_text, heading_key
from bridge.job import Job
from bridge.recipes.inputs.tables import TableReader, appends_its_query
from bridge.recipes.recipe import Step
from bridge.tables.formats.detect import open_sheet
from bridge.traits import Arguments, Holds
from bridge.workspace.folder import Place

Rows = Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class WrittenCells:
    """Cells of a sheet that a step fills or empties."""

    file: Place
    sheet: str | None
    area: Area
    new: Rows = ()
    """What they will hold, where that is known."""

    def overwritten(self, job: Job) -> list[str]:
        """The addresses of those that are filled, and will hold something else."""
        new = dict(_filled(self.new, self.area.top, self.area.left))
        return [address(*at) for at, old in self._held(job) if new.get(at) != old]

    def digest(self, job: Job) -> str:
        return hashlib.sha256(ascii(list(self._held(job))).encode()).hexdigest()[:16]

    def _held(self, job: Job) -> Iterator[tuple[tuple[int, int], str]]:
        area = self.area
        with closing(open_sheet(self.file.path, job, self.sheet).rows()) as rows:
            within = (row[area.left - 1 : area.right] for row in islice(rows, area.top - 1, area.bottom))
            yield from _filled(within, area.top, area.left)


def blocks_of(step: Step, saved: Step, file: Place, tables: TableReader) -> Iterator[tuple[str, WrittenCells]]:
    """Each with its place as the step gives it. Typed cells that are the same in every run lose nothing."""
    as_saved = [content for cells in saved.given.all(Holds.CELLS) for content in cells.values()]
    for group in step.given.groups():
        yield from _blocks_in(group, as_saved, file, tables)


def _blocks_in(
    group: Arguments, as_saved: Sequence[object], file: Place, tables: TableReader
) -> Iterator[tuple[str, WrittenCells]]:
    def block(place: str) -> WrittenCells:
        sheet, cells = sheet_and_cells(place)
        return WrittenCells(file, sheet or group.inherited(Holds.SHEET), Area.parse(cells))

    sql, at = group.get(Holds.QUERY), group.get(Holds.QUERY_TARGET)
    if sql and at and not appends_its_query(group):
        answer, result = tables.ask(sql), block(at)
        rows: list[Sequence[Cell]] = [answer.columns] if group.get(Holds.WITH_HEADER) else []
        rows += answer.rows.read()
        area, width = result.area, len(answer.columns)
        if group.get(Holds.TRANSPOSED):
            rows, width = list(zip(*rows, strict=True)), max(len(rows), 1)
        if area.height * area.width == 1:
            area = replace(area, bottom=area.top + max(len(rows), 1) - 1, right=area.left + width - 1)
        yield at, replace(result, area=area, new=rows)
    cleared = group.get(Holds.CLEARED_RANGE) or []
    yield from ((place, block(place)) for place in ([cleared] if isinstance(cleared, str) else cleared))
    for place, content in (group.get(Holds.CELLS) or {}).items():
        if content is None or content not in as_saved:
            yield place, replace(block(place), new=[[content]] if isinstance(content, str) else ())


def rows_in(file: Place, sheet: str | None, job: Job) -> int:
    with closing(open_sheet(file.path, job, sheet).rows()) as rows:
        return sum(any(cell != "" for cell in row) for row in rows)


def is_appended_already(group: Arguments, file: Place, tables: TableReader, job: Job) -> bool:
    """At least half of its rows are in the sheet, under the same headings. A few may be alike by chance."""
    records = [each for each in group.get(Holds.APPENDED_ROWS) or () if isinstance(each, dict)]
    if appends_its_query(group):
        answer = tables.ask(group.get(Holds.QUERY))
        records += [dict(zip(answer.columns, row, strict=True)) for row in answer.rows.read()]
    if not records:
        return False
    headings = list(records[0])
    with closing(open_sheet(file.path, job, group.inherited(Holds.SHEET)).rows()) as rows:
        keys = ([heading_key(as_text(cell)) for cell in row] for row in rows)
        if not (header := next((row for row in keys if all(heading_key(name) in row for name in headings)), None)):
            return False
        columns = [header.index(heading_key(name)) for name in headings]
        there = {tuple(_compared(row[at]) if at < len(row) else "" for at in columns) for row in rows}
    return 2 * sum(tuple(_compared(each.get(name)) for name in headings) in there for each in records) >= len(records)


def _filled(rows: Iterable[Sequence[Cell]], top: int, left: int) -> Iterator[tuple[tuple[int, int], str]]:
    for row, cells in enumerate(rows, top):
        yield from (((row, column), text) for column, cell in enumerate(cells, left) if (text := _compared(cell)))


def _compared(value: object) -> str:
    """The same for a value in a result and that value read back from a sheet."""
    match value:
        case None:
            return ""
        case int() | float() | Decimal():
            return f"{float(value):.15g}"
        case date():
            return value.isoformat().removesuffix("T00:00:00")
    return str(value)
