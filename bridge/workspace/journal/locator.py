"""Finding a workspace's journal among all of them, wherever the workspace has gone since."""

import json
import posixpath
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from bridge.audit import AuditLog
from bridge.workspace.folder import Workspace, key_of
from bridge.workspace.journal.identity import Identity, spread
from bridge.workspace.journal.last_seen import LastSeen
from bridge.workspace.journal.steps import Step, Version

_SAMPLE_AGE_NS = 3600 * 10**9


class Locator:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._all = workspace, workspace.data_folder / "undo"

    def find(self) -> Path | None:
        root, identity, others = self._workspace.root, Identity.of(self._workspace.root), []
        for journal, seen in self._journals():
            if seen.is_certainly(identity):
                return self._claim(journal, seen, identity)
            others.append((journal, seen))
        others.sort(key=lambda each: (each[1].key == self._workspace.key, each[1].time_ns), reverse=True)
        for journal, seen in others:
            if seen.is_probably(root, journal) and not seen.is_elsewhere(root, journal):
                return self._claim(journal, seen, identity)
        return None

    def find_or_start(self) -> Path:
        from filelock import FileLock

        for folder in (self._all, locks := self._workspace.data_folder / "locks"):
            folder.mkdir(mode=0o700, exist_ok=True)
        # Two Deskhands that meet a folder at once must come to the same journal.
        with FileLock(locks / "undo.lock"):
            if journal := self.find():
                return journal
            if (journal := self._all / self._workspace.key).exists():
                journal = journal.with_name(f"{journal.name}-{secrets.token_hex(4)}")
            journal.mkdir(mode=0o700)
            LastSeen.now(self._workspace, journal).write(journal)
            return journal

    def note(self, journal: Path, *, is_changing: bool) -> None:
        """Record how the workspace looks, around each change, so that it can be recognised on another drive."""
        with suppress(OSError):  # A full disk must not stop an undo. The earlier note still serves.
            replace(LastSeen.now(self._workspace, journal), is_changing=is_changing).write(journal)

    def _claim(self, journal: Path, seen: LastSeen, identity: Identity | None) -> Path:
        is_as_noted = (seen.key, seen.identity) == (self._workspace.key, identity)
        if not is_as_noted or time.time_ns() - seen.time_ns > _SAMPLE_AGE_NS:
            former = None if seen.former_identity == identity else seen.former_identity
            if not seen.is_certainly(identity):
                former = former or seen.identity
            now = replace(LastSeen.now(self._workspace, journal), former_identity=former, is_changing=seen.is_changing)
            with suppress(OSError):
                now.write(journal)
        return journal

    def _journals(self) -> Iterator[tuple[Path, LastSeen]]:
        """The one that began at this path comes first, and is usually the only one read."""
        journals = [path for path in self._all.iterdir() if path.is_dir()] if self._all.is_dir() else []
        for journal in sorted(journals, key=lambda path: not path.name.startswith(self._workspace.key)):
            if seen := LastSeen.read(journal) or self._migrated(journal):
                yield journal, seen

    def _migrated(self, journal: Path) -> LastSeen | None:
        """An early journal is named after its workspace's path, and its steps tell which files were left there."""
        if not (database := journal / "journal.sqlite3").exists():
            return None
        key = journal.name.partition("-")[0]
        seen = LastSeen(key, self._logged_paths.get(key), time.time_ns(), {})
        # If it is damaged, the user is told so when its workspace is opened.
        with suppress(sqlite3.Error, ValueError, TypeError):
            if database.stat().st_size:  # SQLite would take an empty one for new, and delete its log.
                seen = _with_what_was_left(seen, database)
        with suppress(OSError):
            seen.write(journal)
        return seen

    @cached_property
    def _logged_paths(self) -> dict[str, str]:
        return {key_of(Path(path)): path for path in AuditLog(self._workspace.data_folder / "audit").workspaces()}


def _with_what_was_left(seen: LastSeen, database: Path) -> LastSeen:
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA query_only = ON")
        state = {name: json.loads(value) for name, value in connection.execute("SELECT name, value FROM state")}
        steps = [Step.parse(json.loads(data)) for (data,) in connection.execute("SELECT data FROM steps ORDER BY id")]
        [latest] = connection.execute("SELECT max(max(made, last_undone)) FROM changes").fetchone()
    snapshot = state["snapshot"][0] if state.get("snapshot") else {}
    left: dict[str, Version | None] = {name: Version(*version) for name, (_, version) in snapshot.items()}
    for step in steps:
        left[step.source], left[step.target] = None, step.after
    left |= {step.source: step.before for wave in state.get("waves") or [] for step in map(Step.parse, wave)}
    files = [(name, (one.size, one.modified_ns)) for name, one in left.items() if one and one.kind == "file"]
    return replace(
        seen,
        sample=dict(spread(files)),
        time_ns=int(latest * 10**9) if latest else seen.time_ns,
        last_touched=posixpath.dirname(steps[-1].target) or "." if steps else None,
        is_changing=bool(state.get("work")),
    )
