"""Planning a move or a copy."""

from bridge.workspace.organizing import errors
from bridge.workspace.organizing.destinations import Destination
from bridge.workspace.organizing.draft import Draft, Row
from bridge.workspace.organizing.saving_attachments import Arrival, save_attachments
from bridge.workspace.organizing.sources import Selection
from bridge.workspace.organizing.steps import Step
from bridge.workspace.organizing.tree import Node, check_new_name


class MoveOrCopy:
    """A folder that meets one of its own name is merged into it, file by file."""

    def __init__(self, draft: Draft, step: Step) -> None:
        if not step.destination:
            raise errors.NoDestination(action=step.action, source=step.source)
        self._draft, self._tree = draft, draft.tree
        self._destination = Destination(draft.tree, step.destination)
        self._is_move, self._keep_both = step.action == "move", bool(step.keep_both)

    def plan(self, selection: Selection) -> None:
        # All are worked out first, so that a folder which this step makes does not turn a name into an "into".
        routes = [(node, self._destination.route_for(node, node.name)) for node in selection.nodes]
        attachments: dict[Node, list[Arrival]] = {}
        for chosen, (*route, name) in routes:
            # A copy of a link would be no copy of the file.
            node = chosen if self._is_move else self._tree.followed(chosen)
            if name != chosen.name:
                check_new_name(name)
            if not (folder := self._draft.folder(route, node.path)):
                continue
            if node.kind == "file" and self._tree.is_attachment(node):
                attachments.setdefault(folder, []).append(Arrival(node, name))
            elif node.kind != "folder" or node not in folder.lineage():
                self._place(node, folder, name)
            elif selection.is_glob and folder is node:
                self._draft.in_place += 1
            else:
                raise errors.FolderIntoItself(path=node.path)
        for folder, arrivals in attachments.items():
            save_attachments(self._draft, folder, arrivals)

    def _place(self, node: Node, folder: Node, name: str) -> None:
        alike = self._tree.alike(folder, name)
        is_itself = node in alike
        if is_itself and name == node.name and (self._is_move or not self._keep_both):
            self._draft.in_place += 1
        elif is_itself and self._is_move and all(other.name != name for other in alike):
            self._draft.move(node, folder, name)
        elif (
            node.kind == "folder" and not is_itself and (met := self._tree.child(folder, name)) and met.kind == "folder"
        ):
            self._merge(node, met)
        elif free := self._draft.free_name(folder, name, node, node.path, self._keep_both):
            (self._draft.move if self._is_move else self._draft.copy)(node, folder, free)

    def _merge(self, folder: Node, met: Node) -> None:
        if met in folder.lineage():
            raise errors.FolderIntoItself(path=folder.path)
        if self._is_move and self._tree.is_empty(folder):
            self._draft.rows.append(Row("move", f"{folder.path}/", f"{met.path}/"))
        for child in self._tree.children(folder):
            self._place(child, met, child.name)
        if self._is_move and self._tree.is_empty(folder):
            self._draft.remove_emptied(folder)
