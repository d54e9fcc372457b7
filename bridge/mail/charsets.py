"""Decoding the text of a mail, whose labels are often missing, too narrow or wrong."""

import binascii
import codecs
import re
from contextlib import suppress
from itertools import groupby

from bridge.encoding import SAMPLE_BYTES, detect_encoding

# Programs write the wider set under the narrower one's name.
_WIDER = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "iso8859-1": "cp1252",
    "iso2022_jp": "iso2022_jp_ext",
    "ascii": "",
}
_ENCODED_WORD = re.compile(r"=\?([\w:.-]+)(?:\*[\w-]+)?\?([bq])\?([^?]*)\?=(?:\s+(?==\?[^?]+\?[bq]\?))?", re.IGNORECASE)
_RUN_OF_WORDS = re.compile(f"(?:{_ENCODED_WORD.pattern})+", re.IGNORECASE)
_DOUBLE_BYTES = re.compile(rb"[\xa1-\xfe]{4}")
_FIRST_OF_THREE_BYTES = "\u0800"  # Two Chinese characters in GBK can pass for UTF-8, but only for its two-byte letters.


def decoded(data: bytes, label: str | None) -> str:
    codec = _codec(label or "")
    with suppress(UnicodeError):
        if not data.isascii() and (max(text := data.decode()) >= _FIRST_OF_THREE_BYTES or codec in ("", "cp1252")):
            return text
    # Latin-1 is what programs write when they don't know, and no bytes fail to decode as that.
    if codec and not (codec == "cp1252" and _DOUBLE_BYTES.search(data)):
        text = data.decode(codec, "replace")
        if text.count("\ufffd") <= len(text) // 100:
            return text
    return data.decode(_guessed(data) or codec or "utf-8", "replace")


def header_text(raw: str, label: str | None) -> str:
    """`raw` may hold encoded words, and bytes that are not encoded at all, which are tried as `label` first."""
    text = decoded(raw.encode("latin-1", "surrogateescape"), label)
    return re.sub(r"[\s\0]+", " ", _RUN_OF_WORDS.sub(_decoded_words, text)).strip()


def _decoded_words(run: re.Match[str]) -> str:
    """Neighbours are decoded together, since some programs split a character, or a group of base64, between two."""
    texts = []
    for (label, method), words in groupby(_ENCODED_WORD.findall(run[0]), lambda word: (word[0], word[1].lower())):
        joined = "".join(word[2] for word in words).encode()
        try:
            data = binascii.a2b_qp(joined, header=True) if method == "q" else _from_base64(joined)
        except binascii.Error:
            return run[0]
        texts.append(decoded(data, label))
    return "".join(texts)


def _from_base64(joined: bytes) -> bytes:
    return b"".join(binascii.a2b_base64(piece + b"==") for piece in joined.split(b"="))


def _codec(label: str) -> str:
    """Empty for a label that says nothing."""
    try:
        name = codecs.lookup(re.sub(r"(?i)^x-|(?<=gb)_(?=2312)|-80$", "", label.strip())).name
        b"a".decode(name, "replace")  # Python also has codecs, such as hex, that are no character sets.
    except (LookupError, ValueError):
        return ""
    return _WIDER.get(name, name)


def _guessed(data: bytes) -> str | None:
    if data.isascii() and b"\x1b" not in data:
        return "ascii"
    # A name or a subject is too short to tell by its statistics, but other text is seldom all common Chinese.
    if _DOUBLE_BYTES.search(data) and "\ufffd" not in data.decode("gb2312", "replace"):
        return "gb18030"
    return detect_encoding(data[:SAMPLE_BYTES])
