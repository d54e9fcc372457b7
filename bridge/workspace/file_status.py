"""What a path is on disk, and whether it may be changed just now."""

import errno
import os
import shutil
import stat
import sys
from pathlib import Path

from bridge.errors import FileInUse
from bridge.workspace import errors, kinds

Stamp = tuple[int, int, int, int]


def stamp(path: Path) -> Stamp | None:
    """Differs once the file has been changed or replaced; None where there is no file."""
    try:
        status = path.lstat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Stamps:
    """Stamps many files. A missing folder is checked only once, since an unreachable share is slow to fail."""

    def __init__(self) -> None:
        self._folders: dict[Path, bool] = {}

    def of(self, path: Path) -> Stamp | None:
        try:
            return stamp(path) if self._is_there(path.parent) else None
        except OSError:
            return None

    def _is_there(self, folder: Path) -> bool:
        if folder not in self._folders:
            is_reached = folder.parent == folder or self._is_there(folder.parent)
            self._folders[folder] = is_reached and os.path.isdir(folder)  # noqa: PTH112 (Path.is_dir may raise)
        return self._folders[folder]


def is_link(path: Path) -> bool:
    """A symbolic link, or a Windows junction, which Python before 3.12 takes for a folder."""
    return path.is_symlink() or (path.exists() and is_link_status(path.lstat()))


def is_link_status(status: os.stat_result) -> bool:
    junction = 0xA0000003
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == junction


def is_folder(path: Path) -> bool:
    return path.is_dir() and not is_link(path)


def is_in_the_cloud(path: Path) -> bool:
    """Whether OneDrive or iCloud has left only a placeholder."""
    status, offline_or_recalled, dataless = path.lstat(), 0x441000, 0x40000000
    return bool(
        getattr(status, "st_file_attributes", 0) & offline_or_recalled or getattr(status, "st_flags", 0) & dataless
    )


def check_present(path: Path) -> None:
    """A cloud placeholder reports its full size and may read as empty."""
    if path.is_file() and (expected := path.stat().st_size):
        with path.open("rb") as file:
            if not file.read(1):
                raise errors.IncompleteRead(path=path.name, got=0, expected=expected)


def check_writable(path: Path) -> None:
    """Replacing by rename would walk past a file's read-only mark."""
    if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
        raise PermissionError(errno.EACCES, "read-only", str(path))
    check_not_in_use(path)


def check_not_in_use(path: Path) -> None:
    """Raise if another program has the file locked. A ~$ file proves nothing, since it can outlive a crash."""
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        to_delete, shared_with_all, existing, not_recalled, sharing_violation = 0x10000, 7, 3, 0x300000, 32
        handle = kernel.CreateFileW(str(path), to_delete, shared_with_all, None, existing, not_recalled, None)
        if handle != -1:
            kernel.CloseHandle(handle)
        elif ctypes.get_last_error() == sharing_violation:
            raise FileInUse(name=path.name)
    elif path.suffix.lower() in kinds.TABLES | kinds.DOCUMENTS:
        if is_link(path) or not path.is_file() or not os.access(path, os.R_OK):
            return
        with path.open("rb") as file:
            try:
                os.lockf(file.fileno(), os.F_TEST, 0)
            except OSError as error:
                if error.errno in (errno.EACCES, errno.EAGAIN):
                    raise FileInUse(name=path.name) from None


def check_room(folder: Path, byte_count: int) -> None:
    if byte_count > shutil.disk_usage(folder).free:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
