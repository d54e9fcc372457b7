"""A chart saved in a workbook."""

from functools import partial
from pathlib import Path
from typing import BinaryIO

from bridge.charts.drawing.axes import Axes
from bridge.charts.drawing.canvas import Canvas
from bridge.charts.drawing.layout import draw
from bridge.charts.native.cells import grid_of, rounding_notes
from bridge.charts.native.plot import chart_part
from bridge.charts.wording import is_chinese
from bridge.notes import Note, note
from bridge.protocol.charts import Chart
from bridge.workbook.chart_sheet import write_chart_sheet

_WIDTH, _LEAST_HEIGHT = 760, 400


def write_native(target: BinaryIO, chart: Chart, name: str, sheet: str | None, existing: Path | None) -> list[Note]:
    """Write the whole new file to `target`, and return notes. `existing` is only read."""
    is_lying = chart.kind == "bar" and not Axes(Canvas(chart, _WIDTH, "light")).labels_fit
    sheet, notes = write_chart_sheet(
        target,
        grid_of(chart),
        partial(chart_part, chart, is_lying=is_lying),
        pixels=(_WIDTH, max(draw(chart, _WIDTH, "light").height, _LEAST_HEIGHT)),
        name=name,
        title=sheet or chart.title or ("图表" if is_chinese(chart) else "Chart"),
        onto=existing,
    )
    return [
        note(
            "added_sheet",
            "The figures and the chart are on the new sheet {sheet}.",
            "数据和图表在新工作表 {sheet} 中。",
            sheet=sheet,
        ),
        *notes,
        *rounding_notes(chart),
    ]
