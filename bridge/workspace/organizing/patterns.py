"""Matching a pattern against the tree, and against the files in its mail and zips."""

import fnmatch
import glob
import re
from collections.abc import Iterator, Sequence

from bridge.errors import DeskhandError
from bridge.language import Text, first_few, some
from bridge.workspace.kinds import holds_files, is_hidden, is_mail
from bridge.workspace.organizing.tree import Node, Tree, folded

WILDCARD = re.compile(r"[*?]|\[.+\]|\{.*,.*\}")
_MOST_NOTES = 10
_CHOICES = re.compile(r"\{([^{}]*,[^{}]*)\}")


class Glob:
    """To a wildcard, a mail is a folder. A zip is one only by its ending, since its files often lie beside it too.

    `**` opens both once it is inside either, or if it `is_thorough`."""

    def __init__(self, tree: Tree, *, opens_mail: bool, is_thorough: bool = False) -> None:
        self._tree, self._opens_mail, self._is_thorough = tree, opens_mail, is_thorough
        self.hidden: list[Node] = []
        self.failures: dict[Node, DeskhandError] = {}
        self._incomplete: dict[Node, Text] = {}
        self._mail: set[Node] = set()  # What the pattern may have been meant to take something from.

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
        if not (found := tree.alike(folder, part)) and WILDCARD.search(part):
            found = self._visible(self._named(folder, part))
            if rest and is_mail(part):  # Of thirty departments, a few use the other mail program.
                self._mail.update(self._named(folder, f"{part[:-3]}{{eml,msg}}"))
        for child in found:
            if tree.is_protected(child):
                continue
            opens = holds_files(part) or (self._opens_mail and is_mail(child.name))
            if not rest:
                yield child
            elif (child.kind == "folder" or opens) and (inside := self._as_folder(child)):
                yield from self.matches(inside, rest)

    def notes(self, taken: Sequence[Node]) -> list[Text]:
        """On what a merge of `taken` would lack."""
        reasons = {node: error.text for node, error in self.failures.items()} | self._incomplete
        notes = [Text(f"{node.path}: {why.en}", f"{node.path}：{why.zh}") for node, why in reasons.items()]
        if not any(map(self._tree.is_attachment, taken)):
            return notes if self.failures else []
        used = {folder.path for node in taken for folder in node.lineage()}
        if unused := sorted(node.path for node in self._mail if node.path not in used and node not in reasons):
            names = some(unused, 10)
            en = (
                f"Nothing was taken from {names.en}: read_file shows what each holds. A pattern such as "
                "inbox/*/**/*.xlsx takes from .eml and .msg alike, and from the zips and mail attached to them."
            )
            notes.insert(0, Text(en, f"{names.zh} 中没有符合条件的附件。"))
        return first_few(notes, _MOST_NOTES)

    def _named(self, folder: Node, part: str) -> list[Node]:
        pattern = _compiled(part)
        return [child for child in self._tree.children(folder) if pattern.match(folded(child.name))]

    def _as_folder(self, node: Node) -> Node | None:
        if node.kind == "folder":
            return node
        if not self._tree.is_attachment(node):
            self._mail.add(node)
        try:
            folder = self._tree.opened(node)
        except DeskhandError as error:  # One damaged mail does not stop the work on the others.
            self.failures[node] = error
            return None
        if folder and folder.origin and (absent := self._tree.workspace.attachments.label_of(folder.origin).absent):
            self._incomplete[node] = absent[0]
        return folder

    def _visible(self, nodes: Sequence[Node]) -> list[Node]:
        self.hidden += [node for node in nodes if is_hidden(node.name)]
        return [node for node in nodes if not is_hidden(node.name) and not self._tree.is_protected(node)]


def _compiled(part: str) -> re.Pattern[str]:
    choices = _CHOICES.search(part)
    spellings = [part.replace(choices[0], one.strip(), 1) for one in choices[1].split(",")] if choices else [part]
    # Folding turns a full-width ？ into ?, which must not become a wildcard.
    plain = (re.sub(r"[^*?\[\]]+", lambda text: glob.escape(folded(text[0])), one) for one in spellings)
    return re.compile("|".join(map(fnmatch.translate, plain)))
