"""Comparing a folder before and after a command shows what changed, not who changed it. This judges who."""

import fnmatch
import os
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from bridge.workspace.journal.identity import Identity
from bridge.workspace.journal.steps import Step, lineage
from bridge.workspace.kinds import is_document, is_table

BRIEF_NS = 2 * 10**9  # Too short for someone who has just pressed Allow to turn to another program and save.
_BEAT_SECONDS, _BEAT_SLACK_NS = 0.1, 5 * 10**8
VARIABLE = re.compile(r"\$\{[^}]*\}|\$\w+|\{[^{}\s]*\}")
_PATH = re.compile(r"""[^\s'"`;|&<>(),=:]+""")


class Mentions(NamedTuple):
    """The text in which a command, or a call to a plugin, names the files that it may change."""

    text: str = ""
    is_complete: bool = False  # It runs only programs that change nothing but what they are given.


@contextmanager
def heartbeat(path: Path) -> Iterator[None]:
    """The time of the file at `path` follows the clock, so that after a crash it tells when the block ended."""

    def beat() -> None:
        while not ended.wait(_BEAT_SECONDS):
            with suppress(OSError):
                os.utime(path)

    path.touch()
    ended = threading.Event()
    (thread := threading.Thread(target=beat, daemon=True)).start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


class Attribution:
    def __init__(self, root: Path, mentions: Mentions, lasted_ns: int, crashed_ns: int | None) -> None:
        self._root, self._is_complete, self._is_brief = root, mentions.is_complete, lasted_ns < BRIEF_NS
        self._ended_ns = None if crashed_ns is None else crashed_ns + _BEAT_SLACK_NS
        # Moving the workspace to another drive since has made everything in it look new, but for the time modified.
        self._was_moved = _created_ns(root) > (crashed_ns or 0)
        self._text = mentions.text.casefold()
        names = {_last_name(path) for path in _PATH.findall(VARIABLE.sub("*", self._text))}
        self._stems = {name.partition(".")[0] for name in names} - {""}
        # A lone `*` in a script is more often a product or a variable than every file.
        patterns = (name for name in names if self._is_complete or name.strip("*"))
        self._names = re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)")

    def marked(self, steps: Sequence[Step]) -> list[Step]:
        new_folders = {step.target for step in steps if step.before is None and step.is_folder}
        changed = {step.target for step in steps}
        return [step._replace(may_be_users=self._may_be_users(step, new_folders, changed)) for step in steps]

    def _may_be_users(self, step: Step, new_folders: set[str], changed: set[str]) -> bool:
        if step.after is None:
            return False  # Bringing something back takes nothing from anyone.
        if self._is_after_the_end(step):
            return True
        if step.is_folder:
            return False  # Undo removes only an empty one.
        if not step.is_move and self._was_open_in_office(step.target, changed):
            return True
        if self._is_mentioned(step):
            return False
        if self._is_complete:
            return True
        # Moving a file back loses nothing, and nobody saves into a folder that has only just appeared.
        return not (self._is_brief or step.is_move) and new_folders.isdisjoint(lineage(step.target))

    def _is_after_the_end(self, step: Step) -> bool:
        if self._ended_ns is None:
            return False
        path = self._root / step.target
        if step.is_folder:  # Its other times follow its contents.
            return not self._was_moved and _created_ns(path) > self._ended_ns
        try:
            status = path.lstat()
        except OSError:
            return False
        return max(status.st_mtime_ns, 0 if self._was_moved else status.st_ctime_ns) > self._ended_ns

    def _was_open_in_office(self, name: str, changed: set[str]) -> bool:
        """An open document has a lock file beside it. Word's drops up to two letters of the name."""
        path = PurePosixPath(name)
        if not (is_table(name) or is_document(name)):
            return False
        locks = [f".~lock.{path.name}#", *(f"~${path.name[cut:]}" for cut in range(3))]
        beside = (str(path.with_name(lock)) for lock in locks)
        return any(lock in changed or os.path.lexists(self._root / lock) for lock in beside)

    def _is_mentioned(self, step: Step) -> bool:
        parts = f"{step.source}/{step.target}".casefold().split("/")
        if not self._is_complete:
            parts = parts[-1:]  # An unknown program may only be reading the folder that it is given.
            if step.before is None and parts[0].partition(".")[0] in self._stems:
                return True  # What is made from `film.mov` is often called `film.mp4`.
        return any(self._names.match(part) or (not _is_one_word(part) and part in self._text) for part in parts)


def _last_name(path: str) -> str:
    """`b` for both `a/b` and `a/b/*`."""
    names = re.split(r"[/\\]", path)
    return next((name for name in reversed(names) if name.strip("*.")), names[-1])


def _is_one_word(name: str) -> bool:
    """Whether the name would be found whole when a command is split into words."""
    return _PATH.fullmatch(name) is not None and "[" not in name


def _created_ns(folder: Path) -> int:
    return identity.created_ns if (identity := Identity.of(folder)) else 0
