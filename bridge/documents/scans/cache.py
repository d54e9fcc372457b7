"""Pages that have been recognized, kept by what their file holds, so that a copy or a new name costs nothing."""

import hashlib
import os
import zlib
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache, cached_property
from itertools import islice
from typing import Any

from pydantic import TypeAdapter

from bridge.disk import digest_of
from bridge.documents.store import Store, may_be_kept, path_of
from bridge.ocr.result import Recognition
from bridge.workspace.file_status import is_in_the_cloud, stamp
from bridge.workspace.folder import Place, Workspace
from bridge.workspace.listing import visible_files

MOST_BYTES = 500 * 10**6
KEPT_DAYS = 180  # Longer than other documents, since a folder of scans takes hours.
_NAME = "scans"
_MOST_IN_MEMORY = 20  # Files.
_MOST_LOOKED_AT = 50_000
_TABLES = """
CREATE TABLE IF NOT EXISTS contents (digest TEXT PRIMARY KEY, size INTEGER, day INTEGER, bytes INTEGER);
CREATE INDEX IF NOT EXISTS sizes ON contents (size);
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, version TEXT, digest TEXT);
CREATE TABLE IF NOT EXISTS pages (
    digest TEXT REFERENCES contents ON DELETE CASCADE, page INTEGER, recognition BLOB, PRIMARY KEY (digest, page)
)"""
_TIDY = """
DELETE FROM contents WHERE day < ? OR digest IN (
    SELECT digest FROM (SELECT digest, sum(bytes) OVER (ORDER BY day DESC, rowid DESC) AS held FROM contents)
    WHERE held > ?
)"""
_ORPHANS = "FROM contents WHERE digest NOT IN (SELECT digest FROM files)"
_IN_MEMORY: dict[tuple[object, str], dict[int, Recognition]] = {}


class RecognizedPages:
    """Those of one file. A secret or locked file's are held in memory only, so that reading on still works."""

    def __init__(self, file: Place) -> None:
        self._file, self._version = file, str(stamp(file.path))

    @cached_property
    def by_number(self) -> dict[int, Recognition]:
        if not may_be_kept(self._file):
            pages = _IN_MEMORY.setdefault((self._file.path, self._version), {})
            for oldest in list(_IN_MEMORY)[:-_MOST_IN_MEMORY]:
                _IN_MEMORY.pop(oldest, None)
            return pages
        pages = {}
        for number, packed in self._select("page, recognition"):
            with suppress(zlib.error, ValueError):
                pages[number] = _adapter().validate_json(zlib.decompress(packed))
        return pages

    def numbers(self) -> set[int]:
        """Without unpacking the pages."""
        return {number for (number,) in self._select("page")} if may_be_kept(self._file) else set(self.by_number)

    def keep(self, number: int, recognition: Recognition) -> None:
        """Unless the file has changed since it was opened."""
        self.by_number[number] = recognition
        if may_be_kept(self._file):
            with closing(_opened(self._file.workspace)) as store:
                if digest := self._digest(store):
                    _insert(store, digest, self._file.path.stat().st_size, {number: recognition})

    def _select(self, columns: str) -> list[Any]:
        with closing(_opened(self._file.workspace)) as store:
            # The size spares a search the hashing of every photo in a folder.
            if not store.run("SELECT 1 FROM contents WHERE size = ?", self._file.path.stat().st_size):
                return []
            digest = self._digest(store)
            store.run("UPDATE contents SET day = ?1 WHERE digest = ?2 AND day != ?1", store.today, digest)
            return store.run(f"SELECT {columns} FROM pages WHERE digest = ?", digest)

    def _digest(self, store: Store) -> str | None:
        path = os.fsencode(self._file.path)
        known = store.run("SELECT digest FROM files WHERE path = ? AND version = ?", path, self._version)
        digest: str = known[0][0] if known else digest_of(self._file.path)
        if str(stamp(self._file.path)) != self._version:
            return None
        if not known:
            store.run("REPLACE INTO files VALUES (?, ?, ?)", path, self._version, digest)
        return digest


def keep_for_new_file(content: bytes, pages: dict[int, Recognition], sources: Sequence[Place]) -> None:
    """Which is made from the `sources`, and shows their pages."""
    if all(map(may_be_kept, sources)):
        with closing(_opened(sources[0].workspace)) as store:
            _insert(store, hashlib.sha256(content).hexdigest(), len(content), pages)


def drop_pages_of_lost_files(workspace: Workspace) -> None:
    """A file that has only been renamed or moved within the workspace is found again first."""
    if not path_of(workspace, _NAME).exists():
        return
    with closing(_opened(workspace)) as store:
        store.drop_outdated()
        if sizes := {size for (size,) in store.run(f"SELECT size {_ORPHANS}")}:
            for path in islice(visible_files(workspace), _MOST_LOOKED_AT):
                with suppress(OSError):
                    if path.stat().st_size in sizes and not is_in_the_cloud(path):
                        RecognizedPages(Place(workspace, path)).numbers()
            store.run(f"DELETE {_ORPHANS}")


def _opened(workspace: Workspace) -> Store:
    return Store(workspace, _NAME, _TABLES)


def _insert(store: Store, digest: str, size: int, pages: dict[int, Recognition]) -> None:
    store.run("BEGIN")
    store.run("INSERT OR IGNORE INTO contents VALUES (?, ?, ?, 0)", digest, size, store.today)
    for number, recognition in pages.items():
        packed = zlib.compress(_adapter().dump_json(recognition))
        store.run("REPLACE INTO pages VALUES (?, ?, ?)", digest, number, packed)
        store.run("UPDATE contents SET day = ?, bytes = bytes + ? WHERE digest = ?", store.today, len(packed), digest)
    store.run(_TIDY, store.today - KEPT_DAYS, MOST_BYTES)
    store.run("COMMIT")


@cache
def _adapter() -> TypeAdapter[Recognition]:
    return TypeAdapter(Recognition)
