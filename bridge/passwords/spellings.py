"""What a typed password may stand for."""

import unicodedata
from contextlib import suppress

from bridge.language import well_formed

_ENCODINGS = ("utf-8", "gb18030", "big5", "cp1252")


def as_meant(typed: str) -> list[str]:
    """An input method may have made digits full-width, and a pasted password often brings a space along."""
    typed = well_formed(typed)
    return [each for each in dict.fromkeys([typed, unicodedata.normalize("NFKC", typed), typed.strip()]) if each]


def in_bytes(password: str) -> list[bytes]:
    """In a zip, and in a PDF from before AES-256, it is in the code page of the PC that set it."""
    keys = []
    for encoding in _ENCODINGS:
        with suppress(UnicodeEncodeError):
            keys.append(password.encode(encoding))
    return list(dict.fromkeys(keys))
