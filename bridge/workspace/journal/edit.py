"""Planning a change as steps. Old contents are saved and new ones staged, but nothing in the workspace changes yet."""

import os
import secrets
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

from bridge.disk import copy_attributes, digest_of
from bridge.workspace import errors
from bridge.workspace.file_operations import copy_file
from bridge.workspace.journal.staging import Staging
from bridge.workspace.journal.steps import Authorship, Step, Version
from bridge.workspace.journal.store import Advance, Store
from bridge.workspace.journal.tree import Node

Made = TypeVar("Made")

# A larger new file is known again by its size and time, since hashing it would take longer than copying it.
MOST_HASHED_BYTES = 32 * 10**6
MOST_COMPARED_BYTES = 2 * 10**6
NEW_FOLDER = Version("folder", mode=-1)  # Whatever the system gives a new one.


class Operation(NamedTuple):
    """One call to the system, and the steps that it amounts to: moving a folder moves each thing in it."""

    step: Step
    steps: Sequence[Step]
    staged: Node | None = None


class Edit:
    """Names are relative to the workspace, with `/`. Missing folders are made on the way."""

    def __init__(self, root: Path, store: Store, staging: Staging, advance: Advance, unsaved: Set[Path]) -> None:
        if (tree := Node.at(str(root))) is None:
            raise errors.NoSuchWorkspace(path=root)
        self.tree, self.advance = tree, advance
        self.operations: list[Operation] = []
        self.item: int | None = None
        self._root, self._store, self._staging, self._unsaved = root, store, staging, unsaved

    def write(
        self,
        name: str,
        fill: Callable[[BinaryIO], Made],
        modified_ns: int | None = None,
        authorship: Authorship | None = None,
    ) -> Made:
        """`modified_ns` is for contents that also exist elsewhere, as in an archive, and so need no flush."""
        with self._staged(name, authorship=authorship) as staged:
            with staged.open("x+b") as file:
                if (old := self.tree.find(name)) and old.version.kind == "file":
                    with suppress(OSError):  # Shares and USB drives often keep no permissions.
                        staged.chmod(old.version.mode)
                made = fill(file)
                file.flush()
                if modified_ns is None:
                    os.fsync(file.fileno())
            if modified_ns is not None:
                os.utime(staged, ns=(modified_ns, modified_ns))
        return made

    def keep_for_comparing(self, name: str) -> None:
        """Save a small new version too, so that its diff can still be shown after the user has edited it."""
        if (node := self._existing(name)).version.size <= MOST_COMPARED_BYTES:
            self._store.save(Path(node.location), node.version, lambda _: None)

    def copy(self, source: Path, name: str, *, flush: bool = False) -> None:
        """Copy one file or link, or a folder without its contents, from where it is on disk now."""
        if (version := Version.at(str(source))) and version.kind == "folder":
            self.make_folder(name, version)
            return
        original = source.relative_to(self._root).as_posix() if source.is_relative_to(self._root) else None
        with self._staged(name, authorship=Authorship(copy_of=original) if original else None) as staged:
            copy_file(source, staged, self.advance, flush=flush)
            if flush and version and version.kind == "file":  # It takes the place of its original.
                copy_attributes(source, staged)

    def restore(self, name: str, version: Version) -> None:
        with self._staged(name, version.content) as staged:
            self._store.extract(version, staged, name, self.advance)

    def make_folder(self, name: str, version: Version = NEW_FOLDER) -> Node:
        if (found := self.tree.find(name)) is None:
            self._put(name, found := Node(version))
        elif not found.is_folder:
            raise errors.NotAFolder(path=name)
        return found

    def set_mode(self, name: str, version: Version) -> None:
        folder = self._existing(name)
        self._add(Step.put(name, folder.version, version))
        folder.version = version

    def remove(self, name: str) -> None:
        if self._existing(name).children():
            raise errors.FolderNotEmpty(path=name)
        self._put(name, None)

    def move(self, source: str, target: str) -> None:
        """A folder that meets a folder is merged into it, and a file that meets a file replaces it."""
        node, found = self._existing(source), self.tree.find(target)
        is_far = self._volume_of(source) != self._volume_of(target)
        if found and found.inode and (found.device, found.inode) == (node.device, node.inode):
            # Two spellings of one name.
            self._rename(source, detour := f"{source.rpartition('/')[0]}/{secrets.token_hex(6)}".lstrip("/"))
            self.move(detour, target)
        elif node.is_folder and (found or is_far):
            self.make_folder(target, node.version)
            for name in node.children():
                self.move(f"{source}/{name}", f"{target}/{name}")
            self.remove(source)
        elif found and found.is_folder:
            raise errors.KindsClash(path=target)
        elif is_far:
            self.copy(Path(node.location), target, flush=True)
            self.remove(source)
        else:
            if found:
                self.remove(target)
            self._rename(source, target)

    def holds(self, name: str, version: Version) -> bool:
        """Whether `name` will have the contents of `version`."""
        node = self.tree.find(name)
        if node and version.content and version.kind == node.version.kind == "file":
            is_same_size = node.version.size == version.size
            return is_same_size and (node.version.content or digest_of(node.location)) == version.content
        return node is not None and node.version.looks_like(version)

    def _existing(self, name: str) -> Node:
        if (node := self.tree.find(name)) is None:
            raise errors.ChangedMeanwhile(path=name)
        return node

    def _folders_above(self, name: str) -> Iterator[Node]:
        """The folders that lead to `name`, from the top down, as far as they are on disk and are not being moved."""
        folder = self.tree
        yield folder
        for part in name.split("/")[:-1]:
            child = folder.child(part)
            if not (child and child.is_folder and child.location == f"{folder.location}/{part}"):
                return
            yield (folder := child)

    def _volume_of(self, name: str) -> int | None:
        return [*self._folders_above(name)][-1].device

    @contextmanager
    def _staged(self, name: str, digest: str | None = None, authorship: Authorship | None = None) -> Iterator[Path]:
        if (old := self.tree.find(name)) and old.is_folder:
            raise errors.KindsClash(path=name)
        try:
            yield (staged := self._staging.unused_in(Path([*self._folders_above(name)][-1].location)))
        except OSError as error:
            if self._staging.name in str(error.filename or self._staging.name):
                error.filename = str(self._root / name)
            raise
        node = self._staging.adopt(staged)
        if node.version.kind == "file" and (digest or node.version.size <= MOST_HASHED_BYTES):
            node.version = node.version._replace(content=digest or digest_of(staged))
        self._put(name, node, authorship)

    def _put(self, name: str, node: Node | None, authorship: Authorship | None = None) -> None:
        above, _, leaf = name.rpartition("/")
        parent = self.make_folder(above)
        old = parent.child(leaf)
        if old and old.is_folder and old.location:
            self._staging.leave(Path(old.location))
        step = Step.put(name, self._saved(old) if old else None, node.version if node else None)
        self._add(step._replace(authorship=authorship), staged=node)
        parent.set(leaf, node)

    def _saved(self, node: Node) -> Version:
        if node.version.kind != "file" or Path(node.location) in self._unsaved:
            return node.version
        return self._store.save(Path(node.location), node.version, self.advance)

    def _rename(self, source: str, target: str) -> None:
        (old_above, _, old_leaf), (above, _, leaf) = source.rpartition("/"), target.rpartition("/")
        node, parent = self._existing(source), self.make_folder(above)
        inside = [(suffix, one.version) for suffix, one in node.walk()]
        folders = [(suffix, version) for suffix, version in inside if version.kind == "folder"]
        if node.is_folder and node.location:
            self._staging.leave(Path(node.location))
        self._add(
            Step(source, target, node.version, node.version),
            *(Step.put(target + suffix, None, version) for suffix, version in folders),
            *(Step(source + suffix, target + suffix, one, one) for suffix, one in inside if one.kind != "folder"),
            *(Step.put(source + suffix, version, None) for suffix, version in reversed(folders)),
        )
        self._existing(old_above).set(old_leaf, None)
        parent.set(leaf, node)

    def _add(self, step: Step, *implied: Step, staged: Node | None = None) -> None:
        steps = [one._replace(item=self.item) for one in implied or [step]]
        self.operations.append(Operation(step, steps, staged))
