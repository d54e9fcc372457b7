"""Adding columns to a query, so that a cell's mark reaches the result beside its value."""

from collections.abc import Callable, Mapping
from itertools import count

from bridge.queries import marks
from bridge.queries.relations import Relation, paired_outputs
from bridge.queries.sql import identifier
from bridge.queries.statement import Node, TableName
from bridge.queries.view import View, ViewColumn


class Carrier:
    """It changes the syntax tree that the relations were traced from."""

    def __init__(self, views: Mapping[TableName, View], parse: Callable[[str], Node], *, is_saved: bool) -> None:
        self._views, self._parse, self._is_saved = views, parse, is_saved
        self._names = (f"{marks.DIVIDER}{number}" for number in count())
        self._added: dict[Relation | TableName, dict[int, str]] = {}
        self.carried: dict[TableName, dict[str, tuple[ViewColumn, list[marks.Reason]]]] = {name: {} for name in views}

    def carry(self, result: Relation, selects: list[Relation]) -> dict[int, str]:
        """The name of the marks' column for each column of the result that has any."""
        names = {at: self._carry(result, at) for at in range(len(result.outputs)) if self._has_marks(result, at)}
        for select in selects:
            for star in (item for item in select.node["select_list"] if item["class"] == "STAR"):
                inputs = [each for each in select.inputs if star["relation_name"].lower() in ("", each.name)]
                added = (self._added.get(each.relation.table or each.relation, {}) for each in inputs)
                star["exclude_list"] += dict.fromkeys(name for names in added for name in names.values())
        return names

    def _has_marks(self, relation: Relation, at: int | None) -> bool:
        if at is None or not (output := relation.outputs[at]).is_copy:
            return False
        if relation.table:
            column = self._views[relation.table].own.get(output.name)
            return bool(column and column.reasons(is_saved=self._is_saved))
        if relation.branches:
            places = zip(relation.branches, paired_outputs(relation.node, relation.branches)[at], strict=True)
            return "UNION" in relation.node["setop_type"] and any(self._has_marks(*place) for place in places)
        is_rolled_up = len(relation.node.get("group_sets", ())) > 1
        return bool(output.source and not is_rolled_up and self._has_marks(output.source[0].relation, output.source[1]))

    def _carry(self, relation: Relation, at: int) -> str:
        added = self._added.setdefault(relation.table or relation, {})
        if at not in added:
            added[at] = next(self._names)
            if relation.table:
                column = self._views[relation.table].own[relation.outputs[at].name]
                self.carried[relation.table][added[at]] = column, column.reasons(is_saved=self._is_saved)
            else:
                self._add(relation, at, added[at], is_merged=False)
        return added[at]

    def _add(self, relation: Relation, at: int | None, name: str, *, is_merged: bool) -> None:
        """Where equal rows are merged, only odd cells may keep them apart, and not their formats."""
        node = relation.node
        if relation.branches:
            places = [None] * len(relation.branches) if at is None else paired_outputs(node, relation.branches)[at]
            for branch, place in zip(relation.branches, places, strict=True):
                self._add(branch, place, name, is_merged=is_merged or not node["setop_all"])
            return
        source = relation.outputs[at].source if at is not None and self._has_marks(relation, at) else None
        if not source:
            node["select_list"].append(self._parse(f"NULL::VARCHAR AS {identifier(name)}"))
            return
        given, place = source
        mark = identifier(self._carry(given.relation, place))
        mark = (
            f"{identifier(given.name)}.{mark}" if given.has_alias or (given.name and not given.relation.table) else mark
        )
        is_distinct = any(modifier.get("distinct_on_targets") == [] for modifier in node["modifiers"])
        if is_merged or is_distinct or node["group_expressions"] or node["aggregate_handling"] == "FORCE_AGGREGATES":
            mark = marks.only(mark, marks.ODD)
        node["select_list"].append(self._parse(f"{mark} AS {identifier(name)}"))
        if node["group_expressions"]:
            node["group_sets"][0].append(len(node["group_expressions"]))
            node["group_expressions"].append(self._parse(mark))
