"""New contents wait in a hidden folder near their place: on its volume, and with the access rights that hold there."""

import os
from itertools import count
from pathlib import Path

from bridge.disk import scratch_name
from bridge.workspace.file_operations import remove_tree
from bridge.workspace.journal.tree import Node


class Staging:
    def __init__(self, name: str = "") -> None:
        self.name = name or scratch_name()
        self._waiting: dict[Path, list[Node]] = {}
        self._numbers = count()

    def unused_in(self, parent: Path) -> Path:
        if (folder := parent / self.name) not in self._waiting:
            folder.mkdir()
            self._waiting[folder] = []
        return folder / str(next(self._numbers))

    def adopt(self, path: Path) -> Node:
        node = Node.at(str(path))
        assert node
        self._waiting[path.parent].append(node)
        return node

    def leave(self, going: Path) -> None:
        """Move staged files out of a folder that is going to be moved or removed."""
        for folder in [folder for folder in self._waiting if folder.is_relative_to(going)]:
            for node in self._waiting[folder]:
                moved = Path(node.location).rename(self.unused_in(going.parent))
                node.location = str(moved)
                self._waiting[moved.parent].append(node)
            folder.rmdir()
            del self._waiting[folder]

    def clear(self) -> None:
        while self._waiting:
            remove_tree(self._waiting.popitem()[0])

    def clear_under(self, root: Path) -> None:
        """Find and remove the staging folders after a crash, when only their name is known."""
        for parent, folders, _ in os.walk(root):
            if self.name in folders:
                folders.remove(self.name)
                remove_tree(Path(parent, self.name))
