"""Which files are Deskhand's own: it made them, and nobody else has changed them since."""

from functools import cache, partial
from pathlib import Path

from bridge.disk import digest_of
from bridge.workspace.file_status import is_in_the_cloud
from bridge.workspace.journal.records import Records
from bridge.workspace.journal.steps import Authorship, Version

WHOLE_FILE, NO_PART = Authorship(is_whole=True), Authorship()


def authorship_of(name: str, root: Path, records: Records) -> Authorship:
    """Follows the file's present contents back, through Deskhand's moves and copies, to the step that wrote them."""
    if (file := _File.at(root / name)) is None:
        return NO_PART
    pending, seen = [name], {name}
    while pending:
        for step in records.steps_into(pending.pop()):
            if step.is_move:
                earlier = step.source
            elif not (step.authorship and step.after and file.holds(step.after)):
                continue
            elif not (earlier := step.authorship.copy_of):
                return step.authorship
            elif earlier != name and (original := _File.at(root / earlier)) and original.holds(step.after):
                return WHOLE_FILE  # Once its original has changed or gone, a copy is all that is left of the user's.
            if earlier not in seen:
                seen.add(earlier)
                pending.append(earlier)
    return NO_PART


class _File:
    """It is read at most once, and only if its size leaves room for doubt."""

    def __init__(self, path: Path, version: Version) -> None:
        self._version, self._digest = version, cache(partial(digest_of, path))

    @classmethod
    def at(cls, path: Path) -> "_File | None":
        version = Version.at(str(path))
        return cls(path, version) if version and version.kind == "file" and not is_in_the_cloud(path) else None

    def holds(self, version: Version) -> bool:
        if version.content is None:
            return self._version.looks_like(version)
        try:
            return self._version.size == version.size and self._digest() == version.content
        except OSError:
            return False
