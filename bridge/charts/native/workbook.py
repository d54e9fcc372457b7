"""A chart saved in a workbook, on a new sheet with its figures. No sheet that is already there is replaced."""

from pathlib import Path
from typing import BinaryIO

from bridge.cells.address import Area
from bridge.charts.drawing.axes import Axes
from bridge.charts.drawing.canvas import Canvas
from bridge.charts.drawing.layout import draw
from bridge.charts.native.cells import References, grid_of, rounding_notes
from bridge.charts.native.plot import Form, chart_part
from bridge.charts.wording import is_chinese
from bridge.job import Job
from bridge.notes import Note, note
from bridge.protocol.charts import Chart
from bridge.workbook.drawings import RESULT_CHART, Anchor, add_chart
from bridge.workbook.features.printing import fit_to_pages
from bridge.workbook.grid_sheet import fill_sheet
from bridge.workbook.sheet_names import legal_sheet_name
from bridge.workbook.writer import open_writer

_WIDTH, _LEAST_HEIGHT = 760, 400
_COLUMNS_IN_VIEW, _ROWS_IN_VIEW = 6, 15


def write_native(target: BinaryIO, chart: Chart, name: str, sheet: str | None, existing: Path | None) -> list[Note]:
    """Write the whole new file to `target`, and return notes. `existing` is only read."""
    title = sheet or chart.title or ("图表" if is_chinese(chart) else "Chart")
    is_horizontal = chart.kind == "bar" and not Axes(Canvas(chart, _WIDTH, "light")).labels_fit
    pixels = _WIDTH, max(draw(chart, _WIDTH, "light").height, _LEAST_HEIGHT)
    sheet = legal_sheet_name(title, [], "Chart")
    with open_writer(existing, name, sheet, Job()) as writer:
        if existing:
            sheet = writer.add_sheet(legal_sheet_name(title, writer.source.sheets, "Chart")).name
        worksheet, rows = writer.worksheet(sheet), fill_sheet(writer, sheet, grid_of(chart))
        part = chart_part(References.of_grid(chart, sheet, writer.source.is_1904), Form(is_horizontal=is_horizontal))
        add_chart(writer, worksheet, part, Anchor(*_corner(rows.area), *pixels), RESULT_CHART)
        fit_to_pages(worksheet, 1, 0)  # So that no page break cuts the chart.
        worksheet.section("pageSetup").set("orientation", "landscape")
        writer.save(target)
    en, zh = "The figures and the chart are on the new sheet {sheet}.", "数据和图表在新工作表 {sheet} 中。"
    return [note("added_sheet", en, zh, sheet=sheet), *rows.notes(), *rounding_notes(chart)]


def _corner(figures: Area) -> tuple[int, int]:
    """Beside the figures, unless the chart would be in view only below them."""
    if figures.width > _COLUMNS_IN_VIEW and figures.height <= _ROWS_IN_VIEW:
        return figures.bottom + 2, 1
    return 2, figures.right + 2
