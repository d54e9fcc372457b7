"""The words and figures of the charts and SmartArt diagrams that both Word and PowerPoint embed."""

from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from bridge.ooxml.document_parts import Parts
from bridge.passages.text import row_of

_MOST_POINTS = 200


def embedded_lines(element: Element, parts: Parts, targets: Mapping[str, str]) -> Iterator[str]:
    """`element` is a `chart` or a diagram's `relIds`."""
    if part := targets.get(element.get("r:id") or element.get("r:dm", "")):
        root = parts.xml(part)
        yield from _chart(root) if element.tag == "chart" else map(_text, root.iter("p"))


def _chart(chart: Element) -> Iterator[str]:
    yield " ".join(["[Chart]", *map(_text, chart.iterfind("chart/title"))])
    series = list(chart.iter("ser"))
    labels = next((found for one in series if (found := _points(one, "cat") or _points(one, "xVal"))), {})
    columns = [_points(one, "val") or _points(one, "yVal") for one in series]
    yield row_of(["", *(one.findtext("tx//v", "") for one in series)])
    points = sorted({index for column in columns for index in column})
    for index in points[:_MOST_POINTS]:
        yield row_of(column.get(index, "") for column in (labels, *columns))
    if len(points) > _MOST_POINTS:
        yield f"[{len(points) - _MOST_POINTS:,} more points]"


def _points(series: Element, axis: str) -> dict[int, str]:
    # Backwards, so that of several levels of labels the innermost wins.
    return {int(point.get("idx", 0)): point.findtext("v", "") for point in series.findall(f"{axis}//pt")[::-1]}


def _text(element: Element) -> str:
    return "".join(run.text or "" for run in element.iter("t"))
