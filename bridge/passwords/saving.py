"""What is saved from a file that has a password gets the same one, or the user is told that it has none."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, TypeVar

from bridge.notes import Note, listed, note, warning
from bridge.passwords import office, pdf
from bridge.passwords.unlocking import Call, current_call

Made = TypeVar("Made")


def write_keeping_password(fill: Callable[[BinaryIO], Made], path: Path, original: Path | None, file: BinaryIO) -> Made:
    """Fill the file that will be `path`. `original` is what it is an edited version of."""
    call = current_call()
    if not (original and (opened := call.opened.get(original)) and (opened.is_secret or original == path)):
        call.has_saved_without_password = True
        return fill(file)
    made, content = fill(held := BytesIO()), held.getvalue()
    is_a_package = content.startswith(office.ZIP)
    file.write(office.encrypted(content, opened.password, path.name) if is_a_package else content)
    if is_a_package or pdf.ENCRYPTED in content:  # A PDF's own writer keeps its encryption.
        call.locked_again.add(original)
        call.remember(path, opened)
    else:
        call.has_saved_without_password = True
    return made


def notes_on_saving(call: Call) -> list[Note]:
    notes, names = [], {path: path.name for path in call.secret_files}
    if call.has_saved_without_password and (
        exposed := [names[path] for path in names if path not in call.locked_again]
    ):
        en = "What was saved from {files} has no password, so anyone who gets it can read it."
        zh = "由 {files} 生成的内容没有密码保护，任何拿到它的人都能查看。"
        notes.append(warning("saved_without_password", en, zh, files=listed(exposed)))
    if call.locked_again & names.keys():
        notes.append(note("password_kept", "Saved with the same password.", "保存的文件仍使用原来的密码。"))
    return notes
