"""A sheet as a user sees it: its cells by address, or its formats."""

from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from bridge.cells.address import EVERY_CELL, MAX_ROWS, Area, sheet_and_cells
from bridge.formulas.display import blocks_in
from bridge.job import Job
from bridge.notes import Note, note
from bridge.tables.blocks import Line
from bridge.tables.describing.grid import Facts, extent_of, formula_facts, given, grid_of, lines_in, look_alikes
from bridge.tables.describing.ranges import merges_named, some_of
from bridge.tables.formats.detect import open_sheet
from bridge.tables.read import MAX_RANGE_CELLS, notes_on_cells
from bridge.tables.sheet import Sheet
from bridge.workbook.workbook import is_xlsx_inside, open_workbook

_MOST_FORMULAS = 60


@dataclass(frozen=True)
class SheetView:
    facts: Facts
    notes: list[Note]
    lines: tuple[Line, ...] = ()


def open_place(
    path: Path, job: Job, cell_range: str | None, sheet: str | None, encoding: str | None
) -> tuple[Sheet, Area]:
    name, cells = sheet_and_cells(cell_range or "")
    area = Area.parse(cells) if cell_range else EVERY_CELL
    return open_sheet(path, job, name or sheet, encoding), area


def view_grid(path: Path, sheet: Sheet, area: Area, *, limit: int, offset: int) -> SheetView:
    """`limit` and `offset` count the rows that hold anything."""
    page, cells = list[Line](), 0
    with closing(lines_in(sheet, area)) as lines:
        used = extent_of(islice(lines, offset))
        for line in islice(lines, limit):
            page.append(line)
            if (cells := cells + len(line.cells)) > MAX_RANGE_CELLS:
                break
        following = next(lines, None)
        used = extent_of(chain(page, [following] if following else [], lines), used)
    shown = Area(page[0].number if page and offset else area.top, area.left, area.bottom, area.right)
    notes = notes_on_cells(path, sheet, shown, page)
    if following and used:
        shown = Area(shown.top, shown.left, following.number - 1, shown.right)
        en = "The rest is in {rest}. For a total, use query_tables; add none up."
        rest = Area(following.number, used.left, used.bottom, used.right)
        notes.append(note("part", en, "模型没有读到 {rest}。", rest=str(rest)))
    blocks = blocks_in(sheet.scan_formulas(MAX_ROWS).runs, shown) if sheet.scan_formulas else []
    if rest_of_them := blocks[_MOST_FORMULAS:]:
        en, zh = "More formulas are in {cells}. Give a range to see them.", "{cells} 中还有公式未列出。"
        notes.append(note("part", en, zh, cells=some_of((block.area for block in rest_of_them), 5)))
    facts = given(used_range=str(used or ""), merges=merges_named(sheet.merges, shown)) | look_alikes(sheet, page)
    facts |= formula_facts(blocks[:_MOST_FORMULAS]) if blocks else {}
    return SheetView(facts | {"truncated": bool(following), "grid": grid_of(page)}, notes, tuple(page))


def view_formats(path: Path, sheet: Sheet, asked: Area, job: Job) -> SheetView:
    from bridge.tables.appearance.colours import appearance_of
    from bridge.tables.appearance.xlsx import around_the_rows
    from bridge.tables.describing.features import features_of, rules_told
    from bridge.tables.describing.formats import area_described, formats_of

    appearance, notes = appearance_of(path, sheet, job), []
    area = area_described(appearance, asked)
    features = rules_told(appearance.rules, asked)
    if is_xlsx_inside(path):
        with open_workbook(path, job) as workbook:
            features |= features_of(workbook, around_the_rows(workbook, sheet.name or ""), asked)
    else:
        en = (
            "Filters, validation, comments, charts, print setup and what rules test are read only from .xlsx and .xlsm."
        )
        notes.append(
            note("no_features", en, "筛选、数据验证、批注、图表、打印设置和规则的内容只能从 .xlsx 和 .xlsm 中读取。")
        )
    facts = {"formats": formats_of(sheet, appearance, area) if area else {}, "features": features}
    return SheetView(given(range=str(area or "")) | facts, notes)
