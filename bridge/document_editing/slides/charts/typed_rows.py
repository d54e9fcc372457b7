"""Rows that were typed for a chart, as the columns that a query would have given."""

from collections.abc import Sequence
from decimal import Decimal

from bridge.cells.numerals import DECIMAL_POINT, read_numeral
from bridge.cells.values import Cell, as_text
from bridge.charts.roles import Column
from bridge.document_editing.slides import errors
from bridge.document_editing.slides.charts import series
from bridge.document_editing.slides.magnitudes import number_in, times_apart
from bridge.ooxml.xml import Element

_NO_FIGURE = ("", "-", "–", "—", "/", "--")
_YEARS = range(1900, 2100)
_ALIKE = 3  # Years that are fewer times apart from the figures under them could be figures too.


def typed_columns(rows: Sequence[Sequence[Cell]], chart: Element) -> list[Column]:
    """Without a header, they are for the series that the chart has."""
    old = series.series_in(chart)
    if rows and old and not _has_header(rows, old):
        if len(rows[0]) != len(old) + 1:
            raise errors.NeedsSeriesNames
        rows = [["", *map(series.name_of, old)], *rows]
    if len(rows) < 2:
        raise errors.NeedsSeriesNames
    columns = []
    for at, (name, *cells) in enumerate(zip(*rows, strict=True)):
        numbers = list(map(_as_figure, cells)) if at else cells
        is_number = all(isinstance(each, Decimal) or each == "" for each in numbers)
        columns.append(Column(as_text(name), is_number, numbers if is_number else cells))
    return columns


def _has_header(rows: Sequence[Sequence[Cell]], old: Sequence[Element]) -> bool:
    corner, *names = rows[0]
    figures = [figure for name in names if (figure := _as_figure(name)) != ""]
    if corner == "" or not all(isinstance(each, Decimal) for each in figures):
        return True
    if as_text(corner) in series.texts_in(old[0], series.LABELS) or not all(each in _YEARS for each in figures):
        return False
    under = [number_in(_as_figure(cell)) for row in rows[1:] for cell in row[1:]]
    is_known = any(as_text(name) in map(series.name_of, old) for name in names)
    if not is_known and (times_apart(list(map(number_in, figures)), under) or _ALIKE) < _ALIKE:
        raise errors.NeedsSeriesNames
    return True


def _as_figure(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    return "" if cell.strip() in _NO_FIGURE else read_numeral(cell).get(DECIMAL_POINT, cell)
