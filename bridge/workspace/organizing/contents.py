"""Where the bytes of a planned file come from. None of it is written until the plan is approved."""

import os
import stat
import time
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from zipfile import ZipInfo

from bridge.workspace import archives


@dataclass(eq=False)
class OnDisk:
    """Something where it was before the plan."""

    path: Path

    @cached_property
    def status(self) -> os.stat_result:
        return self.path.lstat()

    @property
    def size(self) -> int:
        return self.status.st_size if stat.S_ISREG(self.status.st_mode) else 0

    @property
    def modified_ns(self) -> int:
        return self.status.st_mtime_ns


@dataclass(eq=False)
class Member:
    """A file or folder in an archive."""

    archive: "Content"
    archive_name: str
    info: ZipInfo

    @property
    def size(self) -> int:
        return self.info.file_size

    @property
    def modified_ns(self) -> int:
        return int(archives.modified(self.info)) * 10**9


@dataclass(eq=False)
class Packed:
    """A new archive. A member without content is a folder."""

    members: dict[str, "Content | None"] = field(default_factory=dict)
    modified_ns: int = field(default_factory=time.time_ns)

    @property
    def size(self) -> int:
        """Before compression."""
        return sum(content.size for content in self.members.values() if content)


Content = OnDisk | Member | Packed
