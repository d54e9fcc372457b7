"""Which of a query's columns is the axis, which hold the figures, and which names the series."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from bridge.cells.values import Cell, as_text
from bridge.charts import errors
from bridge.charts.periods import as_moment, grain_of, period_name
from bridge.language import has_chinese, some
from bridge.protocol.charts import ChartKind

MOST_SERIES = 12  # Or slices: one for each colour.


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    is_number: bool
    cells: Sequence[Cell]

    @property
    def is_time(self) -> bool:
        filled = [cell for cell in self.cells if cell != ""]
        return bool(filled) and all(map(as_moment, filled))

    @property
    def is_years(self) -> bool:
        return self.is_number and all(type(cell) is int and 1900 <= cell <= 2100 for cell in self.cells)

    @property
    def has_repeats(self) -> bool:
        return len(set(self.cells)) < len(self.cells)

    def labels(self) -> list[str]:
        grain = grain_of([moment for cell in self.cells if (moment := as_moment(cell))])
        texts = [
            period_name(moment, grain) if isinstance(cell, date) and (moment := as_moment(cell)) else as_text(cell)
            for cell in self.cells
        ]
        blank = "（空白）" if has_chinese(self.name, *texts) else "(blank)"
        return [text or blank for text in texts]

    def numbers(self) -> list[Decimal | None]:
        return [Decimal(str(cell)) if isinstance(cell, int | float | Decimal) else None for cell in self.cells]


@dataclass(frozen=True)
class Roles:
    x: Column
    measures: list[Column]
    group: Column | None = None  # Each of its values is a series.
    point_names: Column | None = None


def roles_of(columns: list[Column], kind: ChartKind, *, is_grouped: bool) -> Roles:
    x, *rest = _with_lone_row_transposed(columns) if kind in ("bar", "pie") and not is_grouped else columns
    # In month, year, amount the years name the series.
    may_be_years = rest[:-1] if x.has_repeats and kind != "scatter" else []
    texts = [one for one in rest if not one.is_number or (one in may_be_years and one.is_years)]
    measures = [one for one in rest if one not in texts]
    if not measures:
        described = (f"“{one.name}” ({'numbers' if one.is_number else 'not numbers'})" for one in columns)
        raise errors.NoNumbers(columns=some(described))
    if kind == "scatter":
        return _scatter_roles(x, texts, measures)
    if kind == "pie" and len(measures) > 1:
        raise errors.PieOfSeveral(columns=some(f"“{one.name}”" for one in measures))
    if not texts:
        return Roles(x, measures)
    group = _joined(texts)
    if kind == "pie" or not (x.has_repeats or x.is_time):
        return Roles(_joined([x, group]), measures)  # As in id, name, amount.
    # The columns may come as region, month, amount.
    is_crowded = kind == "bar" and len(set(group.cells)) > MOST_SERIES >= len(set(x.cells))
    if not x.is_time and (group.is_time or is_crowded):
        x, group = group, x
    return Roles(x, measures, group)


def _scatter_roles(x: Column, texts: list[Column], measures: list[Column]) -> Roles:
    if not (x.is_number or x.is_time):
        if len(measures) == 1:
            raise errors.ScatterOfLabels(x=f"“{x.name}”")
        texts, (x, *measures) = [x, *texts], measures
    groups = [one for one in texts if len(set(one.cells)) <= min(MOST_SERIES, len(one.cells) - 1)][:1]
    names = [one for one in texts if one not in groups]
    return Roles(x, measures, groups[0] if groups else None, _joined(names) if names else None)


def _joined(columns: list[Column]) -> Column:
    if len(columns) == 1:
        return columns[0]
    labels = zip(*(column.labels() for column in columns), strict=True)
    return Column(" · ".join(column.name for column in columns), False, list(map(" · ".join, labels)))


def _with_lone_row_transposed(columns: list[Column]) -> list[Column]:
    """A lone row of totals, as from SELECT sum(plan), sum(actual), is labelled by its column names."""
    first = columns[0]
    if len(first.cells) > 1 or len(columns) == 1 or first.is_years or not all(column.is_number for column in columns):
        return columns
    return [Column("", False, [one.name for one in columns]), Column("", True, [one.cells[0] for one in columns])]
