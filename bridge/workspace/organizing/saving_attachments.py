"""Planning to copy files out of mail and zips, where many have one name and some were sent twice."""

import filecmp
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from bridge.language import Text, some
from bridge.workspace.attachments import usable_name
from bridge.workspace.organizing.destinations import split_name
from bridge.workspace.organizing.draft import Draft
from bridge.workspace.organizing.tree import Node, folded

_LONGEST_ORIGIN = 20
Arrival = tuple[Node, str]  # A file, and the name that it is to have.


def save_attachments(draft: Draft, folder: Node, arrivals: Sequence[Arrival]) -> None:
    """Nobody chose these names or can change them, so a clash is settled and not refused."""
    arrivals = _without_repeats(draft, folder, sorted(arrivals, key=lambda each: each[0].content.modified_ns))
    by_name, revised = defaultdict(list), []
    for node, name in arrivals:
        by_name[folded(name)].append((node, name))
    for alike in by_name.values():
        nodes, name = [node for node, _ in alike], alike[0][1]
        clashes = len(alike) > 1 or draft.tree.alike(folder, name)
        senders = Counter(_origin(draft, node) for node in nodes)
        for node in nodes:
            origin = _origin(draft, node)
            stem, suffix = split_name(name, is_folder=False)
            new_name = f"{stem} ({origin}){suffix}" if clashes else name
            if is_revised := senders[origin] > 1 or (clashes and draft.tree.alike(folder, new_name)):
                new_name = f"{stem} ({origin} {_time_sent(node)}){suffix}"
            free = draft.free_name(folder, new_name, node, node.path, keep_both=True)
            assert free
            draft.copy(node, folder, free)
            revised += [folder.path_of(free)] if is_revised else []
    if revised:
        names = some(revised, 10)
        en = f"One sender sent different files of one name: {names.en}. If one corrects another, merge only the later."
        draft.notes.append(Text(en, f"同一发件人发来了同名但内容不同的文件：{names.zh}。如果是更正，请只合并较晚的。"))


def _without_repeats(draft: Draft, folder: Node, arrivals: Sequence[Arrival]) -> list[Arrival]:
    """Saved twice, a table would count twice in a merge. What an earlier run saved is in its place already."""
    by_size: dict[int, list[Node]] = defaultdict(list)
    for node in draft.tree.children(folder):
        if node.kind == "file" and node.on_disk:
            by_size[node.content.size].append(node)
    fresh, repeats = [], []
    for node, name in arrivals:
        same = next((other for other in by_size[node.content.size] if _is_same(node, other)), None)
        if not same:
            by_size[node.content.size].append(node)
            fresh.append((node, name))
        elif same.parent is folder and not same.is_new:
            draft.in_place += 1
        else:
            repeats.append(f"{node.path} = {same.path}")
    if repeats:
        pairs = some(repeats, 10)
        draft.notes.append(Text(f"Sent twice, and saved once: {pairs.en}.", f"重复发送，只保存一份：{pairs.zh}。"))
    return fresh


def _is_same(node: Node, other: Node) -> bool:
    return bool(node.on_disk and other.on_disk and filecmp.cmp(node.on_disk, other.on_disk, shallow=False))


def _origin(draft: Draft, node: Node) -> str:
    """Who sent it, or else the name of its zip."""
    assert node.on_disk
    label = draft.tree.workspace.attachments.label_of(node.on_disk)
    return usable_name((label.sender or Path(label.source).stem)[:_LONGEST_ORIGIN])


def _time_sent(node: Node) -> str:
    return time.strftime("%Y-%m-%d %H.%M", time.localtime(max(node.content.modified_ns // 10**9, 0)))
