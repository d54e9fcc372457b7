"""The files inside a mail or a zip. Readers take real paths, so each has a private copy in the data folder."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from bridge.disk import replace as rename
from bridge.disk import scratch_name
from bridge.language import Text
from bridge.passwords.unlocking import SCRATCH, current_call
from bridge.workspace import errors, kinds
from bridge.workspace.file_status import Stamps, check_present, stamp
from bridge.workspace.unpacking import Contents, InnerFile, contents_of

MOST_KEPT_BYTES = 2 * 10**9
DEEPEST = 8
KEPT_SECONDS = 7 * 86_400
_LAYOUT = 2  # Of the copies and their names. What was unpacked otherwise is unpacked again.
_IN_USE_SECONDS = 3600  # Another process may be reading what was opened this lately.
_COPIES = "attachments"


@dataclass(frozen=True)
class Label:
    """What is kept about a mail or a zip, beside the folder of its copies."""

    source: str
    version: str
    depth: int = 1
    size: int = 0
    sender: str = ""
    subject: str = ""
    sent: float | None = None
    speaks_of_correcting: bool = False
    absent: list[Text] = field(default_factory=list)
    """What it names and does not hold."""


class AttachmentCache:
    """A folder is named after one version of its source and never changes, so other caches can rely on its files.

    What has a password, or a file named like a secret, is copied to the call's own folder, and ends with the call.
    """

    def __init__(self, data_folder: Path, workspace_root: Path) -> None:
        real = Path(os.path.realpath(data_folder))
        self._folder, self._scratch, self._workspace_root = real / "cache" / _COPIES, real / SCRATCH, workspace_root
        self._is_tidy = False

    def holds(self, path: Path) -> bool:
        return self._top(path) is not None

    def label_of(self, copy: Path) -> Label:
        top = self._top(copy)
        assert top
        return _label(top.with_suffix(".json"))

    def address_of(self, path: Path) -> Path:
        """Where it would be if mail and zips were folders."""
        if not (top := self._top(path)):
            return path
        return self.address_of(Path(self.label_of(path).source)) / path.relative_to(top)

    def unpacked(self, source: Path) -> Path:
        """The folder of copies, made if need be. It may wait for the user to type a zip's password."""
        (call := current_call()).job.check()
        version = _version(stamp(source))
        key = hashlib.sha256(os.fsencode(source) + version.encode()).hexdigest()[:20]
        for folder in (self._folder / key, *(each / _COPIES / key for each in call.folders)):
            if folder.is_dir() and folder.with_suffix(".json").exists():
                os.utime(folder.with_suffix(".json"))
                return folder
        label = Label(str(source), version)
        if self.holds(source):  # A zip is from whoever sent it.
            outer = self.label_of(source)
            label = replace(outer, source=str(source), version=version, depth=outer.depth + 1)
        if label.depth > DEEPEST:
            raise errors.NestedTooDeep(path=source.name, limit=DEEPEST)
        if not self._is_tidy:
            self.tidy()
        check_present(source)
        with contents_of(source) as contents:
            parent = call.folder_in(self._scratch) / _COPIES if self._is_secret(source, contents) else self._folder
            _fill(parent / key, contents.files, _described(label, contents))
        _label((parent / key).with_suffix(".json"))  # Remembered now, since a result names its files after the call.
        return parent / key

    def tidy(self) -> None:
        """Drop the copies of what is gone or changed, what has long been unused, and what exceeds the room."""
        self._is_tidy, now, held = True, Stamps(), 0
        kept: list[tuple[Label, Path]] = []
        for idle, path in sorted(self._by_idle_time()):
            if path.suffix != ".json":
                if idle > _IN_USE_SECONDS and not path.with_suffix(".json").exists():  # Left by a crash.
                    shutil.rmtree(path, ignore_errors=True)
                continue
            with suppress(OSError):
                held += (label := _label(path)).size
                if idle > (_IN_USE_SECONDS if held > MOST_KEPT_BYTES else KEPT_SECONDS):
                    _drop(path)
                else:
                    kept.append((label, path))
        for label, path in sorted(kept, key=lambda each: each[0].depth):  # What a dropped mail held goes with it.
            if _version(now.of(Path(label.source))) != label.version:
                _drop(path)

    def _by_idle_time(self) -> Iterator[tuple[float, Path]]:
        for path in self._folder.glob("*"):
            with suppress(OSError):
                yield time.time() - path.stat().st_mtime, path

    def _top(self, path: Path) -> Path | None:
        """The folder of copies that it is, or is in."""
        if str(path).startswith(f"{self._folder}{os.sep}"):
            return self._folder / path.parts[len(self._folder.parts)]
        if str(path).startswith(f"{self._scratch}{os.sep}"):
            match path.parts[len(self._scratch.parts) :]:
                case (call, name, key, *_) if name == _COPIES:
                    return self._scratch / call / name / key
        return None

    def _is_secret(self, source: Path, contents: Contents) -> bool:
        address = self.address_of(source).relative_to(self._workspace_root)
        names = (str(address / file.name) for file in contents.files)
        return contents.had_password or source.is_relative_to(self._scratch) or any(map(kinds.is_secret, names))


def _described(label: Label, contents: Contents) -> Label:
    label = replace(label, size=contents.size, absent=list(contents.absent))
    if not (mail := contents.mail):
        return label
    sent, corrects = mail.local_date.timestamp() if mail.local_date else None, mail.speaks_of_correcting
    return replace(label, sender=mail.sender, subject=mail.subject, sent=sent, speaks_of_correcting=corrects)


def _fill(folder: Path, files: Sequence[InnerFile], label: Label) -> None:
    """The label comes last, and shows that the folder is whole."""
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    source, scratch = Path(label.source), folder.parent / scratch_name()
    (copies := scratch / "copies").mkdir(parents=True)
    try:
        for file in files:
            _write(copies / file.name, file)
        if _version(stamp(source)) != label.version:
            raise errors.ChangedMeanwhile(path=source.name)
        (scratch / "label").write_text(json.dumps(asdict(label)), "ascii")
        if not folder.with_suffix(".json").exists():
            shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():  # Or another thread was quicker.
            rename(copies, folder)
            rename(scratch / "label", folder.with_suffix(".json"))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _write(path: Path, file: InnerFile) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as copy:
        for chunk in file.chunks:
            current_call().job.check()
            copy.write(chunk)
    with suppress(OSError, OverflowError):
        os.utime(path, (file.modified, file.modified))


def _version(seen: object) -> str:
    return f"{_LAYOUT} {seen}"


@lru_cache(maxsize=2**14)
def _label(path: Path) -> Label:
    try:
        fields = json.loads(path.read_bytes())
        return Label(**fields | {"absent": [Text(**each) for each in fields["absent"]]})
    except (ValueError, TypeError, KeyError) as error:  # As a power cut may leave it.
        _drop(path)
        raise FileNotFoundError(path) from error


def _drop(label: Path) -> None:
    with suppress(OSError):
        label.unlink()
    shutil.rmtree(label.with_suffix(""), ignore_errors=True)
