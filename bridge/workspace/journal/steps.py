"""What is at a path, and the atomic steps that all changes are made of."""

import os
import stat
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple, Self

from bridge.workspace.file_status import is_link_status

Kind = Literal["file", "folder", "link", "special"]


class Version(NamedTuple):
    kind: Kind
    mode: int = 0
    size: int = 0
    modified_ns: int = 0
    content: str | None = None  # A link's target, or a file's SHA-256 where that is known.

    @classmethod
    def of(cls, path: str, status: os.stat_result) -> Self:
        if is_link_status(status):
            return cls("link", content=os.readlink(path))  # noqa: PTH115 (Path would tidy the target)
        if stat.S_ISDIR(status.st_mode):
            return cls("folder", stat.S_IMODE(status.st_mode))
        kind: Kind = "file" if stat.S_ISREG(status.st_mode) else "special"
        return cls(kind, stat.S_IMODE(status.st_mode), status.st_size, status.st_mtime_ns)

    @classmethod
    def at(cls, path: str) -> Self | None:
        try:
            return cls.of(path, os.lstat(path))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def looks_like(self, other: "Version") -> bool:
        """Whether the two are the same, as far as can be told without reading a file."""
        if self.kind != other.kind or self.kind == "folder":
            return self.kind == other.kind
        if self.kind == "link":
            return self.content == other.content
        return (self.size, self.modified_ns) == (other.size, other.modified_ns)


def lineage(name: str) -> Iterator[str]:
    """`name`, and each folder above it."""
    while name:
        yield name
        name = name.rpartition("/")[0]


class Authorship(NamedTuple):
    """The part of a file that Deskhand made."""

    is_whole: bool = False
    sheets: Sequence[str] = ()  # In a workbook that is otherwise the user's.
    copy_of: str = ""

    def covers(self, sheet: str | None) -> bool:
        """Whether Deskhand made this sheet or, given None, the whole file."""
        return self.is_whole or (sheet is not None and sheet.lower() in map(str.lower, self.sheets))

    def with_sheet(self, sheet: str | None) -> "Authorship":
        return self if sheet is None or self.covers(sheet) else self._replace(sheets=[*self.sheets, sheet])


class Step(NamedTuple):
    """A move, if the names differ. Otherwise one name goes from `before` to `after`, where None is nothing there."""

    source: str
    target: str
    before: Version | None
    after: Version | None
    item: int | None = None  # In an undo or a redo, the item that the step is for.
    authorship: Authorship | None = None  # Of `after`, where a tool wrote or copied it.
    may_be_users: bool = False  # It was found after a command, and may have been done by hand meanwhile.

    @classmethod
    def put(cls, name: str, before: Version | None, after: Version | None) -> Self:
        return cls(name, name, before, after)

    @classmethod
    def parse(cls, fields: list[Any]) -> Self:
        source, target, before, after, item, authorship, may_be_users = Step(*fields)  # Older ones have fewer fields.
        before, after = before and Version(*before), after and Version(*after)
        return cls(source, target, before, after, item, authorship and Authorship(*authorship), may_be_users)

    @property
    def is_move(self) -> bool:
        return self.source != self.target

    @property
    def is_folder(self) -> bool:
        return any(version and version.kind == "folder" for version in (self.before, self.after))

    def follows(self, earlier: "Step") -> bool:
        """Whether this found what `earlier` left, so that nobody else changed the file in between."""
        left, found = earlier.after, self.before
        if not (left and found):
            return left is found
        return left.looks_like(found) and (left.content == found.content or not (left.content and found.content))

    def inverse(self) -> "Step":
        return Step(self.target, self.source, self.after, self.before, self.item)
