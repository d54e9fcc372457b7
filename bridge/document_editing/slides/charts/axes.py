"""A chart's axes, once its figures have changed."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import zip_longest

from bridge.document_editing.slides.charts.series import LABELS, VALUES, C, numbers_in, parent_of, setting
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, find_all, local_name

_MOST_GRIDLINES = 25
_OF_DATES = ("baseTimeUnit", "majorUnit", "majorTimeUnit", "minorUnit", "minorTimeUnit")


def drop_empty_plots(area: Element) -> None:
    """With the axes that only they used. PowerPoint repairs a chart that has an axis without a plot."""
    xml.remove(plot for plot in _plots(area) if not find_all(plot, "ser"))
    used = {each.get("val") for plot in _plots(area) for each in find_all(plot, "axId")}
    xml.remove(axis for axis in _axes(area) if find_all(axis, "axId")[0].get("val") not in used)


def suit_labels(area: Element, time_unit: str | None) -> None:
    """An axis of dates would number plain labels from 1900, and put several days into one month."""
    for axis in find_all(area, "dateAx"):
        if time_unit is None:
            xml.remove(each for name in _OF_DATES for each in find_all(axis, name))
            xml.remove([*find_all(axis, "scaling", "min"), *find_all(axis, "scaling", "max")])
            parent_of(axis).replace(axis, C("catAx", *axis))
        elif any(unit.get("val") != time_unit for unit in find_all(axis, "baseTimeUnit")):
            xml.remove(each for name in _OF_DATES[1:] for each in find_all(axis, name))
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
