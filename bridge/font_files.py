"""Where this PC keeps its fonts."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

_FONT_FILES = (".ttf", ".ttc", ".otf")


def font_files() -> Iterator[Path]:
    if sys.platform == "win32":
        windows = Path(os.environ.get("WINDIR", "C:/Windows"))
        folders = [windows / "Fonts", Path.home() / "AppData/Local/Microsoft/Windows/Fonts"]
    elif sys.platform == "darwin":
        folders = [Path("/System/Library/Fonts"), Path("/Library/Fonts"), Path.home() / "Library/Fonts"]
    else:
        folders = [Path("/usr/share/fonts"), Path("/usr/local/share/fonts")]
        folders += [Path.home() / ".local/share/fonts", Path.home() / ".fonts"]
    return (file for folder in folders for file in sorted(folder.rglob("*")) if file.suffix.lower() in _FONT_FILES)
