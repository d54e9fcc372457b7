"""Whether a step's query finds any rows. A sum over none is still a row, so its result would not show that."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from bridge.errors import DeskhandError
from bridge.protocol.entries import ToolRun
from bridge.queries import engine
from bridge.queries.parsing.statement import Node, nodes_of, parse, serialized, sql_of
from bridge.recipes.inputs.tables import TableReader
from bridge.recipes.marks.period_mentions import spots_in
from bridge.recipes.recipe import Step
from bridge.tools.registry import traits_of
from bridge.traits import Fact

_WITHOUT_A_TABLE = "SELECT 1 WHERE "


def empty_filter(step: Step, tables: TableReader) -> str | None:
    """The first condition that no row meets, or else the tables that have no row."""
    return next(filter(None, (_empty_filter_in(sql, tables) for sql in step.queries)), None)


def has_no_rows(run: ToolRun) -> bool:
    return bool(Step.of(run).queries) and traits_of(run.name).find(json.loads(run.result), Fact.ROW_COUNT) == 0


def _empty_filter_in(sql: str, tables: TableReader) -> str | None:
    # What can't be asked on its own, such as a subquery that refers to its outer one, is left to the step itself.
    with suppress(DeskhandError):
        for shown, probe in _probes(sql):
            with suppress(DeskhandError):
                if not tables.ask(probe).rows.total:
                    return shown
    return None


def _probes(sql: str) -> list[tuple[str, str]]:
    """Each with a query that has a row if it lets any through."""
    with engine.parser() as parser:
        statement = parse(sql, parser)
        if not statement.tree:
            return []
        tree = serialized("SELECT 1 LIMIT 1", parser)
        [blank] = tree["statements"]
        ctes = {
            entry["key"]: entry for node in nodes_of(statement.tree) for entry in node.get("cte_map", {}).get("map", ())
        }

        def query(**parts: object) -> str:
            return sql_of(tree | {"statements": [blank | {"node": blank["node"] | parts}]}, parser)

        def text(condition: Node) -> str:
            written = query(where_clause=condition, modifiers=[]).removeprefix(_WITHOUT_A_TABLE)
            return re.sub(r'"(\w+)"\(', r"\1(", written)  # DuckDB quotes "month"(day).

        probes = []
        for select in _selects(statement.tree):
            where, source = (
                select["where_clause"],
                {"from_table": select["from_table"], "cte_map": {"map": [*ctes.values()]}},
            )
            shown = (
                text(where) if where else query(from_table=select["from_table"], modifiers=[]).removeprefix("SELECT 1 ")
            )
            probes.append((shown, query(where_clause=where, **source)))
            # sum(x) FILTER (WHERE month(day) = 4) picks its period without a WHERE.
            picking = [each for each in map(text, _conditions(select)) if _picks_a_period(each)]
            if picking:
                either = " OR ".join(picking)
                condition = serialized(_WITHOUT_A_TABLE + either, parser)["statements"][0]["node"]["where_clause"]
                probes.append((either, query(where_clause=condition, **source)))
        return probes


def _selects(tree: Node) -> Iterator[Node]:
    """Not those that only name rows to look for or to leave out, where none is an answer."""
    lists = (node for node in nodes_of(tree) if node.get("subquery_type") not in (None, "SCALAR"))
    passed_over = {id(inner) for node in lists for inner in nodes_of(node["subquery"])}
    for node in nodes_of(tree):
        if node.get("type") == "SELECT_NODE" and node["from_table"]["type"] != "EMPTY" and id(node) not in passed_over:
            yield node


def _conditions(select: Node) -> Iterator[Node]:
    for node in nodes_of(select["select_list"]):
        yield from filter(None, (node.get("filter"), node.get("when_expr")))


def _picks_a_period(condition: str) -> bool:
    """As a lone date that tells what is overdue does not."""
    periods = [spot.period for spot in spots_in("sql", condition)]
    return bool(periods[1:] or (periods and (periods[0].grain != "day" or re.search(" = ", condition))))
