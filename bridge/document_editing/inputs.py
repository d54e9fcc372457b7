"""What one call reads besides the files that it changes: pictures, other documents, and the results of queries."""

from pathlib import Path
from typing import TYPE_CHECKING

from bridge.job import Job
from bridge.workspace.folder import Place, Workspace
from bridge.workspace.named_files import readable

if TYPE_CHECKING:
    from bridge.queries.answer import Answer, Purpose


class Inputs:
    def __init__(self, workspace: Workspace, job: Job) -> None:
        self.workspace, self.job = workspace, job
        self._files: dict[Place, None] = {}
        self._answers: dict[tuple[str, Purpose], Answer] = {}

    @property
    def files(self) -> list[Place]:
        return list(dict.fromkeys([*self._files, *(file for answer in self.answers for file in answer.files)]))

    @property
    def answers(self) -> list["Answer"]:
        return list(self._answers.values())

    def file(self, name: str) -> Path:
        place = readable(self.workspace.file(name))
        self._files[place] = None
        return place.path

    def query(self, sql: str, purpose: "Purpose" = "write") -> "Answer":
        """It runs once, however many files are changed."""
        from bridge.queries.answer import ask

        if (sql, purpose) not in self._answers:
            self._answers[sql, purpose] = ask(sql, self.workspace, self.job, purpose)
        return self._answers[sql, purpose]
