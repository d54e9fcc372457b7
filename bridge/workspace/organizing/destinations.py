"""Where a step's destination puts each file, once its placeholders are filled in."""

import re
import time
from pathlib import PurePosixPath

from bridge.workspace.attachment_names import usable_name
from bridge.workspace.kinds import is_mail
from bridge.workspace.organizing import errors
from bridge.workspace.organizing.tree import Node, Tree, folded

_PLACEHOLDER = re.compile(r"\{([A-Za-z_]+)(:[^{}]*)?\}")
_DATE_FORMATS = {"year": "%Y", "month": "%m", "day": "%d"}
_KNOWN = [f"{{{name}}}" for name in ("name", "stem", "ext", *_DATE_FORMATS, "folder", "sender", "subject")]


class Destination:
    def __init__(self, tree: Tree, written: str) -> None:
        self._tree = tree
        self._is_into = written.endswith(("/", "\\"))
        self._parts = tree.route(written)
        if existing := tree.find(self._parts):
            if existing.kind == "link" and tree.followed(existing).kind == "folder":
                self._parts = tree.link_target(existing)
        elif unknown := [found[0] for found in _PLACEHOLDER.finditer(written) if found[0] not in _KNOWN]:
            raise errors.UnknownPlaceholder(placeholder=unknown[0], known=" ".join(_KNOWN))

    def folder_for(self, node: Node) -> list[str]:
        return self._filled(node, is_folder=True)

    def route_for(self, node: Node, name: str) -> list[str]:
        """The route to `node`'s new place. If the destination is a folder, `name` is what it is called in there."""
        if self._is_into:
            return [*self.folder_for(node), name]
        route = self._filled(node, is_folder=False)
        found = self._tree.find(route)
        if found is node and route and folded(name) == folded(node.name) and self._renames(node, route[-1]):
            return route
        return [*route, name] if found and found.kind == "folder" else route

    def _renames(self, node: Node, new_name: str) -> bool:
        """`content` to `Content`, or to `{name}`, names the folder and does not go into it."""
        return new_name != node.name or self._parts[-1] != node.name

    def _filled(self, node: Node, *, is_folder: bool) -> list[str]:
        """Part by part, so that nothing in a file's name is read as a path."""
        last = len(self._parts) - 1
        mail = self._about_mail(node)
        filled = (_fill(part, node, mail, is_folder or depth < last) for depth, part in enumerate(self._parts))
        return [part for part in filled if part]

    def _about_mail(self, node: Node) -> dict[str, str]:
        """Of a mail, or of the one to which it is attached."""
        if not any("{sender}" in part or "{subject}" in part for part in self._parts):
            return {}
        inside = (self._tree.opened(node) if is_mail(node.name) else None) or node
        if not inside.origin or not self._tree.is_attachment(inside):
            raise errors.NotFromMail(path=node.path)
        label = self._tree.workspace.attachments.label_of(inside.origin)
        return {"sender": usable_name(label.sender or "_"), "subject": usable_name(label.subject or "_")}


def split_name(name: str, *, is_folder: bool) -> tuple[str, str]:
    """The stem, and the suffix with its dot."""
    suffix = "" if is_folder else PurePosixPath(name).suffix
    return name.removesuffix(suffix), suffix


def _fill(part: str, node: Node, mail: dict[str, str], is_folder_name: bool) -> str:
    if "{" not in part:
        return part
    stem, suffix = split_name(node.name, is_folder=node.kind == "folder")
    # Models write both {stem}.{ext} and {stem}{ext}, and a file may have no suffix to put after the dot.
    part, endings = (part, 0) if is_folder_name else re.subn(r"(\.|(?<=[^\W_])|(?<=\}))\{ext\}$", "", part)
    values = {
        **mail,
        "name": node.name,
        "stem": stem,
        "ext": suffix[1:].lower() if is_folder_name else suffix[1:],
        "folder": node.parent.name if node.parent else "",
    }

    def value(found: re.Match[str]) -> str:
        if date_format := _DATE_FORMATS.get(found[1]):
            return time.strftime(date_format, time.localtime(max(node.content.modified_ns // 10**9, 0)))
        return values.get(found[1], found[0])

    return _PLACEHOLDER.sub(value, part) + suffix * endings
