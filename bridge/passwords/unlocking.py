"""The one way into a file that has a password: a reader opens `unlocked(path)` in place of `path`.

Who may be asked, and what a call has opened, are context variables. So no reader is handed a password, and a thread
that was offered none, such as the bot's, has none.
"""

import tempfile
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Literal, TypeVar

from bridge.errors import DeskhandError
from bridge.language import well_formed
from bridge.passwords import errors, office, pdf
from bridge.passwords.scratch import remove_abandoned, scratch_folder

Ask = Callable[[str, Callable[[str], bool]], bool]
"""Given a file's name and a way to try a password, asks until one is right. False if the user skips the file."""

_Kind = Literal["office", "pdf"]
_Version = tuple[int, int, int]
_Value = TypeVar("_Value")

_COMPANY_MARKS = (b"%TSD-Header-###%", b"E-SafeNet")


class Passwords:
    """Those that the user has typed since Deskhand started, each for its file."""

    def __init__(self, data_folder: Path) -> None:
        self.scratch = data_folder / "unlocked"
        self.by_file: dict[Path, str] = {}
        remove_abandoned(self.scratch)

    @contextmanager
    def offered(self, name_of: Callable[[Path], str], ask: Ask | None = None) -> Iterator[None]:
        """To the `unlocking` blocks within."""
        with _setting(_user, _User(self, name_of, ask)):
            yield

    @contextmanager
    def known(self) -> Iterator[None]:
        """Outside a turn, open the files whose passwords have been typed."""
        with self.offered(str), unlocking(may_ask=False):
            yield


@dataclass(frozen=True)
class _User:
    passwords: Passwords
    name_of: Callable[[Path], str]
    ask: Ask | None


@dataclass(frozen=True)
class Opened:
    readable: Path
    version: _Version
    password: str = field(repr=False)
    pdf_key: bytes | None = field(default=None, repr=False)

    @property
    def is_secret(self) -> bool:
        return self.password not in office.BUILT_IN_PASSWORDS


class Call:
    """The files that one call has opened, and what it has saved from them."""

    def __init__(self, user: _User | None, may_ask: bool, cleanup: ExitStack, outer: "Call | None" = None) -> None:
        self._user, self._may_ask, self._cleanup = user, may_ask, cleanup
        self._skipped: set[Path] = outer._skipped if outer else set()
        self.opened: dict[Path, Opened] = {}
        self.locked_again: set[Path] = set()
        self.saved: list[Path] = []

    @cached_property
    def folder(self) -> Path:
        if self._user:
            return self._cleanup.enter_context(scratch_folder(self._user.passwords.scratch))
        return Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))

    @property
    def secret_files(self) -> list[Path]:
        return [path for path, opened in self.opened.items() if opened.is_secret]

    def open(self, path: Path, kind: _Kind, version: _Version) -> Path:
        if path not in self.opened or self.opened[path].version != version:
            opens = partial(self._opens, path, kind, version)
            if kind == "office" and (built_in := _built_in_password(path, version)):
                opens(built_in)
            elif not any(map(opens, self._known_for(path))):
                self._ask(path, lambda typed: any(map(opens, _spellings(typed))))
        return self.opened[path].readable

    def remember(self, path: Path, opened: Opened) -> None:
        if self._user and opened.is_secret:
            self._user.passwords.by_file[path] = opened.password

    def _known_for(self, path: Path) -> list[str]:
        """Its own, and those of the call's other files: a year's statements share one."""
        own = self._user and self._user.passwords.by_file.get(path)
        others = [self.opened[other].password for other in reversed(self.secret_files)] if self._may_ask else []
        return list(dict.fromkeys([own, *others] if own else others))

    def _ask(self, path: Path, opens: Callable[[str], bool]) -> None:
        if not (self._user and self._user.ask):
            raise errors.NeedsPassword(path.name)
        if not self._may_ask:
            raise errors.NeedsPassword(path.name, errors.NOT_ASKED_YET)
        if path in self._skipped or not self._user.ask(self._user.name_of(path), opens):
            self._skipped.add(path)
            raise errors.NeedsPassword(path.name, errors.NOT_TYPED)

    def _opens(self, path: Path, kind: _Kind, version: _Version, password: str) -> bool:
        if opened := self._tried(path, kind, version, password):
            self.opened[path] = opened
            self.remember(path, opened)
        return opened is not None

    def _tried(self, path: Path, kind: _Kind, version: _Version, password: str) -> Opened | None:
        if kind == "pdf":
            key = pdf.key_for(path, password)
            return None if key is None else Opened(path, version, password, key)
        if (content := office.decrypted(path, password)) is None:
            return None
        copy = Path(tempfile.mkdtemp(dir=self.folder), path.name)  # Readers name a file by its path.
        copy.write_bytes(content)
        return Opened(copy, version, password)


_user: ContextVar[_User | None] = ContextVar("user", default=None)
_call: ContextVar[Call | None] = ContextVar("call", default=None)


@contextmanager
def unlocking(*, may_ask: bool = True) -> Iterator[Call]:
    """Within the block, files open with the user's passwords. When it ends, nothing of them is left on the disk."""
    with ExitStack() as cleanup, _setting(_call, call := Call(_user.get(), may_ask, cleanup, _call.get())):
        yield call


def unlocked(path: Path) -> Path:
    """The file itself, or a decrypted copy with the same name. It may wait for the user to type the password.

    A PDF is always itself, and `pdf.file` then opens it with one of `pdf_keys`.
    """
    try:
        kind = _kind_of_lock(path, version := _version_of(path))
    except OSError:  # What a missing or busy file means is for its reader to say.
        return path
    return current_call().open(path, kind, version) if kind else path


def needs_password(path: Path) -> bool:
    """Whether it takes a user's password to open it. Nobody is asked."""
    with suppress(DeskhandError, OSError):
        kind = _kind_of_lock(path, version := _version_of(path))
        return kind == "pdf" or (kind == "office" and not _built_in_password(path, version))
    return False


def had_password(path: Path) -> bool:
    """Whether this call has opened it with the user's password. If so, no cache may keep anything of it."""
    opened = current_call().opened
    return any(each.is_secret and path in (file, each.readable) for file, each in opened.items())


def private_folder() -> Path | None:
    """Where temporary files belong once this call has used a password. It is removed even after a crash."""
    return call.folder if (call := current_call()).secret_files else None


def temporary_folder() -> "tempfile.TemporaryDirectory[str]":
    """For drafts and copies of a user's file, which may have had a password."""
    return tempfile.TemporaryDirectory(dir=private_folder())


def pdf_keys() -> list[bytes]:
    """The passwords of the PDFs that this call has opened, the latest first."""
    keys = (each.pdf_key for each in reversed(current_call().opened.values()))
    return list(dict.fromkeys(filter(None, keys)))


def current_call() -> Call:
    return _call.get() or _outside_any_call()


@cache
def _outside_any_call() -> Call:
    """It has only the built-in passwords, so its copies hold no secret, and may stay until the process ends."""
    return Call(None, False, ExitStack())


@lru_cache(maxsize=256)  # One call opens a workbook many times.
def _kind_of_lock(path: Path, _version: _Version) -> _Kind | None:
    with path.open("rb") as file:
        start = file.read(1024)
    if start.startswith(office.COMPOUND_FILE):
        return "office" if office.is_encrypted(path) else None
    if any(mark in start[:32] for mark in _COMPANY_MARKS):
        raise errors.CompanyEncrypted(name=path.name)
    if start.startswith(office.ZIP):
        if b"opendocument" in start and office.is_encrypted_open_document(path):
            raise errors.UnknownEncryption(name=path.name)
        return None
    return "pdf" if b"%PDF-" in start and pdf.needs_password(path) else None


@lru_cache(maxsize=1024)  # A try is slow by design, and each search meets the same files.
def _built_in_password(path: Path, _version: _Version) -> str | None:
    return next((each for each in office.BUILT_IN_PASSWORDS if office.decrypted(path, each)), None)


def _version_of(path: Path) -> _Version:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _spellings(typed: str) -> list[str]:
    """An input method may have made digits full-width, and a pasted password often brings a space along."""
    typed = well_formed(typed)
    return [each for each in dict.fromkeys([typed, unicodedata.normalize("NFKC", typed), typed.strip()]) if each]


@contextmanager
def _setting(variable: ContextVar[_Value], value: _Value) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
