"""What an edit reads besides the cells that it changes: other files, and the results of queries."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.cells.values import Cell
from bridge.job import Job
from bridge.queries.sources.reference import Options, Reference
from bridge.workbook.changes import SheetChanges
from bridge.workspace import kinds
from bridge.workspace.errors import SecretInput
from bridge.workspace.folder import Place, Workspace

if TYPE_CHECKING:
    from bridge.queries.answer import Answer, Purpose
    from bridge.queries.sources.view import Part


@dataclass(frozen=True)
class QueryResult:
    answer: "Answer"
    rows: list[list[Cell]]
    own_sources: list["Part"]
    """Those of its tables that are in the workbook which is edited."""

    @property
    def columns(self) -> list[str]:
        return self.answer.columns


class Inputs:
    def __init__(self, source: Place, job: Job) -> None:
        """`source` is the workbook that is edited."""
        self.source, self._job = source, job
        self.files: list[Place] = []
        self.answers: list[Answer] = []

    def file(self, name: str) -> Path:
        place = self.source.workspace.file(name)
        if kinds.is_secret(str(place)):
            raise SecretInput(name=place)
        self._remember(place)
        return place.path

    def query(self, sql: str, draft: Callable[[], Path | None]) -> QueryResult:
        """If the query names the edited workbook, it reads what `draft` gives, or without one, the file itself."""
        answer = self.select(sql, draft, {}, "cells")
        SheetChanges().check_room(answer.rows.total * len(answer.columns))
        self.answers.append(answer)
        if own := [part for part in answer.sources if str(part.reference.file) == str(self.source)]:
            self._remember(self.source)
        return QueryResult(answer, list(answer.as_found()), own)

    def reference(self, workbook: Path, sheet: str, options: str) -> Reference:
        """To a sheet of the edited workbook, as it stands in that file. `options` are as in a table's name."""
        given = Options(f"{sheet}?{options}", options)
        return given.with_rows(given.applied(Reference(_Draft(self.source.workspace, workbook, self.source), sheet)))

    def select(
        self, sql: str, draft: Callable[[], Path | None], tables: Mapping[str, Reference], purpose: "Purpose"
    ) -> "Answer":
        """Unlike a `query`, it is not shown to the user, as suits one that a step makes itself."""
        from bridge.queries.answer import ask

        answer = ask(sql, _WorkspaceWithDraft(self.source, draft), self._job, purpose, tables=tables)
        for place in answer.files:
            if not isinstance(place, _Draft):
                self._remember(place)
        return answer

    def _remember(self, place: Place) -> None:
        if place not in self.files:
            self.files.append(place)


@dataclass(frozen=True)
class _Draft(Place):
    """A temporary file that goes by the name of the workbook which it will replace."""

    original: Place

    def __str__(self) -> str:
        return str(self.original)


class _WorkspaceWithDraft(Workspace):
    def __init__(self, source: Place, draft: Callable[[], Path | None]) -> None:
        workspace = source.workspace
        super().__init__(workspace.root, workspace.data_folder, workspace.assistant_home)
        self._source, self._draft = source, draft

    def file(self, name: str) -> Place:
        place = self._source.workspace.file(name)
        path = self._draft() if place == self._source else None
        return _Draft(place.workspace, path, place) if path else place
