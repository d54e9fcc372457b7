"""Documents that have been read once, kept in the data folder so that the next question need not read them again."""

import json
import os
import zlib
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import astuple, replace
from functools import lru_cache
from typing import Any, Self

from bridge import __version__
from bridge.documents.matching import Sought, haystack_of
from bridge.documents.reading import read_document
from bridge.documents.scans.cache import RecognizedPages, drop_pages_of_lost_files
from bridge.documents.scans.pages import EVERY_PAGE
from bridge.documents.store import Store, may_be_kept
from bridge.job import Job
from bridge.language import Text
from bridge.passages.document import Document, Location, Passage
from bridge.workspace.file_status import stamp
from bridge.workspace.folder import Place, Workspace

MOST_BYTES = 10**9
KEPT_DAYS = 30
_LAYOUT = 6  # Of a packed document. One that was packed otherwise is read again.
_VERSION = f"{__version__} {_LAYOUT} "
_TABLES = """
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, version TEXT, day INTEGER, bytes INTEGER);
CREATE TABLE IF NOT EXISTS texts (
    path BLOB PRIMARY KEY REFERENCES files ON DELETE CASCADE, scans BLOB, folded TEXT, document BLOB
)"""
_TIDY = """
DELETE FROM files WHERE day < ? OR path IN (
    SELECT path FROM (SELECT path, sum(bytes) OVER (ORDER BY day DESC, rowid DESC) AS held FROM files) WHERE held > ?
)"""


class DocumentCache:
    """Whatever goes wrong with the store, the file itself is read instead. No secret or locked file is kept."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def __enter__(self) -> Self:
        self._store = Store(self._workspace, "documents", _TABLES)
        return self

    def __exit__(self, *_: object) -> None:
        self._store.run(_TIDY, self._store.today - KEPT_DAYS, MOST_BYTES)
        self._store.close()

    def read(self, file: Place, job: Job, recognizing: Container[int] = EVERY_PAGE) -> Document:
        kept = self.kept(file)
        if kept and not any(page in recognizing for page in kept.scans) and not _is_behind(kept, file):
            return kept
        return self.keep(file, lambda: read_document(file, job, recognizing))

    def kept(self, file: Place) -> Document | None:
        for (packed,) in self._select(file, _version(file), "document"):
            with suppress(zlib.error):
                return _unpacked(packed)
        return None

    def keep(self, file: Place, read: Callable[[], Document]) -> Document:
        """Unless the file changes while it is read."""
        version, document = _version(file), read()
        if may_be_kept(file) and _version(file) == version:
            self._insert(file, version, document)
        return document

    def find_in_kept(self, file: Place, sought: Sought) -> tuple[bool, Document] | None:
        """Whether it holds the words, and the document without its passages. None if it must be read to tell."""
        columns = "instr(folded, ?3), instr(folded, ?4), scans"
        for exactly, loosely, stored in self._select(file, _version(file), columns, sought.exact, sought.loose):
            if not _is_behind(outline := _outline(stored), file):
                return bool(loosely if outline.recognized else exactly), outline
        return None

    def drop_outdated(self) -> None:
        """The text of each file that has since been deleted, moved or changed, in whichever workspace."""
        self._store.drop_outdated(_VERSION)
        drop_pages_of_lost_files(self._workspace)

    def _select(self, file: Place, version: str, columns: str, *values: str) -> list[Any]:
        path = os.fsencode(file.path)
        query = f"SELECT day, {columns} FROM files JOIN texts USING (path) WHERE path = ?1 AND version = ?2"
        rows = self._store.run(query, path, version, *values)
        if rows and rows[0][0] != self._store.today:
            self._store.run("UPDATE files SET day = ? WHERE path = ?", self._store.today, path)
        return [row[1:] for row in rows]

    def _insert(self, file: Place, version: str, document: Document) -> None:
        path, text, packed = os.fsencode(file.path), haystack_of(document).text, _packed(document)
        outline = _packed(replace(document, passages=[], line_ends=[], changes=[]))
        self._store.run("BEGIN")
        self._store.run("DELETE FROM files WHERE path = ?", path)
        self._store.run(
            "INSERT INTO files VALUES (?, ?, ?, ?)", path, version, self._store.today, len(text.encode()) + len(packed)
        )
        self._store.run("INSERT INTO texts VALUES (?, ?, ?, ?)", path, outline, text, packed)
        self._store.run("COMMIT")


def _version(file: Place) -> str:
    return f"{_VERSION}{stamp(file.path)}"


def _is_behind(document: Document, file: Place) -> bool:
    """Whether more of its scans have been recognized since, in a copy of it or by a call that was stopped."""
    return bool(document.scans) and not RecognizedPages(file).numbers().isdisjoint(document.scans)


def _packed(document: Document) -> bytes:
    return zlib.compress(json.dumps(vars(document), ensure_ascii=False, default=astuple).encode(), 1)


def _unpacked(packed: bytes) -> Document:
    fields = json.loads(zlib.decompress(packed))
    passages = [Passage(text, Location(*location), level) for text, location, level in fields.pop("passages")]
    return Document(passages, [Text(*each) for each in fields.pop("notes")], **fields)


_outline = lru_cache(maxsize=64)(_unpacked)  # Most files have the same, empty one.
