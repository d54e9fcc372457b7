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
_USUAL_LINES, _USUAL_CHARACTERS = 20, 600  # On a page.
_LITTLE_TEXT = 100  # Characters. Such a page is mostly something else: a photo, a drawing or handwriting.


class Line(NamedTuple):
    text: str
    location: Location
    is_scan: bool = False
    """Whether it is the mark of a page that is to be looked at: OCR has not read it, or found little on it."""
    is_unread: bool = False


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
    marks, marked = _marks_of_scans(document), ""
    passages = [*(Passage("", mark.location) for mark in marks.values()), *document.passages]
    if marks:
        passages.sort(key=lambda passage: document.scan_at(passage.location))
    for passage in passages:
        location = passage.location
        mark = _mark(location)
        if not passage.text:
            yield marks[document.scan_at(location)]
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


def scans_needed(document: Document, offset: int, limit: int, most: int, room: int = MOST_CHARACTERS) -> list[int]:
    """The first few that the excerpt would come to, if each were of the usual length."""
    unread, needed = set(document.scans), list[int]()
    for line in islice(lines_of(document), min(offset, 2**62), None) if unread else ():
        number = document.scan_at(line.location)
        if limit <= 0 or room < 0 or len(needed) == most:
            break
        if number not in unread:
            limit, room = limit - 1, room - len(line.text)
        elif number not in needed:
            needed.append(number)
            limit, room = limit - _USUAL_LINES, room - _USUAL_CHARACTERS
    return needed


def settled_lines(document: Document, offset: int, limit: int) -> int:
    """How many come before the next unread scan. Later ones will move once it is read, so reading on would skip some.

    A table's row at the foot of the page before is not settled either, as it may go on in the scan.
    """
    last_row = 0
    for count, line in enumerate(islice(lines_of(document), min(offset, 2**62), None)):
        if count and line.is_unread:
            return min(last_row or count, limit)
        if not line.location.part:
            last_row = count if line.location.table else 0
    return limit


def _marks_of_scans(document: Document) -> dict[int, Line]:
    unread, recognized, marks = set(document.scans), set(document.recognized), {}
    if not (unread or recognized):
        return {}
    lengths = document.lengths_by_scan()
    slides = {passage.location.picture: passage.location.slide for passage in document.passages}
    for number in unread | recognized:
        if number in unread:
            state = "a scan, as the scanner read it" if number in recognized else "a scan, not read yet"
        else:
            state = "a scan, read by OCR" if lengths[number] else "a picture, in which OCR found no text"
        location = (
            Location(picture=number, slide=slides.get(number, 0)) if document.has_pasted_scans else Location(number)
        )
        is_shown = not document.has_pasted_scans and (number in unread or lengths[number] < _LITTLE_TEXT)
        marks[number] = Line(f"[{_mark(location)}: {state}]", location, is_shown, number in unread)
    return marks


def _mark(location: Location) -> str:
    if location.picture:
        return (
            f"Slide {location.slide}, picture {location.picture}" if location.slide else f"Picture {location.picture}"
        )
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
