"""A plan as it grows: the operations for the journal, and the rows and notes for the user."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from bridge.language import Text
from bridge.workspace.errors import NotAFile, Protected
from bridge.workspace.organizing import errors
from bridge.workspace.organizing.contents import Content, OnDisk
from bridge.workspace.organizing.destinations import split_name
from bridge.workspace.organizing.preconditions import Preconditions
from bridge.workspace.organizing.tree import Node, Tree, check_new_name, folded

Verb = Literal["move", "copy", "delete", "zip", "unzip"]
_COLLISIONS_SHOWN = 5


class Row(NamedTuple):
    """What becomes of one file, or of an empty folder, whose name ends in a slash."""

    action: Verb
    before: str
    after: str


@dataclass(frozen=True)
class Rename:
    source: str
    destination: str


@dataclass(frozen=True)
class Create:
    name: str
    content: Content


@dataclass(frozen=True)
class MakeFolder:
    name: str


@dataclass(frozen=True)
class Remove:
    name: str


Operation = Rename | Create | MakeFolder | Remove


class Draft:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.preconditions = Preconditions(tree)
        self.operations: list[Operation] = []
        self.rows: list[Row] = []
        self.notes: list[Text] = []
        self.deleted: dict[Path, int] = {}  # The size of each file that is older than the plan.
        self.in_place = self.numbered = 0
        self._collisions: list[Text] = []
        self._last_numbers: dict[tuple[Node, str], int] = {}

    def folder(self, route: Sequence[str], source: str, start: Node | None = None) -> Node | None:
        """The folder at `route`, made if need be. None, and a collision, if a file is in the way."""
        folder = start or self.tree.root
        for part in route:
            if not (child := self.tree.child(folder, part)):
                check_new_name(part)
                child = self.create(folder, part, Node.new_folder(part))
            elif child.kind != "folder":
                self._collide(source, child)
                return None
            folder = child
        return folder

    def free_name(self, folder: Node, name: str, node: Node, source: str, keep_both: bool) -> str | None:
        """`name`, or a numbered one if it is taken. None, and a collision, if it is taken and may not be numbered."""
        if not (taken := self.tree.alike(folder, name)):
            return name
        if not keep_both:
            self._collide(source, taken[0], is_folder=node.kind == "folder")
            return None
        stem, suffix = split_name(name, is_folder=node.kind == "folder")
        number = self._last_numbers.get((folder, folded(name)), 1) + 1
        while self.tree.alike(folder, numbered := f"{stem} ({number}){suffix}"):
            number += 1
        check_new_name(numbered)
        self._last_numbers[folder, folded(name)] = number
        self.numbered += 1
        return numbered

    def create(self, folder: Node, name: str, node: Node) -> Node:
        self._attach(node, folder, name)
        is_made = node.kind == "folder" and not isinstance(node.content, OnDisk)
        self.operations.append(MakeFolder(node.path) if is_made else Create(node.path, node.content))
        return node

    def move(self, node: Node, folder: Node, name: str) -> None:
        source, held = node.path, self._walk_and_expect_unchanged(node, leaves=True)
        before = [(one, self.label(one)) for one in held if self.is_listed(one)]
        self.tree.detach(node)
        self._attach(node, folder, name)
        self.operations.append(Rename(source, node.path))
        self.rows += [Row("move", label, self.label(one)) for one, label in before]

    def copy(self, node: Node, folder: Node, name: str) -> None:
        copies: dict[Node | None, Node] = {node.parent: folder}
        for one in self._walk_and_expect_unchanged(node, leaves=False):
            if one.kind == "special":
                raise NotAFile(path=one.path)
            copied = Node(one.name, one.kind, one.content)
            copies[one] = self.create(copies[one.parent], name if one is node else one.name, copied)
            if self.is_listed(one):
                self.rows.append(Row("copy", self.label(one), self.label(copied)))

    def delete(self, node: Node) -> None:
        held = self._walk_and_expect_unchanged(node, leaves=True)
        self.rows += [Row("delete", self.label(one), "") for one in held if self.is_listed(one)]
        self.deleted |= {one.origin: one.content.size for one in held if one.origin and one.kind != "folder"}
        self.operations += [Remove(one.path) for one in reversed(held)]
        self.tree.detach(node)

    def remove_emptied(self, folder: Node) -> None:
        self.preconditions.expect_unchanged(folder, leaves=True)
        self.operations.append(Remove(folder.path))
        self.tree.detach(folder)

    def end_step(self) -> None:
        self._last_numbers.clear()
        if shown := self._collisions[:_COLLISIONS_SHOWN]:
            examples = Text("; ".join(one.en for one in shown), "；".join(one.zh for one in shown))
            raise errors.Collisions(total=len(self._collisions), examples=examples)

    def is_listed(self, node: Node) -> bool:
        return node.kind != "folder" or self.tree.is_empty(node)

    def label(self, node: Node) -> str:
        return f"{node.path}/" if node.kind == "folder" else node.path

    def _walk_and_expect_unchanged(self, top: Node, *, leaves: bool) -> list[Node]:
        held = list(self.tree.walk(top))
        for node in held:
            self.preconditions.expect_unchanged(node, leaves=leaves)
        return held

    def _attach(self, node: Node, folder: Node, name: str) -> None:
        workspace = self.tree.workspace
        if node.kind == "folder" and not workspace.holds(workspace.root / folder.path_of(name)):
            raise Protected(path=folder.path_of(name))
        self.preconditions.expect_free(folder, name)
        self.tree.attach(node, folder, name)

    def _collide(self, source: str, taken: Node, *, is_folder: bool = True) -> None:
        earlier = self.tree.workspace.name_of(taken.on_disk) if taken.on_disk else None
        if is_folder != (taken.kind == "folder"):
            why = Text("would be both a file and a folder", "处文件与文件夹重名")
        elif earlier == taken.path:
            why = Text("exists", "已存在")
        elif earlier:
            why = Text(f"is also where {earlier} goes", f"也是 {earlier} 的目标")
        else:
            why = Text("is also made by this plan", "也会由本计划生成")
        self._collisions.append(Text(f"{source} → {taken.path}, which {why.en}", f"{source} → {taken.path} {why.zh}"))
