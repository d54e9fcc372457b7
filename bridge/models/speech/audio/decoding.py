"""Choosing a decoder by what a file holds: recorders often save one format under the name of another."""

import mmap
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import miniaudio

from bridge.models.speech.audio import aac, mp4
from bridge.models.speech.audio.errors import Unreadable
from bridge.models.speech.catalogue import SAMPLE_RATE

_HEADER_BYTES = 8192
_OTHER_CODECS = {
    b"#!AMR": "AMR",
    b"#!SILK": "SILK",
    b"OpusHead": "Opus",
    b"\x30\x26\xb2\x75\x8e\x66\xcf\x11": "WMA",
    b"\x1a\x45\xdf\xa3": "WebM",
}


class Recording(miniaudio.StreamableSource):  # type: ignore[misc]
    """Python reads the file, because miniaudio can't open a Chinese name on Windows."""

    def __init__(self, path: Path, scratch: Path) -> None:
        self._size, self._scratch = path.stat().st_size, scratch
        self._file = path.open("rb")
        self._repaired_header = _repaired_wave_header(self._file.read(_HEADER_BYTES), self._size)

    @property
    def share_read(self) -> float:
        return min(1, self._file.tell() / self._size)

    def blocks(self) -> Iterator[bytes]:
        """Mono, 16 bits, at Whisper's rate, and never more than a few seconds at a time."""
        is_empty = True
        try:
            for block in self._decoded():
                is_empty = False
                yield block
        except (miniaudio.MiniaudioError, ValueError, LookupError, struct.error) as error:
            raise Unreadable("damaged") from error
        if is_empty:
            raise Unreadable("damaged")

    def read(self, num_bytes: int) -> bytes:
        repaired = self._repaired_header[self._file.tell() :][:num_bytes]
        return repaired + self._file.read(num_bytes)[len(repaired) :]

    def seek(self, offset: int, origin: Any) -> bool:
        try:
            self._file.seek(offset, origin.value)
        except OSError:
            return False
        return True

    def _decoded(self) -> Iterator[bytes]:
        self._file.seek(0)
        start = self._file.read(64)
        if start[4:8] == b"ftyp":
            with mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ) as contents:
                yield from aac.decoded(mp4.aac_frames(contents, self._file), self._scratch)
        elif codec := next((name for mark, name in _OTHER_CODECS.items() if mark in start), None):
            raise Unreadable("codec", codec)
        elif aac.seek_first_frame(self._file):
            yield from aac.decoded(aac.frames_in(self._file), self._scratch)
        else:
            self._file.seek(0)
            yield from map(bytes, miniaudio.stream_any(self, nchannels=1, sample_rate=SAMPLE_RATE))


def _repaired_wave_header(start: bytes, size: int) -> bytes:
    """The header with its lengths, where a recorder that streamed or was cut off has left them out."""
    at = start.find(b"data") + 4
    if not start.startswith(b"RIFF") or at < 4 or size >= 2**32:
        return b""
    rest = max(0, size - at - 4)
    if 0 < int.from_bytes(start[at : at + 4], "little") <= rest:
        return b""
    return b"RIFF" + struct.pack("<I", size - 8) + start[8:at] + struct.pack("<I", rest)
