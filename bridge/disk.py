"""Writing a file so that a crash or a full disk leaves either the old one or the new one."""

import hashlib
import os
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_SHARING_RETRIES = 10
# These vouch for the old contents, so writing to the file itself would have voided them too.
_TIED_TO_CONTENTS = ("security.capability", "security.ima", "security.evm")


def scratch_name() -> str:
    return f".deskhand-{secrets.token_hex(6)}.tmp"


def is_scratch(name: str) -> bool:
    return name.startswith(".deskhand-") and name.endswith(".tmp")


def digest_of(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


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
        if path.is_file() and not private:
            replace_keeping_attributes(scratch, path)
        else:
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
    for _ in range(_SHARING_RETRIES if sys.platform == "win32" else 0):
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(0.05)
        else:
            return
    source.replace(target)


def replace_keeping_attributes(staged: Path, path: Path) -> None:
    """Move `staged` over `path`, keeping the old file's owner and attributes, but not its mode or time."""
    if sys.platform == "win32":
        _replace_on_windows(staged, path)
    else:
        copy_attributes(path, staged)
        replace(staged, path)


def copy_attributes(source: Path, target: Path) -> None:
    """Copy owner and attributes where allowed: only an administrator can change an owner, and many drives keep none."""
    if sys.platform == "win32":
        return
    theirs, mode = source.stat(), stat.S_IMODE(target.stat().st_mode)
    with suppress(OSError):
        target.chmod(mode | stat.S_IWUSR)  # Attributes can be set only on a writable file.
    if sys.platform == "linux":
        _copy_extended_attributes(source, target)
    elif sys.platform == "darwin":
        import ctypes

        access_list, extended_attributes = 1, 4
        ctypes.CDLL(None).copyfile(bytes(source), bytes(target), None, access_list | extended_attributes)
    for owner, group in ((-1, theirs.st_gid), (theirs.st_uid, -1)):
        with suppress(OSError):
            os.chown(target, owner, group)
    with suppress(OSError):
        target.chmod(mode)


if sys.platform == "linux":

    def _copy_extended_attributes(source: Path, target: Path) -> None:
        """These include the access control list."""
        with suppress(OSError):
            os.removexattr(target, "system.posix_acl_access")  # What it inherited might let more people in.
        with suppress(OSError):
            for name in set(os.listxattr(source)).difference(_TIED_TO_CONTENTS):
                with suppress(OSError):
                    os.setxattr(target, name, os.getxattr(source, name))


if sys.platform == "win32":

    def _replace_on_windows(staged: Path, path: Path) -> None:
        """ReplaceFileW keeps the access list, named streams, encryption and the time created."""
        import ctypes

        kernel, backup = ctypes.WinDLL("kernel32", use_last_error=True), staged.with_name(scratch_name())
        ignore_merge_errors, held_for_a_moment = 2, (5, 32, 1175, 1176, 1177)
        mode = staged.stat().st_mode
        staged.chmod(stat.S_IWRITE)
        for _ in range(_SHARING_RETRIES):
            # Without a backup name, a failure halfway would leave neither file at `path`.
            if kernel.ReplaceFileW(str(path), str(staged), str(backup), ignore_merge_errors, None, None):
                break
            error = ctypes.get_last_error()
            if backup.exists() and not path.exists():
                backup.rename(path)
            if error in held_for_a_moment:
                time.sleep(0.05)
        else:
            # Some shares lack it. If the file is in use, this says so.
            replace(staged, path)
        with suppress(OSError):
            path.chmod(mode)
        with suppress(OSError):
            backup.unlink()
