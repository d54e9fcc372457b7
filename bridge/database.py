"""Opening an SQLite file. One that is damaged or newer is kept and reported, never reset."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from bridge.disk import timestamp
from bridge.language import Text

_HEADER_BYTES = 100
_DAMAGE = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR)


def open_database(path: Path, migrations: Sequence[str], name: Text) -> tuple[sqlite3.Connection, list[Text]]:
    """Open and migrate the file. Returns the connection, and warnings for the user."""
    if _version_of(path, len(migrations)) == len(migrations):
        return _connect(path), []
    from filelock import FileLock

    # Another Deskhand may have started at the same moment, and its new, empty file would look damaged.
    with FileLock(path.with_suffix(".lock")):
        return _prepare(path, migrations, name)


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=10, check_same_thread=False, isolation_level=None)
    connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
    return connection


def _prepare(path: Path, migrations: Sequence[str], name: Text) -> tuple[sqlite3.Connection, list[Text]]:
    warnings = []
    version = _version_of(path, len(migrations))
    if version is not None and version > len(migrations):
        # Left where it is, so that the newer Deskhand finds it again.
        warnings.append(
            Text(
                f"{name.en} in {path} was saved by a newer Deskhand and is untouched. Update to see it.",
                f"{path} 中的{name.zh}由更新版本的 Deskhand 保存，未作任何改动。请升级后查看。",
            )
        )
        path = path.with_stem(f"{path.stem}-v{len(migrations)}")
        version = _version_of(path, len(migrations))
    if version is None:
        aside = _set_aside(path)
        warnings.append(
            Text(
                f"{name.en} was damaged and is kept as {aside}. A fresh one has begun.",
                f"{name.zh}已损坏，已保留为 {aside}。此后的内容将存入新文件。",
            )
        )
    connection = _connect(path)
    connection.execute("PRAGMA journal_mode = WAL")
    _migrate(connection, path, migrations, version or 0)
    return connection, warnings


def _version_of(path: Path, latest: int) -> int | None:
    """The schema version: 0 for a missing file, and None for a damaged one."""
    if not path.exists():
        return 0
    if path.stat().st_size < _HEADER_BYTES:  # SQLite would take it for new, and delete its log.
        return None
    try:
        with closing(sqlite3.connect(path, timeout=10)) as connection:
            version: int = connection.execute("PRAGMA user_version").fetchone()[0]
            is_sound = version > latest or connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    except UnicodeDecodeError:  # SQLite's complaint quotes the damaged bytes.
        return None
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in _DAMAGE:
            return None
        raise
    return version if is_sound else None


def _set_aside(path: Path) -> Path:
    aside = path.with_name(f"{path.stem}.damaged-{timestamp()}{path.suffix}")
    for ending in ("", "-wal", "-shm"):
        if (part := Path(f"{path}{ending}")).exists():
            part.rename(f"{aside}{ending}")
    return aside


def _migrate(connection: sqlite3.Connection, path: Path, migrations: Sequence[str], version: int) -> None:
    if version == len(migrations):
        return
    if version:
        with closing(sqlite3.connect(path.with_name(f"{path.stem}.before-v{version + 1}{path.suffix}"))) as backup:
            connection.backup(backup)
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for script in migrations[version:]:
            for statement in script.split(";"):
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(migrations)}")
