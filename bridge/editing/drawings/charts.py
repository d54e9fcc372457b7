"""Adding a native chart of a table's own cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bridge.cells.address import Area, column_letters, prefix_for, sheet_and_cells
from bridge.charts.native.kinds import KINDS
from bridge.charts.native.plot import Form, chart_part
from bridge.editing.context import EditContext
from bridge.editing.drawings.errors import NeedsTwoSeries
from bridge.editing.drawings.figures import choose_columns, references_to
from bridge.editing.drawings.surface import Surface
from bridge.editing.table import Table
from bridge.notes import listed, note, warning
from bridge.protocol.charts import Chart
from bridge.workbook.drawings import add_chart
from bridge.workbook.geometry import Box

_WIDTH, _HEIGHT, _TALLEST = 600, 340, 840
_WHOLE_PAGE = 900, 520
_PIXELS_A_BAR, _AROUND_THE_BARS = 20, 110


@dataclass(frozen=True)
class ChartRequest:
    """The fields of the step, which explains them."""

    kind: str
    range: str | None
    x: str | None
    y: Sequence[str]
    by_rows: bool
    stacked: bool
    title: str | None
    labels: bool | None
    at: str | None


def add_chart_of(edit: EditContext, request: ChartRequest) -> None:
    kind, form = KINDS[request.kind]
    table, x, y = _table_and_columns(edit, request)
    choice = choose_columns(table, kind, x, y, mixes_units=form.ends_with_a_line)
    by_rows = request.by_rows or (len(table.rows) == 1 < len(choice.ys) and request.kind not in ("scatter", "combo"))
    references = references_to(edit.calculated(), table, choice, kind, request.title, by_rows=by_rows)
    chart = references.chart
    if form.ends_with_a_line and len(chart.series) < 2:
        raise NeedsTwoSeries
    form = replace(
        form,
        is_stacked=request.stacked and kind in ("bar", "line"),
        has_even_steps=form.has_even_steps or chart.x_kind == "moment",
        has_labels=request.labels,
    )
    sheet, at = edit.destination(request.at) if request.at else (table.sheet, None)
    surface = Surface(edit, sheet)
    box = _box(surface, table, at, _height(chart, form))
    edit.notes += surface.warnings_for(box)
    surface.include_in_print(box)
    name = add_chart(surface.writer, surface.sheet, chart_part(references, form), surface.anchor(box))
    columns = listed((table.headings.get(each) or column_letters(each) for each in choice.ys), 12)
    en, zh = (
        "Added {name} at {place}, which shows {columns} for {rows:row}.",
        "已在 {place} 添加图表 {name}，显示 {rows:,} 行的 {columns}。",
    )
    edit.notes.append(
        note("chart", en, zh, name=name, place=f"{sheet}!{surface.cells(box)}", columns=columns, rows=len(table.rows))
    )
    if kind != "scatter" and len(set(chart.xs) - {""}) < len([each for each in chart.xs if each]):
        en = "Some labels repeat, and a chart does not add their rows up. For that, first make a pivot table."
        edit.notes.append(
            warning("repeated_labels", en, "图表中有重复的标签，而图表不会把这些行相加。如需相加，请先做数据透视表。")
        )


def _table_and_columns(edit: EditContext, request: ChartRequest) -> tuple[Table, str | None, Sequence[str]]:
    """A range in parts, such as A1:A9,C1:D9, gives the labels and then the series."""
    parts = re.split(r"(?<=\d)\s*,\s*(?=(?:'[^']+'!|[^!,']+!)?\$?[A-Za-z]{1,3}\$?\d+(?::|,|$))", request.range or "")
    if len(parts) == 1:
        return edit.table(request.range, [*filter(None, [request.x]), *request.y]), request.x, request.y
    sheet, first = edit.place(parts[0])
    areas = [Area.parse(sheet_and_cells(part)[1]) for part in parts]
    x, *y = (column_letters(column) for area in areas for column in range(area.left, area.right + 1))
    whole = replace(first, left=min(area.left for area in areas), right=max(area.right for area in areas))
    return edit.table(f"{prefix_for(sheet)}{whole}"), request.x or x, request.y or y


def _height(chart: Chart, form: Form) -> float:
    bars = len(chart.xs) * (1 if form.is_stacked else len(chart.series))
    return max(_HEIGHT, bars * _PIXELS_A_BAR + _AROUND_THE_BARS) if form.is_horizontal else _HEIGHT


def _box(surface: Surface, table: Table, at: Area | None, height: float) -> Box:
    if at is None:
        return surface.free_box(table.area, height)
    if not (at.is_one_cell or at.is_open):
        return surface.box(at)
    width, least = _WHOLE_PAGE if surface.is_empty else (_WIDTH, _HEIGHT)
    return replace(surface.box(at), width=width, height=min(max(height, least), _TALLEST))
