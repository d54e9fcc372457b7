"""A whole PDF as pages."""

from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from pypdfium2.raw import FORMTYPE_XFA_FULL

from bridge.job import Job, reading
from bridge.language import Text, count
from bridge.layout.document import document_of
from bridge.layout.page import FillIn, Page
from bridge.passages.document import Document, form_fields
from bridge.passages.errors import TooLarge
from bridge.pdf.annotations import unfilled_on
from bridge.pdf.file import open_pdf
from bridge.pdf.scans import LARGE, examined

MAX_PAGES = 5000


def read_pdf(path: Path, job: Job, filled_in: FillIn = iter) -> Document:
    notes: list[Text] = []
    with closing(pages_of(path, job, notes)) as pages:
        document = document_of(filled_in(pages))
    document.notes += notes
    return document


def pages_of(path: Path, job: Job, notes: list[Text]) -> Generator[Page, None, None]:
    """After the last, `notes` is told what else the file holds. Until it is closed, no other PDF can be opened."""
    fields: list[tuple[str, list[str]]] = []
    illustrated = 0
    with open_pdf(path, job) as pdf:
        if (total := len(pdf)) > MAX_PAGES:
            raise TooLarge(name=path.name, amount=Text(f"{total:,} pages", f"{total:,} 页"), limit=f"{MAX_PAGES:,}")
        for index in range(total):
            with closing(pdf[index]) as page:
                yield (read := examined(page))
                illustrated += read.picture_share >= LARGE and not read.is_scan
                fields += unfilled_on(page)
            job.progress(reading(path), index + 1, total)
        notes += form_fields(fields)
        if illustrated:
            notes.append(
                Text(f"Not read: pictures on {count(illustrated, 'page')}.", f"未读取 {illustrated:,} 页上的图片。")
            )
        if attached := pdf.count_attachments():
            notes.append(Text(f"Not read: {count(attached, 'attached file')}.", f"未读取 {attached:,} 个附件。"))
        if pdf.get_formtype() == FORMTYPE_XFA_FULL:
            en = "Not read: its XFA form. Print it to a new PDF from Adobe Reader."
            notes.append(Text(en, "未读取其中的 XFA 表单。请在 Adobe Reader 中打印为新的 PDF。"))
