"""Planning new archives."""

from dataclasses import dataclass, field

from bridge.language import Text, well_formed
from bridge.workspace.organizing import errors
from bridge.workspace.organizing.contents import Packed
from bridge.workspace.organizing.destinations import Destination, split_name
from bridge.workspace.organizing.draft import Draft, Row
from bridge.workspace.organizing.sources import Selection
from bridge.workspace.organizing.steps import Step
from bridge.workspace.organizing.tree import Node, check_new_name, folded


@dataclass(frozen=True)
class _OpenArchive:
    path: str
    packed: Packed
    held: dict[str, Node] = field(default_factory=dict)  # By folded name in the archive.


class Zipper:
    """Zip steps in a row that name one archive fill it together."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._tree = draft, draft.tree
        self._open_archives: dict[str, _OpenArchive | None] = {}  # None where the name collides.

    def finish(self) -> None:
        self._open_archives.clear()

    def zip(self, selection: Selection, step: Step) -> None:
        if selection.is_glob and not step.destination:
            raise errors.NoDestination(action=step.action, source=step.source)
        destination = Destination(self._tree, step.destination) if step.destination else None
        # Listed first, so that the archives and folders which this step makes are not packed by it.
        listed = [(_route(node, selection, destination), self._members(node, selection)) for node in selection.nodes]
        for route, members in listed:
            if members and (open_archive := self._open_archive(route, step)):
                for name, member in members.items():
                    self._add(open_archive, name, member, bool(step.keep_both))

    def _members(self, node: Node, selection: Selection) -> dict[str, Node]:
        base = node.parent if node.kind == "folder" and node.parent else selection.base
        start, top = node.path.removeprefix(base.path_of("")), self._tree.followed(node)
        members = {}
        for one in self._tree.walk(top):
            self._draft.preconditions.expect_unchanged(one)
            if one.kind in ("link", "special"):
                self._draft.notes.append(
                    Text(
                        f"{one.path} is a link or a device, and is not zipped.", f"{one.path} 是链接或设备，不会压缩。"
                    )
                )
            elif self._draft.is_listed(one):
                members[well_formed(start + one.path.removeprefix(top.path))] = one
        return members

    def _open_archive(self, route: list[str], step: Step) -> _OpenArchive | None:
        *folders, name = route
        if (key := folded("/".join(route))) not in self._open_archives:
            check_new_name(name)
            archive = Node(name, "file", packed := Packed())
            folder = self._draft.folder(folders, step.source)
            free = folder and self._draft.free_name(folder, name, archive, step.source, bool(step.keep_both))
            created = self._draft.create(folder, free, archive) if folder and free else None
            self._open_archives[key] = _OpenArchive(created.path, packed) if created else None
        return self._open_archives[key]

    def _add(self, open_archive: _OpenArchive, name: str, member: Node, keep_both: bool) -> None:
        if member.content is open_archive.packed or open_archive.held.get(folded(name)) is member:
            return
        if member.kind == "file" and isinstance(member.content, Packed):
            # An archive that is in another takes no more, or the two could come to hold each other.
            self._open_archives = {
                key: one for key, one in self._open_archives.items() if not one or one.packed is not member.content
            }
        is_folder, number = member.kind == "folder", 1
        stem, suffix = split_name(name, is_folder=is_folder)
        while other := open_archive.held.get(folded(name)):
            if not keep_both:
                raise errors.CollisionInArchive(first=other.path, second=member.path, name=name, path=open_archive.path)
            number += 1
            name = f"{stem} ({number}){suffix}"
        if number > 1:
            self._draft.numbered += 1
        open_archive.held[folded(name)] = member
        if is_folder:
            open_archive.packed.members[f"{name}/"] = None
        else:
            open_archive.packed.members[name] = member.content
        self._draft.rows.append(Row("zip", self._draft.label(member), open_archive.path))


def _route(node: Node, selection: Selection, destination: Destination | None) -> list[str]:
    named_after = selection.base if selection.is_glob and node.kind != "folder" else node
    default = split_name(named_after.name, is_folder=named_after.kind == "folder")[0] + ".zip"
    *route, name = destination.route_for(node, default) if destination else [*node.path.split("/")[:-1], default]
    return [*route, name if name.lower().endswith(".zip") else f"{name}.zip"]
