"""A folder for whatever must not outlast a call. Its lock shows a later start whether its process still lives."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    from filelock import FileLock

    parent.mkdir(mode=0o700, exist_ok=True)
    folder = parent / secrets.token_hex(6)
    try:
        with FileLock(folder.with_suffix(".lock"), thread_local=False):
            folder.mkdir(mode=0o700)
            yield folder
    finally:
        _remove(folder)


def remove_abandoned(parent: Path) -> None:
    """What a crash has left."""
    for folder in {path.with_suffix("") for path in parent.glob("*")}:
        from filelock import FileLock

        with suppress(OSError):  # Its Timeout is one: the folder is in use.
            with FileLock(folder.with_suffix(".lock"), timeout=0):
                shutil.rmtree(folder, ignore_errors=True)
            _remove(folder)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()
