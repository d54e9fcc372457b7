"""Which files and folders a step's source stands for."""

import fnmatch
import glob
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bridge.errors import DeskhandError
from bridge.language import Text, some
from bridge.workspace.errors import NoSuchFile, Protected
from bridge.workspace.folder import with_slashes
from bridge.workspace.kinds import holds_files, is_hidden, is_mail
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
    notes: Sequence[Text] = ()  # On mail and zips of which a pattern may have missed something.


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
    if not any(map(_WILDCARD.search, route)):
        raise NoSuchFile(path=source, hint=tree.hint(route))
    wants_folders = source.endswith(("/", "\\"))
    found = dict.fromkeys((walk := _Glob(tree, opens_mail=opens_mail)).matches(tree.root, route))
    if not found and opens_mail and "**" in route:
        found = dict.fromkeys((walk := _Glob(tree, opens_mail=True, is_thorough=True)).matches(tree.root, route))
    files, folders = ([node for node in found if node.kind == kind] for kind in ("file", "folder"))
    if not (nodes := _without_nested(folders) if wants_folders else files):
        raise next(iter(walk.failures.values()), errors.NothingMatches(pattern=source))
    is_complete = wants_folders or "**" in route
    return Selection(nodes, _base(tree, route), True, () if is_complete else folders, walk.hidden, walk.notes(nodes))


def files_in(tree: Tree, nodes: Sequence[Node]) -> list[Node]:
    """The files among `nodes`, and those that a glob would find under its folders."""
    walk = _Glob(tree, opens_mail=False)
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


class _Glob:
    """To a wildcard, a mail is a folder. A zip is one only by its ending, since its files often lie beside it too.

    `**` opens both once it is inside either, or if it `is_thorough`."""

    def __init__(self, tree: Tree, *, opens_mail: bool, is_thorough: bool = False) -> None:
        self._tree, self._opens_mail, self._is_thorough = tree, opens_mail, is_thorough
        self.hidden: list[Node] = []
        self.failures: dict[Node, DeskhandError] = {}
        self._mail: dict[Node, None] = {}  # What the pattern may have been meant to take something from.

    def matches(self, folder: Node, parts: Sequence[str]) -> Iterator[Node]:
        tree, part, rest = self._tree, parts[0], parts[1:]
        if part == "**":
            while rest and rest[0] == "**":
                rest = rest[1:]
            yield from self.matches(folder, rest or ["*"])
            # With no name after it, an attached zip is taken as it is, and not its files as well.
            opens = self._is_thorough or (tree.is_attachment(folder) and rest not in ([], ["*"]))
            inner = [
                each for each in tree.children(folder) if each.kind == "folder" or (opens and holds_files(each.name))
            ]
            for child in filter(None, map(self._as_folder, self._visible(inner))):
                yield from self.matches(child, ["**", *rest])
            return
        if not (found := tree.alike(folder, part)) and _WILDCARD.search(part):
            found = self._visible(self._named(folder, part))
            if rest and is_mail(part):  # Of thirty departments, a few use the other mail program.
                self._mail |= dict.fromkeys(self._named(folder, f"{part[:-3]}{{eml,msg}}"))
        for child in found:
            if tree.is_protected(child):
                continue
            opens = holds_files(part) or (self._opens_mail and is_mail(child.name))
            if not rest:
                yield child
            elif (child.kind == "folder" or opens) and (inside := self._as_folder(child)):
                yield from self.matches(inside, rest)

    def notes(self, taken: Sequence[Node]) -> list[Text]:
        notes = [
            Text(f"{node.path}: {why.text.en}", f"{node.path}：{why.text.zh}") for node, why in self.failures.items()
        ]
        fruitful = {folder.path for node in taken for folder in node.lineage()}
        barren = [node.path for node in self._mail if node.path not in fruitful and node not in self.failures]
        if barren and any(map(self._tree.is_attachment, taken)):
            names = some(sorted(barren), 10)
            en = (
                f"Nothing was taken from {names.en}: read_file shows what each holds. A pattern such as "
                "inbox/*/**/*.xlsx takes from .eml and .msg alike, and from the zips and mail attached to them."
            )
            notes.append(Text(en, f"{names.zh} 中没有符合条件的附件。"))
        return notes

    def _named(self, folder: Node, part: str) -> list[Node]:
        pattern = _compiled(part)
        return [child for child in self._tree.children(folder) if pattern.match(folded(child.name))]

    def _as_folder(self, node: Node) -> Node | None:
        if node.kind == "folder":
            return node
        if not self._tree.is_attachment(node):
            self._mail[node] = None
        try:
            return self._tree.opened(node)
        except DeskhandError as error:  # One damaged mail does not stop the work on the others.
            self.failures[node] = error
            return None

    def _visible(self, nodes: Sequence[Node]) -> list[Node]:
        self.hidden += [node for node in nodes if is_hidden(node.name)]
        return [node for node in nodes if not is_hidden(node.name) and not self._tree.is_protected(node)]


def _compiled(part: str) -> re.Pattern[str]:
    choices = _CHOICES.search(part)
    spellings = [part.replace(choices[0], one.strip(), 1) for one in choices[1].split(",")] if choices else [part]
    # Folding turns a full-width ？ into ?, which must not become a wildcard.
    plain = (re.sub(r"[^*?\[\]]+", lambda text: glob.escape(folded(text[0])), one) for one in spellings)
    return re.compile("|".join(map(fnmatch.translate, plain)))


def _without_nested(folders: list[Node]) -> list[Node]:
    taken = set(folders)
    return [folder for folder in folders if folder.parent and taken.isdisjoint(folder.parent.lineage())]
