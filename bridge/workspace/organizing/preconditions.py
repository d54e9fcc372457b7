"""What a plan assumes about the disk. An approval can take minutes, so it is all checked again."""

import os
from pathlib import Path

from bridge.disk import is_scratch
from bridge.workspace.errors import ChangedMeanwhile
from bridge.workspace.file_status import check_not_in_use
from bridge.workspace.organizing.contents import OnDisk
from bridge.workspace.organizing.tree import Node, Tree, folded


class Preconditions:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._files: dict[OnDisk, os.stat_result] = {}
        self._leaving: set[OnDisk] = set()
        self._whole_folders: set[Path] = set()
        self._arrivals: dict[Path, set[str]] = {}

    def expect_unchanged(self, node: Node, *, leaves: bool = False) -> None:
        """The plan needs this file unchanged, or this folder with nothing added or taken."""
        if node.kind == "folder":
            if node.origin:
                self._whole_folders.add(node.origin)
        elif isinstance(node.content, OnDisk):
            self._files[node.content] = node.content.status
            if leaves and not node.is_new:
                self._leaving.add(node.content)

    def expect_free(self, folder: Node, name: str) -> None:
        if folder.origin:
            self._arrivals.setdefault(folder.origin, set()).add(name)

    def check(self) -> None:
        for folder, names in self._tree.listings.items():
            is_whole = folder in self._whole_folders
            if os.path.realpath(folder) != str(folder) or (is_whole and _listing(folder) != names):
                raise self._changed(folder)
        self.check_files()
        for content in self._leaving:
            check_not_in_use(content.path)
        for folder, names in self._arrivals.items():
            known = set(map(folded, self._tree.listings.get(folder, ())))
            # Asking the disk also finds a Windows short name, such as REPORT~1, which no listing shows.
            for name in names:
                if folded(name) not in known and os.path.lexists(folder / name):
                    raise self._changed(folder / name)

    def check_files(self) -> None:
        for content, seen in self._files.items():
            if not _is_unchanged(content.path, seen):
                raise self._changed(content.path)

    def _changed(self, path: Path) -> ChangedMeanwhile:
        return ChangedMeanwhile(path=self._tree.workspace.name_of(path))


def _listing(folder: Path) -> set[str] | None:
    return {path.name for path in folder.iterdir() if not is_scratch(path.name)} if folder.is_dir() else None


def _is_unchanged(path: Path, seen: os.stat_result) -> bool:
    """Not by ctime, which moves when the plan's own reading fetches a file from the cloud."""
    try:
        now = path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return (now.st_ino, now.st_size, now.st_mtime_ns) == (seen.st_ino, seen.st_size, seen.st_mtime_ns)
