"""Telling a file's format by what it holds. Web systems and WPS put any of these under any ending."""

import re
from io import BytesIO
from typing import Literal
from zipfile import ZipFile

from bridge.ooxml.signatures import COMPOUND_FILE, ZIP

Format = Literal["doc", "ppt", "odf", "ooxml", "rtf", "html", "mht", "word 2003 xml", "flat opc"]

_SAMPLE_BYTES = 8192
_STREAMS: dict[str, Format] = {"WordDocument": "doc", "PowerPoint Document": "ppt"}
_BEGINNINGS: dict[Format, str] = {
    "rtf": r"\{\\rtf",
    "mht": r"(?im)(?:^[\w-]+:.*\n(?:[ \t].*\n)*)*?^(?:MIME-Version:|Content-Type: *multipart/)",
    "flat opc": r"(?s)(?=<).*?<\w+:package\b",
    "word 2003 xml": r"(?s)(?=<).*?<\w+:wordDocument\b",
    "odf": r"(?s)(?=<).*?<office:document\b",
    "html": r"(?is).*?<(?:!doctype html|html|head|meta|style|body|div|table|p|h[1-6]|span|br)[\s/>]",
}


def format_of(content: bytes) -> Format | None:
    if content.startswith(ZIP):
        with ZipFile(BytesIO(content)) as archive:
            return "odf" if "content.xml" in archive.namelist() else "ooxml"
    if content.startswith(COMPOUND_FILE):
        import olefile

        with olefile.OleFileIO(BytesIO(content)) as streams:
            return next((found for stream, found in _STREAMS.items() if streams.exists(stream)), None)
    is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    start = content[:_SAMPLE_BYTES].decode("utf-16" if is_wide else "utf-8-sig", "replace").lstrip()
    return next((found for found, pattern in _BEGINNINGS.items() if re.match(pattern, start)), None)
