"""Decoding a mail's headers."""

import binascii
import re
from itertools import groupby

from bridge.encoding import decoded

_ENCODED_WORD = re.compile(r"=\?([\w:.-]+)(?:\*[\w-]+)?\?([bq])\?([^?]*)\?=(?:\s+(?==\?[^?]+\?[bq]\?))?", re.IGNORECASE)
_RUN_OF_WORDS = re.compile(f"(?:{_ENCODED_WORD.pattern})+", re.IGNORECASE)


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
