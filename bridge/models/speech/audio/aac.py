"""AAC, as phones record it. Its frames are passed around in ADTS form, each with a header that describes it."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import miniaudio
import numpy as np
import sphn

from bridge.models.speech.audio.errors import Unreadable
from bridge.models.speech.catalogue import SAMPLE_RATE

_HEADER_BYTES = 7
_FRAME_SAMPLES = 1024
_FRAMES_AT_A_TIME = 400
_LOW_COMPLEXITY, _HIGH_EFFICIENCY = 2, (5, 29)


def frame_of(config: bytes, payload: bytes) -> bytes:
    """Add an ADTS header, made from an AudioSpecificConfig. Of HE-AAC only the core is decoded, enough for speech."""
    bits = int.from_bytes(config[:2])
    kind, rate, channels = bits >> 11, bits >> 7 & 15, bits >> 3 & 15
    if kind not in (_LOW_COMPLEXITY, *_HIGH_EFFICIENCY) or channels not in (1, 2):
        raise Unreadable("codec", f"AAC ({kind}/{channels})")
    length = _HEADER_BYTES + len(payload)
    header = 0xFFF1 << 40 | (_LOW_COMPLEXITY - 1) << 38 | rate << 34 | channels << 30 | length << 13 | 0x7FF << 2
    return header.to_bytes(_HEADER_BYTES) + payload


def seek_first_frame(file: BinaryIO) -> bool:
    """Go past any ID3 tag, and tell whether this is a bare AAC stream."""
    file.seek(0)
    tag = file.read(10)
    start = 10 + sum(byte << 7 * at for at, byte in enumerate(reversed(tag[6:]))) if tag.startswith(b"ID3") else 0
    file.seek(start)
    header = file.read(_HEADER_BYTES)
    file.seek(start)
    return _frame_length(header) > 0


def frames_in(file: BinaryIO) -> Iterator[bytes]:
    while length := _frame_length(header := file.read(_HEADER_BYTES)):
        if len(frame := header + file.read(length - _HEADER_BYTES)) == length:
            yield frame
    if len(header) == _HEADER_BYTES and not header.startswith((b"TAG", b"APETAG", b"ID3")):
        raise Unreadable("damaged")  # Otherwise the rest of the recording would be dropped silently.


def decoded(frames: Iterator[bytes], scratch: Path) -> Iterator[bytes]:
    """Decode in short files, since the decoder takes only whole files. Each repeats one frame, which the next needs."""
    piece, before = scratch / "piece.aac", list[bytes]()
    while batch := list(islice(frames, _FRAMES_AT_A_TIME)):
        piece.write_bytes(b"".join(before + batch))
        channels, rate = sphn.read(str(piece))
        mono = (channels[:, len(before) * _FRAME_SAMPLES :].mean(axis=0).clip(-1, 1) * (2**15 - 1)).astype(np.int16)
        kind, before = miniaudio.SampleFormat.SIGNED16, batch[-1:]
        yield bytes(miniaudio.convert_frames(kind, 1, rate, mono.tobytes(), kind, 1, SAMPLE_RATE))


def _frame_length(header: bytes) -> int:
    """The length of the frame that this ADTS header begins, or 0 if it is not a header."""
    bits = int.from_bytes(header)
    length = bits >> 13 & 0x1FFF
    return length if bits >> 40 & 0xFFF6 == 0xFFF0 and length > _HEADER_BYTES else 0
