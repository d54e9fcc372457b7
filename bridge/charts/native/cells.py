"""A chart's figures as a sheet's columns, and references to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Context, Decimal

from openpyxl.chart.data_source import AxDataSource, NumData, NumDataSource, NumRef, NumVal, StrData, StrRef, StrVal
from openpyxl.chart.series import SeriesLabel

from bridge.cells.address import Area
from bridge.cells.number_formats import epoch
from bridge.cells.values import EXACT_DIGITS, Cell
from bridge.charts.wording import one_line, x_labels
from bridge.notes import Note, note
from bridge.protocol.charts import Chart
from bridge.workbook.features.ranges import reference_to
from bridge.workbook.grid import Grid

_AS_A_CELL = Context(prec=EXACT_DIGITS)
_FIRST_YEAR = 1905  # No cell is sure to hold an earlier date.
_DATE_FORMATS = {"year": "yyyy", "day": "yyyy-mm-dd", "moment": "yyyy-mm-dd hh:mm"}


def x_cells(chart: Chart) -> list[Cell]:
    if chart.x_kind == "number":
        return list(map(_number, chart.xs))
    # Excel's date axis has no quarters.
    is_named = chart.x_kind == "label" or (chart.x_kind == "quarter" and chart.kind != "scatter")
    if is_named or int(min(chart.xs)[:4]) < _FIRST_YEAR:
        return list(x_labels(chart))
    moments = map(datetime.fromisoformat, chart.xs)
    return [moment if chart.x_kind == "moment" else moment.date() for moment in moments]


def x_format(chart: Chart) -> str:
    return "General" if chart.x_kind in ("label", "number") else _DATE_FORMATS.get(chart.x_kind, "yyyy-mm")


def grid_of(chart: Chart) -> Grid:
    """x, then a column for each series, then any names of points."""
    names = [chart.x_name, *(one.name for one in chart.series)]
    columns = [x_cells(chart), *(list(map(_number, one.values)) for one in chart.series)]
    if chart.point_names:
        names.append(chart.point_heading)
        columns.append(list(chart.point_names))
    return Grid(names, [list(row) for row in zip(*columns, strict=True)])


def rounding_notes(chart: Chart) -> list[Note]:
    if any(_number(value) != Decimal(value) for one in chart.series for value in one.values if value):
        en = "A cell holds {digits} digits, so longer numbers are rounded in the workbook."
        return [
            note("rounded", en, "单元格只能保存 {digits} 位数字，更长的数字在工作簿中被舍入。", digits=EXACT_DIGITS)
        ]
    return []


def _number(value: str | None) -> Cell:
    return "" if value is None else _AS_A_CELL.create_decimal(value)


@dataclass(frozen=True)
class References:
    """Where a chart's figures are. Each reference carries a copy of its cells, which previews and phones look at."""

    chart: Chart
    is_1904: bool
    x_range: str | None
    """Without one, the points are numbered."""
    name_cells: Sequence[str | None]
    """By series, as are the others. Without a cell, the name is kept in the chart."""
    value_ranges: Sequence[str]
    x_format: str
    value_formats: Sequence[str]
    """Empty where the figures decide."""

    @classmethod
    def of_grid(cls, chart: Chart, sheet: str, is_1904: bool) -> "References":
        """For a sheet that holds `grid_of` the chart."""
        columns, last = range(1, len(chart.series) + 2), len(chart.xs) + 1
        x, *values = (reference_to(sheet, Area(2, column, last, column)) for column in columns)
        names = [reference_to(sheet, Area(1, column, 1, column)) for column in columns[1:]]
        return cls(chart, is_1904, x, names, values, x_format(chart), [""] * len(values))

    def name(self, series: int) -> SeriesLabel:
        name, cell = self.chart.series[series].name, self.name_cells[series]
        return SeriesLabel(_texts(cell, [name])) if cell else SeriesLabel(v=one_line(name))

    def values(self, series: int) -> NumDataSource:
        cells = list(map(_number, self.chart.series[series].values))
        return NumDataSource(self._numbers(self.value_ranges[series], cells, self.value_formats[series] or "General"))

    def xs(self) -> AxDataSource | None:
        if not self.x_range:
            return None
        cells = x_cells(self.chart)
        if isinstance(cells[0], str):
            return AxDataSource(strRef=_texts(self.x_range, list(map(str, cells))))
        return AxDataSource(numRef=self._numbers(self.x_range, cells, self.x_format))

    def serial(self, day: date) -> float:
        return (datetime.fromisoformat(day.isoformat()) - epoch(self.is_1904)) / timedelta(days=1)

    def _numbers(self, reference: str, cells: list[Cell], format_code: str) -> NumRef:
        spelled = (str(self.serial(cell) if isinstance(cell, date) else cell) for cell in cells)
        points = [NumVal(idx=at, v=number) for at, number in enumerate(spelled) if number]
        return NumRef(reference, NumData(format_code, len(cells), points))


def _texts(reference: str, texts: list[str]) -> StrRef:
    return StrRef(reference, StrData(len(texts), [StrVal(at, one_line(text)) for at, text in enumerate(texts)]))
