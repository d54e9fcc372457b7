"""Planning to copy files out of mail and zips, where many have one name and some were sent twice."""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bridge.language import Text, some
from bridge.workspace.attachments import usable_name
from bridge.workspace.journal.store import digest_of
from bridge.workspace.organizing.destinations import split_name
from bridge.workspace.organizing.draft import Draft
from bridge.workspace.organizing.tree import Node, folded

_LONGEST_ORIGIN = 20


class Arrival(NamedTuple):
    file: Node
    name: str
    """What the step would call it."""


def save_attachments(draft: Draft, folder: Node, arrivals: Sequence[Arrival]) -> None:
    """Nobody chose these names or can change them, so a clash is settled and not refused."""
    is_renaming_one = len(arrivals) == 1 and arrivals[0].name != arrivals[0].file.name
    if not is_renaming_one:
        arrivals = _without_repeats(draft, folder, sorted(arrivals, key=lambda each: each.file.content.modified_ns))
    uses = Counter(folded(name) for _, name in arrivals)
    uses_by_sender = Counter((folded(name), _origin(draft, file)) for file, name in arrivals)
    revised = []
    for file, name in arrivals:
        (stem, suffix), origin, is_revised = split_name(name, is_folder=False), _origin(draft, file), False
        if uses[folded(name)] > 1 or draft.tree.alike(folder, name):
            marked = f"{stem} ({origin}){suffix}"
            is_revised = uses_by_sender[folded(name), origin] > 1 or bool(draft.tree.alike(folder, marked))
            name = f"{stem} ({origin} {_time_sent(file)}){suffix}" if is_revised else marked
        free = draft.free_name(folder, name, file, file.path, keep_both=True)
        assert free
        draft.copy(file, folder, free)
        if is_revised:
            revised.append(folder.path_of(free))
    if revised:
        names = some(revised, 10)
        en = f"One sender sent different files of one name: {names.en}. If one corrects another, merge only the later."
        draft.notes.append(Text(en, f"同一发件人发来了同名但内容不同的文件：{names.zh}。如果是更正，请只合并较晚的。"))


def _without_repeats(draft: Draft, folder: Node, arrivals: Sequence[Arrival]) -> list[Arrival]:
    """Saved twice, a table would count twice in a merge. What an earlier run saved is in its place already."""
    sizes = {file.content.size for file, _ in arrivals}
    there = (node for node in draft.tree.children(folder) if node.kind == "file" and node.content.size in sizes)
    by_digest = {digest_of(node.on_disk): node for node in there if node.on_disk}
    fresh, repeats = [], []
    for file, name in arrivals:
        assert file.on_disk
        same = by_digest.setdefault(digest_of(file.on_disk), file)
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


def _origin(draft: Draft, node: Node) -> str:
    """Who sent it, or else the name of its zip."""
    assert node.on_disk
    label = draft.tree.workspace.attachments.label_of(node.on_disk)
    return usable_name((label.sender or Path(label.source).stem)[:_LONGEST_ORIGIN])


def _time_sent(node: Node) -> str:
    return time.strftime("%Y-%m-%d %H.%M", time.localtime(max(node.content.modified_ns // 10**9, 0)))
