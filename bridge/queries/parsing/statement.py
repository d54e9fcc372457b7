"""A query as DuckDB's parser sees it: its syntax tree, and the tables and columns that it names."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import duckdb

from bridge.queries import engine, errors
from bridge.queries.sql import code_tokens, literal, quoted_tables

Node = dict[str, Any]  # Of a syntax tree or a plan, as DuckDB gives it in JSON.
TableName = tuple[str, ...]  # Unquoted, sales.xlsx is two parts.

_GENERATORS = ("range", "generate_series", "unnest")

# What these work out from one row is only shown, until something adds it up.
_OF_ONE_ROW = ("round", "abs", "trim", "upper", "lower", "concat", "strftime", "typeof", "printf", "format", "length")


@dataclass(frozen=True)
class Statement:
    sql: str
    tables: list[TableName]
    tree: Node | None
    """As DuckDB serializes it, with the query as its one statement."""
    names: frozenset[str] = frozenset()
    """Of the columns that it refers to, in lower case."""

    def mentions(self, column: str) -> bool:
        return column.lower() in (self.names if self.tree else self.sql.lower())


def statement_of(sql: str) -> Statement:
    with engine.parser() as parser:
        return parse(sql, parser)


def tables_in(sql: str) -> list[str]:
    return [".".join(name) for name in statement_of(sql).tables]


def tree_of(sql: str) -> Node | None:
    """None where DuckDB shows none, as for a PIVOT that finds its own columns."""
    with engine.parser() as parser:
        return next((statement["node"] for statement in serialized(sql, parser).get("statements", [])), None)


def parse(sql: str, parser: duckdb.DuckDBPyConnection) -> Statement:
    try:
        statements = parser.extract_statements(sql)
    except duckdb.Error as error:
        raise errors.BadQuery(reason=error) from None
    if len(statements) != 1:
        raise errors.NotOneSelect
    sql = statements[0].query
    first_word = next((token.keyword for token in code_tokens(sql) if token.text != "("), "")
    if statements[0].type.name == "MULTI" and first_word in ("pivot", "select", "with", "from"):
        # A PIVOT that finds its own columns has no syntax tree to show.
        return Statement(sql, list(dict.fromkeys((token.value,) for token in quoted_tables(sql))), None)
    tree = serialized(sql, parser)
    if tree["error"]:
        raise errors.NotOneSelect
    return _described(sql, tree)


def serialized(sql: str, parser: duckdb.DuckDBPyConnection) -> Node:
    """The trees of its statements, or else an error."""
    [(text,)] = parser.execute(f"SELECT json_serialize_sql({literal(sql)})").fetchall()
    return dict(json.loads(text))


def sql_of(tree: Node, parser: duckdb.DuckDBPyConnection) -> str:
    [(sql,)] = parser.execute(f"SELECT json_deserialize_sql({literal(json.dumps(tree))})").fetchall()
    return str(sql)


def expression(sql: str, parser: duckdb.DuckDBPyConnection) -> Node:
    return dict(serialized(f"SELECT {sql}", parser)["statements"][0]["node"]["select_list"][0])


def _described(sql: str, tree: Node) -> Statement:
    nodes = list(nodes_of(tree))

    def of_type(name: str) -> list[Node]:
        return [node for node in nodes if node.get("type") == name]

    if any(of_type(f"{verb}_QUERY_NODE") for verb in ("INSERT", "UPDATE", "DELETE", "MERGE", "COPY")):
        raise errors.NotOneSelect
    if any(node["function"]["function_name"].lower() not in _GENERATORS for node in of_type("TABLE_FUNCTION")):
        raise errors.ReachesOutside
    own = {entry["key"].lower() for node in nodes if "cte_map" in node for entry in node["cte_map"].get("map", ())}
    names = dict.fromkeys(tuple(node["qualified_name"]["path"]) for node in of_type("BASE_TABLE"))
    columns = [node["column_names"][-1] for node in of_type("COLUMN_REF")]
    columns += [name for node in nodes for key in ("using_columns", "exclude_list") for name in node.get(key, ())]
    columns += [each["key"] for node in of_type("STAR") for each in node["replace_list"]]
    tables = [name for name in names if ".".join(name).lower() not in own]
    return Statement(sql, tables, tree, frozenset(map(str.lower, columns)))


def nodes_of(tree: object) -> Iterator[Node]:
    pending = [tree]
    while pending:
        if isinstance(node := pending.pop(), dict):
            yield node
            pending += reversed(node.values())
        elif isinstance(node, list):
            pending += reversed(node)


def operands_of(comparison: Node) -> list[Node]:
    named = [comparison[key] for key in ("left", "right", "input", "lower", "upper") if key in comparison]
    return named or comparison.get("children") or [each["expression"] for each in comparison["arguments"]]


def text_of(node: Node) -> str | None:
    """Of a constant in quotes."""
    constant = node.get("literal") or {}
    return constant["text"] if constant.get("kind") == "STRING" else None


def function_of(node: Node) -> str:
    operators = {"OPERATOR_COALESCE": "coalesce", "OPERATOR_NOT": "not"}
    return operators.get(str(node.get("type")), str(node.get("function_name", "")).lower())


def is_of_one_row(node: Node) -> bool:
    if node.get("class") == "FUNCTION":
        return bool(node["is_operator"]) or node["function_name"].lower() in _OF_ONE_ROW
    return node.get("class") not in (
        "WINDOW",
        "SUBQUERY",
        "STAR",
        "POSITIONAL_REFERENCE",
        "CASE",
        "COMPARISON",
        "BETWEEN",
    )


def conjuncts(node: Node | None) -> list[Node]:
    if node and node["type"] == "CONJUNCTION_AND":
        return [each for child in node["children"] for each in conjuncts(child)]
    return [node] if node else []
