"""A chart's words and figures as they are shown."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal, localcontext

from bridge.charts.periods import period_name
from bridge.language import has_chinese
from bridge.protocol.charts import Chart

GAP = "–"
_BLANKS = re.compile(r"[\s\x00-\x1f\ufffe\uffff]+")  # With what XML forbids.
_NUMBER = re.compile(r"-?[\d.]+")
_MOST_PADDED_PLACES = 4


def is_chinese(chart: Chart) -> bool:
    """A chart follows the language of its own words, so that it looks the same for whoever opens it."""
    names = (one.name for one in chart.series)
    return has_chinese(chart.title, chart.x_name, chart.y_name, *chart.xs, *chart.point_names, *names)


def one_line(text: str) -> str:
    return _BLANKS.sub(" ", text).strip()


def x_labels(chart: Chart) -> list[str]:
    if chart.x_kind in ("label", "number"):
        return chart.xs
    return [period_name(datetime.fromisoformat(x), chart.x_kind) for x in chart.xs]


def needs_legend(chart: Chart) -> bool:
    return [one.name for one in chart.series] != [chart.y_name]


def needs_x_name(chart: Chart) -> bool:
    """Dates and names say what they are. Bare numbers don't."""
    return chart.x_kind == "number" or all(map(_NUMBER.fullmatch, chart.xs))


def values_of(chart: Chart) -> list[Decimal]:
    return [Decimal(value) for one in chart.series for value in one.values if value is not None]


def slices_of(pie: Chart) -> list[Decimal]:
    return [Decimal(value or 0) for value in pie.series[0].values]


def decimal_places(values: Iterable[str | None]) -> int:
    return max((len(value.partition(".")[2].rstrip("0")) for value in values if value), default=0)


def exact(value: str | None, places: int) -> str:
    """With thousands separators. No digit is dropped."""
    if value is None:
        return GAP
    return f"{Decimal(value):,.{places if places <= _MOST_PADDED_PLACES else decimal_places([value])}f}"


def printed_places(values: Iterable[str | None]) -> int:
    """Figures are printed on the chart exactly, unless they run on as an average does."""
    known = [value for value in values if value]
    if (places := decimal_places(known)) <= _MOST_PADDED_PLACES:
        return places
    return max(2, 2 - max(abs(Decimal(value)) for value in known).adjusted())


def printed(values: Sequence[str | None]) -> list[str]:
    places = printed_places(values)
    with localcontext(rounding=ROUND_HALF_UP):
        return [GAP if value is None else f"{Decimal(value):,.{places}f}" for value in values]
