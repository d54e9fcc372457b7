"""How a journal's workspace looked when it was last seen, and whether some folder is that one."""

import json
import sys
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from bridge.disk import replacing
from bridge.workspace.folder import Workspace, key_of
from bridge.workspace.journal.identity import Identity, Sample, is_same_time, sample_of, size_and_time

_FILE = "workspace.json"
_REUSES_INODES = sys.platform == "linux"  # At once. NTFS and APFS give a new folder a new number.


@dataclass(frozen=True)
class LastSeen:
    key: str
    """Of its path. An early journal may be known by nothing else."""
    path: str | None
    time_ns: int
    sample: Sample
    identity: Identity | None = None
    former_identity: Identity | None = None
    """Of the folder that the journal was taken over from, which gets it back if it turns up before the next change."""
    journal_identity: Identity | None = None
    """Once that differs, the data folder has been restored or moved, and the workspace may have been with it."""
    is_changing: bool = False
    """Work has begun since, so any of the sample may be gone."""
    last_touched: str | None = None
    """In an early journal, the folder in which its last step was taken, at `time_ns`."""

    @classmethod
    def now(cls, workspace: Workspace, journal: Path) -> Self:
        root, sample = workspace.root, sample_of(workspace)
        return cls(workspace.key, str(root), time.time_ns(), sample, Identity.of(root), None, Identity.of(journal))

    @classmethod
    def read(cls, journal: Path) -> Self | None:
        """None if it is missing or damaged."""
        try:
            fields = json.loads((journal / _FILE).read_bytes())
            for name in ("identity", "former_identity", "journal_identity"):
                fields[name] = fields[name] and Identity(*fields[name])
            return cls(**{name: fields[name] for name in cls.__dataclass_fields__})
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def write(self, journal: Path) -> None:
        with replacing(journal / _FILE, private=True) as file:
            file.write(json.dumps(asdict(self)).encode())

    def is_certainly(self, identity: Identity | None) -> bool:
        return identity is not None and all(identity) and identity in (self.identity, self.former_identity)

    def is_probably(self, folder: Path, journal: Path) -> bool:
        """The less the disk can say of the folder itself, the more of its files have to agree."""
        if (now := Identity.of(folder)) is None:
            return False
        then, is_in_place = self.identity, key_of(folder) == self.key
        is_same_number = bool(then and then.inode and then.inode == now.inode)
        # Some file servers make up a folder's time of creation from its other times, so that it drifts.
        if then and then.created_ns and now.created_ns and (_REUSES_INODES or not is_same_number):
            # FAT and some shares number their files anew each time they are connected.
            if is_same_time(then.created_ns, now.created_ns) and (is_in_place or self._count_in(folder)[0]):
                return True
            if not is_in_place:
                return self._has_most_files(folder)
            return Identity.of(journal) != self.journal_identity and self._has_any_file(folder)
        if then is None and is_in_place and now.created_ns <= self.time_ns:
            return True
        if is_in_place or is_same_number:
            return self._has_any_file(folder)
        return self._has_most_files(folder) or self._was_last_touched(folder, now)

    def is_elsewhere(self, folder: Path, journal: Path) -> bool:
        """Whether the workspace is still at its path, or renamed beside it, so that `folder` can only be a copy."""
        if self.path is None:
            return False
        if key_of(path := Path(self.path)) != key_of(folder) and self.is_probably(path, journal):
            return True
        if self.is_certainly(self.identity):  # Otherwise the disk has nothing to know it by under another name.
            with suppress(OSError):
                return any(Identity.of(beside) == self.identity for beside in path.parent.iterdir())
        return False

    def _count_in(self, folder: Path) -> tuple[int, int]:
        """How many of the sample are there, and how many of those are unchanged."""
        pairs = [(then, now) for name, then in self.sample.items() if (now := size_and_time(folder, name))]
        return len(pairs), sum(then[0] == now[0] and is_same_time(then[1], now[1]) for then, now in pairs)

    def _has_any_file(self, folder: Path) -> bool:
        return self.is_changing or self.sample.keys() <= {"."} or self._count_in(folder)[1] > 0

    def _has_most_files(self, folder: Path) -> bool:
        present, unchanged = self._count_in(folder)
        expected = present if self.is_changing else len(self.sample)
        return 2 * present > expected and 2 * unchanged >= expected

    def _was_last_touched(self, folder: Path, now: Identity) -> bool:
        """A journal that holds only deletions has no file to be known by. Deleting stamps the folder, though."""
        if self.sample or self.last_touched is None or not (found := size_and_time(folder, self.last_touched)):
            return False
        return 0 < now.created_ns <= found[1] and 0 <= self.time_ns - found[1] < 10**9
