"""A whole PDF as passages, with running headers and footers told from the body."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from pypdfium2.raw import FORMTYPE_XFA_FULL

from bridge.job import Job
from bridge.language import Text, count
from bridge.passages.document import Document, Location, Part, Passage, form_fields
from bridge.passages.errors import TooLarge
from bridge.passages.text import without_page_number
from bridge.pdf.annotations import unfilled_on
from bridge.pdf.file import open_pdf
from bridge.pdf.layout import Block
from bridge.pdf.page import Page, read_page

MAX_PAGES = 5000
_MARGIN = 0.11  # Of the page's height.


def read_pdf(path: Path, job: Job) -> Document:
    label, pages = Text(f"Reading {path.name}", f"正在读取 {path.name}"), []
    fields: list[tuple[str, list[str]]] = []
    with open_pdf(path, job) as pdf:
        if (total := len(pdf)) > MAX_PAGES:
            raise TooLarge(name=path.name, amount=Text(f"{total:,} pages", f"{total:,} 页"), limit=f"{MAX_PAGES:,}")
        for index in range(total):
            with closing(pdf[index]) as page:
                pages.append(read_page(page))
                fields += unfilled_on(page)
            job.progress(label, index + 1, total)
        notes = list(form_fields(fields))
        if attached := pdf.count_attachments():
            notes.append(Text(f"Not read: {count(attached, 'attached file')}.", f"未读取 {attached:,} 个附件。"))
        if pdf.get_formtype() == FORMTYPE_XFA_FULL:
            en = "Not read: its XFA form. Print it to a new PDF from Adobe Reader."
            notes.append(Text(en, "未读取其中的 XFA 表单。请在 Adobe Reader 中打印为新的 PDF。"))
    scans = [number for number, page in enumerate(pages, 1) if page.is_scan]
    return Document(list(_passages(pages)), notes, scans, [word for page in pages for word in page.line_ends])


def _passages(pages: list[Page]) -> Iterator[Passage]:
    at_edges = ({without_page_number(block.text) for block in page.blocks if _edge(block, page)} for page in pages)
    repeats = Counter(text for texts in at_edges for text in texts)
    for number, page in enumerate(pages, 1):
        for block in page.blocks:
            text = without_page_number(block.text)
            is_running = repeats[text] > max(1, len(pages) / 3) or not text
            yield Passage(block.text, Location(number, part=_edge(block, page) if is_running else ""))
        yield from (Passage(comment, Location(number, part="comment")) for comment in page.comments)


def _edge(block: Block, page: Page) -> Part:
    depth = page.box.height * _MARGIN
    if block.box.y < page.box.top + depth:
        return "header"
    return "footer" if block.box.y > page.box.bottom - depth else ""
