"""Keeping what the system's libraries write inside the data folder."""

import os
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from bridge.program import set_for_deskhand_alone

_STALE_SECONDS = 7 * 24 * 3600


def redirect_temporary_files(data_folder: Path) -> None:
    """WebView2's profile is a temporary folder, and the caches of fonts and shaders follow XDG_CACHE_HOME."""
    temporary = data_folder / "temp"
    temporary.mkdir(exist_ok=True)
    tempfile.tempdir = str(temporary)
    set_for_deskhand_alone(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary)))
    if sys.platform == "linux":
        set_for_deskhand_alone({"XDG_CACHE_HOME": str(data_folder / "cache")})


def remove_stale_temporary_files(data_folder: Path) -> None:
    """Remove what crashes have left, since the system never cleans this folder."""
    for left in (data_folder / "temp").iterdir():
        with suppress(OSError):
            if left.lstat().st_mtime < time.time() - _STALE_SECONDS:
                if left.is_dir():
                    shutil.rmtree(left)
                else:
                    left.unlink()


def isolate_libraries() -> None:
    """Keep the folder's libraries from the user's programs, and the desktop's Qt plugins from the window."""
    if ours := os.environ.get("LD_LIBRARY_PATH"):  # PyInstaller has put them first.
        set_for_deskhand_alone({"LD_LIBRARY_PATH": ours}, {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG")})
    set_for_deskhand_alone({"QT_PLUGIN_PATH": ""})
