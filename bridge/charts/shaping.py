"""From a query's columns to a chart's labels and series. What can't be shown is refused or noted."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from bridge.charts import errors
from bridge.charts.order import in_sequence, natural
from bridge.charts.periods import as_moment, grain_of, unbroken
from bridge.charts.roles import MOST_SERIES, Column, Roles, roles_of
from bridge.charts.wording import slices_of
from bridge.language import Text
from bridge.notes import Note, Phrase, Quote, listed, note, phrase
from bridge.protocol.charts import Chart, ChartKind, Series, XKind
from bridge.queries.sql import has_clause

MOST_POINTS = 5000
MOST_BARS, MOST_LABELS = 400, 100

X = str | Decimal | datetime
Key = tuple[X, int]  # A scatter chart may have many points at one x, so there the row's number is part of the key.
Figures = dict[str, dict[Key, Decimal | None]]  # By series.


def shape(columns: list[Column], kind: ChartKind, title: str, sql: str) -> tuple[Chart, list[Note]]:
    """The chart, and notes for the model."""
    if not columns[0].cells:
        raise errors.NoRows
    is_grouped, is_ordered = has_clause(sql, "group", "by"), has_clause(sql, "order", "by")
    roles = roles_of(columns, kind, is_grouped=is_grouped)
    xs = _xs(roles.x, kind)
    keys = {row: (x, row if kind == "scatter" else 0) for row, x in enumerate(xs) if x is not None}
    found = _series(roles, keys)
    if not any(value is not None for values in found.values() for value in values.values()):
        raise errors.NoValues(x=f"“{roles.x.name}”")
    places, x_kind = _places(in_sequence(found.values(), keys.values()), kind, is_ordered)
    notes = (
        [note("series", "Each value of “{name}” is a series.", "“{name}”的每个值是一个系列。", name=roles.group.name)]
        if roles.group
        else []
    )
    if is_grouped and not is_ordered:  # The engine gives groups in no fixed order.
        found = {name: found[name] for name in sorted(found, key=natural)} if roles.group else found
        if isinstance(places[0][0], str):
            en, zh = "With no ORDER BY, the labels were sorted by {key}.", "查询未指定顺序，已按{key}排序。"
            notes.append(note("sorted", en, zh, key=_sort_labels(places, found, kind)))
    names = roles.point_names.labels() if roles.point_names else []
    chart = Chart(
        kind=kind,
        title=title,
        x_name=roles.x.name,
        x_kind=x_kind,
        xs=[x.isoformat() if isinstance(x, datetime) else _spelled(x) for x, _ in places],
        y_name="" if len(roles.measures) > 1 else roles.measures[0].name,
        series=[
            Series(name=name, values=[None if (one := values.get(at)) is None else _spelled(one) for at in places])
            for name, values in found.items()
        ],
        point_heading=roles.point_names.name if roles.point_names else "",
        point_names=[names[row] for _, row in places] if names else [],
    )
    _check_fits(chart)
    if unplaced := len(xs) - len(keys):
        en, zh = (
            "Not drawn: {rows:row} with no “{name}” to place on the axis.",
            "有 {rows:,} 行缺少“{name}”，没有画出。",
        )
        notes.append(note("not_drawn", en, zh, rows=unplaced, name=roles.x.name))
    points = len(keys) * len(roles.measures) if kind == "scatter" else len(places) * len(found)
    if gaps := points - sum(value is not None for one in chart.series for value in one.values):
        en = "Left as gaps, not zeros: {gaps:value} missing or not a number."
        notes.append(note("gaps", en, "有 {gaps:,} 个值缺失或不是数字，图中留空，不当作 0。", gaps=gaps))
    return chart, notes


def _xs(column: Column, kind: ChartKind) -> Sequence[X | None]:
    if kind != "pie" and column.is_time:
        return list(map(as_moment, column.cells))
    has_axis = kind in ("line", "scatter") or (kind == "bar" and None not in column.numbers())
    return column.numbers() if column.is_number and has_axis else column.labels()


def _series(roles: Roles, keys: dict[int, Key]) -> Figures:
    found: Figures = {}
    groups = roles.group.labels() if roles.group else []
    for measure in roles.measures:
        numbers = measure.numbers()
        for row, key in keys.items():
            group = [groups[row]] if groups else []
            name = " · ".join(group if group and len(roles.measures) == 1 else [*group, measure.name])
            if key in (values := found.setdefault(name, {})):
                raise errors.RepeatedLabel(label=_label(" · ".join([roles.x.labels()[row], *group])))
            values[key] = numbers[row]
    if len(found) > MOST_SERIES:
        raise errors.TooManySeries(count=len(found), names=listed(map(_label, found), 3), limit=MOST_SERIES)
    return found


def _places(places: list[Key], kind: ChartKind, is_ordered: bool) -> tuple[list[Key], XKind]:
    """Each place along the axis, in order."""
    if moments := [x for x, _ in places if isinstance(x, datetime)]:
        grain = grain_of(moments)
        return places if kind == "scatter" else [(moment, 0) for moment in unbroken(moments, grain)], grain
    if isinstance(places[0][0], str):
        return places, "label"
    if kind == "bar":
        return places if is_ordered else sorted(places), "label"
    return sorted(places), "number"


def _sort_labels(places: list[Key], found: Figures, kind: ChartKind) -> Text:
    """Names are ranked. Labels with digits, such as Q1 or 30-60, have an order of their own."""
    places.sort(key=lambda place: natural(str(place[0])))
    if kind == "line" or all(any(map(str.isdecimal, str(label))) for label, _ in places):
        return Text("name", "名称")
    places.sort(key=lambda place: -sum(values.get(place) or 0 for values in found.values()))
    return Text("size", "大小")


def _label(text: str) -> Phrase:
    """The query may have made it from any column."""
    return phrase("“{text}”", "“{text}”", text=Quote(text, "derived"))


def _spelled(value: str | Decimal) -> str:
    return value if isinstance(value, str) else f"{value:f}"


def _check_fits(chart: Chart) -> None:
    labels, points = len(chart.xs), sum(value is not None for one in chart.series for value in one.values)
    if points > MOST_POINTS:
        raise errors.TooManyPoints(count=points, limit=MOST_POINTS)
    if chart.kind == "bar":
        bars, most_labels = labels * len(chart.series), MOST_LABELS if chart.x_kind == "label" else MOST_BARS
        if bars > MOST_BARS or labels > most_labels:
            raise errors.TooManyBars(bars=bars, labels=labels, most_bars=MOST_BARS, most_labels=most_labels)
    if chart.kind == "pie":
        if labels > MOST_SERIES:
            raise errors.TooManySlices(count=labels, limit=MOST_SERIES)
        shares = slices_of(chart)
        if (least := min(shares)) < 0:
            raise errors.NegativeSlice(
                label=_label(chart.xs[shares.index(least)]), value=Quote(f"{least:,f}", "derived")
            )
        if not any(shares):
            raise errors.EmptyPie
