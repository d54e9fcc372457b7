"""Which files and folders a step's source stands for."""

from collections.abc import Sequence
from dataclasses import dataclass

from bridge.language import Text
from bridge.workspace.errors import NoSuchFile, Protected
from bridge.workspace.folder import with_slashes
from bridge.workspace.organizing import errors
from bridge.workspace.organizing.patterns import WILDCARD, Glob
from bridge.workspace.organizing.tree import Node, Tree


@dataclass(frozen=True)
class Selection:
    nodes: list[Node]
    base: Node  # In an archive, names are relative to this folder.
    is_glob: bool
    folders_left: Sequence[Node] = ()  # A shell would have taken these too.
    hidden: Sequence[Node] = ()  # That a pattern passed over, and would have taken or looked into.
    notes: Sequence[Text] = ()  # On mail and zips of which a pattern may have missed something.
    unopened: Sequence[Node] = ()  # Those of them that could not be read.


def select(tree: Tree, source: str, *, opens_mail: bool = True) -> Selection:
    """Without `opens_mail`, a pattern looks only into mail that it names by its ending."""
    route = tree.route(source)
    if node := tree.find(route):
        if tree.is_protected(node):
            raise Protected(path=source)
        tree.followed(node)  # Refuses a link that leads outside.
        return Selection([node], node.parent or node, is_glob=False)
    route = tree.route(with_slashes(source))
    if node := _attachment(tree, route):
        return Selection([node], node.parent or node, is_glob=False)
    if not any(map(WILDCARD.search, route)):
        raise NoSuchFile(path=source, hint=tree.hint(route))
    wants_folders = source.endswith(("/", "\\"))
    found = dict.fromkeys((walk := Glob(tree, opens_mail=opens_mail)).matches(tree.root, route))
    if not found and opens_mail and "**" in route:
        found = dict.fromkeys((walk := Glob(tree, opens_mail=True, is_thorough=True)).matches(tree.root, route))
    files, folders = ([node for node in found if node.kind == kind] for kind in ("file", "folder"))
    if not (nodes := _without_nested(folders) if wants_folders else files):
        raise next(iter(walk.failures.values()), errors.NothingMatches(pattern=source))
    is_complete = wants_folders or "**" in route
    return Selection(
        nodes,
        _base(tree, route),
        is_glob=True,
        folders_left=() if is_complete else folders,
        hidden=walk.hidden,
        notes=walk.notes(nodes),
        unopened=list(walk.failures),
    )


def files_in(tree: Tree, nodes: Sequence[Node]) -> list[Node]:
    """The files among `nodes`, and those that a glob would find under its folders."""
    walk = Glob(tree, opens_mail=False)
    found = (walk.matches(node, ["**"]) if node.kind == "folder" else [node] for node in nodes)
    return [node for group in found for node in group if node.kind == "file"]


def _attachment(tree: Tree, route: Sequence[str]) -> Node | None:
    node: Node | None = tree.root
    for part in route:
        node = node and tree.find([part], tree.opened(node) or node)
    return node if node and tree.is_attachment(node) else None


def _base(tree: Tree, route: Sequence[str]) -> Node:
    base = tree.root
    for part in route[:-1]:
        if not (child := tree.child(base, part)):
            break
        base = tree.opened(child) or child
    return base


def _without_nested(folders: list[Node]) -> list[Node]:
    taken = set(folders)
    return [folder for folder in folders if folder.parent and taken.isdisjoint(folder.parent.lineage())]
