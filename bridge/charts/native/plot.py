"""A chart as the part of a workbook that Excel draws."""

from datetime import date, datetime
from decimal import Decimal
from itertools import pairwise
from typing import Any, cast

from openpyxl.chart import BarChart, LineChart, PieChart, ScatterChart
from openpyxl.chart.axis import ChartLines, DateAxis, NumericAxis, Scaling, TextAxis
from openpyxl.chart.chartspace import ChartContainer, ChartSpace
from openpyxl.chart.data_source import NumFmt
from openpyxl.chart.label import DataLabel, DataLabelList
from openpyxl.chart.legend import Legend
from openpyxl.chart.marker import DataPoint, Marker
from openpyxl.chart.plotarea import PlotArea
from openpyxl.chart.series import Series, SeriesLabel, XYSeries
from openpyxl.xml.functions import tostring

from bridge.charts.native import style
from bridge.charts.native.cells import References, x_cells, x_format
from bridge.charts.native.style import PALETTE
from bridge.charts.palette import SURE_COLOURS
from bridge.charts.wording import needs_legend, needs_x_name, printed_places, slices_of, values_of
from bridge.protocol.charts import Chart

_X, _Y = 10, 100  # The axes' ids.
_NAMESPACE = "http://schemas.openxmlformats.org/drawingml/2006/chart"
_MOST_MARKED = 36
_TIME_UNITS: dict[str, Any] = {"year": "years", "month": "months"}
_THINNEST_LABELLED = Decimal("0.03")
# Excel shows whatever is not turned off.
_NOTHING_SHOWN: dict[str, Any] = {
    f"show{part}": False for part in ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")
}
_MOST_PRINTED_UPRIGHT, _MOST_PRINTED_HORIZONTAL = 12, 100


def chart_part(chart: Chart, sheet: str, is_1904: bool, *, is_horizontal: bool) -> bytes:
    legend = Legend("r" if chart.kind == "pie" else "b", overlay=False, txPr=style.small_text())
    container = ChartContainer(
        title=style.title(chart.title, is_main=True),
        autoTitleDeleted=not chart.title,
        plotArea=_plot_area(chart, References(chart, sheet, is_1904), is_horizontal),
        legend=legend if _has_legend(chart) else None,
        plotVisOnly=True,
        dispBlanksAs="gap",
    )
    frame = style.fill(PALETTE.page, PALETTE.grid)
    tree = ChartSpace(date1904=is_1904, roundedCorners=False, chart=container, spPr=frame).to_tree()
    tree.set("xmlns", _NAMESPACE)
    for number_format in tree.iter("numFmt"):  # openpyxl leaves this off a label's format, and Excel wants it.
        number_format.set("sourceLinked", "0")
    return cast(bytes, tostring(tree))


def _plot_area(chart: Chart, references: References, is_horizontal: bool) -> PlotArea:
    # Excel spaces a line's points evenly, unless they are whole days. Others need a scatter chart, joined up.
    is_xy = chart.kind == "scatter" or (chart.kind == "line" and _is_uneven(chart))
    series = [_series(chart, references, number, is_xy) for number in range(len(chart.series))]
    if chart.kind == "pie":
        series[0].dLbls = _slice_labels(chart)
        return PlotArea(_charts=[PieChart(ser=series)])
    plot: BarChart | LineChart | ScatterChart
    if chart.kind == "bar":
        plot = BarChart(barDir="bar" if is_horizontal else "col", grouping="clustered", ser=series, gapWidth=50)
        if len(chart.xs) * len(series) <= (_MOST_PRINTED_HORIZONTAL if is_horizontal else _MOST_PRINTED_UPRIGHT):
            for one, figures in zip(series, chart.series, strict=True):
                one.dLbls = _labels(showVal=True, numFmt=_grouped(printed_places(figures.values)))
    else:
        plot = ScatterChart(scatterStyle="lineMarker", ser=series) if is_xy else LineChart(ser=series, marker=True)
    plot.varyColors = False
    plot.x_axis, plot.y_axis = _x_axis(chart, references, is_xy, is_horizontal), _y_axis(chart, is_horizontal)
    return PlotArea(_charts=[plot])


def _has_legend(chart: Chart) -> bool:
    return bool(_thin_slices(chart)) if chart.kind == "pie" else needs_legend(chart)


def _is_uneven(chart: Chart) -> bool:
    if chart.x_kind == "moment":
        return len({later - earlier for earlier, later in pairwise(map(datetime.fromisoformat, chart.xs))}) > 1
    return chart.x_kind == "number" and len({b - a for a, b in pairwise(map(Decimal, chart.xs))}) > 1


def _series(chart: Chart, references: References, number: int, is_xy: bool) -> Series:
    colour = PALETTE.series[number]
    series = (XYSeries if is_xy else Series)(idx=number, order=number, tx=SeriesLabel(references.name(number)))
    if is_xy:
        series.xVal, series.yVal = references.xs(), references.values(number)
    else:
        series.cat, series.val = references.xs(), references.values(number)
    if chart.kind == "pie":
        series.dPt = [DataPoint(at, spPr=style.fill(PALETTE.series[at], PALETTE.page)) for at in range(len(chart.xs))]
    elif chart.kind == "bar":
        series.spPr, series.invertIfNegative = style.fill(colour), False
    else:
        is_line, is_few = chart.kind == "line", len(chart.xs) <= _MOST_MARKED
        series.spPr = style.stroke(colour if is_line else None, 1.75, dashed=number >= SURE_COLOURS)
        # Without its marker, a point between two gaps would not show.
        is_bare = is_line and not is_few and None not in chart.series[number].values
        series.marker = Marker("none") if is_bare else Marker("circle", 5 if is_few else 3, style.fill(colour))
        series.smooth = False
    return series


def _labels(**shown: Any) -> DataLabelList:
    return DataLabelList(dLblPos="outEnd", txPr=style.small_text(wraps=False), **(_NOTHING_SHOWN | shown))


def _slice_labels(chart: Chart) -> DataLabelList:
    """The labels of thin slices would run into each other, so the legend names those."""
    unlabelled = [DataLabel(at, **_NOTHING_SHOWN) for at in _thin_slices(chart)]
    return _labels(dLbl=unlabelled, showCatName=not unlabelled, showPercent=True, numFmt="0.0%")


def _thin_slices(chart: Chart) -> list[int]:
    amounts = slices_of(chart)
    return [at for at, amount in enumerate(amounts) if amount < sum(amounts) * _THINNEST_LABELLED]


def _x_axis(chart: Chart, references: References, is_xy: bool, is_horizontal: bool) -> Any:
    cells = x_cells(chart)
    days = [references.serial(cell) for cell in cells if isinstance(cell, date)]
    axis: NumericAxis | DateAxis | TextAxis
    if is_xy:
        axis = NumericAxis(axId=_X, crossAx=_Y, crossBetween="midCat")
        if len(set(days)) > 1:  # Or it may begin in 1900.
            axis.scaling = Scaling(min=min(days), max=max(days))
    elif days and chart.x_kind != "moment":
        axis = DateAxis(axId=_X, crossAx=_Y)
        axis.baseTimeUnit = _TIME_UNITS.get(chart.x_kind, "days")
    else:
        axis = TextAxis(
            axId=_X, crossAx=_Y, auto=False, scaling=Scaling(orientation="maxMin" if is_horizontal else "minMax")
        )
    _style_axis(axis, chart.x_name if needs_x_name(chart) else "", x_format(chart))
    axis.axPos, axis.spPr, axis.majorGridlines = "l" if is_horizontal else "b", style.stroke(PALETTE.axis), None
    return axis


def _y_axis(chart: Chart, is_horizontal: bool) -> NumericAxis:
    values = values_of(chart)
    axis = NumericAxis(axId=_Y, crossAx=_X, crossBetween="between")
    _style_axis(axis, chart.y_name, _grouped(0) if max(values) - min(values) >= 100 else "General")
    axis.axPos, axis.spPr = "b" if is_horizontal else "l", style.stroke(None)
    axis.majorGridlines = ChartLines(style.stroke(PALETTE.grid))
    if is_horizontal:  # The labels run downwards, which would put this axis at the top.
        axis.crosses, axis.tickLblPos = "max", "nextTo"
    if chart.kind == "bar" and min(values) >= 0:  # Excel would start the axis above zero for bars of similar height.
        axis.scaling = Scaling(min=0)
    return axis


def _style_axis(axis: NumericAxis | DateAxis | TextAxis, name: str, format_code: str) -> None:
    axis.delete, axis.title, axis.txPr = False, style.title(name), style.small_text()
    axis.numFmt, axis.tickLblPos, axis.crosses = NumFmt(format_code, sourceLinked=False), "low", "autoZero"


def _grouped(places: int) -> str:
    return f"#,##0.{'0' * places}".rstrip(".")
