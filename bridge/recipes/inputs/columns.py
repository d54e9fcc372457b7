"""Which columns of its inputs a recipe uses, and how this run's files spell them: 金 额 for 金额."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from bridge.cells.values import heading_key
from bridge.errors import DeskhandError
from bridge.language import some
from bridge.queries.parsing.statement import Statement, statement_of, tables_in
from bridge.queries.parsing.trace import Trace
from bridge.queries.sql import Token, code_tokens, identifier, rewrite
from bridge.recipes import errors
from bridge.recipes.inputs.tables import Spellings, TableReader, is_among, tables_of
from bridge.recipes.recipe import Step
from bridge.tools.registry import traits_of
from bridge.traits import COLUMNS, FILES, Argument, Fact, Holds

_STRAYS = "_text"


def columns_used(sources: Sequence[str], steps: Sequence[Step], tables: TableReader) -> Iterator[tuple[str, list[str]]]:
    """The columns needed of each source. Steps are taken last first, since one may read what another saved."""
    used: dict[str, set[str]] = {}
    for step in reversed(steps):
        wanted = set(map(heading_key, _named_outside_sql(step)))
        wanted.update(key for table, keys in used.items() if is_among(table, step.outputs) for key in keys)
        for table, key in _used_by(step, wanted, tables):
            used.setdefault(table, set()).add(key)
    for table in sources:
        yield table, [name for name in _columns_of(table, tables) if heading_key(name) in used.get(table, ())]


def without_keywords(needed: Sequence[str], steps: Sequence[Step]) -> list[str]:
    """Drop a column such as Order that an earlier Deskhand listed only because a query says ORDER BY."""
    queries = [statement_of(sql) for step in steps for sql in step.queries]
    words = {heading_key(token.value) for query in queries for token in code_tokens(query.sql) if token.is_name}
    used = {heading_key(name) for step in steps for name in _named_outside_sql(step)}
    used.update(key for query in queries for key in _mentioned(query))
    return [name for name in needed if heading_key(name) in used or heading_key(name) not in words]


def _used_by(step: Step, wanted: set[str], tables: TableReader) -> Iterator[tuple[str, str]]:
    """Each table with the key of a column. `wanted` are those of the step's result."""
    if not step.queries:
        yield from ((table, key) for table in tables_of(step) for key in wanted)
    for sql in step.queries:
        yield from _used_by_query(sql, step, wanted, tables)


def _used_by_query(sql: str, step: Step, wanted: set[str], tables: TableReader) -> Iterator[tuple[str, str]]:
    of_other_queries = {table for other in step.queries for table in tables_in(other)} - set(tables_in(sql))
    own = [table for table in tables_of(step) if table not in of_other_queries]
    statement = statement_of(sql)
    mentioned = _mentioned(statement)
    columns = {name: _columns_of(".".join(name), tables) or sorted(mentioned | wanted) for name in statement.tables}
    trace = Trace(statement, columns)
    if not trace.result:
        yield from ((table, key) for table in own for key in mentioned | wanted)
        return
    outputs = trace.result.outputs
    aliases = {heading_key(output.name) for output in outputs if not output.is_copy}
    origins = [
        origin
        for origin, use in trace.uses
        if heading_key(origin.column) in mentioned
        and not (use in ("shown", "ordered") and heading_key(origin.column) in aliases and not origin.under)
    ]
    for output in outputs:
        # A Word template may use any of them.
        is_wanted = heading_key(output.name) in wanted or step.given.get(Holds.TEMPLATE)
        origins += [
            each
            for each in output.origins
            if is_wanted or not output.is_from_a_star or heading_key(each.column) in mentioned
        ]
    yield from ((".".join(origin.table), heading_key(origin.column)) for origin in origins)
    # The trace knows nothing of amount_text, or of a table that is only appended to.
    companions = {key.removesuffix("_text") for key in mentioned if key.endswith("_text")}
    queried = [".".join(name) for name in statement.tables]
    appended = wanted | {heading_key(output.name) for output in outputs}
    yield from ((table, key) for table in own for key in (companions if table in queried else appended))


def _columns_of(table: str, tables: TableReader) -> list[str]:
    with suppress(DeskhandError):  # The job may have moved it.
        return tables.common_columns(table)
    return []


def _mentioned(statement: Statement) -> set[str]:
    names = statement.names if statement.tree else _possible_columns(statement.sql)
    return {heading_key(each) for name in names for each in (name, name.removesuffix("_text"))}


def _possible_columns(sql: str) -> Iterator[str]:
    """For a query that has no syntax tree: every name but an alias, and the words of ORDER BY and GROUP BY."""
    tokens = code_tokens(sql)
    keywords = ["", *(token.keyword for token in tokens), ""]
    for before, token, after in zip(keywords, tokens, keywords[2:], strict=False):
        if token.is_name and before != "as" and "by" not in (token.keyword, after):
            yield token.value


def _named_outside_sql(step: Step) -> Iterator[str]:
    """In placeholders, in arguments that name columns, and as the keys of appended records."""
    given = step.given
    # A text file's braces are its own. Only a document that is filled from a query has placeholders.
    for text in given.texts(*FILES, Holds.CONTENT) if step.queries else given.texts(*FILES):
        yield from re.findall(r"\{+([^{}]+)\}", text)
    yield from given.texts(*COLUMNS)
    for rows in given.all(Holds.APPENDED_ROWS):
        yield from (key for row in rows if isinstance(row, dict) for key in row)


def respelled(steps: list[Step], by_table: Mapping[str, Spellings]) -> list[Step]:
    """What a query saves has the new spellings too, so the steps that read it follow."""
    if all(old == new for table in by_table.values() for old, new in table.items()):
        return steps
    saved: dict[str, Spellings] = {}

    def in_a_query(step: Step, argument: Argument) -> Any:
        if argument.holds is not Holds.QUERY or not argument.value:
            return argument.value
        tables = tables_in(argument.value)
        read = [by_table[table] for table in tables if table in by_table]
        read += [each for name, each in saved.items() if any(is_among(table, [name]) for table in tables)]
        sql, used = _respelled(argument.value, read)
        if traits_of(step.tool).gives(Fact.ROWS):
            saved.update(dict.fromkeys(step.outputs, used))
        return sql

    return [step.changed(partial(in_a_query, step)) for step in steps]


def _respelled(sql: str, tables: list[Spellings]) -> tuple[str, Spellings]:
    """With the spellings on which its tables agree."""
    choices: dict[str, dict[str, str]] = defaultdict(dict)
    for old, new in (pair for table in tables for pair in table.items()):
        for suffix in ("", _STRAYS):
            choices[_folded(old + suffix)][_folded(new + suffix)] = new + suffix

    def spelled(token: Token) -> str:
        if not token.is_name:
            return token.text
        word = _folded(token.value)
        if len(names := choices.get(word, {})) > 1:
            raise errors.SpelledTwoWays(names=some(f"“{name}”" for name in names.values()))
        return identifier(*names.values()) if names and word not in names else token.text

    agreed = {old: new for table in tables for old, new in table.items() if len(choices[_folded(old)]) == 1}
    return rewrite(sql, spelled), agreed


def _folded(name: str) -> str:
    """SQL ignores the case of ASCII letters only."""
    return name.encode().lower().decode()
