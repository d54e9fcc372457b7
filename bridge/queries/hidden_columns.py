"""A column that its sheet hides, such as a cost, does not go into a file by way of a *."""

from collections.abc import Mapping, Sequence

from bridge.cells.values import heading_key
from bridge.notes import Note, listed, warning
from bridge.queries.relations import Origin
from bridge.queries.statement import Statement, TableName
from bridge.queries.trace import Trace
from bridge.queries.view import View


def unnamed_hidden(
    names: Sequence[str], statement: Statement, trace: Trace, views: Mapping[TableName, View], split_by: str | None
) -> list[int]:
    """The places of those among the result's columns. A filter or an ORDER BY does not ask for one to be written."""
    hidden = {
        Origin(table, name)
        for table, view in views.items()
        for name, column in view.own.items()
        if any(field.name in view.parts[at].table.hidden_columns for at, field in column.fields.items())
        if heading_key(name) != heading_key(split_by or "").strip('"')
    }
    if not trace.result or len(trace.result.outputs) != len(names):
        unnamed = {origin.column for origin in hidden if not statement.mentions(origin.column)}
        return [at for at, name in enumerate(names) if name in unnamed]
    listed_ones = (output for select in trace.selects for output in select.outputs if not output.is_from_a_star)
    hidden -= {origin for output in listed_ones if output.is_copy for origin in output.origins}
    outputs = enumerate(trace.result.outputs)
    return [at for at, output in outputs if output.is_from_a_star and not hidden.isdisjoint(output.origins)]


def left_out(names: Sequence[str]) -> list[Note]:
    en = "Hidden in the sheet, and so left out: {names}. To write such a column, name it in the SELECT."
    zh = "{names} 在原表中是隐藏列，因此未写入。如需写入，请在查询中写明列名。"
    return [warning("hidden_left_out", en, zh, names=listed(names))] if names else []
