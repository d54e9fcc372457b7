"""The text of drawings: of shapes, and of the charts and SmartArt diagrams that Word and PowerPoint embed."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from bridge.cells.display import plain
from bridge.cells.number_formats import epoch, is_date
from bridge.cells.values import as_text, without_midnight
from bridge.ooxml.package import LINK_ID, RELATIONSHIPS, Package
from bridge.ooxml.symbols import SYMBOL_FONTS, as_drawn, bullet
from bridge.ooxml.xml import Element, find_all, is_on, local_name
from bridge.passages.text import row_of

EMBEDDED = ("chart", "relIds")
"""The elements that refer to a chart and to a diagram."""

_DIAGRAM_DATA_ID = f"{{{RELATIONSHIPS}}}dm"
_MOST_POINTS = 200


def embedded_lines(reference: Element, package: Package, owner: str) -> Iterator[str]:
    """`reference` is one of EMBEDDED, in the part `owner`."""
    link_id = reference.get(LINK_ID) or reference.get(_DIAGRAM_DATA_ID)
    for link in package.links(owner):
        if link.id == link_id:
            root = package.xml(link.part)
            yield from _chart(root) if local_name(reference) == "chart" else map(_text, root.iter("{*}p"))


def chart_rows(chart: Element) -> list[str]:
    """Its series' names, then a row for each point."""
    series = list(chart.iter("{*}ser"))
    labels = next((found for one in series if (found := _points(one, "cat") or _points(one, "xVal"))), {})
    columns = [_points(one, "val") or _points(one, "yVal") for one in series]
    points = sorted({index for column in (labels, *columns) for index in column})
    rows = ([column.get(index, "") for column in (labels, *columns)] for index in points)
    return [row_of(["", *(one.findtext("{*}tx//{*}v", "") for one in series)]), *map(row_of, rows)]


def title_text(title: Element) -> str:
    """Of a chart or an axis. It is typed, or comes from a cell."""
    return " ".join(filter(None, map(_text, title.iter("{*}p")))) or title.findtext("{*}tx//{*}v", "")


def drawn_text(text: Element) -> str:
    """Of a t. Letters are drawn in the run's Latin font, and only characters for private use in its symbol font."""
    latin, symbols = (_setting(text.getparent(), f"{{*}}rPr/{{*}}{font}", "typeface") for font in ("latin", "sym"))
    if SYMBOL_FONTS.isdisjoint((latin, symbols)):
        return text.text or ""
    return "".join(as_drawn(each, (symbols or latin) if each >= "\uf000" else latin) for each in text.text or "")


def drawn_bullet(paragraph: Element) -> str:
    """Its own, and not one that it inherits."""
    stored = _setting(paragraph, "{*}pPr/{*}buChar", "char")
    return stored and bullet(stored, _setting(paragraph, "{*}pPr/{*}buFont", "typeface"))


def _setting(owner: Element | None, path: str, attribute: str) -> str:
    found = None if owner is None else owner.find(path)
    return "" if found is None else found.get(attribute, "")


def _chart(chart: Element) -> Iterator[str]:
    yield " ".join(["[Chart]", *map(title_text, find_all(chart, "chart", "title"))])
    axis_titles = map(title_text, find_all(chart, "chart", "plotArea", "*", "title"))
    yield from (f"[Axis] {title}" for title in axis_titles if title.strip())
    header, *rows = chart_rows(chart)
    yield from (header, *rows[:_MOST_POINTS])
    if len(rows) > _MOST_POINTS:
        yield f"[{len(rows) - _MOST_POINTS:,} more points]"


def _points(series: Element, axis: str) -> dict[int, str]:
    # Backwards, so that of several levels of labels the innermost wins.
    points = reversed(series.findall(f"{{*}}{axis}//{{*}}pt"))
    texts = {int(point.get("idx", 0)): point.findtext("{*}v", "") for point in points}
    if axis in ("cat", "xVal") and is_date(series.findtext(f"{{*}}{axis}//{{*}}formatCode") or "General"):
        return {index: _day(text, series.getroottree().getroot()) for index, text in texts.items()}
    return {index: _figure(text) for index, text in texts.items()} if axis in ("val", "yVal") else texts


def _figure(text: str) -> str:
    """Office may save 8.2 as 8.200000000000001."""
    with suppress(ValueError):
        return plain(float(text))
    return text


def _day(serial: str, chart: Element) -> str:
    with suppress(ValueError, OverflowError):
        day_zero = epoch(is_on(find_all(chart, "date1904"), "val"))
        return as_text(without_midnight(day_zero + timedelta(seconds=round(float(serial) * 86_400))))
    return serial


def _text(element: Element) -> str:
    return "".join(run.text or "" for run in element.iter("{*}t"))
