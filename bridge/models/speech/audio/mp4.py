"""The sound track of an M4A or MP4 file (ISO 14496-12), whole or in fragments. The decoder can't open these itself."""

import struct
from collections.abc import Iterator
from itertools import islice, repeat
from mmap import mmap
from typing import BinaryIO, NamedTuple

from bridge.models.speech.audio.aac import frame_of
from bridge.models.speech.audio.errors import Unreadable

_CODECS = {b"alac": "Apple Lossless", b"samr": "AMR", b"sawb": "AMR"}
_SOUND_ENTRY_BYTES = (28, 44, 64)  # By its version.
_LONGEST_FRAME = 8000
Extent = tuple[int, int]  # An offset and a length.


class Box(NamedTuple):
    data: mmap
    kind: bytes
    head: int
    start: int
    end: int

    def children(self, skip: int = 0) -> Iterator["Box"]:
        at = self.start + skip
        while at + 8 <= self.end:
            length, kind = struct.unpack_from(">I4s", self.data, at)
            start = at + (16 if length == 1 else 8)
            length = int.from_bytes(self.data[at + 8 : start]) if length == 1 else length or self.end - at
            yield Box(self.data, kind, at, start, min(at + length, self.end))
            at += max(length, 8)

    def all(self, kind: bytes) -> list["Box"]:
        return [child for child in self.children() if child.kind == kind]

    def one(self, *path: bytes) -> "Box":
        return self.all(path[0])[0].one(*path[1:]) if path else self

    def number(self, at: int, width: int = 4) -> int:
        if self.start + at + width > self.end:
            raise Unreadable("damaged")
        return int.from_bytes(self.data[self.start + at : self.start + at + width])


def aac_frames(contents: mmap, file: BinaryIO) -> Iterator[bytes]:
    """The frames are read from `file`, whose position then tells the progress."""
    root = Box(contents, b"", 0, 0, len(contents))
    tracks = root.one(b"moov").all(b"trak")
    sound = next((track for track in tracks if track.one(b"mdia", b"hdlr").number(8).to_bytes(4) == b"soun"), None)
    if sound is None:
        raise Unreadable("mute")
    tables = sound.one(b"mdia", b"minf", b"stbl")
    config = _config(next(tables.one(b"stsd").children(skip=8)))
    for extents in (_in_chunks(tables), _in_fragments(root, sound.one(b"tkhd"))):
        for offset, length in extents:
            if not 0 <= offset <= root.end - length or not 0 < length <= _LONGEST_FRAME:
                raise Unreadable("damaged")
            file.seek(offset)
            yield frame_of(config, file.read(length))


def _config(entry: Box) -> bytes:
    """The AudioSpecificConfig, which lies three descriptors deep."""
    if entry.kind != b"mp4a":
        raise Unreadable("codec", _CODECS.get(entry.kind, entry.kind.decode("latin-1")))
    inside = entry._replace(start=entry.start + _SOUND_ENTRY_BYTES[entry.number(8, 2)])
    box, at = (inside.all(b"wave") or [inside])[0].one(b"esds"), 4
    for tag, fields in ((3, 3), (4, 13), (5, 0)):
        if box.number(at, 1) != tag:
            raise Unreadable("codec", "MPEG-4")
        at += 1
        while box.number(at, 1) & 0x80:  # Its length, seven bits to a byte.
            at += 1
        at += 1 + fields
    return box.number(at, 2).to_bytes(2)


def _in_chunks(tables: Box) -> Iterator[Extent]:
    sizes, runs = tables.one(b"stsz"), tables.one(b"stsc")
    count = sizes.number(8)
    lengths = repeat(sizes.number(4), count) if sizes.number(4) else (sizes.number(12 + 4 * at) for at in range(count))
    frames_from_chunk = {runs.number(8 + 12 * at): runs.number(12 + 12 * at) for at in range(runs.number(4))}
    chunks, width = (tables.one(b"co64"), 8) if tables.all(b"co64") else (tables.one(b"stco"), 4)
    frames = 0
    for chunk in range(chunks.number(4)):
        offset, frames = chunks.number(8 + width * chunk, width), frames_from_chunk.get(chunk + 1, frames)
        for length in islice(lengths, frames):
            yield offset, length
            offset += length


def _in_fragments(root: Box, track_header: Box) -> Iterator[Extent]:
    """A flag in a box's first four bytes tells whether each of its fields is there."""
    track_id = track_header.number(20 if track_header.number(0, 1) else 12)
    for fragment in root.all(b"moof"):
        for part in fragment.all(b"traf"):
            header = part.one(b"tfhd")
            if header.number(4) != track_id:
                continue
            flags = header.number(0)
            base = offset = header.number(8, 8) if flags & 0x1 else fragment.head
            usual = header.number(8 + 8 * (flags & 0x1) + 4 * (flags & 0xA).bit_count()) if flags & 0x10 else 0
            for run in part.all(b"trun"):
                flags = run.number(0)
                offset = base + run.number(8) if flags & 0x1 else offset
                first, step = 8 + 4 * (flags & 0x105).bit_count(), 4 * (flags & 0xF00).bit_count()
                for at in range(run.number(4)):
                    length = run.number(first + step * at) if flags & 0x200 else usual
                    yield offset, length
                    offset += length
