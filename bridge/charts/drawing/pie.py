"""A pie, and a key in the slices' order. Shares are printed on both, so they can be matched without colour."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import accumulate, pairwise
from math import cos, sin, tau

from bridge.charts.drawing.canvas import MARGIN, Canvas, box, disc
from bridge.charts.drawing.text_fitting import LINE, clipped, width_of, wrapped
from bridge.charts.palette import ink_on
from bridge.charts.wording import GAP, printed, slices_of
from bridge.protocol.charts import Reading

_NARROWEST_SIDE_BY_SIDE = 560
_SMALLEST_PRINTED_SHARE = Decimal("0.05")
_SWATCH, _SHARE_COLUMN, _ROW_GAP, _BETWEEN = 18, 56, 9, 44


@dataclass(frozen=True)
class _Circle:
    x: float
    y: float
    radius: float

    def at(self, angle: float, reach: float = 1) -> tuple[float, float]:
        """Clockwise from the top."""
        return self.x + self.radius * reach * sin(angle), self.y - self.radius * reach * cos(angle)

    def wedge(self, start: float, end: float) -> str:
        if end - start > tau - 1e-9:
            return disc(self.x, self.y, self.radius)
        # In two arcs, since the ends of one would meet for a slice that is nearly the whole.
        first, *rest = (f"{x:.1f} {y:.1f}" for x, y in map(self.at, (start, (start + end) / 2, end)))
        arcs = "".join(f"A{self.radius:g} {self.radius:g} 0 0 1 {point}" for point in rest)
        return f"M{self.x:.1f} {self.y:.1f}L{first}{arcs}z"


def draw_pie(canvas: Canvas) -> None:
    values = canvas.chart.series[0].values
    amounts = slices_of(canvas.chart)
    shares = [amount / sum(amounts) for amount in amounts]
    is_beside = canvas.width >= _NARROWEST_SIDE_BY_SIDE
    radius = min(130, round(canvas.width / 5)) if is_beside else 105
    pie_width = 2 * radius + _BETWEEN if is_beside else 0
    room = canvas.width - 2 * MARGIN - pie_width

    figures = [clipped(figure, room / 2) for figure in printed(values)]
    beside_names = _SWATCH + 24 + max(map(width_of, figures)) + _SHARE_COLUMN
    names = [wrapped(name, room - beside_names) for name in canvas.chart.xs]
    key_width = beside_names + max(width_of(line) for name in names for line in name)
    key_height = sum(len(name) * LINE + _ROW_GAP for name in names)

    left, top = (canvas.width - pie_width - key_width) / 2, canvas.bottom + 12
    height = max(2 * radius, key_height) if is_beside else 2 * radius + 16 + key_height
    centre = (left + radius, top + height / 2) if is_beside else (canvas.width / 2, top + radius)
    _draw_slices(canvas, _Circle(*centre, radius), shares)
    canvas.bottom = top + (height - key_height) / (2 if is_beside else 1)
    for row, (name, figure, share) in enumerate(zip(names, figures, shares, strict=True)):
        x, y, right = left + pie_width, canvas.bottom + (LINE + _ROW_GAP) / 2, left + pie_width + key_width
        if row:
            canvas.stroke(f"M{x:.0f} {round(canvas.bottom) + 0.5}H{right:.0f}", canvas.palette.grid)
        canvas.fill(box(x, y - 5, 10, 10), canvas.palette.series[row])
        canvas.lines(x + _SWATCH, y, name, "start", fill=canvas.palette.ink)
        canvas.text(right - _SHARE_COLUMN, y, figure, "end", fill=canvas.palette.ink)
        canvas.text(right, y, GAP if values[row] is None else _percent(share), "end")
        canvas.bottom += len(name) * LINE + _ROW_GAP
    canvas.bottom = top + height


def _draw_slices(canvas: Canvas, circle: _Circle, shares: list[Decimal]) -> None:
    angles = pairwise(tau * float(share) for share in accumulate(shares, initial=Decimal(0)))
    for row, (share, (start, end)) in enumerate(zip(shares, angles, strict=True)):
        if not share:
            continue
        wedge, colour = circle.wedge(start, end), canvas.palette.series[row]
        middle = circle.at((start + end) / 2, _label_reach(share))
        canvas.fill(wedge, colour, stroke=canvas.palette.page, stroke_width=1.5, stroke_linejoin="round")
        if share >= _SMALLEST_PRINTED_SHARE:
            canvas.text(*middle, _percent(share), "middle", fill=ink_on(colour))
        readings = [canvas.reading(0, row).but(colour=colour), Reading(name="", colour="", value=_percent(share))]
        canvas.spot(wedge, *middle, canvas.chart.xs[row], readings)


def _label_reach(share: Decimal) -> float:
    """How far out a slice's label stands, as a share of the radius. A narrow slice has room only near the rim."""
    if share == 1:
        return 0
    return 0.6 if share > 0.15 else 0.76


def _percent(share: Decimal) -> str:
    rounded = (share * 100).quantize(Decimal("0.1"), ROUND_HALF_UP)
    return "<0.1%" if share and not rounded else f"{rounded}%"
