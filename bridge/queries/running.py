"""Handing a query to the engine, over views of its tables, and taking the result."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

import duckdb

from bridge.notes import Note
from bridge.queries import errors
from bridge.queries.carrying import Carrier
from bridge.queries.hidden_columns import left_out
from bridge.queries.nodes import text_of
from bridge.queries.result_columns import ResultColumn, result_columns
from bridge.queries.rounding import may_round, refuse_rounding
from bridge.queries.rows import Rows
from bridge.queries.sql import identifier, keywords_in
from bridge.queries.statement import Statement, TableName, expression, nodes_of, sql_of
from bridge.queries.trace import Trace
from bridge.queries.variants import Variants, find_variants
from bridge.queries.view import View
from bridge.queries.whole_days import compare_by_day, refuse_day_comparisons
from bridge.tables.doubts import COMPUTING

_RESULT = identifier("the result")


def run(
    statement: Statement,
    trace: Trace,
    views: Mapping[TableName, View],
    database: duckdb.DuckDBPyConnection,
    *,
    is_saved: bool,
    without: Callable[[Sequence[str]], Collection[int]],
) -> tuple[list[ResultColumn], Rows, list[Note]]:
    """`without` gives the places of the result's hidden columns that are to be left out."""
    if not trace.result:
        refuse_day_comparisons(statement.sql, views.values())
    variants = find_variants(_compared_texts(trace, views), _constants(statement), views, database)
    marks = _execute(statement, trace, views, variants, database, is_saved=is_saved)
    names = [name for name, *_ in database.execute(f"FROM {_RESULT} LIMIT 0").description if name not in marks.values()]
    described = result_columns(names, trace, views)
    hidden = [names[at] for at in without(names) if described.pop(at, None)]
    if not described:
        raise errors.AllHidden
    rows = Rows.of_table(database, _RESULT, [(names[at], marks.get(at)) for at in described])
    return list(described.values()), rows, [*variants.notes, *left_out(hidden)]


def _compared_texts(trace: Trace, views: Mapping[TableName, View]) -> set[tuple[TableName, str]]:
    used = ((origin.table, origin.column) for origin, use in trace.uses if use in COMPUTING)
    return {
        (table, name)
        for table, name in used
        if (column := views[table].own.get(name)) and column.filled and column.kind == "text"
    }


def _constants(statement: Statement) -> set[str]:
    return set(filter(None, map(text_of, nodes_of(statement.tree))))


def _execute(
    statement: Statement,
    trace: Trace,
    views: Mapping[TableName, View],
    variants: Variants,
    database: duckdb.DuckDBPyConnection,
    *,
    is_saved: bool,
) -> dict[int, str]:
    """Make the table of the result. Returns the name of the marks for each of its columns that has any."""
    parse_expression = partial(expression, parser=database)
    carrier = Carrier(views, parse_expression, is_saved=is_saved)
    marks = carrier.carry(trace.result, trace.selects) if trace.result else {}
    is_changed = compare_by_day(trace.comparisons, views, parse_expression) or bool(marks)
    sql = sql_of(statement.tree, database) if is_changed and statement.tree else statement.sql
    selects = {
        name: variants.applied(name, view.sql(view.declared(is_traced=bool(trace.result)), carrier.carried[name]))
        for name, view in views.items()
    }
    variants.declare(database)
    if may_round(statement.sql):
        database.begin()
        _declare(views, selects, database, "CREATE TABLE {name} AS FROM ({select}) LIMIT 0")
        refuse_rounding(sql, database)
        database.rollback()
    _declare(views, selects, database, "CREATE VIEW {name} AS {select}")
    database.execute(f"CREATE TEMP TABLE {_RESULT} AS {sql}")
    if "date_trunc" in keywords_in(statement.sql) or not any(
        "datetime" in view.columns.values() for view in views.values()
    ):
        _drop_midnights(database)
    return marks


def _declare(
    views: Mapping[TableName, View],
    selects: Mapping[TableName, str],
    database: duckdb.DuckDBPyConnection,
    template: str,
) -> None:
    declared: dict[str, View] = {}
    for name, view in views.items():
        # SQL ignores letter case, so two spellings of one table need one view, and two files can't share one.
        qualified = ".".join(map(identifier, name))
        twin = declared.setdefault(qualified.encode().lower().decode(), view)
        if twin is view or twin.parts != view.parts:
            if name[1:]:
                database.execute(f"CREATE SCHEMA IF NOT EXISTS {identifier(name[0])}")
            database.execute(template.format(name=qualified, select=selects[name]))


def _drop_midnights(database: duckdb.DuckDBPyConnection) -> None:
    """To DuckDB, the first of a month and a day plus an interval are timestamps. To a person they are dates."""
    for name, form, *_ in database.execute(f"FROM {_RESULT} LIMIT 0").description:
        timed = f"FROM {_RESULT} WHERE {identifier(name)} <> {identifier(name)}::DATE LIMIT 1"
        if form.id == "timestamp" and not database.execute(timed).fetchall():
            database.execute(f"ALTER TABLE {_RESULT} ALTER {identifier(name)} TYPE DATE")
