"""Which encoding a user's text is in."""

import re

SAMPLE_BYTES = 4 * 2**20
# Plain lines would drown a few Chinese names, and a start such as "BMI" would pass for a bitmap's.
_PLAIN = rb"[ -~\t\r\f\x1b]*+"
_PLAIN_ASCII = re.compile(rb"^%s(?:\0*+%s\n|\x1a?\Z)|\A[ -~]{2,}" % (_PLAIN, _PLAIN), re.MULTILINE)
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_LIKELY = [*_UNICODE, "gb18030", "big5", "cp932", "cp1252", "cp1251"]


def detect_encoding(data: bytes) -> str | None:
    """The encoding of `data`, or None if it is not text. A large file gives SAMPLE_BYTES of itself."""
    import chardet

    data = _PLAIN_ASCII.sub(b"", data)
    # By default chardet reads 200 kB, and so misreads a file whose first non-ASCII byte comes later.
    name = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_LIKELY)["encoding"]
    # ASCII is UTF-8, and under that name it has room for whatever an edit adds.
    return "utf-8" if name == "ascii" else name
