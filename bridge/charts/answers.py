"""A query's answer as a chart."""

from bridge.charts.errors import TooManyPoints
from bridge.charts.roles import Column
from bridge.charts.shaping import MOST_POINTS, shape
from bridge.notes import Note
from bridge.protocol.charts import Chart, ChartKind
from bridge.queries.answer import Answer


def columns_of(answer: Answer) -> list[Column]:
    if answer.rows.total > MOST_POINTS:
        raise TooManyPoints(count=answer.rows.total, limit=MOST_POINTS)
    rows = list(answer.rows.read())
    kinds = answer.rows.kinds
    return [Column(name, kinds[at] == "number", [row[at] for row in rows]) for at, name in enumerate(answer.columns)]


def chart_of(answer: Answer, kind: ChartKind, title: str = "") -> tuple[Chart, list[Note]]:
    """The query must have been asked for the purpose `chart`."""
    return shape(columns_of(answer), kind, title.strip(), answer.sql)
