"""Encrypted PDFs. They are never decrypted to the disk, since their readers take a password."""

import logging
import mmap
from contextlib import suppress
from pathlib import Path

from bridge.passwords.spellings import in_bytes

ENCRYPTED = b"/Encrypt"

# It reports each small fault that it mends, and may quote the file.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def needs_password(path: Path) -> bool:
    """One that only restricts printing or changes does not. Damage is left for its reader to report."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if content.rfind(ENCRYPTED) < 0:
            return False
    with suppress(Exception):  # pypdf has no one error for damage.
        return key_for(path, "") is None
    return False


def key_for(path: Path, password: str) -> bytes | None:
    """The password in the encoding that opens the file. None if it is wrong."""
    from pypdf import PdfReader

    with path.open("rb") as file:
        reader = PdfReader(file)
        return next((key for key in in_bytes(password) if not reader.is_encrypted or reader.decrypt(key)), None)


def as_text(key: bytes) -> str:
    """For PDFium, which is given UTF-8, and tries that text in Latin-1 too."""
    try:
        return key.decode()
    except UnicodeDecodeError:
        return key.decode("latin-1")
