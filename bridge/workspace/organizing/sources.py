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


def select(tree: Tree, source: str) -> Selection:
    route = tree.route(source)
    if node := tree.find(route):
        if tree.is_protected(node):
            raise Protected(path=source)
        tree.followed(node)  # Refuses a link that leads outside.
        return Selection([node], node.parent or node, is_glob=False)
    if not any(map(_WILDCARD.search, route)):
        raise NoSuchFile(path=source, hint=tree.hint(route))
    found = dict.fromkeys(_matches(tree, tree.root, route))
    files, folders = ([node for node in found if node.kind == kind] for kind in ("file", "folder"))
    wants_folders = source.endswith(("/", "\\"))
    if not (nodes := _without_nested(folders) if wants_folders else files):
        raise errors.NothingMatches(pattern=source)
    is_complete = wants_folders or "**" in route
    return Selection(nodes, _base(tree, route), is_glob=True, folders_left=() if is_complete else folders)


def files_in(tree: Tree, nodes: Sequence[Node]) -> list[Node]:
    """The files among `nodes`, and those that a glob would find under its folders."""
    found = (_matches(tree, node, ["**"]) if node.kind == "folder" else [node] for node in nodes)
    return [node for group in found for node in group if node.kind == "file"]


def _base(tree: Tree, route: Sequence[str]) -> Node:
    base = tree.root
    for part in route[:-1]:
        if not (child := tree.child(base, part)):
            break
        base = child
    return base


def _matches(tree: Tree, folder: Node, parts: Sequence[str]) -> Iterator[Node]:
    part, rest = parts[0], parts[1:]
    if part == "**":
        while rest and rest[0] == "**":
            rest = rest[1:]
        yield from _matches(tree, folder, rest or ["*"])
        for child in _visible(tree, folder):
            if child.kind == "folder":
                yield from _matches(tree, child, ["**", *rest])
        return
    if not (found := tree.alike(folder, part)) and _WILDCARD.search(part):
        pattern = _compiled(part)
        found = [child for child in _visible(tree, folder) if pattern.match(folded(child.name))]
    for child in found:
        if tree.is_protected(child):
            continue
        if not rest:
            yield child
        elif child.kind == "folder":
            yield from _matches(tree, child, rest)


def _visible(tree: Tree, folder: Node) -> list[Node]:
    children = tree.children(folder)
    return [node for node in children if not is_hidden(node.name) and not tree.is_protected(node)]


def _compiled(part: str) -> re.Pattern[str]:
    choices = _CHOICES.search(part)
    spellings = [part.replace(choices[0], one.strip(), 1) for one in choices[1].split(",")] if choices else [part]
    # Folding turns a full-width ？ into ?, which must not become a wildcard.
    plain = (re.sub(r"[^*?\[\]]+", lambda text: glob.escape(folded(text[0])), one) for one in spellings)
    return re.compile("|".join(map(fnmatch.translate, plain)))


def _without_nested(folders: list[Node]) -> list[Node]:
    taken = set(folders)
    return [folder for folder in folders if folder.parent and taken.isdisjoint(folder.parent.lineage())]
