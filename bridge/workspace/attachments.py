"""The files inside a mail or a zip. Readers take real paths, so each has a private copy in the data folder."""

import csv
import hashlib
import io
import json
import os
import re
import shutil
import time
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING

from bridge.disk import replace as rename
from bridge.disk import scratch_name
from bridge.language import Text, size, well_formed
from bridge.workspace import errors, kinds
from bridge.workspace.file_status import Stamps, check_present, stamp

if TYPE_CHECKING:
    from bridge.mail.message import Attachment, Mail

MOST_KEPT_BYTES = 2 * 10**9
MOST_ZIP_BYTES, MOST_ZIP_FILES = 500 * 10**6, 5000
DEEPEST = 8
KEPT_SECONDS = 7 * 86_400
# These two are hidden, so that no pattern takes them for attachments.
BODY_PICTURES = ".pictures"
HEADERS = ".headers.csv"  # One row, so that a query can make a table of a folder of mail.
_LAYOUT = 1  # Of the copies and their names. What was unpacked otherwise is unpacked again.
_IN_USE_SECONDS = 3600  # Another process may be reading what was opened this lately.
_LONGEST_STEM_BYTES = 180
_A_PATH = re.compile(r"\\|^(?:[A-Za-z]:|\.\.?)?/")  # Any other slash is a part of the name, as in 2024/25.


@dataclass(frozen=True)
class Label:
    """What is kept about a mail or a zip, beside the folder of its copies."""

    source: str
    version: str
    depth: int
    size: int = 0
    has_secrets: bool = False
    sender: str = ""
    subject: str = ""
    absent: list[Text] = field(default_factory=list)
    """What it names and does not hold."""


class AttachmentCache:
    """A folder is named after one version of its source and never changes, so other caches can rely on its files."""

    def __init__(self, data_folder: Path) -> None:
        self._folder = Path(os.path.realpath(data_folder)) / "cache" / "attachments"
        self._is_tidy = False

    def holds(self, path: Path) -> bool:
        return str(path).startswith(f"{self._folder}{os.sep}")

    def label_of(self, copy: Path) -> Label:
        return _label(self._top(copy).with_suffix(".json"))

    def address_of(self, path: Path) -> Path:
        """Where it would be if mail and zips were folders."""
        if not self.holds(path):
            return path
        return self.address_of(Path(self.label_of(path).source)) / path.relative_to(self._top(path))

    def unpacked(self, source: Path) -> Path:
        """The folder of copies, made if need be."""
        version = _version(stamp(source))
        folder = self._folder / hashlib.sha256(os.fsencode(source) + version.encode()).hexdigest()[:20]
        if folder.is_dir() and folder.with_suffix(".json").exists():
            os.utime(folder.with_suffix(".json"))
            return folder
        label = Label(str(source), version, depth=1)
        if self.holds(source):  # A zip is from whoever sent it.
            outer = self.label_of(source)
            label = replace(label, depth=outer.depth + 1, sender=outer.sender, subject=outer.subject)
        if label.depth > DEEPEST:
            raise errors.NestedTooDeep(path=source.name, limit=DEEPEST)
        if not self._is_tidy:
            self.tidy()
        check_present(source)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._fill(folder, label)
        return folder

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
                if idle > (_IN_USE_SECONDS if label.has_secrets or held > MOST_KEPT_BYTES else KEPT_SECONDS):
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

    def _top(self, copy: Path) -> Path:
        return self._folder / copy.parts[len(self._folder.parts)]

    def _fill(self, folder: Path, label: Label) -> None:
        """The label comes last, and shows that the folder is whole."""
        source, scratch = Path(label.source), self._folder / scratch_name()
        (copies := scratch / "copies").mkdir(parents=True)
        try:
            label = (_unpack_mail if kinds.is_mail(source.name) else _unpack_zip)(source, copies, label)
            if _version(stamp(source)) != label.version:
                raise errors.ChangedMeanwhile(path=source.name)
            names = (f"{source.name}/{path.relative_to(copies)}" for path in copies.rglob("*"))
            label = replace(label, has_secrets=any(map(kinds.is_secret, names)))
            (scratch / "label").write_text(json.dumps(asdict(label)), "ascii")
            if not folder.with_suffix(".json").exists():
                shutil.rmtree(folder, ignore_errors=True)
            if not folder.exists():  # Or another thread was quicker.
                rename(copies, folder)
                rename(scratch / "label", folder.with_suffix(".json"))
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def files_of(mail: "Mail") -> dict[str, "Attachment"]:
    """Its attachments, by the names that they have as files."""
    routes = [[HEADERS]]
    for each in mail.attachments:
        name = re.split(r"[/\\]", each.name)[-1] if _A_PATH.search(each.name) else each.name
        routes.append([BODY_PICTURES, name] if mail.is_in_body(each) else [name])
    return dict(zip(_distinct_paths(routes)[1:], mail.attachments, strict=True))


def attached_files(mail: "Mail") -> dict[str, "Attachment"]:
    """Without the pictures of its body."""
    return {name: each for name, each in files_of(mail).items() if not mail.is_in_body(each)}


def usable_name(name: str) -> str:
    """A name that every system accepts. Marks that reverse the writing would let an .exe pass for a .pdf."""
    from pathvalidate import sanitize_filename

    shown = "".join(char for char in well_formed(name) if unicodedata.category(char) not in ("Cc", "Cf")).strip(" ")
    stem, ending = found.groups() if (found := re.fullmatch(r"(.+)(\.\w{1,10})", shown)) else (shown, "")
    cut = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore") + ending
    return sanitize_filename(cut.rstrip(". "), replacement_text="_", platform="universal") or "attachment"


def _distinct_paths(routes: Iterable[list[str]]) -> list[str]:
    """Later files of one name are numbered."""
    paths = [PurePosixPath(*map(usable_name, route)) for route in routes]
    taken = dict.fromkeys((_key(folder) for path in paths for folder in path.parents), 1)
    distinct = []
    for path in paths:
        free = path
        while _key(free) in taken:
            taken[_key(path)] += 1
            free = path.with_stem(f"{path.stem} ({taken[_key(path)]})")
        taken[_key(free)] = 1
        distinct.append(str(free))
    return distinct


def _key(path: PurePosixPath) -> str:
    return unicodedata.normalize("NFKC", str(path)).casefold()


def _unpack_mail(source: Path, folder: Path, label: Label) -> Label:
    from bridge.mail.reading import read_mail, what_is_absent

    mail = read_mail(source, source.name)
    sent = mail.local_date.timestamp() if mail.local_date else source.stat().st_mtime
    for name, attachment in files_of(mail).items():
        _write(folder / name, io.BytesIO(attachment.content), sent)
    _write_headers(folder / HEADERS, mail)
    held = sum(len(each.content) for each in mail.attachments)
    return replace(label, size=held, sender=mail.sender, subject=mail.subject, absent=what_is_absent(mail))


def _write_headers(path: Path, mail: "Mail") -> None:
    attached, sent = attached_files(mail), mail.local_date
    row = {
        "date": f"{sent:%Y-%m-%d %H:%M:%S}" if sent else "",
        "sender_name": mail.sender,
        "sender_email": mail.sender_address,
        "recipients": mail.headers.get("To", ""),
        "cc": mail.headers.get("Cc", ""),
        "subject": mail.subject,
        "attachments": "; ".join(attached),
        "attachment_count": len(attached),
    }
    with path.open("x", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows([row.keys(), row.values()])


def _unpack_zip(source: Path, folder: Path, label: Label) -> Label:
    from zipfile import BadZipFile

    from bridge.workspace import archives

    with io.FileIO(source) as raw, archives.open_zip(raw, source.name) as archive:
        entries = archives.entries(archive, source.name, archives.guess_encoding(archive))
        files = [entry for entry in entries if not entry.is_folder and not entry.is_link]
        # zipfile stops at the size that a member declares.
        if (held := sum(entry.info.file_size for entry in files)) > MOST_ZIP_BYTES or len(files) > MOST_ZIP_FILES:
            raise errors.TooLargeToOpen(path=source.name, size=size(MOST_ZIP_BYTES), files=MOST_ZIP_FILES)
        for name, entry in zip(_distinct_paths(list(entry.parts) for entry in files), files, strict=True):
            try:
                with archive.open(entry.info) as member:
                    _write(folder / name, member, time.mktime((*entry.info.date_time, 0, 0, -1)))
            except (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error):
                raise errors.ArchiveDamaged(path=source.name) from None
    return replace(label, size=held)


def _write(path: Path, content: IO[bytes], modified: float) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        shutil.copyfileobj(content, file)
    with suppress(OSError, OverflowError):
        os.utime(path, (modified, modified))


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
