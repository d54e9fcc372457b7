"""A worksheet's XML in pieces that patterns can search, which is several times faster than parsing it."""

import re
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

import re2

from bridge.cells.address import address, column_number
from bridge.cells.notes import reading
from bridge.job import Job
from bridge.ooxml.package import Package

_CHUNK_BYTES = 2**19
_ROW_END = re.compile(rb".*</(?:\w+:)?row>", re.DOTALL)
_PREFIX = re.compile(rb"(</?)\w+:")
_UNPLACED = re2.compile(rb'<(?:c|row)(?:[\t\r\n>/]| (?:[^r]|r[^=]|r=[^"]))')
_START_TAG = re.compile(rb"<(row|c)(?=[\s>/])([^>]*)>")
_PLACE = re.compile(rb"""\sr=["']([A-Z]*)(\d+)["']""")
_ROW = re.compile(r'<row r="(\d+)"')
_ATTRIBUTE = re.compile(r"""([\w:]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")

# A cell's letters, row and attributes; then its value or its text if that is all it holds, or else its content.
CELL = re.compile(
    r'<c r="([A-Z]+)(\d+)"([^>]*+)(?<!/)>(?:<v>([^<]++)</v>|<is><t[^>]*+>([^<]++)</t></is>|(.*?))</c\s*>', re.DOTALL
)


def chunks(package: Package, part: str, path: Path, job: Job) -> Generator[str, None, None]:
    """Whole rows, without namespace prefixes, and with each row's number and each cell's address first."""
    row = column = 0

    def place(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        given = _PLACE.search(tag[2])
        if tag[1] == b"row":
            row, column = int(given[2]) if given else row + 1, 0
            return b'<row r="%d"%b>' % (row, _PLACE.sub(b"", tag[2]))
        row, column = (int(given[2]), column_number(given[1].decode())) if given else (row, column + 1)
        return b'<c r="%b"%b>' % (address(row, column).encode(), _PLACE.sub(b"", tag[2]))

    entry, total = package.archive.getinfo(package.stored_name(part)), path.stat().st_size
    with package.archive.open(entry) as stream, ThreadPoolExecutor(1, "unpacking") as other_core:
        rest, done, coming = b"", 0, other_core.submit(stream.read, _CHUNK_BYTES)
        while pending := rest + (more := coming.result()):
            done, coming = done + len(more), other_core.submit(stream.read, _CHUNK_BYTES)
            whole = _ROW_END.match(pending) if more else None
            cut = whole.end() if whole else 0 if more else len(pending)
            chunk, rest = pending[:cut], pending[cut:]
            if b":" in chunk and (b":row" in chunk or b":worksheet" in chunk):
                chunk = _PREFIX.sub(rb"\1", chunk)
            if _UNPLACED.search(chunk):
                chunk = _START_TAG.sub(place, chunk)
            elif last := _PLACE.search(chunk, max(chunk.rfind(b'<row r="'), 0)):
                row = int(last[2])
            job.progress(reading(path), total * done // entry.file_size, total)
            yield chunk.decode()


def last_row_in(chunk: str) -> int:
    """Or 0."""
    found = _ROW.match(chunk, max(chunk.rfind('<row r="'), 0))
    return int(found[1]) if found else 0


def rows_in(chunk: str) -> Iterator[tuple[int, int, int]]:
    """Each row's number, and where it starts and the next does."""
    starts = [(int(found[1]), found.start()) for found in _ROW.finditer(chunk)]
    ends = [start for _, start in starts[1:]] + [len(chunk)]
    return ((*row, end) for row, end in zip(starts, ends, strict=False))


@lru_cache(maxsize=4096)
def attributes_of(tag: str) -> dict[str, str]:
    """With their values still escaped. The result is shared, and not to be changed."""
    return {name: double or single for name, double, single in _ATTRIBUTE.findall(tag)}
