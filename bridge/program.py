"""How this Deskhand runs, as Python source or as a portable folder with no Python beside it, and for whom."""

import getpass
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

IS_PORTABLE: bool = getattr(sys, "frozen", False)
PROGRAM_FOLDER = Path(sys.executable).resolve().parent if IS_PORTABLE else Path(__file__).resolve().parents[1]
CONSOLE_PROGRAM = PROGRAM_FOLDER / ("deskhand.exe" if sys.platform == "win32" else "deskhand")
IS_DOUBLE_CLICKED = IS_PORTABLE and Path(sys.executable).name != CONSOLE_PROGRAM.name
AS_WORKER = "--as-worker"

_displaced: dict[str, str | None] = {}


def set_for_deskhand_alone(variables: Mapping[str, str], originals: Mapping[str, str | None] = os.environ) -> None:
    for name, value in variables.items():
        _displaced.setdefault(name, originals.get(name))
        os.environ[name] = value


def users_environment() -> dict[str, str]:
    """The environment for the user's own programs, which must not use the portable folder's libraries or caches."""
    return {name: value for name, value in {**os.environ, **_displaced}.items() if value is not None}


def users_temporary_folder() -> str:
    """The temporary folder on the PC's own disk. A portable folder's may be on a USB stick or a share."""
    named = map(users_environment().get, ("TMPDIR", "TEMP", "TMP"))
    return next((folder for folder in named if folder and Path(folder).is_dir()), "/tmp")


@cache
def user_name() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return ""
