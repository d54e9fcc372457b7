"""A document's words, without its look: as plain text, as Markdown, or as a Word file that can be edited."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NoReturn

from bridge.documents.cache import DocumentCache
from bridge.documents.errors import NoText, NothingRecognized
from bridge.documents.scans.notes import notes_on_recognition
from bridge.job import Job
from bridge.notes import Note, note
from bridge.passages.document import Passage
from bridge.passages.text import cells_of, without_page_number
from bridge.word.writing.from_markdown import compose
from bridge.workspace.folder import Place

# Not ~~, with which the readers mark words that are struck out.
_INLINE = re.compile(r"[\\`*_<|]|&(?=#?\w+;)|\](?=[(\[:])")
_AT_EITHER_END = re.compile(r"^[-+#>=\[]|^~(?=~~)|(?<= )#(?=#*$)")
_WRITERS_MARK = re.compile(r"\[+[^\W\d]+\]+$|\\\w+$|<[^<>`]*>")
_ESCAPE = r"\\\g<0>"
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_ONLY_WORDS = note(
    "words_only",
    "Only the words and tables are copied: no pictures, fonts or layout.",
    "只复制了文字和表格，不含图片、字体和版式。",
)


def text_copy(ending: str, file: Place, job: Job) -> tuple[bytes, list[Note]]:
    with DocumentCache(file.workspace) as cache:
        document = cache.read(file, job)
    if not document.passages:
        raise NothingRecognized(name=file) if document.recognized else NoText(name=file)
    passages = list(_with_margins_once(document.passages))
    text = "".join(f"{_plain(passage)}\n" for passage in passages)
    notes = [_ONLY_WORDS, *document.as_notes(), *notes_on_recognition(document, document.recognized, text)]
    if ending == ".txt":
        return text.encode(), notes
    markdown = "\n\n".join(_blocks(passages)) + "\n"
    return markdown.encode() if ending == ".md" else compose(markdown, _no_picture, job), notes


def _with_margins_once(passages: Sequence[Passage]) -> Iterator[Passage]:
    """A header or a footer would otherwise break into the text at each page."""
    seen = {""}
    for passage in passages:
        if not passage.is_in_margin:
            yield passage
        elif (words := without_page_number(passage.text)) not in seen:
            seen.add(words)
            yield passage._replace(text=words)


def _plain(passage: Passage) -> str:
    return "\t".join(_cells(passage)) if passage.location.table else passage.text


def _cells(row: Passage) -> list[str]:
    return [cell.replace("\\|", "|") for cell in cells_of(row.text) or [row.text]]


def _blocks(passages: Sequence[Passage]) -> Iterator[str]:
    for table, own in groupby(passages, lambda passage: passage.location.table):
        if table:
            yield "\n".join(_table(list(own)))
        else:
            yield from (f"{'#' * min(each.level, 6)} {_escaped(each.text)}".lstrip() for each in own)


def _table(passages: list[Passage]) -> Iterator[str]:
    """Without the header that each later page repeats. Markdown drops any cell beyond its header's."""
    first, *others = passages
    rows = [
        _cells(each)
        for each in (first, *(each for each in others if each.text != first.text or each.location.row != 1))
    ]
    width = max(map(len, rows))
    for at, cells in enumerate(rows):
        texts = [_INLINE.sub(_ESCAPE, cell) for cell in cells]
        yield f"| {' | '.join(texts + [''] * (width - len(cells)))} |"
        if not at:
            yield "|" + " --- |" * width


def _escaped(text: str) -> str:
    if mark := _WRITERS_MARK.match(text):  # The Word writer obeys these even when they are escaped, but not in code.
        return f"`{mark[0]}`{_INLINE.sub(_ESCAPE, text[mark.end() :])}"
    return _LIST_NUMBER.sub(r"\1\\\2", _AT_EITHER_END.sub(_ESCAPE, _INLINE.sub(_ESCAPE, text)))


def _no_picture(name: str) -> NoReturn:
    raise AssertionError(f"{name} was escaped, so it names no picture")
