"""Copying and moving files and folders inside the workspace."""

import itertools
import os
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import ClassVar, Self

from bridge.job import Job
from bridge.language import Text, well_formed
from bridge.protocol.events import Choice
from bridge.protocol.views import TextView
from bridge.workspace import errors, kinds
from bridge.workspace.actions import Action, Preview, Replacement
from bridge.workspace.file_operations import walk
from bridge.workspace.file_status import Stamp, check_not_in_use, check_room, check_writable, is_folder, is_link, stamp
from bridge.workspace.folder import Place, check_name, comparison_key
from bridge.workspace.journal.change import Change
from bridge.workspace.journal.edit import Edit
from bridge.workspace.journal.steps import Version

_WARNINGS_SHOWN = 5


@dataclass(frozen=True)
class Transferred:
    source: Place
    destination: Place
    files: int


class Transfer(Action[Transferred]):
    """A folder that meets one of its own name is merged into it, file by file."""

    verb: ClassVar[Text]
    doing: ClassVar[Text]

    def __init__(self, source: Place, destination: Place) -> None:
        self.source, self.destination = source, destination
        self._targets = {path: destination.path / path.relative_to(source.path) for path in walk(source.path)}
        self._files = [path for path in self._targets if not is_folder(path)]
        self._overwritten = self._collisions()

    def preview(self) -> Preview:
        name_of = self.source.workspace.name_of
        warnings = [warning for path in self._files for warning in self._warnings(path)]
        if (rest := len(warnings) - _WARNINGS_SHOWN) > 1:
            warnings[_WARNINGS_SHOWN:] = [
                Text(f"And {rest:,} more warnings like these.", f"另有 {rest:,} 条类似提示。")
            ]
        route = f"{self.source} → {self.destination}"
        command = Text(f"{self.verb.en.lower()} {route}", f"{self.verb.zh} {route}")
        if not self._overwritten:
            return Preview(Text(f"{self.verb.en} this?", f"{self.verb.zh}此项？"), command, warnings)
        names = [name_of(path) for path in self._overwritten]
        title = Text(f"{self.verb.en} and overwrite?", f"{self.verb.zh}并覆盖？")
        return Preview(title, command, warnings, TextView(text="\n".join(names)) if len(names) > 1 else None)

    def alternatives(self) -> Mapping[Choice, Self]:
        if not self._overwritten:
            return {}
        return {"keep_both": type(self)(self.source, Place(self.source.workspace, unused_name(self.destination.path)))}

    @property
    def displaced(self) -> Sequence[Path]:
        return list(self._overwritten)

    @property
    def replacements(self) -> Sequence[Replacement]:
        return [Replacement(Place(self.source.workspace, path)) for path in self._overwritten]

    def perform(self, job: Job, change: Change) -> Transferred:
        name, total = well_formed(self.source.path.name), size_of([*self._files, *self.displaced])
        with change.editing(job, Text(f"{self.doing.en} {name}", f"{self.doing.zh} {name}"), total) as edit:
            self._check_unchanged()
            self._plan(edit)
            self._check_unchanged()
        return Transferred(self.source, self.destination, len(self._files))

    @abstractmethod
    def _plan(self, edit: Edit) -> None: ...

    def _warnings(self, path: Path) -> list[Text]:
        name, new_name = map(self.source.workspace.name_of, (path, self._targets[path]))
        secret = Text(f"{name} may hold passwords or keys.", f"{name} 中可能有密码或密钥。")
        written = self.source.workspace.write_warning(new_name)
        return list(filter(None, [secret if kinds.is_secret(name) else None, written]))

    def _check_unchanged(self) -> None:
        """What was previewed, and no more, is what gets done."""
        self.source.check_unmoved()
        self.destination.check_unmoved()
        if not self.source.exists or set(walk(self.source.path)) != self._targets.keys():
            raise errors.ChangedMeanwhile(path=self.source)
        if self._collisions() != self._overwritten:
            raise errors.ChangedMeanwhile(path=self.destination)
        for path in self._overwritten:
            check_writable(path)

    def _collisions(self) -> dict[Path, Stamp | None]:
        workspace, collisions = self.source.workspace, {}
        for path, landing in self._targets.items():
            if not workspace.holds(landing):
                raise errors.Protected(path=workspace.name_of(landing))
            if os.path.lexists(landing):
                if is_folder(path) != is_folder(landing):
                    raise errors.KindsClash(path=workspace.name_of(landing))
                if not is_folder(path):
                    collisions[landing] = stamp(landing)
        return collisions


class Copy(Transfer):
    verb, doing = Text("Copy", "复制"), Text("Copying", "正在复制")

    def _plan(self, edit: Edit) -> None:
        _copy_tree(self.source.path, self.destination, edit)


class Move(Transfer):
    verb, doing = Text("Move", "移动"), Text("Moving", "正在移动")

    def _warnings(self, path: Path) -> list[Text]:
        taken_away = self.source.workspace.write_warning(self.source.workspace.name_of(path))
        return super()._warnings(path) or ([taken_away] if taken_away else [])

    def _check_unchanged(self) -> None:
        super()._check_unchanged()
        for path in self._files:
            check_not_in_use(path)

    def _plan(self, edit: Edit) -> None:
        edit.move(self.source.name, self.destination.name)


class ChangeSpelling(Move):
    """A new name that the disk, or the eye, takes for the old one: `content` to `Content`."""

    def _collisions(self) -> dict[Path, Stamp | None]:
        landing = self.destination.path
        return {landing: stamp(landing)} if _exists_with_this_spelling(landing) else {}


def copy(source: Place, destination: str) -> Transfer:
    """A link gives what it points to, since a copy of the link would be no copy of the file."""
    landing = _resolve_destination(source, destination)
    if is_link(source.path):
        source = source.workspace.item(str(source.workspace.existing(str(source))))
    return Copy(source, landing)


def move(source: Place, destination: str) -> Transfer:
    workspace, name = source.workspace, PureWindowsPath(destination).name
    if comparison_key(name) == comparison_key(source.path.name) and not is_link(source.path):
        found, respelled = workspace.place(destination).path, source.path.with_name(name)
        is_same = found.parent == source.path.parent and found.exists() and found.samefile(source.path)
        if is_same and not _exists_with_this_spelling(respelled):
            check_name(name)
            return ChangeSpelling(source, Place(workspace, respelled))
    return Move(source, _resolve_destination(source, destination))


def _resolve_destination(source: Place, destination: str) -> Place:
    """A destination that is a folder or ends in a slash means "into"."""
    target = source.workspace.target(destination)
    if destination.endswith(("/", "\\")) or target.path.is_dir():
        target = source.workspace.inside(target, source.path.name)
    for path in (source.path, Path(os.path.realpath(source.path))):
        if target.path.is_relative_to(path) or path.is_relative_to(target.path):
            raise errors.IntoItself(path=source)
    return target


def _exists_with_this_spelling(path: Path) -> bool:
    return any(sibling.name == path.name for sibling in path.parent.iterdir())


def copy_in(outside: Path, change: Change, job: Job) -> Place:
    """Bring in a file or folder that the user picked, under a free name."""
    workspace, name = change.journal.workspace, well_formed(outside.name)
    if workspace.root.is_relative_to(outside):
        raise errors.IntoItself(path=name)
    with change.editing(job, Text(f"Copying {name}", f"正在复制 {name}"), size_of(walk(outside))) as edit:
        _copy_tree(outside, landing := Place(workspace, unused_name(workspace.root / outside.name)), edit)
    return landing


def _copy_tree(source: Path, landing: Place, edit: Edit) -> None:
    paths = list(walk(source))
    check_room(next(filter(Path.exists, landing.path.parents)), size_of(paths))
    for path in paths:
        edit.copy(path, PurePosixPath(landing.name, *path.parts[len(source.parts) :]).as_posix())


def size_of(paths: Iterable[Path]) -> int:
    versions = (Version.at(str(path)) for path in paths)
    return sum(version.size for version in versions if version)


def unused_name(path: Path) -> Path:
    stem, suffix = (path.name, "") if path.is_dir() else (path.stem, path.suffix)
    numbered = (path.with_name(f"{stem} ({number}){suffix}") for number in itertools.count(2))
    return next(candidate for candidate in itertools.chain([path], numbered) if not os.path.lexists(candidate))
