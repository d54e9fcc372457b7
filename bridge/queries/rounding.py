"""Where a sum with two decimals and one with three must share a column, DuckDB rounds both to two in silence."""

import json
import re

import duckdb

from bridge.queries import errors
from bridge.queries.sql import literal
from bridge.queries.statement import nodes_of

MAY_ROUND = re.compile(r"(?i)\b(?:union|intersect|except|case|if|coalesce|ifnull|greatest|least|unpivot)\b")
_WIDTH_OF_SUMS = 38


def refuse_rounding(sql: str, database: duckdb.DuckDBPyConnection) -> None:
    """The query's tables must be real ones, since a plan that reads a file can't be shown."""
    [(plan,)] = database.execute(f"SELECT json_serialize_plan({literal(sql)})").fetchall()
    for node in nodes_of(json.loads(plan)):
        if node.get("type") == "OPERATOR_CAST" and node["return_type"]["id"] == "DECIMAL":
            operand = node["children"][0]  # A constant has its type in its value.
            before = (operand.get("return_type") or operand.get("value", {}).get("type", {})).get("type_info") or {}
            after = node["return_type"]["type_info"]
            is_asked_for = re.search(rf"{_WIDTH_OF_SUMS}\s*,\s*{after['scale']}\s*\)", sql)
            if after["width"] == _WIDTH_OF_SUMS and after["scale"] < before.get("scale", 0) and not is_asked_for:
                raise errors.WouldRound(decimals=before["scale"])
