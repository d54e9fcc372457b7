"""A time that is compared with a day counts as its day, so that “until 30 April” takes in that afternoon."""

import re
from collections.abc import Callable, Iterable, Mapping

from bridge.cells.values import Kind
from bridge.notes import phrase
from bridge.queries import errors
from bridge.queries.nodes import text_of
from bridge.queries.relations import Comparison, Output
from bridge.queries.sql import identifier, without_comments
from bridge.queries.statement import Node, TableName
from bridge.queries.view import View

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
        elif len(times) == 1 and any(node is comparison.node.get("upper") for node in days):
            midnight = parse("NULL::DATE + INTERVAL '23:59:59.999999'")
            midnight["arguments"][0]["expression"]["child"] = comparison.node["upper"]
            comparison.node["upper"], is_changed = midnight, True
    return is_changed


def refuse_day_comparisons(sql: str, views: Iterable[View]) -> None:
    """For a query whose comparisons can't be found and changed."""
    for name in (name for view in views for name, kind in view.columns.items() if kind == "datetime"):
        compared = rf"(?i)(?<!\w){re.escape(name)}\"?\s*(?:<=|=|>|between\s[^()]+?\sand)\s*(?:date\s*)?'{_DAY.pattern}'"
        if re.search(compared, without_comments(sql)):
            en = "“{name}” has times of day, so that day's later rows would be misjudged. Compare {column}::DATE"
            zh = "“{name}”列含有时间，当天较晚的行会被误判。请改用 {column}::DATE 比较"
            raise errors.BadQuery(reason=phrase(f"{en}.", f"{zh}。", name=name, column=identifier(name)))


def _is_a_day(node: Node) -> bool:
    if node["class"] == "CAST":
        return str(node["type_expr"].get("type_name")).lower() == "date"
    name = node.get("function_name") or node.get("column_names", [""])[-1]
    return name.lower() in _GIVING_A_DAY or bool(_DAY.fullmatch(text_of(node) or ""))
