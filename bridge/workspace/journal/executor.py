"""Carrying steps out, and taking them back after a failure or a crash.

Steps run in waves, in none of which a name is used twice. So once the wave is known, the disk itself shows which of its
steps have happened, and only the wave's number has to be written down on the way.
"""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from bridge.disk import digest_of, replace, replace_keeping_attributes
from bridge.errors import DeskhandError
from bridge.workspace.errors import ChangedMeanwhile
from bridge.workspace.file_operations import rename_to_unused
from bridge.workspace.journal.edit import NEW_FOLDER, Operation
from bridge.workspace.journal.staging import Staging
from bridge.workspace.journal.steps import Step, Version
from bridge.workspace.journal.store import Store
from bridge.workspace.journal.tree import folded


def in_waves(operations: Sequence[Operation]) -> list[list[Operation]]:
    waves: list[list[Operation]] = []
    used: set[str] = set()
    for operation in operations:
        names = {folded(name) for step in operation.steps for name in (step.source, step.target)}
        if not waves or not used.isdisjoint(names):
            waves.append([])
            used.clear()
        waves[-1].append(operation)
        used |= names
    return waves


class Executor:
    """The only code that changes a workspace, apart from a command."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._real_folders: set[Path] = set()

    def perform(self, step: Step, staged: str = "") -> None:
        source, target = self._path(step.source), self._path(step.target)
        if not _matches(source, step.before):
            raise ChangedMeanwhile(path=step.source)
        if step.before and step.before.kind != "file":
            self._real_folders.clear()
        try:
            if step.is_move:
                rename_to_unused(source, target)
            else:
                _put(target, step.before, step.after, Path(staged))
        except FileExistsError:
            raise ChangedMeanwhile(path=step.target) from None

    def take_back(self, wave: Sequence[Step], store: Store, staging: Staging) -> Iterator[Step]:
        """Roll a wave back. Yields, last first, the steps that stay, whose files changed or can't be restored."""
        for step in reversed(wave):
            with suppress(OSError, DeskhandError):
                if self._has_happened(step):
                    self.perform(step.inverse(), self._staged_again(step, store, staging))
                    continue
                if self._has_not_happened(step):
                    continue
                if self._is_half_replaced(step):
                    self.perform(Step.put(step.source, None, step.before), self._staged_again(step, store, staging))
                    continue
            yield step

    def _staged_again(self, step: Step, store: Store, staging: Staging) -> str:
        if step.is_move or step.before is None or step.before.kind == "folder":
            return ""
        if not store.can_restore(step.before):
            raise FileNotFoundError
        # Not beside the file, since its folder may be about to go.
        path = self._path(step.source)
        top = next(folder for folder in reversed(path.parents) if _shares_volume(folder, path.parent, self._root))
        store.extract(step.before, staged := staging.unused_in(top), step.source, lambda _: None)
        return str(staged)

    def _has_happened(self, step: Step) -> bool:
        source, target = self._root / step.source, self._root / step.target
        return _holds(target, step.after) and not (step.is_move and os.path.lexists(source))

    def _has_not_happened(self, step: Step) -> bool:
        if step.is_move or step.before is None:
            return not os.path.lexists(self._root / step.target)
        return _holds(self._root / step.source, step.before)

    def _is_half_replaced(self, step: Step) -> bool:
        """Windows moves the old file aside before it moves the new one in."""
        return bool(not step.is_move and step.before and step.after and not os.path.lexists(self._root / step.source))

    def _path(self, name: str) -> Path:
        """Planning takes time, in which a folder on the way may have become a link."""
        path = self._root / name
        if (folder := path.parent) not in self._real_folders:
            if Path(os.path.realpath(folder)) != folder:
                raise ChangedMeanwhile(path=name)
            self._real_folders.add(folder)
        return path


def _put(path: Path, before: Version | None, after: Version | None, staged: Path) -> None:
    if sys.platform == "win32" and before and before.kind == "file" and not before.mode & stat.S_IWUSR:
        path.chmod(stat.S_IWRITE)  # Windows would neither delete nor replace it.
    if after is None:
        if before and before.kind == "folder":
            path.rmdir()
        else:
            path.unlink()
    elif before and before.kind == after.kind == "file":
        replace_keeping_attributes(staged, path)
    elif after.kind != "folder":
        if before:
            replace(staged, path)
        else:
            rename_to_unused(staged, path)
    else:
        if before is None:
            path.mkdir()
        if after != NEW_FOLDER:
            with suppress(OSError):  # Shares and USB drives often keep no permissions.
                path.chmod(after.mode | stat.S_IRWXU)  # Later steps may be inside it. An undo narrows this at its end.


def _matches(path: Path, version: Version | None) -> bool:
    found = Version.at(str(path))
    return found.looks_like(version) if found and version else found is version


def _holds(path: Path, version: Version | None) -> bool:
    is_hashed = version is not None and version.kind == "file" and version.content is not None
    return _matches(path, version) and not (version and is_hashed and digest_of(path) != version.content)


def _shares_volume(folder: Path, other: Path, root: Path) -> bool:
    return folder.is_relative_to(root) and folder.stat().st_dev == other.stat().st_dev
