"""Planning to copy files out of mail and zips, where many have one name and some were sent twice."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bridge.disk import digest_of
from bridge.language import Text, some
from bridge.workspace.folder import Place
from bridge.workspace.organizing.destinations import split_name
from bridge.workspace.organizing.draft import Draft
from bridge.workspace.organizing.tree import Node, folded
from bridge.workspace.resent import find_resent, with_origin


class Arrival(NamedTuple):
    file: Node
    name: str
    """What the step would call it."""


def save_attachments(draft: Draft, folder: Node, arrivals: Sequence[Arrival]) -> None:
    """Nobody chose these names or can change them, so a clash is settled and not refused."""
    places = {file: Place(draft.tree.workspace, file.on_disk) for file, _ in arrivals if file.on_disk}
    digests = {file: digest_of(place.path) for file, place in places.items()}
    arrivals = sorted(arrivals, key=lambda each: each.file.content.modified_ns)
    distinct = {digests[file]: places[file] for file, _ in reversed(arrivals)}
    resent = {file for pair in find_resent(distinct.values()) for file in (pair.earlier, pair.later)}
    is_renaming_one = len(arrivals) == 1 and arrivals[0].name != arrivals[0].file.name
    if not is_renaming_one:
        arrivals = _without_repeats(draft, folder, arrivals, digests)
    uses, versions = Counter(folded(name) for _, name in arrivals), []
    for file, name in arrivals:
        (stem, suffix), place = split_name(name, is_folder=False), places[file]
        is_a_version = place in resent
        if is_a_version or uses[folded(name)] > 1 or draft.tree.alike(folder, name):
            is_a_version |= bool(draft.tree.alike(folder, with_origin(stem, place) + suffix))
            name = with_origin(stem, place, with_time=is_a_version) + suffix
        free = draft.free_name(folder, name, file, file.path, keep_both=True)
        assert free
        draft.copy(file, folder, free)
        if is_a_version:
            versions.append(folder.path_of(free))
    if versions:
        names = some(versions, 10)
        en = f"One sender sent more than one version: {names.en}. If one corrects another, merge only the later."
        draft.notes.append(Text(en, f"同一发件人先后发来了不同的版本：{names.zh}。如果是更正，请只合并较晚的。"))


def _without_repeats(
    draft: Draft, folder: Node, arrivals: Sequence[Arrival], digests: dict[Node, str]
) -> list[Arrival]:
    """Saved twice, a table would count twice in a merge. What an earlier run saved is in its place already."""
    sizes = {file.content.size for file, _ in arrivals}
    there = (node for node in draft.tree.children(folder) if node.kind == "file" and node.content.size in sizes)
    by_digest = {digest_of(node.on_disk): node for node in there if node.on_disk}
    fresh, repeats = [], []
    for file, name in arrivals:
        same = by_digest.setdefault(digests[file], file)
        if same is file or not file.content.size:
            fresh.append(Arrival(file, name))
        elif same.parent is folder and same.name.startswith(split_name(name, is_folder=False)[0]):
            draft.in_place += 1
        else:
            repeats.append(f"{file.path} = {same.path}")
    if repeats:
        pairs = some(repeats, 10)
        draft.notes.append(Text(f"Sent twice, and saved once: {pairs.en}.", f"重复发送，只保存一份：{pairs.zh}。"))
    return fresh
