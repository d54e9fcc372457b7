"""A chart's figures as a sheet's columns, and references to them."""

from datetime import date, datetime, timedelta
from decimal import Context, Decimal

from openpyxl.chart.data_source import AxDataSource, NumData, NumDataSource, NumRef, NumVal, StrData, StrRef, StrVal

from bridge.cells.address import column_letters, prefix_for
from bridge.cells.number_formats import epoch
from bridge.cells.values import EXACT_DIGITS, Cell
from bridge.charts.wording import one_line, x_labels
from bridge.notes import Note, note
from bridge.protocol.charts import Chart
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


class References:
    """Each carries a copy of its cells, which is all that previews and phones look at."""

    def __init__(self, chart: Chart, sheet: str, is_1904: bool) -> None:
        self._chart, self._epoch = chart, epoch(is_1904)
        self._prefix = prefix_for(sheet)

    def name(self, series: int) -> StrRef:
        return _texts(f"{self._prefix}${column_letters(series + 2)}$1", [self._chart.series[series].name])

    def values(self, series: int) -> NumDataSource:
        cells = list(map(_number, self._chart.series[series].values))
        return NumDataSource(self._numbers(series + 2, cells, "General"))

    def xs(self) -> AxDataSource:
        cells = x_cells(self._chart)
        if isinstance(cells[0], str):
            return AxDataSource(strRef=_texts(self._column(1), list(map(str, cells))))
        return AxDataSource(numRef=self._numbers(1, cells, x_format(self._chart)))

    def serial(self, day: date) -> float:
        return (datetime.fromisoformat(day.isoformat()) - self._epoch) / timedelta(days=1)

    def _column(self, number: int) -> str:
        letters = column_letters(number)
        return f"{self._prefix}${letters}$2:${letters}${len(self._chart.xs) + 1}"

    def _numbers(self, column: int, cells: list[Cell], format_code: str) -> NumRef:
        spelled = (str(self.serial(cell) if isinstance(cell, date) else cell) for cell in cells)
        points = [NumVal(idx=at, v=number) for at, number in enumerate(spelled) if number]
        return NumRef(self._column(column), NumData(format_code, len(cells), points))


def _texts(reference: str, texts: list[str]) -> StrRef:
    return StrRef(reference, StrData(len(texts), [StrVal(at, one_line(text)) for at, text in enumerate(texts)]))
