"""The tables that a recipe's steps read, and whether they still have the columns that are needed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from glob import escape

from bridge.cells.values import heading_key
from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.language import some
from bridge.queries.answer import Answer, ask
from bridge.queries.parsing.statement import tables_in
from bridge.queries.sources.cache import TableCache
from bridge.queries.sources.reference import Reference, resolve
from bridge.queries.sources.view import Part
from bridge.recipes import errors
from bridge.recipes.recipe import Step
from bridge.traits import Arguments, Holds
from bridge.workspace.folder import Place, Workspace

_BRACES = re.compile(r"\{[^{}]*\}")

Spellings = dict[str, str]
"""For each column that a recipe needs of a table, the name that it has there now."""


def tables_of(step: Step) -> Iterator[str]:
    """Those whose columns it relies on: the ones that it queries, names columns of, or appends to."""
    for sql in step.queries:
        yield from tables_in(sql)
    if step.given.get(Holds.COLUMN):
        yield from step.given.texts(Holds.INPUT)
    for group in filter(appends, step.given.groups()):
        yield "#".join(filter(None, (group.inherited(Holds.EDITED), group.inherited(Holds.SHEET))))


def appends(group: Arguments) -> bool:
    return bool(group.get(Holds.APPENDED_ROWS)) or appends_its_query(group)


def appends_its_query(group: Arguments) -> bool:
    return str(group.get(Holds.QUERY_TARGET)).lower() == "end"


def is_among(name: str, outputs: Sequence[str]) -> bool:
    patterns = [_BRACES.sub("*", escape(output.replace("\\", "/").rstrip("/").casefold())) for output in outputs]
    return any(fnmatchcase(name.casefold(), pattern + rest) for pattern in patterns for rest in ("", "/*", "[#?!]*"))


class TableReader:
    def __init__(self, steps: Sequence[Step], workspace: Workspace, job: Job) -> None:
        self._workspace, self._job = workspace, job
        self._outputs = [output for step in steps for output in step.outputs]

    def references(self, table: str) -> list[Reference]:
        """A pattern passes over what an earlier run wrote."""

        def is_output(file: Place, sheet: str | None = None) -> bool:
            return self._is_output(file, sheet) and not is_among(table, self._outputs)

        return resolve(table, self._workspace, self._job, is_output, is_output).references

    def files(self, name: str) -> list[Place]:
        """The files that an input stands for. Empty for a folder, or for what isn't there."""
        with suppress(DeskhandError):
            return [each.file for each in self.references(name)] if "*" in name else [self._workspace.file(name)]
        return []

    def parts(self, table: str) -> list[Part]:
        cache = TableCache(self._workspace.data_folder)
        parts = [Part(reference, cache.fetch(reference, self._job)) for reference in self.references(table)]
        return [part for part in parts if part.table.fields] or parts

    def ask(self, sql: str) -> Answer:
        passes_over = not any(is_among(table, self._outputs) for table in tables_in(sql))

        def is_output(file: Place, sheet: str | None = None) -> bool:
            return passes_over and self._is_output(file, sheet)

        return ask(sql, self._workspace, self._job, is_output=is_output, is_output_sheet=is_output)

    def common_columns(self, table: str) -> list[str]:
        first, *others = (_columns(part) for part in self.parts(table))
        return [name for key, name in first.items() if all(key in other for other in others)]

    def _is_output(self, file: Place, sheet: str | None) -> bool:
        return is_among(f"{file.name}#{sheet}" if sheet else file.name, self._outputs)


def check_columns(wanted: Mapping[str, Sequence[str]], tables: TableReader) -> dict[str, Spellings]:
    """Find the needed columns in every file of each table, since a query takes a missing one for empty cells."""
    spellings: dict[str, Spellings] = {}
    for table, needed in wanted.items():
        for part in (parts := tables.parts(table)):
            columns = _columns(part)
            if missing := [name for name in needed if heading_key(name) not in columns]:
                raise errors.ColumnGone(table=part, missing=some(missing), columns=some(columns.values(), 50))
        # Files that are read as one go by the first one's names.
        exact, alike = {field.name for field in parts[0].table.fields}, _columns(parts[0])
        spellings[table] = {name: name if name in exact else alike[heading_key(name)] for name in needed}
    return spellings


def _columns(part: Part) -> dict[str, str]:
    return {heading_key(field.name): field.name for field in part.table.fields}
