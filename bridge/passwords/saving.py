"""What is saved from a file that has a password gets the same one, or the user is told that it has none."""

from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, TypeVar

from bridge.notes import Note, listed, note, warning
from bridge.passwords import office, pdf
from bridge.passwords.errors import NotLockedAgain
from bridge.passwords.unlocking import Call, current_call, needs_password
from bridge.signatures import ZIP

Made = TypeVar("Made")


def write_keeping_password(fill: Callable[[BinaryIO], Made], path: Path, original: Path | None, file: BinaryIO) -> Made:
    """Fill the file that will be `path`. `original` is what it is an edited version of."""
    call = current_call()
    if not (original and (opened := call.opened.get(original)) and (opened.is_secret or original == path)):
        made = fill(file)
        if call.secret_files:
            call.saved.append(path)
        return made
    made, content = fill(held := BytesIO()), held.getvalue()
    if content.startswith(ZIP):
        content = office.encrypted(content, opened.password, path.name)
    elif pdf.ENCRYPTED not in content:  # A PDF's own writer keeps its encryption.
        raise NotLockedAgain(name=path.name)
    file.write(content)
    call.locked_again.add(original)
    call.remember(path, opened)
    return made


def notes_on_saving(call: Call) -> Iterator[Note]:
    exposed = list(dict.fromkeys(path.name for path in call.secret_files if path not in call.locked_again))
    if exposed and not all(map(needs_password, call.saved)):
        en = "What was saved from {files} has no password, so anyone who gets it can read it."
        zh = "由 {files} 生成的内容没有密码保护，任何拿到它的人都能查看。"
        yield warning("saved_without_password", en, zh, files=listed(exposed))
    if call.locked_again.intersection(call.secret_files):
        yield note("password_kept", "Saved with the same password.", "保存的文件仍使用原来的密码。")
