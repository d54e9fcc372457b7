"""Writing a file so that a crash or a full disk leaves either the old one or the new one."""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

SHARING_RETRIES = 10


def scratch_name() -> str:
    return f".deskhand-{secrets.token_hex(6)}.tmp"


def is_scratch(name: str) -> bool:
    return name.startswith(".deskhand-") and name.endswith(".tmp")


def timestamp() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once the block has ended well."""
    scratch, mode = path.with_name(scratch_name()), 0o600 if private else 0o666
    try:
        with open(scratch, "x+b", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if path.exists() and not private:
                with suppress(OSError):  # Shares and USB drives often keep no permissions.
                    shutil.copymode(path, scratch)
            yield file
            file.flush()
            os.fsync(file.fileno())
        replace(scratch, path)
    except OSError as error:
        if error.filename in (None, scratch, str(scratch)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            scratch.unlink()


def replace(source: Path, target: Path) -> None:
    # On Windows a virus scanner or an indexer holds a fresh file for a moment.
    for _ in range(SHARING_RETRIES if sys.platform == "win32" else 0):
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(0.05)
        else:
            return
    source.replace(target)
