"""A workspace's changes in the user's terms: files, not steps."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Literal

from bridge.audit import AuditLog
from bridge.job import Job
from bridge.language import Text, count, first_few, some, well_formed
from bridge.protocol.changes import ChangedFile, ChangeSummary, Difference, HistoryPage
from bridge.protocol.entries import FilesChanged
from bridge.workspace.journal import errors, undoing
from bridge.workspace.journal.change import Change
from bridge.workspace.journal.journal import Journal
from bridge.workspace.journal.records import Item, Record

_NOTES_SHOWN = 20


class History:
    def __init__(self, journal: Journal, audit: AuditLog) -> None:
        self.journal, self.audit = journal, audit
        journal.recover()

    def begin(self, turn_id: str, title: str) -> Change:
        """Start a turn's change, which enters the history with its first step. A retried turn continues it."""
        return Change(self.journal, turn_id, title)

    def entry_for(self, turn_id: str) -> FilesChanged | None:
        change = self.of_turn(turn_id, most_files=0)
        return FilesChanged(turn_id=turn_id, summary=change.summary) if change else None

    def page(self, most: int, most_files: int) -> HistoryPage:
        changes = list(islice(self._summaries(self.journal.records.ids(), most_files), most + 1))
        return HistoryPage(
            changes=changes[:most],
            has_more=len(changes) > most,
            used_bytes=self.journal.store.used_bytes(),
            quota_bytes=self.journal.quota,
            warnings=self.journal.warnings,
        )

    def of_turn(self, turn_id: str, most_files: int | None = None) -> ChangeSummary | None:
        change_id = self.journal.records.id_of(turn_id) if self.journal.exists else None
        return next(self._summaries([change_id], most_files), None) if change_id else None

    def summary(self, change_id: int, most_files: int | None = None) -> ChangeSummary:
        if summary := next(self._summaries([change_id], most_files), None):
            return summary
        raise errors.NoSuchChange(id=change_id)

    def next_to_undo(self) -> int:
        """The latest change to undo. One that can't be undone is not skipped, or the user would undo the wrong one."""
        for record in map(self.journal.records.record, self.journal.records.ids()):
            items = _worth_listing(record)
            is_untried = bool(items) and not any(item.is_undone or item.obstacle for item in items)
            if is_untried or any(self._is_worth_trying(item) for item in items if not item.is_undone):
                return record.id
        raise errors.NothingToUndo

    def next_to_redo(self) -> int:
        for record in map(self.journal.records.record, self.journal.records.ids(last_undone_first=True)):
            if any(self._is_worth_trying(item) for item in _worth_listing(record) if item.is_undone):
                return record.id
        raise errors.NothingToRedo

    def reverse(
        self, change_id: int, file_ids: Collection[int] | None, *, undo: bool, job: Job, everything: bool = False
    ) -> list[Text]:
        """Undo or redo, and return what the user should know.

        `everything` also undoes the later changes that are in the way, and files that may be the user's. Those are
        otherwise undone only where `file_ids` names them.
        """
        with self.journal.writing(job):
            notes = []
            if undo and everything:
                for later in self._in_the_way(change_id, file_ids):
                    notes += self.reverse(later, None, undo=True, job=job)
            self.audit.record("undo" if undo else "redo", change=change_id)
            spares = file_ids is None and not everything
            notes += undoing.reverse(self.journal, change_id, file_ids, undo=undo, job=job, spares_doubtful=spares)
        return first_few(notes, _NOTES_SHOWN)

    def forget(self, change_id: int, job: Job) -> None:
        self.journal.forget(self.journal.records.record(change_id).id, job)
        self.audit.record("forget", change=change_id)  # Afterwards, so that it works on a full disk.

    def differences(self, change_id: int, file_ids: Collection[int]) -> dict[int, Difference]:
        from bridge.changes.difference import difference

        items = self.journal.records.record(change_id).items
        return {item.id: difference(self.journal, item) for item in items if item.id in file_ids}

    def _is_worth_trying(self, item: Item) -> bool:
        return undoing.can_reverse(self.journal, item) and not undoing.is_still_blocked(self.journal, item)

    def _in_the_way(self, change_id: int, file_ids: Collection[int] | None) -> list[int]:
        """The later changes that built on this one's files, directly or through each other. Newest first."""
        items = self.journal.records.record(change_id).items
        standing = [item for item in items if not item.is_undone and (file_ids is None or item.id in file_ids)]
        pending, found = [(change_id, standing)], set[int]()
        while pending:
            for later in set(undoing.later_changes(self.journal, *pending.pop()).values()) - found:
                found.add(later)
                pending.append(
                    (later, [item for item in self.journal.records.record(later).items if not item.is_undone])
                )
        return sorted(found, reverse=True)

    def _summaries(self, change_ids: Sequence[int], most_files: int | None) -> Iterator[ChangeSummary]:
        for record in map(self.journal.records.record, change_ids):
            if files := [self._file(item) for item in _worth_listing(record)]:
                blocked = (item.obstacle for item in record.items if undoing.is_still_blocked(self.journal, item))
                undo_first = {obstacle.later_change for obstacle in blocked if obstacle and obstacle.later_change}
                yield _summary(record, files, sorted(undo_first), most_files)

    def _file(self, item: Item) -> ChangedFile:
        action = _action_of(item)
        path = well_formed(item.last.target if item.after else item.first.source)
        return ChangedFile(
            id=item.id,
            action=action,
            path=f"{path}/" if item.is_folder else path,
            moved_from=well_formed(item.first.source) if action == "moved" else None,
            is_undone=item.is_undone,
            is_lost=not undoing.can_reverse(self.journal, item),
            may_be_yours=item.may_be_users,
        )


def _action_of(item: Item) -> Literal["created", "changed", "moved", "deleted"]:
    if not item.before:
        return "created"
    if not item.after:
        return "deleted"
    return "changed" if item.first.source == item.last.target else "moved"


def _state_of(files: Sequence[ChangedFile]) -> Literal["done", "partly_undone", "undone"]:
    if all(file.is_undone for file in files):
        return "undone"
    return "partly_undone" if any(file.is_undone for file in files) else "done"


def _worth_listing(record: Record) -> list[Item]:
    """The items, except those made and removed within the turn, and folders whose files are listed."""
    items = [item for item in record.items if item.before != item.after or item.first.source != item.last.target]
    items = [item for item in items if item.before or item.after]
    names = {name for item in items for name in (item.first.source, item.last.target)}
    parents = {name.rpartition("/")[0] for name in names}
    shown = (item for item in items if not (item.is_folder and item.first.source in parents))
    return sorted(shown, key=lambda item: item.last.target.casefold())


def _summary(record: Record, files: list[ChangedFile], undo_first: list[int], most_files: int | None) -> ChangeSummary:
    lost = some(file.path for file in files if file.is_lost)
    problem = Text(
        f"{lost.en} can't be brought back: no copy was saved, or it is damaged.",
        f"{lost.zh} 没有备份或备份已损坏，因此无法恢复。",
    )
    return ChangeSummary(
        id=record.id,
        title=record.title,
        made=record.made,
        summary=Text(f"{count(len(files), 'file')} changed", f"改动了 {len(files):,} 个文件"),
        state=_state_of(files),
        can_undo=any(not (file.is_undone or file.is_lost) for file in files),
        can_redo=any(file.is_undone and not file.is_lost for file in files),
        undo_first=undo_first,
        has_doubtful_files=any(file.may_be_yours and not (file.is_undone or file.is_lost) for file in files),
        problem=problem if lost.en else None,
        files=files[:most_files],
        total_files=len(files),
    )
