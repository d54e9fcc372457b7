"""A whole PDF as pages."""

from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from bridge.job import Job, reading
from bridge.language import Text, count
from bridge.layout.document import document_of
from bridge.layout.page import FillIn, Page
from bridge.passages.document import Document, form_fields
from bridge.passages.errors import Damaged, TooLarge
from bridge.passwords.unlocking import pdf_keys, unlocked
from bridge.pdf.batches import MAX_PAGES, Batch, Request
from bridge.pdf.file import explaining
from bridge.pdf.scans import LARGE
from bridge.worker_process import SharedWorker, WorkerEnded, time_limit

_WORKER = SharedWorker("bridge.pdf.worker")
_MOST_SECONDS = 120  # For a batch, which is one page if that is slow.


def read_pdf(path: Path, job: Job, filled_in: FillIn = iter) -> Document:
    notes: list[Text] = []
    with closing(pages_of(path, job, notes)) as pages:
        document = document_of(filled_in(pages))
    document.notes += notes
    return document


def pages_of(path: Path, job: Job, notes: list[Text]) -> Generator[Page, None, None]:
    """After the last, `notes` is told what else the file holds."""
    fields: list[tuple[str, list[str]]] = []
    done, total, illustrated = 0, 1, 0
    while done < total:
        batch = _batch_of(path, done, job)
        if (total := batch.total) > MAX_PAGES:
            raise TooLarge(name=path.name, amount=Text(f"{total:,} pages", f"{total:,} 页"), limit=f"{MAX_PAGES:,}")
        fields += batch.fields
        for page in batch.pages:
            yield page
            illustrated += page.picture_share >= LARGE and not page.is_scan
            job.progress(reading(path), done := done + 1, total)
    notes += form_fields(fields)
    if illustrated:
        notes.append(
            Text(f"Not read: pictures on {count(illustrated, 'page')}.", f"未读取 {illustrated:,} 页上的图片。")
        )
    if attached := batch.attachments:
        notes.append(Text(f"Not read: {count(attached, 'attached file')}.", f"未读取 {attached:,} 个附件。"))
    if batch.is_xfa:
        en = "Not read: its XFA form. Print it to a new PDF from Adobe Reader."
        notes.append(Text(en, "未读取其中的 XFA 表单。请在 Adobe Reader 中打印为新的 PDF。"))


def _batch_of(path: Path, start: int, job: Job) -> Batch:
    request = Request(unlocked(path).absolute(), pdf_keys(), start)
    check = time_limit(
        job,
        _MOST_SECONDS,
        Damaged(name=path.name, reason=Text("a page takes too long to read", "读取其中一页耗时过长")),
    )
    try:
        reply: Batch | Exception = _WORKER.ask(request, check)
    except WorkerEnded:
        raise Damaged(name=path.name, reason=Text("its reader stopped unexpectedly", "读取程序意外退出")) from None
    with explaining(path.name):
        if isinstance(reply, Exception):
            raise reply
        return reply
