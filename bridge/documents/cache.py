"""Documents that have been read once, kept in the data folder so that the next question need not read them again."""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any, Self

from bridge import __version__
from bridge.documents.matching import Haystack
from bridge.documents.reading import read_document
from bridge.job import Job
from bridge.language import Text
from bridge.passages.document import Document, Location, Passage
from bridge.passwords.unlocking import had_password
from bridge.workspace.file_status import Stamp, Stamps, stamp
from bridge.workspace.folder import Place, Workspace
from bridge.workspace.kinds import is_secret

MOST_BYTES = 10**9
KEPT_DAYS = 30
_LAYOUT = 3  # Of a packed document. One that was packed otherwise is read again.
_SETUP = """
PRAGMA auto_vacuum = FULL; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, version TEXT, day INTEGER, bytes INTEGER);
CREATE TABLE IF NOT EXISTS texts (
    path BLOB PRIMARY KEY REFERENCES files ON DELETE CASCADE, scans TEXT, folded TEXT, document BLOB
);
PRAGMA foreign_keys = ON;
"""
_TIDY = """
DELETE FROM files WHERE day < ? OR path IN (
    SELECT path FROM (SELECT path, sum(bytes) OVER (ORDER BY day DESC, rowid DESC) AS held FROM files) WHERE held > ?
)"""


class DocumentCache:
    """Whatever goes wrong with the store, the file itself is read instead. No secret or locked file is kept."""

    def __init__(self, workspace: Workspace) -> None:
        self._path = workspace.data_folder / "cache" / "documents.sqlite3"
        self._today = int(time.time() // 86_400)
        self._store: sqlite3.Connection | None = None
        self._is_damaged = False

    def __enter__(self) -> Self:
        with suppress(OSError, sqlite3.Error):
            self._path.parent.mkdir(exist_ok=True)
            self._path.touch(mode=0o600)
            self._store = sqlite3.connect(self._path, timeout=2, isolation_level=None)
        for statement in _SETUP.split(";"):
            self._run(statement)
        return self

    def __exit__(self, *_: object) -> None:
        self._run(_TIDY, self._today - KEPT_DAYS, MOST_BYTES)
        if self._store:
            self._store.close()
        if self._is_damaged:
            with suppress(OSError):
                self._path.unlink()

    def read(self, file: Place, job: Job) -> Document:
        return self.kept(file) or self.keep(file, lambda: read_document(file, job))

    def kept(self, file: Place) -> Document | None:
        for (packed,) in self._select(file, _version(file), "document"):
            with suppress(zlib.error):
                return _unpacked(packed)
        return None

    def keep(self, file: Place, read: Callable[[], Document]) -> Document:
        """Unless the file changes while it is read."""
        version, document = _version(file), read()
        if not (is_secret(str(file)) or had_password(file.path)) and _version(file) == version:
            self._insert(file, version, document)
        return document

    def find_in_kept(self, file: Place, needle: str) -> tuple[bool, list[int]] | None:
        """Whether it holds the folded `needle`, and which of its pages are scans. None if it must be read to tell."""
        for holds, scans in self._select(file, _version(file), "instr(folded, ?3), scans", needle):
            return bool(holds), json.loads(scans)
        return None

    def drop_outdated(self) -> None:
        """The text of each file that has since been deleted, moved or changed, in whichever workspace."""
        now, kept = Stamps(), self._run("SELECT path, version FROM files")
        self._run("BEGIN")
        for stored, version in kept:
            path = Path(os.fsdecode(stored))
            if version != _version_of(now.of(path)) or is_secret(path.name):
                self._run("DELETE FROM files WHERE path = ?", stored)
        self._run("COMMIT")

    def _select(self, file: Place, version: str, columns: str, *values: str) -> list[Any]:
        path = os.fsencode(file.path)
        query = f"SELECT day, {columns} FROM files JOIN texts USING (path) WHERE path = ?1 AND version = ?2"
        rows = self._run(query, path, version, *values)
        if rows and rows[0][0] != self._today:
            self._run("UPDATE files SET day = ? WHERE path = ?", self._today, path)
        return [row[1:] for row in rows]

    def _insert(self, file: Place, version: str, document: Document) -> None:
        path, text = os.fsencode(file.path), Haystack(passage.text for passage in document.in_reading_order).text
        packed = zlib.compress(json.dumps(vars(document), ensure_ascii=False, default=astuple).encode(), 1)
        self._run("BEGIN")
        self._run("DELETE FROM files WHERE path = ?", path)
        self._run("INSERT INTO files VALUES (?, ?, ?, ?)", path, version, self._today, len(text.encode()) + len(packed))
        self._run("INSERT INTO texts VALUES (?, ?, ?, ?)", path, json.dumps(document.scans), text, packed)
        self._run("COMMIT")

    def _run(self, statement: str, *values: object) -> list[Any]:
        """After one failure the store is left alone, which also takes back a half-made entry."""
        if self._store:
            try:
                return self._store.execute(statement, values).fetchall()
            except sqlite3.Error as error:
                self._is_damaged = getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY
                self._store.close()
                self._store = None
        return []


def _version(file: Place) -> str:
    return _version_of(stamp(file.path))


def _version_of(seen: Stamp | None) -> str:
    return f"{__version__} {_LAYOUT} {seen}"


def _unpacked(packed: bytes) -> Document:
    fields = json.loads(zlib.decompress(packed))
    passages = [Passage(text, Location(*location), level) for text, location, level in fields.pop("passages")]
    return Document(passages, [Text(*each) for each in fields.pop("notes")], **fields)
