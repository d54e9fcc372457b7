"""A chart as the part of a workbook that Excel draws."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import pairwise
from typing import Any, cast

from openpyxl.chart import AreaChart, BarChart, DoughnutChart, LineChart, PieChart, ScatterChart
from openpyxl.chart.axis import ChartLines, DateAxis, NumericAxis, Scaling, TextAxis
from openpyxl.chart.chartspace import ChartContainer, ChartSpace
from openpyxl.chart.data_source import NumFmt
from openpyxl.chart.label import DataLabel, DataLabelList
from openpyxl.chart.legend import Legend
from openpyxl.chart.marker import DataPoint, Marker
from openpyxl.chart.plotarea import PlotArea
from openpyxl.chart.series import Series, XYSeries
from openpyxl.xml.functions import tostring

from bridge.cells.number_formats import is_date, symbols
from bridge.charts.native import style
from bridge.charts.native.cells import References, x_cells
from bridge.charts.native.style import PALETTE
from bridge.charts.palette import SURE_COLOURS, ink_on
from bridge.charts.wording import needs_legend, needs_x_name, printed_places, slices_of, values_of
from bridge.protocol.charts import Chart

_X, _Y, _SECOND_X, _SECOND_Y = 10, 100, 20, 200  # The axes' ids.
_NAMESPACE = "http://schemas.openxmlformats.org/drawingml/2006/chart"
_MOST_MARKED = 36
_TIME_UNITS: dict[str, Any] = {"year": "years", "month": "months"}
_THINNEST_LABELLED, _WIDE_SHARE = Decimal("0.03"), Decimal("0.1")
# Excel shows whatever is not turned off.
_NOTHING_SHOWN: dict[str, Any] = {
    f"show{part}": False for part in ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")
}
_MOST_PRINTED_UPRIGHT, _MOST_PRINTED_HORIZONTAL = 12, 100


@dataclass(frozen=True)
class Form:
    """What a native chart may be besides its kind."""

    is_horizontal: bool = False
    is_stacked: bool = False
    is_filled: bool = False
    """Makes areas of lines."""
    has_hole: bool = False
    """Makes a doughnut of a pie."""
    ends_with_a_line: bool = False
    """Makes a line of the last series of bars, with an axis of its own."""
    has_even_steps: bool = False
    """Whether each x is as far from the next, even if they are dates."""
    has_labels: bool | None = None
    """By default slices have them, and bars if they are few."""


def chart_part(references: References, form: Form) -> bytes:
    chart = references.chart
    legend = Legend("r" if chart.kind == "pie" else "b", overlay=False, txPr=style.small_text())
    container = ChartContainer(
        title=style.title(chart.title, is_main=True),
        autoTitleDeleted=not chart.title,
        plotArea=PlotArea(_charts=_plots(references, form)),
        legend=legend if _has_legend(chart, form) else None,
        plotVisOnly=True,
        dispBlanksAs="gap",
    )
    frame = style.fill(PALETTE.page, PALETTE.grid)
    tree = ChartSpace(date1904=references.is_1904, roundedCorners=False, chart=container, spPr=frame).to_tree()
    tree.set("xmlns", _NAMESPACE)
    for number_format in tree.iter("numFmt"):  # openpyxl leaves this off a label's format, and Excel wants it.
        number_format.set("sourceLinked", "0")
    for separator in tree.iter("separator"):  # openpyxl writes it as an attribute, and the standard as text.
        separator.text = separator.attrib.pop("val", separator.text)
    return cast(bytes, tostring(tree))


def _plots(references: References, form: Form) -> list[Any]:
    chart, numbers = references.chart, range(len(references.chart.series) - form.ends_with_a_line)
    if chart.kind == "pie":
        slices = [_slices(references, form)]
        return [DoughnutChart(ser=slices, holeSize=55) if form.has_hole else PieChart(ser=slices)]
    # Excel spaces a line's points evenly, unless they are whole days. Others need a scatter chart, joined up.
    is_xy = chart.kind == "scatter" or (chart.kind == "line" and not form.has_even_steps and _is_uneven(chart))
    plot: AreaChart | BarChart | LineChart | ScatterChart
    if chart.kind == "bar":
        plot = BarChart(barDir="bar" if form.is_horizontal else "col", grouping="clustered", gapWidth=50)
        plot.overlap = 100 if form.is_stacked else None
    elif is_xy:
        plot = ScatterChart(scatterStyle="lineMarker")
    else:
        plot = AreaChart() if form.is_filled else LineChart(marker=True)
    is_stacked = form.is_stacked or (form.is_filled and len(chart.series) > 1)  # One area would hide another.
    if is_stacked and not isinstance(plot, ScatterChart):
        plot.grouping = "stacked"
    is_solid = chart.kind == "bar" or form.is_filled
    plot.ser = [_solid(references, form, at) if is_solid else _points(references, form, at, is_xy) for at in numbers]
    plot.varyColors = False
    plot.x_axis, plot.y_axis = _x_axis(references, form, is_xy), _y_axis(references, form, numbers)
    return [plot, _second_plot(references, form)] if form.ends_with_a_line else [plot]


def _second_plot(references: References, form: Form) -> LineChart:
    last = len(references.chart.series) - 1
    plot = LineChart(ser=[_points(references, form, last, is_xy=False)], marker=True, varyColors=False)
    x_axis, y_axis = _x_axis(references, form, is_xy=False), _y_axis(references, form, range(last, last + 1))
    x_axis.axId, x_axis.crossAx, x_axis.delete, x_axis.title = _SECOND_X, _SECOND_Y, True, None
    y_axis.axId, y_axis.crossAx, y_axis.majorGridlines = _SECOND_Y, _SECOND_X, None
    y_axis.axPos, y_axis.crosses, y_axis.tickLblPos = "r", "max", "nextTo"
    plot.x_axis, plot.y_axis = x_axis, y_axis
    return plot


def _has_legend(chart: Chart, form: Form) -> bool:
    if chart.kind == "pie":
        return form.has_labels is False or form.has_hole or bool(_thin_slices(chart))
    return needs_legend(chart) and [one.name for one in chart.series] != [chart.title]


def _is_uneven(chart: Chart) -> bool:
    if chart.x_kind == "moment":
        return len({later - earlier for earlier, later in pairwise(map(datetime.fromisoformat, chart.xs))}) > 1
    return chart.x_kind == "number" and len({b - a for a, b in pairwise(map(Decimal, chart.xs))}) > 1


def _series(references: References, number: int, is_xy: bool = False) -> Series:
    series = (XYSeries if is_xy else Series)(idx=number, order=number, tx=references.name(number))
    if is_xy:
        series.xVal, series.yVal = references.xs(), references.values(number)
    else:
        series.cat, series.val = references.xs(), references.values(number)
    return series


def _slices(references: References, form: Form) -> Series:
    series, chart = _series(references, 0), references.chart
    series.dPt = [DataPoint(at, spPr=style.fill(_colour(at), PALETTE.page)) for at in range(len(chart.xs))]
    series.dLbls = None if form.has_labels is False else _slice_labels(chart, form)
    return series


def _solid(references: References, form: Form, number: int) -> Series:
    """Bars, or an area."""
    series, chart = _series(references, number), references.chart
    series.spPr, series.invertIfNegative = style.fill(_colour(number)), False
    most = _MOST_PRINTED_HORIZONTAL if form.is_horizontal else _MOST_PRINTED_UPRIGHT
    is_plain = not (form.is_filled or form.is_stacked or form.ends_with_a_line)
    if (is_plain and len(chart.xs) * len(chart.series) <= most) if form.has_labels is None else form.has_labels:
        # Excel calls a file corrupt if a label has a position that its kind of chart lacks.
        position = None if form.is_filled else "ctr" if form.is_stacked else "outEnd"
        ink = PALETTE.muted if position == "outEnd" else ink_on(_colour(number))
        series.dLbls = _labels(position, ink, showVal=True, numFmt=_label_format(references, number))
    return series


def _points(references: References, form: Form, number: int, is_xy: bool) -> Series:
    """Joined up, unless they are a scatter chart's."""
    series, chart, colour = _series(references, number, is_xy), references.chart, _colour(number)
    is_line, is_few = chart.kind != "scatter", len(chart.xs) <= _MOST_MARKED
    series.spPr = style.stroke(colour if is_line else None, 1.75, dashed=number >= SURE_COLOURS)
    # Without its marker, a point between two gaps would not show.
    is_bare = is_line and not is_few and None not in chart.series[number].values
    series.marker = Marker("none") if is_bare else Marker("circle", 5 if is_few else 3, style.fill(colour))
    series.smooth = False
    if form.has_labels:
        series.dLbls = _labels("t", showVal=True, numFmt=_label_format(references, number))
    return series


def _colour(number: int) -> str:
    return PALETTE.series[number % len(PALETTE.series)]


def _labels(position: Any, ink: str = PALETTE.muted, **shown: Any) -> DataLabelList:
    return DataLabelList(dLblPos=position, txPr=style.small_text(ink, wraps=False), **(_NOTHING_SHOWN | shown))


def _label_format(references: References, number: int) -> str:
    return references.value_formats[number] or _grouped(printed_places(references.chart.series[number].values))


def _slice_labels(chart: Chart, form: Form) -> DataLabelList:
    """The labels of thin slices would run into each other, so the legend names those."""
    unlabelled = [DataLabel(at, **_NOTHING_SHOWN) for at in _thin_slices(chart)]
    if form.has_hole:  # Its labels can only lie on the ring.
        return _labels(None, PALETTE.page, dLbl=unlabelled, showPercent=True, numFmt="0.0%")
    return _labels(
        "outEnd", dLbl=unlabelled, showCatName=not unlabelled, showPercent=True, numFmt="0.0%", separator="\n"
    )


def _thin_slices(chart: Chart) -> list[int]:
    amounts = slices_of(chart)
    return [at for at, amount in enumerate(amounts) if amount < sum(amounts) * _THINNEST_LABELLED]


def _x_axis(references: References, form: Form, is_xy: bool) -> Any:
    chart = references.chart
    days = [references.serial(cell) for cell in x_cells(chart) if isinstance(cell, date)]
    axis: NumericAxis | DateAxis | TextAxis
    if is_xy:
        axis = NumericAxis(axId=_X, crossAx=_Y, crossBetween="midCat")
        if len(set(days)) > 1:  # Or it may begin in 1900.
            axis.scaling = Scaling(min=min(days), max=max(days))
    elif days and chart.x_kind != "moment" and not form.has_even_steps:
        axis = DateAxis(axId=_X, crossAx=_Y)
        axis.baseTimeUnit = _TIME_UNITS.get(chart.x_kind, "days")
    else:
        scaling = Scaling(orientation="maxMin" if form.is_horizontal else "minMax")
        axis = TextAxis(axId=_X, crossAx=_Y, auto=False, scaling=scaling)
    _style_axis(axis, chart.x_name if needs_x_name(chart) else "", references.x_format)
    axis.axPos, axis.spPr, axis.majorGridlines = "l" if form.is_horizontal else "b", style.stroke(PALETTE.axis), None
    return axis


def _y_axis(references: References, form: Form, numbers: range) -> NumericAxis:
    """For these series."""
    chart, code = references.chart, references.value_formats[numbers[0]]
    series = [chart.series[number] for number in numbers]
    values = values_of(chart.model_copy(update={"series": series})) or [Decimal()]
    if "%" in symbols(code):
        code = "0%" if max(values) - min(values) >= _WIDE_SHARE else "0.0%"
    elif not is_date(code):
        code = _grouped(0) if max(values) - min(values) >= 100 else "General"
    axis = NumericAxis(axId=_Y, crossAx=_X, crossBetween="midCat" if form.is_filled else "between")
    _style_axis(axis, series[0].name if form.ends_with_a_line and len(series) == 1 else chart.y_name, code)
    axis.axPos, axis.spPr = "b" if form.is_horizontal else "l", style.stroke(None)
    axis.majorGridlines = ChartLines(style.stroke(PALETTE.grid))
    if form.is_horizontal:  # The labels run downwards, which would put this axis at the top.
        axis.crosses, axis.tickLblPos = "max", "nextTo"
    # Excel would start the axis above zero for bars of similar height.
    if (chart.kind == "bar" or form.is_filled) and min(values) >= 0:
        axis.scaling = Scaling(min=0)
    return axis


def _style_axis(axis: NumericAxis | DateAxis | TextAxis, name: str, format_code: str) -> None:
    axis.delete, axis.title, axis.txPr = False, style.title(name), style.small_text()
    axis.numFmt, axis.tickLblPos, axis.crosses = NumFmt(format_code, sourceLinked=False), "low", "autoZero"


def _grouped(places: int) -> str:
    return f"#,##0.{'0' * places}".rstrip(".")
