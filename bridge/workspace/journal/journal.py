"""A workspace's journal. It has one writer at a time, who first finishes whatever a crash left undone."""

import os
import sqlite3
import time
from collections.abc import Collection, Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from bridge.disk import replacing
from bridge.job import Job, Meter
from bridge.language import Text
from bridge.workspace.errors import NoSuchWorkspace
from bridge.workspace.folder import Workspace
from bridge.workspace.journal.attribution import BRIEF_NS, Attribution, Mentions, heartbeat
from bridge.workspace.journal.edit import Edit
from bridge.workspace.journal.executor import Executor, in_waves
from bridge.workspace.journal.identity import Identity
from bridge.workspace.journal.locator import Locator
from bridge.workspace.journal.records import Record, Records, Turn
from bridge.workspace.journal.scan import scan
from bridge.workspace.journal.snapshot import Snapshot
from bridge.workspace.journal.staging import Staging
from bridge.workspace.journal.steps import Step, Version
from bridge.workspace.journal.store import Store

if TYPE_CHECKING:
    from filelock import BaseFileLock

_KEPT_SECONDS = 30 * 86_400
_SNAPSHOT_SHARE = 0.8  # Of the quota, so that a large workspace leaves room for the tools' own changes.
_RESERVE, _RESERVE_BYTES = "reserve", 2 * 10**6
_HEARTBEAT = "heartbeat"
_WAITING = Text("Waiting for other work in this folder", "正在等待此文件夹中的其他操作")


class Journal:
    def __init__(self, workspace: Workspace, quota: int) -> None:
        self.workspace, self.quota = workspace, quota
        self._locator, self._identity = Locator(workspace), Identity.of(workspace.root)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "records" in vars(self):
            self.records.close()

    @property
    def exists(self) -> bool:
        """Whether the workspace has a journal. One that is only read never gets one."""
        if "folder" not in vars(self) and (found := self._locator.find()):
            self.folder = found
        return "folder" in vars(self)

    @cached_property
    def folder(self) -> Path:
        return self._locator.find_or_start()

    @cached_property
    def records(self) -> Records:
        return Records(self.folder)

    @cached_property
    def store(self) -> Store:
        # Named in the records, so that fresh ones never sweep away what damaged or newer ones refer to.
        return Store(self.folder / self.records.get("store"))

    @property
    def warnings(self) -> list[Text]:
        return self.records.warnings if "records" in vars(self) else []

    def recover(self) -> None:
        """Tidy up after a crash, unless the work belongs to a Deskhand that is still running."""
        # Any other failure is met again, and reported, by the next writer. Reading files should go on working.
        with suppress(OSError, sqlite3.Error):
            if self.exists and self.records.get("work"):
                with self._lock.acquire(blocking=False):
                    self._finish_work()

    @contextmanager
    def editing(
        self, turn: Turn, meter: Meter, unsaved: Set[Path] = frozenset(), reversing: Collection[int] | None = None
    ) -> Iterator[Edit]:
        """Plan in the block. When it ends, every step happens, or none.

        `reversing` has the items that an undo or a redo has dealt with, and is read once the block has ended.
        """
        staging = Staging()
        with self.writing(meter.job):
            self._begin_work({"turn": turn, "staging": staging.name})
            try:
                meter.advance(0)
                yield (edit := Edit(self.workspace.root, self.store, staging, meter.advance, unsaved))
                steps = self._perform(edit, meter)
                staging.clear()
                with self._closing_work():
                    if reversing is None:
                        self.records.add(turn, steps)
                    else:
                        self.records.add_reversal(reversing, steps)
            except BaseException:
                self.store.discard_unflushed()
                staging.clear()
                self._finish_work()
                raise
        meter.finish()

    def unsavable_by_snapshot(self, job: Job) -> dict[str, Text]:
        found, snapshot = scan(self.workspace, job), self._snapshot
        return {} if snapshot.is_current(found) else snapshot.survey(found).unsaved

    def take_snapshot(self, accepted: Collection[str], job: Job) -> None:
        with self.writing(job):
            if not self._snapshot.is_current(found := scan(self.workspace, job)):
                self._snapshot.take(found, accepted, job)

    @contextmanager
    def watching(self, turn: Turn, accepted: Collection[str], mentions: Mentions, job: Job) -> Iterator[None]:
        """Record whatever happens to the workspace during the block, however that ends."""
        with self.writing(job):
            begun_ns = time.time_ns()
            self.take_snapshot(accepted, job)
            if time.time_ns() - begun_ns > BRIEF_NS:  # What the user saved meanwhile must not pass for the command's.
                self.take_snapshot(accepted, job)
            # A command that fills the disk must leave room to record what it did.
            with replacing(self.folder / _RESERVE) as reserve:
                reserve.write(os.urandom(_RESERVE_BYTES))
            self._begin_work({"turn": turn, "mentions": mentions, "begun_ns": time.time_ns()})
            try:
                with heartbeat(self.folder / _HEARTBEAT):
                    yield
            finally:
                self._finish_work(ended_ns=time.time_ns())

    def room_for(self, needed: int, job: Job) -> int:
        """The bytes left in the quota. To fit `needed`, changes over a month old that deleted nothing are forgotten."""
        if self.store.used_bytes() + needed > self.quota:
            with self.writing(job):
                self._snapshot.sweep()
                for record in map(self.records.record, reversed(self.records.ids())):
                    if record.made > time.time() - _KEPT_SECONDS or self.store.used_bytes() + needed <= self.quota:
                        break
                    if not _holds_a_deleted_file(record):
                        self.forget(record.id, job)
        return self.quota - self.store.used_bytes()

    def forget(self, change_id: int, job: Job) -> None:
        with self.writing(job):
            self.records.forget(change_id)
            self._snapshot.sweep()

    @contextmanager
    def writing(self, job: Job) -> Iterator[None]:
        lock = self._lock
        is_nested = lock.is_locked
        while not _acquire(lock):
            job.progress(_WAITING, 0, 1)
        try:
            if not is_nested:
                if self._was_renamed():
                    raise NoSuchWorkspace(path=self.workspace.root)
                self._finish_work()
            yield
        finally:
            lock.release()

    def _perform(self, edit: Edit, meter: Meter) -> list[Step]:
        waves, executor = in_waves(edit.operations), Executor(self.workspace.root)
        steps = [[step for operation in wave for step in operation.steps] for wave in waves]
        self.store.flush()
        for number, wave in enumerate(waves):
            with self.records.transaction():
                if number == 0:
                    self.records.set("waves", steps)
                self.records.set("wave", number)
            for operation in wave:
                meter.advance(1)
                executor.perform(operation.step, operation.staged.location if operation.staged else "")
        return [step for wave in steps for step in wave]

    def _was_renamed(self) -> bool:
        """Whether the workspace was renamed while it was open. Another folder may have its name by now."""
        then, now = self._identity, Identity.of(self.workspace.root)
        return then is None or now is None or (then.inode != now.inode and then.created_ns != now.created_ns)

    def _begin_work(self, work: dict[str, object]) -> None:
        self._locator.note(self.folder, is_changing=True)
        self.records.set("work", work)

    def _finish_work(self, ended_ns: int | None = None) -> None:
        """A command's effects are recorded as they are found. An edit that did not reach its end is taken back."""
        if (work := self.records.get("work")) and not self._was_renamed():
            steps = self._take_back(work) if "staging" in work else self._effects(work, ended_ns)
            with self._closing_work():
                self.records.add(Turn(*work["turn"]), steps)

    def _effects(self, work: dict[str, Any], ended_ns: int | None) -> Sequence[Step]:
        """The steps that a command made. Without `ended_ns` Deskhand died during it, and the heartbeat tells when."""
        (self.folder / _RESERVE).unlink(missing_ok=True)
        crashed_ns = None
        if ended_ns is None:
            last_beat = Version.at(str(self.folder / _HEARTBEAT))
            ended_ns = crashed_ns = last_beat.modified_ns if last_beat else 0
        mentions = Mentions(*work.get("mentions", ()))
        lasted_ns = ended_ns - work.get("begun_ns", 0)
        return Attribution(self.workspace.root, mentions, lasted_ns, crashed_ns).marked(self._snapshot.changes())

    def _take_back(self, work: dict[str, Any]) -> Sequence[Step]:
        """Roll back an unfinished edit, and return the steps that could not be rolled back."""
        staging, executor = Staging(work["staging"]), Executor(self.workspace.root)
        staging.clear_under(self.workspace.root)
        waves, standing = self.records.get("waves") or [], [Step.parse(step) for step in work.get("standing", [])]
        for number in range(self.records.get("wave") if waves else -1, -1, -1):
            standing += executor.take_back([Step.parse(step) for step in waves[number]], self.store, staging)
            staging.clear()
            with self.records.transaction():
                self.records.set("work", work | {"standing": standing})
                self.records.set("wave", number - 1)
        return standing[::-1]

    @contextmanager
    def _closing_work(self) -> Iterator[None]:
        with self.records.transaction():
            yield
            self.records.set("work", None)
            self.records.set("waves", None)
        self._locator.note(self.folder, is_changing=False)

    @cached_property
    def _snapshot(self) -> Snapshot:
        return Snapshot(self.workspace, self.records, self.store, int(self.quota * _SNAPSHOT_SHARE))

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self.folder / "writer.lock", thread_local=False)


def _acquire(lock: "BaseFileLock") -> bool:
    try:
        lock.acquire(timeout=0.1)
    except TimeoutError:
        return False
    return True


def _holds_a_deleted_file(record: Record) -> bool:
    steps = (step for item in record.items for _, step in item.steps_to_reverse())
    return any(step.before and step.before.kind == "file" and step.after is None for step in steps)
