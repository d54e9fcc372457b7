"""Files with the same content."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable

from bridge.job import Job
from bridge.language import Text
from bridge.workspace.organizing.contents import Content
from bridge.workspace.organizing.streams import Streams
from bridge.workspace.organizing.tree import Node

_COMPARING = Text("Comparing files", "正在比较文件")


class Comparer:
    """Reads only files that share their size with another, and each of those once in a plan."""

    def __init__(self, streams: Streams, job: Job) -> None:
        self._streams, self._job = streams, job
        self._digests: dict[Content, bytes] = {}

    def groups(self, files: Iterable[Node]) -> list[list[Node]]:
        """Each group has its oldest file first. The groups that waste the most space come first."""
        same_size = _grouped_by((file for file in files if file.content.size), lambda file: file.content.size)
        candidates = [file for group in same_size for file in group]
        self._read(dict.fromkeys(file.content for file in candidates if file.content not in self._digests))
        groups = [
            sorted(group, key=_oldest_first) for group in _grouped_by(candidates, lambda f: self._digests[f.content])
        ]
        return sorted(groups, key=lambda group: -group[0].content.size * (len(group) - 1))

    def _read(self, contents: Collection[Content]) -> None:
        done, total = 0, sum(content.size for content in contents)
        for content in contents:
            digest = hashlib.sha256()
            for chunk in self._streams.chunks(content):
                digest.update(chunk)
                done += len(chunk)
                self._job.progress(_COMPARING, min(done, total), total)
            self._digests[content] = digest.digest()


def _grouped_by(files: Iterable[Node], key: Callable[[Node], Hashable]) -> list[list[Node]]:
    groups = defaultdict(list)
    for file in files:
        groups[key(file)].append(file)
    return [group for group in groups.values() if len(group) > 1]


def _oldest_first(file: Node) -> tuple[int, bool, int, str]:
    """A copy often keeps its original's date, and then has the longer name: `report (1).pdf`."""
    return file.content.modified_ns, file.is_new, len(file.name), file.path
