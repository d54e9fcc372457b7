"""Which cells of a table a chart shows."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import groupby

from bridge.cells.address import Area, address, column_letters
from bridge.cells.display import label_text, plain
from bridge.cells.number_formats import epoch
from bridge.cells.recognition import kind_of
from bridge.cells.region import Region
from bridge.cells.values import NUMBER, Cell, format_of, plain_type
from bridge.charts.native.cells import References
from bridge.charts.periods import as_moment, grain_of
from bridge.editing.drawings import errors
from bridge.editing.table import Table
from bridge.notes import listed
from bridge.protocol.charts import Chart, ChartKind, Series, XKind
from bridge.workbook.features.ranges import reference_to
from bridge.workbook.rows import DATE_FORMATS, as_stored
from bridge.workbook.workbook import Workbook

_MOST_SERIES, _MOST_POINTS, _MOST_RANGES = 60, 32_000, 60
_A_TOTAL = re.compile(r"(?i).*(?:合计|总计|小计|汇总|总分|总和|\btotal\b|\bsum\b).*")
_A_NUMBERING = re.compile(r"(?i).*(?:序号|编号|学号|工号|排名|名次|年份)|(?:.*\b)?(?:id|no\.?|rank|year)|#")

_Line = list[tuple[int, int]]
"""The row and column of each of its cells."""


@dataclass(frozen=True)
class Choice:
    """Columns of a table."""

    x: int | None
    ys: list[int]


def choose_columns(table: Table, kind: ChartKind, x: str | None, y: Sequence[str], *, mixes_units: bool) -> Choice:
    """By default the labels are the first text or dates, and the series are the numbers that go together."""
    columns = {each.index + 1: each for each in table.found.columns if each.index + 1 in table.headings}
    ys = [table.column(name) for name in y]
    numbers = [at for at, each in columns.items() if each.kind in ("number", "duration")]
    figures = [at for at in numbers if not _A_NUMBERING.fullmatch(columns[at].name)] or numbers
    if kind == "scatter":
        candidates = [*(at for at in figures if len(figures) > 1), *columns]
    else:
        candidates = [
            *(at for at in columns if at not in numbers),
            *(at for at in columns if len(columns) > 1 and at < min(ys, default=at + 1)),
        ]
    across = table.column(x) if x else next((at for at in candidates if at not in ys), None)
    if not ys:
        ys = [at for at in figures if at != across]
        parts = [at for at in ys if not _A_TOTAL.fullmatch(columns[at].name)]
        ys = parts if len(parts) > 1 else ys
        amounts = [at for at in ys if not columns[at].is_percent]
        ys = amounts if amounts and not mixes_units else ys
    if not (ys and table.rows):
        raise errors.NothingToChart(place=f"{table.sheet}!{table.area}")
    return Choice(across, ys)


def references_to(
    workbook: Workbook, table: Table, choice: Choice, kind: ChartKind, title: str | None, *, by_rows: bool
) -> References:
    """Only records are shown, so a range is broken around any subtotal."""
    rows, header, sheet = table.rows, table.header_row, table.sheet
    if by_rows:
        lines = [[(row, column) for column in choice.ys] for row in rows]
        x_line = [(header, column) for column in choice.ys] if header else []
        name_cells = [(row, choice.x) if choice.x else None for row in rows]
    else:
        lines = [[(row, column) for row in rows] for column in choice.ys]
        x_line = [(row, choice.x) for row in rows] if choice.x else []
        name_cells = [(header, column) if header else None for column in choice.ys]
    ranges = len(list(_areas(lines[0])))
    if len(lines) > _MOST_SERIES or len(lines[0]) > _MOST_POINTS or ranges > _MOST_RANGES:
        raise errors.TooMuchToChart(series=len(lines), points=len(lines[0]), ranges=ranges)
    wanted = Region((sheet, *cell) for line in (*lines, x_line, filter(None, name_cells)) for cell in line)
    cells = {position[1:]: cell for position, cell in workbook.read(wanted)}
    _check_figures(lines, x_line, cells, kind)

    names = [label_text(cells.get(cell, "")) if cell else "" for cell in name_cells]
    # A heading in several rows is in no one cell.
    if not by_rows and len(table.found.header.lines) != 1:
        names, name_cells = [table.headings.get(at) or column_letters(at) for at in choice.ys], [None] * len(lines)
    series = [
        Series(name=name, values=[_figure(cells.get(cell, ""), workbook) for cell in line])
        for name, line in zip(names, lines, strict=True)
    ]
    if not any(any(one.values) for one in series):
        raise errors.NothingToChart(place=f"{sheet}!{table.area}")
    if kind == "pie" and series[1:]:
        raise errors.NeedsOneSeries(series=listed(table.headings.get(at, "") for at in choice.ys))
    labels = [cells.get(cell, "") for cell in x_line]
    x_kind, xs = _xs(labels, kind) if labels else ("label", [str(at + 1) for at in range(len(lines[0]))])
    only = names[0] if len(names) == 1 and header else ""
    chart = Chart(
        kind=kind,
        title=only if title is None else title,
        x_name="" if by_rows or not header else table.headings.get(choice.x or 0, ""),
        x_kind=x_kind,
        xs=xs,
        y_name=only if kind == "scatter" or title not in (None, only) else "",
        series=series,
    )
    return References(
        chart=chart,
        is_1904=workbook.is_1904,
        x_range=_formula(sheet, x_line) if x_line else None,
        name_cells=[_formula(sheet, [cell]) if cell else None for cell in name_cells],
        value_ranges=[_formula(sheet, line) for line in lines],
        x_format=_format(labels) or "General",
        value_formats=[_format([cells.get(cell, "") for cell in line]) for line in lines],
    )


def _check_figures(lines: Sequence[_Line], x_line: _Line, cells: dict[tuple[int, int], Cell], kind: ChartKind) -> None:
    def places(line: Sequence[tuple[int, int]], is_faulty: Callable[[Cell], bool]) -> list[str]:
        return [address(*cell) for cell in line if is_faulty(cells.get(cell, ""))]

    every = [cell for line in lines for cell in line]
    if texts := places(every, lambda cell: isinstance(cell, str) and kind_of(cell.strip()) == "number"):
        raise errors.NumbersAsText(cells=listed(texts))
    if kind == "pie" and (negative := places(every, lambda cell: isinstance(cell, NUMBER) and cell < 0)):
        raise errors.NegativeSlice(cells=listed(negative))
    if kind == "scatter" and (others := places(x_line, lambda cell: not isinstance(cell, NUMBER | date))):
        raise errors.NeedsNumbersForX(cells=listed(others))


def _figure(cell: Cell, workbook: Workbook) -> str | None:
    stored = as_stored(cell, epoch(workbook.is_1904))
    return plain(stored) if isinstance(stored, NUMBER) and not isinstance(stored, bool) else None


def _xs(labels: Sequence[Cell], kind: ChartKind) -> tuple[XKind, list[str]]:
    if all(isinstance(cell, date) for cell in labels):
        moments = [moment for cell in labels if (moment := as_moment(cell))]
        grain = grain_of(moments)
        return "month" if grain == "quarter" else grain, [moment.isoformat() for moment in moments]
    if kind == "scatter" and all(isinstance(cell, NUMBER) for cell in labels):
        return "number", [plain(cell) for cell in labels if isinstance(cell, NUMBER)]
    return "label", list(map(label_text, labels))


def _format(cells: Sequence[Cell]) -> str:
    first = next((cell for cell in cells if isinstance(cell, NUMBER | date | time | timedelta)), "")
    return format_of(first) or DATE_FORMATS.get(plain_type(type(first)), "")


def _areas(line: _Line) -> Iterator[Area]:
    for _, run in groupby(enumerate(line), lambda each: sum(each[1]) - each[0]):
        cells = [cell for _, cell in run]
        yield Area(*cells[0], *cells[-1])


def _formula(sheet: str, line: _Line) -> str:
    first, *others = (reference_to(sheet, area) for area in _areas(line))
    return f"({','.join([first, *others])})" if others else first
