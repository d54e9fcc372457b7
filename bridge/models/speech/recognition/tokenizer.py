"""Between text and Whisper's tokens, which spell bytes with printable characters."""

import json
from collections.abc import Iterable
from pathlib import Path

_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_OTHERS = [byte for byte in range(256) if byte not in _PRINTABLE]
_BYTES = {chr(byte): byte for byte in _PRINTABLE} | {chr(256 + at): byte for at, byte in enumerate(_OTHERS)}
_LETTERS = {byte: letter for letter, byte in _BYTES.items()}


def text_of(tokens: Iterable[str]) -> str:
    return bytes(_BYTES[letter] for token in tokens for letter in token).decode(errors="ignore").strip()


def tokens_of(text: str, vocabulary: Path) -> list[str]:
    """Tokenize by taking the longest known token each time, which is close enough to BPE for a prompt."""
    known, tokens = set(json.loads(vocabulary.read_bytes())), []
    rest = "".join(_LETTERS[byte] for byte in text.encode())
    while rest:
        tokens.append(max((rest[:end] for end in range(1, len(rest) + 1) if rest[:end] in known), key=len))
        rest = rest[len(tokens[-1]) :]
    return tokens
