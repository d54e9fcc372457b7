"""Previewing a plan, and carrying it out as one change."""

from contextlib import closing
from functools import cached_property, partial
from pathlib import Path

from bridge.job import Job
from bridge.language import Text, well_formed
from bridge.protocol.views import PlanRow, PlanView
from bridge.workspace.actions import Action, Preview
from bridge.workspace.file_status import check_room
from bridge.workspace.journal.change import Change
from bridge.workspace.journal.edit import Edit
from bridge.workspace.organizing import wording
from bridge.workspace.organizing.contents import Member, OnDisk, Packed
from bridge.workspace.organizing.draft import Create, Draft, MakeFolder, Operation, Remove, Rename
from bridge.workspace.organizing.streams import Streams

_ORGANIZING = Text("Organizing files", "正在整理文件")


class Organize(Action[None]):
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._check_room()

    @property
    def displaced(self) -> list[Path]:
        return list(self._draft.deleted)

    @cached_property
    def view(self) -> PlanView:
        rows = self._draft.rows
        return PlanView(
            rows=[PlanRow(action=verb, before=well_formed(old), after=well_formed(new)) for verb, old, new in rows]
        )

    def preview(self) -> Preview:
        if not self._draft.operations:
            return Preview(
                Text("Look at these files?", "查看这些文件？"), Text("compare files", "比较文件"), is_change=False
            )
        title = Text("Carry out this plan?", "执行这个整理计划？")
        command, warnings = wording.command(self._draft.rows), wording.warnings(self._draft)
        notes = [] if self._draft.deleted else [wording.NOTHING_DELETED]
        return Preview(title, command, warnings, self.view, notes=notes, always_asks=True)

    def perform(self, job: Job, change: Change) -> None:
        if not (operations := self._draft.operations):
            return
        written = sum(operation.content.size for operation in operations if isinstance(operation, Create))
        total = written + sum(self._draft.deleted.values())
        with change.editing(job, _ORGANIZING, total or len(operations)) as edit, closing(Streams(job)) as streams:
            self._draft.preconditions.check()
            for operation in operations:
                job.check()
                self._apply(operation, edit, streams)
            if total:
                # Copying can take minutes, and a file that was saved meanwhile is not the one that was copied.
                self._draft.preconditions.check_files()

    def _apply(self, operation: Operation, edit: Edit, streams: Streams) -> None:
        match operation:
            case Rename(source, destination):
                edit.move(source, destination)
            case Create(name, OnDisk(path)):
                edit.copy(path, name, flush=path in self._draft.deleted)
            case Create(name, content):
                modified_ns = content.modified_ns if isinstance(content, Member) else None
                edit.write(name, partial(streams.write_to, content, advance=edit.advance), modified_ns)
            case MakeFolder(name):
                edit.make_folder(name)
            case Remove(name):
                edit.remove(name)

    def _check_room(self) -> None:
        """A new archive is not counted, since nobody knows its size until it is written."""
        contents = (operation.content for operation in self._draft.operations if isinstance(operation, Create))
        needed = sum(content.size for content in contents if not isinstance(content, Packed))
        check_room(self._draft.tree.workspace.root, needed)
