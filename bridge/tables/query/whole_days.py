"""A time that is compared with a day counts as its day, so that “until 30 April” takes in that afternoon."""

import re
from collections.abc import Callable, Iterable, Mapping

from bridge.tables.query.statement import Node, TableName
from bridge.tables.query.trace import Comparison, Output, text_of
from bridge.tables.query.view import View
from bridge.tables.values import Kind

_DAY = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?")
_GIVING_A_DAY = ("last_day", "make_date", "today", "current_date")


def compare_by_day(
    comparisons: Iterable[Comparison], views: Mapping[TableName, View], parse: Callable[[str], Node]
) -> bool:
    """Change the comparisons' nodes, and say whether any needed it."""

    def holds(column: Output | None, kind: Kind) -> bool:
        kinds = (
            {views[origin.table].columns.get(origin.column) for origin in column.origins}
            if column and column.is_copy
            else set()
        )
        return kinds == {kind}

    is_changed = False
    for comparison in (each for each in comparisons if each.node["type"].startswith("COMPARE_")):
        times = [node for node, column in comparison.operands if holds(column, "datetime")]
        days = [node for node, column in comparison.operands if holds(column, "date") or _is_a_day(node)]
        if len(times) == 1 and len(days) == len(comparison.operands) - 1:
            cast = parse("NULL::DATE") | {"child": dict(times[0])}
            times[0].clear()
            times[0].update(cast)
            is_changed = True
    return is_changed


def _is_a_day(node: Node) -> bool:
    if node["class"] == "CAST":
        return str(node["type_expr"].get("type_name")).lower() == "date"
    name = node.get("function_name") or node.get("column_names", [""])[-1]
    return name.lower() in _GIVING_A_DAY or bool(_DAY.fullmatch(text_of(node) or ""))
