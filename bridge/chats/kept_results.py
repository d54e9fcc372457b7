"""The rows of results that are too long for their entry, kept in the data folder with a folder for each chat."""

import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bridge.protocol.entries import new_id

MOST_BYTES = 10**9


class KeptResults:
    def __init__(self, data_folder: Path, chat_id: str) -> None:
        self._folder = data_folder / "results" / chat_id

    def keep(self, write: Callable[[Path], None], name: str = "") -> str | None:
        """Return the result's name. With no room for its rows there is none, and the answer still stands."""
        path = self._path(new_id())
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            write(path)
            if path.stat().st_size <= MOST_BYTES:
                kept = path.replace(self._path(name)) if name else path
                self._make_room()
                return kept.stem
        except OSError:
            logging.getLogger(__name__).exception("A result's rows could not be kept")
        with suppress(OSError):
            path.unlink()
        return None

    def has(self, name: str) -> bool:
        return self._path(name).exists()

    def use(self, name: str) -> Path:
        """The file, which now counts as lately used. Raises OSError if it is gone."""
        os.utime(path := self._path(name))
        return path

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.parquet"

    def _make_room(self) -> None:
        """Those of any chat that were looked at least lately go first."""
        files = []
        for path in self._folder.parent.glob("*/*.parquet"):
            with suppress(OSError):
                files.append((path.stat(), path))
        held = 0
        for status, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
            if (held := held + status.st_size) > MOST_BYTES:
                with suppress(OSError):
                    path.unlink()
