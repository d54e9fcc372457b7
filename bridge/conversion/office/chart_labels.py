"""The labels of a chart's categories. The converter draws every one in full, whether or not there is room for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from bridge.cells.display import text_width
from bridge.notes import Phrase, phrase
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, Namespace

_JOINER = "\N{WORD JOINER}"
_CHARACTER = 0.56  # Its width, in ems. A Chinese one counts as two.
_USUAL_POINTS, _LEAST_POINTS = 10, 6
_PLOT_SHARE = 0.8  # Of the chart's width or height.
_ALWAYS_NAMED = 12  # Categories.

_SOME_NAMES = phrase("some of the names along a crowded chart's axis", "图表坐标轴上排不下的部分名称")


@dataclass(frozen=True)
class Size:
    """Of a chart, in points."""

    width: float = 450
    height: float = 250


def fit_labels(chart: Element, size: Size, *, are_numbers: bool) -> Iterator[Phrase]:
    """`are_numbers` if the categories are dates or numbers, so that a reader can tell those that are left out."""
    for each in chart.iter("{*}dateAx"):  # The converter ignores the type and the colours of a date axis.
        each.tag = each.tag.replace("dateAx", "catAx")
    if (axis := chart.find(".//{*}catAx")) is None:
        _fit_slices(chart, size)
    elif chart.find(".//{*}barDir[@val='bar']") is not None:
        if axis.find("{*}scaling/{*}orientation[@val='maxMin']") is not None:
            _reverse(chart, axis)
        _fit_down(chart, axis, size)
    elif chart.find(".//{*}radarChart") is None:
        _fit_across(chart, axis, size, are_numbers=are_numbers)
    if not are_numbers and any(each.text == _JOINER for each in _labels(chart)):
        yield _SOME_NAMES


def unbroken(text: str) -> str:
    return _JOINER.join(text.replace(" ", "\N{NO-BREAK SPACE}"))


def _fit_across(chart: Element, axis: Element, size: Size, *, are_numbers: bool) -> None:
    """Names may wrap or slant, in smaller type if need be. Failing that, only every so many are shown."""
    labels, points = _labels(chart), _points(axis)
    room = _PLOT_SHARE * size.width / _count(chart)
    widest = _CHARACTER * max((text_width(each.text or "") for each in labels), default=0)
    if (widest + 0.5) * points <= room:
        return
    if not are_numbers:
        on_two_lines = room / (0.6 * widest)
        if chart.find(".//{*}barChart") is not None and room >= 1.3 * points:
            return  # The converter wraps or slants the names of columns.
        if on_two_lines >= _LEAST_POINTS + 2 or _count(chart) <= _ALWAYS_NAMED:
            _shrink(axis, max(on_two_lines, _LEAST_POINTS))
            return
    _keep_every(ceil((widest + 1) * points / room), labels)
    for label in labels:
        label.text = unbroken(label.text or "")


def _fit_down(chart: Element, axis: Element, size: Size) -> None:
    """Each horizontal bar has one line of text, unless it is thick enough for two."""
    room, labels = _PLOT_SHARE * size.height / _count(chart), _labels(chart)
    if room >= 2.4 * _points(axis):
        return
    for owner in (axis, *chart.iter("{*}dLbls")):
        _shrink(owner, max(room / 1.15, _LEAST_POINTS))
    _keep_every(ceil(_LEAST_POINTS / room), labels)
    for label in labels:
        label.text = unbroken(label.text or "")


def _fit_slices(chart: Element, size: Size) -> None:
    """The converter writes on the slices, so names that would not fit there go to a legend."""
    shown = [each for each in chart.iter("{*}showCatName") if xml.is_on([each], "val")]
    if not shown or chart.find(".//{*}pieChart") is None:
        return
    widest = _CHARACTER * _points(chart) * max((text_width(each.text or "") for each in _labels(chart)), default=0)
    if widest <= min(size.width, size.height) * (0.3 if _count(chart) <= 6 else 0.18):
        return
    for each in shown:
        each.set("val", "0")
    if not xml.find_all(chart, "chart", "legend"):
        tag, fonts = Namespace(xml.namespace_of(chart)), map(xml.copy, chart.findall(".//{*}dLbls/{*}txPr")[:1])
        xml.find_all(chart, "chart", "plotArea")[0].addnext(tag("legend", tag("legendPos", val="r"), *fonts))


def _reverse(chart: Element, axis: Element) -> None:
    """The converter always puts the first bar at the bottom, which turns a ranking upside down."""
    last = _count(chart) - 1
    for series in chart.iter("{*}ser"):
        for point in (*series.iterfind("{*}cat//{*}pt"), *series.iterfind("{*}val//{*}pt")):
            point.set("idx", str(last - int(point.get("idx", 0))))
        for cache in series.iter("{*}strCache", "{*}numCache", "{*}strLit", "{*}numLit", "{*}lvl"):
            cache.extend(reversed(xml.find_all(cache, "pt")))
        for index in (*series.iterfind("{*}dPt/{*}idx"), *series.iterfind(".//{*}dLbl/{*}idx")):
            index.set("val", str(last - int(index.get("val", 0))))
    xml.remove(xml.find_all(axis, "scaling", "orientation"))


def _labels(chart: Element) -> list[Element]:
    return chart.findall(".//{*}cat//{*}pt/{*}v")


def _count(chart: Element) -> int:
    counts = (int(each.get("val", 0)) for each in chart.iterfind(".//{*}ser//{*}ptCount"))
    return max([1, *counts, *(int(each.get("idx", 0)) + 1 for each in chart.iterfind(".//{*}ser//{*}pt"))])


def _keep_every(step: int, labels: list[Element]) -> None:
    for label in labels:
        if int(next(label.iterancestors()).get("idx", 0)) % step:
            label.text = _JOINER


def _points(owner: Element) -> float:
    """The size of its type, or else of the chart's."""
    fonts = [*owner.iterfind(".//{*}txPr//{*}defRPr[@sz]"), *owner.iterfind("../../../{*}txPr//{*}defRPr[@sz]")]
    return int(fonts[0].get("sz", 0)) / 100 if fonts else _USUAL_POINTS


def _shrink(owner: Element, points: float) -> None:
    for font in owner.iterfind("{*}txPr//{*}defRPr") if points < _points(owner) else ():
        font.set("sz", str(int(points * 2) * 50))
