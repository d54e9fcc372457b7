"""Checking a query, and finding the tables and columns that it names, without running it."""

from bridge.job import Job
from bridge.queries import engine
from bridge.queries.reference import Reference, resolve
from bridge.queries.statement import Node, Statement, parse, serialized
from bridge.workspace.folder import Workspace


def tree_of(sql: str) -> Node | None:
    """None where DuckDB shows none, as for a PIVOT that finds its own columns."""
    with engine.parser() as parser:
        return next((statement["node"] for statement in serialized(sql, parser).get("statements", [])), None)


def statement_of(sql: str) -> Statement:
    with engine.parser() as parser:
        return parse(sql, parser)


def tables_in(sql: str) -> list[str]:
    return [".".join(name) for name in statement_of(sql).tables]


def references_in(sql: str, workspace: Workspace, job: Job) -> list[Reference]:
    return [reference for name in tables_in(sql) for reference in resolve(name, workspace, job).references]
