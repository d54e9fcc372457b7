"""Lines and scatter charts."""

from itertools import groupby

from bridge.charts.drawing.axes import Axes
from bridge.charts.drawing.canvas import Canvas, disc
from bridge.charts.drawing.text_fitting import clipped, width_of
from bridge.charts.palette import SURE_COLOURS
from bridge.charts.wording import x_labels
from bridge.protocol.charts import Reading

_MOST_DOTTED = 36
_MOST_NAMED = 30
_MANY_POINTS = 300


def line_style(series: int) -> dict[str, str | float]:
    dashes: dict[str, str | float] = {"stroke_dasharray": "5 4"} if series >= SURE_COLOURS else {}
    return {"stroke_width": 2, "stroke_linejoin": "round", **dashes}


def draw_lines(canvas: Canvas) -> None:
    axes = Axes(canvas)
    axes.draw()
    for number, one in enumerate(canvas.chart.series):
        colour = canvas.palette.series[number]
        for is_gap, run in groupby(zip(axes.xs, one.values, strict=True), key=lambda point: point[1] is None):
            if is_gap:
                continue
            points = [(x, axes.y(value or "0")) for x, value in run]
            if len(points) > 1:
                thin = {"stroke_width": 1.25} if len(axes.xs) > _MANY_POINTS else {}
                path = "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)
                canvas.stroke(path, colour, **{**line_style(number), **thin})
            # A point between two gaps has no line to show it.
            if len(axes.xs) <= _MOST_DOTTED or len(points) == 1:
                canvas.fill("".join(disc(x, y, 3) for x, y in points), colour)
    axes.add_spots()


def draw_scatter(canvas: Canvas) -> None:
    chart, axes = canvas.chart, Axes(canvas)
    axes.draw()
    radius, opacity = (2.5, 0.55) if len(chart.xs) > _MANY_POINTS else (4, 0.8)
    named: list[tuple[float, float, str]] = []
    for row, (x, label) in enumerate(zip(axes.xs, x_labels(chart), strict=True)):
        name = chart.point_names[row] if chart.point_names else ""
        for number, one in enumerate(chart.series):
            if (value := one.values[row]) is None:
                continue
            y, reading = axes.y(value), canvas.reading(number, row)
            canvas.fill(disc(x, y, radius), reading.colour, fill_opacity=opacity)
            across = Reading(name=chart.x_name, colour="", value=label)
            group = "" if chart.y_name in ("", one.name) else one.name
            heading = " · ".join(filter(None, [name, group]))
            canvas.spot(disc(x, y, radius + 4), x, y, heading, [across, reading.but(name=chart.y_name or one.name)])
            if name:
                named.append((x, y, name))
    if len(named) <= _MOST_NAMED:
        _name_points(canvas, named, axes.right)


def _name_points(canvas: Canvas, points: list[tuple[float, float, str]], right: float) -> None:
    """Beside each point, on a side where the name covers nothing."""
    taken = [(x - 4, x + 4, y) for x, y, _ in points]
    for x, y, name in points:
        text = clipped(name, 120)
        for start in (x + 8, x - 8 - width_of(text)):
            end = start + width_of(text)
            if start > 0 and end < right and not any(a < end and start < b and abs(y - at) < 12 for a, b, at in taken):
                canvas.text(start if start > x else end, y, text, "start" if start > x else "end")
                taken.append((start, end, y))
                break
