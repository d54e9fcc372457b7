"""A file is changed by putting another in its place, which has to take over its owner, permissions and attributes."""

import ctypes
import os
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path

from bridge.disk import SHARING_RETRIES, replace

# These vouch for the old contents, so writing to the file itself would have voided them too.
_TIED_TO_CONTENTS = ("security.capability", "security.ima", "security.evm")


def replace_keeping_attributes(staged: Path, path: Path) -> None:
    """Of two ordinary files. The permission bits and the time are those of `staged`."""
    if sys.platform == "win32":
        _replace_on_windows(staged, path)
    else:
        copy_attributes(path, staged)
        replace(staged, path)


def copy_attributes(source: Path, target: Path) -> None:
    """As far as this user may: only an administrator can give a file away, and many drives keep none of this."""
    if sys.platform == "win32":
        return
    theirs, mode = source.stat(), stat.S_IMODE(target.stat().st_mode)
    with suppress(OSError):
        target.chmod(mode | stat.S_IWUSR)  # Attributes can be set only on a writable file.
    if sys.platform == "linux":
        _copy_extended_attributes(source, target)
    elif sys.platform == "darwin":
        access_list, extended_attributes = 1, 4
        ctypes.CDLL(None).copyfile(bytes(source), bytes(target), None, access_list | extended_attributes)
    for owner, group in ((-1, theirs.st_gid), (theirs.st_uid, -1)):
        with suppress(OSError):
            os.chown(target, owner, group)
    with suppress(OSError):
        target.chmod(mode)


if sys.platform == "linux":

    def _copy_extended_attributes(source: Path, target: Path) -> None:
        """An access list is one of them."""
        with suppress(OSError):
            os.removexattr(target, "system.posix_acl_access")  # What it inherited might let more people in.
        with suppress(OSError):
            for name in set(os.listxattr(source)).difference(_TIED_TO_CONTENTS):
                with suppress(OSError):
                    os.setxattr(target, name, os.getxattr(source, name))


if sys.platform == "win32":

    def _replace_on_windows(staged: Path, path: Path) -> None:
        """ReplaceFileW keeps the access list, named streams, encryption and the time created."""
        kernel, backup = ctypes.WinDLL("kernel32", use_last_error=True), staged.with_suffix(".replaced")
        ignore_merge_errors, held_for_a_moment = 2, (5, 32, 1175, 1176, 1177)
        mode = staged.stat().st_mode
        staged.chmod(stat.S_IWRITE)
        for _ in range(SHARING_RETRIES):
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
