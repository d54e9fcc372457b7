"""What the caches of documents and of scans share: a database that may fail, and the rule on what is kept."""

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from bridge.passwords.unlocking import had_password
from bridge.workspace.file_status import Stamps
from bridge.workspace.folder import Place, Workspace
from bridge.workspace.kinds import is_secret

_SETUP = "PRAGMA auto_vacuum = FULL; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;"


class Store:
    """After one failure it is left alone, which also takes back a half-made entry. A damaged one is deleted."""

    def __init__(self, workspace: Workspace, name: str, tables: str) -> None:
        self.today = int(time.time() // 86_400)
        self._path = path_of(workspace, name)
        self._connection: sqlite3.Connection | None = None
        self._is_damaged = False
        with suppress(OSError, sqlite3.Error):
            self._path.parent.mkdir(exist_ok=True)
            self._path.touch(mode=0o600)
            self._connection = sqlite3.connect(self._path, timeout=2, isolation_level=None)
        for statement in (_SETUP + tables).split(";"):
            self.run(statement)

    def run(self, statement: str, *values: object) -> list[Any]:
        if self._connection:
            try:
                return self._connection.execute(statement, values).fetchall()
            except sqlite3.Error as error:
                self._is_damaged = getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY
                self._connection.close()
                self._connection = None
        return []

    def drop_outdated(self, prefix: str = "") -> None:
        """The rows of `files` that have since been deleted, moved or changed. A version is `prefix` and a stamp."""
        now, kept = Stamps(), self.run("SELECT path, version FROM files")
        self.run("BEGIN")
        for stored, version in kept:
            path = Path(os.fsdecode(stored))
            if version != f"{prefix}{now.of(path)}" or is_secret(path.name):
                self.run("DELETE FROM files WHERE path = ?", stored)
        self.run("COMMIT")

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        if self._is_damaged:
            with suppress(OSError):
                self._path.unlink()


def path_of(workspace: Workspace, name: str) -> Path:
    return workspace.data_folder / "cache" / f"{name}.sqlite3"


def may_be_kept(file: Place) -> bool:
    return not (is_secret(str(file)) or had_password(file.path))
