"""A command can leave files and folders that even their owner can't enter or change. Undo must get past those."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from bridge.workspace.journal.steps import Version, lineage

_NEEDED = {"folder": stat.S_IRWXU, "file": stat.S_IRUSR}


@contextmanager
def with_owner_access(root: Path, names: Iterable[str]) -> Iterator[dict[str, int]]:
    """Open these, and the folders above them, to their owner. Yields the modes to put back, which may be amended."""
    modes, folders = {}, {""}
    try:
        for name in sorted({part for given in names for part in ("", *lineage(given))}):
            with suppress(OSError):
                if name.rpartition("/")[0] in folders and (version := Version.at(str(root / name))):
                    folders |= {name} if version.kind == "folder" else set()
                    if (needed := _NEEDED.get(version.kind, 0)) & ~version.mode:
                        (root / name).chmod(version.mode | needed)
                        modes[name] = version.mode
        yield modes
    finally:
        _set(root, modes)


def _set(root: Path, modes: Mapping[str, int]) -> None:
    for name in sorted(modes, reverse=True):
        with suppress(OSError):
            if Path(os.path.realpath(path := root / name)) == path:
                path.chmod(modes[name])
