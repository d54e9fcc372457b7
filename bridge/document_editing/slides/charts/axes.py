"""A chart's axes, once its figures have changed."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import pairwise, zip_longest

from bridge.cells.display import displayed
from bridge.cells.number_formats import is_date
from bridge.cells.values import Cell, format_of, with_format
from bridge.document_editing.slides.charts.series import LABELS, VALUES, C, numbers_in, parent_of, setting
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, find_all, local_name
from bridge.protocol.charts import XKind

_MOST_GRIDLINES = 25
# An axis of dates has no unit for hours.
_TIME_UNITS = {"year": "years", "quarter": "months", "month": "months", "day": "days"}
_UNITS = ("baseTimeUnit", "majorUnit", "majorTimeUnit", "minorUnit", "minorTimeUnit")


def drop_empty_plots(area: Element) -> None:
    """With the axes that only they used. PowerPoint repairs a chart that has an axis without a plot."""
    xml.remove(plot for plot in _plots(area) if not find_all(plot, "ser"))
    used = {each.get("val") for plot in _plots(area) for each in find_all(plot, "axId")}
    xml.remove(axis for axis in _axes(area) if find_all(axis, "axId")[0].get("val") not in used)


def tells_apart(date_format: str, dates: Sequence[Cell]) -> bool:
    """A format for months would give thirty days one name."""
    shown = [displayed(with_format(each, date_format)) for each in dates]
    return all(
        one != other or first == second for (first, one), (second, other) in pairwise(zip(dates, shown, strict=True))
    )


def suit_labels(chart: Element, labels: Sequence[Cell], kind: XKind, *, had_dates: bool) -> None:
    """An axis that was set for dates would show 1, 2, 3 as days of 1900, and one for months would join days."""
    [area] = find_all(chart, "chart", "plotArea")
    has_dates = isinstance(labels[0], date)
    label_axes = {setting(plot, "axId") for plot in _plots(area)}  # A plot names that one first.
    for axis in (each for each in _axes(area) if setting(each, "axId") in label_axes):
        for own in find_all(axis, "numFmt"):
            code = own.get("formatCode", "")
            if is_date(code) != has_dates or (has_dates and not tells_apart(code, labels)):
                xml.set_attributes(own, formatCode=format_of(labels[0]) or "General", sourceLinked=1)
        is_date_axis = local_name(axis) == "dateAx"
        time_unit = _TIME_UNITS.get(kind) if has_dates else None
        if had_dates != has_dates or (is_date_axis and not time_unit):
            xml.remove(each for name in _UNITS for each in find_all(axis, name))
            xml.remove([*find_all(axis, "scaling", "min"), *find_all(axis, "scaling", "max")])
        if is_date_axis and not time_unit:
            parent_of(axis).replace(axis, C("catAx", *axis))
        elif time_unit and any(unit.get("val") != time_unit for unit in find_all(axis, "baseTimeUnit")):
            xml.remove(each for name in _UNITS[1:] for each in find_all(axis, name))
            find_all(axis, "baseTimeUnit")[0].set("val", time_unit)


def free_bounds(area: Element) -> bool:
    """Whether an axis had fixed ends that would have cut figures off. It now finds its own."""
    is_freed = False
    for axis in _axes(area):
        if not (numbers := list(_numbers_along(axis, _plots(area)))):
            continue
        low, high = min(numbers), max(numbers)
        # A bar that ends at the axis's start can't be seen.
        cutting = [each for each in find_all(axis, "scaling", "min") if _value(each) > low or _value(each) == low > 0]
        cutting += [each for each in find_all(axis, "scaling", "max") if _value(each) < high]
        steps = [] if local_name(axis) == "dateAx" else find_all(axis, "majorUnit")
        start = max(map(_value, find_all(axis, "scaling", "min")), default=min(low, Decimal()))
        if cutting or any(high - start > _MOST_GRIDLINES * _value(step) for step in steps):
            xml.remove([*cutting, *steps, *(find_all(axis, "minorUnit") if steps else [])])
            is_freed = True
    return is_freed


def _numbers_along(axis: Element, plots: Sequence[Element]) -> Iterator[Decimal]:
    for plot in plots:
        ids = [int(each.get("val", 0)) for each in find_all(plot, "axId")]
        if setting(axis, "axId") not in ids or local_name(axis) not in ("valAx", "dateAx"):
            continue
        is_x = local_name(axis) == "dateAx" or (local_name(plot) == "scatterChart" and ids[0] == setting(axis, "axId"))
        columns = [numbers_in(series, LABELS if is_x else VALUES) for series in find_all(plot, "ser")]
        grouping = "" if is_x else next((each.get("val") for each in find_all(plot, "grouping")), "")
        for point in zip_longest(*columns) if grouping != "percentStacked" else ():
            known = [number for number in point if number is not None]
            if grouping == "stacked":
                known = list(
                    filter(None, (sum(each for each in known if (each < 0) == side) for side in (True, False)))
                )
            yield from known


def _plots(area: Element) -> list[Element]:
    return [each for each in area if local_name(each).endswith("Chart")]


def _axes(area: Element) -> list[Element]:
    return [each for each in area if local_name(each).endswith("Ax")]


def _value(element: Element) -> Decimal:
    return Decimal(element.get("val", "0"))
