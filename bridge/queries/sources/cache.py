"""Tables that have been read once, kept in the data folder so that the next question need not read them again."""

import hashlib
import json
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from bridge import __version__
from bridge.cells.values import Kind
from bridge.disk import replacing
from bridge.job import Job
from bridge.passwords.unlocking import had_password, private_folder, unlocked
from bridge.queries import errors
from bridge.queries.sources.cached_table import CachedTable
from bridge.queries.sources.reference import Reference
from bridge.workspace.file_status import Stamps, check_present, stamp

MOST_BYTES = 2 * 10**9
KEPT_SECONDS = 7 * 86_400
_IN_USE_SECONDS = 3600  # Another process may be querying what was fetched this lately.


class TableCache:
    def __init__(self, data_folder: Path) -> None:
        self._folder = data_folder / "cache" / "tables"

    def fetch(self, reference: Reference, job: Job, kinds: Mapping[str, Kind] | None = None) -> CachedTable:
        """`kinds` overrides the kind of the columns that it names by their keys."""
        path = reference.file.path
        seen = stamp(path)
        how = (vars(reference) | {"file": path}, kinds or {})
        key = hashlib.sha256(ascii((__version__, seen, how)).encode()).hexdigest()[:32]
        folder = (had_password(unlocked(path)) and private_folder()) or self._folder
        csv, label = folder / f"{key}.csv", folder / f"{key}.json"
        with suppress(FileNotFoundError, ValidationError):
            stored = CachedTable.model_validate_json(label.read_bytes()).but(csv=csv)
            if csv.exists() and stored.calculated_on in (None, date.today()):
                label.touch()
                return stored

        check_present(path)
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(csv, private=True) as target:
            stored = _copy(reference, kinds or {}, csv, target, job)
            if stamp(path) != seen:
                raise errors.ChangedWhileRead(name=reference.file)
        with replacing(label.with_suffix(".source"), private=True) as target:
            target.write(json.dumps([str(path), seen]).encode())
        with replacing(label, private=True) as target:
            target.write(stored.model_dump_json().encode())
        return stored

    def tidy(self) -> None:
        """Drop the copies of files that are gone or changed, what has long been unused, and what exceeds the room."""
        tables: dict[str, list[tuple[float, int, Path]]] = {}
        for path in self._folder.glob("*"):
            with suppress(OSError):
                status = path.stat()
                tables.setdefault(path.stem, []).append((time.time() - status.st_mtime, status.st_size, path))
        held, now = 0, Stamps()
        for key, files in sorted(tables.items(), key=lambda table: min(table[1])):
            idle, held = min(files)[0], held + sum(length for _, length, _ in files)
            is_spare = idle > KEPT_SECONDS or (held > MOST_BYTES and idle > _IN_USE_SECONDS)
            if is_spare or self._is_outdated(key, idle, now):
                for *_, path in files:
                    with suppress(OSError):
                        path.unlink()

    def _is_outdated(self, key: str, idle: float, now: Stamps) -> bool:
        try:
            path, seen = json.loads((self._folder / f"{key}.source").read_bytes())
        except (OSError, ValueError):
            return idle > _IN_USE_SECONDS  # Nothing says whose it is, unless it is still being written.
        return now.of(Path(path)) != tuple(seen or ())


def _copy(reference: Reference, kinds: Mapping[str, Kind], csv: Path, target: BinaryIO, job: Job) -> CachedTable:
    if reference.as_cells:
        from bridge.queries.sources.cell_list import load_cells

        return load_cells(reference, csv, target, job)
    from bridge.queries.sources.csv_copy import load

    return load(reference, kinds, csv, target, job)
