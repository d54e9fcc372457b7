"""The one way into a file that has a password: a reader opens `unlocked(path)` in place of `path`.

Who may be asked, and what a call has opened, are context variables. So no reader is handed a password, and a thread
that was offered none, such as the bot's, has none.
"""

import tempfile
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Literal, TypeVar

from bridge.language import well_formed
from bridge.passwords import errors, office, pdf
from bridge.passwords.scratch import remove_abandoned, scratch_folder

Ask = Callable[[str, bool], str | None]
"""Takes a file's name, and whether the last try was wrong. Gives what the user typed, or None to skip the file."""

_Kind = Literal["office", "pdf"]
_Version = tuple[int, int, int]
_Value = TypeVar("_Value")

_COMPOUND_FILE, _ZIP, _PDF = b"\xd0\xcf\x11\xe0", b"PK\x03\x04", b"%PDF-"
_COMPANY_MARKS = (b"%TSD-Header-###%", b"E-SafeNet")


class Passwords:
    """Those that the user has typed since Deskhand started, each for its file."""

    def __init__(self, data_folder: Path) -> None:
        self.scratch = data_folder / "unlocked"
        self.by_file: dict[Path, str] = {}
        remove_abandoned(self.scratch)

    @contextmanager
    def offered(self, workspace: Path, ask: Ask | None = None) -> Iterator[None]:
        """To the `unlocking` blocks within."""
        with _setting(_user, _User(self, workspace, ask)):
            yield


@dataclass(frozen=True)
class _User:
    passwords: Passwords
    workspace: Path
    ask: Ask | None

    def name_of(self, path: Path) -> str:
        is_inside = path.is_relative_to(self.workspace) and not path.is_relative_to(self.passwords.scratch.parent)
        return well_formed(path.relative_to(self.workspace).as_posix() if is_inside else path.name)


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
    """The files that one call has opened."""

    def __init__(self, user: _User | None, may_ask: bool, cleanup: ExitStack) -> None:
        self.user, self._may_ask, self._cleanup = user, may_ask, cleanup
        self.opened: dict[Path, Opened] = {}
        self._skipped: set[Path] = set()

    @cached_property
    def folder(self) -> Path:
        if self.user:
            return self._cleanup.enter_context(scratch_folder(self.user.passwords.scratch))
        return Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))

    @property
    def secret_files(self) -> list[Path]:
        return [path for path, opened in self.opened.items() if opened.is_secret]

    def open(self, path: Path, kind: _Kind, version: _Version) -> Opened:
        if path not in self.opened or self.opened[path].version != version:
            tries = (self._tried(path, kind, version, each) for each in self._passwords_for(path, kind))
            self.opened[path] = opened = next(filter(None, tries))
            if self.user and opened.is_secret:
                self.user.passwords.by_file[path] = opened.password
        return self.opened[path]

    def _passwords_for(self, path: Path, kind: _Kind) -> Iterator[str]:
        """Each is drawn only if the one before was wrong. Raises when there is no other."""
        known = [self.user.passwords.by_file[path]] if self.user and path in self.user.passwords.by_file else []
        if self._may_ask:
            known += [self.opened[other].password for other in reversed(self.secret_files)]
        yield from dict.fromkeys([*known, *(office.BUILT_IN_PASSWORDS if kind == "office" else ())])
        if not (self.user and self.user.ask):
            raise errors.NeedsPassword(path.name)
        if not self._may_ask:
            raise errors.NeedsPassword(path.name, errors.NOT_ASKED_YET)
        was_wrong = False
        while path not in self._skipped and (typed := self.user.ask(self.user.name_of(path), was_wrong)):
            # An input method may have made digits full-width, and a pasted password often brings a space along.
            typed, was_wrong = well_formed(typed), True
            yield from filter(None, dict.fromkeys([typed, unicodedata.normalize("NFKC", typed), typed.strip()]))
        self._skipped.add(path)
        raise errors.NeedsPassword(path.name, errors.NOT_TYPED)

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
    with ExitStack() as cleanup, _setting(_call, call := Call(_user.get(), may_ask, cleanup)):
        yield call


def unlocked(path: Path) -> Path:
    """The file itself, or a decrypted copy with the same name. It may wait for the user to type the password.

    A PDF is always itself, and `pdf.file` then opens it with one of `pdf_keys`.
    """
    status = path.stat()
    version = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    kind = _kind_of_lock(path, version)
    return _current().open(path, kind, version).readable if kind else path


def had_password(path: Path) -> bool:
    """Whether this call has opened it with the user's password. If so, no cache may keep anything of it."""
    opened = _current().opened
    return any(each.is_secret and path in (file, each.readable) for file, each in opened.items())


def private_folder() -> Path | None:
    """Where temporary files belong once this call has used a password. It is removed even after a crash."""
    return call.folder if (call := _current()).secret_files else None


def pdf_keys() -> list[bytes]:
    """The passwords of the PDFs that this call has opened, the latest first."""
    keys = (each.pdf_key for each in reversed(_current().opened.values()))
    return list(dict.fromkeys(filter(None, keys)))


def _current() -> Call:
    return _call.get() or _outside_any_call()


@cache
def _outside_any_call() -> Call:
    """It has only the built-in passwords, so its copies hold no secret, and may stay until the process ends."""
    return Call(None, False, ExitStack())


@lru_cache(maxsize=256)  # One call opens a workbook many times.
def _kind_of_lock(path: Path, _version: _Version) -> _Kind | None:
    with path.open("rb") as file:
        start = file.read(1024)
    if start.startswith(_COMPOUND_FILE):
        return "office" if office.is_encrypted(path) else None
    if any(mark in start[:32] for mark in _COMPANY_MARKS):
        raise errors.CompanyEncrypted(name=path.name)
    return "pdf" if _PDF in start and not start.startswith(_ZIP) and pdf.needs_password(path) else None


@contextmanager
def _setting(variable: ContextVar[_Value], value: _Value) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
