"""Which columns of a result are still the percentages that their sources showed."""

import re
from collections.abc import Iterator

from bridge.tables.notes import quote
from bridge.tables.query.answer import Answer
from bridge.tables.query.statement import Node, nodes_of
from bridge.tables.query.stored import Stored
from bridge.tables.query.syntax import tree_of

_NOTED = re.compile(r"(?s)Column (“.*?”): (?:shown as percentages|text was converted, such as “[^”]*[%％]”)")
_KEEP_THE_UNIT = ("min", "max", "avg", "mean", "median", "sum", "round", "abs", "first", "last", "any_value")


def percent_columns(answer: Answer) -> list[str]:
    """Not `rate * 100 AS rate`, though it has the name; and `avg(rate) AS usual`, though it has not."""
    fields = [pair for source in answer.sources for pair in _fields(source.table)]
    known = {name for name, is_percent in fields if is_percent} - {
        name for name, is_percent in fields if not is_percent
    }
    if not known:
        return []
    aliases = list(_aliases(tree_of(answer.sql) or {}))
    known -= {name for name, expression in aliases if _origin(expression) not in known}
    known |= {name for name, expression in aliases if _origin(expression) in known}
    known -= {name for name, expression in aliases if _origin(expression) not in known}
    return [name for name in answer.columns if name.lower() in known]


def _fields(table: Stored) -> Iterator[tuple[str, bool]]:
    noted = {found[1] for note in table.notes if (found := _NOTED.match(note))}
    return ((field.name.lower(), quote(field.name) in noted) for field in table.fields if not field.is_empty)


def _aliases(tree: Node) -> Iterator[tuple[str, Node]]:
    for node in nodes_of(tree):
        if "class" in node and node.get("alias"):
            yield node["alias"].lower(), node
        for replacement in node.get("replace_list", ()):
            yield replacement["key"].lower(), replacement["value"]


def _origin(expression: Node) -> str | None:
    """The column whose unit the expression has."""
    if expression.get("function_name", "").lower() in _KEEP_THE_UNIT:
        inner = (node for node in nodes_of(expression) if "class" in node and node is not expression)
        return _origin(next(inner, {}))
    return expression["column_names"][-1].lower() if "column_names" in expression else None
