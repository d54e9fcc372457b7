"""Bars: upright, or horizontal where their labels would not fit under them."""

from decimal import Decimal

from bridge.charts.drawing.axes import Axes, Scale
from bridge.charts.drawing.canvas import MARGIN, Canvas, box
from bridge.charts.drawing.text_fitting import LINE, width_of, wrapped
from bridge.charts.drawing.ticks import round_numbers
from bridge.charts.wording import printed, values_of
from bridge.protocol.charts import Chart

_FIGURE_SIZE = 11
_WIDEST_BAR = 64
_FILLED = 0.76  # Of a label's room. The rest parts it from its neighbours.


def draw_bars(canvas: Canvas) -> None:
    axes = Axes(canvas)
    if axes.labels_fit:
        _upright(canvas, axes)
    else:
        _horizontal(canvas)


def _upright(canvas: Canvas, axes: Axes) -> None:
    series, figures = canvas.chart.series, _figures(canvas.chart)
    slot = min(axes.band * _FILLED / len(series), _WIDEST_BAR)
    width = max(slot - (1.5 if slot > 6 else 0), 1)
    has_figures = _widest(figures) + 4 <= (slot if len(series) > 1 else axes.band)
    axes.draw(LINE / 2 if has_figures and axes.y.low < 0 else 0)
    zero = axes.y(Decimal(0))
    for number, one in enumerate(series):
        for centre, value, figure in zip(axes.xs, one.values, figures[number], strict=True):
            x, y = centre + (number - (len(series) - 1) / 2) * slot, axes.y(value or "0")
            if value is not None:
                canvas.fill(box(x - width / 2, min(y, zero), width, abs(y - zero)), canvas.palette.series[number])
            if has_figures:
                _draw_figure(canvas, x, y + (10 if y > zero else -9), figure)
    axes.add_spots()


def _horizontal(canvas: Canvas) -> None:
    chart, palette, figures = canvas.chart, canvas.palette, _figures(canvas.chart)
    labels = [wrapped(label, canvas.width * 0.3) for label in chart.xs]
    left = MARGIN + max(width_of(line) for lines in labels for line in lines) + 8
    slot = 18 if len(chart.series) == 1 else 14
    band = max(slot * len(chart.series), LINE * max(map(len, labels)) - 2) + 8
    top = canvas.bottom + 8
    bottom = top + band * len(labels)
    has_figures = _widest(figures) <= canvas.width / 4
    x = _value_axis(canvas, left, top, bottom, _widest(figures) + 6 if has_figures else 0)
    zero = x(Decimal(0))
    for row, lines in enumerate(labels):
        centre = top + (row + 0.5) * band
        canvas.lines(left - 8, centre - (len(lines) - 1) * LINE / 2, lines, "end", fill=palette.ink)
        for number, one in enumerate(chart.series):
            y, end = centre + (number - (len(chart.series) - 1) / 2) * slot, x(one.values[row] or "0")
            if one.values[row] is not None:
                canvas.fill(box(min(end, zero), y - slot / 2 + 1, abs(end - zero), slot - 2), palette.series[number])
            if has_figures:  # A negative bar's goes beyond the zero line, where there is always room.
                figure = figures[number][row]
                _draw_figure(canvas, max(end, zero) + 5 + width_of(figure, _FIGURE_SIZE) / 2, y, figure)
        readings = [canvas.reading(number, row) for number in range(len(chart.series))]
        strip = box(MARGIN / 2, centre - band / 2, canvas.width - MARGIN, band)
        canvas.spot(strip, canvas.width - MARGIN, centre, chart.xs[row], readings)
    canvas.bottom = bottom + 20


def _value_axis(canvas: Canvas, left: float, top: float, bottom: float, room_for_figures: float) -> Scale:
    values, right = values_of(canvas.chart), canvas.width - MARGIN - room_for_figures
    widest = width_of(f"{max(map(abs, values)):,.0f}")
    ticks = round_numbers(values, max(2, min(6, int((right - left) / (max(widest, 30) + 24)))), from_zero=True)
    scale = Scale.over(values, ticks, left, right)
    for tick, name in scale.marks():
        x = round(scale(tick)) + 0.5
        canvas.stroke(f"M{x} {top:.0f}V{bottom:.0f}", canvas.palette.grid if tick else canvas.palette.axis)
        canvas.text(x, bottom + 13, name, "middle")
    return scale


def _draw_figure(canvas: Canvas, x: float, y: float, figure: str) -> None:
    """On a patch of page, so that no grid line strikes it through."""
    width = width_of(figure, _FIGURE_SIZE)
    canvas.fill(box(x - width / 2, y - 6, width, 12), canvas.palette.page)
    canvas.text(x, y, figure, "middle", _FIGURE_SIZE, fill=canvas.palette.ink)


def _figures(chart: Chart) -> list[list[str]]:
    return [printed(one.values) for one in chart.series]


def _widest(figures: list[list[str]]) -> float:
    return max(width_of(figure, _FIGURE_SIZE) for series in figures for figure in series)
