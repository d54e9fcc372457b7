"""One call's edits: of one file, of every file that a pattern names, or of a copy for each row of a query.

All are made in memory before the user is asked, so that the card can show the redline.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import BinaryIO

from bridge.document_editing import errors
from bridge.document_editing.combining import can_combine, combined
from bridge.document_editing.edit import QueryRow, Report, Task
from bridge.document_editing.inputs import Inputs
from bridge.document_editing.run import edited
from bridge.document_editing.steps.base import DocumentStep
from bridge.errors import DeskhandError, explain
from bridge.language import Text
from bridge.notes import Note, Phrase, failure_of, joined, note
from bridge.passwords.unlocking import unlocked
from bridge.word import limits
from bridge.word.limits import Limit
from bridge.workspace.file_status import stamp
from bridge.workspace.folder import Place
from bridge.workspace.kinds import DOCUMENTS, EDITABLE_DOCUMENTS
from bridge.workspace.named_files import files_named, names_many, readable

_MEGABYTES = Limit(1000, Text("MB of documents in one call", "MB/每次处理的文档"))
_EDITING = Text("Changing the documents", "正在修改文档")
_REASONS_GIVEN = 3


@dataclass(frozen=True)
class Target:
    source: Place
    file: Place
    record: QueryRow | None = None


@dataclass(frozen=True)
class Edited:
    target: Target
    content: bytes
    report: Report
    source_stamp: object
    """From before the source was read, so that a change to it meanwhile is noticed."""

    @property
    def is_in_place(self) -> bool:
        return self.target.file == self.target.source

    def write_to(self, file: BinaryIO) -> None:
        file.write(self.content)


class Batch:
    def __init__(self, path: str, save_as: str | None, sql: str | None, inputs: Inputs) -> None:
        self._inputs, self._workspace = inputs, inputs.workspace
        self._records = self._records_of(sql) if sql else []
        self.is_of_many_files = names_many(path, self._workspace)
        self.targets = self._of_files(path, save_as) if self.is_of_many_files else self._of_one(path, save_as)
        _MEGABYTES.check(sum(target.source.path.stat().st_size for target in self.targets) / 10**6)
        self.edited: list[Edited] = []
        self.skipped: dict[Place, Phrase] = {}

    def run(self, steps: Sequence[DocumentStep], track_changes: bool | None, author: str | None = None) -> None:
        """Of many files, one that can't be changed is skipped. Copies of one form are all made, or none."""
        if not steps:
            raise errors.NothingToEdit
        first = self.targets[0]
        are_combined = len(self._records) > 1 and first.file == self.targets[-1].file
        if are_combined and (first.file == first.source or not can_combine(first.source, steps)):
            column, suffix = self._records[0].records.columns[0], first.source.path.suffix
            raise errors.NeedsFileNames(rows=len(self._records), column=column, suffix=suffix)
        self._edit_each(steps, track_changes, author)
        if not self.edited:
            raise errors.NoFileEdited(files=len(self.targets), reasons=joined(self.reasons()[:_REASONS_GIVEN]))
        if are_combined:
            self.edited = [self._in_one_file(self.edited)]
        self._leave_out_unchanged()

    def reasons(self) -> list[Phrase]:
        return [failure_of(file, why) for file, why in self.skipped.items()]

    def notes_on_records(self) -> list[Note]:
        return self._records[0].records.notes(self._records[0].used) if self._records else []

    def _edit_each(self, steps: Sequence[DocumentStep], track_changes: bool | None, author: str | None) -> None:
        for done, target in enumerate(self.targets):
            if len(self.targets) > 1:
                self._inputs.job.progress_as_share(_EDITING, done / len(self.targets))
            try:
                self.edited.append(self._edit(target, steps, track_changes, author))
            except (DeskhandError, OSError) as error:
                if not self.is_of_many_files or len(self.targets) == 1:
                    raise
                self.skipped[target.source] = explain(error).wording

    def _leave_out_unchanged(self) -> None:
        """So that they keep their dates, and are not counted as edited. One stays if all are, for its notes."""
        same = {each.target.file for each in self.edited if each.report.is_unchanged and each.is_in_place}
        self.edited = [each for each in self.edited if each.target.file not in same] or self.edited[:1]

    def _edit(
        self, target: Target, steps: Sequence[DocumentStep], track_changes: bool | None, author: str | None
    ) -> Edited:
        source = readable(target.source)
        if source.path.suffix.lower() not in EDITABLE_DOCUMENTS:
            raise errors.NotADocument(name=source)
        seen = stamp(source.path)
        task = Task(str(source), unlocked(source.path).read_bytes(), self._inputs, target.record, track_changes, author)
        return Edited(target, *edited(task, steps), seen)

    def _in_one_file(self, copies: Sequence[Edited]) -> Edited:
        en, zh = "The file has {copies:,} copies, each on new pages.", "文件中共有 {copies:,} 份，每份另起一页。"
        report = Report(notes=[note("combined", en, zh, copies=len(copies))])
        for copy in copies:
            report.changes += copy.report.changes
            report.notes += copy.report.notes
            report.reasons_to_ask += copy.report.reasons_to_ask
        content = combined(copies[0].target.source, [copy.content for copy in copies], self._inputs.job)
        return Edited(copies[0].target, content, report, copies[0].source_stamp)

    def _records_of(self, sql: str) -> list[QueryRow]:
        from bridge.mail_merge.records import Records

        records, used = Records(self._inputs.query(sql)), dict[str, None]()
        if not records.rows:
            raise errors.NoRecords
        limits.DOCUMENTS.check(len(records.rows))
        return [QueryRow(records, row, used) for row in records.rows]

    def _of_one(self, path: str, save_as: str | None) -> list[Target]:
        source = self._workspace.file(path)
        ending = source.path.suffix.lower()
        if ending not in EDITABLE_DOCUMENTS:
            raise errors.NotADocument(name=source)
        if save_as and not save_as.lower().endswith(ending):
            raise errors.WrongKindOfCopy(name=source, suffix=ending)
        if self._records:
            return self._of_records(source, save_as)
        return [Target(source, self._workspace.new_file(save_as or str(source)))]

    def _of_records(self, source: Place, save_as: str | None) -> list[Target]:
        from bridge.mail_merge.file_names import FileNames

        names, records = FileNames(save_as or "", self._workspace, source), self._records[0].records
        if names.placeholders:
            records.check_has(names.placeholders)
            files, _ = names.files_for([partial(records.cell, row) for row in records.rows])
        else:
            files = [self._workspace.new_file(save_as or str(source))] * len(records.rows)
        return [Target(source, file, record) for file, record in zip(files, self._records, strict=True)]

    def _of_files(self, path: str, folder: str | None) -> list[Target]:
        if len(self._records) > 1:
            raise errors.ManyFilesAndRecords(rows=len(self._records))
        if folder and PurePath(folder).suffix.lower() in EDITABLE_DOCUMENTS:
            raise errors.NeedsAFolder(name=folder)
        sources = files_named([path], self._workspace, _is_a_document)
        top = os.path.commonpath([source.address.parent for source in sources])
        names = (f"{folder}/{each.address.relative_to(top).as_posix()}" if folder else str(each) for each in sources)
        record = next(iter(self._records), None)
        return [Target(each, self._workspace.new_file(name), record) for each, name in zip(sources, names, strict=True)]


def _is_a_document(file: Place) -> bool:
    """One in an older format counts, so that the user hears that it was skipped. Office keeps a small file named ~$…
    beside each that it has open."""
    return file.path.suffix.lower() in DOCUMENTS | EDITABLE_DOCUMENTS and not file.path.name.startswith("~$")
