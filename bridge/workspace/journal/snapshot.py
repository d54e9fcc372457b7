"""A command says nothing of what it will touch. So everything is saved before it runs, and compared afterwards."""

import time
from collections.abc import Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

from bridge.disk import digest_of
from bridge.errors import DeskhandError
from bridge.job import Job, Meter
from bridge.language import Text
from bridge.workspace.file_status import check_present, is_in_the_cloud
from bridge.workspace.folder import Workspace
from bridge.workspace.journal.edit import MOST_HASHED_BYTES
from bridge.workspace.journal.errors import NotSaved
from bridge.workspace.journal.permissions import with_owner_access
from bridge.workspace.journal.records import Records
from bridge.workspace.journal.scan import Scan, Stamp, scan, steps_between
from bridge.workspace.journal.steps import Step, Version
from bridge.workspace.journal.store import Store

Entries = dict[str, tuple[Stamp, Version]]

# A disk's clock may tick as slowly as this, so a file that is any newer could change again and keep its stamp.
_SETTLING_NS = 2 * 10**9
_SAVING = Text("Saving the workspace for undo", "正在备份工作文件夹，以便撤销")
_NO_ROOM = Text("The undo store has no room. The settings can enlarge it.", "撤销空间不足，可在设置中调大。")
_UNREADABLE = Text("Some can't be read, or are open in another program.", "有的无法读取，或正被其他程序打开。")
_IN_THE_CLOUD = Text("Some are kept only in the cloud.", "有的只存放在云端。")


@dataclass
class Survey:
    entries: Entries = field(default_factory=dict)
    to_save: list[str] = field(default_factory=list)
    unsaved: dict[str, Text] = field(default_factory=dict)  # With the reason.


class Snapshot:
    def __init__(self, workspace: Workspace, records: Records, store: Store, quota: int) -> None:
        self._workspace, self._records, self._store, self._quota = workspace, records, store, quota

    def is_current(self, found: Scan) -> bool:
        """Whether everything is saved and nothing has changed, which is the usual case and needs no more reading."""
        return not found.closed and self._records.get("fingerprint") == self._fingerprint(found)

    def survey(self, found: Scan) -> Survey:
        """What is left to save. The smallest files come first, so that as many as possible fit."""
        known, survey = self._load()[0], Survey(unsaved=dict.fromkeys(found.closed, _UNREADABLE))
        # Of files that kept their size and time. Some are read again to be sure, but they need no more room.
        copies = {
            name: one.content for name, (old, one) in known.items() if found.stamps.get(name, ())[1:3] == old[1:3]
        }
        used = self._store.used_bytes(only={*self._records.digests(), *filter(None, copies.values())})
        room = min(self._quota - used, self._store.free_bytes() // 2)
        for name, stamp in sorted(found.stamps.items(), key=lambda entry: entry[1][1]):
            if name in known and known[name][0] == stamp and self._store.can_restore(known[name][1]):
                survey.entries[name] = known[name]
            elif version := Version.at(str(path := self._workspace.root / name)):
                survey.entries[name] = stamp, version
                if version.kind != "file":
                    continue
                needed = 0 if copies.get(name) else version.size
                if reason := _NO_ROOM if needed > max(room, 0) else _obstacle(path):
                    survey.unsaved[name] = reason
                else:
                    survey.to_save.append(name)
                    room -= needed
        return survey

    def take(self, found: Scan, accepted: Collection[str], job: Job) -> None:
        """Save all but the `accepted` names. What was saved before a Stop counts towards the next time."""
        survey, settled = self.survey(found), time.time_ns() - _SETTLING_NS
        entries = survey.entries
        if not_accepted := survey.unsaved.keys() - set(accepted):
            raise NotSaved(name=min(not_accepted))
        meter = Meter(job, _SAVING, sum(entries[name][1].size for name in survey.to_save))
        self._records.set("fingerprint", None)
        try:
            for name in survey.to_save:
                (mode, size, modified, changed, inode), version = entries[name]
                with suppress(FileNotFoundError):
                    saved = self._store.save(self._workspace.root / name, version, meter.advance)
                    entries[name] = (mode, size, modified, changed if changed < settled else 0, inode), saved
        finally:
            self._store.flush()
            self._records.set("snapshot", [entries, found.closed])
        self.sweep()
        if not survey.unsaved and all(entries[name][0][3] for name in survey.to_save):
            self._records.set("fingerprint", self._fingerprint(found))

    def changes(self) -> list[Step]:
        found = scan(self._workspace, Job())
        if self.is_current(found):
            return []
        known, closed = self._load()
        with ExitStack() as stack:
            true_modes: dict[str, int] = {}
            while newly_closed := {name.rstrip("/") for name in found.closed if name not in closed} - true_modes.keys():
                if not (opened := stack.enter_context(with_owner_access(self._workspace.root, newly_closed))):
                    break
                true_modes |= opened
                found = scan(self._workspace, Job())
            return self._compare(known, found, (*closed, *found.closed), true_modes)

    def _compare(self, known: Entries, found: Scan, hidden: tuple[str, ...], true_modes: dict[str, int]) -> list[Step]:
        names = {name for name in known.keys() | found.stamps.keys() if not name.startswith(hidden)}
        gone = {stamp[4]: name for name, (stamp, _) in known.items() if name in names and name not in found.stamps}
        before = {name: known[name][1] for name in names & known.keys()}
        after, moved = {}, {}
        for name in names & found.stamps.keys():
            stamp = found.stamps[name]
            inode = stamp[4]
            moved_from = gone.get(inode) if inode else None
            origin = name if name in known else moved_from
            earlier = known.get(origin or "")
            if version := earlier[1] if earlier and earlier[0] == stamp else self._version(name, earlier):
                after[name] = version._replace(mode=true_modes.get(name, version.mode))
                if origin and origin != name and before[origin] == version:
                    moved[name] = gone.pop(inode)
        return steps_between(_without_special_files(before), _without_special_files(after), moved)

    def sweep(self) -> None:
        """Delete the saved contents that neither the snapshot nor any change needs."""
        needed = {version.content for _, version in self._load()[0].values() if version.content}
        self._store.keep_only(needed.union(self._records.digests()))

    def _fingerprint(self, found: Scan) -> str:
        return f"{found.fingerprint()} {self._store.modified_ns()}"  # A virus scanner may have taken a copy away.

    def _version(self, name: str, earlier: tuple[Stamp, Version] | None) -> Version | None:
        version = Version.at(str(path := self._workspace.root / name))
        if version is None or version.kind != "file" or (earlier and earlier[1] == version):
            return version
        may_be_same = earlier is not None and earlier[1].content is not None and earlier[1].size == version.size
        if may_be_same or version.size <= MOST_HASHED_BYTES:
            with suppress(OSError):
                return version if is_in_the_cloud(path) else version._replace(content=digest_of(path))
        return version

    def _load(self) -> tuple[Entries, list[str]]:
        entries, closed = self._records.get("snapshot") or ({}, [])
        return {name: (tuple(stamp), Version(*version)) for name, (stamp, version) in entries.items()}, closed


def _without_special_files(versions: dict[str, Version]) -> dict[str, Version]:
    return {name: version for name, version in versions.items() if version.kind != "special"}


def _obstacle(path: Path) -> Text | None:
    try:
        if is_in_the_cloud(path):  # Reading it would download it.
            return _IN_THE_CLOUD
        check_present(path)
    except DeskhandError:
        return _IN_THE_CLOUD
    except OSError:
        return _UNREADABLE
    return None
