"""What a Word document needs of the converter while it is written: its headings' pages, and its PDF."""

import re
import tempfile
from collections.abc import Callable
from contextlib import closing
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import BinaryIO
from zipfile import ZipFile

from bridge.conversion import errors
from bridge.conversion.office.converter import Converter, Pdf
from bridge.conversion.office.print_copy import Selection
from bridge.job import Job
from bridge.notes import Note, note
from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.list_numbers import spelled
from bridge.ooxml.package import Package
from bridge.ooxml.xml import Element
from bridge.pdf.file import open_content
from bridge.word.fields import fields_in
from bridge.word.house_styles.contents import leave_out_page_numbers, unnumbered_entries
from bridge.word.house_styles.lines import blocks_in
from bridge.word.house_styles.looks import length
from bridge.word.house_styles.parts import Parts
from bridge.word.markup import W, find, find_every, text_element, w
from bridge.workspace.actions import Action, Derive, Outcome
from bridge.workspace.folder import Place
from bridge.workspace.journal.change import Change

_TAG = re.compile(r"ZQ(\d+)QZ")
_SQUEEZED = re.compile("[，。、；：（）《》]")  # The converter sets these closer than Word does.
_NUMBERED = note(
    "contents",
    "The contents' page numbers are as Deskhand lays the pages out. Word may break them elsewhere: F9 updates them.",
    "目录页码按 Deskhand 的排版得出。Word 的分页可能略有不同，可在目录上按 F9 更新。",
)
_UNNUMBERED = note(
    "contents",
    "The pages could not be laid out, so the contents have links but no page numbers.",
    "无法排出页面，因此目录只有链接，没有页码。",
)


def pdf_of_document(content: bytes, name: str, converter: Converter) -> Pdf:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name).with_suffix(".docx")).write_bytes(content)
        return converter.pdf_of(path, Selection())


def number_contents(parts: Parts, job: Job) -> list[Note]:
    """Give each entry of a new table of contents its page."""
    if not (entries := unnumbered_entries(parts.body)):
        return []
    sections = _section_starts(parts)
    try:
        pages = _pages_of([*(heading for _, heading in entries), *sections], parts, job)
    except (errors.NotDrawn, errors.NoChineseFont):
        pages = {}
    if not all(heading in pages for _, heading in entries):
        leave_out_page_numbers(parts.body)
        return [_UNNUMBERED]
    for text, heading in entries:
        text.text = _printed_number(pages[heading], {pages.get(first, 1): each for first, each in sections.items()})
    return [_NUMBERED]


def as_saved(content: bytes, file: Place, job: Job) -> tuple[bytes, list[Note]]:
    """A new document with its contents numbered, and as PDF if its file is named so."""
    if notes := number_contents(parts := _opened(content), job):
        content = _saved(parts)
    if file.path.suffix.lower() != ".pdf":
        return content, notes
    with closing(Converter(job)) as converter:
        pdf = pdf_of_document(content, file.path.name, converter)
    return pdf.content, pdf.notes


def _pages_of(paragraphs: list[Element], parts: Parts, job: Job) -> dict[Element, int]:
    """A heading's words may be anywhere, so each is found by a tag too small to move anything."""
    tags = [w("r", w("rPr", w("sz", val=2)), text_element(f"ZQ{at}QZ")) for at in range(len(paragraphs))]
    for paragraph, tag in zip(paragraphs, tags, strict=True):
        paragraph.append(tag)
    tagged = _opened(_saved(parts))
    xml.remove(tags)
    for field in fields_in(tagged.body):
        if field.kind == "TOC":  # Or the converter would make its own, which takes other room than Word's.
            xml.remove(tab for text in field.result for tab in _tabs_beside(text))
            field.unlink()
    for text in tagged.body.iter(f"{W}t"):
        text.text = _SQUEEZED.sub("口", text.text or "")
    with closing(Converter(job)) as converter:
        pdf = pdf_of_document(_saved(tagged), "contents", converter)
    with open_content("contents", pdf.content, job) as pages:
        texts = ["".join(page.get_textpage().get_text_range().split()) for page in pages]
    return {
        paragraphs[int(at)]: page
        for page, text in enumerate(texts, 1)
        for at in _TAG.findall(text)
        if int(at) < len(tags)
    }


def _tabs_beside(text: Element) -> list[Element]:
    return [tab for paragraph in text.iterancestors(f"{W}p") for tab in find_every(paragraph, ".//r/tab")]


def _opened(content: bytes) -> Parts:
    package = EditablePackage(Package(ZipFile(BytesIO(content))))
    return Parts(package, package.main_part or "")


def _saved(parts: Parts) -> bytes:
    parts.package.save(file := BytesIO())
    return file.getvalue()


def _section_starts(parts: Parts) -> dict[Element, Element]:
    """The first paragraph of each section, with the section's properties."""
    blocks, starts = list(blocks_in(parts.body)), list[Element]()
    for before, block in zip([None, *blocks], blocks, strict=False):
        if before is None or find(before, "pPr/sectPr") is not None:
            starts += islice(block.iter(f"{W}p"), 1)
    return dict(zip(starts, parts.sections(), strict=False))


def _printed_number(page: int, sections: dict[int, Element]) -> str:
    """`sections` go by their first pages. One may count from a number of its own, and in letters."""
    offset, form = 0, "decimal"
    for first, section in sorted(sections.items()):
        if first <= page:
            numbers = find(section, "pgNumType")
            form = "decimal" if numbers is None else numbers.get(f"{W}fmt", "decimal")
            if numbers is not None and numbers.get(f"{W}start"):
                offset = length(numbers, "start") - first
    return spelled(page + offset, form)


class Saving:
    """Of one call's documents: as they are, or as PDF where their files are named so."""

    def __init__(self, job: Job) -> None:
        self._converter = Converter(job)
        self.notes: dict[Note, None] = {}

    def __call__(self, file: Place, write: Callable[[BinaryIO], None]) -> Callable[[BinaryIO], None]:
        def write_pdf(target: BinaryIO) -> None:
            write(document := BytesIO())
            pdf = pdf_of_document(document.getvalue(), file.path.name, self._converter)
            self.notes.update(dict.fromkeys(pdf.notes))
            target.write(pdf.content)

        return write_pdf if file.path.suffix.lower() == ".pdf" else write

    def around(self, writing: Action[Outcome]) -> Action[Outcome]:
        return _ThenClosing(writing, self._converter)


class _ThenClosing(Derive[Outcome]):
    def __init__(self, writing: Action[Outcome], converter: Converter) -> None:
        super().__init__([], writing)
        self._converter = converter

    def perform(self, job: Job, change: Change) -> Outcome:
        with closing(self._converter):
            return super().perform(job, change)
