"""The edit of one file, whatever its kind: what its steps are given, and what they report."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, BinaryIO

from bridge.cells.values import Cell
from bridge.document_editing.inputs import Inputs
from bridge.documents.comparison.revisions import Change, Revision
from bridge.language import Language, Text
from bridge.notes import Note
from bridge.passages.document import Location

if TYPE_CHECKING:
    from bridge.mail_merge.records import Records

USUAL_PAGE_NUMBER = Text("Page {page} of {pages}", "第 {page} 页 共 {pages} 页")

# Stricter than a template's, since a contract's own words may hold single braces.
_PLACEHOLDER = re.compile(r"\{\{\s*([^{}\n]{1,80}?)\s*\}\}")


@dataclass(frozen=True)
class QueryRow:
    """One row of the call's query, for the {{column}} in the steps' texts."""

    records: "Records"
    row: Sequence[Cell]
    used: dict[str, None]
    """The names that were asked for, of this row or another."""

    def filled(self, text: str, language: Language) -> str:
        if new := [name for name in _PLACEHOLDER.findall(text) if name not in self.used]:
            self.records.check_has(new)
            self.records.check_capitals(new)
            self.used.update(dict.fromkeys(new))
        values = self.records.values(self.row, language)
        return _PLACEHOLDER.sub(lambda found: values(found[1]), text)


@dataclass(frozen=True)
class Task:
    """One file to change."""

    name: str
    content: bytes
    inputs: Inputs
    record: QueryRow | None = None
    track_changes: bool | None = None
    """None leaves it to the document's own setting."""
    author: str | None = None
    """Of tracked changes and comments."""


@dataclass
class Report:
    changes: list[Revision] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    reasons_to_ask: list[Text] = field(default_factory=list)
    is_unchanged: bool = False
    """Whether the steps are known to have left the file as it was."""


class Edit(ABC):
    """A subclass opens one kind of file, and refuses one that is signed, protected or needs a password."""

    def __init__(self, task: Task) -> None:
        self.name, self.inputs, self.job = task.name, task.inputs, task.inputs.job
        self.report, self._record = Report(), task.record

    @property
    @abstractmethod
    def language(self) -> Language:
        """Of the file's text. It decides how a date is written."""

    @abstractmethod
    def save(self, target: BinaryIO) -> None:
        """And read it back. The target is readable too."""

    @property
    def columns(self) -> Sequence[str]:
        """Those of the call's query, if it has one."""
        return self._record.records.columns if self._record else ()

    def filled(self, text: str) -> str:
        """With the record's value for each {{column}}. A value is plain text, so markup must be parsed first."""
        return self._record.filled(text, self.language) if self._record and "{{" in text else text

    def changed(self, place: Location | None, before: str, after: str) -> None:
        """For the redline: a whole paragraph, row or field. An empty side means that it was added or removed."""
        if before != after:
            change: Change = "changed" if before and after else "added" if after else "removed"
            self.report.changes.append(Revision(change, before, after, now_at=place))

    def note(self, told: Note) -> None:
        self.report.notes.append(told)

    def ask_first(self, reason: Text) -> None:
        """The user must approve before anything is saved."""
        self.report.reasons_to_ask.append(reason)
