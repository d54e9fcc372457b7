"""A document as the lines that a model reads, with a mark wherever a page or a slide begins."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from bridge.passages.document import Document, Location, Passage
from bridge.workspace.text import MOST_CHARACTERS

# Longer paragraphs go on in the next line, so that every part of one can be read.
_WHOLE_WORDS = re.compile(r".{1,8000}(?:$|[。；]|[.;] )|.{1,8000}(?: |[，、])|.{1,8000}")


class Line(NamedTuple):
    text: str
    location: Location
    is_scan: bool = False


@dataclass(frozen=True)
class Excerpt:
    lines: list[Line]
    truncated: bool

    @property
    def text(self) -> str:
        return "".join(f"{line.text}\n" for line in self.lines)

    @property
    def scans(self) -> list[int]:
        return [line.location.page for line in self.lines if line.is_scan]


def lines_of(document: Document) -> Iterator[Line]:
    has_headings = any(passage.level for passage in document.passages)
    scans = [Passage("", Location(page)) for page in document.scans]
    passages = sorted([*scans, *document.passages], key=lambda one: one.location.page) if scans else document.passages
    marked = ""
    for passage in passages:
        location = passage.location
        mark = _mark(location)
        if not passage.text:
            yield Line(f"[{mark}: a scan, with no text layer]", location, is_scan=True)
        elif mark and mark != marked:
            yield Line(f"[{mark}]", location)
        marked = mark or marked
        for at, text in enumerate(_WHOLE_WORDS.findall(passage.text)):
            yield Line(text if at else _opening(passage, has_headings) + text, location)


def excerpt_of(document: Document, offset: int, limit: int, most_scans: int, room: int = MOST_CHARACTERS) -> Excerpt:
    lines: list[Line] = []
    for line in islice(lines_of(document), min(offset, 2**62), None):
        room -= len(line.text) + 1
        if line.is_scan:
            most_scans -= 1
        if len(lines) == limit or (lines and room < 0) or most_scans < 0:
            return Excerpt(lines, truncated=True)
        lines.append(line)
    return Excerpt(lines, truncated=False)


def _mark(location: Location) -> str:
    if location.page:
        return f"Page {location.page}"
    return f"Slide {location.slide}" if location.slide else location.sheet


def _opening(passage: Passage, has_headings: bool) -> str:
    if passage.location.part:
        return f"[{passage.location.part.capitalize()}] "
    if passage.location.time:
        return f"[{passage.location.time}] "
    if passage.level:
        return f"{'#' * passage.level} "
    return f"¶{passage.location.paragraph} " if passage.location.paragraph and not has_headings else ""
