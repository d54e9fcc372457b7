"""What a result's columns keep of their sources: a format, being a percentage, a unit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bridge.cells.units import split_heading
from bridge.queries import marks
from bridge.queries.relations import Output
from bridge.queries.statement import TableName
from bridge.queries.trace import Trace
from bridge.queries.view import View, ViewColumn


@dataclass(frozen=True)
class ResultColumn:
    name: str
    format: str = ""
    is_percent: bool = False


def result_columns(names: Sequence[str], trace: Trace, views: Mapping[TableName, View]) -> dict[int, ResultColumn]:
    """By their places. A star leaves out the text of odd cells, since those are shown in their own column."""
    if not trace.result or len(trace.result.outputs) != len(names):
        return dict(enumerate(map(ResultColumn, names)))
    return {
        at: _described(name, output, views)
        for at, (name, output) in enumerate(zip(names, trace.result.outputs, strict=True))
        if not (output.is_from_a_star and any(each.column in views[each.table].text_columns for each in output.origins))
    }


def _described(name: str, output: Output, views: Mapping[TableName, View]) -> ResultColumn:
    """Not `rate * 100 AS rate`, though it has the name; and `avg(rate) AS usual`, though it has not."""
    sources = [
        column for each in output.unit_of if (column := views[each.table].own.get(each.column)) and column.filled
    ]
    if not sources:
        return ResultColumn(name)
    fields = [field for column in sources for field in column.filled]
    formats = {column.format for column in sources}
    # Only a cell itself brings its own format along, where that is not its column's.
    is_even = output.source is not None or not any(marks.OWN in field.marks for field in fields)
    code = formats.pop() if len(formats) == 1 and output.has_their_digits and is_even else ""
    return ResultColumn(_with_its_unit(name, sources[0]), code, all(field.is_percent for field in fields))


def _with_its_unit(name: str, source: ViewColumn) -> str:
    """金额(万元) must not head numbers that were converted to 元."""
    stem, written = split_heading(source.name)
    unit = source.units[0] if len(source.units) == 1 else None
    if written and unit and written.power is not None and unit.power != written.power:
        return name.replace(source.name, f"{stem}({unit.name})")
    return name
