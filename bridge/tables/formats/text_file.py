"""A file of text, decoded strictly and a little at a time."""

import re
from codecs import BOM_UTF8
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import TextIO

from bridge.encoding import detect_encoding
from bridge.job import Job, reading
from bridge.language import size
from bridge.notes import quoted
from bridge.ooxml.errors import FileTooLarge
from bridge.tables.errors import MixedEncodings, NotATable, UnknownEncoding, WrongEncoding

MAX_MARKUP_BYTES = 500 * 10**6
_START_CHARACTERS = 2**16
_CHUNK_CHARACTERS = 2**18
_SAMPLE_BYTES = 2**20
_CHINESE_IN_UTF8 = re.compile(rb"(?m)^[\t -~]*+(?:[\xe4-\xe9][\x80-\xbf]{2}){2}.*")


@dataclass(frozen=True)
class TextFile:
    path: Path
    job: Job
    encoding: str

    @classmethod
    def open(cls, path: Path, job: Job, encoding: str | None) -> "TextFile":
        if not encoding:
            encoding = detect_encoding(sample := _telling_sample(path, job))
            if not (encoding or "").lower().startswith("utf"):
                _refuse_a_mixture(path, sample)
        if encoding is None:
            raise NotATable(name=path.name)
        try:
            "".encode(encoding)
        except LookupError:
            raise UnknownEncoding(encoding=encoding) from None
        return cls(path, job, encoding.lower())

    def start(self) -> str:
        with self._stream() as stream:
            return stream.read(_START_CHARACTERS)

    def chunks(self) -> Generator[str, None, None]:
        """Each ends where a line does."""
        total = self.path.stat().st_size
        with self._stream() as stream:
            while chunk := stream.read(_CHUNK_CHARACTERS) + stream.readline():
                yield chunk
                self.job.progress(reading(self.path), stream.buffer.tell(), total)

    def utf8_chunks(self) -> Generator[bytes, None, None]:
        """The same, for a reader that decodes only what it must."""
        if self.encoding not in ("utf-8", "utf-8-sig") or "\n" not in self.start():
            with closing(self.chunks()) as chunks:
                yield from map(str.encode, chunks)
            return
        total = self.path.stat().st_size
        with self.path.open("rb") as file:
            if file.read(len(BOM_UTF8)) != BOM_UTF8:
                file.seek(0)
            while chunk := file.read(_CHUNK_CHARACTERS) + file.readline():
                yield chunk
                self.job.progress(reading(self.path), file.tell(), total)

    def decoded(self, utf8: bytes) -> StringIO:
        with self._strictly():
            return StringIO(utf8.decode(), newline="")

    def check_fits_in_memory(self) -> None:
        if (total := self.path.stat().st_size) > MAX_MARKUP_BYTES:
            raise FileTooLarge(name=self.path.name, size=size(total), limit=size(MAX_MARKUP_BYTES))

    @contextmanager
    def _stream(self) -> Iterator[TextIO]:
        with self._strictly(), self.path.open(encoding=self.encoding, newline="") as stream:
            if stream.read(1) != "\ufeff":  # A byte-order mark that the encoding leaves in.
                stream.seek(0)
            yield stream

    @contextmanager
    def _strictly(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            raise WrongEncoding(name=self.path.name, encoding=self.encoding) from error


def _refuse_a_mixture(path: Path, sample: bytes) -> None:
    """Chinese in UTF-8 is valid GBK too, so joining a file of each garbles one in silence."""
    for found in _CHINESE_IN_UTF8.finditer(sample):
        with suppress(UnicodeError):
            found[0].decode().encode("gb2312")  # Common characters, which no other encoding spells so by chance.
            raise MixedEncodings(name=path.name, text=quoted(found[0].decode().strip()))


def _telling_sample(path: Path, job: Job) -> bytes:
    """The first megabyte that is not all ASCII, since ASCII says nothing about what follows it."""
    with path.open("rb") as file:
        first = sample = file.read(_SAMPLE_BYTES)
        while sample and sample.isascii():
            job.check()
            sample = file.read(_SAMPLE_BYTES)
        return sample + file.readline(_SAMPLE_BYTES) or first
