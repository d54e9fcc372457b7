"""Replacing a passage of a text file of any size, in the encoding and with the line ends that it has."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from bridge.job import Job
from bridge.language import Text
from bridge.workspace import errors
from bridge.workspace.folder import Place
from bridge.workspace.kinds import is_mail
from bridge.workspace.text import encoding_of, open_text

_CHUNK = 2**20
_LINE_END = re.compile(r"(?:\r\n|\r(?!\n)|(?<!\r)\n)")


@dataclass(frozen=True)
class Splice:
    """Bytes to put in place of a span of a file. Every other byte stays as it is."""

    file: Place
    start: int
    end: int
    replacement: bytes

    def write_to(self, target: BinaryIO, job: Job) -> None:
        label, total = Text(f"Writing {self.file}", f"正在写入 {self.file}"), self.file.path.stat().st_size
        with self.file.path.open("rb") as source:

            def copy_up_to(position: int) -> None:
                while chunk := source.read(max(0, min(_CHUNK, position - source.tell()))):
                    target.write(chunk)
                    job.progress(label, source.tell(), total)

            copy_up_to(self.start)
            target.write(self.replacement)
            source.seek(self.end)
            copy_up_to(total)


def find_splice(file: Place, old: str, new: str, encoding: str | None, job: Job) -> Splice:
    codec = _without_bom(file, encoding or encoding_of(file))
    pattern = re.compile(_LINE_END.pattern.join(map(re.escape, _LINE_END.split(old))))
    found: dict[int, tuple[int, str]] = {}  # By end, so that a match seen in two windows counts once.
    window, window_start, newline = "", 0, ""
    for chunk in _chunks(file, codec, job):
        window += chunk
        newline = newline or _first_line_end(window)
        position = 0
        while match := pattern.search(window, position):
            start, end = (window_start + len(window[:index].encode(codec)) for index in match.span())
            found.setdefault(end, (start, match.group()))
            if len(found) > 1:
                raise errors.PassageNotUnique(path=file)
            position = match.start() + 1
        window_start += len(window[: -2 * len(old)].encode(codec))
        window = window[-2 * len(old) :]
    if not found:
        raise (errors.NotInMailSource if is_mail(file.name) else errors.PassageNotFound)(path=file)
    [(end, (start, passage))] = found.items()
    with file.path.open("rb") as source:
        source.seek(start)
        # Lengths are no offsets in an encoding that shifts between states, such as ISO-2022-JP.
        if source.read(end - start).decode(codec, "replace") != passage:
            raise errors.CannotSplice(path=file, encoding=codec)
    try:
        return Splice(file, start, end, _LINE_END.sub(_first_line_end(passage) or newline or "\n", new).encode(codec))
    except UnicodeEncodeError as error:
        raise errors.CannotEncode(path=file, encoding=codec, char=error.object[error.start]) from None


def _chunks(file: Place, codec: str, job: Job) -> Iterator[str]:
    """The text as it stands, never parted between a CR and its LF."""
    label, total = Text(f"Reading {file}", f"正在读取 {file}"), file.path.stat().st_size
    with open_text(file, codec, newline="") as stream:
        while chunk := stream.read(_CHUNK):
            while chunk.endswith("\r") and (following := stream.read(1)):
                chunk += following
            job.progress(label, stream.buffer.tell(), total)
            yield chunk


def _first_line_end(text: str) -> str:
    return match.group() if (match := _LINE_END.search(text)) else ""


def _without_bom(file: Place, encoding: str) -> str:
    """The codec that reads a byte-order mark as a character, so that encoded lengths are offsets in the file."""
    with open_text(file, encoding, newline="") as stream:
        order = "be" if stream.buffer.read(4).startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "le"
    name = codecs.lookup(encoding).name
    return f"{name}-{order}" if name in ("utf-16", "utf-32") else name.removesuffix("-sig")
