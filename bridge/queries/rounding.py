"""Where a sum with two decimals and one with three must share a column, DuckDB rounds both to two in silence."""

import json

import duckdb

from bridge.queries import errors
from bridge.queries.sql import code_tokens, keywords_in, literal
from bridge.queries.statement import nodes_of

_MIXING_TYPES = ("union", "intersect", "except", "case", "if", "coalesce", "ifnull", "greatest", "least", "unpivot")
_WIDTH_OF_SUMS = 38


def may_round(sql: str) -> bool:
    return not keywords_in(sql).isdisjoint(_MIXING_TYPES)


def refuse_rounding(sql: str, database: duckdb.DuckDBPyConnection) -> None:
    """The query's tables must be real ones, since a plan that reads a file can't be shown."""
    [(plan,)] = database.execute(f"SELECT json_serialize_plan({literal(sql)})").fetchall()
    unspaced = "".join(token.text for token in code_tokens(sql))
    for node in nodes_of(json.loads(plan)):
        if node.get("type") == "OPERATOR_CAST" and node["return_type"]["id"] == "DECIMAL":
            operand = node["children"][0]  # A constant has its type in its value.
            before = (operand.get("return_type") or operand.get("value", {}).get("type", {})).get("type_info") or {}
            after = node["return_type"]["type_info"]
            is_asked_for = f"({_WIDTH_OF_SUMS},{after['scale']})" in unspaced
            if after["width"] == _WIDTH_OF_SUMS and after["scale"] < before.get("scale", 0) and not is_asked_for:
                raise errors.WouldRound(decimals=before["scale"])
