"""The series of a chart: which old one each new one takes over, and writing figures into it."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from typing import cast

from bridge.cells.values import heading_key
from bridge.document_editing.slides.charts.colours import Colours
from bridge.document_editing.slides.magnitudes import times_apart
from bridge.document_editing.tables.periods import moved_on
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, Namespace, find_all, local_name

C = Namespace("http://schemas.openxmlformats.org/drawingml/2006/chart", "c")
LABELS, VALUES = ("cat", "xVal"), ("val", "yVal")

_ORDER = (
    *("idx", "order", "tx", "spPr", "invertIfNegative", "pictureOptions", "marker", "explosion", "dPt", "dLbls"),
    *("trendline", "errBars", "cat", "xVal", "val", "yVal"),
)
_MOST_POINTS = 100_000


def series_in(chart: Element) -> list[Element]:
    return sorted(find_all(chart, "chart", "plotArea", "*", "ser"), key=lambda series: setting(series, "order"))


def parent_of(element: Element) -> Element:
    """Of a series, its plot: the bars or the lines of a chart that may have both."""
    return cast(Element, element.getparent())


def setting(element: Element, name: str) -> int:
    return next((int(each.get("val", 0)) for each in find_all(element, name)), 0)


def source_of(series: Element, names: Sequence[str]) -> Element | None:
    return next((found for name in names for found in find_all(series, name)), None)


def name_of(series: Element) -> str:
    return series.findtext("{*}tx//{*}v") or ""


def texts_in(series: Element, names: Sequence[str]) -> list[str]:
    """Of several levels of labels, the innermost."""
    if (source := source_of(series, names)) is None:
        return []
    texts = {int(point.get("idx", 0)): point.findtext("{*}v", "") for point in reversed(source.findall(".//{*}pt"))}
    return [texts.get(at, "") for at in range(min(max(texts, default=-1) + 1, _MOST_POINTS))]


def numbers_in(series: Element, names: Sequence[str] = VALUES) -> list[Decimal | None]:
    return list(map(_number, texts_in(series, names)))


def format_in(series: Element, names: Sequence[str]) -> str:
    source = source_of(series, names)
    return "" if source is None else source.findtext(".//{*}formatCode", "")


def matched(
    old: Sequence[Element], names: Sequence[str], values: Sequence[Sequence[Decimal | None]], colours: Colours
) -> list[Element]:
    """A series for each name: the one that has the name, or else the next that is free, or a new one. Where their
    number changes, figures go with those of their own size, so that a rate stays on its line and its axis."""
    by_name = {heading_key(name_of(series)): series for series in reversed(old)}
    later = {at: old[was] for was, at in moved_on(list(map(name_of, old)), names).items()}
    found = [later[at] if at in later else by_name.pop(heading_key(name), None) for at, name in enumerate(names)]
    free = [series for series in old if series not in found]
    keeps_count, used, result = len(old) == len(names), list(old), []
    for series, numbers in zip(found, values, strict=True):
        if series is None:
            plot = _plot_for(old, numbers)
            series = next((each for each in free if keeps_count or _axes(parent_of(each)) == _axes(plot)), None)
            if series is None:
                used.append(series := _another(plot, used, colours))
            else:
                free.remove(series)
        result.append(series)
    xml.remove(free)
    return result


def put(series: Element, source: Element) -> None:
    """Its name, its labels or its values."""
    xml.remove(find_all(series, local_name(source)))
    xml.insert_in_order(series, source, _ORDER)


def reference(kind: str, cells: str, texts: Sequence[str], number_format: str | None = None) -> Element:
    """With a format, they are numbers."""
    points = [C("pt", C("v", text), idx=at) for at, text in enumerate(texts) if text]
    cache = [C("ptCount", val=len(texts)), *points]
    if number_format is None:
        return C(kind, C("strRef", C("f", cells), C("strCache", *cache)))
    return C(kind, C("numRef", C("f", cells), C("numCache", C("formatCode", number_format or "General"), *cache)))


def follow_points(series: Element, old: Sequence[str], new: Sequence[str], colours: Colours) -> None:
    """A point's own colour and label stay with its category, but a mark on the latest point moves on."""
    is_coloured_throughout = len(find_all(series, "dPt")) >= len(old) > 0
    places = {label: at for at, label in enumerate(new)}
    moves = {at: places.pop(label) for at, label in enumerate(old) if label in places}
    if is_coloured_throughout or not moves:
        spare = [at for at in range(len(old)) if at not in moves]
        moves |= dict(zip(spare, (at for at in range(len(new)) if at not in moves.values()), strict=False))
    for points in (find_all(series, "dPt"), find_all(series, "dLbls", "dLbl")):
        is_only_last = [setting(point, "idx") for point in points] == [len(old) - 1] and len(old) > 1
        _move(points, {len(old) - 1: len(new) - 1} if is_only_last and new[-1] not in old else moves)
    if is_coloured_throughout:
        _colour_the_rest(series, len(new), colours)


def _move(points: list[Element], moves: dict[int, int]) -> None:
    if not points:
        return
    parent, start = parent_of(points[0]), parent_of(points[0]).index(points[0])
    kept = {moves[setting(point, "idx")]: point for point in points if setting(point, "idx") in moves}
    for at, point in kept.items():
        find_all(point, "idx")[0].set("val", str(at))
    xml.remove(points)
    parent[start:start] = [kept[at] for at in sorted(kept)]
    if not len(parent):
        xml.remove([parent])


def _colour_the_rest(series: Element, count: int, colours: Colours) -> None:
    points = {setting(point, "idx"): point for point in find_all(series, "dPt")}
    if not points:
        return
    is_varied = len({colours.of(point) for point in points.values()}) == len(points)
    for at in (at for at in range(count) if at not in points and is_varied):
        points[at] = colours.another(next(iter(points.values())), list(points.values()), at)
    xml.remove(find_all(series, "dPt"))
    for at in sorted(points):
        xml.insert_in_order(series, points[at], _ORDER)


def _another(plot: Element, others: Sequence[Element], colours: Colours) -> Element:
    """Like the plot's last, in a colour of its own."""
    last, number = find_all(plot, "ser")[-1], max(setting(series, "idx") for series in others) + 1
    series = colours.another(last, others, number)
    xml.remove([*find_all(series, "dPt"), *find_all(series, "dLbls", "dLbl"), *find_all(series, "trendline")])
    find_all(series, "order")[0].set("val", str(max(setting(each, "order") for each in others) + 1))
    last.addnext(series)
    return series


def _axes(plot: Element) -> list[str | None]:
    return [each.get("val") for each in find_all(plot, "axId")]


def _plot_for(old: Sequence[Element], numbers: Sequence[Decimal | None]) -> Element:
    """The first on the axes whose figures are nearest in size. A second one there is a line for a target."""
    nearest = min(old, key=lambda series: times_apart(numbers_in(series), numbers) or Decimal("inf"))
    return next(parent_of(series) for series in old if _axes(parent_of(series)) == _axes(parent_of(nearest)))


def _number(text: str) -> Decimal | None:
    try:
        return number if (number := Decimal(text)).is_finite() else None
    except InvalidOperation:
        return None
