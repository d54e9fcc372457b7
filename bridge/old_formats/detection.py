"""Telling a file's format by what it holds. Web systems and WPS put any of these under any ending."""

import re
from typing import IO, Literal
from zipfile import ZipFile

from bridge.encoding import detect_encoding
from bridge.signatures import COMPOUND_FILE, ZIP

Format = Literal["doc", "ppt", "odf", "ooxml", "rtf", "html", "mht", "word 2003 xml", "flat opc", "text"]

_SAMPLE_BYTES = 8192
_MAY_BE_PLAIN_TEXT = (".doc", ".wps", ".rtf", ".txt")  # Word opens these as text if they are nothing else.
_STREAMS: dict[str, Format] = {"WordDocument": "doc", "PowerPoint Document": "ppt"}
_USUAL_TAGS = "!doctype html|html|head|meta|style|body|div|table|p|h[1-6]|[ou]l|span|font|strong|img|b|br"
_BEGINNINGS: dict[Format, str] = {
    "rtf": r"\{\\rtf",
    "mht": r"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?(?:MIME-Version:|Content-Type: *multipart/)",
    "flat opc": r"(?s)(?=<).*?<\w+:package\b",
    "word 2003 xml": r"(?s)(?=<).*?<\w+:wordDocument\b",
    "odf": r"(?s)(?=<).*?<office:document\b",
    "html": rf"(?is).*?<(?:{_USUAL_TAGS})[\s/>]",
}


def format_of(file: IO[bytes], ending: str) -> Format | None:
    start = file.read(_SAMPLE_BYTES)
    if start.startswith(ZIP):
        with ZipFile(file) as archive:
            return "odf" if "META-INF/manifest.xml" in archive.namelist() else "ooxml"
    if start.startswith(COMPOUND_FILE):
        return _compound_format(file)
    if ending.lower() in (".pdf", ".ofd"):  # A page of HTML under these is a download that failed.
        return None
    is_wide = start.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = start.decode("utf-16" if is_wide else "utf-8-sig", "replace").lstrip()
    if found := next((each for each, pattern in _BEGINNINGS.items() if re.match(pattern, text)), None):
        return found
    is_plain = text and not text.startswith("<") and ending.lower() in _MAY_BE_PLAIN_TEXT and detect_encoding(start)
    return "text" if is_plain else None


def _compound_format(file: IO[bytes]) -> Format | None:
    import olefile

    try:
        streams = olefile.OleFileIO(file)
    except (OSError, OverflowError) as error:  # Its errors for damage.
        raise ValueError(error) from error
    return next((found for stream, found in _STREAMS.items() if streams.exists(stream)), None)
