"""The frame of an upright chart: values up the side, and labels, numbers or dates along the bottom."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import pairwise
from math import ceil
from typing import Self

from bridge.charts.drawing.canvas import MARGIN, Canvas, box
from bridge.charts.drawing.text_fitting import LINE, clipped, fits, width_of, wrapped
from bridge.charts.drawing.ticks import number_names, round_dates, round_numbers
from bridge.charts.periods import MONTHS_IN, in_periods
from bridge.charts.wording import needs_x_name, values_of, x_labels

_LABEL_GAP = 8
_WIDEST_THINNED_LABEL = 110


@dataclass(frozen=True)
class Scale:
    """From values to pixels."""

    ticks: list[Decimal]
    low: Decimal
    high: Decimal
    start: float
    end: float

    @classmethod
    def over(cls, values: Sequence[Decimal], ticks: list[Decimal], start: float, end: float) -> Self:
        """Values that only just pass a tick don't get a whole further step."""
        slack = (ticks[1] - ticks[0]) / 5
        low = min(values) - slack if ticks[0] and min(values) - ticks[0] > 3 * slack else ticks[0]
        high = max(values) + slack if ticks[-1] and ticks[-1] - max(values) > 3 * slack else ticks[-1]
        return cls(ticks, low, high, start, end)

    def marks(self, *, grouped: bool = True) -> list[tuple[Decimal, str]]:
        named = zip(self.ticks, number_names(self.ticks, grouped=grouped), strict=True)
        return [(tick, name) for tick, name in named if self.low <= tick <= self.high]

    def __call__(self, value: str | Decimal) -> float:
        share = (Decimal(value) - self.low) / (self.high - self.low)
        return self.start + float(share) * (self.end - self.start)


class Axes:
    def __init__(self, canvas: Canvas) -> None:
        """Only measures. Nothing is drawn until `draw`."""
        self._canvas, self._chart = canvas, canvas.chart
        values = values_of(self._chart)
        ticks = round_numbers(values, 7, from_zero=self._chart.kind == "bar")
        self.left = MARGIN + max(map(width_of, number_names(ticks))) + _LABEL_GAP
        self.right = canvas.width - MARGIN
        self.top = round(canvas.bottom + 18)
        self.bottom = self.top + round(min(max(canvas.width * 0.38, 190), 300))
        self.y = Scale.over(values, ticks, self.bottom, self.top)
        self._marks: list[tuple[float, list[str]]] = []
        self.band = 0.0  # The room that each x has.
        place = {"label": self._place_labels, "number": self._place_numbers}.get(self._chart.x_kind, self._place_dates)
        self.xs = place()

    @property
    def labels_fit(self) -> bool:
        return self._chart.x_kind != "label" or all(fits(label, self.band - _LABEL_GAP) for label in self._chart.xs)

    def draw(self, labels_reach: float = 0) -> None:
        """`labels_reach` is how far figures printed on the chart may hang below it."""
        canvas, palette = self._canvas, self._canvas.palette
        for tick, name in self.y.marks():
            y = round(self.y(tick)) + 0.5
            canvas.stroke(f"M{self.left:.0f} {y}H{self.right}", palette.grid if tick else palette.axis)
            canvas.text(self.left - _LABEL_GAP, y, name, "end")
        first_line = self.bottom + labels_reach + LINE
        for x, lines in self._marks:
            if self._chart.kind == "scatter":
                canvas.stroke(f"M{round(x) + 0.5} {self.top}V{self.bottom}", palette.grid)
            elif self._chart.kind == "line":
                canvas.stroke(f"M{round(x) + 0.5} {self.bottom}v5", palette.axis)
            canvas.lines(x, first_line, lines, "middle")
        canvas.bottom = first_line + LINE * (max(len(lines) for _, lines in self._marks) - 0.5)
        if needs_x_name(self._chart):
            name = clipped(self._chart.x_name, self.right - self.left)
            canvas.text((self.left + self.right) / 2, canvas.bottom + 14, name, "middle")
            canvas.bottom += 20

    def add_spots(self) -> None:
        """A strip for each x, with every series' value there."""
        canvas = self._canvas
        edges = [self.left, *((one + other) / 2 for one, other in pairwise(self.xs)), self.right]
        for row, (label, (start, end)) in enumerate(zip(x_labels(self._chart), pairwise(edges), strict=True)):
            readings = [canvas.reading(series, row) for series in range(len(self._chart.series))]
            strip = box(start, self.top, end - start, self.bottom - self.top)
            clear = min((end - start) * 0.4, canvas.width / 10)
            canvas.spot(strip, self.xs[row], (self.top + self.bottom) / 2, label, readings, clear)

    def _spread(self, places: Sequence[float], step: float) -> tuple[float, float]:
        """The pixel of place zero, and pixels a unit, so that each place has half a step on either side."""
        low, high = min(places), max(places)
        if self._chart.kind != "bar":
            step = max(step, (high - low) / 40)
        unit = (self.right - self.left) / (high - low + step)
        self.band = step * unit
        return self.left + (step / 2 - low) * unit, unit

    def _place_labels(self) -> list[float]:
        labels = self._chart.xs
        origin, unit = self._spread([0, len(labels) - 1], 1)
        xs, self.band = [origin + at * unit for at in range(len(labels))], unit
        needed = min(max(map(width_of, labels)), _WIDEST_THINNED_LABEL) + _LABEL_GAP
        every = 1 if self.labels_fit else ceil(needed / unit)
        self._marks = [(xs[at], wrapped(labels[at], every * unit - _LABEL_GAP)) for at in range(0, len(xs), every)]
        return xs

    def _place_numbers(self) -> list[float]:
        values = list(map(Decimal, self._chart.xs))
        are_years = all(value == int(value) and 1900 <= value <= 2100 for value in values)
        widest = max(width_of(f"{value:,.0f}") for value in (min(values), max(values)))
        steps = max(2, min(12, int((self.right - self.left) / (max(widest, 24) + 28))))
        if min(values) == max(values):
            self._marks = [((self.left + self.right) / 2, [self._chart.xs[0]])]
            return [self._marks[0][0]] * len(values)
        ticks = round_numbers(values, steps, from_zero=False)
        if self._chart.kind == "line":  # A line fills the width.
            scale = Scale(ticks, min(values), max(values), self.left + 12, self.right - 12)
        else:
            scale = Scale.over(values, ticks, self.left, self.right - 12)
        self._marks = [(scale(tick), [name]) for tick, name in scale.marks(grouped=not are_years)]
        self._marks = self._marks or [(scale(values[0]), [self._chart.xs[0]])]
        return list(map(scale, values))

    def _place_dates(self) -> list[float]:
        grain, moments = self._chart.x_kind, list(map(datetime.fromisoformat, self._chart.xs))
        places = [in_periods(moment, grain) for moment in moments]
        step = min((later - earlier for earlier, later in pairwise(sorted(set(places)))), default=1)
        origin, unit = self._spread(places, step)
        most = max(2, int((self.right - self.left) / (40 if grain in MONTHS_IN else 66)))
        ticks, within = round_dates(min(moments), max(moments), grain, most, self._canvas.is_chinese), ""
        for moment, (name, period) in ticks.items():
            lines = [name, period] if period != within else [name]
            self._marks.append((origin + in_periods(moment, grain) * unit, lines))
            within = period
        return [origin + place * unit for place in places]
