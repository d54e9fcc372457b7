"""What a document's path means: one file, or with placeholders a file for each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from bridge.cells.values import Cell
from bridge.export.destination import distinct_names, legal_name
from bridge.mail_merge import errors
from bridge.word.templates.placeholders import PLACEHOLDER
from bridge.workspace.folder import Place, Workspace, comparison_key

Cells = Callable[[str], Cell]


@dataclass(frozen=True)
class FileNames:
    pattern: str
    workspace: Workspace
    template: Place | None

    @classmethod
    def parse(cls, path: str, workspace: Workspace, template: Place | None) -> Self:
        if not path.lower().endswith((".docx", ".pdf")):
            raise errors.NotDocx(name=path)
        return cls(path, workspace, template)

    @property
    def placeholders(self) -> list[str]:
        return PLACEHOLDER.findall(self.pattern)

    @property
    def file(self) -> Place:
        return self._checked(self.pattern)

    def files_for(self, records: Sequence[Cells]) -> tuple[list[Place], int]:
        """A file for each, and how many had to be numbered."""
        names = list(distinct_names(partial(self._filled, record) for record in records))
        numbered = sum(name != self._filled(record, "") for name, record in zip(names, records, strict=True))
        return list(map(self._checked, names)), numbered

    def _filled(self, record: Cells, mark: str) -> str:
        """The mark follows the last value, so that namesakes in {class}/{name}.docx stay in their class's folder."""
        pieces = PLACEHOLDER.split(self.pattern)
        pieces[1::2] = [legal_name(record(name)) for name in pieces[1::2]]
        return "".join([*pieces[:-1], mark, pieces[-1]])

    def _checked(self, name: str) -> Place:
        file = self.workspace.new_file(name)
        if self.template and comparison_key(file.name) == comparison_key(self.template.name):
            raise errors.OverTheTemplate(name=file)
        return file
