"""The workspace as it will be once the steps planned so far are done. It reads the disk only where it is asked."""

import os
import unicodedata
from collections.abc import Iterator

from bridge.disk import is_scratch
from bridge.workspace.journal.steps import Version


class Node:
    def __init__(self, version: Version, location: str = "", status: os.stat_result | None = None) -> None:
        self.version = version
        self.location = location  # Where it is on disk just now. A folder that is yet to be made has none.
        self.device, self.inode = (status.st_dev, status.st_ino) if status else (0, 0)
        self._found: dict[str, Node | None] = {}
        self._planned: dict[str, Node | None] = {}
        self._vacated: set[tuple[str, int]] = set()

    @classmethod
    def at(cls, location: str) -> "Node | None":
        try:
            status = os.lstat(location)
        except (FileNotFoundError, NotADirectoryError):
            return None
        return cls(Version.of(location, status), location, status)

    @property
    def is_folder(self) -> bool:
        return self.version.kind == "folder"

    def child(self, name: str) -> "Node | None":
        if name in self._planned:
            return self._planned[name]
        if name not in self._found:
            self._found[name] = Node.at(f"{self.location}/{name}") if self.location and self.is_folder else None
        # On a disk that ignores case, `A` finds the `a` that is planned to go.
        return None if (node := self._found[name]) and (folded(name), node.inode) in self._vacated else node

    def children(self) -> dict[str, "Node"]:
        on_disk = [entry.name for entry in os.scandir(self.location)] if self.location and self.is_folder else []
        names = sorted(name for name in {*on_disk, *self._planned} if not is_scratch(name))
        return {name: node for name in names if (node := self.child(name))}

    def set(self, name: str, node: "Node | None") -> None:
        if old := self.child(name):
            self._vacated.add((folded(name), old.inode))
        self._planned[name] = node

    def find(self, name: str) -> "Node | None":
        """Links are not followed, so nothing is ever found, or planned, beyond one."""
        node: Node | None = self
        for part in filter(None, name.split("/")):
            node = node and node.child(part)
        return node

    def walk(self, suffix: str = "") -> Iterator[tuple[str, "Node"]]:
        """This node and all under it, each folder before its contents, with what each adds to this one's name."""
        yield suffix, self
        for name, node in self.children().items():
            yield from node.walk(f"{suffix}/{name}")


def folded(name: str) -> str:
    """A key that is equal for any two names that some disk takes for one."""
    return unicodedata.normalize("NFC", name).casefold()
