"""Which files and folders a step's source stands for."""

import fnmatch
import glob
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bridge.workspace.errors import NoSuchFile, Protected
from bridge.workspace.kinds import is_hidden
from bridge.workspace.organizing import errors
from bridge.workspace.organizing.tree import Node, Tree, folded

_WILDCARD = re.compile(r"[*?]|\[.+\]|\{.*,.*\}")
_CHOICES = re.compile(r"\{([^{}]*,[^{}]*)\}")


@dataclass(frozen=True)
class Selection:
    nodes: list[Node]
    base: Node  # In an archive, names are relative to this folder.
    is_glob: bool
    folders_left: Sequence[Node] = ()  # A shell would have taken these too.
    hidden: Sequence[Node] = ()  # That a pattern passed over, and would have taken or looked into.


def select(tree: Tree, source: str) -> Selection:
    route = tree.route(source)
    if node := tree.find(route):
        if tree.is_protected(node):
            raise Protected(path=source)
        tree.followed(node)  # Refuses a link that leads outside.
        return Selection([node], node.parent or node, is_glob=False)
    if not any(map(_WILDCARD.search, route)):
        raise NoSuchFile(path=source, hint=tree.hint(route))
    hidden: list[Node] = []
    found = dict.fromkeys(_matches(tree, tree.root, route, hidden))
    files, folders = ([node for node in found if node.kind == kind] for kind in ("file", "folder"))
    wants_folders = source.endswith(("/", "\\"))
    if not (nodes := _without_nested(folders) if wants_folders else files):
        raise errors.NothingMatches(pattern=source)
    is_complete = wants_folders or "**" in route
    return Selection(
        nodes, _base(tree, route), is_glob=True, folders_left=() if is_complete else folders, hidden=hidden
    )


def files_in(tree: Tree, nodes: Sequence[Node]) -> list[Node]:
    """The files among `nodes`, and those that a glob would find under its folders."""
    found = (_matches(tree, node, ["**"], []) if node.kind == "folder" else [node] for node in nodes)
    return [node for group in found for node in group if node.kind == "file"]


def _base(tree: Tree, route: Sequence[str]) -> Node:
    base = tree.root
    for part in route[:-1]:
        if not (child := tree.child(base, part)):
            break
        base = child
    return base


def _matches(tree: Tree, folder: Node, parts: Sequence[str], hidden: list[Node]) -> Iterator[Node]:
    """The nodes that a glob matches. Hidden ones that it skips are added to `hidden`."""
    part, rest = parts[0], parts[1:]
    if part == "**":
        while rest and rest[0] == "**":
            rest = rest[1:]
        yield from _matches(tree, folder, rest or ["*"], hidden)
        for child in _visible([child for child in tree.children(folder) if child.kind == "folder"], tree, hidden):
            yield from _matches(tree, child, ["**", *rest], hidden)
        return
    if not (found := tree.alike(folder, part)) and _WILDCARD.search(part):
        pattern = _compiled(part)
        found = _visible([child for child in tree.children(folder) if pattern.match(folded(child.name))], tree, hidden)
    for child in found:
        if tree.is_protected(child):
            continue
        if not rest:
            yield child
        elif child.kind == "folder":
            yield from _matches(tree, child, rest, hidden)


def _visible(nodes: Sequence[Node], tree: Tree, hidden: list[Node]) -> list[Node]:
    hidden += [node for node in nodes if is_hidden(node.name)]
    return [node for node in nodes if not is_hidden(node.name) and not tree.is_protected(node)]


def _compiled(part: str) -> re.Pattern[str]:
    choices = _CHOICES.search(part)
    spellings = [part.replace(choices[0], one.strip(), 1) for one in choices[1].split(",")] if choices else [part]
    # Folding turns a full-width ？ into ?, which must not become a wildcard.
    plain = (re.sub(r"[^*?\[\]]+", lambda text: glob.escape(folded(text[0])), one) for one in spellings)
    return re.compile("|".join(map(fnmatch.translate, plain)))


def _without_nested(folders: list[Node]) -> list[Node]:
    taken = set(folders)
    return [folder for folder in folders if folder.parent and taken.isdisjoint(folder.parent.lineage())]
