"""Lists everything in a workspace, and finds the steps that lead from one listing to the next."""

import hashlib
import marshal
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bridge.disk import is_scratch
from bridge.job import Job
from bridge.workspace.file_status import is_link_status
from bridge.workspace.folder import Workspace
from bridge.workspace.journal.steps import Step, Version, lineage

# Mode, size, time modified, time changed, inode. The time changed catches an edit that keeps the size and the time.
Stamp = tuple[int, int, int, int, int]


@dataclass(frozen=True)
class Scan:
    stamps: dict[str, Stamp]
    closed: list[str]  # Folders that could not be listed.

    def fingerprint(self) -> str:
        return hashlib.sha256(marshal.dumps(self.stamps, 2)).hexdigest()  # Later versions vary for equal values.


def scan(workspace: Workspace, job: Job) -> Scan:
    found, pending = Scan({}, []), [(str(workspace.root), "")]
    while pending:
        job.check()
        folder, prefix = pending.pop()
        try:
            entries = list(os.scandir(folder))
        except FileNotFoundError:
            continue
        except OSError:
            found.closed.append(prefix)
            continue
        for entry in entries:
            try:
                status = entry.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue
            except OSError:
                found.closed.append(prefix)
                break
            name = prefix + entry.name
            if entry.is_dir(follow_symlinks=False) and not is_link_status(status):
                if workspace.holds(Path(entry.path)) and not is_scratch(entry.name):
                    found.stamps[name] = status.st_mode, 0, 0, 0, 0
                    pending.append((entry.path, f"{name}/"))
            else:
                changed = status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns
                found.stamps[name] = status.st_mode, status.st_size, status.st_mtime_ns, changed, status.st_ino
    return found


def steps_between(before: Mapping[str, Version], after: Mapping[str, Version], moved: Mapping[str, str]) -> list[Step]:
    """The steps, in an order that can be carried out and so reversed. `moved` maps a new name to its old one."""
    folders = [{name for name, one in side.items() if one.kind == "folder"} for side in (before, after)]
    retyped = {name for name in folders[0] ^ folders[1] if name in before and name in after}
    moved = {new: old for new, old in moved.items() if retyped.isdisjoint([*lineage(new), *lineage(old)])}
    gone = sorted((before.keys() - after.keys() - set(moved.values())) | retyped, reverse=True)
    in_the_way = {name for name in gone if not retyped.isdisjoint(lineage(name))}
    made = sorted((after.keys() - before.keys() - moved.keys()) | retyped)
    changed = sorted(name for name in before.keys() & after.keys() - retyped if before[name] != after[name])
    return [
        *(Step.put(name, before[name], None) for name in gone if name in in_the_way),
        *(Step.put(name, None, after[name]) for name in made),
        *(Step(old, new, before[old], before[old]) for new, old in moved.items()),
        *(Step.put(name, before[name], after[name]) for name in changed if name not in folders[0]),
        *(Step.put(name, before[name], None) for name in gone if name not in in_the_way),
        *(Step.put(name, before[name], after[name]) for name in reversed(changed) if name in folders[0]),
    ]
