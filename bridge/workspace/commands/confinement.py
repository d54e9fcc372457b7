"""Keeping a command inside the workspace: bubblewrap on Linux, Seatbelt on macOS."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bridge.errors import Refused
from bridge.language import Text
from bridge.program import PROGRAM_FOLDER
from bridge.workspace import errors
from bridge.workspace.commands import bubblewrap, seatbelt
from bridge.workspace.commands.sandbox_paths import SandboxPaths
from bridge.workspace.folder import Workspace

UNSUPPORTED = Text("Commands can't be confined on Windows.", "在 Windows 上无法隔离运行命令。")
NOT_INSTALLED = Text(
    "Commands can't be confined, because bubblewrap is not installed.", "未安装 bubblewrap，因此无法隔离运行命令。"
)
FORBIDDEN = Text("Commands can't be confined, because this system forbids it.", "此系统不允许隔离运行命令。")

# Never from PATH, which may lead into a workspace. No workspace can be or hold one of these folders.
_BUBBLEWRAP = ("/usr/bin/bwrap", "/usr/local/bin/bwrap", "/bin/bwrap")
_SANDBOX_EXEC = "/usr/bin/sandbox-exec"

_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin"
# These point at what is out of reach, and the loader's would act on the sandbox program before it confines anything.
_OUTSIDE_VARIABLE = re.compile(
    r"(LD|DYLD|XDG|DBUS|SSH)_.*|.*_PROXY|.*DISPLAY|XAUTHORITY|PYTHONHOME|VIRTUAL_ENV|BASH_ENV|OLDPWD", re.IGNORECASE
)
_SOCKET_FOLDERS = ("/tmp/.X11-unix", "/tmp/.ICE-unix", "/run/user", "/run/dbus")

# In a user namespace of its own a command could rename a pinned folder. Before 0.8, bubblewrap can't prevent that.
_NO_NESTING = ("--unshare-user", "--disable-userns")


class CannotConfine(Refused):
    en = "The command was not run. {reason}"
    zh = "命令未运行。{reason}"


@dataclass(frozen=True)
class Sandbox:
    """What to put before a command line, and the environment to start it in."""

    prefix: list[str]
    environment: dict[str, str]


def why_unavailable() -> Text | None:
    return found if isinstance(found := _working_program(), Text) else None


@contextmanager
def sandbox(workspace: Workspace, environment: dict[str, str]) -> Iterator[Sandbox]:
    if isinstance(program := _working_program(), Text):
        raise CannotConfine(reason=program)
    if os.path.realpath(workspace.root) != str(workspace.root):
        raise errors.NoSuchWorkspace(path=workspace.root)
    private = [*workspace.own_folders, workspace.data_folder, PROGRAM_FOLDER, Path.home(), *map(Path, _SOCKET_FOLDERS)]
    paths = SandboxPaths(workspace.root, tuple(sorted({folder.resolve() for folder in private})))
    with _sandbox(program, paths, environment) as made:
        yield made


@cache
def _working_program() -> tuple[str, ...] | Text:
    """The strictest form of the sandbox program that really starts a shell here, or why none does."""
    if sys.platform == "win32":
        return UNSUPPORTED
    candidates: list[tuple[str, ...]]
    if sys.platform == "darwin":
        candidates = [(_SANDBOX_EXEC,)]
    elif bwrap := next((path for path in _BUBBLEWRAP if os.access(path, os.X_OK)), None):
        candidates = [(bwrap, *_NO_NESTING), (bwrap,)]
    else:
        return NOT_INSTALLED
    return next(filter(_starts_a_shell, candidates), FORBIDDEN)


def _starts_a_shell(program: tuple[str, ...]) -> bool:
    with (
        suppress(OSError, subprocess.SubprocessError),
        tempfile.TemporaryDirectory() as folder,
        _sandbox(program, SandboxPaths(Path(folder).resolve()), {}) as trial,
    ):
        line = [*trial.prefix, "/bin/sh", "-c", ": > written"]
        subprocess.run(line, cwd=folder, env=trial.environment, input=b"", capture_output=True, timeout=20, check=True)
        return True
    return False


@contextmanager
def _sandbox(program: tuple[str, ...], paths: SandboxPaths, environment: dict[str, str]) -> Iterator[Sandbox]:
    kept = {name: value for name, value in environment.items() if not _OUTSIDE_VARIABLE.fullmatch(name)}

    def environment_with(scratch: str, path: str) -> dict[str, str]:
        return kept | dict.fromkeys(("HOME", "TMPDIR", "TMP", "TEMP"), scratch) | {"PATH": path}

    if sys.platform == "darwin":
        with tempfile.TemporaryDirectory(prefix="deskhand-", ignore_cleanup_errors=True) as folder:
            scratch = Path(folder).resolve()
            prefix = [*program, *seatbelt.options_for(paths, scratch)]
            yield Sandbox(prefix, environment_with(str(scratch), f"/opt/homebrew/bin:{_PATH}"))
    else:
        yield Sandbox([*program, *bubblewrap.options_for(paths)], environment_with(bubblewrap.SCRATCH, _PATH))
